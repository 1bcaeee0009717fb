"""A table of parameter values in, a table of results out."""

import shutil
from pathlib import Path

import numpy as np
import pandas
import pytest
from support import ROOT

import throng
from throng import experiments

SMALL = {"agents": 30, "width": 3, "height": 3}


@pytest.fixture
def flocks(client):
    return client.experiment("vicsek", SMALL, steps=5)


def hash_alone(client, source, params, seed, steps, **options):
    with client.create(source, params, seed=seed, **options) as alone:
        alone.step(steps)
        return alone.hash()


def test_each_row_is_the_run_alone(client):
    table = [
        {"noise": 1, "agents": 70, "boundary": "wrap"},
        {"noise": 3.5, "agents": 9, "boundary": "reflect"},
    ]
    results = client.experiment("vicsek", SMALL, warmup=3, steps=9, replicates=2).run(table)
    assert list(results) == [
        *("row", "replicate", "seed", "noise", "agents", "boundary", "step"),
        *("order", "sampled_agents", "sampled_steps", "hash"),
    ]
    assert results[["row", "replicate", "agents", "step"]].to_numpy().tolist() == [
        [0, 0, 70, 12],
        [0, 1, 70, 12],
        [1, 0, 9, 12],
        [1, 1, 9, 12],
    ]
    for it in results.itertuples():
        alone = client.create("vicsek", SMALL | table[it.row], seed=it.seed)
        alone.step(12)
        assert (it.hash, it.order) == (alone.hash(), alone.stats()["order"])


def test_every_gives_the_time_series(client):
    series = client.experiment("vicsek", SMALL, warmup=4, steps=10, every=4)
    results = series.run_array({"noise": [1, 2], "seed": [5, 2**64 - 1]})
    assert results["step"].tolist() == [8, 12, 14] * 2
    alone = client.create("vicsek", SMALL, seed=2**64 - 1, noise=2)
    alone.step(4)
    assert np.array_equal(results["order"][3:], alone.stats_array(10, every=4)["order"][1:])


def test_until_ends_each_run_at_its_own_step(client):
    racing = client.experiment("vicsek", SMALL, steps=60, until="order > 0.95")
    calm, wild = racing.run_array({"noise": [0.1, 6], "seed": 4})
    order = client.create("vicsek", SMALL, seed=4, noise=0.1).stats_array(60)["order"]
    assert (calm["step"], calm["until_met"]) == (np.flatnonzero(order > 0.95)[0], True)
    assert (wild["step"], wild["until_met"]) == (60, False)


def test_every_shape_of_table_gives_the_same_runs(flocks):
    frame = pandas.DataFrame({"noise": [1.0, 2.0], "radius": [0.5, 0.5]})
    tables = [
        frame,
        frame.to_dict("records"),
        frame.astype("float32").to_records(index=False),
        {"radius": np.float64(0.5), "noise": range(1, 3)},
        {"noise": np.array([1, 2]), "radius": frame["radius"]},
    ]
    [hashes] = {tuple(flocks.run_array(table)["hash"]) for table in tables}
    assert len(set(hashes)) == 2
    assert flocks.run_array({"noise": 2, "radius": 0.5})["hash"].tolist() == [hashes[1]]


def test_results_line_up_with_a_frames_index(flocks):
    frame = pandas.DataFrame({"noise": [1, 2, 3]}, index=[2, 0, 7])
    frame["echo"] = flocks.run(frame)["noise"]
    assert frame["echo"].tolist() == [1, 2, 3]


def test_a_table_may_lack_rows_or_columns(flocks):
    assert flocks.run({"noise": []})["order"].empty
    assert flocks.run([{}, {}])["hash"].nunique() == 2
    assert len(flocks.run(pandas.DataFrame(index=range(3)))) == 3


def test_a_row_keeps_its_seeds_and_shares_them_with_none(client):
    flocks = client.experiment("vicsek", SMALL, steps=0, replicates=2)
    seeds = flocks.run_array({"noise": [1, 2, 1]})["seed"].tolist()
    assert len(set(seeds)) == 6
    assert flocks.run_array({"noise": 2})["seed"].tolist() == seeds[2:4]
    assert set(flocks.run_array({"noise": [1, 2]}, seed=1)["seed"]).isdisjoint(seeds)


def test_common_random_numbers_give_all_rows_the_same_starts(client):
    flocks = client.experiment("vicsek", SMALL, steps=0, replicates=2, common_random_numbers=True)
    first, second = flocks.run_array({"noise": 1})["order"]
    assert first != second
    assert flocks.run_array({"noise": [2, 3, 3]})["order"].tolist() == [first, second] * 3
    assert first not in flocks.run_array({"noise": 1}, seed=1)["order"]


def test_a_failed_row_raises_and_spares_the_others(flocks):
    with pytest.raises(throng.RunError, match=r"2 of 3 runs failed.* row 1.*noise") as caught:
        flocks.run({"noise": [1, -1, np.nan]})
    results = caught.value.results
    assert results["order"].isna().tolist() == [False, True, True]
    assert results["failure"].astype(bool).tolist() == [False, True, True]
    assert results["hash"][0] == flocks.run({"noise": 1})["hash"][0]


def test_ctrl_c_keeps_the_finished_runs(flocks, monkeypatch):
    whole, run_ensemble = flocks.run_array({"noise": [1, 2, 3]}), experiments.run_ensemble

    def interrupted(link, ensemble, members):
        yield from run_ensemble(link, ensemble, members[:2])
        raise KeyboardInterrupt

    monkeypatch.setattr(experiments, "run_ensemble", interrupted)
    with pytest.raises(KeyboardInterrupt) as caught:
        flocks.run_array({"noise": [1, 2, 3]})
    assert caught.value.partial.tolist() == whole[:2].tolist()


def test_a_scene_and_its_folder_and_files_are_read_once():
    shutil.copytree(ROOT / "shaders/models/vicsek", "mine")
    Path("start.csv").write_text("x,y,heading\n1,1,0\n1.5,1,2\n")
    Path("scene.toml").write_text('model = "./mine"\n[inputs]\nagents = "start.csv"\n')
    with throng.local() as client:
        expected = hash_alone(client, "scene.toml", {"noise": 1}, 3, 6)
        pairs = client.experiment("scene.toml", steps=6)
        shutil.rmtree("mine")
        Path("start.csv").unlink()
        assert pairs.run({"noise": 1, "seed": 3})["hash"][0] == expected
        with pytest.raises(throng.InvalidInputError, match="input 'agents'"):
            pairs.run({"agents": 5})


def test_rows_may_have_inputs_of_their_own(client):
    Path("food.csv").write_text("x,y\n10,10\n50,30\n")
    foods, agents = [Path("food.csv"), [(5, 40), (30, 8)]], {"x": [9, 20, 33], "y": 11}
    size = {"width": 64, "height": 48}
    slimes = client.experiment("physarum", size, steps=4, inputs={"agents": agents})
    assert slimes.run({"inputs.food": foods, "seed": 1})["hash"].tolist() == [
        hash_alone(client, "physarum", size, 1, 4, inputs={"agents": agents, "food": food})
        for food in foods
    ]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"nose": [1]}, "unknown column 'nose'; did you mean 'noise'"),
        ({"noise": [1, 2], "speed": [1]}, "noise has 2, speed has 1"),
        ([{"noise": 1}, {"speed": 1}], r"row 1 has \['speed'\]"),
        ({"noise": [1, None]}, "noise in row 1 must be a number"),
        ({"seed": [0.5]}, "seed must be a whole number"),
        (np.ones((2, 2)), "named columns"),
        (pandas.DataFrame([[1, 2]], columns=["noise", "noise"]), "same name"),
    ],
)
def test_a_bad_table_is_refused(flocks, table, message):
    with pytest.raises(throng.InvalidInputError, match=message):
        flocks.run(table)


@pytest.mark.parametrize(
    ("options", "table", "message"),
    [
        ({"nose": 1}, {}, "noise"),
        ({"seed": 1}, {}, "`run`"),
        ({"every": 0}, {}, "every"),
        ({"replicates": 2}, {"seed": [1]}, "cannot go with replicates"),
        ({"replicates": 10**6}, {"noise": [1, 2]}, "up to 1,000,000 runs"),
    ],
)
def test_bad_options_are_refused(client, options, table, message):
    with pytest.raises(throng.InvalidInputError, match=message):
        client.experiment("vicsek", SMALL, steps=1, **options).run(table)


@pytest.mark.parametrize("until", ["chaos > 1", "order != 1", "", 3])
def test_a_bad_condition_is_refused_before_any_run(client, until):
    with pytest.raises(throng.InvalidInputError, match="until"):
        client.experiment("vicsek", SMALL, steps=1, until=until)
