"""A sweep's summary, and runs that end on a condition."""

import dataclasses
import math
import pickle
import statistics
import sys

import pytest
from support import read_csv

import throng

PLAN = throng.Plan(
    model="vicsek", params={"agents": 30}, grid={"noise": [0.5, 4]}, replicates=3, steps=9, every=2
)
# From a printed table of Student's t, for two degrees of freedom.
T_BY_LEVEL = {0.95: 4.303, 0.9: 2.920}


def sweep(client, **keys):
    return throng.sweep(dataclasses.replace(PLAN, **keys), client)


def test_each_way_to_reduce_a_run(client):
    results = sweep(client, summary=["mean", "last", "min", "max", "variance"])
    reductions = {
        "order": statistics.mean,
        "order.last": lambda samples: samples[-1],
        "order.min": min,
        "order.max": max,
        "order.variance": statistics.pvariance,
    }
    samples = results.table().groupby(["point", "run"])["order"].apply(list)
    for row in results.summary_rows():
        for name, reduce in reductions.items():
            values = [reduce(it) for it in samples[row["point"]]]
            assert row[f"{name}_mean"] == pytest.approx(statistics.mean(values))
            assert row[f"{name}_sd"] == pytest.approx(statistics.stdev(values))
    assert [axes.get_ylabel() for axes in results.plot(["order"]).axes] == list(reductions)


def test_one_sample_has_no_variance(client):
    rows = sweep(client, summary=["variance"], every=PLAN.steps).summary()
    assert rows["order.variance_mean"].isna().all()


@pytest.mark.parametrize("level", T_BY_LEVEL)
def test_intervals_are_students(client, level):
    results = sweep(client, confidence=level)
    [bars] = results.plot().axes[0].collections
    for row, ((_, low), (_, high)) in zip(results.summary_rows(), bars.get_segments(), strict=True):
        margin = T_BY_LEVEL[level] * row["order_sd"] / math.sqrt(3)
        assert row["order_ci_high"] - row["order_mean"] == pytest.approx(margin, rel=2e-4)
        assert (low, high) == pytest.approx((row["order_ci_low"], row["order_ci_high"]))


def test_one_run_has_no_interval(client):
    with pytest.raises(throng.InvalidInputError, match="needs at least two replicates"):
        sweep(client, confidence=0.95, replicates=1)


def test_a_mean_of_fewer_runs_says_so(client):
    # Runs that end at once have one sample, and so no variance.
    keys = {"grid": {}, "replicates": 6, "summary": ["variance"], "confidence": 0.9, "every": 1}
    middle = sweep(client, **keys | {"steps": 0}).table()["order"].median()
    results = sweep(client, **keys, until=f"order > {middle}")
    longer = (results.table().groupby("run").size() > 1).sum()
    with pytest.warns(throng.ThrongWarning, match=f"variance_mean of point 0, on {longer} of 6"):
        [row] = results.summary_rows()
    assert (row["runs"], row["order.variance_runs"]) == (6, longer)


@pytest.mark.parametrize(
    "keys",
    [{"confidence": 0.9}, {"sampling": "sobol", "samples": 2, "random": {"speed": [0, 1]}}],
)
def test_without_scipy_the_error_says_what_to_install(client, monkeypatch, keys):
    monkeypatch.setitem(sys.modules, "scipy", None)
    with pytest.raises(ModuleNotFoundError, match="needs scipy: run `pip install scipy`"):
        sweep(client, **keys)


def first_step_of_order(client, seed, least, most_steps):
    rows = client.create("vicsek", seed=seed, agents=30, noise=0.5).stats_array(most_steps, 1)
    return next((int(it["step"]) for it in rows if it["order"] >= least), None)


def test_until_ends_each_run_where_it_first_holds(client):
    keys = {"grid": {"noise": [0.5]}, "replicates": 5, "every": None, "until": "order >= 0.6"}
    results = sweep(client, **keys, steps=1500, output="a.csv")
    rows = list(results.rows())
    steps = [first_step_of_order(client, row["seed"], 0.6, 1500) for row in rows]
    assert [(it["step"], it["end_step"], it["until_met"]) for it in rows] == [
        (step, step, True) for step in steps
    ]
    [summary] = results.summary_rows()
    assert (summary["runs_met"], summary["met_step_median"]) == (5, statistics.median(steps))
    assert summary["met_step_mean"] == pytest.approx(statistics.mean(steps))
    assert results.plot().axes[0].get_ylabel() == "step at which order >= 0.6"

    # Runs that are cut off leave the median as it is, until they are half of all.
    ranked = sorted(steps)
    for met, median in ((3, ranked[2]), (2, math.nan)):
        [summary] = sweep(client, **keys, steps=ranked[met - 1], output="a.csv").summary_rows()
        figures = [summary[it] for it in ("runs_met", "met_step_median", "met_step_mean")]
        assert figures == pytest.approx([met, median, math.nan], nan_ok=True)
    assert [(int(it["end_step"]), it["until_met"]) for it in read_csv("a.csv")] == [
        (min(step, ranked[1]), "true" if step <= ranked[1] else "false") for step in steps
    ]


def test_another_condition_is_not_answered_from_the_journal(client):
    for until, end in (("order >= 0", 0), ("order > 2", 9)):
        assert set(sweep(client, until=until, output="a.csv", plot=[]).table()["end_step"]) == {end}


def test_results_outlive_their_journal_and_can_be_pickled(client):
    results = sweep(client, output="a.csv", plot=[])
    rows = list(results.rows())
    throng.sweep(dataclasses.replace(PLAN, seed=1, output="a.csv", plot=[]), client, fresh=True)
    assert list(results.rows()) == list(pickle.loads(pickle.dumps(results)).rows()) == rows
