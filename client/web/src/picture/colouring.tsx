// Colouring agents by a column: the picker, and the legend for the colours that the server chose.

import { useComputed } from "@preact/signals";
import type { JSX } from "preact";

import {
  type ColourScale,
  type Field,
  type Model,
  Parameter_Kind,
  Parameter_Type,
  Per,
} from "../api";
import type { App } from "../app";
import { kindsOf, valueText } from "../link/kinds";
import { parameterOf } from "../link/values";
import { LabelledPicker } from "../look/picker";
import { formatNumber, humanise } from "../look/text";

const KEY = "colour_by";
// A scale with no more colours than this has one for each value.
const MOST_SWATCHES = 8;

export function ColourPicker({ app }: { app: App }): JSX.Element | null {
  const { model, values, steerable } = app.shown;
  const parameter = model.value && parameterOf(model.value, KEY);
  const value = values.value.get(KEY);
  // A model can have a parameter of that name for some other purpose.
  const isLookChoice =
    parameter?.type === Parameter_Type.CHOICE &&
    parameter.kind === Parameter_Kind.LOOK &&
    parameter.per === Per.UNSPECIFIED;
  if (!isLookChoice || typeof value !== "string" || app.server.watchOnly.value) return null;
  return (
    <LabelledPicker
      label="Colour by"
      class="roomy colour-picker"
      choices={parameter.choices.map((name) => ({ name, title: humanise(name) }))}
      value={value}
      disabled={!steerable.value}
      onPick={(column) => app.undo.edit({ values: new Map([[KEY, column]]) })}
    />
  );
}

/** The field that has that column, unless kinds differ in its type. */
function fieldOf(model: Model, column: string): Field | undefined {
  const [first, ...others] = kindsOf(model)
    .flatMap(({ fields }) => fields)
    .filter(({ columns }) => columns.includes(column));
  return others.every(({ type }) => type === first?.type) ? first : undefined;
}

function Scale({ model, scale }: { model: Model; scale: ColourScale }): JSX.Element {
  const { column, least, most, colours } = scale;
  if (colours.length > MOST_SWATCHES) {
    return (
      <>
        <div class="ramp" style={{ background: `linear-gradient(to right, ${colours.join()})` }} />
        <div class="ends">
          <span>{formatNumber(least, 4)}</span>
          <span>{formatNumber(most, 4)}</span>
        </div>
      </>
    );
  }
  const field = fieldOf(model, column);
  const step = (most - least) / Math.max(colours.length - 1, 1);
  return (
    <ul>
      {colours.map((background, index) => {
        const value = least + index * step;
        return (
          <li>
            <span class="swatch" style={{ background }} />
            {field ? valueText(model, field, value) : formatNumber(value, 4)}
          </li>
        );
      })}
    </ul>
  );
}

export function Legend({ app }: { app: App }): JSX.Element | null {
  // So that frames without a scale cost nothing.
  const scale = useComputed(() => app.viewport.frame.value?.colourScale).value;
  const model = app.shown.model.value;
  if (!scale || !model) return null;
  return (
    <section class="card legend" aria-label="Legend">
      <h3>{humanise(scale.column)}</h3>
      <Scale model={model} scale={scale} />
    </section>
  );
}
