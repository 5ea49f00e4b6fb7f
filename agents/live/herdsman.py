"""How a herdsman thinks: pen the cattle. By night he sleeps until called, and gives chase."""

from math import hypot, inf

from hueandcry.model import Floats, Point, parameter

from .drover import Drover
from .person import Sighting, Word

ALARM = "Raiders!"


class Herdsman(Drover):
    """`alarm` is the latest word of raiders that he has, his own or another's, and `noise` the
    last other sound that he heard."""

    sleep_depth = parameter(0.5, "The share of his hearing that he loses asleep.", ge=0, le=1)
    waking = parameter(28.0, "The mean seconds from being called to being up.", ge=0, le=1e4)
    voice = parameter(70.0, "How far his cry carries, in metres.", ge=0, le=1000)
    call_every = parameter(5.0, "Seconds between his cries.", ge=0, le=1000)
    reach = parameter(0.5, "The gap across which he can seize someone, in metres.", ge=0, le=3)
    trail_warm = parameter(3.0, "Seconds that he runs on after a man out of sight.", ge=0, le=600)
    curiosity = parameter(8.0, "Seconds that he gives to a sound.", ge=0, le=1e6)
    stillness = parameter(
        0.2, "The share of his range at which he makes out a rustler who keeps still.", ge=0, le=1
    )
    movement = parameter(0.2, "The share that each metre a second adds to that.", ge=0, le=100)

    alarm: Word | None = None
    noise: Word | None = None
    daring = True
    """Whether he would lay hands on a rustler."""

    _up_at = inf
    _called = -inf
    _been_there = False

    def step(self) -> None:
        """A rustler comes before loose cattle, those before a sound, and that before a word."""
        self.listen()
        if self.state == "asleep" and self.goal is None:
            self.sleep()
            return
        self.state = "active"
        if rustler := self.quarry():
            self.give_chase(rustler)
        elif not self.bring_in():
            self.urging = False
            if noise := self.looking_into():
                self.go(noise.place, f"Running towards a sound: {noise}.", self.jogging_speed)
            elif self.alarm and not self._been_there:
                self._been_there = self.distance_to(self.alarm.place) < self.berth
                self.go(self.alarm.place, "Running to the alarm.", self.jogging_speed)
            else:
                self.search(self.rules.trail_home)

    def look(self, seconds: float) -> None:
        if self.state != "asleep":
            super().look(seconds)

    @property
    def earshot(self) -> float:
        return self.hearing * (1 - self.sleep_depth * (self.state == "asleep"))

    def takes_for(self, who: int, place: Point, running: bool) -> str | None:
        """A rustler keeps low, and is only a shape until he is close or moves."""
        kind = super().takes_for(who, place, running)
        share = self.stillness + self.movement * hypot(*self.rules.velocity[who])
        hidden = kind == "rustler" and self.distance_to(place) > share * self.seeing_distance
        return None if hidden else kind

    def helps(self, kind: str) -> bool:
        return kind != "rustler"

    def listen(self) -> None:
        """Take in the freshest alarm, and the nearest other sound."""
        words = [word for _, word in self.heard if isinstance(word, Word)]
        sounds = [word for word in words if word.text != ALARM]
        self.noise = min(sounds, key=lambda it: self.distance_to(it.place), default=self.noise)
        for word in words:
            if word.text == ALARM:
                self.believe(word)

    def looking_into(self) -> Word | None:
        """The sound that he is curious about, if any."""
        return self.noise if self.noise and self.now - self.noise.time < self.curiosity else None

    def believe(self, word: Word) -> None:
        """Keep a word of raiders, if it is newer than his own."""
        if not self.alarm or word.time > self.alarm.time:
            self.alarm, self._been_there = word, False

    def sleep(self) -> None:
        """Once called, he takes a while to get up, and then calls the next hut."""
        if self.alarm and self._up_at == inf:
            self._up_at = self.now + self.waking * self.rng.uniform(0.5, 1.5)
        self.urging = False
        self.go(None, "Waking to the alarm." if self.alarm else "Asleep.")
        if self.alarm and self.now >= self._up_at:
            self.state = "active"
            self.cry(self.alarm)

    def cry(self, word: Word) -> None:
        """Raise the alarm, or pass it on."""
        self.believe(word)
        if self.now - self._called >= self.call_every - 1e-6:
            self._called = self.now
            self.rules.cry(self, word, self.voice)

    def quarry(self) -> Sighting | None:
        """The nearest rustler whom he sees, or has only just lost."""
        fresh = self.now - self.trail_warm
        seen = [it for it in self.sightings if it.taken_for == "rustler" and it.time >= fresh]
        return min(seen, key=lambda it: (-it.time, self.distance_to(it.place)), default=None)

    def give_chase(self, rustler: Sighting) -> None:
        """Cry out, and run him down."""
        self.cry(Word(ALARM, rustler.place, rustler.time, rustler.velocity))
        self.urging = False
        ahead = self.now - rustler.time + self.rules.elapsed
        self.run_through(rustler.after(ahead), "Running a rustler down.")

    def loose_cattle(self) -> Floats:
        """Where he last saw the cows that were out of the pen."""
        cows = self.cattle()
        loose: Floats = cows[~self.rules.pen.holds(cows)]
        return loose

    def bring_in(self) -> bool:
        """Herd those home, if there are any."""
        loose = self.loose_cattle()
        return len(loose) > 0 and self.herd(loose, self.rules.trail_home)
