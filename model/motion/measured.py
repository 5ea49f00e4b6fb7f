"""Tabletop movement: exact distances along the route, and bases never end overlapping."""

from math import atan2, cos, sin

import numpy as np
from numpy.typing import ArrayLike

from ..basics.arrays import Bools, Floats, Ints, as_rows
from ..basics.kernels import inner, kernel
from ..space.bases import CLEARANCE, spine_gap
from ..space.routes import Routes, along, leg
from .orders import Motion, Move, Orders

_SECONDS_A_METRE = 0.7


class Measured(Motion):
    """Figures move one after another, at once. They slip past each other on the way, except that
    a car stays behind the car in front; one whose last spot is taken stops short of it."""

    def order(self, orders: Orders) -> None:
        game, figures = self.game, self.game.figures
        if not len(orders.rows):
            return
        bases = (figures.xy, figures.radius, figures.half_length, figures.heading, figures.solid)
        gone, nearing = _move(*bases, figures.node, orders.rows, orders.routes, orders.allowance)
        if game.watched:
            for i in np.flatnonzero(gone).tolist():
                row = orders.rows.item(i)
                bends = orders.routes.points[orders.routes.first[i] : nearing[i]]
                path = np.vstack([bends, figures.xy[row]])
                game.note_move(Move(row, path, orders.allowance.item(i)))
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


@kernel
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
) -> tuple[Floats, Ints]:
    """Move the figures. Returns how far each went, and the route point that it was nearing."""
    gone, nearing = np.zeros(len(rows)), np.zeros(len(rows), np.int64)
    near = np.empty(len(xy), np.int64)
    points = routes.points
    for i in range(len(rows)):
        row, start, stop = rows[i], routes.first[i], routes.first[i + 1]
        far = 0.0
        for k in range(start + 1, stop):
            far += leg(points, k)
        far, count = min(far, allowance[i]), 0
        for j in range(len(xy)):
            reach = far + radius[row] + half[row] + radius[j] + half[j] + 1.0
            close = abs(xy[j, 0] - xy[row, 0]) < reach and abs(xy[j, 1] - xy[row, 1]) < reach
            if close and solid[j] and solid[row] and j != row:
                near[count] = j
                count += 1
        others, stride = near[:count], radius[row] / 4
        if half[row] > 0.0:
            ahead = stride
            while ahead < far and _fits(
                xy, radius, half, heading, others, row, points, start, stop, ahead, True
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
        if far > 0.0:
            xy[row, 0], xy[row, 1], k = along(points, start, stop, far)
            heading[row], node[row] = _facing(points, k), routes.nodes[k]
            gone[i], nearing[i] = far, k
    return gone, nearing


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
    """Whether `row` is clear of `others`, or just of cars ahead going its way, that far along."""
    x, y, k = along(points, start, stop, distance)
    facing = _facing(points, k) if half[row] > 0.0 else 0.0
    for j in others:
        dx, dy = xy[j, 0] - x, xy[j, 1] - y
        if traffic_only and (
            half[j] == 0.0
            or cos(heading[j] - facing) < 0.9
            or dx * cos(facing) + dy * sin(facing) < half[row] + half[j]
        ):
            continue
        gap = spine_gap(dx, dy, facing, half[row], heading[j], half[j])
        if gap < radius[row] + radius[j] + CLEARANCE:
            return False
    return True
