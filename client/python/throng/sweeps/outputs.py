"""Which files a sweep writes, and the checks on them before its first run."""

import dataclasses
import importlib.util
from pathlib import Path

from throng import optional
from throng.errors import warn
from throng.files import as_path, check_writable
from throng.scenes import Setup
from throng.sweeps.plan import Plan, refusal


@dataclasses.dataclass(frozen=True)
class Outputs:
    """The files of a sweep."""

    table: Path
    summary: Path
    journal: Path
    plot: Path | None


def find_outputs(plan: Plan) -> Outputs | None:
    if plan.output is None:
        return None
    table = as_path(plan.output)
    if table.suffix.lower() != ".csv":
        raise refusal(plan.origins, "output", f"the output {table} must end in .csv")
    plots = importlib.util.find_spec("matplotlib") if plan.plot is None else plan.plot
    plot = table.with_suffix(".plot.png") if plots else None
    return Outputs(table, table.with_suffix(".summary.csv"), table.with_suffix(".journal"), plot)


def check_outputs(plan: Plan, outputs: Outputs) -> None:
    for path in filter(None, dataclasses.astuple(outputs)):
        check_writable(path)
    if plan.plot:
        optional.require("matplotlib", "a plot")
    elif plan.plot is None and not outputs.plot:
        warn("there will be no plot, because matplotlib is not installed")


def spare_inputs(plan: Plan, setup: Setup, outputs: Outputs) -> None:
    inputs = {file.path.resolve() for file in setup.files.values()}
    for path in (outputs.table, outputs.summary):
        if path.resolve() in inputs:
            raise refusal(plan.origins, "output", f"the output {path} is an input of the scene")
