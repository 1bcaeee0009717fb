// Which of a model's presets to offer. One may have a light version, for a machine with no GPU.

import type { Model, Preset } from "../api";

/** The one that a viewer starts the model from. Empty for the default. */
export function startingPreset(model: Model, softwareDevice: boolean): string {
  return softwareDevice && model.softwarePreset ? model.softwarePreset : model.viewerPreset;
}

/**
 * One version of each preset: the light one if that is wanted and exists, or else the full one.
 * The preset that is in use comes with all its versions.
 */
export function presetsAs({ presets }: Model, light: boolean, inUse = ""): Preset[] {
  return presets
    .filter(({ lightVersionOf }) => !lightVersionOf)
    .flatMap((full) => {
      const versions = [full, ...presets.filter((it) => it.lightVersionOf === full.name)];
      if (versions.some(({ name }) => name === inUse)) return versions;
      return light ? versions.slice(-1) : [full];
    });
}
