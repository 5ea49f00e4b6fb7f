"""Shapes as users write them, brought to one form so that equal shapes give equal runs."""

from typing import Any

import numpy as np
import shapely

from ..basics.errors import InputError
from ..basics.limits import MOST_NESTING, MOST_VERTICES

_FARTHEST = 1e9


def read_wkt(text: str) -> Any:
    """The geometry that `text` spells, in the plane."""
    if text.count(",") >= MOST_VERTICES:
        raise InputError(f"the shape has more than the limit of {MOST_VERTICES:,} vertices.")
    if text.upper().count("GEOMETRYCOLLECTION") > MOST_NESTING:
        raise InputError(f"collections are nested deeper than the limit of {MOST_NESTING}.")
    try:
        with np.errstate(all="ignore"):
            return planar(shapely.from_wkt(text))
    except (shapely.errors.ShapelyError, NotImplementedError, UnicodeError) as error:
        cause = str(error).split("Exception: ")[-1].strip()[:120]
        raise InputError(
            f"cannot read the WKT ({cause}). A shape looks like POLYGON ((0 0, 4 0, 4 3, 0 0))."
        ) from None


def planar(shape: Any) -> Any:
    """`shape` without heights, once its coordinates are known to be sound."""
    if shape.is_empty:
        raise InputError("the shape is empty.")
    if not (np.abs(shapely.get_coordinates(shape)) <= _FARTHEST).all():
        raise InputError(f"every coordinate must be a number within ±{_FARTHEST:.0e}.")
    return shapely.force_2d(shape)


def single_parts(shape: Any) -> list[Any]:
    """The polygons, lines and points that a shape is made of."""
    if not hasattr(shape, "geoms"):
        return [] if shape.is_empty else [shape]
    return [part for inner in shape.geoms for part in single_parts(inner)]


def tidy_polygons(shape: Any) -> list[Any]:
    """The polygons of `shape`: valid, and the same whichever way their rings were drawn."""
    return [
        shapely.normalize(piece)
        for part in single_parts(shape)
        for piece in ([part] if part.is_valid else single_parts(_mended(part)))
        if piece.geom_type == "Polygon"
    ]


def _mended(shape: Any) -> Any:
    return shapely.make_valid(shapely.normalize(shape), method="structure")
