"""Seeking in a long recording against seeking in a short one."""

import time
import tracemalloc
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np

import hueandcry as hc

from .table import Row


def _record(path: Path, people: int, seconds: int) -> None:
    """A plaza whose crowd is so slow that the run lasts all of `seconds`."""
    slow = {"mean_speed": 0.1, "speed_spread": 0.0}
    game = hc.Game(hc.load("plaza", {"people": people, "seconds": seconds, **slow}))
    with hc.Recorder(game, path):
        game.run()


def _seek(path: Path, shares: list[float]) -> float:
    """The CPU seconds to reach each of these shares of the way through a freshly opened file."""
    start = time.process_time()
    with hc.Recording(path) as recording:
        end = recording.frame(len(recording) - 1).time
        for share in shares:
            recording.frame(recording.index_at(share * end))
    return (time.process_time() - start) / len(shares)


def measure(quick: bool) -> list[Row]:
    people, short, long = (200, 2, 10) if quick else (10_000, 10, 600)
    rounds = np.random.default_rng(0).random((3 if quick else 15, 100)).tolist()
    with TemporaryDirectory() as folder:
        brief, lengthy = Path(folder, "short.hue"), Path(folder, "long.hue")
        _record(brief, people, short)
        _record(lengthy, people, long)
        pairs = [(_seek(lengthy, shares), _seek(brief, shares)) for shares in rounds]
        tracemalloc.start()
        _seek(lengthy, rounds[0])
        peak, size = tracemalloc.get_traced_memory()[1], lengthy.stat().st_size
        tracemalloc.stop()
    ours, peer = map(median, zip(*pairs, strict=True))
    return [
        Row(
            f"A seek in {long} s of {people:,} people",
            f"{ours * 1e3:.2f} ms",
            f"{peer * 1e3:.2f} ms in {short} s",
            f"{ours / peer:.2f}×",
            "at most 2×",
            ours <= 2 * peer,
        ),
        Row(
            "Peak Python memory over 100 seeks",
            f"{peak / 1e6:.1f} MB",
            f"the file: {size / 1e6:.0f} MB",
            f"{peak / size:.3f}×",
        ),
    ]
