"""Runs `throng web`, and speaks to it as a page does."""

import collections
import contextlib
import http.client
import itertools
import json
import socket
import struct
from pathlib import Path

import websocket
from grpc import StatusCode
from programs import PATIENCE_SECONDS, THRONG, Program, finish

from throng.v1 import service_pb2, watch_pb2
from throng.v1.relay_pb2 import RelayRequest, RelayResponse

ANY_PORT = ("--listen", "127.0.0.1:0")
METHODS = service_pb2.DESCRIPTOR.services_by_name["ThrongService"].methods_by_name
PLENTY = 10**6
VIEW = {"width": 64, "height": 48}
CODES = {code.value[0]: code for code in StatusCode}


def message_class(name):
    return getattr(watch_pb2 if name.startswith("Watch") else service_pb2, name)


def request(method, /, **fields):
    return message_class(METHODS[method].input_type.name)(**fields).SerializeToString()


def response(method, data):
    return message_class(METHODS[method].output_type.name).FromString(data)


class Outcome:
    """All that came of a call."""

    def __init__(self, messages, ending):
        self.messages = messages
        self.ending = ending
        self.code = CODES[ending.code]
        self.reason = ending.reason


class Channel:
    """One WebSocket."""

    def __init__(self, connection):
        self.connection = connection
        self._numbers = itertools.count(1)
        self.unread = collections.defaultdict(collections.deque)

    def send(self, **fields):
        self.connection.send_binary(RelayRequest(**fields).SerializeToString())

    def begin(self, **fields):
        call = next(self._numbers)
        self.send(call=call, **fields)
        return call

    def receive(self, call):
        while not self.unread[call]:
            opcode, data = self.connection.recv_data()
            assert opcode == websocket.ABNF.OPCODE_BINARY, data
            news = RelayResponse.FromString(data)
            self.unread[news.call].append(news)
        return self.unread[call].popleft()

    def outcome(self, call):
        messages = []
        while not (news := self.receive(call)).HasField("end"):
            messages.append(news.message)
        return Outcome(messages, news.end)

    def attempt_bytes(self, method, message):
        return self.outcome(self.begin(method=method, message=message, last=True, credit=PLENTY))

    def attempt(self, method, /, **fields):
        return self.attempt_bytes(method, request(method, **fields))

    def stream(self, method, /, **fields):
        outcome = self.attempt(method, **fields)
        assert outcome.code == StatusCode.OK, outcome.reason
        return [response(method, data) for data in outcome.messages]

    def call(self, method, /, **fields):
        (only,) = self.stream(method, **fields)
        return only

    def share(self, name):
        (token,) = self.outcome(self.begin(share=name, credit=2)).messages
        return token.decode()

    def watch(self, name, view=VIEW):
        first = request("Watch", name=name, view=view)
        return self.begin(method="Watch", message=first, credit=PLENTY)

    def await_news(self, call, kind):
        while True:
            news = self.receive(call)
            assert news.HasField("message"), news
            if (message := response("Watch", news.message)).HasField(kind):
                return getattr(message, kind)

    def close_code(self):
        """Of the next frame, which must close the socket."""
        frame = self.connection.recv_frame()
        assert frame.opcode == websocket.ABNF.OPCODE_CLOSE
        return struct.unpack("!H", frame.data[:2])[0]


class Gateway:
    def __init__(self, process, tls):
        self.process = process
        # An ssl.SSLContext, if it serves HTTPS.
        self.tls = tls
        line = process.stdout.readline()
        assert line, finish(process).stderr
        self.url = json.loads(line)["url"]
        self.token = self.url.partition("#token=")[2]
        self.port = int(json.loads(line)["address"].rpartition(":")[2])
        self.address = f"127.0.0.1:{self.port}"
        self.origin = f"{'https' if tls else 'http'}://{self.address}"

    def dial(self):
        plain = socket.create_connection(("127.0.0.1", self.port), PATIENCE_SECONDS)
        plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return self.tls.wrap_socket(plain, server_hostname="127.0.0.1") if self.tls else plain

    @contextlib.contextmanager
    def http(self):
        with contextlib.closing(http.client.HTTPConnection(self.address)) as connection:
            connection.sock = self.dial()
            yield connection

    def get(self, path="/", method="GET", **headers):
        """The response has its `body`. In a header's name, _ stands for a hyphen."""
        with self.http() as connection:
            named = {name.replace("_", "-"): value for name, value in headers.items()}
            connection.request(method, path, headers=named)
            answer = connection.getresponse()
            answer.body = answer.read()
            return answer

    def upgrade(self, **headers):
        """Returns the status of a request for a WebSocket."""
        return self.get(
            "/socket",
            Connection="Upgrade",
            Upgrade="websocket",
            Sec_WebSocket_Version="13",
            Sec_WebSocket_Key="dGhlIHNhbXBsZSBub25jZQ==",
            **headers,
        ).status

    @contextlib.contextmanager
    def stranger(self, path="socket"):
        """A channel on which nothing has been sent."""
        with self.dial() as dialled:
            url = f"ws://{self.address}/{path}"
            yield Channel(websocket.create_connection(url, socket=dialled, origin=self.origin))

    @contextlib.contextmanager
    def channel(self, token=None, path="socket"):
        with self.stranger(path) as channel:
            channel.send(token=token or self.token)
            yield channel

    def resident_bytes(self):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return 1024 * int(status.partition("VmRSS:")[2].split()[0])

    def open_files(self):
        return len(list(Path(f"/proc/{self.process.pid}/fd").iterdir()))

    def children(self):
        tasks = Path(f"/proc/{self.process.pid}/task").glob("*/children")
        return [int(pid) for task in tasks for pid in task.read_text().split()]

    def stop(self):
        """Returns what it wrote to standard error."""
        self.process.terminate()
        result = finish(self.process)
        assert (result.returncode, result.stdout) == (0, ""), result.stderr
        return result.stderr


@contextlib.contextmanager
def running_gateway(*arguments, tls=None, **variables):
    listen = () if "--listen" in arguments else ANY_PORT
    with Program(THRONG, **variables).background("web", "--json", *listen, *arguments) as process:
        gateway = Gateway(process, tls)
        yield gateway
        if process.returncode is None:
            gateway.stop()
