"""Lines and polygons from ways and multipolygons that may be clipped or broken."""

from collections.abc import Iterator, Sequence
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
import shapely

from ..basics.arrays import Floats
from .osm import Element
from .plan import joined


class Outline(NamedTuple):
    """An area. It is `mended` if the map's own was at fault, and `guessed` if its rim had gaps."""

    shape: Any
    mended: bool
    guessed: bool


def runs(xy: Floats) -> Iterator[Floats]:
    """The lines between a way's missing nodes."""
    for index, piece in enumerate(np.split(xy, np.flatnonzero(np.isnan(xy[:, 0])))):
        run = piece[1:] if index else piece
        run = run[np.abs(np.diff(run, axis=0, prepend=np.inf)).max(axis=1) > 0.01]
        if len(run) > 1:
            yield run


def known_points(element: Element) -> Any:
    """As much of an element as the file has, to say where it is."""
    xy = np.vstack([np.empty((0, 2)), *element.lines, *element.holes])
    return shapely.multipoints(xy[~np.isnan(xy[:, 0])])


def outline_of(element: Element) -> Outline:
    """The area inside a way or multipolygon, with any gap in its rim closed by a straight line."""
    (outer, guessed), (inner, holes_guessed) = _rings(element.lines), _rings(element.holes)
    shapes = [shapely.polygons(ring) for ring in outer + inner]
    broken = not all(shape.is_valid for shape in shapes)
    if broken:
        shapes = [joined(shapely.make_valid(shape, method="structure")) for shape in shapes]
    if guessed and inner:
        # A hole whose own outer ring is lost must not turn into an area.
        shape = shapely.union_all(shapes[: len(outer)]) - shapely.union_all(shapes[len(outer) :])
    else:
        shape = reduce(shapely.symmetric_difference, shapes) if shapes else shapely.Polygon()
    return Outline(shape, broken or guessed or holes_guessed, guessed)


def _rings(lines: Sequence[Floats]) -> tuple[list[Floats], bool]:
    """The rings that the lines make, and whether any part of them had to be guessed."""
    known = [line[~np.isnan(line[:, 0])] for line in lines]
    clipped = sum(map(len, known)) < sum(map(len, lines))
    known = [line for line in known if len(line) > 1]
    if len(known) > 1:
        merged = shapely.line_merge(shapely.MultiLineString(known))
        known = [shapely.get_coordinates(part) for part in shapely.get_parts(merged)]
    rings = [xy for xy in known if (xy[0] == xy[-1]).all()]
    loose = [xy for xy in known if (xy[0] != xy[-1]).any()]
    return [xy for xy in (*rings, *_chained(loose)) if len(xy) > 3], clipped or bool(loose)


def _chained(pieces: list[Floats]) -> Iterator[Floats]:
    """Rings from open pieces, each carried on to the nearest loose end."""
    while pieces:
        ring, *pieces = pieces
        while pieces:
            gaps = np.hypot(*(np.array([xy[[0, -1]] for xy in pieces]) - ring[-1]).T).T
            if gaps.min() > np.hypot(*(ring[0] - ring[-1])):
                break
            piece, backwards = divmod(int(gaps.argmin()), 2)
            ring = np.vstack([ring, pieces.pop(piece)[:: -1 if backwards else 1]])
        yield np.vstack([ring, ring[:1]])
