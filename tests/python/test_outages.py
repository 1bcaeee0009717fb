"""A client carries on after a sleep or a lost link, and says what happened if it cannot."""

import contextlib
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from support import ENDLESS, renewals_by, running_server, script, wait_until

import throng
from throng.measurement import Measurement

SMALL = {"agents": 20, "seed": 3}
SIZE = (32, 32)
# What only the answers with a row of stats, and those with a WebP, hold.
ROW, FRAME = b"order", b"WEBP"


@pytest.fixture
def remote(relay):
    """A flock behind the relay."""
    with throng.connect(relay.address) as connected:
        yield connected.create("vicsek", **SMALL)


@pytest.fixture
def twin(client):
    return client.create("vicsek", **SMALL)


@pytest.fixture
def short_leases(monkeypatch):
    monkeypatch.setattr(throng.client, "LEASE_SECONDS", 0.5)


def is_kept(client, name):
    return client.simulations()[name].kept_seconds is not None


@pytest.mark.parametrize("rows_at_once", [70, 8000])
def test_no_row_is_missing_or_doubled(relay, remote, twin, monkeypatch, rows_at_once):
    whole = twin.stats_array(1501, 2)
    monkeypatch.setattr("throng.measurement._MOST_ROWS_AT_ONCE", rows_at_once)
    relay.cut_at(ROW, skip=150, times=3)
    np.testing.assert_array_equal(remote.stats_array(1501, 2), whole)
    assert (relay.cuts, remote.hash()) == (3, twin.hash())


def test_steps_whose_answer_is_lost_are_not_done_again(relay, remote, twin):
    relay.cut_at(ROW, skip=2, times=2)
    assert list(remote.iter_stats(20, 3)) == list(twin.iter_stats(20, 3))
    assert relay.cuts == 2


def test_no_frame_is_missing_or_doubled(relay, remote, twin):
    relay.cut_at(FRAME, skip=2, times=2)
    remote.save_video("cut.webp", 14, 2, size=SIZE)
    twin.save_video("whole.webp", 14, 2, size=SIZE)
    assert (relay.cuts, Path("cut.webp").read_bytes()) == (2, Path("whole.webp").read_bytes())


def resetting_flock(client, origin, length=""):
    """Returns a flock that starts again at step 30."""
    commands = "commands = [{step = 30, restart = {seed = 1}}]"
    Path("r.toml").write_text(f'model = "vicsek"\nseed = 1\n{commands}\n{length}')
    flock = client.create("r.toml", agents=20, lease=0)
    if origin == "checkpoint":
        flock.save("r.throng")
        return client.create("r.throng")
    return flock


@contextlib.contextmanager
def losing_the_first_answer(client, relay, monkeypatch):
    """Cuts the link once the server has done the steps."""
    call = client._connection.transport.call

    def cutting(request, response):
        if getattr(request, "steps", 0) and relay.cuts == cuts:
            relay.cut_at(b"vicsek")
        return call(request, response)

    cuts = relay.cuts
    with monkeypatch.context() as patch:
        patch.setattr(client._connection.transport, "call", cutting)
        yield
    assert relay.cuts == cuts + 1


@pytest.mark.parametrize("origin", ["scene", "checkpoint"])
@pytest.mark.parametrize("length", ["", "steps = 10", "steps = 35"])
def test_a_scenes_reset_never_has_steps_done_twice(client, relay, monkeypatch, origin, length):
    # A renewal's answer must not take the cut.
    monkeypatch.setattr(throng.client, "LEASE_SECONDS", 3600)
    twin = resetting_flock(client, origin, length)
    assert (twin.step(30), twin.step(50)) == (0, 50)
    with throng.connect(relay.address) as away:
        flock = resetting_flock(away, origin, length)
        with losing_the_first_answer(away, relay, monkeypatch):
            assert (flock.step(80), flock.hash()) == (50, twin.hash())


def test_a_reader_that_sleeps_is_never_waited_for(client, monkeypatch):
    """The server ends a recording that holds up its simulation, and only a lease would pause it."""
    flock, read = client.create("vicsek", name="flock", agents=2), Measurement._read
    servers_backlog, steps = 8192, 8300

    def read_late(measurement, stream, upto):
        wait_until(lambda: flock.status().step >= min(upto, servers_backlog))
        assert upto - len(measurement.rows()) < servers_backlog
        read(measurement, stream, upto)

    monkeypatch.setattr(Measurement, "_read", read_late)
    np.testing.assert_array_equal(flock.stats_array(steps)["step"], range(steps + 1))


def test_a_follower_gets_the_rows_of_its_absence(client, relay, remote):
    rows = remote.follow_stats(every=2)
    assert next(rows)["step"] == 0
    relay.cut_at(ROW)
    client.attach(remote.name).step(10)
    assert ([next(rows)["step"] for _ in range(5)], relay.cuts) == ([2, 4, 6, 8, 10], 1)
    rows.close()


def test_a_sweep_carries_on(client, relay):
    plan = throng.Plan(model="vicsek", params={"agents": 20}, replicates=2, steps=100, every=1)
    direct = list(throng.sweep(plan, client).rows())
    relay.cut_at(direct[-1]["hash"].encode(), times=2)
    rows = list(throng.sweep(plan, relay.address).rows())
    assert (relay.cuts, rows) == (2, direct)


def test_a_sleeping_script_finds_its_run_kept_and_carries_on(client, twin):
    code = f"""
import numpy, signal
signal.signal(signal.SIGINT, signal.default_int_handler)
throng.client.LEASE_SECONDS = 0.5
flock = throng.connect(sys.argv[1]).create("vicsek", **{SMALL})
print(flock.name)
try:
    flock.stats_array({ENDLESS}, 10)
except KeyboardInterrupt as interruption:
    numpy.save("rows", interruption.partial)
    print(flock.status().step)
"""
    with script(code, client.address) as process:
        name = process.stdout.readline().strip()
        wait_until(lambda: client.simulations()[name].step > 0)
        process.send_signal(signal.SIGSTOP)
        wait_until(lambda: is_kept(client, name))
        asleep = client.simulations()[name]
        assert (asleep.state, asleep.kept_seconds) == ("paused", pytest.approx(86400, abs=600))
        process.send_signal(signal.SIGCONT)
        wait_until(lambda: client.simulations()[name].step > asleep.step + 20)
        process.send_signal(signal.SIGINT)
        end = int(process.stdout.readline())
        assert process.wait() == 0
    np.testing.assert_array_equal(np.load("rows.npy"), twin.stats_array(end - end % 10, 10))


@pytest.mark.usefixtures("short_leases")
def test_a_playing_simulation_plays_on_and_a_paused_one_does_not(client, relay):
    with throng.connect(relay.address) as away:
        playing, paused = away.create("vicsek", **SMALL), away.create("vicsek", **SMALL)
        playing.play(50)
        relay.down = True
        wait_until(lambda: is_kept(client, playing.name) and is_kept(client, paused.name))
        assert client.simulations()[playing.name].state == "paused"
        relay.down = False
        wait_until(lambda: playing.status().state == "playing" and not is_kept(client, paused.name))
        assert (paused.status().state, paused.status().step) == ("paused", 0)


@pytest.mark.usefixtures("short_leases")
def test_a_default_lease_keeps_and_an_explicit_one_deletes(client, relay, twin):
    twin.save("a.throng")
    with throng.connect(relay.address) as away:
        kept = [away.create(source) for source in ("vicsek", "a.throng")]
        brief = [away.create(source, lease=0.5) for source in ("vicsek", "a.throng")]
        relay.down = True
        wait_until(lambda: all(is_kept(client, it.name) for it in kept))
        wait_until(lambda: not {it.name for it in brief} & client.simulations().keys())
        rescued = client.attach(kept[0].name)
        assert rescued.step(2) == 2
        wait_until(lambda: not is_kept(client, rescued.name))


@pytest.mark.usefixtures("short_leases")
def test_attaching_before_the_lease_runs_out_takes_it_over(client, relay):
    with throng.connect(relay.address) as away, throng.connect(client.address) as heir:
        lost = away.create("vicsek", **SMALL)
        # As when a notebook's cell is run again, the first handle goes after the second has come.
        flock = heir.attach(lost.name)
        flock = heir.attach(lost.name)
        start = flock.step(2)
        with ThreadPoolExecutor() as pool:
            run = pool.submit(flock.step, ENDLESS)
            try:
                wait_until(lambda: run.done() or flock.status().step > start)
                relay.down = True
                wait_until(lambda: run.done() or heir._connection.leases.lapses(flock.name))
                lapse = flock.status().step
                wait_until(lambda: run.done() or flock.status().step > lapse)
                assert not run.done(), run.exception()
            finally:
                flock.delete()


def test_attaching_neither_deletes_a_simulation_nor_prolongs_an_explicit_lease(client, monkeypatch):
    flock = client.create("vicsek", lease=3600)
    with throng.connect(client.address) as onlooker:
        renewed = renewals_by(onlooker, monkeypatch)
        attached = onlooker.attach(flock.name)
        onlooker._connection.leases.renew(attached.name)
    assert (renewed, flock.name in client.simulations()) == ([], True)


def test_a_link_lost_for_good_leaves_the_rows_so_far(relay, twin, monkeypatch):
    with throng.connect(relay.address, patience=0) as away:
        flock = away.create("vicsek", name="flock", **SMALL)
        read = Measurement._read

        def read_and_lose_the_link(measurement, stream, steps):
            # What the relay has passed on need not have been read.
            read(measurement, stream, min(steps, 100))
            if steps:
                relay.down = True
                read(measurement, stream, steps)

        with monkeypatch.context() as patch:
            patch.setattr(Measurement, "_read", read_and_lose_the_link)
            with pytest.raises(throng.UnavailableError, match=f"{relay.address} went away") as loss:
                flock.stats_frame(ENDLESS)
    rows = loss.value.partial
    assert len(rows) > 100
    assert rows.equals(twin.stats_frame(len(rows) - 1))


def test_a_simulation_that_was_reset_meanwhile_is_not_stepped_on(
    client, relay, remote, monkeypatch
):
    link = remote._link
    wait = link.await_server

    def reset_and_wait(loss):
        client.attach(remote.name).reset()
        wait(loss)

    monkeypatch.setattr(link, "await_server", reset_and_wait)
    for mark, call in (
        (ROW, lambda: list(remote.iter_stats(9))),
        (FRAME, lambda: remote.save_video("a.webp", 9, size=SIZE)),
    ):
        relay.cut_at(mark, skip=3)
        with pytest.raises(throng.AbortedError, match="was changed while this client was away"):
            call()


def test_a_server_that_was_never_there_is_not_waited_for():
    with running_server() as server:
        pass
    with pytest.raises(throng.UnavailableError, match="cannot reach a server"):
        throng.connect(server.address, patience=ENDLESS)
