"""The last stage of a step: the pedestrian model, which reads old bodies and writes new walkers.

It is the collision-free speed model (Tordeux, Chraibi and Seyfried, 2016): neighbours and walls
bend the direction, and the gap ahead sets the speed. Two things are added. People foresee
collisions and sidestep them, and one who has been held up presses the others to give way.
"""

from math import cos, exp, inf, sin, sqrt

import numpy as np

from ..arrays import Floats, Ints
from ..kernels import kernel
from ..walls import Walls
from .barriers import Cars, add_limit, feel_cars, feel_walls, keep_within
from .gait import CONTACT, Law, Record, Records
from .grid import Grid, run, span

SIGHT = 2.0
"""The metres beyond its own body at which a walker notices others ahead."""

_SHOULDERS = 0.65  # the share of their width that two people need to edge past each other
_CORE = 0.55  # the share that is never given up
_HELD_UP = 0.2  # the share of the free speed below which the urge to pass grows
_ASIDE = 0.7  # metres a second, when giving way or easing apart
_PRESS_REACH = 0.35  # metres
_TINY = 1e-9


@kernel
def line_up(start: int, stop: int, rows: Ints, walkers: Records, bodies: Records) -> None:
    """Copy what neighbours see of `rows[start:stop]` into `bodies`, in the grid's order."""
    for k in range(start, stop):
        me, body = walkers[rows[k]], bodies[k]
        body.x, body.y, body.radius, body.row = me.x, me.y, me.radius, me.row
        body.vx, body.vy, body.press = me.vx, me.vy, me.press
        body.want_x, body.want_y = me.want_x, me.want_y


@kernel
def step(
    start: int,
    stop: int,
    walkers: Records,
    bodies: Records,
    grid: Grid,
    widest: float,
    xy: Floats,
    walls: Walls,
    cars: Cars,
    law: Law,
) -> None:
    """Move the walkers of `bodies[start:stop]`. No radius is above `widest`."""
    near = np.empty(len(bodies) + 1, np.int64)
    limits = np.empty((len(bodies) + len(walls.items) + len(cars.capsules), 3))
    for k in range(start, stop):
        me = walkers[bodies[k].row]
        far = _set_out(me)
        aim_x, aim_y = me.want_x, me.want_y
        count = _neighbours(me, bodies, grid, widest, law, near)
        pace, opposed = _give_way(me, bodies, near, count, law)
        yielding = me.want_x != aim_x or me.want_y != aim_y
        stride = max(pace, _ASIDE * law.metre) * law.dt
        bounds, turn = feel_walls(me, walls, law, stride, limits)
        if len(cars.capsules):
            bounds = feel_cars(me, cars, stride, limits, bounds)
        length = 0.0
        if pace > 0.0:
            _steer(me, bodies, near, count, turn, inf if yielding else far, law)
            length = min(pace * law.dt, _room_ahead(me, bodies, near, count, law))
            length = length if yielding else min(length, far, me.left)
        ease_x, ease_y, bounds = _touch(me, bodies, near, count, stride, limits, bounds)
        dx, dy = me.ex * length + ease_x, me.ey * length + ease_y
        if bounds or ease_x or ease_y:
            dx, dy = keep_within(dx, dy, stride, limits, bounds)
        _move(me, dx, dy, dx * aim_x + dy * aim_y, yielding, opposed, law)
        xy[me.row, 0], xy[me.row, 1] = me.x, me.y


@kernel
def _set_out(me: Record) -> float:
    """Turn the aim into a direction. Returns the distance at which to stop."""
    if not me.going:
        me.want_x = me.want_y = me.urge = 0.0
        return 0.0
    dx, dy = me.aim_x - me.x, me.aim_y - me.y
    distance = sqrt(dx * dx + dy * dy) + _TINY
    if me.lost and (me.detour_x or me.detour_y):
        me.want_x, me.want_y = me.detour_x, me.detour_y
        return inf
    me.want_x, me.want_y = dx / distance, dy / distance
    return distance if me.ending else inf


@kernel
def _neighbours(
    me: Record, bodies: Records, grid: Grid, widest: float, law: Law, near: Ints
) -> int:
    """List the bodies in a circle that reaches far ahead and a little way behind."""
    behind = max(_PRESS_REACH * law.metre, 2 * me.radius)
    ahead = max(SIGHT * law.metre, me.pace * law.time_gap, behind) if me.going else behind
    reach = me.radius + widest + (ahead + behind) / 2
    x, y = me.x + me.want_x * (ahead - behind) / 2, me.y + me.want_y * (ahead - behind) / 2
    left, right = span(x - grid.x0, reach, grid.per_unit, grid.columns)
    low, high = span(y - grid.y0, reach, grid.per_unit, grid.lines)
    count = 0
    for line in range(low, high):
        start, stop = run(grid, line, left, right)
        for k in range(start, stop):
            other = bodies[k]
            near[count] = k
            within = (other.x - x) ** 2 + (other.y - y) ** 2 < reach * reach
            count += within & (other.row != me.row) & (count < len(bodies))
    return count


@kernel
def _give_way(me: Record, bodies: Records, near: Ints, count: int, law: Law) -> tuple[float, bool]:
    """Take up the strongest press on `me`: pass it on if it goes the same way, else step aside.

    Returns the speed wanted, and whether somebody is close ahead who is not going the same way.
    """
    me.press, opposed, strongest = me.urge, False, -1
    for n in range(count):
        other = bodies[near[n]]
        dx, dy, width = me.x - other.x, me.y - other.y, me.radius + other.radius
        if dx * dx + dy * dy > (width + _PRESS_REACH * law.metre) ** 2:
            continue
        opposed |= dx * me.want_x + dy * me.want_y < 0.0 and 0.0 < me.urge - other.press < 0.3
        if (
            other.press > max(me.press, law.patience)
            and dx * other.want_x + dy * other.want_y > 0.0
            and abs(dx * other.want_y - dy * other.want_x) < width
        ):
            me.press, strongest = other.press, near[n]
    pace = me.pace if me.going and not me.held else 0.0
    if strongest < 0:
        return pace, opposed
    other = bodies[strongest]
    me.press -= 0.01 + me.press / 1000
    dx, dy = me.x - other.x, me.y - other.y
    leads = dx * me.want_x + dy * me.want_y > 0.0
    if leads and me.want_x * other.want_x + me.want_y * other.want_y > 0.0:
        return pace, opposed
    side = 1.0 if other.want_x * dy - other.want_y * dx >= 0.0 else -1.0
    distance = sqrt(dx * dx + dy * dy) + _TINY
    dx, dy = dx / distance - side * other.want_y, dy / distance + side * other.want_x
    length = sqrt(dx * dx + dy * dy) + _TINY
    me.want_x, me.want_y = dx / length, dy / length
    return _ASIDE * law.metre, opposed


@kernel
def _is_sought(me: Record, other: Record) -> bool:
    """Whether `other` is the quarry, or stands where `me` is to stop."""
    return bool(
        other.row == me.chase
        or (
            me.ending
            and other.want_x == other.want_y == 0.0
            and (other.x - me.aim_x) ** 2 + (other.y - me.aim_y) ** 2
            < (me.radius + other.radius) ** 2
        )
    )


@kernel
def _steer(
    me: Record, bodies: Records, near: Ints, count: int, turn: float, far: float, law: Law
) -> None:
    """Face the way wanted, bent by neighbours and by `turn`, less so when the stop is not `far`."""
    wx, wy, push_x, push_y = me.want_x, me.want_y, 0.0, 0.0
    speed = (sqrt(me.vx**2 + me.vy**2) + me.pace) / 2
    for n in range(count):
        other = bodies[near[n]]
        if _is_sought(me, other):
            continue
        dx, dy, width = other.x - me.x, other.y - me.y, me.radius + other.radius
        fade, square = law.repulsion_range * width, dx * dx + dy * dy
        if square < (width + 5 * fade) ** 2:
            distance = sqrt(square) + _TINY
            push = law.repulsion * exp(min(width - distance, 0.0) / fade) / distance
            push_x, push_y = push_x - push * dx, push_y - push * dy
        ux, uy = other.vx - speed * wx, other.vy - speed * wy
        soon = -(dx * ux + dy * uy) / (ux * ux + uy * uy + _TINY)
        if 0.0 < soon < law.anticipation and dx * wx + dy * wy > 0.0:
            miss_x, miss_y = dx + ux * soon, dy + uy * soon
            danger = 1.0 - (miss_x * miss_x + miss_y * miss_y) / (1.5 * width) ** 2
            if danger > 0.0:
                against = (1.0 - other.want_x * wx - other.want_y * wy) / 2
                dodge = law.dodge * danger * against * (1.0 - soon / law.anticipation)
                turn += -dodge if wx * miss_y - wy * miss_x > -width / 10 else dodge
    heed = min(max(far / (2 * me.radius) - 1.0, 0.0), 1.0)
    ex, ey = wx + heed * (push_x - turn * wy), wy + heed * (push_y + turn * wx)
    length = sqrt(ex * ex + ey * ey) + _TINY
    lag = heed * exp(-law.dt / law.reaction) if me.vx or me.vy else 0.0
    ex, ey = ex / length * (1.0 - lag) + me.ex * lag, ey / length * (1.0 - lag) + me.ey * lag
    length = sqrt(ex * ex + ey * ey) + _TINY
    me.ex, me.ey = ex / length, ey / length


@kernel
def _width(me: Record, other: Record) -> float:
    """The distance that two centres keep: less when people who are held up edge past."""
    against = min(max(0.5 - other.want_x * me.want_x - other.want_y * me.want_y, 0.0), 1.0)
    held_up = min(max(me.press, other.press), 1.0)
    return float((me.radius + other.radius) * (1.0 - (1.0 - _SHOULDERS) * against * held_up))


@kernel
def _room_ahead(me: Record, bodies: Records, near: Ints, count: int, law: Law) -> float:
    """The longest step that keeps the time gap to everyone in the way."""
    room = inf
    for n in range(count):
        other = bodies[near[n]]
        dx, dy = other.x - me.x, other.y - me.y
        across = abs(dx * me.ey - dy * me.ex)
        if (dx * me.ex + dy * me.ey > 0.0) & (across < me.radius + other.radius):
            distance = sqrt(dx * dx + dy * dy)
            if _is_sought(me, other):
                gap = distance - me.radius - other.radius
                room = min(room, gap)
                if me.chase < 0 and gap < CONTACT * law.metre / 5:
                    me.left = 0.0
            elif across < _width(me, other):
                room = min(room, (distance - _width(me, other)) * law.dt / law.time_gap)
    return max(room, 0.0)


@kernel
def _touch(
    me: Record, bodies: Records, near: Ints, count: int, stride: float, limits: Floats, bounds: int
) -> tuple[float, float, int]:
    """Limit the step to half the way to each neighbour's core, and ease out of any overlap."""
    ease_x, ease_y = 0.0, 0.0
    for n in range(count):
        other = bodies[near[n]]
        dx, dy, width = other.x - me.x, other.y - me.y, me.radius + other.radius
        if dx * dx + dy * dy > max(width, _CORE * width + 2 * stride) ** 2:
            continue
        if dx == dy == 0.0:
            dx = (cos(2.4 * other.row) - cos(2.4 * me.row)) * _TINY
            dy = (sin(2.4 * other.row) - sin(2.4 * me.row)) * _TINY
        distance = sqrt(dx * dx + dy * dy)
        nx, ny = dx / distance, dy / distance
        overlap = max(_width(me, other) - distance, 0.0)
        ease_x, ease_y = ease_x - nx * overlap / 3, ease_y - ny * overlap / 3
        if distance > 0.99 * _CORE * width:
            bounds = add_limit(limits, bounds, nx, ny, (distance - _CORE * width) / 2)
    return ease_x, ease_y, bounds


@kernel
def _move(
    me: Record, dx: float, dy: float, gain: float, yielding: bool, opposed: bool, law: Law
) -> None:
    """Take the step, of which `gain` is towards the aim, and keep count of being held up."""
    length = sqrt(dx * dx + dy * dy)
    me.x, me.y, me.vx, me.vy = me.x + dx, me.y + dy, dx / law.dt, dy / law.dt
    me.clearance -= length
    if not yielding and not me.held:
        me.left = me.left - length if me.left - length > 1e-6 else 0.0
    if yielding or me.held or not me.going:
        me.urge = 0.0
    elif gain < _HELD_UP * me.pace * law.dt:
        me.urge += law.dt * (1.0 + (me.row * 0.618) % 1.0 / 10)
    elif not opposed:
        me.urge = max(min(me.urge, 5.0) - law.dt, 0.0)
