"""Goal areas: where a body counts as there, and where in them it aims."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import shapely

from ...basics.arrays import Floats, Ints
from ...basics.kernels import inner, kernel
from ...space.shapes import tidy_polygons
from ...space.terrain import Terrain
from ...space.walls import walls_of

_DEEP = 0.05  # metres between a body and the wall, with its centre in a goal that it can enter
_TOUCH = 0.1  # metres between a body and a goal that it cannot
_ROUNDING = 0.01  # metres by which a goal that is drawn against the outside of a wall may miss it
_DEPTHS = (0.2, 0.01)  # how far into a goal people aim, if it is deep enough


class Outlines(NamedTuple):
    """Area g has the edges `segments[first[g]:first[g + 1]]` and the bounds `boxes[g]`."""

    segments: Floats
    first: Ints
    boxes: Floats


def outlines(areas: Sequence[Any]) -> Outlines:
    edges = [walls_of(shapely.MultiPolygon(tidy_polygons(area))).segments for area in areas]
    return Outlines(np.vstack(edges), np.cumsum([0, *map(len, edges)]), shapely.bounds(areas))


def zone_of(goal: Any, terrain: Terrain, radius: float) -> Any:
    """Where a centre has reached `goal`: inside it, or beside a part that lies along a wall."""
    walkable, roomy = terrain.walkable, terrain.ground(radius + _DEEP).area
    given = shapely.get_parts(goal)
    outside = shapely.dwithin(given, walkable, _ROUNDING) & (shapely.area(given & walkable) == 0)
    parts = [*tidy_polygons(goal & walkable), *given[outside]]
    zones = []
    for part in parts:
        if (part & roomy).area > 0:
            zones.append(part)
        else:
            beside = tidy_polygons(part.buffer(radius + _TOUCH, quad_segs=2) & walkable)
            gaps = shapely.distance(beside, part)  # what lies behind a thin wall is further off
            zones += [it for it, gap in zip(beside, gaps, strict=True) if gap < min(gaps) + 1e-6]
    return shapely.union_all(zones)


def target_of(zone: Any, floor: Any) -> Any:
    """The part of a zone that people aim at."""
    targets = []
    for piece in tidy_polygons(zone & floor):
        inner = [piece & zone.buffer(-depth, join_style="mitre") for depth in _DEPTHS]
        targets += tidy_polygons(next((it for it in inner if it.area > 0), piece))
    return shapely.MultiPolygon(targets)


@inner
def nearest_on(segments: Floats, s: int, x: float, y: float) -> tuple[float, float]:
    """The nearest point of segment s."""
    ax, ay = segments[s, 0], segments[s, 1]
    dx, dy = segments[s, 2] - ax, segments[s, 3] - ay
    t = min(max(((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy), 0.0), 1.0)
    return ax + t * dx, ay + t * dy


@kernel
def within(zones: Outlines, xy: Floats, goal: Ints) -> Ints:
    """The rows that are in the zone that `goal` names for them. A negative one names none."""
    found, count, boxes = np.empty(len(goal), np.int64), 0, zones.boxes
    for row, g in enumerate(goal):
        x, y, k = xy[row, 0], xy[row, 1], max(g, 0)
        gap = max(boxes[k, 0] - x, x - boxes[k, 2], boxes[k, 1] - y, y - boxes[k, 3])
        if gap <= 0.0 and g >= 0:
            found[count] = row
            count += _covers(zones.segments[zones.first[g] : zones.first[g + 1]], x, y)
    return found[:count]


@inner
def _covers(edges: Floats, x: float, y: float) -> bool:
    inside = False
    for s in range(len(edges)):
        ax, ay, bx, by = edges[s, 0], edges[s, 1], edges[s, 2], edges[s, 3]
        if (ay > y) != (by > y) and x < ax + (y - ay) / (by - ay) * (bx - ax):
            inside = not inside
        near_x, near_y = nearest_on(edges, s, x, y)
        if abs(near_x - x) + abs(near_y - y) < 1e-3:
            return True
    return inside
