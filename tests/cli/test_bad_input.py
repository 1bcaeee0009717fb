"""Bad input gets one line that names it, changes nothing, and leaves the server running."""

import socket

import pytest
from programs import SERVER, SMALL, THRONG, VULKAN_FILES, Program, assert_mentions

NO_DRIVER = {"VK_ICD_FILENAMES": "/nonexistent.json", "VK_DRIVER_FILES": "/nonexistent.json"}
ANY_PORT = ("--listen", "127.0.0.1:0")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((), ["no command", "describe"]),
        (("lisst",), ["unknown command 'lisst'", "list"]),
        (("list", "--jsno"), ["--jsno"]),
        (("step", "demo"), ["STEPS", "required"]),
        (("step", "demo", -1), ["'-1'", "whole number"]),
        (("step", "demo", 1.5), ["'1.5'", "whole number"]),
        (("reset", "demo", "--seed", 2**64), ["--seed", str(2**64 - 1)]),
        (("play", "demo", "--rate", "nan"), ["--rate", "finite"]),
        (("set", "demo"), ["nothing to set"]),
        (("set", "demo", "speed"), ["'speed'", "KEY=VALUE"]),
        (("tool", "demo"), ["TOOL X Y", "--release"]),
        (("tool", "demo", "attract", 1), ["requires Y"]),
        (("image", "demo", "a.png", "--size", "0x9"), ["'0x9'", "1 to 16384"]),
        (("image", "demo", "a.png", "--size", "9x16385"), ["'9x16385'", "1 to 16384"]),
        (("image", "demo", "a.png", "--centre", "1"), ["--centre", "X,Y"]),
        (("run", "physarum"), ["--steps", "required"]),
        (("run", "physarum", "--steps", 1, "--every", 0), ["--every", "from 1"]),
        (("run", "physarum", "--steps", 1, "--every", 2), ["--every", "--stats-out"]),
        (("run", "physarum", "--steps", 1, "--zoom", 2), ["--zoom", "--image"]),
        (("--server", "localhost", "list"), ["--server", "HOST:PORT"]),
        (("--server", "tls://localhost:0", "list"), ["--server", "tls://HOST:PORT"]),
        (("--server", "http://localhost:80", "list"), ["--server", "ssh://"]),
        (("run", "physarum", "--steps", 1, "--fps", 9), ["--fps", "--video"]),
        (("run", "physarum", "--input", "a.csv"), ["--input", "INPUT=FILE"]),
        (("run", "physarum", "--input=agents=a", "--agents-in=b"), ["'agents'", "twice"]),
        (("run", "none.toml"), ["cannot read none.toml: No such file"]),
        (("run", "none.throng"), ["cannot read none.throng: No such file"]),
        (("run", "."), ["cannot read", "model.toml"]),
        (("replay", "physarum"), ["no run to replay"]),
        (("save", "nobody", "a.throng"), ["nobody"]),
        (("describe", "physarium"), ["physarium", "physarum"]),
        (("create", "physarium", "--name", "a"), ["physarium", "physarum"]),
        (("create", *SMALL, "--name", "a", "--preset", "clasic"), ["clasic", "classic"]),
        (("create", *SMALL, "--name", "a b"), ["a b"]),
        (("get", "möld"), ["möld", "ASCII"]),
        (("agents", "demo", ""), ["FILE", "file name"]),
        (("get", "nobody"), ["nobody"]),
        (("stats", "nobody", "--follow"), ["nobody"]),
        (("bench", "physarum/nothing"), ["'physarum/nothing'", "the benchmarks are physarum/"]),
    ],
)
def test_bad_usage(throng, arguments, words):
    message = throng.refusal(*arguments)
    assert_mentions(message, *words)
    assert throng.json("list") == []


def test_a_refused_change_changes_nothing(throng, demo):
    before = throng.json("get", demo)
    for arguments, words in [
        (("set", demo, "agents=5", "sped=1"), ["sped", "speed"]),
        (("set", demo, "agents=5", "speed.7=1"), ["speed.7"]),
        (("set", demo, "agents=5", "speed=fast"), ["speed", "fast", "number"]),
        (("set", demo, "agents=5", "speed=nan"), ["speed", "nan"]),
        (("set", demo, "agents=5", "speed=-1e9"), ["speed", "from"]),
        (("set", demo, "agents=1.5"), ["agents", "1.5", "whole"]),
        (("set", demo, "boundary=bounce"), ["bounce", "wrap", "reflect"]),
        (("play", demo, "--rate", -1), ["rate"]),
        (("tool", demo, "hammer", 1, 1), ["hammer"]),
        (("create", *SMALL, "--name", demo), [demo]),
    ]:
        message = throng.refusal(*arguments)
        assert_mentions(message, *words)
        assert throng.json("get", demo) == before


def test_a_size_past_the_limits_of_the_device(throng, demo):
    if not throng.json("info")["device"]["software"]:
        pytest.skip("a GPU may be able to hold the largest world")
    parameters = {it["name"]: it for it in throng.json("describe", "physarum")["parameters"]}
    largest = [f"{name}={parameters[name]['max'][0]:.0f}" for name in ("agents", "width", "height")]
    before = throng.json("get", demo)
    assert "device" in throng.refusal("set", demo, *largest, "--reset")
    options = [f"--set={assignment}" for assignment in largest]
    assert "device" in throng.refusal("create", "physarum", "--name", "huge", *options)
    assert throng.json("get", demo) == before
    assert throng.json("step", demo, 1)["step"] == 1


def test_no_vulkan_driver():
    reason = Program(SERVER, **NO_DRIVER).failure(*ANY_PORT).removeprefix("throng-server: ")
    assert "Vulkan" in reason
    assert Program(THRONG, **NO_DRIVER).failure("models") == f"throng: {reason}"


def test_a_gpu_is_demanded_where_there_is_only_software():
    drivers = ":".join(map(str, VULKAN_FILES.glob("icd.d/lvp_*.json")))
    server = Program(SERVER, VK_ICD_FILENAMES=drivers, VK_DRIVER_FILES=drivers)
    message = server.failure(*ANY_PORT, "--device", "gpu")
    assert "GPU" in message
    assert "llvmpipe" in message


def test_the_device_of_a_private_server_comes_from_the_option_or_else_the_environment(throng):
    uuid = throng.json("info")["device"]["uuid"]
    private = Program(THRONG, THRONG_DEVICE="no such device")
    assert "no such device" in private.failure("models")
    assert "nor this one" in private.failure("models", "--device=nor this one")
    assert private.json("models", "--device", uuid) == throng.json("models")


def test_the_device_of_a_running_server_cannot_be_chosen(server):
    assert_mentions(server.throng.refusal("models", "--device=gpu"), "--device", server.address)
    assert Program(THRONG, THRONG_DEVICE="other").json("list", "--server", server.address) == []


def test_a_port_in_use(server):
    assert server.address in Program(SERVER).failure("--listen", server.address)


def test_an_unreachable_server():
    # A bound socket that does not listen keeps its port, and refuses connections.
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        for command in (["list"], ["run", "physarum", "--steps", 1]):
            message = Program(THRONG).failure("--server", address, *command)
            assert f"cannot reach a server at {address}" in message


def test_a_private_server_that_cannot_start():
    missing = Program(THRONG, THRONG_SERVER_PROGRAM="/nonexistent").failure("models")
    assert "cannot run /nonexistent" in missing
    silent = Program(THRONG, THRONG_SERVER_PROGRAM="false").failure("models")
    assert "ended before it was ready (exit status 1)" in silent
