"""Python and the command line make the same film. scripts/check-ffmpeg tries other ffmpegs."""

import io
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence
from support import COMMAND, ENDLESS, run

import throng

FFMPEG = shutil.which("ffmpeg")
COLOURS = {
    "codec_name": "h264",
    "pix_fmt": "yuv420p",
    "color_space": "bt709",
    "color_primaries": "bt709",
    "color_transfer": "iec61966-2-1",
    "color_range": "tv",
}


@pytest.fixture
def command(client):
    def run_scene(*arguments, status=0):
        return run(COMMAND, "run", "--server", client.address, *arguments, status=status)

    return run_scene


@pytest.fixture
def film(client, command):
    """Films with both clients, finds that they wrote the same, and returns the files."""

    def make(source, name, steps, **options):
        folders = Path("-y python:"), Path("-y command:")
        for folder in folders:
            folder.mkdir()
        client.create(source).save_video(folders[0] / name, steps, **options)
        if "size" in options:
            options["size"] = "{}x{}".format(*options["size"])
        if "camera" in options:
            options["zoom"] = options.pop("camera").zoom
        flags = (f"--{key}" if it is True else f"--{key}={it}" for key, it in options.items())
        command(source, f"--video={folders[1] / name}", f"--steps={steps}", *flags)
        ours, theirs = (sorted(folder.iterdir()) for folder in folders)
        assert [it.name for it in ours] == [it.name for it in theirs]
        assert list(map(content, ours)) == list(map(content, theirs))
        return ours

    return make


@pytest.fixture
def scene(client):
    """A few agents on a green that the wrong matrix or range would move by more than 10 levels."""
    flock = client.create("vicsek", seed=3, agents=12, speed=0.3, size=1.5, background="#20c020")
    flock.save_scene("scene.toml")
    return "scene.toml"


def webp_frames(path):
    with Image.open(path) as webp:
        frames = ImageSequence.Iterator(webp)
        return [(np.array(it.convert("RGB"), int), it.info["duration"]) for it in frames]


def content(path):
    """A PNG's scene also tells how the run was asked for, so only its step and pixels count."""
    if path.suffix == ".webp":
        return [(frame.shape, milliseconds) for frame, milliseconds in webp_frames(path)]
    if path.suffix != ".png":
        return path.read_bytes()
    with Image.open(path) as picture:
        return picture.text["throng:step"], picture.size, picture.tobytes()


def facts_of(path):
    output = run("ffprobe", "-v", "error", "-show_streams", "-of", "json", f"file:{path}").stdout
    [stream] = json.loads(output)["streams"]
    return stream


def frames_of(path):
    """Takes the planes as they are stored, and gives them BT.709's meaning without ffmpeg."""
    facts = facts_of(path)
    width, height = facts["width"], facts["height"]
    run("ffmpeg", "-y", "-i", f"file:{path}", "-f", "rawvideo", "planes")
    for planes in np.fromfile("planes", np.uint8).reshape(-1, width * height * 3 // 2):
        luma = (planes[: width * height].reshape(height, width) - 16.0) / 219
        chroma = (planes[width * height :].reshape(2, height // 2, width // 2) - 128.0) / 224
        blue, red = chroma.repeat(2, 1).repeat(2, 2) * [[[1.8556]], [[1.5748]]] + luma
        green = (luma - 0.2126 * red - 0.0722 * blue) / 0.7152
        yield 255 * np.dstack([red, green, blue])


def hide_encoders(monkeypatch, pattern):
    Path("bin").mkdir()
    Path("bin/ffmpeg").write_text(
        f'#!/bin/sh\ncase "$*" in *-encoders*) {FFMPEG} "$@" | grep -Ev "{pattern}"; exit;; esac\n'
        f'echo "$*" | grep -Eq "{pattern}" || exec {FFMPEG} "$@"\nexit 1\n'
    )
    Path("bin/ffmpeg").chmod(0o755)
    monkeypatch.setenv("PATH", str(Path("bin").resolve()), prepend=":")


@pytest.mark.parametrize("size", [(96, 64), (97, 64), (96, 65), (97, 65)])
def test_an_mp4_shows_its_steps_in_true_colours_up_to_its_edges(client, film, scene, size):
    [path] = film(scene, "-i concat:%d.MP4", 10, every=4, size=size)
    width, height = (side + side % 2 for side in size)
    wanted = COLOURS | {"width": width, "height": height, "r_frame_rate": "30/1", "nb_frames": "4"}
    assert facts_of(path).items() >= wanted.items()
    # A browser can start to play only once it has the index.
    assert path.read_bytes().index(b"moov") < path.read_bytes().index(b"mdat")

    padding = (0, height - size[1]), (0, width - size[0]), (0, 0)
    stills = [
        np.pad(Image.open(io.BytesIO(it.data)).convert("RGB"), padding, "edge")
        for it in client.create(scene).frames(10, 4, size=size)
    ]
    for index, frame in enumerate(frames_of(path)):
        assert np.argmin([abs(frame - still).mean() for still in stills]) == index
        error = abs(frame - stills[index])
        assert np.median(error, axis=(0, 1)).max() < 3
        assert max(np.median(error[-1], axis=0).max(), np.median(error[:, -1], axis=0).max()) < 6


def test_the_defaults_of_an_mp4(film, scene):
    facts = facts_of(*film(scene, "a.mp4", 2))
    assert facts.items() >= (COLOURS | {"r_frame_rate": "30/1", "nb_frames": "3"}).items()
    assert facts["width"] * facts["height"] == pytest.approx(1e6, rel=0.1)


@pytest.mark.parametrize(("fps", "rate"), [(0.5, "1/2"), (29.97, "2997/100"), (1000, "1000/1")])
def test_the_rate_of_an_mp4(film, scene, fps, rate):
    facts = facts_of(*film(scene, "a.mp4", 5, size=(32, 32), fps=fps))
    assert (facts["avg_frame_rate"], facts["nb_frames"]) == (rate, "6")


@pytest.mark.parametrize("name", ["a.gif", "a.webm", "a.mov"])
@pytest.mark.parametrize("options", [{}, {"transparent": True, "shutter": 2, "skip": 3}])
def test_the_other_films_of_ffmpeg(film, scene, name, options):
    facts = facts_of(*film(scene, name, 6, every=2, size=(33, 21), **options))
    codec = {"a.gif": "gif", "a.webm": "vp9", "a.mov": "prores"}[name]
    assert (facts["codec_name"], facts["width"], facts["height"]) == (codec, 33, 21)


def test_a_loop(film, scene):
    paths = film(scene, "%d.png", 8, size=(33, 21), loop=True, transparent=True)
    assert [content(it)[0] for it in paths] == ["3", "4", "5", "0", "1", "2"]


def test_a_looping_mp4(film, scene):
    assert facts_of(*film(scene, "a.mp4", 8, size=(32, 32), loop=True))["nb_frames"] == "6"


def test_webp(film, scene):
    [path] = film(scene, "a.webp", 10, every=4, size=(97, 65), fps=16, camera=throng.Camera(zoom=2))
    ours, theirs = (
        np.array([frame for frame, _ in webp_frames(it)])
        for it in (path, Path("-y command:/a.webp"))
    )
    assert ours.shape == (4, 65, 97, 3)
    # The server and the command encode with different effort, so each frame only finds its twin.
    assert [np.abs(theirs - frame).sum(axis=(1, 2, 3)).argmin() for frame in ours] == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("pattern", "last"),
    [("%d.png", "3.png"), ("%3d.png", "003.png"), ("9%-%02d.png", "9%-03.png")],
)
def test_numbered_pngs(film, scene, pattern, last):
    paths = film(scene, pattern, 10, every=4, size=(33, 21))
    assert ([content(it)[0] for it in paths], paths[-1].name) == (["0", "4", "8", "10"], last)


def test_a_film_from_a_picture_has_its_size(client, film, scene):
    client.create(scene).save_picture("a.png", (48, 32))
    assert [content(it)[1] for it in film("a.png", "%d.png", 1)] == [(48, 32)] * 2


def test_a_film_keeps_its_size_when_a_reset_changes_the_world(film):
    Path("wider.toml").write_text(
        'model = "vicsek"\nparams = { agents = 9, width = 10, height = 10 }\n'
        "commands = [{ step = 1, parameters.params.width = 40 }, { step = 1, restart = {} }]"
    )
    sizes = [content(it)[1] for it in film("wider.toml", "%d.png", 2)]
    assert sizes == [(sizes[0][0], sizes[0][0])] * 3


@pytest.mark.parametrize(
    ("name", "fps", "words"),
    [
        ("a.webp", 91, "up to 90"),
        ("a.mp4", 1001, "0.01 to 1000"),
        ("a.gif", 51, "up to 50"),
        ("a.avi", 30, ".mov or .mp4"),
        ("%s%d.png", 30, "%05d"),
        ("%d%d.png", 30, "%05d"),
    ],
)
def test_both_refuse_the_same(command, flock, name, fps, words):
    with pytest.raises(throng.InvalidInputError, match=words):
        flock.save_video(name, ENDLESS, fps=fps)
    options = f"--video={name}", f"--fps={fps}", f"--steps={ENDLESS}"
    assert words in command("vicsek", *options, status=2).stderr


def test_an_ffmpeg_without_h264_is_refused_before_the_first_step(command, flock, monkeypatch):
    hide_encoders(monkeypatch, "libx264|libopenh264")
    words = "a.mp4 needs an ffmpeg with libx264 or libopenh264"
    with pytest.raises(throng.ThrongError, match=words):
        flock.save_video("a.mp4", 5, size=(32, 32))
    assert words in command("vicsek", "--video=a.mp4", "--steps=5", status=2).stderr
    assert (flock.status().step, list(Path().iterdir())) == (0, [Path("bin")])


@pytest.fixture
def only_openh264(monkeypatch):
    if "libopenh264" not in run("ffmpeg", "-encoders").stdout:
        pytest.skip("this ffmpeg has no OpenH264; scripts/check-ffmpeg has some that do")
    hide_encoders(monkeypatch, "libx264")


@pytest.mark.usefixtures("only_openh264")
def test_openh264_stands_in_for_x264(film, scene):
    assert facts_of(*film(scene, "a.mp4", 2, size=(33, 33))).items() >= COLOURS.items()


@pytest.mark.usefixtures("only_openh264")
def test_a_size_that_openh264_refuses_ends_the_run_before_the_first_step(command, flock):
    with pytest.raises(throng.ThrongError, match="less than 16"):
        flock.save_video("a.mp4", ENDLESS, size=(8, 8))
    assert flock.status().step == 0
    options = "--video=a.mp4", "--size=8x8", f"--steps={ENDLESS}"
    assert "less than 16" in command("vicsek", *options, status=1).stderr
    assert list(Path().iterdir()) == [Path("bin")]
