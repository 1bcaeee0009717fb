// The viewer in a notebook, as an anywidget. throng/notebook.py is its other half.

import { create, fromBinary, toBinary } from "@bufbuild/protobuf";
import { signal } from "@preact/signals";

import { CameraSchema } from "../generated/throng/v1/camera_pb";
import type { Camera, Host } from "./host";
import { KernelLink, type Model } from "./notebook/kernel_link";
import { Standby } from "./notebook/standby";
import { mount } from "./viewer";

const FRAMING_REST_MS = 150;

function startingCamera(model: Model): Camera | undefined {
  const data = model.get("_camera");
  if (!data) return undefined;
  const bytes = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  const { centre, zoom, yaw, pitch, roll, follow } = fromBinary(CameraSchema, bytes);
  return { centre, zoom, yaw, pitch, roll, follow };
}

// The still is the cell's next output: see throng/stills.py.
function hideStill(id: string): () => void {
  const style = document.head.appendChild(document.createElement("style"));
  style.textContent = `.${id} {display: none} .jp-OutputArea-child:has(> * > .${id}) {display: none}`;
  return () => style.remove();
}

// A notebook has a use for most letters: "D" twice deletes the cell. It keeps only the keys that
// run a cell and that save.
function claimInput(element: HTMLElement): () => void {
  const isNotebooks = ({ key, ctrlKey, metaKey, shiftKey }: KeyboardEvent) =>
    key === "Enter" ? ctrlKey || metaKey || shiftKey : key === "s" && (ctrlKey || metaKey);
  // JupyterLab hears a key before the element does, and then looks for this attribute.
  const mark = (event: KeyboardEvent) =>
    element.toggleAttribute("data-lm-suppress-shortcuts", !isNotebooks(event));
  addEventListener("keydown", mark, true);
  element.onkeydown = (event) => {
    if (!isNotebooks(event)) event.stopPropagation();
  };
  // JupyterLab would take the focus at the right button, and select cells at Shift and a drag.
  element.onmousedown = (event) => event.stopPropagation();
  return () => removeEventListener("keydown", mark, true);
}

function show(model: Model, parent: HTMLElement, link: KernelLink) {
  const frame = parent.appendChild(document.createElement("div"));
  const element = frame.appendChild(document.createElement("div"));
  frame.className = "throng-view";
  frame.style.cssText = `position: relative; height: ${model.get("_height")}px; background: #000`;
  element.style.height = "100%";

  // The kernel frames its own pictures as the user has.
  let camera = startingCamera(model);
  let timer = 0;
  const reportFraming = () => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      const { clientWidth: width, clientHeight: height } = stage;
      const data = camera && toBinary(CameraSchema, create(CameraSchema, camera));
      if (width && height) link.post({ kind: "framing", size: [width, height] }, data);
    }, FRAMING_REST_MS);
  };

  const covered = signal(false);
  const host: Host = {
    role: "notebook",
    start: { simulation: model.get("_name"), camera },
    bare: !model.get("_controls"),
    // Silence only means that the kernel is busy. It says so itself if it has lost the server.
    patienceSeconds: Infinity,
    covered,
    keyboard: element,
    dial: (_, receiver) => link.dial(receiver),
    token: () => "",
    moved(place) {
      camera = place.camera;
      reportFraming();
    },
  };
  const unmount = mount(element, host);
  const stage = element.shadowRoot?.querySelector(".stage") ?? element;
  const sizes = new ResizeObserver(reportFraming);
  sizes.observe(stage);
  const stops = [unmount, claimInput(element), hideStill(model.get("_still_id"))];
  return {
    standby: new Standby(frame, element, stage, covered),
    stop: () => {
      clearTimeout(timer);
      sizes.disconnect();
      for (const stop of stops) stop();
    },
  };
}

function render({ model, el }: { model: Model; el: HTMLElement }): () => void {
  // The still stays until a kernel is heard, since a saved widget may have none.
  let shown: ReturnType<typeof show> | undefined;
  const standby = () => (shown ??= show(model, el, link)).standby;
  const link: KernelLink = new KernelLink(model, {
    listening: () => standby().end(),
    busy: (picture, step) => standby().showPicture(picture, step),
    silent: () => shown?.standby.showSilence(),
  });
  return () => {
    shown?.stop();
    link.close();
  };
}

export default { render };
