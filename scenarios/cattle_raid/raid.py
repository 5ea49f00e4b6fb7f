"""The rulebook: what is on the table, and a turn in the order of the text."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import numpy as np

from hueandcry.agents import Country, Cow, Group, Herdsmen, Rustlers, Sentry
from hueandcry.model import (
    Answer,
    Bools,
    Decision,
    Figure,
    Flowing,
    Game,
    Json,
    Kind,
    Landscape,
    Measured,
    Motion,
    Option,
    Play,
    Policy,
    Rulebook,
    Scene,
    State,
    Terrain,
    View,
)

from . import actions, cards, cattle, choices, deployment, facts, own_table, scene, scoring, watch
from .columns import ENEMY, muster
from .policies import CloseGuard, Outposts, Rush, Stealth
from .rules import RULES
from .settings import HERDSMEN, OFF_TABLE, RUSTLERS, SIDES, RaidSettings
from .table import lay_out, stalls


class CattleRaid(Rulebook[RaidSettings]):
    """The cows are the first rows, then the sentries, the other Herdsmen and the Rustlers.

    `alarm` is the turn and the rule that raised it, and `opened` the turn and way of opening the
    pen. `plundered` huts have been rolled for; `vacated` ones have been seen to lose their group.
    """

    name, title = "cattle-raid", "Cattle Raid"
    sides = SIDES
    rules = RULES
    settings_type = RaidSettings
    secret_clock = True
    kinds = (
        Kind("cow", Cow, "Cow", "cow"),
        Kind("sentry", Sentry, "Sentry", "star"),
        Kind("herdsmen", Herdsmen, "Leader of Herdsmen", "hexagon"),
        Kind("rustlers", Rustlers, "Leader of Rustlers", "diamond"),
        Kind("warrior", Figure, "Warrior", "disc", "triangle"),
    )
    states = (
        State("on table"),
        State("at post"),
        State("alerted", tone="warning"),
        State("in hut", present=False),
        State(OFF_TABLE, present=False),
        State("escaped", present=False),
        State("fled", present=False),
        State("fallen", present=False),
        State("penned", solid=False),
        State("loose"),
        State("led", tone="good"),
        State("stolen", present=False),
        State("lost to lions", present=False),
    )
    policies: ClassVar[Mapping[str, Mapping[str, type[Policy]]]] = {
        HERDSMEN: {"outposts": Outposts, "close-guard": CloseGuard},
        RUSTLERS: {"stealth": Stealth, "rush": Rush},
    }

    @classmethod
    def landscape(cls, settings: RaidSettings) -> Landscape:
        return own_table.expected(settings)

    @classmethod
    def terrain(
        cls, settings: RaidSettings, given: Terrain | None, rng: np.random.Generator
    ) -> Terrain:
        return lay_out(settings, rng) if given is None else own_table.adopt(given, settings)

    @classmethod
    def motion(cls, game: Game) -> Motion:
        return Flowing(game) if game.settings.motion == "flowing" else Measured(game)

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        settings, figures = self.settings, game.figures
        places = stalls(game.terrain.of_kind("pen")[0], settings)
        facing = game.set_up_rng.uniform(-np.pi, np.pi, len(places))
        figures.add("cow", places, "penned", settings.base_radius, heading=facing)
        self.cows: list[Cow] = list(figures.agents)
        self.columns = {side: muster(game, side) for side in SIDES}
        self.herdsmen, self.rustlers = (self.columns[side].groups for side in SIDES)
        self.sentries = [group for group in self.herdsmen if isinstance(group, Sentry)]
        self.initiative = RUSTLERS  # CR-5
        self.exit: str | None = None
        self.phase, self.night, self.turn_over = 0, settings.night_turns > 0, False
        self.alarm: tuple[int, str] | None = None
        self.opened: tuple[int, str] | None = None
        self.plundered: tuple[str, ...] = ()
        self.vacated: tuple[str, ...] = ()
        self.ended_early = False
        self.fixed_huts = deployment.check_what_is_fixed(self)

    # The game

    def set_up(self) -> Play[None]:
        cards.draw_for_the_turn(self)
        deployment.announce(self)
        yield from deployment.alter_the_table(self)
        yield from deployment.post_sentries(self)
        yield from deployment.fill_huts(self)
        yield from deployment.choose_exit(self)
        yield from deployment.place_rustlers(self)

    def turn(self) -> Play[None]:
        game, settings = self.game, self.settings
        last, self.turn_over = game.turn >= settings.turns, False
        watch.light_of_day(self)
        if not scoring.is_settled(self):
            yield from self._play_cards(last)
        if not self.ended_early:
            cattle.roam(self)
        if last:
            scoring.finish(self)

    def _play_cards(self, last_turn: bool) -> Play[None]:
        """CR-B1: three phases, unless the alarm (CR-27) or help from afar (CR-28) cuts in."""
        if self.game.turn > 1:
            cards.draw_for_the_turn(self)
        yield from cards.take_hands(self)
        for self.phase in (1, 2, 3):
            for column in (yield from cards.show(self)):
                yield from actions.activate(self, column)
            if last_turn and self.phase < 3 and not self.turn_over:
                yield from scoring.help_from_afar(self)
            if self.turn_over:
                break
        cards.put_away(self)

    def check(self, decision: Decision, answer: Answer) -> None:
        choices.check(self, decision, answer)

    @classmethod
    def options(cls, view: View, decision: Decision) -> Sequence[Option]:
        return choices.options(view, decision)

    # Shorthand for the rules

    @property
    def land(self) -> Country:
        """The table as it now stands."""
        return Country.of(self.game.terrain)

    @property
    def touch(self) -> float:
        """The widest gap that counts as touching a piece, whose corners are given some room."""
        return self.game.motion.contact + self.settings.base_radius / 2

    @property
    def confused(self) -> bool:
        """CR-27: whether this turn comes straight after the alarm."""
        since = self.game.turn - self.alarm[0] if self.alarm else 0
        return 0 < since <= self.settings.confused_turns

    def loose_cows(self) -> tuple[int, ...]:
        """The ids of the cows that are out of the pen and that nobody leads."""
        if not self.opened:
            return ()
        figures = self.game.figures
        states, loose = figures.state[: len(self.cows)].tolist(), figures.state_code["loose"]
        if loose not in states:
            return ()
        return tuple([cow for cow, state in enumerate(states) if state == loose])

    def enemies(self, group: Group) -> list[Group]:
        """The other side's groups on the table."""
        return [foe for foe in self.columns[ENEMY[group.side]].groups if foe.place == "on table"]

    def tell(self, rule: str, text: str, group: Group, *more: Any, **details: Any) -> None:
        """Log an event about a group, as `Game.log` does, for those who know where it is."""
        seen_by = (group.side,) if self.is_hidden(group) else None
        self.game.log(rule, text, group.unique_id, *more, seen_by=seen_by, **details)

    # Secrets

    def is_hidden(self, group: Group) -> bool:
        """CR-6, CR-12: whether the other side is kept from knowing anything about a group."""
        if group.side == RUSTLERS:
            return self.night and not group.detected
        return group.place in ("in hut", OFF_TABLE)

    def visible(self, side: str) -> Bools | None:
        hidden = [group.rows for group in self.columns[ENEMY[side]].groups if self.is_hidden(group)]
        if not hidden:
            return None
        unknown = np.zeros(len(self.game.figures), np.bool_)
        unknown[np.concatenate(hidden)] = True
        return ~unknown

    def known_settings(self, side: str) -> RaidSettings:
        """The settings, less whatever a scenario has fixed of the other side's secrets."""
        settings = self.settings
        if side == HERDSMEN and (settings.rustlers.starts or settings.rustlers.exit != "choose"):
            rustlers = settings.rustlers.model_copy(update={"exit": "choose", "starts": ()})
            return settings.model_copy(update={RUSTLERS: rustlers})
        if side == RUSTLERS and settings.herdsmen.huts:
            herdsmen = settings.herdsmen.model_copy(update={"huts": ()})
            return settings.model_copy(update={HERDSMEN: herdsmen})
        return settings

    def facts(self, side: str) -> facts.Facts:
        return facts.known_to(self, side)

    def scene(self, viewer: str) -> Scene:
        return scene.draw(self, viewer)

    # The result

    def scores(self) -> dict[str, float]:
        return scoring.scores(self)

    def metrics(self) -> dict[str, Json]:
        return scoring.metrics(self)
