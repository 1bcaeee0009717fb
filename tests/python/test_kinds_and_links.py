"""Kinds, links, tables, histograms and trajectories. The farm's rules give the expected values."""

from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from support import COMMAND, ROOT, run, running_server

import throng
from throng import rows

FARM = ROOT / "tests/fixtures/models/farm"
HENS = {
    "id": [2, 5, 7],
    "age": [-(2**31), 0, 2**31 - 1],
    "broody": [True, False, True],
    "memory_0": [-1, 2, -3],
    "memory_1": [4, -5, 6],
}
FRIENDS = {"source": [0, 1], "target": [3, 2], "trust": [0.25, 0.5], "kin": [True, False]}


@pytest.fixture(scope="module")
def server():
    with running_server("--allow-model-upload") as running:
        yield running


@pytest.fixture
def farm(client):
    return client.create(FARM)


def as_lists(table, keys=None):
    return {key: table[key].tolist() for key in keys or table.dtype.names}


def ages_by_step(steps):
    """The rules again."""
    ages = [-1, 0, 1, 2]
    for _ in range(steps + 1):
        yield sorted(ages)
        ages = [it + 1 for it in ages if it + 1 < 3] + [0] * ages.count(1)


def test_each_kind_has_its_own_agents(farm):
    farm.write_agents({"x": [1, 2, 3], "hunger": 0.5}, "foxes")
    assert (farm.params.foxes, farm.params.hens) == (3, 4)
    assert farm.read_agents("foxes").dtype.names == ("id", "x", "y", "z", "hunger")
    assert farm.read_agents(kind="hens")["age"].tolist() == [-1, 0, 1, 2]
    assert farm.agent(1, "foxes")["x"] == 2
    hen = farm.agent(0, "hens")
    assert [repr(hen[it]) for it in ("id", "age", "broody")] == ["0", "-1", "False"]


def test_no_kind_is_chosen_silently(farm):
    for use in (farm.read_agents, lambda: farm.write_agents({"x": [1]}), lambda: farm.agent(0)):
        with pytest.raises(throng.InvalidInputError, match="give kind='hens' or kind='foxes'"):
            use()
    with pytest.raises(throng.InvalidInputError, match="did you mean 'foxes'"):
        farm.trajectory(1, kind="foxs")
    with pytest.raises(throng.InvalidInputError, match="give links='friends' or links='hunts'"):
        farm.read_links()
    assert farm.status().step == 0


def test_a_pick_says_which_kind_it_found(farm):
    farm.write_agents({"x": []}, "hens")
    farm.write_agents({"id": [9], "x": 4, "y": 2, "z": 1}, "foxes")
    found = farm.agent_at(32, 32, size=(64, 64))
    assert (found["kind"], found["id"], found["hunger"]) == ("foxes", 9, 0)
    with pytest.raises(throng.NotFoundError):
        farm.agent_at(32, 32, size=(64, 64), kind="hens")


@pytest.mark.parametrize("form", [dict, pd.DataFrame, lambda it: pd.DataFrame(it).convert_dtypes()])
def test_ints_bools_and_arrays_arrive_as_they_are(client, farm, form):
    farm.write_agents(form(HENS), "hens")
    for simulation in (farm, client.create(FARM, inputs={"hens": form(HENS)})):
        hens = simulation.read_agents("hens")
        assert as_lists(hens, HENS) == HENS
        assert (hens["age"].dtype, hens["broody"].dtype) == (np.int32, bool)


@pytest.mark.parametrize(
    ("hens", "message"),
    [
        ({"age": [2**31]}, "from -2147483648 to 2147483647, not 2147483648"),
        ({"age": [-0.5]}, "not -0.5"),
        ({"broody": [2]}, "True and False, or 1 and 0, not 2"),
        ({"broody": [np.nan]}, "not nan"),
        ({"hunger": [1]}, "unknown column 'hunger'"),
    ],
)
def test_a_value_that_would_change_is_refused(farm, hens, message):
    with pytest.raises(throng.InvalidInputError, match=message):
        farm.write_agents(hens, "hens")


def test_a_trajectory_is_that_of_the_command(client, flock):
    start = ("vicsek", "--seed", 3, "--set", "agents=60", "--server", client.address)
    run(COMMAND, "run", *start, "--steps", 5, "--every", 2, "--trajectory-out", "a.npz")
    paths = flock.trajectory(5, every=2)
    assert paths["step"].unique().tolist() == [0, 2, 4, 5]
    expected = pd.DataFrame(dict(np.load("a.npz"))).astype({"step": "int64"})
    pd.testing.assert_frame_equal(paths, expected, check_exact=True)


def test_a_trajectory_follows_births_and_deaths_in_every_kind(farm):
    farm.write_table("appetite", [1, 2, 0])
    paths = farm.trajectory(4)
    assert list(paths)[:3] == ["step", "kind", "id"]
    assert paths["step"].is_monotonic_increasing
    assert not paths.duplicated(["step", "kind", "id"]).any()
    hens, foxes = (paths[paths["kind"] == it] for it in ("hens", "foxes"))
    assert hens.groupby("step")["age"].agg(sorted).tolist() == list(ages_by_step(4))
    assert foxes["hunger"].tolist() == [0, 0, 1, 2, 2, 4, 3, 6, 4, 8]
    assert hens["hunger"].isna().all()
    assert foxes["age"].isna().all()
    assert [str(paths[it].dtype) for it in ("age", "broody")] == ["Int32", "boolean"]


def test_a_trajectory_of_one_kind_ends_on_a_condition(farm):
    farm.write_table("appetite", 1)
    paths = farm.trajectory(every=2, kind="foxes", until="hunger >= 6")
    assert list(paths) == ["step", "id", "x", "y", "z", "hunger"]
    assert paths["step"].tolist() == [0, 0, 2, 2, 3, 3]


@pytest.mark.parametrize(("stop", "kept"), [(0, []), (2, [0, 1])])
def test_an_interrupted_trajectory_keeps_its_whole_steps(farm, monkeypatch, stop, kept):
    read = rows.read_agents

    def interrupted(transport, name, kind):
        snapshot = read(transport, name, kind)
        if (snapshot.step, kind) == (stop, "foxes"):
            raise KeyboardInterrupt
        return snapshot

    monkeypatch.setattr(rows, "read_agents", interrupted)
    with pytest.raises(KeyboardInterrupt) as interruption:
        farm.trajectory(9)
    assert interruption.value.partial["step"].unique().tolist() == kept


@pytest.mark.parametrize(
    "form",
    [dict, pd.DataFrame, lambda it: nx.from_pandas_edgelist(pd.DataFrame(it), edge_attr=True)],
)
def test_a_reset_keeps_links_that_were_given_and_drops_an_edit(client, form):
    farm = client.create(FARM, inputs={"friends": form(FRIENDS)})
    assert as_lists(farm.read_links("friends")) == FRIENDS
    edit = FRIENDS | {"target": [2, 3]}
    farm.write_links(form(edit), "friends")
    assert as_lists(farm.read_links("friends")) == edit
    farm.reset()
    assert as_lists(farm.read_links("friends")) == FRIENDS


@pytest.mark.parametrize("pairs", [[(3, 1)], np.array([[1, 3]]), nx.Graph([(1, 3)]).edges, []])
def test_links_may_be_bare_pairs(farm, pairs):
    farm.write_input("friends", pairs)
    assert farm.read_links("friends")[["source", "target"]].tolist() == [(1, 3)] * len(pairs)


def test_agents_are_sent_before_their_links(client):
    inputs = {"friends": [(5, 7)], "hens": HENS}
    farm = client.create(FARM, inputs=inputs)
    graph = farm.graph("friends")
    assert not graph.is_directed()
    assert dict(graph.nodes(data="age")) == dict(zip(HENS["id"], HENS["age"], strict=True))
    assert list(graph.edges(data=True)) == [(5, 7, {"trust": 0, "kin": False})]
    experiment = client.experiment(FARM, steps=0, inputs=inputs)
    assert experiment.run({"seed": [0]})["hash"].tolist() == [farm.hash()]


def test_a_graph_between_two_kinds(farm):
    farm.write_links(nx.Graph([(("hens", 0), ("foxes", 1))]), "hunts")
    graph = farm.graph("hunts")
    assert (graph.is_directed(), len(graph)) == (True, 6)
    assert list(graph.edges) == [(("foxes", 1), ("hens", 0))]
    assert graph.nodes["hens", 3]["age"] == 2


@pytest.mark.parametrize(
    ("edges", "links", "message"),
    [
        (nx.Graph([("a", "b")]), "friends", "'a' is not an agent's id"),
        (nx.Graph([(0, 1, {"trust": 1}), (1, 2)]), "friends", r"\(1, 2\) lacks 'trust'"),
        (nx.DiGraph([(("hens", 0), ("foxes", 1))]), "hunts", "cannot be at that end"),
        (np.zeros((3, 3)), "friends", r"not an array of the shape \(3, 3\)"),
        ([(0, 1.5)], "friends", "not 1.5"),
        ([(0, 1), (2, 99)], "friends", "^row 1, column target: "),
    ],
)
def test_bad_links_are_refused(farm, edges, links, message):
    with pytest.raises(throng.InvalidInputError, match=message):
        farm.write_links(edges, links)


def test_an_attribute_without_a_field_is_not_dropped_silently(farm):
    with pytest.warns(throng.ThrongWarning, match="attributes of the edges: weight"):
        farm.write_links(nx.Graph([(0, 1, {"weight": 2})]), "friends")


def test_bare_columns_are_for_the_agents(client):
    inputs = {"foxes": {"need": [3]}, "hunts": {"fox": [0], "target": 2}, "debts": [1, 2]}
    farm = client.create(FARM, inputs=inputs, columns={"hunger": "need", "hunts.source": "fox"})
    assert (farm.stats()["hunger"], farm.read_links("hunts").tolist()) == (3, [(0, 2)])


@pytest.mark.parametrize(
    ("table", "entries"),
    [
        ("appetite", np.float32([0.1, 2, 3])),
        ("perches", np.float32([[1, 2, 3], [4, 5, 6]])),
        ("debts", np.int32([-7, 7])),
        ("gates", np.array([True, False, True])),
    ],
)
def test_a_table_keeps_its_type_and_shape(farm, table, entries):
    farm.write_table(table, pd.DataFrame(entries))
    np.testing.assert_array_equal(farm.read_table(table), entries, strict=True)
    with pytest.raises(throng.InvalidInputError, match="has the shape"):
        farm.write_table(table, np.ones((3, 2)))


def test_a_reset_keeps_numbers_that_were_given(client):
    soil, air = np.arange(12).reshape(3, 4), np.arange(24).reshape(2, 3, 4)
    np.save("air.npy", air)
    given = {"appetite": [0.5, 2, 0], "debts": pd.Series([-1, 1]), "soil": pd.DataFrame(soil)}
    farm = client.create(FARM, inputs=given | {"air": "air.npy"})
    farm.write_table("appetite", 9)
    farm.write_grid("air", -air)
    np.testing.assert_array_equal(farm.read_grid("air"), -air)
    farm.reset()
    farm.step(2)
    assert farm.read_agents("foxes")["hunger"].tolist() == [1, 4]
    assert farm.read_table("debts").tolist() == [-1, 1]
    np.testing.assert_array_equal(farm.read_grid("soil"), soil)
    np.testing.assert_array_equal(farm.read_grid("air"), air)


def test_a_histogram_is_that_of_numpy(farm):
    expected = [np.histogram(it, 12, (0, 6)) for it in ages_by_step(3)]
    now = farm.histogram("ages")
    np.testing.assert_array_equal(now.counts, expected[0][0])
    np.testing.assert_array_equal(now.edges, expected[0][1])
    assert (now.below, now.above) == (1, 0)
    keys = [f"ages.{it}" for it in ("below", *range(12), "above")]
    assert [it for it in farm.stats() if it.startswith("ages")] == keys
    for measure in (farm.stats_frame, farm.stats_array):
        farm.reset()
        history = farm.histogram("ages", measure(3))
        np.testing.assert_array_equal(history.counts, [counts for counts, _ in expected])
    with pytest.raises(throng.InvalidInputError, match="unknown histogram 'hunger'"):
        farm.histogram("hunger")


def test_a_stat_called_step_does_not_hide_the_step(client, farm):
    ways = (
        pd.DataFrame(farm.iter_stats(1)),
        client.create(FARM).stats_array(1),
        client.experiment(FARM, steps=1).run({"seed": [0]}),
        throng.sweep(throng.Plan(model=FARM, steps=1), client.address).table(),
    )
    for table in ways:
        assert (table["step"].tolist()[-1], table["stat.step"].tolist()[-1]) == (1, -1)


def test_runs_may_differ_in_their_files_of_agents_and_links(client):
    for number in (1, 2):
        Path(f"foxes{number}.csv").write_text(f"hunger\n{number}\n")
        Path(f"friends{number}.csv").write_text(f"source,target,trust\n0,1,{10 * number}\n")
    files = {f"inputs.{it}": [f"{it}1.csv", f"{it}2.csv"] for it in ("foxes", "friends")}
    experiment = client.experiment(FARM, steps=0)
    assert experiment.run(files)[["hunger", "trust"]].values.tolist() == [[1, 10], [2, 20]]
    with pytest.raises(throng.InvalidInputError, match="what the input 'foxes' sets"):
        experiment.run(files | {"foxes": 3})

    summary = throng.sweep(throng.Plan(model=FARM, steps=0, grid=files), client.address).summary()
    assert (summary["hunger_mean"] + summary["trust_mean"]).tolist() == [11, 21, 12, 22]
    assert summary["ages.below_mean"].tolist() == [1] * 4
    with pytest.raises(throng.InvalidInputError, match="the file of foxes sets foxes"):
        throng.sweep(throng.Plan(model=FARM, steps=0, grid=files | {"foxes": [1]}), client.address)
