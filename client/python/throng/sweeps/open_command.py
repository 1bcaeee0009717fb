"""throng-sweep --open, which shows one run of a sweep in a viewer."""

import argparse
import contextlib
import json
import secrets
import sys

from throng.client import Client
from throng.errors import InvalidInputError, ThrongError
from throng.sweeps.journal import Journal
from throng.sweeps.outputs import Outputs, find_outputs
from throng.sweeps.plan import Plan
from throng.sweeps.reopening import LastRow, read_last_row, refuse_failed, reopen
from throng.sweeps.servers import ServerChoice
from throng.sweeps.viewers import open_viewer

# A laptop may sleep with the viewer open.
_LEASE_SECONDS = 24 * 3600


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("looking at one run").add_argument
    add("--open", metavar="RUN", type=int, help="show that run of the table in a viewer")
    add("--step", metavar="N", type=int, help="the step to show; by default the run's last")
    add("--browser", action="store_true", help="use the browser viewer, even on a desktop")
    add("--listen", metavar="HOST:PORT", help="where it listens; by default 127.0.0.1:7466")


def check_options(parser: argparse.ArgumentParser, arguments: argparse.Namespace) -> None:
    if arguments.open is None:
        if arguments.step is not None or arguments.browser or arguments.listen:
            parser.error("--step, --browser and --listen require --open")
    elif arguments.scheduler or arguments.fresh:
        parser.error("--open does no sweep, so it takes neither --scheduler nor --fresh")


def show_run(plan: Plan, server: Client | str | None, arguments: argparse.Namespace) -> None:
    """Returns when the viewer is closed, or at Ctrl-C, and deletes the simulation."""
    outputs = find_outputs(plan)
    assert outputs
    row = _find_row(outputs, arguments.open)
    with contextlib.ExitStack() as stack:
        address = server.address if isinstance(server, Client) else server
        choice = ServerChoice(address, arguments.device, arguments.allow_unencrypted_token)
        if isinstance(server, Client):
            choice.refuse_device(server.address)
        client = server if isinstance(server, Client) else stack.enter_context(choice.open())
        name = f"run-{row.run}-{secrets.token_hex(2)}"
        simulation = reopen(client, plan, row, arguments.step, name=name, lease=_LEASE_SECONDS)
        now = stack.enter_context(simulation).status(hash=True)
        access, browser = _access(arguments), arguments.browser
        viewer = stack.enter_context(
            open_viewer(client.address, name, access, browser=browser, listen=arguments.listen)
        )
        facts = {"run": row.run, "seed": now.seed, "step": now.step, "hash": now.hash}
        facts |= {"server": client.address, "name": name, "url": viewer.url}
        with contextlib.suppress(KeyboardInterrupt):
            lines = (f"{key:8} {value}" for key, value in facts.items() if value is not None)
            print(json.dumps(facts) if arguments.json else "\n".join(lines), flush=True)
            print(f"throng-sweep: {viewer.advice}", file=sys.stderr)
            viewer.wait()


def _find_row(outputs: Outputs, run: int) -> LastRow:
    try:
        return read_last_row(outputs.table, run)
    except InvalidInputError:
        failures = {}
        if outputs.journal.exists():
            # A sweep may be using it.
            with (
                contextlib.suppress(ThrongError),
                contextlib.closing(Journal(outputs.journal)) as journal,
            ):
                failures = journal.failures()
        refuse_failed(run, failures)
        raise


def _access(arguments: argparse.Namespace) -> list[str]:
    files = {"--token-file": arguments.token_file, "--tls-ca": arguments.tls_ca}
    options = [f"{option}={path}" for option, path in files.items() if path]
    return options + ["--allow-unencrypted-token"] * arguments.allow_unencrypted_token
