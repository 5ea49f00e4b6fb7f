"""The neighbour grid, whose cost follows the number of points and not the size of the town."""

from math import inf
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..basics.arrays import Floats, Ints
from ..basics.kernels import inner, kernel, lean_kernel

_SLICES = 3  # columns are this much narrower than lines are tall: a run of them costs no more


class Grid(NamedTuple):
    """Figures sorted by cell: cell c holds `rows[first[c]:first[c + 1]]`.

    Over a sparse town, distant lines of cells share their place in the table (`wrap` masks the
    offset), so a cell may also hold far-off figures. Sixteen lines in a row never do.
    """

    x0: float
    y0: float
    per_unit: float
    columns: int
    lines: int
    wrap: int
    first: NDArray[np.int32]
    rows: Ints


@kernel
def grid_of(xy: Floats, rows: Ints, tall: float) -> Grid:
    """Sort those rows into lines of cells at least that tall."""
    x0, y0, x1, y1 = (inf, inf, -inf, -inf) if len(rows) else (0.0, 0.0, 0.0, 0.0)
    for row in rows:
        x0, x1 = min(x0, xy[row, 0]), max(x1, xy[row, 0])
        y0, y1 = min(y0, xy[row, 1]), max(y1, xy[row, 1])
    per_unit = 1.0 / max(tall, (x1 - x0) / 8192, (y1 - y0) / 2**30)
    columns, lines = (int((x1 - x0) * per_unit * _SLICES) + 1) | 1, int((y1 - y0) * per_unit) + 1
    size = 1
    while size < max(4 * len(rows), 16 * columns):
        size *= 2
    first = np.zeros(min(size, columns * lines) + columns + 2, np.int32)
    cells, ordered = np.empty(len(rows), np.int32), np.empty(len(rows), np.int64)
    for k, row in enumerate(rows):
        line = int((xy[row, 1] - y0) * per_unit)
        cells[k] = (line * columns & size - 1) + int((xy[row, 0] - x0) * per_unit * _SLICES)
        first[cells[k] + 2] += 1
    for c in range(1, len(first)):
        first[c] += first[c - 1]
    for k, row in enumerate(rows):
        ordered[first[cells[k] + 1]] = row
        first[cells[k] + 1] += 1
    return Grid(x0, y0, per_unit, columns, lines, size - 1, first, ordered)


@inner
def cells_near(grid: Grid, x: float, y: float, reach: float) -> tuple[int, int, int, int]:
    """The range of columns, then of lines, that are within `reach` of a point."""
    left, right = span(x - grid.x0, reach, grid.per_unit * _SLICES, grid.columns)
    low, high = span(y - grid.y0, reach, grid.per_unit, grid.lines)
    return left, right, low, high


@inner
def span(offset: float, reach: float, per_unit: float, count: int) -> tuple[int, int]:
    """The range of cells along one axis that are within `reach` of `offset`."""
    low = min(max((offset - reach) * per_unit, 0.0), float(count))
    return int(low), int(min(max((offset + reach) * per_unit + 1.0, low), float(count)))


@inner
def run(grid: Grid, line: int, left: int, right: int) -> tuple[int, int]:
    """The range of `grid.rows` that those columns of one line of cells hold."""
    start = line * grid.columns & grid.wrap
    return grid.first[start + left], grid.first[start + right]


def spaced(tries: Floats, taken: Floats, gaps: Floats, wanted: int) -> Ints:
    """The first `wanted` of `tries` that are a gap from those `taken` and from each other.

    The `gaps` shrink, and each is tried only if too few fit with the one before.
    """
    grid, nearest = grid_of(tries, np.arange(len(tries)), gaps[0]), np.full(len(tries), inf)
    picked = np.empty(min(wanted, len(tries)), np.int64)
    return picked[: _pick(grid, tries, taken, gaps, nearest, picked)]


@lean_kernel
def _pick(
    grid: Grid, tries: Floats, taken: Floats, gaps: Floats, nearest: Floats, picked: Ints
) -> int:
    count = 0
    for k in range(len(taken)):
        _crowd_out(grid, tries, nearest, taken[k, 0], taken[k, 1], gaps[0])
    for gap in gaps:
        for k in range(len(tries)):
            if count < len(picked) and nearest[k] >= gap * gap:
                _crowd_out(grid, tries, nearest, tries[k, 0], tries[k, 1], gap)
                picked[count], count = k, count + 1
    return count


@inner
def _crowd_out(grid: Grid, xy: Floats, nearest: Floats, x: float, y: float, gap: float) -> None:
    """Bring `nearest`, a squared distance, up to date for the points within `gap` of a new one."""
    left, right, low, high = cells_near(grid, x, y, gap)
    for line in range(low, high):
        start, stop = run(grid, line, left, right)
        for k in grid.rows[start:stop]:
            nearest[k] = min(nearest[k], (xy[k, 0] - x) ** 2 + (xy[k, 1] - y) ** 2)
