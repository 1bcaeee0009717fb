import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

import { BEACONS, RED } from "./support/pixels.js";
import { MODELS, run } from "./support/programs.js";
import { suite } from "./support/rig.js";
import { becomes, eventually } from "./support/waiting.js";

const original = (file) => readFileSync(join(MODELS, "beacons", file), "utf8");
const RULES = original("rules.glsl");
const FALLING = RULES.replace("position.x += params.speed", "position.y += 10.0");
const MARKUP = "<img src=x onerror=alert(1)><b>bold</b>";

async function openEditor(viewer) {
  await viewer.click("Edit the model");
  await viewer.role("textbox", "rules.glsl").waitFor();
}

async function rewrite(viewer, file, text) {
  await viewer.click(file);
  await viewer.role("textbox", file).press("Control+A");
  // Chromium itself makes inline styles when it types over several lines, which the policy forbids.
  await viewer.press("Backspace");
  await viewer.page.keyboard.insertText(text);
}

async function textOf(viewer, file) {
  return (await viewer.role("textbox", file).locator(".cm-line").allTextContents()).join("\n");
}

async function redAfterStep(rig) {
  await rig.server.throng("step", "demo", 1);
  return (await rig.server.positions("demo"))[0];
}

suite("the editor", (test) => {
  test("runs what is typed, in the same state", async (rig) => {
    const viewer = await rig.show({ set: ["speed=5"] });
    assert.deepEqual(await redAfterStep(rig), [45, 25]);
    await openEditor(viewer);
    assert.equal(await textOf(viewer, "rules.glsl"), RULES);
    await rewrite(viewer, "rules.glsl", FALLING);
    await viewer.says("Running your edits.");
    assert.deepEqual(await redAfterStep(rig), [45, 35]);

    await rewrite(
      viewer,
      "draw.glsl",
      original("draw.glsl").replace("colour, vec2", "1 - colour, vec2"),
    );
    await viewer.showsDisc([0, 255, 255], await viewer.place([45, 35]));

    await rewrite(
      viewer,
      "model.toml",
      original("model.toml").replace("depth =", "height_above ="),
    );
    await viewer.says("Running your edits.");
    await becomes(rig.parameter("height_above"), 1);
    await viewer.click("Close the editor");
    await viewer.role("slider", "Height above").waitFor();
  });

  test("marks an error at its line, while the old rules run on", async (rig) => {
    const viewer = await rig.show({ set: ["speed=5"] });
    await openEditor(viewer);
    await rewrite(viewer, "rules.glsl", RULES.replace("params.speed", "sped"));
    const line = RULES.split("\n").findIndex((text) => text.includes("params.speed")) + 1;
    const error = viewer.role("button", new RegExp(`rules\\.glsl:${line}:.*sped`));
    await error.waitFor();
    const marked = () => viewer.page.locator(".cm-lintRange-error").allTextContents();
    await becomes(async () => (await marked()).join(""), "agent.position.x += sped;");
    assert.deepEqual(await redAfterStep(rig), [45, 25]);

    // The message leads to the end of that line, also from another file.
    await viewer.click("draw.glsl");
    await error.click();
    await viewer.press(...Array("sped;".length).fill("Backspace"));
    await viewer.page.keyboard.type("1.0;");
    await viewer.says("Running your edits.");
    assert.deepEqual(await marked(), []);
    assert.deepEqual(await redAfterStep(rig), [46, 25]);
  });

  test("marks a mistake that the checks find, once they are turned on", async (rig) => {
    const viewer = await rig.show();
    await openEditor(viewer);
    await rewrite(
      viewer,
      "rules.glsl",
      RULES.replace("mod(agent.position, world_size)", "vec2(-5, 1)"),
    );
    await viewer.role("checkbox", "with checks").check();
    await viewer.says("Running your edits.");
    await eventually(async () => {
      await viewer.click("Step");
      assert.equal(await viewer.role("button", /rules\.glsl:6:.*outside the world/).count(), 1);
    });
  });

  test("keeps edits over a reload, until they are discarded", async (rig) => {
    const viewer = await rig.show();
    await openEditor(viewer);
    await viewer.role("checkbox", "as I type").uncheck();
    await rewrite(viewer, "rules.glsl", FALLING);
    await viewer.says("These edits are not running yet.");

    await viewer.page.reload();
    await openEditor(viewer);
    assert.equal(await textOf(viewer, "rules.glsl"), FALLING);
    assert.deepEqual(await redAfterStep(rig), BEACONS.red);
    await viewer.click("Run");
    await viewer.says("Running your edits.");
    assert.deepEqual(await redAfterStep(rig), [40, 35]);

    // Another browser has no draft, and gets the edits from the server.
    const other = await rig.visit(rig.gateway.url);
    await openEditor(other);
    assert.equal(await textOf(other, "rules.glsl"), FALLING);

    await viewer.click("Discard…");
    await viewer.click("Discard the edits");
    await becomes(() => textOf(other, "rules.glsl"), RULES);
    assert.deepEqual(await redAfterStep(rig), [40, 35]);
    await viewer.page.reload();
    await openEditor(viewer);
    assert.equal(await textOf(viewer, "rules.glsl"), RULES);
  });

  test("keeps each simulation's edits apart, and offers those of one that has gone", async (rig) => {
    const viewer = await rig.show();
    await rig.server.throng("create", "beacons", "--name", "other");
    await openEditor(viewer);
    await rewrite(viewer, "rules.glsl", FALLING);
    await viewer.says("Running your edits.");
    await viewer.pick("Simulation", "other");
    await becomes(() => textOf(viewer, "rules.glsl"), RULES);
    assert.ok(await viewer.role("button", "Discard…").isDisabled());

    await rig.server.throng("delete", "demo");
    await rig.server.throng("create", "beacons", "--name", "demo2");
    await viewer.pick("Simulation", "demo2");
    await viewer.click("Run my edits of “demo” here");
    await viewer.says("Running your edits.");
    await rig.server.throng("step", "demo2", 1);
    assert.deepEqual((await rig.server.positions("demo2"))[0], [40, 35]);
  });

  test("discards back to the user's own model, not the server's of that name", async (rig) => {
    for (const file of ["model.toml", "draw.glsl"]) rig.write(`beacons/${file}`, original(file));
    rig.write("beacons/rules.glsl", FALLING);
    const viewer = await rig.show({ model: rig.path("beacons") });
    await openEditor(viewer);
    await rewrite(viewer, "rules.glsl", FALLING.replace("10.0", "1.0"));
    await viewer.says("Running your edits.");
    await viewer.click("Discard…");
    await viewer.click("Discard the edits");
    await viewer.says("This is the model that runs.");
    assert.deepEqual(await redAfterStep(rig), [40, 35]);
  });

  test("shares unsent edits between tabs, and remembers not to run them", async (rig) => {
    const viewer = await rig.show();
    await openEditor(viewer);
    await viewer.role("checkbox", "as I type").uncheck();
    const tab = await rig.visit(rig.gateway.url, { page: await viewer.page.context().newPage() });
    await openEditor(tab);
    assert.ok(!(await tab.role("checkbox", "as I type").isChecked()));
    await rewrite(viewer, "rules.glsl", FALLING);
    await becomes(() => textOf(tab, "rules.glsl"), FALLING);
    assert.deepEqual(await redAfterStep(rig), BEACONS.red);
  });

  test("keeps the letters that are typed into its search from the shortcuts", async (rig) => {
    const viewer = await rig.show();
    await rig.server.throng("step", "demo", 20);
    await openEditor(viewer);
    await viewer.role("textbox", "rules.glsl").press("Control+F");
    await viewer.page.keyboard.type("radius");
    assert.equal(await viewer.role("textbox", "Find").inputValue(), "radius");
    assert.equal((await rig.state()).step, 20);
  });

  test("runs what was typed while the server was away", async (rig) => {
    await rig.ownServer("--allow-model-upload");
    const viewer = await rig.show();
    await openEditor(viewer);
    await rig.server.stop();
    await viewer.says("Reconnecting…");
    await rewrite(viewer, "rules.glsl", FALLING);
    await rig.server.start();
    await viewer.says("Running your edits.");
    assert.deepEqual(await redAfterStep(rig), [40, 35]);
  });

  test("downloads a model's folder that `throng check` takes", async (rig) => {
    const viewer = await rig.show();
    await openEditor(viewer);
    await rewrite(viewer, "rules.glsl", `// Zähler\n${FALLING}`);
    const zip = await viewer.download(() => viewer.click("Download"));
    assert.equal(zip.name, "beacons.zip");
    await run(process.env.THRONG_PYTHON, "-m", "zipfile", "-e", zip.path, rig.folder);
    assert.deepEqual(readdirSync(rig.path("beacons")).sort(), [
      "draw.glsl",
      "model.toml",
      "rules.glsl",
    ]);
    assert.equal(readFileSync(rig.path("beacons/rules.glsl"), "utf8"), `// Zähler\n${FALLING}`);
    await rig.server.throng("check", rig.path("beacons"));

    // The scene of an edited model opens together with that file.
    await viewer.says("Running your edits.");
    const scene = await viewer.download(() => viewer.menu("Save the scene"));
    await viewer.warns(/you also need the model/);
    await viewer.drop(rig.write(scene.name, scene.bytes), rig.write(zip.name, zip.bytes));
    await viewer
      .role("combobox", "Simulation")
      .locator("option")
      .nth(1)
      .waitFor({ state: "attached" });
    const [copy] = (await rig.server.names()).filter((name) => name !== "demo");
    await eventually(async () => assert.notEqual((await rig.server.positions(copy))[0][1], 25));
  });

  test("brings the edited model back to a server that has lost it", async (rig) => {
    await rig.ownServer("--allow-model-upload");
    const viewer = await rig.show();
    await openEditor(viewer);
    await rewrite(viewer, "rules.glsl", FALLING);
    await viewer.says("Running your edits.");
    await rig.server.stop();
    await rig.server.start();
    await viewer.warns(/has been started again/);
    assert.deepEqual(await redAfterStep(rig), [40, 35]);
    await viewer.showsDisc(RED, await viewer.place([40, 35]));
  });

  test("is not offered where the server takes no models", async (rig) => {
    await rig.ownServer();
    const viewer = await rig.show();
    await viewer.press("e");
    await viewer.click("Menu");
    await viewer.role("menuitem", "Gallery").waitFor();
    assert.equal(await viewer.page.getByText(/^Edit/).count(), 0);
    assert.equal(await viewer.role("region", "Model editor").count(), 0);
  });

  test("shows markup in a model's texts and errors as text", async (rig) => {
    const quoted = JSON.stringify(MARKUP);
    const manifest = original("model.toml")
      .replace(/^title = .*/m, `title = ${quoted}\ncredit = ${quoted}`)
      .replace(/(summary|help|unit) = "[^"]*"/g, `$1 = ${quoted}`);
    rig.write("sly/model.toml", manifest);
    for (const file of ["rules.glsl", "draw.glsl"]) rig.write(`sly/${file}`, original(file));
    const viewer = await rig.show({ model: rig.path("sly") });
    const elements = viewer.page.locator("img, b");

    await viewer.role("heading", MARKUP).waitFor();
    await viewer.pick("Left button", "Call red");
    await viewer.says(`${MARKUP} Shift-click inspects.`);
    await viewer.drop(rig.write("<b>scene.toml", `model = "beacons"\nparams.mood = ${quoted}`));
    await viewer.warns(/<b>bold/);
    assert.equal(await elements.count(), 0);

    await openEditor(viewer);
    await rewrite(viewer, "model.toml", manifest.replace('"edge"', quoted));
    await viewer.role("button", /model\.toml:.*<b>bold/).waitFor();
    await eventually(async () => {
      await viewer.page.locator(".cm-lint-marker-error").hover();
      assert.match(await viewer.page.locator(".cm-diagnostic").textContent(), /<b>bold/);
    });
    assert.equal(await viewer.page.locator("img[src=x], b").count(), 0);

    const stranger = await rig.visit(`${rig.gateway.url}&simulation=${encodeURIComponent(MARKUP)}`);
    await stranger.says(`The server has no simulation “${MARKUP}”.`);
  });
});
