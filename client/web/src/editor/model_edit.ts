// The editing of one simulation's model: keeps each edit, and has the server run it.

import { create } from "@bufbuild/protobuf";
import { batch, computed, signal } from "@preact/signals";

import { ModelSourceSchema, rpc } from "../api";
import type { App } from "../app";
import { made } from "../link/launcher";
import { Code, hasCode } from "../link/relay";
import { sentence } from "../look/text";
import { recall, remember } from "../storage";
import type { Problem } from "./code_area";
import { type Draft, draftsOf, keepDraft, type ModelFiles } from "./drafts";

const TYPING_REST_MS = 150;
const AS_TYPED = "run as typed";
const CHECKED = "check the model";

function sameFiles(a: ModelFiles, b: ModelFiles): boolean {
  const paths = Object.keys({ ...a, ...b });
  return paths.every((path) => a[path] === b[path]);
}

export class ModelEdit {
  readonly files = signal<ModelFiles>({});
  readonly runsAsTyped = signal(recall(AS_TYPED) !== "false");
  /** Off at first, because checked kernels take several times as long to compile. */
  readonly checks = signal(recall(CHECKED) === "true");
  /** What the browser keeps for this simulation. */
  readonly draft = signal<Draft>();
  /** The newest edits of this model whose simulation has gone, as with a private server. */
  readonly orphan = signal<Draft>();
  readonly compiling = signal(false);
  /** What became of the last run, unless it was refused. */
  readonly outcome = signal("");
  private readonly running = signal<ModelFiles>({});
  private readonly refusal = signal("");
  // The count of reloads that `running` is from.
  private reloads?: bigint;
  // Whether the text is to be run as soon as that is possible.
  private owed = false;
  private timer = 0;

  readonly isRunning = computed(() => sameFiles(this.files.value, this.running.value));
  /** The compiler's error, or else a mistake that the checks have found in the running model. */
  readonly error = computed(
    () =>
      this.refusal.value ||
      (this.isRunning.value ? (this.app.shown.simulation.value?.mistake ?? "") : ""),
  );
  readonly problem = computed<Problem | undefined>(() => {
    const [, path, line, message = ""] =
      /^(.+?):(\d+):(?:\d+:)?\s*(.*)/s.exec(this.error.value) ?? [];
    const file = Object.keys(this.files.value).find(
      (it) => path === it || path === `${this.model}/${it}`,
    );
    return file ? { file, line: Number(line), message } : undefined;
  });

  constructor(
    private readonly app: App,
    readonly simulation: string,
    readonly model: string,
  ) {}

  /**
   * Fetches the model that runs, unless it is known. Without a count of reloads the simulation is
   * out of reach, and may come back as another. A draft is shown, but waits to be run.
   */
  async catchUp(reloads?: bigint): Promise<void> {
    if (reloads === undefined) this.reloads = undefined;
    if (reloads === this.reloads || this.compiling.value) return;
    const request = { simulation: this.simulation };
    const { source } = await this.app.server.control.call(rpc.getModelSource, request);
    const edited = !this.isRunning.value;
    batch(() => {
      this.reloads = reloads;
      this.running.value = source?.files ?? {};
      this.outcome.value = "";
      if (!edited) this.showDraft();
    });
    if (this.owed) await this.run();
  }

  /** Tabs that edit one simulation share its draft, so that neither overwrites the other's. */
  takeOtherTabsEdits(): void {
    const kept = draftsOf(this.model).find(({ simulation }) => simulation === this.simulation);
    if (JSON.stringify(kept?.files) !== JSON.stringify(this.draft.value?.files)) this.showDraft();
  }

  setRunsAsTyped(on: boolean): void {
    this.runsAsTyped.value = on;
    remember(AS_TYPED, String(on));
  }

  async setChecks(on: boolean): Promise<void> {
    this.checks.value = on;
    remember(CHECKED, String(on));
    if (this.isRunning.value || this.compiling.value) await this.run();
  }

  edit(file: string, text: string): void {
    this.keep({ ...this.files.value, [file]: text });
    clearTimeout(this.timer);
    if (this.runsAsTyped.value) this.timer = setTimeout(() => void this.run(), TYPING_REST_MS);
  }

  async adoptOrphan(): Promise<void> {
    const orphan = this.orphan.value;
    if (!orphan) return;
    if (this.keep(orphan.files)) keepDraft(this.model, orphan.simulation);
    await this.run();
  }

  /** One compile is under way at a time, and the latest text follows it. */
  async run(): Promise<void> {
    clearTimeout(this.timer);
    this.owed = true;
    if (this.compiling.value) return;
    this.compiling.value = true;
    while (this.takeOwed()) {
      if (await this.reload()) continue;
      this.owed = true;
      break;
    }
    this.compiling.value = false;
  }

  /** Goes back to what ran before the first edit. */
  async discard(): Promise<void> {
    this.files.value = this.draft.value?.original ?? this.running.value;
    this.draft.value = undefined;
    keepDraft(this.model, this.simulation);
    if (!this.isRunning.value || this.refusal.value) await this.run();
    this.outcome.value = "";
  }

  private takeOwed(): boolean {
    const { owed } = this;
    this.owed = false;
    return owed;
  }

  private showDraft(): void {
    const drafts = draftsOf(this.model);
    const listed = this.app.server.listing.value.map(({ name }) => name);
    const own = drafts.find(({ simulation }) => simulation === this.simulation);
    batch(() => {
      this.draft.value = own;
      this.orphan.value = own
        ? undefined
        : drafts.findLast((it) => !listed.includes(it.simulation));
      this.files.value = own?.files ?? this.running.value;
    });
  }

  private keep(files: ModelFiles): boolean {
    const { model, simulation } = this;
    const draft = { files, original: this.draft.value?.original ?? this.running.value, simulation };
    batch(() => {
      this.files.value = files;
      this.draft.value = draft;
      this.orphan.value = undefined;
    });
    const kept = keepDraft(model, simulation, draft);
    if (!kept) this.app.notices.warn("This browser cannot keep your edits, so download them");
    return kept;
  }

  /** Returns whether the simulation could be reached. */
  private async reload(): Promise<boolean> {
    const { server, recovery } = this.app;
    const source = create(ModelSourceSchema, { name: this.model, files: this.files.value });
    try {
      const answer = await server.bulk.call(rpc.reloadModel, {
        name: this.simulation,
        source,
        checked: this.checks.value,
      });
      const { restartReason, warnings } = answer;
      this.reloads = made(answer).reloads;
      recovery.noteEdit(this.simulation, source, this.reloads);
      this.running.value = source.files;
      this.refusal.value = "";
      const news = restartReason ? `Started again, because ${restartReason}` : "Running your edits";
      this.outcome.value = [news, ...warnings].map(sentence).join(" ");
    } catch (error) {
      if (hasCode(error, Code.unavailable) || !this.app.shown.live.value) return false;
      this.refusal.value = error instanceof Error ? error.message : String(error);
    }
    return true;
  }
}
