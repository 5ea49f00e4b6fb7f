"""Polylines for several figures at once: what routing hands to a motion."""

from math import sqrt
from typing import NamedTuple

import numpy as np

from ..basics.arrays import Floats, Ints
from ..basics.kernels import inner, kernel


class Routes(NamedTuple):
    """Route i is `points[first[i]:first[i + 1]]`, beginning where its figure stands.

    `nodes` gives the street node that each point belongs to, or -1.
    """

    points: Floats
    nodes: Ints
    first: Ints

    def path(self, index: int) -> Floats:
        """The points of one route."""
        return self.points[self.first[index] : self.first[index + 1]]

    def lengths(self) -> Floats:
        """The length of each route."""
        return _lengths(self.points, self.first)

    def ends(self) -> Floats:
        """The last point of each route."""
        return self.points[self.first[1:] - 1]

    def after(self, distances: Floats) -> Floats:
        """The point that far along each route, or its end."""
        return _after(self.points, self.first, distances)

    def marks(self, distances: Floats) -> Floats:
        """The point at each of several distances along the first route, or its end."""
        return _marks(self.path(0), distances)

    def take(self, indices: Ints) -> "Routes":
        """Some of the routes."""
        sizes = self.first[1:][indices] - self.first[:-1][indices]
        first = np.concatenate([[0], sizes.cumsum()])
        kept = (self.first[indices] - first[:-1]).repeat(sizes) + np.arange(first[-1])
        return Routes(self.points.take(kept, axis=0), self.nodes[kept], first)

    def then(self, other: "Routes") -> "Routes":
        """These routes and those of `other` as one batch."""
        return Routes(
            np.concatenate([self.points, other.points]),
            np.concatenate([self.nodes, other.nodes]),
            np.concatenate([self.first, other.first[1:] + self.first[-1]]),
        )


@inner
def leg(points: Floats, k: int) -> float:
    """The length of the leg that ends at point k."""
    return sqrt((points[k, 0] - points[k - 1, 0]) ** 2 + (points[k, 1] - points[k - 1, 1]) ** 2)


@inner
def along(points: Floats, start: int, stop: int, distance: float) -> tuple[float, float, int]:
    """The point `distance` along `points[start:stop]`, and the index of the point it is nearing."""
    for k in range(start + 1, stop):
        length = leg(points, k)
        if distance <= length and length > 0.0:
            back = 1.0 - distance / length
            x = points[k, 0] + (points[k - 1, 0] - points[k, 0]) * back
            return x, points[k, 1] + (points[k - 1, 1] - points[k, 1]) * back, k
        distance -= length
    return points[stop - 1, 0], points[stop - 1, 1], stop - 1


@kernel
def packed(stops: list[tuple[float, float, int]], first: Ints) -> tuple[Floats, Ints, Ints]:
    """The fields of Routes from a kernel's list of (x, y, node)."""
    points, nodes = np.empty((len(stops), 2)), np.empty(len(stops), np.int64)
    for k in range(len(stops)):
        points[k, 0], points[k, 1], nodes[k] = stops[k]
    return points, nodes, first


@kernel
def _lengths(points: Floats, first: Ints) -> Floats:
    lengths = np.zeros(len(first) - 1)
    for i in range(len(lengths)):
        for k in range(first[i] + 1, first[i + 1]):
            lengths[i] += leg(points, k)
    return lengths


@kernel
def _after(points: Floats, first: Ints, distances: Floats) -> Floats:
    reached = np.empty((len(distances), 2))
    for i in range(len(distances)):
        reached[i, 0], reached[i, 1], _ = along(points, first[i], first[i + 1], distances[i])
    return reached


@kernel
def _marks(path: Floats, distances: Floats) -> Floats:
    reached = np.empty((len(distances), 2))
    for i in range(len(distances)):
        reached[i, 0], reached[i, 1], _ = along(path, 0, len(path), distances[i])
    return reached
