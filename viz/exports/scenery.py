"""The terrain, painted as the page paints it (js/features.js)."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.path import Path

from hueandcry.model import Floats, Terrain

from ..drawing import PALETTE, SHAPES
from ..player.scenery import scenery
from .painter import layers, work_out
from .sheet import Sheet, faded, mix, one_of, outlines, strokes

_SUN = np.array([-0.6, 0.8])


def draw_terrain(axes: Axes, terrain: Terrain) -> None:
    """Fill `axes` with the terrain, in its own coordinates. The caller shows `terrain.credit`."""
    x0, y0, x1, y1 = terrain.bounds
    axes.set(xlim=(x0, x1), ylim=(y0, y1), aspect="equal")
    pixels = min(axes.bbox.width / (x1 - x0), axes.bbox.height / (y1 - y0))
    sheet = terrain_sheet(terrain, pixels * 72 / axes.figure.dpi)
    sheet.set(zorder=0, transform=axes.transData)
    axes.add_artist(sheet)


def terrain_sheet(terrain: Terrain, scale: float) -> Sheet:
    """The terrain in its own coordinates, with the detail that suits `scale` points a unit."""
    brush = _Brush(terrain, scale)
    brush.fill(terrain.outline, brush.colours["ground"])
    pieces = _pieces(terrain)
    roads = [piece.number for piece in pieces if piece.kind == "road"]
    for (kind, solid), group in groupby(pieces, lambda piece: (piece.kind, piece.solid)):
        alike = list(group)
        if kind in _PAINTERS:
            _PAINTERS[kind](brush, alike, brush.colours[kind])
        elif solid and kind not in SHAPES["terrain"]:
            _rock(brush, alike, brush.colours.get(kind, brush.colours["solid"]))
        else:
            _described(brush, alike, brush.colours.get(kind, brush.colours["other"]))
        if roads and alike[-1].number == roads[-1] and brush.detail >= 1.6:
            _markings(brush, terrain)
    return brush.sheet


class _Piece(NamedTuple):
    """One polygon of a feature. `size` is the shorter side of its box."""

    number: int
    kind: str
    solid: bool
    shape: Any
    centre: Floats
    size: float


class _Brush:
    """Paints shapely shapes or a path, with widths in metres. `detail` is points a metre."""

    def __init__(self, terrain: Terrain, scale: float) -> None:
        self.sheet, self.scale, self.metre = Sheet(), scale, 1 / terrain.metres
        self.detail = scale * self.metre
        self.colours = PALETTE["terrain"]["any"] | PALETTE["terrain"].get(terrain.style, {})

    def fill(self, shapes: Any, colour: str) -> None:
        for path in _paths(shapes):
            self.sheet.add(path, colour)

    def stroke(self, shapes: Any, colour: str, metres: float, least: float = 0.0) -> None:
        for path in _paths(shapes):
            self.sheet.add(path, None, colour, max(metres * self.detail, least))

    def shadow(self, shapes: Any, metres: float) -> None:
        steps = min(round(metres * self.detail / 1.5), 5)
        for path in _paths(shapes) if steps else ():
            for length in np.linspace(0, metres * self.metre, steps + 1)[1:]:
                moved = Path(path.vertices - _SUN * length, path.codes)
                self.sheet.add(moved, faded("#191e32", 0.27 / steps))


def _paths(shapes: Any) -> list[Path]:
    if isinstance(shapes, np.ndarray) and shapes.ndim == 3:
        return strokes(shapes)
    return [shapes] if isinstance(shapes, Path) else outlines(shapes)


def _pieces(terrain: Terrain) -> list[_Piece]:
    features = terrain.features
    shapes = np.array([feature.shape for feature in features], object)
    thin = shapely.get_dimensions(shapes) < 2
    shapes[thin] = shapely.buffer(shapes[thin], 0.3 / terrain.metres)
    parts, owners = shapely.get_parts(shapes, return_index=True)
    low, high = np.hsplit(shapely.bounds(parts).reshape(-1, 4), 2)
    rows = zip(owners, parts, (low + high) / 2, (high - low).min(axis=1), strict=True)
    return [
        _Piece(number, features[owner].kind, features[owner].solid, *rest)
        for number, (owner, *rest) in enumerate(rows, 1)
        if rest[0].geom_type == "Polygon" and not rest[0].is_empty
    ]


def _shapes(pieces: Sequence[_Piece]) -> list[Any]:
    return [piece.shape for piece in pieces]


def _darker(colour: str, share: float) -> str:
    return mix(colour, "#2a2118", share)


def _corners(shape: Any) -> Floats | None:
    """The corners of a quadrilateral, its longest edge first."""
    if len(ring := shapely.get_coordinates(shape)) != 5:
        return None
    edges = np.hypot(*np.diff(ring, axis=0).T)
    corners: Floats = np.roll(ring[:4], -int(edges[::2].sum() < edges[1::2].sum()), axis=0)
    return corners


def _bands(corners: Floats, count: int) -> Floats:
    """Every second of `count` bands across a quadrilateral."""
    a, b, c, d = corners
    near, far = np.linspace(a, b, count + 1), np.linspace(d, c, count + 1)
    return np.stack([near[:-1:2], near[1::2], far[1::2], far[:-1:2]], axis=1)


def _markings(brush: _Brush, terrain: Terrain) -> None:
    origin = np.array(terrain.bounds[:2])
    lines = scenery(terrain, origin)
    brush.stroke(lines["dashes"] + origin, "#ffffffc8", 0.17, 0.7)
    ends = (lines["arrows"] + origin) @ (1, 1j)
    way = (ends[:, 1:] - ends[:, :1]) / np.abs(ends[:, 1:] - ends[:, :1]) * brush.metre
    arrows = ends.mean(axis=1, keepdims=True) + way * (-1.1, 1.1, 0.3 + 0.45j, 1.1, 0.3 - 0.45j)
    brush.stroke(np.stack([arrows.real, arrows.imag], axis=2), "#ffffffc8", 0.17, 0.7)


def _described(brush: _Brush, pieces: Sequence[_Piece], colour: str) -> None:
    """Terrain that drawing/shapes.toml describes."""
    drawing = SHAPES["terrain"].get(pieces[0].kind, SHAPES["terrain"]["other"])
    shapes, values = _shapes(pieces), {"colour": colour, "detail": brush.detail}
    brush.shadow(shapes, drawing.get("shadow", 0))
    if "kerb" in drawing:
        brush.stroke(shapes, _darker(colour, drawing["kerb"]), 0.3, 1.2)
    brush.fill(shapes, work_out(drawing, "fill", values, colour))
    for piece in pieces if "ornament" in drawing else ():
        radius = max(piece.size / 2, drawing.get("least_radius", 0) * brush.metre)
        given = values | {"row": piece.number, "size": radius * brush.scale}
        brush.sheet.stamp(layers(drawing["ornament"], given), piece.centre, radius)
    for edge in work_out(drawing, "edges", values, ()):
        brush.stroke(shapes, *edge)


def _crossing(brush: _Brush, pieces: Sequence[_Piece], colour: str) -> None:
    brush.fill(_shapes(pieces), brush.colours["road"])
    for piece in pieces:
        if brush.detail > 2 and (corners := _corners(piece.shape)) is not None:
            metres = np.hypot(*(corners[1] - corners[0])) / brush.metre
            brush.fill(_bands(corners, 2 * round(metres / 1.1) + 1), colour)
        else:
            brush.fill(piece.shape, faded(colour, 0.5))


def _slopes(brush: _Brush, shape: Any, width: float, strength: float) -> None:
    """Shade a band inside each edge by how it faces the sun, which reads as a pitched roof."""
    for ring in shapely.get_rings(shapely.orient_polygons(shapely.simplify(shape, width / 50))):
        points = shapely.get_coordinates(ring)
        along = np.diff(points, axis=0)
        inward = along[:, ::-1] * (-1, 1) / np.hypot(*along.T)[:, None]
        earlier = np.roll(inward, 1, axis=0)
        mitre = (inward + earlier) / np.maximum(1 + (inward * earlier).sum(axis=1), 0.3)[:, None]
        inner = points[:-1] + width * mitre
        bands = np.stack([points[:-1], points[1:], np.roll(inner, -1, axis=0), inner], axis=1)
        within = shapely.convex_hull(shapely.multipoints(bands)) & shape
        for band, lit in zip(within, -inward @ _SUN, strict=True):
            brush.fill(band, faded("#fffaf0" if lit > 0 else "#30201c", abs(lit) * strength))


def _girth(shape: Any) -> float:
    """Half the width of a long strip, a quarter of a square's."""
    return float(shape.area / shape.length)


def _building(brush: _Brush, pieces: Sequence[_Piece], colour: str) -> None:
    roofs = brush.colours["roofs"]
    brush.shadow(_shapes(pieces), 1.3 if roofs else 0.25)
    by_roof: dict[str, list[_Piece]] = {}
    for piece in pieces:
        by_roof.setdefault(one_of(roofs or [colour], piece.number, 7), []).append(piece)
    for roof, alike in by_roof.items():
        brush.fill(_shapes(alike), roof)
        for piece in alike:
            if roofs and piece.size * brush.scale > 14:
                width = min(0.8 * _girth(piece.shape), 2.6 * brush.metre)
                if (corners := _corners(piece.shape)) is not None:
                    hip = np.hypot(*(corners[[1, 3]] - corners[[2, 0]]).T).min() / 2
                    width = hip if hip < 6 * brush.metre else width
                _slopes(brush, piece.shape, width, 0.2)
        large = [piece.shape for piece in alike if piece.size * brush.scale > 4]
        if large:
            brush.stroke(large, _darker(roof, 0.3), 0, 0.8)


def _rock(brush: _Brush, pieces: Sequence[_Piece], colour: str) -> None:
    brush.shadow(_shapes(pieces), 0.7)
    brush.fill(_shapes(pieces), mix(colour, "#ffffff", 0.09))
    for piece in pieces:
        if piece.size * brush.scale > 10:
            _slopes(brush, piece.shape, 0.9 * _girth(piece.shape), 0.3)
    brush.stroke(_shapes(pieces), _darker(colour, 0.35), 0, 0.8)


def _stall(brush: _Brush, pieces: Sequence[_Piece], colour: str) -> None:
    brush.shadow(_shapes(pieces), 0.45)
    brush.fill(_shapes(pieces), "#f8f3e8")
    for piece in pieces:
        awning = one_of([colour, "#8aa98c", "#b98a86"], piece.number, 3)
        corners = _corners(piece.shape) if brush.detail > 4 else None
        brush.fill(piece.shape if corners is None else _bands(corners, 7), awning)
        brush.stroke(piece.shape, _darker(awning, 0.3), 0.05, 0.5)


def _pen(brush: _Brush, pieces: Sequence[_Piece], colour: str) -> None:
    for piece in pieces:  # a pen may be its fence alone, or the whole enclosure
        thin = _girth(piece.shape) < 0.6 * brush.metre
        brush.fill(piece.shape, colour if thin else brush.colours["pen-footprint"])
    if not (fenced := _shapes([piece for piece in pieces if piece.solid])):
        return
    brush.stroke(fenced, colour, 0.22, 1)
    posts = (0.22 * brush.detail, 0.4 * brush.detail)
    for path in outlines(fenced) if brush.detail > 2 else ():
        brush.sheet.add(path, None, _darker(colour, 0.3), 0.6 * brush.detail, posts)


_PAINTERS = {"crossing": _crossing, "building": _building, "stall": _stall}
_PAINTERS |= {"pen": _pen, "fence": _pen}
