"""ssh://, with a stand-in for ssh. check_ssh.py has the real one."""

import base64
import contextlib
import json
import random
import socket
import socketserver
import sqlite3
import threading
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from grpc_stand_in import grpc_server
from support import PATIENCE_SECONDS, script, wait_until
from terminal import script_in_terminal

import throng
from throng.endpoint import SshRoute
from throng.ssh_tunnel import SshTunnel

pytestmark = pytest.mark.usefixtures("stand_in_ssh")

IN_A_SCRIPT = """
from throng.endpoint import SshRoute
from throng.ssh_tunnel import SshTunnel
throng.ssh_login._ssh = lambda: sys.argv[2:]
"""


class Echo(socketserver.BaseRequestHandler):
    def handle(self):
        with contextlib.suppress(OSError):
            while data := self.request.recv(1 << 16):
                self.request.sendall(data)


@pytest.fixture(scope="module")
def echo():
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Echo) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever).start()
        yield f"127.0.0.1:{server.server_address[1]}"
        server.shutdown()


@pytest.fixture
def tunnel(echo, stand_in_ssh):
    with contextlib.closing(SshTunnel(SshRoute("me@box", 2222), echo)) as opened:
        yield opened


@contextlib.contextmanager
def entering(proxy, password=None):
    """Yields the status that the proxy answers with, and the connection as a file."""
    url = urlsplit(proxy)
    password = url.password if password is None else password
    header = b"Proxy-Authorization: Basic " + base64.b64encode(f"throng:{password}".encode())
    with (
        socket.create_connection((url.hostname, url.port), PATIENCE_SECONDS) as connection,
        connection.makefile("rwb") as link,
    ):
        link.write(b"CONNECT a:1 HTTP/1.0\r\n" + (header + b"\r\n" if password else b"") + b"\r\n")
        link.flush()
        status = int(link.readline().split()[1])
        while link.readline().strip():
            pass
        yield status, link


def echoed(link, data):
    link.write(data)
    link.flush()
    return link.read(len(data))


def logins():
    text = Path("logins").read_text() if Path("logins").exists() else ""
    return [json.loads(line) for line in text.splitlines()]


def ssh_is_running():
    with contextlib.closing(sqlite3.connect("ssh.journal", timeout=0)) as lock:
        try:
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            return True
    return False


def test_every_byte_gets_through_unchanged(tunnel, echo):
    pieces = [b"\r\n\n\x1a\0", *(random.Random(seed).randbytes(30_000) for seed in range(20))]
    with entering(tunnel.proxy) as (_, link):
        assert [echoed(link, piece) for piece in pieces] == pieces
    [arguments] = logins()
    assert arguments[:2] + arguments[-4:] == ["-W", echo, "-p", "2222", "--", "me@box"]


@pytest.mark.parametrize("password", ["", "guess"])
def test_nobody_else_gets_in_or_spoils_the_login(tunnel, password, capfd):
    with entering(tunnel.proxy, password) as (status, _):
        assert status == 407
    with entering(tunnel.proxy) as (status, link):
        assert (status, echoed(link, b"mine")) == (200, b"mine")
    assert urlsplit(tunnel.proxy).password not in Path("logins").read_text()
    assert capfd.readouterr().err == ""


def test_it_logs_in_again_for_the_next_connection(tunnel):
    for count in (2, 3):
        with entering(tunnel.proxy) as (_, link):
            assert echoed(link, b"hello") == b"hello"
        wait_until(lambda: tunnel.reopen(may_ask=False) or len(logins()) == count)  # noqa: B023
    assert "-oBatchMode=yes" in logins()[-1]


def test_a_refusal_has_sshs_reason():
    with pytest.raises(throng.UnavailableError, match=r"stranger@box failed: .*Permission denied"):
        throng.connect("ssh://stranger@box")


def test_a_later_refusal_is_tried_again_only_for_the_user(tunnel):
    Path("banned").touch()
    with entering(tunnel.proxy) as (_, link):
        assert echoed(link, b"hello") == b"hello"
    with pytest.raises(throng.AccessError, match="Permission denied"):
        wait_until(lambda: tunnel.reopen(may_ask=True))
    tunnel.reopen(may_ask=False)
    assert len(logins()) == 2


def test_ssh_ends_with_the_tunnel(tunnel):
    assert ssh_is_running()
    tunnel.close()
    wait_until(lambda: not ssh_is_running())


def test_ssh_outlives_ctrl_c_and_not_a_kill(echo, stand_in_ssh):
    code = """
tunnel = SshTunnel(SshRoute("box", None), sys.argv[1])
try:
    open("ctrl-c", "w").close()
    time.sleep(600)
except KeyboardInterrupt:
    print(tunnel.proxy)
    time.sleep(600)
"""
    with (
        script_in_terminal(IN_A_SCRIPT + code, echo, *stand_in_ssh) as process,
        entering(process.stdout.readline().strip()) as (_, link),
    ):
        assert echoed(link, b"still there") == b"still there"
        process.kill()
        wait_until(lambda: not ssh_is_running())


def test_ctrl_c_ends_a_login_that_waits_for_its_user(echo, stand_in_ssh):
    code = """
try:
    SshTunnel(SshRoute("slow@box", None), sys.argv[1])
except KeyboardInterrupt:
    print("interrupted")
"""
    with script_in_terminal(IN_A_SCRIPT + code, echo, *stand_in_ssh) as process:
        wait_until(logins)
        Path("ctrl-c").touch()
        assert process.communicate(timeout=PATIENCE_SECONDS)[0] == "interrupted\n"
    wait_until(lambda: not ssh_is_running())


def test_an_ssh_in_the_current_folder_is_not_run(tmp_path):
    for name in ("ssh", "ssh.exe", "ssh.bat"):
        Path(name).touch(0o755)
    code = """
import os
os.environ["PATH"] = sys.argv[1]
try:
    throng.connect("ssh://box")
except throng.UnavailableError as error:
    print(error)
"""
    with script(code, tmp_path / "empty") as process:
        assert "ssh, which is not on PATH" in process.stdout.read()


@pytest.mark.grpc
def test_grpc_takes_the_tunnel_whatever_the_proxy_settings(monkeypatch):
    monkeypatch.setenv("no_proxy", "localhost,127.0.0.1,127.0.0.0/8")
    with grpc_server() as far:
        address = f"ssh://box/{far.rpartition(':')[2]}"
        with pytest.raises(throng.UnavailableError, match=f"^{address} is not a Throng server$"):
            throng.connect(address)
    with pytest.raises(throng.UnavailableError, match="cannot reach a server"):
        throng.connect(address)


@pytest.mark.grpc
def test_a_simulation_through_the_tunnel(client):
    host, _, port = client.address.rpartition(":")
    if host not in ("127.0.0.1", "localhost"):
        pytest.skip("the stand-in for ssh reaches only this machine")
    with throng.connect(f"ssh://box/{port}") as remote:
        far, near = (it.create("vicsek", seed=1, agents=30_000) for it in (remote, client))
        assert far.read_agents().tobytes() == near.read_agents().tobytes()
