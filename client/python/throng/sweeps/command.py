"""The program throng-sweep."""

import argparse
import contextlib
import dataclasses
import gc
import importlib
import io
import json
import logging
import os
import signal
import sys
import threading
import time
import warnings

import throng
from throng.sweeps import open_command
from throng.sweeps.outputs import find_outputs

_BAD_INPUT = 2
_SECONDS_TO_UNWIND = 15
_INTERRUPTED = "interrupted; finished runs are kept, and the same command without --fresh resumes"
_BAD_PATH = (FileNotFoundError, IsADirectoryError, NotADirectoryError, PermissionError)


def _end_on_signals() -> None:
    """Makes SIGINT and SIGTERM unwind the sweep, and end the process even if that gets stuck.

    gRPC is shielded from the exception, but Dask is not, and a frozen server holds up the clean-up.
    The journal and the leases can do without that.
    """
    interrupted = threading.Event()

    def interrupt(*_: object) -> None:
        interrupted.set()
        raise KeyboardInterrupt

    def repeat_if_swallowed(unraisable: "sys.UnraisableHookArgs") -> None:
        # An exception cannot leave a finaliser, or this hook.
        if unraisable.exc_type is KeyboardInterrupt:
            again = threading.Timer(0.05, signal.raise_signal, [signal.SIGTERM])
            again.daemon = True
            again.start()
        else:
            sys.__unraisablehook__(unraisable)

    def insist() -> None:
        interrupted.wait()
        time.sleep(_SECONDS_TO_UNWIND)
        os.write(2, f"throng-sweep: {_INTERRUPTED}\n".encode())
        os._exit(1)

    threading.Thread(target=insist, daemon=True).start()
    sys.unraisablehook = repeat_if_swallowed
    signal.signal(signal.SIGTERM, interrupt)
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, interrupt)


def main() -> int:
    parser = _parser()
    arguments = parser.parse_args()
    open_command.check_options(parser, arguments)
    _end_on_signals()
    # On Windows a pipe's encoding is a code page, which lacks most letters that a name may have.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    warnings.showwarning = lambda message, *_, **__: _say(f"warning: {message}")
    logging.basicConfig(format="throng-sweep: %(message)s")
    # Dask logs a traceback for each link that it loses. What that means for the sweep is raised.
    for name in ("distributed.client", "distributed.utils"):
        logging.getLogger(name).addFilter(lambda record: not record.exc_info)
    try:
        _run(arguments)
    except KeyboardInterrupt as error:
        _report(_INTERRUPTED if arguments.open is None else "interrupted", error)
    except throng.ThrongError as error:
        _report(str(error), error)
        if isinstance(error, throng.InvalidInputError | throng.LimitError):
            return _BAD_INPUT
    except OSError as error:
        _report(f"{error.filename}: {error.strerror}" if error.filename else str(error), error)
        if isinstance(error, _BAD_PATH):
            return _BAD_INPUT
    except ModuleNotFoundError as error:
        _say(str(error))
    else:
        return 0
    finally:
        # Python would search all of matplotlib for garbage several times as it exits.
        gc.freeze()
    return 1


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="throng-sweep",
        description="Runs a model over parameters and seeds, and writes a table, a summary and a "
        "plot. Run again, it does only the runs that are missing.",
    )
    add = parser.add_argument
    add("plan", metavar="PLAN.toml")
    add(
        "--output",
        metavar="F",
        help="the table, in place of the plan's output: .csv, .tsv, .csv.gz, .tsv.gz or .npz",
    )
    add("--server", metavar="ADDRESS", help="by default THRONG_SERVER, or else a private server")
    add("--token-file", metavar="F", help="holds the server's token; by default THRONG_TOKEN")
    add("--tls-ca", metavar="F", help="the PEM certificate to trust; by default THRONG_CA")
    add(
        "--allow-unencrypted-token",
        action="store_true",
        help="let the token leave this machine without TLS or ssh",
    )
    add("--device", metavar="CHOICE", help="that of a private server; by default THRONG_DEVICE")
    add(
        "--scheduler",
        metavar="ADDRESS",
        help="a Dask scheduler, each of whose workers has a server",
    )
    add("--fresh", action="store_true", help="forget the runs that were done before")
    add("--json", action="store_true", help="print the number of runs and the files as JSON")
    add("--version", action="version", version=throng.__version__)
    open_command.add_options(parser)
    return parser


def _run(arguments: argparse.Namespace) -> None:
    plan = throng.read_plan(arguments.plan)
    if arguments.output is not None:
        origins = {key: origin for key, origin in plan.origins.items() if key != "output"}
        plan = dataclasses.replace(plan, output=arguments.output, origins=origins)
    outputs = find_outputs(plan)
    assert outputs
    if outputs.plot and not arguments.scheduler:
        threading.Thread(target=_load_plotting).start()
    with contextlib.ExitStack() as stack:
        server, allowed = arguments.server, arguments.allow_unencrypted_token
        if arguments.token_file or arguments.tls_ca:
            if arguments.scheduler:
                raise throng.InvalidInputError(
                    "credentials are not sent through Dask: "
                    "set THRONG_TOKEN and THRONG_CA for each worker"
                )
            access = {"token_file": arguments.token_file, "ca": arguments.tls_ca}
            server = stack.enter_context(
                throng.connect(server, **access, allow_unencrypted_token=allowed)
            )
        if arguments.open is not None:
            open_command.show_run(plan, server, arguments)
            return
        results = throng.sweep(
            plan,
            server,
            scheduler=arguments.scheduler,
            device=arguments.device,
            allow_unencrypted_token=allowed,
            fresh=arguments.fresh,
        )

    files = {name: path and os.fspath(path) for name, path in dataclasses.asdict(outputs).items()}
    if arguments.json:
        print(json.dumps({"runs": len(results), **files}))
    else:
        for name, value in {"runs": len(results), **files}.items():
            if value:
                print(f"{name:8} {value}")


def _load_plotting() -> None:
    """It takes as long as a server takes to start and to try the plan, so the two overlap."""
    # If it fails, so will the plot, which says why.
    with contextlib.suppress(Exception):
        importlib.import_module("throng.sweeps.plot")


def _report(message: str, error: BaseException) -> None:
    for line in (message, *getattr(error, "__notes__", ())):
        _say(line)


def _say(message: str) -> None:
    print(f"throng-sweep: {message}", file=sys.stderr)
