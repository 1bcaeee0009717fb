import sys
from pathlib import Path

import pytest

# These tests run the programs in the same way as those of the command line.
sys.path.append(str(Path(__file__).parents[1] / "cli"))
sys.path.append(str(Path(__file__).parents[2] / "client/python"))
pytest.register_assert_rewrite("programs", "gateways")

from gateways import running_gateway  # noqa: E402
from programs import SMALL, running_server  # noqa: E402


@pytest.fixture(autouse=True)
def _work_in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def server():
    """It holds the paused simulation "demo"."""
    with running_server() as running:
        running.throng("create", *SMALL, "--name", "demo")
        yield running


@pytest.fixture(scope="module")
def gateway(server):
    with running_gateway(server.address) as running:
        yield running


@pytest.fixture
def owner(gateway):
    with gateway.channel() as channel:
        yield channel
