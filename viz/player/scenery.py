"""Terrain as the arrays that the map is painted from. See js/scenery.js."""

from typing import Any

import networkx as nx
import numpy as np
import shapely
from scipy.spatial import KDTree

from hueandcry.model import Floats, Json, Terrain

_WIDEST_LANES = 7.0
"""The most metres between the middles of two opposing lanes of one street."""
_ARROW_SPACING = 18.0
"""The metres between arrows on a one-way street."""


def scenery(terrain: Terrain, origin: Floats) -> dict[str, Json]:
    """A terrain measured from `origin`. Its first polygons, of feature -1, are the outline."""
    shapes = np.array([terrain.outline, *(feature.shape for feature in terrain.features)])
    thin = shapely.get_dimensions(shapes) < 2
    shapes[thin] = shapely.buffer(shapes[thin], 0.3 / terrain.metres)
    polygons, owner = shapely.get_parts(shapes, return_index=True)
    rings, polygon = shapely.get_rings(shapely.orient_polygons(polygons), return_index=True)
    points = shapely.get_coordinates(rings) - origin
    streets = terrain.streets
    roads = _edges(streets.roads) if streets else _edges(nx.Graph())
    lanes = _edges(streets.roads, "lane") if streets else roads
    walks = _edges(streets.sidewalks) if streets else roads
    lines = {"roads": roads, "walks": walks, **_markings(lanes, terrain)}
    return {
        "style": terrain.style,
        "unit": terrain.unit,
        "metres": terrain.metres,
        "credit": terrain.credit,
        "notes": terrain.notes,
        "features": [[f.kind, f.solid, f.opaque, f.name] for f in terrain.features],
        "points": points.astype(np.float32),
        "ringSizes": shapely.get_num_coordinates(rings).astype(np.int32),
        "ringPolygons": polygon.astype(np.int32),
        "polygonFeatures": (owner - 1).astype(np.int32),
        **{name: (ends - origin).astype(np.float32) for name, ends in lines.items()},
    }


def _edges(graph: Any, kind: str | None = None) -> Floats:
    """The (n, 2, 2) ends of every edge, or of those between two nodes of `kind`."""
    ends = [(graph.nodes[a], graph.nodes[b]) for a, b in graph.edges]
    kept = [
        (a["x"], a["y"], b["x"], b["y"])
        for a, b in ends
        if kind is None or a["kind"] == b["kind"] == kind
    ]
    return np.array(kept, float).reshape(-1, 2, 2)


def _markings(lanes: Floats, terrain: Terrain) -> dict[str, Floats]:
    """Dashes between opposing lanes, and arrows on the lanes that have no opposite."""
    lanes = lanes[(lanes[:, 0] != lanes[:, 1]).any(axis=1)]
    if not len(lanes):
        return {"dashes": lanes, "arrows": lanes}
    middle, along = lanes.mean(axis=1), lanes[:, 1] - lanes[:, 0]
    way = along / np.linalg.norm(along, axis=1, keepdims=True)
    left = way[:, ::-1] * (-1, 1)
    # With the heading as two more coordinates, the nearest lane to a reversed one is its opposite.
    reach = _WIDEST_LANES / terrain.metres
    lookup = KDTree(np.c_[middle, 2 * reach * way])
    distance, opposite = lookup.query(np.c_[middle, -2 * reach * way])
    two_way = distance < reach
    across = ((middle[opposite] - middle) * left).sum(axis=1, keepdims=True)
    centre = middle + left * across / 2
    dashed = two_way & (way @ (1.0, 0.123) > 0)
    dashes = np.stack([centre - along / 4, centre + along / 4], axis=1)[dashed]
    cells = np.c_[middle * terrain.metres // _ARROW_SPACING, np.rint(way)][~two_way]
    arrows = lanes[~two_way][np.unique(cells, axis=0, return_index=True)[1]]
    crossings = shapely.STRtree([feature.shape for feature in terrain.of_kind("crossing")])

    def off_crossings(marks: Floats) -> Floats:
        on = crossings.query(shapely.linestrings(marks), "dwithin", 0.5 / terrain.metres)[0]
        return np.delete(marks, on, axis=0)

    return {"dashes": off_crossings(dashes), "arrows": off_crossings(arrows)}
