"""The way to a few goal areas from anywhere, for any number of people."""

from collections.abc import Sequence
from math import inf, sqrt
from typing import Any, NamedTuple

import numpy as np
import shapely

from ...basics.arrays import Bools, Floats, Ints
from ...basics.kernels import kernel
from ...space.routes import Routes, packed
from ...space.shapes import tidy_polygons
from ...space.terrain import Terrain
from ...space.walls import Walls, clear, nearest_inside, walls_of
from .barriers import towards
from .mesh import Mesh, spread, triangulate

_MARGIN = 0.002  # keeps the bends clear of the ground's edge, so that sight lines reach them
_DEPTHS = (0.2, 0.01)  # how far into a goal people aim, if it is deep enough


class _Outlines(NamedTuple):
    """Area g has the edges `segments[first[g]:first[g + 1]]` and the bounds `boxes[g]`."""

    segments: Floats
    first: Ints
    boxes: Floats


class _Posts(NamedTuple):
    """For each goal and vertex: the distance to go, and the next vertex or else the goal's spot."""

    cost: Floats
    onward: Ints
    spot: Floats


class Ways:
    """Shortest ways to `goals` for bodies of one radius, worked out once and never changed.

    A body reaches a goal when its centre is inside. One too shallow for that need only be touched.
    `floor` is where a centre may be.
    """

    def __init__(self, terrain: Terrain, radius: float, goals: Sequence[Any]) -> None:
        self._walls = terrain.ground(radius).walls
        self._ground = terrain.ground(radius + _MARGIN)
        self.floor = self._ground.area
        self._mesh, self._tree = triangulate(self.floor)
        zones = [self._zone(goal, terrain.walkable, radius) for goal in goals]
        self._targets = [self._target(zone) for zone in zones]
        self._zones, self._aims = _outlines(zones), _outlines(self._targets)
        shape = (len(goals), len(self._mesh.xy))
        self._posts = _Posts(np.full(shape, inf), np.full(shape, -1), np.zeros((*shape, 2)))
        for goal, target in enumerate(self._targets):
            self._signpost(goal, target)

    def __deepcopy__(self, memo: object) -> "Ways":
        return self

    def leading_to(self, goal: int) -> Any:
        """The part of the floor from which a goal can be reached."""
        parts = shapely.get_parts(self.floor)
        return shapely.multipolygons(parts[shapely.intersects(parts, self._targets[goal])])

    def reached(self, xy: Floats, rows: Ints, goal: Ints) -> Bools:
        """Which of `rows` are at their goal. `xy` and `goal` are whole columns."""
        return _reached(self._zones, xy, rows, goal)

    def bends(self, xy: Floats, goal: Ints, last: Ints) -> Ints:
        """The bend to head for from each point, given the last one headed for (-1 if none)."""
        bends, lost = _keep_on(self._mesh.xy, self._walls, self._aims, self._posts, xy, goal, last)
        if len(lost):
            spots = self._ground.snap(xy[lost])
            triangles = np.zeros(len(lost), np.int64)
            which, found = self._tree.query(shapely.points(spots), "intersects")
            triangles[which] = found
            bends[lost] = _choose(
                self._mesh, self._walls, self._posts, spots, goal[lost], triangles
            )
        return bends

    def routes(self, xy: Floats, goal: Ints, bends: Ints, reach: float) -> Routes:
        """From each point by way of its bend, for at least `reach`. The nodes are bends."""
        return Routes(*_routes(self._mesh.xy, self._aims, self._posts, xy, goal, bends, reach))

    def _zone(self, goal: Any, walkable: Any, radius: float) -> Any:
        parts = shapely.get_parts(goal)
        parts = [*tidy_polygons(goal & walkable), *parts[shapely.touches(parts, walkable)]]
        deep = shapely.area(shapely.intersection(parts, self.floor)) > 0
        touched = shapely.buffer(parts, radius + 3 * _MARGIN)
        return shapely.union_all(np.where(deep, parts, touched))

    def _target(self, zone: Any) -> Any:
        targets = []
        for piece in tidy_polygons(zone & self.floor):
            inner = [piece & zone.buffer(-depth, join_style="mitre") for depth in _DEPTHS]
            targets += tidy_polygons(next((it for it in inner if it.area > 0), piece))
        return shapely.MultiPolygon(targets)

    def _signpost(self, goal: int, target: Any) -> None:
        """Start from the triangles that the target lies in, and the vertices that can see it."""
        cost, spot = self._posts.cost[goal], self._posts.spot[goal]
        touched = self._tree.query(target, "intersects")
        pieces = shapely.intersection(self._tree.geometries[touched], target).repeat(3)
        vertices = self._mesh.triangles[touched].ravel()
        lines = shapely.shortest_line(shapely.points(self._mesh.xy[vertices]), pieces)
        for vertex, line in zip(vertices, lines, strict=True):
            if line is not None and line.length < cost[vertex]:
                cost[vertex], spot[vertex] = line.length, line.coords[1]
        _sight(self._mesh.xy, self._walls, self._aims, goal, cost, spot)
        spread(self._mesh, self._walls, cost, self._posts.onward[goal])


def _outlines(areas: Sequence[Any]) -> _Outlines:
    edges = [walls_of(shapely.MultiPolygon(tidy_polygons(area))).segments for area in areas]
    return _Outlines(np.vstack(edges), np.cumsum([0, *map(len, edges)]), shapely.bounds(areas))


@kernel
def _nearest(areas: _Outlines, g: int, x: float, y: float) -> tuple[float, float, float]:
    """The nearest point of an area's edge, and its distance."""
    best_x, best_y, best = x, y, inf
    for s in range(areas.first[g], areas.first[g + 1]):
        nx, ny, distance = towards(areas.segments, s, x, y)
        if distance < best:
            best_x, best_y, best = x + nx * distance, y + ny * distance, distance
    return best_x, best_y, best


@kernel
def _sight(xy: Floats, walls: Walls, aims: _Outlines, g: int, cost: Floats, spot: Floats) -> None:
    for v in range(len(xy)):
        x, y, distance = _nearest(aims, g, xy[v, 0], xy[v, 1])
        if distance < cost[v] and clear(walls, xy[v, 0], xy[v, 1], x, y):
            cost[v], spot[v, 0], spot[v, 1] = distance, x, y


@kernel
def _reached(zones: _Outlines, xy: Floats, rows: Ints, goal: Ints) -> Bools:
    within, boxes, edges = np.zeros(len(rows), np.bool_), zones.boxes, zones.segments
    for k, row in enumerate(rows):
        x, y, g = xy[row, 0], xy[row, 1], goal[row]
        if (boxes[g, 0] <= x) & (x <= boxes[g, 2]) & (boxes[g, 1] <= y) & (y <= boxes[g, 3]):
            for s in range(zones.first[g], zones.first[g + 1]):
                ax, ay, bx, by = edges[s, 0], edges[s, 1], edges[s, 2], edges[s, 3]
                if (ay > y) != (by > y) and x < ax + (y - ay) / (by - ay) * (bx - ax):
                    within[k] = not within[k]
            within[k] |= _nearest(zones, g, x, y)[2] < _MARGIN
    return within


# A bend is a vertex v, or `len(vertices) + v` for that vertex's spot in the goal, or _STRAIGHT.
_STRAIGHT = -1


@kernel
def _place(vertices: Floats, posts: _Posts, g: int, bend: int) -> tuple[float, float]:
    if bend < len(vertices):
        return vertices[bend, 0], vertices[bend, 1]
    return posts.spot[g, bend - len(vertices), 0], posts.spot[g, bend - len(vertices), 1]


@kernel
def _after(posts: _Posts, g: int, vertex: int) -> int:
    onward = posts.onward[g, vertex]
    return int(onward if onward >= 0 else posts.onward.shape[1] + vertex)


@kernel
def _furthest(
    vertices: Floats, walls: Walls, posts: _Posts, g: int, bend: int, x: float, y: float
) -> int:
    """Go on from `bend` for as long as the next one can be seen."""
    while bend < len(vertices):
        following = _after(posts, g, bend)
        to_x, to_y = _place(vertices, posts, g, following)
        if not clear(walls, x, y, to_x, to_y):
            break
        bend = following
    return bend


@kernel
def _keep_on(
    vertices: Floats,
    walls: Walls,
    aims: _Outlines,
    posts: _Posts,
    xy: Floats,
    goal: Ints,
    last: Ints,
) -> tuple[Ints, Ints]:
    """The bends of those who can see their goal, last bend or a later one; and who cannot."""
    bends, lost, count = np.full(len(xy), _STRAIGHT), np.empty(len(xy), np.int64), 0
    for k, g in enumerate(goal):
        x, y = nearest_inside(walls, xy[k, 0], xy[k, 1])
        to_x, to_y, _ = _nearest(aims, g, x, y)
        if clear(walls, x, y, to_x, to_y):
            continue
        if last[k] >= 0:
            bends[k] = _furthest(vertices, walls, posts, g, last[k], x, y)
            to_x, to_y = _place(vertices, posts, g, bends[k])
            if bends[k] != last[k] or clear(walls, x, y, to_x, to_y):
                continue
        lost[count] = k
        count += 1
    return bends, lost[:count]


@kernel
def _choose(mesh: Mesh, walls: Walls, posts: _Posts, xy: Floats, goal: Ints, within: Ints) -> Ints:
    """The best bend in sight, from the vertices of each point's triangle and their neighbours."""
    bends, vertices = np.empty(len(xy), np.int64), mesh.xy
    for k, g in enumerate(goal):
        x, y, best, bend = xy[k, 0], xy[k, 1], inf, mesh.triangles[within[k], 0]
        for corner in range(3):
            own = mesh.triangles[within[k], corner]
            for link in range(mesh.first[own], mesh.first[own + 1]):
                for option in (mesh.to[link], _after(posts, g, mesh.to[link])):
                    to_x, to_y = _place(vertices, posts, g, option)
                    length = sqrt((to_x - x) ** 2 + (to_y - y) ** 2)
                    length += posts.cost[g, option] if option < len(vertices) else 0.0
                    if length < best and clear(walls, x, y, to_x, to_y):
                        best, bend = length, option
        bends[k] = _furthest(vertices, walls, posts, g, bend, x, y)
    return bends


@kernel
def _routes(
    vertices: Floats,
    aims: _Outlines,
    posts: _Posts,
    xy: Floats,
    goal: Ints,
    bends: Ints,
    reach: float,
) -> tuple[Floats, Ints, Ints]:
    stops = [(0.0, 0.0, -1) for _ in range(0)]
    first = np.zeros(len(xy) + 1, np.int64)
    for k, g in enumerate(goal):
        x, y, bend, gone = xy[k, 0], xy[k, 1], bends[k], 0.0
        stops.append((x, y, -1))
        if bend == _STRAIGHT:
            x, y, _ = _nearest(aims, g, x, y)
            stops.append((x, y, _STRAIGHT))
        while bend != _STRAIGHT and (gone < reach or len(stops) < first[k] + 4):
            to_x, to_y = _place(vertices, posts, g, bend)
            stops.append((to_x, to_y, -2 - bend))
            x, y, gone = to_x, to_y, gone + sqrt((to_x - x) ** 2 + (to_y - y) ** 2)
            bend = _after(posts, g, bend) if bend < len(vertices) else _STRAIGHT
        first[k + 1] = len(stops)
    return packed(stops, first)
