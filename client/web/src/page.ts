// The viewer as a page of its own, which `throng web` serves.

import { readPlace, writePlace } from "./address";
import type { Channel, Host, Lane, Place, Receiver } from "./host";
import { recall, remember } from "./storage";
import { mount } from "./viewer";

// Safari refuses a page that rewrites its address too often.
const ADDRESS_REST_MS = 300;

function dial(lane: Lane, receiver: Receiver): Channel {
  const url = new URL(lane === "bulk" ? "socket?bulk" : "socket", location.href);
  url.protocol = url.protocol.replace("http", "ws");
  const socket = new WebSocket(url);
  const early: Uint8Array<ArrayBuffer>[] = [];
  socket.binaryType = "arraybuffer";
  socket.onopen = () => {
    for (const message of early.splice(0)) socket.send(message);
  };
  socket.onmessage = (event: MessageEvent<ArrayBuffer>) => {
    receiver.message(new Uint8Array(event.data));
  };
  socket.onclose = () => {
    receiver.closed(`cannot reach throng web at ${location.host}`);
  };
  return {
    send(message) {
      if (socket.readyState === WebSocket.CONNECTING) early.push(message);
      else socket.send(message);
    },
    close() {
      socket.close();
    },
  };
}

const fragment = new URLSearchParams(location.hash.slice(1));
const start = readPlace(fragment);
const watchToken = fragment.get("watch") ?? undefined;
// Such a token ends in the name of its simulation.
start.simulation ||= watchToken?.replace(/^[^.]*\.?/, "") ?? "";
// The owner's token leaves the address at once, since people show, copy and bookmark addresses.
// The browser keeps it instead, which also lets older tabs in again after the gateway's restart.
let unsavedToken = fragment.get("token") ?? undefined;
if (unsavedToken !== undefined) history.replaceState(null, "", writePlace(start, watchToken));

let addressTimer = 0;

const host: Host = {
  role: watchToken === undefined ? "owner" : "audience",
  start,
  patienceSeconds: 12,
  keyboard: document,
  dial,
  token: () => watchToken ?? unsavedToken ?? recall("token") ?? "",
  admitted() {
    if (watchToken === undefined && unsavedToken && remember("token", unsavedToken)) {
      unsavedToken = undefined;
    }
  },
  moved(place: Place) {
    document.title = place.simulation ? `${place.simulation} · Throng` : "Throng";
    clearTimeout(addressTimer);
    addressTimer = setTimeout(() => {
      history.replaceState(null, "", writePlace(place, watchToken));
    }, ADDRESS_REST_MS);
  },
  linkTo: (place, token) => new URL(writePlace(place, token), location.href).href,
};

// A link that differs only in its fragment does not load the page again by itself.
addEventListener("hashchange", () => {
  clearTimeout(addressTimer);
  location.reload();
});

const element = document.body.appendChild(document.createElement("div"));
Object.assign(element.style, { position: "fixed", inset: "0" });
mount(element, host);
