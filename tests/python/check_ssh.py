"""For scripts/check-python: ssh:// through a real ssh and sshd, joined by a pipe and no port."""

import getpass
import os
import shutil
import signal
from pathlib import Path

import pytest
from support import ENDLESS, children_of, is_alive, run, script, wait_until

import throng


@pytest.fixture
def address(server, tmp_path, monkeypatch):
    """Puts an ssh on PATH that has a configuration of its own, and leaves the user's alone."""
    for key in ("host", "user"):
        run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key)
    Path("sshd_config").write_text(
        f"HostKey {tmp_path}/host\nAuthorizedKeysFile {tmp_path}/user.pub\nStrictModes no\n"
        f"PermitOpen {server.address}\nLogLevel ERROR\n"
    )
    Path("known_hosts").write_text(f"box {Path('host.pub').read_text()}")
    Path("ssh_config").write_text(
        f"ProxyCommand {shutil.which('sshd')} -i -e -f {tmp_path}/sshd_config\nBatchMode yes\n"
        f"IdentityFile {tmp_path}/user\nIdentitiesOnly yes\nIdentityAgent none\n"
        f"UserKnownHostsFile {tmp_path}/known_hosts\n"
    )
    Path("ssh").write_text(f'#!/bin/sh\nexec {shutil.which("ssh")} -F {tmp_path}/ssh_config "$@"\n')
    Path("ssh").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    return f"ssh://{getpass.getuser()}@box/{server.address.rpartition(':')[2]}"


def descendants_of(pid):
    return [it for child in children_of(pid) for it in (child, *descendants_of(child))]


def test_the_tunnel_reaches_the_server_and_ends_with_the_client(address, flock):
    before = set(descendants_of(os.getpid()))
    with throng.connect(address) as remote:
        assert remote.attach(flock.name).hash() == flock.hash()
        tunnel = set(descendants_of(os.getpid())) - before
    assert tunnel
    wait_until(lambda: not any(map(is_alive, tunnel)))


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
        wait_until(lambda: flock.status().step > 0)
        os.killpg(process.pid, signal.SIGINT)
        assert process.stdout.readline() == "60\n"
        tunnel = descendants_of(process.pid)
        process.kill()
        wait_until(lambda: not any(map(is_alive, tunnel)))


def test_a_refused_login_has_sshs_reason(address):
    Path("user.pub").write_text("")
    with pytest.raises(throng.UnavailableError, match=r"failed: .*Permission denied"):
        throng.connect(address)
