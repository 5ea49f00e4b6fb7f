"""`drive` and `night-raid`: whether the herding works, how like sheep it is, and what it costs."""

import time
from pathlib import Path
from statistics import fmean, median, stdev
from typing import Any

import numpy as np

import hueandcry as hc
from hueandcry.agents.live import length, unit

from .table import Row

SHEEP = Path(__file__).parents[1] / "examples" / "sheep.toml"
OBSERVED = {
    "metres a second": 1.29,
    "metres from their centre": 1.21,
    "polarisation": 0.85,
    "metres to the dog behind": 5.3,
}
RUNNING_IN = {"agent.rustler.creep": 3.4}


def play(name: str, seeds: int, settings: dict[str, Any]) -> list[hc.Result]:
    scenario = hc.load(name, settings)
    return [hc.Game(scenario, seed).run() for seed in range(seeds)]


def penning(cows: int, herdsmen: int, seeds: int, **more: Any) -> Row:
    results = play("drive", seeds, {"cows": cows, "herdsmen": herdsmen, **more})
    times = [it.metrics["pen_time"] for it in results if it.winner]
    typical = f", in a median of {median(times):.0f} s" if times else ""
    return Row(
        f"`drive`, {cows} cows and {herdsmen} to drive them: herds penned",
        f"{len(times)} of {seeds}{typical}",
        target="at least 90%" if herdsmen else "none",
        met=len(times) >= 0.9 * seeds if herdsmen else not times,
    )


def flock_figures(game: hc.Game) -> list[list[float]]:
    """The four figures of OBSERVED in each turn, from the first in which the dog is driving the
    flock from behind until a sheep is in the pen."""
    drive, dog, turns = game.rulebook, game.figures[0], []
    while game.running and not drive.penned():
        game.step()
        xy, velocity = game.figures.xy[drive.cows()], drive.velocity[drive.cows()]
        centre, onward = xy.mean(axis=0), velocity.mean(axis=0)
        speed = float(np.hypot(*onward))
        behind = (centre - dog.xy) @ onward / max(speed, 1e-9)
        if turns or (dog.urging and behind > 0 and speed > 0.5):
            polarisation = np.hypot(*unit(velocity).mean(axis=0))
            turns.append([speed, length(xy - centre).mean(), polarisation, behind])
    return turns


def sheep(seeds: range, **more: Any) -> list[Row]:
    scenario = hc.load(SHEEP, more)
    turns = [turn for seed in seeds for turn in flock_figures(hc.Game(scenario, seed))]
    return [
        Row(
            f"Sheep, fitted: {what}",
            f"{ours:.2f}",
            f"observed: {seen}",
            f"{ours / seen:.2f}",
            "0.75 to 1.25",
            0.75 <= ours / seen <= 1.25,
        )
        for (what, seen), ours in zip(OBSERVED.items(), np.mean(turns, axis=0), strict=True)
    ]


def when(results: list[hc.Result], metric: str) -> tuple[float, float]:
    """The mean time and its standard error. An event that never came counts as the game's end."""
    times = [it.metrics[metric] or it.metrics["seconds"] for it in results]
    return fmean(times), stdev(times) / len(times) ** 0.5


def sooner(what: str, metric: str, early: list[hc.Result], late: list[hc.Result]) -> Row:
    (one, one_error), (other, other_error) = when(early, metric), when(late, metric)
    return Row(
        f"`night-raid`, mean `{metric}` ± standard error: {what}",
        f"{one:.0f} ± {one_error:.0f} s",
        f"{other:.0f} ± {other_error:.0f} s",
        f"{one / other:.2f}",
        "sooner by 3 standard errors",
        other - one > 3 * np.hypot(one_error, other_error),
    )


def raids(seeds: int, **more: Any) -> list[Row]:
    usual = play("night-raid", seeds, more)
    few = max(seeds * 2 // 5, 2)
    guarded, hasty = (play("night-raid", few, it | more) for it in ({"sentries": 6}, RUNNING_IN))
    won = sum(it.winner == "rustlers" for it in usual)
    unheard = sum(
        all((it.metrics[key] or np.inf) > opened for key in ("heard_time", "alarm_time"))
        for it in usual
        if (opened := it.metrics["gate_time"])
    )
    balanced = 0.2 <= won / seeds <= 0.8
    return [
        Row(
            "`night-raid`: won by the rustlers", f"{won} of {seeds}", "", "", "20 to 80%", balanced
        ),
        Row(
            "`night-raid`: gates opened unheard",
            f"{unheard} of {seeds}",
            "",
            "",
            "some",
            unheard > 0,
        ),
        sooner("six sentries against two", "alarm_time", guarded, usual),
        sooner("running in against creeping", "heard_time", hasty, usual),
    ]


def cost_a_head(few: int, many: int, turns: int) -> Row:
    """The two herds take turns, once the herdsmen are at work on them."""
    games = [hc.Game(hc.load("drive", {"cows": it, "herdsmen": 3})) for it in (few, many)]
    spent = np.zeros((2 * turns, 2))
    for turn, k in np.ndindex(spent.shape):
        began = time.process_time()
        games[k].step()
        spent[turn, k] = time.process_time() - began
    small, large = 1e6 * np.median(spent[turns:], axis=0) / (few, many)
    return Row(
        f"`drive`, {many:,} cows: CPU a head and turn",
        f"{large:.1f} µs",
        f"{few} cows: {small:.1f} µs",
        f"{large / small:.2f}",
        "at most 2",
        large <= 2 * small,
    )


def cost_a_game(seeds: int, **more: Any) -> list[Row]:
    """Set-up included. The first game of each is left out, since it loads the kernels."""
    scenarios = [hc.load(name, more) for name in ("chase", "drive", "night-raid")]
    spent = np.zeros((seeds + 1, 3))
    for seed, k in np.ndindex(spent.shape):
        began = time.process_time()
        hc.Game(scenarios[k], seed).run()
        spent[seed, k] = time.process_time() - began
    chase, *ours = spent[1:].mean(axis=0)
    return [
        Row(
            f"A default game of `{it.name}`, mean CPU time",
            f"{cost:.2f} s",
            f"`chase`: {chase:.2f} s",
            f"{cost / chase:.2f}",
            "at most 1",
            cost <= chase,
        )
        for it, cost in zip(scenarios[1:], ours, strict=True)
    ]


def measure(quick: bool) -> list[Row]:
    if quick:
        rows = [penning(14, 1, 1, seconds=4), *sheep(range(1), seconds=30), *raids(2, seconds=2)]
        return [*rows, cost_a_head(20, 40, 2), *cost_a_game(1, seconds=0.4)]
    rows = [
        penning(14, 1, 20),
        penning(200, 3, 10),
        penning(14, 0, 2),
        *sheep(range(100, 105)),
    ]
    return [*rows, *raids(60), cost_a_head(200, 2000, 50), *cost_a_game(8)]
