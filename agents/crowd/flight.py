"""The way that someone runs from a danger."""

from heapq import heappop, heappush
from math import sqrt

import numpy as np

from hueandcry.model import Floats, Game, Graph, Ints, Routes, Walls, kernel, packed

from .ways import can_walk, on_foot

_SAFER = 40.0  # metres further from the danger that a way must lead, unless the run is longer
_DREAD = 4.0  # a metre nearer the danger than one began counts as so many, and more close to it
_CORNERED = 3.0  # no way out is taken that costs more than so many times the distance wanted
_FAR_ENOUGH = 0.8  # the share of the furthest that the cornered settle for, or they would pile up
_SHORT_CUT = 3  # the nodes that a runner may leave out at first


def fleeing(game: Game, rows: Ints, dangers: Floats, distance: float) -> Routes:
    """Routes on which `rows` run at least `distance`, each from their point of `dangers`.

    A runner looks well beyond that for the street that leads away soonest, and so shuns dead
    ends. One who is cornered goes to the far end and stays there. Nobody heeds a kerb.
    """
    network, starts = on_foot(game), game.figures.xy[rows]
    walls = game.terrain.ground(game.figures.radius.item(rows[0])).walls
    nodes, keep = network.nearest(starts, walls), rows * 0.618 % 1.0 * 1.6 - 0.8
    safer = max(_SAFER / game.terrain.metres, distance)
    return Routes(*_ways_out(network.graph, walls, starts, nodes, dangers, keep, safer))


@kernel
def _ways_out(
    g: Graph, walls: Walls, starts: Floats, nodes: Ints, dangers: Floats, keep: Floats, safer: float
) -> tuple[Floats, Ints, Ints]:
    stops, first = [(0.0, 0.0, -1) for _ in range(0)], np.zeros(len(starts) + 1, np.int64)
    cost, came = np.empty(len(g.xy)), np.empty(len(g.xy), np.int64)
    searcher = np.full(len(g.xy), -1)
    for i in range(len(starts)):
        way = [_search(g, nodes[i], dangers[i, 0], dangers[i, 1], safer, cost, came, searcher, i)]
        while came[way[-1]] >= 0:
            way.append(came[way[-1]])
        x, y = starts[i, 0], starts[i, 1]
        for _ in range(min(_SHORT_CUT, len(way) - 1)):
            if can_walk(walls, x, y, g.xy[way[-2], 0], g.xy[way[-2], 1]):
                way.pop()
        stops.append((x, y, -1))
        for k in range(len(way) - 1, -1, -1):
            node = way[k]
            dx, dy = g.xy[node, 0] - x, g.xy[node, 1] - y
            aside = keep[i] * g.room[node] / (sqrt(dx * dx + dy * dy) + 1e-12)
            px, py = g.xy[node, 0] + dy * aside, g.xy[node, 1] - dx * aside
            if len(way) == 1 and sqrt(dx * dx + dy * dy) <= g.room[node]:
                px, py = x, y
            x, y = g.xy[node, 0], g.xy[node, 1]
            if not can_walk(walls, stops[-1][0], stops[-1][1], px, py):
                px, py = x, y
            stops.append((px, py, -1))
        first[i + 1] = len(stops)
    return packed(stops, first)


@kernel
def _search(
    g: Graph,
    start: int,
    x: float,
    y: float,
    safer: float,
    cost: Floats,
    came: Ints,
    searcher: Ints,
    who: int,
) -> int:
    """A* to any node that is `safer` further from (x, y) than `start`, or else to a far one.

    It leaves the way in `came`. The arrays are shared, and `searcher` says whose an entry is.
    """
    began = sqrt((g.xy[start, 0] - x) ** 2 + (g.xy[start, 1] - y) ** 2)
    cost[start], came[start], searcher[start] = 0.0, -1, who
    heap, seen, furthest = [(safer, began, start)], [(began, start)], began
    while heap:
        estimate, away, u = heappop(heap)
        if estimate > cost[u] + began + safer - away + 1e-9:
            continue
        if away >= began + safer:
            return u
        seen.append((away, u))
        furthest = max(furthest, away)
        for edge in range(g.first[u], g.first[u + 1]):
            v = g.to[edge]
            further = sqrt((g.xy[v, 0] - x) ** 2 + (g.xy[v, 1] - y) ** 2)
            step = sqrt((g.xy[v, 0] - g.xy[u, 0]) ** 2 + (g.xy[v, 1] - g.xy[u, 1]) ** 2)
            nearer = max(min(away, began) - further, 0.0)
            total = cost[u] + step + _DREAD * nearer * began / (further + 1e-9)
            if total < _CORNERED * safer and (searcher[v] != who or total < cost[v]):
                cost[v], came[v], searcher[v] = total, u, who
                heappush(heap, (total + began + safer - further, further, v))
    return min([(cost[u], u) for away, u in seen if away >= _FAR_ENOUGH * furthest])[1]
