"""Turns a scenario file's `terrain` key into a Terrain, and a Terrain back into that key."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import shapely

from hueandcry.model import (
    MOST_SPAN,
    MOST_VERTICES,
    CentreLine,
    Feature,
    InputError,
    Landscape,
    Terrain,
    drawn_streets,
    tidy_polygons,
)

from .coordinates import METRES_IN, in_unit
from .documents import Problems, split_keys
from .drawings import OUTLINE, STREET_KINDS, TERRAIN_KEYS, Piece, Properties, read_drawings
from .packing import pack, unpack

_USUAL_METRES = {"road": 7.0, "sidewalk": 2.5, "crossing": 3.5, "wall": 0.4, "fence": 0.2}
"""The width of a line that is given none."""


@dataclass(frozen=True, eq=False)
class DrawnTerrain(Terrain):
    """A terrain that remembers its drawing, so that it can be saved as one that can be edited."""

    pieces: tuple[Piece, ...] = ()


def read_terrain(value: Any, landscape: Landscape, folder: Path | None) -> Terrain:
    """The terrain that `value` gives: a GeoJSON file's name, or a [terrain] table."""
    problems = Problems()
    with problems.under("terrain"):
        table, kinds = split_keys(
            value if isinstance(value, dict) else {"file": value}, *TERRAIN_KEYS
        )
        if "packed" in table:
            if kinds or len(table) > 1:
                raise InputError("a `packed` terrain is complete, so no other key can join it.")
            return unpack(table["packed"])
    problems.refuse()
    drawings = read_drawings(table.get("file", []), kinds, landscape, folder)
    if not drawings:
        raise InputError(
            "nothing is drawn. Name a GeoJSON `file`, or list shapes by kind.", key="terrain"
        )
    if (
        sum(shapely.get_num_coordinates(p.shape) for d in drawings for p in d.pieces)
        > MOST_VERTICES
    ):
        raise InputError(
            f"it has more than the limit of {MOST_VERTICES:,} vertices.", key="terrain"
        )
    pieces, projected = in_unit(drawings, landscape.unit, table.get("unit"), table.get("crs"))
    credits = (str(table.get("credit", "")), *(drawing.credit for drawing in drawings))
    notes = [note for drawing in drawings for note in drawing.notes]
    with problems.under("terrain"):
        terrain = _assemble(
            pieces, replace(landscape, size=None) if projected else landscape, notes
        )
    problems.refuse()
    credit = "; ".join(dict.fromkeys(filter(None, credits)))
    made = (terrain.outline, terrain.features, terrain.unit, terrain.style, terrain.streets)
    return DrawnTerrain(*made, credit, terrain.notes, _without_outline(pieces))


def terrain_table(terrain: Terrain, landscape: Landscape) -> dict[str, Any]:
    """A [terrain] table that reads back as exactly `terrain`: shapes if they do, else packed."""
    if isinstance(terrain, DrawnTerrain):
        pieces: Sequence[Piece] = terrain.pieces
    elif terrain.streets is None:
        pieces = [_as_piece(feature, landscape) for feature in terrain.features]
    else:
        return {"packed": pack(terrain)}
    table: dict[str, Any] = {"unit": terrain.unit, "credit": terrain.credit}
    table[OUTLINE] = _wkt(terrain.outline)
    for kind, shape, properties, _ in pieces:
        said = properties.model_dump(exclude_defaults=True)
        table.setdefault(kind, []).append({"shape": _wkt(shape), **said} if said else _wkt(shape))
    try:
        again = replace(read_terrain(table, landscape, None), notes=terrain.notes)
        if again.to_json() == terrain.to_json():
            return {key: value for key, value in table.items() if value}
    except InputError:
        pass
    return {"packed": pack(terrain)}


def _wkt(shape: Any) -> str:
    return str(shapely.to_wkt(shape, rounding_precision=20))


def _as_piece(feature: Feature, landscape: Landscape) -> Piece:
    kind, known = feature.kind, feature.kind in landscape.kinds
    solid = None if known and feature.solid == (kind in landscape.solid) else feature.solid
    opaque = None if feature.opaque == (kind in landscape.opaque) else feature.opaque
    return Piece(kind, feature.shape, Properties(name=feature.name, solid=solid, opaque=opaque), "")


def _without_outline(pieces: Sequence[Piece]) -> tuple[Piece, ...]:
    return tuple(piece for piece in pieces if piece.kind != OUTLINE)


def _assemble(pieces: Sequence[Piece], landscape: Landscape, notes: list[str]) -> Terrain:
    """The terrain of pieces that are in the landscape's unit. Their order does not matter."""
    metres = METRES_IN[landscape.unit]
    x0, y0, x1, y1 = shapely.total_bounds([piece.shape for piece in pieces])
    if (span := max(x1 - x0, y1 - y0) * metres) > MOST_SPAN:
        raise InputError(
            f"it is {span / 1000:,.0f} km across, and the limit is {MOST_SPAN / 1000:.0f} km. "
            "Look for a stray shape or a wrong `unit`."
        )
    areas = [(piece, area) for piece in pieces for area in _areas(piece, metres, notes)]
    rank = {kind: number for number, kind in enumerate(landscape.kinds)}
    areas.sort(key=lambda it: (rank.get(it[0].kind, len(rank)), it[1].bounds, it[1].wkb))
    outline = _outline(areas, landscape, notes)
    shapely.prepare(outline)
    features, lines = [], []
    for piece, area in areas:
        kind, shape, said, key = piece
        if kind == OUTLINE:
            continue
        inside = [area] if outline.covers(area) else tidy_polygons(area & outline)
        if not inside:
            notes.append(f"{key} lies outside the outline and is left out.")
        elif landscape.streets and kind in STREET_KINDS and shape.length and not shape.area:
            lines.append(_centre_line(piece))
        else:
            solid = kind in landscape.solid if said.solid is None else said.solid
            opaque = kind in landscape.opaque if said.opaque is None else said.opaque
            features += [Feature(kind, part, solid, opaque, said.name) for part in inside]
    if _without_outline(pieces) and not (features or lines):
        raise InputError("every shape lies outside the outline. Are they in the same coordinates?")
    terrain = Terrain(outline, tuple(features), landscape.unit, landscape.style, notes=_few(notes))
    built_over = sum(feature.shape.area for feature in features if feature.solid)
    if built_over > 0.99 * outline.area and terrain.walkable.is_empty:
        raise InputError("solid shapes cover all of it. Draw an `outline` round the playing area.")
    return drawn_streets(terrain, list(dict.fromkeys(lines))) if landscape.streets else terrain


def _areas(piece: Piece, metres: float, notes: list[str]) -> list[Any]:
    """The ground that a piece covers."""
    kind, shape, said, key = piece
    if shape.geom_type == "Polygon":
        if not shape.is_valid:
            notes.append(f"{key} is repaired: {shapely.is_valid_reason(shape)}.")
        return tidy_polygons(shape)
    half = (said.width or _USUAL_METRES[kind] / metres) / 2
    if shape.geom_type == "Point":
        return tidy_polygons(shape.buffer(half, 4))
    line = shapely.normalize(shape)
    return tidy_polygons(line.buffer(half, cap_style="flat", join_style="mitre", mitre_limit=2))


def _outline(areas: Sequence[tuple[Piece, Any]], landscape: Landscape, notes: list[str]) -> Any:
    if drawn := [area for piece, area in areas if piece.kind == OUTLINE]:
        parts = drawn if len(drawn) == 1 else tidy_polygons(shapely.union_all(drawn))
        if len(parts) > 1:
            raise InputError(f"the outline is in {len(parts)} separate parts. Draw it as one.")
        return parts[0]
    shapes = [area for _, area in areas]
    if not shapes:
        raise InputError("no shape has any area.")
    if (
        landscape.size
        and shapely.intersects(table := shapely.box(0, 0, *landscape.size), shapes).all()
    ):
        return shapely.normalize(table)
    notes.append("The terrain has no outline, so play stays within the box round its shapes.")
    return shapely.normalize(shapely.box(*shapely.total_bounds(shapes)))


def _few(notes: Sequence[str], most: int = 10) -> tuple[str, ...]:
    more = [f"... and {len(notes) - most:,} more notes on the terrain."] * (len(notes) > most)
    return (*notes[:most], *more)


def _centre_line(piece: Piece) -> CentreLine:
    kind: Any = piece.kind
    said = piece.properties
    line = piece.shape if said.oneway else shapely.normalize(piece.shape)
    return CentreLine(kind, shapely.LineString(line), said.width, said.oneway)
