"""The owner's calls reach the server as relay.proto says."""

from pathlib import Path

import pytest
from gateways import PLENTY, VIEW, request, response, running_gateway
from grpc import StatusCode
from programs import SMALL_WORLD, assert_mentions, running_server, wait_until

from throng.v1.scene_pb2 import ReadingAdvice

PIECE = 1 << 20


def test_a_call_changes_the_server(server, owner):
    before = server.throng.json("get", "demo")["step"]
    assert owner.call("Step", name="demo", steps=3).simulation.step == before + 3
    assert server.throng.json("get", "demo")["step"] == before + 3


def test_a_watch_gets_frames_and_takes_commands(server, owner):
    call = owner.watch("demo")
    frame = owner.await_news(call, "frame")
    assert (frame.width, frame.height) == (VIEW["width"], VIEW["height"])
    assert frame.strips[0].webp.startswith(b"RIFF")
    reset = request("Watch", command={"restart": {"seed": 77}}, command_id=5)
    owner.send(call=call, message=reset)
    assert owner.await_news(call, "receipt").command_id == 5
    assert server.throng.json("get", "demo")["seed"] == 77


@pytest.mark.parametrize("path", ["socket", "socket?bulk"])
def test_a_checkpoint_goes_down_and_up_again(server, gateway, path):
    server.throng("create", *SMALL_WORLD, "--set", "agents=200000", "--name", "big")
    with gateway.channel(path=path) as channel:
        data = b"".join(piece.data for piece in channel.stream("SaveSimulation", name="big"))
        assert len(data) > PIECE
        call = channel.begin(method="LoadSimulation", credit=2)
        for start in range(0, len(data), PIECE):
            piece = request("LoadSimulation", name="copy", data=data[start : start + PIECE])
            channel.send(call=call, message=piece, confirm=True)
            assert channel.receive(call).taken
        channel.send(call=call, last=True)
        assert channel.outcome(call).code == StatusCode.OK
    assert server.throng.json("get", "copy")["hash"] == server.throng.json("get", "big")["hash"]
    for name in ("big", "copy"):
        server.throng("delete", name)


def test_each_response_takes_a_credit(owner):
    picture = {"name": "demo", "view": {"width": 512, "height": 512}, "format": "IMAGE_FORMAT_RGBA"}
    call = owner.begin(method="RenderImage", message=request("RenderImage", **picture), last=True)
    pieces = []
    while True:
        # In the time of a whole picture, a piece that needed no credit would have come.
        whole = b"".join(piece.data for piece in owner.stream("RenderImage", **picture))
        assert not owner.unread[call]
        owner.send(call=call, credit=1)
        if (news := owner.receive(call)).HasField("end"):
            break
        pieces.append(response("RenderImage", news.message).data)
    assert len(pieces) > 1
    assert b"".join(pieces) == whole


def test_a_failure_has_the_servers_code_and_words(owner):
    outcome = owner.attempt("Pause", name="demi")
    assert outcome.code == StatusCode.NOT_FOUND
    assert_mentions(outcome.reason, "demi", "did you mean 'demo'")


def test_a_refused_table_comes_with_advice(owner):
    table = b"east,north\n1,2\n"
    outcome = owner.attempt("WriteInput", name="demo", input="agents", data=table)
    assert outcome.code == StatusCode.INVALID_ARGUMENT
    assert list(ReadingAdvice.FromString(outcome.ending.advice).headers) == ["east", "north"]


@pytest.mark.parametrize("method", ["Check", "/grpc.health.v1.Health/Check", "../Pause", "pause"])
def test_only_throngs_methods_are_relayed(owner, method):
    assert owner.attempt_bytes(method, b"").code == StatusCode.UNIMPLEMENTED
    assert not owner.call("GetServerInfo").watch_only


def test_cancelling_or_closing_ends_a_call_on_the_server(server, gateway):
    def await_state(state):
        wait_until(lambda: server.throng.json("get", "demo")["state"] == state)

    endless = {"method": "Step", "message": request("Step", name="demo", steps=10**12)}
    with gateway.channel() as channel:
        call = channel.begin(**endless, last=True, credit=2)
        await_state("stepping")
        channel.send(call=call, cancel=True)
        await_state("paused")
        channel.begin(**endless, last=True, credit=2)
        await_state("stepping")
    await_state("paused")


def test_calls_under_way_are_limited(owner):
    calls = [owner.begin(method="Watch", credit=PLENTY) for _ in range(64)]
    assert owner.attempt("GetServerInfo").code == StatusCode.RESOURCE_EXHAUSTED
    owner.send(call=calls[0], cancel=True)
    assert owner.attempt("GetServerInfo").code == StatusCode.OK


def test_the_server_holds_the_gateway_to_its_own_token():
    Path("tokens").write_text("0123456789abcdef view\n")
    with (
        running_server("--token-file", "tokens") as server,
        running_gateway(server.address, "--token-file", "tokens") as gateway,
        gateway.channel() as owner,
    ):
        assert owner.call("GetServerInfo").watch_only
        outcome = owner.attempt("CreateSimulation", scene={"model": "physarum"})
        assert outcome.code == StatusCode.PERMISSION_DENIED
        assert_mentions(outcome.reason, "watch-only")
