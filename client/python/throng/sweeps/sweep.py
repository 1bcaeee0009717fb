"""Runs a sweep from its plan to its files."""

import contextlib
import itertools
import json
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from throng import optional, partial
from throng.client import Client
from throng.ensembles import Failure, News
from throng.errors import InvalidInputError, ThrongError, UnavailableError, warn
from throng.files import PathLike
from throng.interruption import Shield, unwinding
from throng.progress import progress_bar
from throng.sweeps.basis import Basis
from throng.sweeps.design import Run
from throng.sweeps.finished import FinishedRuns
from throng.sweeps.journal import Journal, Key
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
from throng.sweeps.records import Record
from throng.sweeps.results import SweepResults
from throng.sweeps.servers import OneServer, ServerChoice, Servers

if TYPE_CHECKING:
    import distributed

_SCHEDULER_TIMEOUT_SECONDS = 20


class SweepError(ThrongError):
    """Some runs failed. The others were done and written, and are in `results`."""

    results: SweepResults


@dataclass
class _Failures:
    """Reasons, by the index of the run."""

    runs: dict[int, str] = field(default_factory=dict)
    pictures: dict[int, str] = field(default_factory=dict)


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
            spare_inputs(plan, prepared, outputs)
        journal = Journal(outputs.journal if outputs else None)
        stack.callback(journal.close)
        if fresh:
            journal.clear()
        results, written, failures = None, False, _Failures()
        try:
            _do_runs(prepared, servers, journal, failures, progress)
            journal.replace_failures(failures.runs)
            results = _gather(plan, prepared, journal, failures)
            with Shield():
                written = True
                if outputs and results:
                    write_outputs(results, outputs)
        except BaseException as cut:
            # A journal that cannot be read must not hide what cut the sweep short.
            with Shield(), contextlib.suppress(ThrongError):
                results = results or _gather(plan, prepared, journal, failures)
                partial.attach(cut, results)
                if outputs and results and not written:
                    keep_partial_outputs(results, outputs, cut)
            raise
    if failures.pictures:
        warn(
            f"{len(failures.pictures)} of the contact sheet's pictures could not be drawn, which "
            f"costs no results, and the next sweep tries again; "
            f"{_first(prepared, failures.pictures)}"
        )
    if failures.runs:
        error = SweepError(
            f"{len(failures.runs)} of {len(prepared.design)} runs failed, and are not in the "
            f"table; {_first(prepared, failures.runs)}"
        )
        error.results = results
        raise error
    return results


def _first(prepared: Prepared, reasons: dict[int, str]) -> str:
    [run] = prepared.design.runs([min(reasons)])
    setting = "".join(
        f", {key}={json.dumps(it).removesuffix('.0')}" for key, it in run.values.items()
    )
    return f"the first was run {run.index}{setting}: {reasons[run.index]}"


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
    failures: _Failures,
    progress: bool | None,
) -> None:
    """Does the runs that the journal lacks, and adds them to it."""
    design, catalogue, ensemble = prepared.design, prepared.catalogue, prepared.job.ensemble
    lacking = bytes(not journal.has(catalogue.key(run)) for run in design)
    _explain_repeats(prepared, journal, lacking)
    runs = design.runs(itertools.compress(itertools.count(), lacking))
    members = ((run.index, catalogue.member(run)) for run in runs)
    count = sum(lacking)
    steps = ended = shown = 0
    with (
        progress_bar(progress, "run", len(design), len(design) - count) as advance,
        contextlib.closing(servers.perform(prepared.job, members, count)) as feed,
    ):
        for news in feed:
            with Shield():
                journal.add(_records(prepared, journal, news, failures))
            # Runs that are stepped together also end together, so their steps move the bar.
            steps, ended = steps + news.steps, ended + len(news.ended)
            done = min(max(ended, steps // (ensemble.warmup + ensemble.steps or 1)), count)
            advance(done - shown)
            shown = done


def _explain_repeats(prepared: Prepared, journal: Journal, lacking: bytes) -> None:
    """Warns if runs that the journal has do not count. `lacking` has a flag for each run."""
    basis = prepared.catalogue.basis
    earlier = journal.replace_basis(basis)
    if not any(lacking) or not (held := len(journal)):
        return

    def is_repeat(run: Run, of: Basis) -> bool:
        return journal.has(Key(of.key(run))) and not journal.has(Key(basis.key(run)))

    total = len(lacking)
    changes = basis.changes_since(earlier) if earlier else []
    if earlier and changes and (count := sum(is_repeat(it, earlier) for it in prepared.design)):
        warn(
            f"{count} of {total} runs are done again, after a change to {' and to '.join(changes)}"
        )
    elif all(lacking) and not any(journal.has(Key(basis.key(it))) for it in prepared.design):
        why = (
            "have other seeds, values or settings"
            if earlier
            else "are from an earlier release of Throng, whose results may differ"
        )
        warn(f"{total} of {total} runs are done anew, because the journal's {held} {why}")


def _records(
    prepared: Prepared, journal: Journal, news: News, failures: _Failures
) -> Iterator[tuple[Key, Record]]:
    runs = prepared.design.runs(index for index, _ in news.ended)
    for run, (_, result) in zip(runs, news.ended, strict=True):
        key = prepared.catalogue.key(run)
        if isinstance(result, Failure):
            # One that the journal has was done again only for its picture.
            reasons = failures.pictures if journal.find(key) else failures.runs
            reasons[run.index] = sys.intern(result.reason)
            continue
        if result.picture_failure:
            failures.pictures[run.index] = result.picture_failure
        yield key, Record.of(result)


def _gather(plan: Plan, prepared: Prepared, journal: Journal, failures: _Failures) -> SweepResults:
    design, key = prepared.design, prepared.catalogue.key
    records = ((run.index, record) for run in design if (record := journal.find(key(run))))
    model = prepared.job.ensemble.model
    return SweepResults(plan, model, FinishedRuns(design, records), failures.runs, prepared.sheet)
