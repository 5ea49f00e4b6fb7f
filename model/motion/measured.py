"""Tabletop movement: exact distances along the route, and bases never end overlapping."""

from math import atan2, cos, inf, sin, sqrt, tau

import numpy as np
from numpy.typing import ArrayLike

from ..basics.arrays import Bools, Floats, Ints, as_rows
from ..basics.kernels import inner, lean_kernel
from ..space.bases import CLEARANCE, spine_gap
from ..space.routes import Routes, along, leg
from ..space.walls import WallFields, Walls, clear, inside
from .orders import Motion, Move, Orders

_SECONDS_A_METRE = 0.7
_SIDES = np.array([(cos(k * tau / 24), sin(k * tau / 24)) for k in range(24)])
_COST_OF_WALKING = 0.02  # against getting nearer: of two spots that are as good, the first reached


class Measured(Motion):
    """Figures move one after another, at once, and slip past any base that a route crosses. One
    whose last spot is taken steps round to the free spot that brings it farthest on. One who
    keeps to a lane or a sidewalk stops short instead, and a car stays behind the car in front."""

    gone: Floats
    """How far each figure of the latest orders went."""

    def order(self, orders: Orders) -> None:
        game, figures = self.game, self.game.figures
        rows, routes, allowance = orders[:3]
        if not (count := len(rows)):
            return
        bases = (figures.xy, figures.radius, figures.half_length, figures.heading, figures.solid)
        gone, nearing = np.zeros(count), np.zeros(count, np.int64)
        balked, near = np.zeros(count, np.bool_), np.empty(len(figures.agents), np.int64)
        if _move(*bases, figures.node, rows, routes, allowance, gone, nearing, balked, near):
            by_size: dict[float, list[int]] = {}
            for i in balked.nonzero()[0].tolist():
                by_size.setdefault(figures.radius.item(rows.item(i)), []).append(i)
            for radius in sorted(by_size):
                walls, these = game.terrain.ground(radius).fields, np.array(by_size[radius])
                _step_round(*bases, walls, rows, routes, allowance, these, gone, nearing, near)
        self.gone = gone
        if game.watched:
            for i in np.flatnonzero(gone).tolist():
                row = rows.item(i)
                path = np.vstack([routes.points[routes.first[i] : nearing[i]], figures.xy[row]])
                game.note_move(Move(row, path, allowance.item(i)))
        if longest := max(gone.tolist()):
            game.show(min(max(longest * game.terrain.metres * _SECONDS_A_METRE, 0.5), 4.0))

    def settle(self, seconds: float | None = None) -> None:
        """Nothing is left to do: orders were carried out as they were given."""

    def beat(self, seconds: float = 1.0) -> None:
        self.game.show(seconds)

    def end_turn(self) -> None:
        self.game.show(0.5 if self.game.turn or self.game.clock else 0.0)

    def place(self, rows: ArrayLike, points: ArrayLike) -> None:
        super().place(rows, points)
        if self.game.watched:
            for row in as_rows(rows).tolist():
                self.game.note_move(Move(row, self.game.figures.xy[[row]], 0.0))


@lean_kernel
def _move(
    xy: Floats,
    radius: Floats,
    half: Floats,
    heading: Floats,
    solid: Bools,
    node: Ints,
    rows: Ints,
    routes: Routes,
    allowance: Floats,
    gone: Floats,
    nearing: Ints,
    balked: Bools,
    near: Ints,
) -> bool:
    """Move the figures along their routes. Notes how far each has `gone`, the route point that it
    was `nearing`, and who was `balked`: left on open ground short of a taken spot. Returns whether
    any was. `near` is room for a list of figures."""
    points, any_balked = routes.points, False
    for i in range(len(rows)):
        row, start, stop = rows[i], routes.first[i], routes.first[i + 1]
        far = 0.0
        for k in range(start + 1, stop):
            far += leg(points, k)
        far, count, cars = min(far, allowance[i]), 0, 0
        for j in range(len(xy)):
            reach = far + radius[row] + half[row] + radius[j] + half[j] + 1.0
            close = abs(xy[j, 0] - xy[row, 0]) < reach and abs(xy[j, 1] - xy[row, 1]) < reach
            if close and solid[j] and solid[row] and j != row:
                near[count] = j
                if half[j] > 0.0:  # the cars are listed first
                    near[count], near[cars], cars = near[cars], j, cars + 1
                count += 1
        others, stride = near[:count], radius[row] / 4
        if half[row] > 0.0 and cars:
            ahead = stride
            while ahead < far and _fits(
                xy, radius, half, heading, near[:cars], row, points, start, stop, ahead, True
            ):
                ahead += stride
            far = far if ahead >= far else ahead - stride
        taken = -1.0
        while far > 0.0 and not _fits(
            xy, radius, half, heading, others, row, points, start, stop, far, False
        ):
            taken, far = far, max(far - stride, 0.0)
        while taken - far > 1e-3:
            middle = (taken + far) / 2
            if _fits(xy, radius, half, heading, others, row, points, start, stop, middle, False):
                far = middle
            else:
                taken = middle
        balked[i] = taken >= 0.0 and half[row] == 0.0
        for k in range(start, stop):
            balked[i] &= routes.nodes[k] < 0
        any_balked |= balked[i]
        if far > 0.0:
            xy[row, 0], xy[row, 1], k = along(points, start, stop, far)
            heading[row], node[row] = _facing(points, k), routes.nodes[k]
            gone[i], nearing[i] = far, k
    return any_balked


@lean_kernel
def _step_round(
    xy: Floats,
    radius: Floats,
    half: Floats,
    heading: Floats,
    solid: Bools,
    fields: WallFields,
    rows: Ints,
    routes: Routes,
    allowance: Floats,
    balked: Ints,
    gone: Floats,
    nearing: Ints,
    near: Ints,
) -> None:
    """End each balked move beside whoever is in the way, if that is nearer where it was heading."""
    walls, points = Walls(*fields), routes.points
    for i in balked:
        row, start, stop = rows[i], routes.first[i], routes.first[i + 1]
        aim_x, aim_y, _ = along(points, start, stop, allowance[i] + 4 * radius[row])
        end_x, end_y, last = along(points, start, stop, allowance[i])
        short, count = sqrt((xy[row, 0] - end_x) ** 2 + (xy[row, 1] - end_y) ** 2), 0
        for j in range(len(xy)):
            reach = short + 8 * radius[row] + radius[j] + half[j]
            close = abs(xy[j, 0] - end_x) < reach and abs(xy[j, 1] - end_y) < reach
            if close and solid[j] and j != row:
                near[count] = j
                count += 1
        least = sqrt((xy[row, 0] - aim_x) ** 2 + (xy[row, 1] - aim_y) ** 2)
        least += _COST_OF_WALKING * (gone[i] - radius[row])
        for j in near[:count]:
            apart = radius[row] + radius[j] + 2 * CLEARANCE
            if sqrt((xy[j, 0] - aim_x) ** 2 + (xy[j, 1] - aim_y) ** 2) - apart - half[j] > least:
                continue
            ahead_x, ahead_y = (cos(heading[j]), sin(heading[j])) if half[j] else (0.0, 0.0)
            for side in range(len(_SIDES)):
                out_x, out_y = _SIDES[side, 0], _SIDES[side, 1]
                spine = half[j] if out_x * ahead_x + out_y * ahead_y > 0.0 else -half[j]
                x = xy[j, 0] + apart * out_x + spine * ahead_x
                y = xy[j, 1] + apart * out_y + spine * ahead_y
                left, walked = sqrt((x - aim_x) ** 2 + (y - aim_y) ** 2), 0.0
                if left >= least:
                    continue
                for k in range(start, last):  # the bend at which it leaves its route
                    walked += leg(points, k) if k > start else 0.0
                    dx, dy = x - points[k, 0], y - points[k, 1]
                    far = walked + sqrt(dx * dx + dy * dy)
                    if (
                        far <= allowance[i]
                        and max(abs(x - end_x), abs(y - end_y)) < short + 6 * radius[row]
                        and left + _COST_OF_WALKING * far < least
                        and _is_free(xy, radius, half, heading, near[:count], row, x, y)
                        and inside(walls, x, y)
                        and clear(walls, points[k, 0], points[k, 1], x, y)
                    ):
                        least, gone[i], nearing[i] = left + _COST_OF_WALKING * far, far, k + 1
                        xy[row, 0], xy[row, 1] = x, y
                        heading[row] = atan2(dy, dx)


@inner
def _is_free(
    xy: Floats,
    radius: Floats,
    half: Floats,
    heading: Floats,
    others: Ints,
    row: int,
    x: float,
    y: float,
) -> bool:
    for j in others:
        dx, dy, least = xy[j, 0] - x, xy[j, 1] - y, radius[row] + radius[j] + CLEARANCE
        is_near = max(abs(dx), abs(dy)) < least + half[j] + CLEARANCE
        if is_near and spine_gap(dx, dy, 0.0, 0.0, heading[j], half[j]) < least:
            return False
    return True


@inner
def _facing(points: Floats, k: int) -> float:
    return atan2(points[k, 1] - points[k - 1, 1], points[k, 0] - points[k - 1, 0])


@inner
def _fits(
    xy: Floats,
    radius: Floats,
    half: Floats,
    heading: Floats,
    others: Ints,
    row: int,
    points: Floats,
    start: int,
    stop: int,
    distance: float,
    traffic_only: bool,
) -> bool:
    """Whether `row` is clear of `others`, or just of those ahead going its way, that far along."""
    x, y, k = along(points, start, stop, distance)
    facing = inf if half[row] > 0.0 else 0.0  # worked out once it is needed
    for j in others:
        dx, dy = xy[j, 0] - x, xy[j, 1] - y
        if max(abs(dx), abs(dy)) > radius[row] + half[row] + radius[j] + half[j] + 2 * CLEARANCE:
            continue
        facing = _facing(points, k) if facing == inf else facing
        if traffic_only and (
            cos(heading[j] - facing) < 0.9
            or dx * cos(facing) + dy * sin(facing) < half[row] + half[j]
        ):
            continue
        gap = spine_gap(dx, dy, facing, half[row], heading[j], half[j])
        if gap < radius[row] + radius[j] + CLEARANCE:
            return False
    return True
