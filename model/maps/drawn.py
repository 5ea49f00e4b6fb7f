"""Streets for terrain that a user has drawn."""

from collections.abc import Sequence
from dataclasses import replace
from math import sqrt
from typing import Any, Literal, NamedTuple

import networkx as nx
import numpy as np
import shapely
from scipy.spatial import Delaunay

from ..basics.errors import InputError
from ..space.terrain import Feature, Terrain
from .build import build, notes_of
from .clearance import Clearance
from .plan import LANE, MOST_WAYS, TABLE, TOWN, Path, Plan, Street, least_width, polygons, run_on

_LEAST_NODES, _NODES_A_VERTEX, _MOST_NODES = 10_000, 100, 250_000
"""The lattice over open ground may have so many nodes, so its cost follows what is drawn."""


class CentreLine(NamedTuple):
    """A drawn line, in the terrain's unit. A one-way road runs the way it was drawn."""

    kind: Literal["road", "sidewalk", "crossing"]
    line: Any
    width: float | None = None
    oneway: bool = False


def drawn_streets(terrain: Terrain, centre_lines: Sequence[CentreLine] = ()) -> Terrain:
    """The terrain with sidewalks, crossings, bays and both graphs added to what was drawn.

    Roads meet wherever their lines cross or nearly touch. Without lines, cars keep to the middle
    of the `road` polygons. With no roads at all, people walk all the open ground.
    """
    scale = TABLE if terrain.unit == "inch" else TOWN

    def in_metres(shape: Any) -> Any:
        return shapely.transform(shape, lambda xy: xy * scale.metres)

    plan = Plan(in_metres(terrain.outline), trim=False)
    lines = [
        CentreLine(kind, in_metres(line), width and width * scale.metres, oneway)
        for kind, line, width, oneway in centre_lines
    ]
    if sum(each.line.length for each in lines) > MOST_WAYS:
        raise InputError(f"its lines come to over {MOST_WAYS / 1000:,.0f} km.", key="terrain")
    for feature in terrain.features:
        shape, kind = in_metres(feature.shape), {"parking": "lot"}.get(feature.kind, feature.kind)
        if kind == "crossing":
            plan.crossings.append(shape.centroid.coords[0])
        else:
            plan.places.append(replace(feature, shape=shape, kind=kind))
    roads = [each for each in lines if each.kind == "road"]
    plan.streets = _met(roads or _middle_lines(plan.union("road") & plan.outline))
    plan.paths = [Path(each.line, each.width or 2.5) for each in lines if each.kind == "sidewalk"]
    middles = shapely.union_all([street.line for street in plan.streets])
    for each in lines:
        if each.kind == "crossing":
            plan.crossings += map(tuple, shapely.get_coordinates(each.line & middles).tolist())
    run_on(plan, reach=12.0)
    if not plan.streets:
        plan.places.append(Feature("sidewalk", plan.outline))
    open_ground = plan.union("sidewalk").area + plan.union("public").area
    drawn = [plan.outline, *(it.shape for it in terrain.features), *(it.line for it in lines)]
    nodes = _LEAST_NODES + _NODES_A_VERTEX * shapely.get_num_coordinates(drawn).sum()
    step = max(scale.foot_step, sqrt(open_ground / min(nodes, _MOST_NODES)))
    built, tally = build(plan, scale._replace(foot_step=step))
    if not (built.streets and built.streets.sidewalks):
        raise InputError("there is no ground wide enough to walk on.", key="terrain")
    notes = terrain.notes + notes_of(tally)
    return replace(terrain, features=built.features, streets=built.streets, notes=notes)


def _met(roads: list[CentreLine]) -> list[Street]:
    """The roads as streets that share a vertex where they cross, or where one stops at another."""
    lines = np.array([road.line for road in roads], object)
    for index, line in enumerate(lines):
        xy = shapely.get_coordinates(line)
        others = np.delete(lines, index)
        for end in (0, -1):
            tip = shapely.points(xy[end])
            if len(near := others[shapely.dwithin(others, tip, LANE)]):
                reach = shapely.shortest_line(tip, shapely.union_all(near))
                xy[end] = shapely.get_coordinates(reach)[1]
        lines[index] = shapely.linestrings(xy)
    tips = shapely.get_parts(shapely.boundary(lines))
    a, b = shapely.STRtree(lines).query(lines, "crosses")
    meetings = shapely.points(shapely.get_coordinates([*tips, *(lines[a] & lines[b])]).round(2))
    nearby = shapely.STRtree(meetings)
    streets = []
    for road, line in zip(roads, lines, strict=True):
        on_it = shapely.multipoints(meetings[nearby.query(line, "dwithin", 0.05)])
        width = max(road.width or LANE * (1.2 if road.oneway else 2), least_width(road.oneway))
        line = shapely.snap(line, on_it, 0.05) if on_it else line
        streets.append(Street(line, width, road.oneway, parking=True))
    return streets


def _middle_lines(road: Any) -> list[CentreLine]:
    """The skeleton of road polygons. Where two cars cannot pass it is one-way, either way."""
    lines = []
    for part in polygons(road):
        if (clearance := Clearance(part)).area.buffer(-LANE / 2.2).is_empty:
            continue
        skeleton = _skeleton(clearance)
        for line in shapely.get_parts(shapely.line_merge(skeleton)):
            probes = shapely.line_interpolate_point(line, np.linspace(0.1, 0.9, 9), normalized=True)
            width = 2 * float(np.quantile(clearance.round(shapely.get_coordinates(probes)), 0.3))
            one_way = width < least_width(one_way=False) - 0.2
            lines.append(CentreLine("road", line.simplify(0.6), width, one_way))
    return lines


def _skeleton(road: Clearance) -> Any:
    """The Voronoi edges of the kerbs that lie on the road, less the spurs into its corners."""
    kerbs = np.unique(shapely.get_coordinates(road.area.segmentize(1.5)), axis=0)
    mesh = Delaunay(kerbs - kerbs[0])
    sides = kerbs[mesh.simplices[:, 1:]] - kerbs[mesh.simplices[:, :1]]
    flat = np.abs(np.linalg.det(sides)) < 1e-9
    sides[flat] = np.eye(2)
    middles = np.linalg.solve(2 * sides, (sides**2).sum(axis=2, keepdims=True))[..., 0]
    xy = (middles + kerbs[mesh.simplices[:, 0]]).round(2)
    room = np.where(flat, 0.0, road.round(xy))
    points = list(map(tuple, xy.tolist()))
    graph = nx.Graph(
        (points[a], points[b])
        for a in np.flatnonzero(room > LANE / 2.5)
        for b in mesh.neighbors[a]
        if b > a and room[b] > LANE / 2.5 and points[a] != points[b]
    )
    lines = shapely.get_parts(shapely.line_merge(shapely.MultiLineString(list(graph.edges))))
    kept = []
    for line in lines:
        ends = np.array(line.coords)[[0, -1]]
        is_spur = sorted(graph.degree(tuple(end)) for end in ends.tolist())[0] == 1
        if not is_spur or line.length > 2.2 * road.round(ends).max():
            kept.append(line)
    return shapely.MultiLineString(kept)
