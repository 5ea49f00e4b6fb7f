"""Civilians put in the pursuers' way, to spoil their scans and shots (MR-1, MR-11)."""

import numpy as np

from hueandcry.model import Floats, Ints, at_most, nearest_within

from ..facts import Table

_SHARES = np.linspace(0.0, 1.0, 8) ** 2  # of a line, from the pursuer's end: there one hides most


def screens(table: Table, wards: Floats, free: Ints, reach: float, most: int) -> dict[int, Floats]:
    """Where to stand up to `most` of the `free`, on the lines from the pursuers to the `wards`."""
    base, pursuers = table.layout.base, table.pursuers()
    if not (most and len(wards) and len(free) and pursuers):
        return {}
    eyes, ends = table.xy[pursuers].repeat(len(wards), 0), np.tile(wards, (len(pursuers), 1))
    circle, length = table.settings.scan_circle / 2 * table.inch, np.hypot(*(ends - eyes).T)
    room = length - circle - 2.4 * base
    lines = np.flatnonzero(table.view.terrain.sight.clear(eyes, ends) & (room > 0))
    lines = lines[length[lines].argsort()]
    if not len(lines):
        return {}
    along = (2.2 * base + room[lines, None] * _SHARES) / length[lines, None]
    spots = (eyes[lines, None] + along[..., None] * (ends - eyes)[lines, None]).reshape(-1, 2)
    free = free[nearest_within(table.xy[free], spots, reach)[0]]
    if not len(free):
        return {}
    walks, nodes = table.streets.on_foot, table.nodes(spots)
    gaps = np.hypot(*(spots[:, None] - table.xy[free]).T).T
    gaps[np.hypot(*(spots - walks.xy[nodes]).T) > walks.room[nodes] + base / 2] = np.inf
    placed: dict[int, Floats] = {}
    needs = [table.settings.scan_needs(count) for count in range(3)]
    near = np.flatnonzero(length[lines] <= 3 * table.settings.move * table.inch).tolist()
    for line in near * max(sum(need > 0 for need in needs), 1):  # one each, and then more
        first = line * len(_SHARES)
        able = gaps[first : first + len(_SHARES)] <= 0.9 * reach
        if len(placed) < most and able.any():
            spot = first + int(able.any(axis=1).argmax())
            who = int(gaps[spot].argmin())
            placed[free.item(who)] = spots[spot]
            gaps[:, who] = gaps[np.hypot(*(spots - spots[spot]).T) < 2.1 * base] = np.inf
    return placed


def exposure(table: Table, spots: Floats) -> Floats:
    """How open each spot is to the pursuers: to a scan now, and to a grab after their move."""
    risk, settings = np.zeros(len(spots)), table.settings
    odds = np.array([*(at_most(settings.scan_needs(count)) for count in range(4)), 0.0])
    for pursuer in table.pursuers():
        between = table.between(table.at(pursuer), spots, settings.scan_circle / 2 * table.inch)
        inches = np.hypot(*(spots - table.xy[pursuer]).T) / table.inch
        risk += odds[np.minimum(between, 3)] + (inches <= settings.move + 1) / 2
    return risk
