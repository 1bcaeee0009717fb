"""Nothing outlives its owner, however that ends."""

import os
import signal
from pathlib import Path

import pytest
from programs import (
    ENDLESS,
    SMALL,
    THRONG,
    Program,
    finish,
    has_draft,
    has_ended,
    only_line,
    running_server,
    stepping,
    wait_until,
)


def children(process):
    return Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()


def test_a_private_server_gives_the_same_result_as_a_shared_one(throng):
    private = Program(THRONG).json("run", *SMALL, "--steps", 5)
    assert private == throng.json("run", *SMALL, "--steps", 5)


@pytest.mark.parametrize("end", [signal.SIGINT, signal.SIGKILL])
def test_a_private_server_ends_with_its_client(end):
    with Program(THRONG).background("run", *SMALL, *ENDLESS, "--trajectory-out=a.csv") as run:
        wait_until(has_draft)
        (server,) = children(run)
        assert not has_ended(server)
        run.send_signal(end)
        assert finish(run).stderr.startswith("throng: interrupted") == (end == signal.SIGINT)
    wait_until(lambda: has_ended(server))


def test_a_run_whose_private_server_dies_keeps_its_rows():
    with Program(THRONG).background("run", *SMALL, *ENDLESS, "--stats-out=a.csv") as run:
        wait_until(has_draft)
        os.kill(int(children(run)[0]), signal.SIGKILL)
        message = only_line(finish(run), status=1)
    assert message == "throng: the private server went away; kept a.partial.csv\n"


def test_an_interrupted_step_stops_the_simulation(throng, demo):
    with throng.background("step", demo, 10**12) as step:
        wait_until(lambda: stepping(throng))
        step.send_signal(signal.SIGINT)
        assert finish(step).returncode == 1
    wait_until(lambda: throng.json("get", demo)["state"] == "paused")


def test_the_simulation_of_a_killed_run_is_deleted(throng):
    with throng.background("run", *SMALL, *ENDLESS, "--lease", 1) as run:
        # A run that is starved for a whole lease ends by itself.
        wait_until(lambda: stepping(throng) or run.poll() is not None)
        run.kill()
    wait_until(lambda: throng.json("list") == [])


def test_sigterm_ends_a_busy_server_cleanly_and_its_clients_are_told():
    with running_server() as server:
        throng = server.throng
        throng("create", *SMALL, "--name", "demo")
        throng("play", "demo")
        with (
            throng.background("stats", "demo", "--follow", "--json") as follower,
            throng.background("run", *SMALL, *ENDLESS) as run,
        ):
            assert follower.stdout.readline()
            wait_until(lambda: stepping(throng))
            server.terminate()
            assert "went away" in only_line(finish(run), status=1)
            assert finish(follower).returncode == 1
