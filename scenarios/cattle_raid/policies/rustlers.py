"""The loud ways to steal cattle."""

from math import dist

import numpy as np

from hueandcry.model import Answer, Decision, Floats, Point, parameter

from ..choices import Deed
from ..facts import Report
from ..odds import break_in_odds, melee_odds
from ..set_up import fault_of_start, faults_of_change
from .outlook import SPREAD, Outlook, around
from .player import NEVER, Plan, Player


class Rush(Player):
    """Straight for the pen, through whoever is in the way, and home with whatever is caught."""

    aggression = parameter(5.0, "What winning a melee is worth, apart from any cows.", 0, 40)
    caution = parameter(5.0, "What losing one costs.", 0, 40)
    greed = parameter(3.0, "What plundering an empty hut is worth.", 0, 40)
    drive = parameter(6.0, "What a move towards home with cows is worth.", 0, 40)

    def choose_terrain(self, look: Outlook, decision: Decision) -> Answer:
        land = look.land
        huts = sorted(land.terrain.of_kind("hut"), key=lambda it: it.shape.distance(land.pen.shape))
        if huts and not any(faults_of_change(land, huts[0], None, look.settings)):
            return Answer("remove", value=huts[0].name, reason="One hut fewer beside the pen.")
        rim = around(land.centre, [look.settings.long - SPREAD / 10], 24)
        rim = rim[np.argsort(-np.hypot(*(rim - land.pen.centre).T), kind="stable")]
        if huts and (point := look.place_for(huts[0], rim[: len(rim) // 2])):
            reason = "No hut can be spared, so the nearest goes far from the pen."
            return Answer("shift", point=point, value=huts[0].name, reason=reason)
        return Answer("keep", reason="No hut can be spared or moved.")

    def choose_exit(self, look: Outlook, decision: Decision) -> Answer:
        pen, huts = look.land.pen.centre, look.land.huts.values()

        def trouble(name: str) -> float:
            home = look.land.edges[name].face(pen)
            on_the_way = sum(dist(hut.centre, home) < dist(pen, home) for hut in huts)
            return dist(pen, home) + 1.5 * on_the_way + 4 * self.rng.random()

        edge = min(look.land.edges, key=trouble)
        return Answer("exit", value=edge, reason="The shorter drive, past fewer huts.")

    def choose_start(self, look: Outlook, decision: Decision) -> Answer:
        starts = look.approaches()
        best = starts[self.drawbacks(look, starts).argsort(kind="stable")].tolist()
        for x, y in [*best, *look.land.corners]:
            if not fault_of_start(look.land, (x, y), look.settings):
                break
        return Answer("start", decision.actor, point=(x, y), reason=self.start_reason)

    start_reason = "As near the pen as allowed, on the side of home."

    def drawbacks(self, look: Outlook, starts: Floats) -> Floats:
        """How bad each place is to start from, in inches."""
        land = look.land

        def away(point: Point) -> Floats:
            inches: Floats = np.hypot(*(starts - point).T)
            return inches

        cost = away(land.pen.centre) + away(self.home(look, land.pen.centre)) / 16
        cost += self.crowding(look, starts)
        towards = starts - land.pen.centre
        for area in land.areas:
            there = np.subtract(area.centre, land.pen.centre)
            share = np.clip(towards @ there / (towards**2).sum(axis=1), 0, 1)
            cost += 2 * (np.hypot(*(towards * share[:, None] - there).T) < area.radius)
        return cost

    def crowding(self, look: Outlook, starts: Floats) -> Floats:
        """A drawback that rules out the places where a friend stands."""
        cost = np.zeros(len(starts))
        for friend in look.friends:
            cost += 99 * (np.hypot(*(starts - look.at(friend)).T) < 2.8 * SPREAD)
        return cost

    def home(self, look: Outlook, point: Point) -> Point:
        """The nearest point of the chosen edge."""
        return look.land.edges[look.facts.exit or "A"].face(point)

    def weigh_move(self, look: Outlook, group: Report, deed: Deed) -> Plan:
        facts, here = look.facts, look.at(group)
        if group.cows:
            return Plan(
                self.drive + len(group.cows), "Drive the cows home.", self.home(look, here), hurry=2
            )
        if self.is_spent(look, group):
            return Plan(3, "Get away while anyone is left.", self.home(look, here))
        worth = 3 + group.dice / 10
        if facts.penned:
            return self.go_for(look, deed, look.land.pen.face(here), worth, "Make for the pen.")
        if facts.loose:
            return self.go_for(look, deed, look.closest(here, look.cows), worth, "After the cows.")
        if keepers := [foe for foe in look.foes if foe.cows and foe.dice <= group.dice]:
            return Plan(2.5, "Take the cows back.", look.nearest(group, keepers).at)
        if huts := [look.land.huts[h].centre for h in facts.vacated if h not in facts.plundered]:
            return Plan(2.5, "An empty hut to plunder.", look.closest(here, huts))
        if (drovers := [friend for friend in look.friends if friend.cows]) and look.foes:
            drover = look.nearest(group, drovers)
            post = look.land.between(look.at(drover), look.at(look.nearest(drover, look.foes)), 3)
            return Plan(2.2, "Cover the drovers.", post) if dist(here, post) > 2 else NEVER
        return Plan(2, "Nothing more to be had.", self.home(look, here))

    def is_spent(self, look: Outlook, group: Report) -> bool:
        """Whether a group has more to lose than to gain by staying."""
        return bool(look.facts.alarm) and group.dice <= 1 + 3 * group.plunder

    def weigh_leave(self, look: Outlook, group: Report, deed: Deed) -> Plan:
        if group.cows:
            return Plan(20, "Home with the cows.")
        heading = self.weigh_move(look, group, Deed("move", group.id, None, 0.0))
        going_home = heading.point == self.home(look, look.at(group))
        return Plan(heading.worth + 1, heading.reason) if going_home else NEVER

    def weigh_charge(self, look: Outlook, group: Report, deed: Deed) -> Plan:
        if group.cows:
            return NEVER
        foe = look.facts.groups[deed.target or 0]
        win, lose = melee_odds(group, foe, look.settings, look.extra)
        prize = self.aggression * (0.5 if foe.sentry else 1) + self.cow_worth * len(foe.cows)
        return Plan(win * prize - lose * self.caution, f"{win:.0%} to win the melee.")

    def weigh_catch(self, look: Outlook, group: Report, deed: Deed) -> Plan:
        return NEVER if group.cows and look.facts.alarm else super().weigh_catch(look, group, deed)

    def weigh_dismantle(self, look: Outlook, group: Report, deed: Deed) -> Plan:
        return Plan(12 - group.dice / 10, "The hedge comes down for certain, and quietly.")

    def weigh_break_in(self, look: Outlook, group: Report, deed: Deed) -> Plan:
        chance = break_in_odds(group, look.settings, look.extra)
        return Plan(4 + 8 * chance, f"{chance:.0%} to break through.")

    def weigh_plunder(self, look: Outlook, group: Report, deed: Deed) -> Plan:
        if group.cows:
            return NEVER
        if deed.value in look.facts.vacated or not look.facts.hidden:
            return Plan(self.greed, "Nobody is at home.")
        hut = look.land.huts[str(deed.value)]
        in_the_way = dist(look.at(group), hut.centre) < hut.radius + look.settings.short
        asleep = in_the_way and not look.facts.alarm
        return Plan(3.6, "Anyone inside is asleep.") if asleep else NEVER

    def weigh_shoot(self, look: Outlook, group: Report, deed: Deed) -> Plan:
        plan = super().weigh_shoot(look, group, deed)
        return plan if look.facts.alarm else Plan(2 * plan.worth, "Drop him, whoever hears it.")


class Pillage(Rush):
    """Each group tries the huts until it has plunder, whether or not the village is awake."""

    start_reason = "By a hut far from the pen, which is the likeliest to be empty."

    def choose_terrain(self, look: Outlook, decision: Decision) -> Answer:
        return Answer("keep", reason="Every hut may hold plunder.")

    def drawbacks(self, look: Outlook, starts: Floats) -> Floats:
        pen = look.land.pen.centre
        huts = sorted(
            (hut.centre for hut in look.land.huts.values()), key=lambda it: -dist(it, pen)
        )
        if not huts:
            return super().drawbacks(look, starts)
        cost: Floats = np.hypot(*(starts - huts[len(look.friends) % len(huts)]).T)
        return cost + self.crowding(look, starts)

    def weigh_plunder(self, look: Outlook, group: Report, deed: Deed) -> Plan:
        return NEVER if group.cows or group.plunder else Plan(9, "See who or what is inside.")

    def weigh_move(self, look: Outlook, group: Report, deed: Deed) -> Plan:
        huts = [
            hut.centre for hut in look.land.huts.values() if hut.name not in look.facts.plundered
        ]
        if group.cows or group.plunder or not huts:
            return super().weigh_move(look, group, deed)
        return self.go_for(look, deed, look.closest(look.at(group), huts), 4, "To the next hut.")
