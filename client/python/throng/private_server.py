"""A server for this process alone."""

import os
import signal
import subprocess
import sys
import threading
from typing import IO

from throng.errors import InvalidInputError, UnavailableError
from throng.files import PathLike
from throng.programs import find_program, own_folders

_PROGRAM = "throng-server"
_READY = "listening on "
_EXIT_GRACE_SECONDS = 10
_BAD_INPUT = 2
_HOW_TO_CONNECT = 'throng.connect("ssh://USER@HOST"), or throng-sweep --server ssh://USER@HOST'
_NOT_LINUX = (
    f"Throng's server runs only on Linux; start {_PROGRAM} on a Linux machine, "
    f"and reach it with {_HOW_TO_CONNECT}"
)
_NO_SERVER = (
    f"{_PROGRAM} is not installed; install Throng's wheel for Linux, set THRONG_SERVER_PROGRAM to "
    f"the program's path, or reach a server on another Linux machine with {_HOW_TO_CONNECT}"
)


class _RefusedStartError(UnavailableError, InvalidInputError):
    """The server did not start because of what it was given, such as an unknown device."""


class PrivateServer:
    """It exits when its standard input closes, which the kernel sees to if this process dies."""

    def __init__(self, program: PathLike | None, device: str | None) -> None:
        # A Path would drop a leading "./", and the rest would be sought along PATH.
        program = os.path.expanduser(program) if program else _find_server()  # noqa: PTH111
        device = device or os.environ.get("THRONG_DEVICE")
        arguments = ["--listen", "127.0.0.1:0", "--private"]
        try:
            self._process = subprocess.Popen(
                [program, *arguments, *([f"--device={device}"] if device else [])],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                errors="replace",
                # Ctrl-C is meant for a call, and the server must outlive it.
                start_new_session=True,
            )
        except OSError as error:
            raise UnavailableError(
                f"cannot run {program}: {error.strerror}; set THRONG_SERVER_PROGRAM to its path, "
                "or connect to a running server"
            ) from None
        output = self._process.stdout
        assert output
        try:
            self.address = self._read_address(output, program)
        except BaseException:
            self.close()
            output.close()
            raise
        threading.Thread(target=_relay_log, args=[output], daemon=True).start()

    def close(self) -> None:
        assert self._process.stdin
        self._process.stdin.close()
        if sys.platform != "win32":
            # A forked child may hold the other end of standard input as well.
            self._process.send_signal(signal.SIGINT)
        try:
            self._process.wait(_EXIT_GRACE_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()

    def _read_address(self, output: IO[str], program: PathLike) -> str:
        # Vulkan drivers print remarks of their own, so the server's lines are known by prefixes.
        reason = last_line = ""
        for line in map(str.strip, output):
            if line.startswith(_READY):
                return line.removeprefix(_READY)
            if line.startswith(f"{_PROGRAM}: "):
                reason = line.removeprefix(f"{_PROGRAM}: ")
            last_line = line or last_line
        ended = f"{program} ended before it was ready (exit status {self._process.wait()})"
        kind = _RefusedStartError if self._process.returncode == _BAD_INPUT else UnavailableError
        raise kind(reason or (f"{ended}: {last_line}" if last_line else ended))


def _find_server() -> PathLike:
    """Prefers the server that came with this package to one on PATH."""
    named = os.environ.get("THRONG_SERVER_PROGRAM")
    if program := named or find_program(_PROGRAM, own_folders()):
        return program
    raise UnavailableError(_NO_SERVER if sys.platform == "linux" else _NOT_LINUX)


def _relay_log(output: IO[str]) -> None:
    with output:
        for line in output:
            print(line, end="", file=sys.stderr)
