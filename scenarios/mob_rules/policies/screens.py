"""Civilians put in the pursuers' way, to spoil their scans and shots (MR-1, MR-11)."""

from functools import lru_cache
from math import hypot, pi

import numpy as np

from hueandcry.model import Batch, Bools, Floats, Ints, Terrain, count_between, kernel

from ..facts import Table
from ..state import CIVILIAN
from .scanning import Street, drawn_in, odds_of, street_of

_ALONG = np.arange(1.1, 20, 1.0)
"""The inches from a pursuer at which a screen may stand. The nearest hides the most from him."""


def screens(
    table: Table, plan: dict[int, Floats], wards: list[int], free: Ints, reach: float, most: int
) -> dict[int, Floats]:
    """Where to stand up to `most` of the `free`, on the lines from the pursuers to the `wards`.

    The rest will be where the `plan` puts them. The line with the best Scan gets the next screen.
    """
    men = table.xy.take(table.free_pursuers(), 0)
    if not (most and wards and len(free) and len(men)):
        return {}
    after, people = table.xy.copy(), table.civilians()
    for row, goal in plan.items():
        after[row] = goal
    street, ends = street_of(table, after.take(people, 0)), after.take(wards, 0)
    lines, aims = _places(street, men, ends, _ALONG * table.inch)
    if not len(lines):
        return {}
    walks, nodes = table.streets.on_foot, table.nodes(aims)
    paving = walks.xy.take(nodes, 0), walks.room.take(nodes)
    who = np.searchsorted(people, free)
    placed = _screen(street, men, ends, lines, aims, *paving, who, table.crowd, 0.97 * reach, most)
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
def _places(street: Street, men: Floats, wards: Floats, along: Floats) -> tuple[Ints, Floats]:
    """Points on each line that allows a Scan, too far from the ward to be in a circle with him.

    Lines are numbered man by man, and ward by ward for each.
    """
    most, count = len(men) * len(wards) * len(along), 0
    lines, aims = np.empty(most, np.int64), np.empty((most, 2))
    for line in range(len(men) * len(wards)):
        (ex, ey), (x, y) = men[line // len(wards)], wards[line % len(wards)]
        if odds_of(street, (ex, ey), drawn_in((ex, ey), x, y, street.radius)) > 0.0:
            length = hypot(x - ex, y - ey)
            for far in along:
                if far < length - 1.9 * street.radius:
                    aims[count, 0] = ex + (x - ex) * far / length
                    aims[count, 1] = ey + (y - ey) * far / length
                    lines[count], count = line, count + 1
    return lines[:count], aims[:count]


@kernel
def _screen(
    street: Street,
    men: Floats,
    wards: Floats,
    lines: Ints,
    aims: Floats,
    paving: Floats,
    room: Floats,
    free: Ints,
    starts: Floats,
    reach: float,
    most: int,
) -> Ints:
    """Move screens in `street.crowd`, each to an aim within the `room` of its `paving`. Says whom.

    One who is in the way on some line as it is counts as a screen, and stays.
    """
    crowd, count, base = street.crowd, 0, street.base
    placed, taken = np.empty(most, np.int64), np.zeros(len(crowd), np.bool_)
    odds, tried = np.zeros(len(men) * len(wards)), np.zeros(len(aims), np.bool_)
    while count < most:
        best = -1
        for k in range(len(aims)):
            line = lines[k]
            if k == 0 or line != lines[k - 1]:
                (ex, ey), (x, y) = men[line // len(wards)], wards[line % len(wards)]
                middle = drawn_in((ex, ey), x, y, street.radius)
                odds[line] = odds_of(street, (ex, ey), middle)
                for j in free if count == 0 else free[:0]:
                    one = crowd[j : j + 1]
                    if count_between((ex, ey), middle, one, base, street.radius, street.spread):
                        taken[j] = True
            if not tried[k] and odds[line] > (street.odds[-1] if best < 0 else odds[lines[best]]):
                best = k
        if best < 0:
            break
        for k in range(best, len(aims)):
            if lines[k] != lines[best]:
                break
            tried[k], who, least = True, -1, reach
            dx, dy = aims[k, 0] - paving[k, 0], aims[k, 1] - paving[k, 1]
            off = hypot(dx, dy)
            share = min(room[k] / (off + 1e-12), 1.0)
            x, y = paving[k, 0] + dx * share, paving[k, 1] + dy * share
            for j in free:
                walk = hypot(starts[j, 0] - x, starts[j, 1] - y)
                if walk < least and not taken[j]:
                    who, least = j, walk
            fits = who >= 0 and off * (1 - share) < 0.8 * base
            for j in range(len(crowd) if fits else 0):
                fits &= j == who or hypot(crowd[j, 0] - x, crowd[j, 1] - y) > 1.7 * base
            if fits:
                crowd[who, 0], crowd[who, 1], taken[who] = x, y, True
                placed[count], count = who, count + 1
                break
    return placed[:count]
