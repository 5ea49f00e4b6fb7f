"""Shortest paths across open ground, round whatever is in the way."""

from math import inf, sqrt
from typing import Any

import numpy as np
import shapely
from numpy.typing import ArrayLike

from ..basics.arrays import Bools, Floats, Ints, as_points
from ..basics.kernels import inner, kernel
from .routes import Routes, packed
from .walls import (
    NUDGE,
    WallFields,
    Walls,
    clear,
    hit,
    inside,
    nearest_inside,
    rings_of,
    walls_round,
)

_MOST_CORNERS_TRIED = 600


class Ground:
    """An area that the centre of a base may be in. Get one from `Terrain.ground(radius)`.

    Paths bend at the corners of obstacles and are searched for on demand, so nothing is worked
    out in advance. That suits a table and a few streets; cross a town on its `Network` instead.
    A line of `corners` has x and y, then the unit vectors of the edges into and out of it.
    """

    def __init__(self, area: Any, rings: tuple[Floats, Ints] | None = None) -> None:
        self.area = area
        self._rings = rings = rings or rings_of(area)
        self.walls, self.corners = walls_round(*rings), _corners(*rings)
        self.fields: WallFields = self.walls[:]

    def __deepcopy__(self, memo: object) -> "Ground":
        return self

    def without_obstacle(self, shape: Any, obstacles: int) -> "Ground | None":
        """This ground with one obstacle gone, which is quicker than working it out afresh.

        None unless each of so many `obstacles`, all polygons, makes a hole of its own.
        """
        xy, ring = self._rings
        if not isinstance(self.area, shapely.Polygon) or ring[-1:].tolist() != [obstacles]:
            return None
        rings = shapely.get_rings(self.area)
        gone = shapely.contains(shapely.polygons(rings[1:]), shape).argmax() + 1
        rim, *holes = rings[np.arange(len(rings)) != gone]
        return Ground(shapely.polygons(rim, holes or None), (xy[ring != gone], ring[ring != gone]))

    def contains(self, points: ArrayLike) -> Bools:
        """Which points are on this ground."""
        return _contains(self.fields, as_points(points))

    def snap(self, points: ArrayLike) -> Floats:
        """The nearest point of the ground to each point."""
        return _snap(self.fields, as_points(points))

    def routes(self, starts: ArrayLike, goals: ArrayLike) -> Routes:
        """The shortest route from each start to its goal, or to as near it as can be reached."""
        return Routes(*_routes(self.fields, self.corners, as_points(starts), as_points(goals)))

    def straight(self, starts: ArrayLike, goals: ArrayLike) -> Routes:
        """Straight at each goal, stopping at the first obstacle."""
        return Routes(*_straight(self.walls, as_points(starts), as_points(goals)))


@kernel
def _corners(xy: Floats, ring: Ints) -> Floats:
    """Corners that jut into the ground: x, y just clear of the corner, then its two edges."""
    corners, count, start = np.empty((len(xy), 6)), 0, 0
    while start < len(xy):
        stop = start
        while stop + 1 < len(xy) and ring[stop + 1] == ring[start]:
            stop += 1
        for k in range(start, stop):
            before = k - 1 if k > start else stop - 1
            ux, uy = xy[k, 0] - xy[before, 0], xy[k, 1] - xy[before, 1]
            vx, vy = xy[k + 1, 0] - xy[k, 0], xy[k + 1, 1] - xy[k, 1]
            u, v = sqrt(ux * ux + uy * uy), sqrt(vx * vx + vy * vy)
            ux, uy, vx, vy = ux / u, uy / u, vx / v, vy / v
            if ux * vy - uy * vx < -1e-9:
                corners[count, 0] = xy[k, 0] + 4 * NUDGE * (ux - vx - uy - vy)
                corners[count, 1] = xy[k, 1] + 4 * NUDGE * (uy - vy + ux + vx)
                corners[count, 2], corners[count, 3] = ux, uy
                corners[count, 4], corners[count, 5] = vx, vy
                count += 1
        start = stop + 1
    return corners[:count]


@kernel
def _contains(fields: WallFields, points: Floats) -> Bools:
    walls, within = Walls(*fields), np.empty(len(points), np.bool_)
    for i in range(len(points)):
        within[i] = inside(walls, points[i, 0], points[i, 1])
    return within


@kernel
def _snap(fields: WallFields, points: Floats) -> Floats:
    walls, snapped = Walls(*fields), np.empty((len(points), 2))
    for i in range(len(points)):
        snapped[i, 0], snapped[i, 1] = nearest_inside(walls, points[i, 0], points[i, 1])
    return snapped


@kernel
def _straight(walls: Walls, starts: Floats, goals: Floats) -> tuple[Floats, Ints, Ints]:
    points = np.empty((2 * len(starts), 2))
    for i in range(len(starts)):
        x, y = nearest_inside(walls, starts[i, 0], starts[i, 1])
        dx, dy = goals[i, 0] - x, goals[i, 1] - y
        t = hit(walls, x, y, x + dx, y + dy, -1.0)
        t = 1.0 if t == inf else max(t - 50 * NUDGE / sqrt(dx * dx + dy * dy), 0.0)
        points[2 * i, 0], points[2 * i, 1] = starts[i, 0], starts[i, 1]
        points[2 * i + 1, 0], points[2 * i + 1, 1] = x + t * dx, y + t * dy
    return points, np.full(len(points), -1), np.arange(0, len(points) + 1, 2)


@kernel
def _routes(
    fields: WallFields, corners: Floats, starts: Floats, goals: Floats
) -> tuple[Floats, Ints, Ints]:
    walls, stops = Walls(*fields), [(0.0, 0.0, -1) for _ in range(0)]
    first = np.zeros(len(starts) + 1, np.int64)
    for i in range(len(starts)):
        stops.append((starts[i, 0], starts[i, 1], -1))
        sx, sy = nearest_inside(walls, starts[i, 0], starts[i, 1])
        if sx != starts[i, 0] or sy != starts[i, 1]:
            stops.append((sx, sy, -1))
        gx, gy = nearest_inside(walls, goals[i, 0], goals[i, 1])
        if clear(walls, sx, sy, gx, gy):
            stops.append((gx, gy, -1))
        else:
            bends, longest = corners[:0], 1.4 * sqrt((gx - sx) ** 2 + (gy - sy) ** 2) + walls.cell
            settled = False
            while not settled:
                bends, settled = _search(walls, corners, sx, sy, gx, gy, longest)
                longest *= 2
            for k in range(len(bends) - 1, -1, -1):
                stops.append((bends[k, 0], bends[k, 1], -1))
        first[i + 1] = len(stops)
    return packed(stops, first)


@kernel
def _search(
    walls: Walls, corners: Floats, sx: float, sy: float, gx: float, gy: float, longest: float
) -> tuple[Floats, bool]:
    """A* over the corners that a path of at most `longest` could touch.

    Returns the bends from last to first, and whether allowing a longer path would be pointless.
    """
    at = np.empty((len(corners) + 2, 7))  # a corner, then its distance from the goal
    for column in range(7):
        at[0, column] = at[1, column] = 0.0
    at[0, 0], at[0, 1], at[0, 6] = sx, sy, sqrt((gx - sx) ** 2 + (gy - sy) ** 2)
    at[1, 0], at[1, 1] = gx, gy
    count = 2
    for c in range(len(corners)):
        if max(abs(corners[c, 0] - gx), abs(corners[c, 1] - gy)) > longest:
            continue
        left = sqrt((corners[c, 0] - gx) ** 2 + (corners[c, 1] - gy) ** 2)
        if left + sqrt((corners[c, 0] - sx) ** 2 + (corners[c, 1] - sy) ** 2) <= longest:
            for column in range(6):
                at[count, column] = corners[c, column]
            at[count, 6] = left
            count += 1
    cost, came, done = np.full(count, inf), np.full(count, -1), np.zeros(count, np.bool_)
    # A line is tested for walls only once the corner at its end may be the next to go on from.
    hope, tested, order = np.full(count, inf), np.full(count, 0), np.full(count, 0)
    cost[0], u, closest, tried = 0.0, 0, 0, 0
    while u >= 0 and tried < _MOST_CORNERS_TRIED:
        done[u], order[tried] = True, u
        tried += 1
        if at[u, 6] <= at[closest, 6]:
            closest = u
        if u == 1:
            break
        following, best = -1, inf
        for v in range(1, count):
            if done[v]:
                continue
            hope[v] = min(hope[v], cost[u] + _line(at, u, v))
            if hope[v] + at[v, 6] >= best:
                continue
            for k in range(tested[v], tried):
                w = order[k]
                far = cost[w] + _line(at, w, v)
                if far < cost[v] and clear(walls, at[w, 0], at[w, 1], at[v, 0], at[v, 1]):
                    cost[v], came[v] = far, w
            hope[v], tested[v] = cost[v], tried
            if cost[v] + at[v, 6] < best:
                following, best = v, cost[v] + at[v, 6]
        u = following
    settled = cost[1] <= longest or count == len(at) or tried >= _MOST_CORNERS_TRIED
    bends, k = np.empty((count, 2)), 0
    while closest > 0:
        bends[k, 0], bends[k, 1] = at[closest, 0], at[closest, 1]
        closest, k = came[closest], k + 1
    return bends[:k], settled


@inner
def _line(at: Floats, u: int, v: int) -> float:
    """The length of the line between two corners, or infinity unless it grazes the second."""
    dx, dy = at[v, 0] - at[u, 0], at[v, 1] - at[u, 1]
    length = sqrt(dx * dx + dy * dy)
    grazes = (dx * at[v, 3] - dy * at[v, 2]) * (dx * at[v, 5] - dy * at[v, 4])
    return length if grazes <= 40 * NUDGE * length else inf
