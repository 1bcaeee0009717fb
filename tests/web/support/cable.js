// A TCP relay on loopback, as an ssh tunnel is, that can be cut or frozen.

import { once } from "node:events";
import { connect, createServer } from "node:net";

export class Cable {
  #sockets = new Set();
  #isCut = false;

  /** Leads to HOST:PORT. */
  static async to(address) {
    const cable = new Cable();
    const [host, port] = address.split(":");
    cable.listener = createServer((near) => {
      if (cable.#isCut) near.destroy();
      else cable.#join(near, connect(Number(port), host));
    });
    await once(cable.listener.listen(0, "127.0.0.1"), "listening");
    cable.address = `127.0.0.1:${cable.listener.address().port}`;
    return cable;
  }

  /** Closes every connection, and new ones too until it is mended. */
  cut() {
    this.#isCut = true;
    for (const socket of this.#sockets) socket.destroy();
  }

  mend() {
    this.#isCut = false;
  }

  /** The present connections fall silent for good, as after a laptop's sleep. */
  freeze() {
    for (const socket of this.#sockets) socket.unpipe().pause();
  }

  close() {
    this.cut();
    this.listener.close();
  }

  #join(near, far) {
    for (const socket of [near, far]) {
      const other = socket === near ? far : near;
      this.#sockets.add(socket);
      socket.setNoDelay().pipe(other);
      socket.on("error", () => other.destroy());
      socket.on("close", () => this.#sockets.delete(socket));
    }
  }
}
