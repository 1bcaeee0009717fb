// A histogram's latest counts as bars, with those of the species stacked.

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";

import { keysOf } from "../link/values";
import { formatNumber } from "../look/text";
import { colourOf } from "./colours";
import { PlotCard, type PlotProps } from "./plot_card";

// How many characters fit below the bins.
const LABEL_ROOM = 26;
// Narrower bars have no gaps between them.
const MOST_SPACED_BARS = 48;

/** For each bar, the count of each species. The first is what falls below, and the last above. */
type Counts = number[][];

const sum = (counts: number[]) => counts.reduce((total, count) => total + count, 0);

function countsOf({ app, model, stat }: PlotProps): Counts {
  const values = app.shown.stats.value?.stats ?? {};
  const keys = keysOf(model, stat);
  const parts = ["below", ...Array(stat.bins).keys(), "above"];
  return parts.map((part) => keys.map((key) => values[`${key}.${part}`] ?? 0));
}

/** A round number that no bar exceeds, so that the scale seldom changes. */
function topOf(counts: Counts): number {
  const most = Math.max(1, ...counts.map(sum));
  const tick = Math.ceil(10 ** Math.floor(Math.log10(most)) / 2);
  return Math.ceil(most / tick) * tick;
}

function edgeText({ range: [low = 0, high = 1], bins }: PlotProps["stat"], edge: number): string {
  // Enough digits to tell neighbouring edges apart, in a narrow range far from zero.
  const spread = (Math.max(Math.abs(low), Math.abs(high)) * bins) / (high - low);
  const digits = Math.min(Math.max(3, Math.ceil(Math.log10(spread)) + 1), 9);
  return formatNumber((low * (bins - edge) + high * edge) / bins, digits);
}

/** As many evenly spaced edges as there is room for, and both ends in any case. */
function labelsOf(stat: PlotProps["stat"]): string[] {
  for (let spans = stat.bins; ; --spans) {
    if (stat.bins % spans !== 0) continue;
    const labels = Array.from({ length: spans + 1 }, (_, index) =>
      edgeText(stat, (index * stat.bins) / spans),
    );
    const longest = Math.max(...labels.map((label) => label.length));
    if (spans === 1 || spans * (1.5 * longest + 1) <= LABEL_ROOM) return labels;
  }
}

function Bars({ counts, top, lit }: { counts: Counts; top: number; lit?: number }): JSX.Element {
  const gap = counts.length > MOST_SPACED_BARS ? 0 : 0.12;
  const outline = (series: number) =>
    counts.map((bar, x) => {
      const [base, count] = [sum(bar.slice(0, series)), bar[series] ?? 0];
      return `M${x + gap / 2},${1 - base / top}v${-count / top}h${1 - gap}v${count / top}z`;
    });
  return (
    <svg class="bars" viewBox={`0 0 ${counts.length} 1`} preserveAspectRatio="none">
      {lit !== undefined && <rect x={lit} width={1} height={1} />}
      {counts[0]?.map((_, series) => (
        <path d={outline(series).join("")} fill={colourOf(series)} />
      ))}
    </svg>
  );
}

/** The bins alone, at the size of a line of text. */
export function SmallHistogram(props: PlotProps): JSX.Element {
  const bins = countsOf(props).slice(1, -1);
  return <Bars counts={bins} top={Math.max(1, ...bins.map(sum))} />;
}

export function Histogram(props: PlotProps): JSX.Element {
  const { model, stat } = props;
  const hovered = useSignal<number>();
  const counts = countsOf(props);
  const [top, labels, last] = [topOf(counts), labelsOf(stat), stat.bins + 1];

  // The bars from `first` up to `end`.
  const part = (name: string, first: number, end: number, figure: number) => {
    const point = ({ clientX, currentTarget }: PointerEvent) => {
      const { left, width } = (currentTarget as Element).getBoundingClientRect();
      const bar = Math.floor(((clientX - left) / width) * (end - first));
      hovered.value = Math.min(first + Math.max(bar, 0), end - 1);
    };
    const lit = hovered.value === undefined ? undefined : hovered.value - first;
    return (
      <div class={name} onPointerDown={point} onPointerMove={point}>
        <span style={{ bottom: `${(100 * figure) / top}%` }}>{formatNumber(figure)}</span>
        <Bars counts={counts.slice(first, end)} top={top} lit={lit} />
      </div>
    );
  };
  const nameOf = (bar: number) => {
    if (bar === 0) return `below ${edgeText(stat, 0)}`;
    if (bar === last) return `above ${edgeText(stat, stat.bins)}`;
    return `${edgeText(stat, bar - 1)} to ${edgeText(stat, bar)}`;
  };

  const read = hovered.value === undefined ? undefined : counts[hovered.value];
  const totals = counts.reduce((all, bar) => all.map((count, at) => count + (bar[at] ?? 0)));
  return (
    <PlotCard
      {...props}
      figures={read ?? totals}
      where={read ? nameOf(hovered.value ?? 0) : ""}
      unit={model.grids.some(({ name }) => name === stat.over) ? "texels" : stat.over}
    >
      <div class="histogram" onPointerLeave={() => (hovered.value = undefined)}>
        {part("below", 0, 1, sum(counts[0] ?? []))}
        {part("bins", 1, last, top)}
        {part("above", last, last + 1, sum(counts[last] ?? []))}
        <span>below</span>
        <div class="edges">
          {labels.map((label) => (
            <span>{label}</span>
          ))}
        </div>
        <span>above</span>
      </div>
    </PlotCard>
  );
}
