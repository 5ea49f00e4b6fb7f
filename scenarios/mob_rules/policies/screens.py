"""Civilians put in the pursuers' way, to spoil their scans and shots (MR-1, MR-11)."""

from functools import lru_cache
from math import hypot, pi

import numpy as np
from scipy.spatial.distance import cdist

from hueandcry.model import Batch, Bools, Floats, Ints, Terrain, clear, count_between, inner, kernel

from ..facts import Table
from ..state import CIVILIAN
from .scanning import Street, drawn_in, street_of

_NEAR = 20
"""The inches from a pursuer within which a screen may stand."""

_A_RUNNER = 2.0
"""What a clear view of an unmasked hider is worth to a pursuer, against a Scan that is sure."""


def screens(
    table: Table, plan: dict[int, Floats], wards: list[int], free: Ints, reach: float, most: int
) -> dict[int, Floats]:
    """Where to stand up to `most` of the `free`, on the pursuers' lines to the unmasked and then
    to the `wards`. The rest will be where the `plan` puts them."""
    men = table.xy.take(table.free_pursuers(), 0)
    runners = [row for row in table.facts.revealed if table.view.seen[row]]
    if not (most and (wards or runners) and len(free) and len(men)):
        return {}
    after, people, walks = table.xy.copy(), table.civilians(), table.streets.on_foot
    for row, goal in plan.items():
        after[row] = goal
    street = street_of(table, after.take(people, 0))
    lines = _lines(street, men, after.take(runners + wards, 0), len(runners))
    near = (cdist(men, walks.xy).min(axis=0) < _NEAR * table.inch).nonzero()[0]
    paving, who = (walks.xy.take(near, 0), walks.room.take(near)), np.searchsorted(people, free)
    placed = _screen(street, lines, *paving, who, table.crowd, 0.97 * reach, most)
    return {people.item(k): street.crowd[k] for k in placed.tolist()}


def make_way(table: Table, batch: Batch, plan: dict[int, Floats]) -> dict[int, Floats]:
    """Where to put those who block a hider's way off the table: back the way that he comes."""
    edges, own = _edges(table.view.terrain), table.secrets.disguised
    aside: dict[int, Floats] = {}
    for row in own if len(edges) and table.settings.motion == "measured" else ():
        if row not in plan or (gaps := np.hypot(*(edges - plan[row]).T)).min() > 1.1 * table.inch:
            continue
        near = np.hypot(*(table.xy[batch.rows] - edges[gaps.argmin()]).T) < 2.6 * table.layout.base
        back = table.xy[row] - plan[row]
        for other in batch.rows[near].tolist():
            if other not in own and table.view.kind[other] == CIVILIAN:
                aside[other] = table.xy[other] + back * (batch.reach / (hypot(*back) + 1e-9))
    return aside


def asides(table: Table, starts: Floats, reach: float, turn: float) -> Floats:
    """For each of six ways round, a place on the sidewalk within `reach` of each start."""
    ways = np.exp(1j * (np.arange(6) + turn) * pi / 3)[:, None, None].view(float)
    aims = starts + 0.8 * reach * ways
    spots = table.streets.on_foot.xy[table.nodes(aims)].reshape(aims.shape)
    near = reach >= np.hypot(*(spots - starts).T).T
    return np.where(near[..., None], spots, starts)


def by_an_edge(table: Table, points: Floats) -> Bools:
    """MR-8: which points are about a step from where a sidewalk leaves the table."""
    gaps = np.hypot(*(points[:, None] - _edges(table.view.terrain)).T)
    near: Bools = gaps.min(axis=0, initial=np.inf) <= 1.4 * table.inch
    return near


@lru_cache(8)
def _edges(terrain: Terrain) -> Floats:
    """Where sidewalks leave the table."""
    assert terrain.streets
    return terrain.streets.on_foot.xy[terrain.streets.on_foot.with_role("edge")]


@kernel
def _lines(street: Street, men: Floats, wards: Floats, runners: int) -> Floats:
    """The lines that no building blocks: two ends, and the radius of a Scan, or 0 at a runner."""
    lines, count = np.empty((len(men) * len(wards), 5)), 0
    for ex, ey in men:
        for k in range(len(wards)):
            radius = street.radius * (k >= runners)
            x, y = drawn_in((ex, ey), wards[k, 0], wards[k, 1], radius + 1e-9)
            if clear(street.opaque, ex, ey, x, y):
                lines[count, 0], lines[count, 1], lines[count, 2], lines[count, 3] = ex, ey, x, y
                lines[count, 4], count = radius, count + 1
    return lines[:count]


@inner
def _in_the_way(street: Street, line: Floats, crowd: Floats) -> int:
    eye, end, radius = (line[0], line[1]), (line[2], line[3]), line[4]
    return count_between(eye, end, crowd, street.base, radius, street.spread * (radius > 0))


@inner
def _worth(street: Street, line: Floats, between: int) -> float:
    """What a line is worth to the Pursuer, with so many in the way."""
    if not line[4]:
        return _A_RUNNER * (between == 0)
    return float(street.odds[min(between, len(street.odds) - 1)])


@kernel
def _screen(
    street: Street,
    lines: Floats,
    paving: Floats,
    room: Floats,
    free: Ints,
    starts: Floats,
    reach: float,
    most: int,
) -> Ints:
    """Move screens in `street.crowd`, each to the `room` round some `paving`. Says whom.

    The line that is worth most gets the next, as near the pursuer as he can stand, where he hides
    the most. One who is in the way on some line as it is counts as a screen, and stays.
    """
    crowd, count, base = street.crowd, 0, street.base
    placed, taken = np.empty(most, np.int64), np.zeros(len(crowd), np.bool_)
    hopeless = np.zeros(len(lines), np.bool_)
    for k in range(len(lines)):
        for j in free:
            taken[j] |= _in_the_way(street, lines[k], crowd[j : j + 1]) > 0
    while count < most:
        best, top = -1, 0.0
        for k in range(len(lines)):
            between = _in_the_way(street, lines[k], crowd)
            worth = _worth(street, lines[k], between)
            if not hopeless[k] and worth > max(top, _worth(street, lines[k], between + 1)):
                best, top = k, worth
        if best < 0:
            break
        ex, ey, x, y, radius = lines[best]
        length = hypot(x - ex, y - ey) + 1e-9
        ux, uy, who, spot = (x - ex) / length, (y - ey) / length, -1, (x, y)
        nearest = length - max(1.1 * radius, 2 * base)
        for node in range(len(paving)):
            px, py = paving[node, 0] - ex, paving[node, 1] - ey
            ahead, aside = px * ux + py * uy, py * ux - px * uy
            if 2.1 * base < ahead < nearest and abs(aside) < room[node] + 0.8 * base:
                aside -= min(max(aside, -room[node]), room[node])
                x, y = ex + ahead * ux - aside * uy, ey + ahead * uy + aside * ux
                walker, least = -1, reach
                for j in free:
                    walk = hypot(starts[j, 0] - x, starts[j, 1] - y)
                    if walk < least and not taken[j]:
                        walker, least = j, walk
                fits = walker >= 0
                for j in range(len(crowd) if fits else 0):
                    fits &= j == walker or hypot(crowd[j, 0] - x, crowd[j, 1] - y) > 1.7 * base
                if fits:
                    who, spot, nearest = walker, (x, y), ahead
        hopeless[best] = who < 0
        if who >= 0:
            crowd[who, 0], crowd[who, 1], taken[who] = spot[0], spot[1], True
            placed[count], count = who, count + 1
    return placed[:count]
