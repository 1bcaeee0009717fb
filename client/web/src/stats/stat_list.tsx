// The latest value of every stat.

import type { JSX } from "preact";

import { Stat_Reduce } from "../api";
import type { App } from "../app";
import { keysOf } from "../link/values";
import { IconButton } from "../look/icons";
import { formatNumber, humanise } from "../look/text";
import { SmallHistogram } from "./histogram";

export function StatList({ app }: { app: App }): JSX.Element | null {
  const model = app.shown.model.value;
  if (!model?.stats.length) return null;
  const values = new Map(Object.entries(app.shown.stats.value?.stats ?? {}));
  return (
    <section class="stats" aria-label="Stats">
      <h3>Stats</h3>
      <dl>
        {model.stats.map((stat) => (
          <div key={stat.name} title={stat.help}>
            <dt>{humanise(stat.name)}</dt>
            <dd>
              {stat.reduce === Stat_Reduce.HISTOGRAM ? (
                <SmallHistogram {...{ app, model, stat }} />
              ) : (
                keysOf(model, stat)
                  .map((key) => formatNumber(values.get(key) ?? NaN, 4))
                  .join(" · ")
              )}
            </dd>
            <IconButton
              icon="plot"
              label={`Plot ${humanise(stat.name)}`}
              class="flat"
              pressed={app.stats.plotted.value.includes(stat.name)}
              onClick={() => app.stats.toggle(stat.name)}
            />
          </div>
        ))}
      </dl>
    </section>
  );
}
