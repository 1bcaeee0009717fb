"""No client can make the gateway grow, or keep the owner out. Run with -s to see the figures."""

import contextlib
import os
import signal

import pytest
from gateways import PLENTY, request, running_gateway
from grpc import StatusCode
from programs import SMALL, wait_until

MEBIBYTE = 1 << 20
# 64 MiB.
LARGE_PICTURE = {"view": {"width": 4096, "height": 4096}, "format": "IMAGE_FORMAT_RGBA"}


@pytest.fixture
def gateway(server):
    # AddressSanitizer would hold on to what is freed.
    options = os.environ.get("ASAN_OPTIONS", "") + ":quarantine_size_mb=0"
    with running_gateway(server.address, ASAN_OPTIONS=options) as running:
        yield running


def growth(gateway, before):
    after = gateway.resident_bytes()
    print(f"resident: {before / MEBIBYTE:.1f} MiB, then {after / MEBIBYTE:.1f} MiB")
    return after - before


def test_memory_stays_level_over_a_thousand_connections(gateway, owner):
    def visit(times):
        for _ in range(times // 4):
            assert gateway.get("/page.js", Accept_Encoding="gzip").status == 200
            with gateway.channel("wrong") as stranger:
                assert stranger.outcome(0).code == StatusCode.UNAUTHENTICATED
            for token in (gateway.token, watch_only):
                # It vanishes in the middle of a call.
                with gateway.channel(token) as channel:
                    channel.await_news(channel.watch("demo"), "frame")

    watch_only = owner.share("demo")
    owner.call("GetServerInfo")
    files = gateway.open_files()
    visit(200)
    before = gateway.resident_bytes()
    visit(1000)
    wait_until(lambda: gateway.open_files() <= files)
    assert growth(gateway, before) < 4 * MEBIBYTE


@pytest.mark.parametrize("path", ["socket", "socket?bulk"])
def test_a_stalled_download_waits_in_the_server(server, gateway, path):
    picture = request("RenderImage", name="demo", **LARGE_PICTURE)
    with (
        gateway.channel(path=path) as stalled,
        running_gateway(server.address) as other_gateway,
        other_gateway.channel() as brisk,
    ):
        stalled.call("GetServerInfo")
        before = gateway.resident_bytes()
        call = stalled.begin(method="RenderImage", message=picture, last=True, credit=PLENTY)
        stalled.receive(call)
        # By the end of another, the first would have been read whole if nothing held it back.
        assert brisk.attempt_bytes("RenderImage", picture).code == StatusCode.OK
        assert growth(gateway, before) < 16 * MEBIBYTE
        assert stalled.outcome(call).code == StatusCode.OK


def test_a_stalled_watcher_holds_up_nobody(server, gateway, owner):
    def see_frames(count):
        for _ in range(count):
            sequence = owner.await_news(call, "frame").sequence
            owner.send(call=call, message=request("Watch", ack=sequence))

    server.throng("create", *SMALL, "--name", "playing")
    server.throng("play", "playing")
    view = {"width": 320, "height": 240, "pins": {"window": 64}}
    call = owner.watch("playing", view)
    see_frames(20)
    before = gateway.resident_bytes()
    with gateway.channel() as stalled:
        stalled.watch("playing", view)
        see_frames(100)
        assert growth(gateway, before) < 8 * MEBIBYTE
    server.throng("delete", "playing")


def test_requests_for_a_frozen_server_do_not_pile_up():
    piece = request("ParseScene", data=bytes(MEBIBYTE))
    with running_gateway() as gateway, gateway.channel() as owner:
        (server,) = gateway.children()
        os.kill(server, signal.SIGSTOP)
        try:
            call = owner.begin(method="ParseScene", credit=2)
            for _ in range(18):
                owner.send(call=call, message=piece)
            assert owner.outcome(call).code == StatusCode.RESOURCE_EXHAUSTED
        finally:
            os.kill(server, signal.SIGCONT)


def test_strangers_and_a_full_audience_leave_room_for_the_owner(gateway, owner):
    watch_only = owner.share("demo")
    with contextlib.ExitStack() as crowd:
        for _ in range(512):
            crowd.enter_context(gateway.channel(watch_only)).call("GetServerInfo")
        with gateway.channel(watch_only) as late:
            assert late.outcome(0).code == StatusCode.RESOURCE_EXHAUSTED
        strangers = [crowd.enter_context(gateway.dial()) for _ in range(300)]
        with gateway.channel() as second:
            assert not second.call("GetServerInfo").watch_only
        assert strangers[0].recv(1) == b""


def test_a_socket_without_a_token_is_dropped_in_the_end(gateway, owner):
    with gateway.stranger() as silent:
        assert silent.connection.sock.recv(1) == b""
    assert not owner.call("GetServerInfo").watch_only
