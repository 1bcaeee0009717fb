// Maps the way along a slider, from 0 to 1, to round values of a parameter.

import { type Parameter, Parameter_Type } from "../api";
import { clamp } from "../picture/viewport";

export class Scale {
  readonly low: number;
  readonly high: number;
  private readonly logarithmic: boolean;
  private readonly whole: boolean;

  /** `component` picks the range of one of a vector's components. */
  constructor({ slider, min, max, logarithmic, type }: Parameter, component = 0) {
    this.low = slider[0] ?? min[component] ?? min.at(-1) ?? 0;
    this.high = slider[1] ?? max[component] ?? max.at(-1) ?? this.low + 1;
    this.logarithmic = logarithmic && this.low > 0;
    this.whole = type === Parameter_Type.INT;
  }

  /** A value beyond the slider's range gives the nearer end. */
  shareOf(value: number): number {
    const { low, high } = this;
    if (!(value > low)) return 0;
    if (value >= high) return 1;
    return this.logarithmic
      ? Math.log(value / low) / Math.log(high / low)
      : (value - low) / (high - low);
  }

  valueAt(share: number): number {
    const { low, high } = this;
    if (share <= 0 || high <= low) return low;
    if (share >= 1) return high;
    const exact = this.logarithmic ? low * (high / low) ** share : low + (high - low) * share;
    const exponent = Math.floor(Math.log10(this.logarithmic ? exact : high - low)) - 2;
    const power = this.whole ? Math.max(exponent, 0) : exponent;
    // Through text, since a power of ten below 1 is not exact.
    return clamp(Number(`${Math.round(exact / 10 ** power)}e${power}`), low, high);
  }

  /** The value this share of the way further on, or else the next one that there is. */
  nudged(value: number, by: number): number {
    const next = this.valueAt(this.shareOf(value) + by);
    const moved = next === value && this.whole ? value + Math.sign(by) : next;
    // From beyond an end, a key that points further out must not jump back.
    return (moved - value) * by < 0 ? value : clamp(moved, this.low, Math.max(this.high, this.low));
  }
}
