"""Reads an OpenStreetMap file into tagged lines and points, in metres."""

import bz2
import gzip
import zlib
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from sys import intern
from typing import Any, NamedTuple
from xml.parsers.expat import ExpatError

import numpy as np
import osmium
from osmium.filter import IdFilter, KeyFilter
from pyproj import Proj

from ..basics.arrays import Floats, Point
from ..basics.errors import InputError
from ..basics.limits import MOST_MAP_BYTES, MOST_SPAN
from .osm_xml import Findings, scan
from .tags import KEYS, NODE_SUBJECTS, SUBJECTS, Tags

MOST_MAP_NODES = 25_000_000
TOO_MUCH = "Export one town, not a region."

_EXPORT_AGAIN = "From Overpass, ask for [out:xml] and end the query with (._;>;);out;"
_FORMATS = {
    ".osm": "osm",
    ".xml": "osm",
    ".pbf": "pbf",
    ".osm.bz2": "osm.bz2",
    ".osm.gz": "osm.gz",
}
_UNPACKERS: dict[str, Any] = {"osm": open, "osm.bz2": bz2.open, "osm.gz": gzip.open}
_ENTITIES = {"node": osmium.osm.NODE, "way": osmium.osm.WAY, "relation": osmium.osm.RELATION}
_DAMAGE = (
    *(RuntimeError, ValueError, LookupError, OverflowError, osmium.InvalidLocationError),
    *(OSError, EOFError, zlib.error, ExpatError),
)


class Element(NamedTuple):
    """A node (one line of one point), a way (one line) or a multipolygon (a line a member).

    A point that the file does not hold is NaN, and so is a member that it does not hold. `holes`
    are a multipolygon's inner members.
    """

    tags: Tags
    lines: list[Floats]
    holes: tuple[Floats, ...] = ()


@dataclass
class Extract:
    """What a file holds, in a projection of its own. `notes` are about the file as a whole."""

    projection: Proj
    nodes: list[Element]
    ways: list[Element]
    multipolygons: list[Element]
    notes: list[str]


def format_of(path: Path) -> str:
    """The format that a file's name stands for, in any letter case."""
    for suffix, name in _FORMATS.items():
        if path.name.lower().endswith(suffix):
            return name
    raise InputError("its name should end in .osm, .osm.pbf, .osm.bz2 or .osm.gz.")


def read_osm(path: Path, centre: Point | None) -> Extract:
    """Read a file in any order and with any ids, projected about `centre` or its own middle."""
    try:
        return _extract(_File(path.resolve(), format_of(path)), centre)
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(
            f"it is damaged, or not OpenStreetMap data ({str(error)[:120]})."
        ) from None


class _File:
    """A map as osmium reads it, less whatever is marked as deleted."""

    def __init__(self, path: Path, form: str) -> None:
        xml = _unpacked(path, form) if form in _UNPACKERS else None
        self.found = Findings() if xml is None else scan(xml)
        # On Windows, osmium cannot be relied on to open a name with accents.
        if str(path).isascii() and not self.found.edits:
            self._source: Any = osmium.io.File(str(path), form)
        else:
            self._content = path.read_bytes() if xml is None else self.found.edited(xml)
            self._source = osmium.io.FileBuffer(self._content, form[:3])

    def each(self, kind: str, *filters: Any) -> Iterator[Any]:
        processor = osmium.FileProcessor(self._source, _ENTITIES[kind])
        for each in filters:
            processor.with_filter(each)
        if not (deleted := self.found.deleted):
            return iter(processor)
        return (element for element in processor if (kind, element.id) not in deleted)

    def refusal(self, why: str) -> InputError:
        """An error for a file with too little in it. The server's own word comes first."""
        if self.found.failure:
            return InputError(f"the download failed ({self.found.failure}). Export a smaller area.")
        return InputError(f"{why} {_EXPORT_AGAIN}")


def _unpacked(path: Path, form: str) -> bytes:
    """The XML. Past the limits it is refused, in a small part of the time that parsing takes."""
    size = nodes = 0
    with _UNPACKERS[form](path, "rb") as xml:
        while block := xml.read(2**22):
            if not size and block.lstrip().startswith(b"{"):
                raise InputError(f"it is JSON, not XML. {_EXPORT_AGAIN}")
            size, nodes = size + len(block), nodes + block.count(b"<node")
            _within_limit(nodes)
            if size > MOST_MAP_BYTES:
                raise InputError(f"it unpacks to over {MOST_MAP_BYTES // 2**20:,} MB. {TOO_MUCH}")
        xml.seek(0)
        return bytes(xml.read())


def _extract(file: _File, centre: Point | None) -> Extract:
    """Of elements that share an id, as in joined downloads, the last with tags is taken."""
    nodes = _Nodes()
    for node in file.each("node"):
        nodes.place(node.id, node.location)
    marked = {
        node.id: (_tags(node), nodes.refer([node.id]))
        for node in file.each("node", KeyFilter(*NODE_SUBJECTS))
    }
    areas = {
        each.id: (_tags(each), [(m.ref, m.role == "inner") for m in each.members if m.type == "w"])
        for each in file.each("relation", KeyFilter(*SUBJECTS))
        if each.tags.get("type") == "multipolygon"
    }
    ways = {w.id: (_tags(w), nodes.note(w.nodes)) for w in file.each("way", KeyFilter(*SUBJECTS))}
    wanted = {ref for _, members in areas.values() for ref, _ in members}
    only = [IdFilter(wanted)] if all(ref >= 0 for ref in wanted) else []
    rings = {ref: nodes.note_points(points) for ref, points in file.found.members.items()}
    rings |= {way.id: nodes.note(way.nodes) for way in file.each("way", *only) if way.id in wanted}
    if not ways and not rings:
        raise file.refusal("it holds no streets or buildings.")
    if not nodes:
        raise file.refusal("it holds ways but not their nodes.")

    latitude, longitude = centre or nodes.middle()
    projection = Proj(proj="aeqd", lat_0=latitude, lon_0=longitude, ellps="WGS84")
    xy, missing = nodes.located(projection), np.full((1, 2), np.nan)

    def lines(members: list[tuple[int, bool]], inner: bool) -> list[Floats]:
        refs = dict.fromkeys(ref for ref, is_inner in members if is_inner == inner)
        return [xy[rings[ref]] if ref in rings else missing for ref in refs]

    notes = []
    if file.found.failure:
        notes.append(f"The map is partial: the server stopped early ({file.found.failure}).")
    if file.found.deleted:
        notes.append(f"Elements marked as deleted, left out: {len(file.found.deleted):,}.")
    if lost := sum(np.isnan(xy[span]).all() for _, span in ways.values()):
        notes.append(f"Ways with none of their nodes in the file, left out: {lost:,}.")
    return Extract(
        projection,
        [Element(tags, [xy[span]]) for tags, span in marked.values()],
        [Element(tags, [xy[span]]) for tags, span in ways.values()],
        [Element(tags, lines(of, False), tuple(lines(of, True))) for tags, of in areas.values()],
        notes,
    )


class _Nodes:
    """Where every node is, and the references to them, in flat arrays."""

    def __init__(self) -> None:
        self._ids, self._places, self._refs = array("q"), array("i"), array("q")
        self._spare = count(-(2**62))  # ids for points that are written out in place of a node

    def __len__(self) -> int:
        return len(self._ids)

    def place(self, node: int, location: Any) -> int:
        """Learn where a node is, and return it."""
        if location.valid():
            self._ids.append(node)
            self._places.extend((location.x, location.y))
            _within_limit(len(self._ids))
        return node

    def refer(self, nodes: list[int]) -> slice:
        """Where the nodes' points will be in `located`."""
        self._refs.extend(nodes)
        _within_limit(len(self._refs) // 2)
        return slice(len(self._refs) - len(nodes), len(self._refs))

    def note(self, nodes: Iterable[Any]) -> slice:
        """Refer to a way's nodes. Some files put the places on the ways, with or without ids."""
        return self.refer([self.place(n.ref or next(self._spare), n.location) for n in nodes])

    def note_points(self, points: list[Point | None]) -> slice:
        """Refer to longitudes and latitudes."""
        locations = (osmium.osm.Location(*point or ()) for point in points)
        return self.refer([self.place(next(self._spare), location) for location in locations])

    def middle(self) -> Point:
        """The median latitude and longitude."""
        longitude, latitude = np.quantile(self._degrees(), 0.5, axis=0, method="lower").tolist()
        return latitude, longitude

    def located(self, projection: Proj) -> Floats:
        """The point of each reference; NaN if its node is missing or a stray from far away."""
        ids, refs = np.frombuffer(self._ids, np.int64), np.frombuffer(self._refs, np.int64)
        degrees, order = self._degrees(), np.argsort(ids, kind="stable")
        rows = order[np.searchsorted(ids, refs, "right", order) - 1]
        xy = np.column_stack(projection(*degrees[rows].T))
        xy[(ids[rows] != refs) | ~(np.abs(xy).max(axis=1) < MOST_SPAN)] = np.nan
        return xy

    def _degrees(self) -> Floats:
        return np.frombuffer(self._places, np.int32).reshape(-1, 2) / 1e7


def _within_limit(nodes: int) -> None:
    if nodes > MOST_MAP_NODES:
        raise InputError(f"it has over {MOST_MAP_NODES:,} nodes. {TOO_MUCH}")


def _tags(element: Any) -> Tags:
    return {
        intern(key): value if key == "name" else intern(value.strip().lower())
        for key, value in element.tags
        if key in KEYS
    }
