import assert from "node:assert/strict";

import { chromium } from "playwright-core";

import { Cable } from "./support/cable.js";
import { BEACONS, RED } from "./support/pixels.js";
import { Running } from "./support/programs.js";
import { BROWSER_OPTIONS, suite } from "./support/rig.js";
import { assertNear, becomes, eventually } from "./support/waiting.js";

// These run in the page. A server turns to H.264 when a client is slow to decode WebP.
function slowWebp() {
  const decode = createImageBitmap;
  window.createImageBitmap = async (file, ...rest) => {
    if (file.type === "image/webp") await new Promise((resolve) => setTimeout(resolve, 150));
    return decode(file, ...rest);
  };
}

const BAD_DECODERS = {
  "holds frames back": () => {
    VideoDecoder.prototype.decode = () => (window.decoderWasTried = true);
  },
  fails: () => {
    const { decode } = VideoDecoder.prototype;
    VideoDecoder.prototype.decode = function ({ type, timestamp }) {
      window.decoderWasTried = true;
      decode.call(this, new EncodedVideoChunk({ type, timestamp, data: new Uint8Array(9) }));
    };
  },
};

async function showsMore(viewer, count = 3) {
  const before = (await viewer.frames()).length;
  await eventually(async () => assert.ok((await viewer.frames()).length >= before + count));
}

/** Playwright makes every tab of a browser that it launches believe that it is in front. */
async function ordinaryBrowser(rig) {
  const own = ["--headless", "--no-sandbox", `--user-data-dir=${rig.path("profile")}`];
  const words = [...BROWSER_OPTIONS, ...own, "--remote-debugging-port=0", "about:blank"];
  const running = new Running(process.env.THRONG_BROWSER, words);
  rig.atEnd(() => running.stop());
  const endpoint = await running.prints(/DevTools listening on (\S+)\n/);
  const browser = await chromium.connectOverCDP(endpoint, { noDefaults: true });
  // After a signal, its other processes would go on writing to the profile.
  const session = await browser.newBrowserCDPSession();
  rig.atEnd(() =>
    session
      .send("Browser.close")
      .catch(() => {})
      .then(() => running.ended),
  );
  return browser.contexts()[0];
}

async function showThroughCable(rig) {
  const cable = await Cable.to(rig.gateway.address);
  rig.atEnd(() => cable.close());
  const url = rig.gateway.url.replace(rig.gateway.address, cable.address);
  return [await rig.show({ url, set: ["speed=2"] }), cable];
}

suite("the stream", (test) => {
  test("turns to H.264, whose colours are right", async (rig) => {
    const set = ["speed=0.5", "background=#30a060"];
    const viewer = await rig.show({ set, prepare: slowWebp });
    await viewer.click("Play");
    await becomes(async () => (await viewer.frame()).codec, "H.264");
    await showsMore(viewer, 10);
    const pixels = await viewer.pixels();
    assert.equal((await viewer.frame()).codec, "H.264");
    // With the matrix of BT.709, or the full range, a channel would be off by 8 or more.
    assertNear(pixels.at([pixels.width / 2, 0.6 * pixels.height]), [0x30, 0xa0, 0x60], 4);
  });

  for (const [flaw, spoil] of Object.entries(BAD_DECODERS)) {
    test(`goes back to WebP if the H.264 decoder ${flaw}`, async (rig) => {
      const viewer = await rig.show({ set: ["speed=0.5"], prepare: slowWebp });
      await viewer.page.evaluate(spoil);
      await viewer.click("Play");
      await becomes(() => viewer.page.evaluate(() => window.decoderWasTried), true);
      await showsMore(viewer, 5);
      const codecs = (await viewer.frames()).map(({ codec }) => codec);
      assert.deepEqual([...new Set(codecs)], ["WebP"]);
    });
  }

  test("costs the server nothing while the tab is hidden", async (rig) => {
    const { server } = rig;
    const context = await ordinaryBrowser(rig);
    const viewer = await rig.show({ page: context.pages()[0], set: ["speed=0.5"] });
    await server.throng("play", "demo");
    assert.equal(await server.metric("views"), 1);

    await (await context.newPage()).bringToFront();
    await becomes(() => server.metric("views"), 0);
    await server.throng("pause", "demo");
    const drawn = await server.metric("frames_drawn_total");
    const { step } = await server.json("step", "demo", 20);
    assert.equal(await server.metric("frames_drawn_total"), drawn);

    await viewer.page.bringToFront();
    await viewer.showsStep(step);
  });

  test("comes back after a cut link, with the same camera", async (rig) => {
    const [viewer, cable] = await showThroughCable(rig);
    await viewer.stage.press("+");
    cable.cut();
    await viewer.says("Reconnecting…");
    assert.ok(await viewer.role("button", "Play").isDisabled());
    await rig.server.throng("step", "demo", 10);

    cable.mend();
    await viewer.linkIs("Connected");
    await viewer.showsDisc(RED, await viewer.place([60, 25], { zoom: 1.5 }));
  });

  test("comes back after a link has died without a word", async (rig) => {
    const [viewer, cable] = await showThroughCable(rig);
    cable.freeze();
    await rig.server.throng("step", "demo", 10);
    await viewer.linkIs("Not answering");
    await viewer.showsStep(10);
    await viewer.linkIs("Connected");
  });

  test("comes back after the gateway's restart, once its new link has been opened", async (rig) => {
    await rig.ownServer();
    const viewer = await rig.show();
    await rig.gateway.stop();
    await viewer.says("Reconnecting…");
    await rig.gateway.start(rig.server);
    await viewer.says("This link does not let you in.");

    await rig.visit(rig.gateway.url, { page: await viewer.page.context().newPage() });
    await viewer.click("Step");
    await viewer.showsStep(1);
  });

  test("comes back for an audience after the restart of a gateway with a token file", async (rig) => {
    await rig.ownServer();
    const token = "0123456789abcdef".repeat(2);
    const options = ["--web-token-file", rig.write("token", token)];
    await rig.gateway.stop();
    await rig.gateway.start(rig.server, ...options);
    const owner = await rig.show({ url: `http://${rig.gateway.address}/#token=${token}` });
    const viewer = await rig.visit(await owner.watchOnlyLink());
    await viewer.showsStep(0);
    await rig.gateway.stop();
    await viewer.says("Reconnecting…");

    await rig.server.throng("step", "demo", 1);
    await rig.gateway.start(rig.server, ...options);
    await viewer.showsStep(1);
  });

  test("goes on where it was after the restart of a server with a data folder", async (rig) => {
    await rig.ownServer("--data-dir", rig.path("data"));
    const viewer = await rig.show({ set: ["speed=2"] });
    await rig.server.throng("step", "demo", 9);
    await rig.server.stop();
    await viewer.says("Reconnecting…");

    await rig.server.start();
    await viewer.click("Step");
    await viewer.showsStep(10);
    await viewer.showsDisc(RED, await viewer.place([60, 25]));
  });

  test("starts again, with its parameters, what a server has lost in a crash", async (rig) => {
    await rig.ownServer();
    const viewer = await rig.show({ set: ["speed=2"] });
    await viewer.enter("Size", 7);
    await becomes(rig.parameter("size"), 7);
    await rig.server.throng("step", "demo", 10);
    await viewer.showsStep(10);
    await rig.server.stop("SIGKILL");
    await viewer.says("Reconnecting…");

    await rig.server.start();
    await viewer.warns(/no longer had “demo”, so it has been started again/);
    await viewer.showsDisc(RED, await viewer.place(BEACONS.red));
    const { params, state } = await rig.state();
    assert.deepEqual([params.speed, params.size, state], [2, 7, "paused"]);
  });

  test("does not start a lost simulation again without the agents that it was given", async (rig) => {
    await rig.ownServer();
    await rig.server.throng("create", "boids", "--name", "demo");
    await rig.server.throng("input", "demo", `agents=${rig.write("two.csv", "x,y\n1,2\n")}`);
    const viewer = await rig.visit(rig.gateway.url);
    await viewer.isLive();
    await rig.server.stop();
    await rig.server.start();
    await viewer.says("The server no longer has “demo”.");
    assert.equal(await viewer.role("button", "Start it again").count(), 0);
    assert.deepEqual(await rig.server.names(), []);
  });
});
