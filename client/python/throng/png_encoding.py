"""Writes pixels as a PNG. Pillow cannot, if they have 16 bits for each colour."""

import struct
import zlib

import numpy as np

from throng import pictures
from throng.picture_options import PictureOptions
from throng.pictures import Picture

# The name of a text chunk that every PNG of Throng's has.
STEP_KEY = b"throng:step"

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_RGB, _RGBA = 2, 6
_MINUS_ROW_ABOVE = b"\2"
_METRES_PER_INCH = 0.0254


def encode_png(raw: Picture, options: PictureOptions) -> bytes:
    """Takes a picture in the format RGBA."""
    pixels = pictures.as_array(raw)
    channels, colour_type = (4, _RGBA) if options.transparent else (3, _RGB)
    header = struct.pack(">IIBB3x", raw.width, raw.height, 8 * pixels.itemsize, colour_type)
    chunks = [(b"IHDR", header), (b"tEXt", b"%s\0%d" % (STEP_KEY, raw.step)), (b"sRGB", b"\0")]
    if options.dpi:
        per_metre = round(float(options.dpi) / _METRES_PER_INCH)
        chunks.append((b"pHYs", struct.pack(">IIB", per_metre, per_metre, 1)))

    packer, packed = zlib.compressobj(), []
    above = np.zeros(raw.width * channels * pixels.itemsize, np.uint8)
    for line in pixels[..., :channels]:
        row = line.astype(pixels.dtype.newbyteorder(">")).reshape(-1).view(np.uint8)
        packed.append(packer.compress(_MINUS_ROW_ABOVE + (row - above).tobytes()))
        above = row
    chunks += [(b"IDAT", b"".join([*packed, packer.flush()])), (b"IEND", b"")]
    return _SIGNATURE + b"".join(_chunk(*it) for it in chunks)


def _chunk(tag: bytes, payload: bytes) -> bytes:
    checksum = zlib.crc32(payload, zlib.crc32(tag))
    return struct.pack(">I4s", len(payload), tag) + payload + struct.pack(">I", checksum)
