"""The ground that people walk on: sidewalks beside every street, paths and public spaces."""

from dataclasses import replace
from typing import Any

import numpy as np
import shapely

from ..space.terrain import Feature
from .large_areas import buffered, closed, merged
from .plan import Plan, Scale, joined, polygons
from .roadway import Roadway

MARGIN = 0.02
"""The metres by which nodes keep further from walls than a base needs, to allow for rounding."""

_LONGEST_LINK = 15.0


class Paving:
    """Paves a plan round its `carriageway`, which is the roadway's surfaces and lay-bys.

    `places` are the plan's, with streets and passages cut out of the solid ones; `trimmed` counts
    the buildings that a street cut into, and `links` the paths added to reach stranded paving.
    """

    def __init__(self, plan: Plan, carriageway: Any, roadway: Roadway, scale: Scale) -> None:
        self._base, self._scale = scale.base + MARGIN, scale
        paths = [
            path.line.buffer(max(path.width, scale.narrowest + 0.5) / 2, quad_segs=2)
            for path in plan.paths
        ]
        self.trimmed = 0
        self.places = self._make_way(plan, roadway, paths, scale)
        solids = polygons(np.array([place.shape for place in self.places if place.solid], object))
        solid = shapely.union_all(solids)
        self._walls = shapely.union_all(_bevelled(solids, self._base))
        self.public = plan.union("public")
        shapely.prepare(self.public)
        beside = shapely.union_all([carriageway, *roadway.verges]).simplify(0.1)
        if roadway.bare:
            beside -= shapely.union_all(roadway.bare)
        beside = buffered(beside, (scale.sidewalk, {"quad_segs": 3}), by_block=scale.by_block)
        paved = shapely.union_all([beside, self.public, plan.union("sidewalk"), *paths])
        near = buffered(beside, (4.0, {"quad_segs": 2}), by_block=scale.by_block)
        frontage = closed(paved | solid, 2.0, scale.by_block) & near
        blocked = carriageway | solid
        foot = closed(paved, 0.8, scale.by_block) | frontage
        foot = joined(foot.simplify(0.05, preserve_topology=not scale.by_block) - blocked)
        foot = joined(foot & plan.outline)
        links = _links(foot, blocked, plan.no_people, scale.narrowest + 0.5)
        self.links = len(links)
        if links:
            foot = joined(foot | ((shapely.union_all(links) & plan.outline) - blocked))
        self.foot = foot

    def centres(self, crossings: list[Any]) -> Any:
        """Where the centre of a base may be: on the paving, or on and near those crossings."""
        foot = self.foot | shapely.union_all(crossings) if crossings else self.foot
        if not self._scale.by_block:
            return joined(_bevelled(foot, -self._base) - self._walls)
        if crossings:
            foot &= shapely.union_all(_bevelled(crossings, 2 * self._scale.foot_step))
        return joined(merged(_bevelled(polygons(foot), -self._base)) - self._walls)

    def _make_way(
        self, plan: Plan, roadway: Roadway, paths: list[Any], scale: Scale
    ) -> list[Feature]:
        way = scale.narrowest if plan.trim else -0.2
        surfaces = np.array(roadway.surfaces + roadway.lay_bys, object)
        streets = shapely.STRtree(shapely.buffer(surfaces, way, quad_segs=2))
        decks = [*surfaces, *roadway.verges] if plan.trim and plan.union("water") else []
        bridges = shapely.STRtree([*paths, *shapely.buffer(decks, scale.sidewalk, quad_segs=2)])
        passages = shapely.STRtree(
            [p for p, of in zip(paths, plan.paths, strict=True) if of.passage]
        )
        places = []
        for place in plan.places:
            shape = place.shape
            if place.solid:
                shape = _without(shape, streets)
                self.trimmed += place.kind == "building" and shape.area < place.shape.area - 1
                shape = _without(shape, bridges if place.kind == "water" else passages)
            if not shape.is_empty:
                places.append(replace(place, shape=shape))
        return places


def _bevelled(shape: Any, distance: float) -> Any:
    """A buffer with the corners that `Terrain.ground` gives."""
    return shapely.buffer(shape, distance, join_style="mitre", mitre_limit=1.0)


def _without(shape: Any, tree: Any) -> Any:
    """What is left of a shape beside those in a tree, less crumbs."""
    cutters = tree.geometries[np.sort(tree.query(shape, "intersects"))]
    if not len(cutters):
        return shape
    parts = polygons(shape - shapely.union_all(cutters))
    return joined(parts[shapely.area(parts) > min(1.0, shape.area / 2)])


def _links(foot: Any, blocked: Any, shut: list[Any], width: float) -> list[Any]:
    """Short paths over open ground between pieces of paving that nearly meet."""
    parts = polygons(foot)
    parts = parts[shapely.area(parts) > 20]
    shapely.prepare([blocked, *parts])
    a, b = shapely.STRtree(parts).query(parts, "dwithin", _LONGEST_LINK)
    lines = shapely.shortest_line(parts[a[a < b]], parts[b[a < b]])
    lines = np.delete(lines, shapely.STRtree(shut).query(lines, "intersects")[0])
    middles = shapely.line_interpolate_point(lines[:, None], [0.02, 0.98], normalized=True)
    return [
        line.buffer(width / 2, quad_segs=2)
        for line, ends in zip(lines, middles, strict=True)
        if not blocked.intersects(shapely.LineString(ends))
    ]
