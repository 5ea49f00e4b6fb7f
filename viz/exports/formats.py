"""Chooses an export by the suffix of its file."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from hueandcry.model import EVERYONE, Frame, InputError, Recording, atomic_write, match_name

from ..viewer_filter import FilteredRecording
from .playhead import Playhead

_FILMS, _PRINTS = (".gif", ".mp4"), (".svg", ".pdf")
_PICTURES = (".png", *_PRINTS, *_FILMS)
SUFFIXES = (".csv", ".parquet", ".jsonl", ".geojson", ".txt", *_PICTURES, ".html")
_TAKEN_BY = {
    "turn": (*_PICTURES, ".geojson"),
    "time": (*_PICTURES, ".geojson"),
    "seconds": (*_PRINTS, *_FILMS),
    "speed": _FILMS,
    "width": (".png", *_FILMS),
    "colour-by": (*_PICTURES, ".html"),
    "hide": _PICTURES,
    "trails": _PRINTS,
}


class _Watched(Recording):
    def __init__(self, path: str | Path, progress: Callable[[float], object]) -> None:
        super().__init__(path)
        self._progress, self._frames = progress, len(self)

    def frame(self, index: int) -> Frame:
        self._progress(index / self._frames)
        return super().frame(index)


def export(
    recording_path: str | Path,
    out_path: str | Path,
    *,
    viewer: str = EVERYONE,
    overwrite: bool = False,
    turn: int | None = None,
    time: float | None = None,
    seconds: float | None = None,
    speed: float | None = None,
    width: int | None = None,
    colour_by: str | None = None,
    hide: Sequence[str] = (),
    trails: bool = False,
    progress: Callable[[float], object] = lambda share: None,
) -> None:
    """Write what `viewer`, a side or everyone, knows of a recording in the format of the suffix.

    The end of `turn`, or `time` in seconds, is the moment of a picture (by default the last) or
    of the terrain, and the start of a film. A film covers `seconds` of the run at `speed` times
    real time. `width` is in pixels. `colour_by` names the variable that colours the figures, and
    `hide` the layers to leave out. `trails` adds to a print the ways that figures took up to its
    moment, from the start or in the last `seconds`. `progress` is told how far through the run
    each frame is that is read, and may raise to stop.
    """
    suffix = match_name(Path(out_path).suffix, SUFFIXES, "file type")
    given: dict[str, Any] = {
        "turn": turn,
        "time": time,
        "seconds": seconds,
        "speed": speed,
        "width": width,
    }
    given |= {"colour-by": colour_by, "hide": hide or None, "trails": trails or None}
    _check_options({key: value for key, value in given.items() if value is not None}, suffix)
    with _Watched(recording_path, progress) as recording, atomic_write(out_path, overwrite) as out:
        if Path(out_path).exists() and Path(out_path).samefile(recording_path):
            raise InputError(f"{out_path} is the recording itself. Choose another name.")
        if not len(recording):
            raise InputError(f"{recording_path} is empty: its run stopped during the set-up.")
        playhead = Playhead(FilteredRecording(recording, viewer))
        when = _moment(playhead, turn, time)
        if suffix == ".html":
            from ..player import write_html
            from .colouring import Colouring

            name = Colouring(playhead.legend["variables"], colour_by).name if colour_by else ""
            write_html(recording, out, viewer, name)
        elif suffix in _PICTURES:
            from . import pictures, prints, stage

            style, last = (
                stage.Style(width, colour_by, hide),
                playhead.end if when is None else when,
            )
            if suffix == ".png":
                pictures.write_png(playhead, out, last, style)
            elif suffix in _PRINTS:
                since = max(0.0, last - (seconds or last)) if trails else None
                prints.Print(playhead, style).write(out, last, since)
            else:
                from .films import write_film

                write_film(playhead, out, when or 0.0, seconds, speed, style)
        else:
            _write_table(playhead, out, suffix, when)


def _write_table(playhead: Playhead, out: Path, suffix: str, when: float | None) -> None:
    from . import tables

    if suffix == ".geojson":
        set_up = playhead.recording.turns()[0].time if when is None else when
        tables.write_geojson(playhead.at(set_up).frame.terrain, out)
        return
    writers = {".csv": tables.write_csv, ".parquet": tables.write_parquet}
    writers |= {".jsonl": tables.write_events, ".txt": tables.write_pedpy}
    writers[suffix](playhead, out)


def _check_options(given: dict[str, Any], suffix: str) -> None:
    for key in given:
        if suffix not in _TAKEN_BY[key]:
            raise InputError(f"--{key} is for {' '.join(_TAKEN_BY[key])} files, not {suffix}.")
    if suffix in _PRINTS and "seconds" in given and "trails" not in given:
        raise InputError("--seconds is the length of the trails in a print; add --trails.")
    if "turn" in given and "time" in given:
        raise InputError("give --turn or --time, not both.")
    for key, low, high in (("seconds", 0.1, 1e7), ("speed", 0.1, 10_000), ("width", 320, 7680)):
        if not low <= given.get(key, low) <= high:
            raise InputError(f"--{key} must be from {low} to {high:,.0f}, not {given[key]}.")


def _moment(playhead: Playhead, turn: int | None, time: float | None) -> float | None:
    if turn is not None:
        ends = {end.turn: end.time for end in playhead.recording.turns()}
        if turn not in ends:
            raise InputError(f"--turn {turn}: the recording has turns {min(ends)} to {max(ends)}.")
        return ends[turn]
    if time is not None and not 0 <= time <= playhead.end + 1e-6:
        raise InputError(f"--time {time:g}: the recording runs from 0 to {playhead.end:g} seconds.")
    return time
