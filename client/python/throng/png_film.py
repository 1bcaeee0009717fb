"""Numbered PNGs.

An earlier sequence stays until the last new frame is there, and is then replaced whole, so that no
film is ever made of two runs.
"""

import dataclasses
import os
import re
import secrets
from pathlib import Path

from throng import files, pictures
from throng.errors import InvalidInputError
from throng.film import Film, FilmOptions
from throng.partial import partial_path
from throng.pictures import Picture
from throng.png_encoding import STEP_KEY, encode_png

_NUMBER = re.compile(r"%0?[1-9]?d")
# Another % is text, unless it looks like a place for something too.
_PLACE = re.compile(r"%[0-9A-Za-z]")


def is_pattern(path: Path) -> bool:
    return len(_NUMBER.findall(path.name)) == len(_PLACE.findall(path.name)) == 1


class PngFilm(Film):
    image_format = pictures.PNG

    def __init__(self, pattern: Path, options: FilmOptions, count: int) -> None:
        files.check_writable(_numbered(pattern, 0))
        self._earlier = _existing(pattern)
        self._first_earlier = self._earlier[min(self._earlier)] if self._earlier else None
        for index, old in self._earlier.items():
            files.check_writable(old)
            if index >= count and STEP_KEY not in old.read_bytes():
                raise InvalidInputError(
                    f"{old} would pass for a frame of {pattern}, and is not a picture of Throng's; "
                    "move it, or choose another name"
                )
        # Frames go under the first names that are free. An earlier run's partial frames may be the
        # first part of this film.
        hidden = pattern.with_name(f".throng-{secrets.token_hex(4)}-%d.part")
        names = (pattern, partial_path(pattern), hidden)
        self._drafts = next(it for it in names if not _existing(it))
        self._options = options
        self._published = 0

    def encode(self, raw: Picture) -> Picture:
        return dataclasses.replace(raw, data=encode_png(raw, self._options))

    def add(self, frame: Picture) -> None:
        draft = _numbered(self._drafts, self.frames)
        files.write_file(draft, [frame.data], self._like(self.frames))
        self.frames += 1

    def finish(self, path: Path) -> None:
        if path == self._drafts:
            return
        for index, old in _existing(path).items():
            if not self._published <= index < self.frames:
                old.unlink()
        for index in range(self._published, self.frames):
            files.publish(_numbered(self._drafts, index), _numbered(path, index), self._like(index))
            self._published += 1

    def close(self) -> None:
        """Frames that are still drafts are all that there is of them, so they stay."""

    def _like(self, index: int) -> Path | None:
        """Returns the finished frame whose permissions a new one takes."""
        return self._earlier.get(index, self._first_earlier)


def _numbered(pattern: Path, index: int) -> Path:
    name = _NUMBER.sub(lambda place: str(index).zfill(int(place[0][1:-1] or 0)), pattern.name)
    return pattern.with_name(name)


def _existing(pattern: Path) -> dict[int, Path]:
    """Returns the files that the pattern names, by number."""
    # Whether case matters is for the file system to say. On macOS and Windows it seldom does.
    name = re.compile(r"(\d+)".join(map(re.escape, _NUMBER.split(pattern.name))), re.IGNORECASE)
    numbers = (int(it[1]) for path in pattern.parent.iterdir() if (it := name.fullmatch(path.name)))
    return {it: path for it in numbers if os.path.lexists(path := _numbered(pattern, it))}
