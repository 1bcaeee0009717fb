"""Which files a sweep writes, the checks on them before its first run, and their writing."""

import dataclasses
import importlib.util
from pathlib import Path

from throng import optional, partial
from throng.endings import split_ending
from throng.errors import add_note, warn
from throng.files import as_path, check_writable
from throng.sweeps.plan import POINTS_FILE, Plan, refusal
from throng.sweeps.preparation import Prepared
from throng.sweeps.results import SweepResults
from throng.sweeps.tables import TABLE_ENDINGS, write_table


@dataclasses.dataclass(frozen=True)
class Outputs:
    """The files of a sweep."""

    table: Path
    summary: Path
    journal: Path
    plot: Path | None
    sheet: Path | None


def find_outputs(plan: Plan) -> Outputs | None:
    if plan.output is None:
        return None
    table = as_path(plan.output)
    stem, ending = split_ending(table)
    if ending.lower() not in TABLE_ENDINGS:
        valid = " or ".join(TABLE_ENDINGS)
        raise refusal(plan.origins, "output", f"the output {table} must end in {valid}")
    plots = importlib.util.find_spec("matplotlib") if plan.plot is None else plan.plot
    plot = table.with_name(f"{stem}.plot.png") if plots else None
    summary = table.with_name(f"{stem}.summary{ending.lower()}")
    sheet = table.with_name(f"{stem}.sheet.png") if plan.contact_sheet else None
    return Outputs(table, summary, table.with_name(f"{stem}.journal"), plot, sheet)


def check_outputs(plan: Plan, outputs: Outputs) -> None:
    for path in filter(None, dataclasses.astuple(outputs)):
        check_writable(path)
    if plan.contact_sheet:
        optional.require("matplotlib", "a contact sheet")
    if plan.plot:
        optional.require("matplotlib", "a plot")
    elif plan.plot is None and not outputs.plot:
        warn("there will be no plot, because matplotlib is not installed")


def spare_inputs(plan: Plan, prepared: Prepared, outputs: Outputs) -> None:
    inputs = {it.path: "the scene" for it in prepared.job.ensemble.setup.files.values()}
    inputs |= {it.path: "the plan" for it in prepared.catalogue.files.values()}
    if points := plan.origins.get(POINTS_FILE):
        inputs[points] = "the plan"
    tables = (outputs.table, outputs.summary)
    for path in filter(Path.exists, (*tables, *map(partial.partial_path, tables))):
        for source, user in inputs.items():
            if Path(source).exists() and path.samefile(source):
                raise refusal(plan.origins, "output", f"the output {path} is an input of {user}")


def write_outputs(results: SweepResults, outputs: Outputs) -> None:
    """Writes every file that can be written, and then raises the first error."""
    writers = [
        (outputs.table, results.save_table),
        (outputs.summary, results.save_summary),
        *([(outputs.plot, results.save_plot)] if outputs.plot else []),
        *([(outputs.sheet, results.save_contact_sheet)] if outputs.sheet else []),
    ]
    failures = []
    for path, write in writers:
        try:
            write(path)
            if path in (outputs.table, outputs.summary):
                partial.partial_path(path).unlink(missing_ok=True)
        except Exception as failure:
            failures.append(failure)
    if failures:
        for later in failures[1:]:
            add_note(failures[0], f"Another file failed too: {later}")
        raise failures[0]


def keep_partial_outputs(results: SweepResults, outputs: Outputs, error: BaseException) -> None:
    for what, path, rows in (
        ("The table so far", outputs.table, results.rows()),
        ("The summary so far", outputs.summary, results.summary_rows()),
    ):
        kept = partial.partial_path(path)
        with partial.keeping(error, what, kept):
            write_table(kept, rows, like=path)
