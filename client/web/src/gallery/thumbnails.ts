// Pictures of presets. The server runs each for a while, and the browser keeps the result.

import { ImageFormat, type Model, rpc, type Simulation } from "../api";
import { blobOf } from "../link/calls";
import { type Server, THUMBNAIL_PREFIX } from "../link/server";
import { defaultsOf, parameterOf, readValues } from "../link/values";
import { isDarkrooms } from "../parameters/darkroom";

const SIZE = { width: 384, height: 216 };
// The whole of a flat world is too fine to make out at this size.
const FLAT_ZOOM = 2;
// A thumbnail shows this much of the model's own time, unless the device is too slow for that.
const TYPICAL_SECONDS = 6;
// So a slow device first gives every preset a rough picture, and then returns to those.
const PATIENCES_MS = [3000, 60_000];
const FIRST_STRIDE = 4;
const LONGEST_STRIDE = 64;
// An exposure does its steps again, so only the last picture has one, over at most this share of
// the run.
const MOST_EXPOSED = 1 / 3;
// It rids the server of the simulation if the page goes first.
const LEASE_SECONDS = 60;

type Show = (preset: string, picture: Blob) => void;

// Not in localStorage, whose little room the editor's drafts need. Only a secure context has it.
async function openCache(): Promise<Cache | undefined> {
  return isSecureContext ? caches.open("throng-thumbnails").catch(() => undefined) : undefined;
}

/** It changes with the server's version, and with the model's defaults and presets. */
async function editionOf({ greeting }: Server, model: Model): Promise<string> {
  const defaults = model.parameters.map((parameter) => [...defaultsOf(model, parameter)]);
  const presets = model.presets.map(({ params }) => [...readValues(params)].sort());
  const facts = JSON.stringify([greeting.value?.info?.version, model.name, defaults, presets]);
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(facts));
  return new Uint32Array(digest).join("-");
}

function shutterOf(model: Model, simulation?: Simulation): number {
  if (!simulation || !isDarkrooms(parameterOf(model, "shutter"))) return 0;
  return Number(readValues(simulation.params).get("shutter"));
}

/** Returns the last picture, if the simulation got far enough for it to be typical. */
async function develop(
  { bulk }: Server,
  model: Model,
  preset: string,
  patience: number,
  show: Show,
  stop: AbortSignal,
): Promise<Blob | undefined> {
  const name = THUMBNAIL_PREFIX + Math.random().toString(36).slice(2);
  const scene = { model: model.name, preset };
  const { simulation } = await bulk.call(rpc.createSimulation, {
    name,
    scene,
    leaseSeconds: LEASE_SECONDS,
  });
  try {
    const view = { ...SIZE, quality: 85, camera: { zoom: model.dimensions === 2 ? FLAT_ZOOM : 1 } };
    const wanted = Math.ceil(Math.max(1, model.rate * TYPICAL_SECONDS));
    const deadline = performance.now() + patience;
    let [done, picture] = [0, new Blob()];
    const draw = async (shutter: number) => {
      const request = { name, view, shutter, format: ImageFormat.WEBP };
      picture = await blobOf(bulk.download(rpc.renderImage, request));
      show(preset, picture);
    };
    while (done < wanted && performance.now() < deadline && !stop.aborted) {
      const stride = Math.min(done + FIRST_STRIDE, LONGEST_STRIDE, wanted - done);
      await bulk.call(rpc.step, { name, steps: BigInt(stride) });
      await bulk.call(rpc.renewLease, { name });
      done += stride;
      await draw(0);
    }
    if (stop.aborted) return undefined;
    const shutter = Math.floor(Math.min(shutterOf(model, simulation), done * MOST_EXPOSED));
    if (shutter > 0) await draw(shutter);
    return 2 * done >= wanted ? picture : undefined;
  } finally {
    await bulk.call(rpc.deleteSimulation, { name });
  }
}

/** Shows ever better pictures of those presets, until all are done or it is stopped. */
export async function makeThumbnails(
  server: Server,
  model: Model,
  presets: string[],
  show: Show,
  stop: AbortSignal,
): Promise<void> {
  const cache = await openCache();
  const edition = cache && (await editionOf(server, model));
  const keyOf = (preset: string) => `thumbnail/${edition ?? ""}/${encodeURIComponent(preset)}`;

  const missing = new Set<string>();
  for (const name of presets) {
    const kept = await cache?.match(keyOf(name));
    if (kept) show(name, await kept.blob());
    else missing.add(name);
  }
  for (const patience of PATIENCES_MS) {
    for (const preset of missing) {
      if (stop.aborted) return;
      try {
        const picture = await develop(server, model, preset, patience, show, stop);
        if (!picture) continue;
        await cache?.put(keyOf(preset), new Response(picture));
      } catch {
        // A preset that the server has no room for goes without a picture.
      }
      missing.delete(preset);
    }
  }
}
