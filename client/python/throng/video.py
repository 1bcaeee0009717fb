"""Films: animated WebP, MP4 through ffmpeg, and numbered PNGs. Frames are written as they come."""

import base64
import contextlib
import itertools
import re
import shutil
import struct
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from throng import pictures
from throng.errors import InvalidInputError, LimitError, ThrongError
from throng.files import check_writable, drafting, write_file
from throng.pictures import Picture
from throng.v1.view_pb2 import ImageFormat

_NUMBER = re.compile(r"%(?:0\d)?d")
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


def write_video(path: Path, fps: float, draw: Callable[[ImageFormat], Iterator[Picture]]) -> None:
    """Writes the frames that `draw` yields. A bad path is refused before the first is asked for."""
    if not 0.01 <= fps <= 1000:
        raise InvalidInputError(f"fps must be from 0.01 to 1000, not {fps}")
    match path.suffix.lower():
        case ".webp":
            _write_webp(path, fps, draw(pictures.WEBP))
        case ".mp4":
            _write_mp4(path, fps, draw(pictures.RGBA))
        case ".png" if len(_NUMBER.findall(path.name)) == 1:
            check_writable(_numbered(path, 0))
            for index, frame in enumerate(draw(pictures.PNG)):
                write_file(_numbered(path, index), [frame.data])
        case _:
            raise InvalidInputError(
                f"{path} must end in .webp or .mp4, or be a pattern such as frame%05d.png"
            )


def _numbered(pattern: Path, index: int) -> Path:
    return pattern.with_name(_NUMBER.sub(lambda number: number[0] % index, pattern.name))


def _write_webp(path: Path, fps: float, frames: Iterator[Picture]) -> None:
    """Wraps the server's stills, as they are, in the animated form of WebP's RIFF container."""
    with drafting(path) as draft, draft.open("wb") as file:
        file.write(b"RIFF\0\0\0\0WEBP")
        for index, frame in enumerate(frames):
            size = _uint24(frame.width - 1) + _uint24(frame.height - 1)
            if index == 0:
                is_animated, black, loop_for_ever = b"\2\0\0\0", b"\0\0\0\xff", b"\0\0"
                file.write(_chunk(b"VP8X", is_animated + size))
                file.write(_chunk(b"ANIM", black + loop_for_ever))
            # Rounding the times, not the durations, keeps the film's length true.
            milliseconds = round((index + 1) * 1000 / fps) - round(index * 1000 / fps)
            origin, no_blending = bytes(6), b"\2"
            header = origin + size + _uint24(milliseconds) + no_blending
            file.write(_chunk(b"ANMF", header + _bitstream(frame.data)))
            if file.tell() >= 2**32:
                raise LimitError(f"{path} would pass WebP's limit of 4 GiB; write an .mp4 instead")
        length = file.tell() - 8
        file.seek(4)
        file.write(struct.pack("<I", length))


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


def _write_mp4(path: Path, fps: float, frames: Iterator[Picture]) -> None:
    if not shutil.which("ffmpeg"):
        raise ThrongError("an .mp4 needs ffmpeg, which is not on PATH; a .webp needs nothing")
    with drafting(path) as draft, tempfile.TemporaryFile() as log:
        first = next(frames)
        # Players need 4:2:0, which needs even sides; and they assume BT.709 colours.
        filters = "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709,format=yuv420p"
        arguments = (
            f"-v error -y -f rawvideo -pix_fmt rgba -s {first.width}x{first.height} -r {fps} -i - "
            f"-vf {filters} -colorspace bt709 -color_primaries bt709 -color_trc bt709 "
            "-crf 18 -movflags +faststart -f mp4"
        )
        command = ["ffmpeg", *arguments.split(), f"file:{draft}"]
        with (
            contextlib.suppress(BrokenPipeError),
            subprocess.Popen(command, stdin=subprocess.PIPE, stderr=log) as ffmpeg,
        ):
            assert ffmpeg.stdin
            for frame in itertools.chain([first], frames):
                ffmpeg.stdin.write(frame.data)
        if ffmpeg.wait() != 0:
            log.seek(0)
            reason = log.read(2000).decode(errors="replace").strip()
            raise ThrongError(f"ffmpeg could not write {path}: {reason or ffmpeg.returncode}")
