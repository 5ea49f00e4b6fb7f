"""How a sentry thinks: walk the round, listen, go and look, and call out."""

from math import atan2, cos, inf, sin

from hueandcry.model import Point, parameter

from .herdsman import ALARM, Herdsman
from .person import Word


class Sentry(Herdsman):
    """A herdsman on watch. Once the alarm has brought help, he does as the others do."""

    walking_speed, curiosity = 1.0, 20.0

    round_gap = parameter(14.0, "Metres between his round and the pen.", ge=1, le=1000)
    stride = parameter(0.5, "Radians of the round from one halt to the next.", ge=0.05, le=2)
    halt = parameter(5.0, "The mean seconds that he stands at each.", ge=0, le=1e6)
    backing = parameter(2, "Fellows whom he must see before he dares give chase.", ge=0, le=1000)
    shadow = parameter(12.0, "Metres that he keeps from the raiders until then.", ge=0, le=1000)
    hurry = parameter(1.8, "Metres a second when he goes to look.", ge=0.1, le=12)

    daring = False

    _halt_at: Point | None = None
    _leave_at = inf

    def step(self) -> None:
        """Only what he sees is worth an alarm: a rustler, a loose cow, or an open gate."""
        self.listen()
        if rustler := self.quarry():
            self.cry(Word(ALARM, rustler.place, rustler.time, rustler.velocity))
        elif not self.alarm and (len(self.loose_cattle()) or self.sees_gate_open()):
            self.cry(Word(ALARM, self.rules.pen.gate, self.now))
        fellows = sum(self.helps(it.taken_for) for it in self.sightings)
        self.daring |= bool(self.alarm) and fellows >= self.backing
        if self.daring:
            super().step()
            return
        self.urging = False
        if self.alarm:
            self.call_for_help(self.alarm)
        elif noise := self.looking_into():
            self._halt_at = None
            self.go(noise.place, f"Going to look into a sound: {noise}.", self.hurry)
        else:
            self.walk_round()

    def call_for_help(self, alarm: Word) -> None:
        """Keep crying out, and keep near the trouble but out of its reach."""
        self.cry(alarm)
        noise = self.looking_into()
        trouble = noise.place if noise and noise.time > alarm.time else alarm.place
        near = self.distance_to(trouble) < self.shadow
        self.go(None if near else trouble, "Calling for help.", self.hurry)

    def walk_round(self) -> None:
        """Go anticlockwise round the pen, from one halt to the next."""
        if self._halt_at is None or self.now >= self._leave_at:
            self._halt_at = self.next_halt()
            far = self.distance_to(self._halt_at)
            self._leave_at = self.now + far / self.walking_speed + self.halt * 2 * self.rng.random()
        there = self.distance_to(self._halt_at) < 1
        reason = "Standing to listen." if there else "Walking his round."
        self.go(None if there else self._halt_at, reason, self.walking_speed)

    def next_halt(self) -> Point:
        """A stride further on, or as near there as there is open ground."""
        (x, y), (mx, my) = self.xy, self.rules.pen.middle
        bearing, far = atan2(y - my, x - mx) + self.stride, self.rules.pen.radius + self.round_gap
        ground = self.model.terrain.ground(self.radius)
        ((x, y),) = ground.snap((mx + far * cos(bearing), my + far * sin(bearing))).tolist()
        return x, y
