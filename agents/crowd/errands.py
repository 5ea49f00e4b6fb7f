"""What the crowd does when left alone, worked out for all rows at once."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hueandcry.model import Bools, Floats, Flowing, Game, Ints, Network, Routes, Signposts, kernel

from ..car import Car
from ..civilian import Civilian
from .ways import by_road, by_sidewalk, cutting_corners, rejoining, streets_of

_LEAVE, _VISIT, _PASS = range(3)
_CRUSH = 12  # people round one node, from which others begin to turn back
_STALLED = 7  # turns without headway after which someone thinks of somewhere else
_FAR = 50  # times the distance that counts as there; errands further off are rare
_NOBODY = np.empty(0, np.int64)


class _Places(NamedTuple):
    """Kinds of destination. Each is a scatter of nodes, and an errand goes to the nearest of them,
    so a town needs no more signposts than a table and its crowd does not drain to a few spots."""

    posts: Signposts
    purpose: Ints
    weight: Floats

    def __deepcopy__(self, memo: object) -> "_Places":
        return self


@lru_cache(maxsize=4)
def _places(network: Network, leave: str, visit: str, through: str) -> _Places:
    ordinary = np.flatnonzero(network.kind == through)
    groups = (
        (network.with_role(leave), 8, 0.25),
        (network.with_role(visit), 32, 0.55),
        (ordinary[:: max(len(ordinary) // 16, 40)], 8, 0.2),
    )
    scatters, purposes, weights = [], [], []
    for purpose, (nodes, most, share) in enumerate(groups):
        kinds = min(len(nodes), most)
        scatters += [nodes[k::kinds].tolist() for k in range(kinds)]
        purposes += [purpose] * kinds
        weights += [share / max(kinds, 1)] * kinds
    return _Places(network.signposts(scatters), np.array(purposes), np.array(weights))


class Errands:
    """People walk to a door, a stall or the edge of the table, linger, and think of somewhere else.
    They shun a crush ahead. Cars drive to a free bay and park, or leave.

    Lengths are in the scenario's unit.
    """

    def __init__(self, game: Game, arrival: float, linger: int) -> None:
        """`arrival` is how near counts as there, and `linger` the most turns that someone stays."""
        self.game, self.arrival, self.linger = game, arrival, linger
        self._flowing = isinstance(game.motion, Flowing)
        streets, count = streets_of(game), len(game.figures)
        self._walks = _places(streets.on_foot, "edge", "errand", "sidewalk")
        self._drives = _places(streets.by_car, "exit", "bay", "lane")
        self.errand = np.full(count, -1)
        self.stay = np.zeros(count, np.int64)
        self._keep = game.crowd_rng.uniform(0.0, 1.0, count)
        self._nearest_yet, self._stalled = np.full(count, np.inf), np.zeros(count, np.int64)

    def walks(self, rows: Ints, reach: float) -> tuple[Ints, Routes] | None:
        """Those of the people `rows` who walk on this turn, and their routes for `reach`."""
        game, places, network = self.game, self._walks, streets_of(self.game).on_foot
        rows, own_way = self._ask(rows, Civilian)
        self.stay[rows] -= 1
        if len(rows := rows[self.stay[rows] <= 0]):
            starts, errand = game.figures.xy[rows], self.errand[rows]
            walls = game.terrain.ground(game.figures.radius.item(rows[0])).walls
            nodes = network.nearest(starts, walls)
            left = places.posts.cost[errand, nodes]
            there = (left <= self.arrival) & (errand >= 0) & (places.purpose[errand] != _LEAVE)
            visiting = rows[there & (places.purpose[errand] == _VISIT)]
            self.stay[visiting] = game.crowd_rng.integers(0, self.linger + 1, len(visiting))
            done, crowd = there | (errand < 0), _NOBODY
            if self._flowing:
                crowd = np.bincount(nodes, minlength=len(network.xy))
                done |= self._give_up(rows, nodes, left, crowd)
            self._choose(places, rows[done], nodes[done], self.arrival, crowd)
            going = self.stay[rows] <= 0
            rows, starts, nodes = rows[going], starts[going], nodes[going]
        walks = None
        if len(rows):
            errand, keep = self.errand[rows], self._keep[rows]
            first = (
                cutting_corners(game, rows, nodes, places.posts, errand) if self._flowing else nodes
            )
            routes = network.follow(starts, first, places.posts, errand, reach, keep)
            walks = rejoining(game, rows, nodes, routes)
        return _joined(walks, by_sidewalk(game, *own_way) if own_way else None)

    def drives(self, rows: Ints, reach: float) -> tuple[Ints, Routes] | None:
        """Those of the cars `rows` that drive on this turn, and their routes for `reach`."""
        game, places, network = self.game, self._drives, streets_of(self.game).by_car
        figures, everyone = game.figures, rows
        rows, own_way = self._ask(rows, Car)
        self.stay[rows] -= 1
        nodes, errand = figures.node[rows], self.errand[rows]
        left = np.where(errand < 0, np.inf, places.posts.cost[errand, nodes])
        parking = self.parked(rows) & (places.purpose[errand] == _VISIT) & (left == 0)
        if parking.any():
            # A trip through a town takes minutes, and the bays stay empty unless a stop does too.
            longest = (16 if self._flowing else 4) * self.linger + 3
            self.stay[rows[parking]] = game.crowd_rng.integers(2, longest, parking.sum())
        done = parking | np.isinf(left) | ((places.purpose[errand] == _PASS) & (left < reach))
        self._choose(places, rows[done], nodes[done], reach)
        drives = None
        if len(rows := rows[self.stay[rows] <= 0]):
            starts, nodes, keep = figures.xy[rows], figures.node[rows], np.zeros(len(rows))
            for _ in range(4):
                routes = network.follow(starts, nodes, places.posts, self.errand[rows], reach, keep)
                taken = self._bay_taken(everyone, routes.nodes[routes.first[1:] - 1], nodes)
                if not taken.any():
                    break
                self._choose(places, rows[taken], nodes[taken], reach)
            drives = rows, routes
        return _joined(drives, (own_way[0], by_road(game, *own_way)) if own_way else None)

    def parked(self, cars: Ints) -> Bools:
        """Which cars stand in a bay."""
        network, figures = streets_of(self.game).by_car, self.game.figures
        nodes = figures.node[cars]
        short = np.abs(network.xy[nodes] - figures.xy[cars]).sum(axis=1)
        in_bay: Bools = (network.role[nodes] == "bay") & (short < figures.radius[cars] / 2)
        return in_bay

    def leaving(self, rows: Ints) -> Bools:
        """Whose errand takes them off the table."""
        errand, is_car = self.errand[rows], self.game.figures.half_length[rows] > 0
        leaves = np.zeros(len(rows), np.bool_)
        for places, whose in ((self._walks, ~is_car), (self._drives, is_car)):
            whose = whose & (errand >= 0)
            leaves[whose] = places.purpose[errand[whose]] == _LEAVE
        return leaves

    def _ask(self, rows: Ints, base: type) -> tuple[Ints, tuple[Ints, Floats] | None]:
        """Call the `step` of a user's subclass. Returns the rest, then who set a goal and where."""
        agents = self.game.figures.agents
        if not len(rows) or type(agents[rows[0]]) is base:
            return rows, None
        for row in rows.tolist():
            agents[row].step()
        own = np.array([agents[row].goal is not None for row in rows.tolist()])
        goals = np.array([agents[row].goal for row in rows[own].tolist()], float)
        return rows[~own], (rows[own], goals) if own.any() else None

    def _give_up(self, rows: Ints, nodes: Ints, left: NDArray[np.float32], crowd: Ints) -> Bools:
        """Who turns back from a crush, or has come no nearer for a long while.

        Without this a knot at a busy kerb gains people faster than it loses them, for good.
        """
        nearer = left < self._nearest_yet[rows]
        self._nearest_yet[rows[nearer]] = left[nearer]
        self._stalled[rows] = np.where(nearer, 0, self._stalled[rows] + 1)
        ahead = _crowds_ahead(self._walks.posts.onward, self.errand[rows], nodes, crowd)
        put_off = ahead > _CRUSH * (1 + self.game.crowd_rng.random(len(rows)))
        gives_up: Bools = put_off | (self._stalled[rows] >= _STALLED)
        return gives_up

    def _choose(
        self, places: _Places, rows: Ints, nodes: Ints, beyond: float, crowd: Ints = _NOBODY
    ) -> None:
        """Draw errands, where possible ones that can be reached and lie `beyond` away.

        Given the `crowd` round each node, they lead away from any crush.
        """
        if len(rows):
            luck = self.game.crowd_rng.random(len(rows))
            self.errand[rows] = _drawn(
                places.posts, places.weight, nodes, float(beyond), crowd, luck
            )
            self._nearest_yet[rows] = np.inf

    def _bay_taken(self, cars: Ints, ends: Ints, nodes: Ints) -> Bools:
        """Which routes end in a bay that another car stands in or has claimed first."""
        taken: Bools = streets_of(self.game).by_car.role[ends] == "bay"
        claimed = set(self.game.figures.node[cars].tolist())
        for i in np.flatnonzero(taken).tolist():
            taken[i] = ends[i] in claimed and ends[i] != nodes[i]
            claimed.add(ends[i])
        return taken


def _joined(
    some: tuple[Ints, Routes] | None, more: tuple[Ints, Routes] | None
) -> tuple[Ints, Routes] | None:
    if some and more:
        return np.concatenate([some[0], more[0]]), some[1].then(more[1])
    return some or more


@kernel
def _crowd_ahead(onward: NDArray[np.int32], node: int, crowd: Ints) -> int:
    """The most people round any of the next three nodes."""
    most = 0
    for _ in range(3):
        node = onward[node]
        if node < 0:
            break
        most = max(most, crowd[node])
    return most


@kernel
def _crowds_ahead(onward: NDArray[np.int32], errands: Ints, nodes: Ints, crowd: Ints) -> Ints:
    crowds = np.empty(len(nodes), np.int64)
    for i in range(len(nodes)):
        crowds[i] = _crowd_ahead(onward[errands[i]], nodes[i], crowd)
    return crowds


@kernel
def _drawn(
    posts: Signposts, weight: Floats, nodes: Ints, beyond: float, crowd: Ints, luck: Floats
) -> Ints:
    errands, ladder = np.zeros(len(nodes), np.int64), np.empty(len(weight))
    for i in range(len(nodes)):
        total = 0.0
        for k in range(len(weight)):
            cost = posts.cost[k, nodes[i]]
            appeal = 1e-6 if cost <= 2 * beyond else 1.0 if cost < _FAR * beyond else 0.05
            if len(crowd):
                appeal /= max(_crowd_ahead(posts.onward[k], nodes[i], crowd) / _CRUSH, 1.0) ** 8
            total += weight[k] * appeal if cost < np.inf else 0.0
            ladder[k] = total
        while ladder[errands[i]] < luck[i] * total:
            errands[i] += 1
    return errands
