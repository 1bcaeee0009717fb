import assert from "node:assert/strict";

import { BEACONS, GREEN, RED } from "./support/pixels.js";
import { PHONE, suite } from "./support/rig.js";
import { assertNear, becomes, eventually, nears } from "./support/waiting.js";

/** Returns the function that reads some of what the server says of a simulation. */
function facts(rig, keys, name) {
  return async () => {
    const state = await rig.state(name);
    return keys.map((key) => state[key]);
  };
}

/** The point at that share of a slider's length. */
async function along(viewer, label, share) {
  const slider = viewer.role("slider", label);
  await slider.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await slider.boundingBox();
  return [x + share * width, y + height / 2];
}

async function groundColour(viewer, element) {
  const pixels = await viewer.pixels(element);
  return pixels.at([pixels.width / 4, pixels.height / 2]);
}

/** The controls that stick out of the window, unless a finger can scroll them into it. */
function overflowing(viewer) {
  return viewer.page.locator("button, select, input, [role=slider], dialog").evaluateAll((all) =>
    all.flatMap((element) => {
      const { left, right, top, bottom } = element.getBoundingClientRect();
      const fitsAcross = (left >= 0 && right <= screen.width) || element.closest("nav");
      const fitsDown =
        (top >= 0 && bottom <= screen.height) || element.closest("aside, dialog > *");
      return fitsAcross && fitsDown ? [] : (element.ariaLabel ?? element.textContent);
    }),
  );
}

suite("the controls", (test) => {
  test("start the featured model on an empty server", async (rig) => {
    const viewer = await rig.visit(rig.gateway.url);
    await viewer.isLive();
    await viewer.click("Pause");
    const [[only, ...others], [featured]] = [
      await rig.server.json("list"),
      await rig.server.json("models"),
    ];
    assert.deepEqual([only.model, others], [featured.name, []]);
  });

  test("switch between simulations, and delete them", async (rig) => {
    const viewer = await rig.show();
    await rig.server.throng("create", "beacons", "--name", "evening", "--preset", "dusk");
    await viewer.pick("Simulation", "evening");
    await becomes(() => groundColour(viewer), [0x80, 0x40, 0x20]);
    await becomes(() => viewer.address().simulation, "evening");
    await becomes(() => rig.server.metric("views"), 1);

    await viewer.menu("Delete the simulation…");
    await viewer.click("Delete");
    await becomes(() => groundColour(viewer), [0x20, 0x20, 0x20]);
    assert.deepEqual(await rig.server.names(), ["demo"]);

    await viewer.menu("Delete the simulation…");
    await viewer.click("Delete");
    await viewer.says("The server has no simulation yet.");
    assert.deepEqual(await rig.server.names(), []);
  });

  test("show every model in the gallery, and start a preset from its picture", async (rig) => {
    const viewer = await rig.show();
    await viewer.click("Gallery");
    const models = viewer.role("navigation", "Models").getByRole("button");
    const titles = (await rig.server.json("models")).map(({ title }) => title);
    await becomes(() => models.allTextContents(), titles);

    const thumbnail = viewer.role("button", "Dusk").locator("img");
    await nears(() => groundColour(viewer, thumbnail), [0x80, 0x40, 0x20], 6);
    await becomes(() => rig.server.names(), ["demo"]);

    // Of a preset with two versions it shows one, and the other on request.
    await viewer.pick("Versions", "Light versions");
    await viewer.role("button", "Creeping").waitFor();
    assert.equal(await viewer.role("button", "Drifting").count(), 0);
    await viewer.pick("Versions", "Full versions");
    await viewer.click("Drifting");
    const name = await eventually(async () => {
      const [started] = (await rig.server.names()).filter((it) => it.startsWith("beacons"));
      assert.equal(viewer.address().simulation, started);
      return started;
    });
    await becomes(facts(rig, ["preset", "state"], name), ["drifting", "playing"]);
    assert.deepEqual(await facts(rig, ["preset", "state"])(), ["default", "paused"]);
    const presets = viewer.role("combobox", "Preset").getByRole("option");
    await becomes(() => presets.allTextContents(), ["Default", "Drifting", "Creeping", "Dusk"]);

    // What the page has started rests while another simulation is shown.
    await viewer.pick("Simulation", "demo");
    await becomes(facts(rig, ["state"], name), ["paused"]);
    await becomes(() => rig.server.names(), [name, "demo"]);
  });

  test("step, play at a rate, pause and reset", async (rig) => {
    const viewer = await rig.show({ set: ["speed=1"] });
    await viewer.click("Step");
    await becomes(facts(rig, ["step", "state"]), [1, "paused"]);

    await viewer.pick("Rate", "5 steps/s");
    await viewer.click("Play");
    await becomes(facts(rig, ["rate", "state"]), [5, "playing"]);
    await viewer.role("button", "Pause").waitFor();
    await viewer.pick("Rate", "Flat out");
    await becomes(facts(rig, ["rate", "state"]), [0, "playing"]);

    await viewer.click("Pause");
    await becomes(facts(rig, ["state"]), ["paused"]);
    await viewer.showsStep((await rig.state()).step);
    await viewer.click("Reset");
    await viewer.showsStep(0);
    await viewer.showsDisc(RED, await viewer.place(BEACONS.red));

    await viewer.menu("Reset with a new seed");
    await eventually(async () => assert.notEqual((await rig.state()).seed, 0));
  });

  test("set a parameter of every type", async (rig) => {
    const viewer = await rig.show();
    const { params } = await rig.state();
    await viewer.enter("Agents", 5);
    await viewer.enter("Speed", 7.5);
    await viewer.role("checkbox", "Lit").uncheck();
    await viewer.pick("Mood", "Very wild");
    await viewer.page.getByLabel("Background", { exact: true }).fill("#4060a0");
    await viewer.enter("Wind y", -1.5);
    await viewer.enter("Mass, Green", 0.25);
    await viewer.enter("Pull, Red to Blue", -0.5);
    // Its scale is logarithmic, from 0.01 to 100.
    await viewer.page.mouse.click(...(await along(viewer, "Depth", 0.75)));

    await nears(rig.parameter("depth"), 10, 0.5);
    const changes = { agents: 5, speed: 7.5, lit: false, mood: "very_wild", background: "#4060a0" };
    const ofParts = { wind: [0, -1.5], "mass.1": 0.25, "pull.0.2": -0.5 };
    assert.deepEqual(
      { ...(await rig.state()).params, depth: 1 },
      { ...params, ...changes, ...ofParts },
    );
    assert.equal((await rig.server.positions("demo")).length, 5);
    await becomes(() => groundColour(viewer), [0x40, 0x60, 0xa0]);

    await viewer.click("Speed: back to the default");
    await becomes(rig.parameter("speed"), 0);
    await viewer.click("Defaults");
    await becomes(async () => (await rig.state()).params, params);
  });

  test("edit the ramp as one thing, and the range that it spans", async (rig) => {
    const viewer = await rig.show();
    const ramp = async () => {
      const { params } = await rig.state();
      return Array.from({ length: params.ramp_colours }, (_, at) => params[`ramp_${at + 1}`]);
    };
    const initial = await ramp();
    await viewer.pick("Ramp", "Greys");
    await viewer.page.getByLabel("Ramp colour 1").fill("#010101");
    await viewer.click("Add a colour");
    await viewer.click("Reverse the ramp");
    await becomes(ramp, ["#ffffff", "#808080", "#010101"]);
    await viewer.click("Remove a colour");
    await becomes(ramp, ["#ffffff", "#010101"]);
    await viewer.press("Control+Z", "Control+Z");
    await becomes(ramp, ["#010101", "#808080", "#ffffff"]);
    await viewer.click("Ramp: back to the default");
    await becomes(ramp, initial);

    await viewer.role("combobox", "Colour by").last().selectOption("x");
    const legend = () => viewer.role("region", "Legend").locator("span").allTextContents();
    await viewer.enter("Colour range to", 2500);
    await viewer.enter("Colour range from", -0.5);
    await becomes(legend, ["-0.5", "2500"]);
    await viewer.enter("Colour range to", "");
    await becomes(rig.parameter("colour_range"), [0, 0]);
  });

  test("show what others set, and why a value is refused", async (rig) => {
    const viewer = await rig.show();
    await rig.server.throng("set", "demo", "size=6");
    await becomes(() => viewer.entry("Size").inputValue(), "6");

    await viewer.enter("Size", 11);
    await viewer.warns(/size.*10/);
    await becomes(() => viewer.entry("Size").inputValue(), "6");
    await viewer.enter("Size", "1,5");
    await viewer.warns(/“1,5” is not a number/);
    assert.equal(await rig.parameter("size")(), 6);
    assert.ok(await viewer.role("button", "Undo").isDisabled());
  });

  test("undo and redo a whole drag, a preset and a mutation", async (rig) => {
    const viewer = await rig.show();
    const speed = rig.parameter("speed");
    await viewer.drag(await along(viewer, "Speed", 0.1), await along(viewer, "Speed", 0.75));
    await nears(speed, 1.5, 0.011);
    const dragged = await speed();
    await viewer.click("Undo");
    await becomes(speed, 0);
    assert.ok(await viewer.role("button", "Undo").isDisabled());
    await viewer.click("Redo");
    await becomes(speed, dragged);

    const { params } = await rig.state();
    await viewer.pick("Preset", "Dusk");
    await becomes(() => viewer.entry("Speed").inputValue(), "0");
    await viewer.click("Mutate");
    await nears(async () => Number(await viewer.entry("Mass, Red").inputValue()), 7, 2);
    await viewer.press("Control+Z");
    await becomes(rig.parameter("mass.0"), 1);
    assert.equal((await rig.state()).params.background, "#804020");
    await viewer.press("Control+Z");
    await becomes(facts(rig, ["preset", "params"]), ["default", params]);
  });

  test("list the stats, and plot them", async (rig) => {
    const viewer = await rig.show({ set: ["speed=2"] });
    const stat = viewer.role("region", "Stats").getByRole("definition");
    await becomes(() => stat.textContent(), "80");
    await viewer.click("Plot Mean x");
    for (const mean of ["82", "84", "86"]) {
      await viewer.click("Step");
      await becomes(() => stat.textContent(), mean);
    }
    const plot = viewer.role("figure", "Plot of Mean x");
    assert.equal(await plot.locator("figcaption").textContent(), "86");

    // A straight line that rises to the right.
    const heightsOfLine = (canvas) =>
      [0.3, 0.6, 0.9].map((share) => {
        const { width, height } = canvas;
        const { data } = canvas.getContext("2d").getImageData(share * width, 0, 1, height);
        const row = data.findIndex((red, at) => at % 4 === 0 && data[at + 2] - red > 100) / 4;
        return row < 0 ? NaN : height - row;
      });
    await eventually(async () => {
      const [left, middle, right] = await plot.locator("canvas").evaluate(heightsOfLine);
      assert.ok(left + 10 < middle);
      assertNear(right - middle, middle - left, 2);
    });
    await viewer.click("Close the plot of Mean x");
    await plot.waitFor({ state: "detached" });
  });

  test("work from the keyboard alone", async (rig) => {
    const viewer = await rig.show();
    const tabTo = async (target) => {
      for (let tabs = 0; !(await target.evaluate((it) => it.matches(":focus"))); ++tabs) {
        assert.ok(tabs < 80, `Tab never comes to ${target}`);
        await viewer.press("Tab");
      }
    };
    await viewer.press("s");
    await viewer.says("Step 1");
    await viewer.press("r");
    await viewer.says("Step 0");

    // Each mutation is a change of its own, also while nothing has the focus.
    const mass = () => viewer.entry("Mass, Red").inputValue();
    const mutate = async () => {
      const before = await mass();
      await viewer.press("m");
      await eventually(async () => assert.notEqual(await mass(), before));
      return before;
    };
    await mutate();
    const between = await mutate();
    await viewer.press("Control+Z");
    await becomes(mass, between);

    await tabTo(viewer.role("button", "Menu"));
    await viewer.press("Enter", "ArrowUp", "Enter");
    await viewer.role("dialog", "Keys").getByText("Play or pause").waitFor();
    await viewer.press("Escape");

    await tabTo(viewer.stage);
    await viewer.press("i");
    await viewer.role("heading", "Agent 1").waitFor();
    await viewer.press("i", "ArrowLeft", "ArrowUp");
    await viewer.showsDisc(
      GREEN,
      (await viewer.middle()).map((it) => it + 40),
    );
    await viewer.press("f", "Space");
    await becomes(facts(rig, ["state"]), ["playing"]);

    await tabTo(viewer.role("combobox", "Left button"));
    await viewer.press("ArrowDown", "Shift+Tab", "Enter");
    await nears(async () => (await rig.server.positions("demo"))[0], BEACONS.green, 0.01);

    await tabTo(viewer.role("slider", "Size"));
    await viewer.press("End", "PageDown");
    await nears(rig.parameter("size"), 9.1, 0.001);
    await viewer.press("Control+Z");
    await becomes(rig.parameter("size"), 10);
  });

  test("fit a phone, either way up", async (rig) => {
    const viewer = await rig.show(PHONE);
    await viewer.touch([await along(viewer, "Speed", 0.1)], [await along(viewer, "Speed", 0.5)]);
    await nears(rig.parameter("speed"), 1, 0.03);

    for (const [width, height] of [
      [360, 640],
      [640, 360],
    ]) {
      await viewer.page.setViewportSize({ width, height });
      await viewer.showsDisc(RED, await viewer.place(BEACONS.red));
      const picture = await viewer.stage.boundingBox();
      assert.ok(picture.width >= 300 && picture.height >= 200, JSON.stringify(picture));
      assert.deepEqual(await overflowing(viewer), []);

      for (const [item, close] of [
        ["Share", "Close"],
        ["Edit the model", "Close the editor"],
      ]) {
        await viewer.menu(item);
        await viewer.role("button", close).waitFor();
        assert.deepEqual(await overflowing(viewer), [], item);
        await viewer.click(close);
      }
    }
  });

  test("leave Space to play after a click on Reset", async (rig) => {
    const viewer = await rig.show();
    await viewer.click("Reset");
    await viewer.press("Space");
    await becomes(async () => (await rig.state()).state, "playing");
  });

  test("load in a browser whose language is no valid tag", async (rig) => {
    const prepare = () => Object.defineProperty(navigator, "language", { value: "en-US@posix" });
    const viewer = await rig.show({ prepare });
    await viewer.showsStep(0);
  });
});
