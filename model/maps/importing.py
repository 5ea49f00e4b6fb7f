"""A table or a town from an OpenStreetMap file."""

import os
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial
from hashlib import file_digest
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import shapely

from ..basics.arrays import Point
from ..basics.errors import InputError
from ..basics.limits import MOST_MAP_BYTES, MOST_SPAN, MOST_VERTICES
from ..space.terrain import INCH, Terrain
from .build import build, notes_of
from .cache import cached
from .driving_side import Side, driving_side_at
from .framing import affordable, built_up_area, busy_corners, quarter_of
from .osm import TOO_MUCH, format_of, read_osm
from .plan import TABLE, TOWN, Scale, run_on
from .progress import Report, progress, silent
from .survey import Survey

CREDIT = "© OpenStreetMap contributors"
SMALLEST_TABLE, LARGEST_TABLE = 18, 480
SMALLEST_QUARTER = 60
_TABLES_COMPARED = 5

_MAPPED_TOWN = TOWN._replace(by_block=True)

_Builder = Callable[[Any, Scale], Terrain]


class _Cut(NamedTuple):
    """What is wanted of a map: `read_map`'s arguments."""

    table: float | None = None
    centre: Point | None = None
    quarter: float | None = None
    driving_side: Side | None = None


def read_map(
    path: str | Path,
    table: float | None = None,
    centre: Point | None = None,
    *,
    quarter: float | None = None,
    driving_side: Side | None = None,
) -> Terrain:
    """The built-up area of a map in metres, or a square of it `table` inches across in inches.

    A table is cut round `centre` (latitude, longitude), or else round a busy junction. Without
    `table`, `centre` chooses among the towns of a file and the part of a town too large to take
    whole. With `quarter`, only a square that many metres across is built: round `centre`, or else
    round the best-connected, built-up part. Cars keep to the country's side of the road, or to
    `driving_side`. The result is kept on disk, so only the first import is slow.
    """
    try:
        if table is not None and not SMALLEST_TABLE <= table <= LARGEST_TABLE:
            raise InputError(
                f"a table is {SMALLEST_TABLE} to {LARGEST_TABLE} inches, not {table:g}."
            )
        if quarter is not None and table is not None:
            raise InputError("ask for a table or for a quarter, not both.")
        if quarter is not None and not SMALLEST_QUARTER <= quarter <= MOST_SPAN:
            raise InputError(
                f"a quarter is {SMALLEST_QUARTER} to {MOST_SPAN:,.0f} m across, not {quarter:g}."
            )
        if driving_side not in (None, "left", "right"):
            raise InputError(f"the driving side is left or right, not {driving_side!r:.40}.")
        if centre is not None and not (abs(centre[0]) <= 90 and abs(centre[1]) <= 180):
            raise InputError(f"the centre {_spelt(centre)} is not a latitude and a longitude.")
        place = None if centre is None else (float(centre[0]), float(centre[1]))
        cut = _Cut(table and float(table), place, quarter and float(quarter), driving_side)
        return _remembered(Path(path), _digest(Path(path)), cut)
    except InputError as error:
        raise InputError(f"map {path}: {error}") from None


def _digest(path: Path) -> str:
    """A hash of the file, once it has passed the checks that need no reading."""
    try:
        size = path.stat().st_size
        if not path.is_file():
            raise InputError("it is not a file.")
        packing = 1 if format_of(path) == "osm" else 10
        if not size:
            raise InputError("it is empty.")
        if size * packing > MOST_MAP_BYTES:
            most = MOST_MAP_BYTES // packing // 2**20
            raise InputError(f"it is over {most:,} MB. {TOO_MUCH}")
        with path.open("rb") as file:
            return file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"{os.strerror(error.errno or 0)}.") from None


@lru_cache(maxsize=2)
def _remembered(path: Path, digest: str, cut: _Cut) -> Terrain:
    return cached((digest, format_of(path), cut), lambda: _import(path, cut))


def _import(path: Path, cut: _Cut) -> Terrain:
    with progress("Importing the map") as report:
        report(0.0, "reading it")
        extract = read_osm(path, cut.centre)
        report(0.1, "sorting streets and buildings")
        survey, projection, notes = Survey(extract), extract.projection, extract.notes
        del extract
        if cut.centre and not shapely.dwithin(shapely.Point(0, 0), survey.lines, 200).any():
            raise InputError(
                f"the centre {_spelt(cut.centre)} is off the map, or far from its streets. "
                "Give the latitude first."
            )
        if not survey.lines:
            raise InputError(" ".join(["it holds no streets or paths to play on.", *notes]))

        def on_globe(x: float, y: float) -> Point:
            longitude, latitude = projection(x, y, inverse=True)
            return latitude, longitude

        side, why = driving_side_at(on_globe(0, 0), survey.clockwise, cut.driving_side)
        builder = partial(_built, survey, side == "left")
        if cut.table:
            report(0.7, "choosing a table")
            terrain, outline = _table(survey, cut.table * INCH, cut.centre, builder)
        else:
            terrain, outline = _town(survey, cut, partial(builder, report=report))
    where = f"Centred on {_spelt(on_globe(*outline.centroid.coords[0]))}."
    return replace(terrain, credit=CREDIT, notes=(where, *notes, *terrain.notes, why))


def _table(
    survey: Survey, side: float, centre: Point | None, built: _Builder
) -> tuple[Terrain, Any]:
    """The best of some tables with traffic. Only a map that has none gives a table without."""
    round_centre = [shapely.box(-side / 2, -side / 2, side / 2, side / 2)]
    tables: list[tuple[float, Terrain, Any]] = []
    for lines in filter(None, ([street.line for street in survey.streets], survey.lines)):
        for outline in round_centre if centre else islice(busy_corners(survey, lines, side), 12):
            terrain = built(outline, TABLE)
            if terrain.streets and _has_way_off(terrain):
                roles = Counter(role for _, role in terrain.streets.roads.nodes(data="role"))
                traffic = min(roles["entry"] + roles["exit"], 6) + min(roles["bay"], 2)
                if terrain.streets.roads or lines is survey.lines:
                    tables.append((traffic - len(tables) / 2, terrain, outline))
                if len(tables) == _TABLES_COMPARED:
                    break
        if tables:
            return max(tables, key=lambda table: table[0])[1:]
    where = f"at the centre {_spelt(centre)}" if centre else "anywhere"
    raise InputError(f"no street or path that people can use crosses a table {where}.")


def _town(survey: Survey, cut: _Cut, built: _Builder) -> tuple[Terrain, Any]:
    centred = bool(cut.centre)
    whole = (
        quarter_of(survey, cut.quarter, centred) if cut.quarter else built_up_area(survey, centred)
    )
    outline = affordable(survey, whole, centred)
    notes = []
    if outline is not whole:
        share = outline.area / whole.area
        notes.append(f"Too large to take whole: this is {share:.0%} of it. A centre moves it.")
    terrain = built(outline, _MAPPED_TOWN)
    if terrain.streets and terrain.streets.sidewalks and not _has_way_off(terrain):
        # Drawn in to the outermost sidewalk nodes, the edge is sure to cut the paving.
        xy = terrain.streets.on_foot.xy + outline.bounds[:2]
        outline = shapely.box(*xy.min(axis=0) - 0.1, *xy.max(axis=0) + 0.1)
        terrain = built(outline, _MAPPED_TOWN)
    if not _has_way_off(terrain):
        raise InputError("it has too little ground to walk on.")
    return replace(terrain, notes=(*notes, *terrain.notes)), outline


def _built(
    survey: Survey, keep_left: bool, outline: Any, scale: Scale, report: Report = silent
) -> Terrain:
    plan, mended = survey.plan(outline, keep_left)
    if shapely.get_num_coordinates([place.shape for place in plan.places]).sum() > MOST_VERTICES:
        raise InputError(f"it has over {MOST_VERTICES:,} vertices. Export a smaller area.")
    if scale is _MAPPED_TOWN:
        mended["streets carried on to the edge"] = run_on(plan, reach=100.0)
    terrain, added = build(plan, scale, outline.bounds[:2], report)
    return replace(terrain, notes=notes_of(mended + added))


def _has_way_off(terrain: Terrain) -> bool:
    roles = terrain.streets.sidewalks.nodes(data="role") if terrain.streets else ()
    return {"edge", "errand"} <= {role for _, role in roles}


def _spelt(centre: Point) -> str:
    return f"{centre[0]:.5f}, {centre[1]:.5f}"
