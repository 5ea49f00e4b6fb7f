"""Free spots: near a point, in close order, and in contact with other figures."""

from functools import cache
from math import cos, inf, pi, sin, sqrt

import numpy as np

from ..basics.arrays import Bools, Floats, Ints
from ..basics.kernels import kernel
from ..game.game import Game
from .measuring import to_figures

_SIDES_TRIED = 12
_TURNS = np.array(
    [(cos(2 * pi * k / _SIDES_TRIED), sin(2 * pi * k / _SIDES_TRIED)) for k in range(_SIDES_TRIED)]
)
_ELBOW_ROOM = 1.1  # so that nobody but a target is touched by accident


def free_spots(game: Game, row: int, spots: Floats) -> Floats:
    """Those of `spots` at which a figure would be on open ground and clear of the others."""
    ground = game.terrain.ground(game.figures.radius.item(row))
    return spots[ground.contains(spots) & game.figures.has_room(row, spots)]


@cache
def honeycomb(count: int) -> Floats:
    """The `count` points nearest the origin, nearest first, of a honeycomb with a spacing of 1."""
    steps = np.arange(-int(sqrt(count)) - 1, int(sqrt(count)) + 2)
    i, j = (grid.ravel() for grid in np.meshgrid(steps, steps))
    points = np.column_stack([i + j / 2, j * sqrt(3) / 2])
    order = np.lexsort((np.arctan2(points[:, 1], points[:, 0]), i * i + i * j + j * j))
    nearest: Floats = points[order[:count]]
    nearest.flags.writeable = False
    return nearest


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
            if waiting[k]:
                distance, target = to_figures(xy, men[k : k + 1], targets)
                if distance < least:
                    least, next_up, nearest = distance, k, target
        man, waiting[next_up] = men[next_up], False
        gap, x, y = least, xy[nearest, 0], xy[nearest, 1]
        # Only a short walk is looked for at first, or every place inside a herd would be tried.
        for widening in range(8):
            least = longest = gap + apart * 4**widening
            for target in targets:
                dx, dy = xy[man, 0] - xy[target, 0], xy[man, 1] - xy[target, 1]
                distance = sqrt(dx * dx + dy * dy) + 1e-12
                for side in range(_SIDES_TRIED if distance - apart < least else 0):
                    c, s = _TURNS[side, 0], _TURNS[side, 1]
                    px = xy[target, 0] + (dx * c - dy * s) * apart / distance
                    py = xy[target, 1] + (dx * s + dy * c) * apart / distance
                    walk = sqrt((px - xy[man, 0]) ** 2 + (py - xy[man, 1]) ** 2)
                    if walk < least and _is_free(at, solid, room, man, px, py):
                        least, nearest, x, y = walk, target, px, py
            if least < longest:
                break
        at[man, 0], at[man, 1] = x, y
        plan[turn, 0], plan[turn, 1], plan[turn, 2], plan[turn, 3] = next_up, nearest, x, y
    return plan


@kernel
def _is_free(xy: Floats, solid: Bools, room: Floats, man: int, x: float, y: float) -> bool:
    for j in range(len(xy)):
        if solid[j] and j != man and (xy[j, 0] - x) ** 2 + (xy[j, 1] - y) ** 2 < room[j] ** 2:
            return False
    return True
