"""A watch-only token watches one simulation, and learns of nothing else."""

from pathlib import Path

import pytest
from gateways import METHODS, VIEW, request, running_gateway
from grpc import StatusCode
from programs import SMALL, running_server

# Each with the field that names the simulation, and whatever else it needs.
WATCHING = {
    "GetModel": ("simulation", {}),
    "GetSimulation": ("name", {"include_stats": True}),
    "GetAgent": ("name", {"id": 1, "view": VIEW}),
    "RenderImage": ("name", {"view": VIEW}),
    "SaveScene": ("name", {"history": True}),
    "ReadAgents": ("name", {}),
    "Watch": ("name", {"view": VIEW}),
}
# These need a model that has kinds, links and a table.
MEADOW = Path(__file__).parents[1] / "fixtures/models/meadow"
READING_PARTS = {
    "GetAgent": {"id": 1, "kind": "wolves", "view": VIEW},
    "ReadAgents": {"kind": "sheep"},
    "ReadLinks": {"links": "bonds"},
    "ReadTable": {"table": "prices"},
}
DENIED = StatusCode.PERMISSION_DENIED
RESET = {"restart": {"seed": 77}}


@pytest.fixture(scope="module", autouse=True)
def _another_simulation(server):
    server.throng("create", *SMALL, "--name", "secret")


@pytest.fixture
def audience(server, gateway, owner):
    """Whatever it does, "demo" must be left as it was."""

    def state():
        # Looking at a simulation may take memory.
        return server.throng.json("get", "demo") | {"memory_bytes": None}

    before = state()
    with gateway.channel(owner.share("demo")) as channel:
        yield channel
    assert state() == before


@pytest.mark.parametrize("method", WATCHING)
def test_it_reads_its_own_simulation_and_no_other(audience, method):
    key, fields = WATCHING[method]
    assert audience.attempt(method, **{key: "demo"}, **fields).code == StatusCode.OK
    for name in ("secret", "nothing", ""):
        outcome = audience.attempt(method, **{key: name}, **fields)
        assert (outcome.code, outcome.messages) == (DENIED, [])


def test_it_reads_any_kind_links_or_table_of_its_own_simulation():
    with running_server("--models", MEADOW.parent) as server:
        for name in ("demo", "secret"):
            server.throng("create", MEADOW.name, "--name", name)
        with (
            running_gateway(server.address) as gateway,
            gateway.channel() as owner,
            gateway.channel(owner.share("demo")) as audience,
        ):
            for method, fields in READING_PARTS.items():
                own = audience.attempt(method, name="demo", **fields)
                assert (method, own.code, len(own.messages)) == (method, StatusCode.OK, 1)
                other = audience.attempt(method, name="secret", **fields)
                assert (other.code, other.messages) == (DENIED, [])


def test_it_gets_frames_and_may_move_its_own_camera(audience):
    call = audience.watch("demo")
    frame = audience.await_news(call, "frame")
    moved = request("Watch", view=VIEW | {"camera": {"zoom": 3}}, ack=frame.sequence, command_id=1)
    audience.send(call=call, message=moved)
    while frame.command_id != 1:
        frame = audience.await_news(call, "frame")
        audience.send(call=call, message=request("Watch", ack=frame.sequence))
    assert frame.camera.zoom == 3


def test_every_other_method_is_denied(server, audience):
    before = server.throng.json("list")
    others = set(METHODS) - set(WATCHING) - set(READING_PARTS) - {"GetServerInfo"}
    assert {"DeleteSimulation", "ListSimulations", "GetModelSource", "WriteLinks"} < others
    for method in others:
        fields = {"name": "demo"} if "name" in METHODS[method].input_type.fields_by_name else {}
        outcome = audience.attempt(method, **fields)
        assert (method, outcome.code, outcome.messages) == (method, DENIED, [])
    assert audience.outcome(audience.begin(share="secret", credit=2)).code == DENIED
    assert server.throng.json("list") == before


@pytest.mark.parametrize("fields", [{"command": RESET}, {"command": {}}, {"name": "secret"}])
def test_a_watch_cannot_steer_or_stray(audience, fields):
    assert audience.attempt("Watch", **{"name": "demo", "view": VIEW} | fields).code == DENIED
    call = audience.watch("demo")
    audience.await_news(call, "frame")
    audience.send(call=call, message=request("Watch", **fields))
    assert audience.outcome(call).code == DENIED


def test_nothing_can_be_slipped_past_the_check(audience):
    own, other = (request("GetSimulation", name=name) for name in ("demo", "secret"))
    unknown_field = b"\xf8\x07\x01"
    for message in (own + other, other + own, own + unknown_field, own + b"\xff"):
        assert audience.attempt_bytes("GetSimulation", message).code == DENIED
    in_view = request("RenderImage", name="demo") + b"\x12\x03" + unknown_field
    assert audience.attempt_bytes("RenderImage", in_view).code == DENIED
    assert audience.attempt("GetModel", name="boids", simulation="demo").code == DENIED


def test_it_may_choose_a_pictures_form_but_not_make_it_dear(audience):
    def code(**fields):
        return audience.attempt("RenderImage", name="demo", **{"view": VIEW, **fields}).code

    assert code(transparent=True, dpi=300) == StatusCode.OK
    assert code(shutter=2) == code(tile_samples=1000) == DENIED
    assert code(view={"width": 8193, "height": 1}) == DENIED


def test_a_token_cannot_be_turned_to_another_simulation(gateway, owner):
    with gateway.channel(owner.share("demo").replace("demo", "secret")) as channel:
        assert channel.outcome(0).code == StatusCode.UNAUTHENTICATED


def test_it_is_told_that_it_only_watches(owner, audience):
    whole, told = (channel.call("GetServerInfo") for channel in (owner, audience))
    assert (told.watch_only, told.accepts_models) == (True, False)
    assert told.info.version == whole.info.version
    assert whole.info.device.uuid != told.info.device.uuid == ""


def test_the_owners_paths_stay_hidden(server, gateway, owner):
    table = Path("private_folder/start.csv").resolve()
    table.parent.mkdir()
    table.write_text("x,y\n" + "1,1\n" * 1000)
    server.throng("create", *SMALL, "--name", "from_file", "--agents-in", table)
    assert b"private_folder" in owner.call("SaveScene", name="from_file", folder="/").data
    with gateway.channel(owner.share("from_file")) as audience:
        for method, (key, fields) in WATCHING.items():
            messages = audience.attempt(method, **{key: "from_file"}, **fields).messages
            assert b"private_folder" not in b"".join(messages)
        for method in ("SaveScene", "RenderImage"):
            assert audience.attempt(method, name="from_file", folder="/").code == DENIED


def test_a_missing_simulation_does_not_list_the_others(gateway, owner):
    assert "secret" in owner.attempt("GetSimulation", name="gone").reason
    with gateway.channel(owner.share("gone")) as audience:
        for method, (key, fields) in WATCHING.items():
            outcome = audience.attempt(method, **{key: "gone"}, **fields)
            assert outcome.code == StatusCode.NOT_FOUND
            assert "secret" not in outcome.reason


def test_an_outage_does_not_tell_where_the_server_is():
    with (
        running_server() as server,
        running_gateway(server.address) as gateway,
        gateway.channel() as owner,
        gateway.channel(owner.share("demo")) as audience,
    ):
        server.kill()
        assert server.address in owner.attempt("GetServerInfo").reason
        outcome = audience.attempt("GetServerInfo")
        assert outcome.code == StatusCode.UNAVAILABLE
        assert server.address not in outcome.reason
