"""Tokens, TLS and ssh, from the client's side."""

import json
import os
import shlex
import signal
import socket
import stat
import sys
from pathlib import Path

import pytest
from programs import (
    ENDLESS,
    SMALL,
    THRONG,
    Program,
    assert_mentions,
    finish,
    has_draft,
    has_ended,
    only_line,
    read_csv,
    running_server,
    wait_until,
)

FULL, WATCH_ONLY = "full-0123456789abcdef0123456789", "view-0123456789abcdef0123456789"


@pytest.fixture(scope="module")
def keys(tmp_path_factory):
    """A folder with tokens, and certificates for 127.0.0.1 ("own", "other") and for a stranger."""
    folder = tmp_path_factory.mktemp("keys")
    (folder / "tokens").write_text(f"# Two tokens\n{FULL}\n{WATCH_ONLY} view\n")
    (folder / "tokens").chmod(0o600)
    for name, host in [("own", "IP:127.0.0.1"), ("other", "IP:127.0.0.1"), ("far", "DNS:far.test")]:
        request = f"""req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2
            -subj /CN={name} -addext subjectAltName={host} -keyout {name}.key -out {name}.pem"""
        assert Program("openssl").attempt(*request.split(), cwd=folder).returncode == 0
    return folder


def tls_options(keys, name):
    return "--tls-cert", keys / f"{name}.pem", "--tls-key", keys / f"{name}.key"


@pytest.fixture(scope="module")
def guarded(keys):
    """The address of a server that wants a token."""
    with running_server("--token-file", keys / "tokens") as server:
        yield server.address


@pytest.fixture(scope="module")
def secure(keys):
    """The address of a server that wants a token and TLS."""
    with running_server("--token-file", keys / "tokens", *tls_options(keys, "own")) as server:
        yield server.address


@pytest.fixture
def through_ssh(guarded):
    """Makes the command for an ssh:// address, with a stand-in for ssh on its PATH."""
    stand_in = shlex.join([sys.executable, str(Path(__file__).with_name("stand_in_ssh.py"))])
    Path("ssh").write_text(f'#!/bin/sh\nexec {stand_in} "$@"\n')
    Path("ssh").chmod(0o755)

    def make(host="localhost", address=guarded):
        server = f"ssh://{host}/{address.split(':')[1]}"
        return Program(THRONG, PATH=Path.cwd(), THRONG_SERVER=server, THRONG_TOKEN=FULL)

    return make


def ssh_call():
    return json.loads(Path("ssh.json").read_text())


def test_the_token_goes_with_every_kind_of_call(guarded):
    throng = Program(THRONG, THRONG_SERVER=guarded, THRONG_TOKEN=FULL)
    Path("in.csv").write_text("x,y\n" + "1,1\n" * 1000)
    result = throng.json("run", *SMALL, "--steps=2", "--agents-in=in.csv", "--stats-out=out.csv")
    assert result["step"] == 2


def test_a_token_file_beats_the_environment_however_it_was_saved(guarded, keys):
    throng = Program(THRONG, THRONG_SERVER=guarded, THRONG_TOKEN="wrong")
    Path("token").write_text(f"\ufeff\r\n  {WATCH_ONLY} view\r\n")
    assert throng.json("info", "--token-file=token")["watch_only"]
    assert not throng.json("info", "--token-file", keys / "tokens")["watch_only"]


@pytest.mark.parametrize(
    ("token", "words"),
    [("", "THRONG_TOKEN"), ("mistaken", "does not accept"), (WATCH_ONLY, "watch-only")],
)
def test_a_token_that_will_not_do(guarded, token, words):
    throng = Program(THRONG, THRONG_SERVER=guarded, THRONG_TOKEN=token)
    message = throng.failure("create", *SMALL, "--name=demo")
    assert_mentions(message, words, guarded)
    assert token == "" or token not in message


@pytest.mark.parametrize(("text", "words"), [("# none\n", "no token"), ("sécret", "ASCII")])
def test_a_bad_token_file_is_refused_without_quoting_it(guarded, text, words):
    Path("token").write_text(text)
    message = Program(THRONG).refusal("--server", guarded, "--token-file=token", "list")
    assert words in message
    assert "cret" not in message


def test_a_token_in_plaintext_is_refused_unless_allowed_or_plainly_for_loopback(guarded):
    # The resolver takes this for 127.0.0.1, so nothing leaves the machine.
    listing = ("list", "--server", guarded.replace("127.0.0.1", "[::ffff:127.0.0.1]"))
    throng = Program(THRONG, THRONG_TOKEN=FULL, THRONG_ALLOW_UNENCRYPTED_TOKEN=0)
    assert_mentions(throng.refusal(*listing), "unencrypted", "tls://", "--allow-unencrypted-token")
    assert throng.json(*listing, "--allow-unencrypted-token") == []
    assert Program(THRONG, THRONG_TOKEN=FULL, THRONG_ALLOW_UNENCRYPTED_TOKEN=1).json(*listing) == []


def test_tls_with_a_certificate_from_an_option_or_the_environment(secure, keys):
    throng = Program(THRONG, THRONG_TOKEN=FULL)
    assert throng.json("list", f"--server=tls://{secure}", "--tls-ca", keys / "own.pem") == []
    throng = Program(THRONG, THRONG_TOKEN=FULL, THRONG_CA=keys / "own.pem")
    assert throng.json("run", *SMALL, "--steps=1", "--server", secure)["step"] == 1


def test_each_mistake_with_tls_is_told_apart(secure, guarded, keys):
    throng = Program(THRONG, THRONG_TOKEN=FULL)

    def message(address, certificate=None):
        trust = ("--tls-ca", keys / certificate) if certificate else ()
        return throng.failure("list", "--server", address, *trust)

    assert f"tls://{secure}" in message(secure)
    assert_mentions(message(f"tls://{secure}"), "not trusted", "--tls-ca")
    assert_mentions(message(secure, "other.pem"), "not trusted", "other.pem")
    assert "does not use TLS" in message(guarded, "own.pem")
    with running_server(*tls_options(keys, "far")) as far:
        assert "not made out to 127.0.0.1" in message(far.address, "far.pem")
    wrong_file = throng.refusal("list", "--server", secure, "--tls-ca", keys / "own.key")
    assert "no certificate" in wrong_file


def test_ssh_carries_the_calls_and_ends_with_the_command(through_ssh):
    assert through_ssh("me@localhost:2222").json("run", *SMALL, "--steps=2")["step"] == 2
    assert ssh_call()["arguments"][-4:] == ["-p", "2222", "--", "me@localhost"]
    assert has_ended(ssh_call()["pid"])


def test_ssh_carries_tls(through_ssh, secure, keys):
    assert through_ssh(address=secure).json("list", "--tls-ca", keys / "own.pem") == []


@pytest.mark.parametrize("end", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_ssh_outlasts_a_signal_so_that_the_run_is_saved_and_deleted(through_ssh, end):
    throng = through_ssh()
    options = ("run", *SMALL, *ENDLESS, "--trajectory-out=a.csv", "--save=a.throng", "--lease=1000")
    with throng.background(*options, start_new_session=True) as run:
        wait_until(has_draft)
        os.killpg(run.pid, end)
        assert only_line(finish(run), status=1).startswith("throng: interrupted")
    assert Path("a.partial.throng").exists()
    assert has_ended(ssh_call()["pid"])
    assert throng.json("list") == []


@pytest.mark.parametrize("victim", ["client", "ssh"])
def test_a_kill_of_the_client_or_of_ssh_ends_the_other(through_ssh, victim):
    throng = through_ssh()
    throng("create", *SMALL, "--name=demo")
    with throng.background("stats", "demo", "--follow", "--json") as client:
        assert client.stdout.readline()
        ssh = ssh_call()["pid"]
        os.kill(client.pid if victim == "client" else ssh, signal.SIGKILL)
        result = finish(client)
    wait_until(lambda: has_ended(ssh))
    if victim == "ssh":
        assert result.returncode == 1
        assert "localhost" in result.stderr
    throng("delete", "demo")


def test_a_run_logs_in_again_through_a_socket_that_is_its_owners_alone(through_ssh, guarded):
    direct = Program(THRONG, THRONG_SERVER=guarded, THRONG_TOKEN=FULL)
    with through_ssh().background("run", *SMALL, *ENDLESS, "--stats-out=a.csv") as run:
        wait_until(has_draft)
        arguments = ssh_call()["arguments"]
        folder = Path(arguments[arguments.index("-S") + 1]).parent
        assert stat.S_IMODE(folder.stat().st_mode) == 0o700

        (draft,) = Path().glob(".throng-*")
        os.kill(ssh_call()["pid"], signal.SIGKILL)
        size = draft.stat().st_size
        wait_until(lambda: draft.stat().st_size > size + 20_000)
        run.send_signal(signal.SIGINT)
        message = only_line(finish(run), status=1)
    steps = [int(row["step"]) for row in read_csv("a.partial.csv")]
    assert steps == list(range(len(steps)))
    assert f"interrupted at step {steps[-1]};" in message
    assert direct.json("list") == []
    assert not folder.exists()


def test_the_failures_of_ssh_are_explained(through_ssh):
    assert "Permission denied (publickey)" in through_ssh("stranger@localhost").failure("list")
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        port = unused.getsockname()[1]
        message = through_ssh(address=f"127.0.0.1:{port}").failure("list")
    assert f"cannot reach a server on port {port} of localhost" in message
    Path("ssh").unlink()
    assert "ssh on PATH" in through_ssh().failure("list")


@pytest.mark.parametrize("host", ["-V", "-l@localhost", "me@-V", "local host", "localhost:0", ""])
def test_a_host_that_ssh_could_misread_never_reaches_it(through_ssh, host):
    assert "ssh://[USER@]HOST" in through_ssh(host).refusal("list")
    assert not Path("ssh.json").exists()
