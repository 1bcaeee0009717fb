// Play, pause, step and the rate.

import { computed, signal } from "@preact/signals";

import { rpc, Simulation_State } from "../api";
import type { Server } from "../link/server";
import type { ShownSimulation } from "../link/shown_simulation";

export class Playback {
  // The server takes a rate only with Play, so one that is picked during a pause waits here.
  private readonly picked = signal<{ name: string; rate: number }>();

  /** Steps per second. 0 is flat out. */
  readonly rate = computed(() => {
    const [picked, simulation] = [this.picked.value, this.shown.simulation.value];
    const waits = picked?.name === simulation?.name && !this.shown.advancing.value;
    return (waits ? picked?.rate : undefined) ?? simulation?.rate ?? 0;
  });

  constructor(
    private readonly server: Server,
    private readonly shown: ShownSimulation,
  ) {}

  async toggle(): Promise<void> {
    if (!this.shown.advancing.value) await this.play(this.rate.value);
    else await this.server.control.call(rpc.pause, { name: this.shown.name.value });
  }

  async step(): Promise<void> {
    await this.server.control.call(rpc.step, { name: this.shown.name.value, steps: 1n });
  }

  async setRate(rate: number): Promise<void> {
    if (this.shown.simulation.value?.state === Simulation_State.PLAYING) await this.play(rate);
    else this.picked.value = { name: this.shown.name.value, rate };
  }

  private async play(rate: number): Promise<void> {
    await this.server.control.call(rpc.play, { name: this.shown.name.value, rate });
    this.picked.value = undefined;
  }
}
