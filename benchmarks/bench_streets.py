"""Street life in a live scenario: how company slows people, and what the planning costs."""

import time
from pathlib import Path

import numpy as np

import hueandcry as hc
from hueandcry.model import district

from .bench_city import HELSINKI, STUCK, TOWNS, Bystander, StreetWatch
from .strolling import stroll
from .table import Row

SLOWING = (0.04, 0.08)
"""Metres a second for each further member (Moussaïd and others, 2010)."""


def speeds_by_size(game: hc.Game, seconds: int) -> tuple[list[float], float]:
    """The mean speeds alone, in twos and in threes, and the share of pairs abreast.

    As on a film of a street, only people who are under way count: over 0.5 m/s for two seconds.
    """
    group, figures = game.rulebook.life.errands.company.group, game.figures
    gone, samples, abreast = np.zeros(4), np.zeros(4), []
    while game.clock < seconds:
        before, start = figures.xy.copy(), game.clock
        while game.clock < start + 2 - 1e-6:
            game.step()
        velocity = (figures.xy - before) / (game.clock - start)
        speed = np.hypot(*velocity.T)
        size = np.where(group < 0, 1, np.bincount(group + 1)[group + 1])
        walking = (speed > 0.5) & (figures.half_length == 0) & (start >= 10)
        gone += np.bincount(size[walking], speed[walking], 4)
        samples += np.bincount(size[walking], minlength=4)
        one, other = np.flatnonzero(size == 2).reshape(-1, 2).T
        apart = figures.xy[other] - figures.xy[one]
        onward = np.abs((apart * velocity[one]).sum(axis=1))
        sideways = onward < np.hypot(*apart.T) * speed[one] * np.sqrt(0.5)
        abreast += sideways[walking[one]].tolist()
    return (gone[1:] / samples[1:]).tolist(), float(np.mean(abreast))


def slowing(people: int, across: int, seconds: int) -> Row:
    game = stroll(district(across, 0), civilians=people, groups=0.7, turn_seconds=1)
    speeds, abreast = speeds_by_size(game, seconds)
    slope = (speeds[0] - speeds[2]) / 2
    return Row(
        f"{people:,} people in a district of {across} m, 70% in company: m/s lost for each member",
        f"{slope:.3f} (speeds {', '.join(f'{it:.2f}' for it in speeds)}; "
        f"pairs abreast {abreast:.0%} of the time)",
        "observed: 0.04 and 0.08",
        target=f"{SLOWING[0]} to {SLOWING[1]}",
        met=SLOWING[0] <= slope <= SLOWING[1],
    )


def cost(people: int, path: Path | None, turns: int) -> Row:
    """CPU for a simulated second, taking turns with `city` on the same streets."""
    settings = {"civilians": people, "cars": max(people // 200, 5)}
    scenario = hc.load("city", settings, map=path)
    city = hc.Game(scenario, policies=dict.fromkeys(("hider", "pursuer"), Bystander))
    games = [city, *(stroll(city.terrain, groups=share, **settings) for share in (0.0, 0.7))]
    spent = np.zeros((turns + 2, len(games)))
    for turn in range(len(spent)):
        for k, game in enumerate(games):
            began = time.process_time()
            while game.clock < 4 * (turn + 1) - 1e-6:
                game.step()
            spent[turn, k] = (time.process_time() - began) / 4
    theirs, alone, in_company = 1000 * np.median(spent[2:], axis=0)
    return Row(
        f"{people:,} people in turns of 0.5 s, alone and 70% in company: CPU for a second",
        f"{alone:.1f} and {in_company:.1f} ms",
        f"`city`: {theirs:.1f} ms",
        f"{alone / theirs:.2f} and {in_company / theirs:.2f}",
    )


def nobody_stuck(name: str, path: Path | None, people: int, cars: int, seconds: int) -> Row:
    """Watch a town in which 70% walk in company."""
    settings = {"civilians": people, "cars": cars}
    game = stroll(hc.Game(hc.load("city", settings, map=path)).terrain, groups=0.7, **settings)
    watch = StreetWatch(game)
    while game.clock < seconds:
        game.step()
    faults = watch.overlaps + watch.reversals + int((watch.longest >= STUCK).sum())
    on_foot, in_cars = watch.longest[~watch.is_car].max(), watch.longest[watch.is_car].max()
    kept = (game.rulebook.life.errands.company.group >= 0).sum() / people
    return Row(
        f"{people:,} people, 70% in company, and {cars} cars in {name} for {seconds / 60:.0f} "
        f"minutes: overlaps with cars, cars reversing, figures stuck for {STUCK} s",
        f"{faults} (longest halt {on_foot:.0f} s on foot, {in_cars:.0f} s by car; "
        f"{kept:.0%} in company at the end)",
        target="0",
        met=faults == 0,
    )


def measure(quick: bool) -> list[Row]:
    if quick:
        return [
            slowing(100, 120, 16),
            cost(100, None, 1),
            nobody_stuck("a district", None, 100, 5, 4),
        ]
    rows = [slowing(1500, 400, 120), slowing(6000, 400, 120), cost(5000, None, 15)]
    rows += [cost(100_000, HELSINKI, 5)] if HELSINKI.exists() else []
    return rows + [nobody_stuck(*town, 600) for town in TOWNS if not town[1] or town[1].exists()]
