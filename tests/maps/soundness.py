"""What every terrain with streets must satisfy, whatever it was made from."""

import json

import networkx as nx
import numpy as np
import shapely
from scipy.spatial import KDTree

from hueandcry.model import Terrain

CAR_RADIUS, CAR_HALF_LENGTH = 0.9, 1.3


def check(terrain):
    check_features(terrain)
    check_sidewalks(terrain)
    if len(terrain.streets.roads):
        check_roads(terrain)


def assert_same(one, other):
    assert json.dumps(one.to_json()) == json.dumps(other.to_json())


def union(terrain, *kinds, grown=0.0):
    shape = shapely.union_all([feature.shape for feature in terrain.of_kind(*kinds)])
    shape = shape.buffer(grown, quad_segs=1) if grown else shape
    shapely.prepare(shape)
    return shape


def none(faulty, xy, what):
    assert not np.any(faulty), f"{np.sum(faulty)} {what}, as at {xy[faulty][:3].round(1).tolist()}"


def base_radius(terrain):
    return 0.5 if terrain.unit == "inch" else 0.25


def check_features(terrain):
    shapes = np.array([feature.shape for feature in terrain.features])
    assert shapely.is_valid(shapes).all()
    assert {shape.geom_type for shape in shapes} <= {"Polygon", "MultiPolygon"}
    assert shapely.covers(terrain.outline.buffer(0.01), shapes).all()
    assert all(each.solid and each.opaque for each in terrain.of_kind("building"))
    assert all(len(each.shape.exterior.coords) == 5 for each in terrain.of_kind("crossing"))


def check_sidewalks(terrain):
    graph, net, base = terrain.streets.sidewalks, terrain.streets.on_foot, base_radius(terrain)
    assert list(graph) == list(range(len(graph)))
    assert nx.is_connected(graph)
    assert {type(v) for node in graph.nodes.values() for v in node.values()} == {float, str}
    edges = np.array(graph.edges)
    middles = net.xy[edges].mean(axis=1)
    none(np.hypot(*(net.xy[edges[:, 0]] - middles).T) < 1e-3, middles, "steps of no length")

    ring = np.exp(2j * np.pi * np.arange(12) / 12).view(float).reshape(-1, 2)
    discs = net.xy[:, None] + net.room[:, None, None] * ring
    swept = shapely.convex_hull(shapely.linestrings(discs[edges].reshape(len(edges), -1, 2)))
    ground = terrain.ground(base).area
    shapely.prepare(ground)
    none(~shapely.covers(ground, swept), middles, "steps touch a wall")
    paved = union(terrain, "sidewalk", "public", "crossing", grown=0.01)
    none(~shapely.covers(paved, swept), middles, "steps leave the paving")

    on_road = shapely.contains_xy(union(terrain, "road"), *net.xy.T)
    none(on_road != (net.kind == "crossing"), net.xy, "nodes are wrong about being on the road")
    off = net.xy[net.role == "edge"]
    gaps = shapely.distance(terrain.outline.boundary, shapely.points(off))
    none(gaps > base + 0.05, off, "ways off are short of the edge")
    assert len(off)
    assert (net.role == "errand").any()


def spines(net, edges):
    """The spine of a car at the start, middle and end of each step, and which step that is."""
    a, b = net.xy[edges[:, 0]], net.xy[edges[:, 1]]
    centres = np.vstack([a, (a + b) / 2, b])
    headings = np.tile((b - a) / np.hypot(*(b - a).T)[:, None], (3, 1))
    return centres, headings, np.tile(np.arange(len(edges)), 3)


def check_roads(terrain):
    graph, net, metres = terrain.streets.roads, terrain.streets.by_car, terrain.metres
    assert list(graph) == list(range(len(graph)))
    assert {type(v) for node in graph.nodes.values() for v in node.values()} == {float, str}
    entries, exits = net.with_role("entry").tolist(), net.with_role("exit").tolist()
    assert sorted(n for n in graph if not graph.in_degree(n)) == entries
    assert sorted(n for n in graph if not graph.out_degree(n)) == exits
    round_trips = nx.DiGraph([*graph.edges, *((-1, n) for n in entries), *((n, -1) for n in exits)])
    assert nx.is_strongly_connected(round_trips)
    gates = net.xy[entries + exits]
    gaps = shapely.distance(terrain.outline.boundary, shapely.points(gates))
    none(gaps * metres > 0.35, gates, "entries and exits are not at the edge")

    edges = np.array(graph.edges)
    steps, starts = shapely.linestrings(net.xy[edges]), net.xy[edges[:, 0]]
    length = shapely.length(steps) * metres
    none((length < 0.05) | (length > 2.6), starts, "steps are too long or short")
    none(~shapely.covers(terrain.outline, steps), starts, "steps are outside")
    none(
        ~shapely.covers(union(terrain, "road", "parking"), steps), starts, "steps are off the road"
    )
    bends = np.array([(a, b, c) for a, b in edges.tolist() for c in graph[b]])
    ways = np.diff(net.xy[bends], axis=1).view(complex)[..., 0]
    kinks = np.abs(np.angle(ways[:, 1] / ways[:, 0])) > np.radians(50)
    none(kinks, net.xy[bends[:, 1]], "kinks")

    centres, headings, step = spines(net, edges)
    reach, radius = headings * CAR_HALF_LENGTH / metres, CAR_RADIUS / metres
    cars = shapely.linestrings(np.stack([centres - reach, centres + reach], axis=1))
    tree = shapely.STRtree(cars)
    solids = np.array([each.shape for each in terrain.features if each.solid], object)
    hit = np.isin(np.arange(len(cars)), tree.query(solids, "dwithin", radius)[1])
    none(hit, centres, "cars touch something solid")

    lanes = np.flatnonzero((net.kind[edges] == "lane").all(axis=1)[step])
    a, b = lanes[KDTree(centres[lanes]).query_pairs(4.4 / metres, output_type="ndarray").T]
    a, b = (each[(headings[a] * headings[b]).sum(axis=1) < -0.5] for each in (a, b))
    none(shapely.dwithin(cars[a], cars[b], 2 * radius), centres[a], "oncoming cars touch")

    for bay in net.with_role("bay").tolist():
        own = {bay}
        for onward in (graph.succ, graph.pred):
            node = bay
            while net.kind[node] == "parking":
                (node,) = onward[node]
                own.add(node)
        (last_step,) = np.flatnonzero(edges[:, 1] == bay)
        touched = edges[step[tree.query(cars[2 * len(edges) + last_step], "dwithin", 2 * radius)]]
        assert set(touched.ravel().tolist()) <= own, (
            f"the car parked at {net.xy[bay]} is in the way"
        )

    feet = terrain.streets.on_foot
    off_road = np.flatnonzero(feet.kind != "crossing")
    spans = feet.room[off_road] + base_radius(terrain) + radius
    hit = np.unique(tree.query(shapely.points(feet.xy[off_road]), "dwithin", spans)[0])
    none(np.isin(np.arange(len(off_road)), hit), feet.xy[off_road], "people are in a car's way")


def check_round_trip(terrain):
    again = Terrain.from_json(json.loads(json.dumps(terrain.to_json())))
    assert again.features == terrain.features
    for name in ("on_foot", "by_car"):
        one, other = getattr(terrain.streets, name), getattr(again.streets, name)
        np.testing.assert_equal(one.graph, other.graph)
        assert (one.kind.tolist(), one.role.tolist()) == (other.kind.tolist(), other.role.tolist())
