// The simulation that is shown: keeps a stream of it open while that is possible and wanted.

import { batch, computed, effect, type ReadonlySignal, signal, untracked } from "@preact/signals";

import {
  type Frame,
  type Model,
  rpc,
  type Simulation,
  Simulation_State,
  type StatsRow,
  type WatchResponse,
} from "../api";
import { Code, hasCode } from "./relay";
import type { Server } from "./server";
import { type Change, readValues, type Value, type Values, writeValues } from "./values";
import { type Command, type Picture, type View, Watch } from "./watch";

export interface Screen {
  /** Nothing until it has a size. */
  readonly view: ReadonlySignal<View | undefined>;
  draw(picture: Picture): void;
  shown(frame: Frame): void;
  /** The server has refused the view. Returns whether there is another to try. */
  retreat(): boolean;
}

export class ShownSimulation {
  readonly name = signal("");
  /** These are the last that were heard, and stay while the link is lost. */
  readonly simulation = signal<Simulation>();
  readonly model = signal<Model>();
  readonly stats = signal<StatsRow>();
  /** Why there is no stream, although the server has the simulation. */
  readonly trouble = signal("");

  private readonly watch = signal<Watch>();
  // Values that were sent but have not come back yet. Laid over the server's, they keep the echo of
  // an earlier edit from pulling a control backwards.
  private readonly pending = signal(new Map<string, { command: bigint; value: Value }>());

  readonly values = computed<Values>(() => {
    const values = readValues(this.simulation.value?.params ?? {});
    for (const [key, { value }] of this.pending.value) values.set(key, value);
    return values;
  });
  readonly live = computed(() => !!this.watch.value && !!this.model.value);
  readonly steerable = computed(() => this.live.value && !this.server.watchOnly.value);
  readonly missing = computed(
    () =>
      this.server.reachable.value &&
      !this.watch.value &&
      !this.server.listing.value.some(({ name }) => name === this.name.value),
  );
  readonly advancing = computed(() => {
    const state = this.simulation.value?.state;
    return state === Simulation_State.PLAYING || state === Simulation_State.STEPPING;
  });

  private lastSeenAtOutage = 0;
  private screen?: Screen;
  private sentView = "";

  constructor(
    private readonly server: Server,
    private readonly report: (refusal: unknown) => void,
  ) {}

  /** Streams to the screen until the function that it returns is called. */
  showOn(screen: Screen, visible: ReadonlySignal<boolean>): () => void {
    this.screen = screen;
    const stop = effect(() => {
      const view = screen.view.value;
      const listed = this.server.listing.value.some(({ name }) => name === this.name.value);
      const wanted = visible.value && this.server.reachable.value;
      untracked(() => {
        if (!wanted || !view) this.leave();
        else if (this.watch.value) this.sendView(view);
        else if (listed) void this.stream(screen, view);
      });
    });
    return () => {
      stop();
      this.leave();
    };
  }

  /** A simulation that has just been made is not in the server's listing yet. */
  switchTo(name: string, made?: Simulation): void {
    batch(() => {
      this.leave();
      this.name.value = name;
      this.simulation.value = this.model.value = this.stats.value = undefined;
      this.trouble.value = "";
      const others = this.server.listing.value.filter((other) => other.name !== made?.name);
      this.server.listing.value = made ? [...others, made] : others;
    });
  }

  /** Whether the link has been lost since the simulation was last known to be there. */
  outageSinceSeen(): boolean {
    return this.lastSeenAtOutage < this.server.outages;
  }

  command(command: Command): bigint | undefined {
    return this.watch.value?.command(command);
  }

  setParameters({ values, preset, reset }: Change): void {
    const value = { params: writeValues(values), preset, reset };
    const command = this.command({ change: { case: "parameters", value } });
    if (command === undefined) return;
    const edits = [...values].map(([key, edit]) => [key, { command, value: edit }] as const);
    this.pending.value = new Map([...this.pending.value, ...edits]);
  }

  private leave(): void {
    this.watch.value?.close();
    this.watch.value = undefined;
    this.pending.value = new Map();
  }

  private sendView(view: View): void {
    const text = JSON.stringify(view);
    if (text !== this.sentView) this.watch.value?.setView(view);
    this.sentView = text;
  }

  private async stream(screen: Screen, view: View): Promise<void> {
    const name = this.name.value;
    let describedReloads: bigint | undefined;
    const watch = new Watch(this.server.control.relay, name, view, {
      draw: (picture) => screen.draw(picture),
      shown: (frame) => screen.shown(frame),
      news: (response) => {
        if (response.news.case === "simulation") {
          const { reloads } = response.news.value;
          if (reloads !== describedReloads) void this.describe(watch);
          describedReloads = reloads;
        }
        this.take(response);
      },
    });
    this.sentView = JSON.stringify(view);
    this.watch.value = watch;
    try {
      await watch.run();
    } catch (error) {
      if (this.watch.value === watch) this.takeEnd(error);
    }
    // The next poll tries again.
    if (this.watch.value === watch) this.leave();
  }

  private async describe(watch: Watch): Promise<void> {
    try {
      const simulation = this.name.value;
      const { model } = await this.server.control.call(rpc.getModel, { simulation });
      if (this.watch.value === watch) this.model.value = model;
    } catch (error) {
      if (this.watch.value === watch) this.takeEnd(error);
    }
  }

  private take({ news, lastCommandId }: WatchResponse): void {
    const keepPending = (keep: (command: bigint) => boolean) => {
      this.pending.value = new Map([...this.pending.value].filter(([, it]) => keep(it.command)));
    };
    if (news.case === "simulation") {
      this.lastSeenAtOutage = this.server.outages;
      batch(() => {
        this.simulation.value = news.value;
        this.trouble.value = "";
        keepPending((command) => command > lastCommandId);
      });
    } else if (news.case === "stats") {
      this.stats.value = news.value;
    } else if (news.case === "receipt" && news.value.error) {
      keepPending((command) => command !== news.value.commandId);
      if (news.value.commandId === 0n) this.screen?.retreat();
      this.report(news.value.error);
    }
  }

  private takeEnd(error: unknown): void {
    batch(() => {
      this.leave();
      // A server that shuts down cancels its calls.
      if (hasCode(error, Code.unavailable, Code.cancelled, Code.unauthenticated)) {
        this.server.markLost(error);
      } else if (hasCode(error, Code.invalid) && this.screen?.retreat()) {
        this.report(error);
      } else {
        this.trouble.value = error instanceof Error ? error.message : String(error);
        if (!hasCode(error, Code.notFound)) return;
        this.stats.value = undefined;
        this.server.pollSoon();
      }
    });
  }
}
