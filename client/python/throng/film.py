"""What the writers of all formats of film have in common."""

import abc
from dataclasses import dataclass
from pathlib import Path

from throng.errors import InvalidInputError
from throng.picture_options import PictureOptions
from throng.pictures import Picture
from throng.v1.view_pb2 import ImageFormat


@dataclass(frozen=True)
class FilmOptions(PictureOptions):
    fps: float = 30
    quality: int | None = None
    loop: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 0.01 <= self.fps <= 1000:
            raise InvalidInputError(f"fps must be from 0.01 to 1000, not {self.fps}")

    def refuse_rate_above(self, highest: int, format_name: str) -> None:
        if self.fps > highest:
            raise InvalidInputError(
                f"browsers play {format_name} at up to {highest} frames a second; "
                f"use .mp4 for {self.fps:g}"
            )


class Film(abc.ABC):
    """A film in the making. Its constructor refuses a path that cannot be written."""

    image_format: ImageFormat
    """That of the frames that it takes."""
    frames = 0
    """How many it holds."""

    def rehearse(self, frame: Picture) -> None:  # noqa: B027
        """Raises the error that a film of such frames would otherwise meet only later."""

    @abc.abstractmethod
    def encode(self, raw: Picture) -> Picture:
        """Turns a frame in the format RGBA into one that it takes."""

    @abc.abstractmethod
    def add(self, frame: Picture) -> None:
        """If it fails, the earlier frames are still there."""

    @abc.abstractmethod
    def finish(self, path: Path) -> None:
        """Makes the frames a valid film, under its own name or its partial one."""

    @abc.abstractmethod
    def close(self) -> None:
        """Removes what is left over."""
