import type { JSX } from "preact";

import type { App } from "../app";
import { keyLabel } from "./action";

export function KeyHelp({ app }: { app: App }): JSX.Element {
  const rows = Object.values(app.actions).flatMap(({ title, keys: [keys], offered }) =>
    keys && offered() ? { title, keys: keyLabel(keys) } : [],
  );
  rows.push({ title: "Pan or orbit, on the picture", keys: "Arrows" });
  rows.push({ title: "Roll, on the picture", keys: keyLabel("Alt+Drag") });
  if (!app.server.watchOnly.value)
    rows.push({ title: "Hold the tool, on the picture", keys: "Enter" });
  return (
    <dl class="keys">
      {rows.map(({ title, keys }) => (
        <div key={title}>
          <dt>{title}</dt>
          <dd>
            <kbd>{keys}</kbd>
          </dd>
        </div>
      ))}
    </dl>
  );
}
