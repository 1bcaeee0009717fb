"""JPEG and WebP inputs, and EXIF. Pillow says what each file shows."""

import io
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageOps

import throng

FIXTURES = Path(__file__).resolve().parents[1] / "fixtures"
WIDTH, HEIGHT = 40, 24
ORIENTATION = 0x0112


@pytest.fixture
def mould(client):
    world = {"width": WIDTH, "height": HEIGHT, "agents": 100, "boundary": "reflect"}
    return client.create("physarum", world, seed=3)


def letter_f():
    """It is unlike its own mirror image along either axis."""
    ink = np.zeros((HEIGHT, WIDTH), bool)
    ink[2:20, 5:8] = ink[2:4, 5:30] = ink[9:11, 5:19] = True
    return ink


def drawing():
    return Image.fromarray(np.where(letter_f(), 0, 255).astype(np.uint8))


def noise(mode, size=(WIDTH, HEIGHT)):
    count = size[0] * size[1] * Image.getmodebands(mode)
    return Image.frombytes(mode, size, np.random.default_rng(1).bytes(count))


def encoded(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def exif(orientation, order=">"):
    fields = (42, 8, 1, ORIENTATION, 3, 1, orientation, 0, 0)
    return (
        b"Exif\0\0" + (b"MM" if order == ">" else b"II") + struct.pack(order + "HIHHHIHHI", *fields)
    )


def shown(data):
    """The file's red, green, blue and opacity from 0 to 1, as a viewer would show it."""
    return np.asarray(ImageOps.exif_transpose(Image.open(io.BytesIO(data))).convert("RGBA")) / 255


def read(mould, name, data):
    Path("file").write_bytes(data)
    mould.write_input(name, "file")
    return mould.read_grid(name)


@pytest.mark.parametrize(
    ("mode", "kind", "options"),
    [
        ("RGB", "JPEG", {}),
        ("RGB", "JPEG", {"subsampling": 0, "progressive": True}),
        ("L", "JPEG", {}),
        ("CMYK", "JPEG", {}),
        ("RGB", "WEBP", {}),
        ("RGB", "WEBP", {"lossless": True}),
        ("RGBA", "WEBP", {}),
        ("RGBA", "WEBP", {"lossless": True}),
    ],
)
def test_every_form_gives_the_pixels_that_it_shows(mould, mode, kind, options):
    # Older Pillows take black as a fourth ink to subtract, which agrees only where it is pure.
    image = noise("RGB").convert("CMYK") if mode == "CMYK" else noise(mode)
    data = encoded(image, kind, **options)
    assert np.abs(read(mould, "picture", data) - shown(data)).max() < 1.5 / 255


def test_black_ink_is_dark_in_cmyk(mould):
    none = Image.new("L", (WIDTH, HEIGHT))
    image = Image.merge("CMYK", (none, none, none, ImageOps.invert(drawing())))
    assert (read(mould, "obstacles", encoded(image, "JPEG")) == letter_f()).all()


@pytest.mark.parametrize("kind", ["JPEG", "WEBP", "PNG"])
def test_a_picture_is_turned_as_its_exif_says(mould, kind):
    for orientation in range(1, 9):
        size = (WIDTH, HEIGHT) if orientation < 5 else (HEIGHT, WIDTH)
        for order in "<>":
            data = encoded(noise("RGB", size), kind, exif=exif(orientation, order))
            assert np.abs(read(mould, "picture", data) - shown(data)).max() < 1.5 / 255, orientation


def test_an_orientation_may_be_a_long_integer(mould):
    data = b"Exif\0\0MM" + struct.pack(">HIHHHIII", 42, 8, 1, ORIENTATION, 4, 1, 4, 0)
    assert (
        read(mould, "obstacles", encoded(drawing(), "JPEG", exif=data)) == letter_f()[::-1]
    ).all()


def test_exif_may_follow_the_pixels_of_a_png(mould):
    plain, body = encoded(drawing(), "PNG"), b"eXIf" + exif(3)[6:]
    chunk = struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))
    grid = read(mould, "obstacles", plain[:-12] + chunk + plain[-12:])
    assert (grid == letter_f()[::-1, ::-1]).all()


@pytest.mark.parametrize("kind", ["JPEG", "WEBP", "PNG"])
def test_exif_that_means_nothing_turns_nothing(mould, kind):
    for data in (exif(0), exif(9), exif(6)[:18], b"Exif\0\0nonsense"):
        assert (read(mould, "obstacles", encoded(drawing(), kind, exif=data)) == letter_f()).all()


def test_oddities_in_a_jpegs_header_are_let_pass(mould):
    data = encoded(drawing(), "JPEG", exif=exif(2))
    xmp = b"\xff\xe1\x00\x0ahttp://n"
    odd = data[:2] + xmp + data[2:].replace(b"\xff\xdb", b"\0\0\xff\xdb", 1) + b"a phone's film"
    assert (read(mould, "obstacles", odd) == letter_f()[:, ::-1]).all()


@pytest.mark.parametrize("kind", ["JPEG", "WEBP", "PNG"])
def test_a_checkpoint_resets_to_the_turned_picture(client, mould, kind):
    sideways = drawing().transpose(Image.Transpose.ROTATE_90)
    assert (read(mould, "obstacles", encoded(sideways, kind, exif=exif(6))) == letter_f()).all()
    start = mould.hash()
    mould.step(3)
    mould.save("mould.throng")
    Path("file").unlink()
    resumed = client.create("mould.throng")
    resumed.reset()
    assert (resumed.read_grid("obstacles") == letter_f()).all()
    assert resumed.hash() == start


def test_a_released_checkpoint_resets_to_its_png_as_stored(client):
    """It holds the letter with the orientation 3, which that release did not read."""
    client.create(FIXTURES / "released/pictures/exif.throng").save("again.throng")
    resumed = client.create("again.throng")
    resumed.reset()
    assert (resumed.read_grid("obstacles") == letter_f()).all()


@pytest.mark.parametrize("kind", ["JPEG", "WEBP"])
@pytest.mark.parametrize("paper", [(235, 230, 215), (190, 170, 135), (125, 125, 130)])
def test_paper_in_a_photograph_is_no_wall(mould, kind, paper):
    ink = letter_f()
    ink[13:22, 22:37] = True  # A filled shape, in the shade.
    drawn = np.kron(ink, np.ones((16, 16)))[..., None]
    y, x = np.mgrid[0:1:384j, 0:1:640j][..., None]
    shadow = 1 - 0.4 / (1 + np.exp((1.1 - x - y) * 100))
    light = (1 - 0.25 * x**2) * shadow
    grain = np.random.default_rng(1).normal(0, 3, (384, 640, 3))
    photograph = np.clip(light * paper * (1 - 0.7 * drawn) + grain, 0, 255).astype(np.uint8)
    grid = read(mould, "obstacles", encoded(Image.fromarray(photograph), kind, quality=90))
    assert (grid == ink).all()


@pytest.mark.parametrize(
    ("ground", "ink", "marked"),
    [("white", "#707070", True), ("white", "yellow", True), ("#707070", "white", False)],
)
def test_a_drawing_gives_the_same_mask_as_a_jpeg(mould, ground, ink, marked):
    image = ImageOps.colorize(drawing().resize((640, 384), Image.Resampling.NEAREST), ink, ground)
    grid = read(mould, "obstacles", encoded(image, "JPEG", subsampling=0))
    assert (grid == (letter_f() == marked)).all()


def with_size(jpeg, width, height):
    place = jpeg.index(b"\xff\xc0") + 5
    return jpeg[:place] + struct.pack(">HH", height, width) + jpeg[place + 4 :]


def with_many_scans():
    """A valid file, with each of 63 frequencies in two scans of its own."""
    grey = encoded(Image.new("L", (8, 8), 128), "JPEG").replace(b"\xff\xc0", b"\xff\xc2")

    def scan(frequency, bits, code):
        return b"\xff\xda\0\x08\x01\x01\0" + bytes([frequency, frequency, bits, code])

    scans = [scan(frequency, bits, 0xAF) for frequency in range(1, 64) for bits in (0x01, 0x10)]
    return grey[: grey.index(b"\xff\xda")] + scan(0, 0, 0x3F) + b"".join(scans) + b"\xff\xd9"


JPEG = encoded(noise("RGB"), "JPEG")
WEBP = encoded(noise("RGB"), "WEBP", exif=exif(3))
PLAIN_WEBP = encoded(noise("RGB"), "WEBP")
DAMAGED = "file is damaged or cut short"
VALID = "file; save it as a PNG, JPEG or WebP picture"
BAD_FILES = {
    "half a JPEG": (JPEG[:-200], DAMAGED),
    "half a JPEG with its end": (JPEG[:-200] + JPEG[-2:], DAMAGED),
    "half a progressive JPEG": (encoded(noise("RGB"), "JPEG", progressive=True)[:-200], DAMAGED),
    "a JPEG's start": (JPEG[:30], DAMAGED),
    "a huge JPEG": (with_size(JPEG, 8193, 8192), "8193x8192 pixels"),
    "the largest JPEG": (with_size(JPEG, 65535, 65535), "65535x65535 pixels"),
    "many scans": (with_many_scans(), "more than 100 progressive scans"),
    "12 bits": (JPEG.replace(b"\xff\xc0\0\x11\x08", b"\xff\xc1\0\x11\x0c"), "rare kind of JPEG"),
    "half a WebP": (PLAIN_WEBP[:-200], DAMAGED),
    "a WebP without its EXIF": (WEBP[:-10], DAMAGED),
    "a huge WebP": (PLAIN_WEBP[:26] + b"\xff\x3f" * 2 + PLAIN_WEBP[30:], "16383x16383 pixels"),
    "an animation": (
        encoded(noise("RGB"), "WEBP", save_all=True, append_images=[drawing()]),
        "is an animation",
    ),
    **{
        kind: (encoded(drawing(), kind), f"{kind} {VALID}")
        for kind in ("BMP", "GIF", "PDF", "TIFF")
    },
    "SVG": (b'<?xml version="1.0"?>\n<svg xmlns="http://www.w3.org/2000/svg"/>', f"SVG {VALID}"),
    "HEIC": (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", f"HEIC {VALID}"),
    "AVIF": (b"\0\0\0\x18ftypavif\0\0\0\0mif1avif", f"AVIF {VALID}"),
}


@pytest.mark.parametrize(("data", "message"), BAD_FILES.values(), ids=BAD_FILES)
def test_a_bad_picture_is_refused_and_changes_nothing(mould, data, message):
    before = mould.status(hash=True)
    with pytest.raises((throng.InvalidInputError, throng.LimitError), match=message):
        read(mould, "obstacles", data)
    assert mould.status(hash=True) == before


def test_points_whose_header_starts_like_a_picture_are_points(mould):
    with pytest.warns(throng.ThrongWarning, match="(?i)BMI"):
        assert read(mould, "food", b"BMI,x,y\n20,5.5,7.5\n")[7, 5] == 1
