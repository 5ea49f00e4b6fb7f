"""The road graph cut into short pieces, and which pieces get in each other's way.

Everything here is in metres and follows from the geometry, not from the nodes' kinds. A junction,
a merge and a street too narrow for two cars are all simply places where pieces have rivals.
"""

from functools import lru_cache
from math import pi, tau
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from ...basics.arrays import Bools, Floats, Ints
from ...basics.kernels import kernel, lean_kernel
from ...space.bases import spine_gap
from ...space.network import Network
from ...space.streets import Streets

PIECE = 1.0
"""The longest piece."""

STANDSTILL_GAP = 1.5
"""Bumper to bumper in a queue."""

_MARGIN = 0.15
_IN_THE_ROAD = 1.9  # from the middle of a lane
_EASING = 3.0  # the distance from a node over which a car's heading comes round
_SIDEWAYS = 2.5  # m/s^2 that a driver accepts in a bend
_SLOWEST_BEND = 2.0  # m/s


class Links(NamedTuple):
    """Item i is linked to `to[first[i]:first[i + 1]]`."""

    first: Ints
    to: Ints


class Pieces(NamedTuple):
    """A car `offset` along a piece is at `start + offset * direction`; meanwhile its heading goes
    from `heading` to `heading + turn`. `node` is the road node that it is approaching."""

    start: Floats
    direction: Floats
    length: Floats
    heading: Floats
    turn: Floats
    node: Ints
    parking: Bools


class Lanes(NamedTuple):
    """The pieces, the speed `limit` that their bends set, and how they bear on each other.

    `behind` lists the pieces within a queue's spacing upstream, each `behind_by` from end to end.
    Cars on `rivals` could touch, though neither follows the other. A car on a `standing` piece is
    in the way only of those who follow it. `crossings` are those that a car on the piece covers,
    and crossings with no standing piece between them have the same number in `junction`.
    """

    pieces: Pieces
    limit: Floats
    standing: Bools
    onward: Links
    behind: Links
    behind_by: Floats
    rivals: Links
    crossings: Links
    junction: Ints
    radius: float
    half_length: float


class Roads:
    """The Lanes of some streets. `crossing_of` numbers each sidewalk node's crossing, or is -1.

    A footway in the road counts as a crossing, whether it is marked as one or not.
    """

    def __init__(self, streets: Streets, metres: float, radius: float, half_length: float) -> None:
        pieces, tails, heads = _cut(streets.by_car, metres)
        count = len(tails)
        self._middles = KDTree(pieces.start + pieces.direction * pieces.length[:, None] / 2)
        leaving = _links(tails, np.arange(count), count + len(streets.by_car.xy))
        onward = _links(*_follow(leaving, heads), count)
        spacing = 2 * (radius + half_length) + STANDSTILL_GAP + 0.1
        rear, front, by = _in_line(onward, pieces.length, spacing)
        p, q = self._touching(pieces, radius, half_length)
        touch = _among(rear, front, _pairs(p, q, count))
        # A car in a bay holds up nobody whom it does not touch, however near by road.
        queue = touch | ~(pieces.parking[rear] | pieces.parking[front])
        in_line = _pairs(rear, front, count)
        rivalry = ~_among(p, q, in_line + in_line.T)
        p, q = p[rivalry], q[rivalry]
        marked = streets.on_foot.kind == "crossing"
        in_road = self.in_the_road(streets.on_foot.xy * metres)
        self.crossing_of = _crossings(streets.on_foot, marked | in_road)
        covering, covered = self._covering(pieces, streets.on_foot, metres, radius, half_length)
        role = streets.by_car.role[pieces.node]
        standing = ~pieces.parking
        standing[p[~pieces.parking[q]]] = standing[covering] = False
        standing[(heads == pieces.node) & np.isin(role, ("bay", "exit"))] = True
        bend = np.abs(pieces.turn) / pieces.length + 1e-9
        self.lanes = Lanes(
            pieces,
            np.maximum(np.sqrt(_SIDEWAYS / bend), _SLOWEST_BEND),
            standing,
            onward,
            _links(front[queue], rear[queue], count),
            by[queue][np.argsort(front[queue], kind="stable")],
            _links(p, q, count),
            _links(covering, covered, count),
            _junctions(onward, ~standing, covering, covered, self.crossing_of.max(initial=-1) + 1),
            radius,
            half_length,
        )

    def __deepcopy__(self, memo: object) -> "Roads":
        return self

    def in_the_road(self, points: Floats) -> Bools:
        """Which points are on a lane, or between two."""
        near: Bools = self._middles.query(points, distance_upper_bound=_IN_THE_ROAD)[0] < np.inf
        return near

    def locate(self, xy: Floats, heading: Floats, node: Ints) -> tuple[Ints, Floats]:
        """The piece and offset of cars that face `heading` and approach or stand on `node`."""
        pieces = self.lanes.pieces
        _, near = self._middles.query(xy, k=range(1, min(16, len(pieces.node)) + 1))
        to_car, direction = xy[:, None] - pieces.start[near], pieces.direction[near]
        offset = np.clip((to_car * direction).sum(axis=2), 0.0, pieces.length[near])
        miss = np.linalg.norm(to_car - direction * offset[..., None], axis=2)
        miss += 0.01 * np.abs(_wrapped(pieces.heading[near] - heading[:, None]))
        miss += 0.1 * (pieces.node[near] != node[:, None])
        best = np.arange(len(xy)), miss.argmin(axis=1)
        return near[best], offset[best]

    def _touching(self, pieces: Pieces, radius: float, half_length: float) -> tuple[Ints, Ints]:
        """The pairs of pieces, both ways round, on which two cars could touch."""
        reach = 2 * (radius + half_length) + PIECE + _MARGIN
        pairs = self._middles.query_pairs(reach, output_type="ndarray")
        p, q = pairs[_could_touch(pieces, pairs, 2 * radius + _MARGIN, half_length)].T
        return np.append(p, q), np.append(q, p)

    def _covering(
        self, pieces: Pieces, on_foot: Network, metres: float, radius: float, half_length: float
    ) -> tuple[Ints, Ints]:
        """Pairs of a piece and a crossing that a car on it would stand across."""
        u, v = _edges(on_foot)
        u, v = u[self.crossing_of[u] >= 0], v[self.crossing_of[u] >= 0]
        spans = (on_foot.xy[v] - on_foot.xy[u]) * metres
        edge, step, steps = _split(np.hypot(*spans.T))
        spots = on_foot.xy[u[edge]] * metres + spans[edge] * (step / steps / 2)[:, None]
        ahead = half_length + radius + np.minimum(on_foot.room[u[edge]] * metres, 3.0) + PIECE
        reach = ahead.max(initial=0.0) + radius
        near = KDTree(spots).sparse_distance_matrix(self._middles, reach, output_type="ndarray")
        spot, piece = near["i"], near["j"]
        (dx, dy), (ux, uy) = (spots[spot] - self._middles.data[piece]).T, pieces.direction[piece].T
        over = (np.abs(dx * ux + dy * uy) < ahead[spot]) & (np.abs(dx * uy - dy * ux) < radius)
        pairs = np.column_stack([piece[over], self.crossing_of[u[edge[spot[over]]]]])
        covering, covered = np.unique(pairs, axis=0).T
        return covering, covered


roads_of = lru_cache(maxsize=2)(Roads)


def _wrapped(angles: Floats) -> Floats:
    return (angles + pi) % tau - pi


def _links(items: Ints, to: Ints, count: int) -> Links:
    order = np.argsort(items, kind="stable")
    return Links(np.searchsorted(items[order], np.arange(count + 1)), to[order])


def _runs(sizes: Ints) -> tuple[Ints, Ints]:
    """For runs of those sizes laid end to end: each element's run, and its place in the run."""
    run = np.repeat(np.arange(len(sizes)), sizes)
    return run, np.arange(len(run)) - (np.cumsum(sizes) - sizes)[run]


def _follow(links: Links, items: Ints) -> tuple[Ints, Ints]:
    """Every link of `items`, as an index into `items` and what it leads to."""
    which, place = _runs(np.diff(links.first)[items])
    return which, links.to[links.first[items][which] + place]


def _edges(network: Network) -> tuple[Ints, Ints]:
    return _follow(Links(network.graph.first, network.graph.to), np.arange(len(network.xy)))


def _split(lengths: Floats) -> tuple[Ints, Ints, Ints]:
    """For each piece of edges that long: its edge, its place in it, and how many the edge has."""
    sizes = np.maximum(np.ceil(lengths / PIECE), 1).astype(np.int64)
    edge, place = _runs(sizes)
    return edge, place, sizes[edge]


def _cut(roads: Network, metres: float) -> tuple[Pieces, Ints, Ints]:
    """The pieces, and the joints at which each begins and ends. Road nodes are the first joints."""
    nodes = len(roads.xy)
    u, v = _edges(roads)
    spans = (roads.xy[v] - roads.xy[u]) * metres
    lengths, bearing = np.maximum(np.hypot(*spans.T), 0.01), np.arctan2(spans[:, 1], spans[:, 0])
    parking = (roads.kind[u] == "parking") | (roads.kind[v] == "parking")
    facing = _facing(u, v, bearing, nodes)
    at_tail, at_head = _wrapped(facing[u] - bearing), _wrapped(facing[v] - bearing)
    edge, place, of = _split(lengths)
    easing, length = np.minimum(lengths, _EASING)[edge], lengths[edge] / of
    before, after = (
        np.nan_to_num(at_tail[edge]) * np.maximum(1 - done * length / easing, 0)
        + np.nan_to_num(at_head[edge]) * np.maximum(1 - (of - done) * length / easing, 0)
        for done in (place, place + 1)
    )
    start = roads.xy[u[edge]] * metres + spans[edge] * (place / of)[:, None]
    direction = (spans / lengths[:, None])[edge]
    pieces = Pieces(
        start, direction, length, bearing[edge] + before, after - before, v[edge], parking[edge]
    )
    joint = nodes + np.arange(len(edge))
    tails, heads = (
        np.where(place == 0, u[edge], joint),
        np.where(place == of - 1, v[edge], joint + 1),
    )
    return pieces, tails, heads


def _facing(u: Ints, v: Ints, bearing: Floats, nodes: int) -> Floats:
    """The heading of a car on each node: that of the one edge in or out, or between the two.

    It is NaN where several edges lead both in and out, and each then keeps its own.
    """
    arriving, leaving = np.full((2, nodes), np.nan)
    arriving[v], leaving[u] = bearing, bearing
    arriving[np.bincount(v, minlength=nodes) != 1] = np.nan
    leaving[np.bincount(u, minlength=nodes) != 1] = np.nan
    between = arriving + _wrapped(leaving - arriving) / 2
    return np.asarray(np.where(np.isnan(between), np.fmax(arriving, leaving), between))


def _in_line(onward: Links, length: Floats, reach: float) -> tuple[Ints, Ints, Floats]:
    """Each piece, those that end within `reach` downstream of its end, and how far."""
    rear = front = np.arange(len(length))
    by, found = np.zeros(len(length)), []
    while len(rear):
        which, front = _follow(onward, front)
        rear, by = rear[which], by[which] + length[front]
        keep = (by < reach) & (front != rear)
        rear, front, by = rear[keep], front[keep], by[keep]
        found.append((rear, front, by))
    rear, front, by = map(np.concatenate, zip(*found, strict=True))
    return rear, front, by


def _crossings(on_foot: Network, crossing: Bools) -> Ints:
    """A number for each connected group of `crossing` nodes, by node; -1 for the other nodes."""
    u, v = _edges(on_foot)
    joined = crossing[u] & crossing[v]
    groups, crossing_of = _groups(u[joined], v[joined], len(crossing)), np.full(len(crossing), -1)
    crossing_of[crossing] = np.unique(groups[crossing], return_inverse=True)[1]
    return crossing_of


def _junctions(onward: Links, busy: Bools, covering: Ints, covered: Ints, crossings: int) -> Ints:
    """A number for each crossing, shared by those that `busy` pieces join."""
    p, q = _follow(onward, np.arange(len(busy)))
    joined = busy[p] & busy[q]
    p, q = np.append(p[joined] + crossings, covered), np.append(q[joined], covering) + crossings
    return _groups(p, q, crossings + len(busy))[:crossings]


def _groups(p: Ints, q: Ints, count: int) -> Ints:
    """Numbers `count` items, in order of first appearance, so that each p shares its q's."""
    groups: Ints = connected_components(_pairs(p, q, count), directed=False)[1].astype(np.int64)
    return groups


def _pairs(p: Ints, q: Ints, count: int) -> csr_array:
    return csr_array((np.ones(len(p), bool), (p, q)), shape=(count, count))


def _among(p: Ints, q: Ints, pairs: csr_array) -> Bools:
    """Whether each p and its q are one of the pairs. On a whole town `np.isin` is far slower."""
    return np.asarray(pairs[p, q]) if len(p) else np.zeros(0, bool)


@lean_kernel
def pose(pieces: Pieces, piece: int, offset: float) -> tuple[float, float, float]:
    """The x, y and heading of a car `offset` along a piece."""
    return (
        pieces.start[piece, 0] + pieces.direction[piece, 0] * offset,
        pieces.start[piece, 1] + pieces.direction[piece, 1] * offset,
        pieces.heading[piece] + pieces.turn[piece] * offset / pieces.length[piece],
    )


@kernel
def _could_touch(pieces: Pieces, pairs: Ints, width: float, half_length: float) -> Bools:
    touch = np.zeros(len(pairs), np.bool_)
    for i in range(len(pairs)):
        p, q = pairs[i, 0], pairs[i, 1]
        slack = PIECE + half_length * (abs(pieces.turn[p]) + abs(pieces.turn[q])) / 2
        for k in range(9):  # the middle of each piece first, then its ends
            x, y, heading = pose(pieces, p, pieces.length[p] * ((k + 1) % 3) / 2)
            qx, qy, facing = pose(pieces, q, pieces.length[q] * ((k // 3 + 1) % 3) / 2)
            gap = spine_gap(qx - x, qy - y, heading, half_length, facing, half_length) - width
            touch[i] = gap < 0
            if gap < 0 or (k == 0 and gap > slack):
                break
    return touch
