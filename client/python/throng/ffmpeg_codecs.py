"""What ffmpeg is told, for each format of film.

client/lib/video/ffmpeg_command.cpp gives it the same options, so that the films are the same.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

from throng.film import FilmOptions
from throng.pictures import Size


@dataclass(frozen=True)
class Codec:
    encoders: tuple[str, ...]
    """The first that ffmpeg has is used."""
    output: Callable[[str, Size, FilmOptions], str]
    """Takes that encoder, and returns the options for the output."""


def arguments(codec: Codec, encoder: str, size: Size, options: FilmOptions) -> list[str]:
    """Returns all but the name of the output."""
    pixels = "rgba64le" if options.bits == 16 else "rgba" if options.transparent else "rgb0"
    return (
        f"-nostdin -xerror -y -loglevel error -f rawvideo -pixel_format {pixels} "
        f"-video_size {size[0]}x{size[1]} -framerate {float(options.fps)} -i pipe:0 "
        + codec.output(encoder, size, options)
    ).split()


def _mp4(encoder: str, size: Size, options: FilmOptions) -> str:
    # Players need 4:2:0, for which H.264 needs even sides.
    right, bottom = size[0] % 2, size[1] % 2
    padding = (
        f"format=gbrp,pad=iw+{right}:ih+{bottom},"
        f"fillborders=right={right}:bottom={bottom}:mode=smear,"
    )
    if encoder == "libopenh264":
        # It has no constant quality, but a fixed quantiser comes close.
        quality = "-qmin 20 -qmax 20"
    elif options.loop:
        # At a constant quality, x264 makes the last frames coarse, which would show at the seam.
        quality = "-qp 18"
    else:
        # x264 holds these frames in memory. Its usual 40 take several gigabytes at 8K.
        lookahead = min(max(150_000_000 // (size[0] * size[1]), 4), 40)
        quality = f"-crf 18 -rc-lookahead {lookahead}"
    return (
        f"-vf {padding if right or bottom else ''}{_to_yuv('yuv420p')} "
        f"-c:v {encoder} {quality} -movflags +faststart -f mp4"
    )


def _gif(encoder: str, _: Size, options: FilmOptions) -> str:
    # One palette for the whole film would have ffmpeg hold every frame in memory.
    palettes = "split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1"
    centiseconds = math.floor(100 / options.fps + 0.5)
    # With offsetting, ffmpeg crops a transparent frame too tightly, and loses its last row.
    return (
        f"-vf {palettes}:dither=sierra2_4a -c:v {encoder} -gifflags -offsetting "
        f"-final_delay {centiseconds} -f gif"
    )


def _webm(encoder: str, _: Size, options: FilmOptions) -> str:
    return (
        f"-vf {_to_yuv('yuva420p' if options.transparent else 'yuv420p')} "
        f"-c:v {encoder} -crf 20 -b:v 0 -cpu-used 4 -row-mt 1 -fflags +bitexact -f webm"
    )


def _prores(encoder: str, size: Size, options: FilmOptions) -> str:
    # In 4:2:2, the encoder spoils the last column of an odd width.
    opaque = "yuv444p10le" if size[0] % 2 else "yuv422p10le"
    pixels = "yuva444p10le" if options.transparent else opaque
    profile = "hq" if pixels == "yuv422p10le" else "4444"
    return f"-vf {_to_yuv(pixels)} -c:v {encoder} -profile:v {profile} -movflags +write_colr -f mov"


def _to_yuv(pixels: str) -> str:
    """Players assume the BT.709 matrix. From 7.1, ffmpeg takes a film's tags from its frames."""
    return (
        f"scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd,format={pixels},"
        "setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv"
    )


CODECS = {
    # Builds of ffmpeg without GPL code have the second in place of the first.
    ".mp4": Codec(("libx264", "libopenh264"), _mp4),
    ".gif": Codec(("gif",), _gif),
    ".webm": Codec(("libvpx-vp9",), _webm),
    ".mov": Codec(("prores_ks",), _prores),
}
