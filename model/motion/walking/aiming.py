"""The first stage of a step: where each walker heads, given its order, the walls and the cars."""

from math import copysign, inf, sqrt

from ...basics.arrays import Bools, Floats, Ints
from ...basics.kernels import inner, lean_kernel
from ...space.grid import cells_near, run
from ...space.walls import Walls, clear
from .barriers import Cars, towards
from .corners import at_corner, notice_corner, round_corner
from .gait import CONTACT, RUNNING, Record, Records, StepParameters
from .inertia import bend_speed, has_inertia, speed_of

_THERE = 1e-4
_LOST_AFTER = 1.0  # seconds held up against a wall
_FORGOTTEN = 2.0  # seconds for which the berth at one corner carries over to the next
_CAR_NOTICED = 2.0  # metres ahead
_CAR_BERTH = 0.1  # metres


@lean_kernel
def aim(
    start: int,
    stop: int,
    rows: Ints,
    walkers: Records,
    xy: Floats,
    points: Floats,
    nodes: Ints,
    hold: Bools,
    walls: Walls,
    cars: Cars,
    params: StepParameters,
    running: Bools,
) -> None:
    """Set the aim of `rows[start:stop]`, and flag those who may run."""
    run_speed = RUNNING * params.metre
    for k in range(start, stop):
        me = walkers[rows[k]]
        me.held, me.going = hold[me.row], me.left > 0.0
        coasts = me.acceleration < inf and not me.rooted and speed_of(me) > run_speed
        running[k] = coasts or (me.going and (me.pace > run_speed or me.chase >= 0))
        if not me.going:
            continue
        me.bend_speed = inf
        if me.chase >= 0:
            _pursue(me, xy[me.chase, 0], xy[me.chase, 1], walkers[me.chase], walls, params)
        if me.leg <= me.last:
            _follow(me, points, walls, cars, params)
        if me.urge > _LOST_AFTER and me.clearance < 1.5 * me.radius:
            me.lost = True
        if not me.side and me.crowded and me.leg < me.last and nodes[me.leg] < 0:
            notice_corner(me, points, walls, params)
        if me.side:
            round_corner(me, params)
        else:
            me.berth *= 1.0 - params.dt / _FORGOTTEN
        if me.leg <= me.last and has_inertia(me):
            me.bend_speed = bend_speed(me, points, params)
        if me.going and len(cars.capsules):
            _round_cars(me, cars, params)


@inner
def _pursue(
    me: Record, x: float, y: float, quarry: Record, walls: Walls, params: StepParameters
) -> None:
    """Drop the route once the quarry is in sight, and stand while touching one that stands."""
    in_sight = clear(walls, me.x, me.y, x, y)
    if in_sight:
        me.leg = me.last + 1
        gap = sqrt((x - me.x) ** 2 + (y - me.y) ** 2) - me.radius - quarry.radius
        me.going = max(gap, speed_of(quarry) * params.dt) > CONTACT * params.metre / 5
        next_x, next_y = x + quarry.vx * params.dt, y + quarry.vy * params.dt
        if gap < 2 * me.pace * params.dt and (next_x - me.x) * (x - me.x) > (me.y - next_y) * (
            y - me.y
        ):
            x, y = next_x, next_y  # the last strides are for where he will be
    if me.leg > me.last:
        me.aim_x, me.aim_y, me.ending = x, y, True
        me.lost |= not in_sight


@inner
def _follow(me: Record, points: Floats, walls: Walls, cars: Cars, params: StepParameters) -> None:
    """Aim at the next waypoint, passing on from one that is near, behind or under a car."""
    near = max(2 * me.radius, 2 * me.pace * params.dt)
    while me.leg < me.last:
        x, y = points[me.leg, 0], points[me.leg, 1]
        onward_x, onward_y = points[me.leg + 1, 0], points[me.leg + 1, 1]
        distance = sqrt((x - me.x) ** 2 + (y - me.y) ** 2)
        passed = (me.x - x) * (onward_x - x) + (me.y - y) * (onward_y - y) > 0.0
        wanted = (
            distance < near * (1.0 + min(me.urge, 4.0))
            or (passed and distance < 6 * near)
            or (distance < 1.5 * me.berth + near and at_corner(me, x, y))
            or (me.hand != 0.0 and _under_car(x, y, 2 * me.radius, cars))
        )
        if not wanted or not (
            distance < me.radius / 2
            or sqrt((onward_x - me.x) ** 2 + (onward_y - me.y) ** 2) < me.clearance
            or clear(walls, me.x, me.y, onward_x, onward_y)
        ):
            break
        me.leg += 1
    me.aim_x, me.aim_y = points[me.leg, 0], points[me.leg, 1]
    me.ending = me.leg == me.last and me.chase < 0
    if me.leg == me.last:
        distance = sqrt((me.aim_x - me.x) ** 2 + (me.aim_y - me.y) ** 2)
        if me.ending and distance < _THERE:
            me.left, me.going = 0.0, False
        elif not me.ending and distance < near:
            me.leg += 1


@inner
def _under_car(x: float, y: float, margin: float, cars: Cars) -> bool:
    grid = cars.grid
    left, right, low, high = cells_near(grid, x, y, cars.extent + margin)
    for line in range(low, high):
        start, stop = run(grid, line, left, right)
        for k in range(start, stop):
            car = grid.rows[k]
            if towards(cars.capsules, car, x, y)[2] < cars.capsules[car, 4] + margin:
                return True
    return False


@inner
def _round_cars(me: Record, cars: Cars, params: StepParameters) -> None:
    """Turn aside until no car is in the way, always to the same hand unless that is a dead end."""
    dx, dy = me.aim_x - me.x, me.aim_y - me.y
    distance = sqrt(dx * dx + dy * dy) + _THERE
    dx, dy, ahead = dx / distance, dy / distance, min(distance, _CAR_NOTICED * params.metre)
    berth = me.radius + _CAR_BERTH * params.metre
    car = _car_in_way(me, dx, dy, ahead, cars)
    if car < 0:
        me.hand = 0.0
        return
    if me.ending and _under_car(me.aim_x, me.aim_y, me.radius, cars):
        me.hand = 0.0
        if _under_car(me.x, me.y, berth, cars):
            me.left, me.going = 0.0, False
        return
    if me.hand == 0.0:
        middle_x = (cars.capsules[car, 0] + cars.capsules[car, 2]) / 2 - me.x
        middle_y = (cars.capsules[car, 1] + cars.capsules[car, 3]) / 2 - me.y
        me.hand = copysign(params.dt, dy * middle_x - dx * middle_y)
    elif abs(me.hand) > 3.0 and me.urge > 2.0 and me.vx**2 + me.vy**2 < (me.pace / 10) ** 2:
        me.hand = -params.dt if me.hand > 0.0 else params.dt
    hand = 1.0 if me.hand > 0.0 else -1.0
    me.hand += hand * params.dt
    for _ in range(4):
        dx, dy = _tangent(me, cars.capsules, car, berth, hand)
        car = _car_in_way(me, dx, dy, ahead, cars)
        if car < 0:
            break
    me.aim_x, me.aim_y, me.ending, me.lost = me.x + dx * ahead, me.y + dy * ahead, False, False


@inner
def _car_in_way(me: Record, dx: float, dy: float, ahead: float, cars: Cars) -> int:
    """The car that `me` would walk into first within `ahead` along (dx, dy), or -1."""
    grid, reach = cars.grid, cars.extent + me.radius + ahead
    left, right, low, high = cells_near(grid, me.x, me.y, reach)
    found, soonest = -1, ahead
    for line in range(low, high):
        start, stop = run(grid, line, left, right)
        for k in range(start, stop):
            car, gone = grid.rows[k], 0.0
            while gone < soonest:
                nx, ny, distance = towards(cars.capsules, car, me.x + dx * gone, me.y + dy * gone)
                gap, closing = distance - me.radius - cars.capsules[car, 4], nx * dx + ny * dy
                if closing > 0.01 and gap < me.radius / 20:
                    found, soonest = car, gone
                gone = gone + max(gap, me.radius / 20) / closing if closing > 0.01 else inf
    return found


@inner
def _tangent(
    me: Record, capsules: Floats, car: int, berth: float, hand: float
) -> tuple[float, float]:
    """The direction that just clears a car on the left (`hand` 1) or the right (-1)."""
    best_x, best_y = 0.0, 0.0
    nx, ny, gap = towards(capsules, car, me.x, me.y)
    wide = capsules[car, 4] + berth
    if gap <= wide:
        return -hand * ny, hand * nx
    for end in (0, 2):
        px, py = capsules[car, end] - me.x, capsules[car, end + 1] - me.y
        square = px * px + py * py
        length = sqrt(max(square - wide * wide, 0.0))
        tx, ty = (
            (px * length - hand * py * wide) / square,
            (py * length + hand * px * wide) / square,
        )
        if hand * (best_x * ty - best_y * tx) >= 0.0:
            best_x, best_y = tx, ty
    return best_x, best_y
