"""Addresses, tokens and TLS."""

import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from support import SERVER, run, running_server

import throng
from throng.endpoint import Endpoint, SshRoute, find_endpoint


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("guarded") / "credentials"
    run(SERVER, "credentials", folder, "--host", "localhost")
    lines = (folder / "tokens").read_text().splitlines()
    full, view = (line.split()[0] for line in lines if not line.startswith("#"))
    with running_server("--credentials-dir", folder) as server:
        yield SimpleNamespace(
            address=server.address, folder=folder, ca=folder / "cert.pem", full=full, view=view
        )


@pytest.mark.parametrize(
    ("address", "target", "tls", "ssh"),
    [
        (None, "127.0.0.1:7464", False, None),
        ("box:1", "box:1", False, None),
        ("tls://[::1]:443", "[::1]:443", True, None),
        ("ssh://box", "127.0.0.1:7464", False, SshRoute("box", None)),
        ("ssh://me@box:22/9000", "127.0.0.1:9000", False, SshRoute("me@box", 22)),
        ("ssh://me@[::1]/", "127.0.0.1:7464", False, SshRoute("me@::1", None)),
    ],
)
def test_addresses(address, target, tls, ssh):
    endpoint = find_endpoint(address, None, None, None)
    assert (endpoint.target, endpoint.tls, endpoint.ssh) == (target, tls, ssh)


@pytest.mark.parametrize(
    "address",
    [
        *("ssh://-v", "ssh://me@-v", "ssh://-me@box", "ssh://a b", "ssh://$(x)", "ssh://box/x"),
        *("box", "http://box:1", "me@box:1", "box:0", "box:65536", "box:1/2"),
    ],
)
def test_bad_addresses(address):
    with pytest.raises(throng.InvalidInputError, match=r"is not an address|a port is"):
        find_endpoint(address, None, None, None)


def test_an_exposed_token_is_noticed_and_never_shown():
    addresses = ["box:1", "tls://box:1", "ssh://box", "localhost:1", "[::1]:1"]
    endpoints = [find_endpoint(address, "secret", None, None) for address in addresses]
    assert [it.exposes_token() for it in endpoints] == [True, False, False, False, False]
    assert "secret" not in repr(endpoints)
    with pytest.raises(throng.InvalidInputError, match=r"^the token is not plain ASCII text$"):
        find_endpoint(None, "sécret", None, None)


def test_an_exposed_token_is_refused_unless_allowed(server, monkeypatch):
    # The test's own server stands in for one on another machine.
    monkeypatch.setattr(Endpoint, "exposes_token", lambda endpoint: bool(endpoint.token))
    monkeypatch.setenv("THRONG_TOKEN", "secret")
    plan = throng.Plan(model="vicsek", steps=0)
    for setting in ("", "0"):
        monkeypatch.setenv("THRONG_ALLOW_UNENCRYPTED_TOKEN", setting)
        for call in (throng.connect, lambda address: throng.sweep(plan, address)):
            with pytest.raises(throng.InvalidInputError, match="unencrypted; use tls://"):
                call(server.address)
    throng.connect(server.address, allow_unencrypted_token=True).close()
    assert len(throng.sweep(plan, server.address, allow_unencrypted_token=True)) == 1
    monkeypatch.setenv("THRONG_ALLOW_UNENCRYPTED_TOKEN", "1")
    throng.connect(server.address).close()


def test_the_sweep_commands_flag_for_an_exposed_token(server):
    Path("p.toml").write_text('model = "vicsek"\nsteps = 0\nplot = []\n')
    Path("token").write_text("secret")
    code = (
        "import sys, throng.sweeps.command\n"
        "throng.endpoint.Endpoint.exposes_token = lambda _: True\n"
        "sys.exit(throng.sweeps.command.main())"
    )
    command = (
        sys.executable,
        "-c",
        code,
        "p.toml",
        "--server",
        server.address,
        "--token-file",
        "token",
    )
    assert "unencrypted" in run(*command, status=2).stderr
    run(*command, "--allow-unencrypted-token")


def test_the_token_goes_with_every_kind_of_call(guarded):
    tokens = guarded.folder / "tokens"
    with throng.connect(f"tls://{guarded.address}", token_file=tokens, ca=guarded.ca) as client:
        flock = client.create("vicsek", agents=5)
        flock.write_agents(flock.read_agents())
        assert (len(flock.stats_array(2)), client.watch_only) == (3, False)


def test_tls_and_the_token_go_through_a_tunnel(guarded, monkeypatch):
    stand_in = [sys.executable, str(Path(__file__).with_name("laptop") / "stand_in_ssh.py")]
    monkeypatch.setattr("throng.ssh_login._ssh", lambda: stand_in)
    address = f"ssh://box/{guarded.address.rpartition(':')[2]}"
    with throng.connect(address, token=guarded.full, ca=guarded.ca) as client:
        assert client.create("vicsek", agents=5).step() == 1


def test_the_environment_and_a_watch_only_token(guarded, monkeypatch):
    monkeypatch.setenv("THRONG_SERVER", guarded.address)
    monkeypatch.setenv("THRONG_TOKEN", f"{guarded.view}\n")
    monkeypatch.setenv("THRONG_CA", str(guarded.ca))
    with throng.connect(token=guarded.full) as owner, throng.connect() as onlooker:
        flock = owner.create("vicsek")
        assert onlooker.watch_only
        assert onlooker.attach(flock.name).hash() == flock.hash()
        with pytest.raises(throng.AccessError):
            onlooker.attach(flock.name).step()


def test_being_turned_away(guarded):
    for token in (None, "wrong"):
        with pytest.raises(throng.AccessError, match="token"):
            throng.connect(guarded.address, token=token, ca=guarded.ca)
    with pytest.raises(throng.UnavailableError, match="certificate that is trusted"):
        throng.connect(f"tls://{guarded.address}", token=guarded.full)
    with pytest.raises(throng.UnavailableError, match="without TLS"):
        throng.connect(guarded.address)
    with pytest.raises(throng.InvalidInputError, match="holds no PEM certificate"):
        throng.connect(guarded.address, ca=guarded.folder / "tokens")
