// Usage: node browser.js CHROMIUM
// Drives the page for the stream benchmark. Each line of input is one of the commands below with its
// arguments, between tabs. Each is answered by a line of "ok" and its results.
// Times are in milliseconds, on the page's own clock.

import { createInterface } from "node:readline";

import { chromium } from "playwright-core";

const PATIENCE_MS = 60_000;

// This runs in the page, ahead of the page's own script.
function keepRecord(patience) {
  const record = (window.record = { frames: [], inputs: [] });
  addEventListener("throng-frame", ({ detail: { step, commandId, width, height } }) => {
    record.frames.push({ time: performance.now(), step, commandId, width, height });
  });
  // An event is stamped when the browser gets it, so the wait for a busy page counts.
  for (const type of ["pointerdown", "pointerup", "keydown"]) {
    addEventListener(type, ({ timeStamp }) => record.inputs.push(timeStamp), { capture: true });
  }
  record.first = (wanted) =>
    new Promise((resolve, reject) => {
      const look = () => {
        const frame = record.frames.find(wanted);
        if (frame) resolve(frame);
        else addEventListener("throng-frame", look, { once: true });
      };
      look();
      setTimeout(reject, patience, new Error("no frame came"));
    });
}

const browser = await chromium.launch({
  executablePath: process.argv[2],
  args: ["--disable-quic"],
});
const pages = [];
let page;

const picture = () => page.getByRole("application", { name: "Picture" });

const commands = {
  /** In a new window with an empty cache. Gives the time to the first frame, and the bytes fetched. */
  async open(link, width, height) {
    page = await browser.newPage({ viewport: { width: Number(width), height: Number(height) } });
    pages.push(page);
    page.setDefaultTimeout(PATIENCE_MS);
    await page.addInitScript(keepRecord, PATIENCE_MS);
    await page.goto(link, { waitUntil: "commit" });
    return page.evaluate(async () => {
      const { time } = await window.record.first(() => true);
      return [time, performance.getEntries().reduce((sum, it) => sum + (it.transferSize ?? 0), 0)];
    });
  },

  async close() {
    await Promise.all(pages.splice(0).map((it) => it.close()));
  },

  /** Sizes the window so that the picture has this size, and puts the mouse in its middle. */
  async fit(...size) {
    const [width, height] = size.map(Number);
    // The bar of tools takes some of the room.
    await page.locator(".stage.tool").waitFor();
    const [outer, inner] = [page.viewportSize(), await picture().boundingBox()];
    await page.setViewportSize({
      width: Math.round(outer.width - inner.width + width),
      height: Math.round(outer.height - inner.height + height),
    });
    await page.evaluate(
      ([width, height]) => window.record.first((it) => it.width === width && it.height === height),
      [width, height],
    );
    await picture().hover();
  },

  /** How many each page has shown. */
  frames: () => Promise.all(pages.map((it) => it.evaluate(() => window.record.frames.length))),

  /** The page's nth command: a press if n is odd, or else a release. Gives the time to its frame. */
  async point(n) {
    await (n % 2 === 1 ? page.mouse.down() : page.mouse.up());
    return page.evaluate(async (id) => {
      const { time } = await window.record.first((it) => it.commandId === BigInt(id));
      return time - window.record.inputs.at(-1);
    }, n);
  },

  /** Gives a watch-only link. */
  async share() {
    await page.getByRole("button", { name: "Share" }).click();
    return page.getByRole("textbox", { name: "Watch-only link" }).inputValue();
  },

  /** Opens the editor, with the cursor after this text of the rules. */
  async edit(text) {
    await page.getByRole("button", { name: "Edit the model" }).click();
    await page.getByRole("textbox", { name: "rules.glsl" }).press("ControlOrMeta+f");
    await page.getByRole("textbox", { name: "Find" }).fill(text);
    for (const key of ["End", "Enter", "Escape", "ArrowRight"]) await page.keyboard.press(key);
  },

  key: (key) => page.keyboard.press(key),

  /** Gives the time from the last input to the first frame of a later step than this. */
  pass: (step) =>
    page.evaluate(async (step) => {
      const { time } = await window.record.first((it) => it.step > BigInt(step));
      return time - window.record.inputs.at(-1);
    }, step),
};

try {
  for await (const line of createInterface({ input: process.stdin })) {
    const [name, ...words] = line.split("\t");
    const results = await commands[name](...words);
    console.log(`ok ${[results].flat().join(" ")}`);
  }
} catch (error) {
  console.log(error.message);
  process.exitCode = 1;
} finally {
  await browser.close();
}
