"""Scene files, PNGs and model folders as sources."""

from pathlib import Path

import pytest
from PIL import Image
from programs import SMALL, assert_mentions, pixels, read_csv

HEAD = 'model = "physarum"\nseed = 4\n'
PARAMS = "[params]\nagents = 1000\nwidth = 64\nheight = 48\n"


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)
    return path


def test_a_scene_equals_the_same_options_and_gives_the_steps(throng):
    expected = throng.json("run", *SMALL, "--seed=4", "--steps=7")
    text = "\ufeff" + f"{HEAD}steps = 7\n{PARAMS}".replace("\n", "\r\n")
    result = throng.json("run", write("My scène.TOML", text))
    assert (result["step"], result["hash"]) == (7, expected["hash"])
    assert throng.json("run", "My scène.TOML", "--steps=2")["step"] == 2


def test_options_are_laid_over_a_scene(throng):
    write("a.toml", f'{HEAD}{PARAMS}"speed.0" = 2\n"speed.1" = 3\n')

    def run(*options):
        result = throng.json("run", "a.toml", "--steps=0", *options)
        return result["seed"], result["params"]["speed.0"], result["params"]["speed.1"]

    assert run() == (4, 2, 3)
    assert run("--seed=0", "--set=speed.1=4") == (0, 2, 4)
    assert run("--set=speed=5") == (4, 5, 5)
    assert run("--set=speed.0=1", "--set=speed=5") == (4, 1, 5)


def test_a_value_that_a_keyframe_would_replace_is_refused(throng):
    write("a.toml", 'model = "vicsek"\n\n[[keyframes]]\nstep = 0\nparams = { noise = 2 }\n')
    assert_mentions(
        throng.refusal("run", "a.toml", "--steps=5", "--set=noise=1"), "keyframe", "noise"
    )
    assert throng.json("run", "a.toml", "--steps=5", "--set=agents=7")["params"]["noise"] == 2


@pytest.mark.parametrize("source", ["a.png", "a.throng"])
def test_the_users_look_wins_over_a_recorded_command(throng, demo, source):
    throng("step", demo, 2)
    throng("set", demo, "exposure=2")
    throng("step", demo, 2)
    throng("image", demo, "a.png", "--size=64x48")
    throng("record", demo, "a.throng")
    throng("run", source, "--set=exposure=0.3", "--image=b.png", "--size=64x48")
    throng("set", demo, "exposure=0.3")
    throng("image", demo, "expected.png", "--size=64x48")
    assert pixels("b.png") == pixels("expected.png") != pixels("a.png")


def test_a_preset_applies_whole_without_being_told_to_reset(throng):
    throng("create", "vicsek", "--name=demo", "--set=width=3", "--set=agents=20")
    throng("step", "demo", 2)
    assert throng.json("set", "demo", "--preset=default")["awaiting_reset"] == []
    assert throng.json("get", "demo")["hash"] == throng.json("run", "vicsek", "--steps=0")["hash"]


def test_an_error_names_a_line_of_the_scene_only_if_it_lies_there(throng):
    write("a.toml", f"{HEAD}{PARAMS}sped = 1\n")
    assert_mentions(throng.refusal("run", "a.toml", "--steps=0"), "a.toml:7", "sped", "speed")
    write("b.toml", f"{HEAD}{PARAMS}")
    assert "b.toml" not in throng.refusal("run", "b.toml", "--steps=0", "--set=width=wide")


@pytest.mark.parametrize("path", ["data/in.csv", "data\\in.csv"])
def test_input_files_are_found_beside_the_scene(throng, path):
    write("work/data/in.csv", "x,y\n1,2\n")
    write("work/a.toml", f"{HEAD}{PARAMS}[inputs]\nagents = '{path}'\n")
    throng("run", "work/a.toml", "--steps=0", "--agents-out=out.csv")
    assert [(row["x"], row["y"]) for row in read_csv("out.csv")] == [("1", "2")]


def test_a_missing_input_is_refused_by_line_unless_an_option_replaces_it(throng):
    write("a.toml", f"{HEAD}{PARAMS}[inputs]\nagents = 'gone.csv'\n")
    assert "a.toml:8: cannot read gone.csv" in throng.refusal("create", "a.toml", "--name=demo")
    assert throng.json("list") == []
    write("other.csv", "x,y\n1,1\n2,2\n3,3\n")
    created = throng.json("create", "a.toml", "--name=demo", "--agents-in=other.csv")
    assert created["params"]["agents"] == 3


def test_a_saved_scene_starts_with_the_present_parameters(throng, demo):
    throng("step", demo, 3)
    throng("set", demo, "speed.1=2.5")
    assert throng.json("save", demo, "a.toml")["kind"] == "scene"
    throng("reset", demo)
    assert throng.json("run", "a.toml", "--steps=4")["hash"] == throng.json("step", demo, 4)["hash"]


@pytest.mark.parametrize("output", ["--save=out/a.toml", "--image=out/a.png"])
def test_a_run_is_made_again_from_its_output_after_the_whole_folder_has_moved(throng, output):
    write("work/in.csv", "x,y\n1,2\n30,40\n")
    Path("work/out").mkdir()
    options = ("run", *SMALL, "--agents-in=in.csv", "--steps=6", output)
    original = throng.attempt(*options, cwd="work").stdout
    Path("work").rename("moved")
    again = throng.json("run", "moved/" + output.split("=")[1])
    assert again["step"] == 6
    assert again["hash"] in original


def test_a_png_is_made_again_from_itself(throng, demo):
    throng("step", demo, 9)
    throng("set", demo, "speed=2")
    throng("tool", demo, "attract", 20, 20, "--steps=3")
    throng("step", demo, 11)
    throng("image", demo, "a.png", "--size=90x50", "--zoom=2", "--centre=20,20")
    assert throng.json("run", "a.png", "--image=b.png")["step"] == 20
    assert pixels("b.png") == pixels("a.png")
    assert len(set(pixels("a.png")[1])) > 50
    throng("run", "a.png", "--image=c.png", "--size=180x100")
    assert pixels("c.png")[0] == (180, 100)


@pytest.mark.parametrize(("keyframes", "packed"), [(1, False), (400, True)])
def test_a_pngs_scene_keeps_every_character_packed_or_not(throng, keyframes, packed):
    birds = write("Vögel 鳥.csv", "x,y,heading\n1,2,0\n3,4,1\n")
    timeline = "".join(
        f"[[keyframes]]\nstep = {i + 1}\nparams = {{ noise = {i % 5} }}\n" for i in range(keyframes)
    )
    write("a.toml", f'model = "vicsek"\n[inputs]\nagents = "{birds}"\n{timeline}')
    made = throng.json("run", "a.toml", "--steps=3", "--image=a.png", "--size=8x8")

    with Image.open("a.png") as picture:
        assert picture.text["throng:step"] == "3"
        assert birds in picture.text["throng:scene"]
    data = Path("a.png").read_bytes()
    assert b"throng:step" in data[:64]
    assert (birds.encode() not in data) == packed
    assert throng.json("run", "a.png")["hash"] == made["hash"]


def test_a_png_that_cannot_be_made_again_says_so(throng, demo):
    throng("step", demo, 2)
    throng.attempt("input", demo, "agents=-", stdin=None, input="x\n1\n")
    throng("image", demo, "a.png", "--size=8x8")
    result = throng.attempt("run", "a.png", "--steps=0")
    assert result.returncode == 0
    assert "warning: a.png cannot give the state" in result.stderr


def test_the_keyframed_camera_applies_unless_options_give_one(throng):
    write("a.toml", f"{HEAD}{PARAMS}[[keyframes]]\nstep = 4\ncamera = {{ zoom = 3 }}\n")

    def picture(*source):
        throng("run", *source, "--steps=4", "--image=a.png", "--size=40x30")
        return pixels("a.png")

    plain = (*SMALL, "--seed=4")
    assert picture("a.toml") == picture(*plain, "--zoom=3")
    assert picture("a.toml", "--zoom=1") == picture(*plain) != picture("a.toml")


def test_a_folder_does_not_hide_the_model_of_its_name(throng):
    write("vicsek/model.toml", "not a manifest")
    assert throng.json("run", "vicsek", "--steps=0")["model"] == "vicsek"
