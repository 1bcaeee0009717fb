// The editing of one simulation's model: keeps each edit, and has the server run it.

import { create } from "@bufbuild/protobuf";
import { computed, signal } from "@preact/signals";

import { ModelSourceSchema, rpc } from "../api";
import type { App } from "../app";
import { Code, hasCode } from "../link/relay";
import { sentence } from "../look/text";
import type { Problem } from "./code_area";
import { findDraft, keepDraft, type ModelFiles } from "./drafts";

const TYPING_REST_MS = 200;

function sameFiles(a: ModelFiles, b: ModelFiles): boolean {
  const paths = Object.keys({ ...a, ...b });
  return paths.every((path) => a[path] === b[path]);
}

export class ModelEdit {
  readonly files = signal<ModelFiles>({});
  readonly runsAsTyped = signal(true);
  readonly compiling = signal(false);
  /** What became of the last run, unless it was refused. */
  readonly outcome = signal("");
  private readonly running = signal<ModelFiles>({});
  private readonly refusal = signal("");
  // The count of reloads that `running` is from.
  private reloads?: bigint;
  private again = false;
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

  /** Fetches the model that runs, unless it is known. A draft is shown, but waits to be run. */
  async catchUp(reloads: bigint): Promise<void> {
    if (this.compiling.value || reloads === this.reloads) return;
    const request = { simulation: this.simulation };
    const { source } = await this.app.server.control.call(rpc.getModelSource, request);
    const edited = !this.isRunning.value;
    this.reloads = reloads;
    this.running.value = source?.files ?? {};
    if (!edited)
      this.files.value = findDraft(this.model, this.simulation)?.files ?? this.running.value;
  }

  edit(file: string, text: string): void {
    this.files.value = { ...this.files.value, [file]: text };
    if (!keepDraft(this.model, this.simulation, this.files.value)) {
      this.app.notices.warn(
        "This browser cannot keep your edits, so download them before you leave",
      );
    }
    clearTimeout(this.timer);
    if (this.runsAsTyped.value) this.timer = setTimeout(() => void this.run(), TYPING_REST_MS);
  }

  /** One compile is under way at a time, and the latest text follows it. */
  async run(): Promise<void> {
    clearTimeout(this.timer);
    this.again = this.compiling.value;
    if (this.again) return;
    const { server, launcher } = this.app;
    const source = create(ModelSourceSchema, { name: this.model, files: this.files.value });
    this.compiling.value = true;
    try {
      const request = { name: this.simulation, source, checked: true };
      const { simulation, restartReason, warnings } = await server.bulk.call(
        rpc.reloadModel,
        request,
      );
      launcher.editedSources.set(this.simulation, source);
      this.reloads = simulation?.reloads;
      this.running.value = source.files;
      this.refusal.value = "";
      const news = restartReason ? `Started again, because ${restartReason}` : "Running your edits";
      this.outcome.value = [news, ...warnings].map(sentence).join(" ");
    } catch (error) {
      this.refusal.value = error instanceof Error ? error.message : String(error);
    }
    this.compiling.value = false;
    // eslint-disable-next-line @typescript-eslint/no-unnecessary-condition -- set during the wait
    if (this.again) await this.run();
  }

  /** Goes back to the server's own model of this name, or else to the one that runs. */
  async discard(): Promise<void> {
    const { source } = await this.app.server.control
      .call(rpc.getModelSource, { name: this.model })
      .catch((error: unknown) => {
        if (hasCode(error, Code.notFound)) return { source: undefined };
        throw error;
      });
    const owner = findDraft(this.model, this.simulation)?.simulation;
    if (owner !== undefined) keepDraft(this.model, owner);
    this.files.value = source?.files ?? this.running.value;
    if (!this.isRunning.value || this.refusal.value) await this.run();
    this.outcome.value = "";
  }
}
