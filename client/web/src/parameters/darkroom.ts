// The look parameters that the server adds to every model, and that get more than a plain control.

import { type Model, type Parameter, Per } from "../api";
import { parameterOf } from "../link/values";

export const RAMP_COUNT = "ramp_colours";
export const RAMP_KEYS = ["ramp_1", "ramp_2", "ramp_3", "ramp_4", "ramp_5"];

/** A model can have a parameter of the same name for some other purpose. */
export function isDarkrooms(parameter?: Parameter): boolean {
  return parameter?.group === "Darkroom" && parameter.per === Per.UNSPECIFIED;
}

/** The ramp's count and then its colours. Empty unless all of them are the darkroom's. */
export function rampParameters(model: Model): Parameter[] {
  const parts = [RAMP_COUNT, ...RAMP_KEYS].flatMap((key) => parameterOf(model, key) ?? []);
  return parts.filter(isDarkrooms).length === 1 + RAMP_KEYS.length ? parts : [];
}
