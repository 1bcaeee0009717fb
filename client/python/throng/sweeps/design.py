"""Turns a plan into its runs.

Seeds and independent draws are SHA-256 hashes of the plan's seed and of what they are for. So they
are the same in any release of Python or NumPy, and a run keeps its seed when the plan grows.
"""

import collections
import hashlib
import json
import math
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from throng import optional
from throng.arrays import Array
from throng.errors import warn
from throng.names import bare_name
from throng.sweeps.plan import Axis, Plan, Range, listed_points

# Spreadsheets keep 15 digits of a number, and this many bits need no more.
_SEED_BITS = 48
_JSON = json.JSONEncoder(sort_keys=True)


@dataclass(frozen=True, slots=True)
class Run:
    """One simulation to do. Runs of one point share the `values` of the varied parameters."""

    index: int
    point: int
    replicate: int
    seed: int
    values: dict[str, Any]


class Design:
    """The runs of a plan, in order. Each is made when it is asked for."""

    def __init__(self, plan: Plan, whole: Collection[str]) -> None:
        """`whole` names the parameters that take whole numbers."""
        self._plan = plan
        self._whole = whole
        self._listed = listed_points(plan) or [{}]
        self._grid = {k: _spaced(it, whole=bare_name(k) in whole) for k, it in plan.grid.items()}
        self._random = {k: it if isinstance(it, Range) else [*it] for k, it in plan.random.items()}
        self._samples = plan.samples or 1
        self._fractions = _fractions(plan)
        self._points = len(self._listed) * math.prod(map(len, self._grid.values())) * self._samples
        self._seeds = self._distinct_seeds()

    def __len__(self) -> int:
        return self._points * self._plan.replicates

    def __iter__(self) -> Iterator[Run]:
        return self.runs(range(len(self)))

    def runs(self, indices: Iterable[int]) -> Iterator[Run]:
        latest, values = None, {}
        for index in indices:
            point, replicate = divmod(index, self._plan.replicates)
            if point != latest:
                latest, values = point, self._values(point)
            yield Run(index, point, replicate, self._seeds.item(index % len(self._seeds)), values)

    def _values(self, point: int) -> dict[str, Any]:
        rest, sample = divmod(point, self._samples)
        values: dict[str, Any] = dict.fromkeys(self._grid)
        for key, axis in reversed(self._grid.items()):
            rest, position = divmod(rest, len(axis))
            values[key] = axis[position]
        for key, source in self._random.items():
            fraction = self._fractions[key].item(sample)
            values[key] = _drawn(source, fraction, whole=bare_name(key) in self._whole)
        return values | self._listed[rest]

    def _distinct_seeds(self) -> Array:
        """Returns one for each run, or with common random numbers one for each replicate."""
        plan = self._plan
        common = plan.common_random_numbers

        def candidates(point: int, replicates: Iterable[int], attempt: int) -> Iterator[int]:
            place = ({}, 0) if common else (self._values(point), point % self._samples)
            return (_bits(_SEED_BITS, "seed", plan.seed, *place, it, attempt) for it in replicates)

        points, replicates = range(1 if common else self._points), range(plan.replicates)
        seeds = np.fromiter((it for p in points for it in candidates(p, replicates, 0)), np.int64)
        attempts: collections.Counter[int] = collections.Counter()
        while repeats := _repeats(seeds):
            attempts.update(repeats)
            for index in repeats:
                point, replicate = divmod(index, plan.replicates)
                [seeds[index]] = candidates(point, [replicate], attempts[index])
        return seeds


def digest(*parts: object) -> bytes:
    return hashlib.sha256(_JSON.encode(parts).encode()).digest()


def extremes(axis: Axis, *, whole: bool) -> list[Any]:
    """Returns values whose validity shows that of all on an axis."""
    if isinstance(axis, Range):
        return [*_whole_ends(axis)] if whole else [axis.min, axis.max]
    values = list(axis)
    numbers = [value for value in values if isinstance(value, float)]
    others = [value for value in values if not isinstance(value, float)]
    fractions = [number for number in numbers if number % 1]
    return [*others, *fractions[:1], *([min(numbers), max(numbers)] if numbers else [])]


def _repeats(numbers: Array) -> list[int]:
    """Returns the indices of those that equal an earlier one."""
    order = np.argsort(numbers, kind="stable")
    return [int(it) for it in order[1:][np.diff(numbers[order]) == 0]]


def _fractions(plan: Plan) -> dict[str, Array]:
    """Returns how far along its range or list each random parameter is in each sample."""
    keys, count = sorted(plan.random), plan.samples or 0
    if plan.sampling == "independent":
        return {
            key: np.fromiter((_bits(48, "value", plan.seed, key, it) for it in range(count)), float)
            / 2**48
            for key in keys
        }
    optional.require("scipy", f"{plan.sampling} sampling")
    from scipy.stats import qmc

    if plan.sampling == "latin_hypercube":
        cube = qmc.LatinHypercube(len(keys), seed=plan.seed).random(count)
    else:
        power = (count - 1).bit_length()
        if count != 2**power:
            warn(f"Sobol samples are most even in powers of 2, such as {2**power}, not {count}")
        cube = qmc.Sobol(len(keys), seed=plan.seed).random_base2(power)[:count]
    return dict(zip(keys, cube.T, strict=True))


def _spaced(axis: Axis, *, whole: bool) -> list[Any]:
    if not isinstance(axis, Range):
        return list(axis)
    assert axis.count
    low, high = _whole_ends(axis) if whole else (axis.min, axis.max)
    values = (_between(low, high, i / (axis.count - 1), log=axis.log) for i in range(axis.count))
    return list(dict.fromkeys(float(round(value)) if whole else value for value in values))


def _drawn(axis: Range | list[Any], fraction: float, *, whole: bool) -> object:
    if not isinstance(axis, Range):
        return axis[int(fraction * len(axis))]
    if not whole:
        return _between(axis.min, axis.max, fraction, log=axis.log)
    low, high = _whole_ends(axis)
    return min(high, float(math.floor(_between(low, high + 1, fraction, log=axis.log))))


def _whole_ends(axis: Range) -> tuple[float, float]:
    """With no whole number between them, the ends stay, for the server to refuse."""
    low, high = float(math.ceil(axis.min)), float(math.floor(axis.max))
    return (low, high) if low <= high else (axis.min, axis.max)


def _between(low: float, high: float, fraction: float, *, log: bool) -> float:
    """Rounds to 12 digits, so that a table says 0.3 and not 0.30000000000000004."""
    if fraction in (0, 1):
        return high if fraction else low
    if log:
        value = float(f"{low * (high / low) ** fraction:.12g}")
    else:
        places = 11 - math.floor(math.log10(max(abs(low), abs(high), 1e-300)))
        value = round(low + (high - low) * fraction, places) + 0.0  # Not -0.0.
    return min(max(value, low), high)


def _bits(count: int, *parts: object) -> int:
    return int.from_bytes(digest(*parts)[: count // 8], "big")
