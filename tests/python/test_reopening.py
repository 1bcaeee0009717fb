"""Any run of a sweep can be done again, and watched."""

import json
import os
import shutil
import signal
import subprocess
import urllib.request
from pathlib import Path

import pytest
from support import COMMAND, ROOT, SWEEP, background, read_csv, run, running_server

import throng
from throng.sweeps.reopening import read_last_row

PLAN = """scene = "scene.toml"
warmup = 4
steps = 6
every = 3
replicates = 2
plot = []
grid.speed = [0.1, 0.2]
grid.inputs.agents = ["a.csv", "b.csv"]
"""
SCENE = """model = "vicsek"
start_step = 100
params.noise = 1
keyframes = [{ step = 108, params.noise = 3 }]
"""


@pytest.fixture
def swept(client):
    """The results of a sweep over a scene with keyframes, and over input files."""
    Path("p.toml").write_text(PLAN)
    Path("scene.toml").write_text(SCENE)
    Path("a.csv").write_text("x,y\n1,2\n1.5,2\n")
    Path("b.csv").write_text("x,y\n3,3\n3,3.5\n4,3\n")
    return throng.sweep("p.toml", client)


@pytest.fixture
def open_run(server):
    """Runs --open with a viewer that saves what it is shown, and returns the command's result."""
    viewer = Path("throng-viewer").absolute()
    viewer.write_text(f'#!/bin/sh\nexec "{COMMAND}" get --json --server "$@" > shown.json\n')
    viewer.chmod(0o755)
    variables = {"THRONG_SERVER_PROGRAM": str(viewer.with_name("throng-server")), "DISPLAY": "any"}

    def command(*arguments, status=0):
        options = ("--server", server.address, "--open", *arguments)
        return run(*SWEEP, "p.toml", *options, status=status, env=os.environ | variables)

    return command


def shown():
    return json.loads(Path("shown.json").read_text())


def row_of(results, number, step=110):
    [row] = (it for it in results.rows() if (it["run"], it["step"]) == (number, step))
    return row


def test_every_run_reaches_its_hash_and_can_be_replayed(client, swept):
    for number in range(8):
        simulation, row = swept.reopen(number, client), row_of(swept, number)
        assert (simulation.status().step, simulation.hash()) == (110, row["hash"])
        assert simulation.reset() == 100
        assert simulation.run_to_end().hash == row["hash"]


def test_an_earlier_row_has_its_stats(client, swept):
    assert swept.reopen(5, client, step=107).stats()["order"] == row_of(swept, 5, 107)["order"]
    with pytest.raises(throng.InvalidInputError, match="from 100 to 110, not 111"):
        swept.reopen(5, client, step=111)
    with pytest.raises(throng.InvalidInputError, match="has no run 8"):
        swept.reopen(8, client)


def test_a_run_of_a_users_model_ends_where_its_condition_ended_it():
    shutil.copytree(ROOT / "shaders/models/vicsek", "mine")
    params = {"agents": 20, "width": 3, "height": 3, "noise": 0.2}
    plan = throng.Plan(model="./mine", params=params, steps=500, until="order > 0.9")
    with running_server("--allow-model-upload") as server, throng.connect(server.address) as client:
        results = throng.sweep(plan, client)
        [row], end = results.rows(), results.reopen(0, client).status(hash=True)
    assert 0 < end.step < 500
    assert (end.step, end.hash) == (row["end_step"], row["hash"])


def test_the_viewer_is_shown_the_run_which_then_goes(client, swept, open_run):
    report = json.loads(open_run(5, "--json").stdout)
    row = row_of(swept, 5)
    for key in ("seed", "step", "hash"):
        assert shown()[key] == report[key] == row[key]
    assert client.simulations() == {}


@pytest.mark.parametrize("common", ["false", "true"])
def test_the_number_is_the_tables_though_the_plan_has_grown(client, swept, open_run, common):
    plan = f"{PLAN}common_random_numbers = {common}\n"
    Path("p.toml").write_text(plan)
    row = row_of(throng.sweep("p.toml", client), 7)
    Path("p.toml").write_text(plan.replace("[0.1,", "[0.3, 0.4, 0.1,"))
    open_run(7)
    assert shown()["hash"] == row["hash"]


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        ("a.csv", "1.5", "1.6", "has changed since"),
        ("scene.toml", "noise = 3", "noise = 2", "has changed since"),
        ("scene.toml", "noise = 1", "noise = 2", "noise = 1.0 in the table, but 2.0 by the plan"),
        ("p-sweep.csv", ",wrap,", ",reflect,", "leaves it to the model, which now gives wrap; run"),
        ("p.toml", "0.1", "0.3", "the plan no longer has the table's run 0"),
        ("p-sweep.csv", "seed", "sowing", "not as the sweep wrote it"),
    ],
)
def test_another_run_is_not_passed_off_as_it(client, swept, open_run, file, old, new, words):
    Path(file).write_text(Path(file).read_text().replace(old, new))
    assert words in open_run(0, "--step=107", status=2).stderr
    assert (Path("shown.json").exists(), client.simulations()) == (False, {})


def test_a_failed_run_gives_its_reason(client, open_run):
    Path("p.toml").write_text('model = "vicsek"\nsteps = 0\nplot = []\ngrid.agents = [5, 25e7]\n')
    with pytest.raises(throng.SweepError) as failure:
        throng.sweep("p.toml", client)
    words = "run 1 is not in the table, because it failed: "
    assert words in open_run(1, status=2).stderr
    with pytest.raises(throng.InvalidInputError, match=words):
        failure.value.results.reopen(1, client)


def test_another_devices_run_is_shown_with_a_warning(swept, open_run):
    table, row = Path("p-sweep.csv"), read_csv("p-sweep.csv")[0]
    table.write_text(table.read_text().replace(row["device"], "GPU").replace(row["hash"], "0" * 16))
    assert "It was done on GPU" in open_run(0).stderr
    assert shown()["hash"] == row["hash"]


@pytest.mark.parametrize("name", ["t.tsv", "t.csv.gz", "t.npz", "t.partial.csv"])
def test_every_kind_of_table_is_read(swept, name):
    swept.save_table(name)
    found, row = read_last_row(Path(name.replace(".partial", "")), 5), row_of(swept, 5)
    assert (found.seed, found.step, found.hash) == (row["seed"], 110, row["hash"])


def test_a_browser_gets_a_link_until_ctrl_c(client, swept):
    options = ("--server", client.address, "--open=3", "--listen=127.0.0.1:0", "--json")
    with background(*SWEEP, "p.toml", *options, stderr=subprocess.PIPE) as process:
        report = json.loads(process.stdout.readline())
        assert client.attach(report["name"]).hash() == row_of(swept, 3)["hash"]
        if url := report["url"]:
            assert url.endswith(f"&simulation={report['name']}")
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url) as page:
                assert page.status == 200
        process.send_signal(signal.SIGTERM)
        remarks = process.communicate()[1]
    assert url or "built without" in remarks
    assert (process.returncode, client.simulations()) == (0, {})
