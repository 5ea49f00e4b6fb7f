"""A graph to walk on where there are no streets: a drawn floor, an empty plane, a forum."""

from functools import lru_cache
from math import sqrt

import networkx as nx
import numpy as np
import shapely
from scipy.spatial import KDTree

from hueandcry.model import PERSON_RADIUS, Floats, InputError, Network, Terrain, spaced

_SPACING = 3.0  # metres between nodes, as along a sidewalk
_MOST_NODES = 10_000  # on wider ground they are further apart
_BERTH = 0.15  # metres that a body on a node keeps from walls
_LINKED = 2.3  # spacings; on open ground a node then leads in 16 directions
_ERRANDS = 1 / 4  # the share of the nodes that are worth going to


@lru_cache(maxsize=4)
def paths_over(terrain: Terrain) -> Network:
    """A lattice over the largest connected part of the ground, with a node at each corner too.

    Its nodes are "public", as those of a square are, and a scatter of them are errands.
    """
    radius = PERSON_RADIUS / terrain.metres
    ground, roomy = terrain.ground(radius), terrain.ground(radius + _BERTH / terrain.metres)
    if roomy.area.is_empty:
        raise InputError("there is no ground that a person fits on.", key="terrain")
    spacing = max(_SPACING / terrain.metres, sqrt(roomy.area.area / _MOST_NODES))
    corners = np.unique(shapely.get_coordinates(roomy.area.simplify(radius / 4)), axis=0)
    lattice = _lattice(roomy.area.bounds, spacing)
    lattice = roomy.snap(lattice[shapely.dwithin(roomy.area, shapely.points(lattice), spacing)])
    lattice = lattice[spaced(lattice, corners, np.array([spacing / 2]), len(lattice))]
    xy = np.vstack([corners, lattice])

    pairs = KDTree(xy).query_pairs(_LINKED * spacing, output_type="ndarray")
    ends = ground.straight(xy[pairs[:, 0]], xy[pairs[:, 1]]).ends()
    graph = nx.empty_graph(len(xy))
    graph.add_edges_from(pairs[np.isclose(ends, xy[pairs[:, 1]]).all(axis=1)].tolist())
    kept = sorted(max(nx.connected_components(graph), key=len))
    graph = nx.relabel_nodes(graph.subgraph(kept), {old: new for new, old in enumerate(kept)})
    room = np.minimum(shapely.distance(shapely.points(xy[kept]), ground.area.boundary), spacing)
    cramped = room < min(np.median(room), spacing / 3)
    luck = np.random.default_rng(0).random(len(kept)) + cramped
    errands = set(np.argsort(luck, kind="stable")[: max(int(_ERRANDS * len(kept)), 8)].tolist())
    for node, (x, y) in enumerate(xy[kept].tolist()):
        role = "errand" if node in errands else ""
        graph.add_node(node, x=x, y=y, room=0.7 * room[node], kind="public", role=role)
    return Network(graph)


def _lattice(bounds: tuple[float, ...], spacing: float) -> Floats:
    x0, y0, x1, y1 = bounds
    xs, ys = (
        np.arange(low + (high - low) % spacing / 2, high + 1e-9, spacing)
        for low, high in ((x0, x1), (y0, y1))
    )
    return np.column_stack([np.tile(xs, len(ys)), np.repeat(ys, len(xs))])
