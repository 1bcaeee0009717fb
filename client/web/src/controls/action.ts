// Something that the user can do. Buttons, the menu, shortcuts and their help all come from these.

export interface Action {
  title: string;
  /** Such as "R", "Shift+R" or "Ctrl+Z", where Ctrl also stands for a Mac's Command key. */
  keys: string[];
  /** Whether this user can ever do it. */
  offered: () => boolean;
  enabled: () => boolean;
  run: () => void;
}

const onMac = /Mac|iPhone|iPad/.test(navigator.userAgent);

export function keyLabel(keys: string): string {
  return onMac ? keys.replace("Ctrl+", "⌘").replace("Shift+", "⇧").replace("Alt+", "⌥") : keys;
}

function chordOf({ key, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): string {
  const name = key === " " ? "Space" : key.length === 1 ? key.toUpperCase() : key;
  // Whether a sign such as + needs Shift depends on the keyboard.
  const shifted = shiftKey && /^[A-Z]/.test(name);
  return [(ctrlKey || metaKey) && "Ctrl", altKey && "Alt", shifted && "Shift", name]
    .filter(Boolean)
    .join("+");
}

// Whether the element that has the focus has its own use for these keys.
function isTaken(keys: string, target: EventTarget | undefined): boolean {
  if (!(target instanceof HTMLElement)) return false;
  if (target.closest("dialog, .editor")) return true;
  if (keys.startsWith("Ctrl+")) return false;
  return target.matches(keys === "Space" ? "input, select, button" : "input:read-write, select");
}

export function runShortcut(event: KeyboardEvent, actions: Action[]): void {
  const keys = chordOf(event);
  if (event.defaultPrevented || isTaken(keys, event.composedPath()[0])) return;
  const action = actions.find((it) => it.keys.includes(keys) && it.enabled());
  if (!action) return;
  event.preventDefault();
  event.stopPropagation();
  action.run();
}
