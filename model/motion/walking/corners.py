"""Using the width of the way round a corner, whatever made the route.

A route is taut, so everybody's touches the same corner. A walker passes it at a `berth` of his own
instead. That widens while he sees more people on the corner's side than on the other, and narrows
again, so one alone cuts the corner and a crowd spreads until it is about as thick all across.
"""

from math import sqrt

from ...basics.arrays import Floats
from ...basics.kernels import inner
from ...space.grid import span
from ...space.walls import Walls
from .barriers import towards
from .gait import TINY, Record, StepParameters
from .inertia import speed_of

_NOTICED = 25.0  # metres ahead
_WIDEST = 8.0  # metres
_SAME = 3.0  # the radii within which two waypoints are one corner
_INDIFFERENT = 0.35  # the difference between the two sides that is worth no detour
_STALLED = 0.8  # what being at a stand counts for
_HEMMED = 1.5  # the same against a wall, or a file would stay there


@inner
def at_corner(me: Record, x: float, y: float) -> bool:
    """Whether a waypoint belongs to the corner that `me` last made for."""
    return bool((x - me.corner_x) ** 2 + (y - me.corner_y) ** 2 < (_SAME * me.radius) ** 2)


@inner
def notice_corner(me: Record, points: Floats, walls: Walls, params: StepParameters) -> None:
    """Take the waypoint ahead as the corner: the side that it is on, and the room beside it."""
    x, y, k = points[me.leg, 0], points[me.leg, 1], me.leg + 1
    ax, ay = x - me.x, y - me.y
    distance = sqrt(ax * ax + ay * ay) + TINY
    if distance > _NOTICED * params.metre:
        return
    me.corner_x, me.corner_y = x, y
    while k < me.last and at_corner(me, points[k, 0], points[k, 1]):
        k += 1
    bx, by = points[k, 0] - x, points[k, 1] - y
    length = sqrt(bx * bx + by * by) + TINY
    ax, ay, bx, by = ax / distance, ay / distance, bx / length, by / length
    me.side = 1.0 if ax * by > ay * bx else -1.0
    out_x, out_y = me.side * (ay + by), -me.side * (ax + bx)
    me.room = max(_width(walls, x, y, out_x, out_y, _WIDEST * params.metre) - 2 * me.radius, 0.0)
    near = 4 * me.radius
    if _width(walls, x, y, -out_x, -out_y, near) >= near:
        me.room = 0.0  # a bend in the open, as where a companion falls in, is no corner


@inner
def _width(walls: Walls, x: float, y: float, out_x: float, out_y: float, most: float) -> float:
    """The distance from a corner to the nearest wall on its outer side."""
    left, right = span(x - walls.x0, most, 1 / walls.cell, walls.columns)
    low, high = span(y - walls.y0, most, 1 / walls.cell, walls.rows)
    for line in range(low, high):
        start = line * walls.columns
        for item in range(walls.first[start + left], walls.first[start + right]):
            nx, ny, distance = towards(walls.segments, walls.items[item], x, y)
            if nx * out_x + ny * out_y > 0.0:
                most = min(most, distance)
    return most


@inner
def round_corner(me: Record, params: StepParameters) -> None:
    """Adjust the berth, and aim along the tangent to it until the corner is passed."""
    cx, cy, ax, ay = me.corner_x - me.x, me.corner_y - me.y, me.aim_x - me.x, me.aim_y - me.y
    distance, far = sqrt(cx * cx + cy * cy) + TINY, sqrt(ax * ax + ay * ay) + TINY
    if me.lost:
        me.side = me.berth = 0.0
        return
    if not at_corner(me, me.aim_x, me.aim_y):
        aside, ahead = me.side * (ax * cy - ay * cx) / far, (ax * cx + ay * cy) / far
        if not (0.0 < ahead < far and -_SAME * me.radius < aside < me.berth):
            me.side = 0.0
            return
    pressed = me.side * me.crowded - _INDIFFERENT
    slowed = max(1.0 - speed_of(me) / (me.pace + TINY), 0.0)
    pressed += slowed * (_HEMMED if me.clearance < 2.5 * me.radius else _STALLED)
    wider = params.spread * pressed * max(distance, params.metre) * params.dt
    me.berth = min(max(me.berth + wider, 0.0), me.room, distance)
    if me.berth > _SAME * me.radius / 3:
        sine = me.side * me.berth / distance
        cosine = sqrt(max(1.0 - sine * sine, 0.0))
        me.aim_x, me.aim_y = me.x + cx * cosine + cy * sine, me.y + cy * cosine - cx * sine
        me.ending = False
