// Calls over one channel to a relay, as relay.proto describes them.

import { create, fromBinary, type MessageInitShape, toBinary } from "@bufbuild/protobuf";

import { RelayRequestSchema, type RelayResponse, RelayResponseSchema } from "../api";
import type { Channel, Host, Lane } from "../host";

type Request = Omit<MessageInitShape<typeof RelayRequestSchema>, "$typeName">;

/** The status codes of gRPC that the page tells apart. */
export const Code = {
  cancelled: 1,
  invalid: 3,
  notFound: 5,
  exists: 6,
  denied: 7,
  unavailable: 14,
  unauthenticated: 16,
} as const;

export class CallError extends Error {
  constructor(
    readonly code: number,
    reason: string,
    /** A ReadingAdvice. */
    readonly advice?: Uint8Array,
  ) {
    super(reason);
  }
}

export function hasCode(error: unknown, ...codes: number[]): error is CallError {
  return error instanceof CallError && codes.includes(error.code);
}

export class Call {
  private readonly arrived: Uint8Array[] = [];
  private unconfirmed = false;
  private ending?: CallError | "done";
  private wake?: () => void;

  constructor(
    private readonly post: (request: Request) => void,
    private readonly credit: number,
    private readonly forget: () => void,
  ) {}

  get ended(): boolean {
    return this.ending !== undefined;
  }

  send(request: Request): void {
    if (!this.ended) this.post(request);
  }

  /** Waits until the server has taken the message, or the call has ended. */
  async sendAndWait(message: Uint8Array): Promise<void> {
    this.unconfirmed = true;
    this.send({ message, confirm: true });
    await this.until(() => !this.unconfirmed);
  }

  /** Throws CallError. Leaving early cancels the call. */
  async *responses(): AsyncGenerator<Uint8Array> {
    try {
      for (let used = 1; ; ++used) {
        await this.until(() => this.arrived.length > 0);
        const message = this.arrived.shift();
        if (!message) break;
        if (2 * used >= this.credit) {
          this.send({ credit: used });
          used = 0;
        }
        yield message;
      }
      if (this.ending instanceof CallError) throw this.ending;
    } finally {
      this.cancel();
    }
  }

  cancel(): void {
    this.send({ cancel: true });
    this.arrived.length = 0;
    this.end(new CallError(Code.cancelled, "the call was cancelled"));
  }

  take({ message, taken, end }: RelayResponse): void {
    if (message) this.arrived.push(message);
    if (taken) this.unconfirmed = false;
    if (end) this.end(end.code === 0 ? "done" : new CallError(end.code, end.reason, end.advice));
    this.wake?.();
  }

  end(ending: CallError | "done"): void {
    if (this.ended) return;
    this.ending = ending;
    this.forget();
    this.wake?.();
  }

  private async until(condition: () => boolean): Promise<void> {
    while (!condition() && !this.ended) await new Promise<void>((wake) => (this.wake = wake));
  }
}

/** It dials when a call needs it, so it outlives any one channel. */
export class Relay {
  /** When the relay last sent anything, by performance.now(). */
  heardAt = 0;
  private channel?: Channel;
  private readonly calls = new Map<number, Call>();
  private lastCall = 0;

  constructor(
    private readonly host: Host,
    private readonly lane: Lane,
    private readonly onLoss?: (error: CallError) => void,
  ) {}

  /** At most `credit` responses are under way at a time. */
  open(opening: Request, credit: number): Call {
    const token = this.channel ? "" : this.host.token();
    const channel = (this.channel ??= this.dial());
    const number = ++this.lastCall;
    const post = (request: Request) => {
      const whole = Object.assign(create(RelayRequestSchema), request, { call: number });
      channel.send(toBinary(RelayRequestSchema, whole));
    };
    // The token travels alone, because a relay reads little from a stranger.
    if (number === 1)
      channel.send(toBinary(RelayRequestSchema, create(RelayRequestSchema, { token })));
    const call = new Call(post, credit, () => this.calls.delete(number));
    this.calls.set(number, call);
    call.send({ ...opening, credit });
    return call;
  }

  /** Closes the channel, and ends every call with this error. */
  drop(error: CallError): void {
    const channel = this.channel;
    this.channel = undefined;
    this.lastCall = 0;
    channel?.close();
    for (const call of [...this.calls.values()]) call.end(error);
  }

  private dial(): Channel {
    const lose = (code: number, reason: string) => {
      const error = new CallError(code, reason);
      this.drop(error);
      this.onLoss?.(error);
    };
    const channel = this.host.dial(this.lane, {
      message: (bytes) => {
        if (this.channel !== channel) return;
        this.heardAt = performance.now();
        const response = fromBinary(RelayResponseSchema, bytes);
        if (response.call === 0 && response.end) lose(response.end.code, response.end.reason);
        else this.calls.get(response.call)?.take(response);
      },
      closed: (reason) => {
        if (this.channel === channel) lose(Code.unavailable, reason);
      },
    });
    return channel;
  }
}
