"""Civilians put in the pursuers' way, to spoil their scans and shots (MR-1, MR-11)."""

from math import hypot
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from hueandcry.model import Bools, Floats, Ints, Point, clear, count_between, inner, kernel

from ..facts import Table
from .scanning import Street, chance_of_a_find, drawn_in, street_of

_NEAR = 20
"""The inches from a pursuer within which a screen may stand."""

_A_RUNNER = 2.0
"""What a clear view of an unmasked hider is worth to a pursuer, against a Scan that is sure."""

_UNSCREENED = 0.25
"""How often a screen that could be placed does not get there."""


class Paving(NamedTuple):
    """Where screens can stand: within the `room` round each node, and `reach` of where they are."""

    nodes: Floats
    room: Floats
    reach: float


def screens(
    table: Table, plan: dict[int, Floats], wards: list[int], free: Ints, reach: float, most: int
) -> dict[int, Floats]:
    """Where to stand up to `most` of the `free`, on the pursuers' lines to the unmasked and then
    to the `wards`, once those have gone where the `plan` puts them.

    One who is in the way as it is gets the place where he stands.
    """
    men = table.xy.take(table.free_pursuers(), 0)
    runners = [row for row in table.facts.revealed if table.view.seen[row]]
    if not (most and (wards or runners) and len(free) and len(men)):
        return {}
    after, people = table.xy.copy(), table.civilians()
    for row in plan.keys() & {*wards, *table.secrets.disguised}:
        after[row] = plan[row]
    street = street_of(table, after.take(people, 0))
    lines = _lines(street, men, after.take(runners + wards, 0), len(runners))
    spare = np.zeros(len(people), np.bool_)
    spare[np.searchsorted(people, free)] = True
    placed = _screen(street, lines, _paving(table, men, reach), spare, most)
    return {people.item(k): street.crowd[k] for k in placed.tolist()}


def exposure(table: Table, spots: Floats, crowd: Floats) -> Floats:
    """How open each spot is to the pursuers' scans, with the civilians standing at `crowd`.

    Against a sweep he screens his own without fail, so a line that could be screened counts less.
    """
    men = table.xy.take(table.free_pursuers(), 0)
    paving = _paving(table, men, table.settings.crowd_move * table.inch)
    return _exposure(street_of(table, crowd), men, spots, paving)


def _paving(table: Table, men: Floats, reach: float) -> Paving:
    walks = table.streets.on_foot
    near = (cdist(men, walks.xy).min(axis=0, initial=np.inf) < _NEAR * table.inch).nonzero()[0]
    return Paving(walks.xy.take(near, 0), walks.room.take(near), 0.97 * reach)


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


@inner
def _is_paved(paving: Paving, x: float, y: float, margin: float) -> bool:
    for node in range(len(paving.nodes)):
        gap = (paving.nodes[node, 0] - x) ** 2 + (paving.nodes[node, 1] - y) ** 2
        if gap < (paving.room[node] + margin) ** 2:
            return True
    return False


@inner
def _walker(street: Street, paving: Paving, spare: Bools, x: float, y: float) -> int:
    """The nearest of the `spare` if he can walk to (x, y) and has room there, or else -1."""
    crowd, who, least, in_the_way = street.crowd, -1, paving.reach**2, -1
    for j in range(len(crowd)):
        gap = (crowd[j, 0] - x) ** 2 + (crowd[j, 1] - y) ** 2
        if gap < (2.02 * street.base) ** 2:
            if in_the_way >= 0:
                return -1
            in_the_way = j
        if spare[j] and gap < least:
            who, least = j, gap
    if who < 0 or 0 <= in_the_way != who:
        return -1
    half_way = (crowd[who, 0] + x) / 2, (crowd[who, 1] + y) / 2  # not across the road
    return who if _is_paved(paving, half_way[0], half_way[1], 1.5 * street.base) else -1


@inner
def _screen_for(
    street: Street, eye: Point, end: Point, radius: float, paving: Paving, spare: Bools
) -> tuple[int, float, float]:
    """Who is to screen a line, or -1, and where: as near the eye as he can, to hide the most."""
    (ex, ey), base, length = eye, street.base, hypot(end[0] - eye[0], end[1] - eye[1]) + 1e-9
    ux, uy, best, spot = (end[0] - ex) / length, (end[1] - ey) / length, -1, eye
    nearest = length - max(1.1 * radius, 1.3 * base)
    for node in range(len(paving.nodes)):
        px, py, room = paving.nodes[node, 0] - ex, paving.nodes[node, 1] - ey, paving.room[node]
        ahead, aside = px * ux + py * uy, py * ux - px * uy
        if 2.1 * base < ahead < nearest and abs(aside) < room + 0.6 * base:
            aside -= min(max(aside, -room), room)
            x, y = ex + ahead * ux - aside * uy, ey + ahead * uy + aside * ux
            who = _walker(street, paving, spare, x, y)
            if who >= 0:
                best, spot, nearest = who, (x, y), ahead
    return best, spot[0], spot[1]


@kernel
def _screen(street: Street, lines: Floats, paving: Paving, spare: Bools, most: int) -> Ints:
    """Move the `spare` in `street.crowd`, each to the line that is worth most. Says who screens."""
    crowd, hopeless, were_spare = street.crowd, np.zeros(len(lines), np.bool_), spare.copy()
    for k in range(len(lines)):
        if _worth(street, lines[k], 0) > _worth(street, lines[k], 1):
            for j in range(len(crowd)):
                spare[j] &= _in_the_way(street, lines[k], crowd[j : j + 1]) == 0
    while most:
        best, top = -1, 0.0
        for k in range(len(lines)):
            between = _in_the_way(street, lines[k], crowd)
            worth = _worth(street, lines[k], between)
            if not hopeless[k] and worth > max(top, _worth(street, lines[k], between + 1)):
                best, top = k, worth
        if best < 0:
            break
        ex, ey, x, y, radius = lines[best]
        who, x, y = _screen_for(street, (ex, ey), (x, y), radius, paving, spare)
        hopeless[best] = who < 0
        if who >= 0:
            crowd[who, 0], crowd[who, 1], spare[who], most = x, y, False, most - 1
    return np.flatnonzero(were_spare != spare)


@kernel
def _exposure(street: Street, men: Floats, spots: Floats, paving: Paving) -> Floats:
    risk, spare = np.zeros(len(spots)), np.ones(len(street.crowd), np.bool_)
    screens_help = street.sweeps and street.odds[min(1, len(street.odds) - 1)] < street.odds[0]
    for i in range(len(spots)):
        for ex, ey in men:
            eye, x, y = (ex, ey), spots[i, 0], spots[i, 1]
            odds = chance_of_a_find(street, eye, x, y)
            if odds and screens_help:
                end = drawn_in(eye, x, y, street.radius)
                if _screen_for(street, eye, end, street.radius, paving, spare)[0] >= 0:
                    odds *= _UNSCREENED
            risk[i] += odds
    return risk
