"""Works out what a drawing's coordinates mean, and converts them to a rulebook's unit."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely
from pyproj import CRS, Proj, Transformer
from pyproj.exceptions import ProjError

from hueandcry.model import INCH, Floats, InputError, match_name

from .documents import Problems
from .drawings import OUTLINE, Drawing, Piece

METRES_IN = {"inch": INCH, "cm": INCH / 2.54, "metre": 1.0}
"""Inches and centimetres are measured on the table; metres are at full size."""

_OTHER_SPELLINGS = {
    "inch": ("in", "inches"),
    "cm": ("centimetre", "centimeter", "centimetres", "centimeters"),
    "metre": ("m", "meter", "metres", "meters"),
    "degree": ("degrees",),
}
_LON_LAT = "OGC:CRS84"
_SURELY_DEGREES = 0.2
"""No table is this few units across, while in degrees it is some 20 km."""
_SURELY_UNITS = 2.0
"""No town is this many degrees across."""
_FAR_FROM_ORIGIN = 10_000


def in_unit(
    drawings: Sequence[Drawing], wanted: str, unit: Any, crs: Any
) -> tuple[list[Piece], bool]:
    """Every piece in the `wanted` unit, and whether they were projected from the globe.

    `unit` and `crs` are what the scenario file says, or None. A projected drawing has its
    south-west corner at 0, 0.
    """
    problems, stated, systems = Problems(), None, []
    if unit is not None and crs is not None:
        raise InputError("give `crs` or `unit`, not both.", key="terrain.crs")
    with problems.under("terrain.unit" if crs is None else "terrain.crs"):
        stated = _unit_named(unit) if unit is not None else None if crs is None else _crs_named(crs)
    problems.refuse()
    for drawing in drawings:
        with problems.under(drawing.key):
            systems.append(_system_of(drawing, stated, wanted))
    problems.refuse()
    pairs = list(zip(drawings, systems, strict=True))
    on_globe = [isinstance(system, CRS) for system in systems]
    if all(on_globe):
        return _projected(pairs, METRES_IN[wanted]), True
    if any(on_globe):
        raise InputError(
            "some shapes are placed on the globe and others in plain units, so they "
            "cannot be lined up. Draw them all in one coordinate system.",
            key="terrain",
        )
    pieces = []
    for drawing, system in pairs:
        factor = METRES_IN[str(system)] / METRES_IN[wanted]
        xy = _points(drawing.pieces)
        pieces += _moved(drawing.pieces, xy if factor == 1 else (xy * factor).round(6), factor)
    return pieces, False


def _unit_named(typed: Any) -> str | CRS:
    spelt = str(typed).strip().casefold()
    usual = next((unit for unit, others in _OTHER_SPELLINGS.items() if spelt in others), typed)
    unit = match_name(usual, _OTHER_SPELLINGS, "unit")
    return CRS(_LON_LAT) if unit == "degree" else unit


def _crs_named(member: Any) -> CRS:
    """Only a code is accepted, since a PROJ string can name files."""
    name = member
    if isinstance(member, dict) and isinstance(inner := member.get("properties"), dict):
        name = inner.get("name", inner.get("code"))
    text = str(name).strip().upper()[-80:]
    try:
        if text.endswith("CRS84") or text in ("WGS84", "WGS 84"):
            return CRS(_LON_LAT)
        if found := re.search(r"(?:^|(EPSG|ESRI)(?:[:/][\d.]*)?[:/] ?)(\d+)$", text):
            crs = CRS.from_authority(found[1] or "EPSG", found[2])
            if crs.is_geographic or crs.is_projected:
                return crs
    except ProjError:
        pass
    raise InputError(f'unknown coordinate system {name!r:.80}. Give a code such as "EPSG:25833".')


def _system_of(drawing: Drawing, stated: str | CRS | None, wanted: str) -> str | CRS:
    system = stated if drawing.unit is None else _unit_named(drawing.unit)
    if system is None and drawing.crs is not None:
        system = _crs_named(drawing.crs)
    xy = _points(drawing.pieces)
    # The largest shape tells the scale even where a stray one lies far away.
    bounds = shapely.bounds([piece.shape for piece in drawing.pieces])
    across = float((bounds[:, 2:] - bounds[:, :2]).max() or np.ptp(xy, axis=0).max())
    in_range = bool((np.abs(xy) <= (180, 90)).all())
    size = f"the largest shape is {across:.2g} across"
    say_unit = f'set unit = "{wanted}" under [terrain]'
    if system is None:
        far = np.abs(xy).max(axis=1).min() > _FAR_FROM_ORIGIN
        if far and (drawing.in_file or wanted != "metre"):
            raise InputError(
                "the coordinates are far from 0, 0 and name no coordinate system. Under [terrain] "
                'set their crs, such as crs = "EPSG:25833", or unit = "metre".'
            )
        if across >= _SURELY_UNITS or (across >= _SURELY_DEGREES and not in_range):
            if drawing.in_file:
                drawing.notes.append(f'{drawing.key} is read with unit = "{wanted}".')
            return wanted
        if across >= _SURELY_DEGREES or not across:
            raise InputError(
                f"{size}, which could be degrees or plain units. For longitude and latitude set "
                f'unit = "degree"; otherwise {say_unit}.'
            )
        system = CRS(_LON_LAT)
    if isinstance(system, str):
        if in_range and 0 < across < _SURELY_DEGREES:
            raise InputError(
                f'{size}, so these are longitude and latitude, not unit = "{system}". '
                'Set unit = "degree".'
            )
    elif system.is_geographic:
        if across >= _SURELY_UNITS:
            raise InputError(
                f"the coordinates are given as longitude and latitude, but {size}. If they are "
                f"plain units, {say_unit}."
            )
        if not in_range:
            raise InputError(
                f"{size}, as in degrees, but the coordinates lie off the globe. Longitude (within "
                "±180) comes first, then latitude (within ±90)."
            )
    elif in_range and 0 < across < _SURELY_DEGREES:
        raise InputError(
            f"{size}, so the coordinates look like degrees of longitude and latitude, not "
            f'{system.name}. Set unit = "degree" under [terrain].'
        )
    return system


def _projected(pairs: Sequence[tuple[Drawing, Any]], metres: float) -> list[Piece]:
    pieces = [piece for drawing, _ in pairs for piece in drawing.pieces]
    lon, lat = np.hstack(
        [
            Transformer.from_crs(crs, _LON_LAT, always_xy=True).transform(*_points(d.pieces).T)
            for d, crs in pairs
        ]
    )
    if not (np.isfinite(lon) & np.isfinite(lat)).all():
        raise InputError("the coordinates lie outside that coordinate system.", key="terrain.crs")
    centre = {"lon_0": (lon.min() + lon.max()) / 2, "lat_0": (lat.min() + lat.max()) / 2}
    xy = np.column_stack(Proj(proj="aeqd", ellps="WGS84", **centre)(lon, lat)) / metres
    sizes = shapely.get_num_coordinates([piece.shape for piece in pieces])
    edge = np.repeat([piece.kind == OUTLINE for piece in pieces], sizes)
    return _moved(pieces, (xy - (xy[edge] if edge.any() else xy).min(axis=0)).round(3), 1 / metres)


def _points(pieces: Sequence[Piece]) -> Floats:
    xy: Floats = shapely.get_coordinates([piece.shape for piece in pieces])
    return xy


def _moved(pieces: Sequence[Piece], xy: Floats, factor: float) -> list[Piece]:
    """The pieces with new vertices, and their widths multiplied by `factor`."""
    shapes = shapely.set_coordinates(np.array([piece.shape for piece in pieces]), xy)
    moved = []
    for (kind, _, properties, key), shape in zip(pieces, shapes, strict=True):
        if properties.width and factor != 1:
            properties = properties.model_copy(
                update={"width": round(properties.width * factor, 6)}
            )
        moved.append(Piece(kind, shape, properties, key))
    return moved
