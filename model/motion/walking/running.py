"""Running, and closing on a quarry: strides too long for a walker's limits.

A runner tries a fan of directions and takes the one that gains most ground before he would meet
anything. Once the walkers have moved, his stride is checked along its whole length against every
other body's, and cut short where they would meet. One who finds no way to run walks.
"""

from math import inf, sqrt

import numpy as np

from ...basics.arrays import Floats, Ints
from ...basics.kernels import inner, lean_kernel
from ...space.grid import cells_near, run, span
from ...space.walls import Walls
from .barriers import Cars
from .gait import RUNNING, TINY, Record, Records, StepParameters
from .inertia import BRAKING, attainable, face, speed_of
from .neighbours import RADIUS, VX, VY, Bodies
from .simd import LANES, Lanes, every, greater, least, lesser, load, root, where
from .stepping import move, set_out

_ANGLES = np.radians([0, -3, 3, -6, 6, -10, 10, -15, 15, -22, 22, -32, 32, -45, 45, -60])
_FAN = np.array([np.cos(_ANGLES), np.sin(_ANGLES)], np.float32)
_FORESIGHT = 1.0  # seconds
_STEADINESS = 0.3  # how much the direction that he has is preferred
_BERTH = 1.35  # the widths by which he plans to miss people
_NARROW = 1.2  # he slows down for one whom he would miss by less
_BRUSH = 0.8  # the share of their width to which a stride may bring two bodies
_GRAZE = 0.995  # the share of his radius to which it may bring him to a wall, for routes touch them
_CUTS = 8  # a stride is shortened by eighths
_ROUNDS = 3  # one who was cut short tries again, since the runner in front has now moved


@lean_kernel
def plan(
    start: int,
    stop: int,
    rows: Ints,
    walkers: Records,
    bodies: Bodies,
    walls: Walls,
    cars: Cars,
    params: StepParameters,
) -> None:
    """Give each of `rows[start:stop]` who can run a direction and a `stride`."""
    for k in range(start, stop):
        _plan(walkers[rows[k]], bodies, walls, cars, params)


@inner
def _plan(me: Record, bodies: Bodies, walls: Walls, cars: Cars, params: StepParameters) -> None:
    far, pace = set_out(me), me.pace if me.going and not me.held else 0.0
    fastest, old_x, old_y = max(pace, speed_of(me)), me.ex, me.ey
    if pace > 0.0:
        x, y = _best_direction(me, fastest, bodies, walls, cars, params)
        face(me, x, y, params)
    speed, reach = attainable(me, pace, params), fastest * _FORESIGHT
    ex, ey = every(me.ex), every(me.ey)
    to_body = least(_to_bodies(me, ex, ey, fastest, _NARROW, reach, bodies))
    to_wall = least(_to_barriers(me, ex, ey, reach, walls, cars))
    free = min(to_body / params.time_gap, to_wall / params.dt)
    if to_wall < far:
        free = min(free, sqrt(2 * BRAKING * me.acceleration * (to_wall + TINY)))
    stride = min(min(speed, free) * params.dt, _to_sought(me, reach, bodies, params))
    if pace > 0.0:
        stride = min(stride, far, me.left)
    if free >= min(RUNNING * params.metre / 2, fastest) and stride > me.radius / 10:
        me.stride = stride
    else:
        me.ex, me.ey = old_x, old_y


@inner
def _best_direction(
    me: Record, speed: float, bodies: Bodies, walls: Walls, cars: Cars, params: StepParameters
) -> tuple[float, float]:
    distance = sqrt((me.aim_x - me.x) ** 2 + (me.aim_y - me.y) ** 2)
    reach = min(speed * _FORESIGHT, distance if me.ending else max(distance, speed * params.dt))
    best, best_x, best_y = -inf, me.want_x, me.want_y
    for k in range(0, len(_ANGLES), LANES):
        ahead, left = load(_FAN, 0, k), load(_FAN, 1, k)
        ex, ey = ahead * me.want_x - left * me.want_y, ahead * me.want_y + left * me.want_x
        free = lesser(_to_bodies(me, ex, ey, speed, _BERTH, reach, bodies), reach)
        free = lesser(_to_barriers(me, ex, ey, reach, walls, cars), free)
        if k == 0 and least(where(left == 0, free, inf)) >= 0.999 * reach:
            break
        gain = free * ahead + (ex * me.ex + ey * me.ey) * (_STEADINESS * reach)
        most = -least(0 - gain)
        if most > best:
            chosen = least(where(gain == most, left, inf)) == left
            best, best_x, best_y = (
                most,
                least(where(chosen, ex, inf)),
                least(where(chosen, ey, inf)),
            )
    return best_x, best_y


@inner
def _to_disc(x: float, y: float, radius: float, ux: Lanes, uy: Lanes) -> Lanes:
    """When a point that leaves the origin with each velocity enters a disc, or goes deeper."""
    closing, outside = ux * x + uy * y, max(x * x + y * y - radius * radius, 0.0)
    square = closing * closing - (ux * ux + uy * uy) * outside
    return where((closing > 0) & (square > 0), outside / (closing + root(greater(square, 0))), inf)


@inner
def _to_bodies(
    me: Record, ex: Lanes, ey: Lanes, speed: float, berth: float, reach: float, bodies: Bodies
) -> Lanes:
    """How far `me` can run each way before it meets someone ahead, if they keep their velocity."""
    xy, traits, soonest = bodies.xy, bodies.traits, every(inf)
    x, y = me.x + me.want_x * reach / 2, me.y + me.want_y * reach / 2
    left, right, low, high = cells_near(bodies.grid, x, y, 0.7 * reach + me.radius + bodies.widest)
    for line in range(low, high):
        start, stop = run(bodies.grid, line, left, right)
        for k in range(start, stop):
            if bodies.grid.rows[k] != me.row and not _is_sought(me, bodies, k):
                dx, dy, width = xy[0, k] - me.x, xy[1, k] - me.y, me.radius + traits[k, RADIUS]
                ux, uy = ex * speed - traits[k, VX], ey * speed - traits[k, VY]
                soon = _to_disc(dx, dy, width * berth, ux, uy)
                soonest = lesser(where(ex * dx + ey * dy > 0, soon, inf), soonest)
    return soonest * speed


@inner
def _is_sought(me: Record, bodies: Bodies, k: int) -> bool:
    """Whether body k is the quarry, or is where `me` is to stop."""
    if me.chase >= 0:
        return bool(bodies.grid.rows[k] == me.chase)
    off = (bodies.xy[0, k] - me.aim_x) ** 2 + (bodies.xy[1, k] - me.aim_y) ** 2
    return bool(me.ending and off < (me.radius + bodies.traits[k, RADIUS]) ** 2)


@inner
def _to_sought(me: Record, reach: float, bodies: Bodies, params: StepParameters) -> float:
    """The stride that touches whoever is sought, where he will be at the end of the step."""
    xy, traits, nearest = bodies.xy, bodies.traits, every(inf)
    left, right, low, high = cells_near(bodies.grid, me.x, me.y, reach / 2 + 2 * bodies.widest)
    for line in range(low, high):
        start, stop = run(bodies.grid, line, left, right)
        for k in range(start, stop):
            if bodies.grid.rows[k] != me.row and _is_sought(me, bodies, k):
                dx = xy[0, k] + traits[k, VX] * params.dt - me.x
                dy = xy[1, k] + traits[k, VY] * params.dt - me.y
                width = me.radius + traits[k, RADIUS]
                nearest = lesser(_to_disc(dx, dy, width, every(me.ex), every(me.ey)), nearest)
    return float(least(nearest))


@inner
def _to_barriers(me: Record, ex: Lanes, ey: Lanes, reach: float, walls: Walls, cars: Cars) -> Lanes:
    """How far `me` can go each way before it touches a wall or a car. Exact up to `reach`."""
    free, radius = every(inf), _GRAZE * me.radius
    left, right = span(me.x - walls.x0, reach + radius, 1 / walls.cell, walls.columns)
    low, high = span(me.y - walls.y0, reach + radius, 1 / walls.cell, walls.rows)
    for line in range(low, high):
        start = line * walls.columns
        for item in range(walls.first[start + left], walls.first[start + right]):
            free = lesser(_to_capsule(me, walls.segments, walls.items[item], radius, ex, ey), free)
    left, right, low, high = cells_near(cars.grid, me.x, me.y, reach + radius + cars.extent)
    for line in range(low, high):
        start, stop = run(cars.grid, line, left, right)
        for car in cars.grid.rows[start:stop]:
            wide = radius + cars.capsules[car, 4]
            free = lesser(_to_capsule(me, cars.capsules, car, wide, ex, ey), free)
    return free


@inner
def _to_capsule(me: Record, lines: Floats, k: int, radius: float, ex: Lanes, ey: Lanes) -> Lanes:
    """How far the centre of `me` can go each way before it is within `radius` of segment k."""
    ax, ay, bx, by = lines[k, 0] - me.x, lines[k, 1] - me.y, lines[k, 2] - me.x, lines[k, 3] - me.y
    length = sqrt((bx - ax) ** 2 + (by - ay) ** 2)
    ux, uy = (bx - ax) / length, (by - ay) / length
    aside = ay * ux - ax * uy
    closing = (ey * ux - ex * uy) * (1.0 if aside > 0.0 else -1.0)
    to_side = max(abs(aside) - radius, 0.0) / closing
    along = to_side * (ex * ux + ey * uy) - (ax * ux + ay * uy)
    to_side = where((closing > 0) & (along > 0) & (along < length), to_side, inf)
    return lesser(
        to_side, lesser(_to_disc(ax, ay, radius, ex, ey), _to_disc(bx, by, radius, ex, ey))
    )


def dash(rows: Ints, walkers: Records, bodies: Bodies, params: StepParameters) -> None:
    """Move those of `rows` who have a `stride`, after the walkers.

    All begin at a stand, which is safe, and each takes as much of his stride as is safe given what
    the others have taken so far.
    """
    _dash(rows, walkers, bodies, params, np.zeros(len(rows), np.int64))


@lean_kernel
def _dash(
    rows: Ints, walkers: Records, bodies: Bodies, params: StepParameters, taken: Ints
) -> None:
    longest = RUNNING * params.metre * params.dt
    for row in rows:
        if walkers[row].stride:
            walkers[row].vx = walkers[row].vy = 0.0
            longest = max(longest, walkers[row].stride)
    for _ in range(_ROUNDS):
        for k, row in enumerate(rows):
            me = walkers[row]
            for share in range(_CUTS if me.stride else 0, taken[k], -1):
                length = me.stride * share / _CUTS
                if _is_safe(me, length, length + longest, walkers, bodies, params):
                    me.vx, me.vy = me.ex * length / params.dt, me.ey * length / params.dt
                    taken[k] = share
                    break
    for k, row in enumerate(rows):
        me = walkers[row]
        if me.stride:
            dx, dy = me.ex * me.stride * taken[k] / _CUTS, me.ey * me.stride * taken[k] / _CUTS
            move(me, dx, dy, dx * me.want_x + dy * me.want_y, False, False, params)
            me.press, me.stride = me.urge, 0.0


@inner
def _is_safe(
    me: Record, length: float, reach: float, walkers: Records, bodies: Bodies, p: StepParameters
) -> bool:
    """Whether a step of that length keeps clear of every other body as that one moves."""
    grid, xy = bodies.grid, bodies.xy
    left, right, low, high = cells_near(grid, me.x, me.y, reach + me.radius + bodies.widest)
    for line in range(low, high):
        start, stop = run(grid, line, left, right)
        for k in range(start, stop):
            other, dx, dy = walkers[grid.rows[k]], xy[0, k] - me.x, xy[1, k] - me.y
            ux, uy = me.ex * length - other.vx * p.dt, me.ey * length - other.vy * p.dt
            when = min((dx * ux + dy * uy) / (ux * ux + uy * uy + TINY), 1.0)
            miss = (dx - when * ux) ** 2 + (dy - when * uy) ** 2
            if when > 0.0 and miss < (_BRUSH * (me.radius + other.radius)) ** 2:
                return False
    return True
