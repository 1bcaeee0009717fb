"""Pipes frames through ffmpeg into an MP4, a GIF, a WebM or a ProRes film."""

import contextlib
import subprocess
import tempfile
from pathlib import Path

from throng import files, pictures
from throng.errors import ThrongError
from throng.ffmpeg_codecs import CODECS, arguments
from throng.film import Film, FilmOptions
from throng.interruption import start_unreachable
from throng.pictures import Picture
from throng.programs import find_program

# Browsers show a frame of 10 ms for 100 ms, and a GIF has no time between that and 20 ms.
_HIGHEST_GIF_RATE = 50
_WAY_OUT = "or write .webp or numbered PNGs"


class FfmpegFilm(Film):
    image_format = pictures.RGBA

    def __init__(self, path: Path, options: FilmOptions) -> None:
        if path.suffix.lower() == ".gif":
            options.refuse_rate_above(_HIGHEST_GIF_RATE, "GIF")
        self._codec = CODECS[path.suffix.lower()]
        self._program = _find_ffmpeg(path)
        self._encoder = _choose_encoder(self._program, self._codec.encoders, path)
        self._path = path
        self._options = options
        self._draft = files.new_draft(path)
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self._ffmpeg: subprocess.Popen[bytes] | None = None

    def rehearse(self, frame: Picture) -> None:
        # ffmpeg refuses a size or a codec only after it has taken some frames, or at their end.
        self._start(frame)
        self._send(frame)
        self._drain()

    def encode(self, raw: Picture) -> Picture:
        return raw

    def add(self, frame: Picture) -> None:
        if not self.frames:
            self._start(frame)
        self._send(frame)
        self.frames += 1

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
        options = arguments(self._codec, self._encoder, (first.width, first.height), self._options)
        # It has the film to finish after an interruption.
        self._ffmpeg = start_unreachable(
            # With "file:", no name is read as an option or as another protocol.
            [self._program, *options, f"file:{self._draft}"],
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


def _choose_encoder(program: str, encoders: tuple[str, ...], path: Path) -> str:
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
    for encoder in encoders:
        if encoder in names:
            return encoder
    raise ThrongError(
        f"{path} needs an ffmpeg with {' or '.join(encoders)}, and the one on PATH lacks that; "
        f"install another, {_WAY_OUT}"
    )
