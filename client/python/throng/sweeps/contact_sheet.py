"""A sweep's contact sheet: which runs it wants pictures of, and what it makes of them."""

import math
import operator
from collections.abc import Container, Iterable, Sequence
from typing import TYPE_CHECKING

from throng import optional
from throng.ensembles import Outcome
from throng.sweeps.design import Design, Run
from throng.sweeps.plan import Plan, varied
from throng.sweeps.sheet_layout import Point, lay_out, tiles_of
from throng.v1.view_pb2 import View

if TYPE_CHECKING:
    import PIL.Image

# The same for any number of points, so that the journal's pictures still serve when a plan grows.
_PIXELS = 360 * 360
_MOST_PROPORTION = 3


class ContactSheet:
    """It is laid out before the first run, so that only the `points` on it are drawn."""

    def __init__(self, plan: Plan, design: Design) -> None:
        self._plan = plan
        points = [run.values for run in design.runs(range(0, len(design), plan.replicates))]
        self._count = len(points)
        self._blocks = lay_out(points, list(varied(plan)))
        self.points = {tile.point for tile in tiles_of(self._blocks)}
        self._values = [points[it] for it in sorted(self.points)]
        self.shape_tiles([])

    def extreme_points(self) -> list[Point]:
        """Returns the first on the sheet, and those at both ends of each number that varies."""
        found = self._values[:1]
        for key in varied(self._plan):
            if having := [it for it in self._values if isinstance(it.get(key), float)]:
                found += [end(having, key=operator.itemgetter(key)) for end in (min, max)]
        return [it for index, it in enumerate(found) if it not in found[:index]]

    def shape_tiles(self, world_sizes: Iterable[Sequence[float]]) -> None:
        """Makes them midway between the widest of these worlds and the tallest."""
        proportions = [it[0] / it[1] for it in world_sizes if len(it) == 2] or [4 / 3]
        proportion = math.sqrt(min(proportions) * max(proportions))
        stretch = min(max(proportion, 1 / _MOST_PROPORTION), _MOST_PROPORTION)
        self._size = (round(math.sqrt(_PIXELS * stretch)), round(math.sqrt(_PIXELS / stretch)))

    @property
    def view(self) -> View:
        return View(width=self._size[0], height=self._size[1])

    def draw(
        self, title: str, finished: Iterable[tuple[Run, Outcome]], failed: Container[int]
    ) -> "PIL.Image.Image":
        """`failed` has the indices of runs."""
        optional.require("matplotlib", "a contact sheet")
        from throng.sweeps.sheet_painting import Shot, paint_sheet

        plan = self._plan
        shots = {}
        for point in self.points:
            index = point * plan.replicates
            shots[point] = Shot(None, f"run {index}", "failed" if index in failed else "not done")
        ending = f"until {plan.until}" if plan.until else ""
        for run, outcome in finished:
            if run.replicate or run.point not in self.points:
                continue
            note, step = f"run {run.index}", outcome.samples["step"][-1]
            if plan.until:
                note += f", step {step}" if outcome.until_met else ", not met"
            ending = ending or f"at step {step}"
            shots[run.point] = Shot(outcome.picture, note, "no picture")
        what = "The first run" if plan.replicates > 1 else "The state"
        shown = len(self.points)
        points = "each point" if shown == self._count else f"{shown} of {self._count:,} points"
        subtitle = ", ".join(filter(None, [f"{what} of {points}", ending]))
        return paint_sheet(title, subtitle, self._blocks, shots, self._size)
