"""The quarter as everybody knows it: places a few metres apart, and the ways between them."""

from functools import lru_cache

import networkx as nx
import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra
from scipy.spatial import KDTree

from hueandcry.model import (
    PERSON_RADIUS,
    Bools,
    Floats,
    InputError,
    Network,
    Point,
    Terrain,
    as_points,
    spaced,
)

from ..crowd.open_ground import paths_over

_MOST_PLACES = 1600
_LEAST_GAP = 3.5  # metres
_IN_THE_ROAD = 2.0  # times as long that a step into the road, or out of it, seems to a walker
_ROOM = 30.0  # metres of walking within which places count as room to run


class Quarter:
    """Places on the streets, or all over the floor where there are none. Use `Quarter.of`.

    `walk[a, b]` is the metres from one to another, and `onward[b, a]` the place after a on the way
    to b. `stroll` is like `onward` for someone who keeps to the places that are `on_foot`, as far
    as he can. `room` is low in a corner or a dead end and 1 where the most ways are open.
    """

    def __init__(self, terrain: Terrain, box: tuple[float, float, float, float]) -> None:
        self._ground = ground = terrain.ground(PERSON_RADIUS)
        xy, on_foot, gap = _places(terrain, box)
        pairs = KDTree(xy).query_pairs(2.4 * gap, output_type="ndarray")
        pairs = pairs[np.lexsort(pairs.T)]
        starts, ends = xy[pairs[:, 0]], xy[pairs[:, 1]]
        routes = ground.routes(starts, ends)  # a way round a corner or a tree is a link too
        lengths, arrives = routes.lengths(), np.hypot(*(routes.ends() - ends).T) < 0.01
        linked = arrives & (lengths < 3 * gap)
        links = csr_array((lengths[linked], pairs[linked].T), shape=(len(xy), len(xy)))
        part = connected_components(links, directed=False)[1]
        kept = np.flatnonzero(part == np.bincount(part).argmax())
        self.xy: Floats = xy[kept]
        self.on_foot: Bools = on_foot[kept] if on_foot[kept].any() else ~on_foot[kept]
        links, toll = links[kept][:, kept], np.where(self.on_foot, 1.0, _IN_THE_ROAD)
        walk, onward = dijkstra(links, directed=False, return_predecessors=True)
        stroll = dijkstra(links * toll * toll[:, None], directed=False, return_predecessors=True)[1]
        self.stroll: NDArray[np.int32] = stroll.astype(np.int32)
        self.walk: NDArray[np.float32] = walk.astype(np.float32)
        self.onward: NDArray[np.int32] = onward.astype(np.int32)
        room = (self.walk < max(_ROOM, 3 * gap)).sum(axis=1)
        self.room: Floats = room / room.max()
        self.gap = gap
        graph = nx.Graph()
        graph.add_nodes_from((k, {"x": x, "y": y, "kind": ""}) for k, (x, y) in enumerate(self.xy))
        self._network = Network(graph)
        self._nearest = lru_cache(256)(self._find_nearest)

    @staticmethod
    @lru_cache(maxsize=3)
    def of(terrain: Terrain, box: tuple[float, float, float, float]) -> "Quarter":
        """The quarter within a box (left, bottom, right, top) of a terrain, worked out once."""
        return Quarter(terrain, box)

    def __deepcopy__(self, memo: object) -> "Quarter":
        return self

    def place_of(self, point: Point) -> int:
        """The nearest place that is not behind a wall."""
        return self._nearest(*point)

    def _find_nearest(self, x: float, y: float) -> int:
        return self._network.nearest(as_points((x, y)), self._ground.walls).item()

    def point(self, place: int) -> Point:
        """Where a place is."""
        x, y = self.xy[place].tolist()
        return x, y

    def path(self, start: int, end: int) -> list[int]:
        """The places along the shortest way, with both ends."""
        places, onward = [start], self.onward[end]
        while places[-1] != end:
            places.append(onward.item(places[-1]))
        return places

    def towards(
        self, start: Point, goal: Point, metres: float = 30.0, strolling: bool = False
    ) -> Point:
        """The goal if it is near, or else a point that far along the way to it."""
        here, end = self.place_of(start), self.place_of(goal)
        walk, onward, place = (
            self.walk[here],
            (self.stroll if strolling else self.onward)[end],
            here,
        )
        if walk.item(end) <= metres + self.gap:
            return goal
        while walk.item(place) < metres:
            place = onward.item(place)
        return self.point(place)


def _places(
    terrain: Terrain, box: tuple[float, float, float, float]
) -> tuple[Floats, Bools, float]:
    """Street nodes within `box`, thinned out; which are for walkers; and about the gap between."""
    streets = terrain.streets
    tries = (
        np.vstack([streets.on_foot.xy, streets.by_car.xy]) if streets else paths_over(terrain).xy
    )
    kept = np.flatnonzero(((tries >= box[:2]) & (tries <= box[2:])).all(axis=1))
    kept = kept[terrain.ground(PERSON_RADIUS).contains(tries[kept])]
    on_foot = kept < len(streets.on_foot.xy if streets else tries)
    if len(tries := tries[kept]) < 2:
        raise InputError("there are no streets where the chase begins.", key="terrain")
    gap = max(_LEAST_GAP, 0.99 * float(np.median(KDTree(tries).query(tries, 2)[0][:, 1])))
    while len(picked := spaced(tries, tries[:0], np.array([gap]), len(tries))) > _MOST_PLACES:
        gap *= 1.1
    return tries[picked], on_foot[picked], gap
