"""Line segments in a grid, for quick questions about what a line hits and what is near.

The neighbour grid holds a point in one cell. A segment is listed in every cell that it crosses.
"""

from math import inf, sqrt
from typing import Any, NamedTuple

import numpy as np
import shapely

from ..basics.arrays import Floats, Ints
from ..basics.kernels import inner, kernel, lean_kernel

NUDGE = 1e-5
"""How far inside an area a point is put when it would lie on the boundary."""


class Walls(NamedTuple):
    """Segments (x0, y0, x1, y1), inside to the left. Cell c has `items[first[c]:first[c+1]]`."""

    segments: Floats
    x0: float
    y0: float
    cell: float
    columns: int
    rows: int
    first: Ints
    items: Ints


WallFields = tuple[Floats, float, float, float, int, int, Ints, Ints]
"""Walls as a plain tuple. Numba reads the names of a named one at every call, which for a small
kernel takes longer than the work."""


def rings_of(area: Any) -> tuple[Floats, Ints]:
    """The vertices of every ring, closed and with the inside on the left, and each one's ring."""
    rings = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(area)))
    xy, ring = shapely.get_coordinates(shapely.remove_repeated_points(rings), return_index=True)
    return xy, ring


def walls_of(area: Any) -> Walls:
    """The boundary of a polygon, a multipolygon or an array of them."""
    return walls_round(*rings_of(area))


def walls_round(xy: Floats, ring: Ints) -> Walls:
    """The same from what `rings_of` gives."""
    return walls_along(np.concatenate([xy[:-1], xy[1:]], axis=1)[ring[:-1] == ring[1:]])


def walls_along(segments: Floats) -> Walls:
    """The same from the sides of closed shapes."""
    x, y = segments[:, 0], segments[:, 1]
    low, high = ((x.min(), y.min()), (x.max(), y.max())) if len(x) else ((0, 0), (1, 1))
    width, height = float(high[0] - low[0]), float(high[1] - low[1])
    cell = max(sqrt(width * height / (len(segments) + 1)), max(width, height) / 2048, 1e-3)
    shape = (float(low[0]), float(low[1]), cell, int(width / cell) + 1, int(height / cell) + 1)
    nothing = np.empty(0, np.int64)
    return Walls(segments, *shape, *_fill(Walls(segments, *shape, nothing, nothing)))


@inner
def _index(offset: float, cell: float, count: int) -> int:
    return int(min(max(offset * (1 / cell), 0.0), count - 1.0))


@inner
def _rows(w: Walls, ay: float, by: float) -> tuple[int, int]:
    low, high = min(ay, by) - w.y0 - NUDGE, max(ay, by) - w.y0 + NUDGE
    return _index(low, w.cell, w.rows), _index(high, w.cell, w.rows) + 1


@inner
def _cells(w: Walls, row: int, ax: float, ay: float, bx: float, by: float) -> tuple[int, int]:
    """The run of cells that a line touches in one row of the grid."""
    xa, xb = ax, bx
    if abs(by - ay) > NUDGE:
        bottom, per_rise = w.y0 + row * w.cell - NUDGE, 1 / (by - ay)
        xa = ax + (bx - ax) * min(max((bottom - ay) * per_rise, 0.0), 1.0)
        xb = ax + (bx - ax) * min(max((bottom + w.cell + 2 * NUDGE - ay) * per_rise, 0.0), 1.0)
    left = _index(min(xa, xb) - w.x0 - NUDGE, w.cell, w.columns)
    right = _index(max(xa, xb) - w.x0 + NUDGE, w.cell, w.columns)
    return row * w.columns + left, row * w.columns + right + 1


@kernel
def _fill(w: Walls) -> tuple[Ints, Ints]:
    first = np.zeros(w.columns * w.rows + 2, np.int64)
    items = np.empty(0, np.int64)
    for counting in (True, False):
        for s in range(len(w.segments)):
            ax, ay, bx, by = w.segments[s, 0], w.segments[s, 1], w.segments[s, 2], w.segments[s, 3]
            low, high = _rows(w, ay, by)
            for row in range(low, high):
                left, right = _cells(w, row, ax, ay, bx, by)
                for cell in range(left, right):
                    if counting:
                        first[cell + 2] += 1
                    else:
                        items[first[cell + 1]] = s
                        first[cell + 1] += 1
        if counting:
            for cell in range(1, len(first)):
                first[cell] += first[cell - 1]
            items = np.empty(first[-1], np.int64)
    return first, items


@lean_kernel
def hit(w: Walls, ax: float, ay: float, bx: float, by: float, enough: float) -> float:
    """How far along a→b (0 to 1) the first wall is, or infinity. Any hit under `enough` will do."""
    best, dx, dy = inf, bx - ax, by - ay
    low, high = _rows(w, ay, by)
    for k in range(high - low):
        left, right = _cells(w, low + k if dy > 0.0 else high - 1 - k, ax, ay, bx, by)
        for item in range(w.first[left], w.first[right]):
            s = w.items[item]
            px, py = w.segments[s, 0] - ax, w.segments[s, 1] - ay
            qx, qy = w.segments[s, 2] - ax, w.segments[s, 3] - ay
            side_p, side_q = dx * py - dy * px, dx * qy - dy * qx
            t = (px * qy - py * qx) / (side_q - side_p)
            if (side_p * side_q <= 0.0) & (t >= 0.0) & (t <= 1.0) & (t < best):
                best = t
                if best < enough:
                    return float(best)
    return best


@lean_kernel
def clear(w: Walls, ax: float, ay: float, bx: float, by: float) -> bool:
    """Whether a→b meets no wall."""
    return hit(w, ax, ay, bx, by, inf) == inf


@lean_kernel
def inside(w: Walls, x: float, y: float) -> bool:
    """Whether a point is in the area, going by which way the next wall to its right faces."""
    nearest, rising = inf, False
    row = _index(y - w.y0, w.cell, w.rows)
    for column in range(_index(x - w.x0, w.cell, w.columns), w.columns):
        cell = row * w.columns + column
        for item in range(w.first[cell], w.first[cell + 1]):
            s = w.items[item]
            ax, ay, bx, by = w.segments[s, 0], w.segments[s, 1], w.segments[s, 2], w.segments[s, 3]
            level = y + 1.7e-7  # off the round numbers at which vertices usually lie
            if (ay > level) != (by > level):
                crossing = ax + (level - ay) / (by - ay) * (bx - ax)
                if x <= crossing < nearest:
                    nearest, rising = crossing, by > ay
        if nearest <= w.x0 + (column + 1) * w.cell:
            break
    return rising


@lean_kernel
def nearest_inside(w: Walls, x: float, y: float) -> tuple[float, float]:
    """The point itself if it is well inside the area, otherwise the nearest point that is."""
    if inside(w, x, y) and clear(w, x - NUDGE / 4, y - NUDGE / 5, x + NUDGE / 4, y + NUDGE / 5):
        return x, y
    best, best_x, best_y, reach = inf, x, y, w.cell
    while len(w.segments):
        low, high = _rows(w, y - reach, y + reach)
        for row in range(low, high):
            left, right = _cells(w, row, x - reach, y, x + reach, y)
            for item in range(w.first[left], w.first[right]):
                s = w.items[item]
                ax, ay = w.segments[s, 0], w.segments[s, 1]
                dx, dy = w.segments[s, 2] - ax, w.segments[s, 3] - ay
                length = sqrt(dx * dx + dy * dy)
                margin = min(100 * NUDGE, length / 2)
                along = min(max(((x - ax) * dx + (y - ay) * dy) / length, margin), length - margin)
                px = ax + (along * dx - NUDGE * dy) / length
                py = ay + (along * dy + NUDGE * dx) / length
                gap = sqrt((px - x) ** 2 + (py - y) ** 2)
                if gap < best:
                    best, best_x, best_y = gap, px, py
        if best <= reach or not reach < inf:
            break
        reach *= 2
    return best_x, best_y
