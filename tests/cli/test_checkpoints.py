"""Saving a simulation, and going on from the file."""

import signal
from pathlib import Path

import pytest
from programs import (
    ENDLESS,
    SMALL,
    assert_mentions,
    file_size_limit,
    finish,
    has_draft,
    names_in,
    only_line,
    running_server,
    wait_until,
)

# A model that is not named here runs at its usual size.
SMALL_SCENES = {
    "boids": ("agents=100",),
    "circles": ("width=5",),
    "flockers": ("agents=200", "width=60", "height=60"),
    "floxels": ("agents=150", "width=5", "height=4"),
    "markov": ("agents=100",),
    "network": ("agents=300",),
    "physarum": ("agents=500", "width=64", "height=48"),
    "space": ("agents=100",),
    "vicsek": ("agents=100",),
}


def test_every_model_goes_on_after_a_restart_as_if_unbroken():
    unbroken = {}
    with running_server() as server:
        throng = server.throng
        for name in (model["name"] for model in throng.json("models")):
            scene = (name, "--seed=5", *(f"--set={it}" for it in SMALL_SCENES.get(name, ())))
            unbroken[name] = throng.json("run", *scene, "--steps", 300)
            throng("run", *scene, "--steps", 137, "--save", f"{name}.throng")
    with running_server() as server:
        resumed = {
            name: server.throng.json("run", f"{name}.throng", "--steps", 163) for name in unbroken
        }
    assert len(unbroken) >= 8
    for key in ("step", "hash", "params", "stats"):
        assert {name: it[key] for name, it in resumed.items()} == {
            name: it[key] for name, it in unbroken.items()
        }


def test_a_checkpoint_past_the_size_of_one_message_makes_an_equal_simulation(throng):
    throng("create", *SMALL, "--set=agents=600000", "--name", "first")
    original = throng.json("step", "first", 1)
    saved = throng.json("save", "first", "a.throng")
    assert saved == {"name": "first", "file": "a.throng", "kind": "checkpoint", "step": 1}
    assert Path("a.throng").stat().st_size > 4 << 20
    throng("create", "a.throng", "--name", "second")
    assert throng.json("get", "second")["hash"] == original["hash"]


def test_set_applies_after_loading(throng, demo):
    throng("step", demo, 5)
    throng("save", demo, "a.throng")
    throng("set", demo, "speed=3")
    expected = throng.json("step", demo, 5)["hash"]
    assert throng.json("run", "a.throng", "--set=speed=3", "--steps=5")["hash"] == expected
    assert throng.json("run", "a.throng", "--steps=5")["hash"] != expected


@pytest.mark.parametrize(
    "option", ["--seed=0", "--preset=classic", "--start-step=3", "--set=width=9"]
)
def test_options_that_cannot_apply_to_a_checkpoint_are_refused(throng, option):
    throng("run", *SMALL, "--steps=1", "--save=a.throng")
    message = throng.refusal("create", "a.throng", "--name=demo", option)
    assert_mentions(message, option.split("=")[0], "cannot apply to a.throng")
    assert throng.json("list") == []


def test_a_damaged_checkpoint_is_refused_by_name(throng):
    throng("run", *SMALL, "--steps=1", "--save=a.throng")
    whole = Path("a.throng").read_bytes()
    middle = len(whole) // 2
    flipped = whole[:middle] + bytes([whole[middle] ^ 1]) + whole[middle + 1 :]
    for damaged in (b"", b"x,y\n1,2\n", whole[:middle], whole[:-1], flipped):
        Path("b.throng").write_bytes(damaged)
        assert "b.throng" in throng.refusal("create", "b.throng", "--name=demo")
    assert throng.json("list") == []


def test_a_full_disk_leaves_the_earlier_file_whole(throng, demo):
    Path("a.throng").write_text("earlier")
    result = throng.attempt("save", demo, "a.throng", **file_size_limit(1000))
    assert "cannot write a.throng: File too large" in only_line(result, status=1)
    assert (names_in(), Path("a.throng").read_text()) == (["a.throng"], "earlier")


def test_a_checkpoint_that_fails_takes_no_other_output_along(throng):
    Path("stats.csv").write_text("earlier")
    outputs = ("--stats-out=stats.csv", "--save=a.throng")
    result = throng.attempt("run", *SMALL, "--steps=0", *outputs, **file_size_limit(1000))
    assert "a.throng" in only_line(result, status=1)
    assert names_in() == ["stats.csv"]
    assert Path("stats.csv").read_text().startswith("step,")


def test_a_kill_during_a_save_leaves_one_whole_file_or_the_other(throng):
    throng("create", *SMALL, "--set=agents=600000", "--name=big")
    throng("save", "big", "a.throng")
    earlier = Path("a.throng").read_bytes()
    later = throng.json("step", "big", 1)["hash"]
    with throng.background("save", "big", "a.throng") as save:
        # The writing takes only milliseconds, so this does not sleep.
        while save.poll() is None and not has_draft():
            pass
        save.send_signal(signal.SIGKILL)
        finish(save)
    if Path("a.throng").read_bytes() != earlier:
        assert throng.json("run", "a.throng", "--steps=0")["hash"] == later


def test_a_kill_during_a_run_leaves_the_checkpoint_that_it_was_to_replace(throng):
    throng("run", *SMALL, "--steps=1", "--save=a.throng")
    earlier = Path("a.throng").read_bytes()
    with throng.background("run", "a.throng", *ENDLESS, "--save=a.throng"):
        wait_until(lambda: throng.json("list"))
    assert Path("a.throng").read_bytes() == earlier
