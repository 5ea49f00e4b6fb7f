"""The state of a raid, which the rules in the other modules read and change."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np

from hueandcry.agents import Country, Cow, Group, Herdsmen, Rustlers, Sentry
from hueandcry.model import Bools, Figure, Game, Kind, State, Tabletop

from .settings import HERDSMEN, OFF_TABLE, RUSTLERS, SIDES, RaidSettings

TOTEMS = ("action", "dice", "distance", "initiative")
ENEMY = {HERDSMEN: RUSTLERS, RUSTLERS: HERDSMEN}

KINDS = (
    Kind("cow", Cow, "Cow", "cow"),
    Kind("sentry", Sentry, "Sentry", "star"),
    Kind("herdsmen", Herdsmen, "Leader of Herdsmen", "hexagon"),
    Kind("rustlers", Rustlers, "Leader of Rustlers", "diamond"),
    Kind("warrior", Figure, "Warrior", "disc", "triangle"),
)
STATES = (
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


@dataclass
class Column:
    """One side. `actions` is what is left of its `card`; "any" counts those from Totem cards.

    `boosts` are the Totem cards that it has played this phase and not yet used.
    """

    side: str
    groups: list[Group]
    totems: list[str] = field(default_factory=list)
    hand: list[int] = field(default_factory=list)
    card: int | None = None
    actions: dict[str, int] = field(default_factory=dict)
    boosts: list[str] = field(default_factory=list)

    def can(self, action: str) -> bool:
        """Whether a "move", "shoot" or "influence" action is left."""
        return bool(self.actions[action] or self.actions["any"])

    def spend(self, action: str) -> None:
        """Use one up."""
        self.actions[action if self.actions[action] else "any"] -= 1

    def use(self, totem: str) -> int:
        """CR-B2: use up the cards of one kind that have been played, and say how many."""
        if played := self.boosts.count(totem):
            self.boosts = [boost for boost in self.boosts if boost != totem]
        return played


class Raid(Tabletop[RaidSettings]):
    """The cows are the first rows, then the sentries, the other Herdsmen and the Rustlers.

    `alarm` is the turn and the rule that raised it, and `opened` the turn and way of opening the
    pen. `plundered` huts have been rolled for; `vacated` ones have been seen to lose their group.
    `strays` are spawned warriors who have no group yet. `has_goals` is whether any figure had a
    goal as the turn began. `settled` is whether the log has said that nothing more can happen.
    """

    own_moment = ("cow",)

    def __init__(self, game: Game, columns: dict[str, Column]) -> None:
        super().__init__(game)
        self.cows = [it for it in game.figures.agents if isinstance(it, Cow)]
        self.columns, self._land = columns, Country.of(game.terrain)
        self.herdsmen, self.rustlers = (self.columns[side].groups for side in SIDES)
        self.sentries = [group for group in self.herdsmen if isinstance(group, Sentry)]
        self.initiative = RUSTLERS  # CR-5
        self.exit: str | None = None
        self.phase, self.night, self.turn_over = 0, self.settings.night_turns > 0, False
        self.alarm: tuple[int, str] | None = None
        self.opened: tuple[int, str] | None = None
        self.plundered: tuple[str, ...] = ()
        self.vacated: tuple[str, ...] = ()
        self.settled = self.has_goals = False
        self.strays: list[int] = []

    @property
    def land(self) -> Country:
        """The table as it now stands."""
        if self._land.terrain is not self.game.terrain:
            self._land = Country.of(self.game.terrain)
        return self._land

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
        figures = self.game.figures
        states, loose = figures.state.tobytes(), figures.state_code["loose"]
        if loose not in states:
            return ()
        return tuple([row for row in range(states.rfind(loose) + 1) if states[row] == loose])

    def penned_cows(self) -> int:
        """How many cows are in the closed pen."""
        figures = self.game.figures
        return figures.state.tobytes().count(figures.state_code["penned"])

    def enemies(self, group: Group) -> list[Group]:
        """The other side's groups on the table."""
        return [foe for foe in self.columns[ENEMY[group.side]].groups if foe.place == "on table"]

    def tell(self, rule: str, text: str, group: Group, *more: Any, **details: Any) -> None:
        """Log an event about a group, as `Game.log` does, for those who know where it is."""
        self.game.log(rule, text, group.unique_id, *more, seen_by=self.who_knows(group), **details)

    # Secrets

    def is_awake(self, group: Group) -> bool:
        """CR-6, CR-9, CR-14: whether a group may move and shoot."""
        gone = group.place in ("escaped", "eliminated")
        return not gone and group.is_awake(self.alarm is not None, self.night)

    def who_knows(self, group: Group) -> tuple[str] | None:
        """The `seen_by` of an event that would give a group away."""
        return (group.side,) if group.is_hidden(self.night) else None

    def visible(self, side: str) -> Bools | None:
        hidden, night = b"", self.night
        for group in self.columns[ENEMY[side]].groups:
            if group.is_hidden(night):
                hidden += group.rows.tobytes()
        return _all_but(hidden, len(self.game.figures.agents)).copy() if hidden else None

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


@lru_cache(maxsize=8)
def _all_but(rows: bytes, count: int) -> Bools:
    """A flag for each figure, set for all but those whose ids are packed in `rows`."""
    flags = np.ones(count, np.bool_)
    flags[np.frombuffer(rows, np.int64)] = False
    return flags
