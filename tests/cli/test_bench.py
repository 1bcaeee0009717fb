"""`throng bench` checks, times and compares."""

import json
from pathlib import Path

import pytest
from programs import SMALL, THRONG, Program, assert_mentions, finish, running_server, wait_until

# Every agent stands at x = 3, so the stat is known exactly.
MANIFEST = """
start = [{ function = "start" }]
step = [{ function = "move" }]
stats.place = { help = "Mean x." }

[benchmarks.right]
steps = 2
expect = [{ stat = "place", step = 3, about = 3.25, within = 0.25 }]

[benchmarks.wrong]
steps = 2
expect = [{ stat = "place", step = 1, about = 4, within = 0.5 }]

[benchmarks.heavy]
steps = 2
needs_gpu = true

[benchmarks.vast]
params = { agents = 100_000 }
steps = 2
"""
RULES = """
void start(inout Agent a) { a.position = vec2(3); }
void move(inout Agent a) { a.position.y = random(); }
float stat_place(Agent a) { return a.position.x; }
"""


def write_model(manifest=MANIFEST):
    Path("models/post").mkdir(parents=True)
    Path("models/post/model.toml").write_text(manifest)
    Path("models/post/rules.glsl").write_text(RULES)


def test_times_every_pass_from_step_zero(throng):
    arguments = ("bench", "physarum/small", *SMALL[1:], "--steps", 3, "--stats", 1)
    report = throng.json(*arguments)
    (result,) = report["benchmarks"]
    assert (result["name"], result["agents"], result["steps"]) == ("small", 1000, 3)
    assert result["hash"] == throng.json("run", *SMALL, "--steps", 3)["hash"]
    assert result["agent_steps_per_second"] == pytest.approx(1e6 / result["wall_ms_per_step"])
    assert result["gpu_ms_per_step"] == pytest.approx(sum(it["ms"] for it in result["step_passes"]))
    # Position, heading and species, and four floats of trail, each read and written.
    assert result["least_bytes_per_step"] == 2 * (16 * 1000 + 16 * 64 * 48)
    assert result["bandwidth_share"] * report["copy_bytes_per_second"] == pytest.approx(
        1000 * result["least_bytes_per_step"] / result["gpu_ms_per_step"]
    )
    assert min(result["memory_bytes"], result["peak_resident_bytes"]) > 0
    assert [it["name"] for it in result["encoders"]] == ["webp", "h264"]
    assert "readback" in [it["name"] for it in result["draw_passes"]]
    table = throng(*arguments)
    assert all(it["name"] in table for it in result["step_passes"] + result["draw_passes"])
    assert throng.json("list") == []


def test_an_ensemble_is_checked_against_runs_alone(throng):
    size = ("--set", "agents=200", "--steps", "5")
    (entry,) = throng.json("bench", "vicsek/small", "--ensemble", "6", *size)["benchmarks"]
    scene = ("--set", "width=50", "--set", "height=50", *size)
    alone = [throng.json("run", "vicsek", "--seed", seed, *scene)["hash"] for seed in "05"]
    assert [check["value"] for check in entry["checks"]] == alone
    assert entry["passed"]
    assert entry["ensemble"]["batch_size"] == 6
    assert entry["ensemble"]["run_steps_per_second"] > 0


def test_times_only_what_is_right_and_fits():
    write_model()
    with running_server("--models", "models", "--max-agents", 50_000) as server:
        ended = server.throng.attempt("bench", "post", "--out", "report.json")
        (heavy,) = server.throng.json("bench", "post/heavy")["benchmarks"]
        assert_mentions(server.throng.refusal("bench", "post/vast", "--json"), "50000")
    assert (ended.returncode, ended.stderr) == (1, "throng: these failed: post/wrong\n")
    assert "FAILED place at step 1 is 3; expected 4 +- 0.5" in ended.stdout

    report = json.loads(Path("report.json").read_text())
    results = {it["name"]: it for it in report["benchmarks"]}
    assert ("heavy" in results) != report["device"]["software"]
    assert [it["stat"] for it in results["right"]["checks"]] == ["place", "hash"]
    assert results["right"]["dispatches_per_step"] == heavy["dispatches_per_step"] == 1
    assert not results["wrong"]["passed"]
    assert "wall_ms_per_step" not in results["wrong"]
    assert "50000" in results["vast"]["skipped"]


def test_the_report_outlives_a_server_that_ends():
    endless = '[benchmarks.endless]\nexpect = [{ stat = "place", step = 1_000_000_000 }]\n'
    write_model(MANIFEST.replace("[benchmarks.wrong]", endless + "[benchmarks.wrong]"))
    arguments = ("bench", "post", "--check", "--out", "report.json")
    with (
        running_server("--models", "models") as server,
        server.throng.background(*arguments) as bench,
    ):
        wait_until(lambda: any(it["step"] > 3 for it in server.throng.json("list")))
        server.terminate()
        ended = finish(bench)
    assert ended.returncode == 1
    assert_mentions(ended.stderr, "post/endless", "post/wrong")
    results = {it["name"]: it for it in json.loads(Path("report.json").read_text())["benchmarks"]}
    assert results["right"]["passed"]
    assert results["endless"]["error"] in ended.stdout


@pytest.mark.parametrize(
    ("expect", "words"),
    [
        ('{ stat = "plaice" }', ["'plaice'", "place"]),
        ('{ stat = "place", step = 2 }, { stat = "place", step = 1 }', ["in order of step"]),
        ('{ stat = "place", within = -1 }', ["'within'"]),
    ],
)
def test_refuses_an_expectation_that_cannot_be_checked(expect, words):
    write_model(f"{MANIFEST}\n[benchmarks.odd]\nexpect = [{expect}]")
    assert_mentions(Program(THRONG).refusal("run", "models/post"), "model.toml:", *words)


def test_the_built_in_models_meet_their_expectations(throng):
    light = [
        f"{model['name']}/{it['name']}"
        for model in throng.json("models")
        for it in throng.json("describe", model["name"])["benchmarks"]
        if it["name"] == "small" or not (it["steps"] or it["needs_gpu"])
    ]
    results = throng.json("bench", "--check", *light)["benchmarks"]
    assert len(results) == len(light) > 9
    assert all(it["passed"] and len(it["checks"]) > 1 for it in results)
    assert not any("wall_ms_per_step" in it for it in results)


def write_report(path, encoding="utf-8", **milliseconds):
    shared = {"model": "m", "agents": 5, "steps": 9, "draw_ms": 2, "memory_bytes": 100, "hash": "a"}
    benchmarks = [shared | {"name": k, "wall_ms_per_step": v} for k, v in milliseconds.items()]
    report = {"device": {"name": path}, "benchmarks": benchmarks}
    Path(path).write_text(json.dumps(report, indent=1), encoding, newline="\r\n")


def test_compares_two_reports():
    throng = Program(THRONG)
    write_report("old.json", both=8, gone=1)
    write_report("new.json", "utf-8-sig", both=2, added=1)
    comparison = throng.json("bench", "--compare", "old.json", "new.json")
    (pair,) = comparison["benchmarks"]
    assert pair["wall_ms_per_step"] == {"before": 8, "after": 2, "ratio": 0.25}
    assert (pair["same_hash"], comparison["unpaired"]) == (True, ["m/gone", "m/added"])
    assert_mentions(throng("bench", "--compare", "old.json", "new.json"), "0.25x", "m/gone")

    write_report("wide.json", "utf-16", both=2)
    assert "save it as UTF-8" in throng.refusal("bench", "--compare", "old.json", "wide.json")
    write_report("other.json", added=1)
    assert "no benchmark" in throng.refusal("bench", "--compare", "old.json", "other.json")
    for text in ("", "{}", "[" * 100_000, '{"benchmarks": [{"wall_ms_per_step": "fast"}]}'):
        Path("bad.json").write_text(text)
        assert "bad.json is not a report" in throng.refusal(
            "bench", "--compare", "old.json", "bad.json"
        )
