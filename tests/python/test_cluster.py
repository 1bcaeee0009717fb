"""Sweeps through a real Dask scheduler and workers, each a process with a server of its own."""

import contextlib
import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import distributed
import psutil
import pytest
from support import (
    MIDWAY,
    SWEEP,
    background,
    children_of,
    code_blocks,
    run,
    running_server,
    wait_until,
)

import throng
from throng.sweeps import cluster

PLAN = """\
model = "vicsek"
replicates = 4
warmup = 100
steps = 100
every = 50
plot = []
[params]
agents = 30
[grid]
noise = [1, 2, 3]
"""


@pytest.fixture
def dask():
    Path("p.toml").write_text(PLAN)
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_port": 0}
    with (
        distributed.LocalCluster(n_workers=0, **options) as scheduler,
        distributed.Client(scheduler) as client,
    ):
        yield client


@contextlib.contextmanager
def worker(dask, *arguments, **variables):
    count = len(dask.nthreads())
    options = "--nthreads 1 --no-nanny --no-dashboard --host 127.0.0.1 --local-directory ."
    options += " --dashboard-address 127.0.0.1:0"
    command = [sys.executable, "-m", "distributed.cli.dask_worker", dask.scheduler.address]
    command += [*options.split(), *arguments]
    environment = os.environ | variables
    with background(*command, env=environment, stderr=subprocess.DEVNULL) as it:
        wait_until(lambda: len(dask.nthreads()) > count)
        yield it


def held_worker(dask, server, first_run):
    return worker(dask, "--preload", MIDWAY, THRONG_SERVER=server.address, HELD_RUN=str(first_run))


def assert_the_files_are_those_of_a_serial_run(address):
    run(*SWEEP, "p.toml", "--server", address, "--output", "serial.csv")
    for suffix in (".csv", ".summary.csv"):
        assert Path(f"p-sweep{suffix}").read_text() == Path(f"serial{suffix}").read_text()


@pytest.mark.parametrize("victim", ["server", "machine"])
def test_one_of_two_servers_is_killed_midway(dask, server, victim):
    command = (*SWEEP, "p.toml", "--scheduler", dask.scheduler.address)
    with (
        running_server() as doomed,
        held_worker(dask, server, first_run=1),
        held_worker(dask, doomed, first_run=2) as its_worker,
        background(*command, stderr=subprocess.PIPE) as sweep,
    ):
        # The doomed server has finished one run and is inside another; the rest are still to do.
        wait_until(lambda: Path("held-2").exists() or sweep.poll() is not None)
        assert sweep.poll() is None, sweep.stderr.read()
        with throng.connect(doomed.address) as onlooker:
            assert len(onlooker.simulations()) == 1
        for process in [its_worker, doomed] if victim == "machine" else [doomed]:
            process.kill()
            process.wait()
        Path("go").touch()
        messages = sweep.stderr.read()
        assert sweep.wait() == 0, messages
    assert ("has no server" in messages) == (victim == "server")
    assert_the_files_are_those_of_a_serial_run(server.address)


def test_a_worker_starts_a_private_server_and_another_if_that_dies(dask):
    plan = throng.Plan(model="vicsek", steps=5, replicates=2)
    with worker(dask) as process:
        first = list(throng.sweep(plan, scheduler=dask).rows())
        [private] = children_of(process.pid)
        os.kill(private, 9)
        with pytest.warns(throng.ThrongWarning, match="has no server") as warnings:
            assert list(throng.sweep(plan, scheduler=dask).rows()) == first
        assert warnings.pop(throng.ThrongWarning).filename == __file__
        with pytest.raises(throng.InvalidInputError, match="did you mean 'vicsek'"):
            throng.sweep(throng.Plan(model="viscek", steps=5), scheduler=dask)


def listening(process):
    family = [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]
    # psutil 6 renamed the method.
    name = "net_connections" if hasattr(psutil.Process, "net_connections") else "connections"
    sockets = (it for member in family for it in getattr(member, name)())
    return {it.laddr for it in sockets if it.status == psutil.CONN_LISTEN}


@pytest.mark.parametrize("scheme", ["tcp", "tls"])
def test_the_manuals_recipes(server, scheme):
    _, plain, key, settings, guarded = code_blocks("sweeps.md", "sh")
    Path("vicsek.toml").write_text('model = "vicsek"\nsteps = 1\nplot = []\n')
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    recipe = (guarded if scheme == "tls" else plain).replace("8786", str(port))
    recipe = recipe.replace("HEAD", "127.0.0.1").replace("NODE", "127.0.0.1")
    recipe = recipe.replace("dask ", f"{sys.executable} -m dask ")
    *daemons, sweep = recipe.replace("throng-sweep", " ".join(SWEEP)).splitlines()
    # Checked first, so that a wrong recipe is never started.
    assert all(
        "--host 127.0.0.1" in it and "--dashboard-address 127.0.0.1:" in it for it in daemons
    )
    prelude = f"export THRONG_SERVER={server.address} DASK_TEMPORARY_DIRECTORY=$PWD\n"
    if scheme == "tls":
        run("bash", "-c", key)
        prelude += settings

    with contextlib.ExitStack() as stack:
        processes = []
        for line in daemons:
            options = {"stderr": subprocess.DEVNULL, "start_new_session": True}
            it = stack.enter_context(background("bash", "-c", f"{prelude}exec {line}", **options))
            stack.callback(os.killpg, it.pid, signal.SIGKILL)
            processes.append(it)
        wait_until(lambda: ("127.0.0.1", port) in listening(processes[0]))
        run("bash", "-c", prelude + sweep)
        assert {host for it in processes for host, _ in listening(it)} == {"127.0.0.1"}
        if scheme == "tls":
            run("bash", "-c", key.replace("dask.", "other."))
            files = {"tls_client_cert": "other.pem", "tls_client_key": "other.key"}
            other = distributed.Security(tls_ca_file="dask.pem", **files)
            with pytest.raises(OSError):  # noqa: PT011, as the words depend on the version.
                distributed.Client(f"tls://127.0.0.1:{port}", security=other, timeout=1)
    assert Path("vicsek-sweep.csv").exists()


def test_a_cluster_with_no_server_gives_up(dask, monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE_SECONDS", 0)
    # A bound socket that does not listen keeps its port, and refuses connections.
    with socket.socket() as deaf, worker(dask):
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        with (
            pytest.warns(throng.ThrongWarning, match="has no server"),
            pytest.raises(throng.UnavailableError, match=f"no worker can reach.*{address}"),
        ):
            throng.sweep("p.toml", address, scheduler=dask)
