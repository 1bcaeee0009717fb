// The page in a browser, and what a user does with it.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";

import { BEACONS, Pixels } from "./pixels.js";
import { becomes, eventually, nears, PATIENCE_MS } from "./waiting.js";

// Runs in the page.
function keepRecords() {
  window.framesShown = [];
  addEventListener("throng-frame", ({ detail: { step, width, height, lossless, settings } }) => {
    const codec = ["", "WebP", "H.264"][settings?.codec ?? 0];
    window.framesShown.push({ step: Number(step), width, height, lossless, codec });
  });
  addEventListener("securitypolicyviolation", ({ violatedDirective, blockedURI }) => {
    reportError(new Error(`${blockedURI} violates ${violatedDirective}`));
  });
}

export class Viewer {
  /** Errors, violations of the content security policy, and requests to other hosts. */
  faults = [];

  constructor(page) {
    this.page = page;
    this.stage = this.role("application", "Picture");
    page.setDefaultTimeout(PATIENCE_MS);
  }

  async load(url) {
    const note = (request) => {
      const { host, protocol } = new URL(request.url());
      if (protocol !== "blob:" && host !== new URL(url).host) this.faults.push(request.url());
    };
    this.page.on("request", note).on("websocket", note);
    this.page.on("pageerror", (error) => this.faults.push(error.stack));
    await this.page.addInitScript(keepRecords);
    await this.page.goto(url);
  }

  role(role, name) {
    return this.page.getByRole(role, { name, exact: true });
  }

  click(button) {
    return this.role("button", button).click();
  }

  pick(list, label) {
    return this.role("combobox", list).selectOption({ label });
  }

  async menu(item) {
    await this.click("Menu");
    await this.role("menuitem", item).click();
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** The entry beside a parameter's slider. */
  entry(label) {
    return this.role("textbox", `${label} value`);
  }

  async enter(label, text) {
    await this.entry(label).fill(String(text));
    await this.press("Enter");
  }

  /** Waits until that can be read on the page. */
  says(text) {
    return this.page.getByText(text).filter({ visible: true }).first().waitFor();
  }

  /** Waits for a message over the picture. */
  warns(pattern) {
    return eventually(async () => assert.match(await this.role("alert").innerText(), pattern));
  }

  linkIs(state) {
    return becomes(() => this.role("status", "Link").textContent(), state);
  }

  /** The parameters in the address's fragment. */
  address() {
    return Object.fromEntries(new URLSearchParams(new URL(this.page.url()).hash.slice(1)));
  }

  /** Waits until the page shows another simulation than "demo", and returns its name. */
  opened() {
    return eventually(async () => {
      const name = await this.role("combobox", "Simulation").inputValue();
      assert.notEqual(name, "demo");
      return name;
    });
  }

  async watchOnlyLink() {
    await this.click("Share");
    const link = await this.role("textbox", "Watch-only link").inputValue();
    await this.click("Close");
    return link;
  }

  /** All that were shown since the page loaded. */
  frames() {
    return this.page.evaluate(() => window.framesShown);
  }

  async frame() {
    return (await this.frames()).at(-1);
  }

  showsStep(step) {
    return becomes(async () => (await this.frame())?.step, step);
  }

  /** Waits until there is a picture, and the model's controls. */
  async isLive() {
    await this.role("region", "Parameters").waitFor({ state: "attached" });
    await eventually(async () => assert.ok(await this.frame(), "no frame was shown"));
  }

  /** What is on the screen where that element is. */
  async pixels(element = this.stage) {
    const [left, top, right, bottom] = await element.evaluate((it) => {
      const { left, top, right, bottom } = it.getBoundingClientRect();
      return [left, top, right, bottom].map((edge) => Math.round(edge * devicePixelRatio));
    });
    const screen = await this.page.screenshot({ caret: "initial" });
    return Pixels.of(this.page, screen, [left, top, right - left, bottom - top]);
  }

  /** The centre and radius of the disc of that colour, in the page's coordinates. */
  async disc(colour) {
    const [box, pixels] = [await this.stage.boundingBox(), await this.pixels()];
    const { centre, radius } = pixels.disc(colour);
    const scale = box.width / pixels.width;
    return {
      centre: [box.x + centre[0] * scale, box.y + centre[1] * scale],
      radius: radius * scale,
    };
  }

  showsDisc(colour, point) {
    return nears(async () => (await this.disc(colour)).centre, point, 2);
  }

  /** The centres of the inspector's rings. */
  rings() {
    return this.page.locator(".ring").evaluateAll((all) =>
      all.map((ring) => {
        const { x, y, width, height } = ring.getBoundingClientRect();
        return [x + width / 2, y + height / 2];
      }),
    );
  }

  /** Where a point of the beacons' world belongs on the page. At zoom 1 the world just fits. */
  async place([x, y], { centre = BEACONS.green, zoom = 1 } = {}) {
    const box = await this.stage.boundingBox();
    const scale = zoom * Math.min(box.width / BEACONS.world[0], box.height / BEACONS.world[1]);
    return [
      box.x + box.width / 2 + (x - centre[0]) * scale,
      box.y + box.height / 2 + (y - centre[1]) * scale,
    ];
  }

  middle() {
    return this.place(BEACONS.green);
  }

  async drag(from, to, button = "left") {
    const { mouse } = this.page;
    await mouse.move(...from);
    await mouse.down({ button });
    await mouse.move(...to, { steps: 4 });
    await mouse.up({ button });
  }

  /** Puts fingers on the first list of points, moves them through the others, and lifts them. */
  async touch(first, ...later) {
    const send = (type, points) => {
      const touchPoints = points.map(([x, y], id) => ({ x, y, id }));
      return this.#devTools("Input.dispatchTouchEvent", { type, touchPoints });
    };
    await send("touchStart", first);
    for (const points of later) await send("touchMove", points);
    await send("touchEnd", []);
  }

  /** Drags files and folders onto the picture, as from a file manager. */
  async drop(...files) {
    const [x, y] = await this.middle();
    const data = { items: [], files, dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"]) {
      await this.#devTools("Input.dispatchDragEvent", { type, x, y, data });
    }
  }

  /** Returns the file that the action downloads. */
  async download(action) {
    const [file] = await Promise.all([this.page.waitForEvent("download"), action()]);
    const path = await file.path();
    return { name: file.suggestedFilename(), path, bytes: await readFile(path) };
  }

  async #devTools(method, parameters) {
    this.session ??= await this.page.context().newCDPSession(this.page);
    await this.session.send(method, parameters);
  }
}
