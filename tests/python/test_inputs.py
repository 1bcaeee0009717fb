"""Masks, maps, pictures and points: how files become grids, and where they travel."""

import itertools
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import throng

WORLD = {"width": 40, "height": 24, "agents": 100, "boundary": "reflect"}
ADAM7 = [
    (0, 0, 8, 8),
    (4, 0, 8, 8),
    (0, 4, 4, 8),
    (2, 0, 4, 4),
    (0, 2, 2, 4),
    (1, 0, 2, 2),
    (0, 1, 1, 2),
]
GREY, RGB, PALETTE, GREY_ALPHA, RGBA = 0, 2, 3, 4, 6


def chunk(kind, body):
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def png(samples, depth, colour_type, *, interlaced=False, extra=b"", size=None):
    """Encodes samples by [y, x, channel], in forms that Pillow cannot write."""

    def packed(row):
        bits = row.reshape(-1, 1) >> np.arange(depth)[::-1] & 1
        return b"\0" + np.packbits(bits.astype(np.uint8)).tobytes()

    passes = ADAM7 if interlaced else [(0, 0, 1, 1)]
    rows = b"".join(packed(row) for x, y, dx, dy in passes for row in samples[y::dy, x::dx])
    header = struct.pack(
        ">IIBBBBB", *size or samples.shape[1::-1], depth, colour_type, 0, 0, interlaced
    )
    body = (
        chunk(b"IHDR", header) + extra + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")
    )
    return b"\x89PNG\r\n\x1a\n" + body


def letter_f():
    """It is unlike its own mirror image along either axis."""
    ink = np.zeros((24, 40), int)
    ink[2:20, 5:8] = ink[2:4, 5:30] = ink[9:11, 5:19] = 1
    return ink


def save_mask(path, ink):
    Image.fromarray(np.where(ink, 0, 255).astype(np.uint8)).save(path)
    return path


def forms():
    ink = letter_f()[..., None]
    for depth in (1, 2, 4, 8, 16):
        yield (1 - ink) * (2**depth - 1), depth, GREY, b""
    for depth in (1, 2, 4, 8):
        yield ink, depth, PALETTE, chunk(b"PLTE", b"\xff\xff\xff\x00\x00\x80")
    yield ink, 8, PALETTE, chunk(b"PLTE", bytes(6)) + chunk(b"tRNS", b"\0")
    yield ink * 9, 8, GREY, chunk(b"tRNS", bytes(2))
    for depth in (8, 16):
        full = 2**depth - 1
        yield full * (1 - ink * [0, 0, 1]), depth, RGB, b""  # yellow on white
        yield full * ink * [0, 1], depth, GREY_ALPHA, b""  # black on nothing
        yield full * ink * [1, 1, 1, 1], depth, RGBA, b""  # white on nothing


@pytest.fixture
def mould(client):
    return client.create("physarum", WORLD, seed=3)


@pytest.fixture
def files():
    Path("food.csv").write_text("kind,Y,X\nmill,15.5,12\ninn,20,35.25\n")
    Path("agents.csv").write_text("heading\n" + "1\n" * 50)
    return {"food": "food.csv", "obstacles": save_mask("f.png", letter_f()), "agents": "agents.csv"}


def create(client, inputs, **options):
    with pytest.warns(throng.ThrongWarning, match="kind"):
        return client.create("physarum", WORLD, seed=3, inputs=inputs, **options)


@pytest.mark.parametrize("interlaced", [False, True])
def test_every_form_of_png_gives_the_same_mask(mould, interlaced):
    for samples, depth, colour_type, extra in forms():
        Path("f.png").write_bytes(
            png(samples, depth, colour_type, interlaced=interlaced, extra=extra)
        )
        mould.write_input("obstacles", "f.png")
        assert (mould.read_grid("obstacles") == letter_f()).all(), (depth, colour_type)
    assert mould.params.terrain is True


def test_a_wall_one_pixel_thick_survives_shrinking(mould):
    ink = np.zeros((1200, 2000), int)
    ink[:, 1013] = ink[7, :] = 1
    mould.write_input("obstacles", save_mask("thin.png", ink))
    expected = np.zeros((24, 40))
    expected[:, 1013 * 40 // 2000] = expected[0, :] = 1
    assert (mould.read_grid("obstacles") == expected).all()


@pytest.mark.parametrize("depth", [8, 16])
def test_a_map_is_mean_darkness(mould, depth):
    grey = np.random.default_rng(1).integers(0, 2**depth, (48, 120, 1))
    Path("map.png").write_bytes(png(grey, depth, GREY))
    mould.write_input("modulation", "map.png")
    expected = 1 - grey.reshape(24, 2, 40, 3).mean(axis=(1, 3)) / (2**depth - 1)
    assert np.abs(mould.read_grid("modulation") - expected).max() < 0.005


def test_a_picture_colours_the_trail_and_changes_no_state(mould):
    mould.step(30)
    before = mould.hash()
    Image.fromarray(np.array([[[255, 0, 0]] * 4, [[0, 0, 255]] * 4], np.uint8)).save("flag.png")
    mould.write_input("picture", "flag.png")
    mould.set(specular=0, background="#000000")
    pixels = mould.pixels((40, 24))
    assert pixels[:5, :, 0].max() > 50 > 5 > pixels[:5, :, 1:].max()
    assert pixels[-5:, :, 2].max() > 50 > 5 > pixels[-5:, :, :2].max()
    assert mould.hash() == before


@pytest.mark.filterwarnings("ignore::throng.ThrongWarning")
def test_the_order_of_loading_does_not_matter(client, files):
    hashes = set()
    for order in itertools.permutations(files):
        with client.create("physarum", WORLD, seed=3) as mould:
            for name in order:
                mould.write_input(name, files[name])
            agents = mould.read_agents()
            assert (len(agents), set(agents["heading"])) == (50, {1})
            assert not letter_f()[agents["y"].astype(int), agents["x"].astype(int)].any()
            hashes.add(mould.hash())
    assert len(hashes) == 1


def test_an_input_keeps_a_grid_that_was_written_before_it(mould):
    mould.write_grid("trail", 2)
    mould.write_input("obstacles", save_mask("f.png", letter_f()))
    assert (mould.read_grid("trail") == 2).all()


def test_inputs_survive_a_reset_to_another_size(client, files):
    mould = create(client, {name: files[name] for name in ("food", "obstacles")})
    mould.step(3)
    mould.set(width=80, height=72, reset=True)
    assert (mould.read_grid("obstacles") == np.kron(letter_f(), np.ones((3, 2)))).all()
    places = [(it.x, it.y) for it in mould.network().nodes]
    assert np.allclose(places, [(24, 46.5), (70.5, 60)], atol=0.3)
    mould.save_scene("larger.toml")
    assert client.create("larger.toml").hash() == mould.hash()
    mould.set(preset="light", reset=True)
    assert mould.read_grid("obstacles").mean() == pytest.approx(letter_f().mean(), abs=0.01)


def test_scenes_and_pictures_name_the_files(client, files):
    mould = create(client, files)
    mould.step(5)
    mould.save_picture("mould.png", (40, 24))
    mould.save_scene("mould.toml", history=True)
    assert 'obstacles = "f.png"' in Path("mould.toml").read_text()
    for source in ("mould.png", "mould.toml"):
        with pytest.warns(throng.ThrongWarning, match="kind"):
            assert client.create(source).run_to_end().hash == mould.hash()


def test_checkpoints_and_recordings_need_no_files(client, files):
    mould = create(client, files)
    mould.step(5)
    mould.save("mould.throng")
    mould.reset()
    mould.step(5)
    mould.save_recording("run.throng")
    for path in files.values():
        Path(path).unlink()
    assert client.create("run.throng").run_to_end().hash == mould.hash()
    resumed = client.create("mould.throng")
    resumed.reset()
    resumed.step(5)
    assert resumed.hash() == mould.hash()


def test_blocked_food_is_named_whichever_file_comes_last(mould):
    ink = letter_f()
    ink[:, 33] = ink[8:17, 2:11] = 1
    Path("food.csv").write_text("x,y\n16,15\n24,20\n6.5,12\n37,12\n")
    mould.write_input("food", "food.csv")
    for name, file in (("obstacles", save_mask("f.png", ink)), ("food", "food.csv")):
        with pytest.warns(throng.ThrongWarning) as warnings:
            mould.write_input(name, file)
        assert [str(it.message) for it in warnings] == [
            "food.csv, line 4: food at (6.5, 12) is inside the obstacles",
            "food.csv, line 5: food at (37, 12) cannot be reached from the rest: "
            "obstacles are in the way",
        ]


def test_points_in_a_scene_are_checked_against_its_maze(client):
    with pytest.warns(throng.ThrongWarning, match=r"point 2: food at \(1, 1\) is inside"):
        client.create("physarum", preset="maze", inputs={"food": [[50, 50], [1, 1]]})
    with pytest.raises(throng.InvalidInputError, match=r"point 1: food at \(40, 3\) is outside"):
        client.create("physarum", WORLD, inputs={"food": [[40, 3]]})


WHOLE = png(255 * (1 - letter_f()[..., None]), 8, GREY)


@pytest.mark.parametrize(
    ("name", "file", "data", "message"),
    [
        ("obstacles", "a.png", b"", "a.png is empty"),
        ("obstacles", "a.png", WHOLE[:-30], "a.png is damaged or cut short"),
        ("obstacles", "a.png", WHOLE[:50] + b"\x55" + WHOLE[51:], "a.png is damaged"),
        ("obstacles", "a.png", b"GIF89a" + bytes(30), "is a GIF file"),
        (
            "picture",
            "a.png",
            png(np.ones((1, 1, 1), int), 8, GREY, size=(10**5, 10**5)),
            "100000x100000 pixels",
        ),
        ("modulation", "a.csv", b"x,y\n1,2\n", "a.csv is not a PNG"),
        ("food", "a.csv", b"x,y\n1,2\n3,-1\n", r"line 3: food at \(3, -1\) is outside the world"),
        ("food", "a.csv", b"x\n1\n", "no column named y"),
        ("food", "a.csv", b"x,y\n" + b"1,2\n" * 10_001, "10001 points"),
        ("fod", "a.csv", b"x,y\n1,2\n", "did you mean 'food'"),
    ],
    ids=range(10),
)
def test_a_bad_file_is_named_and_changes_nothing(mould, name, file, data, message):
    before = mould.status(hash=True)
    Path(file).write_bytes(data)
    with pytest.raises((throng.InvalidInputError, throng.LimitError), match=message):
        mould.write_input(name, file)
    assert mould.status(hash=True) == before


def test_a_mask_in_the_wrong_colours_is_pointed_out(mould):
    Image.new("RGB", (8, 8), "#ddd").save("pale.png")
    with pytest.warns(throng.ThrongWarning, match="marks 0% of the world as obstacles"):
        mould.write_input("obstacles", "pale.png")
