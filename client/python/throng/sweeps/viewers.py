"""Shows a simulation in whichever viewer this machine has."""

import contextlib
import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from throng.errors import ThrongError
from throng.programs import find_program, own_folders

# On Windows, Ctrl-C does not end a wait for a process.
_POLL_SECONDS = 0.1
_ELSEWHERE = "no viewer was started, so pick {} in any viewer of that server; Ctrl-C ends it"


@dataclass(frozen=True)
class Viewer:
    """What to tell the user, the viewer's process if there is one, and any link for a browser."""

    advice: str
    process: "subprocess.Popen[bytes] | None" = None
    url: str | None = None

    def wait(self) -> None:
        """Returns once it has been closed. Without a process, only Ctrl-C ends the wait."""
        while not self.process or self.process.poll() is None:
            time.sleep(_POLL_SECONDS)
        if self.process.returncode:
            raise ThrongError(f"the viewer ended with status {self.process.returncode}")


@contextlib.contextmanager
def open_viewer(
    address: str, name: str, access: Sequence[str], *, browser: bool, listen: str | None
) -> Iterator[Viewer]:
    """Prefers the desktop viewer. `access` has the options with which a program is let in."""
    if not browser and not listen and _has_display() and (program := _find("throng-viewer")):
        with _running([program, address, name, *access]) as process:
            yield Viewer("in the viewer, R starts the run again and Space plays it", process)
    elif program := _find("throng"):
        place = [f"--listen={listen}"] if listen else []
        with _running([program, "web", address, "--json", *place, *access], piped=True) as process:
            yield _browser_viewer(process, name)
    else:
        yield Viewer(_ELSEWHERE.format(name))


def _browser_viewer(process: "subprocess.Popen[bytes]", name: str) -> Viewer:
    assert process.stdout
    # `throng web` ends with the ssh that ran it only if nobody holds its output open.
    with process.stdout:
        greeting = process.stdout.readline()
    if not greeting:
        # It has said why. Most often its port is that of a `throng web` which will do as well.
        return Viewer(_ELSEWHERE.format(name))
    link = json.loads(greeting)["url"]
    url = f"{link}{'&' if '#' in link else '#'}simulation={name}"
    return Viewer("open that link in a browser; Ctrl-C ends it", process, url)


@contextlib.contextmanager
def _running(
    command: Sequence[Path | str], *, piped: bool = False
) -> "Iterator[subprocess.Popen[bytes]]":
    with subprocess.Popen(command, stdout=subprocess.PIPE if piped else None) as process:
        try:
            yield process
        finally:
            process.terminate()


def _find(name: str) -> Path | None:
    server = os.environ.get("THRONG_SERVER_PROGRAM")
    return find_program(name, [*([Path(server).parent] if server else []), *own_folders()])


def _has_display() -> bool:
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))
