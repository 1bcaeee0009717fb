"""Does a run for each row of a table of parameter values, and returns a table of results."""

import collections
import contextlib
import hashlib
import json
import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from throng import darkroom, optional, partial, values
from throng.arrays import Array
from throng.connection import Connection
from throng.ensembles import Ensemble, Failure, Member, Outcome, run_ensemble
from throng.errors import InvalidInputError, ThrongError
from throng.files import as_path
from throng.model_parts import counted_inputs, input_names
from throng.names import bare_name, in_model_order, unknown_name
from throng.parameter_tables import Columns, ParameterTable, read_columns
from throng.progress import progress_bar
from throng.uploads import InputFile
from throng.values import whole_number

if TYPE_CHECKING:
    import pandas

Table = TypeVar("Table")

MOST_RUNS = 1_000_000
_INPUT = "inputs."
_FIXED_COLUMNS = {"row", "replicate", "seed", "step", "until_met", "hash", "failure"}
# A double keeps this many, so a seed survives a frame's row and a spreadsheet.
_SEED_BYTES = 6


class RunError(ThrongError):
    """Some runs of an experiment were refused or went wrong. The others were done.

    `results` is the whole table, with one more column, "failure", which is "" for a good run. A
    failed run has one row, whose stats are NaN.
    """

    results: Any


@dataclass(frozen=True)
class Seeding:
    """How many runs each row has, and whether all rows have the same seeds."""

    replicates: int
    common: bool

    def seeds(self, rows: list[dict[str, Any]], seed: int) -> Iterator[int]:
        """Yields each row's seeds in turn. Equal rows are counted, so that theirs differ too."""
        seen: collections.Counter[str] = collections.Counter()
        for row in rows:
            # 2 and 2.0 are the same value.
            text = json.dumps(json.loads(json.dumps(row), parse_int=float), sort_keys=True)
            seen[text] += 1
            own = "" if self.common else f"{text} {seen[text]}"
            for replicate in range(self.replicates):
                digest = hashlib.sha256(f"{seed} {own} {replicate}".encode()).digest()
                yield int.from_bytes(digest[:_SEED_BYTES], "big")


class Experiment:
    """A scene and a way of measuring it, from `Client.experiment`, to run at many values.

    It holds nothing on the server between calls, and threads may share it.
    """

    def __init__(
        self, connection: Connection, ensemble: Ensemble, stats: list[str], seeding: Seeding
    ) -> None:
        self._connection = connection
        self._ensemble = ensemble
        self._stats = stats
        self._seeding = seeding

    def __repr__(self) -> str:
        return f"<Experiment on {self._ensemble.model.name}>"

    def run(
        self, table: ParameterTable, *, seed: int = 0, progress: bool | None = False
    ) -> "pandas.DataFrame":
        """Runs every row of a table, all together: `run({"noise": [1, 2, 3]})`.

        The result has a row for each row of the table, replicate and sampled step, in that order.
        Its columns are "row", "replicate", "seed", the table's own, "step", every stat, "until_met"
        if there is an `until`, and the "hash" of the run's last state. A frame's index is kept.

        If any run fails, it does the others and then raises RunError. If anything cuts it short,
        Ctrl-C included, the exception's `partial` has the finished runs.

        Args:
            table: A DataFrame, a dict of columns, a list of dicts or a structured array. A column
                is a parameter, "inputs.NAME" for paths or lists of points, or "seed" to give each
                run's own. In a dict, a single value stands for every row.
            seed: The runs' seeds are derived from it, so the same call gives the same results.
            progress: Whether to show a bar. None shows one on a terminal or in Jupyter.
        """
        optional.require("pandas", "Experiment.run")
        import pandas

        def frame(columns: dict[str, Array]) -> pandas.DataFrame:
            index = table.index[columns["row"]] if isinstance(table, pandas.DataFrame) else None
            return pandas.DataFrame(columns, index)

        return self._run(read_columns(table), seed, progress, frame)

    def run_array(
        self, table: ParameterTable, *, seed: int = 0, progress: bool | None = False
    ) -> Array:
        """Like `run`, but returns a structured array, and does not need pandas."""
        return self._run(read_columns(table), seed, progress, _structured)

    def _run(
        self,
        table: Columns,
        seed: int,
        progress: bool | None,
        convert: Callable[[dict[str, Array]], Table],
    ) -> Table:
        self._check(table)
        members = self._members(table, whole_number("seed", seed))
        ended: dict[int, Outcome | Failure] = {}
        try:
            with (
                progress_bar(progress, "run", len(members)) as advance,
                contextlib.closing(
                    run_ensemble(self._connection.link, self._ensemble, members)
                ) as reports,
            ):
                for news in reports:
                    ended.update(news.ended)
                    advance(len(news.ended))
        except BaseException as error:
            partial.attach(error, convert(self._results(table, members, ended)))
            raise
        results = convert(self._results(table, members, ended))
        if failed := {run: it.reason for run, it in ended.items() if isinstance(it, Failure)}:
            first = min(failed)
            failure = RunError(
                f"{len(failed)} of {len(members)} runs failed. The first is of row "
                f"{first // self._seeding.replicates}, with seed {members[first].seed}: "
                f"{failed[first]}"
            )
            failure.results = results
            raise failure
        return results

    def _check(self, table: Columns) -> None:
        """Refuses what would be wrong with every row."""
        model, replicates = self._ensemble.model, self._seeding.replicates
        inputs = [_INPUT + name for name in input_names(model)]
        params = [it.name for it in model.parameters]
        for key in table.cells:
            if key not in ("seed", *inputs) and bare_name(key) not in params:
                raise InvalidInputError(unknown_name("column", key, [*params, *inputs, "seed"]))
        for name in table.cells.keys() & counted_inputs(model):
            if name in self._ensemble.setup.files or _INPUT + name in table.cells:
                raise InvalidInputError(
                    f"the column {name!r} cannot vary what the input {name!r} sets"
                )
        if "seed" in table.cells and (replicates > 1 or self._seeding.common):
            raise InvalidInputError(
                "a column 'seed' gives each row one run with that seed, so it cannot go with "
                "replicates or common_random_numbers"
            )
        if (runs := table.count * replicates) > MOST_RUNS:
            raise InvalidInputError(f"a call may have up to {MOST_RUNS:,} runs, not {runs:,}")

    def _members(self, table: Columns, seed: int) -> list[Member]:
        params: list[dict[str, Any]] = [{} for _ in range(table.count)]
        inputs: list[dict[str, Any]] = [{} for _ in range(table.count)]
        for key in table.cells.keys() - {"seed"}:
            for row, cell in enumerate(table.cells[key]):
                if key.startswith(_INPUT) and isinstance(cell, str | os.PathLike):
                    inputs[row][key.removeprefix(_INPUT)] = InputFile.at(as_path(cell))
                    continue
                values.encode(f"{key} in row {row}", cell)
                (inputs if key.startswith(_INPUT) else params)[row][key.removeprefix(_INPUT)] = cell
        seeds = (
            (whole_number("seed", it) for it in table.cells["seed"])
            if "seed" in table.cells
            else self._seeding.seeds(params, seed)
        )
        rows = np.arange(table.count).repeat(self._seeding.replicates).tolist()
        return [Member(it, params[row], inputs[row]) for row, it in zip(rows, seeds, strict=True)]

    def _results(
        self, table: Columns, members: list[Member], ended: Mapping[int, Outcome | Failure]
    ) -> dict[str, Array]:
        runs = sorted(ended)
        # A failed run takes one row, of step 0 and no stats.
        lost = Outcome({}, np.zeros(1, [("step", np.uint64)]), "", "")
        outcomes = [it if isinstance(it := ended[run], Outcome) else lost for run in runs]
        lengths = [len(it.samples) for it in outcomes]

        def by_run(cells: list[Any], dtype: type) -> Array:
            return np.array(cells, dtype).repeat(lengths)

        row, replicate = np.divmod(by_run(runs, np.int64), self._seeding.replicates)
        seeds = by_run([members[run].seed for run in runs], np.uint64)
        columns = {"row": row, "replicate": replicate, "seed": seeds}
        for key, cells in table.cells.items():
            if key != "seed":
                columns[f"param.{key}" if key in _FIXED_COLUMNS else key] = _column(cells)[row]

        samples = self._samples(outcomes)
        columns["step"] = samples.pop("step").astype(np.int64)
        model = self._ensemble.model
        own = {it.name for it in model.parameters}.difference(darkroom.defaults(model))
        taken = _FIXED_COLUMNS | own | table.cells.keys()
        columns |= {f"stat.{k}" if bare_name(k) in taken else k: it for k, it in samples.items()}
        if self._ensemble.until:
            columns["until_met"] = by_run([it.until_met for it in outcomes], bool)
        columns["hash"] = by_run([it.hash for it in outcomes], str)
        reasons = [it.reason if isinstance(it := ended[run], Failure) else "" for run in runs]
        return columns | ({"failure": by_run(reasons, object)} if any(reasons) else {})

    def _samples(self, outcomes: list[Outcome]) -> dict[str, Array]:
        """Joins the runs' samples. A stat that a run lacks, as of a further species, is NaN."""
        kinds = {it.samples.dtype.names or () for it in outcomes}
        stats = set(self._stats).union(*kinds) - {"step"}
        declared = [it.name for it in self._ensemble.model.stats]
        count = sum(len(it.samples) for it in outcomes)
        joined = {"step": np.zeros(count, np.uint64)}
        joined |= {key: np.full(count, np.nan) for key in in_model_order(stats, declared)}
        start = 0
        for samples in (it.samples for it in outcomes):
            for key in samples.dtype.names or ():
                joined[key][start : start + len(samples)] = samples[key]
            start += len(samples)
        return joined


def _column(cells: list[Any]) -> Array:
    """Numbers get a type of their own. A list or a path stays whole, in one cell."""
    if all(isinstance(it, int | float) for it in cells):
        return np.array(cells)
    return np.fromiter(cells, object, len(cells))


def _structured(columns: dict[str, Array]) -> Array:
    table = np.empty(len(columns["row"]), [(key, it.dtype) for key, it in columns.items()])
    for key, column in columns.items():
        table[key] = column
    return table
