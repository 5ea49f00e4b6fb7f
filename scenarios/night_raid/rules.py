"""The rules of the night raid, and its turn."""

import numpy as np

from hueandcry.model import Bools, Floats, Json, Play, Rule, Scene, Terrain

from ..herding import fenced
from . import scene, scoring, sounds
from .settings import HERDSMEN, NightRaidSettings
from .state import RaidState
from .village import village

STATEMENTS = (
    "In each turn everybody thinks, all move at once, and then each looks and listens. A seat may "
    "steer any of its figures for the turn.",
    "The cows start in the pen, behind a shut gate. They behave as in `drive`, but there is no "
    "fodder, and a stranger makes them uneasy, and sends them out by the gate if it is open.",
    "The dark shortens everybody's sight, and the light grows towards dawn. The less a rustler "
    "moves, the nearer he must be to be made out.",
    "Footsteps carry further the faster they are, and cattle the more uneasy. A man awake within "
    "earshot hears roughly where the sound is.",
    "Sentries walk round the pen, and go to look into a sound. One who sees a rustler, a loose cow "
    "or the gate open raises the alarm. He gives chase only once help has come.",
    "A herdsman who hears the alarm takes a while to wake, and passes it on. He runs down any "
    "rustler whom he sees, seizing him within reach, and drives loose cattle back.",
    "Rustlers creep to the gate, freeze while a sentry is near, open it, and drive the cattle "
    "home. Once they hear the alarm they hurry, run from anyone close, and in time give up.",
    "A cow is stolen on reaching the rustlers' home in sight of one of them. The rustlers win by "
    "stealing their quota in time, and otherwise the herdsmen do.",
)


class NightRaid(RaidState):
    """The herdsmen, the sentries and the rustlers are the first rows, in that order."""

    name, title = "night-raid", "A cattle raid by night"
    rules = tuple(Rule(f"N-{k}", "stand-in", text) for k, text in enumerate(STATEMENTS, 1))
    settings_type = NightRaidSettings
    units = dict.fromkeys(("heard_time", "alarm_time", "gate_time"), "s")

    @classmethod
    def terrain(
        cls, settings: NightRaidSettings, given: Terrain | None, rng: np.random.Generator
    ) -> Terrain:
        return fenced(given or village(settings.cows, rng), settings.gate_at, settings.gate_width)

    def turn(self) -> Play[None]:
        self.sounds = [it for it in self.sounds if it[2] != HERDSMEN]
        yield from super().turn()

    def give_orders(self) -> None:
        super().give_orders()
        figures, men = self.game.figures, [it for it in self.people(HERDSMEN) if it.daring]
        self.pursuits = [(man, figures[seen.who]) for man in men if (seen := man.quarry())]

    def moved(self, before: Floats, start: float, end: float) -> None:
        scoring.seize(self, before)

    def judge(self, time_is_up: bool) -> None:
        self.sounds = [it for it in self.sounds if it[2] == HERDSMEN]
        sounds.carry(self)
        watch = self.people(HERDSMEN) if self.gate_open and self.unaware else ()
        if any(man.state != "asleep" and man.sees_gate_open() for man in watch):
            self.unaware = None
        self.note_stampede("N-2")
        scoring.reach_home(self)
        scoring.judge(self, time_is_up)

    def visible(self, side: str) -> Bools:
        """Of the other side, only those who have been made out."""
        figures, visible = self.game.figures, super().visible(side)
        visible &= np.isin(figures.side, (-1, self.sides.index(side)))
        for person in self.people(side):
            visible[[it.who for it in person.sightings if it.time == self.game.clock]] = True
        return visible

    def known_terrain(self, side: str) -> Terrain:
        return self.unaware if self.unaware and side == HERDSMEN else self.game.terrain

    def scene(self, viewer: str) -> Scene:
        return scene.scene(self, viewer)

    def scores(self) -> dict[str, float]:
        """The cows that each side has."""
        return dict(zip(self.sides, (len(self.cows()), scoring.count(self, "stolen")), strict=True))

    def metrics(self) -> dict[str, Json]:
        return scoring.metrics(self)
