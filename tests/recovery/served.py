"""A real server that a test may kill, and bare gRPC calls to it."""

import fcntl
import os
import resource
import select
import signal
import subprocess
import tempfile
import threading
import time
from pathlib import Path

import grpc

from throng.v1 import scene_pb2, service_pb2, watch_pb2

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("THRONG_SERVER_PROGRAM", ROOT / "build/release/bin/throng-server")
SERVICE = service_pb2.DESCRIPTOR.services_by_name["ThrongService"]
# Only ends a test that hangs.
PATIENCE_SECONDS = 120


def wait_until(condition):
    """Returns the condition's first true value."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.001)
    return value


def _link(source, target):
    try:
        os.link(source, target)
    except FileExistsError:
        return False
    return True


class Client:
    """One connection. Closing it drops its calls without a word, as a vanished client does."""

    def __init__(self, address):
        options = [("grpc.enable_http_proxy", 0), ("grpc.use_local_subchannel_pool", 1)]
        self._channel = grpc.insecure_channel(address, options)
        self._closed = threading.Event()

    def start(self, method, **fields):
        """Begins a call with one request. Returns its future, or its stream of answers."""
        request = getattr(service_pb2, f"{method}Request")(**fields)
        response = getattr(service_pb2, f"{method}Response")
        route = (
            f"/{SERVICE.full_name}/{method}",
            type(request).SerializeToString,
            response.FromString,
        )
        if method in ("StreamStats", "ReadGrid"):
            return self._channel.unary_stream(*route)(request, timeout=PATIENCE_SECONDS)
        return self._channel.unary_unary(*route).future(request, timeout=PATIENCE_SECONDS)

    def call(self, method, **fields):
        return self.start(method, **fields).result()

    def create(self, name, lease_seconds=0, **params):
        scene = scene_pb2.Scene(model="physarum", seed=5)
        for key, value in params.items():
            scene.params[key].number_value = value
        self.call("CreateSimulation", name=name, scene=scene, lease_seconds=lease_seconds)

    def step(self, name, steps):
        return self.call("Step", name=name, steps=steps, include_hash=True).simulation

    def names(self):
        return [each.name for each in self.call("ListSimulations").simulations]

    def watch(self, name, side=64):
        """Returns the stream once its first frame has come."""

        def requests():
            yield watch_pb2.WatchRequest(name=name, view={"width": side, "height": side})
            self._closed.wait()

        news = self._channel.stream_stream(
            f"/{SERVICE.full_name}/Watch",
            watch_pb2.WatchRequest.SerializeToString,
            watch_pb2.WatchResponse.FromString,
        )(requests(), timeout=PATIENCE_SECONDS)
        next(each for each in news if each.HasField("frame"))
        return news

    def close(self):
        self._channel.close()
        self._closed.set()


class Served:
    def __init__(self, *flags, **options):
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self.process = subprocess.Popen(
            [PROGRAM, "--listen", "127.0.0.1:0", *map(str, flags)],
            stdout=subprocess.PIPE,
            stderr=self._log,
            text=True,
            **options,
        )
        ready = self.process.stdout.readline()
        assert ready.startswith("listening on "), self.log()
        self.address = ready.split()[-1]
        self.client = Client(self.address)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()
        self.client.close()
        self._log.close()

    def log(self):
        return os.pread(self._log.fileno(), 1 << 20, 0).decode()

    def terminate(self):
        self.process.send_signal(signal.SIGTERM)
        assert self.process.wait(PATIENCE_SECONDS) == 0, self.log()

    def limit_files_to(self, size):
        """As `ulimit -f` does. The log is a file too, so leave it room."""
        # Current lavapipe keeps its memory in a file, and crashes if that cannot grow.
        self.client.create("room", lease_seconds=60, agents=500_000)
        self.client.step("room", 0)
        self.client.call("DeleteSimulation", name="room")
        resource.prlimit(self.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    def kill_during_a_save(self, draft):
        """A narrow pipe in the draft's place holds the save up. Leaves what it wrote as a file."""
        pipe = draft.with_name("pipe")
        os.mkfifo(pipe)
        with pipe.open("r+b", buffering=0) as reader:
            fcntl.fcntl(reader, fcntl.F_SETPIPE_SZ, 4096)
            wait_until(lambda: _link(pipe, draft))
            assert select.select([reader], [], [], PATIENCE_SECONDS)[0], self.log()
            self.process.kill()
            self.process.wait()
            written = reader.read(4096)
        pipe.unlink()
        draft.unlink()
        draft.write_bytes(written)

    def count(self, kind):
        """How many it has of "task" or "fd"."""
        return len(list(Path(f"/proc/{self.process.pid}/{kind}").iterdir()))
