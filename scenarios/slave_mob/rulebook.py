"""The turn, from filling the bag to the reckoning."""

from collections.abc import Sequence
from types import MappingProxyType

import numpy as np

from hueandcry import model
from hueandcry.agents import Fighter, Mob, SlaveMob
from hueandcry.model import (
    Answer,
    Decision,
    Game,
    Json,
    Kind,
    Landscape,
    Measured,
    Motion,
    Option,
    Play,
    Rulebook,
    Scene,
    State,
    Terrain,
    View,
)

from . import choices
from .actions import perform
from .campaign import Campaign
from .deployment import deploy
from .facts import Facts, fighter_facts, mob_facts
from .policies import Brawler, Streetwise
from .quarter import LANDSCAPE, playable, quarter
from .rules import RULES
from .scene import scene_of
from .settings import SlaveMobSettings

_TRADES = ("potters", "pilgrims", "fullers", "beggars", "bakers", "porters", "dyers", "drovers")
_POLICIES = MappingProxyType({"streetwise": Streetwise, "brawler": Brawler})


class SlaveMobRules(Rulebook[SlaveMobSettings]):
    """Ids run through red's roster, blue's roster, the slavers and the other mobs."""

    name, title = "slave-mob", "Slave Mob"
    sides = ("red", "blue")
    rules = RULES
    settings_type = SlaveMobSettings
    policies = MappingProxyType(dict.fromkeys(sides, _POLICIES))
    kinds = (
        Kind("fighter", Fighter, "Fighter", "disc", "diamond"),
        Kind("mob", Mob, "Mob", "mob"),
        Kind("slave-mob", SlaveMob, "Slave mob", "mob"),
    )
    states = (
        State("free"),
        State("blended", present=False),
        State("carried", solid=False),
        State("caged", solid=False),
        State("down", solid=False, tone="neutral"),
        State("sold", present=False),
        State("wandering"),
        State("panicking", tone="warning"),
        State("raging", tone="danger"),
        State("hunting", tone="danger"),
        State("carrying", tone="danger"),
    )

    @classmethod
    def landscape(cls, settings: SlaveMobSettings) -> Landscape:
        return LANDSCAPE

    @classmethod
    def terrain(
        cls, settings: SlaveMobSettings, given: Terrain | None, rng: np.random.Generator
    ) -> Terrain:
        slavers_radius = settings.mob_radius if settings.slave_mobs else None
        return playable(given or quarter(), settings.market, slavers_radius)

    @classmethod
    def motion(cls, game: Game) -> Motion:
        return model.Flowing(game) if game.settings.motion == "flowing" else Measured(game)

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        settings, figures = self.settings, game.figures
        starts = iter(deploy(settings, game.terrain, game.set_up_rng))
        for kind, side, count, state, radius in (
            ("fighter", "red", len(settings.red.fighters), "free", settings.fighter_radius),
            ("fighter", "blue", len(settings.blue.fighters), "free", settings.fighter_radius),
            ("slave-mob", None, settings.slave_mobs, "wandering", settings.mob_radius),
            ("mob", None, settings.mobs - settings.slave_mobs, "wandering", settings.mob_radius),
        ):
            figures.add(kind, [next(starts) for _ in range(count)], state, radius, side=side)
        self.fighters: list[Fighter] = figures.agents[: len(figures) - settings.mobs]
        self.mobs: list[Mob] = figures.agents[len(self.fighters) :]
        self.campaign = Campaign(game, self.fighters)
        self.active: Fighter | None = None
        self.actions_left = 0
        self.phase = "Deployment"
        self._muster()

    def _muster(self) -> None:
        """SM-B2, SM-18: bring everyone who has not been sold up to his roster line."""
        settings = self.settings
        lines = [(s, k, p) for s in self.sides for k, p in enumerate(settings.gang(s).fighters, 1)]
        for fighter, (side, number, profile) in zip(self.fighters, lines, strict=True):
            if fighter.state != "sold":
                fighter.name, fighter.gang = profile.name or f"{side.title()} {number}", side
                fighter.attack, fighter.defence = profile.attack, profile.defence
                fighter.agility, fighter.worth = profile.agility, profile.worth
                fighter.muster(profile.flesh, profile.denarii)
        for k, mob in enumerate(self.mobs):
            lap, trade = divmod(k - settings.slave_mobs, len(_TRADES))
            name, number = ("slavers", k) if k < settings.slave_mobs else (_TRADES[trade], lap)
            mob.name = f"{name} {number + 1}" if number else name
            mob.muster()

    def turn(self) -> Play[None]:
        game = self.game
        if self.campaign.between_games:
            self._begin_next_game()
        for fighter in self.fighters:  # SM-B1, and SM-8: a captive's pebble stays out
            fighter.pebble, fighter.activated = fighter.in_play, False
        for mob in self.mobs:
            mob.reactions = 0
        self._take_places_at_the_cage()
        while bag := [fighter for fighter in self.fighters if fighter.pebble]:
            yield from self._draw_pebble(bag)
        self.phase = "The mobs move"
        for mob in self.mobs:
            mob.step()
        game.motion.settle()
        self.phase = "End of the turn"
        self._open_the_cage()
        self.campaign.end_turn()

    def _begin_next_game(self) -> None:
        """SM-18."""
        game, self.phase = self.game, "Deployment"
        self._muster()
        game.motion.place(
            range(len(game.figures)), deploy(self.settings, game.terrain, game.set_up_rng)
        )
        self.campaign.begin_game()
        game.motion.beat()

    def _draw_pebble(self, bag: list[Fighter]) -> Play[None]:
        """SM-B1: a pebble names a gang, and the gang picks the fighter."""
        game = self.game
        mixed = bag[0].gang != bag[-1].gang
        side = bag[game.dice.d(len(bag)) - 1 if mixed else 0].gang
        ready = tuple(fighter.unique_id for fighter in bag if fighter.gang == side)
        self.phase, row = f"A {side} pebble is drawn", ready[0]
        if len(ready) > 1:
            prompt, limits = "Your pebble is drawn. Who activates?", {"activate": ready}
            answer = yield Decision(
                side, "activate", "SM-B1", prompt, None, MappingProxyType(limits)
            )
            row = int(answer.target or 0)
        fighter = self.active = self.fighters[row]
        fighter.pebble, fighter.activated = False, True
        self.phase = f"{fighter.name} ({side}) acts"
        game.log("SM-B1", f"A {side} pebble is drawn, and {fighter.name} activates.", row)
        yield from self._act(fighter)
        self.active, self.actions_left = None, 0

    def _act(self, fighter: Fighter) -> Play[None]:
        """SM-B1: his actions, until he waits, blends, falls or is captured."""
        actions, row = self.settings.actions, fighter.unique_id
        for taken in range(actions):
            self.actions_left = actions - taken
            limits = choices.limits_of(fighter, self.fighters, self.mobs)
            prompt = f"{fighter.name}: action {taken + 1} of {actions}."
            answer = yield Decision(fighter.gang, "act", "SM-B1", prompt, row, limits)
            if answer.action == "wait":
                return
            if fighter.at_cage:
                text = f"{fighter.name} takes an action, and so gives up on the cage this turn."
                self.game.log("SM-15", text, row)
            fighter.at_cage, fighter.waited = False, 0
            perform(fighter, answer, limits, self.mobs)
            if fighter.state != "free":
                return

    def _within_reach(self, rescuer: Fighter) -> list[Fighter]:
        """SM-15: mates caged before this turn in a market that he touches, longest held first."""
        game = self.game
        mates = [
            mate
            for mate in self.fighters
            if mate.cage is not None
            and mate.gang == rescuer.gang
            and mate.since < game.turn
            and rescuer.state == "free"
            and rescuer.touches_shape(game.terrain.of_kind("market")[mate.cage].shape)
        ]
        return sorted(mates, key=lambda mate: mate.since)

    def _take_places_at_the_cage(self) -> None:
        """SM-15: only one who touches the market as the turn begins can spend all of it there."""
        for fighter in self.fighters:
            fighter.at_cage = bool(self._within_reach(fighter))
            if fighter.at_cage:
                text = f"{fighter.name} begins the turn at the cage, and must stay idle to open it."
                self.game.log("SM-15", text, fighter.unique_id)
            else:
                fighter.waited = 0

    def _open_the_cage(self) -> None:
        """SM-15: each who has neither acted nor rolled Agility (SM-16) frees one gang-mate."""
        for rescuer in self.fighters:
            if rescuer.at_cage and (mates := self._within_reach(rescuer)):
                rescuer.waited += 1
                if rescuer.waited >= self.settings.cage_turns:
                    rescuer.waited, mate = 0, mates[0]
                    text = f"{rescuer.name} opens the cage and frees {mate.name}."
                    self.game.log("SM-15", text, rescuer.unique_id, mate.unique_id, moment="Freed")
                    mate.go_free(mate.xy, beside=rescuer)
            rescuer.at_cage = False

    def check(self, decision: Decision, answer: Answer) -> None:
        choices.check(decision, answer, self.fighters, self.mobs, self.game.terrain)

    @classmethod
    def options(cls, view: View, decision: Decision) -> Sequence[Option]:
        return choices.options(view, decision)

    def facts(self, side: str) -> Facts:
        fighters = [fighter_facts(fighter, side) for fighter in self.fighters]
        mobs, campaign = [mob_facts(mob) for mob in self.mobs], self.campaign
        return Facts(fighters, mobs, campaign.number, campaign.turns_left, self.actions_left)

    def scene(self, viewer: str) -> Scene:
        return scene_of(self, viewer)

    def scores(self) -> dict[str, float]:
        return self.campaign.scores()

    def metrics(self) -> dict[str, Json]:
        return self.campaign.metrics()
