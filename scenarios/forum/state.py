"""Who is in the forum, and who holds whom."""

from collections import Counter
from math import ceil
from typing import Any

import shapely

from hueandcry.agents import Civilian, StreetLife, live, on_foot
from hueandcry.model import PERSON_RADIUS, Figure, Game, Kind, Point, State

from ..live import Crowded, stand_apart
from .settings import GANG, SIDES, SLAVERS, ForumSettings
from .square import market_ground, starts


class ForumState(Crowded[ForumSettings]):
    """`places` are points all over the open ground, and `haunts` those that people go to.
    `struggles` gives the time at which the one over a captive is decided, and `down` that at which
    a man gets up. `dragged` keeps each captive's own goal and speed while the figures move."""

    sides = SIDES
    kinds = (
        Kind("civilian", live.Bystander, "Civilian", accepts=Civilian),
        Kind("slaver", live.Slaver, "Slaver", "triangle"),
        Kind("fighter", live.Fighter, "Fighter", "diamond"),
    )
    states = (
        State("walking"),
        *Crowded.CROWD_STATES,
        State("active"),
        State("captive", tone="danger"),
        State("down", tone="warning"),
        State("sold", present=False),
    )

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        settings, self.market = self.settings, market_ground(game.terrain)
        walks = on_foot(game)
        self.places, self.haunts = walks.xy, walks.xy[walks.with_role("errand")]
        slavers, fighters = starts(game, self.haunts)
        self.slavers = self.add_people("slaver", slavers, "active", PERSON_RADIUS, SLAVERS)
        stand_apart(game, range(len(slavers)))
        for k, slaver in enumerate(self.slavers):
            slaver.band = k // settings.band_size
        self.fighters: list[Any] = []

        def add_fighters() -> None:  # among the civilians, so that their ids tell nothing
            self.fighters = self.add_people("fighter", fighters, "active", PERSON_RADIUS, GANG)

        crowd = settings.civilians, 0, settings.groups
        self.life = StreetLife(game, *crowd, keep_clear=fighters, among=add_fighters)
        stand_apart(game, [fighter.unique_id for fighter in self.fighters])
        for fighter in self.fighters[: ceil(round(settings.wounded_share * len(fighters), 6))]:
            fighter.wounded = True
        self.struggles: dict[int, float] = {}
        self.down: dict[int, float] = {}
        self.dragged: list[tuple[Any, Any, float]] = []
        self.taken: set[int] = set()
        self.tally: Counter[str] = Counter()

    def on_spawn(self, figure: Figure) -> None:
        super().on_spawn(figure)
        if figure.kind == "civilian":
            self.life.on_spawn(figure)
        else:
            (self.slavers if figure.kind == "slaver" else self.fighters).append(figure)

    def on_remove(self, figure: Figure) -> None:
        for slaver in self.haulers():
            if figure in (slaver, slaver.captive):
                self.let_go(slaver)

    def haulers(self) -> list[Any]:
        """The slavers who have a captive."""
        return [slaver for slaver in self.slavers if slaver.captive]

    def let_go(self, slaver: Any, state: str = "active") -> None:
        """Part a slaver from his captive, who goes into a state."""
        self.struggles.pop(slaver.captive.unique_id, None)
        slaver.captive.state, slaver.captive = state, None

    def wounded(self) -> list[Any]:
        """The wounded, whatever has become of them."""
        return [fighter for fighter in self.fighters if fighter.wounded]

    def way_to_market(self, start: Point) -> Point:
        """The nearest place at which a captive can be sold."""
        x, y = shapely.shortest_line(self.market, shapely.Point(start)).coords[0]
        return x, y
