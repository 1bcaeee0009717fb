"""The relay through which a notebook's view makes its calls, with this file as the page."""

import io
import queue
import sys
import threading
from pathlib import Path

import pytest
from PIL import Image
from support import PATIENCE_SECONDS, SERVER, run, running_server, wait_until

import throng
from throng import page_channels, relay, stills
from throng.v1 import service_pb2 as api
from throng.v1.relay_pb2 import RelayRequest, RelayResponse
from throng.v1.view_pb2 import View
from throng.v1.watch_pb2 import WatchRequest, WatchResponse

NOT_FOUND, PERMISSION_DENIED, RESOURCE_EXHAUSTED, UNIMPLEMENTED, UNAVAILABLE = 5, 7, 8, 12, 14


class Page:
    def __init__(self, client):
        self.responses = queue.SimpleQueue()
        self.channel = relay.Channel(client._link, self.responses.put)

    def send(self, call, message=None, **fields):
        data = None if message is None else message.SerializeToString()
        self.channel.receive(RelayRequest(call=call, message=data, **fields))

    def ask(self, call, request, credit=2):
        method = request.DESCRIPTOR.name.removesuffix("Request")
        self.send(call, request, method=method, last=True, credit=credit)

    def watch(self, call, simulation, credit=1000):
        self.send(call, watch_request(simulation), method="Watch", credit=credit)

    def next(self):
        return self.responses.get(timeout=PATIENCE_SECONDS)

    def ending(self):
        while not (response := self.next()).HasField("end"):
            pass
        return response.end

    def frame(self):
        while not (frame := WatchResponse.FromString(self.next().message).frame).complete:
            pass
        return frame


def watch_request(simulation):
    return WatchRequest(name=simulation.name, view=View(width=64, height=48))


def relay_threads():
    """Those of the relay, and those on which gRPC reads its requests."""
    names = ("throng-relay", "consume_request_iterator")
    return [it for it in threading.enumerate() if any(name in it.name for name in names)]


@pytest.fixture
def page(client):
    made = Page(client)
    yield made
    made.channel.close()
    wait_until(lambda: not relay_threads())


def test_a_call_changes_the_simulation_and_ends(page, flock):
    page.ask(1, api.StepRequest(name=flock.name, steps=7))
    assert api.StepResponse.FromString(page.next().message).simulation.step == 7
    assert page.next() == RelayResponse(call=1, end={})
    assert flock.status().step == 7


def test_a_refusal_keeps_its_code_and_reason(page):
    page.ask(1, api.PauseRequest(name="nobody"))
    ending = page.ending()
    assert ending.code == NOT_FOUND
    assert "nobody" in ending.reason


@pytest.mark.parametrize("fields", [{"method": "../Health/Check"}, {"share": "demo"}])
def test_only_the_services_methods_are_called(page, fields):
    page.send(1, **fields)
    assert page.ending().code == UNIMPLEMENTED


def test_a_watch_goes_both_ways_until_it_is_cancelled(page, flock):
    page.watch(1, flock)
    frame = page.frame()
    assert Image.open(io.BytesIO(frame.strips[0].webp)).width == 64
    flock.step(3)
    while frame.step != 3:
        page.send(1, WatchRequest(ack=frame.sequence))
        frame = page.frame()
    page.send(1, cancel=True)
    wait_until(lambda: not relay_threads())


def test_a_response_waits_for_credit_and_a_number_is_used_once(page, flock):
    page.ask(1, api.StepRequest(name=flock.name, steps=1), credit=0)
    wait_until(lambda: flock.status().step == 1)
    page.ask(2, api.GetServerInfoRequest())
    assert [page.next().call, page.next().call] == [2, 2]
    page.send(1, credit=2)
    assert [page.next().call, page.next().call] == [1, 1]
    page.ask(1, api.StepRequest(name=flock.name, steps=1))
    page.ask(3, api.GetSimulationRequest(name=flock.name))
    assert api.GetSimulationResponse.FromString(page.next().message).simulation.step == 1


@pytest.mark.parametrize("ending", ["last", "cancel"])
def test_an_upload_is_confirmed_and_counts_only_if_whole(page, flock, ending):
    piece = api.WriteInputRequest(
        name=flock.name, input="agents", file_name="a.csv", data=b"x,y\n1,2\n"
    )
    page.send(1, piece, method="WriteInput", confirm=True, credit=2)
    assert page.next().taken
    page.send(1, **{ending: True})
    wait_until(lambda: not relay_threads())
    assert len(flock.read_agents()) == (1 if ending == "last" else 60)


def test_calls_are_limited(page, flock):
    for call in range(1, relay.MOST_CALLS + 2):
        page.send(call, method="Watch", credit=1)
    refusal = page.next()
    assert (refusal.call, refusal.end.code) == (relay.MOST_CALLS + 1, RESOURCE_EXHAUSTED)
    page.send(1, cancel=True)
    page.ask(100, api.PauseRequest(name=flock.name))
    assert page.ending().code == 0


def test_requests_cannot_pile_up(page):
    page.send(1, api.ParseSceneRequest(data=bytes(relay.MOST_WAITING_BYTES)), method="ParseScene")
    assert page.ending().code == RESOURCE_EXHAUSTED


def test_a_lost_server_and_a_closed_client_are_unavailable():
    with running_server() as server, throng.connect(server.address) as client:
        page = Page(client)
        page.watch(1, client.create("vicsek", agents=10, name="flock"))
        page.frame()
        server.kill()
        ending = page.ending()
        assert ending.code == UNAVAILABLE
        assert server.address in ending.reason
    page.ask(2, api.GetServerInfoRequest())
    assert page.ending().reason == f"the client of {server.address} is closed"


def test_calls_have_the_clients_certificate_and_token():
    run(SERVER, "credentials", "keys", "--host", "localhost")
    lines = Path("keys/tokens").read_text().splitlines()
    full, watch_only = (line.split()[0] for line in lines if not line.startswith("#"))
    with (
        running_server("--credentials-dir", "keys") as server,
        throng.connect(server.address, ca="keys/cert.pem", token=full) as owner,
        throng.connect(server.address, ca="keys/cert.pem", token=watch_only) as guest,
    ):
        flock, page = owner.create("vicsek", agents=10), Page(guest)
        page.watch(1, flock)
        assert page.frame().width == 64
        page.ask(2, api.PlayRequest(name=flock.name))
        assert page.ending().code == PERMISSION_DENIED


def test_open_calls_let_python_exit(server):
    code = f"""import queue, throng
from throng.relay import Channel, RelayRequest
from throng.v1.watch_pb2 import WatchRequest
flock, responses = throng.connect({server.address!r}).create("vicsek"), queue.SimpleQueue()
message = WatchRequest(name=flock.name, view=dict(width=64, height=48)).SerializeToString()
channel = Channel(flock._link, responses.put)
for call, credit in (1, 1), (2, 1000):
    channel.receive(RelayRequest(call=call, method="Watch", message=message, credit=credit))
print(responses.get().HasField("message"))"""
    assert run(sys.executable, "-c", code).stdout == "True\n"


def test_pages_have_their_own_channels_and_a_silent_one_is_closed(client, flock):
    sent = []
    pages = page_channels.PageChannels(client._link, lambda message, _: sent.append(message))
    first = watch_request(flock).SerializeToString()
    for name in ("stays", "vanishes"):
        pages.open(name)
        request = RelayRequest(call=1, method="Watch", message=first, credit=1)
        pages.receive(name, request.SerializeToString())
    wait_until(lambda: {it["channel"] for it in sent} == {"stays", "vanishes"})
    pages.note_silence(page_channels.SECONDS_UNTIL_VANISHED - 1)
    pages.note_present(["stays"])
    pages.note_silence(1)
    assert [it["channel"] for it in sent if it["kind"] == "close"] == ["vanishes"]
    wait_until(lambda: len(relay_threads()) == 2)

    for number in range(page_channels.MOST_CHANNELS):
        pages.open(str(number))
    # The oldest channel without a call has made room.
    assert [it["channel"] for it in sent if it["kind"] == "close"] == ["vanishes", "0"]
    pages.close_all()
    wait_until(lambda: not relay_threads())


@pytest.mark.parametrize("picture_bytes", [30_000, 300_000])
def test_a_day_of_pictures_for_nobody_is_small(picture_bytes):
    """It is 15 MB in the first minute, and 15 MB * ln(1440) in the rest."""
    seconds = total = 0
    while seconds < 86_400:
        total += picture_bytes
        seconds += stills.seconds_to_next(picture_bytes, seconds)
    assert total == pytest.approx(124e6, rel=0.02)


def test_a_view_says_what_to_install(flock, monkeypatch):
    monkeypatch.setitem(sys.modules, "anywidget", None)
    with pytest.raises(ModuleNotFoundError, match=r"view needs anywidget.*\[notebook\]"):
        flock.view()
