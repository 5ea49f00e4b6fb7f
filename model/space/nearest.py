"""What lies near each of many points, found through the neighbour grid."""

import numpy as np

from ..basics.arrays import Floats, Ints
from ..basics.kernels import kernel
from .grid import cells_near, grid_of, run


@kernel
def nearest_within(points: Floats, sources: Floats, reach: float) -> tuple[Ints, Ints]:
    """The points that are within `reach` of a source, and the nearest source to each."""
    grid = grid_of(sources, np.arange(len(sources)), max(reach, 1e-6))
    nearest = np.full(len(points), -1)
    for i in range(len(points)):
        x, y, best = points[i, 0], points[i, 1], reach * reach
        left, right, low, high = cells_near(grid, x, y, reach)
        for line in range(low, high):
            start, stop = run(grid, line, left, right)
            for source in grid.rows[start:stop]:
                square = (sources[source, 0] - x) ** 2 + (sources[source, 1] - y) ** 2
                if square <= best:
                    best, nearest[i] = square, source
    caught = np.flatnonzero(nearest >= 0)
    return caught, nearest[caught]


@kernel
def count_within(points: Floats, sources: Floats, reach: float) -> Ints:
    """How many sources are within `reach` of each point."""
    grid = grid_of(sources, np.arange(len(sources)), max(reach, 1e-6))
    counts = np.zeros(len(points), np.int64)
    for i in range(len(points)):
        x, y = points[i, 0], points[i, 1]
        left, right, low, high = cells_near(grid, x, y, reach)
        for line in range(low, high):
            start, stop = run(grid, line, left, right)
            for source in grid.rows[start:stop]:
                square = (sources[source, 0] - x) ** 2 + (sources[source, 1] - y) ** 2
                counts[i] += square <= reach * reach
    return counts
