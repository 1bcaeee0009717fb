// What differs between the viewer as a page of its own (page.ts) and in a notebook (widget.ts).

import type { ReadonlySignal } from "@preact/signals";

/** Frames and small calls take one channel, and transfers another, so that they delay nothing. */
export type Lane = "control" | "bulk";

/** Carries the messages of relay.proto to a relay. It may be used as soon as it is dialled. */
export interface Channel {
  send(message: Uint8Array<ArrayBuffer>): void;
  close(): void;
}

export interface Receiver {
  message(bytes: Uint8Array): void;
  closed(reason: string): void;
}

export interface Camera {
  centre: number[];
  zoom: number;
  yaw: number;
  pitch: number;
  roll: number;
  follow: string;
}

export interface Size {
  width: number;
  height: number;
}

/** What a link names. */
export interface Place {
  /** Empty for whichever the server has. */
  simulation: string;
  /** Left out, it is the scene's. */
  camera?: Camera;
  /** The size of an audience's frames. Those who ask for the same share one encoding. */
  size?: Size;
}

export interface Host {
  /**
   * The owner can switch between simulations, start new ones and edit models. An audience and a
   * notebook stay with the simulation of `start`.
   */
  role: "owner" | "audience" | "notebook";
  start: Place;
  /** Whether to begin with the picture alone. */
  bare?: boolean;
  /** How long the relay may be silent before the link counts as lost. */
  patienceSeconds: number;
  /** Whether the host shows something else in its place. The viewer then rests, as when hidden. */
  covered?: ReadonlySignal<boolean>;
  /** Where shortcuts are heard. */
  keyboard: EventTarget;

  dial(lane: Lane, receiver: Receiver): Channel;
  token(): string;
  /** The relay has accepted that token. */
  admitted?(): void;
  /** The user has moved to this place. */
  moved?(place: Place): void;
  /** The address of a place: for the owner, or with a token that only watches. */
  linkTo?(place: Place, watchToken?: string): string;
}
