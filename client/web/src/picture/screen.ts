// The canvas that frames are drawn on, and the view that the server is asked for.

import { computed, effect, signal } from "@preact/signals";

import { Codec, type Frame } from "../api";
import type { Place, Size } from "../host";
import { h264Works } from "../link/decoders";
import type { Server } from "../link/server";
import type { Screen, ShownSimulation } from "../link/shown_simulation";
import type { Picture, View } from "../link/watch";
import { clamp, Viewport } from "./viewport";

const LONGEST_SIDE = 8192;
// A software device draws on the same cores that simulate and encode.
const SOFTWARE_PIXELS = 1280 * 720;
const AUDIENCE_PIXELS = 1920 * 1080;
const THRIFTY_FRAME_RATE = 30;
// A script pauses between its steps, which must not cost a full-size frame each.
const STILL_AFTER_MS = 500;
// An H.264 frame builds on those that one viewer happens to have had, and each further quality or
// scale is a further encoding. So a watcher who cannot keep up gets fewer frames instead.
const AUDIENCE_PINS = { codec: Codec.WEBP, quality: 80, scale: 1 };

function scaled({ width, height }: Size, factor: number): Size {
  const side = (length: number) => clamp(Math.round(length * factor), 1, LONGEST_SIDE);
  return { width: side(width), height: side(height) };
}

function factorFor({ width, height }: Size, pixels: number): number {
  return Math.sqrt(pixels / (width * height));
}

export class CanvasScreen implements Screen {
  readonly canvas = document.createElement("canvas");
  readonly viewport = new Viewport();
  /** The stage's size in the display's own pixels, once it has come to rest. */
  readonly pixels = signal<Size>();
  /** Since the start, for rates. */
  readonly totals = { frames: 0, bytes: 0 };

  // An audience that keeps to its link asks for the same frames, so the server encodes them once.
  readonly view = computed<View | undefined>(() => {
    const camera = this.viewport.ownCamera.value;
    if (this.start.size && camera === this.start.camera) {
      return { ...this.start.size, camera, frameRate: THRIFTY_FRAME_RATE, pins: AUDIENCE_PINS };
    }
    const size = this.fullSize.value;
    if (!size) return undefined;
    const software = this.server.software.value;
    const thrifty = software && !this.standsStill.value;
    return {
      ...scaled(size, thrifty ? Math.min(1, factorFor(size, SOFTWARE_PIXELS)) : 1),
      camera,
      frameRate: software ? THRIFTY_FRAME_RATE : 0,
      codecs: h264Works.value ? [Codec.WEBP, Codec.H264] : [Codec.WEBP],
    };
  });

  readonly fullSize = computed(() => {
    const size = this.pixels.value;
    return size && scaled(size, Math.min(1, LONGEST_SIDE / Math.max(size.width, size.height)));
  });

  private readonly standsStill = signal(false);

  constructor(
    private readonly start: Place,
    private readonly server: Server,
    private readonly simulation: ShownSimulation,
  ) {}

  /** Notices when the simulation rests, until the function that it returns is called. */
  run(): () => void {
    let hasMoved = false;
    const rests = computed(
      () => this.simulation.simulation.value && !this.simulation.advancing.value,
    );
    return effect(() => {
      hasMoved ||= rests.value === false;
      this.standsStill.value = !!rests.value && !hasMoved;
      if (!rests.value) return;
      const timer = setTimeout(() => (this.standsStill.value = true), STILL_AFTER_MS);
      return () => clearTimeout(timer);
    });
  }

  /** The size for a watch-only link: the shape of what is shown, without empty margins. */
  audienceSize(): Size {
    const [width = 1, height = 1] = this.viewport.world.value;
    const { zoom, roll } = this.viewport.camera.value;
    const whole = !this.viewport.is3d.value && zoom <= 1 && roll === 0;
    const shape = whole
      ? { width: clamp(width / height, 1 / 3, 3), height: 1 }
      : this.viewport.stage.value;
    const pixels = this.server.software.value ? SOFTWARE_PIXELS : AUDIENCE_PIXELS;
    return scaled(shape, factorFor(shape, pixels));
  }

  draw({ frame, bands, bytes }: Picture): void {
    const { canvas } = this;
    const width = frame.codedWidth;
    if (canvas.width !== width) canvas.width = width;
    if (canvas.height !== frame.codedHeight) canvas.height = frame.codedHeight;
    const context = canvas.getContext("2d", { alpha: false });
    for (const { image, margin, top, rows } of bands) {
      context?.drawImage(image, 0, margin, width, rows, 0, top, width, rows);
    }
    this.totals.bytes += bytes;
    this.viewport.frame.value = frame;
  }

  /** The event lets a script measure the stream, as the benchmark does. */
  shown(frame: Frame): void {
    ++this.totals.frames;
    const event = { detail: frame, bubbles: true, composed: true };
    this.canvas.dispatchEvent(new CustomEvent("throng-frame", event));
  }

  retreat(): boolean {
    const had = this.viewport.ownCamera.value !== undefined;
    this.viewport.ownCamera.value = undefined;
    return had;
  }
}
