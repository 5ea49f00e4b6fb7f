"""The pedestrian model: which way a walker faces, and how fast it may go.

It is the collision-free speed model (Tordeux, Chraibi and Seyfried, 2016): neighbours and walls
bend the direction, and the gap ahead sets the speed. People here also foresee collisions and
sidestep them, and turn their shoulders to edge past one who has held them up.

Eight walkers are worked out at once, one in each SIMD lane. tests/scalar_step.py has the same
model in plain Python.
"""

from math import inf
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...basics.kernels import inner
from .gait import TINY, StepParameters
from .neighbours import Bodies, Indices, between
from .simd import Flags, Lanes, gather, greater, lesser, load, root, store, where

SHOULDERS = 0.65  # the share of their width that two people need to edge past each other
GRAZING = 0.6  # the outer share of the width, in which another is only just in the way
THRONG = 4.3  # the widths within which people ahead make a throng
LEAST_ROOM = 0.5  # widths; only a throng that all goes one's own way brings one to a stand
SHUFFLE, BRISK = 0.65, 0.85  # metres a second; one who walks on ahead so fast is making room
EXCUSED = 0.75  # the share by which he then counts for less in a throng
SIDES = 2.5  # the metres within which people make one side more crowded than the other
STREAM = 4.0  # an oncoming crowd counts as so many on the left, so both keep right at a corner
BERTH = 1.5  # the widths by which people like to miss each other

# The lines of a batch's table. SEEKS is 1 for one who is to stop at his aim, and 2 if his quarry is
# there. FAR is the distance to that stop, TURN how hard walls turn him left, COUNT whom he sees.
X, Y, RADIUS, VX, VY, WANT_X, WANT_Y, PRESS, AIM_X, AIM_Y, SEEKS, FAR, TURN, COUNT = range(14)
PACE, FREE_PACE, EX, EY, CROWDED, SPEED, TO_SOUGHT, LINES = range(14, 22)


class Batch(NamedTuple):
    """Eight walkers. The one in lane i sees the bodies listed in `seen` from `first[i]` on."""

    table: NDArray[np.float32]
    seen: Indices
    first: Indices


@inner
def steer(batch: Batch, most: int, bodies: Bodies, params: StepParameters) -> None:
    """Set EX and EY to the way wanted, bent by neighbours and walls, and set CROWDED."""
    me = batch.table
    wx, wy, radius = load(me, WANT_X, 0), load(me, WANT_Y, 0), load(me, RADIUS, 0)
    speed = root(load(me, VX, 0) * load(me, VX, 0) + load(me, VY, 0) * load(me, VY, 0))
    intended = (speed + load(me, FREE_PACE, 0)) * 0.5
    push_x = push_y = dodge = opposed = crowded = wx * 0
    for slot in range(most):
        x, y, size, vx, vy, its_x, its_y, _ = gather(bodies.traits, batch.seen, batch.first, slot)
        dx, dy, width = between(load(me, X, 0), x), between(load(me, Y, 0), y), radius + size
        seen = (load(me, COUNT, 0) > slot) & ~_sought(batch, dx, dy, width, its_x, its_y)
        distance, per_width = root(dx * dx + dy * dy) + TINY, 1 / width
        per_distance, apart = 1 / distance, greater(distance * per_width - 1, 0)
        push = where(seen, _fade(apart * (1 / params.repulsion_range)) * per_distance, 0)
        push_x, push_y = push_x - push * dx, push_y - push * dy

        ux, uy = vx - intended * wx, vy - intended * wy
        soon = (0 - dx * ux - dy * uy) / (ux * ux + uy * uy + TINY)
        miss_x, miss_y = (dx + ux * soon) * per_width, (dy + uy * soon) * per_width
        danger = greater(1 - (miss_x * miss_x + miss_y * miss_y) * (1 / BERTH**2), 0)
        against = (1 - its_x * wx - its_y * wy) * 0.5
        urgency = danger * against * greater(1 - soon * (1 / params.anticipation), 0)
        ahead = seen & (dx * wx + dy * wy > 0)
        urgency = where(ahead & (soon > 0), urgency, 0)
        # Head on, both keep to the right.
        dodge = dodge + where(wx * miss_y - wy * miss_x > -0.1, 0 - urgency, urgency)
        # Those who cross or come the other way; five of them head on count in full.
        opposed = opposed + where(ahead, greater(against - 0.4, 0) * (1 / 3), 0)
        near = greater(per_distance - 1 / (SIDES * params.metre), 0)
        crowded = crowded + where(seen, (wx * dy - wy * dx) * near, 0)
    oncoming = lesser(opposed, 1)
    slowed = greater(1 - 2 * speed / (load(me, FREE_PACE, 0) + TINY), 0)
    turn = load(me, TURN, 0) + params.dodge * dodge - params.keep_right * slowed * oncoming
    heed = lesser(greater(load(me, FAR, 0) / (2 * radius) - 1, 0), 1)
    ex = wx + heed * (params.repulsion * push_x - turn * wy)
    ey = wy + heed * (params.repulsion * push_y + turn * wx)
    lag = where(speed > 0, heed * params.lag, 0)
    old = lag * root(ex * ex + ey * ey)
    ex, ey = ex * (1 - lag) + load(me, EX, 0) * old, ey * (1 - lag) + load(me, EY, 0) * old
    length = root(ex * ex + ey * ey) + TINY
    store(me, EX, ex / length)
    store(me, EY, ey / length)
    store(me, CROWDED, crowded + STREAM * oncoming)


@inner
def set_speed(batch: Batch, most: int, bodies: Bodies, params: StepParameters) -> None:
    """Set the SPEED that keeps the time gap to everyone in the way and suits the throng ahead, and
    the gap TO_SOUGHT: to the quarry, or to one who stands on the last spot."""
    me = batch.table
    wx, wy, radius = load(me, WANT_X, 0), load(me, WANT_Y, 0), load(me, RADIUS, 0)
    ex, ey, per_throng = load(me, EX, 0), load(me, EY, 0), 1 / (2 * THRONG * radius)
    throng = crossing = wx * 0
    gap = to_sought = throng + inf
    for slot in range(most):
        x, y, size, vx, vy, its_x, its_y, press = gather(
            bodies.traits, batch.seen, batch.first, slot
        )
        dx, dy, width = between(load(me, X, 0), x), between(load(me, Y, 0), y), radius + size
        distance, sought = root(dx * dx + dy * dy), _sought(batch, dx, dy, width, its_x, its_y)
        onward, across = dx * ex + dy * ey, abs(dx * ey - dy * ex)
        ahead = (load(me, COUNT, 0) > slot) & (onward > 0)
        met = ahead & sought & (across < width)
        to_sought = lesser(to_sought, where(met, distance - width, inf))

        alike = its_x * wx + its_y * wy
        kept = width * squeeze(alike, greater(press, load(me, PRESS, 0)))
        # One who is only just in the way counts as further off, or speeds would flicker.
        squarely = lesser((1 - across / kept) * (1 / GRAZING), 1)
        in_the_way = ahead & ~sought & (squarely > 0)
        gap = lesser(gap, where(in_the_way, (distance - kept) / squarely, inf))

        far, going = distance * per_throng, (vx * ex + vy * ey) * (1 / params.metre)
        leaving = lesser(greater((going - SHUFFLE) * (1 / (BRISK - SHUFFLE)), 0), 1)
        weight = where(ahead, greater(1 - far * far, 0) * onward / distance, 0)
        weight = weight * (1 - EXCUSED * leaving)
        throng, crossing = throng + weight, crossing + weight * (1 - alike)
    room = greater(params.elbow_room / (throng + TINY) - 1, LEAST_ROOM * lesser(crossing, 1))
    speed = lesser(lesser(gap, 2 * radius * room) * (1 / params.time_gap), load(me, PACE, 0))
    direct = greater(ex * wx + ey * wy, 0)
    store(me, SPEED, speed * (params.sideways + (1 - params.sideways) * direct))
    store(me, TO_SOUGHT, to_sought)


@inner
def squeeze(alike: Lanes, press: Lanes) -> Lanes:
    """The share of their width that two keep, given how alike their ways are and their press."""
    return 1 - (1 - SHOULDERS) * lesser(greater(0.5 - alike, 0), 1) * lesser(press, 1)


@inner
def _sought(batch: Batch, dx: Lanes, dy: Lanes, width: Lanes, wx: Lanes, wy: Lanes) -> Flags:
    """Whose neighbour is the quarry, or stands where he is to stop."""
    x, y = dx - load(batch.table, AIM_X, 0), dy - load(batch.table, AIM_Y, 0)
    restless = where(abs(wx) + abs(wy) == 0, 0, 1)
    return (x * x + y * y < width * width) & (load(batch.table, SEEKS, 0) > restless)


@inner
def _fade(t: Lanes) -> Lanes:
    """Nearly exp(-t), at a fraction of its cost."""
    left = greater(1 - t * (1 / 16), 0)
    for _ in range(4):
        left = left * left
    return left
