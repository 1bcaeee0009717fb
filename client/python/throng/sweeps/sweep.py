"""Runs a sweep from its plan to its files."""

import contextlib
import json
from typing import TYPE_CHECKING

from throng import optional, partial
from throng.client import Client
from throng.errors import InvalidInputError, ThrongError, UnavailableError
from throng.files import PathLike
from throng.interruption import Shield, unwinding
from throng.progress import progress_bar
from throng.sweeps.design import Run
from throng.sweeps.journal import Journal
from throng.sweeps.outputs import (
    check_outputs,
    find_outputs,
    keep_partial_outputs,
    spare_inputs,
    write_outputs,
)
from throng.sweeps.plan import Plan
from throng.sweeps.plan_file import read_plan
from throng.sweeps.preparation import Prepared, prepare
from throng.sweeps.results import SweepResults
from throng.sweeps.servers import OneServer, ServerChoice, Servers
from throng.sweeps.tasks import Failure, Outcome

if TYPE_CHECKING:
    import distributed

_SCHEDULER_TIMEOUT_SECONDS = 20


class SweepError(ThrongError):
    """Some runs failed. The others were done and written, and are in `results`."""

    results: SweepResults


def sweep(
    plan: Plan | PathLike,
    server: Client | str | None = None,
    *,
    scheduler: "distributed.Client | str | None" = None,
    device: str | None = None,
    allow_unencrypted_token: bool = False,
    fresh: bool = False,
    progress: bool | None = None,
) -> SweepResults:
    """Does every run of a plan. With an `output`, it writes its files, and resumes if run again.

    If anything cuts it short, Ctrl-C included, the exception's `partial` has the finished runs, and
    so has NAME.partial.EXT.

    Args:
        plan: A plan, or the path of a plan file.
        server: A client or an address. By default THRONG_SERVER, or else a private server. With a
            scheduler, each worker resolves this for itself, with its own environment.
        scheduler: A Dask client, or the address of a scheduler, whose workers are to do the runs.
        device: That of a private server, as for `local`.
        allow_unencrypted_token: As for `connect`.
        fresh: Whether to forget the runs that were done before.
        progress: Whether to show a bar. By default, on a terminal and in Jupyter.
    """
    plan = plan if isinstance(plan, Plan) else read_plan(plan)
    outputs = find_outputs(plan)
    if outputs:
        check_outputs(plan, outputs)

    with unwinding(), contextlib.ExitStack() as stack:
        address = server.address if isinstance(server, Client) else server
        choice = ServerChoice(address, device, allow_unencrypted_token)
        client = server if isinstance(server, Client) else None
        servers = _open_servers(stack, choice, client, scheduler)
        prepared = prepare(plan, servers)
        if outputs:
            spare_inputs(plan, prepared.experiment.setup, outputs)
        journal = Journal(outputs.journal if outputs else None)
        stack.callback(journal.close)
        if fresh:
            journal.clear()
        outcomes: dict[int, Outcome] = {}
        written = False
        try:
            failures = _do_runs(prepared, servers, journal, progress, outcomes)
            results = _gather(plan, prepared, outcomes)
            with Shield():
                written = True
                if outputs and results:
                    write_outputs(results, outputs)
        except BaseException as cut:
            with Shield():
                results = _gather(plan, prepared, outcomes)
                partial.attach(cut, results)
                if outputs and results and not written:
                    keep_partial_outputs(results, outputs, cut)
            raise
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


def _open_servers(
    stack: contextlib.ExitStack,
    server: ServerChoice,
    client: Client | None,
    scheduler: "distributed.Client | str | None",
) -> Servers:
    if scheduler is None:
        if client:
            server.refuse_device(client.address)
        return OneServer(client or stack.enter_context(server.open()))

    if client:
        raise InvalidInputError("Dask's workers make their own clients, so give only an address")
    optional.require("distributed", "a sweep with a scheduler")
    import asyncio

    import distributed

    from throng.sweeps.cluster import Cluster

    if isinstance(scheduler, str):
        try:
            scheduler = stack.enter_context(
                distributed.Client(
                    scheduler, timeout=_SCHEDULER_TIMEOUT_SECONDS, set_as_default=False
                )
            )
        # Dask reports missing or mismatched TLS settings with the last two.
        except (OSError, asyncio.TimeoutError, ValueError, TypeError, RuntimeError) as error:
            raise UnavailableError(f"cannot reach a Dask scheduler: {error}") from None
    assert isinstance(scheduler, distributed.Client)
    return Cluster(scheduler, server)


def _do_runs(
    prepared: Prepared,
    servers: Servers,
    journal: Journal,
    progress: bool | None,
    outcomes: dict[int, Outcome],
) -> list[tuple[Run, Failure]]:
    """Puts the runs that are finished, now or earlier, into `outcomes`. Returns those that fail."""
    fingerprint, runs = prepared.experiment.fingerprint(), prepared.runs
    outcomes |= {run.index: it for run in runs if (it := journal.find(fingerprint, run))}
    missing = [run for run in runs if run.index not in outcomes]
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
    return failures


def _gather(plan: Plan, prepared: Prepared, outcomes: dict[int, Outcome]) -> SweepResults:
    finished = [(prepared.runs[index], outcomes[index]) for index in sorted(outcomes)]
    return SweepResults(plan, prepared.model, finished)
