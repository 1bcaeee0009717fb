// Opens what the user brings: a checkpoint, a scene with its files, a model's folder, or an input.
// The server reads every format, so files go there as bytes.

import { create } from "@bufbuild/protobuf";

import { rpc, type Scene, SceneSchema } from "../api";
import type { App } from "../app";
import { kindsOf } from "../link/kinds";
import { made, type Opener } from "../link/launcher";
import { Code, hasCode } from "../link/relay";
import { closestPath, type Files } from "./dropped";
import { inputsFor, namesOf, PICTURE, readIntoShown, TABLE } from "./inputs";
import { isManifest, MANIFEST, readModel, withZipsUnpacked } from "./model_folder";

const KINDS =
  "a scene (.toml, .png), a checkpoint (.throng), a model's folder or its .zip, " +
  "a table (.csv, .tsv, .txt, .dat, .gz, .npy, .npz) or a picture (.png, .jpg, .webp)";

export function chooseFiles(): Promise<Files> {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  return new Promise((resolve) => {
    input.onchange = input.oncancel = () =>
      resolve(new Map([...(input.files ?? [])].map((file) => [file.name, file])));
    input.click();
  });
}

async function kindNamesOf({ server: { bulk } }: App, scene: Scene): Promise<string[]> {
  const { model } = await (scene.source
    ? bulk.call(rpc.checkModel, { source: scene.source, describeOnly: true })
    : bulk.call(rpc.getModel, { name: scene.model }));
  return model ? kindsOf(model).map(({ name }) => name) : [];
}

async function sceneOpener(app: App, parsed: Scene, title: string, files: Files): Promise<Opener> {
  const { bulk } = app.server;
  const lacks = (what: string) => new Error(`${title} needs ${what}; drop the two together`);
  let scene = parsed;
  if (/[/\\]/.test(scene.model)) {
    const manifest = closestPath(files.keys(), `${scene.model}/${MANIFEST}`);
    if (!manifest) throw lacks(`the model's folder ${scene.model}`);
    const source = await readModel(files, manifest);
    scene = { ...scene, model: source.name, source };
  }
  const inputs = Object.entries(scene.inputs).flatMap(([input, { kind }]) => {
    if (kind.case !== "stringValue") return [];
    const file = files.get(closestPath(files.keys(), kind.value) ?? "");
    if (!file) throw lacks(`the file ${kind.value}`);
    return { input, file };
  });
  // Agents come first, because links refer to them, and tables may take their size from them.
  const kinds = inputs.length > 0 ? await kindNamesOf(app, scene) : [];
  const isKind = ({ input }: { input: string }) => kinds.includes(input);
  inputs.sort((a, b) => Number(isKind(b)) - Number(isKind(a)) || (a.input < b.input ? -1 : 1));

  return async (asked) => {
    const agentsFollow = inputs.some(isKind);
    const created = await bulk.call(rpc.createSimulation, { name: asked, scene, agentsFollow });
    const { name } = made(created);
    const warnings = [...created.warnings];
    try {
      for (const [index, { input, file }] of inputs.entries()) {
        const moreFiles = index < inputs.length - 1;
        const first = {
          name,
          input,
          moreFiles,
          ...namesOf(file),
          reading: scene.reading[input],
        };
        warnings.push(...(await bulk.upload(rpc.writeInput, first, file)).warnings);
      }
    } catch (error) {
      // Without its files it would pass for the scene, and give other results.
      await bulk.call(rpc.deleteSimulation, { name });
      throw error;
    }
    if (scene.incomplete) {
      warnings.push(`${title} cannot give the state that it was taken from: ${scene.incomplete}`);
    }
    if (warnings.length > 0) app.notices.warn(warnings.join("\n"));
    return made(created);
  };
}

function parseScene({ server }: App, file: File): Promise<Scene> {
  return server.bulk
    .upload(rpc.parseScene, { fileName: file.name }, file)
    .then(({ scene }) => scene ?? create(SceneSchema));
}

/** The file that is to be opened. The others are what it may need. */
function leadOf(files: Files): [string, File] {
  const kinds = [
    (path: string) => /\.throng$/i.test(path),
    (path: string) => /\.toml$/i.test(path) && !isManifest(path),
    isManifest,
    (path: string) => /\.png$/i.test(path),
    () => true,
  ];
  // What was dropped itself counts before what lies in a dropped folder, and there the model does.
  const all = [...files];
  const loose = all.filter(([path]) => !path.includes("/"));
  const manifests = all.filter(([path]) => isManifest(path));
  const pool = [loose, manifests, all].find((entries) => entries.length > 0) ?? [];
  const leads = kinds
    .map((kind) => pool.filter(([path]) => kind(path)))
    .find((it) => it.length > 0);
  if (leads?.[0] && leads.length === 1) return leads[0];
  throw new Error("open one thing at a time: a file, a model's folder, or a scene with its files");
}

async function open(app: App, files: Files, path: string, file: File): Promise<void> {
  const model = app.shown.live.value ? app.shown.model.value : undefined;
  const isInput = model && PICTURE.test(path) && inputsFor(model, path).length > 0;
  const mayStart = app.host.role === "owner";
  let reopen: Opener;
  if (TABLE.test(path) || (PICTURE.test(path) && !(mayStart && /\.png$/i.test(path)))) {
    return readIntoShown(app, file);
  } else if (!mayStart) {
    throw new Error(`this view takes only inputs; open ${file.name} with client.create`);
  } else if (isManifest(path)) {
    const source = await readModel(files, path);
    reopen = await sceneOpener(
      app,
      create(SceneSchema, { model: source.name, source }),
      path,
      files,
    );
  } else if (/\.(toml|png)$/i.test(path)) {
    const scene = await parseScene(app, file).catch((error: unknown) => {
      // A picture that carries no scene may be meant as an input.
      if (isInput && hasCode(error, Code.invalid)) return undefined;
      throw error;
    });
    if (!scene) return readIntoShown(app, file);
    reopen = await sceneOpener(app, scene, file.name, files);
  } else if (/\.throng$/i.test(path)) {
    const load = async (name: string) =>
      made(await app.server.bulk.upload(rpc.loadSimulation, { name, fileName: file.name }, file));
    const simulation = await load("");
    // A checkpoint opens paused, and a recording plays.
    return app.launcher.adopt(simulation, !!simulation.replay, load);
  } else {
    throw new Error(`cannot open ${file.name}; the page takes ${KINDS}`);
  }
  return app.launcher.adopt(await reopen(""), true, reopen);
}

export async function openFiles(app: App, given: Files): Promise<void> {
  if (given.size === 0) return;
  if (app.server.watchOnly.value) throw new Error("this link only watches, so it opens no files");
  const files = await withZipsUnpacked(given);
  const [path, file] = leadOf(files);
  await app.notices.attempt(() => open(app, files, path, file), `Opening ${path}`);
}
