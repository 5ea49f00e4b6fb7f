"""The slavers, rule by rule.

wandering --SM-3--> hunting --SM-5--> carrying --SM-10 cage, SM-12 sale--> wandering
wandering or hunting --SM-1--> raging --SM-6--> carrying
any state --SM-13, SM-14--> panicking, without the captive --next move--> wandering or hunting
"""

from typing import Any

import numpy as np
import shapely

from hueandcry.model import SLACK, Figure, Mark, Orders, Point, Routes, dice_mark, goal_of

from .fighter import Fighter
from .mob import Mob


class SlaveMob(Mob):
    """A mob that is also "hunting" its `quarry` or "carrying" its `captive`.

    Override `step` to change the whole move, or `wants`, `choose` or `destination` for one choice.
    """

    rule = "SM-1"
    quarry: Fighter | None = None
    captive: Fighter | None = None
    shaken_in = captured_in = 0
    """The latest turn in which Panic put them off hunting, and in which they took a captive."""

    def muster(self) -> None:
        super().muster()
        self.quarry = self.captive = None

    def step(self) -> None:
        """Seek a goal, or else haul a captive, or else hunt, or else wander like any mob."""
        if goal_of(self) is not None or not self.on_table:
            super().step()
        elif self.captive:
            if self.captured_in != self.model.turn:
                self.haul(self.captive)
        elif quarry := self.look_for_prey():
            self.hunt(quarry)
        else:
            if self.shaken_in == self.model.turn:
                text = f"The {self.name} are too shaken to hunt in this turn."
                self.model.log("SM-13", text, self.unique_id)
            self.wander()
            self.look_for_prey()

    def seek_goal(self) -> None:
        """A goal ends a hunt. SM-9: a captive is taken along, at the pace of hauling."""
        self._give_up()
        if not self.captive:
            super().seek_goal()
        elif self.captured_in != self.model.turn:
            self.state = "carrying"
            self._roll_and_seek("SM-9", self.model.settings.haul_dice)
            self.deliver(self.captive)

    # Hunting

    def wants(self, fighter: Fighter) -> bool:
        """SM-2: whether a fighter who stands on the table is worth taking."""
        return fighter.is_prey

    def choose(self, prey: list[Fighter]) -> Fighter:
        """SM-3: which of the prey within range to hunt."""
        return self.nearest(prey)

    def look_for_prey(self) -> Fighter | None:
        """SM-3, SM-4: keep the quarry for as long as he can be had, or else pick a new one."""
        game, row = self.model, self.unique_id
        prey = [f for f in self.all_of(Fighter) if f.state == "free" and self.wants(f)]
        if self.quarry not in prey:
            self._give_up()
        near = [f for f in prey if self.gap_to(f) <= game.settings.hunt_range + SLACK]
        if near and not self.quarry and self.shaken_in != game.turn:
            self.quarry = quarry = self.choose(near)
            self.state = "hunting"
            text = f"The {self.name} start to hunt {quarry.name}, {self.gap_to(quarry):.1f} G away."
            reach = Mark(
                "ripple", row, radius=self.radius + game.settings.hunt_range, tone="danger"
            )
            game.log("SM-3", text, row, quarry.unique_id, moment="Hunt", marks=[reach])
            game.motion.beat()
        return self.quarry

    def _give_up(self, why: str = "") -> None:
        if quarry := self.quarry:
            self.quarry, text = None, f"The {self.name} give up on {quarry.name}{why}."
            self.model.log("SM-4", text, self.unique_id)

    def hunt(self, quarry: Fighter) -> None:
        """SM-4: close on the quarry, by what a charge has left of the move. SM-5: take him."""
        self.state = "hunting"
        if not self.touches(quarry):
            self.close_on(quarry, self.hunt_left)
            went = f"The {self.name} move {{}} G after {quarry.name}."
            spent = ", having spent their move on a charge" * bool(self.charged)
            self.tell_move(
                "SM-4", went, f"The {self.name} get no nearer to {quarry.name}{spent}.", quarry
            )
        if self.touches(quarry):
            self.capture(quarry, "SM-5")

    def charge(self, victim: Fighter, far: float) -> None:
        """SM-4: hunters charge only their quarry, and a turn's charges share one move."""
        settings = self.model.settings
        if self.quarry and not (self.quarry.state == "free" and self.wants(self.quarry)):
            self._give_up()
        most = min(settings.rage_move, settings.hunt_move) if self.quarry else settings.rage_move
        super().charge(self.quarry or victim, min(far, self._left_of(most)))

    @property
    def hunt_left(self) -> float:
        """SM-4: the G that charges have left of this turn's hunting move."""
        return self._left_of(self.model.settings.hunt_move)

    def _left_of(self, move: float) -> float:
        return max(move * self.pace - self.charged, 0.0)

    def maul(self, victim: Fighter) -> None:
        """SM-6: take a fighter whom the charge leaves as prey. SM-5: the quarry needs no blow."""
        if victim is self.quarry:
            self.capture(victim, "SM-5")
            return
        before = victim.flesh
        super().maul(victim)
        if self.model.settings.rage_capture and 0 < victim.flesh < before and self.wants(victim):
            self.capture(victim, "SM-6")

    def capture(self, fighter: Fighter, rule: str = "SM-5") -> None:
        """SM-7: put a fighter on the stand. `rule` says how he was caught."""
        game, row = self.model, self.unique_id
        self.state, self.quarry, self.captive = "carrying", None, fighter
        self.captured_in = game.turn
        text = f"The {self.name} capture {fighter.name}{' in their Rage' * (rule == 'SM-6')}."
        marks = [Mark("ripple", row, radius=3 * self.radius, tone="danger")]
        game.log(rule, text, row, fighter.unique_id, moment="Captured", marks=marks)
        fighter.fall_captive(self)
        game.motion.beat()

    # Carrying

    @property
    def markets(self) -> list[Any]:
        """The shapes of the slave markets on the table."""
        return [feature.shape for feature in self.model.terrain.of_kind("market")]

    def destination(self) -> Any:
        """SM-9: the shape of the nearest market. SM-11: failing that, the table's edge."""
        markets = self.markets
        return (
            min(markets, key=self.gap_to_shape) if markets else self.model.terrain.outline.exterior
        )

    def haul(self, captive: Fighter) -> None:
        """SM-9, SM-11: drag the captive off at a slow pace."""
        game = self.model
        self.state = "carrying"
        faces = game.dice.roll(game.settings.haul_dice)
        far = sum(faces) * self.pace
        rule, where = ("SM-9", "market") if self.markets else ("SM-11", "table's edge")
        self.walk_up_to(self.destination(), far)
        went = f"The {self.name} haul {captive.name} {{}} G towards the {where}."
        stayed = f"The {self.name} haul {captive.name} no farther."
        marks = [dice_mark(self.unique_id, faces)]
        self.tell_move(rule, went, stayed, captive, dice=faces, marks=marks)
        self.deliver(captive)

    def deliver(self, captive: Fighter) -> None:
        """SM-10: cage the captive at a market. SM-12: with no market, sell him at the edge."""
        game, row, markets = self.model, self.unique_id, self.markets
        if reached := [market for market in markets if self.touches_shape(market)]:
            cage = markets.index(reached[0])
            taken = [f.xy for f in self.all_of(Fighter) if f.state == "caged" and f.cage == cage]
            captive.state, captive.cage, captive.since = "caged", cage, game.turn
            game.motion.place(captive.unique_id, _place_in(reached[0], captive.radius, taken))
            text = f"The {self.name} cage {captive.name} and are free to hunt again."
            game.log("SM-10", text, row, captive.unique_id, moment="Caged")
        elif not markets and self.touches_shape(game.terrain.outline.exterior):
            captive.state = "sold"
            text = f"The {self.name} reach the edge: {captive.name} is sold and lost for good."
            game.log("SM-12", text, row, captive.unique_id, moment="Sold")
        else:
            return
        self.state, self.captive = "wandering", None
        game.motion.beat()

    def go(self, route: Routes, allowance: float, chase: Figure | None = None) -> None:
        """SM-7: the captive travels on the stand."""
        if not self.captive:
            super().go(route, allowance, chase)
            return
        both = np.array([self.unique_id, self.captive.unique_id])
        self._follow(Orders(both, route.then(route), np.full(2, float(allowance))))
        self.model.motion.place(self.captive.unique_id, self.xy)

    # Reacting

    def react(self, attack_at: Point) -> None:
        """SM-1: like any mob. With a captive, SM-9: not at all, or SM-11: by Panic alone."""
        game, row = self.model, self.unique_id
        if not self.captive:
            super().react(attack_at)
        elif self.markets or game.settings.edge_reactions == "none":
            text = f"The {self.name} have a captive and do not roll to react."
            game.log("SM-9" if self.markets else "SM-11", text, row)
        elif (face := game.dice.d()) <= game.settings.panic_on:
            game.log("SM-11", f"The {self.name} roll {face} and Panic.", row, dice=[face])
            self.panic(attack_at)
        else:
            game.log("SM-11", f"The {self.name} roll {face} and press on.", row, dice=[face])

    def panic(self, away_from: Point, forced_by: Fighter | None = None) -> None:
        """SM-13: drop the captive where he is. SM-14: or beside whoever forced it.

        SM-4: only Forced Panic ends a hunt.
        """
        game, row, captive, spot = self.model, self.unique_id, self.captive, self.xy
        if forced_by or game.settings.hunt_ended_by == "any-panic":
            self._give_up(" in their Panic")
            self.shaken_in = game.turn
        if captive and (forced_by or game.settings.dropped_on == "any-panic"):
            self.captive, self.shaken_in = None, game.turn
        super().panic(away_from, forced_by)
        if self.captive:
            self.deliver(self.captive)
        elif captive and forced_by:
            text = f"{forced_by.name} has driven off the {self.name} and rescues {captive.name}."
            game.log("SM-14", text, forced_by.unique_id, captive.unique_id, moment="Rescued")
            captive.go_free(spot, beside=forced_by)
        elif captive:
            text = f"The {self.name} leave {captive.name} behind in their Panic."
            game.log("SM-13", text, row, captive.unique_id, moment="Abandoned")
            captive.go_free(spot)


def _place_in(cage: Any, radius: float, taken: list[Point]) -> Point:
    """Where a new captive stands: apart from the others while there is room, which is for show."""
    centre = np.array(cage.point_on_surface().coords[0])
    steps = [(x, y) for y in (0, -1, 1) for x in (0, -1, 1, -2, 2)]
    for x, y in (centre + 2.1 * radius * np.array(steps)).tolist():
        if (x, y) not in taken and shapely.contains_xy(cage, x, y):
            return x, y
    return centre.item(0), centre.item(1)
