"""What one pair of eyes takes in: walls, range, the field of view and other bodies all limit it."""

from math import atan2, cos, inf, pi, sin, sqrt, tau
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hueandcry.model import Bools, Floats, Ints, Walls, clear, inner, kernel

RUNNING = 2.4
"""The metres a second above which someone is seen to run."""

_BEARINGS = 1024
_SHOULDERS = 1.5  # a body hides more than the disc that it needs to walk
_DEEPEST = 4  # bodies counted on one bearing; past so many nobody is made out anyway
_HUDDLE, _HUDDLE_GROWS = 3.0, 0.1  # metres round a man in which others confuse, and more a metre


class Eyes(NamedTuple):
    """Where someone stands and looks. He senses all round within `near`, but not through walls.

    `blur` is the distance at which each person round a man doubles the time to pick him out, and
    `glance` the seconds that this takes with one body in the way and nobody round him.
    """

    x: float
    y: float
    heading: float
    half_angle: float
    reach: float
    near: float
    blur: float
    glance: float


class Outlook(NamedTuple):
    """One look. `rows` are in view at `xy`; `shade` lists the nearest bodies on each bearing.

    Those who are `distinct`, as cars and men in uniform are, are confused with nobody.
    """

    eyes: Eyes
    rows: Ints
    xy: Floats
    running: Bools
    distinct: Bools
    shade: NDArray[np.float32]


@inner
def _bearing(dx: float, dy: float) -> float:
    return (atan2(dy, dx) + pi) * (_BEARINGS / tau)


@inner
def in_field(eyes: Eyes, walls: Walls, x: float, y: float, watched: bool) -> bool:
    """Whether a place is in view. The head turns to follow someone who is being `watched`."""
    dx, dy = x - eyes.x, y - eyes.y
    squared = dx * dx + dy * dy
    if squared > eyes.reach**2:
        return False
    ahead = dx * cos(eyes.heading) + dy * sin(eyes.heading)
    if not (
        watched or squared <= eyes.near**2 or ahead >= sqrt(squared) * cos(eyes.half_angle) - 1e-9
    ):
        return False
    return clear(walls, eyes.x, eyes.y, x, y)


@kernel
def survey(
    eyes: Eyes,
    walls: Walls,
    xy: Floats,
    radius: Floats,
    present: Bools,
    velocity: Floats,
    distinct: Bools,
    me: int,
    watched: Ints,
) -> tuple[Ints, Floats, Bools, Bools, NDArray[np.float32]]:
    """The fields of an Outlook after its eyes."""
    rows, count = np.empty(len(xy), np.int64), 0
    shade = np.full((_BEARINGS, _DEEPEST), inf, np.float32)
    for row in range(len(xy)):
        dx, dy = xy[row, 0] - eyes.x, xy[row, 1] - eyes.y
        if abs(dx) > eyes.reach or abs(dy) > eyes.reach or row == me or not present[row]:
            continue
        followed = False
        for other in watched:
            followed |= other == row
        if in_field(eyes, walls, xy[row, 0], xy[row, 1], followed):
            rows[count], count = row, count + 1
            far, middle = sqrt(dx * dx + dy * dy), _bearing(dx, dy)
            half = min(_SHOULDERS * radius[row] / (far + 1e-9), 1.0) * (_BEARINGS / tau)
            for k in range(
                int(middle - half + _BEARINGS + 0.5), int(middle + half + _BEARINGS + 0.5)
            ):
                _insert(shade, k % _BEARINGS, far)
    places, running = np.empty((count, 2)), np.empty(count, np.bool_)
    unlike = np.empty(count, np.bool_)
    for k in range(count):
        unlike[k] = distinct[rows[k]]
        places[k, 0], places[k, 1] = xy[rows[k], 0], xy[rows[k], 1]
        running[k] = velocity[rows[k], 0] ** 2 + velocity[rows[k], 1] ** 2 > RUNNING**2
    return rows[:count].copy(), places, running, unlike, shade


@inner
def _insert(shade: NDArray[np.float32], bearing: int, far: float) -> None:
    for depth in range(_DEEPEST):
        if far < shade[bearing, depth]:
            far, shade[bearing, depth] = shade[bearing, depth], far


@kernel
def time_to_pick_out(view: Outlook, x: float, y: float, running: bool, distinct: bool) -> float:
    """The mean seconds that it takes to tell a man at a place in view from the others.

    Each body in front doubles it. Unless he is `distinct`, everyone in view who moves as he does
    adds to it, the more the nearer to him, and with the square of his distance. With nobody else
    in view it takes no time.
    """
    eyes, dx, dy = view.eyes, x - view.eyes.x, y - view.eyes.y
    far, bodies, alike = sqrt(dx * dx + dy * dy), 0, 0.0
    for depth in range(_DEEPEST):
        bodies += view.shade[int(_bearing(dx, dy)) % _BEARINGS, depth] < far * (1 - 1e-5)
    huddle = (_HUDDLE + _HUDDLE_GROWS * far) ** 2
    for k in range(0 if distinct else len(view.rows)):
        apart = (view.xy[k, 0] - x) ** 2 + (view.xy[k, 1] - y) ** 2
        if apart > 0.0 and view.running[k] == running and not view.distinct[k]:
            alike += huddle / (huddle + apart)
    return eyes.glance * ((1.0 + alike * (far / eyes.blur) ** 2) * 2.0**bodies - 1.0)


@kernel
def times_to_pick_out(view: Outlook, found: Ints) -> Floats:
    """`time_to_pick_out` for some of those in view."""
    times = np.empty(len(found))
    for i, k in enumerate(found):
        times[i] = time_to_pick_out(
            view, view.xy[k, 0], view.xy[k, 1], view.running[k], view.distinct[k]
        )
    return times
