// The model's files, beside the picture.

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef } from "preact/hooks";

import type { App } from "../app";
import { keyLabel } from "../controls/action";
import { zipOf } from "../files/model_folder";
import { download } from "../files/saving";
import { IconButton } from "../look/icons";
import type { CodeArea } from "./code_area";
import { ModelEdit } from "./model_edit";

const FIRST_FILES = ["rules.glsl", "draw.glsl", "model.toml"];

// On a phone, the focus would bring up a keyboard that hides the code.
const hasKeyboard = matchMedia("(pointer: fine)");

function inOrder(paths: string[]): string[] {
  return [...new Set([...FIRST_FILES.filter((path) => paths.includes(path)), ...paths.sort()])];
}

function statusOf(edit: ModelEdit): string {
  if (edit.compiling.value) return "Compiling…";
  if (!edit.isRunning.value) return "These edits are not running yet.";
  return edit.outcome.value || "This is the model that runs. Edit it, and see the picture change.";
}

interface SwitchProps {
  label: string;
  help?: string;
  on: boolean;
  set: (on: boolean) => void;
}

function Switch({ label, help, on, set }: SwitchProps): JSX.Element {
  return (
    <label class="hint" title={help}>
      <input type="checkbox" checked={on} onChange={(event) => set(event.currentTarget.checked)} />
      {label}
    </label>
  );
}

function Editor({
  app,
  simulation,
  model,
}: {
  app: App;
  simulation: string;
  model: string;
}): JSX.Element {
  const { notices, shown, dialogs } = app;
  const edit = useMemo(() => new ModelEdit(app, simulation, model), []);
  const box = useRef<HTMLDivElement>(null);
  const area = useSignal<CodeArea>();
  const picked = useSignal("");
  const paths = inOrder(Object.keys(edit.files.value));
  const file = paths.includes(picked.value) ? picked.value : paths[0];
  const text = file && edit.files.value[file];
  const problem = edit.problem.value;

  useEffect(() => {
    const handlers = { edited: edit.edit.bind(edit), run: () => void edit.run() };
    void notices.attempt(async () => {
      const code = await import("./editor.js");
      if (box.current) area.value = new code.CodeArea(box.current, handlers);
    });
    const onStorage = () => edit.takeOtherTabsEdits();
    addEventListener("storage", onStorage);
    return () => {
      removeEventListener("storage", onStorage);
      area.value?.destroy();
    };
  }, []);
  const reloads = shown.live.value ? shown.simulation.value?.reloads : undefined;
  useEffect(() => {
    void notices.attempt(() => edit.catchUp(reloads));
  }, [reloads]);
  // At once, so that no keystroke can come between the text and its showing.
  useLayoutEffect(() => {
    if (file && text !== undefined) area.value?.show(file, text);
  }, [file, text, area.value]);
  useLayoutEffect(
    () => area.value?.mark(problem),
    [problem?.line, problem?.message, file, area.value],
  );

  useEffect(() => {
    if (hasKeyboard.matches) area.value?.focus();
  }, [file, area.value]);

  const saveFolder = () => download(`${model}.zip`, zipOf(model, edit.files.value));
  const discard = async () => {
    const question = `Discard your edits of ${model}? They cannot be brought back.`;
    const sure = await dialogs.choose("Discard", question, [
      { answer: true, label: "Discard the edits" },
    ]);
    if (sure) await edit.discard();
  };
  const goToProblem = () => {
    if (!problem) return;
    picked.value = problem.file;
    area.value?.show(problem.file, edit.files.value[problem.file] ?? "");
    area.value?.goTo(problem.line);
  };
  return (
    <>
      <div class="bar files">
        <nav aria-label="Files">
          {paths.map((path) => (
            <button
              type="button"
              class="flat"
              key={path}
              aria-pressed={path === file}
              onClick={() => (picked.value = path)}
            >
              {path}
            </button>
          ))}
        </nav>
        <IconButton
          icon="close"
          label="Close the editor"
          class="flat"
          onClick={app.actions.edit.run}
        />
      </div>
      <div class="code" ref={box} />
      <div class="verdict" role="status">
        {edit.error.value ? (
          <button type="button" class="alarm" title="Go to that line" onClick={goToProblem}>
            {edit.error.value}
          </button>
        ) : (
          <p class="hint">{statusOf(edit)}</p>
        )}
        {edit.orphan.value && (
          <button type="button" class="offer" onClick={() => void edit.adoptOrphan()}>
            Run my edits of “{edit.orphan.value.simulation}” here
          </button>
        )}
      </div>
      <div class="bar">
        <button
          type="button"
          title={keyLabel("Ctrl+Enter")}
          disabled={!file || !shown.live.value}
          onClick={() => void edit.run()}
        >
          Run
        </button>
        <Switch
          label="as I type"
          on={edit.runsAsTyped.value}
          set={(on) => edit.setRunsAsTyped(on)}
        />
        <Switch
          label="with checks"
          help="Finds bad indices, NaNs and races, but is slower"
          on={edit.checks.value}
          set={(on) => void edit.setChecks(on)}
        />
        <span class="gap" />
        <button
          type="button"
          title="As a model's folder, in a ZIP file"
          disabled={!file}
          onClick={() => void notices.attempt(saveFolder)}
        >
          Download
        </button>
        <button
          type="button"
          disabled={!edit.draft.value}
          onClick={() => void notices.attempt(discard)}
        >
          Discard…
        </button>
      </div>
    </>
  );
}

export function EditorPane({ app }: { app: App }): JSX.Element | null {
  if (!app.editing.value) return null;
  const [simulation, model] = [app.shown.name.value, app.shown.model.value?.name];
  return (
    <section class="editor" aria-label="Model editor">
      {model && <Editor key={`${simulation} ${model}`} {...{ app, simulation, model }} />}
    </section>
  );
}
