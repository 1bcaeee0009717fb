"""Wraps stills, as they are, in the animated form of WebP's RIFF container."""

import dataclasses
import io
import math
import struct
from pathlib import Path

from throng import files, optional, pictures
from throng.errors import LimitError
from throng.film import Film, FilmOptions
from throng.pictures import Picture

# Browsers show a frame of 10 ms or less for 100 ms.
_HIGHEST_RATE = 90


class WebpFilm(Film):
    image_format = pictures.WEBP

    def __init__(self, path: Path, options: FilmOptions) -> None:
        options.refuse_rate_above(_HIGHEST_RATE, "WebP")
        if options.loop:
            optional.require("PIL", "a WebP with loop=True")
        self._path = path
        self._options = options
        self._period_milliseconds = 1000 / float(options.fps)
        self._draft = files.new_draft(path)
        # Up to the end of the last whole frame.
        self._length = 0

    def encode(self, raw: Picture) -> Picture:
        import PIL.Image

        image, still = PIL.Image.frombytes("RGBA", (raw.width, raw.height), raw.data), io.BytesIO()
        quality = self._options.quality
        image.save(still, "WEBP", **({"quality": int(quality)} if quality else {"lossless": True}))
        return dataclasses.replace(raw, data=still.getvalue())

    def add(self, frame: Picture) -> None:
        size = _uint24(frame.width - 1) + _uint24(frame.height - 1)
        # Rounding the times, not the durations, keeps the film's length true.
        start, end = self._milliseconds(self.frames), self._milliseconds(self.frames + 1)
        origin, no_blending = bytes(6), b"\2"
        header = origin + size + _uint24(end - start) + no_blending
        data = b"" if self.frames else _opening(size, transparent=self._options.transparent)
        data += _chunk(b"ANMF", header + _pixel_chunks(frame.data))
        if self._length + len(data) >= 2**32:
            raise LimitError(
                f"{self._path} would pass WebP's limit of 4 GiB; write an .mp4 instead"
            )
        with files.blaming(self._path, self._draft), self._draft.open("ab") as file:
            file.write(data)
        self.frames += 1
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


def _opening(size: bytes, *, transparent: bool) -> bytes:
    is_animated, has_alpha = 0x02, 0x10
    features = struct.pack("<I", is_animated | (has_alpha if transparent else 0)) + size
    clear, black, loop_for_ever = bytes(4), b"\0\0\0\xff", bytes(2)
    animation = (clear if transparent else black) + loop_for_ever
    return b"RIFF\0\0\0\0WEBP" + _chunk(b"VP8X", features) + _chunk(b"ANIM", animation)


def _uint24(number: int) -> bytes:
    return number.to_bytes(3, "little")


def _chunk(tag: bytes, payload: bytes) -> bytes:
    return struct.pack("<4sI", tag, len(payload)) + payload + bytes(len(payload) % 2)


def _pixel_chunks(webp: bytes) -> bytes:
    """Returns the chunks of a still that hold its colours and its opacity."""
    start, chunks = 12, b""
    while start < len(webp):
        tag, length = struct.unpack_from("<4sI", webp, start)
        if tag in (b"ALPH", b"VP8 ", b"VP8L"):
            chunks += _chunk(tag, webp[start + 8 : start + 8 + length])
        start += 8 + length + length % 2
    return chunks
