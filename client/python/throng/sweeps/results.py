"""A sweep's table and summary."""

import io
import itertools
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from throng import darkroom, optional
from throng.client import Client
from throng.ensembles import Outcome
from throng.errors import InvalidInputError, warn
from throng.files import PathLike, as_path, path_ending_in, write_file
from throng.names import bare_name, covers, select_stats
from throng.simulation import Simulation
from throng.sweeps.contact_sheet import ContactSheet
from throng.sweeps.design import Run
from throng.sweeps.finished import FinishedRuns
from throng.sweeps.plan import Plan, input_of, named, varied
from throng.sweeps.reopening import LastRow, refuse_failed, reopen
from throng.sweeps.summary import MET_STEP, measure_name, summarise
from throng.sweeps.tables import write_table
from throng.v1 import model_pb2

if TYPE_CHECKING:
    import matplotlib.figure
    import pandas
    import PIL.Image

_FIXED_COLUMNS = {"run", "point", "replicate", "seed", "step", "device", "hash", "runs"}
_UNTIL_COLUMNS = {"end_step", "until_met", "runs_met"}
_MOST_DEFAULT_PANELS = 6


class SweepResults:
    """The finished runs of a sweep, in the plan's order. `len` counts them.

    They are read from a temporary file as they are needed.
    """

    def __init__(
        self,
        plan: Plan,
        model: model_pb2.Model,
        finished: FinishedRuns,
        failures: Mapping[int, str],
        sheet: ContactSheet | None,
    ) -> None:
        """`failures` has the reason of each failed run, by its index."""
        self._plan = plan
        self._model = model
        self._finished = finished
        self._failures = failures
        self._sheet = sheet
        self._warned_of_nan = False
        self._fixed = _FIXED_COLUMNS | _UNTIL_COLUMNS if plan.until else _FIXED_COLUMNS
        self._varied = {key: self._param_column(key) for key in varied(plan)}
        self._darkroom, wanted = darkroom.defaults(model), named(plan)
        self._darkroom_columns = [name for name in self._darkroom if name in wanted]
        names = next((outcome.samples.dtype.names for _, outcome in finished), None)
        self._stats: Sequence[str] = (names or ())[1:]

    def __len__(self) -> int:
        return len(self._finished)

    def __repr__(self) -> str:
        return f"<SweepResults of {len(self)} runs of {self._model.name}>"

    def rows(self) -> Iterator[dict[str, Any]]:
        """Yields a row for each run and sampled step.

        It has "run", "point", "replicate", "seed", every parameter, any varied input, "step", every
        stat, "device", and "hash", which is that of the run's last step. With `until`, "end_step"
        and "until_met" come before the device. The darkroom's parameters are left out, unless the
        plan sets or varies them.
        """
        inputs = list(filter(input_of, self._varied))
        for run, outcome in self._finished:
            head = {"run": run.index, "point": run.point, "replicate": run.replicate}
            head["seed"] = run.seed
            head |= {self._param_column(key): it for key, it in self._params(outcome).items()}
            head |= {key: run.values.get(key, "") for key in inputs}
            stats = (f"stat.{it}" if it in head or it in self._fixed else it for it in self._stats)
            columns = ["step", *stats]
            samples = outcome.samples.tolist()
            tail: dict[str, Any] = {"device": outcome.device, "hash": outcome.hash}
            if self._plan.until:
                tail = {"end_step": samples[-1][0], "until_met": outcome.until_met} | tail
            for sample in samples:
                yield head | dict(zip(columns, sample, strict=True)) | tail

    def summary_rows(self) -> Iterator[dict[str, Any]]:
        """Yields a row for each point: "point", the varied parameters, "runs", and for each stat
        STAT_mean and STAT_sd. The plan's `summary`, `confidence` and `until` give other columns.

        Each run counts once, with its mean over the samples that are not NaN. The deviation is the
        sample standard deviation among the replicates, so it is NaN for a single one. It warns,
        once, if a mean leaves out runs that are NaN.
        """
        for point, group in itertools.groupby(self._finished, lambda pair: pair[0].point):
            run, first = next(group)
            row: dict[str, Any] = {"point": point}
            params = self._params(first)
            row |= {column: _value_of(key, run, params) for key, column in self._varied.items()}
            outcomes = itertools.chain([first], (outcome for _, outcome in group))  # noqa: B031
            columns, counts = summarise(self._plan, self._stats, outcomes)
            self._warn_of_nan(point, columns["runs"], counts)
            yield row | columns

    def table(self) -> "pandas.DataFrame":
        """Returns `rows` as a pandas frame."""
        return _frame(self.rows())

    def summary(self) -> "pandas.DataFrame":
        """Returns `summary_rows` as a pandas frame."""
        return _frame(self.summary_rows())

    def plot(self, stats: Sequence[str] | None = None) -> "matplotlib.figure.Figure":
        """Plots the summary against the first varied parameter, with a panel for each stat."""
        optional.require("matplotlib", "a plot")
        from throng.sweeps.plot import plot_summary

        wanted = [stats] if isinstance(stats, str) else stats or self._plan.plot or []
        stats = [*[MET_STEP] * bool(self._plan.until), *self._stats]
        chosen = self._measures(select_stats(wanted, stats))
        # With many points, a copy of the names in each row would be half of the memory.
        rows = [
            dict(zip(map(sys.intern, it), it.values(), strict=True)) for it in self.summary_rows()
        ]
        # A histogram's bins would crowd out the other stats.
        histograms = {it.name for it in self._model.stats if it.bins}
        stats.sort(key=lambda it: bare_name(it) in histograms)
        chosen = chosen or _telling(self._measures(stats), rows)
        return plot_summary(self._plan, self._model, rows, self._varied, chosen)

    def contact_sheet(self) -> "PIL.Image.Image":
        """Returns a picture of each point's last state, laid out along the varied parameters."""
        if self._sheet is None:
            raise InvalidInputError("no pictures were drawn, because the plan lacks contact_sheet")
        return self._sheet.draw(
            self._model.title or self._model.name, self._finished, self._failures
        )

    def reopen(self, run: int, client: Client, *, step: int | None = None) -> Simulation:
        """Does a run again, and returns it paused at `step`, by default its last.

        Raises InvalidInputError if that no longer gives the run's hash on the run's device.
        """
        refuse_failed(run, self._failures)
        return reopen(client, self._plan, LastRow.among(self.rows(), run, "the sweep"), step)

    def save_table(self, path: PathLike) -> None:
        """Writes `rows` as .csv, .tsv, .csv.gz, .tsv.gz or .npz, by the path's ending."""
        write_table(path, self.rows())

    def save_summary(self, path: PathLike) -> None:
        """Writes `summary_rows`, in the same formats."""
        write_table(path, self.summary_rows())

    def save_plot(self, path: PathLike) -> None:
        """Writes `plot` in the format of the path's extension, such as .png, .svg or .pdf."""
        target, picture = as_path(path), io.BytesIO()
        self.plot().savefig(picture, format=target.suffix.removeprefix(".").lower())
        write_file(target, [picture.getvalue()])

    def save_contact_sheet(self, path: PathLike) -> None:
        """Writes `contact_sheet` as .png or .webp."""
        target, picture = path_ending_in(path, ".png", ".webp"), io.BytesIO()
        self.contact_sheet().save(picture, target.suffix.removeprefix("."))
        write_file(target, [picture.getvalue()])

    def _warn_of_nan(self, point: int, runs: float, counts: Mapping[str, int]) -> None:
        short = next((name for name, count in counts.items() if 0 < count < runs), None)
        if short and not self._warned_of_nan:
            self._warned_of_nan = True
            warn(
                f"the summary leaves out runs that are NaN, so some of its means rest on fewer "
                f"than `runs`; the first is {short}_mean of point {point}, on {counts[short]} of "
                f"{runs}"
            )

    def _params(self, outcome: Outcome) -> dict[str, Any]:
        """Returns those that have a column."""
        params, usual = outcome.params, self._darkroom
        own = {key: it for key, it in params.items() if key not in usual}
        return own | {key: params.get(key, usual[key]) for key in self._darkroom_columns}

    def _param_column(self, key: str) -> str:
        return f"param.{key}" if key in self._fixed else key

    def _measures(self, stats: Iterable[str]) -> list[str]:
        """Returns the names that some stats have in the summary."""
        names = (
            it if it == MET_STEP and self._plan.until else measure_name(it, reduction)
            for it in stats
            for reduction in self._plan.summary
        )
        return list(dict.fromkeys(names))


def _telling(measures: list[str], rows: list[dict[str, Any]]) -> list[str]:
    """Returns the first measures that differ between points."""
    varying = [
        it
        for it in measures
        if any(str(row[f"{it}_mean"]) != str(rows[0][f"{it}_mean"]) for row in rows)
    ]
    return varying[:_MOST_DEFAULT_PANELS] or measures[:1]


def _value_of(key: str, run: Run, params: Mapping[str, Any]) -> object:
    """Returns a varied value as the server has it. A key such as "speed" may stand for several."""
    values = {value for full, value in params.items() if covers(key, full)}
    return values.pop() if len(values) == 1 else run.values.get(key)


def _frame(rows: Iterable[dict[str, Any]]) -> "pandas.DataFrame":
    optional.require("pandas", "a data frame")
    import pandas

    return pandas.DataFrame(rows)
