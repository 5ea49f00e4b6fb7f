"""Bodies at close quarters: one who has been held up presses the others to give way, those who
overlap ease apart, and no step enters the core of another."""

from math import cos, sin, sqrt

from ...basics.arrays import Floats
from ...basics.kernels import inner
from .barriers import add_limit
from .gait import TINY, Record, StepParameters
from .neighbours import PRESS, RADIUS, WANT_X, WANT_Y, Bodies, Indices
from .simd import every, least
from .steering import squeeze

CORE = 0.55
"""The share of two people's width that is never given up."""

ASIDE = 0.7
"""Metres a second, when giving way or easing apart."""

_CORNERED = 2.0  # seconds for which one with a wall behind steps aside, then edges past, in turn


@inner
def give_way(
    me: Record, pace: float, felt: float, bodies: Bodies, close: Indices, params: StepParameters
) -> tuple[float, bool]:
    """Take up the strongest press on `me`: pass it on if it goes the same way, else step aside.

    Returns the speed wanted, and whether somebody is close ahead who is not going the same way.
    """
    xy, traits = bodies.xy, bodies.traits
    me.press, opposed, strongest = me.urge, False, -1
    for k in close:
        dx, dy, width = me.x - xy[0, k], me.y - xy[1, k], me.radius + traits[k, RADIUS]
        if dx * dx + dy * dy >= (width + felt) ** 2:
            continue
        press, wx, wy = traits[k, PRESS], traits[k, WANT_X], traits[k, WANT_Y]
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
    wx, wy = traits[strongest, WANT_X], traits[strongest, WANT_Y]
    if dx * me.want_x + dy * me.want_y > 0.0 and me.want_x * wx + me.want_y * wy > 0.0:
        return pace, opposed
    side = 1.0 if wx * dy - wy * dx >= 0.0 else -1.0
    distance = sqrt(dx * dx + dy * dy) + TINY
    dx, dy = dx / distance - side * wy, dy / distance + side * wx
    if me.clearance < 1.2 * me.radius and int(me.press / _CORNERED) % 2:
        dx, dy = -wx - side * wy / 2, -wy + side * wx / 2
    length = sqrt(dx * dx + dy * dy) + TINY
    me.want_x, me.want_y = dx / length, dy / length
    return ASIDE * params.metre, opposed


@inner
def touch(
    me: Record, bodies: Bodies, close: Indices, stride: float, limits: Floats, bounds: int
) -> tuple[float, float, int]:
    """Limit the step to half the way to each neighbour's core, and ease out of any overlap."""
    xy, traits, ease_x, ease_y = bodies.xy, bodies.traits, 0.0, 0.0
    for k in close:
        dx, dy, width = xy[0, k] - me.x, xy[1, k] - me.y, me.radius + traits[k, RADIUS]
        if dx * dx + dy * dy > max(width, CORE * width + 2 * stride) ** 2:
            continue
        if dx == dy == 0.0:
            dx = (cos(2.4 * bodies.grid.rows[k]) - cos(2.4 * me.row)) * TINY
            dy = (sin(2.4 * bodies.grid.rows[k]) - sin(2.4 * me.row)) * TINY
        distance = sqrt(dx * dx + dy * dy)
        nx, ny = dx / distance, dy / distance
        if distance < width:
            along = traits[k, WANT_X] * me.want_x + traits[k, WANT_Y] * me.want_y
            kept = width * least(squeeze(every(along), every(max(me.press, traits[k, PRESS]))))
            overlap = max(kept - distance, 0.0)
            ease_x, ease_y = ease_x - nx * overlap / 3, ease_y - ny * overlap / 3
        if distance > 0.99 * CORE * width:
            bounds = add_limit(limits, bounds, nx, ny, (distance - CORE * width) / 2)
    return ease_x, ease_y, bounds
