"""Sight lines: what terrain hides, and how many figures stand in between."""

from math import sqrt
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..basics.arrays import Bools, Floats, Ints, Point, as_points
from ..basics.kernels import inner, kernel, lean_kernel
from .walls import WallFields, Walls, clear, walls_of


class Sight:
    """Sight past opaque shapes, or their Walls. Get one from `Terrain.sight`.

    A single eye serves for all the targets, and a single target for all eyes.
    """

    def __init__(self, opaque: Any) -> None:
        self.walls = opaque if isinstance(opaque, Walls) else walls_of(opaque)
        self.fields: WallFields = self.walls[:]

    def __deepcopy__(self, memo: object) -> "Sight":
        return self

    def clear(self, eyes: ArrayLike, targets: ArrayLike) -> Bools:
        """Whether each line is free of opaque terrain."""
        return _clear(self.fields, as_points(eyes), as_points(targets))

    def any_clear(self, eye: Point, targets: Floats) -> bool:
        """Whether the line to any of some targets is."""
        return _any_clear(self.fields, float(eye[0]), float(eye[1]), as_points(targets))

    def between(
        self,
        eyes: ArrayLike,
        targets: ArrayLike,
        crowd: Floats,
        radius: float,
        beyond: float = 0.0,
        spread: float = 0.0,
    ) -> Ints:
        """How many bases of `radius` at `crowd` each line crosses; -1 where terrain blocks it.

        A figure at the eye, or within `beyond` of the target, is not in between. With `spread` the
        line widens into a wedge, that far to each side of the target, and all in it count too.
        """
        ends = as_points(eyes), as_points(targets)
        return _between(self.fields, *ends, crowd, radius, float(beyond), float(spread))


@inner
def _lines(eyes: Floats, targets: Floats) -> int:
    return max(len(eyes), len(targets)) if len(eyes) and len(targets) else 0


@kernel
def _clear(fields: WallFields, eyes: Floats, targets: Floats) -> Bools:
    walls, seen = Walls(*fields), np.empty(_lines(eyes, targets), np.bool_)
    for i in range(len(seen)):
        e, t = i % len(eyes), i % len(targets)
        seen[i] = clear(walls, eyes[e, 0], eyes[e, 1], targets[t, 0], targets[t, 1])
    return seen


@lean_kernel
def _any_clear(fields: WallFields, x: float, y: float, targets: Floats) -> bool:
    walls, k = Walls(*fields), 0
    while k < len(targets) and not clear(walls, x, y, targets[k, 0], targets[k, 1]):
        k += 1
    return k < len(targets)


@lean_kernel
def count_between(
    eye: Point, target: Point, crowd: Floats, radius: float, beyond: float, spread: float
) -> int:
    """The crowd count of `Sight.between` for one line, for other kernels to call."""
    (ax, ay), (bx, by) = eye, target
    dx, dy, count = bx - ax, by - ay, 0
    length = sqrt(dx * dx + dy * dy)
    for j in range(len(crowd)):
        px, py = crowd[j, 0] - ax, crowd[j, 1] - ay
        ahead, aside = dx * px + dy * py, abs(dx * py - dy * px)  # both times the length
        if (
            (aside < radius * length or aside * length < spread * ahead)
            and 1e-9 < ahead < length * length
            and (px - dx) ** 2 + (py - dy) ** 2 > beyond * beyond + 1e-12
        ):
            count += 1
    return count


@kernel
def _between(
    fields: WallFields,
    eyes: Floats,
    targets: Floats,
    crowd: Floats,
    radius: float,
    beyond: float,
    spread: float,
) -> Ints:
    walls, counts = Walls(*fields), np.full(_lines(eyes, targets), -1)
    for i in range(len(counts)):
        e, t = i % len(eyes), i % len(targets)
        ax, ay, bx, by = eyes[e, 0], eyes[e, 1], targets[t, 0], targets[t, 1]
        if clear(walls, ax, ay, bx, by):
            counts[i] = count_between((ax, ay), (bx, by), crowd, radius, beyond, spread)
    return counts
