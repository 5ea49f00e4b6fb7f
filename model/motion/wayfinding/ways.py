"""The layout as everybody knows it: the taut ways from each corner to each goal.

A way is a chain of bends. Bend 2c passes corner c with its wall on the right, and 2c + 1 with it on
the left. A way never doubles back at a corner, so the cost from a bend is that of really going
round it: through that door or along that street, even if another would be shorter. The last bend
is an edge e of the goal's target, written -2 - e, and is met at its nearest point.
"""

from collections.abc import Sequence
from math import inf, sqrt
from typing import Any, NamedTuple

import numpy as np
import shapely
from scipy.sparse import csr_array, vstack
from scipy.sparse.csgraph import dijkstra

from ...basics.arrays import Floats, Ints
from ...basics.kernels import inner, kernel
from ...space.grid import Grid, grid_of
from ...space.terrain import Terrain
from ...space.walls import NUDGE, Walls, clear
from .goals import Outlines, nearest_on, outlines, target_of, within, zone_of

NO_BEND = -1

_LEAST_NEAR = 20.0  # metres
_MARGIN = (
    1.0125  # radii; keeps the bends clear of the ground's edge, so that sight lines reach them
)


class Layout(NamedTuple):
    """Ways as kernels take them. `cost` and `onward` have a line for each goal and a column for
    each bend. Sight is tested against `walls`; the corners lie on `edge`, a little inside them."""

    walls: Walls
    edge: Walls
    corners: Floats
    grid: Grid
    near: float  # how far people look for another corner: to about the forty nearest
    targets: Outlines
    exits: Ints  # the separate parts of each goal
    cost: Floats
    onward: Ints


class Ways:
    """The ways to `goals` for bodies of one radius, worked out once and never changed.

    `floor` is where a centre may be, and `zones` where it has reached each goal.
    """

    def __init__(self, terrain: Terrain, radius: float, goals: Sequence[Any]) -> None:
        walls, ground = terrain.ground(radius).walls, terrain.ground(radius * _MARGIN)
        self.radius, self.floor, corners = radius, ground.area, ground.corners
        self.zones = [zone_of(goal, terrain, radius) for goal in goals]
        self._targets = [target_of(zone, self.floor) for zone in self.zones]
        self._zones, targets = outlines(self.zones), outlines(self._targets)
        count = 2 * len(corners)
        tail, head = _links(corners, walls).T
        lengths = np.hypot(*(corners[tail // 2, :2] - corners[head // 2, :2]).T) + 1e-9
        backward = csr_array((lengths, (head, tail)), shape=(count, count + 1))
        cost, onward = np.empty((len(goals), count)), np.empty((len(goals), count), np.int64)
        for goal in range(len(goals)):
            last_legs, edges = _last_legs(corners, walls, targets, goal)
            graph = vstack([backward, csr_array(last_legs[None])], "csr")
            graph.indices, graph.indptr = (
                it.astype(np.int32) for it in (graph.indices, graph.indptr)
            )
            found, came = dijkstra(graph, indices=count, return_predecessors=True)
            cost[goal], onward[goal] = found[:-1], np.where(came == count, edges, came)[:-1]
        grid = grid_of(corners[:, :2].copy(), np.arange(len(corners)), 10.0)
        near = max(sqrt(10 * shapely.envelope(self.floor).area / (len(corners) + 1)), _LEAST_NEAR)
        exits = shapely.get_num_geometries(self._targets).astype(np.int64)
        self.layout = Layout(walls, ground.walls, corners, grid, near, targets, exits, cost, onward)

    def __deepcopy__(self, memo: object) -> "Ways":
        return self

    def leading_to(self, goal: int) -> Any:
        """The part of the floor from which a goal can be reached."""
        parts = shapely.get_parts(self.floor)
        return shapely.multipolygons(parts[shapely.intersects(parts, self._targets[goal])])

    def reached(self, xy: Floats, goal: Ints) -> Ints:
        """The rows that are at their goal. One whose `goal` is negative has none."""
        return within(self._zones, xy, goal)


@inner
def bend_at(corners: Floats, c: int, dx: float, dy: float) -> int:
    """The bend that a line along (dx, dy) makes by grazing corner c, if it does graze it."""
    ux, uy, vx, vy = corners[c, 2], corners[c, 3], corners[c, 4], corners[c, 5]
    way = 1.0 if dx * (ux + vx) + dy * (uy + vy) > 0.0 else -1.0
    grazes = max(way * (ux * dy - uy * dx), way * (dx * vy - dy * vx)) <= 40 * NUDGE
    return 2 * c + (way < 0.0) if grazes else NO_BEND


@kernel
def _links(corners: Floats, walls: Walls) -> Ints:
    """Each pair of bends with a clear line from the first to the second."""
    links = [0 for _ in range(0)]
    for a in range(len(corners)):
        x, y = corners[a, 0], corners[a, 1]
        for b in range(a):
            dx, dy = corners[b, 0] - x, corners[b, 1] - y
            tail, head = bend_at(corners, a, dx, dy), bend_at(corners, b, dx, dy)
            if min(tail, head) >= 0 and clear(walls, x, y, x + dx, y + dy):
                links.extend((tail, head, head ^ 1, tail ^ 1))
    return np.array(links).reshape(-1, 2)


@kernel
def _last_legs(corners: Floats, walls: Walls, targets: Outlines, goal: int) -> tuple[Floats, Ints]:
    """From each bend, the length of the straight way to the goal (zero for none) and its end."""
    lengths, ends = np.zeros(2 * len(corners) + 1), np.full(2 * len(corners) + 1, NO_BEND)
    for c in range(len(corners)):
        for edge in range(targets.first[goal], targets.first[goal + 1]):
            x, y = nearest_on(targets.segments, edge, corners[c, 0], corners[c, 1])
            dx, dy = x - corners[c, 0], y - corners[c, 1]
            bend, length = bend_at(corners, c, dx, dy), sqrt(dx * dx + dy * dy) + 1e-9
            shorter = bend >= 0 and length < (lengths[bend] or inf)
            if shorter and clear(walls, corners[c, 0], corners[c, 1], x, y):
                lengths[bend], ends[bend] = length, -2 - edge
    return lengths, ends
