"""How long commands take from a cold start, by the clock on the wall. It needs two idle cores.

First runs are set beside another version's if `HUEANDCRY_OTHER_PYTHON` names its interpreter.
"""

import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from .table import Row

_VERSION = "from importlib.metadata import version; print(version('hueandcry'))"
_IMPORT = "import mesa, numba"
_WARM = {
    "run mob-rules": 1.4,
    "rules mob-rules": 1.1,
    "export game.hue tracks.csv --force": 1.1,
}
"""Each command, and the most that it may cost as a multiple of that import."""


def _seconds(words: list[str], folder: str, **variables: str) -> tuple[float, float]:
    """A command's time on the wall, and the CPU time of all its processes."""
    before, began = os.times(), time.perf_counter()
    subprocess.run(words, cwd=folder, env=os.environ | variables, check=True, capture_output=True)
    wall, after = time.perf_counter() - began, os.times()
    return wall, sum(after[2:4]) - sum(before[2:4])


def _first(python: str, scenario: str) -> tuple[float, float]:
    with TemporaryDirectory() as empty:
        words = [python, "-m", "hueandcry", "run", scenario]
        return _seconds(words, empty, NUMBA_CACHE_DIR=empty, XDG_CACHE_HOME=empty)


def first_run(scenario: str, other: str | None) -> Row:
    what = f"The first `run {scenario}`, with nothing compiled"
    wall, cpu = _first(sys.executable, scenario)
    ours = f"{wall:.1f} s ({cpu:.1f} s of CPU)"
    if not other:
        return Row(what, ours)
    version = subprocess.check_output([other, "-P", "-c", _VERSION], text=True).strip()
    its_wall, its_cpu = _first(other, scenario)
    peer = f"{version}: {its_wall:.1f} s ({its_cpu:.1f} s)"
    return Row(what, ours, peer, f"{wall / its_wall:.2f}", "at most 0.5", wall <= its_wall / 2)


def warm_commands(rounds: int) -> list[Row]:
    """The commands and the bare import take turns, and each has the median of its times."""
    program = [sys.executable, "-m", "hueandcry"]
    commands = {it: [*program, *it.split()] for it in _WARM}
    commands[_IMPORT] = [sys.executable, "-c", _IMPORT]
    with TemporaryDirectory() as folder:
        _seconds([*program, "run", "mob-rules", "--record", str(Path(folder, "game.hue"))], folder)
        times = [[_seconds(it, folder)[0] for it in commands.values()] for _ in range(rounds)]
    *ours, bare = map(median, zip(*times, strict=True))
    return [
        Row(
            f"`{command.removesuffix(' --force')}`, once compiled",
            f"{seconds:.2f} s",
            f"`{_IMPORT}`: {bare:.2f} s",
            f"{seconds / bare:.2f}",
            f"at most {most}",
            seconds <= most * bare,
        )
        for (command, most), seconds in zip(_WARM.items(), ours, strict=True)
    ]


def measure(quick: bool) -> list[Row]:
    if quick:
        return warm_commands(1)
    other = os.environ.get("HUEANDCRY_OTHER_PYTHON")
    return [first_run(it, other) for it in ("mob-rules", "city")] + warm_commands(9)
