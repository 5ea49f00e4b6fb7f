"""The sidewalk graph: a line of nodes down narrow ways, a lattice over wide ones."""

from itertools import pairwise
from typing import Any

import networkx as nx
import numpy as np
import shapely
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from ..basics.arrays import Bools, Floats, Ints
from ..space.terrain import Feature
from .clearance import Clearance
from .crossings import Crossing
from .paving import MARGIN, Paving
from .plan import Scale, polygons

_CROSSING_COST = 2
_APART, _LINKED = 0.85, 2.1
"""In steps: the least distance between nodes, and the longest edge."""


def footways(
    paving: Paving, crossings: list[Crossing], outline: Any, scale: Scale
) -> tuple[nx.Graph, float]:
    """The largest connected part of the graph, in metres, and its share of all the nodes."""
    step = scale.foot_step
    walks = Clearance(paving.centres([]))
    if walks.area.is_empty:
        return nx.Graph(), 1.0
    landed = [(each, ends) for each in crossings if (ends := _landings(each, walks, scale)).size]
    landings = np.reshape([ends for _, ends in landed], (-1, 2))
    ways_off = _ways_off(walks, outline, scale)
    xy = _spread(np.vstack([landings, ways_off]), walks, paving.public, scale)
    room = np.minimum(walks.round(xy), step)
    edges, fit = _links(xy, room, walks, step)

    everywhere = Clearance(paving.centres([each.shape for each, _ in landed]))
    on_road, over = _over_crossings([each for each, _ in landed], len(xy), step)
    crossing = np.arange(len(xy) + len(on_road)) >= len(xy)
    xy, room = np.vstack([xy, on_road]), np.append(room, everywhere.round(on_road).clip(max=step))
    edges, fit = np.vstack([edges, over]), np.append(fit, everywhere.fit(xy, room, over))
    edges, fit = edges[fit > 0], fit[fit > 0]
    share = np.ones(len(xy))
    np.minimum.at(share, edges.ravel(), fit.repeat(2))
    room *= share

    kind = np.full(len(xy), "sidewalk", object)
    kind[shapely.contains_xy(paving.public, *xy.T)], kind[crossing] = "public", "crossing"
    role = np.full(len(xy), "", object)
    role[len(landings) : len(landings) + len(ways_off)] = "edge"
    part = connected_components(_adjacency(edges, len(xy)))[1]
    kept = part == np.bincount(part, minlength=1).argmax()
    spare = np.flatnonzero(kept & ~crossing & (np.arange(len(xy)) >= len(landings) + len(ways_off)))
    role[spare[_errands(xy[spare], room[spare], kind[spare], paving.places, step)]] = "errand"

    graph = nx.Graph()
    for node in np.flatnonzero(kept).tolist():
        x, y = xy[node].tolist()
        graph.add_node(node, x=x, y=y, kind=kind[node], room=float(room[node]))
        if role[node]:
            graph.nodes[node]["role"] = role[node]
    for a, b in edges[kept[edges[:, 0]]].tolist():
        graph.add_edge(a, b, cost=_CROSSING_COST if crossing[a] or crossing[b] else 1)
    return graph, float(kept.sum() / max(len(kept), 1))


def _landings(crossing: Crossing, walks: Clearance, scale: Scale) -> Floats:
    """Where people wait at both ends of a crossing; nothing if either end has no sidewalk."""
    outward = crossing.kerbs - crossing.kerbs[::-1]
    outward /= np.hypot(*outward[0])
    depths = scale.base + np.linspace(0.2, 1.2, 5)
    tries = crossing.kerbs[:, None] + depths[:, None] * outward[:, None]
    room = walks.round(tries.reshape(-1, 2)).reshape(2, -1)
    return tries[(0, 1), room.argmax(axis=1)] if room.max(axis=1).min() > 0.1 else np.empty((0, 2))


def _over_crossings(crossings: list[Crossing], first: int, step: float) -> tuple[Floats, Ints]:
    """Nodes on the carriageway, numbered from `first`, and the steps from landing to landing."""
    xy: list[Floats] = []
    steps: list[tuple[int, int]] = []
    for index, crossing in enumerate(crossings):
        a, b = crossing.kerbs
        count = int(np.ceil(np.hypot(*(b - a)) / step))
        nodes = range(first + len(xy), first + len(xy) + count)
        xy += [a + (b - a) * (i + 0.5) / count for i in range(count)]
        steps += pairwise([2 * index, *nodes, 2 * index + 1])
    return np.reshape(xy, (-1, 2)), np.array(steps, int).reshape(-1, 2)


def _ways_off(walks: Clearance, outline: Any, scale: Scale) -> Floats:
    """Points at which a base on foot-ground touches the outline."""
    inner = polygons(outline.buffer(-scale.base - 1.5 * MARGIN, join_style="mitre"))
    rim = shapely.MultiLineString([part.exterior for part in inner])
    points = []
    for piece in shapely.get_parts(shapely.line_merge(rim & walks.area)):
        if piece.length > 0.1:
            count = max(int(piece.length / scale.foot_step / 1.2), 1)
            shares = (np.arange(count) + 0.5) / count
            points += shapely.line_interpolate_point(piece, shares, normalized=True).tolist()
    xy: Floats = shapely.get_coordinates(np.array(points, object))
    return xy


def _spread(fixed: Floats, walks: Clearance, public: Any, scale: Scale) -> Floats:
    """The `fixed` points, and then nodes about a step apart over all the foot-ground."""
    step = scale.foot_step
    lattice = walks.lattice(step)
    gap = walks.round(lattice)
    in_public = shapely.contains_xy(public, *lattice.T)
    lattice = lattice[gap >= np.where(in_public, 0.4, 0.9) * step]
    middles, width = walks.middles(1.5 * step, step / 4)
    order = np.lexsort((middles[:, 0] + 0.618 * middles[:, 1], -(width * 12 / step).round()))
    order = order[(width[order] > 0.3) & walks.holds(middles[order])]
    middles, width = middles[order], width[order]
    narrow = width < np.where(shapely.contains_xy(public, *middles.T), 0.9, 1.5) * step
    xy = np.vstack([fixed, middles[narrow], lattice, middles[~narrow]])
    tree, crowded, chosen = KDTree(xy), np.zeros(len(xy), bool), []
    for index in range(len(xy)):
        if index < len(fixed) or not crowded[index]:
            chosen.append(index)
            crowded[tree.query_ball_point(xy[index], _APART * step)] = True
    return xy[chosen]


def _links(xy: Floats, room: Floats, walks: Clearance, step: float) -> tuple[Ints, Floats]:
    """The edges between neighbouring nodes, and the share of their room that each leaves."""
    tree = KDTree(xy)
    pairs = tree.query_pairs(_LINKED * step, output_type="ndarray")
    pairs = pairs[np.lexsort(pairs.T[::-1])]
    length = np.hypot(*(xy[pairs[:, 0]] - xy[pairs[:, 1]]).T)
    pairs, length = pairs[length > 0.01], length[length > 0.01]
    fit = walks.fit(xy, room, pairs)
    bypassed = tree.query(xy[pairs].mean(axis=1))[0] < 0.42 * length
    chosen: Bools = (fit > 0.85) & ~bypassed
    # An edge that skips a node or shaves a corner is added only where it saves a detour.
    for least in (0.85, 0.6, 0.3, 0.02):
        near = _adjacency(pairs[chosen], len(xy))
        tried = np.flatnonzero(~chosen & (fit > least))
        a, b = pairs[tried].T
        chosen[tried[(near[a] @ near).multiply(near[b] @ near).sum(axis=1) == 0]] = True
    return pairs[chosen], fit[chosen]


def _adjacency(edges: Ints, count: int) -> Any:
    """Which nodes are the same or one edge apart."""
    a, b = np.vstack([edges, edges[:, ::-1], np.arange(count).repeat(2).reshape(-1, 2)]).T
    return csr_array((np.ones(len(a), bool), (a, b)), shape=(count, count))


def _errands(xy: Floats, room: Floats, kind: Any, places: list[Feature], step: float) -> Ints:
    """The best node in each square of a grid: at a stall, else in a public space or at a door."""
    points = shapely.points(xy)
    worth = np.minimum(room / step, 0.9) + 2.0 * (kind == "public")
    for kinds, value in ((("building",), 1.0), (("stall", "fountain"), 4.0)):
        tree = shapely.STRtree([place.shape for place in places if place.kind in kinds])
        worth[np.unique(tree.query(points, "dwithin", max(1.2 * step, 2.2))[0])] += value
    cells = xy / (5 * step)
    worth -= np.hypot(*(cells % 1 - 0.5).T)
    order = np.argsort(-worth, kind="stable")
    return order[np.unique(cells[order] // 1, axis=0, return_index=True)[1]]
