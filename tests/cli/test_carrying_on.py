"""A run goes on after a sleep or a lost link, and gives what an unbroken one gives."""

import signal
from pathlib import Path

import pytest
from programs import (
    ENDLESS,
    SMALL,
    THRONG,
    Program,
    assert_mentions,
    finish,
    has_draft,
    names_in,
    only_line,
    read_csv,
    running_server,
    stepping,
    wait_until,
)
from relay import Relay

TINY = ("vicsek", "--set=agents=20")
RESETS = """model = "vicsek"
steps = 300
params = { agents = 20 }
commands = [{ step = 100, restart = { seed = 1 } }, { step = 100, restart = { seed = 2 } }]
"""


def run_in(folder, throng, *arguments):
    """Returns what a run prints and writes."""
    Path(folder).mkdir()
    result = throng.attempt("run", *arguments, cwd=folder)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout, {path.name: path.read_bytes() for path in Path(folder).iterdir()}


@pytest.mark.parametrize(
    ("options", "budgets"),
    [
        ((*TINY, "--steps=1001", "--every=2", "--stats-out=s.csv"), [15_000, 4000, 4000]),
        (("../resets.toml", "--steps=310", "--stats-out=s.csv"), [40_000] * 3),
        (("../resets.throng", "--steps=310", "--stats-out=s.csv"), [9000, 40_000, 40_000]),
        ((*SMALL, "--steps=12", "--trajectory-out=t.csv", "--stats-out=s.csv"), [70_001] * 3),
        ((*SMALL, "--steps=12", "--video=a.webp", "--size=96x64"), [70_001] * 3),
        ((*SMALL, "--steps=20", "--video=%d.png", "--size=96x64"), [60_000, 30_000, 30_000]),
        ((*SMALL, "--set=agents=200000", "--steps=0", "--agents-out=-"), [2_500_000]),
        ((*TINY, "--steps=1001", "--every=2", "--stats-out=s.npz"), [15_000, 4000, 4000]),
        ((*SMALL, "--steps=12", "--trajectory-out=t.tsv.gz"), [70_001] * 3),
        ((*SMALL, "--set=agents=200000", "--steps=0", "--agents-out=a.csv.gz"), [2_500_000]),
        ((*SMALL, "--set=agents=200000", "--steps=0", "--trajectory-out=t.npz"), [2_500_000]),
    ],
    ids=[
        "stats",
        "resets",
        "saved_resets",
        "trajectory",
        "webp",
        "pngs",
        "pipe",
        "stats_npz",
        "trajectory_gz",
        "agents_gz",
        "trajectory_npz",
    ],
)
def test_a_link_that_keeps_breaking_changes_no_byte(server, throng, options, budgets):
    Path("resets.toml").write_text(RESETS.replace("steps = 300", ""))
    throng("run", "resets.toml", "--steps=0", "--save=resets.throng")
    with Relay(server.address, budgets) as relay:
        broken = run_in("broken", Program(THRONG, THRONG_SERVER=relay.address), *options)
        assert relay.cuts == len(budgets)
    assert broken == run_in("whole", throng, *options)
    assert throng.json("list") == []


def test_a_checkpoint_that_breaks_off_is_fetched_again(server, throng):
    scene = (*SMALL, "--set=agents=200000", "--steps=1")
    with Relay(server.address, [1_500_000]) as relay:
        saved = throng.json("run", *scene, "--save=a.throng", "--server", relay.address)
        assert relay.cuts == 1
    assert throng.json("run", "a.throng", "--steps=0")["hash"] == saved["hash"]


def test_steps_that_the_server_did_meanwhile_are_not_done_again(server, throng):
    Path("a.toml").write_text(RESETS.replace("100", "1000").replace("300", "2500"))
    options = ("run", "a.toml", "--steps=3000", "--json")
    with (
        Relay(server.address) as relay,
        throng.background(*options, "--server", relay.address) as run,
    ):
        wait_until(lambda: run.poll() is not None or stepping(throng))
        relay.cut()
        assert finish(run).stdout == throng(*options)


def test_a_run_whose_lease_ran_out_in_its_sleep_is_kept_and_goes_on(throng):
    """It takes the 30 s of the default lease."""
    options = ("run", *TINY, *ENDLESS, "--stats-out=s.csv", "--every=100", "--save=a.throng")
    with throng.background(*options) as run:
        wait_until(lambda: stepping(throng))
        run.send_signal(signal.SIGSTOP)
        (kept,) = wait_until(lambda: [it for it in throng.json("list") if "kept_seconds" in it])
        assert kept["kept_seconds"] > 86_000
        assert "paused, kept for 24 h" in throng("list")
        run.send_signal(signal.SIGCONT)
        wait_until(lambda: [it for it in stepping(throng) if it["step"] > kept["step"] + 200])
        assert "kept" not in throng("list")
        run.send_signal(signal.SIGINT)
        assert "interrupted" in only_line(finish(run), status=1)
    last = throng.json("run", "a.partial.throng", "--steps=0")["step"]
    assert [int(row["step"]) for row in read_csv("s.partial.csv")] == list(range(0, last + 1, 100))


def test_dev_still_reloads_after_its_link_broke():
    with running_server("--allow-model-upload") as server, Relay(server.address) as relay:
        server.throng("new", "flock")
        options = ("dev", "flock", "--no-viewer", "--server", relay.address)
        with server.throng.background(*options) as dev:
            assert dev.stdout.readline().startswith("running")
            relay.cut()
            rules = Path("flock/rules.glsl")
            rules.write_text(rules.read_text() + "// Saved again.\n")
            assert dev.stdout.readline().startswith("reloaded")
            dev.send_signal(signal.SIGINT)
            assert finish(dev).returncode == 0


def test_a_link_lost_for_good_leaves_what_had_arrived(server, throng):
    with Relay(server.address) as relay:
        options = ("--stats-out=s.csv", "--save=a.throng", "--lease=6", "--server", relay.address)
        with throng.background("run", *TINY, *ENDLESS, *options) as run:
            wait_until(has_draft)
            relay.close()
            message = only_line(finish(run), status=1)
    assert_mentions(message, "went away", "not back within 6 s", "kept s.partial.csv")
    assert names_in() == ["s.partial.csv"]
    steps = [int(row["step"]) for row in read_csv("s.partial.csv")]
    assert steps == list(range(max(len(steps), 2)))
    wait_until(lambda: throng.json("list") == [])


def test_ctrl_c_without_a_link_says_how_to_fetch_the_state(server, throng):
    with Relay(server.address) as relay:
        options = ("--stats-out=s.csv", "--save=a.throng", "--server", relay.address)
        with throng.background("run", *TINY, *ENDLESS, *options) as run:
            wait_until(has_draft)
            relay.close()
            run.send_signal(signal.SIGINT)
            message = only_line(finish(run), status=1)
    (left,) = throng.json("list")
    assert_mentions(message, "kept s.partial.csv", f"throng save {left['name']} FILE")


def test_ctrl_c_on_a_silent_link_says_so_too(server, throng):
    with Relay(server.address) as relay:
        options = ("--stats-out=s.csv", "--save=a.throng", "--server", relay.address)
        with throng.background("run", *TINY, *ENDLESS, *options) as run:
            wait_until(has_draft)
            relay.silent = True
            run.send_signal(signal.SIGINT)
            wait_until(Path("s.partial.csv").exists)
            relay.close()
            message = only_line(finish(run), status=1)
    (left,) = throng.json("list")
    assert f"throng save {left['name']} FILE" in message


def test_a_server_that_dies_is_said_to_have_gone_away():
    with running_server() as server:
        throng = server.throng
        throng("create", *TINY, "--name=demo")
        with (
            throng.background("step", "demo", 10**12) as step,
            throng.background("run", *TINY, *ENDLESS, "--lease=6") as run,
        ):
            wait_until(lambda: len(stepping(throng)) == 2)
            server.kill()
            for client in (step, run):
                assert f"{server.address} went away" in only_line(finish(client), status=1)
