// simulation.view() in JupyterLab, for scripts/check-python. It is one sitting, so the tests build on
// each other. THRONG_PYTHON has JupyterLab and the package, and THRONG_BROWSER is Chromium.

import assert from "node:assert/strict";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";

import { chromium } from "playwright-core";

import { Jupyter, PATIENCE_MS, until } from "./jupyter.js";

const loopOn = (simulation) => `while not Path("stop").exists():\n    ${simulation}.step(2)`;
const CELLS = {
  view: `import throng
from pathlib import Path
client = throng.connect()
flock = client.create("vicsek", name="flock")
flock.view(height=420, camera=throng.Camera(zoom=2))`,
  loop: loopOn("flock"),
  temporary: `client.create("vicsek").view(height=200, controls=False)`,
  together: `other = client.create("vicsek")\ndisplay(other.view(height=200))\n${loopOn("other")}`,
};

const jupyter = new Jupyter();
let browser, page;

const flock = () => jupyter.throng("get", "flock");
const cell = (name, tab = page) => tab.locator(".jp-Cell").nth(Object.keys(CELLS).indexOf(name));
const stage = (name, tab) => cell(name, tab).locator(".stage");
const press = (name) => cell("view").getByRole("button", { name, exact: true }).click();

async function open(workspace) {
  const tab = await browser.newPage({ viewport: { width: 1400, height: 1300 } });
  tab.setDefaultTimeout(PATIENCE_MS);
  await tab.goto(jupyter.url.replace("/lab/", `/lab/workspaces/${workspace}/`));
  await tab.getByText("| Idle").waitFor();
  return tab;
}

async function run(name) {
  await cell(name).locator(".cm-content").click();
  await page.keyboard.press("Control+Enter");
}

/** Saves from within the view, and returns the file once it has this text. */
async function save(text) {
  await stage("view").press("Control+s");
  const read = () => readFileSync(join(jupyter.folder, "test.ipynb"), "utf8");
  return until(() => read().includes(text) && read());
}

async function whileRunning(name, check) {
  const stop = join(jupyter.folder, "stop");
  rmSync(stop, { force: true });
  await run(name);
  try {
    await check();
  } finally {
    writeFileSync(stop, "");
  }
  await cell(name).locator(".jp-InputPrompt", { hasText: /\d/ }).waitFor();
}

/** Waits for more different pictures than the stream can have had under way. */
async function seeMotion(name, tab = page) {
  await stage(name, tab).waitFor();
  const seen = new Set();
  await until(async () => {
    // The top of the stage has no text over it.
    const clip = { ...(await stage(name, tab).boundingBox()), height: 100 };
    return seen.add((await tab.screenshot({ clip })).toString("base64")).size > 8;
  });
}

describe("a view in JupyterLab", () => {
  before(async () => {
    await jupyter.start(Object.values(CELLS));
    const args = [
      ...["--disable-background-networking", "--disable-component-update", "--disable-sync"],
      ...["--disable-quic", "--no-first-run"],
    ];
    browser = await chromium.launch({ executablePath: process.env.THRONG_BROWSER, args });
    page = await open("first");
  });
  after(async () => {
    await browser?.close();
    await jupyter.stop();
  });

  test("plays, in place of its still", async () => {
    await run("view");
    await press("Play");
    await seeMotion("view");
    assert.equal(await cell("view").locator(".throng-still").isVisible(), false);
    await press("Pause");
    await until(() => flock().state === "paused");
  });

  test("sets a parameter", async () => {
    const entry = cell("view").getByLabel(/^noise value/i);
    await entry.fill("1.25");
    await entry.press("Enter");
    await until(() => flock().params.noise === 1.25);
  });

  test("keeps its keys and its right button from the notebook", async () => {
    const { step } = flock();
    await stage("view").click({ button: "right" });
    assert.equal(await page.locator(".lm-Menu").count(), 0);
    // To the notebook these would add a cell, delete one and cut one. To the view, S is a step.
    for (const key of ["b", "d", "d", "x", "s"]) await page.keyboard.press(key);
    await until(() => flock().step === step + 1);
    assert.equal(await page.locator(".jp-Cell").count(), Object.keys(CELLS).length);
  });

  test("moves while a cell runs, and takes commands again afterwards", async () => {
    await whileRunning("loop", async () => {
      await seeMotion("view");
      assert.equal(await cell("view").locator(".state").textContent(), "Connected");
    });
    const { step } = flock();
    await press("Step");
    await until(() => flock().step === step + 1);
  });

  test("shows in a second browser, whose calls end when it closes", async () => {
    await save("throng-still");
    const second = await open("second");
    await press("Play");
    await Promise.all([seeMotion("view"), seeMotion("view", second)]);
    await press("Pause");
    await until(async () => (await jupyter.count("views")) === 2);
    await second.close();
    await until(async () => (await jupyter.count("views")) === 1);
  });

  test("keeps a temporary simulation until its output is replaced", async () => {
    const temporaries = () => jupyter.throng("list").filter((it) => it.name !== "flock");
    await run("temporary");
    await stage("temporary").locator("canvas").waitFor();
    const [first] = temporaries();
    await run("temporary");
    await until(() => temporaries().length === 1 && temporaries()[0].name !== first.name);
    await until(async () => (await jupyter.count("views")) === 2);
  });

  test("moves in the cell that made it", async () => {
    await whileRunning("together", () => seeMotion("together"));
    await cell("together").getByRole("button", { name: "Play", disabled: false }).waitFor();
  });

  test("is saved as a recent still, with no token", async () => {
    const caption = `A still of vicsek at step ${flock().step.toLocaleString("en")}.`;
    await cell("view")
      .locator(".throng-still", { hasText: caption })
      .waitFor({ state: "attached" });
    const file = await save(caption);
    assert.ok(!file.includes(jupyter.serverToken));
    assert.ok(file.length < 300_000);
    const html = jupyter.python("-m", "nbconvert", "--to=html", "--stdout", "test.ipynb");
    assert.match(html, /<img[^>]* src="data:image\/webp;base64,/);
  });

  test("opens as that still once its kernel has gone", async () => {
    await page.close();
    await jupyter.stopKernels();
    page = await open("third");
    const error = cell("view").getByText("model not found");
    await error.waitFor({ state: "attached" });
    assert.equal(await error.isVisible(), false);
    const still = cell("view").getByRole("img", { name: "A still of vicsek" });
    assert.ok(await still.isVisible());
    assert.ok(await still.evaluate((image) => image.naturalHeight > 100));
  });
});
