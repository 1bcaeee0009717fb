// Edited models, which the browser keeps. Each belongs to a model and a simulation.

import { recall, remember } from "../storage";

/** Text by path within the model's folder. */
export type ModelFiles = Record<string, string>;

// Of each model. A browser gives a page about 5 MB.
const MOST_DRAFTS = 10;

interface Draft {
  simulation: string;
  files: ModelFiles;
}

/** The newest comes last. */
function draftsOf(model: string): Draft[] {
  return JSON.parse(recall(`drafts ${model}`) ?? "[]") as Draft[];
}

/** The simulation's own, or else the model's newest: a server's restart may have changed names. */
export function findDraft(model: string, simulation: string): Draft | undefined {
  const drafts = draftsOf(model);
  return drafts.find((draft) => draft.simulation === simulation) ?? drafts.at(-1);
}

/** Without files, forgets the draft. Returns whether the browser could do it. */
export function keepDraft(model: string, simulation: string, files?: ModelFiles): boolean {
  const drafts = draftsOf(model).filter((draft) => draft.simulation !== simulation);
  if (files) drafts.push({ simulation, files });
  return remember(`drafts ${model}`, JSON.stringify(drafts.slice(-MOST_DRAFTS)));
}
