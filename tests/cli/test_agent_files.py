"""Tables of agents from other programs, and Throng's own trajectories."""

import gzip
import re
import shlex
import shutil
from pathlib import Path

import pytest
from programs import ROOT, assert_mentions, read_csv, running_server

PAIR = [(1.5, 2.5), (3.5, 4.5)]
PREDATORS = ROOT / "examples/models/predators"
START = ("run", "vicsek", "--steps=0")


@pytest.fixture(scope="module")
def server():
    limits = ("--max-agents=5000", "--max-upload-mib=4")
    with running_server("--allow-model-upload", *limits) as running:
        yield running


@pytest.fixture(autouse=True)
def _with_the_files(_work_in_an_empty_folder):
    shutil.copytree(ROOT / "tests/fixtures/faults/files", ".", dirs_exist_ok=True)


def positions(throng, *arguments):
    result = throng.attempt(*arguments, "--agents-out=out.csv")
    assert result.returncode == 0, result.stderr
    return [(float(row["x"]), float(row["y"])) for row in read_csv("out.csv")]


def advised(message):
    return shlex.split(message.rpartition(" with ")[2])


@pytest.mark.parametrize("name", ["walkers.txt", "from_r.txt"])
def test_units_and_row_names_are_read(throng, name):
    assert positions(throng, *START, "--agents-in", name) == PAIR


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("turtles.csv", "--column x=xcor --column y=ycor"),
        ("spots.csv", "--column x=POSITION_X --column y=POSITION_Y"),
        ("tracks.csv", "--moment frame=0"),
        ("tracks_without_ids.csv", "--moment t=0"),
    ],
)
def test_a_refusal_prints_the_options_that_read_the_file(throng, name, options):
    assert_mentions(throng.refusal(*START, "--agents-in", name), name, options)
    assert throng.json("list") == []
    assert positions(throng, *START, "--agents-in", name, *options.split()) == PAIR


def test_advised_options_are_safe_in_a_shell(throng):
    Path("in.csv").write_text("Time (s);Bob's x (µm);`a`_y\n0;1,5;2,5\n0;3,5;4,5\n1;0;0\n")
    options = advised(throng.refusal(*START, "--agents-in=in.csv"))
    assert options[1::2] == ["x=Bob's x (µm)", "y=`a`_y", "Time (s)=0"]
    assert positions(throng, *START, "--agents-in=in.csv", *options) == PAIR


@pytest.mark.parametrize("ending", ["csv", "tsv", "csv.gz", "npz"])
def test_a_trajectory_is_read_back_at_any_step(throng, ending):
    flock = ("run", "vicsek", "--set=agents=20")
    throng(*flock, "--steps=4", "--every=2", f"--trajectory-out=t.{ending}")
    assert_mentions(throng.refusal(*START, f"--agents-in=t.{ending}"), "'step'", "--moment")
    for moment, steps in [("2", 2), ("last", 4)]:
        read = throng(*START, f"--agents-in=t.{ending}", "--moment", moment, "--agents-out=-")
        assert read == throng(*flock, f"--steps={steps}", "--agents-out=-")


def test_a_running_simulation_takes_the_same_options(throng, demo):
    assert "--moment frame=0" in throng.refusal("input", demo, "agents=tracks.csv")
    throng("input", demo, "agents=tracks.csv", "--moment=1", "--column=x=y", "--column=y=x")
    throng("agents", demo, "out.csv")
    assert [(row["x"], row["y"]) for row in read_csv("out.csv")] == [("2.5", "1.6"), ("4.5", "3.6")]


def test_scenes_and_pictures_keep_how_the_file_was_read(throng):
    Path("in.csv").write_text("run,e,n\n1,0,0\n2,1.5,2.5\n2,3.5,4.5\n")
    options = ("--agents-in=in.csv", "--column=x=e", "--column=y=n", "--moment=run=2")
    throng(*START, *options, "--save=s.toml", "--image=s.png", "--size=16x16")
    for scene in ("s.toml", "s.png"):
        assert positions(throng, "run", scene, "--steps=0") == PAIR
    assert positions(throng, "run", "s.toml", "--steps=0", "--moment=run=1") == [(0, 0)]
    assert len(positions(throng, "run", "s.toml", "--steps=0", "--agents-in=three.csv")) == 3


def test_a_scene_is_advised_in_its_own_terms(throng):
    scene = 'model = "vicsek"\n[inputs]\nagents = "turtles.csv"\n'
    Path("s.toml").write_text(scene)
    line = 'agents = { columns = { x = "xcor", y = "ycor" } }'
    message = throng.refusal("run", "s.toml", "--steps=0")
    assert_mentions(message, line, "[reading]", "--column x=xcor")
    Path("s.toml").write_text(f"{scene}[reading]\n{line}\n")
    assert positions(throng, "run", "s.toml", "--steps=0") == PAIR
    Path("s.toml").write_text(f"{scene}[reading]\nagent = {{ fit = true }}\n")
    assert_mentions(throng.refusal("run", "s.toml", "--steps=0"), "s.toml:5", "'agents'")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--column x=a", "none is given"),
        ("--agents-in three.csv --column x=east", "no column 'east'"),
        ("--agents-in three.csv --column z=x", "unknown field 'z'"),
        ("--agents-in three.csv --column x=x --column x=y", "twice"),
        ("--agents-in three.csv --column food.x=x", "food.x"),
        ("--agents-in three.csv --column x", "FIELD=HEADER"),
        ("--agents-in tracks.csv --moment 1 --moment id=1", "COLUMN="),
        ("--input walls=plan.png --fit", "none is given"),
        ("--agents-in three.csv --fit", "agents cannot be fitted"),
    ],
)
def test_an_option_that_cannot_apply_is_refused(throng, options, cause):
    assert cause in throng.refusal(*START, *options.split())


def test_only_the_rows_count_against_capacity_and_limits(throng):
    three = ("--steps=0", "--agents-in=three.csv")
    assert len(positions(throng, "run", PREDATORS, *three, "--set=capacity=100")) == 3
    assert "agents" in throng.refusal("run", "physarum", "--steps=0", "--preset=default")
    assert len(positions(throng, "run", "physarum", *three, "--preset=default")) == 3
    Path("many.csv").write_text("x,y\n" + "1,1\n" * 101)
    too_many = ("--steps=0", "--agents-in=many.csv", "--set=capacity=100")
    assert_mentions(throng.refusal("run", PREDATORS, *too_many), "many.csv", "101", "100")


def test_a_keyframe_moves_on_from_the_number_of_rows(throng):
    Path("s.toml").write_text(
        'model = "vicsek"\ninputs = { agents = "three.csv" }\n'
        "[[keyframes]]\nstep = 10\nparams = { agents = 13 }\n"
    )
    picture = ("--image=s.png", "--size=16x16")
    after_two = positions(throng, "run", "s.toml", "--steps=2", *picture)
    assert len(after_two) == 5
    assert positions(throng, "run", "s.png") == after_two


def test_a_file_that_unpacks_past_the_upload_limit_is_refused(throng):
    Path("big.csv.gz").write_bytes(gzip.compress(b"x,y\n" + b"1,1\n" * (2 << 20)))
    assert_mentions(throng.refusal(*START, "--agents-in=big.csv.gz"), "big.csv.gz", "4 MiB")


def test_a_camera_may_follow_any_agent_of_the_file(throng):
    throng("run", "space", "--steps=0", "--set=agents=30", "--agents-out=ships.csv")
    Path("s.toml").write_text('model = "space"\ncamera = { follow = "ship.17" }\n')
    assert len(positions(throng, "run", "s.toml", "--steps=0", "--agents-in=ships.csv")) == 30


def test_a_scene_that_names_a_trajectory_replays_with_the_options(throng):
    Path("s.toml").write_text(
        'model = "vicsek"\nsteps = 1\ninputs = { agents = "tracks_without_ids.csv" }\n'
    )
    assert len(positions(throng, "replay", "s.toml", "--moment=all")) == 4


@pytest.mark.parametrize("title", ["Start from tracking data", "Start from a list of towns"])
def test_the_examples_of_the_manual(throng, title):
    section = (ROOT / "docs/inputs.md").read_text().split(f"## {title}")[1].split("\n## ")[0]
    table, commands = re.findall(r"```\w+\n(.*?)```", section, re.DOTALL)
    Path(re.search(r"`(\w+\.csv)`", section)[1]).write_text(table)
    for line in commands.replace("\\\n", "").splitlines():
        output = throng(*shlex.split(line)[1:])
    if "towns" in title:
        assert_mentions(output, "yes: 5 of 5", " km")
    else:
        assert [row["x"] for row in read_csv("onwards.csv")[:2]] == ["1.6", "3.6"]
