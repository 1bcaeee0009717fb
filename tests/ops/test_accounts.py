"""Other accounts of the machine. Only root can become one, so other users skip these tests."""

import grp
import os
import pwd
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from programs import ROOT, SERVER, THRONG, Program
from servers import serving, write_secret

SECRET = "correct-horse-battery-staple"


def can_run(*command, **options):
    try:
        return subprocess.run(command, capture_output=True, **options).returncode == 0
    except OSError:
        return False


needs_root = pytest.mark.skipif(not can_run("true", user="daemon"), reason="it takes root")


@pytest.fixture(scope="module")
def programs():
    """A folder with the programs that any account may run."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o755)
        for program in (THRONG, SERVER):
            shutil.copy(program, folder)
        yield folder


@pytest.fixture
def refusal(programs):
    """Returns what an account is told by a server, or nothing if it is served."""

    def ask(user, address, **variables):
        throng = Program(programs / THRONG.name, THRONG_SERVER=address, **variables)
        result = throng.attempt("list", user=user, cwd="/")
        assert (result.returncode == 0) == (result.stderr == "")
        return result.stderr

    return ask


def has_ipv6():
    addresses = Path("/proc/net/if_inet6")
    return addresses.exists() and re.search("^0{31}1 ", addresses.read_text(), re.M)


@needs_root
@pytest.mark.parametrize("host", ["127.0.0.1", "127.8.9.10", "localhost", "[::1]"])
def test_a_stranger_is_told_why_it_is_not_served(refusal, host):
    if host == "[::1]" and not has_ipv6():
        pytest.skip("this machine has no IPv6")
    with serving("--listen", f"{host}:0") as server:
        assert server.throng.json("list") == []
        assert "another account, and does not serve 'daemon'" in refusal("daemon", server.address)
        assert server.metrics()["throng_calls_denied_total"].value == 1


@needs_root
def test_a_private_server_is_its_owners_whatever_the_environment(programs, refusal):
    server = Program(programs / SERVER.name, THRONG_ALLOW_ANONYMOUS=1, HOME="/nonexistent")
    arguments = ("--private", "--listen", "127.0.0.1:0")
    with server.background(*arguments, user="daemon", cwd="/", stdin=subprocess.PIPE) as process:
        address = process.stdout.readline().split()[-1]
        assert refusal("daemon", address) == ""
        assert refusal(os.geteuid(), address) == ""
        assert "does not serve 'nobody'" in refusal("nobody", address)


@needs_root
def test_outsiders_do_not_pass_for_the_owner_in_a_user_namespace(refusal):
    # There, every account from outside has this number.
    as_overflow = ("--map-user", Path("/proc/sys/kernel/overflowuid").read_text().strip())
    if not can_run("unshare", *as_overflow, "true"):
        pytest.skip("this machine allows no user namespaces")
    with Program("unshare").background(*as_overflow, SERVER, "--listen", "127.0.0.1:0") as process:
        assert "cannot tell whose" in refusal("daemon", process.stdout.readline().split()[-1])


@needs_root
def test_the_three_ways_to_share_a_server(refusal):
    group = grp.getgrgid(pwd.getpwnam("nobody").pw_gid).gr_name
    with serving("--allow-group", group) as server:
        assert refusal("nobody", server.address) == ""
        assert f"usermod -aG {group} daemon" in refusal("daemon", server.address)
    with serving("--token-file", write_secret("tokens", SECRET), "--allow-group", group) as server:
        assert refusal("daemon", server.address, THRONG_TOKEN=SECRET) == ""
        assert "wants a token" in refusal("nobody", server.address)
    with serving("--allow-anonymous") as server:
        assert refusal("daemon", server.address) == ""


def test_a_group_that_does_not_exist(program):
    assert "'no-such-group'" in program.refusal("check", "--allow-group", "no-such-group")


def test_what_we_ship_is_closed_to_strangers():
    assert '\nallow-group = "throng"\n' in (ROOT / "deploy/systemd/server.toml").read_text()
    compose = (ROOT / "docker/compose.yaml").read_text()
    assert re.findall(r'- "(.*?):?746\d:746\d"', compose) == ["127.0.0.1", "127.0.0.1"]
    assert 'dask_scheduler", "--host", "127.0.0.1"' in (ROOT / "docker/Dockerfile").read_text()
