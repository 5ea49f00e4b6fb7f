"""A gang's fighter: his dice, his wounds, his moves, his pebble, and what capture does to him."""

from functools import lru_cache
from math import ceil, floor
from typing import Any

import numpy as np
import shapely

from hueandcry.model import SLACK, Mark, Miniature, Point, Roll, Terrain, dice_mark, roll_pool


class Fighter(Miniature):
    """His state is "free", "blended", "carried", "caged", "down" or "sold".

    `attack`, `defence` and `agility` are his unwounded pools; `pools` gives what he rolls now. His
    gang gives him his actions; with a `goal`, those that move him take him there instead.
    """

    gang = ""
    starting_flesh = flesh = attack = defence = agility = denarii = 0
    worth = 1.0
    """What the rival gang's points for him are multiplied by."""

    pebble = False
    """Whether his pebble is in the bag."""
    activated = False
    """Whether he has had this turn's activation."""
    captures = 0
    """How often he has been captured in this game."""

    exit: int | None = None
    """While blended, the id of the mob that he will step out of. Only his gang knows it."""
    cage: int | None = None
    """While caged, which of the terrain's markets he is in."""
    since = 0
    """The turn in which he blended or was caged."""
    stepped_out_in = 0
    """The latest turn in which he came out of a mob."""

    at_cage = False
    """Whether this turn still counts towards freeing a gang-mate (SM-15)."""
    waited = 0
    """The whole turns that he has spent on that so far."""

    def muster(self, flesh: int, denarii: int) -> None:
        """Begin a game, unhurt and with a full purse."""
        self.state, self.starting_flesh, self.flesh, self.denarii = "free", flesh, flesh, denarii
        self.exit, self.cage, self.captures, self.waited = None, None, 0, 0

    @property
    def in_play(self) -> bool:
        """Whether his player controls him."""
        return self.state in ("free", "blended")

    @property
    def prey_flesh(self) -> int:
        """SM-2: the most Flesh at which he is prey."""
        settings = self.model.settings
        share: float = self.starting_flesh * settings.prey_share
        if settings.threshold == "below-exact":
            return ceil(share - SLACK) - 1
        rounded_down = floor(share + SLACK)
        return rounded_down if settings.threshold == "at-most-rounded" else rounded_down - 1

    @property
    def is_prey(self) -> bool:
        """SM-2: whether slavers want him and can get at him."""
        return self.flesh <= self.prey_flesh and self.state == "free"

    @property
    def pools(self) -> tuple[int, int, int]:
        """SM-B3: the Attack, Defence and Agility dice that his wounds leave him; at least one."""
        lost: int = (self.starting_flesh - self.flesh) // self.model.settings.flesh_a_die
        if not lost:
            return self.attack, self.defence, self.agility
        return max(self.attack - lost, 1), max(self.defence - lost, 1), max(self.agility - lost, 1)

    def stride(self) -> float:
        """SM-B2: the G that one action moves him."""
        settings = self.model.settings
        return float(settings.move * self.pace * (settings.limp if self.is_prey else 1.0))

    def roll_attack(self, extra: int = 0) -> Roll:
        """SM-B3: strike, with more dice or fewer."""
        dice, _, _ = self.pools
        return roll_pool(self.model, max(dice + extra, 1))

    def roll_defence(self) -> Roll:
        """SM-B3: parry a blow."""
        _, dice, _ = self.pools
        return roll_pool(self.model, dice)

    def roll_agility(self) -> Roll:
        """SM-B4. SM-16: it spoils a turn at the cage, whatever the dice show."""
        if self.at_cage:
            self.at_cage = False
            text = f"{self.name} has to roll Agility, so this turn at the cage is wasted."
            self.model.log("SM-16", text, self.unique_id)
        _, _, dice = self.pools
        return roll_pool(self.model, dice)

    def passes_agility(self, feat: str) -> bool:
        """SM-B4: one test."""
        game, row, roll = self.model, self.unique_id, self.roll_agility()
        passed: bool = roll.successes >= game.settings.agility_needed
        text = f"{self.name} {'manages' if passed else 'fails'} to {feat}: {roll}."
        marks = [dice_mark(row, roll.faces, self.gang)]
        game.log("SM-B4", text, row, dice=roll.faces, marks=marks, passed=passed)
        game.motion.beat()
        return passed

    def market(self) -> Any:
        """SM-15: the shape of the nearest market that holds a gang-mate, or else of the nearest."""
        markets = [feature.shape for feature in self.model.terrain.of_kind("market")]
        mates = [f for f in self.all_of(Fighter) if f.gang == self.gang]
        cages = [markets[mate.cage] for mate in mates if mate.cage is not None]
        return min(cages or markets, key=self.gap_to_shape)

    def far_side(self) -> Point | None:
        """SM-B4: where a climb straight over a wall within reach would end, in one move."""
        game, (x, y) = self.model, self.xy
        reach = self.radius + game.settings.climb_reach
        walls, others = _walls(game.terrain)
        for wall, (left, bottom, right, top) in walls:
            if not (left - reach <= x <= right + reach and bottom - reach <= y <= top + reach):
                continue
            foot, here = shapely.get_coordinates(shapely.shortest_line(wall, shapely.points(x, y)))
            if not 0 < (far := float(np.hypot(*(foot - here)))) <= reach + SLACK:
                continue
            beyond = np.arange(far + self.radius, self.stride(), self.radius / 4)
            spots = here + np.outer(beyond, (foot - here) / far)
            spots = spots[self.ground.contains(spots)][:1]
            if len(spots) and game.figures.has_room(self.unique_id, spots)[0]:
                landing = spots.item(0), spots.item(1)
                if not others.intersects(shapely.linestrings([(x, y), landing])):
                    return landing
        return None

    def climb(self, landing: Point) -> None:
        """SM-B4: get over a wall, if he passes the test."""
        if self.passes_agility("climb the wall"):
            self.model.motion.place(self.unique_id, landing)
            self.model.motion.beat()

    def blend(self, mob: Miniature, exit: Miniature) -> None:
        """SM-B7: leave the table. Only his own gang hears where he will come back."""
        game, row = self.model, self.unique_id
        self.state, self.exit, self.since = "blended", exit.unique_id, game.turn
        marks = [Mark("ripple", mob.unique_id, radius=2 * mob.radius, tone=self.gang)]
        text = f"{self.name} blends into the {mob.name}."
        game.log("SM-B7", text, row, mob.unique_id, marks=marks)
        text = f"{self.name} means to step out of the {exit.name}."
        game.log("SM-B7", text, row, exit.unique_id, seen_by=(self.gang,))
        game.motion.beat()

    def step_out(self) -> None:
        """SM-B7: come back beside the chosen mob."""
        game, row = self.model, self.unique_id
        assert self.exit is not None
        mob = game.figures[self.exit]
        game.motion.place(row, self.room_near(self.xy, beside=mob))
        self.state, self.exit, self.stepped_out_in = "free", None, game.turn
        marks = [Mark("ripple", row, radius=2, tone=self.gang)]
        text = f"{self.name} steps out of the {mob.name}."
        game.log("SM-B7", text, row, mob.unique_id, marks=marks)
        game.motion.beat()

    def wound(self, hits: int) -> None:
        """SM-B3: lose that much Flesh, and go down at none."""
        was_prey, row = self.is_prey, self.unique_id
        self.flesh = max(self.flesh - hits, 0)
        if self.flesh == 0:
            self.state, self.pebble, self.at_cage = "down", False, False
            self.model.log("SM-B3", f"{self.name} is down.", target=row, moment="Down")
        elif self.is_prey and not was_prey:
            text = f"{self.name} has {self.flesh} of {self.starting_flesh} Flesh left and is prey."
            self.model.log("SM-2", text, target=row)

    def fall_captive(self, to: Miniature) -> None:
        """SM-7 and SM-8: go onto the mob's stand, without his denarii or his pebble."""
        game, row = self.model, self.unique_id
        self.state, self.at_cage = "carried", False
        self.captures += 1
        game.motion.place(row, to.xy)
        purse = {0: "no denarii", 1: "1 denarius"}.get(self.denarii, f"{self.denarii} denarii")
        text = f"{self.name} leaves {self.gang}'s control, and the coin bank loses {purse}."
        game.log("SM-7", text, target=row, denarii=self.denarii, again=self.captures > 1)
        self.denarii = 0
        pebble = "leaves the bag" if self.pebble else "will not go back in the bag next turn"
        game.log("SM-8", f"{self.name}'s pebble {pebble}.", target=row)
        self.pebble = False

    def go_free(self, near: Point, beside: Miniature | None = None) -> None:
        """SM-17: stand on the table again. He acts this turn unless he already has."""
        game, row = self.model, self.unique_id
        game.motion.place(row, self.room_near(near, beside))
        self.state, self.cage, self.pebble = "free", None, not self.activated
        when = "goes back in the bag" if self.pebble else "returns next turn, as he has acted"
        text = f"{self.name}'s pebble {when}. His denarii stay lost."
        game.log("SM-17", text, target=row, marks=[Mark("ripple", row, radius=2, tone="good")])
        game.motion.beat()


@lru_cache(maxsize=16)
def _walls(terrain: Terrain) -> tuple[list[tuple[Any, tuple[float, ...]]], Any]:
    """Each wall with its bounds, and everything solid that cannot be climbed."""
    walls = [(f.shape, f.shape.bounds) for f in terrain.of_kind("wall") if f.solid]
    others = shapely.union_all([f.shape for f in terrain.features if f.solid and f.kind != "wall"])
    shapely.prepare(others)
    return walls, others
