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

export type Rect = Point & Size;

// The API's limits.
const LEAST_ZOOM = 0.01;
const MOST_ZOOM = 10_000;
const LEAST_PITCH = -112;
const MOST_PITCH = 68;

const DEGREES_PER_PIXEL = 0.3;

export function clamp(value: number, least: number, most: number): number {
  return Math.min(Math.max(value, least), most);
}

function cameraOf(frame?: Frame): Camera {
  const { centre = [], zoom = 1, yaw = 0, pitch = 0, follow = "" } = frame?.camera ?? {};
  return { centre, zoom, yaw, pitch, follow };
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

  /** Where on the stage the frame belongs. */
  readonly frameRect = computed<Rect | undefined>(() => {
    const frame = this.frame.value;
    if (!frame) return undefined;
    const width = frame.width * this.magnification(frame);
    const height = frame.height * this.magnification(frame);
    const taken = this.centreOf(cameraOf(frame));
    const middle = this.is3d.value ? this.middle() : this.stagePointOf(taken);
    return { x: middle.x - width / 2, y: middle.y - height / 2, width, height };
  });

  middle(): Point {
    return { x: this.stage.value.width / 2, y: this.stage.value.height / 2 };
  }

  /** 2D only. */
  worldAt({ x, y }: Point): Point {
    const [centre, middle, unit] = [this.centreOf(this.camera.value), this.middle(), this.unit()];
    return { x: centre.x + (x - middle.x) * unit, y: centre.y + (y - middle.y) * unit };
  }

  /** Shows all of one of the model's targets and moves with it, or else the whole world. */
  follow(target: string): void {
    this.ownCamera.value = { ...cameraOf(), follow: target };
  }

  /** In 2D the world point at `anchor` stays there. In 3D the middle of the picture does. */
  zoom(factor: number, anchor = this.middle()): void {
    const before = this.worldAt(anchor);
    this.change({ zoom: clamp((this.camera.value.zoom || 1) * factor, LEAST_ZOOM, MOST_ZOOM) });
    if (this.is3d.value) return;
    const after = this.worldAt(anchor);
    this.slide(before.x - after.x, before.y - after.y);
  }

  /** Pans in 2D and orbits in 3D, so that the world follows the pointer. */
  drag(movement: Point): void {
    if (!this.is3d.value) {
      this.pan(movement);
      return;
    }
    const { yaw, pitch } = this.camera.value;
    this.change({
      yaw: (yaw - movement.x * DEGREES_PER_PIXEL) % 360,
      pitch: clamp(pitch + movement.y * DEGREES_PER_PIXEL, LEAST_PITCH, MOST_PITCH),
    });
  }

  pan({ x, y }: Point): void {
    this.slide(-x * this.unit(), -y * this.unit());
  }

  // By world units, rightwards and downwards in the picture.
  private slide(right: number, down: number): void {
    const frame = this.frame.value;
    if (!frame || !this.isComparable(frame)) return;
    const flat = this.centreOf(this.camera.value);
    const own = this.camera.value.centre;
    // In 3D only the server knows where the middle of the world is.
    const start = !this.is3d.value ? [flat.x, flat.y] : own.length ? own : cameraOf(frame).centre;
    const along = (axis: number) =>
      right * (frame.right[axis] ?? 0) + down * (frame.down[axis] ?? 0);
    this.change({ centre: start.map((coordinate, axis) => coordinate + along(axis)) });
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
    return (
      fit * (this.isComparable(frame) ? (this.camera.value.zoom || 1) / cameraOf(frame).zoom : 1)
    );
  }

  // World units for each pixel of the stage.
  private unit(): number {
    const frame = this.frame.value;
    return frame ? frame.unitsPerPixel / this.magnification(frame) : 1;
  }

  private stagePointOf({ x, y }: Point): Point {
    const [centre, middle, unit] = [this.centreOf(this.camera.value), this.middle(), this.unit()];
    return { x: middle.x + (x - centre.x) / unit, y: middle.y + (y - centre.y) / unit };
  }

  private centreOf({ centre }: Camera): Point {
    const [width = 0, height = 0] = this.world.value;
    return { x: centre[0] ?? width / 2, y: centre[1] ?? height / 2 };
  }
}
