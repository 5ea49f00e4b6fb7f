"""A terrain as one piece of text, for those that no drawing gives back exactly."""

import zlib
from base64 import b64decode, b64encode

import networkx as nx
import numpy as np
import shapely

from hueandcry.model import (
    MOST_SPAN,
    MOST_VERTICES,
    InputError,
    Streets,
    Terrain,
    squeeze,
    unsqueeze,
)

_LINE = 96


def pack(terrain: Terrain) -> str:
    """The terrain as a recording stores it, in lines of base 64."""
    text = b64encode(squeeze(terrain.to_json())).decode()
    return "".join(text[start : start + _LINE] + "\n" for start in range(0, len(text), _LINE))


def unpack(text: str) -> Terrain:
    """The inverse of `pack`. The text may be anyone's, and kernels trust the result."""
    try:
        terrain = Terrain.from_json(unsqueeze(b64decode(text)))
        if _is_sound(terrain) and (not terrain.streets or _are_sound(terrain.streets, terrain)):
            return terrain
    except (
        *(ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError),
        *(zlib.error, shapely.errors.ShapelyError),
    ):
        pass
    raise InputError("the `packed` text is damaged. Save the scenario again.")


def _is_sound(terrain: Terrain) -> bool:
    shapes = [terrain.outline, *(feature.shape for feature in terrain.features)]
    words = [
        terrain.credit,
        *terrain.notes,
        *(w for f in terrain.features for w in (f.kind, f.name)),
    ]
    xy = shapely.get_coordinates(shapes)
    return bool(
        terrain.unit in ("inch", "metre")
        and all(isinstance(word, str) for word in (terrain.style, *words))
        and len(xy) <= MOST_VERTICES
        and shapely.is_valid(shapes).all()
        and terrain.outline.area > 0
        and np.ptp(xy, axis=0).max() * terrain.metres <= MOST_SPAN
    )


def _are_sound(streets: Streets, terrain: Terrain) -> bool:
    for graph in (streets.sidewalks, streets.roads):
        nodes = [graph.nodes[number] for number in range(len(graph))]
        places = np.array([(n["x"], n["y"], n.get("room", 0)) for n in nodes], float).reshape(-1, 3)
        costs = np.array([cost for _, _, cost in graph.edges(data="cost")], float)
        if not (
            (np.abs(places - (*terrain.bounds[:2], 0)) <= MOST_SPAN).all()
            and all(isinstance(word, str) for n in nodes for word in (n["kind"], n.get("role", "")))
            and (np.isfinite(costs) & (costs > 0)).all()
        ):
            return False
    return len(streets.sidewalks) > 0 and bool(nx.is_connected(streets.sidewalks))
