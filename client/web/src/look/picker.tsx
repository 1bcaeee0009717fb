// A drop-down list whose items are known by name.

import type { JSX } from "preact";

export interface Choice {
  name: string;
  title: string;
  help?: string;
}

interface PickerProps {
  label: string;
  choices: Choice[];
  value: string;
  onPick: (name: string) => void;
  disabled?: boolean;
}

export function Picker({ label, choices, value, onPick, disabled }: PickerProps): JSX.Element {
  const listed = choices.some(({ name }) => name === value);
  return (
    <select
      aria-label={label}
      value={value}
      disabled={disabled}
      onChange={({ currentTarget }) => onPick(currentTarget.value)}
    >
      {!listed && (
        <option value={value} disabled>
          {value}
        </option>
      )}
      {choices.map(({ name, title, help }) => (
        <option key={name} value={name} title={help}>
          {title}
        </option>
      ))}
    </select>
  );
}

/** With its label beside it, where there is room. */
export function LabelledPicker(props: PickerProps & { class?: string }): JSX.Element {
  return (
    <div class={`labelled ${props.class ?? ""}`}>
      <span aria-hidden="true">{props.label}</span>
      <Picker {...props} />
    </div>
  );
}
