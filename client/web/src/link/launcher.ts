// Chooses the simulation to show, starts new ones, and starts again what a server has lost.

import { computed, effect, signal, untracked } from "@preact/signals";

import { type ModelSource, rpc, type Simulation, Simulation_State } from "../api";
import type { Host } from "../host";
import type { Notices } from "../look/notices";
import { Code, hasCode } from "./relay";
import type { Server } from "./server";
import type { ShownSimulation } from "./shown_simulation";

/** A simulation that this page started. */
interface Own {
  /** Whether to play it when it is next shown. */
  parked: boolean;
  /** Opens it again under this name, if it came from files. */
  reopen?: (name: string) => Promise<Simulation>;
}

export function made({ simulation }: { simulation?: Simulation }): Simulation {
  if (!simulation) throw new Error("the server's answer has no simulation");
  return simulation;
}

export class Launcher {
  private readonly own = new Map<string, Own>();
  /** By simulation: the model that was last sent from the editor. */
  readonly editedSources = new Map<string, ModelSource>();
  /** Whether it is finding or starting something to show. */
  readonly starting = signal(false);
  // Only a page that has just opened fills an empty server, not one whose user has emptied it.
  private startsFirst = true;

  /** Whether enough is known of the missing simulation to start it again. */
  readonly canRestore = computed(() => {
    const lost = this.shown.simulation.value;
    if (!lost || !this.shown.missing.value) return false;
    if (this.host.role !== "owner" || this.server.watchOnly.value) return false;
    return lost.reloads === 0n || this.editedSources.has(lost.name);
  });

  constructor(
    private readonly host: Host,
    private readonly server: Server,
    private readonly shown: ShownSimulation,
    private readonly notices: Notices,
  ) {}

  /** Acts on each listing, until the function that it returns is called. */
  run(): () => void {
    return effect(() => {
      const listing = this.server.listing.value;
      if (!this.shown.missing.value) return;
      untracked(() => {
        if (!this.starting.value) void this.notices.attempt(() => this.fillGap(listing));
      });
    });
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

  async adopt(simulation: Simulation, own: Own): Promise<void> {
    this.own.set(simulation.name, own);
    this.editedSources.delete(simulation.name);
    await this.show(simulation.name, simulation);
  }

  /** It reuses a plain simulation that this page started, and never resets anybody else's. */
  async startPreset(model: string, preset: string): Promise<void> {
    const spare = this.server.listing.value.find(
      (it) =>
        it.model === model &&
        it.reloads === 0n &&
        this.own.has(it.name) &&
        !this.own.get(it.name)?.reopen,
    );
    const { control } = this.server;
    const simulation = made(
      await (spare
        ? control.call(rpc.setParameters, { name: spare.name, change: { preset, reset: true } })
        : control.call(rpc.createSimulation, { scene: { model, preset } })),
    );
    await this.adopt(simulation, { parked: true });
  }

  async restore(): Promise<void> {
    const lost = this.shown.simulation.value;
    if (!lost) return;
    const { name, model, preset, seed, params, rate } = lost;
    const reopen = this.own.get(name)?.reopen;
    const source = this.editedSources.get(name);
    const { control } = this.server;
    try {
      if (reopen) {
        await reopen(name);
        if (source) await control.call(rpc.reloadModel, { name, source });
      } else {
        const scene = { model, preset, seed, params, source };
        await control.call(rpc.createSimulation, { name, scene });
      }
    } catch (error) {
      // Another viewer was quicker.
      if (hasCode(error, Code.exists)) return;
      throw error;
    }
    this.own.set(name, { parked: false, reopen });
    if (lost.state === Simulation_State.PLAYING) await control.call(rpc.play, { name, rate });
    this.server.pollSoon();
    const how = reopen ? "opened again from its file" : "started again with the same parameters";
    this.notices.warn(`The server no longer had “${name}”, so it has been ${how}.`);
  }

  private async fillGap(listing: Simulation[]): Promise<void> {
    const name = this.shown.name.value;
    this.starting.value = true;
    try {
      if (name === "" && listing[0]) {
        await this.show(listing[0].name);
      } else if (listing.length === 0 && !this.shown.simulation.value) {
        await this.startFirst(name);
      } else if (this.shown.lastSeenAtOutage < this.server.outages) {
        this.shown.lastSeenAtOutage = this.server.outages;
        // If the server still has others, somebody may have deleted this one during the outage.
        const lost = this.own.has(name) || listing.length === 0;
        if (lost && this.canRestore.value) await this.restore();
      }
    } finally {
      this.starting.value = false;
    }
  }

  private async startFirst(asked: string): Promise<void> {
    if (asked || !this.startsFirst || this.server.watchOnly.value) return;
    this.startsFirst = false;
    const [featured] = (await this.server.control.call(rpc.listModels, {})).models;
    if (!featured) return;
    await this.startPreset(
      featured.name,
      this.server.software.value ? featured.softwarePreset : "",
    );
  }
}
