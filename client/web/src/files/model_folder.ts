// A model's folder, among dropped files or in a ZIP file.

import { create } from "@bufbuild/protobuf";
import { strToU8, unzipSync, zipSync } from "fflate";

import { type ModelSource, ModelSourceSchema } from "../api";
import type { Files } from "./dropped";

export const MANIFEST = "model.toml";
// A model's files travel in one message, which may have 4 MiB.
const LARGEST_MODEL = 3 << 20;

function requireFit(bytes: number, what: string): void {
  if (bytes > LARGEST_MODEL) {
    throw new Error(`${what} is longer than the limit of ${LARGEST_MODEL} bytes for a model`);
  }
}

export function isManifest(path: string): boolean {
  return `/${path}`.endsWith(`/${MANIFEST}`);
}

export async function readModel(files: Files, manifest: string): Promise<ModelSource> {
  const folder = manifest.slice(0, -MANIFEST.length);
  const isOwn = (path: string) =>
    path === manifest || (path.startsWith(folder) && path.endsWith(".glsl"));
  const source = create(ModelSourceSchema, { name: folder.split("/").at(-2) ?? "model" });
  let bytes = 0;
  for (const [path, file] of [...files].filter(([path]) => isOwn(path))) {
    requireFit((bytes += file.size), "the folder");
    source.rawFiles[path.slice(folder.length)] = new Uint8Array(await file.arrayBuffer());
  }
  return source;
}

export function zipOf(folder: string, files: Record<string, string>): Blob {
  const entries = Object.entries(files).map(
    ([path, text]) => [`${folder}/${path}`, strToU8(text)] as const,
  );
  return new Blob([zipSync(Object.fromEntries(entries)).slice()]);
}

async function modelFilesIn(zip: File): Promise<[string, File][]> {
  requireFit(zip.size, zip.name);
  let bytes = 0;
  // Windows may write backslashes, and macOS adds hidden files.
  const pathOf = (name: string) => name.replaceAll("\\", "/");
  const filter = ({ name, originalSize }: { name: string; originalSize: number }) => {
    const path = pathOf(name);
    const wanted = (isManifest(path) || path.endsWith(".glsl")) && !`/${path}`.includes("/.");
    return wanted && (bytes += originalSize) <= LARGEST_MODEL;
  };
  const contents = await zip.arrayBuffer().then((buffer) => {
    try {
      return Object.entries(unzipSync(new Uint8Array(buffer), { filter }));
    } catch {
      throw new Error(`${zip.name} is not a ZIP file, or is damaged`);
    }
  });
  requireFit(bytes, `what ${zip.name} holds`);
  if (!contents.some(([name]) => isManifest(pathOf(name)))) {
    throw new Error(`${zip.name} holds no ${MANIFEST}; unpack it, and drop what is in it`);
  }
  return contents.map(([name, data]) => [pathOf(name), new File([data.slice()], name)]);
}

/** Puts the model that is in each dropped ZIP file in that file's place. */
export async function withZipsUnpacked(files: Files): Promise<Files> {
  const unpack = async ([path, file]: [string, File]): Promise<[string, File][]> =>
    /^[^/]+\.zip$/i.test(path) ? modelFilesIn(file) : [[path, file]];
  return new Map((await Promise.all([...files].map(unpack))).flat());
}
