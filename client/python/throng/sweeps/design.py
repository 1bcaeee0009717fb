"""Turns a plan into its runs.

Seeds and random values are SHA-256 hashes of the plan's seed and of what they are for. So they are
the same in any release of Python or NumPy, and a run keeps its seed when the plan grows round it.
"""

import hashlib
import itertools
import json
import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

from throng.names import bare_name
from throng.sweeps.plan import Axis, Plan, Range

# Spreadsheets keep 15 digits of a number, and this many bits need no more.
_SEED_BITS = 48


@dataclass(frozen=True, slots=True)
class Run:
    """One simulation to do. Runs of one point share the `values` of the varied parameters."""

    index: int
    point: int
    replicate: int
    seed: int
    values: dict[str, Any]


def digest(*parts: object) -> bytes:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).digest()


def list_runs(plan: Plan, whole: Collection[str]) -> list[Run]:
    """`whole` names the parameters that take whole numbers."""
    runs: list[Run] = []
    seeds: set[int] = set()
    for point, (sample, values) in enumerate(_points(plan, whole)):
        for replicate in range(plan.replicates):
            candidates = (
                _bits(_SEED_BITS, "seed", plan.seed, values, sample, replicate, attempt)
                for attempt in itertools.count()
            )
            seed = next(seed for seed in candidates if seed not in seeds)
            seeds.add(seed)
            runs.append(Run(len(runs), point, replicate, seed, values))
    return runs


def extremes(axis: Axis, *, whole: bool) -> list[Any]:
    """Returns values whose validity shows that of all on an axis."""
    if isinstance(axis, Range):
        return [*_whole_ends(axis)] if whole else [axis.min, axis.max]
    values = list(axis)
    numbers = [value for value in values if isinstance(value, float)]
    others = [value for value in values if not isinstance(value, float)]
    fractions = [number for number in numbers if number % 1]
    return [*others, *fractions[:1], *([min(numbers), max(numbers)] if numbers else [])]


def _points(plan: Plan, whole: Collection[str]) -> Iterator[tuple[int, dict[str, Any]]]:
    grid = [_spaced(axis, whole=bare_name(key) in whole) for key, axis in plan.grid.items()]
    random = {key: it if isinstance(it, Range) else list(it) for key, it in plan.random.items()}
    samples = [
        {
            key: _drawn(axis, _fraction(plan.seed, key, sample), whole=bare_name(key) in whole)
            for key, axis in random.items()
        }
        for sample in range(plan.samples or 1)
    ]
    for listed, *on_grid in itertools.product(plan.points or [{}], *grid):
        for sample, drawn in enumerate(samples):
            yield sample, dict(zip(plan.grid, on_grid, strict=True)) | drawn | dict(listed)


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


def _fraction(seed: int, key: str, sample: int) -> float:
    return _bits(48, "value", seed, key, sample) / 2**48


def _bits(count: int, *parts: object) -> int:
    return int.from_bytes(digest(*parts)[: count // 8], "big")
