"""What a sweep is to do."""

import itertools
import math
import numbers
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any, TypeAlias, cast

import numpy as np

from throng.errors import InvalidInputError
from throng.files import PathLike, as_path
from throng.names import bare_name, unknown_name
from throng.sweeps.points_file import read_points
from throng.values import Value, encode, whole_number

MOST_RUNS = 1_000_000
MOST_SAMPLES_PER_RUN = 1_000_000
POINTS_FILE = "points."
"""The key among a plan's `origins` of the file that its points are from."""

_SAMPLINGS = ("independent", "latin_hypercube", "sobol")
_REDUCTIONS = ("mean", "last", "min", "max", "variance")


@dataclass(frozen=True)
class Range:
    """Numbers from `min` to `max`: `count` of them in a grid, ends included, or drawn at random.

    With `log` they are even in the logarithm. An int parameter gets whole numbers.
    """

    min: float
    max: float
    count: int | None = None
    log: bool = False


Axis: TypeAlias = "Range | Iterable[Value | PathLike]"


@dataclass(frozen=True, kw_only=True)
class Plan:
    """A sweep. Its fields are the keys of a plan file.

    Every combination of `points`, `grid` and the `samples` of `random` is run `replicates` times.
    In those three, a key such as "inputs.agents" varies the file of an input.
    """

    model: PathLike | None = None
    """A model's name or folder."""
    scene: PathLike | None = None
    """A scene file, in place of `model`."""
    preset: str | None = None
    params: Mapping[str, Value] = field(default_factory=dict)
    """Values for every run."""
    grid: Mapping[str, Axis] = field(default_factory=dict)
    """By parameter, the values to try."""
    random: Mapping[str, Axis] = field(default_factory=dict)
    """By parameter, the range or the list to draw from."""
    samples: int | None = None
    """How many times to draw `random`."""
    sampling: str = "independent"
    """How to draw them: "independent", or with SciPy "latin_hypercube" or "sobol"."""
    points: Sequence[Mapping[str, Value | PathLike]] | Any = ()
    """Settings of parameters that vary together. A CSV file or a frame becomes such a list."""
    replicates: int = 1
    seed: int = 0
    """Every run's seed and every random value follow from it."""
    common_random_numbers: bool = False
    """Whether all points share their seeds, replicate by replicate."""
    warmup: int = 0
    """Steps before those that are measured."""
    steps: int
    """Steps that are measured."""
    every: int | None = None
    """Steps between samples of the stats. The last step is always one, and by default the only."""
    until: str | None = None
    """A condition such as "order > 0.9", which ends a run at the first step where it holds."""
    summary: Sequence[str] = ("mean",)
    """What the summary takes of a run's samples: "mean", "last", "min", "max" or "variance"."""
    confidence: float | None = None
    """A level such as 0.95, for confidence intervals in the summary. They need SciPy."""
    output: PathLike | None = None
    """The table's .csv file. The summary, the plot and the journal go beside it."""
    plot: Sequence[str] | None = None
    """The stats to plot. By default the first few that vary; an empty list makes no plot."""
    contact_sheet: bool = False
    """Whether to draw each point's last state, for a sheet of pictures beside the table."""
    origins: Mapping[str, str] = field(default_factory=dict, repr=False, compare=False)
    """Where `read_plan` found each key, as "file:line"; and the file itself under ""."""

    def __post_init__(self) -> None:
        self._check_source()
        self._check_counts()
        self._check_choices()
        self._store("params", self._settings("params", self.params))
        points = enumerate(self._list("points", self._read_points()))
        self._store("points", [self._settings(f"points.{i}", point) for i, point in points])
        for name in ("grid", "random"):
            axes = self._table(name, getattr(self, name)).items()
            self._store(name, {key: self._axis(name, key, axis) for key, axis in axes})
        if self.plot is not None:
            self._store("plot", [str(stat) for stat in self._list("plot", self.plot)])
        self._check_overlaps()
        self._check_size()

    def _refusal(self, key: str, message: str) -> InvalidInputError:
        return refusal(self.origins, key, message)

    def _store(self, name: str, value: object) -> None:
        object.__setattr__(self, name, value)

    def _check_source(self) -> None:
        if (self.model is None) == (self.scene is None):
            raise self._refusal("scene", "a plan needs either a model or a scene")
        for name in ("model", "scene", "output", "preset", "until"):
            kinds = str if name in ("preset", "until") else (str, os.PathLike)
            if (value := getattr(self, name)) is not None and not isinstance(value, kinds):
                raise self._refusal(name, f"{name} must be a string, not {value!r:.80}")

    def _check_counts(self) -> None:
        least = {"replicates": 1, "seed": 0, "warmup": 0, "steps": 0}
        least |= {name: 1 for name in ("samples", "every") if getattr(self, name) is not None}
        for name, bound in least.items():
            self._store(name, self._count(name, getattr(self, name), bound))
        if bool(self.random) != (self.samples is not None):
            key = "random" if self.random else "samples"
            raise self._refusal(key, "random and samples, the number of draws, go together")

    def _check_choices(self) -> None:
        self._check_name("sampling", self.sampling, _SAMPLINGS)
        if self.sampling != "independent" and not self.random:
            raise self._refusal("sampling", "sampling says how to draw random, which is not given")
        given = [self.summary] if isinstance(self.summary, str) else self.summary
        if not (reductions := self._list("summary", given)):
            raise self._refusal("summary", "summary has no values")
        for reduction in reductions:
            self._check_name("summary", reduction, _REDUCTIONS)
        self._store("summary", tuple(dict.fromkeys(reductions)))
        level = self.confidence
        if level is not None and not (isinstance(level, float) and 0 < level < 1):
            message = f"confidence must be between 0 and 1, such as 0.95, not {level!r:.80}"
            raise self._refusal("confidence", message)
        if level and self.replicates == 1:
            raise self._refusal("confidence", "confidence needs at least two replicates")
        for key in ("common_random_numbers", "contact_sheet"):
            if not isinstance(getattr(self, key), bool):
                raise self._refusal(key, f"{key} must be true or false")

    def _check_name(self, key: str, value: object, valid: Sequence[str]) -> None:
        if value not in valid:
            raise self._refusal(key, unknown_name(key, str(value), valid))

    def _read_points(self) -> object:
        given: Any = self.points
        if isinstance(given, str | os.PathLike):
            file = as_path(given)
            rows = dict(itertools.islice(read_points(file), MOST_RUNS + 1))
            lines = {f"points.{index}": f"{file}:{line}" for index, line in enumerate(rows)}
            self._store("origins", {**self.origins, POINTS_FILE: str(file), **lines})
            return rows.values()
        if not hasattr(given, "columns"):
            return given
        frame = given.reset_index([name for name in given.index.names if name is not None])
        if frame.empty or not frame.columns.is_unique:
            raise self._refusal("points", "points needs a row, and columns of different names")
        return frame.head(MOST_RUNS + 1).to_dict("records")

    def _count(self, key: str, value: object, least: int) -> int:
        try:
            return whole_number(key, value, least)
        except InvalidInputError as error:
            raise self._refusal(key, str(error)) from None

    def _table(self, key: str, value: object) -> Mapping[str, Any]:
        if not isinstance(value, Mapping) or not all(isinstance(name, str) for name in value):
            raise self._refusal(key, f"{key} must be a table of parameters, not {value!r:.80}")
        return value

    def _list(self, key: str, value: object) -> list[Any]:
        # A set has no order to reproduce.
        if isinstance(value, str | Mapping | set) or not isinstance(value, Iterable):
            raise self._refusal(key, f"{key} must be a list, not {value!r:.80}")
        items = list(itertools.islice(value, MOST_RUNS + 1))
        if len(items) > MOST_RUNS:
            raise self._refusal(key, f"{key} has more than {MOST_RUNS:,} entries")
        return items

    def _settings(self, key: str, table: object) -> dict[str, Any]:
        values = self._table(key, table).items()
        return {name: self._value(f"{key}.{name}", value) for name, value in values}

    def _value(self, key: str, value: object) -> Any:
        """Returns one form for 1, 1.0 and NumPy's numbers, since seeds are made from values."""
        if isinstance(value, os.PathLike):
            return PurePath(value).as_posix()
        try:
            encode(key, value)
        except InvalidInputError as error:
            raise self._refusal(key, str(error)) from None
        if isinstance(value, np.ndarray | np.generic):
            value = value.tolist()
        if isinstance(value, list | tuple | range):
            return tuple(self._value(key, item) for item in value)
        if isinstance(value, bool) or not isinstance(value, numbers.Real):
            return value
        if not math.isfinite(value):
            raise self._refusal(key, f"{key} must be finite, not {value}")
        return float(value)

    def _axis(self, table: str, name: str, axis: object) -> Axis:
        key = f"{table}.{name}"
        if isinstance(axis, Range):
            return self._range(key, axis, counted=table == "grid")
        values = [self._value(key, value) for value in self._list(key, axis)]
        if not values:
            raise self._refusal(key, f"{key} has no values")
        if table == "grid" and len(set(values)) < len(values):
            raise self._refusal(key, f"{key} repeats a value; to repeat runs, use replicates")
        return values

    def _range(self, key: str, given: Range, *, counted: bool) -> Range:
        low, high = self._value(f"{key}.min", given.min), self._value(f"{key}.max", given.max)
        if not (isinstance(low, float) and isinstance(high, float) and low < high):
            raise self._refusal(key, f"{key} needs two numbers, with min below max")
        if not isinstance(given.log, bool):
            raise self._refusal(f"{key}.log", f"{key}.log must be true or false")
        if given.log and low <= 0:
            raise self._refusal(key, f"{key} is logarithmic, so its min must be above 0")
        if counted != (given.count is not None):
            need = "needs a count" if counted else "takes no count: samples gives that"
            raise self._refusal(key, f"{key} {need}")
        count = self._count(f"{key}.count", given.count, 2) if counted else None
        return Range(low, high, count, given.log)

    def _check_overlaps(self) -> None:
        for key in filter(input_of, self.params):
            message = f"{key} is no parameter; name the file in a scene, or list it under grid"
            raise self._refusal(f"params.{key}", message)
        in_points = {key for point in listed_points(self) for key in point}
        for key, place in varied(self).items():
            tables = sum(key in table for table in (self.grid, self.random, in_points))
            if tables > 1 or key in self.params:
                raise self._refusal(place, f"{key} is given more than once")
        firsts: dict[object, int] = {}
        for index, point in enumerate(listed_points(self)):
            if firsts.setdefault(frozenset(point.items()), index) != index:
                message = "points repeats a point; to repeat runs, use replicates"
                raise self._refusal(f"points.{index}", message)

    def _check_size(self) -> None:
        sizes = (it.count if isinstance(it, Range) else len([*it]) for it in self.grid.values())
        runs = math.prod(size or 1 for size in sizes)
        runs *= (len(listed_points(self)) or 1) * (self.samples or 1) * self.replicates
        if runs > MOST_RUNS:
            raise self._refusal("", f"the plan has {runs:,} runs, and the limit is {MOST_RUNS:,}")
        if self.every and self.steps > self.every * MOST_SAMPLES_PER_RUN:
            raise self._refusal("every", f"a run may have at most {MOST_SAMPLES_PER_RUN:,} samples")


def listed_points(plan: Plan) -> list[dict[str, Any]]:
    """Returns `points` in the one form that a plan keeps them in."""
    return cast(list[dict[str, Any]], plan.points)


def input_of(key: str) -> str | None:
    """Returns "food" for "inputs.food", and None for a parameter's key."""
    table, _, name = key.partition(".")
    return name if table == "inputs" and name.isidentifier() else None


def varied(plan: Plan) -> dict[str, str]:
    """Returns the parameters that vary, each with the key where the plan first gives it."""
    places = {key: f"grid.{key}" for key in plan.grid}
    places |= {key: f"random.{key}" for key in plan.random}
    for index, point in enumerate(listed_points(plan)):
        for key in point:
            places.setdefault(key, f"points.{index}.{key}")
    return places


def named(plan: Plan) -> set[str]:
    """Returns the names of the parameters that it sets or varies."""
    return {bare_name(key) for key in (*plan.params, *varied(plan))}


def refusal(origins: Mapping[str, str], key: str, message: str) -> InvalidInputError:
    """Returns an error about a key such as "grid.noise", with its line if it is from a file."""
    while key and key not in origins:
        key = key.rpartition(".")[0]
    return InvalidInputError(f"{origins[key]}: {message}" if key in origins else message)
