"""Ctrl-C ends a wait, and what was made so far is kept."""

import signal
import sys
import threading
from pathlib import Path

import pytest
from grpc_stand_in import grpc_server
from support import ENDLESS, PATIENCE_SECONDS, script, wait_until
from terminal import script_in_terminal

FILM = """
from pathlib import Path
from throng.film import FilmOptions
from throng.video import write_video

def draw(_):
    for step in range(3):
        yield throng.Picture(b"frame", 1, 1, step)
    {}
    while True:
        time.sleep(0.02)

Path("a0.png").write_text("finished")
write_video(Path("a%d.png"), FilmOptions(), 9, draw)
"""


def frames():
    return {path.name: path.read_text() for path in Path().glob("*.png")}


KEPT = {"a0.png": "finished"} | {f"a{index}.partial.png": "frame" for index in range(3)}


def test_a_film_is_kept_and_the_traceback_says_so():
    code = "sys.stderr = sys.stdout\n" + FILM.format("Path('ctrl-c').touch()")
    with script_in_terminal(code) as process:
        output = process.communicate(timeout=PATIENCE_SECONDS)[0]
    assert output.endswith("KeyboardInterrupt\nThe film so far is kept as a%d.partial.png\n")
    assert frames() == KEPT


def test_a_film_is_kept_before_a_signal_ends_the_process():
    number = signal.SIGBREAK if sys.platform == "win32" else signal.SIGTERM
    code = "import signal, time\n" + FILM.format(f"signal.raise_signal({number.value})")
    with script(code) as process:
        assert process.wait(PATIENCE_SECONDS) != 0
    assert frames() == KEPT


def test_an_encoder_is_out_of_reach():
    code = """
from subprocess import PIPE
from throng.interruption import start_unreachable

repeat = [sys.executable, "-uc", "print(); print(input())"]
encoder = start_unreachable(repeat, stdin=PIPE, stdout=PIPE)
encoder.stdout.readline()
try:
    open("ctrl-c", "w").close()
    time.sleep(600)
except KeyboardInterrupt:
    print(encoder.communicate(b"alive\\n")[0].decode().strip())
"""
    with script_in_terminal(code) as process:
        assert process.communicate(timeout=PATIENCE_SECONDS)[0] == "alive\n"


@pytest.mark.grpc
def test_a_call_that_is_never_answered_is_cancelled():
    cancelled = threading.Event()

    def never(path, requests, context):
        context.add_callback(cancelled.set)
        Path("ctrl-c").touch()
        cancelled.wait(PATIENCE_SECONDS)
        return iter(())

    code = "try:\n    throng.connect(sys.argv[1])\nexcept KeyboardInterrupt:\n    print('stopped')"
    with grpc_server(never) as address, script_in_terminal(code, address) as process:
        assert process.communicate(timeout=PATIENCE_SECONDS)[0] == "stopped\n"


@pytest.mark.grpc
def test_a_long_run_stops_and_the_client_works_on(client):
    flock = client.create("vicsek", agents=20)
    code = f"""
flock = throng.connect(sys.argv[1]).attach(sys.argv[2])
try:
    flock.stats_array({ENDLESS}, 10)
except KeyboardInterrupt as interruption:
    print(interruption.partial["step"][:2].tolist(), flock.params.agents)
"""
    with script_in_terminal(code, client.address, flock.name) as process:
        wait_until(lambda: flock.status().step > 10)
        Path("ctrl-c").touch()
        assert process.communicate(timeout=PATIENCE_SECONDS)[0] == "[0, 10] 20\n"
