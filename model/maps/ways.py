"""A map's streets and paths at ground level, as far as the public may use them."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
import shapely

from ..basics.arrays import Floats, Point
from . import tags as meaning
from .osm import Element, Extract
from .outlines import runs
from .plan import Path, Street, least_width
from .remarks import Remarks
from .stretches import distances, interpolated
from .tags import Tags

_LONGEST_ARCH = 60.0
_CLEAR_OF_A_BARRIER = 3.0
_SCENERY = {"barrier": "fences, walls and hedges", "railway": "railways and their platforms"}


class Ways:
    """The `streets`, `paths` and `crossings` of a whole map.

    Nothing is to be added that takes cars over `no_cars` or people over `no_people`. `clockwise`
    says of each piece of a roundabout whether it runs that way.
    """

    def __init__(self, extract: Extract, buildings: Any, remarks: Remarks) -> None:
        self.streets: list[Street] = []
        self.paths: list[Path] = []
        self.crossings: list[Point] = []
        self.no_cars: list[Any] = []
        self.no_people: list[Any] = []
        self.clockwise: list[bool] = []
        self._buildings, self._remarks = buildings, remarks
        self._barriers: dict[Point, Tags] = {}
        for way in extract.ways:
            self._add_scenery(way)
        for node in extract.nodes:
            self._add_node(node)
        pieces = [piece for way in extract.ways for piece in self._above_ground(way)]
        roads = [(tags, xy) for tags, xy in pieces if meaning.is_road(tags)]
        self._roads = shapely.STRtree([shapely.linestrings(xy) for _, xy in roads])
        self._ranks = [meaning.height_rank(tags) for tags, _ in roads]
        self._meetings = Counter(point for _, xy in roads for point in map(tuple, xy.tolist()))
        for tags, xy in pieces:
            if self._passes_a_street(tags, xy):
                remarks.add("flyovers and underpasses left out", shapely.linestrings(xy))
            elif meaning.is_road(tags):
                self._add_road(tags, xy)
            else:
                self._add_path(tags, xy)

    def _add_scenery(self, way: Element) -> None:
        """A fence or the like stops only the ways that share a node with it."""
        tags, key = way.tags, "barrier" if meaning.is_set(way.tags, "barrier") else "railway"
        if key not in tags or "highway" in tags or tags[key] == "kerb":
            return
        for xy in runs(way.lines[0]):
            self._remarks.add(f"{_SCENERY[key]} not drawn", shapely.linestrings(xy))
            if key == "barrier":
                barrier = {
                    k: v for k, v in tags.items() if k != "access" or not meaning.area_kind(tags)
                }
                self._barriers.update(dict.fromkeys(map(tuple, xy.tolist()), barrier))
                if not meaning.lets_people_by(barrier):
                    self.no_people.append(shapely.linestrings(xy))

    def _add_node(self, node: Element) -> None:
        tags, (x, y) = node.tags, node.lines[0][0].tolist()
        if np.isnan(x):
            return
        if "barrier" in tags:
            self._barriers[x, y] = tags
        elif "entrance" in tags:
            self._barriers.pop((x, y), None)
        if tags.get("highway") == "crossing" and tags.get("crossing") != "no":
            self.crossings.append((x, y))
        elif tags.get("highway") == "traffic_signals":
            self._remarks.add("traffic lights left out", shapely.Point(x, y))

    def _above_ground(self, way: Element) -> Iterator[tuple[Tags, Floats]]:
        """The parts of a highway that can be played on. The others are remarked on."""
        tags, xy = way.tags, way.lines[0]
        is_area = tags.get("area") == "yes"
        if "highway" not in tags or (is_area and meaning.area_kind(tags)):
            return
        for run in runs(xy):
            line = shapely.linestrings(run)
            if tags["highway"].startswith("motorway"):
                self._remarks.add("motorways left out", line)
            elif meaning.is_hidden(tags) or self._is_tunnel(tags, line):
                self._remarks.add("tunnels and indoor ways left out", line)
            elif is_area or not meaning.path_width(tags):
                self._remarks.add("ways of other kinds, such as roadworks, left out", line)
            else:
                if np.isnan(xy).any():
                    self._remarks.add("clipped ways kept as far as they go", line)
                yield tags, run

    def _is_tunnel(self, tags: Tags, line: Any) -> bool:
        """Short tunnels through a building, with nothing to say they are below it, are arches."""
        if not meaning.is_set(tags, "tunnel") or tags["tunnel"] == "building_passage":
            return False
        return line.length > _LONGEST_ARCH or not self._buildings.query(line, "intersects").size

    def _passes_a_street(self, tags: Tags, xy: Floats) -> bool:
        """Whether a way crosses a street that is nearer the ground, where they share no node."""
        if not any(rank := meaning.height_rank(tags)):
            return False
        line = shapely.linestrings(xy)
        crossed = [i for i in self._roads.query(line, "crosses") if self._ranks[i] < rank]
        met = line & self._roads.geometries[crossed]
        return not shapely.covers(shapely.multipoints(xy), met).all()

    def _add_road(self, tags: Tags, xy: Floats) -> None:
        forward, backward = meaning.car_directions(tags)
        line, one_way = shapely.linestrings(xy), forward != backward
        if not (forward or backward):
            self._remarks.add("streets that the map closes to cars", line)
            self.no_cars.append(line)
            self._add_path(tags, xy)
            return
        free = 2 * self._gap_to_buildings(line)
        if 0 < free < least_width(one_way) + 0.6:
            self._remarks.add("streets too narrow for cars, kept as paths", line)
            self._add_path(tags, xy, free)
            return
        width = max(min(meaning.street_width(tags, one_way), free - 3), least_width(one_way))
        sidewalks = meaning.lets_people_by(
            {**tags, "foot": tags.get("foot", "").replace("use_sidepath", "yes")}
        )
        street = Street(
            line,
            round(width, 1),
            one_way,
            meaning.has_parking(tags) and sidewalks,
            tags.get("name", ""),
            sidewalks,
            tags.get("driving_side", ""),
        )
        if "lanes" not in tags and "width" not in tags:
            self._remarks.add("streets given a guessed width", line)
        if not sidewalks:
            self._remarks.add("streets closed to people, with only their mapped sidewalks", line)
        if street.driving_side:
            self._remarks.add("streets with a driving side of their own", line)
        xy = xy if forward else xy[::-1]
        if tags.get("junction") == "roundabout" and len(xy) > 3:
            self.clockwise.append(not shapely.linearrings(np.vstack([xy, xy[:1]])).is_ccw)
        stops = self._stops(xy, meaning.lets_cars_by, "barriers that stop cars")
        for piece, is_open in self._cut(xy, stops, width):
            if is_open:
                self.streets.append(street._replace(line=shapely.linestrings(piece)))
            else:
                self.no_cars.append(shapely.linestrings(piece))
                self._add_path(tags, piece, width)

    def _gap_to_buildings(self, line: Any) -> float:
        """How far most of a line is from the nearest building, up to 10 m."""
        probes = shapely.line_interpolate_point(line, np.linspace(0.05, 0.95, 9), normalized=True)
        gaps = np.full(len(probes), 10.0)
        (near, _), found = self._buildings.query_nearest(probes, 10.0, return_distance=True)
        gaps[near] = found
        return float(np.median(gaps))

    def _add_path(self, tags: Tags, xy: Floats, width: float = 0.0) -> None:
        line, width = shapely.linestrings(xy), width or meaning.path_width(tags)
        if not meaning.lets_people_by(tags):
            self._remarks.add("paths and squares closed to the public left out", line)
            self.no_people.append(line)
            return
        passage = meaning.is_set(tags, "tunnel") or meaning.is_set(tags, "covered")
        if passage and self._buildings.query(line, "intersects").size:
            self._remarks.add("passages cut through buildings", line)
        stops = self._stops(xy, meaning.lets_people_by, "barriers that stop people")
        for piece, is_open in self._cut(xy, stops, width):
            if is_open:
                self.paths.append(Path(shapely.linestrings(piece), width, passage))
            else:
                self.no_people.append(shapely.linestrings(piece).buffer(width / 2, quad_segs=1))

    def _stops(self, xy: Floats, passable: Any, remark: str) -> list[int]:
        """Which points of a way have a barrier that is not `passable`."""
        barriers = map(self._barriers.get, map(tuple, xy.tolist()))
        stops = [index for index, tags in enumerate(barriers) if tags and not passable(tags)]
        for index in stops:
            self._remarks.add(remark, shapely.points(xy[index]))
        return stops

    def _cut(self, xy: Floats, stops: list[int], width: float) -> Iterator[tuple[Floats, bool]]:
        """A way in pieces, each with whether it is clear of the stops. No junction is cut out."""
        if not stops:
            yield xy, True
            return
        along, reach = distances(xy), width / 2 + _CLEAR_OF_A_BARRIER
        limits = along[[self._meetings[point] > 1 for point in map(tuple, xy.tolist())]]
        marks = [0.0]
        for at in along[stops]:
            start = limits[limits < at].max(initial=max(at - reach, 0))
            end = limits[limits > at].min(initial=min(at + reach, along[-1]))
            marks += [max(start, marks[-1]), end]
        for index, (start, end) in enumerate(pairwise([*marks, along[-1]])):
            if end - start > 0.05:
                between = along[(along > start + 0.01) & (along < end - 0.01)]
                yield interpolated(np.r_[start, between, end], along, xy), index % 2 == 0
