"""A server of another release: the clients say which side to upgrade, and give no wrong result."""

import contextlib
import os
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc
import pytest
from programs import (
    ROOT,
    SMALL,
    THRONG,
    Program,
    Server,
    names_in,
    running_server,
)

VERSION = re.search('VERSION = "(.*)"', (ROOT / "client/python/throng/version.py").read_text())[1]
VIEWER = THRONG.with_name("throng-viewer")
# The throng-server of release 0.1.0, if one is at hand.
RELEASED_SERVER = os.environ.get("THRONG_RELEASED_SERVER_PROGRAM")


class OtherRelease(grpc.GenericRpcHandler):
    """Passes calls on to a real server, but gives another version and lacks one call."""

    def __init__(self, channel, version, lacking):
        self._channel = channel
        self._lacking = lacking
        # GetServerInfoResponse{info: {version}}. At the end of a message, it replaces that field.
        self._version = bytes([0x0A, len(version) + 2, 0x0A, len(version)]) + version.encode()

    def service(self, details):
        call = details.method.rpartition("/")[2]

        def pass_on(requests, context):
            try:
                for response in self._channel.stream_stream(details.method)(requests):
                    yield response + self._version if call == "GetServerInfo" else response
            except grpc.RpcError as error:
                context.abort(error.code(), error.details())

        return None if call == self._lacking else grpc.stream_stream_rpc_method_handler(pass_on)


@contextlib.contextmanager
def serving(*handlers):
    with ThreadPoolExecutor(8) as threads:
        server = grpc.server(threads, handlers=handlers)
        port = server.add_insecure_port("127.0.0.1:0")
        server.start()
        try:
            yield f"127.0.0.1:{port}"
        finally:
            server.stop(None).wait()


@pytest.fixture(scope="module")
def server():
    with running_server("--allow-model-upload") as running:
        yield running


@pytest.fixture
def release(server):
    """Makes a client of the real server, as if that were of another release."""
    with contextlib.ExitStack() as stack:
        options = [("grpc.enable_http_proxy", 0)]
        channel = stack.enter_context(grpc.insecure_channel(server.address, options))

        def client(version, lacking=None, program=THRONG):
            address = stack.enter_context(serving(OtherRelease(channel, version, lacking)))
            return Program(program, THRONG_SERVER=address, QT_QPA_PLATFORM="offscreen")

        yield client


@pytest.fixture(params=["in name", "in fact"])
def first(request, release):
    """The command, pointed at a server of release 0.1.0."""
    if request.param == "in name":
        yield release("0.1.0")
        return
    if not RELEASED_SERVER:
        pytest.skip("THRONG_RELEASED_SERVER_PROGRAM is not set")
    options = ("--listen", "127.0.0.1:0", "--allow-model-upload")
    with (
        Path("log").open("w") as log,
        Program(RELEASED_SERVER).background(*options, stderr=log) as it,
    ):
        yield Server(it, log).throng


def too_old_to(action):
    return (
        f"throng: the server has Throng 0.1.0, which cannot {action}; "
        "upgrade the server to 0.2.0 or later\n"
    )


@pytest.mark.parametrize(
    ("call", "command"),
    [
        ("Mutate", ("mutate", "demo")),
        ("RenderImage", ("image", "demo", "a.png")),
        ("WriteInput", ("input", "demo", "agents=agents.csv")),
    ],
)
def test_an_older_server_is_to_be_upgraded(release, demo, call, command):
    Path("agents.csv").write_text("x,y\n1,2\n")
    assert release("0.1.0", lacking=call).failure(*command) == (
        f"throng: the server has Throng 0.1.0, which lacks the call {call}; "
        f"upgrade the server to {VERSION} or later\n"
    )


@pytest.mark.parametrize("newer", ["0.100.0", "100.0.0"])
def test_with_a_newer_server_the_client_is(release, newer):
    assert release(newer, lacking="ListModels").failure("models") == (
        f"throng: the server has Throng {newer}, which no longer has the call ListModels; "
        f"upgrade this client from {VERSION}\n"
    )


def test_a_server_of_the_same_version_is_another_build(release):
    assert "another build" in release(VERSION, lacking="ListModels").failure("models")


@pytest.mark.parametrize("command", [("info",), ("list",), ("run", *SMALL, "--steps=1")])
def test_some_other_service_is_no_throng_server(command):
    with serving() as address:
        message = Program(THRONG, THRONG_SERVER=address).failure(*command)
    assert message == f"throng: {address} is not a Throng server\n"


@pytest.mark.skipif(not VIEWER.exists(), reason="the viewer is not built")
def test_the_viewer_says_the_same(release):
    result = release("0.1.0", lacking="ListModels", program=VIEWER).attempt()
    assert result.returncode == 1
    assert f"lacks the call ListModels; upgrade the server to {VERSION}" in result.stderr


def test_the_first_release_still_does_what_it_could(first):
    Path("agents.csv").write_text("x,y\n1,2\n3,4\n")
    outputs = ("--stats-out=a.csv", "--image=a.png", "--save=a.throng")
    run = first.json("run", *SMALL[:5], "--input=agents=agents.csv", "--steps=2", *outputs)
    assert (run["step"], run["params"]["agents"]) == (2, 2)
    assert first.json("run", "a.throng", "--steps=1")["step"] == 3


@pytest.mark.parametrize("option", ["--column=x=y", "--moment=last", "--fit"])
def test_a_way_of_reading_is_not_ignored(first, option):
    Path("agents.csv").write_text("x,y\n1,2\n3,4\n")
    command = ("run", *SMALL[:5], "--input=agents=agents.csv", option, "--steps=0")
    assert first.failure(*command, "--agents-out=a.csv") == too_old_to(
        "be told how to read a table"
    )
    assert "a.csv" not in names_in()


@pytest.mark.parametrize("command", [("check", "./mine"), ("run", "./mine", "--steps=1")])
def test_a_models_files_are_not_said_to_be_missing(first, command):
    first("new", "mine")
    assert first.failure(*command) == too_old_to("take a model's files from this client")


def test_a_condition_is_not_ignored(first):
    command = ("run", *SMALL, "--steps=3", "--until=trail_total > 0")
    assert first.failure(*command) == too_old_to("end a run when a condition holds")


def test_a_value_is_not_lost_under_a_keyframe(first):
    Path("a.toml").write_text(
        'model = "vicsek"\nparams.agents = 10\n[[keyframes]]\nstep = 0\nparams.noise = 0.5\n'
    )
    assert first.json("run", "a.toml", "--steps=1")["params"]["noise"] == 0.5
    assert first.failure("run", "a.toml", "--steps=1", "--set=noise=0.1") == too_old_to(
        "check the values that you set against a scene's keyframes and commands"
    )


def test_a_simulation_that_would_be_deleted_is_not_said_to_be_kept(first):
    result = first.attempt("run", *SMALL, "--steps=1", "--save=/dev/full")
    assert result.returncode == 1
    assert "No space left" in result.stderr
    assert "within a day" not in result.stderr
    assert first.json("list") == []
