"""Reads pictures and videos back, with other decoders than those that wrote them."""

import json
from pathlib import Path

import numpy as np
from PIL import Image, ImageSequence
from programs import Program


def stream_facts(path):
    output = Program("ffprobe")("-v", "error", "-show_streams", "-of", "json", f"file:{path}")
    return json.loads(output)["streams"][0]


def read_frames(path):
    """Returns RGBA from 0 to 1, by frame, row and column. A path may be a pattern of PNGs."""
    if Path(path).suffix in (".webp", ".gif"):
        with Image.open(path) as film:
            return (
                np.array([np.array(it.convert("RGBA")) for it in ImageSequence.Iterator(film)])
                / 255
            )
    facts = stream_facts(path)
    # ffmpeg's own decoder of VP9 passes over the alpha.
    decoder = ["-c:v", "libvpx-vp9"] if facts["codec_name"] == "vp9" else []
    # Its conversions between depths are not exact.
    deep = facts["pix_fmt"].endswith(("le", "be"))
    layout, number = ("rgba64le", np.dtype("<u2")) if deep else ("rgba", np.dtype("u1"))
    options = f"-sws_flags accurate_rnd+full_chroma_int -f rawvideo -pix_fmt {layout} -"
    result = Program("ffmpeg").attempt(
        "-v", "error", *decoder, "-i", f"file:{path}", *options.split(), text=False
    )
    assert (result.returncode, result.stderr) == (0, b"")
    values = np.frombuffer(result.stdout, number) / np.iinfo(number).max
    return values.reshape(-1, facts["height"], facts["width"], 4)


def read_picture(path):
    (picture,) = read_frames(path)
    return picture


def laid_over(rgba, ground):
    return rgba[..., :3] * rgba[..., 3:] + np.array(ground) * (1 - rgba[..., 3:])
