"""Where the figures of a live scenario start."""

from collections.abc import Sequence

import numpy as np
import shapely

from hueandcry.model import Game, InputError, Point, Problem

_SLACK = 0.05  # metres by which a start may be too near a wall, besides the body's own radius


def own_points(game: Game, key: str, radius: float, most: int | None = None) -> list[Point]:
    """The places that a setting lists, each with room for a body of `radius`."""
    given, terrain, problems = getattr(game.settings, key) or (), game.terrain, []
    points: Sequence[Point] = [given] if given and not isinstance(given[0], tuple) else given
    if most is not None and len(points) > most:
        raise InputError(f"there are {len(points)} places for {most} figures.", key=key)
    spots = terrain.ground(radius).snap(points)
    for k, ((x, y), spot) in enumerate(zip(points, spots, strict=True)):
        where, at = f"[{x:g}, {y:g}] is", key if points is not given else f"{key}.{k}"
        if not shapely.intersects_xy(terrain.outline, x, y):
            x0, y0, x1, y1 = terrain.bounds
            span = f"x runs from {x0:g} to {x1:g} and y from {y0:g} to {y1:g}"
            problems.append(Problem.at(at, f"{where} off the terrain, where {span}."))
        elif not shapely.intersects_xy(terrain.walkable, x, y):
            solid = (
                f for f in terrain.features if f.solid and shapely.intersects_xy(f.shape, x, y)
            )
            kind = next((feature.kind for feature in solid), "wall")
            near = f"The nearest open ground is at [{spot[0]:.1f}, {spot[1]:.1f}]."
            problems.append(Problem.at(at, f"{where} inside a {kind}. {near}"))
        elif np.hypot(*(spot - (x, y))) > 2 * radius + _SLACK:
            problems.append(Problem.at(at, f"{where} in a gap too narrow to stand in."))
    if problems:
        raise InputError.listing(problems)
    return [(x, y) for x, y in spots.tolist()]


def stand_apart(game: Game, rows: Sequence[int]) -> None:
    """Move any of these figures that overlaps another to the nearest spot with room."""
    for row in reversed(rows):
        if spot := game.figures.free_spot(row, game.figures[row].xy):
            game.motion.place(row, spot)
