"""Videos, read back by other decoders and compared with single pictures."""

import struct
from pathlib import Path

import numpy as np
import pytest
from films import read_frames, read_picture, stream_facts
from PIL import Image, ImageChops, ImageSequence, ImageStat
from programs import (
    ENDLESS,
    SMALL,
    THRONG,
    Program,
    assert_mentions,
    file_size_limit,
    names_in,
    only_line,
    pixels,
)

FILM = (*SMALL, "--steps=22", "--every=4")
STEPS = [0, 4, 8, 12, 16, 20, 22]


def load(path):
    return Image.frombytes("RGB", *pixels(path))


def stills(throng, size):
    """The film's frames, taken one by one from a simulation that stands still."""
    throng("create", *SMALL, "--name=still")
    pictures = []
    for before, step in zip([0, *STEPS], STEPS, strict=False):
        throng("step", "still", step - before)
        throng("image", "still", "still.png", f"--size={size}")
        pictures.append(load("still.png"))
    return pictures


def distance(first, second):
    return max(ImageStat.Stat(ImageChops.difference(first, second)).mean)


def assert_lossy_copies(frames, originals):
    """Each frame is near its own original, and nearer than to any other."""
    assert len(frames) == len(originals)
    for index, frame in enumerate(frames):
        distances = [distance(frame, original) for original in originals]
        assert distances[index] == min(distances) < 6


def webp_durations(path):
    data = Path(path).read_bytes()
    assert struct.unpack_from("<4sI4s", data) == (b"RIFF", len(data) - 8, b"WEBP")
    durations, at = [], 12
    while at < len(data):
        tag, size = struct.unpack_from("<4sI", data, at)
        if tag == b"ANMF":
            durations.append(int.from_bytes(data[at + 20 : at + 23], "little"))
        at += 8 + size
    return durations


def as_images(frames):
    return [Image.fromarray(np.uint8(np.round(255 * it[..., :3]))) for it in frames]


def test_numbered_pngs_are_the_pictures_of_their_steps_and_carry_their_scenes(throng):
    Path("frames").mkdir()
    result = throng.json("run", *FILM, "--video=frames/a%03d.png", "--size=65x47")
    assert result["hash"] == throng.json("run", *SMALL, "--steps=22")["hash"]
    assert names_in("frames") == [f"a{index:03}.png" for index in range(len(STEPS))]
    assert [load(f"frames/{name}") for name in names_in("frames")] == stills(throng, "65x47")
    assert throng.json("run", "frames/a003.png")["step"] == 12


def test_webp_has_every_frame_in_order_and_keeps_time(throng):
    throng("run", *FILM, "--video=a.webp", "--size=321x241", "--fps=60")
    with Image.open("a.webp") as film:
        assert film.info["loop"] == 0
        frames = [frame.convert("RGB") for frame in ImageSequence.Iterator(film)]
    assert_lossy_copies(frames, stills(throng, "321x241"))
    # The frames start at the multiples of 16.67 ms, rounded.
    assert webp_durations("a.webp") == [17, 16, 17, 17, 16, 17, 17]


def test_mp4_has_every_frame_in_order_whatever_its_name_and_size(throng):
    Path("-i concat:a").mkdir()
    name = "-i concat:a/-y $(b) %d.mp4"
    throng("run", *FILM, f"--video={name}", "--size=321x241", "--fps=25")
    stream, frames = stream_facts(name), as_images(read_frames(name))
    keys = ("codec_name", "pix_fmt", "width", "height", "r_frame_rate", "color_space")
    assert [stream[key] for key in keys] == ["h264", "yuv420p", 322, 242, "25/1", "bt709"]
    cropped = [frame.crop((0, 0, 321, 241)) for frame in frames]
    assert_lossy_copies(cropped, stills(throng, "321x241"))


@pytest.mark.parametrize(
    ("name", "size", "codec"),
    [
        ("a.webm", "321x241", {"codec_name": "vp9", "pix_fmt": "yuv420p"}),
        ("a.mov", "160x121", {"codec_name": "prores", "profile": "HQ"}),
        ("a.mov", "65x49", {"codec_name": "prores", "profile": "4444"}),
    ],
)
def test_webm_and_prores_have_every_frame_in_order_and_are_tagged(throng, name, size, codec):
    throng("run", *FILM, f"--video={name}", f"--size={size}", "--fps=25")
    throng("run", *FILM, "--video=%d.png", f"--size={size}")
    tags = {"color_space": "bt709", "color_primaries": "bt709", "color_transfer": "iec61966-2-1"}
    assert stream_facts(name).items() >= (codec | tags | {"r_frame_rate": "25/1"}).items()
    film, frames = read_frames(name), read_frames("%d.png")
    assert_lossy_copies(as_images(film), as_images(frames))
    assert np.abs(film - frames)[:, :, -1].mean() < 6 / 255


def test_a_gif_has_every_frame_in_order_and_keeps_time(throng):
    throng("run", *FILM, "--video=a.gif", "--size=65x47")
    throng("run", *FILM, "--video=%d.png", "--size=65x47")
    assert_lossy_copies(as_images(read_frames("a.gif")), as_images(read_frames("%d.png")))
    with Image.open("a.gif") as film:
        assert film.info["loop"] == 0
        durations = [frame.info["duration"] for frame in ImageSequence.Iterator(film)]
    # The frames start at the multiples of 33.3 ms, rounded to hundredths of a second.
    assert durations == [30, 40, 30, 30, 40, 30, 30]


@pytest.mark.parametrize("name", ["a.mp4", "a.webm", "a.mov", "a.gif"])
def test_a_saturated_colour_is_kept(throng, name):
    # The other common matrix would move this green by more than 20 levels.
    scene = ("vicsek", "--set=agents=1", "--set=background=#20c020", "--steps=0", "--size=64x64")
    throng("run", *scene, f"--video={name}", "--image=a.png")
    picture = read_picture("a.png")
    red, green, _, _ = picture.mean(axis=(0, 1))
    assert green > red + 0.4
    assert np.abs(read_picture(name) - picture).mean(axis=(0, 1)).max() < 4 / 255


def test_a_missing_ffmpeg_is_named_before_the_steps(server):
    throng = Program(THRONG, THRONG_SERVER=server.address, PATH="/nonexistent")
    assert_mentions(throng.refusal("run", *SMALL, *ENDLESS, "--video=a.mp4"), "ffmpeg", ".webp")
    assert names_in() == []


def test_a_missing_encoder_is_named_before_the_steps(server):
    Path("ffmpeg").write_text("#!/bin/sh\necho ' V....D libx264  H.264'\n")
    Path("ffmpeg").chmod(0o755)
    throng = Program(THRONG, THRONG_SERVER=server.address, PATH=Path.cwd())
    message = throng.refusal("run", *SMALL, *ENDLESS, "--video=a.webm")
    assert_mentions(message, "a.webm needs an ffmpeg with libvpx-vp9", ".webp")
    assert names_in() == ["ffmpeg"]


def test_the_reason_of_a_failing_ffmpeg_is_passed_on(server):
    Path("ffmpeg").write_text("#!/bin/sh\necho \"Unknown encoder 'libx264'\" >&2\nexit 1\n")
    Path("ffmpeg").chmod(0o755)
    throng = Program(THRONG, THRONG_SERVER=server.address, PATH=Path.cwd())
    message = throng.failure("run", *SMALL, *ENDLESS, "--video=a.mp4", "--stats-out=a.csv")
    assert message == "throng: ffmpeg cannot write a.mp4: Unknown encoder 'libx264'\n"
    assert names_in() == ["ffmpeg"]


@pytest.mark.parametrize("name", ["a.webp", "a.mp4"])
def test_a_full_disk_leaves_the_earlier_video(throng, name):
    Path(name).write_text("earlier")
    result = throng.attempt(
        "run", *FILM, f"--video={name}", "--size=64x48", **file_size_limit(2000)
    )
    assert f"cannot write {name}" in only_line(result, status=1)
    assert (names_in(), Path(name).read_text()) == ([name], "earlier")
    assert throng.json("list") == []
