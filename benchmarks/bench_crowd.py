"""The plaza: simulated seconds for each CPU second beside other programs, and growth with size."""

import time
from collections.abc import Callable
from unittest.mock import patch

import numba

import hueandcry as hc

from . import peers
from .growth import growth
from .table import Row

_TARGETS = {"open": 20, "blocks": 80}


def _plaza(layout: str, people: int) -> hc.Game:
    return hc.Game(hc.load("plaza", {"layout": layout, "people": people, "seconds": 3600}))


def _cost(
    work: Callable[[], object], times: int = 1, clock: Callable[[], float] = time.process_time
) -> float:
    began = clock()
    for _ in range(times):
        work()
    return clock() - began


def _threads(count: int) -> patch:
    return patch.object(numba.config, "NUMBA_NUM_THREADS", count)


def against_jupedsim(layout: str, people: int, seconds: int, later: int) -> list[Row]:
    """Both play the same crowd from its start, taking turns of one simulated second."""
    game = _plaza(layout, people)
    peer, steps = peers.jupedsim(game), round(1 / peers.STEP)
    costs = [(_cost(game.step), _cost(peer, steps)) for _ in range(seconds)]
    ours, theirs = (seconds / sum(column) for column in zip(*costs, strict=True))
    while game.clock < later:
        game.step()
    jammed, target = seconds / _cost(game.step, seconds), _TARGETS[layout]
    what = f"Simulated seconds a CPU second, {people:,} people, {layout}"
    compared = (f"{ours:.1f}", f"JuPedSim: {theirs:.2f}", f"{ours / theirs:.0f}")
    return [
        Row(f"{what}, first {seconds} s", *compared, f"at least {target}", ours >= target * theirs),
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


def two_threads(people: int, seconds: int) -> Row:
    games, costs = {count: _plaza("open", people) for count in (1, 2)}, {1: 0.0, 2: 0.0}
    for _ in range(seconds):
        for count, game in games.items():
            with _threads(count):
                costs[count] += _cost(game.step, clock=time.perf_counter)
    assert games[1].digest == games[2].digest
    rates = (f"{seconds / costs[2]:.1f}", f"one thread: {seconds / costs[1]:.1f}")
    what = f"Simulated seconds a second on two threads, {people:,} people, open"
    return Row(what, *rates, f"{costs[1] / costs[2]:.2f}")


def measure(quick: bool) -> list[Row]:
    people, seconds, later = (200, 1, 2) if quick else (10_000, 10, 60)
    with _threads(1):
        for _ in range(5):  # compiles or loads the kernels
            _plaza("blocks", 400).step()
        rows = [row for it in _TARGETS for row in against_jupedsim(it, people, seconds, later)]
        rows.append(against_mesa(people))
    rows.append(two_threads(people, seconds))
    if not quick:
        for layout in _TARGETS:
            settings = {n: {"layout": layout, "people": n} for n in (people, 10 * people)}
            rows += growth(f"the plaza, {layout}", "plaza", settings, None, seconds)
    return rows
