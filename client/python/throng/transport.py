"""Calls to a server: all of the package's gRPC.

A request's type names its method, as StepRequest does Step, so there are no generated stubs.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Generic, Self, TypeVar

import grpc
from google.protobuf.message import Message

from throng import errors
from throng.endpoint import Endpoint
from throng.interruption import Shield

Response = TypeVar("Response", bound=Message)

_CHANNEL_OPTIONS: list[tuple[str, int | str]] = [
    # http_proxy would divert even loopback traffic.
    ("grpc.enable_http_proxy", 0),
    # Each client gets its own socket, so that one's bulk data cannot delay another's calls.
    ("grpc.use_local_subchannel_pool", 1),
    # A narrow window lets the server pace a download, which then cannot fill the link.
    ("grpc.http2.bdp_probe", 0),
    ("grpc.http2.lookahead_bytes", 32 << 10),
    # Notice a frozen server, during a long step too.
    ("grpc.keepalive_time_ms", 10_000),
    ("grpc.keepalive_timeout_ms", 20_000),
    ("grpc.http2.max_pings_without_data", 0),
    # gRPC also takes the least backoff as the time that it allows a connection attempt.
    ("grpc.min_reconnect_backoff_ms", 5_000),
    ("grpc.initial_reconnect_backoff_ms", 250),
    ("grpc.max_reconnect_backoff_ms", 1_000),
]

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

    def __init__(self, call: Any, explain: Callable[[Any], errors.ThrongError]) -> None:
        self._call: Any = call
        self._explain = explain

    def __enter__(self) -> Self:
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

    def __iter__(self) -> Self:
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


class Transport:
    """A channel to a server. Any thread may use it, and Ctrl-C cancels the main thread's call."""

    def __init__(self, endpoint: Endpoint, tunnel: str | None = None) -> None:
        self._endpoint = endpoint
        self._metadata = (("authorization", f"Bearer {endpoint.token}"),) if endpoint.token else ()
        self._methods: dict[type[Message], Any] = {}
        self.address = endpoint.address
        self.closed = False
        self._reached = False
        # Without a scheme, gRPC would take a host such as "unix" for one.
        target = tunnel or f"dns:///{endpoint.target}"
        options = [*_CHANNEL_OPTIONS, ("grpc.default_authority", endpoint.target)]
        if endpoint.tls:
            credentials = grpc.ssl_channel_credentials(endpoint.trusted_pem)
            self._channel = grpc.secure_channel(target, credentials, options)
        else:
            self._channel = grpc.insecure_channel(target, options)

    def close(self) -> None:
        self.closed = True
        with Shield():
            self._channel.close()

    def call(self, request: Message, response: type[Response]) -> Response:
        answer: Response = self._finish(self._method("unary_unary", request, response), request)
        self._reached = True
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
                raise self._explain(error) from None
        return answer

    def start(self, request: Message, response: type[Response]) -> Pending[Response]:
        method = self._method("unary_unary", request, response)
        with Shield() as shield:
            call = shield.watch(method.future(request, metadata=self._metadata))
            return Pending(call, self._explain)

    def download(
        self, request: Message, response: type[Response], timeout: float | None = None
    ) -> Stream[Response]:
        method = self._method("unary_stream", request, response)
        with Shield() as shield:
            call = shield.watch(method(request, timeout=timeout, metadata=self._metadata))
            return Stream(call, self._explain)

    def upload(self, requests: Iterable[Message], response: type[Response]) -> Response:
        """Sends one request or more. If making one fails, the server gets a cancelled call."""
        rest = iter(requests)
        first = next(rest)
        failures: list[Exception] = []

        def send() -> Iterator[Message]:
            yield first
            try:
                yield from rest
            except Exception as failure:
                # gRPC runs this on a thread of its own, and would only log it.
                failures.append(failure)
                raise

        try:
            answer: Response = self._finish(self._method("stream_unary", first, response), send())
        except errors.ThrongError as error:
            raise (failures[0] if failures else error) from None
        return answer

    def _finish(self, method: Any, requests: Message | Iterator[Message]) -> Any:
        # gRPC's blocking calls can only be cancelled by an exception.
        with Shield() as shield:
            try:
                return shield.watch(method.future(requests, metadata=self._metadata)).result()
            except grpc.RpcError as error:
                raise self._explain(error) from None

    def _method(self, shape: str, request: Message, response: type[Message]) -> Any:
        if self.closed:
            raise errors.UnavailableError(f"the client of {self._endpoint.address} is closed")
        kind = type(request)
        if kind not in self._methods:
            name = kind.__name__.removesuffix("Request")
            self._methods[kind] = getattr(self._channel, shape)(
                f"/throng.v1.ThrongService/{name}", kind.SerializeToString, response.FromString
            )
        return self._methods[kind]

    def _explain(self, error: Any) -> errors.ThrongError:
        code, message = error.code(), error.details() or error.code().name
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
