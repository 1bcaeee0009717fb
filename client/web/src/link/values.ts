// Parameter values, as plain numbers, booleans, strings and lists.

import { fromJson, type JsonValue, toJson } from "@bufbuild/protobuf";
import { type Value as ValueMessage, ValueSchema } from "@bufbuild/protobuf/wkt";

import { type Model, type Parameter, Per } from "../api";

export type Value = JsonValue;
/** By full key, such as "speed.0". */
export type Values = ReadonlyMap<string, Value>;

export interface Change {
  values: Values;
  preset?: string;
  reset?: boolean;
}

export function readValues(messages: Record<string, ValueMessage>): Map<string, Value> {
  return new Map(Object.entries(messages).map(([key, value]) => [key, toJson(ValueSchema, value)]));
}

export function writeValues(values: Values): Record<string, ValueMessage> {
  return Object.fromEntries([...values].map(([key, value]) => [key, fromJson(ValueSchema, value)]));
}

/** As the kernels see them: counts exactly, and other numbers as 32-bit floats. */
export function same(a: Value | undefined, b: Value | undefined): boolean {
  const seen = (_key: string, value: unknown) =>
    typeof value === "number" && !Number.isInteger(value) ? Math.fround(value) : value;
  return JSON.stringify(a, seen) === JSON.stringify(b, seen);
}

/** The full keys of a parameter or stat. */
export function keysOf(model: Model, { name, per }: { name: string; per: Per }): string[] {
  const below = (key: string) => model.species.map((_, species) => `${key}.${species}`);
  if (per === Per.PAIR) return below(name).flatMap(below);
  return per === Per.SPECIES ? below(name) : [name];
}

export function speciesIn(key: string): number[] {
  return key.split(".").slice(1).map(Number);
}

export function parameterOf(model: Model, key: string): Parameter | undefined {
  return model.parameters.find(({ name }) => name === key.split(".")[0]);
}

export function defaultsOf(model: Model, parameter: Parameter): Values {
  const initial = parameter.initial ? toJson(ValueSchema, parameter.initial) : null;
  const pick = (value: Value, species: number) =>
    Array.isArray(value) ? (value[species] ?? null) : value;
  return new Map(
    keysOf(model, parameter).map((key) => [key, speciesIn(key).reduce(pick, initial)]),
  );
}

/** The keys that a change may alter: its own, and those that they scale or that follow them. */
export function keysTouchedBy(model: Model, { values, preset }: Change): string[] {
  const scaled = [...values.keys()].flatMap((key) =>
    Object.keys(parameterOf(model, key)?.scales ?? {}),
  );
  const given = [...values.keys(), ...scaled];
  return model.parameters.flatMap((parameter) => {
    const follows =
      scaled.includes(parameter.name) ||
      parameter.follows.split(/[ +*]+/).some((name) => given.includes(name));
    return keysOf(model, parameter).filter((key) => !!preset || follows || values.has(key));
  });
}
