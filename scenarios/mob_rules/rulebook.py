"""Mob Rules as the Game sees it."""

from collections.abc import Sequence
from math import sqrt
from pathlib import Path
from typing import ClassVar

import numpy as np

from hueandcry import model
from hueandcry.model import (
    Answer,
    Decision,
    Game,
    InputError,
    Json,
    Landscape,
    Motion,
    Option,
    Play,
    Rulebook,
    Scene,
    Terrain,
    View,
)

from .crowd import check_moves
from .deployment import check_deploy, check_link, deploy
from .facts import HIDER, KINDS, PURSUER, STATES, Facts
from .hunt import Hunt
from .layout import lay_out
from .moving import check_advance
from .options import options
from .policies import Crafty, Hostile, Watchful
from .scene import scene
from .searching import check_scan
from .settings import MobSettings
from .statements import RULES
from .turn import play_turn

_TABLE = 36.0
_CHECKS = {
    "link": check_link,
    "deploy": check_deploy,
    "scan": check_scan,
    "advance": check_advance,
    **dict.fromkeys(("place", "crowd", "panic", "move"), check_moves),
}
_TALLIES = (
    *("escaped", "captured", "down", "scans", "grabs", "false arrests", "shots", "panics", "tells"),
    *("revealed by scan", "revealed by grab", "revealed by choice", "revealed in the act"),
)


class MobRules(Rulebook[MobSettings]):
    """The same rules serve the table and the city; only settings differ."""

    name, title = "mob-rules", "Mob Rules"
    sides = (HIDER, PURSUER)
    rules, kinds, states, settings_type = RULES, KINDS, STATES, MobSettings
    policies: ClassVar = {
        HIDER: {"crafty": Crafty},
        PURSUER: {"watchful": Watchful, "hostile": Hostile},
    }

    @classmethod
    def terrain(
        cls, settings: MobSettings, given: Terrain | None, rng: np.random.Generator
    ) -> Terrain:
        if given:
            return given
        if settings.latitude is not None:
            raise InputError(
                "they pick a place on a map; give one with --map.", key=("latitude", "longitude")
            )
        if settings.place == "table":
            return model.street_table()
        area = max(17.6 * settings.civilians, 800 * settings.cars)  # square metres
        size = settings.town_size or min(max(round(sqrt(area), -1), 150), 3000)
        return model.district(float(size), settings.town_seed)

    @classmethod
    def landscape(cls, settings: MobSettings) -> Landscape:
        if settings.place == "table":
            return Landscape("inch", size=(_TABLE, _TABLE), streets=True)
        return Landscape("metre", streets=True)

    @classmethod
    def terrain_from_map(cls, path: Path, settings: MobSettings) -> Terrain:
        latitude, longitude = settings.latitude, settings.longitude
        centre = None if latitude is None or longitude is None else (latitude, longitude)
        return model.read_map(path, _TABLE if settings.place == "table" else None, centre)

    @classmethod
    def motion(cls, game: Game) -> Motion:
        return model.Flowing(game) if game.settings.motion == "flowing" else model.Measured(game)

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.hunt = Hunt(game, lay_out(game))

    def set_up(self) -> Play[None]:
        return deploy(self.hunt)

    def turn(self) -> Play[None]:
        return play_turn(self.hunt)

    def check(self, decision: Decision, answer: Answer) -> None:
        if decision.offers:
            super().check(decision, answer)
        else:
            _CHECKS[decision.kind](self.hunt, decision, answer)

    @classmethod
    def options(cls, view: View, decision: Decision) -> Sequence[Option]:
        return options(view, decision)

    def facts(self, side: str) -> Facts:
        return self.hunt.facts(side)

    def scene(self, viewer: str) -> Scene:
        return scene(self.hunt, viewer)

    def scores(self) -> dict[str, float]:
        """One for the side that has won."""
        return {side: float(side == self.game.winner) for side in self.sides}

    def metrics(self) -> dict[str, Json]:
        hunt = self.hunt
        return {key.replace(" ", "_"): hunt.tally[key] for key in _TALLIES} | {
            "first_reveal_turn": hunt.first_reveal,
            "pursuers_down": sum(not hunt.on_table(row) for row in hunt.layout.pursuers),
        }
