"""How the gateway starts and ends, and outlasts its server and its ssh."""

import contextlib
import json
import os
import re
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from gateways import ANY_PORT, Gateway, running_gateway
from grpc import StatusCode
from programs import (
    PATIENCE_SECONDS,
    ROOT,
    SERVER,
    THRONG,
    Program,
    assert_mentions,
    finish,
    has_ended,
    running_server,
    wait_until,
)


def answers(channel):
    return channel.attempt("GetServerInfo").code == StatusCode.OK


def sockets_of(pid):
    files = {
        os.path.realpath(link).rpartition("/")[2] for link in Path(f"/proc/{pid}/fd").iterdir()
    }
    return {name for name in files if name.startswith("socket:")}


@contextlib.contextmanager
def server_at(address):
    with Program(SERVER).background("--listen", address) as process:
        assert process.stdout.readline() == f"listening on {address}\n"
        yield


@contextlib.contextmanager
def with_streams_closed(*arguments, **options):
    """A gateway whose caller has read a line and closed every pipe to it, and its children."""
    with Program(THRONG).background("web", "--json", *ANY_PORT, *arguments, **options) as process:
        gateway = Gateway(process, tls=None)
        children = gateway.children()
        for stream in filter(None, (process.stdin, process.stdout, process.stderr)):
            stream.close()
        yield gateway, children


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_it_prints_a_link_and_ends_with_its_private_server(ending):
    with Program(THRONG).background("web", *ANY_PORT) as process:
        line = process.stdout.readline()
        assert re.fullmatch(r"open http://127\.0\.0\.1:\d+/#token=[0-9a-f]{32}\n", line)
        (private,) = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
        process.send_signal(ending)
        result = finish(process)
        assert (result.returncode, result.stdout, result.stderr) == (0, "", "")
        assert has_ended(private)


def test_it_ends_amid_calls_and_leaves_its_port_free(server):
    with running_gateway(server.address) as first, first.channel() as owner, first.dial():
        owner.await_news(owner.watch("demo"), "frame")
        assert first.stop() == ""
    with running_gateway("--listen", first.address, THRONG_SERVER=server.address) as second:
        assert (second.get().status, second.children()) == (200, [])


def test_what_stops_it_from_starting_is_named(server, gateway):
    throng = Program(THRONG)
    in_use = throng.failure("web", "--listen", gateway.address)
    assert_mentions(in_use, gateway.address, "in use", "--listen")
    for address in ("7466", "localhost", "localhost:65536"):
        assert_mentions(throng.refusal("web", "--listen", address), address, "HOST:PORT")
    assert_mentions(throng.refusal("web", server.address, "--device", "cpu"), "--device")
    assert_mentions(throng.failure("web", *ANY_PORT, "--device", "99"), "99")
    Path("tokens").write_text("0123456789abcdef\n")
    with running_server("--token-file", "tokens") as guarded:
        assert_mentions(throng.failure("web", guarded.address, *ANY_PORT), "wants a token")


def test_the_first_calls_get_through_to_a_server_that_is_late_or_back():
    with running_server() as gone:
        address = gone.address
    with (
        running_gateway(address) as gateway,
        gateway.channel() as small,
        gateway.channel(path="socket?bulk") as bulk,
    ):
        for words in ("cannot reach a server", "went away"):
            for channel in (small, bulk):
                outcome = channel.attempt("GetServerInfo")
                assert outcome.code == StatusCode.UNAVAILABLE
                assert_mentions(outcome.reason, address, words)
            with server_at(address):
                assert answers(small)
                assert answers(bulk)
        assert_mentions(gateway.stop(), "warning", f"cannot reach a server at {address}")


def test_a_private_server_is_started_again():
    with running_gateway() as gateway, gateway.channel() as owner:
        owner.call("CreateSimulation", name="demo", scene={"model": "boids"})
        call = owner.watch("demo")
        owner.await_news(call, "frame")
        os.kill(*gateway.children(), signal.SIGKILL)
        assert owner.outcome(call).code == StatusCode.UNAVAILABLE
        wait_until(lambda: answers(owner))
        # It would keep the port, and the pages' connections, from closing.
        assert not sockets_of(*gateway.children()) & sockets_of(gateway.process.pid)
        assert_mentions(gateway.stop(), "the private server has ended")


def test_it_logs_in_again_when_ssh_has_ended(server):
    def ssh_process():
        return json.loads(Path("ssh.json").read_text())["pid"]

    stand_in = shlex.join([sys.executable, str(ROOT / "tests/cli/stand_in_ssh.py")])
    Path("ssh").write_text(f'#!/bin/sh\nexec {stand_in} "$@"\n')
    Path("ssh").chmod(0o755)
    address = f"ssh://localhost/{server.address.split(':')[1]}"
    with running_gateway(address, PATH=Path.cwd()) as gateway, gateway.channel() as owner:
        assert answers(owner)
        first = ssh_process()
        os.kill(first, signal.SIGKILL)
        wait_until(lambda: has_ended(first))
        wait_until(lambda: answers(owner))
        assert ssh_process() != first


def test_it_ends_when_the_ssh_that_ran_it_does():
    """Without a terminal, sshd gives a command three pipes, and at its end only closes them."""
    default_hang_up = {"preexec_fn": lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL)}
    with with_streams_closed(stdin=subprocess.PIPE, **default_hang_up) as (gateway, children):
        assert gateway.process.wait(PATIENCE_SECONDS) == 0
        assert has_ended(*children)


@pytest.mark.parametrize(
    "options",
    [
        {"stdin": subprocess.DEVNULL},
        {"stdin": subprocess.PIPE, "stderr": subprocess.STDOUT},
        {"stdin": subprocess.PIPE, "stderr": subprocess.DEVNULL},
        {
            "stdin": subprocess.PIPE,
            "preexec_fn": lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN),
        },
    ],
    ids=["service", "script with one pipe", "script with a log", "nohup"],
)
def test_other_callers_may_close_their_pipes(server, options):
    with with_streams_closed(server.address, **options) as (gateway, _):
        # It looks for a hang-up ten times a second.
        time.sleep(0.4)
        assert gateway.get().status == 200
