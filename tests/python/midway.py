"""Holds a sweep at a chosen run, so that a test need not race it.

As a program, this is throng-sweep with a third run that never ends. As a Dask worker's `--preload`,
it holds that worker's runs, from number HELD_RUN on, until the file "go" exists. Either way, the
file "held-N" appears once run number N is held.
"""

import itertools
import os
import sys
import time
from pathlib import Path

from throng.sweeps.command import main
from throng.sweeps.job import Job


def one_by_one(before):
    """Returns a stand-in for Job.perform, which calls `before` with each run's index."""
    perform = Job.perform

    def performing(experiment, client, members):
        for index, member in members.items():
            before(index)
            yield from perform(experiment, client, {index: member})

    return performing


def interrupted_at(run):
    def interrupt(index):
        if index == run:
            raise KeyboardInterrupt

    return one_by_one(interrupt)


def hold(first):
    numbers = itertools.count(1)

    def wait_for_go(_):
        if next(numbers) >= first:
            Path(f"held-{first}").touch()
            while not Path("go").exists():
                time.sleep(0.02)

    Job.perform = one_by_one(wait_for_go)


def dask_setup(_):
    hold(int(os.environ["HELD_RUN"]))


if __name__ == "__main__":
    hold(3)
    sys.exit(main())
