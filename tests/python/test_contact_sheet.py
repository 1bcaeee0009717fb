"""A contact sheet has the right picture in the right place, under the right words."""

import itertools
import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support import SWEEP, run, running_server

import throng
from throng.ensembles import Failure, News
from throng.sweeps import sheet_painting
from throng.sweeps.job import Job
from throng.sweeps.sheet_layout import lay_out, tiles_of
from throng.sweeps.sheet_painting import Shot, paint_sheet

TINY = {"model": "vicsek", "params": {"agents": 20}, "steps": 3, "contact_sheet": True}


def product(**axes):
    return [dict(zip(axes, it, strict=True)) for it in itertools.product(*axes.values())]


def blocks_of(points):
    return lay_out(points, list(points[0]))


def numbers(block):
    return [[tile.point for tile in row] for row in block.tiles]


def place_of(picture, sheet):
    """Returns the corner at which a sheet has exactly these pixels."""
    sheet, (height, width, _) = np.asarray(sheet), picture.shape
    y, x = np.unravel_index(picture.sum(axis=2).argmax(), (height, width))
    corners = np.argwhere((sheet == picture[y, x]).all(axis=2)) - (y, x)
    [corner] = (
        (left, top)
        for top, left in corners
        if np.array_equal(sheet[top : top + height, left : left + width], picture)
    )
    return corner


def test_two_parameters_run_across_and_down():
    [block] = blocks_of(product(noise=[2.0, 0.5, 1.0], boundary=["wrap", "reflect"]))
    assert numbers(block) == [[2, 4, 0], [3, 5, 1]]
    assert block.columns == [["noise = 0.5"], ["noise = 1"], ["noise = 2"]]
    assert block.rows == [["boundary = wrap"], ["boundary = reflect"]]


def test_further_parameters_make_blocks():
    blocks = blocks_of(product(a=[1.0, 2.0], fixed=[7.0], b=[1.0, 2.0], c=[True, False]))
    assert [(it.title, numbers(it)) for it in blocks] == [
        (["c = false"], [[1, 5], [3, 7]]),
        (["c = true"], [[0, 4], [2, 6]]),
    ]


def test_parameters_that_vary_together_share_a_heading():
    sizes = [{"agents": 100.0, "width": 5.0}, {"agents": 400.0, "width": 10.0}]
    [block] = blocks_of([{"noise": noise} | size for size in sizes for noise in (1.0, 2.0)])
    assert block.rows == [["agents = 100", "width = 5"], ["agents = 400", "width = 10"]]
    assert numbers(block) == [[0, 1], [2, 3]]


def test_one_parameter_reads_like_text_with_digits_enough():
    [block] = blocks_of(product(noise=[1 + it / 1e6 for it in range(7, 0, -1)]))
    assert numbers(block) == [[6, 5, 4, 3], [2, 1, 0]]
    assert block.tiles[0][0].caption == ["noise = 1.000001"]


def test_scattered_points_are_in_order_both_ways():
    points = [{"x": x, "y": y} for x, y in np.random.default_rng(1).random((30, 2)).tolist()]
    [block] = blocks_of(points)
    rows = [[points[it] for it in row] for row in numbers(block)]
    assert sorted(itertools.chain(*numbers(block))) == list(range(30))
    assert all(a["x"] < b["x"] for row in rows for a, b in itertools.pairwise(row))
    for upper, lower in itertools.pairwise(rows):
        assert max(it["y"] for it in upper) < min(it["y"] for it in lower)


@pytest.mark.parametrize("shape", [(5000,), (100, 50), (2000, 2), (17, 17, 17)])
def test_thousands_of_points_are_thinned_but_keep_their_ends(shape):
    points = product(**{f"p{i}": np.arange(float(n)).tolist() for i, n in enumerate(shape)})
    shown = {tile.point for tile in tiles_of(blocks_of(points))}
    assert {0, len(points) - 1} <= shown
    assert 80 <= len(shown) <= 400


def test_any_text_is_drawn_within_bounds():
    blocks = blocks_of(product(a=["$\\frac{$", "x" * 10**6], b=["two\nlines", "\0\ud800"]))
    shots = {it: Shot(None, "") for it in range(4)}
    assert max(paint_sheet("T" * 10**6, "", blocks, shots, (100, 100)).size) < 700


def test_each_picture_is_the_end_of_its_points_first_run(client):
    grid = {"noise": [0.5, 3], "speed": [0.1, 0.4]}
    results = throng.sweep(throng.Plan(**TINY, grid=grid, replicates=2), client)
    sheet, places = results.contact_sheet(), {}
    for row in (it for it in results.rows() if it["replicate"] == 0):
        values = {key: row[key] for key in ("noise", "speed", "agents", "seed")}
        alone = client.create("vicsek", **values)
        alone.step(3)
        places[row["noise"], row["speed"]] = place_of(alone.pixels((360, 360)), sheet)
    (left, top), (right, bottom) = places[0.5, 0.1], places[3, 0.4]
    assert (left < right, top < bottom) == (True, True)
    assert (places[3, 0.1], places[0.5, 0.4]) == ((right, top), (left, bottom))


def test_it_is_written_beside_the_table_only_on_request(server):
    plan = 'model = "vicsek"\nsteps = 2\nplot = []\ngrid.agents = [5, 9]\n'
    command = (*SWEEP, "p.toml", "--server", server.address, "--json")
    Path("p.toml").write_text(plan)
    assert json.loads(run(*command).stdout)["sheet"] is None
    table = Path("p-sweep.csv").read_bytes()
    Path("p.toml").write_text(plan + "contact_sheet = true\n")
    assert json.loads(run(*command).stdout)["sheet"] == "p-sweep.sheet.png"
    assert Path("p-sweep.csv").read_bytes() == table
    with Image.open("p-sweep.sheet.png") as sheet:
        # Two dark worlds on white paper.
        assert (np.asarray(sheet.convert("L")) < 128).sum() == pytest.approx(2 * 360**2, rel=0.05)


def test_only_the_points_on_the_sheet_are_drawn(client, monkeypatch):
    monkeypatch.setattr("throng.sweeps.sheet_layout._MOST_TILES", 3)
    plan = throng.Plan(**TINY, grid={"noise": range(5)}, replicates=2)
    finished = throng.sweep(plan, client)._finished
    assert [it.index for it, outcome in finished if outcome.picture] == [0, 4, 8]


def test_without_the_key_there_is_nothing_to_show(client):
    results = throng.sweep(throng.Plan(**TINY | {"contact_sheet": False}), client)
    assert [outcome.picture for _, outcome in results._finished] == [b""]
    with pytest.raises(throng.InvalidInputError, match="the plan lacks contact_sheet"):
        results.contact_sheet()


def dark_pixels(results):
    return (np.asarray(results.contact_sheet().convert("L")) < 128).sum()


def blanks_of(results, monkeypatch):
    """Returns the words in the place of each missing picture, by point."""
    monkeypatch.setattr(sheet_painting, "paint_sheet", lambda *arguments: arguments[3])
    return {point: it.excuse for point, it in results.contact_sheet().items() if not it.png}


def test_tiles_take_the_shape_of_the_points_worlds(client):
    plan = throng.Plan(**TINY, points=[{"width": 8, "height": 8}, {"width": 32, "height": 8}])
    view = throng.sweep(plan, client)._sheet.view
    assert view.width / view.height == pytest.approx(2, rel=0.01)


def test_small_pictures_fill_their_tiles():
    with running_server("--max-picture-side", "100") as server:
        results = throng.sweep(throng.Plan(**TINY), server.address)
    assert dark_pixels(results) == pytest.approx(360**2, rel=0.05)


def test_a_picture_that_fails_costs_no_results(client, performed, monkeypatch):
    plan = throng.Plan(**TINY, grid={"noise": [1, 2]}, replicates=2, output="a.csv", plot=[])
    with (
        running_server("--max-gpu-memory-mib", "4") as small,
        pytest.warns(throng.ThrongWarning, match="2 of the .* pictures .* run 0, noise=1: .*MiB"),
    ):
        results = throng.sweep(plan, small.address)
    assert len(results) == 4

    with monkeypatch.context() as patch:
        patch.setattr(Job, "perform", lambda *_: iter([News([(0, Failure("lost"))], 0)]))
        with pytest.warns(throng.ThrongWarning, match="1 of the .* pictures .*: lost"):
            assert len(throng.sweep(plan, client)) == 4

    performed.clear()
    mended = throng.sweep(plan, client)
    assert (performed, blanks_of(mended, monkeypatch)) == ([0, 2], {})
    assert blanks_of(results, monkeypatch) == {0: "no picture", 1: "no picture"}


def test_a_failed_run_is_labelled(client, monkeypatch):
    with pytest.raises(throng.SweepError) as failure:
        throng.sweep(throng.Plan(**TINY | {"params": {}}, grid={"agents": [5, 25e7]}), client)
    assert blanks_of(failure.value.results, monkeypatch) == {1: "failed"}
