"""Recording a live run, and playing it again."""

import json
import re
from pathlib import Path

import pytest
from programs import SMALL, assert_mentions, pixels, read_csv, wait_until


def improvise(throng, name):
    """Steers a playing simulation, so that no command's step is planned. Returns its last state."""

    def let_it_play():
        start = throng.json("get", name)["step"]
        wait_until(lambda: throng.json("get", name)["step"] > start + 2)

    throng("play", name, "--rate=100")
    for command, *arguments in [
        ("tool", "attract", 10, 10),
        ("tool", "attract", 30.5, 20.25),
        ("set", "speed=2", "speed.1=0.7"),
        ("tool", "--release"),
        ("reset", "--seed=9"),
        ("mutate",),
        ("tool", "repel", 40, 30, "--steps=2"),
    ]:
        throng(command, name, *arguments)
        let_it_play()
    throng("pause", name)
    return throng.json("get", name)


@pytest.mark.parametrize("file", ["night.throng", "night.toml"])
def test_a_live_run_replays_to_the_same_hash(throng, demo, file):
    live = improvise(throng, demo)
    throng("record", demo, file)
    throng("image", demo, "live.png", "--size=64x48")

    replayed = throng.json("replay", file, "--image=again.png", "--size=64x48")
    for key in ("step", "seed", "hash", "params"):
        assert replayed[key] == live[key]
    assert pixels("again.png") == pixels("live.png")
    assert replayed["replay"]["hashes_matched"] >= 1
    assert replayed["replay"]["diverged_step"] is None
    assert throng.json("run", file)["hash"] == live["hash"]


def test_the_records_of_a_replay_follow_it_through_a_reset(throng, demo):
    throng("step", demo, 5)
    throng("reset", demo)
    last = throng.json("step", demo, 4)
    throng("record", demo, "a.throng")
    report = throng("replay", "a.throng", "--stats-out=stats.csv", "--every=2")
    assert re.search(r"^replay +\d+ hash(es)? matched$", report, re.MULTILINE)
    rows = read_csv("stats.csv")
    # After 0, 2, 4, 6, 8 and all 9 steps.
    assert [int(row.pop("step")) for row in rows] == [0, 2, 4, 1, 3, 4]
    assert {key: float(text) for key, text in rows[-1].items()} == last["stats"]


def test_a_divergence_is_located_and_the_outputs_are_still_written(throng):
    good = throng.json("run", *SMALL, "--steps=3")
    Path("a.toml").write_text(f"""
        model = "physarum"
        steps = 10
        recorded_on = "Another GPU"
        results_version = 1000
        params = {{ agents = 1000, width = 64, height = 48 }}
        commands = [
            {{ step = 3, hash = "{good["hash"]}" }},
            {{ step = 8, hash = "0123456789abcdef" }},
        ]""")
    result = throng.attempt("replay", "a.toml", "--json", "--image=a.png", "--size=8x8")
    assert result.returncode == 1
    assert_mentions(result.stderr, "between steps 3 and 8", "Another GPU", good["device"])
    assert json.loads(result.stdout)["replay"] == {
        "recorded_on": "Another GPU",
        "results_corrected": False,
        "hashes_matched": 1,
        "matched_step": 3,
        "diverged_step": 8,
    }
    assert Path("a.png").exists()

    result = throng.attempt("run", "a.toml")
    assert result.returncode == 0
    assert "warning: a.toml diverged" in result.stderr
    throng("run", "a.toml", "--seed=1")


def test_a_recording_from_before_a_correction_says_so_and_does_not_blame_the_device(throng):
    Path("a.toml").write_text("""
        model = "vicsek"
        steps = 1
        recorded_on = "Another GPU"
        commands = [{ step = 1, hash = "0123456789abcdef" }]""")
    result = throng.attempt("replay", "a.toml")
    assert result.returncode == 1
    assert "results were corrected since it was recorded" in result.stderr
    assert "Another GPU" not in result.stderr


def test_stats_follow_a_preset_that_resets_by_itself(throng):
    Path("a.toml").write_text("""
        model = "vicsek"
        params = { agents = 20, width = 3 }
        commands = [{ step = 2, parameters = { preset = "default" } }]""")
    throng("run", "a.toml", "--steps=4", "--stats-out=stats.csv")
    assert [int(row["step"]) for row in read_csv("stats.csv")] == [0, 1, 0, 1, 2]


def test_a_checkpoint_is_no_recording(throng, demo):
    throng("save", demo, "a.throng")
    assert "throng record" in throng.refusal("replay", "a.throng")
