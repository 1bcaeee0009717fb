"""Does one run of a sweep again, as a simulation that can be watched."""

import csv
import gzip
import math
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from throng import darkroom, partial
from throng.client import Client
from throng.endings import split_ending
from throng.errors import InvalidInputError, warn
from throng.names import covers
from throng.progress import progress_bar
from throng.scenes import Setup
from throng.simulation import Simulation
from throng.sweeps.catalogue import setup_of
from throng.sweeps.design import Run
from throng.sweeps.plan import Plan
from throng.sweeps.preparation import Prepared, prepare
from throng.sweeps.servers import OneServer
from throng.values import whole_number

_OWN_COLUMNS = {"run", "point", "replicate", "seed", "step", "end_step", "device", "hash"}
_MISREADINGS = (
    KeyError,
    TypeError,
    ValueError,
    EOFError,
    csv.Error,
    gzip.BadGzipFile,
    zipfile.BadZipFile,
    zlib.error,
)
_SWEEP_AGAIN = "run the sweep again and look the run up anew"
_REMEDY = f"undo the change, or {_SWEEP_AGAIN}"


@dataclass(frozen=True)
class LastRow:
    """What a table says of a run's end."""

    run: int
    seed: int
    step: int
    device: str
    hash: str
    cells: Mapping[str, Any]

    @classmethod
    def among(cls, rows: Iterable[Mapping[str, Any]], run: int, table: object) -> "LastRow":
        own = (row for row in rows if str(row["run"]) == str(run))
        if not (row := max(own, key=lambda it: int(it["step"]), default=None)):
            raise InvalidInputError(f"{table} has no run {run}")
        return cls(run, int(row["seed"]), int(row["step"]), row["device"], row["hash"], row)

    def differs(self, key: str, value: object) -> bool:
        """Whether it has another number or text for a parameter. A spreadsheet drops digits."""
        if key in _OWN_COLUMNS or key not in self.cells or isinstance(value, bool | tuple):
            return False
        cell = str(self.cells[key])
        if not isinstance(value, int | float):
            return value not in (cell, cell.removeprefix("'"))
        try:
            return not math.isclose(float(cell), value, rel_tol=1e-9)
        except ValueError:
            return True


def read_last_row(table: Path, run: int) -> LastRow:
    """The table has the say, because a change to the plan may have given its runs other numbers."""
    path = next(filter(Path.exists, (table, partial.partial_path(table))), None)
    if path is None:
        raise InvalidInputError(f"there is no table {table}; run the sweep first")
    try:
        return LastRow.among(_read_rows(path, run), run, path)
    except InvalidInputError:
        raise
    except _MISREADINGS:
        raise InvalidInputError(
            f"{path} is not as the sweep wrote it; run the sweep again, which writes it anew from "
            "the journal"
        ) from None


def refuse_failed(run: int, reasons: Mapping[int, str]) -> None:
    if run in reasons:
        raise InvalidInputError(f"run {run} is not in the table, because it failed: {reasons[run]}")


def reopen(
    client: Client,
    plan: Plan,
    row: LastRow,
    step: int | None = None,
    *,
    name: str = "",
    lease: float | None = None,
) -> Simulation:
    """Returns the run at `step`, by default its last. The scene ends where the run did."""
    setup = _setup_of(prepare(plan, OneServer(client)), row)
    first = setup.scene.start_step
    if first > row.step:
        raise InvalidInputError(f"the scene starts after the end of run {row.run}; {_REMEDY}")
    step = row.step if step is None else whole_number("step", step, first, row.step)
    setup.scene.steps = row.step - first
    # Only the last step has a hash to show that this is the same run.
    simulation = client._start(setup, name, lease)[0]
    try:
        _check_params(simulation, setup, row)
        _advance(simulation, row.step - first)
        _check_hash(simulation, row)
        if step == row.step:
            return simulation
        simulation.delete()
        simulation = client._start(setup, name, lease)[0]
        _advance(simulation, step - first)
    except BaseException:
        with simulation:
            raise
    return simulation


def _read_rows(path: Path, run: int) -> Iterator[Mapping[str, Any]]:
    ending = split_ending(path)[1].lower()
    if ending == ".npz":
        with np.load(path) as archive:
            for index in np.flatnonzero(archive["run"] == run)[-1:]:
                yield {name: archive[name][index].item() for name in archive.files}
        return
    opener = gzip.open if ending.endswith(".gz") else open
    with opener(path, "rt", encoding="utf-8-sig", newline="") as file:
        yield from csv.DictReader(file, delimiter="\t" if ending.startswith(".tsv") else ",")


def _setup_of(prepared: Prepared, row: LastRow) -> Setup:
    def unlikeness(run: Run) -> tuple[int, int]:
        return sum(row.differs(*it) for it in run.values.items()), abs(run.index - row.run)

    # A run keeps its seed when the plan grows. Only common random numbers make several share one.
    namesakes = (run for run in prepared.design if run.seed == row.seed)
    run = min(namesakes, key=unlikeness, default=None)
    if run is None:
        raise InvalidInputError(f"the plan no longer has the table's run {row.run}; {_REMEDY}")
    setup = setup_of(prepared.job.ensemble.setup, run.values, prepared.catalogue.files)
    setup.scene.seed = run.seed
    return setup


def _check_params(simulation: Simulation, setup: Setup, row: LastRow) -> None:
    """Finds the commonest change before any step is done, and on any device."""
    scene = setup.scene
    given = [*scene.params, *scene.inputs, *(key for it in scene.keyframes for key in it.params)]
    # They change no result, and a column with one of their names may be a stat's.
    look = darkroom.defaults(simulation.model)
    for key, value in simulation.status().params.items():
        if key in look or not row.differs(key, value):
            continue
        then = f"run {row.run} has {key} = {row.cells[key]} in the table"
        if any(covers(it, key) for it in given):
            raise InvalidInputError(f"{then}, but {value} by the plan; {_REMEDY}")
        raise InvalidInputError(
            f"{then}, but the plan leaves it to the model, which now gives {value}; {_SWEEP_AGAIN}"
        )


def _advance(simulation: Simulation, steps: int) -> None:
    leg = max(steps // 100, 1)
    with progress_bar(None, "step", steps) as advance:
        for done in range(0, steps, leg):
            simulation.step(count := min(leg, steps - done))
            advance(count)


def _check_hash(simulation: Simulation, row: LastRow) -> None:
    end = simulation.status(hash=True)
    if end.hash == row.hash:
        return
    difference = f"run {row.run} ends with the hash {end.hash}, and the table has {row.hash}"
    if end.device == row.device:
        raise InvalidInputError(
            f"{difference}: the plan, a file that it names, the model, Throng or the device's "
            f"driver has changed since; unless you can undo that, {_SWEEP_AGAIN}"
        )
    warn(
        f"{difference}. It was done on {row.device} and this is {end.device}, so the details "
        "differ, and a change to its files or its model would go unnoticed"
    )
