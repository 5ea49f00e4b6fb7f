"""The curves that cars follow through junctions and round dead ends."""

from math import ceil

import numpy as np

from ..basics.arrays import Floats
from .stretches import distances, interpolated

_TIGHTEST = 2.0
_SHARPEST = np.cos(np.radians(155))
_MOST_TURN_A_STEP = np.radians(20)

Pose = tuple[Floats, Floats]
"""A point and a unit heading."""


def turn(start: Pose, end: Pose, via: Floats, step: float) -> Floats | None:
    """From one lane's end to another's start, near the points `via`. None if no car could."""
    (a, out), (b, into) = start, end
    gap = float(np.hypot(*(b - a)))
    if out @ into < _SHARPEST and gap < 12:
        return None
    pulls = np.array([0.36, 0.36]) * gap
    if abs(np.linalg.det([out, into])) > 0.3:
        legs = np.linalg.solve(np.column_stack([out, into]), b - a)
        if legs.min() > 0:
            pulls = np.minimum(0.6 * legs, 0.8 * gap)
    direct = _spline([a, a + pulls[0] * out, b - pulls[1] * into, b])
    if len(via) and np.hypot(*(via[:, None] - direct).T).min(axis=0).max() > 2.5:
        return _stepped(_spline([a, a + 3 * out, *via, b - 3 * into, b]), step)
    return _stepped(direct, step)


def turn_round(start: Pose, end: Pose, step: float) -> Floats | None:
    """A loop from a lane's end to the start of the lane beside it."""
    (a, ahead), (b, _) = start, end
    middle, aside = (a + b) / 2, (a - b) / np.hypot(*(a - b))
    bulb = ((5.0, 4.6), (11.0, 3.6), (11.0, -3.6), (5.0, -4.6))
    loop = [middle + far * ahead + wide * aside for far, wide in bulb]
    return _stepped(_spline([a, a + 2.5 * ahead, *loop, b + 2.5 * ahead, b]), step)


def _spline(controls: list[Floats]) -> Floats:
    from scipy.interpolate import BSpline  # slow to import, and a cached town does without

    spans = len(controls) - 3
    knots = np.concatenate([[0] * 3, np.arange(spans + 1), [spans] * 3]).astype(float)
    spline = BSpline.construct_fast(knots, np.array(controls), 3)
    xy: Floats = spline(np.linspace(0, spans, 24 * spans + 1))
    return xy


def _stepped(xy: Floats, step: float) -> Floats | None:
    """The curve in even steps, shorter ones if it is tight. None if it is too tight to drive."""
    along = distances(xy)
    dx, dy = np.diff(xy, axis=0).T
    bends = np.abs(np.diff(np.unwrap(np.arctan2(dy, dx))))
    curvature = float((2 * bends / (along[2:] - along[:-2] + 1e-9)).max())
    if curvature > 1 / _TIGHTEST or along[-1] < step / 2:
        return None
    count = ceil(along[-1] * max(1 / step, curvature / _MOST_TURN_A_STEP))
    return interpolated(np.linspace(0, along[-1], count + 1), along, xy)
