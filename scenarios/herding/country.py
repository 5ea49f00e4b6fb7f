"""The kinds of terrain in cattle country, and the makings of the built-in ones."""

from collections.abc import Sequence
from math import tau
from typing import Any

import numpy as np
import shapely
from shapely.affinity import scale

from hueandcry.agents import live
from hueandcry.model import Feature, Landscape, Point, Terrain

LANDSCAPE = Landscape(
    "metre",
    "savannah",
    ("park", "water", "pen", "tree", "fence", "wall", "blocking", "building", "hut"),
    ("water", "fence", "wall", "blocking", "building", "hut"),
    ("wall", "blocking", "building", "hut"),
)


def patch(rng: np.random.Generator, near: Point, radius: float) -> Any:
    """An uneven convex shape, within a few metres of a place."""
    corners = live.towards(np.arange(10) * tau / 10) * rng.uniform(0.75, 1.1, (10, 1)) * radius
    return shapely.MultiPoint(corners + near + rng.uniform(-3, 3, 2)).convex_hull


def country(size: Point, pieces: Sequence[tuple[str, Any]], times: float) -> Terrain:
    """A rectangle with those kinds and shapes on it, all enlarged so many times."""
    features = tuple(
        Feature(
            kind,
            scale(shape, times, times, origin=(0, 0)),
            kind in LANDSCAPE.solid,
            kind in LANDSCAPE.opaque,
        )
        for kind, shape in pieces
    )
    outline = shapely.box(0, 0, size[0] * times, size[1] * times)
    return Terrain(outline, features, LANDSCAPE.unit, LANDSCAPE.style)
