"""For scripts/check-python: ssh:// through the real ssh, to an AsyncSSH server on loopback."""

import contextlib
import os
import pty
import shutil
import signal
import socket
import sys
import tempfile
import termios
from pathlib import Path

import pytest
from support import COMMAND, ENDLESS, background, children_of, is_alive, run, script, wait_until

import throng
from throng import ssh_tunnel

# OpenSSH's own server cannot run as root without an account and a folder on the system.
SSH_SERVER = """
import asyncio, asyncssh, sys

class Forwarder(asyncssh.SSHServer):
    def connection_requested(self, host, port, *origin):
        # Its own port makes it a jump host too.
        return f"{host}:{port}" in (sys.argv[1], f"127.0.0.1:{server.get_port()}")

    def server_requested(self, host, port):
        return host == "127.0.0.1"

async def serve():
    global server
    keys = {"server_host_keys": ["host"], "authorized_client_keys": "user.pub"}
    server = await asyncssh.create_server(Forwarder, "127.0.0.1", 0, **keys)
    print(server.get_port(), flush=True)
    await server.wait_closed()

asyncio.run(serve())
"""


@pytest.fixture
def address(server, tmp_path, monkeypatch):
    """Puts an ssh on PATH that has a configuration of its own, and leaves the user's alone."""
    for key in ("host", "user"):
        run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key)
    Path("known_hosts").write_text(f"box {Path('host.pub').read_text()}")
    Path("config").write_text(
        "BatchMode yes\nHostKeyAlias box\nUserKnownHostsFile ./known_hosts\n"
        "IdentityFile ./user\nIdentitiesOnly yes\nIdentityAgent none\n"
    )
    Path("ssh").write_text(f'#!/bin/sh\nexec {shutil.which("ssh")} -F ./config "$@"\n')
    Path("ssh").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    with background(sys.executable, "-c", SSH_SERVER, server.address) as process:
        port = int(process.stdout.readline())
        yield f"ssh://me@127.0.0.1:{port}/{server.address.rpartition(':')[2]}"


def descendants_of(pid):
    return [it for child in children_of(pid) for it in (child, *descendants_of(child))]


def test_the_tunnel_reaches_the_server_and_ends_with_the_client(address, flock):
    before = set(descendants_of(os.getpid()))
    with throng.connect(address) as remote:
        assert remote.attach(flock.name).hash() == flock.hash()
        tunnel = set(descendants_of(os.getpid())) - before
    assert tunnel
    wait_until(lambda: not any(map(is_alive, tunnel)))


def configure(*lines):
    with Path("config").open("a") as config:
        print(*lines, sep="\n", file=config)


@pytest.fixture(params=["python", "command"])
def connected(request, flock):
    """Holds a tunnel open for a `with` block, having seen the flock through it."""

    @contextlib.contextmanager
    def python(address):
        with throng.connect(address) as remote:
            assert flock.name in remote.simulations()
            yield

    @contextlib.contextmanager
    def command(address):
        follow = ("stats", flock.name, "--follow", "--json", "--server", address)
        with background(COMMAND, *follow) as process:
            assert '"step"' in process.stdout.readline()
            yield
            process.terminate()
            process.wait()

    return python if request.param == "python" else command


def forwards_of(local, dynamic, remote, target):
    return (
        f"LocalForward 127.0.0.1:{local} {target}",
        f"DynamicForward 127.0.0.1:{dynamic}",
        f"RemoteForward 127.0.0.1:{remote} {target}",
        "ExitOnForwardFailure yes",
    )


def test_the_users_forwards_may_be_busy(address, server, connected):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        configure(*forwards_of(*[busy.getsockname()[1]] * 3, server.address))
        with connected(address):
            pass


def test_the_users_forwards_are_not_taken_over(address, server, connected):
    with contextlib.ExitStack() as stack:
        # Bound and not listening, the ports are free for ssh and for no other test.
        held = [stack.enter_context(socket.socket()) for _ in range(3)]
        for it in held:
            it.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            it.bind(("127.0.0.1", 0))
        configure(*forwards_of(*(it.getsockname()[1] for it in held), server.address))
        with connected(address):
            for it in held:
                it.listen()


def test_an_alias_behind_a_jump_host_with_busy_forwards(address, server, connected):
    port, server_port = address.rpartition(":")[2].split("/")
    with socket.create_server(("127.0.0.1", 0)) as busy:
        configure(*forwards_of(*[busy.getsockname()[1]] * 3, server.address))
        configure("Host gpu gate", "HostName 127.0.0.1", f"Port {port}")
        configure("Host gpu", "ProxyJump gate")
        configure("Host gate", "PermitLocalCommand yes", "LocalCommand touch jumped")
        with connected(f"ssh://gpu/{server_port}"):
            assert Path("jumped").exists()


def test_a_jump_hosts_refusal_has_its_reason(address):
    configure("Host gate", "HostName 127.0.0.1", f"Port {address.split(':')[2].split('/')[0]}")
    configure("Host gpu", "HostName 127.0.0.1", "ProxyJump gate")
    Path("known_hosts").write_text("")
    reason = "Host key verification failed"
    with pytest.raises(throng.UnavailableError, match=reason):
        throng.connect("ssh://gpu")
    assert reason in run(COMMAND, "list", "--server", "ssh://gpu", status=1).stderr


def test_the_users_master_connection_is_neither_made_nor_left_behind(address, connected):
    configure("ControlMaster auto", "ControlPath ./master", "ControlPersist 60")
    before = set(descendants_of(os.getpid()))
    with connected(address):
        tunnel = set(descendants_of(os.getpid())) - before
        # One that persists has left the family.
        assert "ssh\n" in [Path(f"/proc/{pid}/comm").read_text() for pid in tunnel]
        assert not Path("master").exists()
    wait_until(lambda: not any(map(is_alive, tunnel)))


@pytest.mark.parametrize("name", ["x" * 60, "a%h: b"])
def test_a_temporary_folder_that_cannot_hold_a_socket(address, connected, monkeypatch, name):
    with tempfile.TemporaryDirectory(prefix=name) as scratch:
        monkeypatch.setenv("TMPDIR", scratch)
        with connected(address):
            pass


def test_the_command_lines_forward_that_fails_has_sshs_reason(address):
    # With the socket's name taken, ssh cannot listen there.
    first, rest = Path("ssh").read_text().split("\n", 1)
    take = 'for word; do case $word in */socket:*) touch "${word%%:*}";; esac; done'
    Path("ssh").write_text(f"{first}\n{take}\n{rest}")
    assert "forwarding failed" in run(COMMAND, "list", "--server", address, status=1).stderr


def test_a_machine_without_a_server(address):
    with pytest.raises(throng.UnavailableError, match="is throng-server running there"):
        throng.connect(f"{address.rpartition('/')[0]}/1")


def test_a_quiet_config_logs_in_and_a_login_says_nothing(address):
    configure("LogLevel QUIET")
    code = "import sys, throng; print(throng.connect(sys.argv[1]).simulations())"
    result = run(sys.executable, "-c", code, address)
    assert (result.stdout, result.stderr) == ("{}\n", "")


@pytest.mark.parametrize(("typed", "said"), [(b"open sesame\n", "{}\n"), (b"\3", "stopped\n")])
def test_a_passphrase_is_asked_for_and_the_terminal_is_restored(address, client, typed, said):
    run("ssh-keygen", "-q", "-p", "-a", "1", "-N", "open sesame", "-f", "user")
    Path("config").write_text(Path("config").read_text().replace("BatchMode yes", ""))
    code = """
import fcntl, signal, termios
fcntl.ioctl(0, termios.TIOCSCTTY, 0)
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    print(throng.connect(sys.argv[1]).simulations())
except KeyboardInterrupt:
    print("stopped")
input()
"""
    ours, theirs = pty.openpty()
    with (
        os.fdopen(ours, "r+b", 0) as keyboard,
        os.fdopen(theirs) as terminal,
        script(code, address, stdin=terminal, start_new_session=True) as process,
    ):
        screen = b""
        while b"passphrase" not in screen:
            screen += keyboard.read(1000)
        keyboard.write(typed)
        assert process.stdout.readline() == said
        assert termios.tcgetattr(terminal)[3] & termios.ECHO


def test_a_script_deletes_its_simulation_through_the_tunnel_as_it_exits(address, client):
    code = "import sys, throng; flock = throng.connect(sys.argv[1]).create('vicsek')"
    run(sys.executable, "-c", code, address)
    assert client.simulations() == {}


def test_the_tunnel_survives_ctrl_c_and_not_a_kill(address, flock):
    code = f"""
import signal, time
signal.signal(signal.SIGINT, signal.default_int_handler)
flock = throng.connect(sys.argv[1]).attach(sys.argv[2])
try:
    flock.step({ENDLESS})
except KeyboardInterrupt:
    print(flock.params.agents)
    time.sleep(600)
"""
    with script(code, address, flock.name, start_new_session=True) as process:
        wait_until(lambda: flock.status().step > 0 or process.poll() is not None)
        os.killpg(process.pid, signal.SIGINT)
        assert process.stdout.readline() == "60\n"
        tunnel = descendants_of(process.pid)
        process.kill()
        wait_until(lambda: not any(map(is_alive, tunnel)))


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGHUP])
def test_the_tunnel_outlives_a_signal_to_the_group_and_not_the_client(
    address, client, flock, ending
):
    code = f"""
import signal
signal.signal({ending.value}, signal.SIG_DFL)
flock = throng.connect(sys.argv[1], patience=0).attach(sys.argv[2])
with flock.checkpointing("a.throng"):
    flock.step({ENDLESS})
"""
    with script(code, address, flock.name, start_new_session=True) as process:
        wait_until(lambda: flock.status().step > 0 or process.poll() is not None)
        # A second login would hide the end of the first.
        Path("known_hosts").write_text("")
        tunnel = descendants_of(process.pid)
        os.killpg(process.pid, ending)
        assert process.wait() == -ending
        wait_until(lambda: not any(map(is_alive, tunnel)))
    assert client.create("a.partial.throng").status().step > 0


def kill_ssh():
    for pid in descendants_of(os.getpid()):
        with contextlib.suppress(OSError):
            if Path(f"/proc/{pid}/comm").read_text() == "ssh\n":
                os.kill(pid, signal.SIGKILL)


def test_the_tunnel_is_opened_again(address, client, monkeypatch):
    monkeypatch.setattr(ssh_tunnel, "_SECONDS_BETWEEN_LOGINS", 0)
    with throng.connect(address) as remote:
        steps = []
        for row in remote.create("vicsek", agents=9).iter_stats(4, 2):
            steps.append(row["step"])
            kill_ssh()
        assert steps == [0, 2, 4]


def test_an_idle_client_opens_its_tunnel_again_for_its_leases(address, client, monkeypatch):
    monkeypatch.setattr(throng.client, "LEASE_SECONDS", 1)
    monkeypatch.setattr(ssh_tunnel, "_SECONDS_BETWEEN_LOGINS", 0)
    with throng.connect(address) as remote:
        flock = remote.create("vicsek", agents=9)
        Path("config").rename("hidden")
        kill_ssh()
        wait_until(lambda: client.simulations()[flock.name].kept_seconds)
        Path("hidden").rename("config")
        wait_until(lambda: client.simulations()[flock.name].kept_seconds is None)


def test_a_login_that_is_refused_later_is_not_tried_again_and_again(address):
    with throng.connect(address, patience=ENDLESS) as remote:
        Path("known_hosts").write_text("")
        kill_ssh()
        with pytest.raises(throng.AccessError, match="Host key verification failed"):
            wait_until(lambda: not remote.info())


def test_a_refused_login_has_sshs_reason(address):
    Path("known_hosts").write_text("")
    with pytest.raises(throng.UnavailableError, match=r"failed: Host key verification failed"):
        throng.connect(address)


@pytest.mark.parametrize("end", [signal.SIGTERM, signal.SIGHUP])
def test_the_command_lines_tunnel_outlasts_a_signal_to_the_job(address, client, end):
    options = ("--set=agents=20", f"--steps={ENDLESS}", "--save=a.throng", "--server", address)
    with background(COMMAND, "run", "vicsek", *options, start_new_session=True) as process:
        wait_until(lambda: any(it.step for it in client.simulations().values()))
        tunnel = descendants_of(process.pid)
        os.killpg(process.pid, end)
        assert process.wait() == 1
    assert client.create("a.partial.throng").status().step > 0
    wait_until(lambda: not any(map(is_alive, tunnel)))
