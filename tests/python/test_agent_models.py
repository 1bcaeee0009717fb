"""The examples `schelling` and `wolf_sheep` against numpy_models.py."""

import numpy as np
import numpy_models
import pytest
from support import ROOT

import throng

SCHELLING, WOLF_SHEEP = (ROOT / "examples/models" / it for it in ("schelling", "wolf_sheep"))
RUNS = 150
# Chance takes one mean in 150,000 this far, and these tests compare 144.
MOST_STANDARD_ERRORS = 4.5

TOWN = {"agents": 480, "width": 30, "height": 20, "radius": 2, "needs": 10, "boundary": "reflect"}
# More want to move than there are empty cells.
FULL_TOWN = TOWN | {"agents": 560, "radius": 1, "needs": 4, "boundary": "wrap"}
MEADOW = {"width": 24, "height": 16, "boundary": "wrap", "regrowth": 5}
MEADOW |= {"sheep": 150, "sheep_gain": 5, "sheep_fertility": 0.4, "sheep_room": 1}
MEADOW |= {"wolves": 30, "wolf_gain": 4, "wolf_fertility": 0.1, "wolf_room": 0.5}
# So crowded that most grass and many sheep are contested.
PEN = MEADOW | {"width": 12, "height": 8, "boundary": "reflect", "regrowth": 2, "sheep_room": 4}
PEN |= {"sheep": 600, "sheep_gain": 8, "wolves": 150, "wolf_gain": 2, "wolf_room": 2}


@pytest.fixture(scope="module")
def client():
    """A private server, since it takes model folders."""
    with throng.local() as private:
        yield private


def cells_of(agents):
    return agents["y"].astype(int) * TOWN["width"] + agents["x"].astype(int)


def histories(client, folder, params, steps):
    """The stats after each step, indexed by run and step."""
    experiment = client.experiment(folder, params, steps=steps, every=1)
    return experiment.run_array({"seed": range(RUNS)}).reshape(RUNS, steps)


def greatest_gap(ours, model, params):
    """Between the two means of any stat at any step, in standard errors of their difference."""
    rng = np.random.default_rng(1)
    runs = [list(model(params, ours.shape[1], rng)) for _ in range(RUNS)]
    gaps = []
    for stat in runs[0][0]:
        theirs = np.array([[row[stat] for row in run] for run in runs])
        error = np.sqrt((ours[stat].var(axis=0, ddof=1) + theirs.var(axis=0, ddof=1)) / RUNS)
        gaps.append(abs(ours[stat].mean(axis=0) - theirs.mean(axis=0)) / error)
    return np.max(gaps)


@pytest.mark.parametrize("params", [TOWN, FULL_TOWN], ids=["town", "full_town"])
def test_only_discontented_agents_move_and_only_to_empty_cells(client, params):
    town = client.create(SCHELLING, params, seed=1)
    room = params["width"] * params["height"] - params["agents"]
    for _ in range(15):
        agents = town.read_agents()
        cells = cells_of(agents)
        content = numpy_models.is_content(params, cells, agents["group"])
        assert round(town.stats()["happy"] * len(agents)) == content.sum() < len(agents)

        town.step(1)
        after = cells_of(town.read_agents())
        moved = after != cells
        assert len(set(after)) == params["agents"]
        assert not (moved & content).any()
        assert not np.isin(after[moved], cells).any()
        assert moved.sum() == min((~content).sum(), room)


def test_agents_beyond_those_of_a_file_take_the_cells_that_it_leaves(client, tmp_path):
    file = tmp_path / "street.csv"
    file.write_text("x,y\n" + "".join(f"{x + 0.5},0.5\n" for x in range(TOWN["width"])))
    town = client.create(SCHELLING, TOWN, inputs={"agents": file})
    town.set({"agents": 600})
    town.reset()
    cells = cells_of(town.read_agents())
    assert list(cells[:30]) == list(range(30))
    assert sorted(cells) == list(range(600))


@pytest.mark.parametrize("params", [TOWN, FULL_TOWN], ids=["town", "full_town"])
def test_segregation_takes_the_same_course(client, params):
    ours = histories(client, SCHELLING, params, 20)
    assert greatest_gap(ours, numpy_models.schelling, params) < MOST_STANDARD_ERRORS


@pytest.mark.parametrize(("params", "steps"), [(MEADOW, 20), (PEN, 6)], ids=["meadow", "pen"])
def test_wolves_and_sheep_take_the_same_course(client, params, steps):
    ours = histories(client, WOLF_SHEEP, params, steps)
    assert not ours["sheep_refused_births"].any()
    assert not ours["wolf_refused_births"].any()
    assert greatest_gap(ours, numpy_models.wolf_sheep, params) < MOST_STANDARD_ERRORS
