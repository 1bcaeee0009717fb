"""Wraps the server's stills, as they are, in the animated form of WebP's RIFF container."""

import math
import struct
from pathlib import Path

from throng import files, pictures
from throng.errors import InvalidInputError, LimitError
from throng.pictures import Picture

# Browsers show a frame of 10 ms or less for 100 ms.
_HIGHEST_RATE = 90


class WebpFilm:
    image_format = pictures.WEBP

    def __init__(self, path: Path, fps: float) -> None:
        if fps > _HIGHEST_RATE:
            raise InvalidInputError(
                f"browsers play WebP at up to {_HIGHEST_RATE} frames a second; use .mp4 for {fps:g}"
            )
        self._path = path
        self._period_milliseconds = 1000 / fps
        self._draft = files.new_draft(path)
        self._frames = 0
        # Up to the end of the last whole frame.
        self._length = 0

    def add(self, frame: Picture) -> None:
        size = _uint24(frame.width - 1) + _uint24(frame.height - 1)
        # Rounding the times, not the durations, keeps the film's length true.
        start, end = self._milliseconds(self._frames), self._milliseconds(self._frames + 1)
        origin, no_blending = bytes(6), b"\2"
        header = origin + size + _uint24(end - start) + no_blending
        data = b"" if self._frames else _opening(size)
        data += _chunk(b"ANMF", header + _bitstream(frame.data))
        if self._length + len(data) >= 2**32:
            raise LimitError(
                f"{self._path} would pass WebP's limit of 4 GiB; write an .mp4 instead"
            )
        with files.blaming(self._path, self._draft), self._draft.open("ab") as file:
            file.write(data)
        self._frames += 1
        self._length += len(data)

    def finish(self, path: Path) -> None:
        with files.blaming(path, self._draft), self._draft.open("rb+") as file:
            file.truncate(self._length)
            file.seek(4)
            file.write(struct.pack("<I", self._length - 8))
        files.publish(self._draft, path, like=self._path)

    def close(self) -> None:
        self._draft.unlink(missing_ok=True)

    def _milliseconds(self, frames: int) -> int:
        """Halves go up, as on the command line."""
        return math.floor(frames * self._period_milliseconds + 0.5)


def _opening(size: bytes) -> bytes:
    is_animated, black, loop_for_ever = b"\2\0\0\0", b"\0\0\0\xff", b"\0\0"
    features, animation = is_animated + size, black + loop_for_ever
    return b"RIFF\0\0\0\0WEBP" + _chunk(b"VP8X", features) + _chunk(b"ANIM", animation)


def _uint24(number: int) -> bytes:
    return number.to_bytes(3, "little")


def _chunk(tag: bytes, payload: bytes) -> bytes:
    return struct.pack("<4sI", tag, len(payload)) + payload + bytes(len(payload) % 2)


def _bitstream(webp: bytes) -> bytes:
    """Returns the chunk of a still that holds its pixels."""
    start = 12
    while True:
        tag, length = struct.unpack_from("<4sI", webp, start)
        if tag in (b"VP8 ", b"VP8L"):
            return _chunk(tag, webp[start + 8 : start + 8 + length])
        start += 8 + length + length % 2
