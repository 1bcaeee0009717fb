// Which of the model's tools is on which mouse button. A finger counts as the left one.

import { computed, signal } from "@preact/signals";

import { type Tool, Tool_Button } from "../api";
import type { Server } from "../link/server";
import type { ShownSimulation } from "../link/shown_simulation";

/** As in MouseEvent. */
export const LEFT = 0;
export const RIGHT = 2;

const STARTS = new Map([
  [LEFT, Tool_Button.LEFT],
  [RIGHT, Tool_Button.RIGHT],
]);

export class Tools {
  // A point of a 3D picture names no point of the world, so tools have nothing to act on there.
  readonly offered = computed<Tool[]>(() => {
    const model = this.shown.model.value;
    return model?.dimensions === 2 && !this.server.watchOnly.value ? model.tools : [];
  });
  // By model and button.
  private readonly picks = signal(new Map<string, string>());

  constructor(
    private readonly server: Server,
    private readonly shown: ShownSimulation,
  ) {}

  /** Empty if the button moves the camera. */
  toolFor(button: number): string {
    const pick = this.picks.value.get(this.keyOf(button));
    const fits = (tool: Tool) =>
      pick === undefined ? tool.button === STARTS.get(button) : tool.name === pick;
    return this.offered.value.find(fits)?.name ?? "";
  }

  assign(button: number, tool: string): void {
    this.picks.value = new Map(this.picks.value).set(this.keyOf(button), tool);
  }

  private keyOf(button: number): string {
    return `${this.shown.model.value?.name ?? ""} ${button}`;
  }
}
