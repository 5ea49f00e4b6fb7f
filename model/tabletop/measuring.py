"""The tape measure: distances from several figures, the table's edges, and the compass."""

from math import cos, inf, sin, sqrt, tau

import numpy as np

from ..basics.arrays import Floats, Ints, Point
from ..basics.kernels import kernel
from ..space.terrain import Terrain

SLACK = 1e-9
"""Added to a range, so that a distance of exactly that much is within it."""

COMPASS = np.array([(cos(k * tau / 8), sin(k * tau / 8)) for k in range(8)])
_WAYS = ("east", "north-east", "north", "north-west", "west", "south-west", "south", "south-east")


def compass(centre: Point, reach: float, from_north: bool = False) -> list[tuple[str, Point]]:
    """Eight named points round `centre`: anticlockwise from east, or clockwise from north."""
    (x, y), steps = centre, (COMPASS[:, ::-1] if from_north else COMPASS).tolist()
    ways = _WAYS[2::-1] + _WAYS[:2:-1] if from_north else _WAYS
    return [(ways[k], (x + reach * dx, y + reach * dy)) for k, (dx, dy) in enumerate(steps)]


def on_table(terrain: Terrain, point: Point) -> bool:
    """Whether a point is within the table's edges."""
    x0, y0, x1, y1 = terrain.bounds
    return x0 <= point[0] <= x1 and y0 <= point[1] <= y1


def clamp(terrain: Terrain, point: Point) -> Point:
    """The nearest point of the table."""
    (x0, y0, x1, y1), (x, y) = terrain.bounds, point
    return x0 if x < x0 else x1 if x > x1 else x, y0 if y < y0 else y1 if y > y1 else y


@kernel
def to_figures(xy: Floats, rows: Ints, others: Ints) -> tuple[float, int]:
    """The least distance from any of `rows` to any of `others`, and which of the others that is."""
    least, nearest = inf, -1
    for i in rows:
        for j in others:
            squared = (xy[i, 0] - xy[j, 0]) ** 2 + (xy[i, 1] - xy[j, 1]) ** 2
            if squared < least:
                least, nearest = squared, j
    return sqrt(least), nearest


@kernel
def to_sides(xy: Floats, rows: Ints, sides: Floats) -> tuple[float, int, float, float]:
    """The least distance from any of `rows` to any segment, that row, and the x and y reached."""
    least, nearest, x, y = inf, -1, 0.0, 0.0
    for i in rows:
        for s in range(len(sides)):
            dx, dy = sides[s, 2] - sides[s, 0], sides[s, 3] - sides[s, 1]
            px, py = xy[i, 0] - sides[s, 0], xy[i, 1] - sides[s, 1]
            t = min(max((px * dx + py * dy) / (dx * dx + dy * dy + 1e-18), 0.0), 1.0)
            squared = (px - t * dx) ** 2 + (py - t * dy) ** 2
            if squared < least:
                least, nearest, x, y = squared, i, sides[s, 0] + t * dx, sides[s, 1] + t * dy
    return sqrt(least), nearest, x, y
