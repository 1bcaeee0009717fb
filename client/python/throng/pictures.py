"""Single pictures."""

import struct
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

from throng.errors import InvalidInputError
from throng.files import PathLike, as_path, path_ending_in, write_file
from throng.paths import api_path
from throng.transport import Transport
from throng.v1 import service_pb2 as api
from throng.v1 import view_pb2
from throng.v1.camera_pb2 import Camera
from throng.values import whole_number

Size: TypeAlias = tuple[int, int]

PNG = view_pb2.IMAGE_FORMAT_PNG
WEBP = view_pb2.IMAGE_FORMAT_WEBP
RGBA = view_pb2.IMAGE_FORMAT_RGBA
FORMATS = {".png": PNG, ".webp": WEBP}

# The signature and the first chunk's header. The width and the height follow.
_PNG_START = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"
_LONGEST_SIDE = 8192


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


def size_of_png(source: PathLike) -> Size | None:
    """Returns nothing unless it is a PNG file, of a size that can be drawn."""
    path = as_path(source)
    if path.suffix.lower() != ".png" or not path.is_file():
        return None
    with path.open("rb") as file:
        start, sides = file.read(len(_PNG_START)), file.read(8)
    if start != _PNG_START or len(sides) < 8:
        return None
    size = struct.unpack(">II", sides)
    return size if all(1 <= side <= _LONGEST_SIDE for side in size) else None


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


def check(
    transport: Transport, name: str, view: view_pb2.View, image_format: view_pb2.ImageFormat
) -> None:
    """Raises the error that drawing would, and draws nothing."""
    request = api.RenderImageRequest(name=name, view=view, format=image_format, check_only=True)
    with transport.download(request, api.RenderImageResponse) as stream:
        next(stream, None)


def render(
    transport: Transport,
    name: str,
    view: view_pb2.View,
    image_format: view_pb2.ImageFormat,
    folder: Path,
) -> Picture:
    """Draws in any format. The paths in a PNG's scene are made relative to `folder`."""
    request = api.RenderImageRequest(
        name=name, view=view, format=image_format, folder=api_path(folder)
    )
    with transport.download(request, api.RenderImageResponse) as stream:
        pieces = list(stream)
    first = pieces[0]
    return Picture(b"".join(piece.data for piece in pieces), first.width, first.height, first.step)
