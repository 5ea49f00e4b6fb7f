"""What a figure's `acceleration` and `turn_rate` allow it. Both are infinite by default.

Acceleration bounds the gain in speed, and the pull to the side in a turn. So the tightest turn at
speed v has the radius v² / acceleration, or v / turn_rate if that is more.
"""

from math import copysign, cos, inf, pi, sin, sqrt

from ...basics.arrays import Floats
from ...basics.kernels import inner
from .gait import TINY, Record, StepParameters

BRAKING = 2.0
"""How much harder one can slow down than speed up."""

_SWING = 1.5  # the metres by which one is willing to swing wide of a bend


@inner
def has_inertia(me: Record) -> bool:
    return bool(me.acceleration < inf or me.turn_rate < inf)


@inner
def speed_of(me: Record) -> float:
    return sqrt(me.vx**2 + me.vy**2)


@inner
def face(me: Record, x: float, y: float, params: StepParameters) -> None:
    """Turn towards the unit vector (x, y), as far as one step allows."""
    if has_inertia(me):
        most = min(me.turn_rate, me.acceleration / (speed_of(me) + TINY)) * params.dt
        if most < pi and me.ex * x + me.ey * y < cos(most):
            left = copysign(sin(most), me.ex * y - me.ey * x)
            x, y = me.ex * cos(most) - me.ey * left, me.ey * cos(most) + me.ex * left
    me.ex, me.ey = x, y


@inner
def attainable(me: Record, pace: float, params: StepParameters) -> float:
    """The speed for this step with nothing in the way. One who would circle his aim slows down."""
    speed = speed_of(me)
    gain = max(pace, speed) * params.dt / params.start_up
    if not has_inertia(me):
        return min(pace, speed + gain)
    distance = sqrt((me.aim_x - me.x) ** 2 + (me.aim_y - me.y) ** 2) + me.radius
    radius = distance / (2 * abs(me.ex * me.want_y - me.ey * me.want_x) + TINY)
    behind = me.ex * me.want_x + me.ey * me.want_y <= 0.0
    wanted = 0.0 if behind else min(pace, me.bend_speed, _round(me, radius))
    change = me.acceleration * params.dt
    return float(min(max(wanted, speed - min(BRAKING * change, gain)), speed + min(change, gain)))


@inner
def bend_speed(me: Record, points: Floats, params: StepParameters) -> float:
    """The speed from which `me` can still slow down for the bends and the end of its route."""
    x, y = points[me.leg, 0] - me.x, points[me.leg, 1] - me.y
    gone = sqrt(x * x + y * y) + TINY
    x, y, most = x / gone, y / gone, inf
    braking = min(BRAKING * me.acceleration, me.pace / params.start_up)
    for k in range(me.leg, me.last + 1):
        spare = 2 * braking * max(gone - me.pace * params.dt / 2, gone / 2)
        if spare > me.pace**2:
            break
        if k == me.last:
            return min(most, sqrt(spare)) if me.chase < 0 else most
        dx, dy = points[k + 1, 0] - points[k, 0], points[k + 1, 1] - points[k, 1]
        length = sqrt(dx * dx + dy * dy)
        if length > TINY:
            radius = _SWING * params.metre / max(1.0 - (x * dx + y * dy) / length, TINY)
            most, gone = min(most, sqrt(_round(me, radius) ** 2 + spare)), gone + length
    return most


@inner
def _round(me: Record, radius: float) -> float:
    """The most speed at which `me` can follow a circle."""
    return float(min(me.turn_rate * radius, sqrt(me.acceleration * radius)))
