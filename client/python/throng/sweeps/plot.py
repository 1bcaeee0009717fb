"""Plots a sweep's summary. It uses no pyplot, so it needs no display and leaves no window open."""

import io
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import matplotlib
import numpy as np
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm, Normalize
from matplotlib.figure import Figure
from matplotlib.transforms import ScaledTranslation

from throng.arrays import Array
from throng.names import bare_name
from throng.sweeps.plan import Plan, Range
from throng.sweeps.summary import MET_STEP
from throng.v1 import model_pb2

Row = dict[str, Any]

_MOST_LINES = 8
_INCHES_BETWEEN_BARS = 0.08
_MARKERS = "osD^vP<X"
# Names and units come from a model's author, and a '$' in one is not TeX.
_STYLE = {"text.parse_math": False, "axes.spines.top": False, "axes.spines.right": False}


class InlineFigure(Figure):
    """Shows in Jupyter even if pyplot has never been imported."""

    def _repr_png_(self) -> bytes:
        picture = io.BytesIO()
        self.savefig(picture, format="png")
        return picture.getvalue()


@dataclass(frozen=True)
class Variable:
    """A column of the summary to plot against, or the start of a stat's columns."""

    column: str
    label: str
    numeric: bool = True
    log: bool = False

    def of(self, rows: Sequence[Row]) -> list[Any]:
        return [row[self.column] if self.numeric else _text(row[self.column]) for row in rows]


def plot_summary(
    plan: Plan,
    model: model_pb2.Model,
    rows: list[Row],
    columns: dict[str, str],
    stats: Sequence[str],
) -> Figure:
    """`columns` has the summary's column for each varied parameter."""
    variables = [_variable(plan, model, rows, key, column) for key, column in columns.items()]
    x, *others = variables or [Variable("point", "point", numeric=False)]
    # Parameters of `points` that vary together need only one of their names.
    others = [
        it
        for index, it in enumerate(others)
        if plan.random
        or _count_settings(rows, [x, *others[:index], it])
        > _count_settings(rows, [x, *others[:index]])
    ]
    across = min(max(len(stats), 1), 2 if len(stats) == 4 else 3)
    down = max(math.ceil(len(stats) / across), 1)
    with matplotlib.rc_context(_STYLE):  # type: ignore[arg-type]
        size = (1.8 + 4.4 * across, 0.6 + 3.6 * down)
        figure = InlineFigure(figsize=size, dpi=130, layout="constrained")
        for index, stat in enumerate(stats):
            axes = figure.add_subplot(down, across, index + 1)
            timed = plan.until and stat == MET_STEP
            measure = Variable(stat, f"step at which {plan.until}" if timed else stat)
            _draw_panel(axes, rows, measure, x, others, scattered=bool(plan.random))
            axes.set(xlabel=x.label, **({"xscale": "log"} if x.log else {}))
            if index == 0 and len(axes.containers) > 1:
                title = ", ".join(it.column for it in others)
                axes.legend(title=title, frameon=False, fontsize="small")
        spread = f"and {100 * plan.confidence:g}% interval" if plan.confidence else "± s.d."
        runs = f"mean {spread} of {plan.replicates} runs" if plan.replicates > 1 else "one run"
        figure.suptitle(f"{model.title or model.name}: {runs} for each point")
        if x.log or any(it.log for it in others):
            _plain_log_labels(figure)
    return figure


def _variable(
    plan: Plan, model: model_pb2.Model, rows: list[Row], key: str, column: str
) -> Variable:
    unit = next((it.unit for it in model.parameters if it.name == bare_name(key)), "")
    axis = {**plan.grid, **plan.random}.get(key)
    return Variable(
        column,
        f"{key} ({unit})" if unit else key,
        numeric=all(type(row[column]) in (int, float) for row in rows),
        log=isinstance(axis, Range) and axis.log,
    )


def _count_settings(rows: list[Row], variables: list[Variable]) -> int:
    return len({tuple(row[it.column] for it in variables) for row in rows})


def _draw_panel(
    axes: Axes,
    rows: list[Row],
    stat: Variable,
    x: Variable,
    others: list[Variable],
    *,
    scattered: bool,
) -> None:
    lines: dict[str, list[Row]] = {}
    for row in rows:
        lines.setdefault(", ".join(_text(row[it.column]) for it in others), []).append(row)
        if len(lines) > _MOST_LINES:
            break
    if len(lines) <= _MOST_LINES:
        _draw_lines(axes, lines, stat, x, joined=x.numeric and not scattered)
    elif len(others) == 1 and x.numeric and others[0].numeric and not scattered:
        _draw_map(axes, rows, stat, x, others[0])
    else:
        _draw_dots(axes, rows, stat, x, next((it for it in others if it.numeric), None))


def _draw_lines(
    axes: Axes, lines: dict[str, list[Row]], stat: Variable, x: Variable, *, joined: bool
) -> None:
    for index, (label, rows) in enumerate(lines.items()):
        # Categories have room to set their error bars side by side.
        aside = 0 if x.numeric else (index - (len(lines) - 1) / 2) * _INCHES_BETWEEN_BARS
        shift = ScaledTranslation(aside, 0, axes.figure.dpi_scale_trans)
        ordered = sorted(rows, key=lambda row: row[x.column]) if x.numeric else rows
        bars = axes.errorbar(
            x.of(ordered),
            [row[f"{stat.column}_mean"] for row in ordered],
            _spreads(ordered, stat),
            label=label,
            marker=_MARKERS[index],
            markersize=4,
            linestyle="-" if joined else "",
            linewidth=1.2,
        )
        for part in bars.get_children():
            part.set_transform(axes.transData + shift)
    axes.set_ylabel(stat.label)
    axes.grid(alpha=0.25)
    if not x.numeric:
        axes.margins(x=0.2)


def _draw_map(axes: Axes, rows: list[Row], stat: Variable, x: Variable, y: Variable) -> None:
    xs, across = np.unique(x.of(rows), return_inverse=True)
    ys, down = np.unique(y.of(rows), return_inverse=True)
    means = np.full((len(ys), len(xs)), np.nan)
    means[down, across] = [row[f"{stat.column}_mean"] for row in rows]
    mesh = axes.pcolormesh(_edges(xs, log=x.log), _edges(ys, log=y.log), means)
    axes.set(ylabel=y.label, yscale="log" if y.log else "linear")
    axes.figure.colorbar(mesh, ax=axes, label=f"mean {stat.label}")


def _draw_dots(
    axes: Axes, rows: list[Row], stat: Variable, x: Variable, hue: Variable | None
) -> None:
    means = [row[f"{stat.column}_mean"] for row in rows]
    spreads = _spreads(rows, stat)
    axes.errorbar(x.of(rows), means, spreads, linestyle="", color="0.7", linewidth=0.8, zorder=1)
    if hue:
        norm = LogNorm() if hue.log else Normalize()
        dots = axes.scatter(x.of(rows), means, s=16, c=hue.of(rows), norm=norm)
        axes.figure.colorbar(dots, ax=axes, label=hue.label)
    else:
        axes.scatter(x.of(rows), means, s=16)
    axes.set_ylabel(stat.label)
    axes.grid(alpha=0.25)


def _spreads(rows: list[Row], stat: Variable) -> Array | None:
    """Returns how far each error bar reaches from its mean, or None if no point has one."""
    mean, high = f"{stat.column}_mean", f"{stat.column}_ci_high"
    spreads = np.array(
        [it[high] - it[mean] if high in it else it[f"{stat.column}_sd"] for it in rows]
    )
    return None if np.isnan(spreads).all() else np.nan_to_num(spreads)


def _edges(centres: Array, *, log: bool) -> Array:
    """Returns the borders of cells round some sorted values."""
    at = np.log(centres) if log else centres
    gaps = np.diff(at) if len(at) > 1 else np.ones(1)
    edges: Array = np.concatenate(
        [at[:1] - gaps[0] / 2, at + np.append(gaps, gaps[-1])[: len(at)] / 2]
    )
    return np.exp(edges) if log else edges


def _plain_log_labels(figure: Figure) -> None:
    """The usual labels of a logarithmic axis are TeX, which is off."""
    for axes in figure.axes:
        for axis in (axes.xaxis, axes.yaxis):
            if axis.get_scale() == "log":
                low, high = axis.get_view_interval()
                steps = (1.0,) if high > 1000 * low else (1.0, 2.0, 5.0)
                axis.set_major_locator(ticker.LogLocator(subs=steps))
                axis.set_major_formatter("{x:g}")
                axis.set_minor_formatter(ticker.NullFormatter())


def _text(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)
