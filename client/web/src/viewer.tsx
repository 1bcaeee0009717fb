// The whole viewer, inside any element.

import { useSignal } from "@preact/signals";
import { type JSX, render } from "preact";
import plotStyle from "uplot/dist/uPlot.min.css";

import { App } from "./app";
import { runShortcut } from "./controls/action";
import { PointerBar } from "./controls/pointer_bar";
import { StatusBar } from "./controls/status_bar";
import { TopBar } from "./controls/top_bar";
import { EditorPane } from "./editor/editor_pane";
import { droppedFiles } from "./files/dropped";
import { openFiles } from "./files/opening";
import type { Host } from "./host";
import { DialogLayer } from "./look/dialogs";
import controlsStyle from "./look/controls.css";
import layoutStyle from "./look/layout.css";
import partsStyle from "./look/parts.css";
import { ParameterPanel } from "./parameters/parameter_panel";
import { Stage } from "./picture/stage";
import { StatList } from "./stats/stat_list";

// A button that kept the focus after a click would take the next Space, and act again.
function focusPictureAfter({ detail, target, currentTarget }: MouseEvent): void {
  const byPointer = detail > 0;
  if (byPointer && (target as Element).closest(":is(.top-bar, .pointer-bar, .toolbar) > button")) {
    (currentTarget as Element).querySelector<HTMLElement>(".stage")?.focus({ preventScroll: true });
  }
}

function Viewer({ app }: { app: App }): JSX.Element {
  const dropping = useSignal(false);
  const takeDrag = (event: DragEvent) => {
    const transfer = event.dataTransfer;
    if (!transfer?.types.includes("Files")) return;
    // Otherwise the browser would leave the page for the file, or the editor would paste it.
    event.preventDefault();
    event.stopPropagation();
    transfer.dropEffect = "copy";
    dropping.value = event.type === "dragover";
    if (event.type === "drop") {
      void app.notices.attempt(async () => openFiles(app, await droppedFiles(transfer)));
    }
  };
  const states = {
    bare: app.bare.value,
    editing: app.editing.value,
    dropping: dropping.value,
    "watch-only": app.server.watchOnly.value,
    offline: app.visible.value && !app.shown.live.value,
  };
  const classes = Object.entries(states).flatMap(([name, holds]) => (holds ? name : []));
  return (
    <div
      class={`viewer ${classes.join(" ")}`}
      onDragOverCapture={takeDrag}
      onDragLeaveCapture={takeDrag}
      onDropCapture={takeDrag}
      onClickCapture={focusPictureAfter}
      onPointerDownCapture={() => app.undo.beginGesture()}
    >
      <TopBar app={app} />
      <EditorPane app={app} />
      <Stage app={app} />
      <PointerBar app={app} />
      <aside class="panel">
        <ParameterPanel app={app} />
        <StatList app={app} />
      </aside>
      <StatusBar app={app} />
      <DialogLayer dialogs={app.dialogs} />
    </div>
  );
}

/** Fills the element, which needs a size of its own. Returns the function that ends the viewer. */
export function mount(element: HTMLElement, host: Host): () => void {
  // A shadow keeps a notebook's styles and ours apart. A constructed sheet needs no leave from the
  // page's content security policy.
  const root = element.attachShadow({ mode: "open" });
  const sheet = new CSSStyleSheet();
  sheet.replaceSync([plotStyle, controlsStyle, partsStyle, layoutStyle].join("\n"));
  root.adoptedStyleSheets = [sheet];

  const app = new App(host, element);
  const listening = new AbortController();
  const onKey = (listener: (event: KeyboardEvent) => void, capture: boolean) => {
    const options = { capture, signal: listening.signal };
    host.keyboard.addEventListener("keydown", listener as EventListener, options);
  };
  // A gesture begins before any control acts on the key, and shortcuts get what the controls leave.
  onKey(({ repeat }) => {
    if (!repeat) app.undo.beginGesture();
  }, true);
  onKey((event) => runShortcut(event, Object.values(app.actions)), false);
  render(<Viewer app={app} />, root);
  const stop = app.run();
  return () => {
    stop();
    render(null, root);
    listening.abort();
  };
}
