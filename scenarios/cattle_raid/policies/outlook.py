"""A view as a player reads it: who is where, and what can be seen and heard from there."""

from collections.abc import Iterable, Sequence
from functools import cache
from math import dist

import numpy as np

from hueandcry.agents import Country
from hueandcry.model import Bools, Floats, Point, View, honeycomb

from ..facts import Facts, Report
from ..odds import hit_odds, odds_of_being_heard
from ..settings import RaidSettings

SPREAD = 1.0
"""Inches from a leader to the furthest of his men."""


class Outlook:
    """One view, sorted for a player: `friends` and `foes` are the known groups on the table.

    `cows` are the places of the loose cows, and `extra` the dice that Totem cards have added.
    """

    def __init__(self, view: View) -> None:
        self.view, self.turn = view, view.turn
        self.facts: Facts = view.facts
        self.settings: RaidSettings = view.settings
        self.land: Country = self.facts.land
        self.friends: list[Report] = []
        self.foes: list[Report] = []
        self.cows = [self.where(cow) for cow in self.facts.loose]
        self.extra = self.facts.boosts.count("dice") * self.settings.totems.dice
        for group in self.facts.groups.values():
            if group.place == "on table":
                (self.friends if group.side == view.side else self.foes).append(group)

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
        here = self.at(group)
        return min([(dist(here, other.at or here), other) for other in others])[1]

    def closest(self, here: Point, points: Iterable[Point]) -> Point:
        """The closest of some points."""
        return min([(dist(here, point), point) for point in points])[1]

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

    def is_open(self, points: Floats) -> Bools:
        """Where a man can stand."""
        return self.land.terrain.ground(self.settings.base_radius).contains(points)

    def hidden_by_day(self, points: Floats) -> Bools:
        """CR-11: at which points a whole group has room and is out of every sentry's sight."""
        men = (points[:, None] + honeycomb(7) * 2.5 * self.settings.base_radius).reshape(-1, 2)
        unseen = self.is_open(men)
        for foe in self.foes:
            if foe.sentry:
                unseen &= ~self.land.open_to_view(self.at(foe), men)
        hidden: Bools = np.logical_and.reduce(unseen.reshape(len(points), 7), axis=1)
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
