// A model's kinds of agent, and their values as people read them.

import { create } from "@bufbuild/protobuf";

import { type AgentKind, AgentKindSchema, DataType, type Field, type Model } from "../api";
import { formatNumber, humanise } from "../look/text";

const NO_ID = 0xffffffff;

/** A server that lists none has only the kind "agents". */
export function kindsOf({ kinds, fields }: Model): AgentKind[] {
  if (kinds.length > 0) return kinds;
  return [create(AgentKindSchema, { name: "agents", singular: "agent", fields })];
}

export function kindNamed(model: Model, name: string): AgentKind | undefined {
  return kindsOf(model).find((kind) => kind.name === (name || "agents"));
}

/** Such as "Wolf 12". */
export function agentTitle(model: Model | undefined, kind: string, id: number): string {
  return `${humanise((model && kindNamed(model, kind))?.singular ?? "agent")} ${id}`;
}

export function valueText(model: Model, { name, type }: Field, value: number, digits = 5): string {
  if (type === DataType.BOOL && !Number.isNaN(value)) return String(value !== 0);
  if (type === DataType.UINT && value === NO_ID) return "NO_ID";
  const species = name === "species" ? model.species[value] : undefined;
  return species ? humanise(species) : formatNumber(value, digits);
}
