"""One gang's reading of the table at one decision."""

from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from math import dist
from typing import NamedTuple, cast

import numpy as np

from hueandcry.model import Json, Motion, View, net_hits

from ..facts import Facts, FighterFacts, MobFacts
from ..settings import SlaveMobSettings

Limits = Mapping[str, Json]
Spot = Sequence[float]


class Harm(NamedTuple):
    """What blows do to a fighter: the mean Flesh lost, and his chances of ending down or prey."""

    flesh: float
    down: float
    prey: float


class Street:
    """Who is where, how far apart, and what the dice would do. `rivals` are those who stand."""

    def __init__(self, view: View) -> None:
        self.view = view
        self.facts = cast(Facts, view.facts)
        self.settings: SlaveMobSettings = view.settings
        self.xy: list[list[float]] = view.xy.tolist()
        self.mates = [f for f in self.facts.fighters if f.gang == view.side]
        self.rivals = [f for f in self.facts.fighters if f.gang != view.side and f.state == "free"]
        self.slavers = [mob for mob in self.facts.mobs if mob.slavers]
        self.crowds = [mob for mob in self.facts.mobs if not mob.slavers]
        self.ground = view.terrain.ground(self.settings.fighter_radius)
        self.touch = 2 * self.settings.fighter_radius + Motion.contact
        """Between the centres of two fighters in contact; `mob_touch` is for him and a mob."""
        self.mob_touch = self.settings.fighter_radius + self.settings.mob_radius + Motion.contact

    def apart(self, one: int, other: int) -> float:
        """The distance between two figures' centres."""
        return dist(self.xy[one], self.xy[other])

    def foes_of(self, me: FighterFacts) -> list[FighterFacts]:
        """The rivals whom he touches."""
        return [rival for rival in self.rivals if self.apart(me.id, rival.id) <= self.touch]

    @cached_property
    def lead(self) -> float:
        """The gang's points less the rival's, if this game ended now."""
        points = self.settings.points
        value = {
            "down": points.down,
            "carried": points.held,
            "caged": points.held,
            "sold": points.sold,
        }
        return sum(
            value.get(f.state, 0.0) * (-f.worth if f.gang == self.view.side else f.worth)
            for f in self.facts.fighters
        )

    def harm(self, blows: tuple[int, ...], against: int, victim: FighterFacts) -> Harm:
        """What blows of those many dice each do to one who meets them with `against` dice."""
        return _harm(blows, against, victim.flesh, victim.prey_flesh, self.settings.success_on)

    def blows(self, fighter: FighterFacts, count: int, charge: int = 0) -> tuple[int, ...]:
        """The dice of his next few blows, with a denarius on each while they last."""
        coin, purse = self.settings.denarius_dice, fighter.denarii
        return tuple(
            [fighter.attack + coin * (k < purse) + charge * (k == 0) for k in range(count)]
        )

    def missiles(self, fighter: FighterFacts, count: int) -> tuple[int, ...]:
        """The dice of his next few throws, with the denarii that he will have no time to use."""
        dice, coin = fighter.attack - self.settings.missile_penalty, self.settings.denarius_dice
        spare = fighter.denarii - self.facts.turns_left
        return tuple([max(dice + coin * (k < spare), 1) for k in range(count)])

    def menace(self, rival: FighterFacts, me: FighterFacts) -> tuple[float, float, float]:
        """The mean hits on a fighter of a rival's next blow, of his charge, and of his missile."""
        settings, least = self.settings, self.settings.success_on
        dice = rival.attack + settings.denarius_dice * bool(rival.denarii)
        return (
            _mean_hits(dice, me.defence, least),
            _mean_hits(dice + settings.charge_dice, me.defence, least),
            _mean_hits(max(dice - settings.missile_penalty, 1), me.agility, least),
        )

    def hunters_of(self, row: int, at: Spot) -> MobFacts | None:
        """Slavers who would reach that fighter in this turn, were he prey and standing there."""
        for mob in self.slavers:
            near = mob.reach and dist(self.xy[mob.id], at) <= mob.reach + self.mob_touch
            if near and mob.quarry in (None, row):
                return mob
        return None

    def ways(self, me: FighterFacts, rows: Sequence[int], touch: float) -> list[tuple[float, Spot]]:
        """For each of some figures, how far he must walk to touch it, and where he would stand."""
        routes = self.ground.routes([self.xy[me.id]] * len(rows), [self.xy[row] for row in rows])
        far = np.maximum(routes.lengths() - touch + Motion.contact, 0.0)
        return list(zip(far.tolist(), routes.after(far).tolist(), strict=True))


@cache
def _mean_hits(dice: int, against: int, least: int) -> float:
    return sum(hits * chance for hits, chance in enumerate(net_hits(dice, against, least)))


@cache
def _harm(blows: tuple[int, ...], against: int, flesh: int, prey_flesh: int, least: int) -> Harm:
    chances = np.ones(1)
    for dice in blows:
        chances = np.convolve(chances, net_hits(dice, against, least))
    left = np.maximum(flesh - np.arange(len(chances)), 0)
    prey = chances[(left > 0) & (left <= prey_flesh)].sum()
    return Harm(float(chances @ (flesh - left)), float(chances[left == 0].sum()), float(prey))
