// For lines and bars that have to be told apart.

const SERIES_COLOURS = ["#6cb2f0", "#e8b866", "#74d09a", "#c795f0", "#f0767a"];

export function colourOf(series: number): string {
  return SERIES_COLOURS[series % SERIES_COLOURS.length] ?? "";
}
