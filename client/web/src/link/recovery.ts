// Starts the shown simulation again when a server has come back without it.

import { computed, effect, untracked } from "@preact/signals";

import { type ModelSource, rpc, Simulation_State } from "../api";
import type { Host } from "../host";
import type { Notices } from "../look/notices";
import type { Launcher } from "./launcher";
import { Code, hasCode } from "./relay";
import type { Server } from "./server";
import type { ShownSimulation } from "./shown_simulation";

export class Recovery {
  // By simulation: the model that the editor last sent, and which of its reloads that was.
  private readonly edits = new Map<string, { source: ModelSource; reloads: bigint }>();
  private restoring = false;

  /** Whether the page has all that the missing simulation was made of. */
  readonly canRestore = computed(() => {
    const lost = this.shown.simulation.value;
    if (!lost || !this.shown.missing.value) return false;
    if (this.host.role !== "owner" || this.server.watchOnly.value) return false;
    if (this.launcher.ownOf(lost.name)?.reopen) return true;
    return lost.extras.every((extra) => extra === "source" && this.editedSource());
  });

  constructor(
    private readonly host: Host,
    private readonly server: Server,
    private readonly shown: ShownSimulation,
    private readonly launcher: Launcher,
    private readonly notices: Notices,
  ) {}

  /** Acts whenever the simulation goes missing, until the function that it returns is called. */
  run(): () => void {
    return effect(() => {
      if (this.shown.missing.value) untracked(() => this.takeLoss());
    });
  }

  noteEdit(simulation: string, source: ModelSource, reloads: bigint): void {
    this.edits.set(simulation, { source, reloads });
  }

  async restore(): Promise<void> {
    const lost = this.shown.simulation.value;
    if (!lost || this.restoring) return;
    const { name, model, preset, seed, params, rate } = lost;
    const [reopen, source] = [this.launcher.ownOf(name)?.reopen, this.editedSource()];
    const { control } = this.server;
    this.restoring = true;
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
    } finally {
      this.restoring = false;
    }
    if (source) this.noteEdit(name, source, reopen ? 1n : 0n);
    if (lost.state === Simulation_State.PLAYING) await control.call(rpc.play, { name, rate });
    this.server.pollSoon();
    const how = reopen ? "opened again from its file" : "started again with the same parameters";
    this.notices.warn(`The server no longer had “${name}”, so it has been ${how}.`);
  }

  // Nothing if somebody else has replaced the model since.
  private editedSource(): ModelSource | undefined {
    const edit = this.edits.get(this.shown.name.value);
    return edit?.reloads === this.shown.simulation.value?.reloads ? edit?.source : undefined;
  }

  private takeLoss(): void {
    const name = this.shown.name.value;
    // A file can still be opened again, and Launcher never reuses what came from one.
    if (!this.shown.outageSinceSeen()) {
      if (!this.launcher.ownOf(name)?.reopen) this.launcher.disown(name);
      return;
    }
    // If the server still has others, somebody may have deleted this one during the outage.
    const lost = !!this.launcher.ownOf(name) || this.server.listing.value.length === 0;
    if (lost && this.canRestore.value) void this.notices.attempt(() => this.restore());
  }
}
