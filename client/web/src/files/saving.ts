// Files that the browser downloads. Each is whole before it is handed over, or else not saved.

import { ImageFormat, rpc } from "../api";
import type { App } from "../app";
import { blobOf } from "../link/calls";
import { kindsOf } from "../link/kinds";
import { humanise } from "../look/text";
import { csvOf } from "./csv";

// Long enough for any browser to have begun reading the file.
const URL_LIFE_MS = 60_000;

export function download(name: string, contents: Blob): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), URL_LIFE_MS);
}

/** Names the file after the simulation, the part of it, and the step that the server says it is from. */
function save<Piece extends { step?: bigint } | { data: Uint8Array }>(
  { shown, notices }: App,
  what: string,
  ending: string,
  pieces: AsyncIterable<Piece>,
  join: (pieces: AsyncIterable<Piece>) => Promise<Blob>,
  part = "",
): Promise<void> {
  let stem = shown.name.value + (part && `-${part}`);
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
export function savePicture(
  app: App,
  { format = ImageFormat.PNG, transparent = false } = {},
): Promise<void> {
  const view = { ...app.screen.fullSize.value, camera: app.viewport.ownCamera.value };
  const request = { name: app.shown.name.value, view, format, transparent };
  const pieces = app.server.bulk.download(rpc.renderImage, request);
  return save(app, "a picture", format === ImageFormat.SVG ? ".svg" : ".png", pieces, blobOf);
}

export function saveScene(app: App): Promise<void> {
  const request = { name: app.shown.name.value, camera: app.viewport.ownCamera.value };
  return save(app, "the scene", ".toml", app.server.bulk.download(rpc.saveScene, request), blobOf);
}

export function saveCheckpoint(app: App): Promise<void> {
  const pieces = app.server.bulk.download(rpc.saveSimulation, { name: app.shown.name.value });
  return save(app, "a checkpoint", ".throng", pieces, blobOf);
}

/** Asks only if there are several. */
async function chooseOne(
  { dialogs }: App,
  what: string,
  sets: { name: string; help: string }[],
): Promise<string | undefined> {
  if (sets.length < 2) return sets[0]?.name;
  const choices = sets.map(({ name, help }) => ({ answer: name, label: humanise(name), help }));
  return dialogs.choose(`Save the ${what}`, `Which ${what} do you want to save?`, choices);
}

export async function saveAgents(app: App): Promise<void> {
  const [name, model] = [app.shown.name.value, app.shown.model.value];
  const kind = model && (await chooseOne(app, "agents", kindsOf(model)));
  if (!kind) return;
  const pieces = app.server.bulk.download(rpc.readAgents, { name, kind });
  return save(app, `the ${kind}`, ".csv", pieces, csvOf, kind === "agents" ? "" : kind);
}

export async function saveLinks(app: App): Promise<void> {
  const name = app.shown.name.value;
  const links = await chooseOne(app, "links", app.shown.model.value?.links ?? []);
  if (!links) return;
  const pieces = app.server.bulk.download(rpc.readLinks, { name, links });
  return save(app, `the ${links}`, ".csv", pieces, csvOf, links);
}
