"""A driver that runs out of memory, loses the device, or lacks something."""

import re
from pathlib import Path

import pytest
from programs import (
    PATIENCE_SECONDS,
    ROOT,
    SERVER,
    SMALL,
    Program,
    assert_mentions,
    faulty_driver,
    wait_until,
)
from servers import ANY_PORT, serving

import throng

SMALL_WORLD = {"width": 64, "height": 48, "agents": 1000}
FALLIBLE = set(re.findall(r"FAILING\((vk\w+)\)", (ROOT / "tests/ops/faulty_layer.cpp").read_text()))


def injected(server):
    return set(re.findall(r"injected (\w+)", server.log.read_text()))


def persist(request, *arguments, **options):
    """Repeats a request until it succeeds. Each failure must say that memory ran out."""
    for _ in FALLIBLE:
        try:
            return request(*arguments, **options)
        except throng.ThrongError as error:
            assert_mentions(str(error), "the device cannot", "OutOfDeviceMemory")
    raise AssertionError(f"{request} never succeeded")


def work(server):
    """Makes each kind of request, and returns what they come to."""
    Path("agents.csv").write_text("x,y\n" + "".join(f"{i % 60},{i % 40}\n" for i in range(500)))
    with throng.connect(server.address) as client:
        first = persist(client.create, "physarum", SMALL_WORLD)
        persist(first.set, {"width": 80}, reset=True)
        persist(first.write_input, "agents", "agents.csv")
        persist(lambda: first.step(2 - first.status().step))
        persist(first.set, {"agents": 2000})
        persist(lambda: first.step(4 - first.status().step))
        picture = persist(first.pixels, (64, 48))
        persist(first.save, "first.throng")
        persist(first.profile, 1)
        second = persist(client.create, "first.throng")
        return picture.tobytes(), persist(second.read_agents).tobytes(), persist(second.hash)


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("undisturbed"))
        with serving() as server:
            return work(server)


@pytest.mark.parametrize("skip", [0, 3, 30])
def test_want_of_memory_at_any_call_loses_nothing(undisturbed, skip):
    with serving("--device=cpu", **faulty_driver(FAULT="memory", FAULT_SKIP=skip)) as server:
        assert work(server) == undisturbed
        assert server.request("/healthz")[0] == 200
        server.stop()
        assert injected(server) == FALLIBLE if skip == 0 else injected(server)


@pytest.mark.parametrize("skip", range(4))
def test_want_of_memory_on_a_transfer_queue_loses_nothing(skip):
    driver = faulty_driver(
        COPY_ENGINE=1,
        FAULT="memory",
        FAULT_CALLS="vkQueueSubmit vkWaitForFences",
        FAULT_SKIP=skip,
        FAULT_TRIGGER="go",
    )
    with serving("--device=cpu", **driver) as server, throng.connect(server.address) as client:
        simulation = client.create("physarum", SMALL_WORLD)
        simulation.step(5)
        # Once its costs are known, a picture is one submission on each queue.
        expected = [simulation.pixels((64, 48)).tobytes() for _ in range(3)][-1]
        Path("go").touch()
        assert {simulation.pixels((64, 48)).tobytes() for _ in range(2)} == {expected}
        assert injected(server) == {"vkQueueSubmit", "vkWaitForFences"}


def test_pictures_leave_by_the_transfer_queue(undisturbed):
    driver = faulty_driver(COPY_ENGINE=1)
    # Validation must see the queues that the server sees, so it comes first.
    driver["VK_INSTANCE_LAYERS"] = "VK_LAYER_KHRONOS_validation:" + driver["VK_INSTANCE_LAYERS"]
    with serving("--device=cpu", "--validate", **driver) as server:
        assert work(server) == undisturbed
        server.stop()
        log = server.log.read_text()
    assert log.count("copied aside") == 1
    assert "Vulkan validation" not in log


def test_a_hundred_simulations_need_few_allocations():
    with (
        serving("--device=cpu", **faulty_driver(MOST_BLOCKS=8)) as server,
        throng.connect(server.address) as client,
    ):
        simulations = [client.create("physarum", SMALL_WORLD) for _ in range(100)]
        for simulation in simulations:
            simulation.step(2)
        # They have one seed, and none has written over another.
        assert len({simulation.hash() for simulation in simulations}) == 1


# The greater is only just too little.
@pytest.mark.parametrize("mebibytes_left", [150, 260])
def test_memory_that_other_programs_hold_is_refused_and_nothing_is_lost(mebibytes_left):
    budget = Path("budget").resolve()
    budget.write_text("1000")
    # Its trail and the spare for blurring have 64 MiB each.
    large = {"width": 2048, "height": 2048, "agents": 1000}
    with (
        serving("--device=cpu", **faulty_driver(BUDGET_FILE=budget)) as server,
        throng.connect(server.address) as client,
    ):
        first = client.create("physarum", SMALL_WORLD)
        first.step(2)
        before = first.hash()
        budget.write_text(str(mebibytes_left))
        for request in (
            lambda: client.create("physarum", large),
            lambda: first.set(large, reset=True),
        ):
            with pytest.raises(throng.ThrongError, match=r"only \d+ MiB are free"):
                request()
        assert first.hash() == before
        budget.write_text("1000")
        assert client.create("physarum", large).status().step == 0


@pytest.mark.parametrize("call", ["vkQueueSubmit", "vkWaitForFences", "vkGetQueryPoolResults"])
def test_a_lost_device_ends_the_server(call):
    with serving(**faulty_driver(FAULT="loss", FAULT_CALLS=call)) as server:
        with pytest.raises(throng.ThrongError), throng.connect(server.address) as client:
            client.create("physarum", SMALL_WORLD, lease=0).profile(1)
        assert server.process.wait(PATIENCE_SECONDS) == 1
        assert "DeviceLost" in server.event("the device was lost")["message"]


@pytest.mark.parametrize(("fault", "cause"), [("loss", "DeviceLost"), ("memory", "OutOfDevice")])
def test_a_device_that_cannot_be_opened_is_named_as_the_cause(fault, cause):
    program = Program(SERVER, **faulty_driver(FAULT=fault, FAULT_CALLS="vkCreateDevice"))
    result = program.attempt("--listen", ANY_PORT)
    assert result.returncode == 1
    assert cause in result.stderr


def test_times_are_right_when_the_clock_wraps_round():
    # Such a clock wraps round every 66 microseconds, so no span that it measures can be longer.
    with (
        serving("--device=cpu", **faulty_driver(CLOCK_BITS=16)) as server,
        throng.connect(server.address) as client,
    ):
        passes = client.create("physarum", SMALL_WORLD).profile(20).step_passes
    assert 0 < max(milliseconds for _, milliseconds in passes) < 10


def test_only_built_in_models_run_on_a_driver_that_does_not_guard_images():
    driver = faulty_driver(HIDE_EXTENSION="VK_EXT_image_robustness")
    with serving("--allow-model-upload", **driver) as server:
        server.throng("create", *SMALL, "--name=a")
        result = server.throng.attempt("create", ROOT / "examples/models/predators", "--name=b")
        assert result.returncode != 0
        assert_mentions(result.stderr, "VK_EXT_image_robustness", "update the driver")


def test_a_first_compile_holds_up_no_other_simulation():
    driver = faulty_driver(FAULT="hang", FAULT_CALLS="vkCreateComputePipelines", FAULT_TRIGGER="go")
    with serving(**driver) as server:
        server.throng("create", *SMALL, "--name=a")
        Path("go").touch()
        with server.throng.background("create", "boids", "--name=b"):
            wait_until(lambda: injected(server))
            assert server.throng.json("step", "a", 3)["step"] == 3
