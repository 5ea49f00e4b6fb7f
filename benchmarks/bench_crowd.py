"""The plaza: simulated seconds for each CPU second beside other programs, and growth with size."""

import time
from collections.abc import Callable
from unittest.mock import patch

import numba

import hueandcry as hc

from . import peers
from .growth import growth
from .table import Row

_TARGETS = {"open": 25, "blocks": 90}


def _plaza(layout: str, people: int, **more: int) -> hc.Game:
    return hc.Game(hc.load("plaza", {"layout": layout, "people": people, "seconds": 3600} | more))


def _cost(work: Callable[[], object], times: int = 1) -> float:
    began = time.process_time()
    for _ in range(times):
        work()
    return time.process_time() - began


def against_jupedsim(layout: str, people: int, seconds: int, later: int) -> list[Row]:
    """Both play the same crowd from its start, taking turns of one simulated second."""
    game = _plaza(layout, people)
    peer, steps = peers.jupedsim(game), round(1 / peers.STEP)
    fine = _plaza(layout, people, steps_per_second=steps)
    costs = [(_cost(game.step), _cost(fine.step), _cost(peer, steps)) for _ in range(seconds)]
    ours, alike, theirs = (seconds / sum(column) for column in zip(*costs, strict=True))
    while game.clock < later:
        game.step()
    jammed, target = seconds / _cost(game.step, seconds), _TARGETS[layout]
    what = f"Simulated seconds a CPU second, {people:,} people, {layout}"
    compared = (f"{ours:.1f}", f"JuPedSim: {theirs:.2f}", f"{ours / theirs:.0f}")
    return [
        Row(f"{what}, first {seconds} s", *compared, f"at least {target}", ours >= target * theirs),
        Row(
            f"The same with both at a step of {peers.STEP} s",
            f"{alike:.1f}",
            compared[1],
            f"{alike / theirs:.0f}",
        ),
        Row(
            f"{what}, after {later} s",
            f"{jammed:.1f}",
            f"at the start: {ours:.1f}",
            f"{jammed / ours:.2f}",
        ),
    ]


def against_mesa(people: int) -> Row:
    game = _plaza("open", people)
    theirs, ours = peers.STEP / _cost(peers.plain_mesa(game)), 2 / _cost(game.step, 2)
    compared = (f"{ours:.1f}", f"per-agent Mesa: {theirs:.3f}", f"{ours / theirs:,.0f}")
    return Row(f"Simulated seconds a CPU second, {people:,} people, open, at the start", *compared)


def measure(quick: bool) -> list[Row]:
    people, seconds, later = (200, 1, 2) if quick else (10_000, 10, 60)
    with patch.object(numba.config, "NUMBA_NUM_THREADS", 1):
        for _ in range(5):  # compiles or loads the kernels
            _plaza("blocks", 400).step()
        rows = [row for it in _TARGETS for row in against_jupedsim(it, people, seconds, later)]
        rows.append(against_mesa(people))
    if not quick:
        for layout in _TARGETS:
            settings = {n: {"layout": layout, "people": n} for n in (people, 10 * people)}
            rows += growth(f"the plaza, {layout}", "plaza", settings, None, seconds)
    return rows
