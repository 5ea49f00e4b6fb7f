"""How a slaver thinks: watch for a limp, close in with his band, and haul the man to market."""

from math import inf
from typing import Any

from hueandcry.model import parameter

from .brawler import Brawler
from .fighter import HELP
from .person import Sighting, Word

SPOTTED, GOT_ONE = "There's one!", "I have him!"


class Slaver(Brawler):
    """His `band` walks its rounds together, and he heeds the calls of no other."""

    top_speed, glance, voice, distinct = 4.5, 1.0, 15.0, True

    stalk = parameter(2.0, "Metres a second at which he closes in.", ge=0.1, le=12)
    rush_range = parameter(7.0, "Metres from which he rushes a man.", ge=0, le=1000)
    haul = parameter(1.2, "Metres a second at which he drags a captive.", ge=0, le=5)
    grip = parameter(1.2, "Metres by which the captive may lag before he waits.", ge=0.7, le=5)
    cowed = parameter(15.0, "Seconds that he takes nobody, once he is up again.", ge=0, le=600)

    band = -1
    captive: Any = None
    """The fighter whom he holds."""
    cowed_until = -inf

    def step(self) -> None:
        """A captive of the band's comes first, then a wounded man in sight, then word of one."""
        self.listen()
        if self.state == "down":
            self.clue, self.cowed_until = None, self.now + self.cowed
            self.go(None, "Knocked down.")
        elif self.captive:
            self.call(GOT_ONE, self.xy)
            self.go(self.rules.way_to_market(self.xy), "Hauling a captive to the market.")
        elif self.now < self.cowed_until:
            self.roam(f"band {self.band}", "Slinking off after a beating.")
        elif self.clue and self.clue.text == GOT_ONE:
            self.guard(self.clue)
        elif wounded := self.in_sight("wounded"):
            self.close_in(wounded[0])
        elif self.clue:
            self.go_near(self.clue.place, "Searching where a wounded man was.", self.stalk)
        else:
            self.roam(f"band {self.band}", "Watching the crowd for a limp.")

    @property
    def best_speed(self) -> float:
        """A captive slows him, and he cannot leave one behind."""
        if not self.captive:
            return super().best_speed
        return min(super().best_speed, self.haul * (self.distance_to(self.captive) < self.grip))

    def prey(self) -> list[int]:
        """Those whom he would seize if they came within reach."""
        if self.captive or self.now < self.cowed_until:
            return []
        return [it.who for it in self.sightings if it.taken_for == "wounded"]

    def listen(self) -> None:
        """Heed his own band, and any wounded man who gives himself away."""
        words = [
            word
            for speaker, word in self.heard
            if isinstance(word, Word)
            and (word.text == HELP or getattr(speaker, "band", None) == self.band)
        ]
        if self.clue and self.clue.text == GOT_ONE:
            if self.now - self.clue.time > 2 * self.call_every:  # sold or freed
                self.clue = None
            words = [word for word in words if word.text == GOT_ONE]
        self.heed([word for word in words if word.text == GOT_ONE] or words)

    def close_in(self, man: Sighting) -> None:
        """Point him out to the band, walk up briskly, and rush the last few metres."""
        self.clue = Word(SPOTTED, man.place, man.time)
        self.call(SPOTTED, man.place)
        if self.distance_to(man.place) > self.rush_range:
            self.go_for(man, "Closing in on a wounded man.", self.stalk)
        else:
            self.go_for(man, "Rushing a wounded man.")

    def guard(self, word: Word) -> None:
        """Keep by the one of the band who has a captive."""
        place = next((it.place for it in self.in_sight("captive")), word.place)
        self.go_near(place, "Guarding the band's captive.", self.stalk)
