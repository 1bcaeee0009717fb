"""Runs a sweep from its plan to its files."""

import contextlib
import dataclasses
import importlib.util
import json
import os
from pathlib import Path
from typing import TYPE_CHECKING

from throng import optional
from throng.client import Client, connect, local
from throng.errors import InvalidInputError, ThrongError, UnavailableError, warn
from throng.files import PathLike, as_path, check_writable
from throng.progress import progress_bar
from throng.sweeps.design import Run
from throng.sweeps.journal import Journal
from throng.sweeps.plan import Plan, refusal
from throng.sweeps.plan_file import read_plan
from throng.sweeps.preparation import Prepared, prepare
from throng.sweeps.results import SweepResults
from throng.sweeps.servers import OneServer, Servers
from throng.sweeps.tasks import Failure, Outcome

if TYPE_CHECKING:
    import distributed

_SCHEDULER_TIMEOUT_SECONDS = 20


class SweepError(ThrongError):
    """Some runs failed. The others were done and written, and are in `results`."""

    results: SweepResults


@dataclasses.dataclass(frozen=True)
class Outputs:
    """The files of a sweep."""

    table: Path
    summary: Path
    journal: Path
    plot: Path | None


def sweep(
    plan: Plan | PathLike,
    server: Client | str | None = None,
    *,
    scheduler: "distributed.Client | str | None" = None,
    fresh: bool = False,
    progress: bool | None = None,
) -> SweepResults:
    """Does every run of a plan. With an `output`, it writes its files, and resumes if run again.

    Args:
        plan: A plan, or the path of a plan file.
        server: A client or an address. By default THRONG_SERVER, or else a private server. With a
            scheduler, each worker resolves this for itself, with its own environment.
        scheduler: A Dask client, or the address of a scheduler, whose workers are to do the runs.
        fresh: Whether to forget the runs that were done before.
        progress: Whether to show a bar. By default, on a terminal and in Jupyter.
    """
    plan = plan if isinstance(plan, Plan) else read_plan(plan)
    outputs = find_outputs(plan)
    if outputs:
        for path in filter(None, dataclasses.astuple(outputs)):
            check_writable(path)
        if plan.plot:
            optional.require("matplotlib", "a plot")
        elif plan.plot is None and not outputs.plot:
            warn("there will be no plot, because matplotlib is not installed")

    with contextlib.ExitStack() as stack:
        servers = _open_servers(stack, server, scheduler)
        prepared = prepare(plan, servers)
        if outputs:
            _spare_inputs(plan, prepared, outputs)
        journal = Journal(outputs.journal if outputs else None)
        stack.callback(journal.close)
        if fresh:
            journal.clear()
        finished, failures = _do_runs(prepared, servers, journal, progress)

        results = SweepResults(plan, prepared.model, finished)
        if outputs and results:
            results.save_table(outputs.table)
            results.save_summary(outputs.summary)
            if outputs.plot:
                results.save_plot(outputs.plot)
    if failures:
        run, failure = min(failures, key=lambda pair: pair[0].index)
        setting = "".join(
            f", {key}={json.dumps(it).removesuffix('.0')}" for key, it in run.values.items()
        )
        error = SweepError(
            f"{len(failures)} of {len(prepared.runs)} runs failed, and are not in the table; "
            f"the first was run {run.index}{setting}: {failure.reason}"
        )
        error.results = results
        raise error
    return results


def find_outputs(plan: Plan) -> Outputs | None:
    if plan.output is None:
        return None
    table = as_path(plan.output)
    if table.suffix.lower() != ".csv":
        raise refusal(plan.origins, "output", f"the output {table} must end in .csv")
    plots = importlib.util.find_spec("matplotlib") if plan.plot is None else plan.plot
    plot = table.with_suffix(".plot.png") if plots else None
    return Outputs(table, table.with_suffix(".summary.csv"), table.with_suffix(".journal"), plot)


def _spare_inputs(plan: Plan, prepared: Prepared, outputs: Outputs) -> None:
    inputs = {file.path.resolve() for file in prepared.experiment.setup.files.values()}
    for path in (outputs.table, outputs.summary):
        if path.resolve() in inputs:
            raise refusal(plan.origins, "output", f"the output {path} is an input of the scene")


def _open_servers(
    stack: contextlib.ExitStack,
    server: Client | str | None,
    scheduler: "distributed.Client | str | None",
) -> Servers:
    if scheduler is None:
        if isinstance(server, Client):
            return OneServer(server)
        address = server or os.environ.get("THRONG_SERVER")
        return OneServer(stack.enter_context(connect(address) if address else local()))

    if isinstance(server, Client):
        raise InvalidInputError("Dask's workers make their own clients, so give only an address")
    optional.require("distributed", "a sweep with a scheduler")
    import distributed

    from throng.sweeps.cluster import Cluster

    if isinstance(scheduler, str):
        try:
            scheduler = stack.enter_context(
                distributed.Client(
                    scheduler, timeout=_SCHEDULER_TIMEOUT_SECONDS, set_as_default=False
                )
            )
        except (OSError, ValueError) as error:
            raise UnavailableError(f"cannot reach a Dask scheduler: {error}") from None
    assert isinstance(scheduler, distributed.Client)
    return Cluster(scheduler, server)


def _do_runs(
    prepared: Prepared, servers: Servers, journal: Journal, progress: bool | None
) -> tuple[list[tuple[Run, Outcome]], list[tuple[Run, Failure]]]:
    """Returns the runs that are finished, now or earlier, in order; and those that failed."""
    fingerprint, runs = prepared.experiment.fingerprint(), prepared.runs
    outcomes = [journal.find(fingerprint, run) for run in runs]
    missing = [run for run in runs if outcomes[run.index] is None]
    failures = []
    with (
        progress_bar(progress, "run", len(runs), len(runs) - len(missing)) as advance,
        contextlib.closing(servers.map(prepared.experiment.perform, missing)) as attempts,
    ):
        for run, result in attempts:
            if isinstance(result, Failure):
                failures.append((run, result))
            else:
                journal.add(fingerprint, run, result)
                outcomes[run.index] = result
            advance()
    return [(run, it) for run, it in zip(runs, outcomes, strict=True) if it], failures
