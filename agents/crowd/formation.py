"""Where in its group each companion walks, and how fast. Lengths here are in metres."""

from math import inf, sqrt
from typing import NamedTuple

import numpy as np

from hueandcry.model import (
    Bools,
    Floats,
    Ints,
    Routes,
    Walls,
    along,
    hit,
    kernel,
    lean_kernel,
    packed,
)

from .ways import can_walk

ABREAST = 0.65
"""The distance between two who walk side by side."""

TOGETHER = 3.5
"""Someone further than this from the leader, or behind a wall from him, has been left."""

HURRY = 1.25
"""Times their free speed at which people catch up."""

_KEEP_UP = 1.05  # times their free speed that people will hold for company's sake
_DAWDLE = 0.85  # times the group's pace, under which nobody goes where that would block the way
_IN_FILE = 0.8  # the distance between two who walk one behind the other
_SQUEEZED = 0.75  # the share of its width to which a group closes up before it goes into file
_SOONEST = 1.5  # seconds in which people mean to regain their place
_STRIDE = 2.5  # the distance between the points at which a long leg's width is looked at
_WALL_BERTH = 0.15
_MOST_STATIONS = 64
_X, _Y, _GONE, _LEFT_X, _LEFT_Y, _SHIFT, _SCALE = range(7)  # a station: a point of the shared route


class Surroundings(NamedTuple):
    """What limits a group's width. Off the sidewalks `node_xy` and `node_room` are empty."""

    walls: Walls
    node_xy: Floats
    node_room: Floats
    metre: float


class Parties(NamedTuple):
    """For each route: the rows that share it, leader first and then -1; whether the crowd
    leaves no room to walk abreast; and whether the leader is in the road."""

    rows: Ints
    hemmed_in: Bools
    in_the_road: Bools


@kernel
def in_formation(
    routes: Routes, parties: Parties, xy: Floats, free: Floats, around: Surroundings, seconds: float
) -> tuple[Ints, Floats, tuple[Floats, Ints, Ints], Ints]:
    """Share out the leaders' routes for the next `seconds`. `free` is the column of free speeds.

    Returns who walks, at what speed, the fields of their Routes, and who must first catch up.
    Someone who has got well ahead is in neither list, and so stands.
    """
    most, size, metre = parties.rows.size, parties.rows.shape[1], around.metre
    rows, speeds, first = np.empty(most, np.int64), np.empty(most), np.zeros(most + 1, np.int64)
    stops, behind = [(0.0, 0.0, -1) for _ in range(0)], [0 for _ in range(0)]
    stations, nodes = np.empty((_MOST_STATIONS, 7)), np.empty(_MOST_STATIONS, np.int64)
    party, ahead, aside = np.empty(size, np.int64), np.empty(size), np.empty(size)
    points, count = routes.points, 0
    for i in range(len(parties.rows)):
        start, stop, leader = routes.first[i], routes.first[i + 1], parties.rows[i, 0]
        if parties.rows[i, 1] < 0:
            for k in range(start, stop):
                stops.append((points[k, 0], points[k, 1], routes.nodes[k]))
            rows[count], speeds[count], first[count + 1] = leader, free[leader], len(stops)
            count += 1
            continue

        x, y = xy[leader, 0], xy[leader, 1]
        to_x, to_y, _ = along(points, start, stop, _STRIDE * metre)
        ux, uy = _unit(to_x - x, to_y - y)
        near, counted, lead, total, slowest = 0, 0, 0.0, 0.0, inf
        for slot in range(size):
            row = parties.rows[i, slot]
            if row < 0:
                break
            dx, dy = xy[row, 0] - x, xy[row, 1] - y
            gap, onward = sqrt(dx * dx + dy * dy), dx * ux + dy * uy
            if slot == 0 or (gap < TOGETHER * metre and _in_touch(around.walls, xy, leader, row)):
                party[near], ahead[near], aside[near] = row, onward, ux * dy - uy * dx
                near += 1
            elif onward < gap / 2:
                behind.append(row)
                onward = -gap
            counted, lead = counted + 1, lead + onward
            total, slowest = total + free[row], min(slowest, free[row])
        pace, middle = min(total / counted, _KEEP_UP * slowest), lead / counted

        own = _rank(aside, near, 0)
        low, high = -own * ABREAST * metre, (near - 1 - own) * ABREAST * metre
        reach = (HURRY * pace * seconds + TOGETHER + _STRIDE) * metre
        laid, whole = _lay_stations(routes, start, stop, reach, around, stations, nodes)
        in_file = _fit(stations, nodes, laid, low, high, parties.hemmed_in[i], around)
        for j in range(near):
            row, place = party[j], middle
            if in_file:
                place += (_rank(ahead, near, j) - (near - 1) / 2) * _IN_FILE * metre
            speed = pace + (place - ahead[j]) / metre / max(seconds, _SOONEST)
            least = _DAWDLE * pace if in_file or parties.in_the_road[i] else 0.0
            rows[count], speeds[count] = row, min(max(speed, least), HURRY * free[row])

            offset, k = (_rank(aside, near, j) - own) * ABREAST * metre, 0
            while k < laid - 1 and stations[k, _GONE] < ahead[j] + _IN_FILE * metre:
                k += 1
            while k >= 0 and not _in_sight(around.walls, xy, row, stations, k, offset):
                k -= 1
            stops.append((xy[row, 0], xy[row, 1], routes.nodes[start]))
            if k < 0:
                stops.append((x, y, routes.nodes[start]))
            for station in range(max(k, 0), laid):
                px, py = _place(stations, station, offset if k >= 0 else 0.0)
                if whole and station == laid - 1 and j == 0:  # the very spot may matter
                    px, py = points[stop - 1, 0], points[stop - 1, 1]
                stops.append((px, py, nodes[station]))
            first[count + 1] = len(stops)
            count += 1
    return rows[:count], speeds[:count], packed(stops, first[: count + 1]), np.array(behind)


@lean_kernel
def _unit(dx: float, dy: float) -> tuple[float, float]:
    length = sqrt(dx * dx + dy * dy) + 1e-12
    return dx / length, dy / length


@lean_kernel
def _rank(values: Floats, count: int, j: int) -> int:
    """How many of the first `count` values come before the j-th."""
    before = 0
    for k in range(count):
        before += values[k] < values[j] or (values[k] == values[j] and k < j)
    return before


@lean_kernel
def _lay_stations(
    routes: Routes,
    start: int,
    stop: int,
    reach: float,
    around: Surroundings,
    stations: Floats,
    nodes: Ints,
) -> tuple[int, bool]:
    """Mark a route's bends, and points along its long legs, until one lies beyond `reach`.

    Returns their number, and whether the last is the route's end.
    """
    points, laid, gone = routes.points, 0, 0.0
    for k in range(min(start + 1, stop - 1), stop):
        x, y = points[max(k - 1, start), 0], points[max(k - 1, start), 1]
        dx, dy = points[k, 0] - x, points[k, 1] - y
        length, (ux, uy) = sqrt(dx * dx + dy * dy), _unit(dx, dy)
        on_sidewalk = len(around.node_room) > 0 and routes.nodes[k] >= 0
        parts = 1 if on_sidewalk else max(round(length / (_STRIDE * around.metre)), 1)
        for part in range(1, parts + 1):
            if gone > reach or laid == len(nodes):
                return laid, False
            if part == parts and k + 1 < stop:
                vx, vy = _unit(points[k + 1, 0] - points[k, 0], points[k + 1, 1] - points[k, 1])
                ux, uy = _unit(ux + vx, uy + vy)
            gone += length / parts
            stations[laid, _X], stations[laid, _Y] = x + dx * part / parts, y + dy * part / parts
            stations[laid, _GONE], nodes[laid] = gone, routes.nodes[k]
            stations[laid, _LEFT_X], stations[laid, _LEFT_Y] = -uy, ux
            laid += 1
    return laid, True


@lean_kernel
def _fit(
    stations: Floats,
    nodes: Ints,
    laid: int,
    low: float,
    high: float,
    hemmed_in: bool,
    around: Surroundings,
) -> bool:
    """Shift or squeeze a line that runs from `low` to `high` left of the route into the room at
    each station. Returns whether the group must be in file within its next few steps."""
    in_file, width, berth = False, high - low, _WALL_BERTH * around.metre
    for k in range(laid):
        x, y, node = stations[k, _X], stations[k, _Y], nodes[k]
        nx, ny = stations[k, _LEFT_X], stations[k, _LEFT_Y]
        if hemmed_in:
            left = right = 0.0
        elif len(around.node_room) > 0 and node >= 0:
            off = (x - around.node_xy[node, 0]) * nx + (y - around.node_xy[node, 1]) * ny
            left, right = around.node_room[node] - off, around.node_room[node] + off
        else:
            far = width + berth
            left = min(hit(around.walls, x, y, x + far * nx, y + far * ny, -1.0), 1.0) * far
            right = min(hit(around.walls, x, y, x - far * nx, y - far * ny, -1.0), 1.0) * far
            left, right = max(left - berth, 0.0), max(right - berth, 0.0)
        scale = 1.0 if left + right >= width and not hemmed_in else (left + right) / (width + 1e-12)
        if scale < _SQUEEZED:
            stations[k, _SCALE] = stations[k, _SHIFT] = 0.0
            in_file |= k == 0 or stations[k, _GONE] < 2 * _STRIDE * around.metre
        else:
            stations[k, _SCALE] = scale
            stations[k, _SHIFT] = min(max(0.0, -right - scale * low), left - scale * high)
    return in_file


@lean_kernel
def _place(stations: Floats, k: int, offset: float) -> tuple[float, float]:
    left = stations[k, _SHIFT] + stations[k, _SCALE] * offset
    return (
        stations[k, _X] + left * stations[k, _LEFT_X],
        stations[k, _Y] + left * stations[k, _LEFT_Y],
    )


@lean_kernel
def _in_touch(walls: Walls, xy: Floats, one: int, other: int) -> bool:
    ax, ay, bx, by = xy[one, 0], xy[one, 1], xy[other, 0], xy[other, 1]
    return can_walk(walls, ax, ay, bx, by) or can_walk(walls, bx, by, ax, ay)


@lean_kernel
def _in_sight(walls: Walls, xy: Floats, row: int, stations: Floats, k: int, offset: float) -> bool:
    x, y = _place(stations, k, offset)
    return can_walk(walls, xy[row, 0], xy[row, 1], x, y)
