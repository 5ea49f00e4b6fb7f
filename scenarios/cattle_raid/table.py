"""Laying out the table (CR-1 to CR-3), or taking a scenario's own."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from math import cos, dist, hypot, pi, sin, sqrt, tau
from typing import Any, NamedTuple

import numpy as np
import shapely

from hueandcry.model import (
    Feature,
    Floats,
    InputError,
    Ints,
    Landscape,
    Point,
    Terrain,
    honeycomb,
    kernel,
    match_name,
    refuse,
)

from .settings import OFF_TABLE, RaidSettings

NAMES = {"hut": "Hut", "dangerous": "Thicket", "blocking": "Rocks"}
COUNT_KEYS = {"hut": "huts", "dangerous": "areas", "blocking": "blocking"}
_CORNERS = {"pen": 12, "hut": 8, "dangerous": 9, "blocking": 6}
_LANE = 1.2  # inches left between any two pieces and along the edges, so that men can pass
_ATTEMPTS, _SPOTS = 40, 500
_PACKING = 2.02  # radii between the centres of penned cows
_PLAYED_AS = {
    "dangerous": "dangerous",
    "blocking": "blocking",
    "building": "blocking",
    "hut": "hut",
    "pen-footprint": "pen",
    "pen": "pen",
}
_MOST_PIECES, _MOST_NOTES = 500, 8


class _Disc(NamedTuple):
    """The circle that a piece is drawn inside."""

    kind: str
    x: float
    y: float
    radius: float


class Savannah(Terrain):
    """A raid's table. Every game has a new one or two, so they must be cheap to make."""

    @cached_property
    def walkable(self) -> Any:
        """Pieces that stand apart are just holes in the table, which saves uniting them."""
        solids = [piece.shape for piece in self.features if piece.solid]
        table, *holes = shapely.get_exterior_ring([self.outline, *solids])
        holed = shapely.polygons(table, holes or None)
        return holed if holed.is_valid else super().walkable

    def with_opened(self, feature: Feature, kind: str) -> Terrain:
        """With one hole fewer the ground is otherwise the same, so it is not worked out again."""
        terrain = super().with_opened(feature, kind)
        for radius, ground in self._grounds.items():
            if wider := ground.without_obstacle(
                feature.shape, sum(it.solid for it in self.features)
            ):
                terrain._grounds[radius] = wider
        return terrain


def feature(kind: str, shape: object, name: str) -> Feature:
    """CR-B8: a piece, with what it does to movement and sight."""
    return Feature(kind, shape, solid=kind != "dangerous", opaque=kind != "pen", name=name)


def fewest(kind: str, settings: RaidSettings) -> int:
    """CR-1: the number of pieces that the lowest roll gives."""
    return int(getattr(settings.table, COUNT_KEYS[kind])) + 1


def least_gap(kind: str, other: str, settings: RaidSettings) -> float:
    """CR-2, CR-3: the inches that two pieces must be more than apart."""
    if kind == other == "dangerous":
        return settings.medium
    return settings.short if kind == other == "hut" or "blocking" in (kind, other) else 0.0


def breaches(
    piece: Feature, others: Sequence[Feature], middle: Point, settings: RaidSettings
) -> Iterator[str]:
    """CR-2, CR-3: each way in which a piece is wrongly placed."""
    furthest = {"pen": settings.medium, "hut": settings.long}.get(piece.kind)
    if furthest and dist(shapely.get_coordinates(piece.shape.centroid)[0], middle) > furthest:
        yield f"{piece.name} is more than {furthest:g} inches from the middle of the table"
    distances = shapely.distance(piece.shape, [other.shape for other in others]).tolist()
    for other, distance in zip(others, distances, strict=True):
        if distance <= (gap := least_gap(piece.kind, other.kind, settings)):
            where = f"is within {gap:g} inches of" if gap else "touches"
            yield f"{piece.name} {where} {other.name}"


def lay_out(settings: RaidSettings, rng: np.random.Generator) -> Terrain:
    """CR-1: roll for the pieces and place them. Each failed attempt makes the scenery smaller."""
    table = settings.table
    counts = {
        kind: fewest(kind, settings) + int(rng.integers(getattr(table, f"{key}_die")))
        for kind, key in COUNT_KEYS.items()
    }
    for attempt in range(_ATTEMPTS):
        discs, scale = [_pen(settings, rng)], max(0.88**attempt, 0.35)
        for kind, count in counts.items():
            if not _scatter(kind, count, scale, discs, settings, rng):
                break
        else:
            outline = shapely.box(0, 0, table.width, table.depth)
            return Savannah(outline, _features(discs, rng), style="savannah")
    if (pen := discs[0].radius) > table.pen_radius and settings.cows > 1:
        lay_out(settings.changed({"cows": 1}), rng)  # raises if the pieces themselves are at fault
        raise InputError(
            f"a pen for {settings.cows:,} is {2 * pen:.0f} inches across, which leaves no room for "
            "the other pieces under CR-2 and CR-3. Ask for fewer cows, or a larger table.width, "
            "table.depth and long.",
            key="cows",
        )
    raise InputError(
        f"found no room for {counts[kind]} such pieces under CR-2 and "
        "CR-3. Ask for fewer pieces, or a larger table.width, table.depth or long.",
        key=f"table.{COUNT_KEYS[kind]}",
    )


def stalls(pen: Feature, settings: RaidSettings) -> Floats:
    """CR-2: where the cows stand, shoulder to shoulder in the middle of the pen."""
    cows, radius = settings.cows, settings.base_radius
    fence = pen.shape.boundary
    for tried in (cows, 20 * cows + 200):
        points = honeycomb(tried) * (_PACKING * radius) + pen.shape.centroid.coords[0]
        spots = shapely.points(points)
        fit = shapely.contains(pen.shape, spots) & (shapely.distance(fence, spots) >= radius)
        if fit.sum() >= cows:
            chosen: Floats = points[fit][:cows]
            return chosen
    raise InputError(f"the pen holds {fit.sum()}, not {cows}. Draw a larger pen.", key="cows")


def _pen(settings: RaidSettings, rng: np.random.Generator) -> _Disc:
    table = settings.table
    herd = (hypot(*honeycomb(settings.cows)[-1]) * _PACKING + 1.5) * settings.base_radius
    radius = max(table.pen_radius, herd / cos(pi / _CORNERS["pen"]))
    room = min(table.width, table.depth) / 2 - radius - _LANE
    if room < 0:
        key = "table.pen_radius" if radius == table.pen_radius else "cows"
        raise InputError(
            f"a pen {2 * radius:.0f} inches across does not fit on the table. "
            "Raise table.width and table.depth.",
            key=key,
        )
    away, bearing = min(settings.medium, room) * sqrt(rng.random()), tau * rng.random()
    x, y = table.width / 2 + away * cos(bearing), table.depth / 2 + away * sin(bearing)
    return _Disc("pen", x, y, radius)


def _scatter(
    kind: str,
    count: int,
    scale: float,
    discs: list[_Disc],
    settings: RaidSettings,
    rng: np.random.Generator,
) -> bool:
    """Add `count` discs, each at the first of some random spots that has room for it."""
    table = settings.table
    u, v = rng.random((2, _SPOTS + 20 * count))
    if kind == "hut":
        away = settings.long * np.sqrt(u)
        x, y = table.width / 2 + away * np.cos(tau * v), table.depth / 2 + away * np.sin(tau * v)
        radii = [table.hut_radius] * count
    else:
        x, y = u * table.width, v * table.depth
        largest = table.area_radius if kind == "dangerous" else table.blocking_radius
        radii = sorted(rng.uniform(0.7, 1, count) * largest * scale, reverse=True)

    placed = [
        (it.x, it.y, it.radius + max(least_gap(kind, it.kind, settings), _LANE)) for it in discs
    ]
    size, gap = (table.width, table.depth), max(least_gap(kind, kind, settings), _LANE)
    spots = _first_fits(x, y, np.array(radii, float), np.array(placed), gap, *map(float, size))
    discs += [_Disc(kind, x[spot], y[spot], radii[k]) for k, spot in enumerate(spots)]
    return len(spots) == count


@kernel
def _first_fits(
    x: Floats, y: Floats, radii: Floats, placed: Floats, gap: float, width: float, depth: float
) -> Ints:
    """The first spot with room for each radius, as far as there is one.

    A line of `placed` has the x, y and radius of a circle to keep out of.
    """
    circles, count = np.empty((len(placed) + len(radii), 3)), len(placed)
    circles[:count], spots = placed, np.empty(len(radii), np.int64)
    for k, radius in enumerate(radii):
        for spot in range(len(x)):
            fits = min(x[spot], y[spot], width - x[spot], depth - y[spot]) - _LANE > radius
            for cx, cy, reach in circles[: count if fits else 0]:
                if sqrt((x[spot] - cx) ** 2 + (y[spot] - cy) ** 2) - reach <= radius:
                    fits = False
                    break
            if fits:
                circles[count, 0], circles[count, 1], circles[count, 2] = (
                    x[spot],
                    y[spot],
                    radius + gap,
                )
                spots[k], count = spot, count + 1
                break
        else:
            return spots[:k]
    return spots


def _features(discs: list[_Disc], rng: np.random.Generator) -> tuple[Feature, ...]:
    """Convex polygons with their corners on the discs: regular if built, uneven if wild."""
    features = []
    for kind in ("dangerous", "blocking", "hut", "pen"):
        x, y, radius = np.array([disc[1:] for disc in discs if disc.kind == kind]).T[:, :, None]
        corners = _CORNERS[kind]
        steps = np.arange(corners) + corners * rng.random(x.shape)
        if kind in ("dangerous", "blocking"):
            steps += rng.uniform(-0.3, 0.3, steps.shape)
        angles = steps * (tau / corners)
        rings = np.stack([x + radius * np.cos(angles), y + radius * np.sin(angles)], axis=-1)
        for number, shape in enumerate(shapely.polygons(rings), 1):
            name = "the pen" if kind == "pen" else f"{NAMES[kind]} {number}"
            features.append(feature(kind, shape, name))
    return tuple(features)


# A scenario's own terrain, checked and made ready for play


def expected(settings: RaidSettings) -> Landscape:
    """What a drawing may hold."""
    solid = ("blocking", "building", "hut", "pen")
    opaque = ("dangerous", "blocking", "building", "hut")
    size = (settings.table.width, settings.table.depth)
    return Landscape("inch", "savannah", tuple(_PLAYED_AS), solid, opaque, size)


def adopt(given: Terrain, settings: RaidSettings) -> Terrain:
    """What cannot be played is refused. Departures from CR-1 to CR-3 are only noted."""
    if len(given.features) > _MOST_PIECES:
        raise InputError(f"a cattle raid takes at most {_MOST_PIECES} pieces.", key="terrain")
    table, pieces = shapely.box(*given.bounds), _pieces(given)
    refuse(("terrain", why) for why in _faults(pieces, table))
    notes = _departures(pieces, table, settings)
    if given.outline.area < 0.999 * table.area:
        notes.append("The table is the rectangle round the outline, since CR-8 needs short edges.")
    return Savannah(
        table, tuple(pieces), style="savannah", credit=given.credit, notes=(*given.notes, *notes)
    )


def _faults(pieces: list[Feature], table: shapely.Polygon) -> Iterator[str]:
    if len(pens := [piece for piece in pieces if piece.kind == "pen"]) != 1:
        yield f'needs exactly one feature of kind "pen", not {len(pens)}.'
    for piece in pieces:
        if piece.kind in ("pen", "hut") and not table.covers(piece.shape):
            yield f"{piece.name} reaches beyond the table."
        if piece.solid and piece.kind != "pen" and any((piece.shape & p.shape).area for p in pens):
            yield f"{piece.name} overlaps the pen."


def _pieces(given: Terrain) -> list[Feature]:
    """The features with their holes filled, each with a name of its own."""
    pieces: list[Feature] = []
    numbers: Counter[str] = Counter()
    taken = {OFF_TABLE, "the pen"}
    for drawn in given.features:
        kind = _PLAYED_AS[match_name(drawn.kind, _PLAYED_AS, "kind of terrain")]
        name = "the pen" if kind == "pen" else drawn.name
        while kind != "pen" and (not name or name.casefold() in taken):
            numbers[kind] += 1
            name = f"{NAMES[kind]} {numbers[kind]}"
        taken.add(name.casefold())
        pieces.append(feature(kind, shapely.Polygon(drawn.shape.exterior), name))
    return pieces


def _departures(pieces: list[Feature], table: shapely.Polygon, settings: RaidSettings) -> list[str]:
    notes = []
    counts = Counter(piece.kind for piece in pieces)
    for kind, key in COUNT_KEYS.items():
        least = fewest(kind, settings)
        most = least - 1 + getattr(settings.table, f"{key}_die")
        if not least <= counts[kind] <= most:
            notes.append(f"{kind} pieces number {counts[kind]}, not {least} to {most}")
    for index, piece in enumerate(pieces):
        if len(notes) < _MOST_NOTES:
            notes += breaches(piece, pieces[:index], table.centroid.coords[0], settings)
    return [f"Played as drawn, against CR-1 to CR-3: {note}." for note in notes[:_MOST_NOTES]]
