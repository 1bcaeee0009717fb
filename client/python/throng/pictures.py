"""Single pictures."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

from throng.errors import InvalidInputError
from throng.files import PathLike, path_ending_in, write_file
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
