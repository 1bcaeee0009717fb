"""Makes a film loop, by fading its last frames into its first.

Of N frames f[0] to f[N-1], F overlap. The film is f[F] to f[N-F-1], and then f[N-F+i] faded into
f[i] for each i below F. So it ends on f[F-1] and starts again on f[F], as the run itself went on.
The command line does the same.
"""

import tempfile
from pathlib import Path

import numpy as np

from throng import pictures
from throng.arrays import Array
from throng.film import Film
from throng.pictures import Picture

_MOST_OVERLAP = 60
_PIXELS_PER_BAND = 1 << 16


def overlap(frames: int) -> int:
    return min((frames + 1) // 3, _MOST_OVERLAP)


class LoopedFilm(Film):
    """Until it knows where the run ends, it holds frames back in a file beside `path`."""

    image_format = pictures.RGBA

    def __init__(self, film: Film, path: Path) -> None:
        self._film = film
        self._spool = tempfile.TemporaryFile(dir=path.resolve().parent)  # noqa: SIM115
        self._steps: dict[int, int] = {}
        self._size = (0, 0)
        self._frame_bytes = 0
        self._received = 0
        self._jammed = False

    def rehearse(self, frame: Picture) -> None:
        self._film.rehearse(self._film.encode(frame))

    def encode(self, raw: Picture) -> Picture:
        return raw

    def add(self, frame: Picture) -> None:
        self._size, self._frame_bytes = (frame.width, frame.height), len(frame.data)
        slot = _slot(self._received)
        self._spool.seek(slot * self._frame_bytes)
        self._spool.write(frame.data)
        self._spool.flush()
        self._steps[slot] = frame.step
        self._received += 1
        if overlap(self._received) == _MOST_OVERLAP:
            self._pass_on(self._received - 2 * _MOST_OVERLAP)

    def finish(self, path: Path) -> None:
        # A film that takes no more frames, as on a full disk, still has the earlier ones to keep.
        if not (self._jammed and self.frames):
            self._pass_on(self._received - overlap(self._received))
        self._film.finish(path)

    def close(self) -> None:
        """The film that it feeds is for its owner to close."""
        self._spool.close()

    def _pass_on(self, total: int) -> None:
        """Brings the film up to so many frames."""
        fading, self._jammed = overlap(self._received), True
        while self.frames < total:
            index = fading + self.frames
            frame = self._read(index)
            if (early := index - (self._received - fading)) >= 0:
                share = (early + 1) / fading
                frame = mix(frame, self._read(early), share * share * (3 - 2 * share))
            self._film.add(self._film.encode(frame))
            self.frames += 1
        self._jammed = False

    def _read(self, index: int) -> Picture:
        slot = _slot(index)
        self._spool.seek(slot * self._frame_bytes)
        return Picture(self._spool.read(self._frame_bytes), *self._size, self._steps[slot])


def _slot(index: int) -> int:
    """The first frames stay to the end, and the others take turns in twice as many places."""
    later = index - _MOST_OVERLAP
    return index if later < 0 else _MOST_OVERLAP + later % (2 * _MOST_OVERLAP)


def mix(old: Picture, new: Picture, share: float) -> Picture:
    """Mixes their light, weighted by opacity. `share` is that of `new`, whose step it gets."""
    first, second = (pictures.as_array(it).reshape(-1, 4) for it in (old, new))
    top = np.iinfo(first.dtype).max
    light_of = _to_linear(np.arange(top + 1) / top)
    mixed = np.empty_like(first)
    for start in range(0, len(mixed), _PIXELS_PER_BAND):
        band = slice(start, start + _PIXELS_PER_BAND)
        a, b = first[band], second[band]
        opacity = (1 - share) * a[:, 3:] + share * b[:, 3:]
        weight = np.full_like(opacity, share)
        np.divide(share * b[:, 3:], opacity, out=weight, where=opacity > 0)
        light = (1 - weight) * light_of[a[:, :3]] + weight * light_of[b[:, :3]]
        mixed[band] = np.hstack([top * _to_srgb(light), opacity]) + 0.5
    return Picture(mixed.tobytes(), new.width, new.height, new.step)


def _to_linear(srgb: Array) -> Array:
    return np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)


def _to_srgb(light: Array) -> Array:
    return np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
