"""What stands on the blocks of a generated district."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import shapely
from numpy.random import Generator

from ..basics.arrays import Floats
from ..space.terrain import Feature
from .plan import Path, Plan, building, hall, polygons, tree


def add_houses(plan: Plan, block: Any, rng: Generator) -> None:
    """Houses wall to wall, round a yard if there is space, and now and then an alley."""
    middle, along, across, (length, width) = _axes(block)
    yard = block.buffer(-rng.uniform(11, 14), join_style="mitre")
    has_yard = yard.area > 60
    if has_yard:
        plan.places.append(Feature("park", yard))
        _add_trees(plan, yard.buffer(-2.5), 160, rng)
    if length > 40 and rng.random() < 0.45:
        through = middle + along * length * rng.uniform(-0.15, 0.15)
        alley = shapely.LineString([through - across * width, through + across * width])
        _add_paths(plan, alley & block.buffer(4), 3.2, passage=True)
    for lot in _lots(block, rng):
        parts = polygons(lot.buffer(0.02, join_style="mitre") - yard if has_yard else lot)
        plan.places += [building(part) for part in parts]


def add_square(plan: Plan, block: Any, rng: Generator) -> None:
    """An open square with a fountain, and trees round its edge."""
    plan.places.append(Feature("public", block.buffer(1.5, join_style="mitre"), name="Square"))
    fountain = block.centroid.buffer(min(rng.uniform(3, 4.5), block.area**0.5 / 9), quad_segs=5)
    if block.contains(fountain):
        plan.places.append(Feature("fountain", fountain, solid=True))
    for part in polygons(block.buffer(-2.5, join_style="mitre")):
        spots = shapely.line_interpolate_point(part.exterior, np.arange(4, part.length - 4, 11.0))
        plan.places += [tree(spot.x, spot.y, rng.uniform(2, 2.8)) for spot in spots]


def add_market(plan: Plan, block: Any, rng: Generator) -> None:
    """Rows of stalls, and a covered hall at one end if it fits."""
    middle, along, across, (length, width) = _axes(block)
    plan.places.append(Feature("public", block.buffer(1.5, join_style="mitre"), name="Market"))
    free = block.buffer(-2)
    centre = middle + along * (length / 2 - 15)
    floor = _rectangle(centre, along * 7, across * width / 4)
    if length > 44 and free.contains(floor):
        doors = [centre + way for way in (along * 7, -along * 7)]
        plan.places += hall(floor, [(x, y) for x, y in doors], 3.6, "Market Hall")
        free -= floor.buffer(4)
    for u in np.arange(-length / 2, length / 2, 7.5):
        for v in np.arange(-width / 2, width / 2, 7.0):
            stall = _rectangle(middle + u * along + v * across, along * 1.8, across * 1.1)
            if free.contains(stall) and rng.random() < 0.9:
                plan.places.append(Feature("stall", stall, solid=True))


def add_park(plan: Plan, block: Any, rng: Generator) -> None:
    """Grass and trees, with paths from every side to a walk round a pond."""
    middle, along, across, (length, width) = _axes(block)
    plan.places.append(Feature("park", block.buffer(3, join_style="mitre"), name="Park"))
    angles = np.linspace(0, 2 * np.pi, 28, endpoint=False)
    wobble = 1 + 0.15 * np.sin(3 * angles + rng.uniform(0, 6))
    shore = np.outer(np.cos(angles), along * length) + np.outer(np.sin(angles), across * width)
    pond = shapely.Polygon(middle + 0.13 * wobble[:, None] * shore)
    walk = pond.buffer(4.5, quad_segs=3)
    spokes = shapely.MultiLineString([(middle, middle + end) for end in shore[3::7]])
    paths = (spokes & block.buffer(4)) - walk | walk.exterior
    if block.contains(walk):
        plan.places.append(Feature("water", pond, solid=True))
        _add_paths(plan, paths, 3.0)
    _add_trees(plan, block.buffer(-2) - walk - paths.buffer(3), 60, rng)


def _add_paths(plan: Plan, lines: Any, width: float, passage: bool = False) -> None:
    plan.paths += [Path(line, width, passage) for line in shapely.get_parts(lines) if line.length]


def _add_trees(plan: Plan, area: Any, square_metres_each: float, rng: Generator) -> None:
    if not area.is_empty:
        tries = int(area.envelope.area / square_metres_each)
        xy = rng.uniform(area.bounds[:2], area.bounds[2:], (tries, 2))
        plan.places += [
            tree(x, y, rng.uniform(1.8, 3)) for x, y in xy if area.contains(shapely.Point(x, y))
        ]


def _lots(land: Any, rng: Generator) -> Iterator[Any]:
    """Halve the land across its length until the pieces are the size of houses."""
    if land.area < rng.uniform(220, 520):
        yield land
        return
    middle, along, across, (length, width) = _axes(land)
    cut = middle + along * length * rng.uniform(-0.12, 0.12)
    for side in (-1, 1):
        half = _rectangle(cut + side * along * length, along * (length + 0.01), across * width)
        for piece in polygons(land & half):
            yield from _lots(piece, rng)


def _axes(shape: Any) -> tuple[Floats, Floats, Floats, Floats]:
    """The tightest rectangle round a shape: its middle, long and short directions, and sizes."""
    corners = shapely.get_coordinates(shapely.oriented_envelope(shape))[:4]
    sides = np.array(sorted(np.diff(corners[:3], axis=0), key=lambda side: -np.hypot(*side)))
    sizes = np.hypot(*sides.T)
    return corners.mean(axis=0), sides[0] / sizes[0], sides[1] / sizes[1], sizes


def _rectangle(middle: Floats, along: Floats, across: Floats) -> Any:
    """The rectangle that reaches `along` and `across` both ways from its middle."""
    corners = ((-1, -1), (1, -1), (1, 1), (-1, 1))
    return shapely.Polygon([middle + u * along + v * across for u, v in corners])
