"""Where a figure in disguise can get to in the Hider's move (MR-6 to MR-8)."""

from functools import lru_cache
from math import hypot

import numpy as np
from scipy.spatial.distance import cdist

from hueandcry.model import Batch, Bools, Floats, Terrain

from ..facts import Table
from ..state import CIVILIAN, Site

_ASIDES = 10


def asides(table: Table, starts: Floats, reach: float, turn: float) -> Floats:
    """For each of some ways round, near and far, the place that each start would get to."""
    turns, far = np.arange(_ASIDES) + turn, np.sqrt(np.arange(1, _ASIDES + 1) / _ASIDES)
    spiral = (reach * far * np.exp(2.4j * turns))[:, None, None].view(float)
    aims = (starts + spiral).reshape(-1, 2)
    whose = np.arange(len(aims)) % len(starts)
    froms, nodes = starts.take(whose, 0), table.nodes(starts).take(whose)
    routes = table.streets.on_foot.routes(froms, nodes, aims, table.nodes(aims))
    return routes.after(np.full(len(aims), reach)).reshape(_ASIDES, -1, 2)


def ducking(table: Table, starts: Floats, goals: Floats, reach: float) -> Floats:
    """The `goals`, but off the table for whoever is within `reach` of its edge at an exit.

    He cannot be scanned there, and the Pursuer cannot steer him as he comes back (MR-8).
    """
    ways_off, beyond = _at_exits(table.view.terrain, table.layout.exits, table.inch)
    if not len(ways_off):
        return goals
    gaps = cdist(starts, ways_off)
    return np.where(gaps.min(axis=1)[:, None] < 0.92 * reach, beyond[gaps.argmin(axis=1)], goals)


@lru_cache(4)
def _at_exits(terrain: Terrain, exits: tuple[Site, ...], inch: float) -> tuple[Floats, Floats]:
    """The ways off the table that are at exits, and a point beyond each."""
    edges, (x0, y0, x1, y1) = _edges(terrain), terrain.bounds
    edges = edges[cdist(edges, [site.at for site in exits]).min(axis=1) < 4 * inch]
    side = np.hstack([edges - (x0, y0), (x1, y1) - edges]).argmin(axis=1)
    return edges, edges + 2 * inch * np.array([(-1, 0), (0, -1), (1, 0), (0, 1)])[side]


def by_an_edge(table: Table, points: Floats) -> Bools:
    """MR-8: which points are about a step from where a sidewalk leaves the table."""
    near: Bools = (cdist(points, _edges(table.view.terrain)) <= 1.4 * table.inch).any(axis=1)
    return near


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


@lru_cache(8)
def _edges(terrain: Terrain) -> Floats:
    """Where sidewalks leave the table."""
    assert terrain.streets
    return terrain.streets.on_foot.xy[terrain.streets.on_foot.with_role("edge")]
