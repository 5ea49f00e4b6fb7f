"""What the crowd does when left alone, worked out for all rows at once."""

from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hueandcry.model import (
    Bools,
    Floats,
    Flowing,
    Game,
    Ints,
    Network,
    Routes,
    Signposts,
    count_within,
    kernel,
    lean_kernel,
)

from .company import Company
from .ways import (
    by_road,
    by_sidewalk,
    cutting_corners,
    has_sidewalks,
    on_foot,
    rejoining,
    streets_of,
)

_LEAVE, _VISIT, _PASS = range(3)
_CRUSH = 12  # people round one node, from which others begin to turn back
_ROUND = 2.0  # metres from a node of open ground that count as round it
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
def _places(
    network: Network, leave: str, visit: str, through: str, within: tuple[int, ...] | None = None
) -> _Places:
    ways_off, sights = network.with_role(leave), network.with_role(visit)
    ordinary = np.flatnonzero(network.kind == through)
    ordinary = ordinary[:: max(len(ordinary) // 16, 40)]
    if within is not None:  # a quarter may have few doors, and nothing else draws people to its rim
        ways_off, sights = np.intersect1d(ways_off, within), np.intersect1d(sights, within)
        ordinary = np.intersect1d(np.flatnonzero(network.kind != "crossing"), within)
        ordinary = ordinary[:: max(len(ordinary) // 32, 1)]
    groups = ((ways_off, 8, 0.25), (sights, 32, 0.55), (ordinary, 8, 0.2))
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

    Lengths are in the scenario's unit, and a turn is the time from one call to the next. Those who
    keep `company` share their leader's errand, and only he is given a route.
    """

    def __init__(
        self,
        game: Game,
        arrival: float,
        linger: int,
        *,
        patience: int = 7,
        within: Ints | None = None,
        turn_round: bool = False,
        rng: np.random.Generator | None = None,
    ) -> None:
        """`arrival` is how near counts as there, `linger` the most turns that someone stays, and
        `patience` the turns without headway after which they think of somewhere else. People's
        errands lie `within` those nodes. At the edge they `turn_round`, or else wait to be taken.
        """
        self.game, self.arrival, self.linger = game, arrival, linger
        self._patience, self._turn_round, self._rng = patience, turn_round, rng or game.crowd_rng
        self._within = None if within is None else tuple(within.tolist())
        self._flowing = isinstance(game.motion, Flowing)
        self.errand, self.stay, self._stalled = np.empty((3, 0), np.int64)
        self._keep, self._nearest_yet = np.empty((2, 0))
        self._keep_up()

    @cached_property
    def company(self) -> Company:
        """Who walks with whom; nobody, until it is told to `form` groups."""
        return Company(self.game, on_foot(self.game))

    @cached_property
    def _walks(self) -> _Places:
        return _places(on_foot(self.game), "edge", "errand", "sidewalk", self._within)

    @cached_property
    def _drives(self) -> _Places:
        return _places(streets_of(self.game).by_car, "exit", "bay", "lane")

    def walks(self, rows: Ints, reach: float) -> tuple[Ints, Routes] | None:
        """Those of the people `rows` who walk on this turn, and their routes for `reach`."""
        game, places, network = self.game, self._walks, on_foot(self.game)
        self._keep_up()
        people, own_way = self._without_goals(rows)
        rows, leader = self.company.leaders(people), self.company.leader
        self.stay[rows] -= 1
        if len(rows := rows[self.stay[rows] <= 0]):
            starts, errand = game.figures.xy.take(rows, axis=0), self.errand[rows]
            walls = game.terrain.ground(game.figures.radius.item(rows[0])).walls
            nodes = network.nearest(starts, walls)
            left = places.posts.cost[errand, nodes]
            there, purpose = (left <= self.arrival) & (errand >= 0), places.purpose[errand]
            if not self._turn_round:
                there &= purpose != _LEAVE
            if len(visiting := rows[there & (purpose == _VISIT)]):
                self.stay[visiting] = self._rng.integers(0, self.linger + 1, len(visiting))
            done, crowd = there | (errand < 0), _NOBODY
            if self._flowing:
                crowd = self._crowd(people, rows, nodes)
                done |= self._give_up(rows, nodes, left, crowd)
            self._choose(places, rows[done], nodes[done], self.arrival, crowd)
            going = self.stay[rows] <= 0
            rows, starts, nodes = rows[going], starts.compress(going, axis=0), nodes[going]
        if len(rows) < len(people):
            for column in (self.errand, self.stay):
                column[people] = column[leader[people]]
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
        self._keep_up()
        figures, everyone = game.figures, rows
        rows, own_way = self._without_goals(rows)
        self.stay[rows] -= 1
        nodes, errand = figures.node[rows], self.errand[rows]
        left = np.where(errand < 0, np.inf, places.posts.cost[errand, nodes])
        purpose = places.purpose[errand]
        parking = (purpose == _VISIT) & (left == 0)
        if np.count_nonzero(parking):
            parking &= self.parked(rows)
        if count := np.count_nonzero(parking):
            # A trip through a town takes minutes, and the bays stay empty unless a stop does too.
            longest = (16 if self._flowing else 4) * self.linger + 3
            self.stay[rows[parking]] = self._rng.integers(2, longest, count)
        done = parking | np.isinf(left) | ((purpose == _PASS) & (left < reach))
        self._choose(places, rows[done], nodes[done], reach)
        drives = None
        if len(rows := rows[self.stay[rows] <= 0]):
            starts, nodes = figures.xy.take(rows, axis=0), figures.node[rows]
            keep = np.zeros(len(rows))
            for _ in range(4):
                routes = network.follow(starts, nodes, places.posts, self.errand[rows], reach, keep)
                taken = self._bay_taken(everyone, routes.nodes[routes.first[1:] - 1], nodes)
                if not np.count_nonzero(taken):
                    break
                self._choose(places, rows[taken], nodes[taken], reach)
            drives = rows, routes
        return _joined(drives, (own_way[0], by_road(game, *own_way)) if own_way else None)

    def parked(self, cars: Ints) -> Bools:
        """Which cars stand in a bay."""
        network, figures = streets_of(self.game).by_car, self.game.figures
        nodes = figures.node[cars]
        off = np.abs(network.xy.take(nodes, axis=0) - figures.xy.take(cars, axis=0))
        in_bay: Bools = network.is_bay[nodes] & (off[:, 0] + off[:, 1] < figures.radius[cars] / 2)
        return in_bay

    def leaving(self, rows: Ints) -> Bools:
        """Whose errand takes them off the table."""
        self._keep_up()
        errand, is_car = self.errand[rows], self.game.figures.half_length[rows] > 0
        leaves: Bools = errand >= 0
        cars = np.count_nonzero(is_car)
        if not np.count_nonzero(leaves):
            return leaves
        if cars < len(rows):
            leaves &= is_car | (self._walks.purpose.take(errand, mode="clip") == _LEAVE)
        if cars:
            leaves &= ~is_car | (self._drives.purpose.take(errand, mode="clip") == _LEAVE)
        return leaves

    def forget(self, rows: Ints | int) -> None:
        """Have those figures think of a new errand."""
        self._keep_up()
        self.errand[rows] = -1

    def _keep_up(self) -> None:
        """Take in the figures that have been added."""
        if added := len(self.game.figures) - len(self.errand):
            none = np.zeros(added, np.int64)
            self.errand = np.concatenate([self.errand, none - 1])
            self.stay = np.concatenate([self.stay, none])
            self._stalled = np.concatenate([self._stalled, none])
            self._keep = np.concatenate([self._keep, self._rng.uniform(0.0, 1.0, added)])
            self._nearest_yet = np.concatenate([self._nearest_yet, none + np.inf])

    def _without_goals(self, rows: Ints) -> tuple[Ints, tuple[Ints, Floats] | None]:
        """Those who have no goal of their own; then the others, and where theirs now are."""
        own, goals, _ = self.game.figures.goals(rows)
        return (rows[~np.isin(rows, own)], (own, goals)) if len(own) else (rows, None)

    def _crowd(self, people: Ints, leaders: Ints, nodes: Ints) -> Ints:
        """How many are round each node, given the `nodes` of the `leaders` who are under way."""
        game, network, leader = self.game, on_foot(self.game), self.company.leader
        if not has_sidewalks(game):  # nodes huddle in a doorway, and would share out its crush
            return count_within(network.xy, game.figures.xy[people], _ROUND / game.terrain.metres)
        party = np.bincount(leader[people], minlength=len(leader))[leaders]
        return np.bincount(nodes.repeat(party), minlength=len(network.xy))

    def _give_up(self, rows: Ints, nodes: Ints, left: NDArray[np.float32], crowd: Ints) -> Bools:
        """Who turns back from a crush, or has come no nearer for a long while.

        Without this a knot at a busy kerb gains people faster than it loses them, for good.
        """
        nearer = left < self._nearest_yet[rows]
        self._nearest_yet[rows[nearer]] = left[nearer]
        self._stalled[rows] = np.where(nearer, 0, self._stalled[rows] + 1)
        ahead = _crowds_ahead(self._walks.posts.onward, self.errand[rows], nodes, crowd)
        put_off = ahead > _CRUSH * (1 + self._rng.random(len(rows)))
        gives_up: Bools = put_off | (self._stalled[rows] >= self._patience)
        return gives_up

    def _choose(
        self, places: _Places, rows: Ints, nodes: Ints, beyond: float, crowd: Ints = _NOBODY
    ) -> None:
        """Draw errands, where possible ones that can be reached and lie `beyond` away.

        Given the `crowd` round each node, they lead away from any crush.
        """
        if len(rows):
            luck = self._rng.random(len(rows))
            self.errand[rows] = _drawn(
                places.posts, places.weight, nodes, float(beyond), crowd, luck
            )
            self._nearest_yet[rows] = np.inf

    def _bay_taken(self, cars: Ints, ends: Ints, nodes: Ints) -> Bools:
        """Which routes end in a bay that another car stands in or has claimed first."""
        taken: Bools = streets_of(self.game).by_car.is_bay[ends]
        claimed = set(self.game.figures.node[cars].tolist())
        for i in taken.nonzero()[0].tolist():
            taken[i] = (end := ends.item(i)) in claimed and end != nodes.item(i)
            claimed.add(end)
        return taken


def _joined(
    some: tuple[Ints, Routes] | None, more: tuple[Ints, Routes] | None
) -> tuple[Ints, Routes] | None:
    if some and more:
        return np.concatenate([some[0], more[0]]), some[1].then(more[1])
    return some or more


@lean_kernel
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
