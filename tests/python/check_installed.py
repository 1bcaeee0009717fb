"""For scripts/check-python: the package as pip installed it."""

import sys
from pathlib import Path

from support import read_csv, run

import throng


def test_it_is_the_installed_package_with_its_types():
    folder = Path(throng.__file__).parent
    assert folder.is_relative_to(sys.prefix)
    assert (folder / "py.typed").exists()
    assert (folder / "v1/service_pb2.pyi").exists()


def test_the_command_and_the_client_agree(client):
    Path("p.toml").write_text('model = "vicsek"\nsteps = 5\nplot = []\n')
    run(Path(sys.prefix, "bin/throng-sweep"), "p.toml", "--server", client.address)
    [row] = read_csv("p-sweep.csv")
    flock = client.create("vicsek", seed=int(row["seed"]))
    flock.step(5)
    assert (flock.hash(), len(flock.read_agents())) == (row["hash"], 400)
