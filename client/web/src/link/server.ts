// The server as the page knows it: whether it can be reached, what it is, and what runs on it.

import { batch, computed, effect, type ReadonlySignal, signal } from "@preact/signals";

import { type GetServerInfoResponse, rpc, type Simulation } from "../api";
import type { Host } from "../host";
import { Calls } from "./calls";
import { CallError, Code, hasCode, Relay } from "./relay";

/** Both viewers leave simulations with such names out of their lists. */
export const THUMBNAIL_PREFIX = "thumbnail-";

const POLL_MS = 1500;
const RETRY_MS = 500;
// Of the host's patience.
const STALL_SHARE = 1 / 4;

export type LinkState = "connecting" | "online" | "stalled" | "lost" | "refused";

export class Server {
  readonly control: Calls;
  readonly bulk: Calls;
  readonly state = signal<LinkState>("connecting");
  /** Why the state is "lost" or "refused". */
  readonly reason = signal("");
  readonly greeting = signal<GetServerInfoResponse>();
  /** A new array after every poll. */
  readonly listing = signal<Simulation[]>([]);
  readonly reachable = computed(() => ["online", "stalled"].includes(this.state.value));
  readonly watchOnly = computed(
    () => this.host.role === "audience" || (this.greeting.value?.watchOnly ?? false),
  );
  readonly software = computed(() => this.greeting.value?.info?.device?.software ?? false);
  /** How often the link has been lost. */
  outages = 0;

  private closed = false;
  private endRest?: () => void;
  private readonly stopWatchingSight: () => void;

  /** It asks nothing while the viewer is not `visible`. */
  constructor(
    private readonly host: Host,
    private readonly visible: ReadonlySignal<boolean>,
  ) {
    this.control = new Calls(new Relay(host, "control", (error) => this.markLost(error)));
    this.bulk = new Calls(new Relay(host, "bulk"));
    this.stopWatchingSight = effect(() => {
      if (visible.value) this.pollSoon();
    });
    void this.keepInTouch();
  }

  close(): void {
    this.closed = true;
    this.stopWatchingSight();
    this.drop(new CallError(Code.cancelled, "the viewer was closed"));
  }

  pollSoon(): void {
    this.endRest?.();
  }

  markLost(error: unknown): void {
    if (this.reachable.value) ++this.outages;
    batch(() => {
      this.state.value = hasCode(error, Code.unauthenticated) ? "refused" : "lost";
      this.reason.value = error instanceof Error ? error.message : String(error);
    });
  }

  private drop(error: CallError): void {
    this.control.relay.drop(error);
    this.bulk.relay.drop(error);
  }

  private async keepInTouch(): Promise<void> {
    while (!this.closed) {
      if (this.visible.value) await this.poll();
      await new Promise<void>((resolve) => {
        this.endRest = resolve;
        setTimeout(resolve, this.state.value === "lost" ? RETRY_MS : POLL_MS);
      });
    }
  }

  private async poll(): Promise<void> {
    const stopListening = this.listenForSilence();
    try {
      // After an outage it may be another server.
      const known = this.reachable.value ? this.greeting.value : undefined;
      const [greeting, listing] = await Promise.all([
        known ?? this.control.call(rpc.getServerInfo, {}),
        this.list(),
      ]);
      if (!known) this.host.admitted?.();
      batch(() => {
        this.greeting.value = greeting;
        this.listing.value = listing;
        this.state.value = "online";
      });
    } catch (error) {
      this.markLost(error);
    } finally {
      stopListening();
    }
  }

  // A browser does not tell when a link has died without a word, as it does in a sleep.
  private listenForSilence(): () => void {
    const asked = performance.now();
    const timer = setInterval(() => {
      const silence = performance.now() - Math.max(asked, this.control.relay.heardAt);
      const share = silence / (1000 * this.host.patienceSeconds);
      if (share > STALL_SHARE && this.state.value === "online") this.state.value = "stalled";
      if (share > 1) {
        this.drop(new CallError(Code.unavailable, "the link to the server was lost"));
      }
    }, RETRY_MS);
    return () => {
      clearInterval(timer);
    };
  }

  private async list(): Promise<Simulation[]> {
    if (this.host.role === "owner") {
      const { simulations } = await this.control.call(rpc.listSimulations, {});
      return simulations.filter(({ name }) => !name.startsWith(THUMBNAIL_PREFIX));
    }
    try {
      const name = this.host.start.simulation;
      const { simulation } = await this.control.call(rpc.getSimulation, { name });
      return simulation ? [simulation] : [];
    } catch (error) {
      if (hasCode(error, Code.notFound)) return [];
      throw error;
    }
  }
}
