"""Who is near whom, and who stands in between, by the neighbour grid."""

from math import atan2, sqrt
from typing import Any, NamedTuple

import numpy as np

from ..basics.arrays import Floats, Ints, Point, as_points
from ..basics.errors import InputError
from ..basics.kernels import inner, kernel, lean_kernel
from ..space.bases import spine_gap
from ..space.grid import Grid, cells_near, grid_of, run

_CELL = 3.0  # in the scenario's unit; about the reach of most rules
_MOST_TABULATED = 5_000_000
_NOBODY = np.full(1, -1)


class Near(NamedTuple):
    """For query i, `rows[first[i]:first[i + 1]]` are within reach, nearest first, that far off."""

    first: Ints
    rows: Ints
    distances: Floats


class Neighbours:
    """Answers questions about the figures on the table as they stand now.

    Rules write to the columns directly, so each question first compares them with a copy. While
    `trusted`, only the rows in `lent` can have changed unannounced. Once many figures have asked
    about one radius, the answers for all are tabulated in one call.
    """

    def __init__(self, figures: Any) -> None:
        self._figures = figures
        self.trusted = False
        self.lent: list[int] = []
        self._grid: Grid | None = None

    def forget(self) -> None:
        """Something has moved, come or gone."""
        self._grid = None

    def grid(self) -> Grid:
        """The figures on the table, sorted by cell."""
        if self._grid and self.trusted and not self.lent:
            return self._grid
        figures, xy = self._figures, self._figures.xy
        if self._grid and self.trusted:
            same = all(xy[row].tobytes() == self._xy[16 * row : 16 * row + 16] for row in self.lent)
        else:
            same = bool(self._grid) and (xy.tobytes(), figures.state.tobytes()) == self._both
        self.lent.clear()
        if not (same and self._grid):
            self._xy: bytes = xy.tobytes()
            self._both: tuple[bytes, bytes] = self._xy, figures.state.tobytes()
            self._grid = grid_of(xy, np.flatnonzero(figures.present), _CELL)
            self._asked: dict[float, int] = {}
            self._tables: dict[float, tuple[list[int], Near, list[Any]]] = {}
            self._widest = 0.0
        return self._grid

    def around(self, points: Floats, radius: float, leave_out: Ints) -> Near:
        """Those within `radius` of each point, but for one row apiece (-1 for none)."""
        if not radius >= 0:
            raise InputError(f"a radius is 0 or more, not {radius!r:.60}.")
        return Near(*_around(self.grid(), self._figures.xy, points, float(radius), leave_out))

    def of_point(self, point: Any, radius: float) -> Near:
        """Those within `radius` of one point."""
        return self.around(as_points(point), radius, _NOBODY)

    def of(self, row: int, radius: float) -> tuple[Near, list[Any], int, int]:
        """A figure's neighbours: a stretch of some Near, and the same stretch of their agents."""
        self.grid()
        if table := self._tables.get(radius):
            return table[1], table[2], table[0][row], table[0][row + 1]
        figures, count = self._figures, len(self._figures)
        near = self.around(figures.xy[row : row + 1], radius, np.array([row]))
        asked = self._asked[radius] = self._asked.get(radius, 0) + 1
        if asked > 16 + count // 32 and len(near.rows) * count < _MOST_TABULATED // 4:
            self._tabulate(radius)
        agents = figures.agents
        return near, [agents[other] for other in near.rows.tolist()], 0, len(near.rows)

    def _tabulate(self, radius: float) -> None:
        figures, count = self._figures, len(self._figures)
        sample = np.arange(0, count, count // 64 + 1)
        usual = len(self.around(figures.xy[sample], radius, sample).rows) / len(sample)
        if usual * count > _MOST_TABULATED:
            self._asked[radius] = -count
            return
        near = self.around(figures.xy, radius, np.arange(count))
        agents = np.fromiter(figures.agents, object, count)
        self._tables[radius] = near.first.tolist(), near, agents[near.rows].tolist()

    def between(self, start: Point, end: Point, ends: tuple[int, int]) -> int:
        """How many bases the line from `start` to `end` passes through, leaving out rows `ends`."""
        f, grid = self._figures, self.grid()
        self._widest = self._widest or float((f.radius + f.half_length).max(initial=0.0))
        bases = (f.xy, f.radius, f.half_length, f.heading)
        return _between(grid, *bases, self._widest, *start, *end, *ends)


@inner
def _on_line(grid: Grid, y: float, line: int) -> bool:
    """Distant lines of cells can share their place in the grid."""
    return int((y - grid.y0) * grid.per_unit) == line


@kernel
def _around(
    grid: Grid, xy: Floats, points: Floats, radius: float, leave_out: Ints
) -> tuple[Ints, Ints, Floats]:
    first, count = np.zeros(len(points) + 1, np.int64), 0
    rows, far = np.empty(16 * len(points) + 64, np.int64), np.empty(16 * len(points) + 64)
    for i in range(len(points)):
        left, right, low, high = cells_near(grid, points[i, 0], points[i, 1], radius)
        most = count
        for line in range(low, high):
            start, stop = run(grid, line, left, right)
            most += stop - start
        if most > len(rows):
            rows = np.concatenate((rows, np.empty(most, np.int64)))
            far = np.concatenate((far, np.empty(most)))
        count = _gather(
            grid, xy, points[i, 0], points[i, 1], radius, leave_out[i], rows, far, count
        )
        _sort(rows, far, first[i], count)
        first[i + 1] = count
    return first, rows[:count], far[:count]


@inner
def _gather(
    grid: Grid,
    xy: Floats,
    x: float,
    y: float,
    radius: float,
    leave_out: int,
    rows: Ints,
    far: Floats,
    count: int,
) -> int:
    left, right, low, high = cells_near(grid, x, y, radius)
    for line in range(low, high):
        start, stop = run(grid, line, left, right)
        for k in range(start, stop):
            row = grid.rows[k]
            distance = sqrt((xy[row, 0] - x) ** 2 + (xy[row, 1] - y) ** 2)
            if distance <= radius and row != leave_out and _on_line(grid, xy[row, 1], line):
                rows[count], far[count] = row, distance
                count += 1
    return count


@inner
def _sort(rows: Ints, far: Floats, start: int, stop: int) -> None:
    """Shellsort by distance and then by row, which suits both short and long lists."""
    gap = 1
    while 9 * gap < stop - start:
        gap = 3 * gap + 1
    while gap:
        for k in range(start + gap, stop):
            row, distance, j = rows[k], far[k], k
            while j - gap >= start and (far[j - gap], rows[j - gap]) > (distance, row):
                rows[j], far[j], j = rows[j - gap], far[j - gap], j - gap
            rows[j], far[j] = row, distance
        gap //= 3


@lean_kernel
def _between(
    grid: Grid,
    xy: Floats,
    radius: Floats,
    half_length: Floats,
    heading: Floats,
    widest: float,
    ax: float,
    ay: float,
    bx: float,
    by: float,
    one: int,
    other: int,
) -> int:
    x, y, dx, dy, count = (ax + bx) / 2, (ay + by) / 2, bx - ax, by - ay, 0
    half, bearing = sqrt(dx * dx + dy * dy) / 2, atan2(dy, dx)
    left, right, _, _ = cells_near(grid, x, y, abs(dx) / 2 + widest)
    _, _, low, high = cells_near(grid, x, y, abs(dy) / 2 + widest)
    for line in range(low, high):
        start, stop = run(grid, line, left, right)
        for row in grid.rows[start:stop]:
            px, py = xy[row, 0] - x, xy[row, 1] - y
            if (
                abs(dx * py - dy * px) <= 2 * half * (radius[row] + half_length[row])
                and row != one
                and row != other
                and _on_line(grid, xy[row, 1], line)
            ):
                gap = spine_gap(px, py, bearing, half, heading[row], half_length[row])
                count += gap < radius[row]
    return count
