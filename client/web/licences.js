// The licences of the libraries in a bundle, which must go wherever the bundle goes.

import { existsSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const HERE = fileURLToPath(new URL(".", import.meta.url));

/** The folders of the packages that have code in the outputs of these builds of esbuild. */
function bundledPackages(results) {
  const folders = results
    .flatMap((result) => Object.values(result.metafile.outputs))
    .flatMap((output) => Object.entries(output.inputs))
    .filter(([, input]) => input.bytesInOutput > 0)
    .flatMap(([path]) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []);
  return [...new Set(folders)].sort().map((folder) => join(HERE, folder));
}

function notice(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const files = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|copying|notice)/i.test(file))
    .map((file) => join(folder, file));
  if (files.length === 0) {
    const ours = join(HERE, "licences", `${name}.txt`);
    if (!existsSync(ours))
      throw new Error(`${name} comes with no licence; put its text in ${ours}`);
    files.push(ours);
  }
  const texts = files.map((file) => readFileSync(file, "utf8").trim());
  return [`== ${name} ${version}, ${license}`, ...texts].join("\n\n");
}

export function licencesOf(...results) {
  const heading = "Throng's browser viewer includes these packages from npm.";
  return `${[heading, ...bundledPackages(results).map(notice)].join("\n\n")}\n`;
}
