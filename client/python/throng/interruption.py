"""Keeps Ctrl-C out of gRPC, and lets SIGTERM and SIGHUP wait until partial work is kept.

Python raises a signal handler's exception between any two instructions of the main thread. gRPC is
not written for that: it is left with a lock held, or with a call that no thread serves, and then
later calls and the channel's closing wait for ever.
"""

import _thread
import contextlib
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from types import FrameType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from typing_extensions import Self

# SIGBREAK is Ctrl-Break on Windows, which has no SIGHUP.
_ENDINGS = tuple(it for it in signal.Signals if it.name in ("SIGTERM", "SIGHUP", "SIGBREAK"))
_SIGNALS = (signal.SIGINT, *_ENDINGS)


class Terminated(SystemExit):
    """SIGTERM, SIGHUP or Ctrl-Break, on its way out of the blocks that keep partial work."""


class _Patience(threading.local):
    depth = 0


_patience = _Patience()


@contextlib.contextmanager
def unwinding() -> Iterator[None]:
    """A signal that would kill the process raises Terminated, and kills it after the block."""
    on_main = threading.current_thread() is threading.main_thread()
    numbers = [it for it in _ENDINGS if on_main and signal.getsignal(it) is signal.SIG_DFL]
    process, received = os.getpid(), []

    def handle(number: int, _: FrameType | None) -> None:
        if os.getpid() != process:
            # A forked child has no work to keep.
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)
        received.append(number)
        # They come in pairs from a closed terminal, and from systemd.
        if not _patience.depth and not any(isinstance(it, Terminated) for it in _being_handled()):
            raise Terminated(128 + number)

    try:
        for number in numbers:
            signal.signal(number, handle)
        yield
    finally:
        with undisturbed():
            for number in numbers:
                if signal.getsignal(number) is handle:
                    signal.signal(number, signal.SIG_DFL)
        if received:
            # There will be no traceback to say what was kept, and there may be no terminal.
            with contextlib.suppress(OSError, ValueError):
                for note in getattr(sys.exc_info()[1], "__notes__", ()):
                    print(note, file=sys.stderr, flush=True)
            signal.raise_signal(received[0])
            # A container's first process is not killed by that.
            raise Terminated(128 + received[0])


@contextlib.contextmanager
def undisturbed() -> Iterator[None]:
    """In its block, `unwinding` only notes a signal."""
    _patience.depth += 1
    try:
        yield
    finally:
        _patience.depth -= 1


def start_unreachable(command: list[str], **streams: Any) -> subprocess.Popen[bytes]:
    """Starts a program that neither Ctrl-C nor a signal to the whole job reaches."""
    if sys.platform == "win32":
        # It gets a hidden console of its own.
        return subprocess.Popen(command, creationflags=subprocess.CREATE_NO_WINDOW, **streams)
    # Blocked signals stay so, whatever handlers the program sets.
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, ())
    try:
        signal.pthread_sigmask(signal.SIG_BLOCK, _ENDINGS)
        return subprocess.Popen(command, start_new_session=True, **streams)
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _being_handled() -> Iterator[BaseException]:
    error = sys.exc_info()[1]
    while error:
        yield error
        error = error.__context__


class Shield:
    """In its block, a signal handler's exception cancels a call, and is raised only at the end."""

    def __init__(self, cancel: Callable[[], object] | None = None) -> None:
        self._cancel = cancel
        self._handlers: dict[int, Any] = {}
        self._up = False
        self._caught: BaseException | None = None

    def __enter__(self) -> "Self":
        if threading.current_thread() is threading.main_thread():
            for number in _SIGNALS:
                if callable(handler := signal.getsignal(number)):
                    self._handlers[number] = handler
                    signal.signal(number, self._handle)
        self._up = True
        return self

    def __exit__(self, *_: object) -> None:
        # A call's finaliser is gRPC's code too.
        self._cancel = None
        try:
            for number, handler in self._handlers.items():
                # A handler may have installed another.
                if (present := signal.signal(number, handler)) != self._handle:
                    signal.signal(number, present)
        finally:
            self._up = False
        if self._caught:
            raise self._caught from None

    def watch(self, call: Any) -> Any:
        """Makes a call that has begun in the block the one to cancel, and returns it."""
        self._cancel = call.cancel
        if self._caught:
            call.cancel()
        return call

    def _handle(self, number: int, frame: FrameType | None) -> None:
        try:
            self._handlers[number](number, frame)
        except BaseException as caught:
            if not self._up:
                raise
            self._caught = caught
            if self._cancel:
                # This thread may hold any lock, even one that threading.Thread needs.
                _thread.start_new_thread(self._cancel, ())
