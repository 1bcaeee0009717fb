"""Which changes make a sweep do its runs again."""

import contextlib
import dataclasses
import io
import shutil
import sqlite3
from pathlib import Path

import pandas as pd
import pytest
from midway import one_by_one
from PIL import Image
from support import ROOT, read_csv, running_server

import throng
from throng.sweeps.job import Job

PLAN = throng.Plan(
    model="mine", params={"agents": 9}, replicates=2, steps=2, output="a.csv", plot=[]
)


def count_runs(path):
    with contextlib.closing(sqlite3.connect(path)) as journal:
        return journal.execute("SELECT count(*) FROM runs").fetchone()[0]


def edit(folder):
    with Path(folder, "rules.glsl").open("a") as rules:
        rules.write("// Changed.\n")


def raise_results_version(monkeypatch):
    info = throng.Client.info

    def later(client):
        described = info(client)
        described.results_version += 1
        return described

    monkeypatch.setattr(throng.Client, "info", later)


def test_a_change_to_a_servers_model():
    shutil.copytree(ROOT / "shaders/models/vicsek", "models/mine")
    for expected in (2, 4):
        with running_server("--models", "models") as server:
            for _ in range(2):
                throng.sweep(PLAN, server.address)
                assert count_runs("a.journal") == expected
        edit("models/mine")


def test_a_change_to_a_models_folder_but_not_a_move():
    shutil.copytree(ROOT / "shaders/models/vicsek", "mine")
    with throng.local() as client:
        throng.sweep(PLAN, client)
        shutil.copytree("mine", "elsewhere/mine")
        throng.sweep(dataclasses.replace(PLAN, model="elsewhere/mine"), client)
        assert count_runs("a.journal") == 2
        edit("mine")
        throng.sweep(PLAN, client)
        assert count_runs("a.journal") == 4


def test_a_new_results_version(client, monkeypatch):
    plan = dataclasses.replace(PLAN, model="vicsek")
    throng.sweep(plan, client)
    raise_results_version(monkeypatch)
    throng.sweep(plan, client)
    assert count_runs("a.journal") == 4


def test_runs_that_are_done_again_are_counted_and_explained(client, recwarn):
    plan = dataclasses.replace(PLAN, model="vicsek")
    for change, words in (
        ({}, None),
        ({"replicates": 3}, None),
        ({"replicates": 4, "warmup": 1}, "3 of 4 runs are done again, after a change to warmup"),
        ({"params": {"agents": 8}}, "4 of 4 runs are done again, after a change to the parameters"),
        ({"seed": 1}, "4 of 4 runs are done anew, because the journal's 11 have other seeds"),
        ({"contact_sheet": True}, None),
    ):
        recwarn.clear()
        throng.sweep(plan := dataclasses.replace(plan, **change), client)
        said = [str(it.message) for it in recwarn if it.category is throng.ThrongWarning]
        assert [it[: len(words or "")] for it in said] == ([words] if words else [])


def test_a_table_never_mixes_two_versions(client, monkeypatch):
    upgrading = one_by_one(lambda index: index == 1 and raise_results_version(monkeypatch))
    monkeypatch.setattr(Job, "perform", upgrading)
    with pytest.raises(throng.SweepError, match=r"1 of 2 runs failed.*another version"):
        throng.sweep(dataclasses.replace(PLAN, model="vicsek"), client)
    assert count_runs("a.journal") == 1


def test_a_run_is_done_again_only_for_a_picture_that_it_lacks(client, monkeypatch, performed):
    plan = dataclasses.replace(PLAN, model="vicsek")
    throng.sweep(plan, client)
    plan = dataclasses.replace(plan, contact_sheet=True)
    for width, runs in ((16, [0]), (16, []), (24, [0])):
        performed.clear()
        monkeypatch.setattr("throng.sweeps.contact_sheet._PIXELS", width**2)
        (_, first), (_, second) = throng.sweep(plan, client)._finished
        assert (performed, second.picture) == (runs, b"")
        assert Image.open(io.BytesIO(first.picture)).width == width


def test_a_released_plan_keeps_its_columns_seeds_and_draws(client):
    shutil.copytree(ROOT / "tests/fixtures/released/sweep", ".", dirs_exist_ok=True)
    tables = ["mixed-sweep.csv", "mixed-sweep.summary.csv"]
    released = [pd.read_csv(it) for it in tables]
    throng.sweep("mixed.toml", client)
    for name, before, last in zip(tables, released, ["step", "runs"], strict=True):
        now = pd.read_csv(name)
        assert list(now) == list(before)
        # The model's default for that one differs from the release's.
        design = before.loc[:, :last].drop(columns="crowd_limit", errors="ignore")
        assert now[list(design)].equals(design)


def test_a_released_plan_and_journal_open_and_their_runs_are_done_again(client):
    shutil.copytree(ROOT / "tests/fixtures/released/sweep", ".", dirs_exist_ok=True)

    def design():
        keys = ("run", "point", "replicate", "seed", "noise", "agents", "step")
        return [[row[key] for key in keys] for row in read_csv("plan-sweep.csv")]

    released = design()
    Path("plan-sweep.csv").unlink()
    assert count_runs("plan-sweep.journal") == 4
    with pytest.warns(throng.ThrongWarning, match="4 of 4 runs .* from an earlier release"):
        throng.sweep("plan.toml", client)
    assert (design(), count_runs("plan-sweep.journal")) == (released, 8)
