"""The built-in street corner."""

from functools import cache
from itertools import pairwise, product

import networkx as nx
import numpy as np
import shapely
from shapely import Point, box

from ..streets import Streets
from ..terrain import Feature, Terrain


@cache
def street_table() -> Terrain:
    """The built-in table, 36 inches square."""
    road = box(0, 12, 36, 16.5) | box(22, 16, 25, 36) | Point(23.5, 16).buffer(3.2)
    bays = box(2, 10.5, 19, 12)
    crossings = [box(17, 12, 19.5, 16.5), box(29, 12, 31.5, 16.5), box(22, 21, 25, 23.5)]
    hall = box(28, 20, 36, 29)
    walls = hall - hall.buffer(-0.3) - box(27, 23, 29, 26) - box(31, 19, 34, 21)
    houses = [box(0, 0, 10, 7.5), box(13, 0, 24, 7.5), box(27, 0, 36, 9), box(28, 31.5, 36, 36)]
    houses += [box(0, 30, 8, 36), box(11, 30, 19, 36), walls]
    square = box(0, 19.5, 19, 30)
    features = (
        Feature("sidewalk", box(0, 0, 36, 36) - road - bays),
        Feature("public", square),
        Feature("public", hall),
        Feature("road", road),
        Feature("parking", bays),
        *(Feature("crossing", shape) for shape in crossings),
        *(Feature("building", shape, True, True) for shape in houses),
        Feature("fountain", Point(9, 24.5).buffer(1.3, 4), True),
    )
    ground = Terrain(box(0, 0, 36, 36), features).ground(0.5).area
    zebra = shapely.union_all(crossings)
    foot = ground - ((road | bays) - zebra).buffer(0.45, join_style="mitre")
    walks = nx.Graph()
    for x, y in product(np.arange(0.51, 36, 0.9995).tolist(), repeat=2):
        if foot.contains(p := Point(x, y)):
            public = (square | hall).contains(p)
            kind = "crossing" if zebra.contains(p) else "public" if public else "sidewalk"
            node = {"x": x, "y": y, "kind": kind, "room": 0.5 * p.distance(foot.boundary)}
            if min(x, y, 36 - x, 36 - y) < 0.6:
                node["role"] = "edge"
            elif kind != "crossing" and (int(x) + 3 * int(y)) % 13 == 0:
                node["role"] = "errand"
            walks.add_node(len(walks), **node)
    xy = np.array([(n["x"], n["y"]) for n in walks.nodes.values()])
    for a, b in np.argwhere(np.hypot(*(xy[:, None] - xy).T) < 1.5).tolist():
        if a < b and foot.contains(shapely.LineString(xy[[a, b]])):
            walks.add_edge(a, b)
    walks = nx.convert_node_labels_to_integers(
        walks.subgraph(max(nx.connected_components(walks), key=len))
    )
    roads = nx.DiGraph()
    for kind, cost, stops in (
        ("lane", 1, [(0.1, 13.1), (3, 13.1), (17, 13.1), (20, 13.1), (35.9, 13.1)]),
        ("lane", 1, [(35.9, 15.4), (27, 15.4), (0.1, 15.4)]),
        ("junction", 1, [(27, 15.4), (25, 15.8), (23.9, 17), (23.5, 19)]),
        ("junction", 1, [(20, 13.1), (22, 13.8), (23.2, 16), (23.5, 19)]),
        ("lane", 1, [(23.5, 19), (23.5, 35.9)]),
        ("parking", 20, [(3, 13.1), (7, 11.3), (10, 11.3), (13, 11.3), (17, 13.1)]),
    ):
        line = list(shapely.segmentize(shapely.LineString(stops), 0.75).coords)
        roads.add_nodes_from((p, {"x": p[0], "y": p[1], "kind": kind}) for p in line if p not in roads)
        roads.add_edges_from(pairwise(line), cost=cost)
    for p, node in roads.nodes.items():
        if not roads.in_degree(p) or not roads.out_degree(p):
            node["role"] = "exit" if roads.in_degree(p) else "entry"
    roads.nodes[10, 11.3]["role"] = "bay"
    streets = Streets(walks, nx.convert_node_labels_to_integers(roads))
    return Terrain(box(0, 0, 36, 36), features, streets=streets)
