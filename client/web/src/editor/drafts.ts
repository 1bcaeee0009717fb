// Edited models, which the browser keeps. Each belongs to a model and a simulation.

import { recall, remember } from "../storage";

/** Text by path within the model's folder. */
export type ModelFiles = Record<string, string>;

// Of each model. A browser gives a page about 5 MB.
const MOST_DRAFTS = 10;

export interface Draft {
  simulation: string;
  files: ModelFiles;
  /** What ran before the first edit. */
  original: ModelFiles;
}

/** The newest comes last. */
export function draftsOf(model: string): Draft[] {
  return JSON.parse(recall(`drafts ${model}`) ?? "[]") as Draft[];
}

/** Without texts, forgets the draft. Returns whether the browser could do it. */
export function keepDraft(
  model: string,
  simulation: string,
  texts?: Omit<Draft, "simulation">,
): boolean {
  const drafts = draftsOf(model).filter((draft) => draft.simulation !== simulation);
  if (texts) drafts.push({ ...texts, simulation });
  return remember(`drafts ${model}`, JSON.stringify(drafts.slice(-MOST_DRAFTS)));
}
