import datetime
import json
import re
import signal
import socket
import time
from pathlib import Path

import grpc
from programs import (
    PATIENCE_SECONDS,
    ROOT,
    SERVER,
    SMALL,
    VULKAN_FILES,
    Program,
    finish,
    hanging_driver,
    wait_until,
)
from servers import ANY_PORT, serving

SERVING, NOT_SERVING = b"\x08\x01", b"\x08\x02"


def grpc_health(server):
    with grpc.insecure_channel(server.address, [("grpc.enable_http_proxy", 0)]) as channel:
        return channel.unary_unary("/grpc.health.v1.Health/Check")(b"", timeout=PATIENCE_SECONDS)


def test_metrics_follow_the_work():
    with serving() as server:
        server.throng("create", *SMALL, "--name", "demo")
        server.throng("step", "demo", 37)
        server.throng("image", "demo", "demo.png", "--size", "64x48")
        busy = server.metrics()
        assert busy["throng_info"].labels["device"] == server.throng.json("get", "demo")["device"]
        assert busy["throng_steps_total"].value == 37
        assert busy["throng_simulations"].value == busy["throng_healthy"].value == 1
        assert busy["throng_device_seconds_total"].value > 0
        # At the least, two floats of position for each of 1,000 agents.
        assert busy["throng_device_memory_used_bytes"].value > 8000
        server.throng("delete", "demo")
        wait_until(lambda: server.metrics()["throng_simulations"].value == 0)
        server.stop()


def test_process_metrics_agree_with_the_kernel():
    before = time.time()
    with serving() as server:
        metrics = {name: sample.value for name, sample in server.metrics().items()}
        status = Path(f"/proc/{server.process.pid}/status").read_text()
    resident = int(re.search(r"VmRSS:\s*(\d+)", status)[1]) * 1024
    assert resident / 2 < metrics["process_resident_memory_bytes"] < resident * 2
    assert before <= metrics["process_start_time_seconds"] <= time.time()
    assert 3 < metrics["process_open_fds"] < metrics["process_max_fds"]
    manual = (ROOT / "docs/server.md").read_text()
    assert [name for name in metrics if f"`{name}`" not in manual] == []


def test_the_http_port_serves_two_pages_and_no_files():
    with serving() as server:
        assert server.request("/healthz") == (200, "ok\n")
        assert server.request("/healthz?probe=1", "HEAD") == (200, "")
        assert server.request("/healthz", "POST")[0] == 405
        assert server.request("/server.log") == (404, "the pages are /healthz, /metrics\n")


def test_what_is_not_http_is_told_so():
    with serving() as server, socket.create_connection(server.http_address.split(":")) as client:
        client.sendall(b"hello there\r\n\r\n")
        assert client.makefile().readline().startswith("HTTP/1.1 400 ")


def test_a_silent_client_holds_up_neither_probes_nor_the_exit():
    with serving() as server, socket.create_connection(server.http_address.split(":")):
        assert server.request("/healthz")[0] == 200
        server.stop()


def test_the_health_command(program):
    assert "--http-listen" in program.refusal("health")
    with serving() as server:
        assert Program(SERVER, THRONG_HTTP_LISTEN=server.http_address)("health") == "ok\n"
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        assert "no server answers" in program.failure("health", "--http-listen", address)


def test_a_busy_http_port(program):
    with serving() as server:
        message = program.failure("--listen", ANY_PORT, "--http-listen", server.http_address)
        assert f"{server.http_address} for HTTP" in message


def test_a_stuck_engine_turns_unhealthy_and_then_exits(program):
    with serving("--stall-timeout=6", **hanging_driver("hang")) as server:
        assert grpc_health(server) == SERVING
        server.throng("create", "vicsek", "--name=stuck")
        server.throng("step", "stuck", 1)
        Path("hang").touch()
        with server.throng.background("step", "stuck", 1):
            wait_until(lambda: server.request("/healthz") == (503, "stalled\n"))
            assert grpc_health(server) == NOT_SERVING
            assert server.metrics()["throng_stall_seconds"].value > 6
            assert server.process.wait(PATIENCE_SECONDS) == 1
        assert "--stall-timeout" in server.event("exiting")["message"]


def test_a_server_that_was_suspended_lives_on():
    with serving("--stall-timeout", 2) as server:
        server.process.send_signal(signal.SIGSTOP)
        time.sleep(4.5)
        server.process.send_signal(signal.SIGCONT)
        assert server.throng.json("list") == []
        wait_until(lambda: server.request("/healthz")[0] == 200)
        server.stop()


def test_json_logs_have_a_time_a_level_and_fields():
    with serving() as server:
        server.stop()
        for event in server.events():
            assert datetime.datetime.fromisoformat(event["time"]).tzinfo == datetime.UTC
            assert event["level"] in {"info", "warning"}
        assert server.event("serving")["address"] == server.address
        assert server.event("shutting down")


def test_odd_text_stays_inside_one_line_of_the_log(program):
    name = 'a"b\\c\n%v{}\x1b\udcff'
    failed = program.attempt("--log-format=json", "--token-file", name)
    assert 'a"b\\c %v{}??' in json.loads(failed.stderr)["message"]

    Path("x\ny").write_text("short")
    warned = program.attempt("check", "--token-file", "x\ny")
    assert re.fullmatch(r"(\S+Z warning [^\n]*x y[^\n]*\n)+", warned.stderr)


def test_text_logs_and_the_level(program):
    def log_of(*arguments):
        with program.background("--listen", ANY_PORT, *arguments) as process:
            process.stdout.readline()
            process.terminate()
            return finish(process).stderr

    assert re.search(
        r"^\S+Z info serving address=127\S+ tls=off tokens=0 http=off$", log_of(), re.M
    )
    assert log_of("--log-level", "error") == ""


def test_the_doctor_on_this_machine():
    software = next(VULKAN_FILES.glob("icd.d/lvp_*.json"))
    Path("broken.json").write_text('{"ICD": {"library_path": "libvulkan_absent.so"}}')
    drivers = f"{software}:{Path('broken.json').resolve()}"
    result = Program(SERVER, VK_DRIVER_FILES=drivers, VK_ICD_FILENAMES=drivers).attempt("doctor")
    report = " ".join(result.stdout.split())
    assert result.returncode == 1
    assert "ok the Vulkan loader loads" in report
    assert f"ok the software driver in {software} loads" in report
    assert "broken.json does not load: libvulkan_absent.so" in report
    assert "No GPU is usable. The server would run on the CPU, with llvmpipe" in report
