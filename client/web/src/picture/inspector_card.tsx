// The state of the inspected agent, and the ring that marks it in the picture.

import type { JSX } from "preact";

import type { App } from "../app";
import { IconButton } from "../look/icons";
import { formatNumber, humanise } from "../look/text";

export function InspectorCard({ app }: { app: App }): JSX.Element | null {
  const [agent, model] = [app.inspector.found.value?.agent, app.shown.model.value];
  if (!agent || !model) return null;
  const values = new Map(Object.entries(agent.values));
  const rows = model.fields.flatMap(({ name, columns, help }) =>
    columns.flatMap((column) => {
      const value = values.get(column);
      if (value === undefined) return [];
      const species = name === "species" ? model.species[value] : undefined;
      return { column, help, text: species ? humanise(species) : formatNumber(value, 5) };
    }),
  );
  return (
    <section class="card inspector" aria-label="Inspector">
      <header>
        <h3>Agent {agent.id}</h3>
        <IconButton
          icon="close"
          label="Close the inspector"
          class="flat"
          onClick={() => app.inspector.close()}
        />
      </header>
      <dl>
        {rows.map(({ column, help, text }) => (
          <div key={column} title={help}>
            <dt>{column}</dt>
            <dd>{text}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}

export function InspectorRing({ app }: { app: App }): JSX.Element | null {
  const found = app.inspector.found.value;
  const rect = found && app.viewport.frameRect.value;
  if (!found || !rect || !Number.isFinite(found.agent.x + found.agent.y)) return null;
  const x = rect.x + (found.agent.x / found.frame.width) * rect.width;
  const y = rect.y + (found.agent.y / found.frame.height) * rect.height;
  return <div class="ring" style={{ translate: `${x}px ${y}px` }} />;
}
