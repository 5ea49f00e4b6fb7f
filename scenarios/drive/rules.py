"""The rules of the drive, its set-up and its end."""

import numpy as np

from hueandcry.agents import live
from hueandcry.model import (
    EVERYONE,
    PERSON_RADIUS,
    Game,
    Json,
    Kind,
    Line,
    Mark,
    Panel,
    Rule,
    Scene,
    State,
    Terrain,
    stream,
)

from ..herding import Herding, cow_details, drover_marks, fenced
from ..live import person_details
from .pasture import pasture
from .settings import HERDSMEN, DriveSettings

STATEMENTS = (
    "In each turn everybody thinks, all move at once, and then each looks round. The seat may "
    "steer any herdsman for the turn.",
    "A cow grazes, keeps near her companions and follows them. In the pen she makes for the fodder "
    "at the back.",
    "She gives way to a person whom she sees within her flight distance, which is shorter for one "
    "who is not urging her on.",
    "Someone too near or too fast frightens her. Fear spreads and fades, and enough of it is a "
    "stampede.",
    "A herdsman knows the country, and the cows that he has seen. He collects strays and drives "
    "the rest, sharing the herd with the fellows whom he has seen.",
    "The herdsmen win when every cow is in the pen at once. Otherwise nobody does.",
)
_BEHIND = 30.0  # metres from the middle of the herd to where a herdsman starts
_MOST_LISTED = 6


class Drive(Herding[DriveSettings]):
    """The herdsmen are the first rows."""

    name, title = "drive", "A cattle drive"
    units = dict.fromkeys(["pen_time"], "s")
    rules = tuple(Rule(f"D-{k}", "stand-in", text) for k, text in enumerate(STATEMENTS, 1))
    settings_type, sides, fodder = DriveSettings, (HERDSMEN,), True
    kinds = (
        Kind("cow", live.Cow, "Cow", "cow"),
        Kind("herdsman", live.Herdsman, "Herdsman", "triangle"),
    )
    states = (State("grazing"), State("stampeding", tone="danger"), State("active"))

    @classmethod
    def terrain(
        cls, settings: DriveSettings, given: Terrain | None, rng: np.random.Generator
    ) -> Terrain:
        return fenced(given or pasture(settings.cows, rng), settings.gate_at, settings.gate_width)

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        settings, trail, rng = self.settings, self.trail_home, stream(game.seed, "places")
        nodes = self.open_ground()
        low, high = np.quantile(trail.cost[nodes], (0.6, 0.85), method="nearest")
        herd = trail.xy[rng.choice(nodes[(low <= trail.cost[nodes]) & (trail.cost[nodes] <= high)])]
        grazing = [(herd[0], herd[1]), *settings.cows_at][-1]
        amiss = abs(np.hypot(*(trail.xy[nodes] - grazing).T) - _BEHIND)
        posts = trail.xy[rng.choice(nodes[amiss <= amiss.min() + 2], settings.herdsmen)].tolist()
        given = self.places("herdsmen_at", settings.herdsmen)
        self.add_people("herdsman", given + posts[len(given) :], "active", PERSON_RADIUS, HERDSMEN)
        self.add_cows(settings.cows, grazing, in_pen=False)
        self.pen_time: float | None = None
        self._begun = False

    def penned(self) -> int:
        """How many cows are in the pen now."""
        return int(self.pen.holds(self.game.figures.xy[self.cows()]).sum())

    def judge(self, time_is_up: bool) -> None:
        game, penned, cows = self.game, self.penned(), len(self.cows())
        self.note_stampede("D-4")
        if penned and not self._begun:
            self._begun = True
            game.log("D-2", "The first cow is in the pen.", at=self.pen.gate, moment="First in")
        if penned == cows > 0:
            self.pen_time = game.clock
            game.log("D-6", f"The herd is penned after {game.clock:.0f} s.", moment="Penned")
            game.end(HERDSMEN)
        elif time_is_up:
            game.log("D-6", f"Time is up, with {penned} of {cows} penned.", moment="The end")
            game.end(None)

    def scene(self, viewer: str) -> Scene:
        people, penned, cows = self.people(), self.penned(), len(self.cows())
        marks: list[Mark] = [it for man in people for it in drover_marks(self, man, HERDSMEN)]
        marks.append(Mark("badge", self.pen.gate, tone="good", text="Gate"))
        details = {man.unique_id: person_details(man) for man in people}
        lines = [Line(f"Herdsman {it.unique_id}", it.reason, HERDSMEN) for it in people]
        score = [Line("Time", f"{self.game.clock:.0f} of {self.settings.seconds:g} s")]
        panels = [Panel("The drive", [*score, Line("Penned", f"{penned} of {cows}", "good")])]
        panels += [Panel("Herdsmen", lines[:_MOST_LISTED])] * bool(lines)
        if viewer == EVERYONE:
            details |= cow_details(self)
        phase = "Penned" if penned == cows else "At the gate" if penned else "On the pasture"
        return Scene(phase, marks, panels, {"Penned": float(penned)}, details)

    def scores(self) -> dict[str, float]:
        """The cows in the pen."""
        return {HERDSMEN: float(self.penned())}

    def metrics(self) -> dict[str, Json]:
        times = {"seconds": self.game.clock, "pen_time": self.pen_time}
        return {**times, "penned": self.penned(), "stampedes": self.stampedes}
