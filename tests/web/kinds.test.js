import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";

import { suite } from "./support/rig.js";
import { assertNear, becomes, eventually } from "./support/waiting.js";

const MEADOW = fileURLToPath(new URL("../fixtures/models/meadow", import.meta.url));

/** A NumPy file of 32-bit floats. */
function npyOf(values) {
  const header = `{'descr': '<f4', 'fortran_order': False, 'shape': (${values.length},), }`;
  const start = `\x93NUMPY\x01\x00\x76\x00${header.padEnd(0x75)}\n`;
  return Buffer.concat([
    Buffer.from(start, "latin1"),
    Buffer.from(Float32Array.from(values).buffer),
  ]);
}

const figuresIn = (region) => region.getByRole("definition").allTextContents();

suite("a model with kinds", (test) => {
  test("lets a watcher inspect and save each kind", async (rig) => {
    const owner = await rig.show({ model: MEADOW });
    const viewer = await rig.visit(await owner.watchOnlyLink());
    await viewer.isLive();
    const card = viewer.role("region", "Inspector");
    await viewer.page.mouse.click(...(await viewer.place([55, 60])));
    await viewer.role("heading", "Sheep 1").waitFor();
    assert.deepEqual(await figuresIn(card), ["55", "60", "White", "1"]);

    await viewer.page.mouse.click(...(await viewer.place([100, 20])));
    await viewer.role("heading", "Wolf 1").waitFor();
    await rig.server.throng("step", "demo", 2);
    const wolf = ["100", "22", "-7", "true", "NO_ID", "-1 · 0 · 1 · 2", "3 · 4"];
    await becomes(() => figuresIn(card), wolf);
    const labels = await card.getByRole("term").allTextContents();
    assert.deepEqual(labels.slice(-2), ["memory[0–3]", "memory[4–5]"]);

    await viewer.menu("Save the agents");
    const { name, bytes } = await viewer.download(() => viewer.click("Wolves"));
    assert.equal(name, "demo-wolves-2.csv");
    assert.equal(String(bytes).split("\n")[2], "1,100,22,-7,1,4294967295,-1,0,1,2,3,4");

    await rig.server.throng("set", "demo", "wolves=1", "--reset");
    await viewer.warns(/Wolf 1 has gone/);
  });

  test("plots a histogram, and colours agents by a column", async (rig) => {
    const viewer = await rig.show({ model: MEADOW });
    await viewer.click("Plot Fleece");
    const plot = viewer.role("figure", "Plot of Fleece");
    const texts = (selector) => plot.locator(selector).allTextContents();
    // The wool is -1, 1, 1, 1, 1, 5, 9 and 9, and the species take turns.
    await becomes(() => texts(".below, .above"), ["1", "2"]);
    assert.deepEqual(await texts(".edges > span"), ["0", "2", "4", "6", "8"]);
    const bins = plot.locator(".bins > svg");
    const filledShares = async () => {
      const pixels = await viewer.pixels(bins);
      return [0.125, 0.375, 0.625, 0.875].map((share) => {
        const rows = Array.from({ length: pixels.height }, (_, y) => [share * pixels.width, y]);
        return rows.filter((point) => Math.max(...pixels.at(point)) > 200).length / rows.length;
      });
    };
    assertNear(await filledShares(), [1, 0, 0.25, 0], 0.03);
    await rig.server.throng("step", "demo", 1);
    await eventually(async () => assertNear(await filledShares(), [0.25, 1, 0, 0.25], 0.03));
    await bins.hover({ position: { x: 3, y: 3 } });
    await becomes(() => texts(".hint, figcaption > span"), ["0 to 2", "Black 1", "White 0"]);
    // The mean is 5.25, and the mean square 41.
    const stats = await figuresIn(viewer.role("region", "Stats"));
    assert.deepEqual(stats.slice(1, 3), ["1", "13.44"]);

    const legend = viewer.role("region", "Legend");
    const colourBy = (label) =>
      viewer.page.locator(".pointer-bar").getByLabel("Colour by").selectOption({ label });
    await colourBy("Wool");
    await becomes(() => legend.locator(".ends > span").allTextContents(), ["1", "11"]);
    await colourBy("Species");
    await becomes(() => legend.getByRole("listitem").allTextContents(), ["Black", "White"]);
    await colourBy("Model");
    await legend.waitFor({ state: "detached" });
  });

  test("reads a kind, an edge list and numbers, alone or with a scene", async (rig) => {
    const viewer = await rig.show({ model: MEADOW });
    const savedLinks = async () =>
      String((await viewer.download(() => viewer.menu("Save the links"))).bytes);
    // There is no sheep 9 until the flock has been read.
    const flock = rig.write("flock.csv", `x,y\n${"5,5\n".repeat(10)}`);
    const pairs = rig.write("pairs.csv", "source,target\n9,2\n0,1\n");
    await viewer.drop(flock);
    await viewer.click("Sheep");
    await becomes(rig.parameter("sheep"), 10);
    await viewer.drop(pairs);
    await viewer.click("Bonds");
    await viewer.says("Read pairs.csv as bonds");
    assert.equal(await savedLinks(), "source,target\n0,1\n2,9\n");
    await viewer.drop(rig.write("prices.npy", npyOf([1.5, 40])));
    await becomes(async () => (await figuresIn(viewer.role("region", "Stats")))[3], "41.5");

    const lines = ['model = "./meadow"', 'inputs = { bonds = "pairs.csv", sheep = "flock.csv" }'];
    await viewer.drop(rig.write("scene.toml", lines.join("\n")), MEADOW, flock, pairs);
    const name = await viewer.opened();
    await viewer.isLive();
    assert.equal(await savedLinks(), "source,target\n0,1\n2,9\n");
    const { params } = await rig.state(name);
    assert.deepEqual([params.sheep, params.wolves], [10, 2]);
  });
});
