"""Simulations come back from --data-dir, however the server ended."""

import contextlib
import os
import random
import subprocess
import time

import grpc
import pytest
from loads import SMALL, open_streams
from served import PATIENCE_SECONDS, PROGRAM, Served, wait_until

from throng.v1 import scene_pb2


def files_in(folder):
    return sorted(path.name for path in folder.iterdir())


def save_twice(folder):
    """Returns the simulation as the older and the newer file hold it."""
    saved = []
    for first in (True, False):
        with Served("--data-dir", folder) as server:
            if first:
                server.client.create("a", **SMALL)
            saved.append(server.client.step("a", 10))
            server.terminate()
    return saved


def wait_for_a_save(folder):
    """Waits until the newest file is from after the call, for a simulation that is playing."""
    # The first of these saves may have begun earlier.
    for _ in range(2):
        wait_for_a_change(folder / "a.throng")


def wait_for_a_change(path):
    earlier = contents(path)
    wait_until(lambda: contents(path) not in (None, earlier))


def contents(path):
    with contextlib.suppress(FileNotFoundError):
        return path.read_bytes()


def test_a_kill_at_any_moment_recovers_to_a_state_of_the_unbroken_run(tmp_path):
    size = {"agents": 3000, "width": 128, "height": 128}
    flags = ("--data-dir", tmp_path, "--checkpoint-interval", 0.01)
    chance = random.Random(1)
    with Served(*flags) as server:
        server.client.create("a", **size)
        server.client.call("Play", name="a", rate=200)
        wait_for_a_save(tmp_path)

    recovered = []
    for round_number in range(50):
        with Served(*flags) as server:
            recovered.append(server.client.step("a", 0))
            server.client.step("a", 1)
            server.client.call("Play", name="a")
            if round_number % 10 == 0:
                wait_for_a_save(tmp_path)
            if round_number % 3 == 0:
                server.kill_during_a_save(tmp_path / "saving.part")
            else:
                time.sleep(chance.uniform(0, 0.1))
                server.process.kill()
            assert "set aside" not in server.log()

    assert len({state.step for state in recovered}) > 5
    with Served() as unbroken:
        unbroken.client.create("a", **size)
        step = 0
        for state in sorted(recovered, key=lambda each: each.step):
            assert unbroken.client.step("a", state.step - step).hash == state.hash
            step = state.step


def test_sigterm_saves_and_ends_idle_stalled_and_busy_calls(tmp_path):
    with Served("--data-dir", tmp_path) as server, open_streams(server) as calls:
        server.client.create("playing", **SMALL)
        server.client.call("Play", name="playing", rate=12)
        server.client.create("leased", lease_seconds=1000, **SMALL)
        server.terminate()
        assert calls[-1].code() == grpc.StatusCode.UNAVAILABLE

    with Served("--data-dir", tmp_path) as server:
        assert server.client.names() == ["busy", "idle", "playing", "stalled", "wide"]
        playing = server.client.call("GetSimulation", name="playing").simulation
        assert (playing.state, playing.rate) == (playing.STATE_PLAYING, 12)
        busy = server.client.step("busy", 0)
        assert busy.step > 100
        assert server.client.step("idle", busy.step).hash == busy.hash


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-100], lambda data: data[:99] + b"?" + data[99:], lambda _: b""]
)
def test_a_damaged_file_is_set_aside_and_the_one_before_is_used(tmp_path, damage):
    older, _ = save_twice(tmp_path)
    damaged = damage((tmp_path / "a.throng").read_bytes())
    (tmp_path / "a.throng").write_bytes(damaged)
    with Served("--data-dir", tmp_path) as server:
        assert server.client.step("a", 0).hash == older.hash
        assert "a.throng.damaged-1" in server.log()
    assert (tmp_path / "a.throng.damaged-1").read_bytes() == damaged


def test_a_sound_file_that_does_not_fit_is_never_lost(tmp_path):
    save_twice(tmp_path)
    newest = (tmp_path / "a.throng").read_bytes()
    with Served("--data-dir", tmp_path, "--max-agents", 10) as server:
        assert server.client.names() == []
        assert "limit of 10" in server.log()
        server.client.create("a", **SMALL | {"agents": 5})
        server.terminate()
    assert (tmp_path / "a.throng.replaced-1").read_bytes() == newest


def test_a_deleted_simulation_stays_deleted(tmp_path):
    save_twice(tmp_path)
    with Served("--data-dir", tmp_path) as server:
        server.client.call("DeleteSimulation", name="a")
        wait_until(lambda: files_in(tmp_path) == [])


def test_a_file_size_limit_fails_the_save_and_not_the_server(tmp_path):
    _, newer = save_twice(tmp_path)
    with Served("--data-dir", tmp_path, "--checkpoint-interval", 0.2) as server:
        server.limit_files_to(5000)
        server.client.step("a", 10)
        wait_until(lambda: "cannot save the simulation 'a'" in server.log())
        assert "File too large" in server.log()
        assert server.client.step("a", 1).step == 31
    with Served("--data-dir", tmp_path) as server:
        assert server.client.step("a", 0).hash == newer.hash


def test_a_last_save_that_fails_is_the_exit_status_and_spares_the_others(tmp_path):
    _, newer = save_twice(tmp_path)
    with Served("--data-dir", tmp_path) as server:
        server.client.step("a", 10)
        server.client.create("tiny", agents=1, width=8, height=8)
        server.limit_files_to((tmp_path / "a.throng").stat().st_size // 2)
        server.process.terminate()
        assert server.process.wait(PATIENCE_SECONDS) == 1
        assert "not every simulation could be saved" in server.log()
    with Served("--data-dir", tmp_path) as server:
        assert server.client.names() == ["a", "tiny"]
        assert server.client.step("a", 0).hash == newer.hash


def test_a_simulation_that_has_failed_is_no_failed_save(tmp_path):
    scene = scene_pb2.Scene(model="vicsek")
    scene.keyframes.add(step=1).params["agents"].number_value = 401
    with Served("--data-dir", tmp_path, "--max-agents", 400) as server:
        server.client.call("CreateSimulation", name="a", scene=scene)
        with pytest.raises(grpc.RpcError, match="limit of 400"):
            server.client.step("a", 2)
        server.terminate()


def test_two_servers_cannot_share_a_directory(tmp_path):
    with Served("--data-dir", tmp_path):
        command = [PROGRAM, "--listen", "127.0.0.1:0", "--data-dir", tmp_path]
        second = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_SECONDS)
    assert second.returncode == 1
    assert "another server is using the data directory" in second.stderr


def test_a_long_step_holds_up_the_saving_of_no_other(tmp_path):
    one_core = os.environ | {"LP_NUM_THREADS": "1"}
    with Served("--data-dir", tmp_path, "--device", "cpu", env=one_core) as server:
        crowd = scene_pb2.Scene(model="vicsek")
        for key, value in {"agents": 1_000_000, "width": 15, "height": 15}.items():
            crowd.params[key].number_value = value
        server.client.call("CreateSimulation", name="heavy", scene=crowd)
        server.client.create("light", **SMALL)
        # It would take some minutes.
        stepping = server.client.start("Step", name="heavy", steps=1)
        wait_until(lambda: server.client.call("GetSimulation", name="heavy").simulation.step)
        server.process.terminate()
        wait_until((tmp_path / "light.throng").exists)
        assert not stepping.done()
