"""Calls to a server: all of the package's gRPC.

A request's type names its method, as StepRequest does Step, so there are no generated stubs.
"""

import contextlib
import functools
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import grpc
from google.protobuf.message import Message

from throng import errors, versions
from throng.endpoint import Endpoint
from throng.interruption import Shield
from throng.v1 import service_pb2 as api
from throng.v1.relay_pb2 import RelayResponse

if TYPE_CHECKING:
    from typing_extensions import Self

Response = TypeVar("Response", bound=Message)

_CHANNEL_OPTIONS: list[tuple[str, int | str]] = [
    # Each client gets its own socket, so that one's bulk data cannot delay another's calls.
    ("grpc.use_local_subchannel_pool", 1),
    # Notice a frozen server, during a long step too.
    ("grpc.keepalive_time_ms", 10_000),
    ("grpc.keepalive_timeout_ms", 20_000),
    ("grpc.http2.max_pings_without_data", 0),
    # gRPC also takes the least backoff as the time that it allows a connection attempt.
    ("grpc.min_reconnect_backoff_ms", 5_000),
    ("grpc.initial_reconnect_backoff_ms", 250),
    ("grpc.max_reconnect_backoff_ms", 1_000),
]
# It lets the server pace a download, which then cannot fill the link.
_NARROW_WINDOW: list[tuple[str, int | str]] = [
    ("grpc.http2.bdp_probe", 0),
    ("grpc.http2.lookahead_bytes", 32 << 10),
]

# A tunnel knows where it leads. No no_proxy covers this name, and nothing else answers to it.
_TUNNELLED = "throng-tunnel.invalid:1"
_VERSION_TIMEOUT_SECONDS = 5

_ERRORS: dict[grpc.StatusCode, type[errors.ThrongError]] = {
    grpc.StatusCode.INVALID_ARGUMENT: errors.InvalidInputError,
    grpc.StatusCode.OUT_OF_RANGE: errors.InvalidInputError,
    grpc.StatusCode.DATA_LOSS: errors.InvalidInputError,
    grpc.StatusCode.NOT_FOUND: errors.NotFoundError,
    grpc.StatusCode.ALREADY_EXISTS: errors.AlreadyExistsError,
    grpc.StatusCode.RESOURCE_EXHAUSTED: errors.LimitError,
    grpc.StatusCode.FAILED_PRECONDITION: errors.SimulationFailedError,
    grpc.StatusCode.ABORTED: errors.AbortedError,
    grpc.StatusCode.UNAUTHENTICATED: errors.AccessError,
    grpc.StatusCode.PERMISSION_DENIED: errors.AccessError,
}
# A server that shuts down cancels its calls.
_GONE = (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.CANCELLED, grpc.StatusCode.DEADLINE_EXCEEDED)


class _Call:
    """A call in progress. Leaving its `with` block cancels it."""

    def __init__(self, call: Any, explain: Callable[[Any], Exception]) -> None:
        self._call: Any = call
        self._explain = explain

    def __enter__(self) -> "Self":
        return self

    def __exit__(self, *_: object) -> None:
        with Shield():
            self._call.cancel()
            # Its finaliser takes a lock that the rest of the cancellation needs.
            self._call = None

    def cancel(self) -> None:
        with Shield():
            if call := self._call:
                call.cancel()

    def _wait(self, read: Callable[[Any], Response]) -> Response:
        with Shield(self._call.cancel):
            try:
                return read(self._call)
            except (grpc.RpcError, grpc.FutureCancelledError):
                raise self._explain(self._call) from None


class Stream(_Call, Generic[Response]):
    """The responses of a call."""

    def __iter__(self) -> "Self":
        return self

    def __next__(self) -> Response:
        response: Response = self._wait(next)
        return response


class Pending(_Call, Generic[Response]):
    """The one response of a call that goes on in the background."""

    def result(self) -> Response:
        response: Response = self._wait(lambda call: call.result())
        return response

    def when_done(self, callback: Callable[["Pending[Response]"], None]) -> None:
        """The callback may run on any thread, and after the `with` block."""
        with Shield():
            self._call.add_done_callback(lambda call: callback(Pending(call, self._explain)))


class _Feed:
    """The requests of a call. gRPC draws them on a thread of its own, and only logs a failure."""

    def __init__(self, requests: Iterable[Message]) -> None:
        self._rest = iter(requests)
        self.first = next(self._rest)
        self.failure: Exception | None = None

    def __iter__(self) -> Iterator[Message]:
        yield self.first
        try:
            yield from self._rest
        except Exception as failure:
            self.failure = failure
            raise


class OpaqueCall:
    """A call that is made for a page, whose messages stay bytes."""

    def __init__(self, call: Any, address: str) -> None:
        self._call = call
        self._address = address

    def read(self) -> bytes | RelayResponse.Ending:
        """Waits for the next response, or for the end."""
        with contextlib.suppress(StopIteration, grpc.RpcError):
            return bytes(next(self._call))
        code, reason = self._call.code(), self._call.details()
        if code in _GONE:
            code = grpc.StatusCode.UNAVAILABLE
            reason = f"Python cannot reach the server at {self._address}"
        advice = dict(self._call.trailing_metadata() or ()).get("throng-advice-bin")
        return RelayResponse.Ending(code=code.value[0], reason=reason, advice=advice)

    def cancel(self) -> None:
        with Shield():
            self._call.cancel()


class Transport:
    """A channel to a server. Any thread may use it, and Ctrl-C cancels the main thread's call."""

    def __init__(self, endpoint: Endpoint, tunnel: str | None = None) -> None:
        """`tunnel` is the URL of an HTTP proxy that leads to the server."""
        self._endpoint = endpoint
        self._metadata = (("authorization", f"Bearer {endpoint.token}"),) if endpoint.token else ()
        self._methods: dict[type[Message], Any] = {}
        self.address = endpoint.address
        self.closed = False
        self.server_version = ""
        """As the server last gave it."""
        self._reached = False
        # Without a scheme, gRPC would take a host such as "unix" for one.
        target = f"dns:///{_TUNNELLED if tunnel else endpoint.target}"
        options = [*_CHANNEL_OPTIONS, ("grpc.default_authority", endpoint.target)]
        if tunnel:
            # An idle connection stays, since the next would need another login.
            options += [("grpc.http_proxy", tunnel), ("grpc.client_idle_timeout_ms", 2**31 - 1)]
        else:
            # The variable http_proxy would divert even loopback traffic.
            options += [("grpc.enable_http_proxy", 0)]
        if endpoint.tls:
            credentials = grpc.ssl_channel_credentials(endpoint.trusted_pem)
            make_channel = functools.partial(grpc.secure_channel, target, credentials)
        else:
            make_channel = functools.partial(grpc.insecure_channel, target)
        self._channel = make_channel(options + _NARROW_WINDOW)
        # It connects only if it is used. A tunnel carries just one connection.
        self._watch_channel = self._channel if tunnel else make_channel(options)

    def close(self) -> None:
        self.closed = True
        with Shield():
            for channel in {self._channel, self._watch_channel}:
                channel.close()

    def call(self, request: Message, response: type[Response]) -> Response:
        method = self._method("unary_unary", request, response)
        answer: Response = self._finish(type(request), method, request)
        self._reached = True
        self._note_version(answer)
        return answer

    def call_briefly(
        self, request: Message, response: type[Response], timeout: float, *, wait: bool = False
    ) -> Response:
        """Makes a call that Ctrl-C waits for. It starts no thread, so it works as Python exits.

        With `wait`, it goes on trying to connect until the time is up.
        """
        method = self._method("unary_unary", request, response)
        with Shield():
            try:
                answer: Response = method(
                    request, timeout=timeout, metadata=self._metadata, wait_for_ready=wait
                )
            except grpc.RpcError as error:
                raise self._explain(type(request), error) from None
        self._note_version(answer)
        return answer

    def start(self, request: Message, response: type[Response]) -> Pending[Response]:
        method = self._method("unary_unary", request, response)
        with Shield() as shield:
            call = shield.watch(method.future(request, metadata=self._metadata))
            return Pending(call, functools.partial(self._explain, type(request)))

    def download(
        self, request: Message, response: type[Response], timeout: float | None = None
    ) -> Stream[Response]:
        method = self._method("unary_stream", request, response)
        with Shield() as shield:
            call = shield.watch(method(request, timeout=timeout, metadata=self._metadata))
            return Stream(call, functools.partial(self._explain, type(request)))

    def upload(self, requests: Iterable[Message], response: type[Response]) -> Response:
        """Sends one request or more. If making one fails, the server gets a cancelled call."""
        feed = _Feed(requests)
        method = self._method("stream_unary", feed.first, response)
        try:
            answer: Response = self._finish(type(feed.first), method, iter(feed))
        except errors.ThrongError as error:
            raise (feed.failure or error) from None
        return answer

    def exchange(
        self, requests: Iterable[Message], response: type[Response], timeout: float | None = None
    ) -> Stream[Response]:
        """Sends like `upload`, and is answered like `download`."""
        feed = _Feed(requests)
        method = self._method("stream_stream", feed.first, response)
        with Shield() as shield:
            call = shield.watch(method(iter(feed), timeout=timeout, metadata=self._metadata))
            return Stream(call, lambda it: feed.failure or self._explain(type(feed.first), it))

    def relay(self, method: str, requests: Iterator[bytes]) -> OpaqueCall:
        """Begins a call of any shape. gRPC reads `requests` on a thread of its own."""
        channel = self._watch_channel if method == "Watch" else self._channel
        try:
            call = channel.stream_stream(_path(method))(requests, metadata=self._metadata)
        except ValueError:
            # It is gRPC's word for a closed channel.
            raise self._closed_error() from None
        return OpaqueCall(call, self.address)

    def _closed_error(self) -> errors.UnavailableError:
        return errors.UnavailableError(f"the client of {self.address} is closed")

    def _finish(
        self, kind: type[Message], method: Any, requests: Message | Iterator[Message]
    ) -> Any:
        # gRPC's blocking calls can only be cancelled by an exception.
        with Shield() as shield:
            try:
                return shield.watch(method.future(requests, metadata=self._metadata)).result()
            except grpc.RpcError as error:
                raise self._explain(kind, error) from None

    def _method(self, shape: str, request: Message, response: type[Message]) -> Any:
        if self.closed:
            raise self._closed_error()
        # The server may have been upgraded since it was last asked.
        if versions.ignored_part(request, self.server_version) and (
            lack := versions.ignored_part(request, self._ask_version())
        ):
            raise versions.too_old(lack, self.server_version)
        kind = type(request)
        if kind not in self._methods:
            self._methods[kind] = getattr(self._channel, shape)(
                _path(_call_name(kind)), kind.SerializeToString, response.FromString
            )
        return self._methods[kind]

    def _note_version(self, answer: Message) -> None:
        if isinstance(answer, api.GetServerInfoResponse):
            self.server_version = answer.info.version

    def _ask_version(self) -> str:
        request = api.GetServerInfoRequest()
        self.call_briefly(request, api.GetServerInfoResponse, _VERSION_TIMEOUT_SECONDS)
        return self.server_version

    def _explain(self, kind: type[Message], error: Any) -> errors.ThrongError:
        code, message = error.code(), error.details() or error.code().name
        if code == grpc.StatusCode.UNIMPLEMENTED:
            if kind is api.GetServerInfoRequest:
                return errors.UnavailableError(f"{self.address} is not a Throng server")
            return versions.missing_call(_call_name(kind), self._ask_version())
        if code in _GONE and self._reached:
            return errors.UnavailableError(f"the server at {self.address} went away ({message})")
        if code in _GONE:
            secure = "with a certificate that is trusted" if self._endpoint.tls else "without TLS"
            return errors.UnavailableError(
                f"cannot reach a server at {self._endpoint.address}; "
                f"is throng-server running there, {secure}? ({message})"
            )
        more = dict(error.trailing_metadata() or ())
        if "throng-row" in more:
            message = f"row {more['throng-row']}, column {more.get('throng-column')}: {message}"
        if "throng-advice-bin" in more:
            misread = errors.MisreadError(message)
            misread.advice = more["throng-advice-bin"]
            return misread
        return _ERRORS.get(code, errors.ThrongError)(message)


def _path(method: str) -> str:
    return f"/throng.v1.ThrongService/{method}"


def _call_name(kind: type[Message]) -> str:
    return kind.__name__.removesuffix("Request")
