"""Single pictures."""

import io
import struct
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

import numpy as np

from throng.arrays import Array
from throng.errors import InvalidInputError
from throng.files import PathLike, as_path, path_ending_in, write_file
from throng.paths import api_path
from throng.picture_options import PictureOptions
from throng.transport import Transport
from throng.v1 import service_pb2 as api
from throng.v1 import view_pb2
from throng.v1.camera_pb2 import Camera
from throng.values import whole_number

Size: TypeAlias = tuple[int, int]

PNG = view_pb2.IMAGE_FORMAT_PNG
WEBP = view_pb2.IMAGE_FORMAT_WEBP
RGBA = view_pb2.IMAGE_FORMAT_RGBA
FORMATS = {".png": PNG, ".webp": WEBP, ".svg": view_pb2.IMAGE_FORMAT_SVG}
LONGEST_FILM_SIDE = 8192

_WITH_16_BITS = {PNG: view_pb2.IMAGE_FORMAT_PNG_16, RGBA: view_pb2.IMAGE_FORMAT_RGBA_16}
# The signature and the first chunk's header. The width and the height follow.
_PNG_START = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"


@dataclass(frozen=True)
class Picture:
    """A PNG file in memory, which carries its scene and step. Jupyter shows it inline."""

    data: bytes = field(repr=False)
    width: int
    height: int
    step: int

    def save(self, path: PathLike) -> None:
        """Writes it to a .png file."""
        write_file(path_ending_in(path, ".png"), [self.data])

    def _repr_png_(self) -> bytes:
        return self.data


def as_array(raw: Picture) -> Array:
    """Returns a read-only view of a picture in the format RGBA, of 8 or 16 bits."""
    depth = len(raw.data) // (4 * raw.width * raw.height)
    return np.frombuffer(raw.data, f"<u{depth}").reshape(raw.height, raw.width, 4)


def size_of_png(source: PathLike) -> Size | None:
    """Returns nothing unless it is a PNG file, of a size that can be filmed."""
    path = as_path(source)
    if path.suffix.lower() != ".png" or not path.is_file():
        return None
    with path.open("rb") as file:
        start, sides = file.read(len(_PNG_START)), file.read(8)
    if start != _PNG_START or len(sides) < 8:
        return None
    size = struct.unpack(">II", sides)
    return size if all(1 <= side <= LONGEST_FILM_SIDE for side in size) else None


def make_view(
    size: Size | None, camera: Camera | None, quality: int | None = None
) -> view_pb2.View:
    view = view_pb2.View(camera=camera)
    if size is not None:
        if not hasattr(size, "__len__") or len(size) != 2:
            raise InvalidInputError(f"size must be (width, height), not {size!r:.80}")
        view.width, view.height = (whole_number("a side", side, 1, 2**32 - 1) for side in size)
    if quality is not None:
        view.quality = whole_number("quality", quality, 1, 100)
    return view


def make_request(
    name: str,
    view: view_pb2.View,
    image_format: view_pb2.ImageFormat,
    options: PictureOptions,
    folder: Path = Path(),
) -> api.RenderImageRequest:
    """The paths in a PNG's scene are made relative to `folder`."""
    return api.RenderImageRequest(
        name=name,
        view=view,
        format=_WITH_16_BITS[image_format] if options.bits == 16 else image_format,
        folder=api_path(folder),
        shutter=options.shutter,
        transparent=bool(options.transparent),
        dpi=None if image_format == RGBA else options.dpi,
    )


def check(transport: Transport, request: api.RenderImageRequest) -> None:
    """Raises the error that drawing would, and draws nothing."""
    trial = api.RenderImageRequest(check_only=True)
    trial.MergeFrom(request)
    with transport.download(trial, api.RenderImageResponse) as stream:
        next(stream, None)


def render(transport: Transport, request: api.RenderImageRequest) -> Picture:
    """Draws in any format."""
    with transport.download(request, api.RenderImageResponse) as stream:
        first, data = next(stream), io.BytesIO()
        data.write(first.data)
        data.writelines(piece.data for piece in stream)
    return Picture(data.getvalue(), first.width, first.height, first.step)
