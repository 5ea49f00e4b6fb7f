"""What a second thread is worth in the plaza. It needs two idle cores."""

import time
from unittest.mock import patch

import numba

import hueandcry as hc

from .table import Row


def two_threads(layout: str, people: int, seconds: int) -> Row:
    """Two copies of a game take turns of a simulated second, timed by the clock on the wall."""
    scenario = hc.load("plaza", {"layout": layout, "people": people, "seconds": 3600})
    games, costs = {count: hc.Game(scenario) for count in (1, 2)}, {1: 0.0, 2: 0.0}
    for game in games.values():  # whatever is compiled or loaded on first use is not timed
        game.step()
        ground, xy = game.terrain.ground(game.figures.radius.item(0)), game.figures.xy
        ground.routes(ground.snap(xy[0]), xy[1]).after(xy[:1, 0].copy())  # as for the lost
    for _ in range(seconds):
        for count, game in games.items():
            with patch.object(numba.config, "NUMBA_NUM_THREADS", count):
                began = time.perf_counter()
                game.step()
                costs[count] += time.perf_counter() - began
    assert games[1].digest == games[2].digest
    rates, ratio = (
        (f"{seconds / costs[2]:.1f}", f"one thread: {seconds / costs[1]:.1f}"),
        costs[1] / costs[2],
    )
    what = f"Simulated seconds a second on two threads, {people:,} people, {layout}"
    return Row(what, *rates, f"{ratio:.2f}", "at least 1.6", ratio >= 1.6)


def measure(quick: bool) -> list[Row]:
    people, seconds = (200, 1) if quick else (100_000, 20)
    return [two_threads(layout, people, seconds) for layout in ("open", "blocks")]
