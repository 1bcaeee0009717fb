"""--until ends a run where the stats of a run without it first meet the condition."""

import signal
from pathlib import Path

import pytest
from programs import (
    THRONG,
    Program,
    assert_mentions,
    finish,
    names_in,
    only_line,
    read_csv,
    stepping,
    wait_until,
)
from relay import Relay

FLOCK = ("vicsek", "--seed=3", "--set=agents=40", "--set=noise=0.3", "--set=width=10")
ORDERED = "--until=order > 0.8"
MOST = 400


@pytest.fixture(scope="module")
def orders(server):
    """The order at each step."""
    rows = server.throng("run", *FLOCK, f"--steps={MOST}", "--stats-out=-").splitlines()[1:]
    return [float(row.split(",")[1]) for row in rows]


@pytest.fixture(scope="module")
def end(orders):
    step = next(step for step, order in enumerate(orders) if order > 0.8)
    assert step > 20
    return step


def run_in(folder, throng, *arguments):
    """Returns what a run writes."""
    Path(folder).mkdir()
    result = throng.attempt("run", *arguments, cwd=folder)
    assert (result.returncode, result.stderr) == (0, "")
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


@pytest.mark.parametrize("limit", [(), (f"--steps={MOST}",)])
def test_the_report_has_the_step_and_says_that_it_was_met(throng, end, limit):
    plain = throng.json("run", *FLOCK, f"--steps={end}")
    assert "until_met" not in plain
    report = throng.json("run", *FLOCK, ORDERED, *limit)
    assert report == plain | {"until": "order > 0.8", "until_met": True}


@pytest.mark.parametrize(("short", "words"), [(0, "order > 0.8, met"), (1, "order > 0.8, not met")])
def test_the_steps_are_the_most(throng, end, short, words):
    command = ("run", *FLOCK, ORDERED, f"--steps={end - short}")
    report = throng.json(*command)
    assert (report["step"], report["until_met"]) == (end - short, not short)
    assert words in throng(*command)


def test_a_scenes_length_is_the_most_too(throng):
    Path("a.toml").write_text('model = "vicsek"\nsteps = 7\nparams.agents = 20\n')
    assert throng.json("run", "a.toml", "--until=order > 2")["step"] == 7


@pytest.mark.parametrize(
    "outputs",
    [
        ("--image=a.png", "--size=48x48", "--agents-out=a.csv", "--save=a.toml"),
        ("--stats-out=s.csv",),
        ("--stats-out=s.npz", "--every=7"),
        ("--stats-out=s.csv", "--every=1000"),
        ("--stats-out=s.csv", "--trajectory-out=t.csv", "--every=7"),
        ("--video=a.webp", "--size=48x48", "--every=7"),
    ],
    ids=["state", "stats", "some_stats", "ends", "trajectory", "film"],
)
def test_the_files_are_those_of_a_run_of_that_length(throng, end, outputs):
    files = run_in("until", throng, *FLOCK, ORDERED, f"--steps={MOST}", *outputs)
    assert files == run_in("plain", throng, *FLOCK, f"--steps={end}", *outputs)


@pytest.mark.parametrize("file", ["a.throng", "a.toml", "a.png"])
def test_what_was_saved_leads_to_the_same_end(throng, end, file):
    Path("long.toml").write_text(f'model = "vicsek"\nsteps = {MOST}\n')
    option = "--image" if file == "a.png" else "--save"
    ended = throng.json("run", "long.toml", *FLOCK[1:], ORDERED, option, file)
    again = throng.json("run", file, *(["--steps=0"] if file == "a.throng" else []))
    assert (again["step"], again["hash"]) == (end, ended["hash"])


@pytest.mark.parametrize("more", [(), ("--trajectory-out=t.csv",)])
def test_a_condition_that_holds_at_the_start_allows_no_step(throng, more):
    options = ("--until=order>=0", "--start-step=5", "--stats-out=s.csv", *more)
    report = throng.json("run", *FLOCK, *options)
    assert (report["step"], report["until_met"]) == (5, True)
    assert [row["step"] for row in read_csv("s.csv")] == ["5"]


def test_it_is_met_after_a_scenes_reset(throng, orders, end):
    restart = "commands = [{ step = 5, restart = { seed = 3 } }]"
    Path("a.toml").write_text(f'model = "vicsek"\n{restart}\n')
    throng("run", "a.toml", *FLOCK[1:], ORDERED, "--stats-out=s.csv")
    assert [float(row["order"]) for row in read_csv("s.csv")] == orders[:5] + orders[: end + 1]


@pytest.mark.parametrize(
    ("condition", "words"),
    [
        ("", ["--until", "order > 0.9"]),
        ("order", ["order"]),
        ("order = 1", ["order = 1"]),
        ("order > high", ["high"]),
        ("chaos > 1", ["chaos"]),
    ],
)
def test_a_bad_condition_is_refused_before_any_output(throng, condition, words):
    outputs = ("--stats-out=-", "--video=%d.png", "--save=a.throng")
    assert_mentions(throng.refusal("run", *FLOCK, "--until", condition, *outputs), *words)
    assert (names_in(), throng.json("list")) == ([], [])


def test_step_takes_it_too(throng, end):
    throng("create", *FLOCK, "--name=flock")
    reports = [throng.json("step", "flock", *most, ORDERED) for most in ([10], [], [10])]
    assert [(it["step"], it["until_met"]) for it in reports] == [
        (10, False),
        (end, True),
        (end, True),
    ]


@pytest.mark.parametrize(
    ("outputs", "budgets"),
    [(("--stats-out=s.csv",), [9000, 1500]), (("--trajectory-out=t.csv",), [15_000] * 2)],
    ids=["stats", "trajectory"],
)
def test_a_link_that_keeps_breaking_changes_no_byte(server, throng, end, outputs, budgets):
    with Relay(server.address, budgets) as relay:
        far = Program(THRONG, THRONG_SERVER=relay.address)
        files = run_in("broken", far, *FLOCK, ORDERED, *outputs)
        assert relay.cuts == len(budgets)
    assert files == run_in("plain", throng, *FLOCK, f"--steps={end}", *outputs)


def test_a_run_that_would_never_end_keeps_its_partial_files(throng):
    with throng.background("run", *FLOCK, "--until=order > 2", "--stats-out=s.csv") as run:
        wait_until(lambda: [it for it in stepping(throng) if it["step"] > 0])
        run.send_signal(signal.SIGINT)
        assert_mentions(only_line(finish(run), status=1), "interrupted", "s.partial.csv")
    assert names_in() == ["s.partial.csv"]
