"""Quick tests of the client that pass on Linux, macOS and Windows.

Those that need a server use the one at THRONG_TEST_SERVER, a plain HOST:PORT, or else a private
one. Where there is neither, they are skipped. Start a named one with --allow-model-upload.
"""

import os
import sys
from pathlib import Path

import pytest
from support import SERVER

import throng
from throng import ssh_login, ssh_tunnel


@pytest.fixture(scope="session")
def address():
    if named := os.environ.get("THRONG_TEST_SERVER"):
        yield named
    elif sys.platform == "linux" and Path(SERVER).exists():
        with throng.local() as private:
            yield private.address
    else:
        pytest.skip("there is no server; name one in THRONG_TEST_SERVER")


@pytest.fixture
def client(address):
    """It leaves alone what others have on the server."""
    with throng.connect(address) as connected:
        yield connected


@pytest.fixture
def stand_in_ssh(monkeypatch):
    command = [sys.executable, str(Path(__file__).with_name("stand_in_ssh.py"))]
    monkeypatch.setattr(ssh_login, "_ssh", lambda: command)
    monkeypatch.setattr(ssh_tunnel, "_SECONDS_BETWEEN_LOGINS", 0)
    return command
