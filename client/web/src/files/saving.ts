// Files that the browser downloads. Each is whole before it is handed over, or else not saved.

import { rpc } from "../api";
import type { App } from "../app";
import { blobOf } from "../link/calls";
import { csvOf } from "./agents_csv";

// Long enough for any browser to have begun reading the file.
const URL_LIFE_MS = 60_000;

export function download(name: string, contents: Blob): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), URL_LIFE_MS);
}

/** Names the file after the simulation, and the step that the server says it is from. */
function save<Piece extends { step?: bigint } | { data: Uint8Array }>(
  { shown, notices }: App,
  what: string,
  ending: string,
  pieces: AsyncIterable<Piece>,
  join: (pieces: AsyncIterable<Piece>) => Promise<Blob>,
): Promise<void> {
  let stem = shown.name.value;
  const name = stem;
  // A scene only names a model's folder.
  const needsModel = ending === ".toml" && shown.simulation.value?.extras.includes("source");
  async function* noteStep() {
    for await (const piece of pieces) {
      if ("step" in piece && stem === name) stem = `${name}-${String(piece.step)}`;
      yield piece;
    }
  }
  const work = async () => {
    const contents = await join(noteStep());
    download(stem + ending, contents);
    if (needsModel) {
      notices.warn(
        `Saved ${stem}${ending}. To open it you also need the model, from Edit ▸ Download`,
      );
    } else {
      notices.confirm(`Saved ${stem}${ending}`);
    }
  };
  return notices.attempt(work, `Saving ${what}`);
}

/** Drawn afresh and exactly, in the display's own pixels. */
export function savePicture(app: App): Promise<void> {
  const view = { ...app.screen.fullSize.value, camera: app.viewport.ownCamera.value };
  const pieces = app.server.bulk.download(rpc.renderImage, { name: app.shown.name.value, view });
  return save(app, "a picture", ".png", pieces, blobOf);
}

export function saveScene(app: App): Promise<void> {
  const request = { name: app.shown.name.value, camera: app.viewport.ownCamera.value };
  return save(app, "the scene", ".toml", app.server.bulk.download(rpc.saveScene, request), blobOf);
}

export function saveCheckpoint(app: App): Promise<void> {
  const pieces = app.server.bulk.download(rpc.saveSimulation, { name: app.shown.name.value });
  return save(app, "a checkpoint", ".throng", pieces, blobOf);
}

export function saveAgents(app: App): Promise<void> {
  const pieces = app.server.bulk.download(rpc.readAgents, { name: app.shown.name.value });
  return save(app, "the agents", ".csv", pieces, csvOf);
}
