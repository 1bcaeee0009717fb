// The state of the inspected agent, and the rings that mark it in the picture.

import type { JSX } from "preact";

import { DataType, type Field } from "../api";
import type { App } from "../app";
import { agentTitle, kindNamed, valueText } from "../link/kinds";
import { IconButton } from "../look/icons";

const VALUES_IN_A_ROW = 4;

/** A row for each column, except that those of an array share rows. */
function rowsOf({ name, type, columns, length }: Field): { label: string; columns: string[] }[] {
  if (length === 0) return columns.map((column) => ({ label: column, columns: [column] }));
  const ofVectors = [DataType.VEC2, DataType.VEC3, DataType.VEC4].includes(type);
  const [components, entries] = [columns.length / length, ofVectors ? 1 : VALUES_IN_A_ROW];
  return Array.from({ length: columns.length && Math.ceil(length / entries) }, (_, row) => {
    const [first, end] = [row * entries, Math.min((row + 1) * entries, length)];
    const indices = end - first > 1 ? `${first}–${end - 1}` : first;
    return {
      label: length <= entries ? name : `${name}[${indices}]`,
      columns: columns.slice(first * components, end * components),
    };
  });
}

export function InspectorCard({ app }: { app: App }): JSX.Element | null {
  const [agent, model] = [app.inspector.found.value?.agent, app.shown.model.value];
  if (!agent || !model) return null;
  const values = new Map(Object.entries(agent.values));
  const rows = (kindNamed(model, agent.kind)?.fields ?? []).flatMap((field) =>
    rowsOf(field).map(({ label, columns }) => {
      const digits = columns.length > 1 ? 3 : 5;
      const texts = columns.map((column) =>
        valueText(model, field, values.get(column) ?? NaN, digits),
      );
      return { label, help: field.help, text: texts.join(" · ") };
    }),
  );
  return (
    <section class="card inspector" aria-label="Inspector">
      <header>
        <h3>{agentTitle(model, agent.kind, agent.id)}</h3>
        <IconButton
          icon="close"
          label="Close the inspector"
          class="flat"
          onClick={() => app.inspector.close()}
        />
      </header>
      <dl>
        {rows.map(({ label, help, text }) => (
          <div key={label} title={help}>
            <dt>{label}</dt>
            <dd>{text}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}

export function InspectorRings({ app: { inspector, viewport } }: { app: App }): JSX.Element | null {
  const found = inspector.found.value;
  if (!found || !Number.isFinite(found.agent.x + found.agent.y)) return null;
  const [frame, toStage] = [viewport.frame.value, viewport.frameToStage.value];
  if (!frame || !toStage) return null;
  const centre = toStage.transformPoint({
    x: (found.agent.x / found.frame.width) * frame.width,
    y: (found.agent.y / found.frame.height) * frame.height,
  });
  return (
    <>
      {viewport.repeatsOf(centre).map(({ x, y }) => (
        <div class="ring" style={{ translate: `${x}px ${y}px` }} />
      ))}
    </>
  );
}
