// One Watch call: views, commands and acks go out, and frames are decoded as they come in.
// docs/streaming.md describes the exchange.

import { fromBinary, type MessageInitShape } from "@bufbuild/protobuf";

import {
  type CommandSchema,
  type Frame,
  rpc,
  type ViewSchema,
  WatchRequestSchema,
  type WatchResponse,
  WatchResponseSchema,
} from "../api";
import { encode } from "./calls";
import { type Band, decodeStrips, H264Decoder, h264Works } from "./decoders";
import type { Call, Relay } from "./relay";

export type View = MessageInitShape<typeof ViewSchema>;
export type Command = MessageInitShape<typeof CommandSchema>;

export interface Picture {
  frame: Frame;
  bands: Band[];
  bytes: number;
}

export interface WatchHandlers {
  /** Everything but frames. */
  news(response: WatchResponse): void;
  /** Draws it. Its images are closed afterwards. */
  draw(picture: Picture): void;
  /** The browser is about to put that frame on the screen. */
  shown(frame: Frame): void;
}

// The acks are what paces frames. This is only so wide that it never does.
const CREDIT = 256;

export class Watch {
  private readonly call: Call;
  private readonly h264 = new H264Decoder();
  private lastCommand = 0n;
  private parts: Frame[] = [];
  private decoding = Promise.resolve();
  private failure?: unknown;
  private nextAck = 0;

  constructor(
    relay: Relay,
    name: string,
    view: View,
    private readonly handlers: WatchHandlers,
  ) {
    const message = encode(WatchRequestSchema, { name, view });
    this.call = relay.open({ method: rpc.watch.name, message }, CREDIT);
  }

  /** Lasts until the call ends, and throws why it did. */
  async run(): Promise<void> {
    try {
      for await (const bytes of this.call.responses()) {
        const response = fromBinary(WatchResponseSchema, bytes);
        if (response.news.case === "frame") this.collect(response.news.value);
        else this.handlers.news(response);
      }
    } catch (error) {
      throw this.failure ?? error;
    } finally {
      this.h264.close();
      cancelAnimationFrame(this.nextAck);
    }
  }

  close(): void {
    this.call.cancel();
  }

  setView(view: View): void {
    this.send({ view });
  }

  /** Returns the command's id. */
  command(command: Command): bigint {
    this.send({ command, commandId: ++this.lastCommand });
    return this.lastCommand;
  }

  private send(request: MessageInitShape<typeof WatchRequestSchema>): void {
    this.call.send({ message: encode(WatchRequestSchema, request) });
  }

  private collect(part: Frame): void {
    // The server abandons a lossless frame when the picture changes.
    if (part.sequence !== this.parts[0]?.sequence) this.parts = [];
    this.parts.push(part);
    if (!part.complete) return;
    const parts = this.parts.splice(0);
    const arrived = performance.now();
    this.decoding = this.decoding
      .then(() => this.present(part, parts, arrived))
      .catch((error: unknown) => {
        this.failure = error;
        this.close();
      });
  }

  private async present(frame: Frame, parts: Frame[], arrived: number): Promise<void> {
    const began = performance.now();
    const strips = parts.flatMap((part) => part.strips);
    const pieces = parts.map((part) => part.h264);
    const bands = await (strips.length > 0 ? decodeStrips(strips) : this.decodeH264(frame, pieces));
    const coded = [...pieces, ...strips.map((strip) => strip.webp)];
    const bytes = coded.reduce((sum, data) => sum + data.length, 0);
    if (bands.length > 0 && !this.call.ended) this.handlers.draw({ frame, bands, bytes });
    for (const { image } of bands) image.close();
    if (this.call.ended) return;

    const decodeMilliseconds = performance.now() - began;
    // An ack covers the frames before it. A browser that paints nothing gets no more.
    cancelAnimationFrame(this.nextAck);
    this.nextAck = requestAnimationFrame(() => {
      const heldMilliseconds = performance.now() - arrived;
      this.send({ ack: frame.sequence, decodeMilliseconds, heldMilliseconds });
      if (bands.length > 0) this.handlers.shown(frame);
    });
  }

  // After a failure the view lists only WebP, and the frames still under way are skipped.
  private async decodeH264(frame: Frame, pieces: Uint8Array[]): Promise<Band[]> {
    if (!h264Works.value || this.call.ended) return [];
    return this.h264.decode(pieces, frame.codedHeight).catch(() => {
      if (!this.call.ended) h264Works.value = false;
      return [];
    });
  }
}
