// Turns the coded data of a frame into images, with the browser's own decoders.

import { signal } from "@preact/signals";

import type { Strip } from "../api";

/** Some rows of a frame. Whoever draws it closes the image. */
export interface Band {
  image: ImageBitmap | VideoFrame;
  /** Rows at the top of the image to leave out. */
  margin: number;
  top: number;
  rows: number;
}

export async function decodeStrips(strips: Strip[]): Promise<Band[]> {
  const decode = async ({ webp, margin, top, rows }: Strip) => {
    const file = new Blob([webp as Uint8Array<ArrayBuffer>], { type: "image/webp" });
    return { image: await createImageBitmap(file), margin, top, rows };
  };
  return Promise.all(strips.map(decode));
}

// Some decoders hold a picture back until the next ones have come, which a live view cannot use.
const H264_PATIENCE_MS = 1500;
// Constrained Baseline at level 4.
const TYPICAL_H264 = "avc1.42c028";
const SEQUENCE_PARAMETER_SET = 7;

/** Whether to offer the server H.264. It turns false for good if the decoder lets us down. */
export const h264Works = signal(false);

// Only a secure context has WebCodecs.
if ("VideoDecoder" in globalThis) {
  void VideoDecoder.isConfigSupported({ codec: TYPICAL_H264, optimizeForLatency: true }).then(
    ({ supported }) => (h264Works.value = supported ?? false),
  );
}

/** The codec's name if this is a key frame, which opens with the parameters that give the name. */
function codecOfKeyFrame(unit: Uint8Array): string | undefined {
  const start = unit.indexOf(1) + 1;
  if (((unit[start] ?? 0) & 0x1f) !== SEQUENCE_PARAMETER_SET) return undefined;
  const profileAndLevel = [...unit.subarray(start + 1, start + 4)];
  return `avc1.${profileAndLevel.map((byte) => byte.toString(16).padStart(2, "0")).join("")}`;
}

/** For the frames of one stream, one at a time and in order. */
export class H264Decoder {
  private decoder?: VideoDecoder;
  private awaited?: { resolve(image: VideoFrame): void; reject(error: Error): void };
  private count = 0;

  async decode(pieces: Uint8Array[], rows: number): Promise<Band[]> {
    const data = new Uint8Array(pieces.reduce((sum, piece) => sum + piece.length, 0));
    pieces.reduce((at, piece) => (data.set(piece, at), at + piece.length), 0);
    const decoder = (this.decoder ??= new VideoDecoder({
      output: (image) => {
        if (this.awaited) this.awaited.resolve(image);
        else image.close();
      },
      error: (error) => this.awaited?.reject(error),
    }));

    let watchdog = 0;
    try {
      const image = await new Promise<VideoFrame>((resolve, reject) => {
        this.awaited = { resolve, reject };
        watchdog = setTimeout(reject, H264_PATIENCE_MS, new Error("the decoder holds frames back"));
        const codec = codecOfKeyFrame(data);
        if (codec) decoder.configure({ codec, optimizeForLatency: true });
        const type = codec ? "key" : "delta";
        decoder.decode(new EncodedVideoChunk({ type, data, timestamp: this.count++ }));
      });
      return [{ image, margin: 0, top: 0, rows }];
    } finally {
      clearTimeout(watchdog);
      this.awaited = undefined;
    }
  }

  close(): void {
    this.awaited?.reject(new Error("the stream has ended"));
    if (this.decoder?.state !== "closed") this.decoder?.close();
  }
}
