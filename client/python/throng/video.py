"""Films. Frames are written as they come, and kept under another name if the film is cut short."""

import base64
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from throng import partial
from throng.errors import InvalidInputError
from throng.interruption import Shield, unwinding
from throng.mp4_film import Mp4Film
from throng.pictures import Picture
from throng.png_film import PngFilm, is_pattern
from throng.v1.view_pb2 import ImageFormat
from throng.webp_film import WebpFilm

_MOST_INLINE_BYTES = 30 << 20


@dataclass(frozen=True)
class Video:
    """A film that has been written. Jupyter plays one of up to 30 MiB inline."""

    path: Path
    frames: int

    def _repr_html_(self) -> str | None:
        if not self.path.is_file() or self.path.stat().st_size > _MOST_INLINE_BYTES:
            return None
        data = base64.b64encode(self.path.read_bytes()).decode()
        if self.path.suffix.lower() == ".webp":
            return f'<img src="data:image/webp;base64,{data}">'
        return f'<video controls loop src="data:video/mp4;base64,{data}"></video>'


class _Film(Protocol):
    """A film in the making. Its constructor refuses a path that cannot be written."""

    image_format: ImageFormat

    def add(self, frame: Picture) -> None:
        """If it fails, the earlier frames are still there."""

    def finish(self, path: Path) -> None:
        """Makes the frames a valid film, under its own name or its partial one."""

    def close(self) -> None:
        """Removes what is left over."""


@unwinding()
def write_video(
    path: Path, fps: float, count: int, draw: Callable[[ImageFormat], Iterator[Picture]]
) -> Video:
    """Writes the frames that `draw` yields: `count` or more. A bad path is refused before any."""
    film, frames = _open_film(path, fps, count), 0
    try:
        for frame in draw(film.image_format):
            with Shield():
                film.add(frame)
                frames += 1
        with Shield():
            film.finish(path)
            whole, frames = Video(path.absolute(), frames), 0
        return whole
    except BaseException as error:
        partial.attach(error, None)
        if frames:
            kept = partial.partial_path(path)
            with Shield(), partial.keeping(error, "The film so far", kept):
                film.finish(kept)
                partial.attach(error, Video(kept.absolute(), frames))
        raise
    finally:
        film.close()


def _open_film(path: Path, fps: float, count: int) -> _Film:
    if not 0.01 <= fps <= 1000:
        raise InvalidInputError(f"fps must be from 0.01 to 1000, not {fps}")
    match path.suffix.lower():
        case ".webp":
            return WebpFilm(path, float(fps))
        case ".mp4":
            return Mp4Film(path, float(fps))
        case ".png" if is_pattern(path):
            return PngFilm(path, count)
    raise InvalidInputError(
        f"{path} must end in .webp or .mp4, or be a pattern such as frame%05d.png"
    )
