"""How cost and memory grow with a crowd, each size in a fresh process."""

import re
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import hueandcry as hc

from .table import Row


def peak_megabytes() -> float:
    """Linux only. `getrusage` would also count the process that started this one."""
    status = Path("/proc/self/status").read_text()
    return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) * 1024 / 1e6


def _play(
    name: str, settings: dict[str, Any], path: Path | None, turns: int, more: int
) -> tuple[float, float, float]:
    """CPU seconds for each simulated second; the peak MB then, and after `more` turns."""
    game = hc.Game(hc.load(name, settings, map=path))
    game.step()
    began, clock = time.process_time(), game.clock
    for _ in range(turns):
        game.step()
    cost, peak = (time.process_time() - began) / (game.clock - clock), peak_megabytes()
    for _ in range(more):
        game.step()
    return cost, peak, peak_megabytes()


def growth(
    where: str, name: str, settings: dict[int, dict[str, Any]], path: Path | None, turns: int
) -> list[Row]:
    """Compare two crowds. `settings` holds the scenario's for each number of people."""
    few, many = sorted(settings)
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
        fresh.submit(_play, name, settings[few], path, turns, 0).result()  # fills the caches
        small, _, _ = fresh.submit(_play, name, settings[few], path, turns, 0).result()
        large, peak, later = fresh.submit(
            _play, name, settings[many], path, turns, 3 * turns
        ).result()
    small, large, crowd = small / few * 1e6, large / many * 1e6, f"{many:,} people in {where}"
    costs = (f"{large:.1f} µs", f"{small:.1f} µs with {few:,}", f"{large / small:.2f}")
    peaks = (f"{later:.0f} MB", f"{peak:.0f} MB after {turns}", f"{later / peak:.2f}")
    return [
        Row(
            f"CPU a person a simulated second, {crowd}", *costs, "at most 1.5", large <= 1.5 * small
        ),
        Row(
            f"Peak memory after {4 * turns} turns, {crowd}",
            *peaks,
            "under 1 GB, and level",
            later < 1000 and later <= 1.05 * peak,
        ),
    ]
