import sys
from pathlib import Path

import pytest

# These tests run the programs in the same way as those of the command line.
sys.path.append(str(Path(__file__).parents[1] / "cli"))
sys.path.append(str(Path(__file__).parents[2] / "client/python"))
pytest.register_assert_rewrite("programs", "servers")

from programs import SERVER, Program  # noqa: E402


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def program():
    return Program(SERVER)


@pytest.fixture
def credentials(program):
    """A folder that `throng-server credentials` has filled."""
    program("credentials", "secrets", "--host", "gpu.example.org")
    return Path("secrets")
