import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";

import { BEACONS, GREEN, RED } from "./support/pixels.js";
import { PHONE, suite } from "./support/rig.js";
import { becomes, eventually } from "./support/waiting.js";

/** WCAG's ratio between the element's text, as it is on the screen, and what lies behind it. */
async function contrastOf(viewer, element) {
  await element.scrollIntoViewIfNeeded();
  const { rgba } = await viewer.pixels(element);
  const light = (value) => (value <= 10 ? value / 3294.6 : ((value / 255 + 0.055) / 1.055) ** 2.4);
  const luminances = Array.from({ length: rgba.length / 4 }, (_, pixel) =>
    [0.2126, 0.7152, 0.0722].reduce(
      (sum, share, at) => sum + share * light(rgba[4 * pixel + at]),
      0,
    ),
  ).sort((a, b) => a - b);
  return (luminances.at(-1) + 0.05) / (luminances[luminances.length >> 1] + 0.05);
}

suite("links", (test) => {
  test("name the simulation and the camera, and lose the token", async (rig) => {
    await rig.server.throng("create", "lanterns", "--name", "another");
    await rig.server.throng("create", "beacons", "--name", "demo");
    const viewer = await rig.visit(`${rig.gateway.url}&simulation=demo&centre=50,30&zoom=2`);
    await viewer.showsDisc(RED, await viewer.place(BEACONS.red, { centre: [50, 30], zoom: 2 }));
    assert.deepEqual(viewer.address(), { simulation: "demo", centre: "50,30", zoom: "2" });

    await viewer.stage.press("+");
    await becomes(() => viewer.address(), { simulation: "demo", centre: "50,30", zoom: "3" });
    await viewer.page.reload();
    await viewer.showsDisc(RED, await viewer.place(BEACONS.red, { centre: [50, 30], zoom: 3 }));

    const stranger = await rig.visit(viewer.page.url());
    await stranger.says("This link does not let you in.");
    assert.deepEqual(await stranger.frames(), []);

    // As when it is pasted into the same tab.
    await viewer.page.evaluate(() => (location.hash = "simulation=another"));
    await viewer.role("heading", "Lanterns").waitFor();
  });

  test("with a camera that makes no sense fall back on the scene's", async (rig) => {
    await rig.server.throng("create", "beacons", "--name", "demo");
    const viewer = await rig.visit(`${rig.gateway.url}&simulation=demo&zoom=-3`);
    await viewer.warns(/zoom/);
    await viewer.showsDisc(RED, await viewer.place(BEACONS.red));
  });

  test("to a simulation that is missing wait for it", async (rig) => {
    const viewer = await rig.visit(`${rig.gateway.url}&simulation=later`);
    await viewer.says("The server has no simulation “later”.");
    await rig.server.throng("create", "beacons", "--name", "later");
    await viewer.showsDisc(RED, await viewer.place(BEACONS.red));

    await rig.server.throng("delete", "later");
    await viewer.says("The server no longer has “later”.");
    await viewer.click("Start it again");
    await becomes(() => rig.server.names(), ["later"]);
  });

  test("that only watch show the values and have a free camera, but change nothing", async (rig) => {
    const owner = await rig.show();
    const link = await owner.watchOnlyLink();
    assert.ok(!link.includes(new URL(rig.gateway.url).hash.replace("#token=", "")));
    const viewer = await rig.visit(link);
    await viewer.says("Watch only");
    await owner.enter("Size", 6.5);
    await becomes(() => viewer.entry("Size").inputValue(), "6.5");
    for (const value of [viewer.entry("Size"), viewer.role("combobox", "Mood")]) {
      assert.ok((await contrastOf(viewer, value)) >= 4.5, `${value} is faint`);
    }

    const before = await rig.state();
    for (const name of ["Play", "Step", "Reset", "Gallery", "Edit the model", "Share", "Undo"]) {
      assert.equal(await viewer.role("button", name).count(), 0, name);
    }
    await viewer.role("slider", "Speed").click();
    await viewer.entry("Speed").click();
    await viewer.press("7", "Enter", "ArrowUp");
    assert.ok(await viewer.role("checkbox", "Lit").isDisabled());
    await viewer.stage.focus();
    await viewer.press("Space", "s", "m", "Shift+R");
    await viewer.drop(rig.write("one.csv", "x,y\n1,1\n"));
    await viewer.warns(/only watches/);

    const middle = await viewer.middle();
    const moved = middle.map((it) => it + 50);
    await viewer.drag(middle, moved, "right");
    await viewer.showsDisc(GREEN, moved);
    await viewer.page.mouse.click(...moved);
    await viewer.role("heading", "Agent 1").waitFor();
    await owner.showsDisc(GREEN, await owner.middle());
    assert.deepEqual(await rig.state(), before);
    assert.equal(viewer.page.url(), link);

    await rig.server.throng("create", "lanterns", "--name", "private");
    const curious = await rig.visit(link.replace("simulation=demo", "simulation=private"));
    await curious.says("This link does not let you in.");
    assert.deepEqual(await curious.frames(), []);
  });

  test("that only watch share one encoding, whatever the windows' sizes", async (rig) => {
    const { server } = rig;
    const owner = await rig.show({ set: ["speed=2"] });
    await owner.stage.press("+");
    const link = await owner.watchOnlyLink();
    await owner.page.close();
    const devices = [{}, PHONE, { viewport: { width: 800, height: 600 } }];
    const audience = await Promise.all(devices.map((device) => rig.visit(link, device)));
    const settle = (step) =>
      eventually(async () => {
        for (const viewer of audience) {
          const frame = await viewer.frame();
          assert.deepEqual([frame?.step, frame?.lossless], [step, true]);
        }
        return Promise.all(["encoded", "sent"].map((it) => server.metric(`frames_${it}_total`)));
      });

    const before = await settle(0);
    let after;
    for (let step = 1; step <= 3; ++step) {
      await server.throng("step", "demo", 1);
      after = await settle(step);
    }
    const [encoded, sent] = after.map((count, index) => count - before[index]);
    // A page that is slow to decode may get a smaller frame of its own, but the exact one is shared.
    assert.ok(3 * encoded <= 2 * sent, `${encoded} frames were encoded, and ${sent} sent`);
    const frames = await Promise.all(audience.map((viewer) => viewer.frame()));
    assert.equal(new Set(frames.map(({ width, height }) => `${width}x${height}`)).size, 1);
    for (const viewer of audience)
      await viewer.showsDisc(GREEN, await viewer.place([86, 45], { zoom: 1.5 }));
  });

  test("load under 400 kB compressed, and the editor only when it is opened", async (rig) => {
    const viewer = await rig.show();
    const loaded = () =>
      viewer.page.evaluate(() =>
        performance.getEntries().flatMap((it) => (it.initiatorType ? it.name : [])),
      );
    const urls = await loaded();
    assert.ok(urls.some((url) => url.endsWith("/page.js")));
    assert.ok(!urls.some((url) => url.endsWith("/editor.js")));
    let bytes = 0;
    for (const url of urls) bytes += gzipSync(await (await fetch(url)).arrayBuffer()).length;
    assert.ok(bytes < 400_000, `the page has ${bytes} bytes`);
  });
});
