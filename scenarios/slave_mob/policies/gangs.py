"""The built-in ways to run a gang. They see only their side's View."""

from collections.abc import Mapping
from math import dist, inf

import shapely

from hueandcry.model import COMPASS, Answer, Decision, Json, Motion, Policy, View

from ..facts import Facts, FighterFacts, MobFacts
from ..settings import SlaveMobSettings

Limits = Mapping[str, Json]


class _Table:
    """One gang's reading of the table at one decision."""

    def __init__(self, view: View) -> None:
        self.view = view
        self.facts: Facts = view.facts
        self.settings: SlaveMobSettings = view.settings
        self.xy: list[list[float]] = view.xy.tolist()
        self.mates = [f for f in self.facts.fighters if f.gang == view.side]
        self.rivals = [f for f in self.facts.fighters if f.gang != view.side and f.state == "free"]
        self.slavers = [mob for mob in self.facts.mobs if mob.slavers]

    def apart(self, one: int, other: int) -> float:
        """The distance between two figures' centres."""
        return dist(self.xy[one], self.xy[other])

    def in_a_fight(self, me: FighterFacts, rival: FighterFacts) -> bool:
        """Whether their bases touch."""
        return self.apart(me.id, rival.id) <= 2 * self.settings.fighter_radius + Motion.contact

    def hunters_near(self, row: int) -> MobFacts | None:
        """The nearest empty-handed slavers who hunt that figure, or could from where they are."""
        settings = self.settings
        reach = settings.hunt_range + settings.mob_radius + settings.fighter_radius
        near = [
            mob
            for mob in self.slavers
            if mob.captive is None and (mob.quarry == row or self.apart(mob.id, row) <= reach)
        ]
        return min(near, key=lambda mob: self.apart(mob.id, row), default=None)

    def likely_quarry(self, mob: MobFacts) -> int | None:
        """Whom those slavers hunt, or would if they moved now."""
        if mob.quarry is not None:
            return mob.quarry
        prey = [f.id for f in self.facts.fighters if f.flesh <= f.prey_flesh and f.state == "free"]
        near = [row for row in prey if self.hunters_near(row) == mob]
        return min(near, key=lambda row: self.apart(mob.id, row), default=None)

    def mate_to_free(self, me: FighterFacts) -> FighterFacts | None:
        """A caged gang-mate, if there is time to free him and this fighter is the one to go.

        The sound go before the wounded, and those on the table before those who hide.
        """
        caged = [mate for mate in self.mates if mate.state == "caged"]
        if not caged or self.facts.turns_left < self.settings.cage_turns:
            return None

        def unfitness(f: FighterFacts) -> tuple[bool, bool, float]:
            far = self.apart(f.id if f.exit is None else f.exit, caged[0].id)
            return f.flesh <= f.prey_flesh, f.exit is not None, far

        able = [mate for mate in self.mates if mate.state in ("free", "blended")]
        return caged[0] if min(able, key=unfitness) is me else None

    def is_nearest(self, me: FighterFacts, row: int) -> bool:
        """Whether no sound gang-mate is nearer to that figure than he is."""
        far = self.apart(me.id, row)
        sound = [f for f in self.mates if f.state == "free" and f.flesh > f.prey_flesh]
        return all(self.apart(f.id, row) >= far for f in sound)


class Brawler(Policy):
    """Goes for the nearest weak rival, and pays the slavers no heed."""

    def decide(self, view: View, decision: Decision) -> Answer:
        table, limits = _Table(view), decision.limits
        fighters = table.facts.fighters
        if decision.actor is not None:
            return self._act(table, fighters[decision.actor], limits)._replace(actor=decision.actor)
        ranked = [(*self._urgency(table, fighters[row]), row) for row in limits["activate"]]
        _, reason, row = min(ranked)
        return Answer("activate", target=row, reason=reason)

    def _urgency(self, table: _Table, me: FighterFacts) -> tuple[float, str]:
        """The lowest goes first."""
        if me.state != "free" or not table.rivals:
            return inf, f"{me.name} is in no hurry."
        gap = min(table.apart(me.id, rival.id) for rival in table.rivals)
        return gap, f"{me.name} is nearest to a rival."

    def _act(self, table: _Table, me: FighterFacts, limits: Limits) -> Answer:
        if "step-out" in limits:
            return Answer("step-out", reason="Back to the fight.")
        if "move" not in limits or not (marks := self._marks(table)):
            return Answer("wait", reason="Nobody is worth attacking.")
        within = [rival for rival in marks if rival.id in limits.get("attack", ())]
        appraised = [(*self._appraise(table, me, rival), rival) for rival in within or marks]
        _, reason, rival = min(appraised)
        if within:
            coin = "denarius" if me.denarii and rival.flesh > 1 else None
            return Answer("attack", target=rival.id, value=coin, reason=reason)
        a_move = limits["move"] + 2 * table.settings.fighter_radius
        arrives = table.apart(me.id, rival.id) <= a_move
        if rival.id in limits.get("throw", ()) and table.facts.actions_left == 1 and not arrives:
            return Answer("throw", target=rival.id, reason=reason)
        return Answer("approach", target=rival.id, reason=reason)

    def _marks(self, table: _Table) -> list[FighterFacts]:
        return table.rivals

    def _appraise(self, table: _Table, me: FighterFacts, rival: FighterFacts) -> tuple[float, str]:
        """A rival's cost as a target, in G of walking, and why he might be the one."""
        cost = table.apart(me.id, rival.id) + rival.flesh - 3 * rival.worth
        return cost, f"{rival.name} is the easiest mark."


class Streetwise(Brawler):
    """Also pulls back its wounded, feeds rivals to the slavers, and rescues its captives."""

    def _urgency(self, table: _Table, me: FighterFacts) -> tuple[float, str]:
        if me.state == "free" and me.flesh <= me.prey_flesh:
            return -inf, f"{me.name} is badly hurt and must move first."
        if me.state == "free" and any(table.in_a_fight(me, rival) for rival in table.rivals):
            return -1 / me.flesh, f"{me.name} should strike while he still can."
        return super()._urgency(table, me)

    def _act(self, table: _Table, me: FighterFacts, limits: Limits) -> Answer:
        caged = table.mate_to_free(me)
        if me.exit is not None:
            if me.flesh <= me.prey_flesh and not caged:
                return Answer("wait", reason="Too hurt to show himself.")
            return super()._act(table, me, limits)
        return (
            self._open_the_cage(table, me)
            or (caged and self._go_to_the_cage(table, me, caged))
            or self._pull_back(table, me, limits)
            or self._ambush_the_slavers(table, me, limits)
            or self._spoil_a_rescue(table, limits)
            or super()._act(table, me, limits)
        )

    def _open_the_cage(self, table: _Table, me: FighterFacts) -> Answer | None:
        """SM-15: stay idle, unless enough gang-mates have already done so."""
        caged = sum(mate.state == "caged" for mate in table.mates)
        if me.at_cage and sum(mate.at_cage and not mate.pebble for mate in table.mates) <= caged:
            return Answer("wait", reason="A whole turn at the cage will open it.")
        return None

    def _pull_back(self, table: _Table, me: FighterFacts, limits: Limits) -> Answer | None:
        """SM-2: prey hides in a mob, or puts distance between himself and the slavers."""
        if me.flesh > me.prey_flesh or not (hunters := table.hunters_near(me.id)):
            return None
        threat, settings = table.xy[hunters.id], table.settings
        crowds = [mob.id for mob in table.facts.mobs if not mob.slavers]
        if "blend" in limits:
            exit = max(crowds, key=lambda row: table.apart(row, hunters.id))
            reason = "Slavers do not hunt a man in a crowd."
            return Answer("blend", target=limits["blend"][0], value=exit, reason=reason)
        a_move = limits["move"] + settings.mob_radius + settings.fighter_radius
        cover = [row for row in crowds if row in limits.get("approach", ())]
        cover = [row for row in cover if table.apart(me.id, row) <= a_move]
        if cover and table.facts.actions_left > 1:
            return Answer("approach", target=cover[0], reason="Making for a crowd to hide in.")
        if "climb" in limits and dist(limits["climb"], threat) > table.apart(me.id, hunters.id):
            return Answer("climb", reason="A wall between him and the slavers.")
        here, ground = table.xy[me.id], table.view.terrain.ground(settings.fighter_radius)
        ends = ground.straight([here] * len(COMPASS), COMPASS * limits["move"] + here).ends()
        x, y = max(ends.tolist(), key=lambda end: dist(end, threat))
        return Answer("move", point=(x, y), reason=f"Getting away from the {hunters.name}.")

    def _ambush_the_slavers(self, table: _Table, me: FighterFacts, limits: Limits) -> Answer | None:
        """SM-14: the nearest sound fighter goes for slavers who carry a gang-mate."""
        for mob in table.slavers:
            captive = None if mob.captive is None else table.facts.fighters[mob.captive]
            if captive and captive.gang == me.gang and table.is_nearest(me, mob.id):
                reason = f"One hit will make the {mob.name} drop {captive.name}."
                if mob.id in limits.get("attack", ()):
                    coin = "denarius" if me.denarii else None
                    return Answer("attack", target=mob.id, value=coin, reason=reason)
                return Answer("approach", target=mob.id, reason=reason)
        return None

    def _go_to_the_cage(self, table: _Table, me: FighterFacts, mate: FighterFacts) -> Answer | None:
        """SM-15: be touching the market when the next turn begins."""
        market = table.view.terrain.of_kind("market")[mate.cage or 0].shape
        gap = shapely.distance(market, shapely.points(table.xy[me.id]))
        if gap > table.settings.fighter_radius + Motion.contact:
            return Answer("market", reason=f"{mate.name} is in the cage.")
        return Answer("wait", reason="In place to open the cage next turn.")

    def _spoil_a_rescue(self, table: _Table, limits: Limits) -> Answer | None:
        """SM-16: a missile makes a rival at the cage roll Agility."""
        for rival in table.rivals:
            if rival.at_cage and rival.id in limits.get("throw", ()):
                reason = f"A dodge will cost {rival.name} his turn at the cage."
                return Answer("throw", target=rival.id, reason=reason)
        return None

    def _appraise(self, table: _Table, me: FighterFacts, rival: FighterFacts) -> tuple[float, str]:
        cost, reason = super()._appraise(table, me, rival)
        if rival.flesh > rival.prey_flesh and (hunters := table.hunters_near(rival.id)):
            return cost - 3, f"Wounded, {rival.name} would be prey for the {hunters.name} nearby."
        return cost, reason

    def _marks(self, table: _Table) -> list[FighterFacts]:
        """Whom the slavers will go for is left to them, while a captive scores more than a kill."""
        points = table.settings.points
        if points.held <= points.down or table.facts.turns_left == 0:
            return table.rivals
        spared = [table.likely_quarry(mob) for mob in table.slavers]
        return [rival for rival in table.rivals if rival.id not in spared]
