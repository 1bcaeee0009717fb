// One output's exchange with the kernel. What the kernel sends reaches every output of the widget,
// in every browser, so channels have random names.

import type { Channel, Receiver } from "../host";

type ToKernel =
  // This output is there, or has been taken away. The kernel answers either by calling the roll.
  | { kind: "shown" | "removed" }
  // Answers the roll.
  | { kind: "present"; channels: string[] }
  // With a Camera, unless it is the scene's.
  | { kind: "framing"; size: [number, number] }
  // Data comes with a RelayRequest.
  | { kind: "open" | "data" | "close"; channel: string };

type FromKernel =
  | { kind: "roll" }
  // With a WebP file. The kernel is too busy to listen, until it next calls the roll.
  | { kind: "picture"; step: number }
  // Data comes with a RelayResponse.
  | { kind: "data" | "close"; channel: string };

type Listener = (message: FromKernel, buffers: DataView<ArrayBuffer>[]) => void;

interface State {
  _name: string;
  _height: number;
  _camera: DataView | null;
  _controls: boolean;
  _still_id: string;
}

/** As much of anywidget's model as is used. */
export interface Model {
  get<Key extends keyof State>(key: Key): State[Key];
  on(event: "msg:custom", listener: Listener): void;
  off(event: "msg:custom", listener: Listener): void;
  send(message: ToKernel, callbacks: undefined, buffers: ArrayBuffer[]): void;
}

export interface KernelNews {
  listening(): void;
  busy(picture: Blob, step: number): void;
  /** It may be busy in code that stops its other threads, or it may have ended. */
  silent(): void;
}

const SILENCE_MS = 2500;

export class KernelLink {
  private readonly receivers = new Map<string, Receiver>();
  private silenceTimer?: number;
  private busy = false;

  constructor(
    private readonly model: Model,
    private readonly news: KernelNews,
  ) {
    model.on("msg:custom", this.receive);
    this.post({ kind: "shown" });
  }

  close(): void {
    clearTimeout(this.silenceTimer);
    this.model.off("msg:custom", this.receive);
    this.post({ kind: "removed" });
  }

  post(message: ToKernel, data?: Uint8Array): void {
    try {
      // Some front ends send the whole of the buffer that an array is a part of.
      this.model.send(message, undefined, data ? [data.slice().buffer] : []);
    } catch {
      // JupyterLab throws once the kernel has restarted or the notebook is closed. That is silence.
    }
  }

  dial(receiver: Receiver): Channel {
    const channel = crypto.getRandomValues(new Uint32Array(2)).join("-");
    this.receivers.set(channel, receiver);
    this.post({ kind: "open", channel });
    return {
      send: (data) => {
        this.post({ kind: "data", channel }, data);
        this.expectNews();
      },
      close: () => {
        if (this.receivers.delete(channel)) this.post({ kind: "close", channel });
      },
    };
  }

  // Not every request has an answer, so it asks for the roll before it calls the kernel silent.
  private expectNews(): void {
    if (this.busy) return;
    this.silenceTimer ??= setTimeout(() => {
      this.post({ kind: "shown" });
      this.silenceTimer = setTimeout(() => this.news.silent(), SILENCE_MS);
    }, SILENCE_MS);
  }

  private readonly receive: Listener = (message, [buffer]) => {
    clearTimeout(this.silenceTimer);
    this.silenceTimer = undefined;
    const data = buffer && new Uint8Array(buffer.buffer, buffer.byteOffset, buffer.byteLength);
    if (message.kind === "roll") {
      this.busy = false;
      this.post({ kind: "present", channels: [...this.receivers.keys()] });
      this.news.listening();
    } else if (message.kind === "picture") {
      this.busy = true;
      if (data) this.news.busy(new Blob([data], { type: "image/webp" }), message.step);
    } else if (message.kind === "data") {
      if (data) this.receivers.get(message.channel)?.message(data);
    } else {
      const receiver = this.receivers.get(message.channel);
      this.receivers.delete(message.channel);
      receiver?.closed("the kernel has closed the view's channel");
    }
  };
}
