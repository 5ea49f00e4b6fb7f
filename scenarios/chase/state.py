"""Who is in a chase, and what has happened in it."""

from collections import Counter
from typing import Any

import numpy as np

from hueandcry.agents import Car, Civilian, StreetLife, live
from hueandcry.model import PERSON_RADIUS, Figure, Game, Kind, State, stream

from ..live import Crowded, stand_apart
from .set_up import choose_places
from .settings import CHASER, FUGITIVE, SIDES, ChaseSettings


class ChaseState(Crowded[ChaseSettings]):
    """`alike` marks the fugitives and the civilians who look like them. `held` gives the time at
    which each figure in a false stop is free again."""

    sides = SIDES
    kinds = (
        Kind("civilian", live.Bystander, "Civilian", accepts=Civilian),
        Kind("car", Car, "Car", "car"),
        Kind(FUGITIVE, live.Fugitive, "Fugitive", "diamond"),
        Kind(CHASER, live.Chaser, "Chaser", "triangle"),
    )
    states = (
        *StreetLife.STATES,
        *Crowded.CROWD_STATES,
        State("held", tone="good"),
        State("active"),
        State("captured", present=False),
        State("escaped", present=False),
    )

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        settings, figures, places = self.settings, game.figures, choose_places(game)
        self.quarter, self.alarm, self.exits = places.quarter, places.alarm, places.exits
        self.chasers = self.add_people(CHASER, places.chasers, "active", PERSON_RADIUS, CHASER)
        stand_apart(game, range(len(figures)))
        for chaser in self.chasers:
            chaser.face(self.alarm)
        self.fugitives: list[Any] = []

        def add_fugitives() -> None:  # among the civilians, so that their ids tell nothing
            points = places.fugitives
            self.fugitives = self.add_people(FUGITIVE, points, "active", PERSON_RADIUS, FUGITIVE)

        crowd = settings.civilians, settings.cars, settings.groups
        self.life = StreetLife(game, *crowd, keep_clear=places.fugitives, among=add_fugitives)
        stand_apart(game, [fugitive.unique_id for fugitive in self.fugitives])
        luck = stream(game.seed, "lookalikes").random(len(figures))
        self.alike = (luck < settings.lookalikes) & (figures.kind == figures.kind_code["civilian"])
        self.alike[[fugitive.unique_id for fugitive in self.fugitives]] = True
        self.held: dict[int, float] = {}
        self.grabs: list[tuple[Any, Any]] = []
        self.tally: Counter[str] = Counter()
        self.capture_time: float | None = None
        self.seconds_seen = 0.0
        self.last_seen: float | None = None
        self.lost = False
        self.told: dict[int, tuple[bool, bool]] = {}

    def on_spawn(self, figure: Figure) -> None:
        super().on_spawn(figure)
        self.alike = np.pad(self.alike, (0, len(self.game.figures) - len(self.alike)))
        self.alike[figure.unique_id] = figure.kind == FUGITIVE
        if figure.kind in SIDES:
            (self.fugitives if figure.kind == FUGITIVE else self.chasers).append(figure)
        else:
            self.life.on_spawn(figure)

    def name_of(self, person: Any) -> str:
        """What a chaser or a fugitive is called."""
        alone = person.kind == FUGITIVE and len(self.fugitives) == 1
        return "The fugitive" if alone else f"{person.kind.title()} {person.unique_id}"

    def suspects(self) -> set[int]:
        """Those whom some chaser has his eye on and takes for a fugitive."""
        return {it.who for chaser in self.people(CHASER) for it in chaser.in_sight(FUGITIVE)}
