// The parts of one viewer, and how they are tied together. Components are handed the whole.

import { batch, computed, effect, signal, untracked } from "@preact/signals";

import { type Actions, makeActions } from "./controls/actions";
import { FullScreen } from "./controls/full_screen";
import { Playback } from "./controls/playback";
import type { Host } from "./host";
import { Launcher } from "./link/launcher";
import { Recovery } from "./link/recovery";
import { Server } from "./link/server";
import { ShownSimulation } from "./link/shown_simulation";
import { Dialogs } from "./look/dialogs";
import { Notices } from "./look/notices";
import { Undo } from "./parameters/undo";
import { Inspector } from "./picture/inspector";
import { CanvasScreen } from "./picture/screen";
import { Tools } from "./picture/tools";
import type { Viewport } from "./picture/viewport";
import { StatHistory } from "./stats/stat_history";

export class App {
  /** Whether anybody can see it. If not, it asks nothing of the server. */
  readonly visible = signal(false);
  /** Whether the controls are hidden. */
  readonly bare = signal(false);
  readonly editing = signal(false);
  readonly hasPicture = computed(() => this.viewport.frame.value !== undefined);
  readonly notices = new Notices();
  readonly dialogs = new Dialogs();

  readonly server: Server;
  readonly shown: ShownSimulation;
  readonly launcher: Launcher;
  readonly recovery: Recovery;
  readonly screen: CanvasScreen;
  readonly viewport: Viewport;
  readonly inspector: Inspector;
  readonly tools: Tools;
  readonly playback: Playback;
  readonly undo: Undo;
  readonly stats: StatHistory;
  readonly fullScreen: FullScreen;
  readonly actions: Actions;

  constructor(
    readonly host: Host,
    private readonly element: HTMLElement,
  ) {
    const { notices } = this;
    const server = (this.server = new Server(host, this.visible));
    const shown = (this.shown = new ShownSimulation(server, (refusal) => notices.warn(refusal)));
    this.launcher = new Launcher(server, shown, notices);
    this.recovery = new Recovery(host, server, shown, this.launcher, notices);
    this.screen = new CanvasScreen(host.start, server, shown);
    this.viewport = this.screen.viewport;
    this.inspector = new Inspector(server, shown, this.viewport, notices);
    this.tools = new Tools(server, shown);
    this.playback = new Playback(server, shown);
    this.undo = new Undo(shown);
    this.stats = new StatHistory(shown);
    this.fullScreen = new FullScreen(element, this.bare);
    this.actions = makeActions(this);

    this.bare.value = host.bare ?? false;
    shown.name.value = host.start.simulation;
    this.viewport.ownCamera.value = host.start.camera;
  }

  /** Runs until the function that it returns is called. */
  run(): () => void {
    const stops = [
      this.trackSight(),
      this.trackSimulation(),
      this.shown.showOn(this.screen, this.visible),
      this.launcher.run(),
      this.recovery.run(),
      this.screen.run(),
      this.inspector.run(),
      this.stats.run(),
      effect(() => this.reportPlace()),
      () => this.server.close(),
    ];
    return () => stops.forEach((stop) => stop());
  }

  // A tab can be hidden, and a notebook's view can be scrolled away.
  private trackSight(): () => void {
    let onScreen = this.host.role !== "notebook";
    const update = () => {
      this.visible.value = !this.host.covered?.value && onScreen && !document.hidden;
    };
    const observer = new IntersectionObserver((entries) => {
      onScreen = entries.at(-1)?.isIntersecting ?? onScreen;
      update();
    });
    observer.observe(this.element);
    document.addEventListener("visibilitychange", update);
    const stop = effect(update);
    return () => {
      stop();
      observer.disconnect();
      document.removeEventListener("visibilitychange", update);
    };
  }

  // A camera is of no use in another simulation, or in a world of another size.
  private trackSimulation(): () => void {
    const { viewport, shown } = this;
    let name = shown.name.peek();
    return effect(() => {
      const [now, world] = [shown.name.value, shown.simulation.value?.worldSize ?? []];
      untracked(() => {
        const before = viewport.world.value;
        batch(() => {
          if (world.join() !== before.join()) viewport.world.value = world;
          if (world.length === 0) viewport.frame.value = undefined;
          if (name !== now && name !== "") viewport.ownCamera.value = undefined;
          else if (before.length > 0 && viewport.world.value !== before) {
            viewport.ownCamera.value = undefined;
          }
        });
        name = now;
      });
    });
  }

  private reportPlace(): void {
    const { start } = this.host;
    const camera = this.viewport.ownCamera.value;
    // An audience's address stays the link that it was given, which it may want to pass on.
    const isAudience = this.host.role === "audience";
    this.host.moved?.(isAudience ? start : { simulation: this.shown.name.value, camera });
  }
}
