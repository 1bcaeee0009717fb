// The stats that are plotted, over the picture. All but histograms are plotted against the step.

import { effect, useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import uPlot from "uplot";

import { Stat_Reduce, type StatsRow } from "../api";
import type { App } from "../app";
import { keysOf } from "../link/values";
import { formatNumber } from "../look/text";
import { colourOf } from "./colours";
import { Histogram } from "./histogram";
import { PlotCard, type PlotProps } from "./plot_card";

const HEIGHT = 104;

function optionsFor(keys: string[], width: number, hover: (row?: number) => void): uPlot.Options {
  const axis: uPlot.Axis = {
    stroke: "#8f97a6",
    font: "11px system-ui, sans-serif",
    grid: { stroke: "#ffffff14", width: 1 },
    ticks: { show: false },
    gap: 2,
    values: (_plot, ticks) => ticks.map((tick) => formatNumber(tick, 4)),
  };
  const fitLabels = (_plot: uPlot, labels: string[] | null) =>
    8 + 6.5 * Math.max(3, ...(labels ?? []).map((label) => label.length));
  return {
    width,
    height: HEIGHT,
    padding: [6, 14, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false } },
    scales: { x: { time: false } },
    axes: [
      { ...axis, size: 18, space: 60, incrs: [1, 2, 5].flatMap(decades).sort((a, b) => a - b) },
      { ...axis, size: fitLabels, space: 20 },
    ],
    series: [
      {},
      ...keys.map((_, index) => ({
        stroke: colourOf(index),
        width: 1.5,
        points: { show: (plot: uPlot) => plot.data[0].length === 1 },
      })),
    ],
    hooks: { setCursor: [(plot) => hover(plot.cursor.idx ?? undefined)] },
  };
}

// Steps are whole, so their ticks are too.
function decades(first: number): number[] {
  return Array.from({ length: 16 }, (_, power) => first * 10 ** power);
}

function columnsOf(rows: StatsRow[], keys: string[]): uPlot.AlignedData {
  const finite = (value?: number) => (Number.isFinite(value) ? value : null);
  const values = keys.map((key) => rows.map(({ stats }) => finite(stats[key])));
  return [rows.map(({ step }) => Number(step)), ...values];
}

function LinePlot({ app, model, stat }: PlotProps): JSX.Element {
  const keys = keysOf(model, stat);
  const box = useRef<HTMLDivElement>(null);
  const hovered = useSignal<number>();
  useLayoutEffect(() => {
    const element = box.current;
    if (!element) return;
    const options = optionsFor(keys, element.clientWidth, (row) => (hovered.value = row));
    const plot = new uPlot(options, [[]], element);
    const observer = new ResizeObserver(() =>
      plot.setSize({ width: element.clientWidth, height: HEIGHT }),
    );
    observer.observe(element);
    const stop = effect(() => plot.setData(columnsOf(app.stats.rows.value, keys)));
    return () => {
      stop();
      observer.disconnect();
      plot.destroy();
    };
  }, [keys.join()]);

  const row = app.stats.rows.value.at(hovered.value ?? -1);
  const figures = keys.map((key) => row?.stats[key] ?? NaN);
  const where = hovered.value !== undefined && row ? `step ${formatNumber(Number(row.step))}` : "";
  return (
    <PlotCard {...{ app, model, stat, figures, where }}>
      <div ref={box} />
    </PlotCard>
  );
}

export function Plots({ app }: { app: App }): JSX.Element | null {
  const model = app.shown.model.value;
  if (!model) return null;
  const plotted = model.stats.filter(({ name }) => app.stats.plotted.value.includes(name));
  return (
    <div class="plots">
      {plotted.map((stat) => {
        const Plot = stat.reduce === Stat_Reduce.HISTOGRAM ? Histogram : LinePlot;
        return <Plot key={stat.name} {...{ app, model, stat }} />;
      })}
    </div>
  );
}
