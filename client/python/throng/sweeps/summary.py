"""Reduces each run to a number for each stat, and those of a point's replicates to an estimate."""

import array
import collections
import math
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from throng.arrays import Array
from throng.ensembles import Outcome
from throng.sweeps.plan import Plan

MET_STEP = "met_step"
"""Stands among the stats for the step at which `until` was met."""


def _of_known(reduce: Callable[[Array], float]) -> Callable[[Array], float]:
    def reduce_known(values: Array) -> float:
        known = values[~np.isnan(values)]
        return reduce(known) if len(known) else math.nan

    return reduce_known


_REDUCTIONS: dict[str, Callable[[Array], float]] = {
    "mean": _of_known(lambda known: known.sum() / len(known)),
    "last": lambda values: values[-1],
    "min": _of_known(np.min),
    "max": _of_known(np.max),
    # One sample says nothing of how a stat fluctuates.
    "variance": _of_known(lambda known: float(np.var(known)) if len(known) > 1 else math.nan),
}


def measure_name(stat: str, reduction: str) -> str:
    """A dot keeps the greatest "speed" apart from a stat that is called "speed_max"."""
    return stat if reduction == "mean" else f"{stat}.{reduction}"


def summarise(
    plan: Plan, stats: Sequence[str], outcomes: Iterable[Outcome]
) -> tuple[dict[str, float], dict[str, int]]:
    """Returns a point's columns from "runs" on, and how many runs each measure's mean rests on."""
    measures = [(measure_name(s, r), s, _REDUCTIONS[r]) for s in stats for r in plan.summary]
    values: dict[str, array.array[float]] = collections.defaultdict(lambda: array.array("d"))
    met_steps = array.array("d")
    for outcome in outcomes:
        met_steps.append(outcome.samples["step"][-1] if outcome.until_met else math.inf)
        for name, stat, reduce in measures:
            values[name].append(reduce(outcome.samples[stat]))

    row: dict[str, float] = {"runs": len(met_steps)}
    if plan.until:
        row |= _time_to_condition(np.array(met_steps), plan.confidence)
    counts = {name: len(it) - sum(map(math.isnan, it)) for name, it in values.items()}
    for name, of_runs in values.items():
        row |= _estimate(name, np.array(of_runs), plan.confidence)
        if plan.confidence:
            row[f"{name}_runs"] = counts[name]
    return row, counts


def _time_to_condition(steps: Array, confidence: float | None) -> dict[str, float]:
    """A run that never met it counts as later than any. Leaving it out would favour the quick."""
    met, median = int(np.isfinite(steps).sum()), float(np.median(steps))
    return {
        "runs_met": met,
        f"{MET_STEP}_median": median if math.isfinite(median) else math.nan,
        **_estimate(MET_STEP, steps if met == len(steps) else np.empty(0), confidence),
    }


def _estimate(name: str, values: Array, confidence: float | None) -> dict[str, float]:
    known = values[~np.isnan(values)]
    count = len(known)
    mean = float(known.sum() / count) if count else math.nan
    deviation = float(known.std(ddof=1)) if count > 1 else math.nan
    columns = {f"{name}_mean": mean, f"{name}_sd": deviation}
    if confidence:
        from scipy.special import stdtrit

        t = float(stdtrit(count - 1, (1 + confidence) / 2)) if count > 1 else math.nan
        margin = t * deviation / math.sqrt(count or 1)
        columns |= {f"{name}_ci_low": mean - margin, f"{name}_ci_high": mean + margin}
    return columns
