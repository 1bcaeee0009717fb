// Line icons on a grid of 16 by 16, and buttons that wear them.

import type { JSX } from "preact";

const PATHS = {
  play: "M5 3l8 5-8 5z",
  pause: "M4 3h2v10H4zM10 3h2v10h-2z",
  step: "M3.5 3.5l6 4.5-6 4.5zM12.5 3v10",
  reset: "M3 2.5v3.5h3.5M3.3 6A5.2 5.2 0 1 1 3 9.5",
  undo: "M5.5 3L2.5 6l3 3M3 6h6.5a3.5 3.5 0 0 1 0 7H7",
  redo: "M10.5 3l3 3-3 3M13 6H6.5a3.5 3.5 0 0 0 0 7H9",
  gallery: "M2.5 2.5h4v4h-4zM9.5 2.5h4v4h-4zM2.5 9.5h4v4h-4zM9.5 9.5h4v4h-4z",
  code: "M5 4.5L1.5 8 5 11.5M11 4.5L14.5 8 11 11.5M9 3L7 13",
  share: "M8 10V2M5 4.5L8 1.5l3 3M3 8v5.5h10V8",
  menu: "M2.5 4h11M2.5 8h11M2.5 12h11",
  fit: "M2 3.5h12v9H2zM6 6.5h4v3H6z",
  expand: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  shrink: "M6 2.5V6H2.5M13.5 6H10V2.5M10 13.5V10h3.5M2.5 10H6v3.5",
  plot: "M2 12l4-7 4 6 4-8",
  plus: "M4 8h8M8 4v8",
  minus: "M4 8h8",
  swap: "M3 5h10M10.5 2.5L13 5l-2.5 2.5M13 11H3M5.5 8.5L3 11l2.5 2.5",
  close: "M4 4l8 8M12 4l-8 8",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): JSX.Element {
  return (
    <svg class={`icon ${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

interface IconButtonProps {
  icon: IconName;
  label: string;
  onClick: () => void;
  class?: string;
  pressed?: boolean;
  disabled?: boolean;
}

export function IconButton({ icon, label, pressed, ...rest }: IconButtonProps): JSX.Element {
  return (
    <button type="button" title={label} aria-label={label} aria-pressed={pressed} {...rest}>
      <Icon name={icon} />
    </button>
  );
}
