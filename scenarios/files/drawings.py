"""Reads the shapes that a user has drawn: WKT in a scenario file, and GeoJSON files."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ConfigDict
from shapely.errors import ShapelyError
from shapely.geometry import shape

from hueandcry.model import (
    MOST_GEOJSON_BYTES,
    MOST_NESTING,
    InputError,
    Landscape,
    Settings,
    match_name,
    planar,
    read_wkt,
    setting,
    single_parts,
)

from .documents import Problems, named_file, parse_json, read_text, split_keys

OUTLINE = "outline"
STREET_KINDS = ("road", "sidewalk", "crossing")
LINE_KINDS = (*STREET_KINDS, "wall", "fence")
"""The kinds that may be drawn as a line without a width."""
TERRAIN_KEYS = ("file", "unit", "crs", "credit", "packed")
_SUFFIXES = (".geojson", ".json")


class Properties(Settings):
    """What may be said of a shape besides its kind."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    name: str = setting("", "A name that settings and events can use.")
    solid: bool | None = setting(None, "Whether nobody can enter it.")
    opaque: bool | None = setting(None, "Whether nobody can see through it.")
    width: float | None = setting(None, "Of a line or a point.", ge=0.001, le=100_000)
    oneway: bool = setting(False, "Whether cars go only the way the line was drawn.")


class Piece(NamedTuple):
    """One polygon, line or point of a drawing. `key` says where the user wrote it."""

    kind: str
    shape: Any
    properties: Properties
    key: str


@dataclass
class Drawing:
    """The pieces from one source, with whatever the source says of their coordinates."""

    key: str
    pieces: list[Piece] = field(default_factory=list)
    in_file: bool = False
    unit: Any = None
    crs: Any = None
    credit: str = ""
    notes: list[str] = field(default_factory=list)


def read_drawings(
    files: Any, kinds: Mapping[str, Any], landscape: Landscape, folder: Path | None
) -> list[Drawing]:
    """The GeoJSON `files` of a [terrain] table, and the shapes that it lists by kind."""
    problems, inline = Problems(), Drawing("terrain")
    drawings = [inline]
    for key, name in _numbered("terrain.file", files):
        with problems.under(key):
            drawings.append(_read_geojson(named_file(name, folder), {}, landscape))
    for kind, entries in kinds.items():
        for key, entry in _numbered(f"terrain.{kind:.80}", entries):
            with problems.under(key):
                table = entry if isinstance(entry, dict) else {"shape": entry}
                given, said = split_keys(table, "shape")
                if not isinstance(text := given.get("shape"), str):
                    raise InputError(
                        'give WKT in quotes, or a table with shape = "POLYGON ...". A setting '
                        "belongs above the line [terrain]."
                    )
                if text.strip().lower().endswith(_SUFFIXES):
                    said = Properties.parse(said).model_dump(exclude_unset=True) | {"kind": kind}
                    drawings.append(_read_geojson(named_file(text, folder), said, landscape))
                else:
                    properties = Properties.parse(said)
                    known = _kind_of(kind, properties, landscape)
                    inline.pieces += _pieces(known, read_wkt(text), properties, key)
    problems.refuse()
    return [drawing for drawing in drawings if drawing.pieces]


def _numbered(key: str, entries: Any) -> list[tuple[str, Any]]:
    if isinstance(entries, list):
        return [(f"{key}.{number}", entry) for number, entry in enumerate(entries)]
    return [(key, entries)]


def _kind_of(typed: str, properties: Properties, landscape: Landscape) -> str:
    try:
        return match_name(typed, (OUTLINE, *landscape.kinds), "kind")
    except InputError as unknown:
        if properties.solid is not None and typed.strip():
            return typed.strip().casefold()
        if keys := get_close_matches(typed[:80].casefold(), TERRAIN_KEYS, 1, 0.75):
            raise InputError(f"unknown key {typed!r}. Did you mean {keys[0]!r}?") from None
        raise InputError(f"{unknown} A kind of your own must say whether it is `solid`.") from None


def _pieces(kind: str, drawn: Any, properties: Properties, key: str) -> list[Piece]:
    pieces = [Piece(kind, part, properties, key) for part in single_parts(drawn)]
    for piece in pieces:
        is_line = piece.shape.geom_type in ("LineString", "LinearRing")
        if is_line and piece.shape.length == 0:
            raise InputError("the line has no length.")
        if piece.shape.geom_type == "Polygon":
            if piece.shape.convex_hull.area == 0:
                raise InputError("the polygon has no area.")
        elif not (properties.width or (is_line and kind in LINE_KINDS)):
            drawn_as = "line" if is_line else "point"
            raise InputError(f"this {kind} is a {drawn_as}. Draw a polygon, or give it a `width`.")
    return pieces


def _read_geojson(path: Path, defaults: Mapping[str, Any], landscape: Landscape) -> Drawing:
    document = parse_json(read_text(path, MOST_GEOJSON_BYTES), path.name)
    members = _members(document, "type", "features", "crs", "unit", "credit")
    features = members.get("features")
    if str(members.get("type")).casefold() == "feature":
        features = [document]
    if not (isinstance(features, list) and features):
        raise InputError(f"{path.name} holds no features. Save it as a GeoJSON FeatureCollection.")
    drawing = Drawing(f"terrain: {path.name}", [], True, members.get("unit"), members.get("crs"))
    drawing.credit = str(members.get("credit", ""))
    problems, names = Problems(), set[str]()
    for number, feature in enumerate(features, 1):
        with problems.under(key := f"{path.name}, feature {number}"):
            if not isinstance(feature, dict):
                raise InputError("this is not a GeoJSON Feature.")
            parts = _members(feature, "properties", "geometry")
            if "geometry" not in parts:
                drawing.notes.append(f"{key} has no shape and is left out.")
                continue
            if not isinstance(written := parts.get("properties"), dict):
                written = {}
            names.update(written)
            said = {**defaults, **_members(written, "kind", *Properties.model_fields)}
            kind = said.pop("kind", None)
            properties = Properties.parse(said)
            if kind is None:
                kinds = ", ".join((OUTLINE, *landscape.kinds))
                raise InputError(f"it needs the property `kind`: one of {kinds}.")
            kind = _kind_of(str(kind), properties, landscape)
            drawing.pieces += _pieces(kind, _geometry(parts["geometry"]), properties, key)
    problems.refuse()
    drawing.notes += _misspelt(names, path.name)
    return drawing


def _members(value: Any, *names: str) -> dict[str, Any]:
    """Those members of a JSON object that are filled in. GIS programs add many of their own."""
    if not isinstance(value, dict):
        return {}
    return split_keys({k: v for k, v in value.items() if v is not None and v != ""}, *names)[0]


def _misspelt(names: set[str], file: str) -> Iterator[str]:
    for name in sorted(names):
        close = get_close_matches(name[:80].casefold(), Properties.model_fields, 1, 0.8)
        if close and close[0] != name.strip().casefold():
            yield f"{file}: the property {name!r} is ignored. Did you mean {close[0]!r}?"


def _geometry(geometry: Any) -> Any:
    try:
        return planar(shape(_flattened(geometry, MOST_NESTING)))
    except InputError:
        raise
    except (ShapelyError, ValueError, TypeError, LookupError, AttributeError, OverflowError):
        raise InputError("its geometry is not a GeoJSON polygon, line or point.") from None


def _flattened(value: Any, depth: int) -> Any:
    """A geometry with only the x and y of each position."""
    if not depth:
        raise InputError(f"it is nested deeper than the limit of {MOST_NESTING} levels.")
    if isinstance(value, dict):
        members = _members(value, "type", "coordinates", "geometries")
        return {k: v if k == "type" else _flattened(v, depth - 1) for k, v in members.items()}
    if not isinstance(value, list):
        raise TypeError
    if value and not isinstance(value[0], list | dict):
        return float(value[0]), float(value[1])
    return [_flattened(inner, depth - 1) for inner in value]
