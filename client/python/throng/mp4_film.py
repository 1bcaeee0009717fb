"""Pipes frames through ffmpeg into an MP4."""

import contextlib
import shutil
import subprocess
import tempfile
from pathlib import Path

from throng import files, pictures
from throng.errors import ThrongError
from throng.interruption import unreachable_children
from throng.pictures import Picture

# Players need 4:2:0, which needs even sides; and they assume BT.709 colours.
_ENCODING = (
    "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709,format=yuv420p "
    "-colorspace bt709 -color_primaries bt709 -color_trc bt709 -crf 18 -movflags +faststart -f mp4"
)


class Mp4Film:
    image_format = pictures.RGBA

    def __init__(self, path: Path, fps: float) -> None:
        if not shutil.which("ffmpeg"):
            raise ThrongError("an .mp4 needs ffmpeg, which is not on PATH; a .webp needs nothing")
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
        source = f"-f rawvideo -pix_fmt rgba -s {first.width}x{first.height} -r {self._fps} -i -"
        # It has the film to finish, so neither Ctrl-C nor a signal to the whole job must reach it.
        with unreachable_children():
            self._ffmpeg = subprocess.Popen(
                [*f"ffmpeg -v error -y {source} {_ENCODING}".split(), f"file:{self._draft}"],
                stdin=subprocess.PIPE,
                stderr=self._log,
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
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
