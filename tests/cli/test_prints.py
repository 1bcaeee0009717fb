"""The options of pictures: the shutter, transparency, depth, DPI, roll, SVG and posters."""

import shutil
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from films import laid_over, read_frames, read_picture, stream_facts
from PIL import Image
from programs import ENDLESS, ROOT, THRONG, Program, assert_mentions, names_in

GROUND = np.array([0x20, 0x40, 0x80]) / 255
SETTINGS = ("agents=30", "width=12", "height=9", "background=#204080", "ground_shading=off")
FLOCK = ("vicsek", *(f"--set={it}" for it in SETTINGS))
SIZE = "--size=64x48"


@pytest.mark.parametrize("bits", [8, 16])
def test_a_transparent_picture_over_the_ground_is_the_opaque_one(throng, bits):
    throng("create", *FLOCK, "--name=flock")
    throng("image", "flock", "opaque.png", SIZE, f"--bits={bits}")
    throng("image", "flock", "clear.png", SIZE, f"--bits={bits}", "--transparent")
    clear, opaque = read_picture("clear.png"), read_picture("opaque.png")
    assert Path("clear.png").read_bytes()[24] == bits
    assert (np.median(clear[..., 3]), opaque[..., 3].min()) == (0, 1)
    assert np.abs(laid_over(clear, GROUND) - opaque[..., :3]).max() < 2 / 255


@pytest.mark.parametrize(
    ("name", "facts"),
    [
        ("a.webp", {}),
        ("a.webm", {"codec_name": "vp9"}),
        ("a.mov", {"codec_name": "prores", "profile": "4444"}),
    ],
)
def test_a_transparent_film_has_the_alpha_and_the_colours_of_its_frames(throng, name, facts):
    options = (*FLOCK, "--steps=6", "--every=3", "--size=129x97", "--transparent")
    throng("run", *options, "--video=%d.png")
    throng("run", *options, f"--video={name}")
    film, frames = read_frames(name), read_frames("%d.png")
    assert not facts or stream_facts(name).items() >= facts.items()
    assert np.abs(film - frames)[..., 3].mean() < frames[..., 3].mean() / 4
    error = np.abs(laid_over(film, GROUND) - laid_over(frames, GROUND)).mean()
    assert error < np.abs(laid_over(frames, GROUND) - GROUND).mean() / 2


def test_a_transparent_gif_is_clear_where_a_pixel_is_less_than_half_opaque(throng):
    options = (*FLOCK, "--steps=6", "--every=3", "--size=129x97", "--transparent")
    throng("run", *options, "--video=%d.png")
    throng("run", *options, "--video=a.gif")
    solid = read_frames("%d.png")[..., 3] > 0.5
    assert solid.any()
    assert np.array_equal(read_frames("a.gif")[..., 3], solid)


def test_every_way_to_ask_for_a_shutter_gives_the_same_picture(throng):
    run = ("run", *FLOCK, "--steps=20", SIZE)
    sharp = throng.json(*run, "--image=sharp.png")
    exposed = throng.json(*run, "--shutter=8", "--image=a.png", "--video=%d.png", "--every=10")
    assert exposed["hash"] == sharp["hash"]
    throng(*run, "--set=shutter=8", "--image=set.png")
    throng("run", "a.png", "--image=again.png")
    throng("create", *FLOCK, "--name=flock")
    throng("step", "flock", 10)
    throng("save", "flock", "half.throng")
    throng("run", "half.throng", "--steps=10", SIZE, "--shutter=8", "--image=resumed.png")
    throng("step", "flock", 10)
    throng("image", "flock", "looked.png", SIZE, "--shutter=8")
    assert throng.json("get", "flock")["params"]["shutter"] == 0
    throng("record", "flock", "run.throng")
    throng("replay", "run.throng", SIZE, "--shutter=8", "--image=replayed.png")

    wanted = read_picture("a.png")
    assert not np.array_equal(read_picture("sharp.png"), wanted)
    names = ["2", "set", "again", "resumed", "looked", "replayed"]
    assert [it for it in names if not np.array_equal(read_picture(f"{it}.png"), wanted)] == []


def test_a_roll_turns_the_picture_clockwise(throng):
    throng("create", *FLOCK, "--set=height=12", "--name=flock")
    throng("image", "flock", "upright.png", "--size=48x48")
    throng("image", "flock", "rolled.png", "--size=48x48", "--roll=90")
    upright, rolled = read_picture("upright.png"), read_picture("rolled.png")
    assert np.abs(rolled - np.rot90(upright, -1)).mean() < np.abs(rolled - upright).mean() / 10


def test_a_picture_from_a_png_takes_after_it_unless_told_otherwise(throng):
    def facts(path):
        with Image.open(path) as picture:
            dpi = round(picture.info["dpi"][0])
            return picture.size, picture.mode, Path(path).read_bytes()[24], dpi

    first = ("--transparent", "--bits=16", "--dpi=300")
    throng("run", *FLOCK, "--steps=2", SIZE, *first, "--image=a.png")
    throng("run", "a.png", "--image=same.png", "--video=a.mp4")
    assert facts("a.png") == facts("same.png") == ((64, 48), "RGBA", 16, 300)
    assert np.array_equal(read_picture("same.png"), read_picture("a.png"))
    throng("run", "a.png", "--image=other.png", "--opaque", "--bits=8", "--dpi=72", "--size=8x6")
    assert facts("other.png") == ((8, 6), "RGB", 8, 72)
    throng("run", "a.png", "--image=a.webp")
    assert np.abs(read_picture("a.webp") - read_picture("a.png"))[..., 3].max() < 1 / 255


def test_an_svg_has_paths_and_its_size_on_paper(throng):
    throng(
        "run", *FLOCK, "--steps=9", "--shutter=9", "--size=400x300", "--dpi=100", "--image=a.svg"
    )
    svg = ElementTree.parse("a.svg").getroot()
    inches = {"in": 1, "mm": 25.4}[svg.get("width")[-2:]]
    assert float(svg.get("width")[:-2]) / inches == pytest.approx(4)
    assert svg.findall(".//{*}polyline")


def test_a_poster_may_have_the_longest_side(throng):
    throng("run", *FLOCK, "--steps=0", "--size=16384x2", "--image=a.png")
    assert read_picture("a.png").shape == (2, 16384, 4)


def test_a_models_own_shutter_is_left_alone():
    throng = Program(THRONG)
    shutil.copytree(ROOT / "shaders/models/vicsek", "own")
    with Path("own/model.toml").open("a") as manifest:
        manifest.write('\n[parameters.shutter]\ntype = "int"\ndefault = 1\nmin = 0\nmax = 2\n')
    options = ("./own", "--set=agents=30", "--steps=9", SIZE)
    result = throng.json("run", *options, "--set=shutter=2", "--shutter=8", "--image=a.png")
    assert result["params"]["shutter"] == 2


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--transparent --video=a.mp4", "a.mp4 cannot be transparent; write .webp, .gif, .webm"),
        ("--dpi=300 --image=a.webp", "a.webp cannot have a DPI; write .png or .svg"),
        ("--dpi=300 --image=a.png --video=a.gif", "a.gif cannot have a DPI; write .png"),
        ("--bits=16 --image=a.svg", "a.svg cannot have 16 bits; write .png"),
        ("--bits=16 --video=a.webm", "a.webm cannot have 16 bits; write .mov or .png"),
        ("--bits=12 --image=a.png", "--bits: '12' is not 8 or 16"),
        ("--dpi=0.5 --image=a.png", "--dpi: '0.5' is not a number from 1 to 100000"),
        ("--shutter=-1 --image=a.png", "--shutter: '-1' is not a whole number"),
        ("--shutter=100001 --image=a.png", "shutter"),
        ("--shutter=3 --set=shutter=4 --image=a.png", "give only one"),
        ("--shutter=3", "require --image or --video"),
        ("--loop --image=a.png", "--loop requires --video"),
        ("--skip=3 --image=a.png", "--skip requires --stats-out, --trajectory-out or --video"),
        ("--skip=1000000000001 --video=a.webp", "beyond the end of the run"),
        ("--fps=60 --video=a.gif", "GIF at up to 50 frames a second"),
        ("--size=8193x8 --video=a.webp", "up to 8192 pixels a side"),
    ],
)
def test_what_cannot_apply_is_refused_before_any_step(throng, options, words):
    assert_mentions(throng.refusal("run", *FLOCK, *ENDLESS, *options.split()), words)
    assert names_in() == []


def test_scale_enlarges_the_world_of_a_scene_that_lists_its_size(throng):
    small = ("--set=scale=0.5", "--set=width=40", "--set=height=20", "--set=agents=100")
    throng("run", "physarum", *small, "--steps=0", "--save=small.toml")
    params = throng.json("run", "small.toml", "--set=scale=1.5")["params"]
    assert (params["width"], params["height"], params["agents"]) == (120, 60, 900)
