"""Civilians scatter from gunfire, and a hider who does not gives himself away (MR-15)."""

from functools import reduce
from heapq import heappop, heappush
from math import dist, hypot

import numpy as np

from hueandcry.model import (
    Bools,
    Floats,
    Graph,
    Ints,
    Mark,
    Orders,
    Routes,
    Walls,
    as_points,
    as_rows,
    clear,
    kernel,
    packed,
)

from .state import CIVILIAN, Hunt, among


def in_earshot(hunt: Hunt, rows: Ints) -> Bools:
    """Which figures heard last turn's shots."""
    heard: Bools = _from_the_shots(hunt, hunt.game.figures.xy.take(rows, axis=0)) <= _earshot(hunt)
    return heard


def heeding_gunfire(hunt: Hunt, orders: Orders, daring: tuple[int, ...]) -> Orders:
    """The orders, with every civilian whose way does not lead from the shots turned aside.

    The `daring` go where they are sent, and are noted in case it gives them away.
    """
    figures, rows = hunt.game.figures, orders.rows
    starts = figures.xy.take(rows, axis=0)
    ahead = [orders.routes.after(orders.allowance * share) for share in (0.25, 0.5, 0.75, 1.0)]
    gaps = _from_the_shots(hunt, np.concatenate([starts, *ahead])).reshape(5, -1)
    now, then = gaps[0], gaps[1:]
    wrong = (then.min(axis=0) < now - 1e-9) | (then[-1] <= now)
    wrong &= (now <= _earshot(hunt)) & (figures.kind[rows] == CIVILIAN)
    bold = among(rows, as_rows(daring))
    hunt.daring = {row: hunt.at(row) for row in rows[wrong & bold].tolist()}
    if not len(turned := (wrong & ~bold).nonzero()[0]):
        return orders
    assert hunt.game.terrain.streets
    walks, walls = hunt.game.terrain.streets.on_foot, hunt.ground.walls
    where = starts[turned], walks.nearest(starts[turned], walls), orders.allowance[turned]
    away = Routes(*_ways_away(walks.graph, walls, *where, as_points(hunt.gunfire)))
    order = np.arange(len(rows))
    order[turned] = len(rows) + np.arange(len(turned))
    return orders._replace(routes=orders.routes.then(away).take(order))


def note_tells(hunt: Hunt) -> None:
    """Point out each disguised hider who has come nearer to the shots."""
    jostle = hunt.inch / 2 if hunt.settings.motion == "flowing" else 1e-6
    for row, start in list(hunt.daring.items()):
        before, now = (min(dist(at, it) for it in hunt.gunfire) for at in (start, hunt.at(row)))
        if now < before - jostle and row in hunt.secrets.disguised:
            del hunt.daring[row]
            hunt.tally["tells"] += 1
            text = f"{hunt.called(row)} heads towards the gunfire, as no civilian would."
            marks = [Mark("badge", row, tone="warning", text="!")]
            hunt.game.log("MR-15", text, row, moment="A tell", marks=marks, tell=True)


def _earshot(hunt: Hunt) -> float:
    return hunt.settings.earshot * hunt.inch


def _from_the_shots(hunt: Hunt, points: Floats) -> Floats:
    """How far each point is from the nearest shot."""
    gaps = [np.hypot(points[:, 0] - x, points[:, 1] - y) for x, y in hunt.gunfire]
    nearest: Floats = reduce(np.minimum, gaps)
    return nearest


@kernel
def _safety(shots: Floats, x: float, y: float, from_x: float, from_y: float) -> tuple[float, float]:
    """How far a point is from the nearest shot, and the least that going there gains on any."""
    nearest = gain = np.inf
    for s in range(len(shots)):
        gap = hypot(x - shots[s, 0], y - shots[s, 1])
        nearest = min(nearest, gap)
        gain = min(gain, gap - hypot(from_x - shots[s, 0], from_y - shots[s, 1]))
    return nearest, gain


@kernel
def _ways_away(
    g: Graph, walls: Walls, starts: Floats, nodes: Ints, reach: Floats, shots: Floats
) -> tuple[Floats, Ints, Ints]:
    """For each, the way on foot to the safest node in reach that is never nearer the shots.

    Someone who is cornered has none, and stays.
    """
    stops, first = [(0.0, 0.0, -1) for _ in range(0)], np.zeros(len(starts) + 1, np.int64)
    came, searcher = np.empty(len(g.xy), np.int64), np.full(len(g.xy), -1)
    for i in range(len(starts)):
        x, y, own = starts[i, 0], starts[i, 1], nodes[i]
        began, _ = _safety(shots, x, y, x, y)
        best, most = -1, -np.inf
        heap = [(hypot(g.xy[own, 0] - x, g.xy[own, 1] - y), own, -1)]
        for edge in range(g.first[own], g.first[own + 1]):
            v = g.to[edge]
            heappush(heap, (hypot(g.xy[v, 0] - x, g.xy[v, 1] - y), v, -1))
        while heap:
            gone, u, before = heappop(heap)
            ux, uy = g.xy[u, 0], g.xy[u, 1]
            if searcher[u] == i or (before < 0 and not clear(walls, x, y, ux, uy)):
                continue
            nearest, gain = _safety(shots, ux, uy, x, y)
            if nearest <= began or (gone > reach[i] and before >= 0):
                continue
            searcher[u], came[u] = i, before
            worth = nearest + gain + (100.0 if gain >= 0.0 else 0.0)  # best is away from them all
            if worth > most:
                best, most = u, worth
            for edge in range(g.first[u], g.first[u + 1]):
                v = g.to[edge]
                heappush(heap, (gone + hypot(g.xy[v, 0] - ux, g.xy[v, 1] - uy), v, u))
        stops.append((x, y, -1))
        place = len(stops)
        while best >= 0:
            stops.insert(place, (g.xy[best, 0], g.xy[best, 1], -1))
            best = came[best]
        first[i + 1] = len(stops)
    return packed(stops, first)
