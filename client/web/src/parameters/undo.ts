// Parameter changes that can be undone, with a history for each simulation. Undoing restores
// values, and does not rewind the simulation.

import { signal } from "@preact/signals";

import type { ShownSimulation } from "../link/shown_simulation";
import { type Change, keysTouchedBy, parameterOf, same } from "../link/values";

const MOST_ENTRIES = 200;

type Side = "past" | "future";
type History = Record<Side, Change[]>;

export class Undo {
  private readonly histories = signal(new Map<string, History>());
  // The keys that the present gesture has changed.
  private gesture = "";

  constructor(private readonly shown: ShownSimulation) {}

  /** A gesture lasts from one press of a button or key to the next, so a drag is one change. */
  beginGesture(): void {
    this.gesture = "";
  }

  edit(change: Change): void {
    const model = this.shown.model.value;
    if (!model || !this.shown.steerable.value) return;
    this.record(keysTouchedBy(model, change));
    this.shown.setParameters(change);
  }

  /** These keys are about to change. */
  record(keys: string[]): void {
    if (this.gesture === keys.join()) return;
    this.gesture = keys.join();
    this.store({
      past: [...this.history().past, this.capture(keys)].slice(-MOST_ENTRIES),
      future: [],
    });
  }

  canUndo(): boolean {
    return this.latest("past") >= 0;
  }

  canRedo(): boolean {
    return this.latest("future") >= 0;
  }

  undo(): void {
    this.move("past", "future");
  }

  redo(): void {
    this.move("future", "past");
  }

  private move(from: Side, to: Side): void {
    const [history, model, index] = [this.history(), this.shown.model.value, this.latest(from)];
    const entry = history[from][index];
    if (!entry || !model) return;
    // A reloaded model may have lost some of the parameters.
    const values = new Map([...entry.values].filter(([key]) => this.shown.values.value.has(key)));
    const reset = this.differing(entry).some((key) => parameterOf(model, key)?.needsReset);
    this.beginGesture();
    this.store({
      ...history,
      [from]: history[from].slice(0, index),
      [to]: [...history[to], this.capture([...values.keys()])],
    });
    this.shown.setParameters({ ...entry, values, reset });
  }

  // An entry that would change nothing, as after a refused edit, is passed over.
  private latest(side: Side): number {
    return this.history()[side].findLastIndex((entry) => this.differing(entry).length > 0);
  }

  private differing({ values }: Change): string[] {
    const present = this.shown.values.value;
    return [...values.keys()].filter(
      (key) => present.has(key) && !same(present.get(key), values.get(key)),
    );
  }

  private capture(keys: string[]): Change {
    const present = this.shown.values.value;
    const values = new Map([...present].filter(([key]) => keys.includes(key)));
    if (values.size < present.size) return { values };
    const preset = this.shown.simulation.value?.preset;
    return { values, preset: preset === "" ? "default" : preset };
  }

  // Names are used again, so the model is part of a simulation's identity.
  private key(): string {
    return `${this.shown.name.value} ${this.shown.model.value?.name ?? ""}`;
  }

  private history(): History {
    return this.histories.value.get(this.key()) ?? { past: [], future: [] };
  }

  private store(history: History): void {
    this.histories.value = new Map(this.histories.value).set(this.key(), history);
  }
}
