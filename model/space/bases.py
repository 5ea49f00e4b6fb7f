"""Whether bases overlap. A base is a circle, drawn out along its heading for a car."""

from math import cos, sin, sqrt

import numpy as np

from ..basics.arrays import Bools, Floats
from ..basics.kernels import kernel, lean_kernel

CLEARANCE = 1e-4
"""The gap left between bases that touch, so that rounding never makes them overlap."""


@lean_kernel
def _to_spine(px: float, py: float, ux: float, uy: float, half: float) -> float:
    along = min(max(px * ux + py * uy, -half), half)
    return sqrt((px - along * ux) ** 2 + (py - along * uy) ** 2)


@lean_kernel
def spine_gap(
    dx: float, dy: float, heading: float, half: float, other_heading: float, other_half: float
) -> float:
    """The distance between the spines of two bases whose centres are (dx, dy) apart."""
    if half == 0.0 and other_half == 0.0:
        return sqrt(dx * dx + dy * dy)
    ux, uy, vx, vy = cos(heading), sin(heading), cos(other_heading), sin(other_heading)
    turn = abs(ux * vy - uy * vx)
    if abs(dx * vy - dy * vx) < half * turn and abs(dx * uy - dy * ux) < other_half * turn:
        return 0.0
    return min(
        _to_spine(dx + other_half * vx, dy + other_half * vy, ux, uy, half),
        _to_spine(dx - other_half * vx, dy - other_half * vy, ux, uy, half),
        _to_spine(half * ux - dx, half * uy - dy, vx, vy, other_half),
        _to_spine(-half * ux - dx, -half * uy - dy, vx, vy, other_half),
    )


@kernel
def has_room(
    xy: Floats,
    radius: Floats,
    half_length: Floats,
    heading: Floats,
    solid: Bools,
    row: int,
    points: Floats,
    facing: float,
) -> Bools:
    """At which of `points` the base of `row`, turned to `facing`, would overlap no solid base."""
    free = np.ones(len(points), np.bool_)
    for i in range(len(points)):
        for j in range(len(xy)):
            dx, dy = xy[j, 0] - points[i, 0], xy[j, 1] - points[i, 1]
            least = radius[row] + radius[j] + CLEARANCE / 2
            if (
                solid[j]
                and j != row
                and abs(dx) < least + half_length[row] + half_length[j]
                and spine_gap(dx, dy, facing, half_length[row], heading[j], half_length[j]) < least
            ):
                free[i] = False
                break
    return free
