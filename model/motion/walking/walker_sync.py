"""Carries orders and positions between the figures' columns and the walkers' records."""

from math import atan2, cos, inf, sin
from typing import NamedTuple

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.kernels import kernel
from ...space.walls import Walls, nearest_inside
from .gait import RUNNING, Records
from .inertia import has_inertia, speed_of


class Columns(NamedTuple):
    """The columns of the figures that walking reads or writes."""

    xy: Floats
    radius: Floats
    half_length: Floats
    solid: Bools
    speed: Floats
    heading: Floats
    acceleration: Floats
    turn_rate: Floats


@kernel
def take_orders(
    walkers: Records,
    f: Columns,
    rows: Ints,
    first: Ints,
    allowance: Floats,
    pace: Floats,
    chase: Ints,
    metre: float,
) -> None:
    """Set `rows` on the routes that begin at `first`."""
    for k, row in enumerate(rows):
        me = walkers[row]
        me.last = first[k + 1] - 1
        me.leg = min(first[k] + 1, me.last)
        me.left = allowance[k] if pace[k] > 0.0 and first[k + 1] > first[k] else 0.0
        me.pace, me.chase, me.lost = pace[k], chase[k], False
        me.acceleration, me.turn_rate = f.acceleration[row] * metre, f.turn_rate[row]
        if not (me.vx or me.vy) or me.x != f.xy[row, 0] or me.y != f.xy[row, 1]:
            me.ex, me.ey = cos(f.heading[row]), sin(f.heading[row])


@kernel
def muster(walkers: Records, f: Columns, walls: Walls, metre: float) -> tuple[Ints, Ints, float]:
    """The rows that are on foot, those of them that may run, and their largest radius.

    One that has been put down since the last step starts afresh, and outside any wall.
    """
    xy, count, running, widest = f.xy, 0, 0, 0.0
    rows, runners = np.empty(len(xy), np.int64), np.empty(len(xy), np.int64)
    for row in range(len(xy)):
        if f.solid[row] and f.half_length[row] == 0.0:
            me = walkers[row]
            if me.x != xy[row, 0] or me.y != xy[row, 1]:
                me.x, me.y = xy[row, 0], xy[row, 1] = nearest_inside(walls, xy[row, 0], xy[row, 1])
                me.vx = me.vy = me.urge = me.press = me.clearance = me.hand = me.side = 0.0
            me.row, me.radius, me.rooted = row, f.radius[row], f.speed[row] == 0.0
            rows[count], count, widest = row, count + 1, max(widest, f.radius[row])
            eager = me.left > 0.0 and (me.pace > RUNNING * metre or me.chase >= 0)
            if eager or (
                me.acceleration < inf and not me.rooted and speed_of(me) > RUNNING * metre
            ):
                runners[running], running = row, running + 1
    return rows[:count], runners[:running], widest


@kernel
def report(walkers: Records, rows: Ints, nodes: Ints, heading: Floats, node: Ints) -> Ints:
    """Write the heading and node of those under orders. Returns the rows that are lost."""
    lost, count = np.empty(len(rows), np.int64), 0
    for row in rows:
        me = walkers[row]
        if me.pace > 0.0:
            node[row] = nodes[me.leg] if me.leg <= me.last else -1
            if me.going and (me.vx or me.vy or has_inertia(me)):
                heading[row] = atan2(me.ey, me.ex)
            lost[count] = row
            count += me.lost and me.going
    return lost[:count]


@kernel
def lapse(walkers: Records) -> None:
    """Drop what is left of every order."""
    for me in walkers:
        me.left, me.pace, me.chase, me.lost = 0.0, 0.0, -1, False


NOWHERE = inf
"""The position of a walker who has yet to be mustered."""
