"""Carries orders and positions between the figures' columns and the walkers' records."""

from math import copysign, cos, inf, pi, sin
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...basics.arrays import Bools, Floats, Ints
from ...basics.kernels import inner, lean_kernel
from ...space.routes import Routes, leg
from ...space.walls import Walls, nearest_inside
from .gait import TINY, Records
from .inertia import has_inertia

# A least-squares fit of arctan(r) / r in powers of r², for r from 0 to 1, highest first.
_ARCTANGENT = (
    *(-0.003958981, 0.021504786, -0.055375474, 0.096012175),
    *(-0.138918766, 0.199430498, -0.333295354, 0.999999248),
)


KNOWN = np.dtype([("x", "f8"), ("y", "f8"), ("radius", "f8"), ("rooted", "?")], align=True)
"""What each walker has of the columns. Checking this for a change is quicker than checking him."""


class Columns(NamedTuple):
    """The columns of the figures that walking reads or writes."""

    xy: Floats
    radius: Floats
    half_length: Floats
    state: NDArray[np.int8]
    solid: Bools  # by state
    speed: Floats
    heading: Floats
    acceleration: Floats
    turn_rate: Floats


@lean_kernel
def take_orders(
    start: int,
    stop: int,
    walkers: Records,
    f: Columns,
    rows: Ints,
    routes: Routes,
    kept: int,
    allowance: Floats,
    pace: Floats,
    chase: Ints,
    metre: float,
) -> float:
    """Set `rows[start:stop]` on their routes, whose points will follow the `kept` earlier ones.

    Returns the most seconds that one needs.
    """
    first, needed = routes.first, 0.0
    for k in range(start, stop):
        row = rows[k]
        me = walkers[row]
        me.last = kept + first[k + 1] - 1
        me.leg = min(kept + first[k] + 1, me.last)
        me.left = allowance[k] if pace[k] > 0.0 and first[k + 1] > first[k] else 0.0
        me.pace, me.chase, me.lost = pace[k], chase[k], False
        me.acceleration, me.turn_rate = f.acceleration[row] * metre, f.turn_rate[row]
        if not (me.vx or me.vy) or me.x != f.xy[row, 0] or me.y != f.xy[row, 1]:
            me.ex, me.ey = cos(f.heading[row]), sin(f.heading[row])
        if pace[k] > 0.0:
            length = 0.0 if chase[k] < 0 else inf
            for point in range(first[k] + 1, first[k + 1]):
                length += leg(routes.points, point)
            needed = max(needed, min(allowance[k], length) / pace[k])
    return needed


@lean_kernel
def muster(
    start: int,
    stop: int,
    walkers: Records,
    known: Records,
    f: Columns,
    walls: Walls,
    on_foot: Bools,
) -> float:
    """Flag the rows that are on foot, and bring them up to date. Returns their largest radius.

    One that has been put down since the last step starts afresh, and outside any wall.
    """
    xy, widest = f.xy, 0.0
    for row in range(start, stop):
        on_foot[row] = f.solid[f.state[row]] and f.half_length[row] == 0.0
        if on_foot[row]:
            me, was, rooted = walkers[row], known[row], f.speed[row] == 0.0
            if was.x != xy[row, 0] or was.y != xy[row, 1]:
                me.x, me.y = xy[row, 0], xy[row, 1] = nearest_inside(walls, xy[row, 0], xy[row, 1])
                me.vx = me.vy = me.urge = me.press = me.clearance = me.hand = me.side = 0.0
                me.row = row
            if was.radius != f.radius[row] or was.rooted != rooted:
                me.radius, me.rooted = was.radius, was.rooted = f.radius[row], rooted
            widest = max(widest, was.radius)
    return widest


@lean_kernel
def report(
    start: int,
    stop: int,
    rows: Ints,
    walkers: Records,
    known: Records,
    nodes: Ints,
    f: Columns,
    node: Ints,
    lost: Bools,
    in_full: bool,
) -> None:
    """Write the places of `rows[start:stop]`, and flag the lost. `in_full`, also write the heading
    and node of those under orders.

    This goes by row. From the step, which goes by place, threads would write side by side.
    """
    for k in range(start, stop):
        me = walkers[rows[k]]
        f.xy[me.row, 0], f.xy[me.row, 1] = known[me.row].x, known[me.row].y = me.x, me.y
        lost[k] = me.lost and me.going and me.pace > 0.0
        if in_full and me.pace > 0.0:
            node[me.row] = nodes[me.leg] if me.leg <= me.last else -1
            if me.going and (me.vx or me.vy or has_inertia(me)):
                f.heading[me.row] = _angle(me.ex, me.ey)


@inner
def _angle(x: float, y: float) -> float:
    """The C library's atan2(y, x) took a twentieth of a whole step. This is within 1e-7 of it."""
    ratio, series = min(abs(x), abs(y)) / (max(abs(x), abs(y)) + TINY), 0.0
    for factor in _ARCTANGENT:
        series = series * ratio * ratio + factor
    angle = pi / 2 - series * ratio if abs(y) > abs(x) else series * ratio
    return copysign(pi - angle if x < 0.0 else angle, y)


@lean_kernel
def lapse(start: int, stop: int, walkers: Records) -> None:
    """Drop what is left of the orders of `walkers[start:stop]`."""
    for me in walkers[start:stop]:
        me.left, me.pace, me.chase, me.lost = 0.0, 0.0, -1, False


NOWHERE = inf
"""The position of a walker who has yet to be mustered."""
