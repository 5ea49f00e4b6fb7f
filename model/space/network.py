"""A street graph as arrays, with routes along it for many figures at once."""

from collections.abc import Sequence
from functools import cached_property
from heapq import heappop, heappush
from math import inf, sqrt
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from ..basics.arrays import Bools, Floats, Ints
from ..basics.kernels import inner, kernel, lean_kernel
from .grid import Grid, cells_near, grid_of, run
from .routes import Routes, packed
from .walls import WallFields, Walls, clear

_MOST_KEPT = 500_000
"""Signposts are kept for reuse until their number times the nodes passes this."""

_BEHIND_A_WALL = 1e6  # added to the distance of a node that is; the search gives up at eight cells


class Graph(NamedTuple):
    """A Network's arrays. Node u leads to `to[first[u]:first[u + 1]]`."""

    xy: Floats
    room: Floats
    first: Ints
    to: Ints
    cost: Floats
    grid: Grid


_Fields = tuple[Any, Any]
"""A Graph's arrays and its grid as plain tuples, for the same reason as `WallFields`."""


class Signposts(NamedTuple):
    """For each destination and node: the cost to go (infinite if cut off) and the next node."""

    cost: NDArray[np.float32]
    onward: NDArray[np.int32]


class Network:
    """One graph of `Streets`, compiled. `kind` and `role` are arrays of the nodes' words."""

    def __init__(self, graph: nx.Graph) -> None:
        nodes = [graph.nodes[node] for node in range(len(graph))]
        count = len(nodes)
        self.xy: Floats = np.array([(n["x"], n["y"]) for n in nodes], float).reshape(-1, 2)
        self.room: Floats = np.array([n.get("room", 0.0) for n in nodes], float)
        self.kind = np.array([n["kind"] for n in nodes], str)
        self.role = np.array([n.get("role", "") for n in nodes], str)
        edges = np.array(list(graph.edges(data="cost", default=1)), float).reshape(-1, 3)
        if not graph.is_directed():
            edges = np.vstack([edges, edges[:, [1, 0, 2]]])
        tail, head = edges[:, :2].astype(np.int32).T
        cost = np.hypot(*(self.xy[tail] - self.xy[head]).T) * edges[:, 2] + 1e-9
        forward = csr_array((cost, (tail, head)), shape=(count, count))
        forward.sort_indices()
        self._backward = forward.T.tocsr()
        self._signposts: dict[tuple[tuple[int, ...], ...], Signposts] = {}
        cell = max(float(np.ptp(self.xy, axis=0).max()) / sqrt(count), 1.0) if count else 1.0
        links = (forward.indptr.astype(np.int64), forward.indices.astype(np.int64), forward.data)
        self.graph = Graph(self.xy, self.room, *links, grid_of(self.xy, np.arange(count), cell))
        self._fields: _Fields = self.graph[:-1], self.graph.grid[:]

    def __deepcopy__(self, memo: object) -> "Network":
        return self

    def with_role(self, *roles: str) -> Ints:
        """The nodes that have one of those roles."""
        return np.flatnonzero(np.isin(self.role, roles))

    @cached_property
    def is_bay(self) -> Bools:
        """Which nodes are places to park."""
        return np.isin(self.role, ("bay",))

    @cached_property
    def is_way_off(self) -> Bools:
        """Which nodes lead off the terrain."""
        return np.isin(self.role, ("edge", "exit"))

    def nearest(self, points: Floats, walls: Walls) -> Ints:
        """The nearest node to each point, preferring one that is not behind `walls`."""
        found = np.empty(len(points), np.int64)
        _nearest(self._fields, walls[:], points, found)
        return found

    def signposts(self, destinations: Sequence[Sequence[int]]) -> Signposts:
        """The way to each destination, which is a set of nodes. Recent results are kept."""
        key = tuple(map(tuple, destinations))
        if (posts := self._signposts.get(key)) is None:
            if len(key) == 1:
                cost, onward, _ = dijkstra(
                    self._backward, indices=key[0], min_only=True, return_predecessors=True
                )
                posts = Signposts(cost[None].astype(np.float32), onward[None].astype(np.int32))
            else:
                shape = (len(key), len(self.xy))
                posts = Signposts(np.empty(shape, np.float32), np.empty(shape, np.int32))
                for index, nodes in enumerate(key):
                    posts.cost[index], posts.onward[index] = self.signposts([nodes])
            if len(self._signposts) * len(self.xy) > _MOST_KEPT:
                self._signposts = {}
            self._signposts[key] = posts
        return posts

    def follow(
        self, starts: Floats, nodes: Ints, posts: Signposts, which: Ints, reach: float, keep: Floats
    ) -> Routes:
        """From each start by way of its node towards destination `which`, for at least `reach`.

        `keep` is how far to the right each figure keeps, as a share of the room (-1 to 1).
        """
        return Routes(*_follow(self._fields, starts, nodes, posts.onward, which, reach, keep))

    def routes(self, starts: Floats, nodes: Ints, goals: Floats, goal_nodes: Ints) -> Routes:
        """From each start by way of its node to as near its goal as the goal node's room allows.

        A figure that cannot get there goes to the nearest node to the goal that it can reach.
        """
        return Routes(*_routes(self._fields, starts, nodes, goals, goal_nodes))


@inner
def _gap(g: Graph, node: int, x: float, y: float) -> float:
    return sqrt((g.xy[node, 0] - x) ** 2 + (g.xy[node, 1] - y) ** 2)


@lean_kernel
def _nearest(fields: _Fields, wall_fields: WallFields, points: Floats, found: Ints) -> None:
    g, walls = Graph(*(fields[0] + (Grid(*fields[1]),))), Walls(*wall_fields)
    for i in range(len(points)):
        x, y, heed_walls, found[i] = points[i, 0], points[i, 1], False, -1
        while len(g.xy) and found[i] < 0:  # the nearest of all is seldom behind a wall
            node = _closest(g, walls, x, y, heed_walls)
            if heed_walls or not _walled_off(g, walls, node, x, y):
                found[i] = node
            heed_walls = True


@inner
def _walled_off(g: Graph, walls: Walls, node: int, x: float, y: float) -> bool:
    within = _gap(g, node, x, y) <= g.room[node]
    return not (within or clear(walls, x, y, g.xy[node, 0], g.xy[node, 1]))


@inner
def _closest(g: Graph, walls: Walls, x: float, y: float, heed_walls: bool) -> int:
    closest, best, cells = 0, inf, 0.5
    while True:
        reach = cells / g.grid.per_unit
        left, right, low, high = cells_near(g.grid, x, y, reach)
        for line in range(low, high):
            start, stop = run(g.grid, line, left, right)
            for node in g.grid.rows[start:stop]:
                gap = _gap(g, node, x, y)
                if heed_walls and gap <= best and _walled_off(g, walls, node, x, y):
                    gap += _BEHIND_A_WALL
                if gap < best or (gap == best and node < closest):
                    best, closest = gap, node
        if best <= reach + (_BEHIND_A_WALL if cells >= 8 else 0.0) * heed_walls or reach == inf:
            return closest
        cells *= 2


@inner
def _passed(g: Graph, x: float, y: float, node: int, onward: int) -> bool:
    """Whether a figure beside the step from `node` to `onward` has `node` behind it already."""
    dx, dy = g.xy[onward, 0] - g.xy[node, 0], g.xy[onward, 1] - g.xy[node, 1]
    px, py = x - g.xy[node, 0], y - g.xy[node, 1]
    aside = abs(dx * py - dy * px)
    return bool(
        dx * px + dy * py >= -1e-9 and aside <= (g.room[node] + 1e-6) * sqrt(dx * dx + dy * dy)
    )


@kernel
def _follow(
    fields: _Fields,
    starts: Floats,
    nodes: Ints,
    onward: NDArray[np.int32],
    which: Ints,
    reach: float,
    keep: Floats,
) -> tuple[Floats, Ints, Ints]:
    g, stops = Graph(*(fields[0] + (Grid(*fields[1]),))), [(0.0, 0.0, -1) for _ in range(0)]
    first = np.zeros(len(starts) + 1, np.int64)
    for i in range(len(starts)):
        x, y, node = starts[i, 0], starts[i, 1], nodes[i]
        stops.append((x, y, node))
        gone, behind = 0.0, node
        if onward[which[i], node] >= 0 and _passed(g, x, y, node, onward[which[i], node]):
            node = onward[which[i], node]
        while node >= 0 and gone <= reach:
            ahead = onward[which[i], node] if onward[which[i], node] >= 0 else node
            dx, dy = g.xy[ahead, 0] - g.xy[behind, 0], g.xy[ahead, 1] - g.xy[behind, 1]
            aside = keep[i] * g.room[node] / (sqrt(dx * dx + dy * dy) + 1e-12)
            px, py = g.xy[node, 0] + dy * aside, g.xy[node, 1] - dx * aside
            gone += sqrt((px - x) ** 2 + (py - y) ** 2)
            stops.append((px, py, node))
            x, y, behind, node = px, py, node, onward[which[i], node]
        first[i + 1] = len(stops)
    return packed(stops, first)


@kernel
def _routes(
    fields: _Fields, starts: Floats, nodes: Ints, goals: Floats, goal_nodes: Ints
) -> tuple[Floats, Ints, Ints]:
    g, stops = Graph(*(fields[0] + (Grid(*fields[1]),))), [(0.0, 0.0, -1) for _ in range(0)]
    first = np.zeros(len(starts) + 1, np.int64)
    cost, came, searcher = (
        np.empty(len(g.xy)),
        np.empty(len(g.xy), np.int64),
        np.full(len(g.xy), -1),
    )
    for i in range(len(starts)):
        gx, gy, last = g.xy[goal_nodes[i], 0], g.xy[goal_nodes[i], 1], nodes[i]
        cost[last], came[last], searcher[last] = 0.0, -1, i
        heap = [(0.0, last)]
        while heap and last != goal_nodes[i]:
            _, u = heappop(heap)
            if u == goal_nodes[i] or _gap(g, u, gx, gy) < _gap(g, last, gx, gy):
                last = u
            for edge in range(g.first[u], g.first[u + 1]):
                v = g.to[edge]
                if searcher[v] != i or cost[u] + g.cost[edge] < cost[v]:
                    cost[v], came[v], searcher[v] = cost[u] + g.cost[edge], u, i
                    heappush(heap, (cost[v] + _gap(g, v, gx, gy), v))
        way = [last]
        while came[way[-1]] >= 0:
            way.append(came[way[-1]])
        if len(way) > 1 and _passed(g, starts[i, 0], starts[i, 1], way[-1], way[-2]):
            way.pop()
        stops.append((starts[i, 0], starts[i, 1], nodes[i]))
        for k in range(len(way) - 1, 0, -1):
            stops.append((g.xy[way[k], 0], g.xy[way[k], 1], way[k]))
        share = min(g.room[last] / (_gap(g, last, goals[i, 0], goals[i, 1]) + 1e-12), 1.0)
        x, y = g.xy[last, 0], g.xy[last, 1]
        stops.append((x + (goals[i, 0] - x) * share, y + (goals[i, 1] - y) * share, last))
        first[i + 1] = len(stops)
    return packed(stops, first)
