// Every action of the viewer.

import { ImageFormat, rpc } from "../api";
import type { App } from "../app";
import { chooseFiles, openFiles } from "../files/opening";
import { saveAgents, saveCheckpoint, saveLinks, savePicture, saveScene } from "../files/saving";
import { Gallery } from "../gallery/gallery";
import { keysOf } from "../link/values";
import type { Action } from "./action";
import { KeyHelp } from "./key_help";
import { share } from "./share";

const ZOOM_PER_KEY = 1.5;
const DEGREES_PER_KEY = 5;
// New seeds stay short enough to say aloud.
const SEED_LIMIT = 1_000_000;

interface Need {
  offered: () => boolean;
  ready: () => boolean;
}

function needsOf({ host, server, shown, hasPicture }: App) {
  const always = () => true;
  const mayChange = () => !server.watchOnly.value;
  const mayStart = () => host.role === "owner" && mayChange();
  const isLive = () => shown.live.value;
  return {
    nothing: { offered: always, ready: always },
    picture: { offered: always, ready: () => isLive() && hasPicture.value },
    insider: { offered: () => host.role !== "audience", ready: isLive },
    owner: { offered: () => host.role === "owner", ready: isLive },
    steering: { offered: mayChange, ready: isLive },
    starting: { offered: mayStart, ready: () => server.reachable.value },
    deleting: { offered: mayStart, ready: isLive },
    editing: {
      offered: () => mayStart() && (server.greeting.value?.acceptsModels ?? false),
      ready: always,
    },
  } satisfies Record<string, Need>;
}

async function deleteShown({ dialogs, server, shown, launcher }: App): Promise<void> {
  const name = shown.name.value;
  const question = `Delete “${name}” from the server? Its state cannot be brought back.`;
  if (!(await dialogs.choose("Delete", question, [{ answer: true, label: "Delete" }]))) return;
  await server.control.call(rpc.deleteSimulation, { name });
  server.listing.value = server.listing.value.filter((other) => other.name !== name);
  await launcher.show("");
}

export type Actions = ReturnType<typeof makeActions>;

export function makeActions(app: App) {
  const { server, shown, viewport, undo, inspector, playback, dialogs } = app;
  const needs = needsOf(app);
  const action = (title: string, keys: string[], need: Need, run: () => unknown): Action => ({
    title,
    keys,
    offered: need.offered,
    enabled: () => need.offered() && need.ready(),
    run: () => void app.notices.attempt(run),
  });
  const only = (need: Need, ready: () => boolean) => ({
    offered: need.offered,
    ready: () => need.ready() && ready(),
  });
  const restart = (seed?: bigint) =>
    shown.command({ change: { case: "restart", value: { seed } } });
  // There it saves the notebook.
  const saveKeys = app.host.role === "notebook" ? [] : ["Ctrl+S"];
  const mutable = () => shown.model.value?.parameters.filter((it) => it.mutate.length > 0) ?? [];
  const { nothing, picture, insider, owner, steering, starting, deleting, editing } = needs;

  return {
    play: action("Play or pause", ["Space"], steering, () => playback.toggle()),
    step: action("Step", ["S"], steering, () => playback.step()),
    reset: action("Reset", ["R"], steering, restart),
    reseed: action("Reset with a new seed", ["Shift+R"], steering, () =>
      restart(BigInt(Math.ceil(Math.random() * SEED_LIMIT))),
    ),
    mutate: action(
      "Mutate",
      ["M"],
      only(steering, () => mutable().length > 0),
      () => {
        const model = shown.model.value;
        if (model) undo.record(mutable().flatMap((parameter) => keysOf(model, parameter)));
        return server.control.call(rpc.mutate, { name: shown.name.value });
      },
    ),
    undo: action(
      "Undo",
      ["Ctrl+Z"],
      only(steering, () => undo.canUndo()),
      () => undo.undo(),
    ),
    redo: action(
      "Redo",
      ["Ctrl+Shift+Z", "Ctrl+Y"],
      only(steering, () => undo.canRedo()),
      () => undo.redo(),
    ),

    zoomIn: action("Zoom in", ["+", "="], picture, () => viewport.zoom(ZOOM_PER_KEY)),
    zoomOut: action("Zoom out", ["-"], picture, () => viewport.zoom(1 / ZOOM_PER_KEY)),
    rollLeft: action("Roll left", ["[", ","], picture, () => viewport.roll(-DEGREES_PER_KEY)),
    rollRight: action("Roll right", ["]", "."], picture, () => viewport.roll(DEGREES_PER_KEY)),
    fit: action("Show the whole world", ["F"], picture, () =>
      viewport.follow(viewport.following.value),
    ),
    firstView: action("Back to the first view", ["C"], picture, () => {
      viewport.ownCamera.value = app.host.role === "owner" ? undefined : app.host.start.camera;
    }),
    inspect: action("Inspect the agent in the middle", ["I"], picture, () => {
      if (inspector.found.value) inspector.close();
      else inspector.pick(viewport.middle());
    }),
    plots: action("Show or hide the plots", ["P"], picture, () => app.stats.toggleAll()),
    bare: action(
      "Hide or show the controls",
      ["H"],
      nothing,
      () => (app.bare.value = !app.bare.value),
    ),
    fullScreen: action("Full screen", ["Shift+F"], nothing, () => app.fullScreen.toggle()),
    showControls: action(
      "Show the controls",
      ["Escape"],
      only(nothing, () => app.bare.value),
      () => app.fullScreen.leave(),
    ),

    gallery: action("Gallery", ["G"], starting, () =>
      dialogs.ask("Gallery", (close) => <Gallery app={app} close={close} />),
    ),
    edit: action("Edit the model", ["E"], editing, () => (app.editing.value = !app.editing.value)),
    share: action("Share", [], owner, () => share(app)),
    restore: action(
      "Start it again",
      [],
      only(starting, () => app.recovery.canRestore.value),
      () => app.recovery.restore(),
    ),
    remove: action("Delete the simulation…", [], deleting, () => deleteShown(app)),

    open: action("Open…", ["Ctrl+O"], { ...steering, ready: starting.ready }, async () =>
      openFiles(app, await chooseFiles()),
    ),
    savePicture: action("Save a picture", ["Ctrl+P"], picture, () => savePicture(app)),
    saveTransparent: action("Save a transparent picture", [], picture, () =>
      savePicture(app, { transparent: true }),
    ),
    savePaths: action("Save the paths as SVG", [], picture, () =>
      savePicture(app, { format: ImageFormat.SVG }),
    ),
    saveScene: action("Save the scene", saveKeys, picture, () => saveScene(app)),
    saveCheckpoint: action("Save a checkpoint", ["Ctrl+Shift+S"], insider, () =>
      saveCheckpoint(app),
    ),
    saveAgents: action("Save the agents", [], picture, () => saveAgents(app)),
    saveLinks: action(
      "Save the links",
      [],
      { ...picture, offered: () => !!shown.model.value?.links.length },
      () => saveLinks(app),
    ),
    help: action("Keys", ["?"], nothing, () => dialogs.ask("Keys", () => <KeyHelp app={app} />)),
  };
}
