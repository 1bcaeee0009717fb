"""What a sweep is to do."""

import itertools
import math
import numbers
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np

from throng.errors import InvalidInputError
from throng.files import PathLike
from throng.values import Value, encode, whole_number

MOST_RUNS = 1_000_000
MOST_SAMPLES_PER_RUN = 1_000_000


@dataclass(frozen=True)
class Range:
    """Numbers from `min` to `max`: `count` of them in a grid, ends included, or drawn at random.

    With `log` they are even in the logarithm. An int parameter gets whole numbers.
    """

    min: float
    max: float
    count: int | None = None
    log: bool = False


Axis: TypeAlias = "Range | Iterable[Value]"


@dataclass(frozen=True, kw_only=True)
class Plan:
    """A sweep. Its fields are the keys of a plan file.

    Every combination of `points`, `grid` and the `samples` of `random` is run `replicates` times.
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
    points: Sequence[Mapping[str, Value]] = ()
    """Settings of parameters that vary together."""
    replicates: int = 1
    seed: int = 0
    """Every run's seed and every random value follow from it."""
    warmup: int = 0
    """Steps before those that are measured."""
    steps: int
    """Steps that are measured."""
    every: int | None = None
    """Steps between samples of the stats. The last step is always one, and by default the only."""
    output: PathLike | None = None
    """The table's .csv file. The summary, the plot and the journal go beside it."""
    plot: Sequence[str] | None = None
    """The stats to plot. By default the first few that vary; an empty list makes no plot."""
    origins: Mapping[str, str] = field(default_factory=dict, repr=False, compare=False)
    """Where `read_plan` found each key, as "file:line"; and the file itself under ""."""

    def __post_init__(self) -> None:
        self._check_source()
        self._check_counts()
        self._store("params", self._settings("params", self.params))
        points = enumerate(self._list("points", self.points))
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
        for name in ("model", "scene", "output", "preset"):
            kinds = str if name == "preset" else (str, os.PathLike)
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
        in_points = {key for point in self.points for key in point}
        for key, place in varied(self).items():
            tables = sum(key in table for table in (self.grid, self.random, in_points))
            if tables > 1 or key in self.params:
                raise self._refusal(place, f"{key} is given more than once")
        settings = [frozenset(point.items()) for point in self.points]
        if len(set(settings)) < len(settings):
            raise self._refusal("points", "points repeats a point; to repeat runs, use replicates")

    def _check_size(self) -> None:
        sizes = (it.count if isinstance(it, Range) else len([*it]) for it in self.grid.values())
        runs = math.prod(size or 1 for size in sizes)
        runs *= (len(self.points) or 1) * (self.samples or 1) * self.replicates
        if runs > MOST_RUNS:
            raise self._refusal("", f"the plan has {runs:,} runs, and the limit is {MOST_RUNS:,}")
        if self.every and self.steps > self.every * MOST_SAMPLES_PER_RUN:
            raise self._refusal("every", f"a run may have at most {MOST_SAMPLES_PER_RUN:,} samples")


def varied(plan: Plan) -> dict[str, str]:
    """Returns the parameters that vary, each with the key where the plan first gives it."""
    places = {key: f"grid.{key}" for key in plan.grid}
    places |= {key: f"random.{key}" for key in plan.random}
    for index, point in enumerate(plan.points):
        for key in point:
            places.setdefault(key, f"points.{index}.{key}")
    return places


def refusal(origins: Mapping[str, str], key: str, message: str) -> InvalidInputError:
    """Returns an error about a key such as "grid.noise", with its line if it is from a file."""
    while key and key not in origins:
        key = key.rpartition(".")[0]
    return InvalidInputError(f"{origins[key]}: {message}" if key in origins else message)
