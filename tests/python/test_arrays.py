"""Agents and grids, to and from NumPy."""

import numpy as np
import pandas as pd
import pytest

import throng


def test_agents_move_as_their_columns_say(flock):
    flock.set(speed=0.5, noise=0)
    flock.write_agents({"id": [9, 4], "x": [1, 6], "y": 5, "heading": [0, np.pi / 2]})
    flock.step(2)
    agents = flock.read_agents()
    assert agents.dtype == [("id", "u4"), ("x", "f4"), ("y", "f4"), ("heading", "f4")]
    assert agents["id"].tolist() == [4, 9]
    np.testing.assert_allclose([agents["x"], agents["y"]], [[6, 2], [6, 5]], atol=1e-4)
    assert flock.params.agents == 2


@pytest.mark.parametrize(
    "form",
    [lambda it: it[::-1], pd.DataFrame, lambda it: pd.DataFrame(it[::-1]).set_index("id")],
)
def test_agents_that_are_written_back_change_nothing(slime, form):
    slime.step(3)
    before = slime.hash()
    assert slime.write_agents(form(slime.read_agents())) == 3
    assert slime.hash() == before


def test_more_agents_than_one_message_holds(flock):
    columns = np.random.default_rng(1).uniform(0, 3, (3, 400_000)).astype(np.float32)
    flock.write_agents(dict(zip(["x", "y", "heading"], columns, strict=True)))
    agents = flock.read_agents()
    np.testing.assert_array_equal([agents["x"], agents["y"], agents["heading"]], columns)
    np.testing.assert_array_equal(agents["id"], np.arange(400_000))


@pytest.mark.parametrize(
    ("agents", "message"),
    [
        ({"x": [1, 2], "y": [1]}, r"one length, but are: x \(2,\), y \(1,\)"),
        ({"x": [[1, 2]]}, "must be flat"),
        ({}, "but are: none"),
        ({"x": [1], "headng": [1]}, "did you mean 'heading'"),
        ({"species": [0.5]}, "whole numbers from 0 to 4294967295, not 0.5"),
        ({"id": [-1]}, "not -1"),
        ({"id": [2**32]}, "not 4294967296"),
        ({"x": ["a"]}, "must hold real numbers"),
        ({"x": [1j]}, "must hold real numbers"),
        ({"x": [1, np.nan]}, "^row 1, column x: "),
        ({"species": [0, 1, 7]}, "^row 2, column species: "),
        (np.zeros((3, 2)), "named columns"),
    ],
)
def test_bad_agents_are_refused(slime, agents, message):
    before = slime.hash()
    with pytest.raises(throng.InvalidInputError, match=message):
        slime.write_agents(agents)
    assert slime.hash() == before


def test_a_grid_larger_than_one_message(client):
    slime = client.create("physarum", agents=1, width=700, height=400)
    trail = np.zeros_like(slime.read_grid("trail"))
    assert (trail.shape, trail.dtype) == ((400, 700, 4), np.float32)
    trail[300:, :50, 1] = 2
    slime.write_grid("trail", trail)
    np.testing.assert_array_equal(slime.read_grid("trail"), trail)
    assert slime.stats()["trail_total"] == 100 * 50 * 2
    slime.write_grid("trail", 0)
    assert slime.stats()["trail_total"] == 0
    assert slime.read_grid("visits").dtype == np.uint32


def test_bad_grids_are_refused(slime):
    with pytest.raises(throng.InvalidInputError, match=r"\(48, 64, 4\), with rows first"):
        slime.write_grid("trail", np.zeros((64, 48, 4)))
    with pytest.raises(throng.ThrongError, match="did you mean 'trail'"):
        slime.read_grid("trial")


def test_one_agent(flock):
    flock.write_agents({"x": [1, 9], "y": [2, 8], "heading": [0.5, 1]})
    assert flock.agent(0) == {"id": 0, "x": 1, "y": 2, "heading": 0.5}
    assert flock.agent_at(85, 85, size=(100, 100))["id"] == 1


@pytest.fixture
def awkward():
    """Agents whose numbers need every digit, the smallest and the largest id included."""
    random = np.random.default_rng(1)
    agents = np.zeros(500, [("id", "<u4"), ("x", "<f4"), ("y", "<f4"), ("heading", "<f4")])
    agents["id"] = [*range(499), 2**31 - 1]
    for column in ("x", "y", "heading"):
        agents[column] = 3 * random.random(500) ** 9
    return agents


def test_a_table_at_creation_arrives_bit_for_bit(client, flock, awkward):
    flock.write_agents(awkward)
    frame = pd.DataFrame(awkward).set_index("id").astype(float)
    for table in (awkward, frame):
        given = client.create("vicsek", inputs={"agents": table})
        assert given.read_agents().tobytes() == flock.read_agents().tobytes()
    with pytest.raises(throng.InvalidInputError, match="but has 'haeding'"):
        client.create("vicsek", name="refused", inputs={"agents": {"haeding": [1]}})
    assert "refused" not in client.simulations()


def test_a_reset_keeps_agents_that_were_given_and_drops_an_edit(client, flock, awkward):
    pd.DataFrame(awkward).to_csv("a.csv", index=False)
    flock.write_input("agents", awkward)
    created = (client.create("vicsek", inputs={"agents": it}) for it in (awkward, "a.csv"))
    for simulation in (flock, *created):
        start = simulation.read_agents().tobytes()
        simulation.step(2)
        simulation.write_agents({"x": np.ones(len(awkward))})
        simulation.reset()
        assert simulation.read_agents().tobytes() == start
