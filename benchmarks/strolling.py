"""The least live rulebook there is: street life and nothing else, on the terrain given."""

import numpy as np

import hueandcry as hc
from hueandcry.agents import Car, Civilian, StreetLife
from hueandcry.model import Figure, Flowing, Kind, Play, Rulebook, Scenario, Settings, Terrain


class StrollSettings(Settings):
    civilians: int = 100
    cars: int = 0
    groups: float = 0.0
    turn_seconds: float = 0.5
    within: tuple[int, ...] | None = None
    keep_clear: tuple[tuple[float, float], ...] = ()


class Stroll(Rulebook[StrollSettings]):
    name, title, settings_type = "stroll", "Street life", StrollSettings
    kinds = (Kind("civilian", Civilian, "Civilian"), Kind("car", Car, "Car", "car"))
    states = StreetLife.STATES
    steps_agents = True

    @classmethod
    def terrain(
        cls, settings: StrollSettings, given: Terrain | None, rng: np.random.Generator
    ) -> Terrain:
        assert given
        return given

    @classmethod
    def motion(cls, game: hc.Game) -> Flowing:
        return Flowing(game)

    def __init__(self, game: hc.Game) -> None:
        super().__init__(game)
        s = self.settings
        self.life = StreetLife(
            game, s.civilians, s.cars, s.groups, within=s.within, keep_clear=s.keep_clear
        )

    def on_spawn(self, figure: Figure) -> None:
        self.life.on_spawn(figure)

    def turn(self) -> Play[None]:
        self.life.order()
        self.game.motion.settle(self.settings.turn_seconds)
        yield from ()


def stroll(terrain: Terrain, seed: int = 0, **settings: object) -> hc.Game:
    """A game of street life that is ready for its first turn."""
    game = hc.Game(
        Scenario("stroll", Stroll, StrollSettings.model_validate(settings), terrain), seed
    )
    game.set_up()
    return game
