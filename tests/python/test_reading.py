"""Columns and moments, for files, frames and sweeps."""

import shutil
from pathlib import Path

import pandas as pd
import pytest
from support import ROOT, running_server

import throng

PAIR = [(1.5, 2.5), (3.5, 4.5)]


@pytest.fixture(scope="module")
def server():
    with running_server("--allow-model-upload") as running:
        yield running


@pytest.fixture(autouse=True)
def _with_the_files(_work_in_an_empty_folder):
    shutil.copytree(ROOT / "tests/fixtures/faults/files", ".", dirs_exist_ok=True)


def positions(simulation):
    return simulation.read_agents()[["x", "y"]].tolist()


@pytest.mark.filterwarnings("ignore:.*ignoring column")
@pytest.mark.parametrize(
    ("name", "keywords"),
    [
        ("turtles.csv", {"columns": {"x": "xcor", "y": "ycor"}}),
        ("spots.csv", {"columns": {"x": "POSITION_X", "y": "POSITION_Y"}}),
        ("tracks.csv", {"at_moment": {"frame": 0.0}}),
        ("tracks_without_ids.csv", {"at_moment": {"t": 0.0}}),
    ],
)
def test_a_refusal_gives_the_keywords_that_read_a_file_or_its_frame(client, flock, name, keywords):
    [(keyword, value)] = keywords.items()
    for attempt in (
        lambda: client.create("vicsek", inputs={"agents": name}),
        lambda: flock.write_input("agents", name),
    ):
        with pytest.raises(throng.InvalidInputError) as refusal:
            attempt()
        assert f"{keyword}={value!r}" in str(refusal.value)
    assert len(flock.read_agents()) == 60
    for given in (name, pd.read_csv(name)):
        assert positions(client.create("vicsek", inputs={"agents": given}, **keywords)) == PAIR
        flock.write_input("agents", given, **keywords)
        flock.reset()
        assert positions(flock) == PAIR


@pytest.mark.parametrize("index", [[], ["frame"], ["frame", "id"]])
def test_a_frame_is_a_trajectory_wherever_it_keeps_the_time(client, flock, index):
    table = pd.read_csv("tracks.csv")
    table = table.set_index(index) if index else table
    with pytest.raises(throng.InvalidInputError, match="at_moment"):
        client.create("vicsek", inputs={"agents": table})
    with pytest.raises(throng.InvalidInputError, match="trajector"):
        flock.write_agents(table)
    flock.write_input("agents", table, at_moment=0)
    assert positions(flock) == PAIR
    assert list(flock.read_agents()["id"]) == [1, 2]


def test_written_agents_take_columns_too(flock):
    table = {"easting": [1.5, 3.5], "x": [2.5, 4.5]}
    with pytest.raises(throng.InvalidInputError, match="columns="):
        flock.write_agents(table)
    with pytest.raises(throng.InvalidInputError, match=r"'east'.*'easting'"):
        flock.write_agents(table, columns={"x": "east"})
    flock.write_agents(table, columns={"x": "easting", "y": "x"})
    assert positions(flock) == PAIR


def test_a_parameter_may_still_be_called_columns(client):
    with pytest.raises(throng.InvalidInputError, match="unknown parameter 'columns'"):
        client.create("vicsek", columns=3)


def test_a_sweep_reads_as_its_scene_says_and_counts_the_rows(client):
    shutil.copytree(ROOT / "examples/models/predators", "predators")
    scene = 'model = "./predators"\n[params]\ncapacity = 100\n[inputs]\nagents = "in.csv"\n'
    Path("in.csv").write_text("frame,x,y\n0,1,1\n1,2,2\n1,3,3\n")
    Path("s.toml").write_text(scene)
    plan = throng.Plan(
        scene="s.toml", grid={"capacity": [50, 60]}, steps=0, output="o.csv", plot=[]
    )
    with pytest.raises(throng.InvalidInputError, match=r"moment = \{ frame = 0 \}.*\[reading\]"):
        throng.sweep(plan, client)
    # The journal must not answer for another moment.
    for moment, count in [(0, 1), (1, 2)]:
        Path("s.toml").write_text(f"{scene}[reading.agents]\nmoment = {moment}\n")
        throng.sweep(plan, client)
        assert list(pd.read_csv("o.csv")["population"]) == [count, count]
