// What the tests of a suite share: a server, `throng web` and a browser.

import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, before, describe, it } from "node:test";

import { chromium } from "playwright-core";

import { Gateway, Server } from "./programs.js";
import { Viewer } from "./viewer.js";

export const BROWSER_OPTIONS = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-gpu",
  "--disable-quic",
  "--disable-sync",
  "--no-first-run",
];
const LAPTOP = { viewport: { width: 960, height: 540 } };
export const PHONE = { viewport: { width: 360, height: 640 }, isMobile: true, hasTouch: true };

/** What one test has to hand. It starts on a server that has no simulation. */
class Rig {
  #viewers = [];
  #undoings = [];

  constructor(shared) {
    Object.assign(this, shared);
    this.folder = mkdtempSync(join(tmpdir(), "throng-web-"));
    this.atEnd(() => rm(this.folder, { recursive: true, maxRetries: 10 }));
  }

  /** The latest is done first. */
  atEnd(undo) {
    this.#undoings.unshift(undo);
  }

  /** A path in the test's own folder. */
  path(name) {
    return join(this.folder, name);
  }

  write(name, contents) {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), contents);
    return this.path(name);
  }

  /** The test goes on with a server and a gateway of its own, which it may stop. */
  async ownServer(...options) {
    const [server, gateway] = ([this.server, this.gateway] = [new Server(options), new Gateway()]);
    this.atEnd(() => Promise.all([gateway.running?.stop(), server.stop()]));
    await server.start();
    await gateway.start(server);
  }

  /** Opens a link in a browser's window that has never been used, unless `page` is given. */
  async visit(url, { page, prepare, ...device } = {}) {
    if (!page) {
      const context = await this.browser.newContext({ ...LAPTOP, ...device });
      this.atEnd(() => context.close());
      page = await context.newPage();
    }
    if (prepare) await page.addInitScript(prepare);
    const viewer = new Viewer(page);
    this.#viewers.push(viewer);
    await viewer.load(url);
    return viewer;
  }

  /** Creates the simulation "demo", paused, and opens the owner's link to it. */
  async show({ model = "beacons", set = [], url = this.gateway.url, ...options } = {}) {
    const values = set.flatMap((value) => ["--set", value]);
    await this.server.throng("create", model, "--name", "demo", ...values);
    const viewer = await this.visit(`${url}&simulation=demo`, options);
    await viewer.isLive();
    return viewer;
  }

  /** What the server says of a simulation. */
  state(name = "demo") {
    return this.server.json("get", name);
  }

  /** Returns the function that reads one of the parameters of "demo" from the server. */
  parameter(key) {
    return async () => (await this.state()).params[key];
  }

  faults() {
    return this.#viewers.flatMap(({ faults }) => faults);
  }

  async finish() {
    for (const undo of this.#undoings) await undo();
  }
}

/** `define` gets the function that defines a test. Any fault of any page fails that test. */
export function suite(title, define) {
  describe(title, () => {
    const [server, gateway] = [new Server(["--allow-model-upload"]), new Gateway()];
    let browser;
    before(async () => {
      await server.start();
      await gateway.start(server);
      const executablePath = process.env.THRONG_BROWSER;
      browser = await chromium.launch({ executablePath, args: BROWSER_OPTIONS });
    });
    after(() => Promise.all([browser?.close(), gateway.running?.stop(), server.stop()]));

    define((name, body) =>
      it(name, async () => {
        const rig = new Rig({ server, gateway, browser });
        try {
          await body(rig);
          assert.deepEqual(rig.faults(), []);
        } finally {
          await rig.finish();
          for (const left of await server.names()) await server.throng("delete", left);
        }
      }));
  });
}
