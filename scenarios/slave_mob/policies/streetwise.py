"""A gang that weighs what each activation would win against where it would leave the fighter."""

from bisect import bisect
from collections.abc import Callable, Iterator
from math import dist, inf, sqrt
from typing import NamedTuple

import numpy as np
import shapely

from hueandcry.model import COMPASS, Answer, Motion, at_least, parameter, pool_beats

from ..facts import FighterFacts, MobFacts
from .brawler import Brawler
from .street import Limits, Spot, Street

Standing = Callable[[Spot], float]
"""What it is worth to the active fighter to end his activation on a spot."""


class Plan(NamedTuple):
    """One use of the rest of an activation: its worth in points, and its first action."""

    worth: float
    answer: Answer


class Streetwise(Brawler):
    """Plays for the first blow, feeds rivals to the slavers, hides its wounded and frees its own.

    It takes the best of its `plans`, which come from `fights`, `moves`, `hiding` and `rescues`.
    They share two measures: `prices` for harm to a fighter, and `standing` for a place.
    """

    wound = parameter(0.3, "Points in one Flesh of a fighter who has 4.", ge=0, le=10)
    strength = parameter(0.2, "Points that a fighter is worth for each turn left.", ge=0, le=10)
    caution = parameter(0.15, "The weight of harm feared against harm done.", ge=0, le=10)
    eagerness = parameter(0.03, "Points for each G nearer to the fight.", ge=0, le=10)
    opening = parameter(0.25, "Points for ending within a charge of a rival.", ge=0, le=10)
    feeding = parameter(0.6, "The chance that it gives a captive of staying held.", ge=0, le=1)
    acted = parameter(0.8, "The threat of a rival who has acted, as a share.", ge=0, le=1)
    busy = parameter(0.3, "The threat of a rival who is fighting another, as a share.", ge=0, le=1)
    idleness = parameter(0.4, "Points that a sound fighter wastes by hiding.", ge=0, le=10)

    _step, _latest = (0, 0), Answer("wait")

    def urgency(self, street: Street, me: FighterFacts) -> tuple[float, str]:
        """First whoever has most to win or lose at once; of the rest, whoever gives least away."""
        if me.state != "free" or not street.rivals:
            return -inf, f"{me.name} can wait."
        if foes := street.foes_of(me):
            blows = street.blows(me, street.settings.actions)
            gain = max(self.gain(street, blows, foe.defence, foe) for foe in foes)
            loss = -self.standing(street, me)(street.xy[me.id])
            return 1 + gain + loss, f"{me.name} should act while he still can."
        gap = min(street.apart(me.id, rival.id) for rival in street.rivals)
        if gap <= street.settings.move + street.touch:
            return 1 / me.flesh, f"{me.name} is within a move of a rival."
        return -1 / gap, f"{me.name} gives least away by going now."

    def act(self, street: Street, me: FighterFacts, limits: Limits) -> Answer:
        if me.exit is not None:
            return self.come_out(street, me, limits)
        step, answer = (street.view.turn, me.id), self._latest
        there = answer.point is None or dist(answer.point, street.xy[me.id]) < street.touch
        if step != self._step or there or "attack" in limits:  # else he walks on as he meant to
            answer = max(self.plans(street, me, limits), key=lambda plan: plan.worth).answer
        self._step, self._latest = step, answer
        return answer

    def plans(self, street: Street, me: FighterFacts, limits: Limits) -> Iterator[Plan]:
        """Everything that he thinks of doing."""
        standing = self.standing(street, me)
        yield Plan(standing(street.xy[me.id]), Answer("wait", reason="He is best where he is."))
        yield from self.moves(street, me, limits, standing)
        yield from self.fights(street, me, limits, standing)
        yield from self.hiding(street, me, limits)
        yield from self.rescues(street, me, limits, standing)

    # What things are worth

    def prices(self, street: Street, fighter: FighterFacts) -> tuple[float, float, float]:
        """The points in one Flesh of a fighter's, in his going down, and in his being taken."""
        turns = street.facts.turns_left
        absence = self.strength * turns
        return (
            self.wound * min(turns + 0.3, 2) / sqrt(fighter.flesh),
            street.settings.points.down * fighter.worth + absence,
            self.captive(street, fighter) + absence,
        )

    def captive(self, street: Street, fighter: FighterFacts) -> float:
        """The points in his being held, allowing for a rescue."""
        kept = self.feeding if street.facts.turns_left else 1.0
        return float(street.settings.points.held * fighter.worth * kept)

    def gain(self, street: Street, blows: tuple[int, ...], dice: int, rival: FighterFacts) -> float:
        """What blows on a rival win: nothing, if the slavers are about to get him."""
        hunted = street.hunters_of(rival.id, street.xy[rival.id])
        taken = 0.0 if not hunted else 0.2 if rival.pebble else 0.9
        a_flesh, down, held = self.prices(street, rival)
        harm, was_prey = street.harm(blows, dice, rival), rival.flesh <= rival.prey_flesh
        return a_flesh * harm.flesh + down * harm.down + held * taken * (harm.prey - was_prey)

    def standing(self, street: Street, me: FighterFacts) -> Standing:
        """The worth of a spot: the nearer the fight the better, less what he may suffer there."""
        settings, touch, turns = street.settings, street.touch, street.facts.turns_left
        charge, throw = settings.move + touch, settings.move + settings.missile_range + touch
        mates = [street.xy[f.id] for f in street.mates if f.state == "free" and f is not me]
        threats, later = [], self.acted * bool(turns)
        for rival in street.rivals:
            at = street.xy[rival.id]
            share = 1.0 if rival.pebble else later
            gaps = sorted([dist(at, mate) for mate in mates])
            drawn = self.busy if gaps and gaps[0] <= touch else 2 / (2 + bisect(gaps, throw))
            blow, rush, missile = street.menace(rival, me)
            close, drawn = blow * share * settings.actions * (1 + drawn) / 2, drawn * share
            threats.append((at, close, rush * drawn, missile * drawn))
        sound, safe = me.flesh - me.prey_flesh, street.lead > 0 and turns <= 1
        keen = sound > 0 and turns and threats and not safe
        hunters = [street.xy[mob.id] for mob in street.slavers if mob.captive is None]
        caution = self.caution * (2 if safe else 0.5 if street.lead <= 0 and turns <= 2 else 1)
        a_flesh, down, held = self.prices(street, me)
        opening, eagerness, flesh = self.opening, self.eagerness, me.flesh
        scent = settings.hunt_range + settings.hunt_move + 1

        def worth(spot: Spot) -> float:
            hits, nearest = 0.0, inf
            for at, in_contact, charged, thrown in threats:
                far = dist(spot, at)
                if far < nearest:
                    nearest = far
                if far <= throw:
                    hits += in_contact if far <= touch else charged if far <= charge else thrown
            falls = loss = 0.0
            if hits:
                falls = min(hits / flesh / _SURE, 1.0) ** 2
                loss = caution * (a_flesh * min(hits, flesh) + down * falls)
            if (hits or sound <= 0) and street.hunters_of(me.id, spot):
                prey = 1.0 if sound <= 0 else caution * min(hits / sound / _SURE, 1.0) ** 2
                loss += held * prey * (1 - falls / 2)
            elif sound <= 0 and turns and hunters:
                gap = min(dist(spot, at) for at in hunters) - street.mob_touch
                loss += held / 2 * max(1 - gap / scent, 0.0)
            if keen and nearest > charge - 0.3:
                loss += opening + eagerness * (nearest - charge)
            return -loss

        return worth

    # Plans

    def moves(
        self, street: Street, me: FighterFacts, limits: Limits, standing: Standing
    ) -> Iterator[Plan]:
        """To take ground or give it, with all the actions that he has left."""
        far, here = limits["move"] * street.facts.actions_left, street.xy[me.id]
        stay, free = standing(here), self._gets_away(street, me)
        spot = max(self._spots(street, me, far), key=standing)
        reason = "Taking ground for the first blow."
        if me.flesh <= me.prey_flesh:
            reason = "Too hurt to stay within reach."
        elif street.rivals and street.foes_of(me):
            reason = "Breaking off, to deny a rival his two blows."
        worth = stay + free * (standing(spot) - stay) - _TROUBLE
        yield Plan(worth, Answer("move", point=(spot[0], spot[1]), reason=reason))
        if "climb" in limits:
            worth = stay + self._agile(street, me) * (standing(limits["climb"]) - stay)
            yield Plan(worth - _TROUBLE / 2, Answer("climb", reason="Over the wall is better."))

    def fights(
        self, street: Street, me: FighterFacts, limits: Limits, standing: Standing
    ) -> Iterator[Plan]:
        """Blows and missiles: all that he has time for, or one fewer and then away."""
        actions, here, move = street.facts.actions_left, street.xy[me.id], limits["move"]
        reach = move * (actions - 1) + street.settings.missile_range + street.touch
        if not (near := [it for it in street.rivals if street.apart(me.id, it.id) <= reach]):
            return
        stay = away = standing(here)
        free = self._gets_away(street, me)
        if actions > 1 and ("attack" in limits or "throw" in limits):
            away += free * (max(map(standing, self._spots(street, me, move))) - stay)
        ways = street.ways(me, [rival.id for rival in near], street.touch)
        for rival, (far, spot) in zip(near, ways, strict=True):
            thrown = rival.id in limits.get("throw", ())
            if thrown or rival.id in limits.get("attack", ()):
                dice = rival.agility if thrown else rival.defence
                blows = street.blows(me, actions, street.facts.charge)
                blows = street.missiles(me, actions) if thrown else blows
                worth = self.gain(street, blows, dice, rival) + stay
                if away > stay:
                    worth = max(worth, self.gain(street, blows[:-1], dice, rival) + away)
                reason = self._why(street, rival)
                if thrown and rival.at_cage:
                    worth += street.settings.points.held * self.feeding
                    reason = f"A dodge will cost {rival.name} his turn at the cage."
                pays = me.denarii and (not thrown or me.denarii > street.facts.turns_left)
                coin = "denarius" if pays else None
                action = "throw" if thrown else "attack"
                yield Plan(worth, Answer(action, target=rival.id, value=coin, reason=reason))
            if rival.id in limits.get("approach", ()) and far <= move * (actions - 1):
                charge = 0 if "attack" in limits else street.settings.charge_dice
                blows = street.blows(me, actions - 1 - int(far // (move + 1e-6)), charge)
                worth = self.gain(street, blows, rival.defence, rival) + standing(spot)
                answer = Answer("approach", target=rival.id, reason=self._why(street, rival))
                yield Plan(stay + free * (worth - stay), answer)
            elif actions > 1 and not thrown and far > move:
                yield from self._sally(street, me, rival, move, standing)

    def _sally(
        self, street: Street, me: FighterFacts, rival: FighterFacts, move: float, standing: Standing
    ) -> Iterator[Plan]:
        """One move nearer to a rival who is too far off to charge, and then a missile."""
        route = street.ground.routes(street.xy[me.id], street.xy[rival.id])
        throw = street.settings.missile_range + street.touch - 0.3
        if (far := route.lengths() - throw).item() <= move and not street.foes_of(me):
            spot = route.after(np.maximum(far, 0.5)).tolist()[0]
            worth = self.gain(street, street.missiles(me, 1), rival.agility, rival)
            reason = f"Coming within a throw of {rival.name}."
            yield Plan(worth + standing(spot), Answer("move", point=tuple(spot), reason=reason))

    def hiding(self, street: Street, me: FighterFacts, limits: Limits) -> Iterator[Plan]:
        """SM-B7: into a mob, where neither rivals nor slavers can get at him."""
        turns = street.facts.turns_left
        needed = me.flesh > me.prey_flesh and turns and not (street.lead > 0 and turns <= 1)
        worth = -self.idleness - self.opening if needed else -_TROUBLE
        if "blend" in limits:
            way_out = self.way_out(street, me).id
            answer = Answer("blend", target=limits["blend"][0], value=way_out)
            yield Plan(worth, answer._replace(reason="Nobody can get at a man in a crowd."))
        elif me.may_blend and (far := limits["move"] * (street.facts.actions_left - 1)):
            calm = [
                it.id for it in street.crowds if it.calm and it.id in limits.get("approach", ())
            ]
            near = [row for row in calm if street.apart(me.id, row) <= far + street.mob_touch]
            for row, (walk, _) in zip(near, street.ways(me, near, street.mob_touch), strict=True):
                if walk <= far:
                    answer = Answer("approach", target=row, reason="Making for a crowd to hide in.")
                    yield Plan(worth - _TROUBLE / 2, answer)

    def way_out(self, street: Street, me: FighterFacts) -> MobFacts:
        """The mob to leave by: near a caged gang-mate, or far from trouble if he is hurt."""
        if caged := self._caged(street):
            return min(street.crowds, key=lambda mob: street.apart(mob.id, caged[0].id))
        trouble = [it.id for it in street.rivals] + [it.id for it in street.slavers]
        pick = max if me.flesh <= me.prey_flesh or street.lead > 0 else min
        return pick(
            street.crowds,
            key=lambda mob: min((street.apart(mob.id, row) for row in trouble), default=0.0),
        )

    def come_out(self, street: Street, me: FighterFacts, limits: Limits) -> Answer:
        """Whether one who has blended steps out before he has to."""
        turns = street.facts.turns_left
        if "step-out" in limits and self._is_rescuer(street, me):
            return Answer("step-out", reason="A gang-mate is in the cage.")
        if "step-out" in limits and me.flesh > me.prey_flesh and (street.lead <= 0 or turns > 1):
            return Answer("step-out", reason="Back to the fight.")
        return Answer("wait", reason="Safer in the crowd.")

    def rescues(
        self, street: Street, me: FighterFacts, limits: Limits, standing: Standing
    ) -> Iterator[Plan]:
        """SM-14: drive off slavers who hold a gang-mate or are about to. SM-15: open the cage."""
        settings, actions, here = street.settings, street.facts.actions_left, street.xy[me.id]
        for mob in street.slavers:
            if not (mate := self._at_stake(street, mob, me)):
                continue
            ((far, spot),) = street.ways(me, [mob.id], street.mob_touch)
            touching = mob.id in limits.get("attack", ())
            left = actions if touching else actions - 1 - int(far // (limits["move"] + 1e-6))
            misses = 1.0
            for dice in street.blows(
                me, max(left, 1), street.facts.charge if touching else settings.charge_dice
            ):
                misses *= 1 - pool_beats(dice, 6, settings.mob_defence, 6, settings.success_on)
            worth = (1 - misses) * (self.captive(street, mate) + self.strength)
            if left < 1:
                worth *= 0.5 * bool(mob.captive is not None and street.facts.turns_left)
            coin = "denarius" if touching and me.denarii else None
            reason = f"One hit will drive the {mob.name} off {mate.name}."
            answer = Answer("attack" if touching else "approach", None, mob.id, None, coin)
            yield Plan(worth + standing(spot), answer._replace(reason=reason))
        caged = self._caged(street)
        if (
            me.at_cage
            and caged
            and sum(f.at_cage and not f.pebble for f in street.mates) <= len(caged)
        ):
            answer = Answer("wait", reason="A whole turn at the cage will open it.")
            yield Plan(settings.points.held * caged[0].worth + standing(here), answer)
        elif self._is_rescuer(street, me):
            market = street.view.terrain.of_kind("market")[caged[0].cage or 0].shape
            gap = shapely.distance(market, shapely.points(here)) - settings.fighter_radius
            spare = (street.facts.turns_left - settings.cage_turns) * settings.actions + actions
            answer = Answer("market", reason=f"{caged[0].name} is in the cage.")
            if gap <= Motion.contact:
                answer = Answer("wait", reason="In place to open the cage next turn.")
            if gap <= spare * limits["move"] + Motion.contact:
                worth = self.captive(street, caged[0])
                yield Plan(worth + standing(street.xy[caged[0].id]), answer)

    def _spots(self, street: Street, me: FighterFacts, far: float) -> list[Spot]:
        """Where he might go: each way of the compass, and some of the way to the nearest rival."""
        here = street.xy[me.id]
        starts = np.full((len(COMPASS), 2), here)
        spots: list[Spot] = street.ground.straight(starts, COMPASS * far + starts).ends().tolist()
        if street.rivals:
            rival = min(street.rivals, key=lambda it: street.apart(me.id, it.id))
            route = street.ground.routes(starts[:1], street.xy[rival.id])
            whole, charge = route.lengths().item(), street.settings.move + street.touch
            gaps = (2 * street.touch, charge - 1, charge + 0.3, 2 * charge)
            for stop in sorted({min(whole - gap, far) for gap in gaps if gap < whole}):
                spots += route.after(np.array([stop])).tolist()
        return spots

    def _why(self, street: Street, rival: FighterFacts) -> str:
        if rival.flesh > rival.prey_flesh and (
            mob := street.hunters_of(rival.id, street.xy[rival.id])
        ):
            return f"Wounded, {rival.name} would be prey for the {mob.name} nearby."
        return f"{rival.name}, with {rival.flesh} Flesh, is the best mark."

    def _at_stake(self, street: Street, mob: MobFacts, me: FighterFacts) -> FighterFacts | None:
        """The gang-mate whom those slavers carry, or will take before he can act again."""
        for mate in street.mates:
            stuck = mate.state == "free" and mate.flesh <= mate.prey_flesh and not mate.pebble
            doomed = (
                stuck and mate is not me and street.hunters_of(mate.id, street.xy[mate.id]) == mob
            )
            if doomed or mate.id == mob.captive:
                return mate
        return None

    def _caged(self, street: Street) -> list[FighterFacts]:
        return [mate for mate in street.mates if mate.state == "caged"]

    def _is_rescuer(self, street: Street, me: FighterFacts) -> bool:
        """Whether there is time to open the cage, and he is the one to go: sound, out and near."""
        caged = self._caged(street)
        if not caged or street.facts.turns_left < street.settings.cage_turns:
            return False

        def unfitness(f: FighterFacts) -> tuple[bool, bool, float]:
            far = street.apart(f.id if f.exit is None else f.exit, caged[0].id)
            return f.flesh <= f.prey_flesh, f.exit is not None, far

        return min((f for f in street.mates if f.state in ("free", "blended")), key=unfitness) is me

    def _agile(self, street: Street, me: FighterFacts) -> float:
        return at_least(street.settings.agility_needed, me.agility, 6, street.settings.success_on)

    def _gets_away(self, street: Street, me: FighterFacts) -> float:
        return self._agile(street, me) if street.foes_of(me) else 1.0


_SURE = 1.3
"""Mean hits of this many times what a fighter can bear are taken as sure to exceed it."""
_TROUBLE = 0.03
"""What a move must win, in points, to be worth making."""
