"""The quiet way to steal cattle."""

from math import atan2, dist

from hueandcry.model import Answer, Bools, Decision, Floats, Point, as_points, parameter

from ..choices import Deed
from ..facts import Report
from ..odds import break_in_odds
from .outlook import SPREAD, Outlook
from .player import NEVER, Plan
from .rustlers import Rush


class Stealth(Rush):
    """Lies up where no sentry can see it, gathering Totem cards, and strikes late.

    With nowhere to hide it creeps in before dawn. Once found out it plays like Rush.
    """

    optional_decisions = ("points", "column", "discard")

    points = parameter(50, "The budget that it takes, if it may choose.", 35, 50)
    spare_turns = parameter(1, "Turns left after the one in which it leaves hiding.", 0, 100)
    spare_night = parameter(2, "The same for turns of night, if it has nowhere to hide.", 0, 100)
    quiet = parameter(10.0, "Inches that it would give up to be sure of going unheard.", 0, 99)
    cover = parameter(12.0, "The inches further off that it would start to be out of sight.", 0, 99)

    start_reason = "Out of the sentries' sight if possible, and near the pen."
    _plan = (-1, 0)

    def choose_points(self, look: Outlook, decision: Decision) -> Answer:
        return Answer("points", value=self.points, reason="The huts hold only so many Herdsmen.")

    def drawbacks(self, look: Outlook, starts: Floats) -> Floats:
        hidden: Bools = look.hidden_by_day(starts)
        return super().drawbacks(look, starts) - self.cover * hidden

    # When to strike

    def strike_turn(self, look: Outlook) -> int:
        """The turn in which to make for the pen: by day only if every group is out of sight."""
        settings, places = look.settings, [look.at(friend) for friend in look.friends]
        eyes = [look.at(foe) for foe in look.foes if foe.sentry]
        seen = places and any(look.land.open_to_view(eye, as_points(places)).any() for eye in eyes)
        if seen or settings.village_wakes == "dawn":
            return min(settings.night_turns - self.spare_night, settings.turns - self.spare_turns)
        return settings.turns - self.spare_turns

    def is_found_out(self, look: Outlook) -> bool:
        """Whether the alarm has been raised, or a sentry is on his way to raise it."""
        return bool(look.facts.alarm) or any(foe.sentry == "alerted" for foe in look.foes)

    def is_quiet(self, look: Outlook) -> bool:
        if not look.facts.penned or self.is_found_out(look):
            return False
        if self._plan[0] != look.turn:
            self._plan = (look.turn, self.strike_turn(look))
        return look.turn < self._plan[1]

    def is_pressed(self, look: Outlook) -> bool:
        return self.is_found_out(look) and super().is_pressed(look)

    def weigh(self, look: Outlook, deed: Deed) -> Plan:
        return (
            NEVER if deed.actor is not None and self.is_quiet(look) else super().weigh(look, deed)
        )

    def can_spare_totem(self, look: Outlook) -> bool:
        return not look.facts.penned or len(look.facts.totems) > look.settings.pen.totems

    # Striking

    def weigh_move(self, look: Outlook, group: Report, deed: Deed) -> Plan:
        facts, unnoticed = look.facts, not self.is_found_out(look)
        if group.cows and facts.loose and unnoticed and facts.phase < 3:
            return NEVER  # the first cow out raises the alarm, so let the others catch theirs
        plan = super().weigh_move(look, group, deed)
        if facts.penned and facts.night and unnoticed and not plan.hurry:
            assert isinstance(deed.value, float)
            return self.creep(look, group, deed.value)
        return plan

    def creep(self, look: Outlook, group: Report, reach: float) -> Plan:
        """Of some moves towards the pen, the one that best trades ground against noise."""
        here, pen = look.at(group), look.land.pen
        bearing = atan2(pen.centre[1] - here[1], pen.centre[0] - here[0])
        most = min(reach, dist(here, pen.centre) - pen.radius - SPREAD)

        def cost(end: Point) -> float:
            left = max(dist(end, pen.centre) - pen.radius - look.settings.short, 0.0)
            return left + self.quiet * look.noise(group, end) + 2 * bool(look.land.area_at(end))

        turns = (0, 0.5, -0.5, 1, -1)
        ends = [look.land.out(here, bearing + t, most * share) for t in turns for share in (1, 0.6)]
        end = min(ends, key=cost)
        return Plan(3, f"Creep closer: {look.noise(group, end):.0%} to be heard.", end)

    def weigh_break_in(self, look: Outlook, group: Report, deed: Deed) -> Plan:
        if look.facts.alarm and break_in_odds(group, look.settings) > 0.8:
            return Plan(13, "Noise no longer matters, and this saves the Totem cards.")
        return super().weigh_break_in(look, group, deed)

    def weigh_shoot(self, look: Outlook, group: Report, deed: Deed) -> Plan:
        loud = getattr(look.settings.troops, group.troop).weapon == "musket"
        return NEVER if loud and not look.facts.alarm else super().weigh_shoot(look, group, deed)

    def weigh_plunder(self, look: Outlook, group: Report, deed: Deed) -> Plan:
        return super().weigh_plunder(look, group, deed) if look.facts.alarm else NEVER
