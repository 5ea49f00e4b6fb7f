"""The odds of a Scan (MR-11), as the Pursuer seeks the best and the Hider the worst."""

from functools import cache
from math import cos, hypot, pi, sin
from typing import NamedTuple

import numpy as np

from hueandcry.model import Floats, Point, Walls, at_most, clear, count_between, inner, kernel

from ..facts import Table

_WELL_INSIDE = 0.85
"""How far from a figure, as a share of the radius, the middle of a circle round him is put."""

A_SWEEP = 3.0
"""How much likelier one who is open is to be swept than to be in the circle that is picked."""


class Street(NamedTuple):
    """What a Scan depends on. `odds` are by the civilians in the way; the last is for any more."""

    opaque: Walls
    crowd: Floats
    base: float
    radius: float
    spread: float
    odds: Floats
    sweeps: bool


def street_of(table: Table, crowd: Floats) -> Street:
    """The table as a Scan finds it, with the civilians standing at `crowd`."""
    settings, walls = table.settings, table.view.terrain.sight.walls
    radius, best = settings.scan_circle / 2 * table.inch, settings.scan_needs(0)
    odds = _odds_past(best, settings.scan_needs(1), settings.scan_needs(2))
    shape = table.layout.base, radius, settings.scan_spread(radius)
    return Street(walls, crowd, *shape, odds, settings.scan_sweeps)


@cache
def _odds_past(nobody: int, one: int, two: int) -> Floats:
    """The odds by the civilians in the way, from what a Scan needs past so many."""
    return np.array([at_most(nobody), *(at_most(one + k * (two - one)) for k in range(nobody))])


def best_circle(
    table: Table, eye: Point, spots: Floats, chances: Floats
) -> tuple[Point, int, float]:
    """The middle of the circle with the best chance of a find, whom it is round, and that chance.

    The suspects stand at `spots`, and each is a hider with one of the `chances`.
    """
    return _best_circle(street_of(table, table.crowd), eye, spots, chances)


@inner
def odds_of(street: Street, eye: Point, middle: Point) -> float:
    """The chance that a Scan of a circle works."""
    if not clear(street.opaque, eye[0], eye[1], middle[0], middle[1]):
        return 0.0
    count = count_between(eye, middle, street.crowd, street.base, street.radius, street.spread)
    return float(street.odds[min(count, len(street.odds) - 1)])


@inner
def drawn_in(eye: Point, x: float, y: float, radius: float) -> Point:
    """The middle of the circle round (x, y) that leaves the least room for anyone in between."""
    share = _WELL_INSIDE * radius / max(hypot(eye[0] - x, eye[1] - y), radius)
    return x + (eye[0] - x) * share, y + (eye[1] - y) * share


@inner
def _amid(spots: Floats, x: float, y: float, near: float) -> Point:
    """The middle of the spots that are `near` one of them."""
    sum_x, sum_y, count = 0.0, 0.0, 0
    for j in range(len(spots)):
        if (spots[j, 0] - x) ** 2 + (spots[j, 1] - y) ** 2 < near * near:
            sum_x, sum_y, count = sum_x + spots[j, 0], sum_y + spots[j, 1], count + 1
    return sum_x / count, sum_y / count


@kernel
def _best_circle(
    street: Street, eye: Point, spots: Floats, chances: Floats
) -> tuple[Point, int, float]:
    best, whom, most, off = eye, 0, -1.0, _WELL_INSIDE * street.radius
    anyway = np.zeros(len(spots))
    for j in range(len(spots) if street.sweeps else 0):
        anyway[j] = chances[j] * odds_of(street, eye, (spots[j, 0], spots[j, 1]))
    for i in range(len(spots)):
        for k in range(6):
            x, y = spots[i, 0], spots[i, 1]
            if k == 0:
                x, y = _amid(spots, x, y, 2 * street.radius)
            elif k == 1:
                x, y = drawn_in(eye, x, y, street.radius)
            else:
                x, y = x + off * cos(k * pi / 2), y + off * sin(k * pi / 2)
            nobody, swept = 1.0, 0.0
            for j in range(len(spots)):
                if (spots[j, 0] - x) ** 2 + (spots[j, 1] - y) ** 2 <= street.radius**2:
                    nobody, swept = nobody * (1 - chances[j]), swept + anyway[j]
            if (1 - nobody) * street.odds[0] - swept > most:
                odds = odds_of(street, eye, (x, y))
                if odds and (1 - nobody) * odds - swept > most:
                    best, whom, most = (x, y), i, (1 - nobody) * odds - swept
    return best, whom, max(most + anyway.sum(), 0.0)


@inner
def chance_of_a_find(street: Street, eye: Point, x: float, y: float) -> float:
    """How open someone at (x, y) is to a pursuer, who has many to choose his circle from."""
    odds, best = odds_of(street, eye, drawn_in(eye, x, y, street.radius)), street.odds[0]
    off = _WELL_INSIDE * street.radius
    for way in range(4 if odds < best else 0):
        middle = x + off * cos(way * pi / 2), y + off * sin(way * pi / 2)
        odds = max(odds, odds_of(street, eye, middle))
    swept = A_SWEEP * odds_of(street, eye, (x, y)) if street.sweeps else 0.0
    return float(odds * (odds / max(best, 1e-9)) ** 2 + swept)
