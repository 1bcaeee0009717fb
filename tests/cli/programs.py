"""Runs the real programs. THRONG_PROGRAM is the command, and the server lies beside it."""

import contextlib
import csv
import json
import os
import resource
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
THRONG = Path(os.environ.get("THRONG_PROGRAM", ROOT / "build/release/bin/throng"))
SERVER = Path(os.environ.get("THRONG_SERVER_PROGRAM", THRONG.with_name("throng-server")))
# The tests' Python comes from the same place as the libraries: /usr, or a conda environment.
VULKAN_FILES = Path(sys.base_prefix, "share/vulkan")

# Only ends a test that hangs; nothing is expected to come near it.
PATIENCE_SECONDS = 120
SMALL_WORLD = ("physarum", "--set", "width=64", "--set", "height=48")
SMALL = (*SMALL_WORLD, "--set", "agents=1000")
USER_SETTINGS = (
    "THRONG_SERVER",
    "THRONG_TOKEN",
    "THRONG_CA",
    "THRONG_ALLOW_UNENCRYPTED_TOKEN",
)
ENDLESS = ("--steps", 10**12)


def environment(**changes):
    """With Vulkan validation on, any message from it makes a server fail when it ends."""
    inherited = {key: value for key, value in os.environ.items() if key not in USER_SETTINGS}
    return inherited | {"THRONG_VALIDATE": "1"} | {key: str(it) for key, it in changes.items()}


def wait_until(condition):
    """Returns the condition's first true value."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)
    return value


def read_csv(path):
    with Path(path).open(newline="") as file:
        return list(csv.DictReader(file))


def names_in(folder="."):
    return sorted(path.name for path in Path(folder).iterdir())


def pixels(path):
    """Returns a picture's size and its RGB bytes."""
    with Image.open(path) as picture:
        return picture.size, picture.convert("RGB").tobytes()


def has_draft(beyond=0):
    """Whether an output that is yet to be committed has filled beyond that many bytes."""
    with contextlib.suppress(FileNotFoundError):
        return any(path.stat().st_size > beyond for path in Path().glob(".throng-*"))
    return False


def stepping(throng):
    return [each for each in throng.json("list") if each["state"] == "stepping"]


def has_ended(pid):
    """An orphan stays a zombie where nobody reaps it, as in some containers."""
    try:
        return "State:\tZ" in Path(f"/proc/{pid}/status").read_text()
    except (FileNotFoundError, ProcessLookupError):
        return True


def faulty_driver(**orders):
    """Variables under which a server's driver misbehaves; see tests/ops/faulty_layer.cpp."""
    layer = {
        "name": "VK_LAYER_THRONG_faulty",
        "type": "GLOBAL",
        "library_path": str(SERVER.parents[1] / "tests/ops/libfaulty_layer.so"),
        "api_version": "1.3.0",
        "implementation_version": "1",
        "description": "Makes the driver misbehave",
        "functions": {
            "vkGetInstanceProcAddr": "FaultyInstanceFunction",
            "vkGetDeviceProcAddr": "FaultyDeviceFunction",
        },
    }
    folder = Path("layers").resolve()
    folder.mkdir(exist_ok=True)
    (folder / "faulty.json").write_text(
        json.dumps({"file_format_version": "1.0.0", "layer": layer})
    )
    search = f"{VULKAN_FILES}/explicit_layer.d:{folder}"
    return {"VK_LAYER_PATH": search, "VK_INSTANCE_LAYERS": layer["name"]} | orders


def hanging_driver(trigger):
    """Once this file exists, the device finishes no more work."""
    return faulty_driver(FAULT="hang", FAULT_CALLS="vkWaitForFences", FAULT_TRIGGER=trigger)


def file_size_limit(size):
    """Options for Program.attempt under which the disk seems full at this many bytes a file."""
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))}


def assert_mentions(message, *words):
    assert [word for word in words if word not in message] == [], message


def only_line(result, status):
    """Returns the message of a program that must have failed with this status and one line."""
    assert (result.returncode, result.stdout) == (status, ""), result.stderr
    assert len(result.stderr.splitlines()) == 1, result.stderr
    return result.stderr


class Program:
    """A program, and the environment variables to run it with."""

    def __init__(self, path, **variables):
        self._path = path
        self._options = {
            "env": environment(**variables),
            "text": True,
            "stdin": subprocess.DEVNULL,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.PIPE,
        }

    def attempt(self, *arguments, **options):
        command = [self._path, *map(str, arguments)]
        return subprocess.run(command, timeout=PATIENCE_SECONDS, **self._options | options)

    def __call__(self, *arguments):
        """Returns the output of a run that must succeed without a word on standard error."""
        result = self.attempt(*arguments)
        assert (result.returncode, result.stderr) == (0, "")
        return result.stdout

    def json(self, *arguments):
        return json.loads(self(*arguments, "--json"))

    def refusal(self, *arguments):
        """Returns the message of a run that must be refused as bad input."""
        return only_line(self.attempt(*arguments), status=2)

    def failure(self, *arguments):
        return only_line(self.attempt(*arguments), status=1)

    @contextlib.contextmanager
    def background(self, *arguments, **options):
        command = [self._path, *map(str, arguments)]
        with subprocess.Popen(command, **self._options | options) as process:
            try:
                yield process
            finally:
                process.kill()


def finish(process):
    """Waits for a background process, and returns its result."""
    stdout, stderr = process.communicate(timeout=PATIENCE_SECONDS)
    return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)


class Server:
    """A running server, and the command pointed at it."""

    def __init__(self, process, log):
        self._process = process
        self._log = log
        self._killed = False
        ready = process.stdout.readline()
        assert ready.startswith("listening on "), self.log()
        self.address = ready.split()[-1]
        self.throng = Program(THRONG, THRONG_SERVER=self.address)

    def log(self):
        return Path(self._log.name).read_text()

    def kill(self):
        self._process.kill()
        self._process.wait()
        self._killed = True

    def terminate(self):
        if self._killed:
            return
        self._process.send_signal(signal.SIGTERM)
        assert self._process.wait(PATIENCE_SECONDS) == 0, self.log()


@contextlib.contextmanager
def running_server(*options):
    with (
        tempfile.NamedTemporaryFile() as log,
        Program(SERVER).background("--listen", "127.0.0.1:0", *options, stderr=log) as process,
    ):
        server = Server(process, log)
        yield server
        server.terminate()
