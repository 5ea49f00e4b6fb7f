"""Sorts what a map holds into streets, paths and places, and mends what is broken."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import reduce
from typing import Any

import numpy as np
import shapely

from ..basics.arrays import Floats, Point
from ..space.terrain import Feature
from . import tags as meaning
from .osm import Element, Extract
from .plan import SURROUNDS, Path, Plan, Street, joined, least_width, polygons, tree
from .tags import Tags

_LONGEST_ARCH = 60.0


class Survey:
    """A whole map, from which plans are cut. The world is flat, so only its ground level stays."""

    def __init__(self, extract: Extract) -> None:
        self.streets: list[Street] = []
        self.paths: list[Path] = []
        self.places: list[Feature] = []
        self.crossings: list[Point] = []
        self._remarks: dict[str, list[Any]] = defaultdict(list)
        self._coast: list[Any] = []
        self._votes_for_left = 0
        for tags, lines in extract.multipolygons:
            self._add_area({**tags, "area": "yes"}, lines)
        for way in extract.ways:
            self._add_area(*way, is_way=True)
            if way.tags.get("natural") == "coastline":
                self._coast += map(shapely.linestrings, _runs(way.lines[0]))
        self.buildings = shapely.STRtree([p.shape for p in self.places if p.kind == "building"])
        ways = [w for w in extract.ways if "highway" in w.tags and w.tags.get("area") != "yes"]
        at_grade = [w for w in ways if meaning.is_street(w.tags) and not _is_raised_or_sunk(w.tags)]
        self._at_grade = shapely.STRtree(
            [shapely.linestrings(run) for way in at_grade for run in _runs(way.lines[0])]
        )
        for way in ways:
            self._add_way(way)
        for node in extract.nodes:
            self._add_node(node)
        self.lines = [way.line for way in self.streets] + [way.line for way in self.paths]

    def plan(self, outline: Any) -> tuple[Plan, Counter[str]]:
        """The part in and round `outline`, and a tally of what was mended or left out there."""
        near = outline.buffer(SURROUNDS, join_style="mitre")
        plan = Plan(outline, keep_left=self._votes_for_left > 0)
        plan.streets = [s._replace(line=part) for s, part in _within(self.streets, near)]
        plan.paths = [p._replace(line=part) for p, part in _within(self.paths, near)]
        touching = shapely.intersects(near, [place.shape for place in self.places])
        plan.places = [place for place, kept in zip(self.places, touching, strict=True) if kept]
        plan.crossings = self.crossings
        plan.places += [Feature("water", sea, solid=True) for sea in self._seas(outline)]
        counts = {what: shapely.intersects(outline, at).sum() for what, at in self._remarks.items()}
        return plan, +Counter({what: int(count) for what, count in counts.items()})

    def _seas(self, outline: Any) -> list[Any]:
        """The parts of the outline on the right of a coastline, unless they are built on."""
        coasts = shapely.line_merge(shapely.MultiLineString(self._coast), directed=True)
        coasts = shapely.get_parts(coasts & outline.buffer(1, join_style="mitre"))
        coasts = coasts[shapely.length(coasts) > 0]
        ends = shapely.get_parts(shapely.boundary(coasts))
        cuts = [*coasts, *shapely.shortest_line(ends, outline.buffer(1).exterior), outline.exterior]
        faces = polygons(shapely.polygonize([shapely.union_all(cuts)]))
        wet, dry = (
            shapely.union_all(shapely.buffer(coasts, side, single_sided=True)) for side in (-1, 1)
        )
        return [
            face
            for face in faces
            if (face & wet).area > 4 * (face & dry).area
            and len(self.buildings.query(face, "contains")) <= face.area / 10_000
        ]

    def _add_area(self, tags: Tags, lines: list[Floats], is_way: bool = False) -> None:
        kind = meaning.area_kind(tags)
        known = [line[~np.isnan(line[:, 0])] for line in lines]
        clipped = sum(map(len, known)) < sum(map(len, lines))
        if not kind or meaning.is_hidden(tags) or (clipped and kind == "water"):
            return
        if not is_way:
            members = [shapely.linestrings(line) for line in known if len(line) > 1]
            rings = shapely.get_parts(shapely.line_merge(shapely.MultiLineString(members)))
            known = [shapely.get_coordinates(ring) for ring in rings]
        shapes = [shapely.polygons(np.vstack([xy, xy[:1]])) for xy in known if len(xy) > 2]
        broken = not all(shape.is_valid for shape in shapes)
        if broken:
            shapes = [joined(shapely.make_valid(shape, method="structure")) for shape in shapes]
        if not shapes or (shape := reduce(shapely.symmetric_difference, shapes)).area < 0.5:
            return
        if broken or clipped:
            self._remarks["broken or clipped outlines mended"].append(shape)
        solid = kind in ("building", "water", "fountain")
        self.places += [
            Feature(kind, part, solid, kind == "building", tags.get("name", ""))
            for part in (polygons(shape) if len(shapes) > 1 or broken else [shape])
        ]

    def _add_way(self, way: Element) -> None:
        tags, (xy,) = way
        is_street = meaning.is_street(tags)
        for run in _runs(xy[::-1] if meaning.direction(tags) < 0 else xy):
            line = shapely.linestrings(run)
            if tags["highway"].startswith("motorway"):
                self._remarks["motorways left out"].append(line)
            elif not (is_street or meaning.path_width(tags)):
                continue
            elif meaning.is_hidden(tags) or self._is_tunnel(tags, line):
                self._remarks["tunnels and indoor ways left out"].append(line)
            elif _is_raised_or_sunk(tags) and self._passes_a_street(run):
                self._remarks["flyovers and underpasses left out"].append(line)
            else:
                if np.isnan(xy).any():
                    self._remarks["clipped ways kept as far as they go"].append(line)
                if is_street:
                    self._add_street(tags, run)
                else:
                    self._add_path(tags, line)

    def _is_tunnel(self, tags: Tags, line: Any) -> bool:
        """Short tunnels through a building, with nothing to say they are below it, are arches."""
        if not meaning.is_set(tags, "tunnel") or tags["tunnel"] == "building_passage":
            return False
        return line.length > _LONGEST_ARCH or not self.buildings.query(line, "intersects").size

    def _passes_a_street(self, xy: Floats) -> bool:
        """Whether a line crosses a street at ground level where the two share no node."""
        line = shapely.linestrings(xy)
        met = line & self._at_grade.geometries[self._at_grade.query(line, "crosses")]
        return not shapely.covers(shapely.multipoints(xy), met).all()

    def _add_street(self, tags: Tags, xy: Floats) -> None:
        line, one_way = shapely.linestrings(xy), bool(meaning.direction(tags))
        free = 2 * self._gap_to_buildings(line)
        if 0 < free < least_width(one_way) + 0.6:
            self._remarks["streets too narrow for cars, kept as paths"].append(line)
            self.paths.append(Path(line, free))
            return
        width = max(min(meaning.street_width(tags), free - 3), least_width(one_way))
        parking, name = meaning.has_parking(tags), tags.get("name", "")
        self.streets.append(Street(line, round(width, 1), one_way, parking, name))
        if "driving_side" in tags:
            self._votes_for_left += 1 if tags["driving_side"] == "left" else -1
        if tags.get("junction") == "roundabout" and len(xy) > 2:
            clockwise = not shapely.linearrings(np.vstack([xy, xy[:1]])).is_ccw
            self._votes_for_left += 1 if clockwise else -1

    def _gap_to_buildings(self, line: Any) -> float:
        """How far most of a line is from the nearest building, up to 10 m."""
        probes = shapely.line_interpolate_point(line, np.linspace(0.05, 0.95, 9), normalized=True)
        gaps = np.full(len(probes), 10.0)
        (near, _), found = self.buildings.query_nearest(probes, 10.0, return_distance=True)
        gaps[near] = found
        return float(np.median(gaps))

    def _add_path(self, tags: Tags, line: Any) -> None:
        passage = meaning.is_set(tags, "tunnel") or meaning.is_set(tags, "covered")
        self.paths.append(Path(line, meaning.path_width(tags), passage))
        if passage and self.buildings.query(line, "intersects").size:
            self._remarks["passages cut through buildings"].append(line)

    def _add_node(self, node: Element) -> None:
        x, y = node.lines[0][0].tolist()
        if np.isnan(x):
            return
        if node.tags.get("highway") == "crossing" and node.tags.get("crossing") != "no":
            self.crossings.append((x, y))
        elif node.tags.get("natural") == "tree":
            self.places.append(tree(x, y, 2.2))
        elif node.tags.get("amenity") == "fountain":
            basin = shapely.Point(x, y).buffer(1.5, quad_segs=4)
            self.places.append(Feature("fountain", basin, True, name=node.tags.get("name", "")))


def _is_raised_or_sunk(tags: Tags) -> bool:
    on_a_layer = meaning.number(tags, "layer") != 0
    return on_a_layer or meaning.is_set(tags, "bridge") or tags.get("tunnel") == "yes"


def _runs(xy: Floats) -> Iterator[Floats]:
    """The lines between a way's missing nodes."""
    for index, piece in enumerate(np.split(xy, np.flatnonzero(np.isnan(xy[:, 0])))):
        run = piece[1:] if index else piece
        run = run[np.abs(np.diff(run, axis=0, prepend=np.inf)).max(axis=1) > 0.01]
        if len(run) > 1:
            yield run


def _within(ways: Sequence[Any], box: Any) -> Iterator[tuple[Any, Any]]:
    """Each way with each part of its line that is in the box."""
    lines = np.array([way.line for way in ways], object)
    parts, index = shapely.get_parts(shapely.clip_by_rect(lines, *box.bounds), return_index=True)
    return ((ways[i], part) for i, part in zip(index, parts, strict=True) if part.length)
