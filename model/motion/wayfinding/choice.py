"""Each person's choice among the ways: the quickest as far as he can tell.

He knows the layout, but only the queues that he can see. Every few seconds he looks along his way,
and if people stand in it he weighs the other corners and exits in sight. He changes only for a
clear gain, and each change makes him slower to make another.
"""

from math import inf, sqrt
from typing import NamedTuple

import numpy as np

from ...basics.arrays import Floats, Ints, as_rows
from ...basics.kernels import inner, kernel, lean_kernel
from ...space.grid import cells_near, run
from ...space.routes import Routes
from ...space.walls import clear, nearest_inside
from ..walking.threads import share
from .goals import nearest_on
from .queues import Queues, standing
from .ways import NO_BEND, Layout, Ways, bend_at

_THINKS_EVERY = 4  # turns
_SEEN = 40.0  # the metres along a way for which queues are seen
_ROUND_THE_CORNER = 5.0  # metres beyond a corner, of which a queue at it tells
_WATCHED = 6.0  # the metres of his way that he checks for walls in the other turns
_WORTH_IT = 5.0  # the metres that a first change must save
_WARIER = 7.0  # times as much for each later one
_MOST_WEIGHED = 4  # other ways at one time


class _Minds(NamedTuple):
    """By row: the goal, the bend being made for, and how often that was changed for a queue."""

    goal: Ints
    bend: Ints
    changes: Ints


class _Outlook(NamedTuple):
    queues: Queues
    detour: float  # the metres that people will go out of their way for each one who stands in it
    turn: int


class RouteChoice:
    """Routes for the people who use one set of Ways. It remembers which way each has chosen."""

    def __init__(self, ways: Ways) -> None:
        self.ways = ways
        self.has_alternatives = bool(len(ways.layout.corners) or (ways.layout.exits > 1).any())
        self._minds = _Minds(*np.empty((3, 0), np.int64))

    def routes(
        self,
        rows: Ints,
        xy: Floats,
        goal: Ints,
        reach: float,
        queues: Queues,
        detour: float,
        turn: int,
    ) -> Routes:
        """Routes for `rows`, at least `reach` long. `xy` and `goal` are whole columns.

        One who cannot reach his goal gets a route that ends where he stands.
        """
        if added := len(xy) - len(self._minds.goal):
            self._minds = _Minds._make(np.append(it, np.full(added, -1)) for it in self._minds)
        rows, first = as_rows(rows), np.zeros(len(rows) + 1, np.int64)
        shared = (self.ways.layout, self._minds, rows, xy, goal, float(reach), first)
        share(_think, len(rows), *shared, _Outlook(queues, float(detour), turn))
        points = np.empty((np.cumsum(first, out=first)[-1], 2))
        share(_trace, len(rows), *shared, points)
        return Routes(points, np.full(len(points), -1), first)

    def follow(self, rows: Ints, leaders: Ints) -> None:
        """Let `rows` be of the same mind as their leaders."""
        if len(rows) and max(rows.max(), leaders.max()) < len(self._minds.goal):
            for column in self._minds:
                column[rows] = column[leaders]


@kernel
def _think(
    start: int,
    stop: int,
    layout: Layout,
    minds: _Minds,
    rows: Ints,
    xy: Floats,
    goal: Ints,
    reach: float,
    sizes: Ints,
    outlook: _Outlook,
) -> None:
    """Bring the minds of `rows[start:stop]` up to date, and note the points in each one's route."""
    options, nowhere = np.empty((len(layout.corners) + len(layout.targets.segments), 2)), xy[:0]
    for k in range(start, stop):
        row = rows[k]
        x, y, g = xy[row, 0], xy[row, 1], goal[row]
        if minds.goal[row] != g:
            minds.goal[row], minds.bend[row], minds.changes[row] = g, NO_BEND, 0
        thinks = (row + outlook.turn) % _THINKS_EVERY == 0
        bend = _keep_on(layout, g, minds.bend[row], x, y, inf if thinks else _WATCHED)
        if bend == NO_BEND:
            x, y = nearest_inside(layout.edge, x, y)
            bend = _keep_on(layout, g, minds.bend[row], x, y, inf)
        limit, noticed = inf if bend == NO_BEND else 0.0, layout.near
        if bend != NO_BEND and thinks and (len(layout.corners) or layout.exits[g] > 1):
            gain = (
                _delay(layout, outlook, g, bend, x, y) - _WORTH_IT * _WARIER ** minds.changes[row]
            )
            limit = _length(layout, g, bend, x, y) + gain if gain > 0.0 else 0.0
        while limit > 0.0:
            count = _list_options(layout, g, x, y, noticed, limit, options)
            other = _quickest(layout, outlook, g, x, y, limit, options[:count])
            if other != NO_BEND:
                bend, minds.changes[row] = other, minds.changes[row] + (bend != NO_BEND)
            noticed *= 4
            limit = inf if bend == NO_BEND and noticed < 4 * _extent(layout) else 0.0
        minds.bend[row], sizes[k + 1] = bend, _trace_one(layout, g, bend, x, y, reach, nowhere)


@lean_kernel
def _trace(
    start: int,
    stop: int,
    layout: Layout,
    minds: _Minds,
    rows: Ints,
    xy: Floats,
    goal: Ints,
    reach: float,
    first: Ints,
    points: Floats,
) -> None:
    for k in range(start, stop):
        row, own = rows[k], points[first[k] : first[k + 1]]
        _trace_one(layout, goal[row], minds.bend[row], xy[row, 0], xy[row, 1], reach, own)


@inner
def _trace_one(
    layout: Layout, g: int, bend: int, x: float, y: float, reach: float, points: Floats
) -> int:
    """Write as much of a route as fits into `points`, and return how many it has.

    `reach` is counted from the first bend, so that the motion sees which way the route turns there.
    """
    count, gone = 0, 0.0
    while True:
        if count < len(points):
            points[count, 0], points[count, 1] = x, y
        count += 1
        if bend == NO_BEND or gone >= reach:
            return count
        to_x, to_y = _place(layout, bend, x, y)
        gone += sqrt((to_x - x) ** 2 + (to_y - y) ** 2) * (count > 1)
        x, y, bend = to_x, to_y, layout.onward[g, bend] if bend >= 0 else NO_BEND


@inner
def _place(layout: Layout, bend: int, x: float, y: float) -> tuple[float, float]:
    """Where a bend is, for one who comes from (x, y)."""
    if bend >= 0:
        return layout.corners[bend >> 1, 0], layout.corners[bend >> 1, 1]
    return nearest_on(layout.targets.segments, -2 - bend, x, y)


@inner
def _length(layout: Layout, g: int, bend: int, x: float, y: float) -> float:
    to_x, to_y = _place(layout, bend, x, y)
    return sqrt((to_x - x) ** 2 + (to_y - y) ** 2) + (layout.cost[g, bend] if bend >= 0 else 0.0)


@inner
def _extent(layout: Layout) -> float:
    return layout.walls.cell * (layout.walls.columns + layout.walls.rows) + _SEEN


@inner
def _taut(bend: int, in_x: float, in_y: float, out_x: float, out_y: float) -> bool:
    """Whether a way with those two legs turns round the corner, and not away from it."""
    left = in_x * out_y - in_y * out_x
    return in_x * out_x + in_y * out_y > 0.0 and (left > 0.0 if bend & 1 else left < 0.0)


@inner
def _keep_on(layout: Layout, g: int, bend: int, x: float, y: float, watched: float) -> int:
    """The first bend from `bend` on that is yet to be rounded, unless a wall hides it."""
    if bend == NO_BEND or not len(layout.corners):
        return bend
    to_x, to_y = _place(layout, bend, x, y)
    while bend >= 0:
        next_x, next_y = _place(layout, layout.onward[g, bend], x, y)
        if _taut(bend, to_x - x, to_y - y, next_x - to_x, next_y - to_y):
            break
        if not clear(layout.walls, x, y, next_x, next_y):
            break
        bend, to_x, to_y = layout.onward[g, bend], next_x, next_y
    share = min(watched / (abs(to_x - x) + abs(to_y - y) + 1e-9), 1.0)
    seen = clear(layout.walls, x, y, x + (to_x - x) * share, y + (to_y - y) * share)
    return bend if seen else NO_BEND


@inner
def _delay(layout: Layout, outlook: _Outlook, g: int, bend: int, x: float, y: float) -> float:
    """The detour that the queues along a way are worth, as far as they are seen from (x, y)."""
    ax, ay, gone, beyond, people = x, y, 0.0, 0.0, 0.0
    while bend != NO_BEND and gone < _SEEN and beyond < _ROUND_THE_CORNER:
        bx, by = _place(layout, bend, ax, ay)
        length, most = sqrt((bx - ax) ** 2 + (by - ay) ** 2), _SEEN - gone
        if gone and (beyond or not clear(layout.walls, x, y, bx, by)):
            most, beyond = min(most, _ROUND_THE_CORNER - beyond), beyond + length
        people += standing(outlook.queues, ax, ay, bx, by, most)
        ax, ay, gone, bend = bx, by, gone + length, layout.onward[g, bend] if bend >= 0 else NO_BEND
    return people * outlook.detour


@inner
def _list_options(
    layout: Layout, g: int, x: float, y: float, noticed: float, limit: float, options: Floats
) -> int:
    """List the length and first bend of each way under `limit`, whether or not it is in sight."""
    count, corners = 0, layout.corners
    for edge in range(layout.targets.first[g], layout.targets.first[g + 1]):
        options[count, 0], options[count, 1] = _length(layout, g, -2 - edge, x, y), -2 - edge
        count += options[count, 0] < limit
    left, right, low, high = cells_near(layout.grid, x, y, noticed)
    for line in range(low, high):
        start, stop = run(layout.grid, line, left, right)
        for c in layout.grid.rows[start:stop]:
            bend = bend_at(corners, c, corners[c, 0] - x, corners[c, 1] - y)
            if bend != NO_BEND and count < len(options):
                options[count, 0], options[count, 1] = _length(layout, g, bend, x, y), bend
                count += options[count, 0] < limit
    return count


@inner
def _quickest(
    layout: Layout, outlook: _Outlook, g: int, x: float, y: float, limit: float, options: Floats
) -> int:
    """The first bend of the quickest way in sight that is under `limit` with its queues."""
    best, weighed = NO_BEND, 0
    while len(options) and weighed < _MOST_WEIGHED:
        k = 0
        for other in range(len(options)):
            k = other if options[other, 0] < options[k, 0] else k
        length, bend, options[k, 0] = options[k, 0], int(options[k, 1]), inf
        if length >= limit:
            break
        to_x, to_y = _place(layout, bend, x, y)
        if bend >= 0 and limit < inf:
            next_x, next_y = _place(layout, layout.onward[g, bend], to_x, to_y)
            if not _taut(bend, to_x - x, to_y - y, next_x - to_x, next_y - to_y):
                continue
        if clear(layout.walls, x, y, to_x, to_y):
            length, weighed = length + _delay(layout, outlook, g, bend, x, y), weighed + 1
            if length < limit:
                best, limit = bend, length
    return best
