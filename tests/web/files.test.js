import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";

import { BEACONS, GREEN, Pixels, RED } from "./support/pixels.js";
import { MODELS } from "./support/programs.js";
import { suite } from "./support/rig.js";
import { becomes } from "./support/waiting.js";

const TWO_AGENTS = "x,y,species\n20,70,0\n140,20,1\n";

/** A 32-bit float has several spellings. */
function tableIn(csv) {
  const [header, ...rows] = String(csv).trim().split("\n");
  return [header, ...rows.map((row) => row.split(",").map(Math.fround))];
}

suite("files", (test) => {
  test("are saved as the command line writes them", async (rig) => {
    const viewer = await rig.show({ model: "boids", set: ["agents=300"] });
    await rig.server.throng("step", "demo", 5);
    const { hash } = await rig.state();
    const save = (what) => viewer.download(() => viewer.menu(`Save ${what}`));
    const written = async (command, name, ...options) => {
      await rig.server.throng(command, "demo", rig.path(name), ...options);
      return readFileSync(rig.path(name));
    };

    const agents = await save("the agents");
    assert.equal(agents.name, "demo-5.csv");
    assert.deepEqual(tableIn(agents.bytes), tableIn(await written("agents", "agents.csv")));
    const scene = await save("the scene");
    assert.equal(String(scene.bytes), String(await written("save", "scene.toml")));

    const checkpoint = await save("a checkpoint");
    await rig.server.throng(
      "create",
      rig.write(checkpoint.name, checkpoint.bytes),
      "--name",
      "copy",
    );
    const copy = await rig.state("copy");
    assert.deepEqual([copy.step, copy.hash], [5, hash]);

    await viewer.stage.press("+");
    const { width, height } = await viewer.pixels();
    const exact = await written(
      "image",
      "exact.png",
      "--size",
      `${width}x${height}`,
      "--zoom",
      1.5,
    );
    const picture = await Pixels.of(viewer.page, (await save("a picture")).bytes);
    picture.assertEquals(await Pixels.of(viewer.page, exact));

    const clear = await Pixels.of(viewer.page, (await save("a transparent picture")).bytes);
    const opacities = new Set(clear.rgba.filter((_, at) => at % 4 === 3));
    assert.ok(opacities.has(0) && opacities.size > 1);
    const paths = await save("the paths as SVG");
    assert.equal(paths.name, "demo-5.svg");
    assert.match(String(paths.bytes), /<svg/);
  });

  test("open as a scene, with its camera and the files that it names", async (rig) => {
    const viewer = await rig.show();
    const lines = [
      'model = "beacons"',
      "seed = 7",
      "camera.zoom = 0.5",
      'inputs.agents = "in/two.csv"',
    ];
    const scene = rig.write("scene.toml", lines.join("\n"));
    await viewer.drop(scene);
    await viewer.warns(/scene\.toml needs the file in\/two\.csv/);
    assert.deepEqual(await rig.server.names(), ["demo"]);

    await viewer.drop(scene, rig.write("in/two.csv", TWO_AGENTS));
    const name = await viewer.opened();
    await viewer.showsDisc(RED, await viewer.place([20, 70], { zoom: 0.5 }));
    const { seed, params } = await rig.state(name);
    assert.deepEqual([seed, params.agents], [7, 2]);
  });

  test("open as a model's folder, alone or with a scene", async (rig) => {
    const viewer = await rig.show();
    cpSync(join(MODELS, "beacons"), rig.path("mine"), { recursive: true });
    const rules = readFileSync(rig.path("mine/rules.glsl"), "utf8");
    rig.write("mine/rules.glsl", rules.replace("vec2(40, 25)", "vec2(10, 15)"));
    await viewer.drop(rig.path("mine"));
    assert.equal((await rig.state(await viewer.opened())).model, "mine");
    await viewer.showsDisc(RED, await viewer.place([10, 15]));

    await viewer.pick("Simulation", "demo");
    const scene = rig.write("scene.toml", 'model = "./mine"\nparams.size = 8');
    await viewer.drop(scene);
    await viewer.warns(/scene\.toml needs the model's folder/);
    await viewer.drop(scene, rig.path("mine"));
    const { model, params } = await rig.state(await viewer.opened());
    assert.deepEqual([model, params.size], ["mine", 8]);
  });

  test("open as a picture that carries its scene", async (rig) => {
    const viewer = await rig.show({ set: ["size=9"] });
    await rig.server.throng("image", "demo", rig.path("still.png"), "--size", "64x36");
    await viewer.drop(rig.path("still.png"));
    const { model, params } = await rig.state(await viewer.opened());
    assert.deepEqual([model, params.size], ["beacons", 9]);
  });

  test("open as a checkpoint that takes several pieces, from the menu too", async (rig) => {
    const viewer = await rig.show();
    await rig.server.throng("create", "boids", "--name", "flock", "--set", "agents=15000");
    await rig.server.throng("step", "flock", 2);
    await rig.server.throng("save", "flock", rig.path("kept.throng"));
    assert.ok(readFileSync(rig.path("kept.throng")).length > 2 * 65536);
    const { hash } = await rig.state("flock");

    const chooser = viewer.page.waitForEvent("filechooser");
    await viewer.menu("Open…");
    await (await chooser).setFiles(rig.path("kept.throng"));
    const copy = await rig.state(await viewer.opened());
    assert.deepEqual([copy.step, copy.state, copy.hash], [2, "paused", hash]);
    await viewer.showsStep(2);

    const cut = readFileSync(rig.path("kept.throng")).subarray(0, 100_000);
    await viewer.drop(rig.write("cut.throng", cut));
    await viewer.warns(/cut\.throng/);
    assert.equal((await rig.server.names()).length, 3);
  });

  test("go into the simulation as agents, with advice on how to read them", async (rig) => {
    const viewer = await rig.show();
    await viewer.drop(rig.write("survey.csv", "across,along,species\n70,20,0\n20,140,1\n"));
    await viewer.click("Agents");
    await viewer.pick("Column for x", "along");
    await viewer.pick("Column for y", "across");
    await viewer.click("Read");
    await viewer.showsDisc(GREEN, await viewer.place([140, 20]));
    assert.deepEqual(await rig.server.positions("demo"), [
      [20, 70],
      [140, 20],
    ]);
  });

  test("go into the simulation as one of the model's inputs", async (rig) => {
    const viewer = await rig.show();
    const drawMask = async () => {
      const canvas = new OffscreenCanvas(16, 9);
      const context = canvas.getContext("2d");
      context.fillStyle = "white";
      context.fillRect(0, 0, 16, 9);
      context.fillStyle = "black";
      context.fillRect(0, 0, 8, 9);
      return new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer());
    };
    await viewer.drop(rig.write("mask.png", await viewer.page.evaluate(drawMask)));
    await viewer.click("Walls");
    const halves = async () => {
      const pixels = await viewer.pixels();
      return [0.25, 0.75].map((share) => pixels.at([share * pixels.width, pixels.height / 2])[0]);
    };
    await becomes(halves, [0xff, 0x20]);
    await viewer.showsDisc(RED, await viewer.place(BEACONS.red));
  });

  test("that were read are named in a saved scene", async (rig) => {
    const viewer = await rig.show({ model: "boids" });
    await viewer.drop(rig.write("my birds.csv", "x,y\n20,70\n140,20\n"));
    await becomes(rig.parameter("agents"), 2);
    const scene = await viewer.download(() => viewer.menu("Save the scene"));
    await rig.server.throng("create", rig.write(scene.name, scene.bytes), "--name", "copy");
    assert.deepEqual(await rig.server.positions("copy"), [
      [20, 70],
      [140, 20],
    ]);
  });

  test("of another kind are refused by name", async (rig) => {
    const viewer = await rig.show();
    await viewer.drop(rig.write("paper.pdf", "%PDF"));
    await viewer.warns(/Cannot open paper.pdf; the page takes a scene/);
    await viewer.drop(rig.write("model.zip", "no archive"));
    await viewer.warns(/model.zip is not a ZIP file/);
    assert.deepEqual(await rig.server.names(), ["demo"]);
  });
});
