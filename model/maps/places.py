"""What stands or lies on a map's ground: buildings, water, squares and scenery."""

from typing import Any

import numpy as np
import shapely

from ..space.terrain import Feature
from . import tags as meaning
from .osm import Element, Extract
from .outlines import known_points, outline_of, runs
from .plan import polygons, tree
from .remarks import Remarks

_SOLID = ("building", "water", "fountain")


class Places:
    """The `features` of a whole map, and an index of its `buildings`."""

    def __init__(self, extract: Extract, remarks: Remarks) -> None:
        self.features: list[Feature] = []
        self._remarks = remarks
        self._coast: list[Any] = []
        self._drawn: set[tuple[str, bytes]] = set()
        areas = [each._replace(tags={**each.tags, "area": "yes"}) for each in extract.multipolygons]
        kinds = [(meaning.area_kind(each.tags), each) for each in areas + extract.ways]
        for kind, area in kinds:
            if kind and kind != "water":
                self._add_area(kind, area)
        self.buildings = self._index("building")
        for kind, area in kinds:
            if kind == "water":
                self._add_area(kind, area)
        self._waters = self._index("water")
        for kind, way in kinds[len(areas) :]:
            if way.tags.get("natural") == "coastline":
                self._coast += map(shapely.linestrings, runs(way.lines[0]))
            elif meaning.river_width(way.tags) and not kind:
                self._add_river(way)
        for node in extract.nodes:
            self._add_node(node)

    def seas(self, outline: Any) -> list[Feature]:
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
            Feature("water", face, solid=True)
            for face in faces
            if (face & wet).area > 4 * (face & dry).area and not self._is_built_on(face)
        ]

    def shores(self, outline: Any) -> int:
        """How many pieces of coastline cross the outline."""
        return int(shapely.intersects(outline, np.array(self._coast, object)).sum())

    def _index(self, kind: str) -> Any:
        return shapely.STRtree([each.shape for each in self.features if each.kind == kind])

    def _is_built_on(self, water: Any, boathouses: int = 0) -> bool:
        return bool(len(self.buildings.query(water, "contains")) > water.area / 10_000 + boathouses)

    def _add_area(self, kind: str, area: Element) -> None:
        tags, (shape, mended, guessed) = area.tags, outline_of(area)
        if meaning.is_hidden(tags):
            self._remarks.add("areas under or over the ground left out", shape)
        elif kind == "building" and meaning.is_open_below(tags):
            self._remarks.add("roofs and raised buildings left open", shape)
        elif kind == "public" and not meaning.lets_people_by(tags):
            self._remarks.add("paths and squares closed to the public left out", shape)
        elif shape.area < 0.5 or (guessed and kind == "water" and self._is_built_on(shape, 1)):
            what = "lakes and rivers" if kind == "water" else "outlines"
            self._remarks.add(
                f"{what} too small or incomplete to mend, left out", known_points(area)
            )
        else:
            if mended:
                self._remarks.add("broken or clipped outlines mended", shape)
            for part in polygons(shape):
                self._add_once(
                    Feature(kind, part, kind in _SOLID, kind == "building", tags.get("name", ""))
                )

    def _add_once(self, feature: Feature) -> None:
        """Maps repeat an area by mistake, or by tagging both a multipolygon and its outer ring."""
        rim = np.unique(shapely.get_coordinates(feature.shape.exterior).view(complex))
        if (key := (feature.kind, rim.tobytes())) in self._drawn:
            self._remarks.add("areas mapped twice, taken once", feature.shape)
        else:
            self._drawn.add(key)
            self.features.append(feature)

    def _add_river(self, way: Element) -> None:
        """A watercourse's middle line counts only where its banks are not mapped."""
        tags = way.tags
        for line in map(shapely.linestrings, runs(way.lines[0])):
            if meaning.is_hidden(tags) or meaning.is_set(tags, "intermittent"):
                self._remarks.add("culverts and seasonal streams left out", line)
                continue
            line -= shapely.union_all(self._waters.geometries[self._waters.query(line)])
            if line.length > 1:
                how = "tagged" if meaning.metres(tags, "width") else "guessed"
                self._remarks.add(f"rivers drawn as lines, given their {how} width", line)
                water = line.buffer(meaning.river_width(tags) / 2, quad_segs=2)
                name = tags.get("name", "")
                self.features += [Feature("water", it, True, name=name) for it in polygons(water)]

    def _add_node(self, node: Element) -> None:
        x, y = node.lines[0][0].tolist()
        if np.isnan(x) or meaning.is_hidden(node.tags):
            return
        if node.tags.get("natural") == "tree":
            self.features.append(tree(x, y, 2.2))
        elif node.tags.get("amenity") == "fountain":
            basin = shapely.Point(x, y).buffer(1.5, quad_segs=4)
            self.features.append(Feature("fountain", basin, True, name=node.tags.get("name", "")))
