"""A simulation's stats as the server sends them, over one call or, after a lost link, several."""

import _thread
import contextlib
import secrets
import threading
from collections.abc import Iterator

from throng.errors import ThrongError, UnavailableError
from throng.link import MOST_TRIES, Link
from throng.transport import Stream, Transport
from throng.v1 import service_pb2 as api
from throng.v1.simulation_pb2 import StatsRow

# As `rows_received`, it tells the server that no more are wanted.
_ALL_ROWS = 2**64 - 1
_TIMEOUT_SECONDS = 5


class StatsFeed:
    """With `every`, the server records rows under a name, and has them ready for the next call."""

    def __init__(self, transport: Transport, name: str, every: int) -> None:
        self._transport = transport
        self._name = name
        self._every = every
        self._recorder = secrets.token_hex(16) if every else ""

    def open(self, received: int, timeout: float | None = None) -> Stream[api.StreamStatsResponse]:
        """Returns the rows that follow those received."""
        request = api.StreamStatsRequest(
            name=self._name, every=self._every, recorder=self._recorder, rows_received=received
        )
        return self._transport.download(request, api.StreamStatsResponse, timeout)

    def close(self) -> None:
        """Ends the recording, which the simulation would otherwise wait for."""
        if self._recorder:
            with contextlib.suppress(ThrongError), self.open(_ALL_ROWS, _TIMEOUT_SECONDS) as stream:
                next(stream, None)


def follow(link: Link, name: str, every: int) -> Iterator[StatsRow]:
    """Yields rows without end."""
    feed, received, tries = StatsFeed(link.transport, name, every), 0, 0
    try:
        while True:
            try:
                with feed.open(received) as stream:
                    for response in stream:
                        received, tries = received + len(response.rows), 0
                        yield from response.rows
                return
            except UnavailableError as loss:
                if (tries := tries + 1) == MOST_TRIES:
                    raise
                link.await_server(loss)
    finally:
        # The garbage collector may run this on the very thread that gRPC needs for the answer.
        if threading.current_thread() is threading.main_thread():
            feed.close()
        else:
            _thread.start_new_thread(feed.close, ())
