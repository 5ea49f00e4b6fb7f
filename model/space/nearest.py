"""What lies near each of many points, found through the neighbour grid."""

import numpy as np

from ..basics.arrays import Floats, Ints, as_points
from ..basics.kernels import lean_kernel
from .grid import Grid, cells_near, grid_of, run


def nearest_within(points: Floats, sources: Floats, reach: float) -> tuple[Ints, Ints]:
    """The points that are within `reach` of a source, and the nearest source to each."""
    nearest, _ = _around(points, sources, reach)
    caught = np.flatnonzero(nearest >= 0)
    return caught, nearest[caught]


def count_within(points: Floats, sources: Floats, reach: float) -> Ints:
    """How many sources are within `reach` of each point."""
    return _around(points, sources, reach)[1]


def _around(points: Floats, sources: Floats, reach: float) -> tuple[Ints, Ints]:
    grid = grid_of(sources := as_points(sources), np.arange(len(sources)), max(float(reach), 1e-6))
    nearest, counts = np.empty((2, len(points)), np.int64)
    _search(grid, as_points(points), sources, float(reach), nearest, counts)
    return nearest, counts


@lean_kernel
def _search(
    grid: Grid, points: Floats, sources: Floats, reach: float, nearest: Ints, counts: Ints
) -> None:
    for i in range(len(points)):
        x, y, best, found, count = points[i, 0], points[i, 1], reach * reach, -1, 0
        left, right, low, high = cells_near(grid, x, y, reach)
        for line in range(low, high):
            start, stop = run(grid, line, left, right)
            for source in grid.rows[start:stop]:
                square = (sources[source, 0] - x) ** 2 + (sources[source, 1] - y) ** 2
                count += square <= reach * reach
                if square <= best:
                    best, found = square, source
        nearest[i], counts[i] = found, count
