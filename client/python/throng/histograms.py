"""Gathers the keys of a histogram from among the stats."""

import itertools
from dataclasses import dataclass
from typing import Any

import numpy as np

from throng.arrays import Array
from throng.errors import InvalidInputError
from throng.names import unknown_name
from throng.v1 import model_pb2


@dataclass(frozen=True, eq=False)
class Histogram:
    """How many values fell in each bin. With Matplotlib: `stairs(it.counts, it.edges)`.

    The arrays of counts are indexed by row if there were several rows of stats, and then by species
    if the stat is per species.
    """

    counts: Array
    """The last index is the bin."""
    edges: Array
    """One more than the bins. A bin holds its lower edge, and the last its upper edge too."""
    below: Array
    """How many values were below the first edge."""
    above: Array
    """How many were above the last."""


def gather(model: model_pb2.Model, name: str, stats: Any) -> Histogram:
    """`stats` gives a number or a column for each key."""
    declared = {it.name: it for it in model.stats if it.reduce == model_pb2.Stat.REDUCE_HISTOGRAM}
    if name not in declared:
        raise InvalidInputError(unknown_name("histogram", name, declared))
    stat = declared[name]
    keys = (stats.dtype.names or ()) if isinstance(stats, np.ndarray | np.void) else stats.keys()

    def has(stem: str) -> bool:
        return f"{stem}.below" in keys

    def counts_of(stem: str) -> Array:
        parts = ("below", *range(stat.bins), "above")
        return np.stack([np.asarray(stats[f"{stem}.{it}"], float) for it in parts], axis=-1)

    if not has(f"{name}.0" if stat.per else name):
        raise InvalidInputError(f"these stats lack the histogram {name!r}")
    if stat.per:
        stems = itertools.takewhile(has, (f"{name}.{it}" for it in itertools.count()))
        counts = np.stack([counts_of(it) for it in stems], axis=-2)
    else:
        counts = counts_of(name)
    edges = np.linspace(stat.range[0], stat.range[1], stat.bins + 1)
    return Histogram(counts[..., 1:-1], edges, counts[..., 0], counts[..., -1])
