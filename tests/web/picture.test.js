import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { BEACONS, BLUE, GREEN, Pixels, RED } from "./support/pixels.js";
import { PHONE, suite } from "./support/rig.js";
import { assertNear, becomes, eventually, nears } from "./support/waiting.js";

const plus = ([x, y], [right, down]) => [x + right, y + down];

/** Waits until the screen has exactly what `throng image` draws at its size. */
function showsImage(rig, viewer, ...camera) {
  return eventually(async () => {
    const shown = await viewer.pixels();
    const size = `${shown.width}x${shown.height}`;
    await rig.server.throng("image", "demo", rig.path("exact.png"), "--size", size, ...camera);
    shown.assertEquals(await Pixels.of(viewer.page, readFileSync(rig.path("exact.png"))));
    return shown;
  });
}

suite("the picture", (test) => {
  test("has each of a dense screen's pixels exactly, also in a resized window", async (rig) => {
    const viewer = await rig.show({ model: "boids", set: ["agents=300"], deviceScaleFactor: 2 });
    const { width } = await showsImage(rig, viewer);
    assert.equal(width, 2 * (await viewer.stage.boundingBox()).width);

    await viewer.page.setViewportSize({ width: 801, height: 451 });
    assert.equal((await showsImage(rig, viewer)).width, width - 2 * (960 - 801));
  });

  test("follows the simulation", async (rig) => {
    const viewer = await rig.show({ set: ["speed=2"] });
    await viewer.showsDisc(RED, await viewer.place(BEACONS.red));
    await rig.server.throng("step", "demo", 10);
    await viewer.says("Step 10");
    await viewer.showsDisc(RED, await viewer.place([60, 25]));
  });

  test("pans with a drag, and zooms about the cursor", async (rig) => {
    const viewer = await rig.show();
    const red = await viewer.place(BEACONS.red);
    const moved = plus(red, [70, 40]);
    await viewer.drag(red, moved);
    await viewer.showsDisc(RED, moved);

    const { radius } = await viewer.disc(RED);
    await viewer.page.mouse.wheel(0, -300);
    await nears(async () => (await viewer.disc(RED)).radius, radius * 1.25 ** 3, 1.5);
    await viewer.showsDisc(RED, moved);

    await viewer.click("Show the whole world");
    await showsImage(rig, viewer);
  });

  test("rolls, and then still pans, inspects and holds a tool under the pointer", async (rig) => {
    const viewer = await rig.show();
    const [middle, { keyboard, mouse }] = [await viewer.middle(), viewer.page];
    await keyboard.down("Alt");
    await viewer.drag(plus(middle, [100, 0]), plus(middle, [0, 100]));
    await keyboard.up("Alt");
    // A quarter turn clockwise takes what was to the right of the middle to below it.
    const turned = async ([x, y]) => viewer.place([80 - (y - 45), 45 + (x - 80)]);
    await viewer.showsDisc(BLUE, await turned(BEACONS.blue));
    await nears(() => Number(viewer.address().roll), 90, 0.01);

    await viewer.drag(middle, plus(middle, [60, -20]));
    const blue = plus(await turned(BEACONS.blue), [60, -20]);
    await viewer.showsDisc(BLUE, blue);
    await mouse.click(...blue);
    await viewer.role("heading", "Agent 2").waitFor();
    assertNear((await viewer.rings())[0], blue, 1);
    await viewer.press("i");
    await mouse.click(...plus(await turned([90, 30]), [60, -20]), { button: "right" });
    await viewer.click("Step");
    await nears(async () => (await rig.server.positions("demo"))[2], [90, 30], 0.5);

    await viewer.press("f", "[", "[");
    await viewer.stage.blur();
    await showsImage(rig, viewer, "--roll=-10");
  });

  test("treats every copy of a world that tiles as the world", async (rig) => {
    const viewer = await rig.show({ set: ["edge=wrap"] });
    const { width, height } = await viewer.stage.boundingBox();
    await viewer.stage.press("f");
    await viewer.press(...Array(12).fill("-"), "+", "+");
    // It had stopped at 8 worlds across.
    const [across, down] = [width / BEACONS.world[0], height / BEACONS.world[1]];
    const zoom = (1.5 ** 2 * Math.max(across, down)) / Math.min(across, down) / 8;
    await nears(() => Number(viewer.address().zoom), zoom, 0.001);

    await viewer.page.mouse.click(...(await viewer.place([30 + 160, 70 - 90], { zoom })), {
      button: "right",
    });
    await viewer.click("Step");
    await nears(async () => (await rig.server.positions("demo"))[2], [30, 70], 1.5);

    const red = await viewer.place([40 - 160, 25 + 90], { zoom });
    await viewer.page.mouse.click(...red);
    await viewer.role("heading", "Agent 0").waitFor();
    const rings = await viewer.rings();
    assert.ok(
      rings.some(([x, y]) => Math.hypot(x - red[0], y - red[1]) < 1),
      rings.join(" "),
    );
  });

  test("orbits in 3D, and follows a target", async (rig) => {
    const viewer = await rig.show({ model: "lanterns" });
    const middle = await viewer.middle();
    // A pixel turns the camera by 0.3 degrees.
    await viewer.drag(middle, plus(middle, [-100, 40]));
    await showsImage(rig, viewer, "--yaw", 30, "--pitch", 12);

    await viewer.pick("Follow", "Follow lantern 2");
    await viewer.showsDisc(BLUE, middle);
    await rig.server.throng("step", "demo", 10);
    await showsImage(rig, viewer, "--follow", "lantern.2");
  });

  test("holds the tool of each mouse button, and lets it go", async (rig) => {
    const viewer = await rig.show();
    await viewer.click("Play");
    const { mouse } = viewer.page;
    const position = (id) => async () => (await rig.server.positions("demo"))[id];

    await mouse.move(...(await viewer.place([30, 70])));
    await mouse.down({ button: "right" });
    await nears(position(2), [30, 70], 0.5);
    await mouse.up({ button: "right" });

    // The pointer's place in the world depends on the camera.
    await viewer.stage.press("+");
    await viewer.pick("Left button", "Call red");
    await mouse.move(...(await viewer.middle()));
    await mouse.down();
    await mouse.move(...(await viewer.place([100, 30], { zoom: 1.5 })));
    await nears(position(0), [100, 30], 0.5);
    await mouse.up();

    // A tool that was still held would keep its disc from drifting.
    await viewer.enter("Speed", 0.1);
    await eventually(async () => assert.ok((await position(0)())[0] > 101));
  });

  test("pans and zooms by touch, where only a single finger holds the tool", async (rig) => {
    const viewer = await rig.show(PHONE);
    await viewer.click("Play");
    const middle = await viewer.middle();
    const moved = plus(middle, [40, 30]);
    await viewer.touch([middle], [plus(middle, [20, 15])], [moved]);
    await viewer.showsDisc(GREEN, moved);
    await viewer.click("Show the whole world");

    await viewer.pick("Finger", "Call red");
    const spread = (by) => [plus(middle, [-by, 0]), plus(middle, [by, 0])];
    await viewer.touch(spread(40), spread(50), spread(60));
    await viewer.showsDisc(BLUE, await viewer.place(BEACONS.blue, { zoom: 1.5 }));
    const { step } = await rig.state();
    await eventually(async () => assert.ok((await rig.state()).step > step));
    assert.deepEqual((await rig.server.positions("demo"))[0], BEACONS.red);

    await viewer.touch([await viewer.place([60, 60], { zoom: 1.5 })]);
    await nears(async () => (await rig.server.positions("demo"))[0], [60, 60], 0.5);
  });

  test("orbits and rolls by touch, and inspects with a tap", async (rig) => {
    const viewer = await rig.show({ model: "lanterns", ...PHONE });
    const middle = await viewer.middle();
    await viewer.touch([middle], [plus(middle, [-50, 0])], [plus(middle, [-100, 0])]);
    await showsImage(rig, viewer, "--yaw", 30);
    await viewer.touch([(await viewer.disc(BLUE)).centre]);
    await viewer.role("heading", "Agent 2").waitFor();

    // Two fingers turn by 90 degrees, of which the first 15 or so count for nothing.
    const fingers = (degrees) => {
      const [x, y] = [Math.cos, Math.sin].map((it) => 60 * it((degrees * Math.PI) / 180));
      return [plus(middle, [-x, -y]), plus(middle, [x, y])];
    };
    await viewer.touch(...Array.from({ length: 10 }, (_, index) => fingers(10 * index)));
    await nears(() => Number(viewer.address().roll), 72.5, 3);
  });

  test("shows the state of the agent that is clicked, as that changes", async (rig) => {
    const viewer = await rig.show({ set: ["speed=1.5"] });
    await viewer.page.mouse.click(...(await viewer.place(BEACONS.blue)));
    const card = viewer.role("region", "Inspector");
    const values = () => card.getByRole("definition").allTextContents();
    await viewer.role("heading", "Agent 2").waitFor();
    assert.deepEqual(await values(), ["120", "65", "Blue"]);

    await rig.server.throng("step", "demo", 3);
    await becomes(values, ["124.5", "65", "Blue"]);
    assertNear((await viewer.rings())[0], await viewer.place([124.5, 65]), 1);

    await rig.server.throng("set", "demo", "agents=2", "--reset");
    await viewer.warns(/Agent 2 has gone/);
    await card.waitFor({ state: "detached" });
  });

  test("fills the screen, and gives it back", async (rig) => {
    const viewer = await rig.show();
    const isFull = () => viewer.page.evaluate(() => !!document.fullscreenElement);
    await viewer.click("Full screen");
    await becomes(isFull, true);
    await becomes(() => viewer.stage.boundingBox(), { x: 0, y: 0, width: 960, height: 540 });
    await viewer.showsDisc(RED, [40 * 6, 25 * 6]);

    await viewer.click("Show the controls");
    await becomes(isFull, false);
    await viewer.role("button", "Play").waitFor();
  });
});
