// Usage: node build.js FOLDER
// Makes the messages in generated/, and then the page and the notebook's widget in FOLDER.
// $PROTOC names the compiler of Protocol Buffers, if the one on PATH is not to be used.

import { execFileSync } from "node:child_process";
import { appendFileSync, cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

import { build } from "esbuild";

import { licencesOf } from "./licences.js";

const HERE = dirname(fileURLToPath(import.meta.url));
const PROTOS = [
  "camera",
  "ensemble",
  "model",
  "network",
  "relay",
  "scene",
  "service",
  "simulation",
  "view",
  "watch",
];

function generateMessages() {
  mkdirSync(join(HERE, "generated"), { recursive: true });
  const plugin = `protoc-gen-es${process.platform === "win32" ? ".cmd" : ""}`;
  const words = [
    `--proto_path=${join(HERE, "../../proto")}`,
    `--plugin=protoc-gen-es=${join(HERE, "node_modules/.bin", plugin)}`,
    `--es_out=${join(HERE, "generated")}`,
    "--es_opt=target=ts",
    ...PROTOS.map((name) => `throng/v1/${name}.proto`),
  ];
  execFileSync(process.env.PROTOC ?? "protoc", words, { stdio: "inherit" });
}

// uPlot throws as it loads if the browser's language is not a valid tag, such as "C" or
// "en-US@posix" on a Linux without locales. The page formats every number itself.
const plotsInEnglish = {
  name: "plots-in-english",
  setup(bundler) {
    bundler.onLoad({ filter: /uPlot\.esm\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace("nav.language", '"en"'),
    }));
  },
};

async function bundle(folder) {
  const options = {
    absWorkingDir: HERE,
    bundle: true,
    minify: true,
    format: "esm",
    target: ["chrome111", "firefox121", "safari16.4"],
    loader: { ".css": "text" },
    plugins: [plotsInEnglish],
    metafile: true,
    logLevel: "warning",
  };
  const page = join(folder, "page");
  rmSync(page, { recursive: true, force: true });
  cpSync(join(HERE, "public"), page, { recursive: true });
  const [main, editor, widget] = await Promise.all([
    // The page fetches the editor only when somebody opens it.
    build({ ...options, entryPoints: ["src/page.ts"], external: ["./editor.js"], outdir: page }),
    build({ ...options, entryPoints: { editor: "src/editor/code_area.ts" }, outdir: page }),
    build({
      ...options,
      entryPoints: ["src/widget.ts"],
      external: ["./editor.js"],
      outdir: folder,
    }),
  ]);
  writeFileSync(join(page, "licences.txt"), licencesOf(main, editor));
  // The widget travels as one file.
  appendFileSync(join(folder, "widget.js"), licencesOf(widget).replace(/^(?=.)/gm, "// "));
}

generateMessages();
await bundle(resolve(process.argv[2]));
