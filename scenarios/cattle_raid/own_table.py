"""A scenario's own terrain, checked and made ready for play."""

from collections import Counter

import shapely

from hueandcry.model import Feature, InputError, Landscape, Problem, Terrain, match_name

from .settings import OFF_TABLE, RaidSettings
from .table import COUNT_KEYS, NAMES, Savannah, breaches, feature, fewest

_PLAYED_AS = {
    "dangerous": "dangerous",
    "blocking": "blocking",
    "building": "blocking",
    "hut": "hut",
    "pen-footprint": "pen",
    "pen": "pen",
}
_MOST_PIECES, _MOST_NOTES = 500, 8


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
    pens = [piece for piece in pieces if piece.kind == "pen"]
    problems = []
    if len(pens) != 1:
        problems.append(
            Problem.at("terrain", f'needs exactly one feature of kind "pen", not {len(pens)}.')
        )
    for piece in pieces:
        if piece.kind in ("pen", "hut") and not table.covers(piece.shape):
            problems.append(Problem.at("terrain", f"{piece.name} reaches beyond the table."))
        if piece.solid and piece.kind != "pen" and any((piece.shape & p.shape).area for p in pens):
            problems.append(Problem.at("terrain", f"{piece.name} overlaps the pen."))
    if problems:
        raise InputError.listing(problems)
    notes = _departures(pieces, table, settings)
    if given.outline.area < 0.999 * table.area:
        notes.append("The table is the rectangle round the outline, since CR-8 needs short edges.")
    return Savannah(
        table, tuple(pieces), style="savannah", credit=given.credit, notes=(*given.notes, *notes)
    )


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
