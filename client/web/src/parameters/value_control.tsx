// The control for one value, by the type of its parameter.

import type { JSX } from "preact";

import { type Parameter, Parameter_Type } from "../api";
import type { App } from "../app";
import type { Value } from "../link/values";
import { Picker } from "../look/picker";
import { humanise } from "../look/text";
import { isDarkrooms } from "./darkroom";
import { NumberCell, NumberControl, RangeControl } from "./number_control";
import { Scale } from "./scale";

interface ValueProps {
  app: App;
  parameter: Parameter;
  fullKey: string;
  /** For screen readers. */
  label: string;
  /** Empty in a matrix. */
  caption: string;
}

const COMPONENTS = ["x", "y", "z", "w"];

export function ValueControl({
  app,
  parameter,
  fullKey,
  label,
  caption,
}: ValueProps): JSX.Element | null {
  const value = app.shown.values.value.get(fullKey);
  if (value === undefined) return null;
  const readOnly = !app.shown.steerable.value;
  const onEdit = (edit: Value) =>
    app.undo.edit({ values: new Map([[fullKey, edit]]), reset: parameter.needsReset });
  const numberProps = {
    readOnly,
    unit: parameter.unit,
    onRelease: parameter.needsReset,
    onMistake: (reason: string) => app.notices.warn(reason),
  };
  const NumberKind = caption ? NumberControl : NumberCell;
  const captioned = (control: JSX.Element) => (
    <label class="captioned">
      {caption && <span>{caption}</span>}
      {control}
    </label>
  );

  if (typeof value === "number") {
    const scale = new Scale(parameter);
    return <NumberKind {...numberProps} {...{ label, caption, value, scale, onEdit }} />;
  }
  if (typeof value === "boolean") {
    return captioned(
      <input
        type="checkbox"
        aria-label={label}
        checked={value}
        disabled={readOnly}
        onChange={({ currentTarget }) => onEdit(currentTarget.checked)}
      />,
    );
  }
  if (Array.isArray(value) && fullKey === "colour_range" && isDarkrooms(parameter)) {
    const scale = new Scale(parameter);
    return (
      <RangeControl
        {...numberProps}
        {...{ label, caption, scale, onEdit }}
        value={value.map(Number)}
      />
    );
  }
  if (Array.isArray(value)) {
    const components = value.map((component, index) => (
      <NumberKind
        {...numberProps}
        label={`${label} ${COMPONENTS[index] ?? ""}`}
        caption={`${caption} ${COMPONENTS[index] ?? ""}`}
        value={Number(component)}
        scale={new Scale(parameter, index)}
        onEdit={(edit) => onEdit(value.with(index, edit))}
      />
    ));
    return <>{components}</>;
  }
  if (typeof value !== "string") return null;
  if (parameter.type === Parameter_Type.COLOUR) {
    return captioned(
      <span class="colour">
        {caption && value}
        <input
          type="color"
          aria-label={label}
          value={value}
          disabled={readOnly}
          onInput={({ currentTarget }) => onEdit(currentTarget.value)}
        />
      </span>,
    );
  }
  const choices = parameter.choices.map((name) => ({ name, title: humanise(name) }));
  return captioned(<Picker {...{ label, choices, value }} disabled={readOnly} onPick={onEdit} />);
}
