"""Pipes frames through ffmpeg into an MP4.

client/lib/video/mp4_video.cpp gives ffmpeg the same options, so that the films are the same.
"""

import contextlib
import subprocess
import tempfile
from pathlib import Path

from throng import files, pictures
from throng.errors import ThrongError
from throng.interruption import start_unreachable
from throng.pictures import Picture
from throng.programs import find_program

# Builds of ffmpeg without GPL code have the second in place of the first.
_ENCODERS = ("libx264", "libopenh264")
_WAY_OUT = "or write .webp or numbered PNGs"


class Mp4Film:
    image_format = pictures.RGBA

    def __init__(self, path: Path, fps: float) -> None:
        self._program = _find_ffmpeg(path)
        self._encoder = _choose_encoder(self._program, path)
        self._path = path
        self._fps = fps
        self._draft = files.new_draft(path)
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self._ffmpeg: subprocess.Popen[bytes] | None = None

    def add(self, frame: Picture) -> None:
        if not self._ffmpeg:
            # ffmpeg refuses a size or a codec only after it has taken some frames, and so some
            # steps. A film of the first frame alone finds that out before any.
            self._start(frame)
            self._send(frame)
            self._drain()
            self._start(frame)
        self._send(frame)

    def finish(self, path: Path) -> None:
        self._drain()
        files.publish(self._draft, path, like=self._path)

    def close(self) -> None:
        if self._ffmpeg:
            self._ffmpeg.kill()
            self._ffmpeg.wait()
            assert self._ffmpeg.stdin
            with contextlib.suppress(OSError):
                self._ffmpeg.stdin.close()
        self._log.close()
        self._draft.unlink(missing_ok=True)

    def _start(self, first: Picture) -> None:
        options = (
            "-nostdin -xerror -y -loglevel error -f rawvideo -pixel_format rgb0 "
            f"-video_size {first.width}x{first.height} -framerate {self._fps} -i pipe:0 "
            f"-vf {_filters(first)} {_encoding(self._encoder, first)} -movflags +faststart -f mp4"
        )
        # It has the film to finish after an interruption.
        self._ffmpeg = start_unreachable(
            # With "file:", no name is read as an option or as another protocol.
            [self._program, *options.split(), f"file:{self._draft}"],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=self._log,
        )

    def _send(self, frame: Picture) -> None:
        assert self._ffmpeg
        assert self._ffmpeg.stdin
        try:
            self._ffmpeg.stdin.write(frame.data)
        except OSError:
            self._drain()
            raise

    def _drain(self) -> None:
        """Ends ffmpeg's input, and waits until it has written the file."""
        assert self._ffmpeg
        assert self._ffmpeg.stdin
        with contextlib.suppress(OSError):
            self._ffmpeg.stdin.close()
        if status := self._ffmpeg.wait():
            self._log.seek(0)
            reason = self._log.read(2000).decode(errors="replace").strip()
            raise ThrongError(f"ffmpeg could not write {self._path}: {reason or status}")


def _find_ffmpeg(path: Path) -> str:
    if not (program := find_program("ffmpeg")):
        raise ThrongError(f"{path} needs ffmpeg, which is not on PATH; install it, {_WAY_OUT}")
    return str(program)


def _choose_encoder(program: str, path: Path) -> str:
    listing = subprocess.run(
        [program, "-loglevel", "error", "-encoders"],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    if listing.returncode:
        reason = listing.stderr.strip() or listing.returncode
        raise ThrongError(f"ffmpeg could not write {path}: {reason}")
    names = [name for line in listing.stdout.splitlines() for name in line.split()[1:2]]
    for encoder in _ENCODERS:
        if encoder in names:
            return encoder
    raise ThrongError(
        f"{path} needs an ffmpeg with {' or '.join(_ENCODERS)}, and the one on PATH has neither; "
        f"install another, {_WAY_OUT}"
    )


def _filters(frame: Picture) -> str:
    """Players need 4:2:0, which needs even sides; and they assume the BT.709 matrix."""
    right, bottom = frame.width % 2, frame.height % 2
    padding = (
        f"format=gbrp,pad=iw+{right}:ih+{bottom},"
        f"fillborders=right={right}:bottom={bottom}:mode=smear,"
    )
    # From 7.1 ffmpeg takes the tags from the frames and not from its options.
    return (padding if right or bottom else "") + (
        "scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd,format=yuv420p,"
        "setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv"
    )


def _encoding(encoder: str, frame: Picture) -> str:
    if encoder == "libopenh264":
        # It has no constant quality, but a fixed quantiser comes close.
        return "-c:v libopenh264 -qmin 20 -qmax 20"
    # The encoder holds these frames in memory. Its usual 40 take several gigabytes at 8K.
    lookahead = min(max(150_000_000 // (frame.width * frame.height), 4), 40)
    return f"-c:v libx264 -crf 18 -rc-lookahead {lookahead}"
