// The picture, with all that lies over it.

import { effect } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

import type { App } from "../app";
import { Plots } from "../stats/plots";
import { ActionButton } from "../controls/action_button";
import { Legend } from "./colouring";
import { Gestures } from "./gestures";
import { InspectorCard, InspectorRings } from "./inspector_card";
import { Messages, Waiting } from "./messages";
import type { CanvasScreen } from "./screen";
import type { Point } from "./viewport";

// Each new size makes the server reallocate, so wait until the window has come to rest.
const RESIZE_REST_MS = 120;

function trackSize(stage: HTMLElement, screen: CanvasScreen): () => void {
  let timer = 0;
  const measure = () => {
    const { width, height, left, top } = stage.getBoundingClientRect();
    // As the browser snaps edges to the display's pixels.
    const span = (from: number, length: number) =>
      Math.round((from + length) * devicePixelRatio) - Math.round(from * devicePixelRatio);
    const pixels = { width: span(left, width), height: span(top, height) };
    const settle = () => (screen.pixels.value = pixels.width && pixels.height ? pixels : undefined);
    screen.viewport.stage.value = { width, height };
    clearTimeout(timer);
    if (screen.pixels.peek()) timer = setTimeout(settle, RESIZE_REST_MS);
    else settle();
  };
  const observer = new ResizeObserver(measure);
  observer.observe(stage);
  // A window that moves to a display of another density keeps its size.
  const listening = new AbortController();
  const trackDensity = () => {
    measure();
    const query = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
    query.addEventListener("change", trackDensity, { once: true, signal: listening.signal });
  };
  trackDensity();
  return () => {
    observer.disconnect();
    listening.abort();
  };
}

function placeCanvas({ canvas, viewport }: CanvasScreen): void {
  const [frame, toStage] = [viewport.frame.value, viewport.frameToStage.value];
  canvas.hidden = !toStage;
  const { width, height } = viewport.stage.value;
  if (!frame || !toStage || !width || !height) return;
  const transform = toStage.scale(frame.width / width, frame.height / height);
  const stays = (corner: Point) => {
    const { x, y } = transform.transformPoint(corner);
    return Math.abs(x - corner.x) < 1 && Math.abs(y - corner.y) < 1;
  };
  // A frame that fills the stage is left alone, so that its pixels are the display's.
  const fills = stays({ x: 0, y: 0 }) && stays({ x: width, y: height });
  canvas.style.transform = fills ? "" : transform.toString();
}

function connect(stage: HTMLElement, app: App): () => void {
  const { screen, viewport, shown } = app;
  stage.append(screen.canvas);
  // The wrapping of the copy of the world that a tool is held in.
  let heldIn: Point | undefined;
  const target = {
    viewport,
    toolFor: (button: number) => (viewport.frame.value ? app.tools.toolFor(button) : ""),
    click: (point: Point) => app.inspector.pick(point),
    useTool(tool: string, point: Point) {
      const at = viewport.worldAt(point);
      const wrapping = viewport.wrappingOf(at);
      const place = { x: at.x + wrapping.x, y: at.y + wrapping.y };
      // The tool is lifted at a seam, or else a brush would paint its way back across the world.
      if (tool && heldIn && (heldIn.x !== wrapping.x || heldIn.y !== wrapping.y)) {
        shown.command({ change: { case: "pointer", value: place } });
      }
      heldIn = tool ? wrapping : undefined;
      shown.command({ change: { case: "pointer", value: { tool, ...place } } });
    },
  };
  new Gestures(stage, target, app.host.role === "notebook");
  const stops = [trackSize(stage, screen), effect(() => placeCanvas(screen))];
  return () => stops.forEach((stop) => stop());
}

export function Stage({ app }: { app: App }): JSX.Element {
  const stage = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => (stage.current ? connect(stage.current, app) : undefined), [app]);
  const stale = app.visible.value && !app.shown.live.value;
  return (
    <div class="picture">
      <div
        ref={stage}
        class={`stage ${stale ? "stale" : ""} ${app.tools.toolFor(0) ? "tool" : ""}`}
        role="application"
        aria-label="Picture"
        aria-description="Arrow keys move the camera, and Enter holds the tool in the middle."
        tabIndex={0}
      />
      <InspectorRings app={app} />
      <Waiting app={app} />
      <div class="overlays">
        <Messages app={app} />
        <div class="cards">
          <InspectorCard app={app} />
          <Legend app={app} />
        </div>
        <Plots app={app} />
      </div>
      {app.bare.value && (
        <ActionButton action={app.actions.showControls} icon="shrink" class="corner" />
      )}
    </div>
  );
}
