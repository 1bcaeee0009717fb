"""Films. Frames are written as they come, and kept under another name if the film is cut short."""

import base64
import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from throng import partial
from throng.errors import InvalidInputError
from throng.ffmpeg_codecs import CODECS
from throng.ffmpeg_film import FfmpegFilm
from throng.film import Film, FilmOptions
from throng.interruption import Shield, unwinding
from throng.looped_film import LoopedFilm, overlap
from throng.pictures import Picture
from throng.png_film import PngFilm, is_pattern
from throng.v1.view_pb2 import ImageFormat
from throng.webp_film import WebpFilm

_MOST_INLINE_BYTES = 30 << 20
_PLAYERS = {".webp": "image", ".gif": "image", ".mp4": "video", ".webm": "video"}


@dataclass(frozen=True)
class Video:
    """A film that has been written. Jupyter plays one of up to 30 MiB inline, except ProRes."""

    path: Path
    frames: int

    def _repr_html_(self) -> str | None:
        ending = self.path.suffix.lower()
        player = _PLAYERS.get(ending)
        if not player or not self.path.is_file() or self.path.stat().st_size > _MOST_INLINE_BYTES:
            return None
        data = base64.b64encode(self.path.read_bytes()).decode()
        source = f'src="data:{player}/{ending[1:]};base64,{data}"'
        return f"<img {source}>" if player == "image" else f"<video controls loop {source}></video>"


@unwinding()
def write_video(
    path: Path, options: FilmOptions, count: int, draw: Callable[[ImageFormat], Iterator[Picture]]
) -> Video:
    """Writes the frames that `draw` yields: `count` or more. A bad path is refused before any."""
    with contextlib.ExitStack() as stack:
        film = _open_film(path, options, count - (overlap(count) if options.loop else 0))
        stack.callback(film.close)
        if options.loop:
            film = LoopedFilm(film, path)
            stack.callback(film.close)
        return _fill(film, path, draw(film.image_format))


def _fill(film: Film, path: Path, frames: Iterator[Picture]) -> Video:
    unsaved = False
    try:
        for frame in frames:
            with Shield():
                if not unsaved:
                    film.rehearse(frame)
                film.add(frame)
                unsaved = True
        with Shield():
            film.finish(path)
            unsaved = False
        return Video(path.absolute(), film.frames)
    except BaseException as error:
        partial.attach(error, None)
        if unsaved:
            kept = partial.partial_path(path)
            with Shield(), partial.keeping(error, "The film so far", kept):
                film.finish(kept)
                partial.attach(error, Video(kept.absolute(), film.frames))
        raise


def _open_film(path: Path, options: FilmOptions, count: int) -> Film:
    ending = path.suffix.lower()
    if ending not in (".webp", *CODECS) and not (ending == ".png" and is_pattern(path)):
        raise InvalidInputError(
            f"'{path}' is not a .webp, .gif, .webm, .mov or .mp4 file, "
            "or a pattern such as frame%05d.png"
        )
    options.refuse_for(path)
    if ending == ".png":
        return PngFilm(path, options, count)
    return WebpFilm(path, options) if ending == ".webp" else FfmpegFilm(path, options)
