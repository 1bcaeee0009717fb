// The stats that have arrived, and which of them are plotted.

import { effect, signal, untracked } from "@preact/signals";

import { type Model, Stat_Reduce, type StatsRow } from "../api";
import type { ShownSimulation } from "../link/shown_simulation";

const MOST_ROWS = 6000;

/** Only a histogram's latest counts are shown, and it can have thousands. */
function withoutHistograms(row: StatsRow, model?: Model): StatsRow {
  const histograms = model?.stats.filter(({ reduce }) => reduce === Stat_Reduce.HISTOGRAM) ?? [];
  const kept = Object.entries(row.stats).filter(
    ([key]) => !histograms.some(({ name }) => key.startsWith(`${name}.`)),
  );
  return { ...row, stats: Object.fromEntries(kept) };
}

export class StatHistory {
  /** Stats by name. */
  readonly plotted = signal<string[]>([]);
  /** In order of step. */
  readonly rows = signal<StatsRow[]>([]);

  constructor(private readonly shown: ShownSimulation) {}

  /** Collects rows until the function that it returns is called. */
  run(): () => void {
    return effect(() => {
      const latest = this.shown.stats.value;
      const row = latest && withoutHistograms(latest, this.shown.model.peek());
      const rows = untracked(() => this.rows.value);
      const last = rows.at(-1);
      // A step that goes back is a reset, and one that repeats is a change during a pause.
      if (!row) this.rows.value = [];
      else if (!last || row.step < last.step) this.rows.value = [row];
      else
        this.rows.value = [
          ...rows.slice(1 - MOST_ROWS, row.step === last.step ? -1 : undefined),
          row,
        ];
    });
  }

  toggle(name: string): void {
    const others = this.plotted.value.filter((other) => other !== name);
    this.plotted.value = others.length < this.plotted.value.length ? others : [...others, name];
  }

  toggleAll(): void {
    const names = this.shown.model.value?.stats.map(({ name }) => name) ?? [];
    const any = names.some((name) => this.plotted.value.includes(name));
    this.plotted.value = any ? [] : names.slice(0, 2);
  }
}
