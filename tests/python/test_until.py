"""`until` ends a call where the stats of a run without it first meet the condition."""

from pathlib import Path

import numpy as np
import pytest

import throng

FLOCK = {"seed": 3, "agents": 40, "noise": 0.3, "width": 10}
ORDERED = "order > 0.8"
SIZE = (32, 32)


@pytest.fixture
def flock(client):
    return client.create("vicsek", **FLOCK)


@pytest.fixture(scope="module")
def rows(server):
    """The stats of each step, up to the first where the flock is ordered."""
    with throng.connect(server.address) as client:
        every_row = client.create("vicsek", **FLOCK).stats_array(400)
    end = np.flatnonzero(every_row["order"] > 0.8)[0]
    assert end > 20
    return every_row[: end + 1]


@pytest.fixture
def end(rows):
    return len(rows) - 1


def test_step_ends_there_or_after_its_steps(flock, end):
    assert flock.step(10, until=ORDERED) == 10
    assert flock.step(until=ORDERED) == end
    assert flock.step(10, until=ORDERED) == end
    assert flock.step() == end + 1


@pytest.mark.parametrize("rows_at_once", [2, 8000])
@pytest.mark.parametrize("every", [1, 7, 1000])
def test_the_last_row_is_that_step(flock, rows, end, monkeypatch, every, rows_at_once):
    monkeypatch.setattr("throng.measurement._MOST_ROWS_AT_ONCE", rows_at_once)
    expected = rows[[*range(0, end, every), end]].tolist()
    assert flock.stats_array(every=every, until=ORDERED).tolist() == expected
    flock.reset()
    assert [tuple(it.values()) for it in flock.iter_stats(400, every, until=ORDERED)] == expected


def test_a_condition_that_holds_already_gives_one_row(flock):
    assert flock.stats_frame(9, until="order >= 0").index.tolist() == [0]
    assert [row["step"] for row in flock.iter_stats(until="order >= 0")] == [0]


def test_a_scenes_length_is_the_most(client):
    flock = client.create("vicsek", steps=3, **FLOCK)
    assert flock.stats_array(until=ORDERED)["step"].tolist() == [0, 1, 2, 3]


def test_a_film_is_that_of_a_run_of_that_length(flock, end):
    flock.save_video("until.webp", every=7, until=ORDERED, size=SIZE)
    flock.reset()
    flock.save_video("plain.webp", end, 7, size=SIZE)
    assert Path("until.webp").read_bytes() == Path("plain.webp").read_bytes()
    flock.reset()
    frames = flock.frames(every=7, until=ORDERED, size=SIZE)
    assert [it.step for it in frames] == [*range(0, end, 7), end]


@pytest.mark.parametrize("until", ["", "order", "chaos > 1", "order > \ud800", 5, len])
def test_a_bad_condition_is_refused_before_any_step(flock, until):
    for call in (
        lambda: flock.step(5, until=until),
        lambda: flock.stats_array(5, until=until),
        lambda: next(flock.iter_stats(5, until=until)),
        lambda: flock.save_video("a.webp", 5, until=until, size=SIZE),
    ):
        with pytest.raises(throng.InvalidInputError):
            call()
    assert (flock.status().step, list(Path().iterdir())) == (0, [])


def test_a_lost_link_does_not_move_the_end(relay, rows):
    with throng.connect(relay.address) as far:
        flock = far.create("vicsek", **FLOCK)
        relay.cut_at(b"order", skip=8, times=2)
        assert (flock.stats_array(until=ORDERED).tolist(), relay.cuts) == (rows.tolist(), 2)


def test_nor_does_losing_the_answer_that_it_was_met(relay, rows, end, monkeypatch):
    # A renewal's answer must not take the cut.
    monkeypatch.setattr(throng.client, "LEASE_SECONDS", 3600)
    with throng.connect(relay.address) as far:
        flock = far.create("vicsek", **FLOCK)
        stops = flock.iter_stats(every=1000, until=ORDERED)
        next(stops)
        relay.cut_at(b"order")
        assert ([tuple(it.values()) for it in stops], relay.cuts) == ([rows[end].tolist()], 1)
