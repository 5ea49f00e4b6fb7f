"""From a plan to a terrain with features and street graphs."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from math import floor
from typing import Any

import networkx as nx
import shapely

from ..basics.arrays import Point
from ..space.streets import Streets
from ..space.terrain import Feature, Terrain
from .crossings import Crossing, crossings_of
from .footways import footways
from .large_areas import Inside, closed
from .paving import Paving
from .plan import Plan, Scale, polygons
from .progress import Report, silent
from .roadway import Roadway
from .stretches import Stretch, stretches_of

_DRAWING_ORDER = (
    *("park", "water", "lot", "sidewalk", "public", "road", "parking", "crossing"),
    *("tree", "building", "stall", "fountain"),
)


def build(
    plan: Plan, scale: Scale, corner: Point = (0.0, 0.0), report: Report = silent
) -> tuple[Terrain, Counter[str]]:
    """The terrain, in the scale's unit and measured from `corner`, and a tally of what had to be
    added, trimmed or left out."""
    report(0.2, "laying streets")
    stretches = stretches_of(plan.streets)
    solids = shapely.STRtree([place.shape for place in plan.places if place.solid])
    roadway = Roadway(plan, stretches, solids, scale)
    road = shapely.union_all([*roadway.surfaces, plan.union("road")])
    road = closed(road, 1.5, scale.by_block).simplify(0.03)
    on_road = Inside(road)
    report(0.33, "adding crossings and bays")
    crossings = crossings_of(plan, stretches, on_road, scale)
    roadway.add_bays(on_road, [crossing.shape for crossing in crossings])
    lay_bys = shapely.union_all(roadway.lay_bys)
    report(0.42, "paving")
    paving = Paving(plan, road | lay_bys, roadway, scale)
    report(0.58, "finding ways to walk")
    sidewalks, connected = footways(paving, crossings, plan.outline, scale)

    report(0.9, "finishing")
    features = _features(paving, road, lay_bys, stretches, crossings)
    outline = shapely.transform(plan.outline, lambda xy: ((xy - corner) / scale.metres).round(6))
    streets = Streets(*(_placed(graph, corner, scale) for graph in (sidewalks, roadway.graph)))
    tally = Counter(
        {
            "crossings added": sum(not crossing.mapped for crossing in crossings),
            "paths added to join separate parts": paving.links,
            "buildings trimmed to clear a street": paving.trimmed,
            "streets closed to cars, which could not both enter and leave": sum(
                plan.outline.contains(stretch.line) for stretch in roadway.unused
            ),
            "per cent of paving that nobody can walk to": round(100 * (1 - connected)),
        }
    )
    placed = tuple(_clipped(features, corner, outline, scale))
    return Terrain(outline, placed, scale.unit, streets=streets), +tally


def notes_of(tally: Counter[str]) -> tuple[str, ...]:
    """A tally as sentences."""
    return tuple(f"{what[0].upper()}{what[1:]}: {count:,}." for what, count in tally.items())


def _features(
    paving: Paving, road: Any, lay_bys: Any, stretches: list[Stretch], crossings: list[Crossing]
) -> list[Feature]:
    """Everything to be drawn, in order. Named streets lie under the unbroken carriageway."""
    features = [
        *(place for place in paving.places if place.kind not in ("road", "sidewalk")),
        *(Feature("sidewalk", part) for part in polygons(paving.foot)),
        *(
            Feature("road", s.line.buffer(1.4, cap_style="flat"), name=s.street.name)
            for s in stretches
            if s.street.name and s.has_lanes
        ),
        *(Feature("road", part) for part in polygons(road)),
        *(
            Feature("parking", part)
            for part in polygons(lay_bys - road.buffer(-0.05, 1))
            if part.area > 4
        ),
        *(Feature("crossing", crossing.shape) for crossing in crossings),
    ]
    rank = {kind: index for index, kind in enumerate(_DRAWING_ORDER)}
    features.sort(key=lambda feature: rank.get(feature.kind, len(rank) if feature.solid else 0))
    return [replace(each, kind="parking") if each.kind == "lot" else each for each in features]


def _clipped(
    features: list[Feature], corner: Point, outline: Any, scale: Scale
) -> Iterator[Feature]:
    """The features in the terrain's own coordinates, to a thousandth of its unit."""
    for feature in features:
        shape = shapely.transform(feature.shape, lambda xy: (xy - corner) / scale.metres)
        if not shape.is_valid:
            shape = shapely.make_valid(shape, method="structure", keep_collapsed=False)
        if not outline.contains(shape):
            shape = shape & outline
        parts = polygons(shapely.set_precision(polygons(shape), 0.001))
        if len(parts):
            shape = parts[0] if len(parts) == 1 else shapely.union_all(parts)
            yield replace(feature, shape=shapely.set_precision(shape, 0))


def _placed(graph: nx.Graph, corner: Point, scale: Scale) -> nx.Graph:
    """The graph in the terrain's own coordinates, numbered from 0. The original is emptied."""
    placed, number = type(graph)(), {node: index for index, node in enumerate(graph)}
    for old, node in graph.nodes.items():
        node["x"] = round((node["x"] - corner[0]) / scale.metres, 3)
        node["y"] = round((node["y"] - corner[1]) / scale.metres, 3)
        if "room" in node:
            node["room"] = floor(node["room"] / scale.metres * 1000) / 1000
        placed.add_node(number[old], **node)
    for a, b, cost in graph.edges(data="cost"):
        placed.add_edge(number[a], number[b], cost=cost)
    graph.clear()
    return placed
