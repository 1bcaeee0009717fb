"""Waits for a server that has gone away, as it seems to after a sleep or a change of network."""

import contextlib
import logging
import time
from collections.abc import Callable
from typing import TypeVar

from google.protobuf.message import Message

from throng.errors import UnavailableError
from throng.ssh_tunnel import SshTunnel
from throng.transport import Response, Transport
from throng.v1 import service_pb2 as api

Result = TypeVar("Result")

PATIENCE_SECONDS = 60.0
# A call that fails this often, though its server answers in between, will never get through.
MOST_TRIES = 10
_PROBE_SECONDS = 2.0
# A probe that takes longer has been asleep, and that is no time spent waiting.
_LONGEST_PROBE_SECONDS = 15.0
_PAUSE_SECONDS = 0.1

# Not a warning, which a filter may turn into an error that ends the wait.
_log = logging.getLogger("throng")


class Link:
    """Repeats calls that a lost link has cut, once the server answers again."""

    def __init__(self, transport: Transport, tunnel: SshTunnel | None, patience: float) -> None:
        self.transport = transport
        self.outages = 0
        self._tunnel = tunnel
        self._patience = patience
        # An outage is waited for once, and not again by each call that cleans up after it.
        self._given_up = False

    def call(self, request: Message, response: type[Response]) -> Response:
        """Makes a call that does no harm if it arrives twice."""
        return self.persist(lambda: self.transport.call(request, response))

    def call_once(self, request: Message, response: type[Response]) -> Response:
        """Makes a call that must not arrive twice, over a link that has just been seen to work."""
        self.check()
        return self.transport.call(request, response)

    def check(self) -> None:
        self.call(api.GetServerInfoRequest(), api.GetServerInfoResponse)

    def persist(self, attempt: Callable[[], Result]) -> Result:
        """Returns what `attempt` does, and starts it again whenever the link has come back."""
        for _ in range(MOST_TRIES - 1):
            try:
                result = attempt()
            except UnavailableError as loss:
                self.await_server(loss)
            else:
                self._given_up = False
                return result
        return attempt()

    def await_server(self, loss: UnavailableError) -> None:
        """Returns once the server answers again, or else raises `loss`."""
        self.outages += 1
        waited = 0.0
        while not self.transport.closed:
            began = time.monotonic()
            if self._answers():
                self._given_up = False
                return
            first = waited == 0
            waited += min(time.monotonic() - began, _LONGEST_PROBE_SECONDS)
            if self._given_up or waited >= self._patience:
                break
            if first:
                message = "the server at %s went away; waiting up to %g s for it"
                _log.warning(message, self.transport.address, self._patience)
        self._given_up = True
        raise loss

    def mend_quietly(self) -> None:
        """Reopens the tunnel, if there is one and that needs no answer from the user."""
        if self._tunnel:
            self._tunnel.reopen(may_ask=False)

    def _answers(self) -> bool:
        time.sleep(_PAUSE_SECONDS)
        if self._tunnel:
            self._tunnel.reopen(may_ask=True)
        with contextlib.suppress(UnavailableError):
            self.transport.call_briefly(
                api.GetServerInfoRequest(), api.GetServerInfoResponse, _PROBE_SECONDS, wait=True
            )
            return True
        return False
