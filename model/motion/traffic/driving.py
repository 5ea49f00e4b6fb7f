"""How fast each car drives along the road that it has claimed, in metres and seconds.

Cars follow each other by the Intelligent Driver Model (Treiber, Hennecke and Helbing, 2000), and
go no faster than lets them brake comfortably for a bend, a stop or a person.
"""

from math import cos, floor, inf, sin, sqrt
from typing import NamedTuple

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.kernels import lean_kernel
from ...space.bases import spine_gap
from .claims import BRAKING, Cars
from .lanes import STANDSTILL_GAP, Lanes, pose

ACCELERATION = 1.5
HEADWAY = 1.2
HARD_BRAKING = 7.0

_PASSING = 0.2  # the clearance that a driver wants from a person beside the car
_GIVING_WAY = 1.5  # and from one who is on a crossing
_STOP_SHORT = 1.5
_EDGING = 0.5  # the speed at which a car edges through people
_EDGE_AFTER = 6.0
_LOOKOUT = 60  # pieces
_NEAREST = 0.03
_CELL, _CELLS = 4.0, 256  # the grid wraps round, so its size is the same in any town


class Bodies(NamedTuple):
    """The columns of all figures. `crossing` says who has stepped on to a crossing.

    Driving notes who is `in_the_way` of a car, since they must not be kept waiting there.
    """

    xy: Floats
    heading: Floats
    radius: Floats
    half_length: Floats
    solid: Bools
    crossing: Bools
    in_the_way: Bools


class _Grid(NamedTuple):
    """The solid bodies of each cell as a linked list, and the widest radius among people."""

    last: Ints
    earlier: Ints
    found: Ints
    widest: float


def drive(lanes: Lanes, cars: Cars, bodies: Bodies, order: Ints, seconds: float) -> None:
    """Move the cars in `order`, and their bodies. No move takes a car on to another body."""
    lead, lead_speed = np.full(len(lanes.limit), inf), np.empty(len(lanes.limit))
    last, (earlier, found) = np.full(_CELLS**2, -1), np.empty((2, len(bodies.xy)), np.int64)
    grid = _Grid(last, earlier, found, _file_bodies(bodies, last, earlier))
    _drive(lanes, cars, bodies, grid, order, lead, lead_speed, seconds)


@lean_kernel
def _drive(
    lanes: Lanes,
    cars: Cars,
    bodies: Bodies,
    grid: _Grid,
    order: Ints,
    lead: Floats,
    lead_speed: Floats,
    seconds: float,
) -> None:
    _find_leaders(lanes, cars, order, lead, lead_speed)
    for c in order:
        speed, row, way = cars.speed[c], cars.row[c], cars.way[c]
        if speed == 0 and cars.to_go[c] <= 0:
            continue
        wanted, room, gap = _following(lanes, cars, c, lead, lead_speed, seconds)
        if room < 1e-9:
            cars.speed[c] = cars.balked[c] = 0.0
            continue
        if cars.to_go[c] > 0:
            room = min(room, cars.to_go[c])
            wanted = min(wanted, _slowing(room, 0.0, seconds))
        else:
            wanted = min(wanted, speed - BRAKING * seconds)
        careful = _slowing(_clear_run(lanes, cars, c, bodies, grid) - _STOP_SHORT, 0.0, seconds)
        cars.balked[c] = cars.balked[c] + seconds if careful < _EDGING else 0.0
        wanted = min(wanted, _EDGING if cars.balked[c] > _EDGE_AFTER else careful)
        wanted = max(wanted, speed - HARD_BRAKING * seconds, 0.0)
        move = min(wanted * seconds, room, gap / 2, cars.allowance[c])
        at, offset = cars.at[c], cars.offset[c] + move
        while offset > lanes.pieces.length[way[at]] + 1e-9 and at < cars.berth[c]:
            at, offset = at + 1, offset - lanes.pieces.length[way[at]]
        x, y, heading = pose(lanes.pieces, way[at], offset)
        if move < 1e-9 or _strikes(bodies, grid, row, x, y, heading):
            cars.speed[c] = 0.0
            continue
        cars.at[c], cars.offset[c], cars.speed[c] = at, offset, move / seconds
        cars.to_go[c] -= move
        cars.allowance[c] -= move
        bodies.xy[row, 0], bodies.xy[row, 1], bodies.heading[row] = x, y, heading


@lean_kernel
def _slowing(distance: float, final: float, seconds: float) -> float:
    """The speed to hold for `seconds` so as still to slow to `final` within `distance`."""
    lag = BRAKING * seconds / 2
    return max(sqrt(lag**2 + final**2 + 2 * BRAKING * max(distance, 0.0)) - lag, final)


@lean_kernel
def _find_leaders(lanes: Lanes, cars: Cars, order: Ints, lead: Floats, lead_speed: Floats) -> None:
    """For each piece close behind a car: how far that car is from its end, and its speed."""
    for c in order:
        piece = cars.way[c, cars.at[c]]
        for link in range(lanes.behind.first[piece], lanes.behind.first[piece + 1]):
            rear = lanes.behind.to[link]
            distance = lanes.behind_by[link] - lanes.pieces.length[piece] + cars.offset[c]
            if distance < lead[rear]:
                lead[rear], lead_speed[rear] = distance, cars.speed[c]


@lean_kernel
def _following(
    lanes: Lanes, cars: Cars, c: int, lead: Floats, lead_speed: Floats, seconds: float
) -> tuple[float, float, float]:
    """The speed that the car ahead and the bends allow, the road claimed, and the gap ahead."""
    speed, ahead, gap, closing, bends = cars.speed[c], -cars.offset[c], inf, 0.0, inf
    claimed = 0.0
    for k in range(cars.at[c], min(cars.at[c] + _LOOKOUT, cars.end[c])):
        piece = cars.way[c, k]
        bends = min(bends, _slowing(ahead, lanes.limit[piece], seconds))
        ahead += lanes.pieces.length[piece]
        if k <= cars.berth[c]:
            claimed = ahead
        if gap == inf and lead[piece] < inf:
            gap = max(ahead + lead[piece] - 2 * (lanes.radius + lanes.half_length), 1e-9)
            closing = speed - lead_speed[piece]
    keep = speed * HEADWAY + speed * closing / (2 * sqrt(ACCELERATION * BRAKING))
    crowding = ((STANDSTILL_GAP + max(keep, 0.0)) / gap) ** 2
    free = max(cars.free_speed[c], 1e-9)
    haste = min((speed / free) ** 4, 1 + BRAKING / ACCELERATION)
    wanted = min(speed + ACCELERATION * (1 - haste - crowding) * seconds, max(free, speed))
    return min(wanted, bends), claimed, gap


@lean_kernel
def _cell(column: int, row: int) -> int:
    return (column & (_CELLS - 1)) * _CELLS + (row & (_CELLS - 1))


@lean_kernel
def _file_bodies(bodies: Bodies, last: Ints, earlier: Ints) -> float:
    """Chain the solid bodies of each cell, and return the widest radius of any on foot."""
    widest = 0.0
    for row in range(len(bodies.xy)):
        if bodies.solid[row]:
            cell = _cell(floor(bodies.xy[row, 0] / _CELL), floor(bodies.xy[row, 1] / _CELL))
            earlier[row], last[cell] = last[cell], row
            if bodies.half_length[row] == 0:
                widest = max(widest, bodies.radius[row])
    return widest


@lean_kernel
def _gather(bodies: Bodies, grid: _Grid, x: float, y: float, reach: float) -> int:
    """List in `grid.found` the bodies whose centres are within `reach`, and return how many."""
    xy, last, earlier, found, count = bodies.xy, grid.last, grid.earlier, grid.found, 0
    for column in range(floor((x - reach) / _CELL), floor((x + reach) / _CELL) + 1):
        for row in range(floor((y - reach) / _CELL), floor((y + reach) / _CELL) + 1):
            j = last[_cell(column, row)]
            while j >= 0:
                if (xy[j, 0] - x) ** 2 + (xy[j, 1] - y) ** 2 < reach * reach:
                    found[count], count = j, count + 1
                j = earlier[j]
    return count


@lean_kernel
def _clear_run(lanes: Lanes, cars: Cars, c: int, bodies: Bodies, grid: _Grid) -> float:
    """How far the car can go before it comes too near people."""
    me, ahead, blocked = cars.row[c], -cars.offset[c], False
    reach = lanes.half_length + lanes.radius + grid.widest + _GIVING_WAY
    concern = (cars.speed[c] + 1) ** 2 / (2 * BRAKING) + _STOP_SHORT + 1
    for k in range(cars.at[c], cars.berth[c] + 1):
        piece = cars.way[c, k]
        x, y, heading = pose(lanes.pieces, piece, lanes.pieces.length[piece])
        ux, uy = cos(heading), sin(heading)
        for n in range(_gather(bodies, grid, x, y, reach)):
            j = grid.found[n]
            clearance = _GIVING_WAY if bodies.crossing[j] else _PASSING
            aside = abs((bodies.xy[j, 1] - y) * ux - (bodies.xy[j, 0] - x) * uy)
            if aside < lanes.radius + bodies.radius[j] + clearance and bodies.half_length[j] == 0:
                gap = _gap(bodies, me, x, y, heading, j)
                if gap < clearance and gap < _gap_now(bodies, me, j) - 0.01:
                    blocked = bodies.in_the_way[j] = True
        if blocked:
            return max(ahead, 0.0)
        ahead += lanes.pieces.length[piece]
        if ahead > concern:
            break
    return inf


@lean_kernel
def _gap(bodies: Bodies, me: int, x: float, y: float, heading: float, j: int) -> float:
    """The clearance between body j and the car, were it put there."""
    dx, dy, halves = bodies.xy[j, 0] - x, bodies.xy[j, 1] - y, bodies.half_length
    spines = spine_gap(dx, dy, heading, halves[me], bodies.heading[j], halves[j])
    return float(spines - bodies.radius[me] - bodies.radius[j])


@lean_kernel
def _gap_now(bodies: Bodies, me: int, j: int) -> float:
    return _gap(bodies, me, bodies.xy[me, 0], bodies.xy[me, 1], bodies.heading[me], j)


@lean_kernel
def _strikes(bodies: Bodies, grid: _Grid, me: int, x: float, y: float, heading: float) -> bool:
    """Whether the car, put there, would touch another body that it is not drawing away from."""
    size = bodies.radius[me] + bodies.half_length[me] + _NEAREST
    # The spare cell is for cars that have moved on since the grid was made.
    for n in range(_gather(bodies, grid, x, y, 2 * size + _CELL)):
        j = grid.found[n]
        within = size + bodies.radius[j] + bodies.half_length[j]
        if j != me and (bodies.xy[j, 0] - x) ** 2 + (bodies.xy[j, 1] - y) ** 2 < within**2:
            gap = _gap(bodies, me, x, y, heading, j)
            if gap < _NEAREST and gap < _gap_now(bodies, me, j) - 1e-9:
                return True
    return False
