"""Stealing cattle by first silencing the sentries."""

from math import dist

import numpy as np

from hueandcry.model import Answer, Decision, Floats, Point, parameter

from ..choices import Deed
from ..facts import Report
from ..odds import melee_odds
from .outlook import SPREAD, Outlook
from .player import NEVER, Plan
from .rustlers import Rush


class Stalker(Rush):
    """Sends a group after each sentry, to fell them all before one can wake a hut.

    It acts last in one phase and first in the next. Then, or at the alarm, it plays like Rush.
    """

    quiet = parameter(10.0, "Inches that it would give up to be sure of going unheard.", 0, 99)
    silence = parameter(40.0, "What felling a sentry before the alarm is worth.", 0, 45)

    start_reason = "As near a sentry as leaves room to pick up the pace."

    def stalks(self, look: Outlook) -> bool:
        """Whether to go for the sentries now."""
        return bool(look.sentries and look.facts.penned) and not look.facts.alarm

    def is_found_out(self, look: Outlook) -> bool:
        """Whether the alarm has been raised, or a sentry is on his way to raise it."""
        return bool(look.facts.alarm) or look.alerted

    def drawbacks(self, look: Outlook, starts: Floats) -> Floats:
        if not look.sentries:
            return super().drawbacks(look, starts)
        mark = look.at(look.sentries[len(look.friends) % len(look.sentries)])
        cost: Floats = np.hypot(*(starts - mark).T) + 2 * ~look.land.open_to_view(mark, starts)
        for sentry in look.sentries:
            slowed = np.hypot(*(starts - look.at(sentry)).T) < look.settings.medium + 2 * SPREAD
            cost += look.settings.short * slowed
        return cost + self.crowding(look, starts)

    def choose_hand(self, look: Outlook, decision: Decision) -> Answer:
        if self.stalks(look):
            return Answer("hand", value=(1, 5, 7), reason="To act last, and then first.")
        return super().choose_hand(look, decision)

    def choose_card(self, look: Outlook, decision: Decision) -> Answer:
        if not self.stalks(look):
            return super().choose_card(look, decision)
        if self.is_found_out(look):
            return Answer("card", value=max(look.facts.hand), reason="Before he can wake anyone.")
        return Answer("card", value=min(look.facts.hand), reason="Last, to go twice running.")

    def mark_of(self, look: Outlook, group: Report) -> Report | None:
        """A group's own sentry. The one who is hardest to get at is given the nearest group."""
        free = list(look.friends)
        for sentry in sorted(look.sentries, key=lambda it: -look.apart(it, look.nearest(it, free))):
            if (nearest := look.nearest(sentry, free)) is group:
                return sentry
            free.remove(nearest)
        return None

    def weigh_charge(self, look: Outlook, group: Report, deed: Deed) -> Plan:
        foe = look.facts.groups[deed.target or 0]
        if not (foe.sentry and self.stalks(look)):
            return super().weigh_charge(look, group, deed)
        win = melee_odds(group, foe, look.settings, look.extra)[0]
        first = 2 * (foe.sentry == "alerted") + 2 * (foe is self.mark_of(look, group))
        return Plan(win * self.silence + first, f"{win:.0%} to silence him.")

    def weigh_move(self, look: Outlook, group: Report, deed: Deed) -> Plan:
        if not self.stalks(look):
            return super().weigh_move(look, group, deed)
        mark, worth = self.mark_of(look, group), self.silence / 3
        if mark is None:
            if not self.is_found_out(look):
                return NEVER  # one more on the move is one more to be heard
            mark, worth = look.nearest(group, look.sentries), worth / 2
        here, there = look.at(group), look.at(mark)
        if (plan := self.go_for(look, deed, there, worth, f"After {mark.name}.")).hurry:
            return plan
        assert isinstance(deed.value, float)

        def cost(end: Point) -> float:
            short = max(dist(end, there) - SPREAD - look.reach_from(end), -SPREAD)
            return short + self.quiet * look.noise(group, end)

        end = min(look.way(here, there, deed.value), key=cost)
        return Plan(worth - SPREAD, f"To within a charge of {mark.name}.", end)
