"""The darkroom's parameters stay out of researchers' tables, unless they are asked for."""

import dataclasses
import io
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support import ROOT, read_csv

import throng

PLAN = throng.Plan(model="vicsek", params={"agents": 9}, steps=2, output="a.csv", plot=[])


@pytest.fixture
def own_server():
    """A client of a server that takes models' folders."""
    with throng.local() as client:
        yield client


def test_only_those_that_a_plan_sets_or_varies_have_columns(client, performed):
    [plain] = throng.sweep(PLAN, client).rows()
    added = {it.name for it in client.model("vicsek").parameters if it.group == "Darkroom"}
    assert {"colour_by", "shutter"} <= added
    assert added.isdisjoint(plain)

    plan = dataclasses.replace(PLAN, params={"agents": 9, "vignette": 0}, points=[{"noise": 1}])
    throng.sweep(plan, client, fresh=True)
    # The run in the journal must gain the new point's column.
    performed.clear()
    throng.sweep(dataclasses.replace(plan, points=[{"noise": 1}, {"glow": 0.5}]), client)
    rows = read_csv("a.csv")
    assert (performed, rows[0].keys() - plain.keys()) == ([1], {"glow", "vignette"})
    for table in (rows, read_csv("a.summary.csv")):
        assert [it["glow"] for it in table] == ["0.0", "0.5"]


def test_a_stat_keeps_a_name_that_the_darkroom_has_too(own_server):
    shutil.copytree(ROOT / "shaders/models/vicsek", "mine")
    for file, old in (("model.toml", "order"), ("rules.glsl", "stat_order")):
        path = Path("mine", file)
        path.write_text(path.read_text().replace(old, old.replace("order", "contrast")))
    results = throng.sweep(dataclasses.replace(PLAN, model="mine"), own_server)
    [row] = results.rows()
    assert results.reopen(0, own_server).stats()["contrast"] == row["contrast"]

    experiment = own_server.experiment("mine", agents=9, steps=2)
    assert experiment.run_array({"seed": row["seed"]})["contrast"][0] == row["contrast"]
    both = experiment.run_array({"seed": row["seed"], "contrast": 2})
    assert (both["contrast"][0], both["stat.contrast"][0]) == (2, row["contrast"])


def test_a_contact_sheet_has_the_look_and_the_roll_but_no_shutter(client):
    look = {"draw_as": "points", "line_width": 10, "shutter": 20}
    client.create("vicsek", look, agents=9, camera=throng.Camera(roll=30)).save_scene("a.toml")
    plan = throng.Plan(scene="a.toml", steps=20, grid={"medium": ["ink"]}, contact_sheet=True)
    results = throng.sweep(plan, client)
    [(_, outcome)] = results._finished
    tile = Image.open(io.BytesIO(outcome.picture)).convert("RGB")
    np.testing.assert_array_equal(tile, results.reopen(0, client).pixels(tile.size, shutter=0))


def test_a_released_sweep_of_a_model_that_has_gained_a_parameter(client):
    shutil.copytree(ROOT / "tests/fixtures/released/sweep", ".", dirs_exist_ok=True)
    released = read_csv("slime-sweep.csv")
    with pytest.warns(throng.ThrongWarning, match="2 of 2 runs .* from an earlier release"):
        results = throng.sweep("slime.toml", client)
    for before, now in zip(released, read_csv("slime-sweep.csv"), strict=True):
        assert now.pop("scale") == "1.0"
        assert list(now) == list(before)
        design = list(before)[: list(before).index("trail_total")]
        assert [now[it] for it in design] == [before[it] for it in design]
    assert results.reopen(1, client).hash() == now["hash"]


def test_a_scale_is_judged_with_the_plans_own_world(client):
    scale = next(it for it in client.model("physarum").parameters if it.name == "scale")
    tiny = {"agents": 100, "width": 32, "height": 32}
    plan = throng.Plan(model="physarum", params=tiny, grid={"scale": scale.max[:]}, steps=0)
    [row] = throng.sweep(plan, client).rows()
    assert row["scale"] == scale.max[0]
