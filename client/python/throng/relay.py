"""Makes the calls of a page that is shown in a notebook. relay.proto describes the exchange."""

import collections
import threading
from collections.abc import Callable, Iterator

from throng.errors import UnavailableError
from throng.link import Link
from throng.transport import OpaqueCall
from throng.v1 import service_pb2 as api
from throng.v1.relay_pb2 import RelayRequest, RelayResponse

# Each call takes two threads.
MOST_CALLS = 16
# Of one call's requests that the server has yet to take.
MOST_WAITING_REQUESTS = 1024
MOST_WAITING_BYTES = 8 << 20

_METHODS = api.DESCRIPTOR.services_by_name["ThrongService"].methods_by_name
# gRPC's status codes.
_RESOURCE_EXHAUSTED, _UNIMPLEMENTED, _UNAVAILABLE = 8, 12, 14

Send = Callable[[RelayResponse], None]


class Channel:
    """The calls of one page. Any thread may use it, and `send` runs on any thread.

    It needs no token from the page, since whoever reaches the kernel has the client anyway.
    """

    def __init__(self, link: Link, send: Send) -> None:
        self._link = link
        self._send = send
        self._lock = threading.Lock()
        self._calls: list[_Call] = []
        self._last_number = 0
        self._closed = False

    @property
    def idle(self) -> bool:
        return all(call.ended for call in self._calls)

    def receive(self, request: RelayRequest) -> None:
        """Acts on a message from the page. It never waits for the server."""
        with self._lock:
            if self._closed:
                return
            self._calls = [call for call in self._calls if call.is_alive()]
            if request.call > self._last_number and (request.method or request.share):
                self._last_number = request.call
                self._begin(request)
            for call in self._calls:
                if call.number == request.call:
                    call.receive(request)

    def close(self) -> None:
        """Cancels its calls."""
        with self._lock:
            self._closed = True
            for call in self._calls:
                call.end(None)

    def _begin(self, request: RelayRequest) -> None:
        if request.share:
            code, reason = _UNIMPLEMENTED, "a notebook cannot make links; use `throng web`"
        elif request.method not in _METHODS:
            code, reason = _UNIMPLEMENTED, f"the server has no method {request.method!r:.80}"
        elif sum(not call.ended for call in self._calls) >= MOST_CALLS:
            code, reason = _RESOURCE_EXHAUSTED, f"a view may make {MOST_CALLS} calls at once"
        else:
            self._calls.append(_Call(self._link, request.call, request.method, self._send))
            self._calls[-1].start()
            return
        self._send(
            RelayResponse(call=request.call, end=RelayResponse.Ending(code=code, reason=reason))
        )


class _Call(threading.Thread):
    """One call. It reads a response from the server only when the page has room for it."""

    def __init__(self, link: Link, number: int, method: str, send: Send) -> None:
        super().__init__(name="throng-relay", daemon=True)
        self.number = number
        self.ended = False
        self._link = link
        self._method = method
        self._send = send
        self._changed = threading.Condition()
        self._call: OpaqueCall | None = None
        # Each request, and whether the page wants to hear that it was taken.
        self._waiting: collections.deque[tuple[bytes, bool]] = collections.deque()
        self._has_last = False
        self._credit = 0

    def receive(self, request: RelayRequest) -> None:
        with self._changed:
            if request.HasField("message") and not self._has_last:
                self._waiting.append((request.message, request.confirm))
            self._has_last |= request.last
            self._credit += request.credit
            self._changed.notify_all()
            if request.cancel:
                self.end(None)
            elif (
                len(self._waiting) > MOST_WAITING_REQUESTS
                or sum(len(message) for message, _ in self._waiting) > MOST_WAITING_BYTES
            ):
                reason = "the view sends faster than the server reads"
                self.end(RelayResponse.Ending(code=_RESOURCE_EXHAUSTED, reason=reason))

    def end(self, ending: RelayResponse.Ending | None) -> None:
        """Ends it, and tells the page if there is an `ending`."""
        with self._changed:
            if ending is not None:
                self._tell(RelayResponse(end=ending))
            self.ended = True
            self._waiting.clear()
            self._changed.notify_all()
            # Under the lock, or the server might take the end of `_requests` for a whole upload.
            if self._call:
                self._call.cancel()

    def run(self) -> None:
        try:
            self._link.mend_quietly()
            with self._changed:
                if self.ended:
                    return
                call = self._call = self._link.transport.relay(self._method, self._requests())
        except UnavailableError as error:
            self.end(RelayResponse.Ending(code=_UNAVAILABLE, reason=str(error)))
            return
        while self._take_credit():
            if isinstance(response := call.read(), bytes):
                self._tell(RelayResponse(message=response))
            else:
                self.end(response)

    def _take_credit(self) -> bool:
        with self._changed:
            self._changed.wait_for(lambda: self._credit or self.ended)
            self._credit -= 1
            return not self.ended

    def _requests(self) -> Iterator[bytes]:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting or self._has_last or self.ended)
                if self.ended or not self._waiting:
                    return
                message, confirm = self._waiting.popleft()
            yield message
            # gRPC asks for the next request once it has sent this one.
            if confirm:
                self._tell(RelayResponse(taken=True))

    def _tell(self, response: RelayResponse) -> None:
        response.call = self.number
        with self._changed:
            if not self.ended:
                self._send(response)
