"""Holds a sweep inside a chosen run, so that a test need not race it.

As a program, this is throng-sweep with a third run that never ends. As a Dask worker's `--preload`,
it holds that worker's runs, from number HELD_RUN on, until the file "go" exists. Either way, the
file "held-N" appears once the simulation of run number N is on its server.
"""

import itertools
import os
import sys
import time
from pathlib import Path

from throng.sweeps.command import main
from throng.sweeps.tasks import Experiment


def hold(first, wait):
    numbers, measure = itertools.count(1), Experiment._measure

    def held(experiment, client, simulation):
        if next(numbers) >= first:
            Path(f"held-{first}").touch()
            wait(simulation)
        return measure(experiment, client, simulation)

    Experiment._measure = held


def wait_for_go(_):
    while not Path("go").exists():
        time.sleep(0.02)


def dask_setup(_):
    hold(int(os.environ["HELD_RUN"]), wait_for_go)


if __name__ == "__main__":
    hold(3, lambda simulation: simulation.step(10**12))
    sys.exit(main())
