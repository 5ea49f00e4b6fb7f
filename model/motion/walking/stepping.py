"""The last stage of a step, which reads old bodies and writes new walkers.

Walkers go in batches of eight. Each looks round, all eight steer at once, and each then takes as
much of his step as enters no wall, car or core of another body.
"""

from math import inf, sqrt

import numpy as np

from ...basics.arrays import Floats
from ...basics.kernels import inner, kernel
from ...space.walls import Walls
from . import steering
from .barriers import Cars, feel_cars, feel_walls, keep_within
from .gait import CONTACT, RUNNING, TINY, Record, Records, StepParameters
from .inertia import attainable, face, has_inertia
from .jostling import ASIDE, CORE, give_way, touch
from .neighbours import PRESS_REACH, Bodies, Indices, X, Y, look_round
from .simd import LANES, prefetch
from .steering import Batch, set_speed, steer

_HELD_UP = 0.2  # the share of the free speed below which the urge to pass grows

_NOTE = np.dtype(
    [
        *[(name, "i8") for name in ("row", "first_limit", "limits")],
        *[(name, "f8") for name in ("far", "pace", "stride", "aim_x", "aim_y", "ease_x", "ease_y")],
        *[("yielding", "?"), ("opposed", "?")],
    ],
    align=True,
)
"""What a walker found on looking round, kept until he moves."""


@kernel
def step(
    start: int,
    stop: int,
    walkers: Records,
    bodies: Bodies,
    walls: Walls,
    cars: Cars,
    params: StepParameters,
) -> None:
    """Move the walkers `bodies.grid.rows[start:stop]`."""
    most = len(bodies.grid.rows) + len(walls.items) + len(cars.capsules) + LANES
    table, first = np.zeros((steering.LINES, LANES), np.float32), np.zeros(LANES, np.int32)
    seen, close = np.empty(3 * most, np.int32), np.empty(most, np.int32)
    room = (Batch(table, seen, first), close, np.empty((2 * most, 3)), np.empty(LANES, _NOTE))
    _step(start, stop, walkers, bodies, walls, cars, params, room)


@inner
def _step(
    k: int,
    stop: int,
    walkers: Records,
    bodies: Bodies,
    walls: Walls,
    cars: Cars,
    params: StepParameters,
    room: tuple[Batch, Indices, Floats, Records],
) -> None:
    (batch, close, limits, notes), rows = room, bodies.grid.rows
    table, spare = batch.table, len(close)
    while k < stop:
        lanes = listed = limited = most = 0
        while lanes < LANES and k < stop and max(listed, limited) < spare:
            prefetch(walkers, rows[min(k + LANES, stop - 1)])
            me, note, k = walkers[rows[k]], notes[lanes], k + 1
            if me.stride:
                continue
            note.row, note.far, note.first_limit = me.row, set_out(me), limited
            if me.rooted and not me.going:
                me.vx = me.vy = me.press = 0.0
                continue
            lists = batch.seen[listed:], close, limits[limited:]
            sees, turn = _look(me, k - 1, note, bodies, walls, cars, params, lists)
            _take_lane(batch, lanes, me, note, bodies.traits[k - 1], turn, params)
            table[steering.COUNT, lanes], batch.first[lanes] = sees, listed
            lanes, listed, limited = lanes + 1, listed + sees, limited + note.limits
            most = max(most, sees)
        for lane in range(lanes, LANES):
            batch.first[lane] = 0
        for slot in range(listed, listed + most):  # lanes with fewer neighbours read on to here
            batch.seen[slot] = 0
        steer(batch, most, bodies, params)
        for lane in range(lanes):
            me = walkers[notes[lane].row]
            if notes[lane].pace > 0.0:
                face(me, table[steering.EX, lane], table[steering.EY, lane], params)
                me.crowded = table[steering.CROWDED, lane]
                if has_inertia(me):
                    table[steering.EX, lane], table[steering.EY, lane] = me.ex, me.ey
        set_speed(batch, most, bodies, params)
        for lane in range(lanes):
            me, note = walkers[notes[lane].row], notes[lane]
            speed, to_sought = table[steering.SPEED, lane], table[steering.TO_SOUGHT, lane]
            _stride(me, note, speed, to_sought, limits[note.first_limit :], params)


@inner
def _look(
    me: Record,
    own: int,
    note: Record,
    bodies: Bodies,
    walls: Walls,
    cars: Cars,
    params: StepParameters,
    lists: tuple[Indices, Indices, Floats],
) -> tuple[int, float]:
    """Fill in the note. Returns how many bodies `me` steers by, and how hard walls turn it left."""
    seen, close, limits = lists
    note.aim_x, note.aim_y = me.want_x, me.want_y
    pace = min(me.pace, RUNNING * params.metre) if me.going else 0.0
    note.stride = stride = max(pace, ASIDE * params.metre) * params.dt
    felt = max(PRESS_REACH * params.metre, 2 * stride - (1 - CORE) * me.radius)
    sees, feels = look_round(me, own, bodies, felt, params, seen, close)
    pace = 0.0 if me.held else pace
    note.pace, note.opposed = give_way(me, pace, felt, bodies, close[:feels], params)
    note.yielding = me.want_x != note.aim_x or me.want_y != note.aim_y
    count, turn = feel_walls(me, walls, params, stride, limits)
    if len(cars.capsules):
        count = feel_cars(me, cars, stride, limits, count)
    note.ease_x, note.ease_y, note.limits = touch(me, bodies, close[:feels], stride, limits, count)
    return sees if note.pace > 0.0 else 0, turn


@inner
def _take_lane(
    batch: Batch,
    lane: int,
    me: Record,
    note: Record,
    traits: Floats,
    turn: float,
    params: StepParameters,
) -> None:
    own = batch.table[:, lane]
    own[steering.X], own[steering.Y], own[steering.RADIUS], own[steering.PRESS] = (
        traits[X],
        traits[Y],
        me.radius,
        me.press,
    )
    own[steering.VX], own[steering.VY], own[steering.EX], own[steering.EY] = (
        me.vx,
        me.vy,
        me.ex,
        me.ey,
    )
    own[steering.WANT_X], own[steering.WANT_Y], own[steering.TURN] = me.want_x, me.want_y, turn
    own[steering.AIM_X], own[steering.AIM_Y] = me.aim_x - me.x, me.aim_y - me.y
    own[steering.SEEKS], own[steering.FAR] = (
        me.ending * (1 + (me.chase >= 0)),
        inf if note.yielding else note.far,
    )
    own[steering.PACE], own[steering.FREE_PACE] = note.pace, min(me.pace, RUNNING * params.metre)


@inner
def _stride(
    me: Record, note: Record, speed: float, to_sought: float, limits: Floats, params: StepParameters
) -> None:
    """Step right up to the quarry, or to one who stands on the last spot, which ends the walk."""
    length = 0.0
    if note.pace > 0.0:
        if me.chase < 0 and to_sought < CONTACT * params.metre / 5:
            me.left = 0.0
        length = max(min(min(speed, attainable(me, note.pace, params)) * params.dt, to_sought), 0.0)
        length = length if note.yielding else min(length, note.far, me.left)
    dx, dy = me.ex * length + note.ease_x, me.ey * length + note.ease_y
    if note.limits or note.ease_x or note.ease_y:
        dx, dy = keep_within(dx, dy, note.stride, limits, note.limits)
    move(me, dx, dy, dx * note.aim_x + dy * note.aim_y, note.yielding, note.opposed, params)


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
    me.x, me.y, me.vx, me.vy = me.x + dx, me.y + dy, dx * (1 / params.dt), dy * (1 / params.dt)
    me.clearance -= length
    if not yielding and not me.held:
        me.left = me.left - length if me.left - length > 1e-6 else 0.0
    if yielding or me.held or not me.going:
        me.urge = 0.0
    elif gain < _HELD_UP * min(me.pace, RUNNING * params.metre) * params.dt:
        me.urge += params.dt * (1.0 + (me.row * 0.618) % 1.0 / 10)
    elif not opposed:
        me.urge = max(min(me.urge, 5.0) - params.dt, 0.0)
