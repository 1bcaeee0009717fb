import contextlib

import pytest

pytest.register_assert_rewrite("support")

# isort: off
from relay import Relay  # noqa: E402
from support import SLIME, running_server  # noqa: E402
import throng  # noqa: E402
from throng.sweeps.job import Job  # noqa: E402


@pytest.fixture(autouse=True)
def _work_in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def server():
    with running_server() as running:
        yield running


@pytest.fixture
def client(server):
    """A client of a server that holds no simulations."""
    with throng.connect(server.address) as connected:
        yield connected
    with throng.connect(server.address) as sweeper:
        for name in sweeper.simulations():
            # The lease of a killed client may run out at any moment.
            with contextlib.suppress(throng.NotFoundError):
                sweeper.delete(name)


@pytest.fixture
def relay(client):
    with Relay(client.address) as running:
        yield running


@pytest.fixture
def performed(monkeypatch):
    """The indices of the runs that sweeps really do."""
    indices, perform = [], Job.perform

    def noting(experiment, client, members):
        indices.extend(members)
        return perform(experiment, client, members)

    monkeypatch.setattr(Job, "perform", noting)
    return indices


@pytest.fixture
def flock(client):
    return client.create("vicsek", seed=3, agents=60)


@pytest.fixture
def slime(client):
    return client.create("physarum", SLIME, seed=3)
