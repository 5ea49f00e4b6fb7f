"""People who walk in twos and threes."""

from math import cos, pi, sin, sqrt

import numpy as np
from numpy.typing import ArrayLike

from hueandcry.model import (
    Floats,
    Game,
    Ground,
    Ints,
    Network,
    Orders,
    Routes,
    as_points,
    count_within,
    each,
    nearest_within,
    spaced,
)

from .formation import ABREAST, HURRY, TOGETHER, Parties, Surroundings, in_formation
from .ways import by_sidewalk

_LARGEST = 3
_THREES = 0.25  # the share of groups that are of three
_BESIDE = 1.5  # metres within which someone has joined a leader who stands
_LOST = 25.0  # metres apart at which companions give each other up
_PATIENCE = 40.0  # seconds apart after which they do
_THRONG, _ROUND = 12, 2.0  # so many people within so many metres leave no room to walk abreast
_CLOCK = np.array([(cos(k * pi / 6), sin(k * pi / 6)) for k in range(12)])


class Company:
    """Who walks with whom. Only a group's leader needs a route, and the others take theirs from it.

    Each turn, find routes for `leaders(rows)` and give the orders that `along` makes of them.
    `group` is each figure's group, or -1, and `leader` the row that it was last put behind.
    """

    def __init__(self, game: Game, sidewalks: Network | None = None) -> None:
        """Given `sidewalks`, routes are taken to run over its nodes, and groups keep to those."""
        self.game, self._sidewalks = game, sidewalks
        self._crossing = sidewalks.kind == "crossing" if sidewalks else None
        self.group: Ints = np.empty(0, np.int64)
        self.leader: Ints = np.empty(0, np.int64)
        self._members = np.empty((0, _LARGEST), np.int64)
        self._parties = self._members  # the members who walk this turn, leader first, then -1
        self._apart = np.empty(0)  # seconds
        self._keep_up()

    def form(
        self, rows: Ints, share: float, rng: np.random.Generator, by_place: bool = False
    ) -> None:
        """Put that `share` of `rows` into groups: of consecutive rows, or else of neighbours."""
        self._keep_up()
        wanted = round(share * len(rows))
        if wanted < 2:
            return
        threes = round(wanted * _THREES / (2 + _THREES))
        if (wanted - 3 * threes) % 2:
            threes += 1 if 3 * (threes + 1) <= wanted else -1
        counts = (len(rows) - wanted, (wanted - 3 * threes) // 2, threes)
        sizes = rng.permutation(np.repeat([1, 2, 3], counts))
        if by_place:
            rows = rows[_snaking(self.game.figures.xy[rows])]
        first, sizes, slots = (np.cumsum(sizes) - sizes)[sizes > 1], sizes[sizes > 1], np.arange(3)
        filled = slots < sizes[:, None]
        members = np.where(filled, rows.take(first[:, None] + slots, mode="clip"), -1)
        self.group[members[filled]] = len(self._members) + filled.nonzero()[0]
        self._members = np.vstack([self._members, members])
        self.leaders(rows[:0])

    def assemble(self, rows: Ints, keep_clear: ArrayLike = (), berth: float = 0.0) -> None:
        """Put those of `rows` who have company beside their leader, where there is room: clear of
        `rows`, of everyone on the table and, by `berth`, of the points `keep_clear`."""
        figures, metre = self.game.figures, 1 / self.game.terrain.metres
        self.leaders(rows)
        waiting = rows[self.leader[rows] != rows]
        taken = np.vstack([figures.xy[figures.solid], figures.xy[rows[~figures.solid[rows]]]])
        for attempt in range(24):
            if not len(waiting):
                break
            ground, beside = self._ground(waiting), figures.xy[self.leader[waiting]]
            away = ABREAST * metre * (1 + attempt // 12)
            spots = beside + away * _CLOCK[(waiting + 5 * attempt) % 12]
            fit = np.isclose(ground.straight(beside, spots).ends(), spots).all(axis=1)
            fit[nearest_within(spots, as_points(keep_clear), float(berth))[0]] = False
            if walks := self._sidewalks:
                nodes = walks.nearest(spots, ground.walls)
                fit &= np.hypot(*(spots - walks.xy[nodes]).T) <= walks.room[nodes]
            gap = 2.02 * figures.radius[waiting].max()
            placed = np.flatnonzero(fit)[spaced(spots[fit], taken, np.array([gap]), len(spots))]
            self.game.motion.place(waiting[placed], spots[placed])
            taken, waiting = np.vstack([taken, spots[placed]]), np.delete(waiting, placed)

    def leaders(self, rows: Ints) -> Ints:
        """Those of `rows` who choose the way: the lone, and the first of each group among them.

        Whoever is left out of `rows` is neither followed nor waited for.
        """
        self._keep_up()
        if not len(self._members):
            return rows
        about = np.zeros(len(self.group) + 1, np.bool_)
        about[rows] = True
        parties = np.where(about[self._members], self._members, -1)
        broken = np.flatnonzero((parties[:, 0] < 0) | (parties[:, 1] < 0))
        order = np.argsort(parties[broken] < 0, axis=1, kind="stable")
        parties[broken] = np.take_along_axis(parties[broken], order, axis=1)
        self._parties, self.leader = parties, np.arange(len(self.group))
        for slot in range(1, _LARGEST):
            there = parties[:, slot] >= 0
            self.leader[parties[there, slot]] = parties[there, 0]
        led: Ints = rows[self.leader[rows] == rows]
        return led

    def along(self, rows: Ints, routes: Routes, seconds: float) -> Orders:
        """Orders for the next `seconds`, for the leaders `rows` on `routes` and all who follow.

        A leader who is not in `rows` is taken to stand, and the others come up to him.
        """
        figures, metre = self.game.figures, 1 / self.game.terrain.metres
        if not len(self._members):
            return Orders(rows, routes, each(np.inf, len(rows)), figures.speed[rows])
        followers = np.flatnonzero(self.leader != np.arange(len(self.leader)))
        gaps = np.hypot(*(figures.xy[followers] - figures.xy[self.leader[followers]]).T) / metre
        on_the_move = np.zeros(len(figures), np.bool_)
        on_the_move[rows] = True
        late = followers[~on_the_move[self.leader[followers]] & (gaps > _BESIDE)]
        speeds = np.empty(0)
        if len(rows):
            walks = self._sidewalks
            nodes = (walks.xy, walks.room) if walks else (np.empty((0, 2)), np.empty(0))
            around = Surroundings(self._ground(rows).walls, *nodes, metre)
            rows, speeds, fields, behind = in_formation(
                routes, self._on(rows, routes), figures.xy, figures.speed, around, float(seconds)
            )
            routes, late = Routes(*fields), np.concatenate([late, behind])
        if len(late):
            late, ways = self._catching_up(late)
            rows, routes = np.concatenate([rows, late]), routes.then(ways)
            speeds = np.concatenate([speeds, HURRY * figures.speed[late]])
        self._lose_patience(followers, gaps, seconds)
        return Orders(rows, routes, each(np.inf, len(rows)), speeds)

    def _on(self, leaders: Ints, routes: Routes) -> Parties:
        """The party on each route, and what lies before it."""
        figures, metre = self.game.figures, 1 / self.game.terrain.metres
        rows, groups = np.full((len(leaders), _LARGEST), -1), self.group[leaders]
        grouped = np.flatnonzero((groups >= 0) & (self._parties[groups, 0] == leaders))
        rows[grouped] = self._parties[groups[grouped]]
        rows[:, 0] = leaders
        hemmed_in, in_the_road = np.zeros((2, len(leaders)), np.bool_)
        fronts, people = figures.xy[leaders[grouped]], figures.xy.compress(figures.solid, axis=0)
        hemmed_in[grouped] = count_within(fronts, people, _ROUND * metre) >= _THRONG
        if self._crossing is not None:
            nodes = routes.nodes[routes.first[:-1]]
            in_the_road = self._crossing[nodes] & (nodes >= 0)
        return Parties(rows, hemmed_in, in_the_road)

    def _catching_up(self, rows: Ints) -> tuple[Ints, Routes]:
        """Routes to just short of each one's leader, with `rows` in their order."""
        xy = self.game.figures.xy
        if self._sidewalks:
            rows, routes = by_sidewalk(self.game, rows, xy[self.leader[rows]])
        else:
            routes = self._ground(rows).routes(xy[rows], xy[self.leader[rows]])
        gap = ABREAST / self.game.terrain.metres
        onto_him = np.hypot(*(routes.ends() - xy[self.leader[rows]]).T) < gap
        short = routes.after(np.maximum(routes.lengths() - gap, 0.0))
        routes.points[routes.first[1:][onto_him] - 1] = short[onto_him]
        return rows, routes

    def _lose_patience(self, followers: Ints, gaps: Floats, seconds: float) -> None:
        """Whoever has been too far from the leader, or apart for too long, goes on alone."""
        stalled = (gaps > TOGETHER) | (self.game.figures.speed[followers] <= 0)
        stalled |= self.game.figures.speed[self.leader[followers]] <= 0
        self._apart[followers] = np.where(stalled, self._apart[followers] + seconds, 0.0)
        for row in followers[(gaps > _LOST) | (self._apart[followers] > _PATIENCE)].tolist():
            members = self._members[self.group[row]]
            members[members == row], self.group[row] = -1, -1
            if len(rest := members[members >= 0]) == 1:
                members[:], self.group[rest] = -1, -1

    def _ground(self, rows: Ints) -> Ground:
        return self.game.terrain.ground(self.game.figures.radius.item(rows[0]))

    def _keep_up(self) -> None:
        """Take in the figures that have been added, each alone."""
        known, count = len(self.group), len(self.game.figures)
        if count > known:
            self.group = np.append(self.group, np.full(count - known, -1))
            self.leader = np.append(self.leader, np.arange(known, count))
            self._apart = np.append(self._apart, np.zeros(count - known))


def _snaking(xy: Floats) -> Ints:
    """An order of the points in which each is near the next: to and fro along strips."""
    strip = 1.7 * sqrt(np.ptp(xy, axis=0).prod() / len(xy)) + 1e-9
    line = (xy[:, 1] - xy[:, 1].min()) // strip
    return np.lexsort((np.where(line % 2, -xy[:, 0], xy[:, 0]), line))
