"""The rules of the forum, and its turn."""

import numpy as np

from hueandcry.model import (
    Floats,
    Ints,
    Json,
    Landscape,
    Rule,
    Terrain,
    as_rows,
    nearest_within,
    one_for_the_winner,
)

from . import captives, scene
from .settings import GANG, SLAVERS, ForumSettings
from .square import LANDSCAPE, forum
from .state import ForumState

RULES = (
    Rule(
        "F-1",
        "stand-in",
        "In each turn everybody thinks, all move at once, and then each looks round. A seat may "
        "steer any of its figures for the turn, but for a captive or a man who is down.",
    ),
    Rule(
        "F-2",
        "stand-in",
        "The slavers start in bands, and the gang is scattered, some of it wounded. All know the "
        "ground and the market, and nobody is told where anybody is.",
    ),
    Rule(
        "F-3",
        "stand-in",
        "Walls, range, the field of view and other bodies limit sight. Picking a fighter out "
        "takes longer the further off he is and the more people are near him. Slavers and "
        "captives stand out.",
    ),
    Rule(
        "F-4",
        "stand-in",
        "A slaver seizes a wounded man whom he has picked out at the moment that he comes within "
        "reach, never through a wall. He holds one at a time, and drags him along.",
    ),
    Rule(
        "F-5",
        "stand-in",
        "An unwounded fighter who reaches a captive starts a struggle, which halts the haul. When "
        "it ends, each side's chance is its share of the strength near by, and the losers are "
        "knocked down.",
    ),
    Rule(
        "F-6",
        "stand-in",
        "A captive who is brought to a market is sold.",
    ),
    Rule(
        "F-7",
        "stand-in",
        "Civilians stroll, alone or in company. Bystanders shrink from a slaver whom they can "
        "see, step out of a runner's way, and stop to look at him, at a shout or at other "
        "onlookers.",
    ),
    Rule(
        "F-8",
        "stand-in",
        "The game ends when time is up or the last of the wounded is sold. The slavers win if "
        "they have sold at least half of the wounded, and otherwise the gang.",
    ),
)


class Forum(ForumState):
    """The slavers are the first rows."""

    name, title = "forum", "Slavers in the forum"
    rules, settings_type = RULES, ForumSettings

    @classmethod
    def landscape(cls, settings: ForumSettings) -> Landscape:
        return LANDSCAPE

    @classmethod
    def terrain(
        cls, settings: ForumSettings, given: Terrain | None, rng: np.random.Generator
    ) -> Terrain:
        return given or forum()

    def stir(self) -> Ints:
        """F-7: a bystander's `menace` is the nearest slaver, if he is near and in plain view."""
        figures, attention = self.game.figures, self.attention
        for bystander in attention.stirred:
            bystander.menace = None
        rows = set(super().stir().tolist())
        code = figures.kind_code["civilian"]
        civilians = np.flatnonzero((figures.kind == code) & figures.present)
        slavers = as_rows([it.unique_id for it in self.slavers if it.state == "active"])
        if len(slavers) and (shy := figures.parameters[code]["shy"]):
            near, nearest = nearest_within(figures.xy[civilians], figures.xy[slavers], shy)
            for row, slaver in zip(
                civilians[near].tolist(), slavers[nearest].tolist(), strict=True
            ):
                if figures[row].line_of_sight(figures[slaver]):
                    figures[row].menace = figures[slaver]
                    rows.add(row)
        attention.stirred = [figures[row] for row in sorted(rows)]
        return as_rows(sorted(rows))

    def give_orders(self) -> None:
        """A captive goes where he is dragged. A man who is down, or in a struggle, stays."""
        hauling = [it for it in self.haulers() if it.captive.unique_id not in self.struggles]
        free = [it for it in self.people() if it.state == "active"]
        free = [it for it in free if it in hauling or it not in self.haulers()]
        self.send([it.unique_id for it in free], [it.wanted_speed() for it in free])
        for slaver in hauling:
            captives.drag(self, slaver)
        self.order_crowd()

    def moved(self, before: Floats, start: float, end: float) -> None:
        captives.lay_hands(self, before, start, end)

    def judge(self, time_is_up: bool) -> None:
        captives.settle(self)
        wounded, sold = self.wounded(), self.tally["sold"]
        if time_is_up or (sold and not any(it.on_table for it in wounded)):
            winner = SLAVERS if sold and 2 * sold >= len(wounded) else GANG
            why = "Time is up" if time_is_up else "The hunt is over"
            outcome = "The slavers win." if winner == SLAVERS else "The gang wins."
            text = f"{why}, with {sold} of {len(wounded)} wounded sold. {outcome}"
            self.game.log("F-8", text, moment="The end")
            self.game.end(winner)

    guises, scene, scene_gauges = scene.guises, scene.scene, scene.gauges
    scores = one_for_the_winner

    def metrics(self) -> dict[str, Json]:
        """A man who is freed and seized again counts twice in `captured`, and once in `taken`."""
        counts = {key: self.tally[key] for key in ("captured", "rescued", "sold")}
        return {"seconds": self.game.clock, **counts, "taken": len(self.taken)}
