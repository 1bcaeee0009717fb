"""A sweep's table and summary."""

import io
import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from throng import optional
from throng.arrays import Array
from throng.files import PathLike, as_path, write_file
from throng.names import covers, select_stats
from throng.sweeps.design import Run
from throng.sweeps.plan import Plan, varied
from throng.sweeps.tables import write_table
from throng.sweeps.tasks import Outcome
from throng.v1 import model_pb2

if TYPE_CHECKING:
    import matplotlib.figure
    import pandas

_FIXED_COLUMNS = {"run", "point", "replicate", "seed", "step", "device", "hash", "runs"}
_MOST_DEFAULT_PANELS = 6


class SweepResults:
    """The finished runs of a sweep, in the plan's order. `len` counts them."""

    def __init__(
        self, plan: Plan, model: model_pb2.Model, finished: Sequence[tuple[Run, Outcome]]
    ) -> None:
        self._plan = plan
        self._model = model
        self._finished = finished
        self._stats: Sequence[str] = (finished[0][1].samples.dtype.names or ())[1:] if self else ()

    def __len__(self) -> int:
        return len(self._finished)

    def __repr__(self) -> str:
        return f"<SweepResults of {len(self)} runs of {self._model.name}>"

    def rows(self) -> Iterator[dict[str, Any]]:
        """Yields a row for each run and sampled step.

        It has "run", "point", "replicate", "seed", every parameter, "step", every stat, "device",
        and "hash", which is that of the run's last step.
        """
        for run, outcome in self._finished:
            head = {"run": run.index, "point": run.point, "replicate": run.replicate}
            head |= {"seed": run.seed} | {_param_column(k): v for k, v in outcome.params.items()}
            columns = ["step", *(f"stat.{it}" if _taken(it, head) else it for it in self._stats)]
            tail = {"device": outcome.device, "hash": outcome.hash}
            for sample in outcome.samples.tolist():
                yield head | dict(zip(columns, sample, strict=True)) | tail

    def summary_rows(self) -> Iterator[dict[str, Any]]:
        """Yields a row for each point: "point", the varied parameters, "runs", and for each stat
        STAT_mean and STAT_sd.

        Each run counts once, with its mean over the samples that are not NaN. The deviation is the
        sample standard deviation among the replicates, so it is NaN for a single one.
        """
        keys = varied(self._plan)
        for point, group in itertools.groupby(self._finished, lambda pair: pair[0].point):
            runs, outcomes = zip(*group, strict=True)
            row: dict[str, Any] = {"point": point}
            for key in keys:
                row[_param_column(key)] = _value_of(key, runs[0], outcomes[0])
            row["runs"] = len(runs)
            for stat in self._stats:
                means = np.array([_mean_and_sd(outcome.samples[stat])[0] for outcome in outcomes])
                row[f"{stat}_mean"], row[f"{stat}_sd"] = _mean_and_sd(means)
            yield row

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
        chosen = select_stats(wanted, self._stats)
        rows = list(self.summary_rows())
        columns = {key: _param_column(key) for key in varied(self._plan)}
        return plot_summary(self._plan, self._model, rows, columns, chosen or self._telling(rows))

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

    def _telling(self, rows: list[dict[str, Any]]) -> list[str]:
        """Returns the first stats that differ between points."""
        varying = [it for it in self._stats if len({str(row[f"{it}_mean"]) for row in rows}) > 1]
        return varying[:_MOST_DEFAULT_PANELS] or [*self._stats[:1]]


def _param_column(key: str) -> str:
    return f"param.{key}" if key in _FIXED_COLUMNS else key


def _taken(name: str, row: Mapping[str, object]) -> bool:
    return name in row or name in _FIXED_COLUMNS


def _value_of(key: str, run: Run, outcome: Outcome) -> object:
    """Returns a varied value as the server has it. A key such as "speed" may stand for several."""
    values = {value for full, value in outcome.params.items() if covers(key, full)}
    return values.pop() if len(values) == 1 else run.values.get(key)


def _mean_and_sd(values: Array) -> tuple[float, float]:
    known = values[~np.isnan(values)]
    mean = float(known.mean()) if len(known) else np.nan
    return mean, float(known.std(ddof=1)) if len(known) > 1 else np.nan


def _frame(rows: Iterable[dict[str, Any]]) -> "pandas.DataFrame":
    optional.require("pandas", "a data frame")
    import pandas

    return pandas.DataFrame(rows)
