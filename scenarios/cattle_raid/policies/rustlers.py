"""Two ways to steal cattle."""

from math import atan2, dist, tau

from hueandcry.model import Answer, Decision, Point

from ..choices import Deed
from ..facts import Report
from ..odds import break_in_odds, melee_odds, odds_of_being_heard
from ..set_up import fault_of_start, faults_of_change
from .player import NEVER, Outlook, Plan, Player

_SPREAD = 1.0  # inches from a leader to the edge of his group


class Rush(Player):
    """Straight for the pen, through whoever is in the way, and home with whatever is caught."""

    def choose_terrain(self, look: Outlook, decision: Decision) -> Answer:
        land = look.land
        huts = sorted(land.terrain.of_kind("hut"), key=lambda it: it.shape.distance(land.pen.shape))
        if huts and not any(faults_of_change(land, huts[0], None, look.settings)):
            return Answer("remove", value=huts[0].name, reason="One hut fewer beside the pen.")
        return Answer("keep", reason="No hut can be spared.")

    def choose_exit(self, look: Outlook, decision: Decision) -> Answer:
        pen, huts = look.land.pen.centre, look.land.huts.values()

        def trouble(name: str) -> float:
            home = look.land.edges[name].face(pen)
            on_the_way = sum(dist(hut.centre, home) < dist(pen, home) for hut in huts)
            return dist(pen, home) + 1.5 * on_the_way + 4 * self.rng.random()

        edge = min(look.land.edges, key=trouble)
        return Answer("exit", value=edge, reason="The shorter drive, past fewer huts.")

    def choose_start(self, look: Outlook, decision: Decision) -> Answer:
        land, group = look.land, look.facts.groups[decision.actor or 0]
        away = land.pen.radius + look.settings.long + _SPREAD
        x, y = land.pen.centre
        posts = [atan2(sy - y, sx - x) for sx, sy in map(look.at, look.foes)]
        ring = [
            look.land.out((x, y), way, away) for way in (*posts, *(k * tau / 12 for k in range(12)))
        ]
        for point in [*sorted(ring, key=lambda p: self.drawback(look, group, p)), *land.corners]:
            if not fault_of_start(land, point, look.settings):
                break
        return Answer("start", group.id, point=point, reason=self.start_reason)

    start_reason = "As near the pen as allowed, on the side of home."

    def drawback(self, look: Outlook, group: Report, start: Point) -> float:
        """How bad a place is to start from."""
        crowded = sum(dist(start, look.at(friend)) < 3 for friend in look.friends)
        in_a_thicket = bool(look.land.area_at(start))
        return dist(start, self.home(look, start)) / 8 + 2 * crowded + 3 * in_a_thicket

    def home(self, look: Outlook, point: Point) -> Point:
        """The nearest point of the chosen edge."""
        return look.land.edges[look.facts.exit or "A"].face(point)

    def weigh_move(self, look: Outlook, group: Report, deed: Deed) -> Plan:
        facts, here = look.facts, look.at(group)
        if group.cows:
            return Plan(6 + len(group.cows), "Drive the cows home.", self.home(look, here))
        if self.is_spent(look, group):
            return Plan(3, "Get away while anyone is left.", self.home(look, here))
        if facts.penned:
            return Plan(3 + group.dice / 10, "Make for the pen.", look.land.pen.face(here))
        if facts.loose:
            return Plan(3 + group.dice / 10, "After the loose cows.", look.closest(here, look.cows))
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
        heading = Rush.weigh_move(self, look, group, deed)
        going_home = heading.point == self.home(look, look.at(group))
        return Plan(heading.worth + 1, heading.reason) if going_home else NEVER

    def weigh_charge(self, look: Outlook, group: Report, deed: Deed) -> Plan:
        if group.cows:
            return NEVER
        foe = look.facts.groups[deed.target or 0]
        win, lose = melee_odds(group, foe, look.settings)
        prize = 5 + 5 * len(foe.cows) if not foe.sentry else 3 if look.facts.alarm else 8
        return Plan(win * prize - lose * 5, f"{win:.0%} to win the melee.")

    def weigh_catch(self, look: Outlook, group: Report, deed: Deed) -> Plan:
        return NEVER if group.cows and look.facts.alarm else super().weigh_catch(look, group, deed)

    def weigh_dismantle(self, look: Outlook, group: Report, deed: Deed) -> Plan:
        return Plan(12 - group.dice / 10, "The hedge comes down for certain, and quietly.")

    def weigh_break_in(self, look: Outlook, group: Report, deed: Deed) -> Plan:
        chance = break_in_odds(group, look.settings)
        return Plan(4 + 4 * chance, f"{chance:.0%} to break through.")

    def weigh_plunder(self, look: Outlook, group: Report, deed: Deed) -> Plan:
        if group.cows:
            return NEVER
        if deed.value in look.facts.vacated or not look.facts.hidden:
            return Plan(3.6, "Nobody is at home.")
        hut = look.land.huts[str(deed.value)]
        in_the_way = dist(look.at(group), hut.centre) < hut.radius + look.settings.short
        asleep = in_the_way and not look.facts.alarm
        return Plan(3.6, "Anyone inside is asleep.") if asleep else NEVER

    def weigh_shoot(self, look: Outlook, group: Report, deed: Deed) -> Plan:
        plan = super().weigh_shoot(look, group, deed)
        return plan if look.facts.alarm else Plan(2 * plan.worth, "Drop him, whoever hears it.")


class Stealth(Rush):
    """Weighs the odds of being heard, stalks the sentries, and keeps two Totem cards for the pen.

    Once the alarm is raised it plays like Rush.
    """

    start_reason = "Placed to pounce on a sentry, or else out of earshot."

    def choose_terrain(self, look: Outlook, decision: Decision) -> Answer:
        return Answer("keep", reason="Saving Totem cards for the pen.")

    def drawback(self, look: Outlook, group: Report, start: Point) -> float:
        settings, usual = look.settings, super().drawback(look, group, start)
        for sentry in look.foes:
            stalked = any(self._can_pounce(look, look.at(f), sentry) for f in look.friends)
            if not stalked and self._can_pounce(look, start, sentry):
                return usual - 4
        nearer = look.land.between(start, look.land.pen.centre, settings.pace * settings.short)
        return usual + 3 * self._noise(look, group, nearer)

    def _can_pounce(self, look: Outlook, start: Point, sentry: Report) -> bool:
        """Whether a sentry is too far off to stop the group picking up the pace, yet within it."""
        settings, gap = look.settings, dist(start, look.at(sentry)) - _SPREAD - 0.6
        return settings.medium < gap < settings.pace * settings.short - 0.2

    def _noise(self, look: Outlook, group: Report, end: Point) -> float:
        """The chance that any sentry hears a move that ends at a point."""
        quiet = 1.0
        for foe in look.foes if look.facts.night else ():
            if foe.sentry == "at post":
                gap = dist(end, look.at(foe)) - 2 * _SPREAD
                quiet *= 1 - odds_of_being_heard(group.men, gap, look.settings)
        return 1 - quiet

    def _is_found_out(self, look: Outlook) -> bool:
        return bool(look.facts.alarm) or any(foe.sentry == "alerted" for foe in look.foes)

    def _has_time(self, look: Outlook) -> bool:
        return look.turn < look.settings.turns / 2 and not self._is_found_out(look)

    def can_spare_totem(self, look: Outlook) -> bool:
        return not look.facts.penned or len(look.facts.totems) > look.settings.pen.totems

    def weigh_move(self, look: Outlook, group: Report, deed: Deed) -> Plan:
        facts = look.facts
        if group.cows and facts.loose and not self._is_found_out(look) and facts.phase < 3:
            return NEVER  # the first cow out raises the alarm, so let the others catch theirs
        if not facts.penned or self._is_found_out(look):
            return super().weigh_move(look, group, deed)
        assert isinstance(deed.value, float)
        return self._creep(look, group, deed.value)

    def _creep(self, look: Outlook, group: Report, reach: float) -> Plan:
        """Of some moves towards the pen, the one that best trades ground against noise."""
        here, pen = look.at(group), look.land.pen
        bearing = atan2(pen.centre[1] - here[1], pen.centre[0] - here[0])
        wanted = dist(here, pen.centre) - pen.radius - _SPREAD
        if wanted < look.settings.short / 2:
            return NEVER

        def cost(end: Point, noise: float) -> float:
            left = max(dist(end, pen.centre) - pen.radius - look.settings.short, 0.0)
            pounce = any(foe.sentry and self._can_pounce(look, end, foe) for foe in look.foes)
            return left + 10 * noise + 2 * bool(look.land.area_at(end)) - 4 * pounce

        ends = [
            look.land.out(here, bearing + turn, min(reach, wanted) * share)
            for turn in (0, 0.6, -0.6, 1.2, -1.2)
            for share in (1, 0.5)
        ]
        noises = [self._noise(look, group, end) for end in ends]
        least, noise, end = min((cost(e, n), n, e) for e, n in zip(ends, noises, strict=True))
        if least > cost(here, 0.0) + 2 * (look.turn - 1) - 0.5:
            return NEVER
        return Plan(3, f"Creep closer: {noise:.0%} to be heard.", end)

    def weigh_dismantle(self, look: Outlook, group: Report, deed: Deed) -> Plan:
        if look.facts.phase > 1 and self._has_time(look):
            return NEVER  # loose cows walk out as the turn ends; leave a whole turn to catch them
        return super().weigh_dismantle(look, group, deed)

    def weigh_break_in(self, look: Outlook, group: Report, deed: Deed) -> Plan:
        if look.facts.alarm and break_in_odds(group, look.settings) > 0.8:
            return Plan(13, "Noise no longer matters, and this saves the Totem cards.")
        if look.settings.totems.each_turn and self._has_time(look):
            return NEVER
        return super().weigh_break_in(look, group, deed)

    def weigh_shoot(self, look: Outlook, group: Report, deed: Deed) -> Plan:
        loud = getattr(look.settings.troops, group.troop).weapon == "musket"
        return NEVER if loud and not look.facts.alarm else super().weigh_shoot(look, group, deed)

    def weigh_plunder(self, look: Outlook, group: Report, deed: Deed) -> Plan:
        return super().weigh_plunder(look, group, deed) if look.facts.alarm else NEVER
