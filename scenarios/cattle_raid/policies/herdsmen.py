"""Two ways to guard a village."""

from math import atan2, dist, pi, tau

from hueandcry.model import Answer, Decision, Point

from ..choices import Deed
from ..facts import Report
from ..odds import hit_odds, melee_odds
from ..set_up import fault_of_post
from .player import NEVER, Outlook, Plan, Player


class Outposts(Player):
    """Rings the pen with sentries, runs to wake a hut, then heads the drovers off."""

    def choose_post(self, look: Outlook, decision: Decision) -> Answer:
        point, reason = self.post(look)
        for spot in (point, *look.land.corners):
            if not fault_of_post(look.land, spot):
                break
        return Answer("post", decision.actor, point=spot, reason=reason)

    def post(self, look: Outlook) -> tuple[Point, str]:
        """Evenly round the pen, the first towards the nearer short edge."""
        pen = look.land.pen
        edges = [edge.face(pen.centre) for edge in look.land.edges.values()]
        x, y = look.closest(pen.centre, edges)
        first = atan2(y - pen.centre[1], x - pen.centre[0]) + self.rng.uniform(-pi / 8, pi / 8)
        bearing = first + len(look.friends) * tau / look.settings.sentries
        post = look.land.out(pen.centre, bearing, pen.radius + look.settings.short)
        return post, "Covers an approach to the pen."

    def choose_hut(self, look: Outlook, decision: Decision) -> Answer:
        land, group = look.land, look.facts.groups[decision.actor or 0]
        empty = [land.huts[option.answer.value] for option in decision.offers[:-1]]
        later = [g for g in look.facts.groups.values() if g.side == self.side and g.id > group.id]
        stronger = [other for other in later if self._might(look, other) > self._might(look, group)]
        if len(stronger) >= len(empty):
            return Answer("stay-away", group.id, reason="The huts are kept for stronger groups.")
        hut = sorted(empty, key=lambda hut: dist(hut.centre, land.pen.centre))[len(stronger)]
        reason = "The strongest sleep nearest the pen."
        return Answer("hide", group.id, value=hut.name, reason=reason)

    def _might(self, look: Outlook, group: Report) -> float:
        return group.dice * hit_odds(group, look.settings)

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
                return Plan(20, "Run to wake a hut.", look.closest(here, huts))
        if group.cows:
            threat = look.at(look.nearest(group, look.foes)) if look.foes else None
            if threat is None or dist(here, threat) > look.settings.long:
                return NEVER
            away = look.land.between(here, threat, -look.settings.long)
            return Plan(3, "Keep the cows out of reach.", away)
        fitness = self._might(look, group) - 2 * (group.at is None)
        if drovers := [foe for foe in look.foes if foe.cows]:
            quarry = look.at(look.nearest(group, drovers))
            far = dist(here, quarry)
            home = self.likely_exit(look, quarry)
            cut = look.land.between(quarry, home, min(far / 2, look.settings.long))
            return Plan(max(3.5 + fitness - far / 8, 0.5), "Cut off the likely way home.", cut)
        if facts.loose:
            cow = look.closest(here, look.cows)
            return Plan(max(3 + fitness - dist(here, cow) / 8, 0.5), "Round up the cows.", cow)
        if look.foes and not group.sentry:
            foe = look.at(look.nearest(group, look.foes))
            return Plan(max(2 + fitness - dist(here, foe) / 8, 0.5), "Close with the raiders.", foe)
        pen = look.land.pen
        if facts.penned and dist(here, pen.centre) > pen.radius + look.settings.short:
            return Plan(max(1 + fitness, 0.5), "Guard the pen.", pen.face(here))
        return NEVER

    def weigh_charge(self, look: Outlook, group: Report, deed: Deed) -> Plan:
        foe = look.facts.groups[deed.target or 0]
        win, lose = melee_odds(group, foe, look.settings)
        prize = 7 + 10 * len(foe.cows) + 2 * foe.plunder + 4 / foe.men
        return Plan(win * prize - lose * (4 + 20 * len(group.cows)), f"{win:.0%} to win the melee.")


class CloseGuard(Outposts):
    """Posts each sentry beside a hut near the pen, where he can wake it in one move."""

    def post(self, look: Outlook) -> tuple[Point, str]:
        pen = look.land.pen
        huts = sorted(look.land.huts.values(), key=lambda hut: dist(hut.centre, pen.centre))
        if len(huts) <= len(look.friends):
            return super().post(look)
        hut = huts[len(look.friends)]
        post = look.land.between(hut.face(pen.centre), pen.face(hut.centre), 1.0)
        return post, f"One step from {hut.name}."
