"""Reads an OpenStreetMap file into tagged lines and points, in metres."""

import bz2
import gzip
import zlib
from array import array
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from sys import intern
from typing import Any, NamedTuple

import numpy as np
import osmium
from osmium.filter import IdFilter, KeyFilter
from pyproj import Proj

from ..basics.arrays import Floats, Point
from ..basics.errors import InputError
from ..basics.limits import MOST_MAP_BYTES, MOST_SPAN
from .tags import KEYS, SUBJECTS, Tags

MOST_MAP_NODES = 25_000_000
TOO_MUCH = "Export one town, not a region."

_FORMATS = {
    ".osm": "osm",
    ".xml": "osm",
    ".pbf": "pbf",
    ".osm.bz2": "osm.bz2",
    ".osm.gz": "osm.gz",
}
_UNPACKERS: dict[str, Any] = {"osm": open, "osm.bz2": bz2.open, "osm.gz": gzip.open}
_DAMAGE = (
    *(RuntimeError, ValueError, IndexError, osmium.InvalidLocationError),
    *(OSError, EOFError, zlib.error),
)


class Element(NamedTuple):
    """A node (one line of one point), a way (one line) or a multipolygon (a line a member).

    A point that the file does not hold is NaN, and so is a member that it does not hold.
    """

    tags: Tags
    lines: list[Floats]


@dataclass
class Extract:
    """What a file holds, in a projection of its own."""

    projection: Proj
    nodes: list[Element]
    ways: list[Element]
    multipolygons: list[Element]


def format_of(path: Path) -> str:
    """The format that a file's name stands for, in any letter case."""
    for suffix, name in _FORMATS.items():
        if path.name.lower().endswith(suffix):
            return name
    raise InputError("its name should end in .osm, .osm.pbf, .osm.bz2 or .osm.gz.")


def read_osm(path: Path, centre: Point | None) -> Extract:
    """Read a file in any order and with any ids, projected about `centre` or its own middle."""
    file = osmium.io.File(str(path.resolve()), format_of(path))
    try:
        _measure(path)
        return _extract(file, centre)
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(
            f"it is damaged, or not OpenStreetMap data ({str(error)[:120]})."
        ) from None


def _measure(path: Path) -> None:
    """Refuse XML that is past the limits, in a small part of the time that parsing it takes."""
    if (unpack := _UNPACKERS.get(format_of(path))) is None:
        return
    size = nodes = 0
    with unpack(path, "rb") as xml:
        while block := xml.read(2**22):
            size, nodes = size + len(block), nodes + block.count(b"<node")
            _within_limit(nodes)
            if size > MOST_MAP_BYTES:
                raise InputError(f"it unpacks to over {MOST_MAP_BYTES // 2**20:,} MB. {TOO_MUCH}")


def _extract(file: Any, centre: Point | None) -> Extract:
    nodes = _Nodes()
    tagged_nodes = nodes.read(file)
    members = [
        (_tags(relation), [member.ref for member in relation.members if member.type == "w"])
        for relation in _each(file, osmium.osm.RELATION, KeyFilter(*SUBJECTS))
        if relation.tags.get("type") == "multipolygon"
    ]
    tagged_ways = [
        (_tags(way), nodes.note(way)) for way in _each(file, osmium.osm.WAY, KeyFilter(*SUBJECTS))
    ]
    wanted = {ref for _, refs in members for ref in refs}
    only = [IdFilter(wanted)] if all(ref >= 0 for ref in wanted) else []
    rings = {w.id: nodes.note(w) for w in _each(file, osmium.osm.WAY, *only) if w.id in wanted}
    if not tagged_ways and not rings:
        raise InputError("it holds no streets or buildings.")

    latitude, longitude = centre or nodes.middle()
    projection = Proj(proj="aeqd", lat_0=latitude, lon_0=longitude, ellps="WGS84")
    xy, missing = nodes.located(projection), np.full((1, 2), np.nan)
    return Extract(
        projection,
        [Element(tags, [xy[span]]) for tags, span in tagged_nodes],
        [Element(tags, [xy[span]]) for tags, span in tagged_ways],
        [
            Element(tags, [xy[rings[ref]] if ref in rings else missing for ref in refs])
            for tags, refs in members
        ],
    )


class _Nodes:
    """Where every node is, and the references to them, in flat arrays."""

    def __init__(self) -> None:
        self._ids, self._places, self._refs = array("q"), array("i"), array("q")

    def read(self, file: Any) -> list[tuple[Tags, slice]]:
        """Learn the nodes' places. Returns those that are something in themselves."""
        for node in _each(file, osmium.osm.NODE):
            self._place(node.id, node.location)
        marked = _each(file, osmium.osm.NODE, KeyFilter("highway", "natural", "amenity"))
        return [(_tags(node), self._refer([node.id])) for node in marked]

    def note(self, way: Any) -> slice:
        """Where a way's points will be in `located`. Some files put the places on the ways."""
        nodes = list(way.nodes)
        if nodes and nodes[0].location.valid():
            for node in nodes:
                self._place(node.ref, node.location)
        return self._refer([node.ref for node in nodes])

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
        if not self._ids:
            raise InputError("it holds ways but not their nodes. Export it with the nodes.")
        return np.frombuffer(self._places, np.int32).reshape(-1, 2) / 1e7

    def _place(self, node: int, location: Any) -> None:
        if location.valid():
            self._ids.append(node)
            self._places.extend((location.x, location.y))
            _within_limit(len(self._ids))

    def _refer(self, nodes: list[int]) -> slice:
        self._refs.extend(nodes)
        _within_limit(len(self._refs) // 2)
        return slice(len(self._refs) - len(nodes), len(self._refs))


def _within_limit(nodes: int) -> None:
    if nodes > MOST_MAP_NODES:
        raise InputError(f"it has over {MOST_MAP_NODES:,} nodes. {TOO_MUCH}")


def _each(file: Any, entities: Any, *filters: Any) -> Iterator[Any]:
    processor = osmium.FileProcessor(file, entities)
    for each in filters:
        processor.with_filter(each)
    return iter(processor)


def _tags(element: Any) -> Tags:
    return {
        intern(key): value if key == "name" else intern(value.strip().lower())
        for key, value in element.tags
        if key in KEYS
    }
