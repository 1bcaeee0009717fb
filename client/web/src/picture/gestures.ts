// Turns the mouse, fingers and keys on the stage into camera moves, tool strokes and clicks.

import { type Point, shortWayRound, type Viewport } from "./viewport";

export interface GestureTarget {
  viewport: Viewport;
  /** The tool on a mouse button. Empty if the button moves the camera. */
  toolFor(button: number): string;
  /** An empty tool releases it. */
  useTool(tool: string, point: Point): void;
  click(point: Point): void;
}

interface Drag {
  tool: string;
  /** Whether the server has been told of the tool. */
  held: boolean;
  pans: boolean;
  rolls?: boolean;
  /** Whether it can still turn out to be a click. */
  clicks: boolean;
  start: Point;
}

const ZOOM_PER_NOTCH = 1.25;
const WHEEL_PIXELS_PER_NOTCH = 100;
// A trackpad's pinch comes as a wheel with Ctrl, in much smaller amounts.
const PINCH_PIXELS_PER_NOTCH = 20;
const CLICK_SLACK = { mouse: 3, touch: 10 };
// The first finger of a pinch lands a little before the second, and must not paint a wall.
const SECOND_FINGER_MS = 120;
// No pinch is quite straight, so two fingers roll the picture only after turning this far.
const TWIST_SLACK_DEGREES = 15;
const KEY_PIXELS = 40;
const ARROWS = new Map([
  ["ArrowLeft", { x: KEY_PIXELS, y: 0 }],
  ["ArrowRight", { x: -KEY_PIXELS, y: 0 }],
  ["ArrowUp", { x: 0, y: KEY_PIXELS }],
  ["ArrowDown", { x: 0, y: -KEY_PIXELS }],
]);

const minus = (a: Point, b: Point) => ({ x: a.x - b.x, y: a.y - b.y });
const distance = (a: Point, b: Point) => Math.hypot(a.x - b.x, a.y - b.y);
const between = (a: Point, b: Point) => ({ x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 });
const bearing = (from: Point, to: Point) =>
  (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
const turnAbout = (pivot: Point, from: Point, to: Point) =>
  shortWayRound(bearing(pivot, to) - bearing(pivot, from));

export class Gestures {
  private readonly pointers = new Map<number, Point>();
  private drag?: Drag;
  private fingerTimer = 0;
  // How far two fingers have turned, until that is beyond the slack.
  private twist = 0;

  /** With `yieldsWheel`, the wheel scrolls the page around the stage until that has the focus. */
  constructor(
    private readonly stage: HTMLElement,
    private readonly target: GestureTarget,
    yieldsWheel: boolean,
  ) {
    stage.onpointerdown = (event) => this.press(event);
    stage.onpointermove = (event) => this.move(event);
    stage.onpointerup = stage.onpointercancel = (event) => this.lift(event);
    stage.onkeydown = (event) => this.pressKey(event);
    stage.onkeyup = ({ key }) => {
      if (key === "Enter") this.endDrag(target.viewport.middle());
    };
    stage.onblur = () => this.endDrag(target.viewport.middle());
    stage.oncontextmenu = (event) => {
      event.preventDefault();
      event.stopPropagation();
    };
    const turnWheel = (event: WheelEvent) => {
      if (yieldsWheel && !event.ctrlKey && !stage.matches(":focus")) return;
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 33);
      const notch = event.ctrlKey ? PINCH_PIXELS_PER_NOTCH : WHEEL_PIXELS_PER_NOTCH;
      target.viewport.zoom(ZOOM_PER_NOTCH ** (-pixels / notch), this.pointOf(event));
    };
    stage.addEventListener("wheel", turnWheel, { passive: false });
  }

  private pointOf({ clientX, clientY }: MouseEvent): Point {
    return minus({ x: clientX, y: clientY }, this.stage.getBoundingClientRect());
  }

  private press(event: PointerEvent): void {
    const start = this.pointOf(event);
    this.stage.setPointerCapture(event.pointerId);
    this.pointers.set(event.pointerId, start);
    this.endDrag(start);
    this.twist = 0;
    if (this.pointers.size > 1) return;

    const wantsCamera = event.shiftKey || event.ctrlKey || event.altKey;
    const tool = wantsCamera ? "" : this.target.toolFor(event.button);
    const primary = event.button === 0;
    const pans = wantsCamera || !primary;
    this.drag = { tool, held: false, pans, rolls: event.altKey, clicks: primary, start };
    if (event.pointerType === "touch") {
      this.fingerTimer = setTimeout(() => {
        this.holdTool(start);
        this.holdTool(this.pointers.get(event.pointerId) ?? start);
      }, SECOND_FINGER_MS);
    } else {
      this.holdTool(start);
    }
  }

  private move(event: PointerEvent): void {
    const last = this.pointers.get(event.pointerId);
    if (!last) return;
    const point = this.pointOf(event);
    const { drag, target } = this;
    const other = [...this.pointers].find(([id]) => id !== event.pointerId)?.[1];
    if (other) {
      target.viewport.pan(minus(between(point, other), between(last, other)));
      const spread = distance(point, other) / Math.max(1, distance(last, other));
      target.viewport.zoom(spread, between(point, other));
      const turn = turnAbout(other, last, point);
      if (Math.abs(this.twist) < TWIST_SLACK_DEGREES) this.twist += turn;
      else target.viewport.roll(turn, between(point, other));
    } else if (drag?.tool) {
      if (drag.held) this.holdTool(point);
    } else if (drag) {
      const slack = CLICK_SLACK[event.pointerType === "touch" ? "touch" : "mouse"];
      if (drag.clicks && distance(point, drag.start) <= slack) return;
      drag.clicks = false;
      if (drag.rolls) target.viewport.roll(turnAbout(target.viewport.middle(), last, point));
      else if (drag.pans) target.viewport.pan(minus(point, last));
      else target.viewport.drag(minus(point, last));
    }
    this.pointers.set(event.pointerId, point);
  }

  private lift(event: PointerEvent): void {
    if (!this.pointers.delete(event.pointerId)) return;
    const point = this.pointOf(event);
    if (this.drag && event.type === "pointerup") {
      if (!this.drag.tool && this.drag.clicks) this.target.click(point);
      // A tap can be over before the tool was pressed.
      if (!this.drag.held) this.holdTool(point);
    }
    this.endDrag(point);
  }

  // The arrows move the camera, and Enter holds the left button's tool in the middle.
  private pressKey(event: KeyboardEvent): void {
    const { viewport } = this.target;
    const movement = ARROWS.get(event.key);
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (movement) {
      if (event.shiftKey) viewport.pan(movement);
      else viewport.drag(movement);
    } else if (event.key === "Enter" && !event.shiftKey) {
      const tool = this.target.toolFor(0);
      this.drag ??= { tool, held: false, pans: false, clicks: false, start: viewport.middle() };
    } else {
      return;
    }
    if (this.pointers.size === 0) this.holdTool(viewport.middle());
    event.preventDefault();
    event.stopPropagation();
  }

  private holdTool(point: Point): void {
    if (!this.drag?.tool) return;
    this.drag.held = true;
    this.target.useTool(this.drag.tool, point);
  }

  private endDrag(point: Point): void {
    clearTimeout(this.fingerTimer);
    if (this.drag?.held) this.target.useTool("", point);
    this.drag = undefined;
  }
}
