// Relates the stage, the picture and the world. The camera moves at once, while the latest frame
// was taken by an earlier camera, so the frame is placed where its contents belong now.
// Points on the stage are in CSS pixels.

import { computed, signal } from "@preact/signals";

import type { Frame } from "../api";
import type { Camera, Size } from "../host";

export interface Point {
  x: number;
  y: number;
}

type Rect = Point & Size;

// The API's limits.
const LEAST_ZOOM = 0.01;
const MOST_ZOOM = 10_000;
const LEAST_PITCH = -112;
const MOST_PITCH = 68;
const MOST_WORLDS_ACROSS = 8;

const DEGREES_PER_PIXEL = 0.3;

export function clamp(value: number, least: number, most: number): number {
  return Math.min(Math.max(value, least), most);
}

function cameraOf(frame?: Frame): Camera {
  const { centre = [], zoom = 1, yaw = 0, pitch = 0, roll = 0, follow = "" } = frame?.camera ?? {};
  return { centre, zoom, yaw, pitch, roll, follow };
}

/** The same angle, from -180 to 180 degrees. */
export function shortWayRound(degrees: number): number {
  return degrees - 360 * Math.round(degrees / 360);
}

// Clockwise, as y points down.
function turned({ x, y }: Point, degrees: number): Point {
  return new DOMMatrix().rotate(degrees).transformPoint({ x, y });
}

export class Viewport {
  readonly stage = signal<Size>({ width: 0, height: 0 });
  /** The world's two or three extents. */
  readonly world = signal<number[]>([]);
  readonly frame = signal<Frame>();
  /** Nothing while the camera is the scene's, which keyframes may move. */
  readonly ownCamera = signal<Camera>();

  readonly is3d = computed(() => this.world.value.length === 3);
  readonly camera = computed(() => this.ownCamera.value ?? cameraOf(this.frame.value));
  readonly following = computed(() => this.camera.value.follow);

  /** Takes the frame's pixels to where they belong on the stage. */
  readonly frameToStage = computed<DOMMatrix | undefined>(() => {
    const frame = this.frame.value;
    if (!frame) return undefined;
    const taken = cameraOf(frame);
    const { x, y } = this.is3d.value ? this.middle() : this.nearestPointOf(this.centreOf(taken));
    return new DOMMatrix()
      .translate(x, y)
      .rotate(this.camera.value.roll - taken.roll)
      .scale(this.magnification(frame))
      .translate(-frame.width / 2, -frame.height / 2);
  });

  middle(): Point {
    return { x: this.stage.value.width / 2, y: this.stage.value.height / 2 };
  }

  /** 2D only. Where the world repeats, this point may lie in any of its copies. */
  worldAt({ x, y }: Point): Point {
    const [centre, middle, unit] = [this.centreOf(this.camera.value), this.middle(), this.unit()];
    const offset = turned({ x: x - middle.x, y: y - middle.y }, -this.camera.value.roll);
    return { x: centre.x + offset.x * unit, y: centre.y + offset.y * unit };
  }

  /** What takes a point of one of the copies to the world itself. Nothing unless that repeats. */
  wrappingOf({ x, y }: Point): Point {
    const world = this.repeatedWorld();
    if (!world) return { x: 0, y: 0 };
    return {
      x: -Math.floor((x - world.x) / world.width) * world.width,
      y: -Math.floor((y - world.y) / world.height) * world.height,
    };
  }

  /** The points at which the stage shows what is at this one: several if the world repeats. */
  repeatsOf(point: Point): Point[] {
    const world = this.repeatedWorld();
    if (!world) return [point];
    const { width, height } = this.stage.value;
    const reach = (Math.hypot(width, height) / 2) * this.unit();
    const along = (at: number, middle: number, period: number) => {
      const first = at + Math.ceil((middle - reach - at) / period) * period;
      const length = Math.floor((middle + reach - first) / period) + 1;
      return Array.from({ length }, (_, index) => first + index * period);
    };
    const [at, centre] = [this.worldAt(point), this.centreOf(this.camera.value)];
    return along(at.y, centre.y, world.height)
      .flatMap((y) => along(at.x, centre.x, world.width).map((x) => this.stagePointOf({ x, y })))
      .filter(({ x, y }) => x >= 0 && x <= width && y >= 0 && y <= height);
  }

  /** Shows all of one of the model's targets and moves with it, or else the whole world, upright. */
  follow(target: string): void {
    this.ownCamera.value = { ...cameraOf(), follow: target };
  }

  /** In 2D the world point at `anchor` stays there. In 3D the middle of the picture does. */
  zoom(factor: number, anchor = this.middle()): void {
    this.changeAbout(anchor, {
      zoom: clamp(this.usedZoom() * factor, this.leastZoom(), MOST_ZOOM),
    });
  }

  /** Turns the picture clockwise, about the same point as a zoom. */
  roll(degrees: number, anchor = this.middle()): void {
    this.changeAbout(anchor, { roll: shortWayRound(this.camera.value.roll + degrees) });
  }

  /** Pans in 2D and orbits in 3D, so that the world follows the pointer. */
  drag(movement: Point): void {
    if (!this.is3d.value) {
      this.pan(movement);
      return;
    }
    const { yaw, pitch, roll } = this.camera.value;
    const turn = turned(movement, -roll);
    this.change({
      yaw: (yaw - turn.x * DEGREES_PER_PIXEL) % 360,
      pitch: clamp(pitch + turn.y * DEGREES_PER_PIXEL, LEAST_PITCH, MOST_PITCH),
    });
  }

  pan({ x, y }: Point): void {
    const frame = this.frame.value;
    if (!frame || !this.isComparable(frame)) return;
    const { centre, roll } = this.camera.value;
    const shift = turned({ x: -x * this.unit(), y: -y * this.unit() }, -roll);
    if (!this.is3d.value) {
      this.moveCentre(shift);
      return;
    }
    const inFrame = turned(shift, cameraOf(frame).roll);
    const along = (axis: number) =>
      inFrame.x * (frame.right[axis] ?? 0) + inFrame.y * (frame.down[axis] ?? 0);
    // Only the server knows where the middle of the world is.
    const start = centre.length ? centre : cameraOf(frame).centre;
    this.change({ centre: start.map((coordinate, axis) => coordinate + along(axis)) });
  }

  private changeAbout(anchor: Point, part: Partial<Camera>): void {
    const before = this.worldAt(anchor);
    this.change(part);
    if (this.is3d.value) return;
    const after = this.worldAt(anchor);
    this.moveCentre({ x: before.x - after.x, y: before.y - after.y });
  }

  private moveCentre(offset: Point): void {
    const { x, y } = this.centreOf(this.camera.value);
    const wrapping = this.wrappingOf({ x: x + offset.x, y: y + offset.y });
    this.change({ centre: [x + offset.x + wrapping.x, y + offset.y + wrapping.y] });
  }

  private change(part: Partial<Camera>): void {
    if (this.frame.value) this.ownCamera.value = { ...this.camera.value, ...part };
  }

  // Whether the frame's centre and scale are relative to the same thing as the camera's.
  private isComparable(frame: Frame): boolean {
    return cameraOf(frame).follow === this.camera.value.follow;
  }

  // Pixels of the stage for each pixel of the frame.
  private magnification(frame: Frame): number {
    const { width, height } = this.stage.value;
    const fit = Math.min(width / frame.width, height / frame.height);
    return fit * (this.isComparable(frame) ? this.usedZoom() / cameraOf(frame).zoom : 1);
  }

  // World units for each pixel of the stage.
  private unit(): number {
    const frame = this.frame.value;
    return frame ? frame.unitsPerPixel / this.magnification(frame) : 1;
  }

  private repeatedWorld(): Rect | undefined {
    const [x = 0, y = 0, width = 0, height = 0] = this.frame.value?.repeats ?? [];
    return width > 0 && height > 0 && !this.is3d.value ? { x, y, width, height } : undefined;
  }

  private leastZoom(): number {
    const [frame, world] = [this.frame.value, this.repeatedWorld()];
    if (!frame || !world) return LEAST_ZOOM;
    const right = turned({ x: 1, y: 0 }, this.camera.value.roll);
    const [cos, sin] = [Math.abs(right.x), Math.abs(right.y)];
    const worldsPerUnit = Math.max(
      (frame.width * cos + frame.height * sin) / world.width,
      (frame.width * sin + frame.height * cos) / world.height,
    );
    const worlds = worldsPerUnit * frame.unitsPerPixel * cameraOf(frame).zoom;
    return Math.min(worlds / MOST_WORLDS_ACROSS, 1);
  }

  // As the server will use it.
  private usedZoom(): number {
    return Math.max(this.camera.value.zoom || 1, this.leastZoom());
  }

  private stagePointOf({ x, y }: Point): Point {
    const [centre, middle, unit] = [this.centreOf(this.camera.value), this.middle(), this.unit()];
    const offset = turned({ x: x - centre.x, y: y - centre.y }, this.camera.value.roll);
    return { x: middle.x + offset.x / unit, y: middle.y + offset.y / unit };
  }

  // Of the copies of a point of the world, the one that is nearest to the stage's middle.
  private nearestPointOf({ x, y }: Point): Point {
    const [centre, world] = [this.centreOf(this.camera.value), this.repeatedWorld()];
    if (!world) return this.stagePointOf({ x, y });
    return this.stagePointOf({
      x: x - Math.round((x - centre.x) / world.width) * world.width,
      y: y - Math.round((y - centre.y) / world.height) * world.height,
    });
  }

  private centreOf({ centre }: Camera): Point {
    const [width = 0, height = 0] = this.world.value;
    return { x: centre[0] ?? width / 2, y: centre[1] ?? height / 2 };
  }
}
