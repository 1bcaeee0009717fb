"""A server of another release.

The real server stands in for one, behind a proxy that changes its version and hides calls. If
THRONG_RELEASED_SERVER_PROGRAM names the server of 0.1.0, that is tried too.
"""

import contextlib
import os
import re
from pathlib import Path

import grpc
import pytest
import support
from grpc_stand_in import grpc_server
from relay import Relay
from support import ROOT, running_server

import throng
from throng.v1 import service_pb2 as api

OURS = re.escape(throng.__version__)
RELEASED = os.environ.get("THRONG_RELEASED_SERVER_PROGRAM")


@contextlib.contextmanager
def disguised(address, version, without=None):
    """`version` is a list of one, so that a test can upgrade the server."""

    def answer(path, requests, context):
        name = path.rpartition("/")[2]
        if name == without:
            context.abort(grpc.StatusCode.UNIMPLEMENTED, "")
        responses = channel.stream_stream(path)(requests)
        context.add_callback(responses.cancel)
        try:
            for data in responses:
                if name == "GetServerInfo":
                    response = api.GetServerInfoResponse.FromString(data)
                    [response.info.version] = version
                    data = response.SerializeToString()
                yield data
        except grpc.RpcError as error:
            context.abort(error.code(), error.details())

    direct = [("grpc.enable_http_proxy", 0)]
    with grpc.insecure_channel(address, direct) as channel, grpc_server(answer) as proxy:
        yield proxy


@pytest.mark.parametrize(
    ("name", "use"),
    [
        ("Mutate", lambda flock: flock.mutate()),
        ("ReadAgents", lambda flock: flock.read_agents()),
        ("WriteAgents", lambda flock: flock.write_agents({"x": [1]})),
        ("Step", lambda flock: flock.stats_array(1)),
    ],
)
@pytest.mark.parametrize(
    ("version", "words"),
    [
        ("0.1.0", "which lacks the call {}; upgrade the server to " + OURS + " or later"),
        ("0.100.0", "which no longer has the call {}; upgrade this client from " + OURS),
        (throng.__version__, "which lacks the call {}; install the same build on both sides"),
    ],
)
def test_a_missing_call_says_which_side_to_upgrade(client, flock, name, use, version, words):
    build = "another build of " if version == throng.__version__ else ""
    expected = f"^the server has {build}Throng {version}, {words.format(name)}$"
    with (
        disguised(client.address, [version], name) as address,
        throng.connect(address) as other,
        pytest.raises(throng.VersionError, match=expected),
    ):
        use(other.attach(flock.name))


@pytest.fixture(params=["disguised", *(["released"] if RELEASED else [])])
def old(request, client, monkeypatch):
    """A client of a server that has Throng 0.1.0."""
    with contextlib.ExitStack() as stack:
        if request.param == "released":
            monkeypatch.setattr(support, "SERVER", RELEASED)
            address = stack.enter_context(running_server()).address
        else:
            address = stack.enter_context(disguised(client.address, ["0.1.0"]))
        yield stack.enter_context(throng.connect(address))


def lacking(what):
    words = f"^the server has Throng 0.1.0, which lacks .*{what}.*; upgrade the server to {OURS} or"
    return pytest.raises(throng.VersionError, match=words)


def test_the_main_job_needs_nothing_new(old):
    dive = [throng.Keyframe(9, {"noise": 0.5})]
    flock = old.create("vicsek", noise=1, keyframes=dive, inputs={"agents": {"x": [1, 2], "y": 5}})
    assert flock.read_agents()["x"].tolist() == [1, 2]
    assert flock.stats_array(4, 2)["step"].tolist() == [0, 2, 4]
    assert flock.save_video("a.webp", 2, size=(16, 16)).frames == 3
    flock.save("a.throng")
    assert old.create("a.throng").hash() == flock.hash()


def test_a_sweep_needs_ensembles(client):
    with disguised(client.address, ["0.1.0"], "RunEnsemble") as address, lacking("RunEnsemble"):
        throng.sweep(throng.Plan(model="vicsek", steps=2), address)


def test_a_way_to_read_a_table_is_not_ignored(old):
    Path("a.csv").write_text("x,y\n1,2\n")
    swapped = {"x": "y", "y": "x"}
    with lacking("columns"):
        old.create("vicsek", inputs={"agents": "a.csv"}, columns=swapped)
    assert old.simulations() == {}
    with lacking("columns"):
        old.create("vicsek").write_input("agents", "a.csv", columns=swapped)


def test_a_models_folder_does_not_arrive_empty(old):
    folder = ROOT / "shaders/models/vicsek"
    for use in (old.create, old.check_model, old.create("vicsek").reload):
        with lacking("a model's folder"):
            use(folder)


def test_a_keyframe_does_not_replace_a_value_unseen(old):
    with lacking("does not replace the values"):
        old.create("vicsek", noise=1, keyframes=[throng.Keyframe(0, {"noise": 2})])


def test_a_condition_is_not_ignored(old):
    with lacking("the option until"):
        old.create("vicsek", agents=9).step(3, until="order > 0")


def test_a_pictures_options_are_not_ignored(old):
    flock, rolled = old.create("vicsek", agents=9), throng.Camera(roll=9)
    for option in ({"shutter": 2}, {"transparent": True}, {"bits": 16}, {"dpi": 72}):
        with lacking(*option):
            flock.picture((8, 8), **option)
    with lacking("roll"):
        flock.picture((8, 8), rolled)
    with lacking("roll"):
        old.create("vicsek", keyframes=[throng.Keyframe(9, camera=rolled)])


def test_stats_do_not_start_again_midway(old, monkeypatch):
    monkeypatch.setattr("throng.measurement._MOST_ROWS_AT_ONCE", 2)
    with lacking("a series of stats") as refusal:
        old.create("vicsek", agents=9).stats_array(4)
    assert refusal.value.partial["step"].tolist() == [0, 1, 2]


def test_stats_do_not_lose_rows_with_their_link(old):
    with Relay(old.address) as relay, throng.connect(relay.address) as far:
        flock = old.create("vicsek", agents=9)
        rows = far.attach(flock.name).follow_stats(every=1)
        next(rows)
        relay.cut_at(b"order")
        flock.step(2)
        with lacking("a series of stats"):
            next(rows)


def test_a_server_that_has_been_upgraded_is_not_refused(client):
    version = ["0.1.0"]
    with disguised(client.address, version) as address, throng.connect(address) as other:
        version[0] = throng.__version__
        table = {"agents": {"x": [1], "y": [2]}}
        flock = other.create("vicsek", inputs=table, columns={"x": "y", "y": "x"})
        assert flock.read_agents()["x"].tolist() == [2]
