"""What Ctrl-C, an exit and a kill leave behind."""

import os
import signal
import sys
import threading
from pathlib import Path

import pytest
from support import (
    ENDLESS,
    children_of,
    is_alive,
    renewals_by,
    run,
    running_server,
    script,
    wait_until,
)

import throng


@pytest.mark.parametrize(
    "call",
    [
        f"step({ENDLESS})",
        f"stats_array({ENDLESS}, 1000)",
        f"save_video('a.mp4', {ENDLESS}, size=(32, 32))",
    ],
)
def test_ctrl_c_cancels_a_long_call_and_spares_the_private_server(call):
    code = f"""
import signal, time
signal.signal(signal.SIGINT, signal.default_int_handler)
client = throng.local()
flock = client.create("vicsek", name="flock", agents=20)
try:
    print(client.address)
    flock.{call}
except KeyboardInterrupt as interruption:
    while flock.status().state != "paused":
        time.sleep(0.01)
    print(flock.status().step + 1 == flock.step())
"""
    with script(code, start_new_session=True) as process:
        with throng.connect(process.stdout.readline().strip()) as onlooker:
            wait_until(lambda: onlooker.attach("flock").status().step > 0)
        os.killpg(process.pid, signal.SIGINT)
        assert (process.stdout.read(), process.wait()) == ("True\n", 0)
    assert {path.name for path in Path().iterdir()} <= {"a.partial.mp4"}


def test_ctrl_c_at_any_point_of_a_call_leaves_a_client_that_works_and_closes(client, flock):
    """Python runs handlers as functions begin and end, so each such point gets a signal in turn."""
    code = """
import gc, itertools, signal
signal.signal(signal.SIGINT, signal.default_int_handler)
# No exception can leave a finaliser, and the collector would run those of earlier rounds.
gc.disable()

def interrupt(frame, *_):
    if frame.f_globals["__name__"].startswith(("grpc", "threading")) and next(points) == chosen:
        sys.setprofile(None)
        signal.raise_signal(signal.SIGINT)

for chosen in itertools.count():
    points = itertools.count()
    with throng.connect(sys.argv[1]) as client:
        flock = client.attach(sys.argv[2])
        try:
            sys.setprofile(interrupt)
            flock.stats_array(0)
            sys.setprofile(None)
        except KeyboardInterrupt:
            pass
        else:
            assert next(points) <= chosen, "the signal was lost"
            break
        assert len(flock.read_agents()) == 60
print(chosen)
"""
    output = run(sys.executable, "-c", f"import sys, throng\n{code}", client.address, flock.name)
    assert int(output.stdout) > 100


def test_a_signal_handler_that_raises_nothing_cancels_nothing(flock):
    def handler(*_):
        threading.Thread(target=flock.pause).start()

    def signal_once_it_steps():
        wait_until(lambda: flock.status().step > 0)
        os.kill(os.getpid(), signal.SIGTERM)

    earlier = signal.signal(signal.SIGTERM, handler)
    threading.Thread(target=signal_once_it_steps).start()
    with pytest.raises(throng.AbortedError, match="paused"):
        flock.step(ENDLESS)
    assert signal.signal(signal.SIGTERM, earlier) is handler


def test_a_lease_is_renewed_again_and_again(client, monkeypatch):
    monkeypatch.setattr("throng.leases._RENEWALS_PER_LEASE", 360_000)
    renewed = renewals_by(client, monkeypatch)
    with client.create("vicsek", lease=3600) as flock:
        wait_until(lambda: renewed.count(flock.name) >= 3)


def test_the_simulation_of_a_killed_script_is_deleted(client):
    code = "flock = throng.connect(sys.argv[1]).create('vicsek', lease=0.5)\nprint(flock.name)"
    with script(f"{code}\nimport signal\nsignal.pause()", client.address) as process:
        assert process.stdout.readline().startswith("vicsek-")
        process.kill()
        wait_until(lambda: not client.simulations())


def test_only_a_named_simulation_outlives_its_script(client):
    code = """
client = throng.connect(sys.argv[1])
both = client.create("vicsek", lease=3600), client.create("vicsek", name="kept")
"""
    with script(code, client.address) as process:
        assert process.wait() == 0
    assert list(client.simulations()) == ["kept"]


def test_a_forgotten_simulation_is_deleted(client):
    params = client.create("vicsek", lease=3600).params
    assert params.agents == 400
    del params
    wait_until(lambda: not client.simulations())


def test_a_with_block_deletes_only_what_it_created(client):
    with client.create("vicsek", name="demo"):
        with client.attach("demo") as same:
            same.step(2)
        assert client.simulations()["demo"].step == 2
    with pytest.raises(throng.NotFoundError):
        client.attach("demo")


def test_an_old_handle_does_not_delete_a_new_simulation_of_its_name(client):
    old = client.create("vicsek", name="demo", lease=3600)
    client.delete("demo")
    new = client.create("vicsek", name="demo", lease=3600)
    del old
    # Abandoned simulations are deleted in order.
    client.create("vicsek", name="marker", lease=3600)
    wait_until(lambda: "marker" not in client.simulations())
    assert new.step() == 1


def test_a_private_server_ends_with_a_killed_script():
    with script("import time; client = throng.local(); print(); time.sleep(600)") as process:
        process.stdout.readline()
        [server] = children_of(process.pid)
        process.kill()
        wait_until(lambda: not is_alive(server))


def test_a_closed_client_says_so():
    with throng.local() as client:
        flock = client.create("vicsek")
    with pytest.raises(throng.UnavailableError, match="is closed"):
        flock.step()


def test_a_private_server_that_cannot_start():
    with pytest.raises(throng.UnavailableError, match="THRONG_SERVER_PROGRAM"):
        throng.local(program="./nothing")
    with pytest.raises(throng.UnavailableError, match="abacus"):
        throng.local(device="abacus")


def test_a_private_server_takes_its_device_from_the_argument_or_the_environment(monkeypatch):
    monkeypatch.setenv("THRONG_DEVICE", "abacus")
    with pytest.raises(throng.UnavailableError, match="abacus"):
        throng.local()
    with throng.local(device="cpu") as client:
        assert client.info().device.software


def test_a_server_that_dies():
    with running_server() as server, throng.connect(server.address, patience=0) as client:
        rows = client.create("vicsek").follow_stats()
        next(rows)
        server.kill()
        with pytest.raises(ConnectionError, match=f"the server at {server.address} went away"):
            list(rows)
