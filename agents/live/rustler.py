"""How a rustler thinks: creep up, freeze when a sentry is near, open the pen, and drive off."""

from math import inf

import numpy as np

from hueandcry.model import Point, parameter

from .drover import Drover
from .herdsman import ALARM
from .person import Sighting, Word
from .trail import unit


class Rustler(Drover):
    """He knows where the pen is, and the way home."""

    top_speed, cattle_memory = 6.3, 15.0

    creep = parameter(0.7, "Metres a second as he nears the pen.", ge=0.05, le=12)
    creep_within = parameter(35.0, "Metres from the gate at which he starts to.", ge=0, le=1e6)
    footfall = parameter(
        9.0, "Metres that his steps carry, for each metre a second.", ge=0, le=1000
    )
    freeze_within = parameter(16.0, "Metres from a sentry at which he freezes.", ge=0, le=1000)
    patience = parameter(10.0, "Seconds in all that he will spend frozen.", ge=0, le=1e6)
    flee_within = parameter(8.0, "Metres at which he runs from one who runs.", ge=0, le=1000)
    wary_for = parameter(4.0, "Seconds that he minds a man out of sight.", ge=0, le=1000)
    opening = parameter(8.0, "Seconds that it takes him to open the gate.", ge=0, le=1e4)
    creak = parameter(12.0, "Metres that the sound of it carries.", ge=0, le=1000)
    nerve = parameter(70.0, "Seconds after the alarm at which he gives up.", ge=0, le=1e6)

    detected_at = inf
    """When he first heard the alarm."""
    knows_open = False
    """Whether he has seen the gate open."""
    at_gate = 0.0
    """The seconds that he has worked at it."""
    homeward = False
    """Whether he has done, or given up."""

    _has_herded = False
    _frozen = 0.0

    @property
    def detected(self) -> bool:
        """Whether he has heard the alarm."""
        return self.detected_at < inf

    def step(self) -> None:
        """His own skin comes first, and then the cattle."""
        if any(isinstance(word, Word) and word.text == ALARM for _, word in self.heard):
            self.detected_at = min(self.detected_at, self.now)
        self.knows_open |= self.sees_gate_open()
        self.homeward |= self.now - self.detected_at >= self.nerve
        guard, gap = self.nearest_guard()
        self.urging = False
        if guard and self.detected and guard.running and gap < self.flee_within:
            self.homeward |= self.distance_to(self.rules.home) < self.rules.settings.home_radius
            self.run_through(self.away_from(guard), "Running from a herdsman.")
        elif not self.detected and gap < self.freeze_within and self._frozen < self.patience:
            self._frozen += self.rules.elapsed
            self.go(None, "Frozen, while a sentry is near.")
        elif self.homeward:
            self.go(self.rules.home, "Making for home.", self.jogging_speed)
        elif not self.knows_open:
            self.open_gate()
        elif not self.drive_off():
            self.homeward = True

    def nearest_guard(self) -> tuple[Sighting | None, float]:
        """The nearest of the other side whom he has just seen, and how far off that was."""
        lately = self.now - self.wary_for
        seen = [it for it in self.sightings if it.taken_for != self.kind and it.time >= lately]
        guard = min(seen, key=lambda it: self.distance_to(it.place), default=None)
        return guard, self.distance_to(guard.place) if guard else inf

    def away_from(self, guard: Sighting) -> Point:
        """Somewhere further from him, bearing towards home."""
        here = np.array([self.xy])
        way = 2 * unit(here - guard.place) + self.rules.trail_away.at(here)[1]
        ((x, y),) = (here + unit(way) * 2 * self.top_speed).tolist()
        return x, y

    def open_gate(self) -> None:
        """Walk, then creep, to the gate, and work at it."""
        gate = self.rules.pen.gate
        if (far := self.distance_to(gate)) < self.berth / 2:
            self.go(None, "Opening the gate.")
            self.at_gate += self.rules.elapsed
            if self.at_gate >= self.opening:
                self.rules.open_gate(self)
        elif self.detected:
            self.go(gate, "Running for the gate, now that they know.", self.jogging_speed)
        elif far < self.creep_within:
            self.go(gate, "Creeping up to the gate.", self.creep)
        else:
            self.go(gate, "Walking in from the bush.", max(self.walking_speed, self.creep))

    def drive_off(self) -> bool:
        """Herd home the cows that he knows of. Returns False once he knows of none."""
        if len(cows := self.cattle()):
            self._has_herded = True
            return self.herd(cows, self.rules.trail_away, gently=not self.detected)
        middle = self.rules.pen.middle
        self.go(middle, "Feeling his way to the cattle.", self.walking_speed)
        return not self._has_herded and self.distance_to(middle) > self.berth
