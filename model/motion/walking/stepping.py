"""The last stage of a step, which reads old bodies and writes new walkers.

Besides steering, one who has been held up presses the others to give way, and no step may enter
a wall, a car or the core of another body.
"""

from math import cos, inf, sin, sqrt

import numpy as np

from ...basics.arrays import Floats, Ints
from ...basics.kernels import inner, kernel
from ...space.walls import Walls
from .barriers import Cars, add_limit, feel_cars, feel_walls, keep_within
from .gait import RUNNING, TINY, Record, Records, StepParameters
from .neighbours import PRESS, PRESS_REACH, RADIUS, ROW, WANT_X, WANT_Y, Around, Bodies, look_round
from .simd import every, least
from .steering import squeeze, steer, step_length

_CORE = 0.55  # the share of two people's width that is never given up
_HELD_UP = 0.2  # the share of the free speed below which the urge to pass grows
_CORNERED = 2.0  # seconds for which one with a wall behind steps aside, then edges past, in turn
_ASIDE = 0.7  # metres a second, when giving way or easing apart


@kernel
def step(
    start: int,
    stop: int,
    walkers: Records,
    bodies: Bodies,
    xy: Floats,
    walls: Walls,
    cars: Cars,
    params: StepParameters,
) -> None:
    """Move the walkers `bodies.grid.rows[start:stop]`."""
    most = len(bodies.grid.rows)
    room = Around(np.empty((most + 1, 2), np.int64), np.empty(most, np.int64))
    limits = np.empty((most + len(walls.items) + len(cars.capsules), 3))
    _step(bodies.grid.rows[start:stop], walkers, bodies, xy, walls, cars, params, room, limits)


@inner
def _step(
    rows: Ints,
    walkers: Records,
    bodies: Bodies,
    xy: Floats,
    walls: Walls,
    cars: Cars,
    params: StepParameters,
    room: Around,
    limits: Floats,
) -> None:
    for row in rows:
        me = walkers[row]
        if me.stride:
            continue
        far = set_out(me)
        if me.rooted and not me.going:
            me.vx = me.vy = me.press = 0.0
            continue
        aim_x, aim_y = me.want_x, me.want_y
        pace = min(me.pace, RUNNING * params.metre) if me.going else 0.0
        stride = max(pace, _ASIDE * params.metre) * params.dt
        felt = max(PRESS_REACH * params.metre, 2 * stride - (1 - _CORE) * me.radius)
        around = look_round(me, bodies, felt, params, room)
        pace, opposed = _give_way(me, 0.0 if me.held else pace, bodies, around.close, params)
        yielding = me.want_x != aim_x or me.want_y != aim_y
        bounds, turn = feel_walls(me, walls, params, stride, limits)
        if len(cars.capsules):
            bounds = feel_cars(me, cars, stride, limits, bounds)
        length = 0.0
        if pace > 0.0:
            steer(me, bodies, around, turn, inf if yielding else far, params)
            length = step_length(me, bodies, around, pace, params)
            length = length if yielding else min(length, far, me.left)
        ease_x, ease_y, bounds = _touch(me, bodies, around.close, stride, limits, bounds)
        dx, dy = me.ex * length + ease_x, me.ey * length + ease_y
        if bounds or ease_x or ease_y:
            dx, dy = keep_within(dx, dy, stride, limits, bounds)
        move(me, dx, dy, dx * aim_x + dy * aim_y, yielding, opposed, params)
        xy[row, 0], xy[row, 1] = me.x, me.y


@inner
def set_out(me: Record) -> float:
    """Turn the aim into a direction. Returns the distance at which to stop."""
    if not me.going:
        me.want_x = me.want_y = me.urge = 0.0
        return 0.0
    dx, dy = me.aim_x - me.x, me.aim_y - me.y
    distance = sqrt(dx * dx + dy * dy) + TINY
    if me.lost and (me.detour_x or me.detour_y):
        me.want_x, me.want_y = me.detour_x, me.detour_y
        return inf
    me.want_x, me.want_y = dx / distance, dy / distance
    return distance if me.ending else inf


@inner
def _give_way(
    me: Record, pace: float, bodies: Bodies, close: Ints, params: StepParameters
) -> tuple[float, bool]:
    """Take up the strongest press on `me`: pass it on if it goes the same way, else step aside.

    Returns the speed wanted, and whether somebody is close ahead who is not going the same way.
    """
    xy, traits = bodies.xy, bodies.traits
    me.press, opposed, strongest = me.urge, False, -1
    for k in close:
        dx, dy, width = me.x - xy[0, k], me.y - xy[1, k], me.radius + traits[RADIUS, k]
        press, wx, wy = traits[PRESS, k], traits[WANT_X, k], traits[WANT_Y, k]
        opposed |= (
            (dx * me.want_x + dy * me.want_y < 0.0) & (press < me.urge) & (me.urge < press + 0.3)
        )
        behind = (dx * wx + dy * wy > 0.0) & (abs(dx * wy - dy * wx) < width)
        if behind & (press > max(me.press, params.patience)):
            me.press, strongest = press, k
    if strongest < 0:
        return pace, opposed
    me.press -= 0.01 + me.press / 1000
    dx, dy = me.x - xy[0, strongest], me.y - xy[1, strongest]
    wx, wy = traits[WANT_X, strongest], traits[WANT_Y, strongest]
    if dx * me.want_x + dy * me.want_y > 0.0 and me.want_x * wx + me.want_y * wy > 0.0:
        return pace, opposed
    side = 1.0 if wx * dy - wy * dx >= 0.0 else -1.0
    distance = sqrt(dx * dx + dy * dy) + TINY
    dx, dy = dx / distance - side * wy, dy / distance + side * wx
    if me.clearance < 1.2 * me.radius and int(me.press / _CORNERED) % 2:
        dx, dy = -wx - side * wy / 2, -wy + side * wx / 2
    length = sqrt(dx * dx + dy * dy) + TINY
    me.want_x, me.want_y = dx / length, dy / length
    return _ASIDE * params.metre, opposed


@inner
def _touch(
    me: Record, bodies: Bodies, close: Ints, stride: float, limits: Floats, bounds: int
) -> tuple[float, float, int]:
    """Limit the step to half the way to each neighbour's core, and ease out of any overlap."""
    xy, traits, ease_x, ease_y = bodies.xy, bodies.traits, 0.0, 0.0
    for k in close:
        dx, dy, width = xy[0, k] - me.x, xy[1, k] - me.y, me.radius + traits[RADIUS, k]
        if dx * dx + dy * dy > max(width, _CORE * width + 2 * stride) ** 2:
            continue
        if dx == dy == 0.0:
            dx = (cos(2.4 * traits[ROW, k]) - cos(2.4 * me.row)) * TINY
            dy = (sin(2.4 * traits[ROW, k]) - sin(2.4 * me.row)) * TINY
        distance = sqrt(dx * dx + dy * dy)
        nx, ny = dx / distance, dy / distance
        if distance < width:
            along = traits[WANT_X, k] * me.want_x + traits[WANT_Y, k] * me.want_y
            kept = width * least(squeeze(every(along), every(max(me.press, traits[PRESS, k]))))
            overlap = max(kept - distance, 0.0)
            ease_x, ease_y = ease_x - nx * overlap / 3, ease_y - ny * overlap / 3
        if distance > 0.99 * _CORE * width:
            bounds = add_limit(limits, bounds, nx, ny, (distance - _CORE * width) / 2)
    return ease_x, ease_y, bounds


@inner
def move(
    me: Record,
    dx: float,
    dy: float,
    gain: float,
    yielding: bool,
    opposed: bool,
    params: StepParameters,
) -> None:
    """Take the step, of which `gain` is towards the aim, and keep count of being held up."""
    length = sqrt(dx * dx + dy * dy)
    me.x, me.y, me.vx, me.vy = me.x + dx, me.y + dy, dx / params.dt, dy / params.dt
    me.clearance -= length
    if not yielding and not me.held:
        me.left = me.left - length if me.left - length > 1e-6 else 0.0
    if yielding or me.held or not me.going:
        me.urge = 0.0
    elif gain < _HELD_UP * min(me.pace, RUNNING * params.metre) * params.dt:
        me.urge += params.dt * (1.0 + (me.row * 0.618) % 1.0 / 10)
    elif not opposed:
        me.urge = max(min(me.urge, 5.0) - params.dt, 0.0)
