"""The tape measure: least distances from the centres of several figures."""

from math import cos, inf, pi, sin, sqrt

import numpy as np

from hueandcry.model import Bools, Floats, Ints, kernel

_SIDES_TRIED = 12
_ELBOW_ROOM = 1.1  # so that nobody but a target is touched by accident


@kernel
def to_figures(xy: Floats, rows: Ints, others: Ints) -> tuple[float, int]:
    """The least distance from any of `rows` to any of `others`, and which of the others that is."""
    least, nearest = inf, -1
    for i in rows:
        for j in others:
            squared = (xy[i, 0] - xy[j, 0]) ** 2 + (xy[i, 1] - xy[j, 1]) ** 2
            if squared < least:
                least, nearest = squared, j
    return sqrt(least), nearest


@kernel
def to_sides(xy: Floats, rows: Ints, sides: Floats) -> tuple[float, int, float, float]:
    """The least distance from any of `rows` to any segment, that row, and the x and y reached."""
    least, nearest, x, y = inf, -1, 0.0, 0.0
    for i in rows:
        for s in range(len(sides)):
            dx, dy = sides[s, 2] - sides[s, 0], sides[s, 3] - sides[s, 1]
            px, py = xy[i, 0] - sides[s, 0], xy[i, 1] - sides[s, 1]
            t = min(max((px * dx + py * dy) / (dx * dx + dy * dy + 1e-18), 0.0), 1.0)
            squared = (px - t * dx) ** 2 + (py - t * dy) ** 2
            if squared < least:
                least, nearest, x, y = squared, i, sides[s, 0] + t * dx, sides[s, 1] + t * dy
    return sqrt(least), nearest, x, y


@kernel
def line_up(xy: Floats, solid: Bools, men: Ints, targets: Ints, apart: float) -> Floats:
    """A free place for each man, `apart` from the centre of a target; the nearest choose first.

    Each row of the result is a man's index in `men`, his target, and the x and y of his place.
    """
    at, plan = xy.copy(), np.empty((len(men), 4))
    room = np.full(len(xy), apart * _ELBOW_ROOM)
    for target in targets:
        room[target] = apart * 0.999
    waiting = np.ones(len(men), np.bool_)
    for turn in range(len(men)):
        least, next_up, nearest = inf, 0, -1
        for k in range(len(men)):
            distance, target = to_figures(xy, men[k : k + 1], targets)
            if waiting[k] and distance < least:
                least, next_up, nearest = distance, k, target
        man, waiting[next_up] = men[next_up], False
        least, x, y = inf, xy[nearest, 0], xy[nearest, 1]
        for target in targets:
            dx, dy = xy[man, 0] - xy[target, 0], xy[man, 1] - xy[target, 1]
            distance = sqrt(dx * dx + dy * dy) + 1e-12
            for side in range(_SIDES_TRIED if distance - apart < least else 0):
                c, s = cos(2 * pi * side / _SIDES_TRIED), sin(2 * pi * side / _SIDES_TRIED)
                px = xy[target, 0] + (dx * c - dy * s) * apart / distance
                py = xy[target, 1] + (dx * s + dy * c) * apart / distance
                walk = sqrt((px - xy[man, 0]) ** 2 + (py - xy[man, 1]) ** 2)
                if walk < least and _is_free(at, solid, room, man, px, py):
                    least, nearest, x, y = walk, target, px, py
        at[man, 0], at[man, 1] = x, y
        plan[turn, 0], plan[turn, 1], plan[turn, 2], plan[turn, 3] = next_up, nearest, x, y
    return plan


@kernel
def _is_free(xy: Floats, solid: Bools, room: Floats, man: int, x: float, y: float) -> bool:
    for j in range(len(xy)):
        if solid[j] and j != man and (xy[j, 0] - x) ** 2 + (xy[j, 1] - y) ** 2 < room[j] ** 2:
            return False
    return True
