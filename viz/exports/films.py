"""A recording as a GIF or an MP4, streamed through FFmpeg a frame at a time."""

import subprocess
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from signal import strsignal
from typing import Any, NamedTuple

import numpy as np
from imageio_ffmpeg import get_ffmpeg_exe

from .pictures import Picture
from .playhead import Playhead
from .stage import Style


class _Format(NamedTuple):
    """A kind of film. Unless a speed is given, it lasts at most `longest` seconds."""

    rate: float
    width: int
    longest: float


_FORMATS = {".gif": _Format(12.5, 840, 24), ".mp4": _Format(25, 1280, 40)}
_HOLD = 1.5
"""The seconds for which the last picture stays."""
_MP4 = (
    *("-vf", "scale=out_color_matrix=bt709", "-colorspace", "bt709", "-pix_fmt", "yuv420p"),
    *("-c:v", "libx264", "-preset", "veryfast", "-crf", "19", "-movflags", "+faststart"),
)
_GIF = ("-lavfi", "paletteuse=dither=none:diff_mode=rectangle", "-loop", "0")


def write_film(
    playhead: Playhead,
    out: Path,
    start: float,
    seconds: float | None,
    speed: float | None,
    style: Style,
) -> None:
    """`seconds` of the run from `start`, or all the rest. `out` is in a scratch folder."""
    rate, usual_width, longest = _FORMATS[out.suffix]
    picture = Picture(playhead, style, usual_width)
    end = min(start + (seconds or np.inf), playhead.end)
    speed = speed or max((end - start) / longest, 1.0)
    times = [*np.arange(start, end, speed / rate).tolist(), *[end] * round(_HOLD * rate)]

    def encode(moments: Iterable[float], *arguments: Any) -> None:
        source = ("-f", "rawvideo", "-pix_fmt", "rgba", "-s", "{}x{}".format(*picture.size))
        _ffmpeg(
            map(lru_cache(1)(picture.at), moments),
            out.parent,
            *source,
            "-r",
            rate,
            "-i",
            "-",
            *arguments,
        )

    if out.suffix == ".mp4":
        encode(times, *_MP4, out.name)
        return
    # A palette from every frame would have FFmpeg hold them all; a sample serves as well.
    encode(np.linspace(start, end, 12).tolist(), "-vf", "palettegen", "palette.png")
    encode(times, "-i", "palette.png", *_GIF, out.name)


def _ffmpeg(frames: Iterable[Any], folder: Path, *arguments: Any) -> None:
    command = [get_ffmpeg_exe(), "-nostdin", "-xerror", "-v", "error", *map(str, arguments)]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, cwd=folder
    ) as encoder:
        assert encoder.stdin
        with suppress(BrokenPipeError):
            for frame in frames:
                encoder.stdin.write(frame)
        complaints = encoder.communicate()[1].decode(errors="replace").splitlines()
    if encoder.returncode:
        status = strsignal(-encoder.returncode) if encoder.returncode < 0 else encoder.returncode
        complaints.append(str(status))
    if complaints:
        raise OSError(f"FFmpeg stopped: {complaints[0]}")
