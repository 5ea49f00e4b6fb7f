"""The road graph: lanes, the turns between them, and lay-bys to park in."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count, pairwise
from math import ceil
from typing import Any

import networkx as nx
import numpy as np
import shapely

from ..basics.arrays import Floats, Point
from .large_areas import Inside
from .plan import LANE, Plan, Scale
from .stretches import Stretch, distances
from .turns import Pose, turn, turn_round

_KERBS = {"left": -1, "right": 1}
_PASSING = 2.2
_SHORTEST_ROAD = 15.0
_BAY_SHIFT, _BAY_WIDTH, _BAY_PITCH, _PULL_IN = 2.6, 2.9, 7.6, 4.9
_BAYS_IN_A_ROW, _BETWEEN_LAY_BYS, _BAY_COST = 4, 45.0, 20


@dataclass(eq=False)
class _Lane:
    """One direction of a stretch, at the kerb. `sign` is -1 if it runs against the stretch."""

    stretch: Stretch
    sign: int
    kerb: int
    nodes: list[int] = field(default_factory=list)

    @property
    def ends(self) -> tuple[Point, ...]:
        return self.stretch.ends[:: self.sign]

    def at(self, along: Floats | float, shift: Floats | float = 0.0) -> Floats:
        """Points by distance along the stretch, `shift` metres towards the kerb."""
        offset = (self.stretch.street.width - LANE) / 2 + shift
        return self.stretch.at(along, self.sign * self.kerb * offset)

    def stations(self, step: float) -> Floats:
        """The distances along the stretch of its evenly spaced nodes, in driving order."""
        along = np.linspace(self.stretch.begin, self.stretch.end, ceil(self.stretch.length) + 1)
        driven = distances(self.at(along))
        even = np.linspace(0, driven[-1], ceil(driven[-1] / step) + 1)
        return np.interp(even, driven, along)[:: self.sign]

    @cached_property
    def poses(self) -> list[Pose]:
        """Those of a car at its start and at its end."""
        ends = (self.stretch.begin, self.stretch.end)[:: self.sign]
        return [(self.at(along), self.sign * self.stretch.heading(along)) for along in ends]


class Roadway:
    """Where cars drive. From any node of `graph` a car can get to any other, if need be by
    leaving at an exit and coming back at an entry.

    `surfaces` are overlapping polygons that make up the carriageway, `unused` the stretches that
    no car can both enter and leave, and `lay_bys` the polygons that `add_bays` made.
    `verges` are the strips that hold them, outside which a sidewalk can run straight. `bare`
    covers the streets that have no sidewalks, short of the corners where people cross them.
    """

    def __init__(self, plan: Plan, stretches: list[Stretch], solids: Any, scale: Scale) -> None:
        self.graph = nx.DiGraph()
        self.lay_bys: list[Any] = []
        self.verges: list[Any] = []
        self._numbers = count()
        self._outline, self._solids, self._scale = plan.outline, solids, scale
        self._inner = plan.outline.buffer(-0.3, join_style="mitre")
        usual = -1 if plan.keep_left else 1
        lanes = [
            _Lane(stretch, sign, _KERBS.get(stretch.street.driving_side, usual))
            for stretch in stretches
            for sign in ((1,) if stretch.street.one_way else (1, -1))
        ]
        self._lanes = self._lay([lane for lane in lanes if lane.stretch.has_lanes])
        curves = [
            (xy, self._add(xy, "junction", a.nodes[-1], b.nodes[0]))
            for a, b, xy in self._turns([x for x in lanes if not x.stretch.has_lanes])
        ]
        self._cut_at_outline()
        self._prune()
        used = {lane.stretch for lane in self._lanes if self._any_kept(lane.nodes)}
        self.unused = [each for each in stretches if each.has_lanes and each not in used]
        self.bare = [
            shapely.linestrings(s.at(np.arange(s.begin + 4, s.end - 4))).buffer(
                s.street.width / 2 + 1.5, cap_style="flat"
            )
            for s in stretches
            if not s.street.sidewalks and s.end - s.begin > 10
        ]
        self.surfaces = [s.line.buffer(s.street.width / 2, quad_segs=3) for s in stretches] + [
            shapely.linestrings(xy).simplify(0.03).buffer(LANE / 2, quad_segs=2)
            for xy, nodes in curves
            if self._any_kept(nodes[1:-1])
        ]

    def add_bays(self, on_road: Inside, crossings: list[Any]) -> None:
        """Add lay-bys to streets with parking, wherever they leave room for the sidewalk."""
        zebras = shapely.STRtree(crossings)
        for lane in self._lanes:
            if not lane.stretch.street.parking:
                continue
            along = lane.stations(self._scale.car_step)
            step = distances(lane.at(along[:2]))[1]
            pull, pitch = ceil(_PULL_IN / step) + 1, ceil(_BAY_PITCH / step)
            free = self._room_to_park(lane, along, on_road, zebras)
            bay, parked = pull, []
            while bay + pull < len(along):
                bays: list[int] = []
                while (
                    len(bays) < _BAYS_IN_A_ROW
                    and bay + pull < len(along)
                    and free[bay - pull : bay + pull + 1].all()
                ):
                    bays.append(bay)
                    bay += pitch
                if bays:
                    self._add_lay_by(lane, along, bays, pull)
                    parked += bays
                bay += ceil(_BETWEEN_LAY_BYS / step) if bays else 1
            if parked:
                verge = shapely.linestrings(lane.at(along, _BAY_SHIFT)).simplify(0.1)
                self.verges.append(verge.buffer(_BAY_WIDTH / 2, cap_style="flat"))

    def _any_kept(self, nodes: list[int]) -> bool:
        return any(node in self.graph for node in nodes)

    def _add(self, xy: Floats, kind: str, *ends: int, cost: int = 1) -> list[int]:
        """A chain of nodes. `ends` are the nodes that its first and last points already have."""
        nodes = []
        for x, y in (xy[1:-1] if ends else xy).tolist():
            nodes.append(next(self._numbers))
            self.graph.add_node(nodes[-1], x=x, y=y, kind=kind)
        nodes = [*ends[:1], *nodes, *ends[1:]]
        self.graph.add_edges_from(pairwise(nodes), cost=cost)
        return nodes

    def _lay(self, lanes: list[_Lane]) -> list[_Lane]:
        """Add the lanes, except the shorter of any two whose cars would touch."""
        lanes = sorted(lanes, key=lambda lane: -lane.stretch.length)
        points = [lane.at(lane.stations(self._scale.car_step)) for lane in lanes]
        lines = np.array([shapely.linestrings(xy) for xy in points], object)
        self._lane_lines = shapely.STRtree(lines)
        for lane, xy, line in zip(lanes, points, lines, strict=True):
            if not any(lanes[i].nodes for i in self._lane_lines.query(line, "dwithin", _PASSING)):
                lane.nodes = self._add(xy, "lane")
        return [lane for lane in lanes if lane.nodes]

    def _turns(self, inner: list[_Lane]) -> Iterator[tuple[_Lane, _Lane, Floats]]:
        """Every way from one lane into another, perhaps along `inner` lanes of the junction."""
        inside = nx.DiGraph()
        inside.add_nodes_from(lane.ends[1] for lane in self._lanes)
        for lane in inner:
            inside.add_edge(*lane.ends, lane=lane, weight=lane.stretch.length)
        leaving = defaultdict(list)
        for lane in self._lanes:
            leaving[lane.ends[0]].append(lane)
        step = self._scale.car_step
        for a in self._lanes:
            ways = nx.single_source_dijkstra_path(inside, a.ends[1], cutoff=120)
            onward = [(b, way) for junction, way in ways.items() for b in leaving[junction]]
            for b, way in onward:
                start, end = a.poses[1], b.poses[0]
                if a.stretch is not b.stretch or a is b:
                    via = _waypoints([inside.edges[edge]["lane"] for edge in pairwise(way)])
                    xy = turn(start, end, via, step)
                elif len(onward) == 1:
                    xy = turn_round(start, end, step)
                    xy = xy if xy is not None and self._room_to_turn(xy) else None
                else:
                    continue
                if xy is not None:
                    yield a, b, xy

    def _room_to_turn(self, xy: Floats) -> bool:
        bulb = shapely.linestrings(xy[np.hypot(*(xy - (xy[0] + xy[-1]) / 2).T) > 4.5])
        return not (
            self._solids.query(bulb, "dwithin", LANE / 2 + 0.5).size
            or self._lane_lines.query(bulb, "dwithin", _PASSING).size
        )

    def _cut_at_outline(self) -> None:
        """Replace what lies outside by an entry or an exit wherever a lane crosses the outline."""
        nodes, rim = self.graph.nodes, self._outline.buffer(-0.02, join_style="mitre")
        xy = np.reshape([(node["x"], node["y"]) for node in nodes.values()], (-1, 2))
        inside = shapely.contains_xy(self._inner, *xy.T)
        outside = set(np.flatnonzero(~inside).tolist())
        for a, b in [e for e in self.graph.edges if (e[0] in outside) != (e[1] in outside)]:
            inner, outer = (a, b) if b in outside else (b, a)
            way = (xy[outer] - xy[inner]) * (1 + 0.3 / np.hypot(*(xy[outer] - xy[inner])))
            step = shapely.linestrings([xy[inner], xy[inner] + way]) & rim
            (gate,) = self._add(shapely.get_coordinates(step)[1:2], nodes[outer]["kind"])
            nodes[gate]["role"] = "exit" if inner == a else "entry"
            self.graph.add_edge(*((a, gate) if inner == a else (gate, b)), cost=1)
        self.graph.remove_nodes_from(outside)

    def _prune(self) -> None:
        """Keep the largest part in which every node leads to every other, less mere clippings."""
        graph, beyond = self.graph, -1
        roles = [(node, role) for node, role in graph.nodes(data="role") if role]
        graph.add_edges_from((n, beyond) if role == "exit" else (beyond, n) for n, role in roles)
        kept: set[int] = max(nx.strongly_connected_components(graph), key=len, default=set())
        graph.remove_nodes_from([node for node in graph if node not in kept or node == beyond])
        for part in list(nx.weakly_connected_components(graph)):
            xy = [(graph.nodes[node]["x"], graph.nodes[node]["y"]) for node in part]
            if np.hypot(*np.ptp(xy, axis=0)) < _SHORTEST_ROAD:
                graph.remove_nodes_from(part)

    def _room_to_park(self, lane: _Lane, along: Floats, on_road: Inside, zebras: Any) -> Any:
        """Which of a lane's nodes have space for a bay beside them."""
        bays = shapely.points(lane.at(along, _BAY_SHIFT))
        reach = _BAY_WIDTH / 2 + self._scale.narrowest
        free = np.array([node in self.graph for node in lane.nodes])
        free &= shapely.contains(self._inner, bays)
        stretched = np.gradient(distances(lane.at(along, _BAY_SHIFT)), distances(lane.at(along)))
        free &= np.abs(stretched - 1) < 0.08
        for beyond in (0.0, reach, 2 * reach):
            free &= ~on_road(lane.at(along, _BAY_SHIFT + beyond))
        free[self._solids.query(bays, "dwithin", reach)[0]] = False
        free[zebras.query(shapely.points(lane.at(along)), "dwithin", 0.3)[0]] = False
        free[zebras.query(bays, "dwithin", 0.3)[0]] = False
        return free

    def _add_lay_by(self, lane: _Lane, along: Floats, bays: list[int], pull: int) -> None:
        def swerve(first: int, last: int, flat: int = 1) -> Floats:
            """Out of the lane, along the kerb from one bay to another, and back."""
            nodes = np.arange(first - pull, last + pull + 1)
            away = (np.maximum(first - nodes, nodes - last) - flat).clip(0) / (pull - flat)
            return lane.at(along[nodes], _BAY_SHIFT * np.cos(away * np.pi / 2) ** 2)

        for bay in bays:
            ends = lane.nodes[bay - pull], lane.nodes[bay + pull]
            nodes = self._add(swerve(bay, bay), "parking", *ends, cost=_BAY_COST)
            self.graph.nodes[nodes[pull]]["role"] = "bay"
        outer = swerve(bays[0], bays[-1], flat=2)
        inner = lane.at(along[bays[0] - pull : bays[-1] + pull + 1])
        strip = shapely.make_valid(shapely.polygons(np.vstack([outer, inner[::-1]])))
        kerb = strip.buffer(_BAY_WIDTH / 2, quad_segs=3)
        self.lay_bys.append(kerb.simplify(0.03))


def _waypoints(lanes: list[_Lane]) -> Floats:
    """Points every few metres along lanes that lie inside a junction."""
    points = [np.empty((0, 2))]
    for lane in lanes:
        pieces = ceil(lane.stretch.length / 8)
        shares = (np.arange(pieces)[:: lane.sign] + 0.5) / pieces
        points.append(lane.at(shares * lane.stretch.length))
    return np.vstack(points)
