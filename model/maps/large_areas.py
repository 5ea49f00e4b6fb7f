"""Operations on a whole town's roads or paving, in a time that grows only with its size."""

from typing import Any

import numpy as np
import shapely

from ..basics.arrays import Bools, Floats
from .plan import joined, polygons

_STRIP = 400.0


class Inside:
    """Says which points are inside a polygon or multipolygon, exactly as `contains_xy` does.

    That follows a ray from each point across the whole area. Here it meets only the rings that
    reach into the point's own north-south strip.
    """

    def __init__(self, area: Any) -> None:
        self._area = area
        shapely.prepare(area)
        self._rings, self._part = shapely.get_rings(polygons(area), return_index=True)
        self._west, self._east = (shapely.bounds(self._rings)[:, ::2] // _STRIP).T
        self._strips: dict[float, Any] = {}

    def __call__(self, xy: Floats) -> Bools:
        x, y = xy[..., 0], xy[..., 1]
        inside, strips = np.zeros(x.shape, bool), x // _STRIP
        for strip in np.unique(strips).tolist():
            here = strips == strip
            inside[here] = shapely.contains_xy(self._strip(strip), x[here], y[here])
        return inside

    def steps(self, ends: Floats) -> Bools:
        """Which straight lines, given by their two ends, are wholly inside."""
        lines, (first, last) = shapely.linestrings(ends), (ends[..., 0] // _STRIP).T
        inside: Bools = np.zeros(len(ends), bool)
        for strip in np.unique(first).tolist():
            here = (first == strip) & (last == strip)
            inside[here] = shapely.contains(self._strip(strip), lines[here])
        inside[first != last] = shapely.contains(self._area, lines[first != last])
        return inside

    def _strip(self, strip: float) -> Any:
        if strip not in self._strips:
            near = (self._west <= strip) & (strip <= self._east)
            part = np.unique(self._part[near], return_inverse=True)[1]
            area = shapely.multipolygons(shapely.polygons(self._rings[near], indices=part))
            shapely.prepare(area)
            self._strips[strip] = area
        return self._strips[strip]


def closed(shape: Any, radius: float, by_block: bool) -> Any:
    """The shape with its gaps and notches filled, where they are under twice `radius` wide."""
    steps = (radius, {"join_style": "mitre", "mitre_limit": 2.0}), (-radius, {"quad_segs": 3})
    return buffered(shape, *steps, by_block=by_block)


def buffered(shape: Any, *steps: tuple[float, dict[str, Any]], by_block: bool) -> Any:
    """The shape after each buffer in turn. The first must grow it, and together they must too.

    One buffer of a network takes time in the square of its holes. `by_block` does the opposite to
    each hole alone, which gives the same area, though not the very same vertices.
    """
    if not by_block or shape.is_empty:
        for distance, style in steps:
            shape = shape.buffer(distance, **style)
        return shape
    reach = 3 * steps[0][0]
    frame = shape.envelope.buffer(reach, join_style="mitre")
    blocks = polygons(frame.buffer(2 * reach, join_style="mitre") - shape)
    for distance, style in steps:
        blocks = shapely.buffer(blocks, -distance, **style)
    return frame - merged(blocks)


def merged(shapes: Any) -> Any:
    """The union of shapes that seldom overlap."""
    together = joined(shapes)
    return together if together.is_valid else shapely.union_all(shapes)
