import pytest

pytest.register_assert_rewrite("programs")

from programs import SMALL, running_server  # noqa: E402


@pytest.fixture(autouse=True)
def _work_in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def server():
    with running_server() as running:
        yield running


@pytest.fixture
def throng(server):
    """The command, pointed at a server that holds no simulations."""
    yield server.throng
    for simulation in server.throng.json("list"):
        server.throng("delete", simulation["name"])


@pytest.fixture
def demo(throng):
    """The name of a small simulation, paused at step 0."""
    throng("create", *SMALL, "--name", "demo")
    return "demo"
