"""The rules of the chase, and its turn."""

from pathlib import Path

import numpy as np

from hueandcry import agents, model
from hueandcry.model import (
    Floats,
    InputError,
    Ints,
    Json,
    Landscape,
    Rule,
    Terrain,
    one_for_the_winner,
)

from ..map_settings import read_map
from . import contact, scene, scoring
from .set_up import town_size
from .settings import CHASER, ChaseSettings
from .state import ChaseState

_FLYING_START = 1.0  # seconds in which everybody gets up to speed, and on to his course

RULES = (
    Rule(
        "C-1",
        "stand-in",
        "In each turn everybody thinks, all move at once, and then each looks round. A seat may "
        "steer any of its figures for the turn.",
    ),
    Rule(
        "C-2",
        "stand-in",
        "The chase opens at a run. Both sides know the streets and the exits, and the chasers are "
        "told where the alarm was raised.",
    ),
    Rule(
        "C-3",
        "stand-in",
        "Walls, range, the field of view and other bodies limit sight. Picking a man out takes "
        "longer the further off he is and the more people near him move as he does. A few "
        "civilians look like the fugitive.",
    ),
    Rule(
        "C-4",
        "stand-in",
        "Anything over a jog costs breath, which comes back slowly. Speeding up and turning are "
        "limited, and people and cars get in the way.",
    ),
    Rule(
        "C-5",
        "stand-in",
        "A chaser grabs a man whom he takes for the fugitive at the moment that he comes within "
        "reach, never through a wall. The wrong man costs him time.",
    ),
    Rule("C-6", "stand-in", "Civilians go about their errands, alone or in company, as cars do."),
    Rule(
        "C-7",
        "stand-in",
        "Bystanders stop to look at a runner or at other onlookers, and step out of his way. They "
        "may cry thief for as long as they can see him, pass the cry on, point the way to a "
        "chaser, or run after him.",
    ),
    Rule(
        "C-8",
        "stand-in",
        "A fugitive who reaches an exit has escaped. The chasers win by taking more than half of "
        "the fugitives in time, and otherwise lose.",
    ),
)


class Chase(ChaseState):
    """The chasers are the first rows."""

    name, title = "chase", "A chase through a crowd"
    units = dict.fromkeys(["capture_time"], "s")
    rules, settings_type = RULES, ChaseSettings
    opening_look = np.inf

    @classmethod
    def landscape(cls, settings: ChaseSettings) -> Landscape:
        return Landscape("metre", streets=True)

    @classmethod
    def terrain(
        cls, settings: ChaseSettings, given: Terrain | None, rng: np.random.Generator
    ) -> Terrain:
        if given is None and settings.latitude is not None:
            why = "they pick a place on a map; give one with --map."
            raise InputError(why, key=("latitude", "longitude"))
        return given or model.district(town_size(settings), settings.town_seed)

    @classmethod
    def terrain_from_map(cls, path: Path, settings: ChaseSettings) -> Terrain:
        return read_map(path, settings, quarter=town_size(settings))

    @classmethod
    def counts_for_map(cls, terrain: Terrain, settings: ChaseSettings) -> dict[str, int]:
        counts = settings.civilians, settings.cars
        return agents.crowd_that_fits(terrain, *counts, model.PERSON_RADIUS, flowing=True)

    def stepping(self) -> Ints | None:
        contact.let_go(self)
        return super().stepping()

    def told_the_way(self) -> Ints:
        return model.as_rows([it.unique_id for it in self.people(CHASER)])

    def give_orders(self) -> None:
        figures = self.game.figures
        free = [person for person in self.people() if person.unique_id not in self.held]
        limits = figures.acceleration.copy(), figures.turn_rate.copy()
        if self.game.clock < _FLYING_START:  # C-2
            figures.acceleration[:] = figures.turn_rate[:] = np.inf
        self.send([it.unique_id for it in free], [it.wanted_speed() for it in free])
        figures.acceleration[:], figures.turn_rate[:] = limits
        for row in self.held.keys() & {it.unique_id for it in self.chasers}:
            figures[row].reason = "Held up by the wrong man."
        self.order_crowd(self.held)
        self.grabs = contact.within_a_turn(self)

    def moved(self, before: Floats, start: float, end: float) -> None:
        self.seconds_seen += (end - start) * (self.last_seen == self._looked)
        contact.settle(self, before, start, end)

    def sense(self, seconds: float) -> None:
        super().sense(seconds)
        self._looked = self.game.clock
        scoring.note_sight(self)
        scoring.note_moods(self)

    def judge(self, time_is_up: bool) -> None:
        scoring.judge(self, time_is_up)

    guises, scene, scene_gauges = scene.guises, scene.scene, scene.gauges
    scores = one_for_the_winner

    def metrics(self) -> dict[str, Json]:
        return scoring.metrics(self)
