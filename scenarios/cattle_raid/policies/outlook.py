"""A view as a player reads it: who is where, and what can be seen and heard from there."""

from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from math import dist

import numpy as np

from hueandcry.agents import Country
from hueandcry.model import Bools, Feature, Floats, Point, View, honeycomb

from ..facts import Facts, Report
from ..odds import hit_odds, odds_of_being_heard
from ..set_up import faults_of_change
from ..settings import RaidSettings
from ..table import least_gap

SPREAD = 1.0
"""Inches from a leader to the furthest of his men."""
_SHARES = np.arange(8, 0, -1) / 8


class Outlook:
    """One view, sorted for a player: `friends` and `foes` are the known groups on the table.

    `sentries` are those among the foes, and `alerted` is whether any of them has left his post.
    `extra` is the dice that Totem cards have added.
    """

    def __init__(self, view: View) -> None:
        self.view, self.turn = view, view.turn
        self.facts: Facts = view.facts
        self.settings: RaidSettings = view.settings
        self.land: Country = self.facts.land
        self.friends: list[Report] = []
        self.foes: list[Report] = []
        self.sentries: list[Report] = []
        self.alerted = False
        self.extra = self.facts.boosts.count("dice") * self.settings.totems.dice
        for group in self.facts.groups.values():
            if group.place != "on table":
                continue
            if group.side == view.side:
                self.friends.append(group)
                continue
            self.foes.append(group)
            if group.sentry:
                self.sentries.append(group)
                self.alerted |= group.sentry == "alerted"

    @cached_property
    def cows(self) -> list[Point]:
        """The places of the loose cows."""
        return [self.where(cow) for cow in self.facts.loose]

    @property
    def own(self) -> list[Report]:
        """The side's groups that have men, on the table or not."""
        return [it for it in self.facts.groups.values() if it.side == self.view.side and it.men]

    @cached_property
    def marksmen(self) -> Report | None:
        """The side's own group with the most shooting dice, sentries apart."""
        best, troops, side = None, self.settings.troops, self.view.side
        for it in self.facts.groups.values():
            if it.side == side and it.men and not it.sentry:
                is_better = best is None or it.shots > best.shots
                if is_better and getattr(troops, it.troop).weapon != "none":
                    best = it
        return best

    @property
    def charge(self) -> float:
        """CR-B4: the inches of a move that picks up the pace."""
        return self.settings.short * self.settings.pace

    @property
    def sanctuary(self) -> float:
        """CR-8: within these inches of the pen's centre, nobody can be charged from a start."""
        return self.land.pen.radius + self.settings.long - self.charge - SPREAD / 2

    @property
    def phases_left(self) -> int:
        """How many phases may follow this one."""
        return 3 * (self.settings.turns - self.turn + 1) - self.facts.phase

    def where(self, row: int) -> Point:
        """The place of a figure that is seen."""
        return self.view.xy.item(row, 0), self.view.xy.item(row, 1)

    def at(self, group: Report) -> Point:
        """A group's place, or the middle of the table for one that has yet to come on."""
        return group.at or self.land.centre

    def nearest(self, group: Report, others: Sequence[Report]) -> Report:
        """The closest of some other groups."""
        if len(others) == 1:
            return others[0]
        here = self.at(group)
        return min([(dist(here, other.at or here), other) for other in others])[1]

    def closest(self, here: Point, points: Iterable[Point]) -> Point:
        """The closest of some points."""
        return min([(dist(here, point), point) for point in points])[1]

    def way(self, start: Point, goal: Point, inches: float) -> list[Point]:
        """Some points within a move on the way round the terrain to a goal, the furthest first."""
        route = self.land.terrain.ground(self.settings.base_radius).routes(start, goal)
        return [(x, y) for x, y in route.marks(_SHARES * inches).tolist()]

    def apart(self, one: Report, other: Report) -> float:
        """The inches between two leaders."""
        return dist(self.at(one), self.at(other))

    def reach_from(self, point: Point) -> float:
        """CR-B4: the inches that a group with no cows or stress could move from a point."""
        near = self.settings.medium + SPREAD + 2 * self.settings.base_radius
        for foe in self.foes:
            if dist(point, self.at(foe)) < near:
                return self.settings.short
        return self.charge

    def might(self, group: Report) -> float:
        """The successes that a group can expect in a melee."""
        return group.dice * hit_odds(group, self.settings)

    def noise(self, group: Report, end: Point) -> float:
        """CR-12: the chance that any sentry hears a move that ends at a point."""
        quiet = 1.0
        for foe in self.foes if self.facts.night else ():
            if foe.sentry == "at post":
                gap = dist(end, self.at(foe)) - SPREAD - 2 * self.settings.base_radius
                quiet *= 1 - odds_of_being_heard(group.men, gap, self.settings)
        return 1 - quiet

    def approaches(self) -> Floats:
        """CR-8: open ground in three rings, the first as near the pen as a group may start."""
        pen, settings = self.land.pen, self.settings
        rings = pen.radius + settings.long + settings.base_radius + SPREAD + np.array([0, 2.5, 6])
        points = around(pen.centre, rings, 48)
        return points[self.is_open(points)]

    def place_for(self, piece: Feature, spots: Floats) -> Point | None:
        """CR-1, CR-4: about the first of some spots to which the side may move a piece."""
        land, settings = self.land, self.settings
        others = [it for it in land.terrain.features if it is not piece]
        discs = [land.pieces[it.name] for it in others]
        gaps = [least_gap(piece.kind, it.kind, settings) for it in others]
        room = np.add(gaps, land.pieces[piece.name].radius) + [disc.radius for disc in discs]
        away = np.linalg.norm(spots[:, None] - [disc.centre for disc in discs], axis=2)
        for x, y in spots[(away > room).all(axis=1)][:3].tolist():
            if not any(faults_of_change(land, piece, (x, y), settings, self.view.side)):
                return x, y
        return None

    def is_open(self, points: Floats) -> Bools:
        """Where a man can stand."""
        return self.land.terrain.ground(self.settings.base_radius).contains(points)

    def hidden_by_day(self, points: Floats) -> Bools:
        """CR-11: at which points a whole group has room and is out of every sentry's sight."""
        places = points[:, None] + honeycomb(7) * 2.5 * self.settings.base_radius
        hidden = np.ones(len(points), np.bool_)
        for men in (places[:, :1], places[:, 1:]):  # the leaders alone rule most points out
            for sentry in self.sentries:
                seen = self.land.open_to_view(self.at(sentry), men[hidden].reshape(-1, 2))
                hidden[hidden] = ~seen.reshape(-1, men.shape[1]).any(axis=1)
        hidden[hidden] = self.is_open(places[hidden].reshape(-1, 2)).reshape(-1, 7).all(axis=1)
        for area in self.land.areas:
            hidden &= np.hypot(*(points - area.centre).T) > area.radius
        return hidden


def around(centre: Point, radii: Sequence[float] | Floats, count: int) -> Floats:
    """`count` points on each of some circles."""
    return np.multiply.outer(radii, _circle(count)).reshape(-1, 2) + centre


@cache
def _circle(count: int) -> Floats:
    angles = np.linspace(0, 2 * np.pi, count, endpoint=False)
    return np.column_stack([np.cos(angles), np.sin(angles)])
