// Chooses the simulation to show, and starts new ones.

import { effect, signal, untracked } from "@preact/signals";

import { rpc, type Simulation, Simulation_State } from "../api";
import type { Notices } from "../look/notices";
import { startingPreset } from "./presets";
import type { Server } from "./server";
import type { ShownSimulation } from "./shown_simulation";
import { readValues, same } from "./values";

/** Makes a simulation. An empty name lets the server choose. */
export type Opener = (name: string) => Promise<Simulation>;

/** A simulation that this page started. */
interface Own {
  /** As it was then. */
  start: Simulation;
  /** Whether to play it when it is next shown. */
  parked: boolean;
  /** Opens it again, if it came from files. */
  reopen?: Opener;
}

export function made({ simulation }: { simulation?: Simulation }): Simulation {
  if (!simulation) throw new Error("the server's answer has no simulation");
  return simulation;
}

function isUntouched(now: Simulation, start: Simulation): boolean {
  const [values, first] = [readValues(now.params), readValues(start.params)];
  const sameValues = [...values].every(([key, value]) => same(value, first.get(key)));
  return sameValues && now.seed === start.seed && now.extras.length === 0;
}

export class Launcher {
  /** Whether it is finding or starting something to show. */
  readonly starting = signal(false);
  private readonly own = new Map<string, Own>();
  // Only a page that has just opened fills an empty server, not one whose user has emptied it.
  private startsFirst = true;

  constructor(
    private readonly server: Server,
    private readonly shown: ShownSimulation,
    private readonly notices: Notices,
  ) {}

  /** While no simulation is named, it looks for one, until the function that it returns is called. */
  run(): () => void {
    return effect(() => {
      const [first] = this.server.listing.value;
      if (!this.server.reachable.value || this.shown.name.value !== "") return;
      untracked(() => {
        if (!this.starting.value) void this.notices.attempt(() => this.showAny(first));
      });
    });
  }

  ownOf(name: string): Readonly<Own> | undefined {
    return this.own.get(name);
  }

  /** If that name comes back, it is somebody else's. */
  disown(name: string): void {
    this.own.delete(name);
  }

  /** A simulation of this page's own pauses while another is shown, so that they do not pile up. */
  async show(name: string, fresh?: Simulation): Promise<void> {
    this.startsFirst = false;
    const left = this.shown.simulation.value;
    const leftOwn = left && left.name !== name && this.shown.live.value && this.own.get(left.name);
    this.shown.switchTo(name, fresh);
    if (leftOwn && left.state === Simulation_State.PLAYING) {
      leftOwn.parked = true;
      await this.server.control.call(rpc.pause, { name: left.name });
    }
    const own = this.own.get(name);
    if (!own?.parked) return;
    own.parked = false;
    await this.server.control.call(rpc.play, { name });
  }

  async adopt(start: Simulation, plays: boolean, reopen?: Opener): Promise<void> {
    this.own.set(start.name, { start, parked: plays, reopen });
    await this.show(start.name, start);
  }

  /** It reuses only a simulation that it started from a preset, and that nobody has changed. */
  async startPreset(model: string, preset: string): Promise<void> {
    const { control } = this.server;
    const { simulations } = await control.call(rpc.listSimulations, {});
    const spare = simulations.find((it) => {
      const own = this.own.get(it.name);
      return it.model === model && own && !own.reopen && isUntouched(it, own.start);
    });
    const answer = spare
      ? control.call(rpc.setParameters, { name: spare.name, change: { preset, reset: true } })
      : control.call(rpc.createSimulation, { scene: { model, preset } });
    await this.adopt(made(await answer), true);
  }

  private async showAny(listed?: Simulation): Promise<void> {
    if (listed) return this.show(listed.name);
    if (!this.startsFirst || this.server.watchOnly.value) return;
    this.startsFirst = false;
    this.starting.value = true;
    try {
      const [featured] = (await this.server.control.call(rpc.listModels, {})).models;
      if (!featured) return;
      await this.startPreset(featured.name, startingPreset(featured, this.server.software.value));
    } finally {
      this.starting.value = false;
    }
  }
}
