"""Shutters, opacity, 16 bits, SVG and more kinds of film, read back with Pillow and ffmpeg."""

import xml.etree.ElementTree as ET
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence
from support import ENDLESS, run

import throng
from throng.errors import LimitError
from throng.film import FilmOptions
from throng.video import write_video
from throng.webp_film import WebpFilm

SIZE = (65, 49)
GROUND = (0x20, 0x40, 0x60)


@pytest.fixture
def birds(client):
    look = {"size": 1.5, "background": GROUND, "ground_shading": "off"}
    return client.create("vicsek", look, seed=3, agents=12, speed=0.3)


@pytest.fixture
def loner(client):
    """A point of light, at 10 pixels to the unit. It goes right by a pixel at each step."""
    look = {"draw_as": "paths", "background": "#000000", "line_width": 10}
    start = {"x": [2], "y": [5], "heading": [0]}
    return client.create("vicsek", look, noise=0, speed=0.1, inputs={"agents": start})


def decoded(path, bits=8):
    """Returns every frame as RGBA. Only libvpx reads a WebM's opacity."""
    if Path(path).suffix in (".webp", ".gif"):
        frames = ImageSequence.Iterator(Image.open(path))
        return np.array([np.array(it.convert("RGBA")) for it in frames], int)
    decoder = ["-c:v", "libvpx-vp9"] if Path(path).suffix == ".webm" else []
    pixels = {8: "rgba", 16: "rgba64le"}[bits]
    run("ffmpeg", "-y", *decoder, "-i", path, "-f", "rawvideo", "-pix_fmt", pixels, "raw")
    return np.fromfile("raw", f"<u{bits // 8}").reshape(-1, SIZE[1], SIZE[0], 4).astype(int)


def stills(simulation, steps, **options):
    """Returns its pixels at some steps, and takes it back to step 0."""
    found = []
    for step in steps:
        simulation.step(step - simulation.status().step)
        found.append(simulation.pixels(SIZE, **options))
    simulation.reset()
    return np.array(found, int)


def over_ground(pixels):
    opacity = pixels[..., 3:] / 255
    return opacity * pixels[..., :3] + (1 - opacity) * GROUND


def lit(pixels):
    """Returns the columns and the rows of the bright pixels."""
    light = pixels.max(axis=2)
    rows, columns = (light > light.max() / 2).nonzero()
    return columns, rows


def test_16_bits_refine_8_and_a_png_has_them_and_its_dpi(birds):
    fine = birds.pixels(SIZE, bits=16)
    assert (fine.dtype, fine.shape, fine.flags.writeable) == (np.uint16, (49, 65, 3), True)
    assert abs(fine / 257 - birds.pixels(SIZE)).max() < 1.5
    assert len(np.unique(fine)) > 256
    birds.save_picture("a.png", SIZE, bits=16, dpi=300)
    np.testing.assert_array_equal(decoded("a.png", 16)[0, ..., :3], fine)
    assert Image.open("a.png").info["dpi"] == pytest.approx((300, 300), abs=0.02)
    assert birds.picture(SIZE, bits=16, dpi=300).data == Path("a.png").read_bytes()


def test_a_transparent_picture_over_the_ground_is_the_opaque_one(birds):
    clear, opaque = birds.pixels(SIZE, transparent=True), birds.pixels(SIZE)
    assert np.median(clear[..., 3]) == 0
    for name in ("a.png", "a.webp"):
        birds.save_picture(name, SIZE, transparent=True)
        [pixels] = decoded(name)
        np.testing.assert_array_equal(pixels[..., 3], clear[..., 3])
        assert abs(over_ground(pixels) - opaque).max() < 2.5


def test_a_shutter_shows_the_last_steps_and_changes_nothing(loner):
    loner.step(50)
    before = loner.status(hash=True)
    streak = loner.pixels((100, 100), shutter=30)
    columns, _ = lit(streak)
    assert (columns.min(), columns.max()) == pytest.approx((40, 70), abs=2)
    assert (loner.hash(), loner.params.shutter) == (before.hash, 0)
    loner.params.shutter = 30
    np.testing.assert_array_equal(loner.pixels((100, 100)), streak)
    assert lit(loner.pixels((100, 100), shutter=0))[0].min() > 66


def test_each_frame_has_the_shutter(loner):
    loner.save_video("a.webp", 50, 20, skip=30, size=(100, 100), shutter=10, quality=None)
    spans = [(it.min(), it.max()) for it, _ in map(lit, decoded("a.webp")[..., :3])]
    np.testing.assert_allclose(spans, [(40, 50), (60, 70)], atol=2)


def test_the_camera_rolls_clockwise_also_in_keyframes_and_scenes(client, loner):
    loner.params.draw_as = "points"
    columns, rows = lit(loner.pixels((100, 100), throng.Camera(roll=90)))
    assert (columns.mean(), rows.mean()) == pytest.approx((50, 20), abs=2)
    turn = [throng.Keyframe(4, camera=throng.Camera(roll=50))]
    client.create("vicsek", camera=throng.Camera(roll=10), keyframes=turn).save_scene("a.toml")
    again = client.create("a.toml")
    again.step(2)
    assert again.status().camera.roll == pytest.approx(30)


def test_an_svg_has_a_line_for_the_path_and_its_size_on_paper(loner):
    loner.step(20)
    loner.save_picture("a.svg", (254, 254), shutter=10, dpi=100)
    root = ET.parse("a.svg").getroot()
    assert float(root.get("width").removesuffix("mm")) == pytest.approx(64.516, abs=0.01)
    assert len([it for it in root.iter() if it.tag.endswith(("}path", "}polyline"))]) == 1


def test_a_poster_may_be_longer_than_a_film(birds):
    birds.save_picture("a.png", (16_384, 2))
    with Image.open("a.png") as poster:
        assert (poster.size, poster.getpixel((0, 0))[:3]) == ((16_384, 2), GROUND)
    with pytest.raises((throng.InvalidInputError, throng.LimitError), match=r"16,?384"):
        birds.save_picture("a.png", (16_385, 2))
    with pytest.raises(throng.InvalidInputError, match="up to 8192 pixels a side, not 8193x2"):
        birds.save_video("a.webp", 1, size=(8193, 2))
    assert [(it.name, Image.open(it).width) for it in Path().iterdir()] == [("a.png", 16_384)]


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("a.webp", {"bits": 16}, r"a\.webp cannot have 16 bits"),
        ("a.svg", {"bits": 16}, r"a\.svg cannot have 16 bits"),
        ("a.webp", {"dpi": 300}, r"a\.webp cannot have a DPI"),
        ("a.png", {"bits": 12}, "8 or 16, not 12"),
        ("a.png", {"dpi": 0}, "dpi must be from 1"),
        ("a.png", {"shutter": -1}, "shutter must be a whole number"),
        ("a.png", {"transparent": "no"}, "True or False"),
        ("a.mp4", {"steps": ENDLESS, "transparent": True}, r"a\.mp4 cannot be transparent"),
        ("a.gif", {"steps": ENDLESS, "bits": 16}, r"a\.gif cannot have 16 bits"),
        ("a.mov", {"steps": ENDLESS, "dpi": 72}, r"a\.mov cannot have a DPI"),
        ("a.gif", {"steps": ENDLESS, "skip": 9, "shutter": 10**9}, "shutter"),
        ("a.gif", {"steps": 5, "skip": 6}, "skip is 6, but the run has only 5 steps"),
    ],
)
def test_what_cannot_apply_is_refused_before_any_work(birds, name, options, words):
    save = birds.save_video if "steps" in options else birds.save_picture
    with pytest.raises(throng.InvalidInputError, match=words):
        save(name, **options)
    assert (birds.status().step, list(Path().iterdir())) == (0, [])


@pytest.mark.parametrize("transparent", [False, True])
@pytest.mark.parametrize("name", ["a.gif", "a.webm", "a.mov", "a.webp"])
def test_a_film_shows_its_steps_after_the_skip(birds, name, transparent):
    expected = stills(birds, [3, 7, 10])
    video = birds.save_video(name, 10, 4, skip=3, size=SIZE, transparent=transparent)
    frames = decoded(name)
    assert video.frames == len(frames) == 3
    assert np.median(frames[..., 3]) == (0 if transparent else 255)
    for index, frame in enumerate(over_ground(frames)):
        errors = abs(expected - frame).mean(axis=(1, 2, 3))
        assert errors.argmin() == index
        assert errors[index] < 5
        assert np.median(abs(expected[index] - frame)[:, -1]) < 5
    assert (video._repr_html_() is None) == (name == "a.mov")


def test_a_condition_that_holds_during_the_skip_leaves_one_frame(birds):
    assert [it.step for it in birds.frames(9, skip=5, until="order >= 0", size=SIZE)] == [0]


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.webp", {"transparent": True}),
        ("%d.png", {}),
        ("%d.png", {"transparent": True, "bits": 16}),
    ],
)
def test_a_loops_last_frame_leads_into_its_first_as_in_the_run(birds, name, options):
    # Of 12 frames, 4 overlap.
    expected = stills(birds, [3, 4, 5, 6, 7], **options)
    video = birds.save_video(name, 11, size=SIZE, loop=True, quality=None, **options)
    frames = decoded(name, options.get("bits", 8))
    assert video.frames == len(frames) == 8
    shown = frames[[-1, 0, 1, 2, 3]]
    visible = shown[..., 3] > 0
    np.testing.assert_array_equal(shown[visible][:, : expected.shape[-1]], expected[visible])
    assert not list(Path().glob(".*"))


def test_a_loops_pngs_have_their_steps_and_dpi_and_may_be_replaced(birds):
    for steps, shown in ((5, ["2", "3", "0", "1"]), (1, ["5"])):
        birds.save_video("%d.png", steps, size=SIZE, loop=True, dpi=150)
        files = [Image.open(it) for it in sorted(Path().iterdir())]
        assert [it.text["throng:step"] for it in files] == shown
        assert files[0].info["dpi"] == pytest.approx((150, 150), abs=0.02)


def loop_of(pixels, then=None):
    """Loops frames of one pixel. `then` is raised after the last."""

    def draw(_):
        yield from (throng.Picture(bytes(it), 1, 1, step) for step, it in enumerate(pixels))
        if then:
            raise then

    return write_video(Path("a.webp"), FilmOptions(transparent=True, loop=True), 1, draw)


@pytest.mark.parametrize(
    ("count", "overlap"), [(1, 0), (2, 1), (20, 7), (178, 59), (179, 60), (181, 60), (320, 60)]
)
def test_a_loop_mixes_light_by_opacity(count, overlap):
    pixels = np.random.default_rng(1).integers(30, 256, (count, 4), np.uint8)
    # Dark values are left out, so sRGB is a pure power law here.
    light = ((pixels / 255 + 0.055) / 1.055) ** 2.4 * pixels[:, 3:]
    light[:, 3] = pixels[:, 3]
    time = np.arange(1, overlap + 1)[:, None] / max(overlap, 1)
    ends = light[count - overlap :]
    light[count - overlap :] = ends + (3 * time**2 - 2 * time**3) * (light[:overlap] - ends)
    light[:, :3] = 255 * (1.055 * (light[:, :3] / light[:, 3:]) ** (1 / 2.4) - 0.055)
    assert loop_of(pixels).frames == count - overlap
    np.testing.assert_allclose(decoded("a.webp")[:, 0, 0], light[overlap:], atol=0.501)


def test_an_interrupted_loop_is_closed_and_kept():
    greys = [(level, level, level, 255) for level in range(6)]
    with pytest.raises(KeyboardInterrupt) as interruption:
        loop_of(greys, KeyboardInterrupt)
    assert [it.name for it in Path().iterdir()] == [interruption.value.partial.path.name]
    assert decoded("a.partial.webp")[:, 0, 0, 0].tolist() == [2, 3, 2, 1]


def test_a_loop_that_fills_its_file_keeps_what_fitted(monkeypatch):
    add = WebpFilm.add

    def add_two(film, frame):
        if film.frames == 2:
            raise LimitError("full")
        add(film, frame)

    monkeypatch.setattr(WebpFilm, "add", add_two)
    with pytest.raises(LimitError):
        loop_of([(level, 0, 0, 255) for level in range(9)])
    assert decoded("a.partial.webp")[:, 0, 0, 0].tolist() == [3, 4]


def test_scale_enlarges_the_world_of_a_scene_that_lists_its_size(client, tmp_path):
    scene = tmp_path / "small.toml"
    scene.write_text('model = "physarum"\nparams = {scale=0.5, width=40, height=20, agents=100}')
    with client.create(scene, {"scale": 1.5}) as world:
        assert [world.params[it] for it in ("width", "height", "agents")] == [120, 60, 900]
