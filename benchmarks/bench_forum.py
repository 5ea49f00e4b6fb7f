"""The forum: what happens in it, whether the crowd shelters the wounded, and what a game costs."""

import time
from statistics import fmean, stdev
from typing import Any

import hueandcry as hc

from .table import Row

CROWDS = (50, 1200)
NOBODY_HIDDEN = {"agent.slaver.glance": 0.0}
"""Slavers who pick out at once anybody whom no wall hides."""


def play(name: str, settings: dict[str, Any], games: int) -> list[hc.Result]:
    scenario = hc.load(name, settings)
    return [hc.Game(scenario, seed).run() for seed in range(games)]


def mean(results: list[hc.Result], metric: str) -> tuple[float, float]:
    """With its standard error."""
    values = [result.metrics[metric] for result in results]
    return fmean(values), stdev(values) / len(values) ** 0.5


def outcomes(results: list[hc.Result]) -> Row:
    totals = {
        key: sum(it.metrics[key] for it in results) for key in ("captured", "rescued", "sold")
    }
    won = fmean(it.winner == "slavers" for it in results)
    counts = ", ".join(f"{key} {total}" for key, total in totals.items())
    what = f"`forum`, {len(results)} default games"
    return Row(what, f"{counts}; slavers win {won:.0%}", target="each", met=all(totals.values()))


def shelter(by_crowd: list[list[hc.Result]], control: list[list[hc.Result]], metric: str) -> Row:
    ours, theirs = ([mean(results, metric) for results in it] for it in (by_crowd, control))
    said = [", ".join(f"{value:.1f} ± {error:.1f}" for value, error in it) for it in (ours, theirs)]
    (few, few_error), (many, many_error) = ours
    return Row(
        f"`forum`: `{metric}` among 50 and 1,200 civilians, {len(by_crowd[0])} games each",
        said[0],
        f"`glance` 0: {said[1]}",
        target="falls by 3 standard errors",
        met=few - many > 3 * (few_error**2 + many_error**2) ** 0.5,
    )


def cost(settings: dict[str, Any], games: int) -> Row:
    """The two take turns, after a game of each that loads the kernels."""
    spent: dict[str, list[float]] = {"forum": [], "chase": []}
    for seed in range(games + 1):
        for name, times in spent.items():
            began = time.process_time()
            hc.Game(hc.load(name, settings), seed).run()
            times.append(time.process_time() - began)
    ours, theirs = (fmean(times[1:]) for times in spent.values())
    what = f"`forum`: CPU for a default game, over {games}"
    ratio = f"{ours / theirs:.2f}"
    return Row(what, f"{ours:.2f} s", f"`chase`: {theirs:.2f} s", ratio, "1", ours <= theirs)


def measure(quick: bool) -> list[Row]:
    short: dict[str, Any] = {"seconds": 1} if quick else {}
    by_crowd, control = (
        [play("forum", short | eyes | {"civilians": n}, 2 if quick else 20) for n in CROWDS]
        for eyes in ({}, NOBODY_HIDDEN)
    )
    return [
        outcomes(play("forum", short, 2 if quick else 100)),
        *(shelter(by_crowd, control, metric) for metric in ("captured", "taken")),
        cost(short, 1 if quick else 6),
    ]
