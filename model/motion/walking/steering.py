"""The pedestrian model: which way a walker faces, and how far it may go.

It is the collision-free speed model (Tordeux, Chraibi and Seyfried, 2016): neighbours and walls
bend the direction, and the gap ahead sets the speed. People here also foresee collisions and
sidestep them, and turn their shoulders to edge past one who has held them up.
"""

from math import inf, sqrt

from ...basics.kernels import inner
from .gait import CONTACT, RUNNING, TINY, Record, StepParameters
from .inertia import attainable, face, speed_of
from .neighbours import PRESS, RADIUS, ROW, VX, VY, WANT_X, WANT_Y, Around, Bodies, block
from .simd import Flags, Lanes, every, greater, least, lesser, load, root, total, where

_SHOULDERS = 0.65  # the share of their width that two people need to edge past each other
_GRAZING = 0.6  # the outer share of the width, in which another is only just in the way
_THRONG = 4.3  # the widths within which people ahead make a throng
_LEAST_ROOM = 0.5  # widths; only a throng that all goes one's own way brings one to a stand
_SHUFFLE, _BRISK = 0.65, 0.85  # metres a second; one who walks on ahead so fast is making room
_EXCUSED = 0.75  # the share by which he then counts for less in a throng
_SIDES = 2.5  # the metres within which people make one side more crowded than the other
_STREAM = 4.0  # an oncoming crowd counts as so many on the left, so both keep right at a corner
_BERTH = 1.5  # the widths by which people like to miss each other


@inner
def steer(
    me: Record, bodies: Bodies, around: Around, turn: float, far: float, params: StepParameters
) -> None:
    """Face the way wanted, bent by neighbours and by `turn`, less so when the stop is not `far`."""
    wx, wy, traits = me.want_x, me.want_y, bodies.traits
    pace = min(me.pace, RUNNING * params.metre)
    speed = (speed_of(me) + pace) / 2
    push_x = push_y = dodge = opposed = crowded = every(0)
    for b in range(len(around.blocks)):
        k, dx, dy, seen = block(me, bodies, around, b)
        width = load(traits, RADIUS, k) + me.radius
        seen, per_width = seen & ~_sought(me, bodies, k, dx, dy, width), 1 / width
        distance = root(dx * dx + dy * dy) + TINY
        apart = greater(distance * per_width - 1, 0)
        push = where(seen, _fade(apart * (1 / params.repulsion_range)) / distance, 0)
        push_x, push_y = push_x - push * dx, push_y - push * dy

        ux, uy = load(traits, VX, k) - speed * wx, load(traits, VY, k) - speed * wy
        soon = (0 - dx * ux - dy * uy) / (ux * ux + uy * uy + TINY)
        miss_x, miss_y = (dx + ux * soon) * per_width, (dy + uy * soon) * per_width
        danger = greater(1 - (miss_x * miss_x + miss_y * miss_y) * (1 / _BERTH**2), 0)
        against = (1 - load(traits, WANT_X, k) * wx - load(traits, WANT_Y, k) * wy) / 2
        urgency = danger * against * greater(1 - soon * (1 / params.anticipation), 0)
        ahead = seen & (dx * wx + dy * wy > 0)
        urgency = where(ahead & (soon > 0), urgency, 0)
        # Head on, both keep to the right.
        dodge = dodge + where(wx * miss_y - wy * miss_x > -0.1, 0 - urgency, urgency)
        # Those who cross or come the other way; five of them head on count in full.
        opposed = opposed + where(ahead, greater(against - 0.4, 0) / 3, 0)
        near = greater(1 - distance * (1 / (_SIDES * params.metre)), 0)
        crowded = crowded + where(seen, (wx * dy - wy * dx) / distance * near, 0)
    oncoming = min(total(opposed), 1.0)
    me.crowded = total(crowded) + _STREAM * oncoming
    slowed = max(1.0 - 2 * speed_of(me) / (pace + TINY), 0.0)
    turn += params.dodge * total(dodge) - params.keep_right * slowed * oncoming
    heed = min(max(far / (2 * me.radius) - 1.0, 0.0), 1.0)
    ex = wx + heed * (params.repulsion * total(push_x) - turn * wy)
    ey = wy + heed * (params.repulsion * total(push_y) + turn * wx)
    lag = heed * params.lag if me.vx or me.vy else 0.0
    old = lag * sqrt(ex * ex + ey * ey)
    ex, ey = ex * (1.0 - lag) + me.ex * old, ey * (1.0 - lag) + me.ey * old
    length = sqrt(ex * ex + ey * ey) + TINY
    face(me, ex / length, ey / length, params)


@inner
def step_length(
    me: Record, bodies: Bodies, around: Around, pace: float, params: StepParameters
) -> float:
    """The longest step that keeps the time gap to everyone in the way, and suits the throng ahead.

    It goes right up to the quarry, or to one who stands on the last spot, which ends the walk.
    """
    traits, gap, to_sought = bodies.traits, every(inf), every(inf)
    throng = crossing = every(0)
    for b in range(len(around.blocks)):
        k, dx, dy, seen = block(me, bodies, around, b)
        width, distance = load(traits, RADIUS, k) + me.radius, root(dx * dx + dy * dy)
        onward, across = dx * me.ex + dy * me.ey, abs(dx * me.ey - dy * me.ex)
        ahead, sought = seen & (onward > 0), _sought(me, bodies, k, dx, dy, width)
        met = ahead & sought & (across < width)
        to_sought = lesser(to_sought, where(met, distance - width, inf))

        alike = load(traits, WANT_X, k) * me.want_x + load(traits, WANT_Y, k) * me.want_y
        kept = width * squeeze(alike, greater(load(traits, PRESS, k), me.press))
        # One who is only just in the way counts as further off, or speeds would flicker.
        squarely = lesser((1 - across / kept) * (1 / _GRAZING), 1)
        in_the_way = ahead & ~sought & (squarely > 0)
        gap = lesser(gap, where(in_the_way, (distance - kept) / squarely, inf))

        far = distance * (1 / (2 * _THRONG * me.radius))
        going = (load(traits, VX, k) * me.ex + load(traits, VY, k) * me.ey) * (1 / params.metre)
        leaving = lesser(greater((going - _SHUFFLE) * (1 / (_BRISK - _SHUFFLE)), 0), 1)
        weight = where(ahead, greater(1 - far * far, 0) * onward / distance, 0)
        weight = weight * (1 - _EXCUSED * leaving)
        throng, crossing = throng + weight, crossing + weight * (1 - alike)
    if me.chase < 0 and least(to_sought) < CONTACT * params.metre / 5:
        me.left = 0.0
    least_room = _LEAST_ROOM * min(total(crossing), 1.0)
    room = 2 * me.radius * max(params.elbow_room / (total(throng) + TINY) - 1.0, least_room)
    direct = max(me.ex * me.want_x + me.ey * me.want_y, 0.0)
    speed = min(min(least(gap), room) / params.time_gap, pace)
    speed *= params.sideways + (1.0 - params.sideways) * direct
    speed = min(speed, attainable(me, pace, params))
    return float(max(min(speed * params.dt, least(to_sought)), 0.0))


@inner
def squeeze(alike: Lanes, press: Lanes) -> Lanes:
    """The share of their width that two keep, given how alike their ways are and their press."""
    return 1 - (1 - _SHOULDERS) * lesser(greater(0.5 - alike, 0), 1) * lesser(press, 1)


@inner
def _sought(me: Record, bodies: Bodies, k: int, dx: Lanes, dy: Lanes, width: Lanes) -> Flags:
    """Which of a block is the quarry, or stands where `me` is to stop."""
    x, y = dx - (me.aim_x - me.x), dy - (me.aim_y - me.y)
    resting = abs(load(bodies.traits, WANT_X, k)) + abs(load(bodies.traits, WANT_Y, k)) == 0
    on_the_spot = resting & (x * x + y * y < width * width * (1.0 if me.ending else 0.0))
    return on_the_spot | (load(bodies.traits, ROW, k) == me.chase)


@inner
def _fade(t: Lanes) -> Lanes:
    """Nearly exp(-t), at a fraction of its cost."""
    left = greater(1 - t / 16, 0)
    for _ in range(4):
        left = left * left
    return left
