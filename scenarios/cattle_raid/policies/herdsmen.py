"""Two ways to guard a village."""

from math import dist

import numpy as np

from hueandcry.model import Answer, Decision, Point, parameter

from ..choices import Deed
from ..facts import Report
from ..odds import melee_odds
from ..set_up import fault_of_post
from .outlook import SPREAD, Outlook, around
from .player import NEVER, Plan, Player


class Outposts(Player):
    """Builds its huts round the pen, and posts sentries by them where they see the most.

    The posts are too near the pen to be charged in the Rustlers' first move.
    A released sentry runs to wake a hut. The rest round up cows and head the drovers off.
    """

    optional_decisions = ("column", "sentries", "lay-out")

    sentries = parameter(3, "The sentries that it posts, if it may choose.", 1, 3)
    huts_moved = parameter(3, "The most huts that it moves up to the pen.", 0, 30)
    leash = parameter(3.0, "The most inches from a sentry to the hut that he would wake.", 1, 12)
    deep = parameter(3, "The sentries that it keeps out of reach of a first charge.", 0, 3)
    volleys = parameter(3.0, "What it is worth to have its best shots within range.", 0, 20)
    aggression = parameter(7.0, "What winning a melee is worth, apart from any cows.", 0, 40)
    caution = parameter(4.0, "What losing one costs, apart from any cows.", 0, 40)

    _moved = 0

    # Setting up

    def choose_sentries(self, look: Outlook, decision: Decision) -> Answer:
        answer = decision.offers[: self.sentries][-1].answer
        return answer._replace(reason="Each is one more pair of eyes and ears.")

    def choose_lay_out(self, look: Outlook, decision: Decision) -> Answer:
        land, pen = look.land, look.land.pen
        huts = sorted(land.terrain.of_kind("hut"), key=lambda it: -it.shape.distance(pen.shape))
        for hut in huts if self._moved < self.huts_moved else ():
            own = land.pieces[hut.name]
            beside = pen.radius + own.radius + 2 * SPREAD
            if dist(own.centre, pen.centre) < beside + 2:
                break
            if point := look.place_for(hut, around(pen.centre, (beside, beside + 1), 24)):
                self._moved += 1
                reason = "Its sleepers will wake beside the cows."
                return Answer("shift", point=point, value=hut.name, reason=reason)
        return Answer("keep", reason="No other hut is to go nearer the pen.")

    def choose_post(self, look: Outlook, decision: Decision) -> Answer:
        point, reason = self.post(look)
        for spot in (point, *look.land.corners):
            if not fault_of_post(look.land, spot):
                break
        return Answer("post", decision.actor, point=spot, reason=reason)

    def post(self, look: Outlook) -> tuple[Point, str]:
        """Near one of the pen's huts, with a view of the most approaches that nobody yet sees."""
        land, unseen = look.land, look.approaches()
        for friend in look.friends:
            unseen = unseen[~land.open_to_view(look.at(friend), unseen)]
        homes = sorted(land.huts.values(), key=lambda hut: dist(hut.centre, land.pen.centre))[:3]
        homes = homes or [land.pen]
        spots = np.concatenate([around(it.centre, [it.radius + self.leash], 12) for it in homes])
        spots = spots[look.is_open(spots)]
        safe = np.hypot(*(spots - land.pen.centre).T) < look.sanctuary
        if len(look.friends) < self.deep and safe.any():
            spots = spots[safe]
        posts = [(x, y) for x, y in spots.tolist() if not land.area_at((x, y))]
        views = [(np.count_nonzero(land.open_to_view(post, unseen)), post) for post in posts]
        return max(views, default=(0, land.corners[0]))[1], "Sees most of what is still unwatched."

    def choose_hut(self, look: Outlook, decision: Decision) -> Answer:
        land, group = look.land, look.facts.groups[decision.actor or 0]
        empty = [land.huts[option.answer.value] for option in decision.offers[:-1]]
        waiting = look.own[look.own.index(group) :]
        ours, *others = (look.might(it) + self.volleys * (it is look.marksmen) for it in waiting)
        stronger = [worth for worth in others if worth > ours]
        if len(stronger) >= len(empty):
            return Answer("stay-away", group.id, reason="The huts are kept for stronger groups.")
        hut = sorted(empty, key=lambda hut: dist(hut.centre, land.pen.centre))[len(stronger)]
        reason = "The strongest sleep nearest the pen."
        return Answer("hide", group.id, value=hut.name, reason=reason)

    # Playing

    def is_quiet(self, look: Outlook) -> bool:
        awake = look.settings.village_wakes == "dawn" and not look.facts.night
        return not (look.facts.alarm or awake)

    def choose_hand(self, look: Outlook, decision: Decision) -> Answer:
        if not (self.is_quiet(look) and look.friends):
            return super().choose_hand(look, decision)
        hand = (1, 2, 7) if look.turn == look.settings.turns else (1, 2, 6)
        return Answer("hand", value=hand, reason="Low cards, to have the last word on a raid.")

    def choose_card(self, look: Outlook, decision: Decision) -> Answer:
        if not self.is_quiet(look):
            return super().choose_card(look, decision)
        hand = look.facts.hand
        if any(friend.sentry == "alerted" for friend in look.friends):
            return Answer("card", value=max(hand), reason="First, to wake the village.")
        card = sorted(hand)[look.facts.phase == 1 and self.rng.random() < 0.5]
        return Answer("card", value=card, reason="Low, to answer whatever stirs.")

    def likely_exit(self, look: Outlook, drovers: Point) -> Point:
        """The middle of the edge that drovers have made for since the pen, or else the nearer."""
        pen = look.land.pen.centre
        a, b = (edge.centre for edge in look.land.edges.values())
        gained = dist(pen, a) - dist(drovers, a) - dist(pen, b) + dist(drovers, b)
        return a if dist(drovers, a) - 3 * gained < dist(drovers, b) else b

    def weigh_wake(self, look: Outlook, group: Report, deed: Deed) -> Plan:
        return Plan(30, "Raise the alarm.")

    def weigh_move(self, look: Outlook, group: Report, deed: Deed) -> Plan:
        facts, here = look.facts, look.at(group)
        if not facts.alarm and group.sentry:
            huts = [look.at(sleepers) for sleepers in facts.groups.values() if sleepers.hut]
            if huts:
                return self.go_for(look, deed, look.closest(here, huts), 20, "Run to wake a hut.")
        if group.cows:
            threat = look.at(look.nearest(group, look.foes)) if look.foes else None
            if threat is None or dist(here, threat) > look.settings.long:
                return NEVER
            away = look.land.between(here, threat, -look.settings.long)
            return Plan(3, "Keep the cows out of reach.", away)
        if look.foes and group is look.marksmen and (plan := self.take_aim(look, group)).worth:
            return plan
        fitness = look.might(group) - 2 * (group.at is None)

        def chase(goal: Point, worth: float, reason: str) -> Plan:
            worth = max(worth + fitness - dist(here, goal) / 8, 0.5)
            return self.go_for(look, deed, goal, worth, reason)

        if drovers := [foe for foe in look.foes if foe.cows]:
            quarry = look.at(look.nearest(group, drovers))
            if (plan := chase(quarry, 3.5, "After the drovers.")).hurry:
                return plan
            lead = min(dist(here, quarry) / 2, look.settings.long)
            cut = look.land.between(quarry, self.likely_exit(look, quarry), lead)
            return Plan(plan.worth, "Cut off the likely way home.", cut)
        if facts.loose:
            return chase(look.closest(here, look.cows), 3, "Round up the cows.")
        pen = look.land.pen
        if look.foes and not group.sentry:
            foe = look.closest(pen.centre if facts.penned else here, map(look.at, look.foes))
            if not facts.penned or dist(foe, pen.centre) < pen.radius + look.settings.long:
                return chase(foe, 2, "Close with the raiders.")
        if facts.penned and dist(here, pen.centre) > pen.radius + look.settings.short:
            return Plan(max(1 + fitness, 0.5), "Guard the pen.", pen.face(here))
        return NEVER

    def take_aim(self, look: Outlook, group: Report) -> Plan:
        """Bring the best shots within range, of drovers if there are any."""
        quarry = look.nearest(group, [foe for foe in look.foes if foe.cows] or look.foes)
        reach = look.settings.medium if look.facts.night else look.settings.long
        if (apart := look.apart(group, quarry)) <= reach and group.place == "on table":
            return NEVER
        off = min(reach - SPREAD, apart - 2 * SPREAD)
        point = look.land.between(look.at(quarry), look.at(group), off)
        return Plan(self.volleys + (4 if group.hut else 2), "To within a shot.", point)

    def weigh_charge(self, look: Outlook, group: Report, deed: Deed) -> Plan:
        foe = look.facts.groups[deed.target or 0]
        win, lose = melee_odds(group, foe, look.settings, look.extra)
        prize = self.aggression + 1.5 * self.cow_worth * len(foe.cows) + 4 / foe.men
        risk = self.caution + 2 * self.cow_worth * len(group.cows)
        return Plan(win * prize - lose * risk, f"{win:.0%} to win the melee.")


class CloseGuard(Outposts):
    """Posts each sentry between a hut and the pen, where he can wake it in one step."""

    def post(self, look: Outlook) -> tuple[Point, str]:
        pen = look.land.pen
        huts = sorted(look.land.huts.values(), key=lambda hut: dist(hut.centre, pen.centre))
        if len(huts) <= len(look.friends):
            return super().post(look)
        hut = huts[len(look.friends)]
        post = look.land.between(hut.face(pen.centre), pen.face(hut.centre), 1.0)
        return post, f"One step from {hut.name}."
