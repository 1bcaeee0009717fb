"""The pages that show one view. They share a widget's comm, so each message names its channel."""

import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from throng.link import Link
from throng.relay import Channel
from throng.v1.relay_pb2 import RelayRequest, RelayResponse

MOST_CHANNELS = 16
SECONDS_UNTIL_VANISHED = 20


@dataclass
class _Seat:
    channel: Channel
    seconds_silent: float = 0


class PageChannels:
    """The open channels, by the names that their pages gave them. Any thread may use it."""

    def __init__(self, link: Link, send: Callable[[dict[str, Any], list[bytes]], None]) -> None:
        self._link = link
        self._send = send
        self._lock = threading.RLock()
        self._seats: dict[str, _Seat] = {}

    @property
    def watching(self) -> bool:
        """Whether any call is in progress. A page that cannot be seen makes none."""
        with self._lock:
            return not all(seat.channel.idle for seat in self._seats.values())

    def open(self, name: str) -> None:
        def respond(response: RelayResponse) -> None:
            self._send({"kind": "data", "channel": name}, [response.SerializeToString()])

        with self._lock:
            idle = [other for other, seat in self._seats.items() if seat.channel.idle]
            if len(self._seats) == MOST_CHANNELS and idle:
                self.close(idle[0])
            if len(self._seats) == MOST_CHANNELS:
                self.close(name)
            else:
                self._seats.setdefault(name, _Seat(Channel(self._link, respond)))

    def receive(self, name: str, data: bytes) -> None:
        if seat := self._find(name):
            seat.channel.receive(RelayRequest.FromString(data))

    def note_present(self, names: Iterable[str]) -> None:
        for name in names:
            self._find(name)

    def note_silence(self, seconds: float) -> None:
        """Counts time in which a page could have been heard, and ends the calls of silent ones."""
        with self._lock:
            for name, seat in list(self._seats.items()):
                seat.seconds_silent += 0 if seat.channel.idle else seconds
                if seat.seconds_silent >= SECONDS_UNTIL_VANISHED:
                    self.close(name)

    def close(self, name: str) -> None:
        with self._lock:
            if seat := self._seats.pop(name, None):
                seat.channel.close()
            self._send({"kind": "close", "channel": name}, [])

    def close_all(self) -> None:
        with self._lock:
            for name in list(self._seats):
                self.close(name)

    def _find(self, name: str) -> _Seat | None:
        """Returns a channel that has just been heard from. If it is not open, its page is told."""
        with self._lock:
            if seat := self._seats.get(name):
                seat.seconds_silent = 0
            else:
                self.close(name)
            return seat
