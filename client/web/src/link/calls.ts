// The API's calls, with their types, on top of a relay.

import {
  create,
  type DescMessage,
  fromBinary,
  type MessageInitShape,
  type MessageShape,
  toBinary,
} from "@bufbuild/protobuf";

import type { Call, Relay } from "./relay";

interface Method<Input extends DescMessage, Output extends DescMessage> {
  name: string;
  input: Input;
  output: Output;
}

// For a response and the call's end, with no need to grant more.
const UNARY_CREDIT = 3;

// An upload's pieces grow while that takes no longer, so that they fill a link but do not queue.
const LEAST_PIECE_BYTES = 64 << 10;
const MOST_PIECE_BYTES = 1 << 20;
const MOST_QUEUEING_MS = 80;

export function encode<Schema extends DescMessage>(
  schema: Schema,
  fields: MessageInitShape<Schema>,
): Uint8Array {
  return toBinary(schema, create(schema, fields));
}

async function onlyResponse(call: Call): Promise<Uint8Array> {
  let response: Uint8Array = new Uint8Array();
  for await (response of call.responses());
  return response;
}

/** All of these throw CallError. */
export class Calls {
  constructor(readonly relay: Relay) {}

  async call<Input extends DescMessage, Output extends DescMessage>(
    method: Method<Input, Output>,
    request: MessageInitShape<Input>,
  ): Promise<MessageShape<Output>> {
    const opening = { method: method.name, message: encode(method.input, request), last: true };
    return fromBinary(method.output, await onlyResponse(this.relay.open(opening, UNARY_CREDIT)));
  }

  async *download<Input extends DescMessage, Output extends DescMessage>(
    method: Method<Input, Output>,
    request: MessageInitShape<Input>,
  ): AsyncGenerator<MessageShape<Output>> {
    const opening = { method: method.name, message: encode(method.input, request), last: true };
    for await (const bytes of this.relay.open(opening, 1).responses()) {
      yield fromBinary(method.output, bytes);
    }
  }

  /** Sends `first`, and then the file as the `data` of further requests. */
  async upload<Input extends DescMessage, Output extends DescMessage>(
    method: Method<Input, Output>,
    first: MessageInitShape<Input>,
    file: Blob,
  ): Promise<MessageShape<Output>> {
    const opening = { method: method.name, message: encode(method.input, first) };
    const call = this.relay.open(opening, UNARY_CREDIT);
    try {
      let size = LEAST_PIECE_BYTES;
      let quickest = Infinity;
      for (let sent = 0; sent < file.size && !call.ended;) {
        const data = new Uint8Array(await file.slice(sent, sent + size).arrayBuffer());
        const began = performance.now();
        await call.sendAndWait(encode<DescMessage>(method.input, { data }));
        const taken = performance.now() - began;
        sent += size;
        quickest = Math.min(quickest, taken);
        if (taken - quickest < MOST_QUEUEING_MS / 2) size = Math.min(2 * size, MOST_PIECE_BYTES);
        if (taken - quickest > MOST_QUEUEING_MS) size = Math.max(size / 2, LEAST_PIECE_BYTES);
      }
      call.send({ last: true });
      return fromBinary(method.output, await onlyResponse(call));
    } finally {
      // The server must not take part of a file for the whole.
      call.cancel();
    }
  }

  /** A token that can watch this simulation, and do nothing else. */
  async watchToken(simulation: string): Promise<string> {
    const call = this.relay.open({ share: simulation }, UNARY_CREDIT);
    return new TextDecoder().decode(await onlyResponse(call));
  }
}

/** Joins the pieces of a download. */
export async function blobOf(pieces: AsyncIterable<{ data: Uint8Array }>): Promise<Blob> {
  const parts: Blob[] = [];
  // A browser may keep a blob on disk, so a large file need not fit into the page's memory.
  for await (const { data } of pieces) parts.push(new Blob([data.slice()]));
  return new Blob(parts);
}
