// Text that outlasts the page. A browser may forbid that, or have no room left.

// Behind a proxy, several gateways can share an origin.
const prefix = `throng ${location.pathname} `;

export function recall(key: string): string | undefined {
  try {
    return localStorage.getItem(prefix + key) ?? undefined;
  } catch {
    return undefined;
  }
}

/** Without a text, forgets the key. Returns whether it worked. */
export function remember(key: string, text?: string): boolean {
  try {
    if (text === undefined) localStorage.removeItem(prefix + key);
    else localStorage.setItem(prefix + key, text);
    return true;
  } catch {
    return false;
  }
}
