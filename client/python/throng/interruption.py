"""Keeps Ctrl-C out of gRPC.

Python raises a signal handler's exception between any two instructions of the main thread. gRPC is
not written for that: it is left with a lock held, or with a call that no thread serves, and then
later calls and the channel's closing wait for ever.
"""

import _thread
import signal
import threading
from collections.abc import Callable
from types import FrameType
from typing import Any, Self

_SIGNALS = (signal.SIGINT, signal.SIGTERM)


class Shield:
    """In its block, a signal handler's exception cancels a call, and is raised only at the end."""

    def __init__(self, cancel: Callable[[], object] | None = None) -> None:
        self._cancel = cancel
        self._handlers: dict[int, Any] = {}
        self._up = False
        self._caught: BaseException | None = None

    def __enter__(self) -> Self:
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
