"""Each command does its job on a real server."""

import json
import re
import signal
import sys
from pathlib import Path

import pytest
from PIL import Image
from programs import ROOT, SMALL, THRONG, Program, finish, wait_until

UPDATE_DOCS = ROOT / "scripts/update-docs"


def test_info_says_whether_the_device_is_software(throng, server):
    info = throng.json("info")
    assert info["address"] == server.address
    assert info["device"]["name"] in throng("info")
    assert ("software device" in throng("info")) == info["device"]["software"]


def test_global_options_go_anywhere_and_beat_the_environment(server):
    throng = Program(THRONG, THRONG_SERVER="not an address")
    assert throng("--json", "--server", server.address, "list") == "[]\n"
    assert throng("list", "--server", server.address, "--json") == "[]\n"


def test_every_model_describes_all_its_names(throng):
    models = throng.json("models")
    assert "physarum" in [model["name"] for model in models]
    for name in (model["name"] for model in models):
        assert name in throng("models")
        model = throng.json("describe", name)
        text, markdown = throng("describe", name), throng("describe", name, "--markdown")
        for entry in model["parameters"] + model["stats"] + model["presets"] + model["tools"]:
            assert f"\n  {entry['name']}" in text
            shared = entry.get("group") == "Darkroom" and entry["name"] != "colour_by"
            assert shared or f"\n| `{entry['name']}" in markdown
        assert "`ramp_1`" not in markdown
        assert "(../darkroom.md)" in markdown


def test_describe_shows_light_versions_and_what_a_parameter_scales(throng):
    model, text = throng.json("describe", "physarum"), throng("describe", "physarum")
    lines = {line.split()[0]: line for line in text.splitlines() if line.startswith("  ")}
    light = next(it for it in model["presets"] if it.get("light_version_of"))
    assert lines[light["name"]].endswith(f"(light version of {light['light_version_of']})")
    scale = next(it for it in model["parameters"] if it.get("scales"))
    remark = lines[scale["name"]].partition("(scales ")[2]
    assert [name for name in scale["scales"] if name not in remark] == []


def test_the_model_pages_are_current(server):
    python = Program(Path(sys.executable), THRONG_SERVER=server.address)
    assert python(UPDATE_DOCS, "--check", "--throng", THRONG) == ""


def test_update_docs_rewrites_only_the_generated_part(throng, server):
    begin, end = "Mine.\n<!-- generated: describe -->\n", "<!-- end generated -->\nMine too.\n"
    for model in throng.json("models"):
        Path(f"{model['name']}.md").write_text(f"{begin}stale\n{end}")
    python = Program(Path(sys.executable), THRONG_SERVER=server.address)
    stale = python.attempt(UPDATE_DOCS, "--check", "--throng", THRONG, "--pages=.")
    assert "out of date" in stale.stderr
    python(UPDATE_DOCS, "--throng", THRONG, "--pages=.")
    tables = throng("describe", "physarum", "--markdown")
    assert Path("physarum.md").read_text() == f"{begin}\n{tables}\n{end}"


def test_create_list_delete(throng):
    # A simulation may share its name with a command.
    created = throng.json("create", *SMALL, "--name", "run")
    assert (created["step"], created["state"], created["seed"]) == (0, "paused", 0)
    assert [each["name"] for each in throng.json("list")] == ["run"]
    assert re.search(r"^run +physarum .* paused", throng("list"), re.MULTILINE)
    assert throng.json("delete", "run") == {"name": "run", "deleted": True}
    assert throng.json("list") == []


def test_json_keeps_whole_numbers_exact(throng):
    throng("create", *SMALL, "--name", "demo", "--seed", 2**64 - 1)
    result = throng.json("get", "demo")
    assert result.keys() >= {"model", "seed", "step", "hash", "device", "params", "stats"}
    assert result["seed"] == 2**64 - 1
    assert repr(result["params"]["agents"]) == "1000"


def test_get_shows_parameters_and_stats(throng, demo):
    text = throng("get", demo)
    assert throng.json("get", demo)["hash"] in text
    assert re.search(r"^  agents +1000$", text, re.MULTILINE)
    assert "  trail_total" in text


def test_a_bare_key_sets_every_species_and_a_longer_one_wins(throng, demo):
    params = throng.json("set", demo, "speed.1=2", "speed=0.5")["params"]
    assert [params[f"speed.{species}"] for species in range(3)] == [0.5, 2, 0.5]


def test_set_announces_values_that_await_a_reset(throng, demo):
    result = throng.attempt("set", demo, "width=80")
    assert result.returncode == 0
    assert "width will change at the next reset" in result.stderr
    assert throng.json("get", demo)["world_size"] == [64, 48]
    applied = throng.json("set", demo, "height=40", "--reset")
    assert (applied["world_size"], applied["awaiting_reset"]) == ([80, 40], [])


def test_set_applies_a_preset_under_its_values(throng, demo):
    size = ("agents=500", "width=64", "height=48")
    changed = throng.json("set", demo, *size, "--preset", "classic", "--reset")
    fresh = throng.json("run", *SMALL, "--preset", "classic", "--set", "agents=500", "--steps", 0)
    assert (changed["preset"], changed["params"]) == ("classic", fresh["params"])


def test_steps_add_up_and_reset_starts_again(throng, demo):
    throng("step", demo, 3)
    in_two_parts = throng.json("step", demo, 7)
    assert in_two_parts["step"] == 10
    assert throng.json("reset", demo)["step"] == 0
    assert throng.json("step", demo, 10)["hash"] == in_two_parts["hash"]
    assert throng.json("reset", demo, "--seed", 5)["seed"] == 5
    assert throng.json("step", demo, 10)["hash"] != in_two_parts["hash"]


def test_play_advances_until_paused(throng, demo):
    assert "playing flat out" in throng("play", demo, "--rate", 0)
    wait_until(lambda: throng.json("get", demo)["step"] > 0)
    paused = throng.json("pause", demo)
    assert paused["state"] == "paused"
    assert throng.json("get", demo)["step"] == paused["step"]
    assert throng.json("play", demo, "--rate", 2.5)["rate"] == 2.5


def test_mutate_follows_its_seed(throng, demo):
    first, other, again = (throng.json("mutate", demo, "--seed", n)["params"] for n in (1, 2, 1))
    assert first == again != other


def test_a_tool_acts_until_it_is_released(throng, demo):
    tool = throng.json("describe", "physarum")["tools"][0]["name"]

    def hash_after(*commands):
        throng("tool", demo, "--release")
        throng("reset", demo)
        for command, *arguments in commands:
            throng(command, demo, *arguments)
        return throng.json("get", demo)["hash"]

    press = ("tool", tool, 20, 20)
    released = hash_after(press, ("step", 2), ("tool", "--release"), ("step", 3))
    assert hash_after((*press, "--steps", 2), ("step", 5)) == released
    assert len({released, hash_after(press, ("step", 5)), hash_after(("step", 5))}) == 3


def test_stats_match_those_of_get(throng, demo):
    stats = throng.json("step", demo, 4)["stats"]
    assert throng.json("stats", demo) == {"step": 4, "stats": stats}
    header, row = (line.split() for line in throng("stats", demo).splitlines())
    shown = dict(zip(header, map(float, row), strict=True))
    assert shown == pytest.approx({"step": 4} | stats)


def test_following_stats_goes_on_until_ctrl_c(throng, demo):
    with throng.background("stats", demo, "--follow", "--json") as follower:
        assert json.loads(follower.stdout.readline())["step"] == 0
        throng("play", demo)
        wait_until(lambda: json.loads(follower.stdout.readline())["step"] > 0)
        follower.send_signal(signal.SIGINT)
        result = finish(follower)
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize(("file", "kind"), [("a.png", "PNG"), ("a.WEBP", "WEBP")])
def test_image_takes_its_format_from_the_extension(throng, demo, file, kind):
    throng("step", demo, 20)
    report = throng.json("image", demo, file, "--size", "101x57")
    assert (report["step"], report["width"], report["height"]) == (20, 101, 57)
    with Image.open(file) as picture:
        assert (picture.format, picture.size) == (kind, (101, 57))
        assert len(set(picture.getdata())) > 10


def test_the_camera_changes_the_picture(throng, demo):
    def picture(*camera):
        throng("image", demo, "a.png", "--size", "64x48", *camera)
        with Image.open("a.png") as image:
            return image.tobytes()

    throng("step", demo, 20)
    assert picture("--zoom", 1, "--centre", "32,24") == picture()
    assert len({picture(), picture("--zoom", 3), picture("--zoom", 3, "--centre", "-1,9.5")}) == 3


def test_the_camera_follows_a_target(throng):
    scene = ("space", "--preset", "classic", "--set", "detail=16", "--steps", 0)
    throng("run", *scene, "--image", "sun.png", "--size", "64x48", "--follow", "sun")
    with Image.open("sun.png") as image:
        # The disc spans about two thirds of the height.
        assert min(image.getpixel((32, y))[0] for y in (12, 36)) > 150
