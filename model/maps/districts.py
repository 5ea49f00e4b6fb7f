"""A generated district: a bent grid of streets round a square, a market and a park."""

from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
import shapely
from numpy.random import Generator

from ..basics.arrays import Floats
from ..basics.errors import InputError
from ..space.terrain import Terrain
from .blocks import add_houses, add_market, add_park, add_square
from .build import build
from .cache import cached
from .plan import SURROUNDS, TOWN, Path, Plan, Street, polygons

SMALLEST, LARGEST = 100, 3000


@lru_cache(maxsize=4)
def district(size: float, seed: int) -> Terrain:
    """A district `size` metres square. The same size and seed give the same district."""
    if not SMALLEST <= size <= LARGEST:
        raise InputError(f"a district is {SMALLEST} to {LARGEST:,} m across, not {size:g}.")
    return cached(("district", float(size), int(seed)), lambda: _generate(size, seed))


def _generate(size: float, seed: int) -> Terrain:
    rng = np.random.default_rng([abs(seed), seed < 0])
    plan = Plan(shapely.box(0, 0, size, size))
    _add_streets(plan, size, rng)
    blocks = _blocks(plan)
    middle = plan.outline.centroid
    blocks.sort(key=lambda block: block.centroid.distance(middle) + 60 * (block.area < 900))
    for rank, block in enumerate(blocks):
        if rank % 41 == 0:
            add_square(plan, block, rng)
        elif rank % 59 == 2:
            add_market(plan, block, rng)
        elif rank % 29 == min(7, len(blocks) // 2 + 1):
            add_park(plan, block, rng)
        else:
            add_houses(plan, block, rng)
    return build(plan, TOWN)[0]


def _add_streets(plan: Plan, size: float, rng: Generator) -> None:
    """Avenues every fourth line of the grid, and between them lesser streets with gaps."""
    spacing = min(68.0, size / 2.6)
    half = int(0.75 * size / spacing) + 3
    lines = np.arange(-half, half + 1)
    grid = np.stack(np.meshgrid(*(lines + rng.uniform(-0.13, 0.13, (2, len(lines))))), axis=-1)
    grid = (grid + rng.uniform(-0.1, 0.1, grid.shape)) * spacing
    angle, phases = rng.uniform(0, np.pi / 2), rng.uniform(0, 2 * np.pi, 2)
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])

    def bent(xy: Floats) -> Any:
        wavy = xy + 13 * np.sin(xy[:, ::-1] / 62 + phases)
        return shapely.linestrings(wavy[:, :1] * turn[0] + wavy[:, 1:] * turn[1] + size / 2)

    near = plan.outline.buffer(SURROUNDS + spacing)
    rim = plan.outline.exterior.buffer(9.0)
    thinned: set[tuple[float, ...]] = set()
    for rows in (grid, grid.swapaxes(0, 1)):
        for number, row in zip(lines, rows, strict=True):
            avenue, one_way = number % 4 == 0, number % 2 == 1
            for a, b in pairwise(row[::-1] if number % 4 == 3 else row):
                line, ends, luck = bent(np.linspace(a, b, 7)), {tuple(a), tuple(b)}, rng.random()
                if not near.intersects(line) or (line & rim).length > 0.55 * line.length:
                    continue
                if avenue or luck > 0.26 or ends & thinned:
                    width = 7.0 if avenue else 3.6 if one_way else 6.0
                    plan.streets.append(Street(line, width, bool(one_way), parking=not avenue))
                    continue
                thinned |= ends
                if luck > 0.12:
                    plan.paths.append(Path(line, 7.0))


def _blocks(plan: Plan) -> list[Any]:
    """The land between the streets and their sidewalks, in pieces that reach into the outline."""
    ways = [street.line.buffer(street.width / 2 + 5.4, quad_segs=2) for street in plan.streets]
    ways += [path.line.buffer(path.width / 2, quad_segs=2) for path in plan.paths]
    land = plan.outline.buffer(SURROUNDS, join_style="mitre") - shapely.union_all(ways)
    return [block.simplify(0.4) for block in polygons(land) if block.intersects(plan.outline)]
