"""Walls, cars and other bodies as limits on a step, which no step ever breaks.

A limit is a row (nx, ny, slack): the step may go at most `slack` along the unit vector n. Each
obstacle is convex, so this keeps a step of any length out of a wall of any thickness.
"""

from math import exp, sqrt
from typing import NamedTuple

from ...basics.arrays import Floats
from ...basics.kernels import inner
from ...space.grid import Grid, cells_near, run, span
from ...space.walls import Walls
from .gait import TINY, Record, StepParameters


class Cars(NamedTuple):
    """Capsules (x0, y0, x1, y1, radius), the grid of their centres, and their longest reach."""

    capsules: Floats
    grid: Grid
    extent: float


@inner
def towards(lines: Floats, k: int, x: float, y: float) -> tuple[float, float, float]:
    """The unit vector from a point to the nearest point of segment k, and the distance."""
    ax, ay = lines[k, 0] - x, lines[k, 1] - y
    dx, dy = lines[k, 2] - lines[k, 0], lines[k, 3] - lines[k, 1]
    t = min(max(-(ax * dx + ay * dy) / (dx * dx + dy * dy), 0.0), 1.0)
    px, py = ax + t * dx, ay + t * dy
    distance = sqrt(px * px + py * py)
    if distance < TINY:
        length = sqrt(dx * dx + dy * dy)
        return dy / length, -dx / length, 0.0
    return px / distance, py / distance, distance


@inner
def add_limit(limits: Floats, count: int, nx: float, ny: float, slack: float) -> int:
    """Note a limit, and return how many there now are."""
    limits[count, 0], limits[count, 1], limits[count, 2] = nx, ny, slack
    return count + 1


@inner
def feel_walls(
    me: Record, walls: Walls, params: StepParameters, stride: float, limits: Floats
) -> tuple[int, float]:
    """Note the walls within a stride. Returns their count, and how hard they turn `me` left."""
    fade = params.wall_range * 2 * me.radius
    felt = me.radius + max(stride, 4 * fade)
    if me.clearance > felt:
        return 0, 0.0
    nearest = felt + 2 * params.metre
    left, right = span(me.x - walls.x0, nearest, 1 / walls.cell, walls.columns)
    low, high = span(me.y - walls.y0, nearest, 1 / walls.cell, walls.rows)
    count, to_left, to_right = 0, 0.0, 0.0
    for line in range(low, high):
        start = line * walls.columns
        for item in range(walls.first[start + left], walls.first[start + right]):
            nx, ny, distance = towards(walls.segments, walls.items[item], me.x, me.y)
            nearest = min(nearest, distance)
            if distance < felt:
                gap = distance - me.radius
                turn = (nx * me.want_y - ny * me.want_x) * exp(-max(gap, 0.0) / fade)
                to_left, to_right = max(to_left, turn), min(to_right, turn)
                if gap < stride:
                    count = add_limit(limits, count, nx, ny, gap)
    me.clearance = nearest
    return count, params.wall_repulsion * (to_left + to_right)


@inner
def feel_cars(me: Record, cars: Cars, stride: float, limits: Floats, count: int) -> int:
    """Add the cars within a stride to the limits."""
    grid, reach = cars.grid, cars.extent + me.radius + stride
    left, right, low, high = cells_near(grid, me.x, me.y, reach)
    for line in range(low, high):
        start, stop = run(grid, line, left, right)
        for k in range(start, stop):
            nx, ny, distance = towards(cars.capsules, grid.rows[k], me.x, me.y)
            gap = distance - me.radius - cars.capsules[grid.rows[k], 4]
            if gap < stride:
                count = add_limit(limits, count, nx, ny, gap)
    return count


@inner
def keep_within(
    dx: float, dy: float, stride: float, limits: Floats, count: int
) -> tuple[float, float]:
    """The nearest step to (dx, dy) that keeps every limit and is at most `stride` long.

    A negative slack is an overlap, which the step undoes if it can and never deepens.
    """
    for k in range(count):
        if limits[k, 2] < 0.0:
            over = max(dx * limits[k, 0] + dy * limits[k, 1] - limits[k, 2], 0.0)
            dx, dy, limits[k, 2] = dx - over * limits[k, 0], dy - over * limits[k, 1], 0.0
    share = min(1.0, stride / (sqrt(dx * dx + dy * dy) + TINY))
    wanted_x, wanted_y = dx, dy = dx * share, dy * share
    for k in range(count):
        nx, ny, slack = limits[k, 0], limits[k, 1], limits[k, 2]
        if dx * nx + dy * ny <= slack + TINY:
            continue
        # Slide along this limit, as far as the earlier ones let.
        along = wanted_y * nx - wanted_x * ny
        for j in range(k):
            closing = limits[j, 1] * nx - limits[j, 0] * ny
            room = limits[j, 2] - slack * (limits[j, 0] * nx + limits[j, 1] * ny)
            if along * closing > room + TINY and abs(closing) > TINY:
                along = room / closing
        dx, dy = slack * nx - along * ny, slack * ny + along * nx
    return dx, dy
