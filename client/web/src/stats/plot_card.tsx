// The frame that every plot stands in.

import type { ComponentChildren, JSX } from "preact";

import type { Model, Stat } from "../api";
import type { App } from "../app";
import { IconButton } from "../look/icons";
import { formatNumber, humanise } from "../look/text";
import { colourOf } from "./colours";

export interface PlotProps {
  app: App;
  model: Model;
  stat: Stat;
}

interface CardProps extends PlotProps {
  /** One for each series. */
  figures: number[];
  /** What the figures are of. */
  where: string;
  /** What a single figure counts. */
  unit?: string;
  children: ComponentChildren;
}

export function PlotCard(props: CardProps): JSX.Element {
  const { app, model, stat, figures, where, unit, children } = props;
  const title = humanise(stat.name);
  return (
    <figure class="card plot" aria-label={`Plot of ${title}`}>
      <header>
        <h3>{title}</h3>
        <span class="hint">{where}</span>
        <IconButton
          icon="close"
          label={`Close the plot of ${title}`}
          class="flat"
          onClick={() => app.stats.toggle(stat.name)}
        />
      </header>
      <figcaption>
        {figures.map((figure, index) => (
          <span style={{ color: colourOf(index) }}>
            {figures.length > 1 && `${humanise(model.species[index] ?? "")} `}
            {formatNumber(figure, 4)}
            {figures.length === 1 && unit && ` ${unit}`}
          </span>
        ))}
      </figcaption>
      {children}
    </figure>
  );
}
