"""Pictures and films, read back with Pillow and ffmpeg."""

import io
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence
from support import ENDLESS, run

import throng

SIZE = (64, 48)


def decoded(file):
    return np.asarray(Image.open(file).convert("RGB"))


@pytest.fixture
def expected(flock):
    """The flock's pictures at steps 0, 4, 8 and 10. It is back at step 0."""
    flock.set(speed=0.3, size=1.5)
    frames = [decoded(io.BytesIO(frame.data)) for frame in flock.frames(10, 4, size=SIZE)]
    assert flock.status().step == 10
    assert len({frame.tobytes() for frame in frames}) == 4
    flock.reset()
    return frames


def test_every_form_has_the_same_pixels(flock):
    flock.set(background="#102030", agents=1)
    flock.step(2)
    pixels = flock.pixels(SIZE)
    assert pixels.shape == (48, 64, 3)
    assert pixels[24, 12].tolist() == pytest.approx([0x10, 0x20, 0x30], abs=4)
    picture = flock.picture(SIZE)
    assert (picture.width, picture.height, picture.step) == (*SIZE, 2)
    picture.save("a.png")
    flock.save_picture("b.PNG", SIZE)
    flock.save_picture("c.webp", SIZE)
    for file in (io.BytesIO(picture._repr_png_()), "a.png", "b.PNG", "c.webp"):
        np.testing.assert_array_equal(decoded(file), pixels)


def test_the_camera_centres_on_a_point(flock):
    flock.set(background="#000000")
    flock.write_agents({"x": [2], "y": [7]})
    rows, columns = (
        flock.pixels((1200, 1000), throng.Camera(centre=[2, 7], zoom=2)).max(2).nonzero()
    )
    assert (columns.mean(), rows.mean()) == pytest.approx((600, 500), abs=25)


def test_animated_webp(flock, expected):
    video = flock.save_video("film.webp", 10, 4, size=SIZE, fps=30, quality=None)
    durations = []
    for frame, pixels in zip(
        ImageSequence.Iterator(Image.open("film.webp")), expected, strict=True
    ):
        np.testing.assert_array_equal(frame.convert("RGB"), pixels)
        durations.append(frame.info["duration"])
    assert (video.frames, durations) == (4, [33, 34, 33, 33])
    assert video._repr_html_().startswith('<img src="data:image/webp;base64,UklGR')
    flock.save_video("lossy.webp", 2, size=(33, 21))
    assert (Image.open("lossy.webp").n_frames, Image.open("lossy.webp").size) == (3, (33, 21))


def test_numbered_pngs(flock, expected):
    flock.save_video("100%-%03d.png", 10, 4, size=SIZE)
    files = sorted(Path().iterdir())
    assert [file.name for file in files] == [f"100%-00{index}.png" for index in range(4)]
    np.testing.assert_array_equal([decoded(file) for file in files], expected)


def test_mp4(flock, expected):
    flock.save_video("-a:b.mp4", 10, 4, size=SIZE)
    run("ffmpeg", "-i", "file:-a:b.mp4", "%d.png")
    frames = [decoded(file).astype(float) for file in sorted(Path().glob("*.png"))]
    nearest = [np.argmin([abs(frame - it).mean() for it in expected]) for frame in frames]
    assert nearest == [0, 1, 2, 3]


def test_an_mp4_of_odd_size_keeps_its_colours(flock):
    flock.set(agents=1, background="#c03060")
    flock.save_video("odd.mp4", 0, size=(51, 51))
    run("ffmpeg", "-i", "odd.mp4", "odd.png")
    assert np.median(decoded("odd.png"), axis=(0, 1)) == pytest.approx([0xC0, 0x30, 0x60], abs=4)


@pytest.mark.parametrize("path", ["no/a.webp", "no/a.mp4", "no/%d.png"])
def test_an_unwritable_film_fails_before_the_first_step(flock, path):
    with pytest.raises(FileNotFoundError, match="no/"):
        flock.save_video(path, ENDLESS)
    assert flock.status().step == 0


def test_films_that_cannot_be_made(flock, monkeypatch):
    with pytest.raises(throng.InvalidInputError, match=r"frame%05d\.png"):
        flock.save_video("a.png", 1)
    with pytest.raises(throng.InvalidInputError, match="give the steps"):
        flock.save_video("a.webp")
    monkeypatch.setenv("PATH", "")
    with pytest.raises(throng.ThrongError, match="needs ffmpeg"):
        flock.save_video("a.mp4", 1)
    assert not list(Path().iterdir())


def test_a_failure_of_ffmpeg_is_reported_and_spares_the_old_film(flock, monkeypatch):
    Path("ffmpeg").write_text("#!/bin/sh\necho 'No space left on device' >&2; exit 1\n")
    Path("ffmpeg").chmod(0o755)
    Path("a.mp4").write_text("old")
    monkeypatch.setenv("PATH", str(Path.cwd()))
    with pytest.raises(throng.ThrongError, match=r"a\.mp4: No space left"):
        flock.save_video("a.mp4", ENDLESS, size=SIZE)
    assert Path("a.mp4").read_text() == "old"
    assert len(list(Path().iterdir())) == 2
