"""Real servers and real Python processes. THRONG_SERVER_PROGRAM is the server."""

import contextlib
import csv
import os
import re
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SERVER = os.environ.setdefault(
    "THRONG_SERVER_PROGRAM", str(ROOT / "build/release/bin/throng-server")
)
COMMAND = os.environ.get("THRONG_PROGRAM", str(Path(SERVER).with_name("throng")))
for name in ("THRONG_SERVER", "THRONG_TOKEN", "THRONG_CA", "THRONG_ALLOW_UNENCRYPTED_TOKEN"):
    os.environ.pop(name, None)

# scripts/check-python tests the package as installed. Otherwise it is the checkout's.
if "THRONG_TEST_INSTALLED" not in os.environ:
    sys.path.insert(0, str(ROOT / "client/python"))
    os.environ["PYTHONPATH"] = sys.path[0]
os.environ["PYTHONDONTWRITEBYTECODE"] = "1"

# Only ends a test that hangs; nothing is expected to come near it.
PATIENCE_SECONDS = 180
ENDLESS = 10**12
SLIME = {"agents": 500, "width": 64, "height": 48}
SWEEP = (sys.executable, "-m", "throng.sweeps")
MIDWAY = Path(__file__).with_name("midway.py")


def wait_until(condition):
    """Returns the condition's first true value."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)
    return value


def renewals_by(client, monkeypatch):
    """Returns a list that gains a simulation's name whenever the client has renewed its lease."""
    names, call = [], client._connection.transport.call_briefly

    def noting(request, *arguments):
        response = call(request, *arguments)
        if request.DESCRIPTOR.name == "RenewLeaseRequest":
            names.append(request.name)
        return response

    monkeypatch.setattr(client._connection.transport, "call_briefly", noting)
    return names


def read_csv(path):
    with Path(path).open(newline="") as file:
        return list(csv.DictReader(file))


def code_blocks(page, language):
    text = (ROOT / "docs" / page).read_text()
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def run(*command, status=0, **options):
    result = subprocess.run(
        list(map(str, command)), capture_output=True, text=True, timeout=PATIENCE_SECONDS, **options
    )
    assert result.returncode == status, result.stderr
    return result


@contextlib.contextmanager
def background(*command, **options):
    options = {"stdout": subprocess.PIPE, "stdin": subprocess.DEVNULL, "text": True} | options
    with subprocess.Popen(list(map(str, command)), **options) as process:
        try:
            yield process
        finally:
            process.kill()


def script(code, *arguments, **options):
    """Runs Python in the background, with sys and throng imported."""
    return background(sys.executable, "-uc", f"import sys, throng\n{code}", *arguments, **options)


@contextlib.contextmanager
def running_server(*arguments):
    """Yields the process, with its `address`."""
    command = [SERVER, "--listen", "127.0.0.1:0", *arguments]
    with background(*command, stderr=subprocess.DEVNULL) as process:
        ready = process.stdout.readline()
        assert ready.startswith("listening on ")
        process.address = ready.split()[-1]
        yield process


def _status(pid):
    """Returns a process's state and its parent, or None for both if it has gone."""
    try:
        state, parent, *_ = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    except OSError:
        return None, None
    return state, int(parent)


def children_of(pid):
    """The kernel's own lists are by thread, and threads come and go."""
    everyone = (int(path.name) for path in Path("/proc").iterdir() if path.name.isdigit())
    return [other for other in everyone if _status(other)[1] == pid]


def is_alive(pid):
    return _status(pid)[0] not in (None, "Z")
