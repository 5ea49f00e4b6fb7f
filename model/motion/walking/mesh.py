"""Triangles over the walkable ground, and the way from each of their vertices to a goal."""

from heapq import heappop, heappush
from math import inf, sqrt
from typing import Any, NamedTuple

import numpy as np
import shapely

from ...basics.arrays import Floats, Ints
from ...basics.kernels import kernel
from ...space.walls import Walls, clear


class Mesh(NamedTuple):
    """Vertex v lies at `xy[v]` and is joined to `to[first[v]:first[v + 1]]`."""

    xy: Floats
    triangles: Ints
    first: Ints
    to: Ints


def triangulate(area: Any) -> tuple[Mesh, Any]:
    """The mesh of `area`, and a shapely tree of its triangles."""
    shapes = shapely.get_parts(shapely.constrained_delaunay_triangles(area))
    corners = shapely.get_coordinates(shapes).reshape(-1, 4, 2)[:, :3]
    xy, vertex = np.unique(corners.reshape(-1, 2), axis=0, return_inverse=True)
    triangles = vertex.reshape(-1, 3).astype(np.int64)
    edges = np.unique(triangles[:, [0, 1, 1, 0, 1, 2, 2, 1, 2, 0, 0, 2]].reshape(-1, 2), axis=0)
    first = np.searchsorted(edges[:, 0], np.arange(len(xy) + 1))
    return Mesh(xy, triangles, first, edges[:, 1].copy()), shapely.STRtree(shapes)


@kernel
def spread(mesh: Mesh, walls: Walls, cost: Floats, onward: Ints) -> None:
    """Fill in each vertex's distance to go and next bend, outwards from those that have a cost.

    This is Dijkstra's search, in which a vertex skips its neighbour if it can see the bend beyond
    (Theta*). Paths come out taut, and within a few per cent of the shortest.
    """
    xy, done = mesh.xy, np.zeros(len(cost), np.bool_)
    heap = [(inf, 0)]
    for v in range(len(cost)):
        if cost[v] < inf:
            heappush(heap, (cost[v], v))
    while heap[0][0] < inf:
        v = heappop(heap)[1]
        if done[v]:
            continue
        done[v] = True
        for u in mesh.to[mesh.first[v] : mesh.first[v + 1]]:
            via = onward[v]
            if via < 0 or via == u or not clear(walls, xy[u, 0], xy[u, 1], xy[via, 0], xy[via, 1]):
                via = v
            through = cost[via] + sqrt((xy[via, 0] - xy[u, 0]) ** 2 + (xy[via, 1] - xy[u, 1]) ** 2)
            if through < cost[u] - 1e-9:
                cost[u], onward[u], done[u] = through, via, False
                heappush(heap, (through, u))
