// Names, numbers and reasons as people read them.

/** "max_speed" becomes "Max speed". */
export function humanise(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}

export function sentence(reason: unknown): string {
  return (
    (reason instanceof Error ? reason.message : String(reason))
      .trim()
      // A reason often starts with a name, whose case matters.
      .replace(/^(a|an|the|this|there|no|cannot|unknown|reloaded) /, humanise)
      .replace(/[\p{L}\p{N}”]$/u, "$&.")
  );
}

export function formatNumber(value: number, digits = 6): string {
  if (!Number.isFinite(value)) return "–";
  const size = Math.abs(value);
  if (size >= 1e15 || (size > 0 && size < 1e-4)) {
    return Number(value.toPrecision(digits)).toExponential();
  }
  if (!Number.isInteger(value) && size < 10 ** (digits - 1)) {
    return String(Number(value.toPrecision(digits)));
  }
  return Math.round(value).toLocaleString("en", { useGrouping: size >= 10_000 });
}

export function parseNumber(text: string): number | undefined {
  const bare = text.replaceAll(",", "");
  const value = bare.trim() === "" ? NaN : Number(bare);
  // "0,125" and "1,500" may well mean fractions, so they must not pass for 125 and 1500.
  const ambiguous = bare !== text && text.trim() !== formatNumber(value);
  return Number.isFinite(value) && !ambiguous ? value : undefined;
}
