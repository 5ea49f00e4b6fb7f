"""The quiet way to steal cattle."""

from math import dist

import numpy as np

from hueandcry.model import Answer, Bools, Decision, Floats, as_points, parameter

from ..choices import Deed
from ..facts import Report
from ..odds import break_in_odds
from .outlook import SPREAD, Outlook
from .player import NEVER, Plan
from .stalker import Stalker


class Stealth(Stalker):
    """Lies up where no sentry can see it, gathering Totem cards, and then stalks the sentries.

    With nowhere to hide it goes before dawn. With no sentry left it waits for the last turn.
    """

    optional_decisions = ("points", "column", "discard")

    points = parameter(50, "The budget that it takes, if it may choose.", 35, 50)
    spare_turns = parameter(1, "Turns left after the one in which it leaves hiding.", 0, 100)
    spare_night = parameter(2, "The same for turns of night, if it has nowhere to hide.", 0, 100)
    spare_unwatched = parameter(0, "The same for opening the pen with no sentry left.", 0, 100)
    cover = parameter(7.0, "The inches further off that it would start to be out of sight.", 0, 99)

    start_reason = "Near a sentry, and out of sight of them all if possible."
    _plan = ((-1, 0), 0)
    _hiding: tuple[Floats, Bools] = (as_points([]), np.empty(0, np.bool_))

    def choose_points(self, look: Outlook, decision: Decision) -> Answer:
        return Answer("points", value=self.points, reason="The huts hold only so many Herdsmen.")

    def choose_terrain(self, look: Outlook, decision: Decision) -> Answer:
        return Answer("keep", reason="Every card will be needed.")

    def drawbacks(self, look: Outlook, starts: Floats) -> Floats:
        cost = super().drawbacks(look, starts)
        if self.are_exposed(look):
            return cost
        if not np.array_equal(self._hiding[0], starts):  # it is the same for every group
            self._hiding = starts, look.hidden_by_day(starts)
        return cost - self.cover * self._hiding[1]

    # When to strike

    def are_exposed(self, look: Outlook) -> bool:
        """Whether all the sentries but one stand within a first charge of where it may start."""
        pen, sentries = look.land.pen, look.sentries
        deep = sum(dist(look.at(sentry), pen.centre) < look.sanctuary for sentry in sentries)
        return deep <= 1 and len(sentries) <= len(look.own)

    def strike_turn(self, look: Outlook) -> int:
        """The turn in which to stir: by day only if every group is out of sight."""
        settings, places = look.settings, [look.at(friend) for friend in look.friends]
        by_night = min(settings.night_turns - self.spare_night, settings.turns - self.spare_turns)
        if settings.village_wakes == "dawn":
            return by_night
        if not (eyes := [look.at(sentry) for sentry in look.sentries]):
            return settings.turns - self.spare_unwatched
        seen = places and any(look.land.open_to_view(eye, as_points(places)).any() for eye in eyes)
        return by_night if seen or self.are_exposed(look) else settings.turns - self.spare_turns

    def is_quiet(self, look: Outlook) -> bool:
        if not look.facts.penned or self.is_found_out(look):
            return False
        if self._plan[0] != (now := (look.turn, len(look.sentries))):
            self._plan = (now, self.strike_turn(look))
        return look.turn < self._plan[1]

    def stalks(self, look: Outlook) -> bool:
        return super().stalks(look) and not self.is_quiet(look)

    def is_pressed(self, look: Outlook) -> bool:
        return self.is_found_out(look) and super().is_pressed(look)

    def weigh(self, look: Outlook, deed: Deed) -> Plan:
        if deed.actor is None or not self.is_quiet(look):
            return super().weigh(look, deed)
        here, pen = look.at(look.facts.groups[deed.actor]), look.land.pen
        if deed.action != "move" or look.foes or dist(here, pen.centre) < pen.radius + 4 * SPREAD:
            return NEVER
        end = look.land.between(pen.centre, here, pen.radius + 2 * SPREAD)
        return Plan(3, "Nobody is left to see them wait by the pen.", end)

    def can_spare_totem(self, look: Outlook) -> bool:
        if self.stalks(look) or not look.facts.penned:
            return True
        return len(look.facts.totems) > look.settings.pen.totems

    # Striking

    def weigh_move(self, look: Outlook, group: Report, deed: Deed) -> Plan:
        facts, unnoticed = look.facts, not self.is_found_out(look)
        if group.cows and facts.loose and unnoticed and facts.phase < 3:
            return NEVER  # the first cow out raises the alarm, so let the others catch theirs
        return super().weigh_move(look, group, deed)

    def weigh_break_in(self, look: Outlook, group: Report, deed: Deed) -> Plan:
        if not look.facts.alarm and len(look.facts.totems) >= look.settings.pen.totems:
            return NEVER
        if look.facts.alarm and break_in_odds(group, look.settings) > 0.8:
            return Plan(13, "Noise no longer matters, and this saves the Totem cards.")
        return super().weigh_break_in(look, group, deed)

    def weigh_shoot(self, look: Outlook, group: Report, deed: Deed) -> Plan:
        loud = getattr(look.settings.troops, group.troop).weapon == "musket"
        return NEVER if loud and not look.facts.alarm else super().weigh_shoot(look, group, deed)

    def weigh_plunder(self, look: Outlook, group: Report, deed: Deed) -> Plan:
        return super().weigh_plunder(look, group, deed) if look.facts.alarm else NEVER
