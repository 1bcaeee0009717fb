"""Sweeps on one server, from Python and as throng-sweep."""

import contextlib
import dataclasses
import fcntl
import json
import os
import pty
import signal
import sqlite3
import statistics
import struct
import subprocess
import sys
import termios
from pathlib import Path

import pytest
from PIL import Image
from support import ENDLESS, MIDWAY, SLIME, SWEEP, background, read_csv, run, wait_until

import throng
from throng import Plan, Range
from throng.sweeps.spreadsheet import _cell

PLAN = Plan(
    model="vicsek",
    params={"agents": 30},
    grid={"noise": [0.5, 4]},
    replicates=3,
    warmup=5,
    steps=10,
    every=4,
    output="out.csv",
    plot=[],
)
FILE = """\
model = "vicsek"
replicates = 4
steps = 200
every = 100
[params]
agents = 30
[grid]
noise = [1, 2, 3]
"""


def changed(**keys):
    return dataclasses.replace(PLAN, **keys)


def test_each_row_can_be_made_again_from_the_table_alone(client):
    results = throng.sweep(PLAN, client)
    rows = read_csv("out.csv")
    assert (len(results), client.simulations()) == (6, {})
    assert [(int(it["run"]), int(it["step"])) for it in rows] == [
        (run, step) for run in range(6) for step in (9, 13, 15)
    ]
    assert list(results.table().columns) == list(rows[0])
    names = [it.name for it in client.model("vicsek").parameters if it.group != "Darkroom"]
    for row in rows:
        flock = client.create("vicsek", {it: row[it] for it in names}, seed=int(row["seed"]))
        flock.step(int(row["step"]))
        assert (flock.stats()["order"], flock.status().device) == (
            float(row["order"]),
            row["device"],
        )
        assert (flock.hash() == row["hash"]) == (row["step"] == "15")


def test_the_summary_is_over_the_means_of_runs(client):
    results = throng.sweep(PLAN, client)
    means = results.table().groupby(["noise", "run"])["order"].mean()
    for row, noise in zip(read_csv("out.summary.csv"), (0.5, 4), strict=True):
        assert (float(row["noise"]), row["runs"]) == (noise, "3")
        assert float(row["order_mean"]) == pytest.approx(statistics.mean(means[noise]))
        assert float(row["order_sd"]) == pytest.approx(statistics.stdev(means[noise]))


def test_only_missing_runs_are_done(client, performed):
    def count(plan, **options):
        performed.clear()
        throng.sweep(plan, client, **options)
        return len(performed)

    assert count(PLAN) == 6
    table = Path("out.csv").read_text()
    assert count(changed(grid={"noise": [0.5, 2, 4]}, replicates=4)) == 6
    assert count(changed(steps=11)) == count(changed(params={"agents": 31})) == 6
    assert (count(PLAN), Path("out.csv").read_text()) == (0, table)
    assert (count(PLAN, fresh=True), Path("out.csv").read_text()) == (6, table)


def test_common_random_numbers_give_every_point_the_same_start(client):
    for common, starts in ((False, 6), (True, 3)):
        table = throng.sweep(
            changed(common_random_numbers=common, warmup=0, steps=0), client
        ).table()
        assert table["order"].nunique() == len(table.groupby(["replicate", "seed"])) == starts


def test_a_scene_and_its_files(client, performed):
    Path("in").mkdir()
    Path("in/a.toml").write_text('model = "vicsek"\n[inputs]\nagents = "a.csv"\n')
    Path("in/p.toml").write_text('scene = "a.toml"\nsteps = 0\nplot = []\n')
    for headings, order in (("0\n0", 1), ("0\n3.14159265", 0)):
        Path("in/a.csv").write_text(f"heading\n{headings}\n")
        throng.sweep("in/p.toml", client)
        [row] = read_csv("in/p-sweep.csv")
        assert (row["agents"], float(row["order"])) == ("2", pytest.approx(order, abs=1e-4))
    with pytest.raises(throng.InvalidInputError, match="is an input of the scene"):
        throng.sweep(Plan(scene="in/a.toml", steps=0, output="in/a.csv"), client)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("noise", "nosie", ":8: unknown parameter 'nosie'; did you mean 'noise'?"),
        ("agents", "agnets", ":6: unknown parameter 'agnets'; did you mean 'agents'?"),
        ("2, 3]", "200, 3]", ":8: noise must be a number from 0 to 100, not 200"),
        ("3]", "3]\n[[points]]\nspeed = 1\n[[points]]\nspeed = -1", ":12: speed must be"),
        ("vicsek", "viscek", ":1: unknown model 'viscek'; did you mean 'vicsek'?"),
        ("every = 100", 'preset = "cloud"', ":4: unknown preset 'cloud'; did you mean 'clouds'?"),
        ("every = 100", 'until = "odrer > 1"', ":4: until: unknown stat 'odrer'"),
        ("every = 100", 'plot = ["odrer"]', ":4: unknown stat 'odrer'; did you mean 'order'?"),
    ],
)
def test_what_the_model_refuses_shows_before_any_run(client, performed, old, new, message):
    Path("p.toml").write_text(FILE.replace(old, new))
    with pytest.raises(throng.InvalidInputError) as refusal:
        throng.sweep("p.toml", client)
    assert str(refusal.value).startswith(f"p.toml{message}")
    assert (performed, os.listdir()) == ([], ["p.toml"])  # noqa: PTH208


def test_a_scene_that_resets_is_refused(client):
    Path("a.toml").write_text('model = "vicsek"\ncommands = [{ step = 2, restart = {} }]\n')
    with pytest.raises(throng.InvalidInputError, match="a scene that has a reset"):
        throng.sweep(Plan(scene="a.toml", steps=3), client)


def test_a_failed_run_does_not_stop_the_others(client):
    plan = changed(params={}, grid={"agents": [250_000_000, 5]}, replicates=1)
    with pytest.raises(throng.SweepError, match=r"1 of 2 runs failed.*agents=250000000") as failure:
        throng.sweep(plan, client)
    assert len(failure.value.results) == 1
    assert {(row["run"], row["agents"]) for row in read_csv("out.csv")} == {("1", "5")}


def test_a_stat_does_not_hide_the_parameter_of_its_name(client):
    [row] = throng.sweep(Plan(model="floxels", steps=0), client).rows()
    assert {"level", "stat.level"} < row.keys()


def test_cells_are_never_formulas(client):
    texts = ["=1+1", "+a", "-a", "@a", " =a", "\t=a", "a;=b", "a-b"]
    safe = ["'=1+1", "'+a", "'-a", "'@a", "' =a", "'\t'=a", "a;'=b", "a-b"]
    assert [_cell(text) for text in texts] == safe
    throng.sweep(changed(model="physarum", params=SLIME, grid={}, replicates=1), client)
    row = read_csv("out.csv")[0]
    assert (row["light"], row["attraction.0.2"]) == ("[-0.5, 0.5, 0.5]", "-0.9")


@pytest.mark.parametrize(
    ("keys", "labels"),
    [
        ({"grid": {}}, ["order"]),
        ({"grid": {"noise": [1, 2], "boundary": ["wrap", "reflect"]}}, ["order"]),
        (
            {"grid": {"noise": [1, 2], "radius": Range(0.1, 1, 9, log=True)}},
            ["radius", "mean order"],
        ),
        (
            {"grid": {}, "samples": 9, "random": {"noise": Range(0, 5), "speed": Range(0, 1)}},
            ["order", "speed"],
        ),
    ],
)
def test_the_plot_suits_the_design(client, keys, labels):
    results = throng.sweep(changed(replicates=1, plot=["order"], **keys), client)
    assert [axes.get_ylabel() for axes in results.plot().axes] == labels
    assert Image.open("out.plot.png").width > 500


def test_the_plot_shows_the_summary(client):
    results = throng.sweep(changed(output=None), client)
    summary, [axes] = results.summary(), results.plot().axes
    assert axes.lines[0].get_xydata().tolist() == summary[["noise", "order_mean"]].values.tolist()
    assert (axes.get_xlabel(), list(Path().iterdir())) == ("noise (radians)", [])


def test_the_command_with_a_private_server_and_a_terminal():
    Path("p.toml").write_text(FILE.replace("200", "2"))
    terminal, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
    with background(*SWEEP, "p.toml", "--json", stderr=theirs) as process:
        os.close(theirs)
        shown = b""
        # Linux ends a terminal's output with an error.
        with contextlib.suppress(OSError):
            while piece := os.read(terminal, 4096):
                shown += piece
        os.close(terminal)
        report = json.load(process.stdout)
    assert b"12/12" in shown
    assert (report.pop("runs"), len(read_csv(report["table"]))) == (12, 12)
    assert report.pop("sheet") is None
    assert {*report.values(), "p.toml"} == {path.name for path in Path().iterdir()}


@pytest.mark.parametrize("output", ["no/a.csv", "taken.csv", "a.txt"])
def test_a_bad_output_fails_first(output):
    Path("p.toml").write_text(FILE.replace("200", str(ENDLESS)).replace("every = 100", ""))
    Path("taken.summary.csv").mkdir()
    [line] = run(*SWEEP, "p.toml", "--output", output, status=2).stderr.splitlines()
    assert output.removesuffix(".csv") in line


def test_a_sweep_that_is_killed_again_and_again_repeats_and_loses_nothing(client, performed):
    Path("p.toml").write_text("plot = []\n" + FILE)
    arguments = ("p.toml", "--server", client.address)
    for death, done in ((signal.SIGKILL, 2), (signal.SIGTERM, 4), (signal.SIGKILL, 6)):
        with background(sys.executable, MIDWAY, *arguments, stderr=subprocess.PIPE) as process:
            wait_until(Path("held-3").exists)
            Path("held-3").unlink()
            with pytest.raises(throng.ThrongError, match="another sweep is using"):
                throng.sweep("p.toml", client)
            process.send_signal(death)
            assert ("resumes" in process.stderr.read()) == (death == signal.SIGTERM)
            process.wait()
        with contextlib.closing(sqlite3.connect("p-sweep.journal")) as journal:
            assert list(journal.execute("SELECT count(*) FROM runs")) == [(done,)]
    assert not Path("p-sweep.csv").exists()

    throng.sweep("p.toml", client)
    assert performed == list(range(6, 12))
    run(*SWEEP, *arguments, "--output", "unbroken.csv")
    assert Path("p-sweep.csv").read_text() == Path("unbroken.csv").read_text()


def test_a_signal_that_strikes_a_finaliser_still_unwinds_the_command(client):
    Path("p.toml").write_text(f'model = "vicsek"\nsteps = {ENDLESS}\nplot = []\n')
    code = """
import signal, sys, weakref
from throng.sweeps import command, job

run_ensemble = job.run_ensemble

def struck(*arguments):
    weakref.finalize(set(), signal.raise_signal, signal.SIGTERM)
    return run_ensemble(*arguments)

job.run_ensemble = struck
sys.exit(command.main())
"""
    result = run(sys.executable, "-c", code, "p.toml", "--server", client.address, status=1)
    [line] = result.stderr.splitlines()
    assert ("resumes" in line, client.simulations()) == (True, {})


def test_the_device_of_a_private_server(client, monkeypatch):
    Path("p.toml").write_text('model = "vicsek"\nsteps = 0\nplot = []\n')
    monkeypatch.setenv("THRONG_DEVICE", "abacus")
    assert "abacus" in run(*SWEEP, "p.toml", status=2).stderr
    run(*SWEEP, "p.toml", "--device", "cpu")
    assert len(throng.sweep("p.toml", client.address)) == 1
    for server in (client, client.address):
        with pytest.raises(throng.InvalidInputError, match="only for a private server"):
            throng.sweep("p.toml", server, device="cpu")


def test_a_damaged_journal_is_named_and_kept(client):
    Path("out.journal").write_text("my notes\n" * 100)
    with pytest.raises(throng.InvalidInputError, match=r"out\.journal is damaged"):
        throng.sweep(PLAN, client)
    assert Path("out.journal").read_text() == "my notes\n" * 100
