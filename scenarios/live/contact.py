"""Coming within reach, which can happen at any moment of a move."""

from math import dist, sqrt
from typing import Any

from hueandcry.model import Figure, Floats, Game, Point


def first_within(start: Point, end: Point, reach: float) -> float | None:
    """The share of a straight move from `start` to `end` at which it comes within `reach` of 0."""
    (x, y), dx, dy = start, end[0] - start[0], end[1] - start[1]
    outside, closing, squared = x * x + y * y - reach * reach, -(x * dx + y * dy), dx * dx + dy * dy
    if outside <= 0:
        return 0.0
    if closing <= 0 or (root := closing * closing - squared * outside) < 0:
        return None
    share = (closing - sqrt(root)) / squared
    return share if share <= 1 else None


def nothing_between(game: Game, one: Any, other: Any) -> bool:
    """Whether an arm could go from one point to the other. A fence stops it as a wall does."""
    reached = game.terrain.ground(0.01).straight(one, other).ends()[0]
    return dist(reached, other) < 1e-6


def touch(one: Figure, other: Figure, reach: float, before: Floats) -> float | None:
    """The share of the move from `before` at which one could lay hands on the other across a gap
    of `reach`, or None."""
    xy, a, b = one.model.figures.xy, one.unique_id, other.unique_id
    share = first_within(before[b] - before[a], xy[b] - xy[a], reach + one.radius + other.radius)
    if share is None:
        return None
    ends = before[[a, b]] + (xy[[a, b]] - before[[a, b]]) * share
    return share if nothing_between(one.model, *ends) else None
