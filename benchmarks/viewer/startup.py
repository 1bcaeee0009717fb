#!/usr/bin/python3
"""Measures the viewer's start, memory and reconnection, by watching a virtual screen from outside.

Usage: benchmarks/viewer/startup.py [BIN_FOLDER]        (needs Xvfb)

The viewer plays Physarum's `light` preset in a window of its default size, on a running server and
then on a private one. Times run from the launch until the screen shows the window, and the picture.
Then the server is killed and, after a while, replaced by one that lacks the simulation.
"""

import contextlib
import mmap
import os
import re
import statistics
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

WIDTH, HEIGHT = 1920, 1080
STARTS = 5
PLAY_SECONDS = 10
OUTAGE_SECONDS = 12
PATIENCE_SECONDS = 60
XVFB = ["Xvfb", "-displayfd", "1", "-noreset", "-br", "-nolisten", "tcp"]
SOURCE = ["physarum", "--preset", "light"]


@contextlib.contextmanager
def running(
    command: list[str], environment: dict[str, str] | None = None
) -> Iterator["subprocess.Popen[str]"]:
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()


def last_word_of_first_line(process: "subprocess.Popen[str]") -> str:
    assert process.stdout is not None
    line: str = process.stdout.readline()
    return line.split()[-1]


class Screen:
    """Xvfb's frame buffer, which is an XWD file."""

    def __init__(self, path: Path) -> None:
        with path.open("rb") as file:
            self._bytes = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        self._start = len(self._bytes) - 4 * WIDTH * HEIGHT
        assert struct.unpack_from(">II", self._bytes, 16) == (WIDTH, HEIGHT)

    def _row(self) -> list[tuple[int, int, int]]:
        """Some pixels across the middle of the picture, left of the sidebar."""
        offsets = (self._start + 4 * (HEIGHT * 2 // 5 * WIDTH + x) for x in range(300, 1200, 3))
        return [(self._bytes[at + 2], self._bytes[at + 1], self._bytes[at]) for at in offsets]

    def is_blank(self) -> bool:
        return not any(map(any, self._row()))

    def shows_colour(self) -> bool:
        return any(max(pixel) - min(pixel) > 24 for pixel in self._row())


def wait_for(condition: Callable[[], bool]) -> float:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            sys.exit("the screen did not change as expected")
        time.sleep(0.005)
    return time.monotonic()


def peak_megabytes(process_id: int) -> float:
    peak = re.search(r"VmHWM:\s*(\d+) kB", Path(f"/proc/{process_id}/status").read_text())
    assert peak is not None
    return int(peak[1]) * 1024 / 1e6


def start(
    command: list[str], environment: dict[str, str], screen: Screen, seconds: float
) -> tuple[float, float, float]:
    """Returns the seconds until the window and the picture, and the peak memory."""
    wait_for(screen.is_blank)
    launched = time.monotonic()
    with running(command, environment) as viewer:
        window = wait_for(lambda: not screen.is_blank())
        picture = wait_for(screen.shows_colour)
        time.sleep(seconds)
        return window - launched, picture - launched, peak_megabytes(viewer.pid)


def measure(title: str, command: list[str], environment: dict[str, str], screen: Screen) -> None:
    runs = [
        start(command, environment, screen, PLAY_SECONDS if run == STARTS else 0)
        for run in range(1, STARTS + 1)
    ]
    windows, pictures, memories = zip(*runs, strict=True)
    times = [f"{statistics.median(it):.2f} ({max(it):.2f})" for it in (windows, pictures)]
    print(f"| {title} | {times[0]} | {times[1]} | {max(memories):.0f} |", flush=True)


def recover(serve: list[str], environment: dict[str, str], screen: Screen) -> float:
    """Returns the seconds from a new server's readiness to its first frame on the screen."""
    assert screen.shows_colour()
    with running(serve, environment) as server:
        last_word_of_first_line(server)
        ready = time.monotonic()
        # The old picture has trails, and the new simulation, paused at step 0, has none.
        return wait_for(lambda: not screen.shows_colour()) - ready


def main() -> None:
    programs = Path(
        sys.argv[1] if sys.argv[1:] else Path(__file__).parents[2] / "build/release/bin"
    )
    viewer = str(programs / "throng-viewer")
    with (
        tempfile.TemporaryDirectory() as folder,
        running([*XVFB, "-screen", "0", f"{WIDTH}x{HEIGHT}x24", "-fbdir", folder]) as xvfb,
    ):
        environment = {k: v for k, v in os.environ.items() if not k.startswith(("THRONG_", "QT_"))}
        environment |= {
            "DISPLAY": ":" + last_word_of_first_line(xvfb),
            "QT_QPA_PLATFORM": "xcb",
            "XDG_CONFIG_HOME": folder,
            "XDG_RUNTIME_DIR": folder,
        }
        screen = Screen(Path(folder) / "Xvfb_screen0")
        print(f"Median (and worst) of {STARTS} starts; memory after {PLAY_SECONDS} s of play.\n")
        print("| Server | Window, s | Picture, s | Viewer's peak memory, MB |\n|---|---|---|---|")

        measure("Private", [viewer, *SOURCE], environment, screen)

        def throng(*words: str) -> None:
            command = [str(programs / "throng"), "--server", address, *words]
            subprocess.run(command, env=environment, check=True, stdout=subprocess.DEVNULL)

        serve = [str(programs / "throng-server"), "--log-level", "error", "--listen"]
        with running([*serve, "127.0.0.1:0"], environment) as server:
            address = last_word_of_first_line(server)
            throng("create", *SOURCE, "--name", "demo")
            throng("play", "demo")
            measure("Running", [viewer, address], environment, screen)

            throng("pause", "demo")
            wait_for(screen.is_blank)
            with running([viewer, address], environment):
                wait_for(screen.shows_colour)
                server.kill()
                time.sleep(OUTAGE_SECONDS)
                seconds = recover([*serve, address], environment, screen)
        print(f"\nAfter {OUTAGE_SECONDS} s without a server, a new frame came in {seconds:.2f} s.")


if __name__ == "__main__":
    main()
