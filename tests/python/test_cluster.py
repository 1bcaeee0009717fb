"""Sweeps through a real Dask scheduler and workers, each a process with a server of its own."""

import contextlib
import os
import signal
import socket
import ssl
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import distributed
import psutil
import pytest
from support import (
    MIDWAY,
    PATIENCE_SECONDS,
    SWEEP,
    background,
    children_of,
    code_blocks,
    read_csv,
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
        # The doomed server has finished one run and is held at another; the rest are still to do.
        wait_until(lambda: Path("held-2").exists() or sweep.poll() is not None)
        assert sweep.poll() is None, sweep.stderr.read()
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


def test_tasks_grow_to_a_share_of_the_runs_and_carry_their_files(dask, server, monkeypatch):
    sizes, submit = [], cluster.Cluster._submit

    def noting(self, task, item, workers):
        sizes.extend([len(item)] if isinstance(item, dict) else [])
        return submit(self, task, item, workers)

    monkeypatch.setattr(cluster.Cluster, "_submit", noting)
    monkeypatch.setattr(cluster, "_TASK_SECONDS", 1e9)
    Path("a.csv").write_text("x\n1\n")
    Path("b.csv").write_text("x\n1\n2\n")
    files = {"inputs.agents": ["a.csv", "b.csv"]}
    plan = throng.Plan(model="vicsek", grid=files, steps=2, replicates=10)
    with worker(dask, THRONG_SERVER=server.address):
        rows = list(throng.sweep(plan, scheduler=dask).rows())
    assert (sizes, rows) == ([1, 1, 10, 8], list(throng.sweep(plan, server.address).rows()))


def listening(process):
    family = [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]
    # psutil 6 renamed the method.
    name = "net_connections" if hasattr(psutil.Process, "net_connections") else "connections"
    sockets = (it for member in family for it in getattr(member, name)())
    return {it.laddr for it in sockets if it.status == psutil.CONN_LISTEN}


@contextlib.contextmanager
def manuals_cluster(server, scheme):
    """Yields the scheduler's `port`, the two `daemons`, and the shell script of a `sweep`."""
    *_, plain, key, settings, guarded = code_blocks("sweeps.md", "sh")
    Path("vicsek.toml").write_text('model = "vicsek"\nsteps = 1\nplot = []\n')
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    recipe = (guarded if scheme == "tls" else plain).replace("8786", str(port))
    recipe = recipe.replace("HEAD", "127.0.0.1").replace("NODE", "127.0.0.1")
    recipe = recipe.replace("dask ", f"{sys.executable} -m dask ").replace("\\\n", "")
    *lines, sweep = recipe.replace("throng-sweep", " ".join(SWEEP)).splitlines()
    # Checked first, so that a wrong recipe is never started.
    assert all("--host 127.0.0.1" in it and "--dashboard-address 127.0.0.1:" in it for it in lines)
    prelude = f"export THRONG_SERVER={server.address} DASK_TEMPORARY_DIRECTORY=$PWD\n"
    if scheme == "tls":
        run("bash", "-c", key + key.replace("dask.", "other."))
        prelude += settings

    with contextlib.ExitStack() as stack:
        daemons = []
        for line in lines:
            daemon = background("bash", "-c", f"{prelude}exec {line}", start_new_session=True)
            daemons.append(stack.enter_context(daemon))
            stack.callback(os.killpg, daemons[-1].pid, signal.SIGKILL)
            wait_until(lambda: ("127.0.0.1", port) in listening(daemons[0]))
        yield SimpleNamespace(port=port, daemons=daemons, sweep=f"{prelude}exec {sweep}")


def tls_client(port, key, timeout):
    files = {"tls_client_cert": f"{key}.pem", "tls_client_key": f"{key}.key"}
    security = distributed.Security(tls_ca_file="dask.pem", **files)
    return distributed.Client(f"tls://127.0.0.1:{port}", security=security, timeout=timeout)


@pytest.mark.parametrize("scheme", ["tcp", "tls"])
def test_the_manuals_recipes(server, scheme):
    with manuals_cluster(server, scheme) as it:
        run("bash", "-c", it.sweep)
        assert {host for daemon in it.daemons for host, _ in listening(daemon)} == {"127.0.0.1"}
        if scheme == "tls":
            with pytest.raises(OSError):  # noqa: PT011, as the words depend on the version.
                tls_client(it.port, "other", timeout=1)
    assert Path("vicsek-sweep.csv").exists()


def vanish_from(address, pid):
    """Greets a TLS port and hangs up while its process is stopped, so that the answer fails."""
    context = ssl.create_default_context()
    os.kill(pid, signal.SIGSTOP)
    with socket.create_connection(distributed.comm.get_address_host_port(address)) as link:
        link.setblocking(False)
        options = {"server_hostname": "dask", "do_handshake_on_connect": False}
        with context.wrap_socket(link, **options) as peer, pytest.raises(ssl.SSLWantReadError):
            peer.do_handshake()
    os.kill(pid, signal.SIGCONT)


def test_a_peer_that_vanishes_breaks_no_other_tls_link(server):
    with (
        manuals_cluster(server, "tls") as it,
        tls_client(it.port, "dask", timeout=PATIENCE_SECONDS) as dask,
    ):
        workers = wait_until(lambda: dask.run(os.getpid))
        for address, pid in [(dask.scheduler.address, it.daemons[0].pid), *workers.items()]:
            vanish_from(address, pid)
            for _ in range(3):
                answer = dask.submit(os.getpid, pure=False).result(PATIENCE_SECONDS)
                assert [answer] == list(workers.values())


@pytest.mark.parametrize("victim", ["scheduler", "worker"])
def test_a_failing_cluster_is_named_and_finished_runs_are_kept(server, monkeypatch, victim):
    # Two threads are given four runs at first, so the fifth comes after a result.
    monkeypatch.setenv("HELD_RUN", "5")
    monkeypatch.setenv("DASK_DISTRIBUTED__WORKER__PRELOAD", repr([str(MIDWAY)]))
    monkeypatch.setenv("DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES", "0")
    with manuals_cluster(server, "tcp") as it:
        Path("vicsek.toml").write_text(PLAN)
        with background("bash", "-c", it.sweep, stderr=subprocess.PIPE) as sweep:
            wait_until(Path("held-5").exists)
            # The worker's nanny lives on, and starts another for results that were not fetched yet.
            [its_worker] = filter(listening, psutil.Process(it.daemons[1].pid).children())
            (its_worker if victim == "worker" else it.daemons[0]).kill()
            Path("go").touch()
            _, messages = sweep.communicate(timeout=PATIENCE_SECONDS)
    assert sweep.returncode == 1
    assert {"scheduler": "scheduler went away", "worker": "workers kept dying"}[victim] in messages
    # What Dask and asyncio log meanwhile varies, but no traceback is Throng's own.
    assert "command.py" not in messages, messages
    assert read_csv("vicsek-sweep.partial.csv")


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
