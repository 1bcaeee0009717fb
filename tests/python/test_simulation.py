"""Parameters, steps, tools and stats."""

import copy
import json
import math
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support import COMMAND, ENDLESS, SLIME, run, wait_until

import throng


def test_a_run_has_the_hash_and_stats_of_the_command_line(client):
    settings = ("--seed", 2**63 + 5, "--set", "noise=1.5", "--steps", 40, "--json")
    theirs = json.loads(run(COMMAND, "--server", client.address, "run", "vicsek", *settings).stdout)
    flock = client.create("vicsek", seed=2**63 + 5, noise=1.5)
    assert (flock.step(), flock.step(3.9e1)) == (1, 40)
    assert (flock.hash(), flock.stats()) == (theirs["hash"], theirs["stats"])
    assert json.loads(json.dumps(dict(flock.params))) == theirs["params"]


def test_the_catalogue(client, flock):
    assert client.models()["vicsek"] == client.model("vicsek") == flock.model
    assert client.info().version == throng.__version__
    status = client.simulations()[flock.name]
    assert (status.model, status.seed, status.state) == ("vicsek", 3, "paused")
    assert (status.world_size, status.device) == ((10, 10), client.info().device.name)


def test_parameters_are_attributes_with_their_own_types(flock):
    flock.params.noise = np.float32(0.5)
    flock.params.agents = np.int64(7)
    flock.params["boundary"] = "reflect"
    flock.params.background = np.array([255, 0, 16])
    values = [flock.params.noise, flock.params.agents, flock.params.boundary]
    assert [(it, type(it)) for it in values] == [(0.5, float), (7, int), ("reflect", str)]
    assert flock.params.background == "#ff0010"
    assert {"noise", "radius"} < set(dir(flock.params))
    own, added = repr(flock.params).split("\n\n# Darkroom\n")
    assert ("noise" in own, "shutter" in own, "shutter" in added) == (True, False, True)


def test_parameters_per_species_and_pair(slime):
    params = slime.params
    params.speed = 2
    params.speed[-1] = 3
    params.attraction[0][1] = 0.25
    params["turn.1"] = 0.5
    assert (params.speed, params["attraction.0.1"], params.turn[1]) == ([2, 2, 3], 0.25, 0.5)
    params.attraction = np.eye(3)
    assert params.attraction == np.eye(3).tolist()
    assert params.light == (-0.5, 0.5, 0.5)
    copy.deepcopy(params.speed)[0] = 9
    assert params.speed[0] == 2


def test_a_misspelt_parameter_is_an_error_with_the_nearest_name(flock):
    with pytest.raises(AttributeError, match="'nosie'; did you mean 'noise'"):
        flock.params.nosie = 1
    with pytest.raises(AttributeError, match="did you mean 'radius'"):
        flock.params.raduis  # noqa: B018
    with pytest.raises(KeyError, match="did you mean 'speed'"):
        flock.params["sped"]
    with pytest.raises(throng.InvalidInputError, match="did you mean 'noise'"):
        flock.set(nois=1)
    with pytest.raises(AttributeError):
        flock.noise = 1


def test_errors_have_the_servers_message_and_change_nothing(client, flock):
    with pytest.raises(ValueError, match=r"^noise must be a number from 0 to 100, not -1$"):
        flock.set(speed=1, noise=-1)
    assert flock.params.speed == 0.03
    with pytest.raises(throng.NotFoundError, match="did you mean 'vicsek'"):
        client.create("viscek")
    with pytest.raises(throng.AlreadyExistsError):
        client.create("vicsek", name=flock.name)
    with pytest.raises(throng.LimitError):
        client.create("vicsek", agents=250_000_000)


@pytest.mark.parametrize("steps", [-1, 0.5, math.nan, math.inf, 2**64, "3", True])
def test_steps_must_be_a_whole_number(flock, steps):
    with pytest.raises(throng.InvalidInputError, match="steps must be a whole number"):
        flock.step(steps)


def test_reset_preset_and_mutate(client, flock, slime):
    start = flock.hash()
    flock.step(5)
    assert (flock.reset(), flock.hash()) == (0, start)
    flock.reset(seed=0)
    assert flock.hash() == client.create("vicsek", agents=60).hash() != start
    flock.params.width = 20
    assert flock.status().awaiting_reset == ("width",)
    flock.set(preset="clouds", agents=10, reset=True)
    assert flock.status().world_size == (256, 144)

    before = slime.params.sensor_angle
    slime.mutate(seed=1)
    assert slime.params.sensor_angle != before


def test_a_tool_draws_agents_to_it(client):
    def spread(use):
        slime = client.create("physarum", SLIME, gravity=0.5, turn=0.01, respawn=0)
        use(slime)
        slime.step(30)
        agents = slime.read_agents()
        return np.hypot(agents["x"] - 32, agents["y"] - 24).mean()

    def click(slime):
        slime.use_tool("attract", 32, 24)
        slime.release_tool()

    held = spread(lambda slime: slime.use_tool("attract", 32, 24))
    assert held < 0.7 * spread(lambda _: None)
    assert held < spread(click) == spread(lambda it: it.use_tool("attract", 32, 24, steps=1))


@pytest.mark.parametrize(
    ("steps", "every", "sampled"),
    [(20, 5, [2, 7, 12, 17, 22]), (7, 5, [2, 7, 9]), (3, 10, [2, 5]), (0, 1, [2])],
)
def test_every_way_to_stats_gives_the_same_rows(flock, steps, every, sampled):
    def from_step_2(collect):
        flock.reset()
        flock.step(2)
        return collect(steps, every)

    rows = list(from_step_2(flock.iter_stats))
    assert [row["step"] for row in rows] == sampled
    assert from_step_2(flock.stats_array).tolist() == [tuple(row.values()) for row in rows]
    assert from_step_2(flock.stats_frame).reset_index().to_dict("records") == rows
    order = abs(np.exp(1j * flock.read_agents()["heading"]).mean())
    assert rows[-1]["order"] == pytest.approx(order, abs=1e-4)


def test_a_loop_over_stats_can_stop_the_simulation(flock):
    for row in flock.iter_stats(1000, every=4):
        if row["step"] == 8:
            break
    assert flock.status().step == 8


def test_following_a_playing_simulation(flock):
    rows = flock.follow_stats(every=3)
    assert next(rows)["step"] == 0
    flock.play(0)
    assert [next(rows)["step"] for _ in range(4)] == [3, 6, 9, 12]
    rows.close()
    assert flock.pause() == flock.status().step >= 12


@pytest.mark.parametrize("method", ["step", "stats_array"])
def test_a_pause_from_elsewhere_aborts_a_long_call(flock, method):
    with ThreadPoolExecutor() as pool:
        call = pool.submit(getattr(flock, method), ENDLESS)
        wait_until(lambda: flock.status().step > 0)
        flock.pause()
        with pytest.raises(throng.AbortedError, match="paused"):
            call.result()


def test_profile(flock):
    profile = flock.profile(3, size=(32, 32))
    assert flock.status().step == 3
    assert any("move" in name for name, _ in profile.step_passes)
    assert any("paint" in name for name, _ in profile.draw_passes)


def test_a_missing_extra_is_named_before_any_step(flock, monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(ImportError, match=r"pip install pandas"):
        flock.stats_frame(5)
    assert flock.status().step == 0


def test_importing_needs_no_extras():
    code = "import sys, throng; print({'pandas', 'matplotlib', 'distributed'} & {*sys.modules})"
    assert run(sys.executable, "-c", code).stdout == "set()\n"
