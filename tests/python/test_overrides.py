"""The user's values against a scene's keyframes and recorded commands."""

from pathlib import Path

import numpy as np
import pytest

import throng
from throng import Camera, Keyframe

SCENE = 'model = "vicsek"\n\n[[keyframes]]\nstep = {}\nparams = {{ noise = 2 }}\n'
SIZE = (48, 48)


def test_a_value_that_a_keyframe_would_replace_is_refused(client):
    Path("a.toml").write_text(SCENE.format(0))
    with pytest.raises(throng.InvalidInputError, match=r"^a\.toml:5: the keyframe at step 0 sets"):
        client.create("a.toml", noise=1)
    with pytest.raises(throng.InvalidInputError, match="keyframe at step 0 sets noise"):
        client.create("vicsek", noise=1, keyframes=[Keyframe(0, {"noise": 2})])
    with pytest.raises(throng.InvalidInputError, match="keyframe at step 0 sets the camera"):
        client.create("vicsek", camera=Camera(zoom=2), keyframes=[Keyframe(0, {}, Camera(zoom=3))])
    assert client.simulations() == {}
    assert client.create("a.toml", speed=1).params.noise == 2


def test_a_later_keyframe_moves_on_from_the_first_value_and_guards_the_way(client):
    Path("a.toml").write_text(SCENE.format(10))
    flock = client.create("a.toml", noise=1)
    flock.step(5)
    assert flock.params.noise == pytest.approx(1.5)
    with pytest.raises(throng.InvalidInputError, match="keyframe at step 10 sets noise"):
        flock.params.noise = 3
    flock.save("a.throng")
    with pytest.raises(throng.InvalidInputError, match="keyframe at step 10 sets noise"):
        client.create("a.throng", noise=3)


@pytest.mark.parametrize("source", ["a.png", "a.throng"])
def test_the_users_look_wins_over_recorded_commands(client, flock, source):
    flock.step(2)
    flock.params.background = "#400000"
    flock.step(2)
    flock.save_picture("a.png", SIZE)
    flock.save_recording("a.throng")
    flock.params.background = "#000040"
    again = client.create(source, background="#000040")
    again.run_to_end()
    np.testing.assert_array_equal(again.pixels(SIZE), flock.pixels(SIZE))


@pytest.mark.parametrize(
    "values",
    ["[grid]\nnoise = [1, 3]", "[params]\nnoise = 1", "[[points]]\nnoise = 1"],
)
def test_a_sweep_of_such_a_value_is_refused_before_it_runs(client, values):
    Path("a.toml").write_text(SCENE.format(0))
    Path("p.toml").write_text(f'scene = "a.toml"\nsteps = 5\nplot = []\n{values}\n')
    with pytest.raises(throng.InvalidInputError, match=r"^p\.toml:5: a\.toml:5: the keyframe at"):
        throng.sweep("p.toml", client)
    assert not list(Path().glob("p-sweep*"))


def test_a_sweep_may_vary_where_a_keyframe_moves_from(client):
    Path("a.toml").write_text(SCENE.format(10))
    rows = throng.sweep(throng.Plan(scene="a.toml", grid={"noise": [0, 4]}, steps=1), client).rows()
    assert [row["noise"] for row in rows] == [0, 4]
