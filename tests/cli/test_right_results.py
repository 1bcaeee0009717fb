"""Small models and files whose right results are known, run with default settings."""

import json
import shutil
from collections import Counter
from pathlib import Path

import pytest
from programs import ROOT, assert_mentions, read_csv, running_server


@pytest.fixture(scope="module")
def server():
    with running_server("--allow-model-upload") as running:
        yield running


@pytest.fixture(autouse=True)
def _with_the_inputs(_work_in_an_empty_folder):
    shutil.copytree(ROOT / "tests/fixtures/faults", ".", dirs_exist_ok=True)


def stats_of(throng, *arguments):
    return throng.json("run", *arguments)["stats"]


def column(name, path="out.csv"):
    return [float(row[name]) for row in read_csv(path)]


def test_each_of_four_equally_near_agents_is_picked_as_often(throng):
    lattice = ("--agents-in=ties/lattice.csv", "--set=width=12", "--set=height=12")
    throng("run", "./ties", "--steps=1", *lattice, "--agents-out=out.csv")
    ways = Counter(zip(column("way_x"), column("way_y"), strict=True))
    assert set(ways) == {(1, 0), (-1, 0), (0, 1), (0, -1)}
    # 144 draws at a quarter: 36, with a standard deviation of 5.2.
    assert all(abs(count - 36) < 18 for count in ways.values()), ways


def test_the_last_free_places_go_to_all_clans_alike(throng):
    # 1,000 of 4,000 children are born, which gives the mean a standard deviation of 0.0027.
    assert stats_of(throng, "./clans", "--steps=1")["mean_clan"] == pytest.approx(0.5, abs=0.01)


def test_start_passes_run_once_on_the_agents_of_the_file(throng):
    stats = stats_of(throng, "./tally", "--steps=0", "--agents-in=tally/purses.csv")
    assert (stats["counted"], stats["money"]) == (4, 10)


def test_a_long_loop_runs_to_its_end_or_fails_the_step(throng):
    result = throng.attempt("run", "./long_loop", "--steps=1", "--json")
    if result.returncode == 0:
        assert json.loads(result.stdout)["stats"]["turns"] == 100_000
    else:
        assert_mentions(result.stderr, "rules.glsl:1", "'count'", "65,535 iterations")


def test_sums_are_right_for_tiny_and_huge_values(throng):
    stats = stats_of(throng, "./tiny_sum", "--steps=0")
    assert stats == {"tiny": pytest.approx(4e-7, 1e-7, 0), "huge": pytest.approx(4e14, 1e-7)}


def test_check_names_the_line_of_a_race_and_what_to_write(throng):
    message = throng.refusal("check", "./race")
    assert_mentions(message, "race/rules.glsl:1", "table 'total'", "atomicAdd(total[i], n)")


@pytest.mark.parametrize(
    "model", sorted(path.name for path in (ROOT / "examples/models").iterdir())
)
def test_check_finds_no_race_in_an_example(throng, model):
    assert "no mistake" in throng("check", ROOT / "examples/models" / model)


@pytest.mark.parametrize("model", ["physarum", "floxels"])
def test_check_finds_no_race_in_the_built_in_models_that_use_atomics(throng, model):
    throng("new", "copy", "--from", model)
    assert "no mistake" in throng("check", "copy", "--steps=2")


def test_a_world_too_large_for_the_speed_is_refused_with_the_figures(throng):
    far = ("run", "vicsek", "--steps=100", "--agents-in=far.csv", "--set=noise=0")
    # Floats from 2^19 to 2^20 are 2^-4 apart, and those up to 2^13 at most 2^-11.
    assert_mentions(throng.refusal(*far, "--set=width=1e6"), "0.03", "1e+06", "0.0625", "8192")
    throng(*far, "--set=width=1e6", "--set=speed=4", "--agents-out=out.csv")
    assert column("x") == [600_400]


def test_keyframes_excuse_only_a_speed_that_they_raise(throng):
    scene = 'model = "vicsek"\nparams.width = 1e6\n[[keyframes]]\nstep = 1000\nparams.'
    Path("noise.toml").write_text(f"{scene}noise = 1")
    assert_mentions(throng.refusal("run", "noise.toml", "--steps=1"), "lost in rounding")
    Path("speed.toml").write_text(f"{scene}speed = 5")
    assert throng.json("run", "speed.toml", "--steps=1")["step"] == 1


def test_agents_whose_start_was_cut_short_are_not_handed_out(throng):
    Path("slow").mkdir()
    Path("slow/model.toml").write_text('fields.laps = { type = "uint" }')
    Path("slow/rules.glsl").write_text(
        "void start(inout Agent a) { while (a.laps < 70000u) a.laps += uint(random() < 2.0); }"
    )
    throng.attempt("create", "./slow", "--name=a", "--set=agents=1")
    result = throng.attempt("agents", "a", "out.csv")
    if result.returncode == 0:
        assert column("laps") == [70_000]
    else:
        assert_mentions(result.stderr, "a loop in 'start'")


def test_a_reset_keeps_the_agents_of_a_file_even_after_a_checkpoint(throng):
    Path("in.csv").write_text("id,x,y\n7,1.5,2.5\n3,3.5,4.5\n")
    throng("create", "vicsek", "--name=a", "--agents-in=in.csv")
    first = throng("agents", "a", "-")
    throng("step", "a", 5)
    throng("save", "a", "a.throng")
    Path("in.csv").unlink()
    throng("create", "a.throng", "--name=b")
    for name in "ab":
        throng("reset", name)
        assert throng("agents", name, "-") == first
    throng("set", "a", "agents=3", "--reset")
    Path("out.csv").write_text(throng("agents", "a", "-"))
    assert (column("id"), column("x")[:2]) == ([3, 7, 8], [3.5, 1.5])
