"""Addresses, tokens and TLS."""

from types import SimpleNamespace

import pytest
from support import SERVER, run, running_server

import throng
from throng.endpoint import SshRoute, find_endpoint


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


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_token_file_as_editors_save_it(tmp_path, encoding):
    (tmp_path / "tokens").write_text("# José's\r\n secret view\r\n", encoding)
    assert find_endpoint(None, None, "tokens", None).token == "secret"


def test_the_token_goes_with_every_kind_of_call(guarded):
    tokens = guarded.folder / "tokens"
    with throng.connect(f"tls://{guarded.address}", token_file=tokens, ca=guarded.ca) as client:
        flock = client.create("vicsek", agents=5)
        flock.write_agents(flock.read_agents())
        assert (len(flock.stats_array(2)), client.watch_only) == (3, False)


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
