"""How a chaser thinks: run down the man in sight, and otherwise search where he may be."""

from functools import cached_property
from math import dist, hypot, inf, sqrt
from typing import NamedTuple

import numpy as np

from hueandcry.model import Bools, Point, parameter

from .eyes import Outlook
from .person import Sighting, Word
from .searcher import THERE, Searcher

_LUNGE = 4.0  # metres from which he goes for the man himself, and not for a point


class Cleared(NamedTuple):
    """A shout that a man has been stopped, and need not be stopped again."""

    who: int

    def __str__(self) -> str:
        return "Not that one!"


class Chaser(Searcher):
    """He knows the streets, the exits and where the alarm was raised. The rest he must sense."""

    top_speed, stamina, jog, walking_speed, distinct = 5.6, 24.0, 0.62, 1.8, True
    max_acceleration, glance, blur, haste, attention = 6.0, 0.8, 5.6, 2.5, 90.0

    tactic = parameter(
        "cut-off",
        "Run at him, run at where he will be, or work as a team to head him off.",
        choices=("pursue", "intercept", "cut-off"),
    )
    radio = parameter(False, "Whether the chasers hear each other at any distance.")
    voice = parameter(45.0, "How far his shout carries, in metres.", ge=0, le=1000)
    call_every = parameter(1.6, "Seconds between his shouts.", ge=0, le=1000)
    reach = parameter(0.45, "The gap across which he can grab someone, in metres.", ge=0, le=3)
    stop_seconds = parameter(6.0, "Seconds lost on stopping the wrong man.", ge=0, le=600)
    sure_within = parameter(8.0, "Metres at which he sees a runner's face.", ge=0, le=1000)
    foresight = parameter(3.0, "Seconds that he predicts a man who outruns him.", ge=0, le=60)
    keep_apart = parameter(0.6, "How hard a team spreads out, against 1 for closing.", ge=0, le=3)
    trust_eyes = parameter(0.9, "The belief that he gives to a man whom he saw run.", ge=0, le=1)
    trust_likeness = parameter(0.4, "The belief that he gives to a likeness.", ge=0, le=1)
    trust_word = parameter(0.7, "The belief that he gives to another's word.", ge=0, le=1)

    quarry: Sighting | None = None
    """The man whom he has his eye on."""
    cleared: frozenset[int] = frozenset()
    """Those whom he knows not to be the fugitive."""

    _called, _ran = -inf, -1

    def step(self) -> None:
        """Heed what was said and seen, and then chase or search."""
        self.listen()
        self.think()
        if self.quarry:
            if self.quarry.running:  # a shout would only startle a man who walks
                self.call_out(self.quarry)
            self.chase(self.quarry)
        elif post := self.tactic == "cut-off" and self.ambush(self.clue):
            self.go(self.quarter.towards(self.xy, post), "Running to head him off, on the word.")
        else:
            self.hunt()

    # What he knows

    @cached_property
    def _voices(self) -> dict[int, tuple[Point, float]]:
        return {}

    def fellows(self) -> list[Point]:
        """Where he has lately seen or heard the other chasers."""
        seen = {it.who: (it.place, it.time) for it in self.sightings if it.taken_for == self.kind}
        known = sorted([*self._voices.items(), *seen.items()], key=lambda pair: pair[1][1])
        return [place for place, time in dict(known).values() if self.now - time < self.trail_warm]

    def team(self) -> list[Point]:
        """His fellows, if they work as a team."""
        return self.fellows() if self.tactic == "cut-off" else []

    def looks_for(self, view: Outlook) -> Bools:
        """His fellows, and anyone on foot who runs or looks like the fugitive."""
        figures, rows = self.model.figures, view.rows
        runs = view.running & (figures.half_length[rows] == 0)
        wanted: Bools = (
            runs | self.rules.alike[rows] | (figures.side[rows] == figures.side[self.unique_id])
        )
        return wanted

    def takes_for(self, who: int, place: Point, running: bool) -> str | None:
        """A runner is his man until his face shows otherwise, and so is a likeness in a likely
        place. He cannot tell a likeness from the fugitive himself."""
        if self.model.figures[who].kind == self.kind:
            return self.kind
        near, alike = self.distance_to(place) <= self.sure_within, self.rules.alike[who]
        if who in self.cleared or (not alike and (near or not running)):
            return None
        watching = self.quarry and self.quarry.who == who
        return "fugitive" if running or watching or self.could_be_there(place) else None

    def could_be_there(self, place: Point) -> bool:
        """Whether a walker who looks like the fugitive is worth stopping."""
        if self.outlook:
            around = self.outlook.rows[np.hypot(*(self.outlook.xy - place).T) < self.sweep]
            figures = self.model.figures
            others = (figures.side[around] != figures.side[self.unique_id]) & (
                figures.half_length[around] == 0
            )
            if np.count_nonzero(others) <= 1:
                return True  # there is nobody else to choose from
        return super().could_be_there(place)

    def listen(self) -> None:
        """Believe the freshest word, if it is fresher than what he has."""
        words = [word for _, word in self.heard if isinstance(word, Word)]
        for speaker, word in self.heard:
            if isinstance(word, Cleared):
                self.let_go(word.who)
            if speaker.kind == self.kind and isinstance(word, Word) and word.spoken_at:
                self._voices[speaker.unique_id] = word.spoken_at, self.now
        best = max(words, key=lambda word: (word.time, -word.error), default=None)
        same_news = self.call_every / 2 if self.clue.time else 0.0
        if best and best.time > self.clue.time + same_news and not self.quarry:
            self.believe(best, self.trust_word)

    def think(self) -> None:
        """Keep to the man in sight, or else take his last sighting as the clue."""
        suspects, last = self.in_sight("fugitive"), self.quarry
        kept = last and last.who
        self.quarry = min(
            suspects,
            key=lambda it: (not it.running, it.who != kept, dist(it.place, self.clue.place)),
            default=None,
        )
        self.strike_out()
        if last and not self.quarry and last.who not in self.cleared:
            trust = (
                self.trust_eyes if last.running or self._ran == last.who else self.trust_likeness
            )
            self.believe(Word("", last.place, last.time, last.velocity), trust)
        if self.quarry and self.quarry.running:
            self._ran = self.quarry.who

    def let_go(self, who: int) -> None:
        """Stop looking for someone, who has been stopped."""
        self.cleared |= {who}
        self.forget(who)
        if self.quarry and self.quarry.who == who:
            self.quarry = self._bound_for = None

    def say(self, message: object) -> None:
        """Shout, and with a radio tell those out of earshot too."""
        self.shout(message, self.voice)
        if self.radio:
            self.tell(
                [it for it in self.rules.chasers if self.distance_to(it) > self.voice], message
            )

    def call_out(self, quarry: Sighting) -> None:
        """Tell whoever can hear where the man is."""
        if self.now - self._called >= self.call_every - 1e-6:
            call = Word("There he is!", quarry.place, quarry.time, quarry.velocity, 0.0, self.xy)
            self._called = self.now
            self.say(call)

    # With the man in sight

    def chase(self, quarry: Sighting) -> None:
        """Go for him by the chosen tactic."""
        seen = Word("", quarry.place, quarry.time, quarry.velocity)
        if self.distance_to(quarry.place) < _LUNGE / (
            1 + (quarry.running and self.tactic != "pursue")
        ):
            self.go(self.model.figures[quarry.who], "Close enough to grab him.")
        elif self.tactic == "pursue":
            self.run_through(quarry.after(self.rules.elapsed / 2), "Running straight at him.")
        elif self.tactic == "intercept" or not (fellows := self.fellows()):
            self.run_through(self.meeting_point(quarry), "Running for where he will be.")
        elif post := self.ambush(seen):
            self.run_through(self.quarter.towards(self.xy, post), "Running to head him off.")
        else:
            point = self.spread_out(self.meeting_point(quarry), fellows)
            self.run_through(point, "Closing in, apart from the others.")

    def meeting_point(self, quarry: Sighting) -> Point:
        """Where the two would meet if the man kept straight on, short of any wall."""
        (x, y), (vx, vy), speed = self.xy, quarry.velocity, self.best_speed
        dx, dy = quarry.place[0] - x, quarry.place[1] - y
        gain, opening = speed**2 - vx**2 - vy**2, dx * vx + dy * vy
        root = opening**2 + gain * (dx**2 + dy**2)
        seconds = min(self.foresight, hypot(dx, dy) / max(speed, 0.1))
        if root >= 0 and sqrt(root) > opening:
            seconds = (dx**2 + dy**2) / (sqrt(root) - opening)
        ground = self.model.terrain.ground(self.radius)
        ((x, y),) = ground.straight(quarry.place, quarry.after(min(seconds, 600))).ends().tolist()
        return x, y

    def spread_out(self, aim: Point, fellows: list[Point]) -> Point:
        """His aim, bent away from the others so that the team comes from several sides."""
        here, far = np.array(self.xy), self.distance_to(aim)
        away = here - np.array(fellows)
        push = (away / ((away**2).sum(axis=1, keepdims=True) + 1e-9)).sum(axis=0)
        way = (aim - here) / (far + 1e-9) + self.keep_apart * push / (np.hypot(*push) + 1e-9)
        end = here + way * min(far, 2 * self.best_speed) / (np.hypot(*way) + 1e-9)
        straight = self.model.terrain.ground(self.radius).straight(here, end).ends()[0]
        return (end[0], end[1]) if np.allclose(straight, end) else aim

    def ambush(self, word: Word) -> Point | None:
        """While another is on the man's heels: the first place on his way to an exit that this
        chaser can reach before him."""
        age, speed, quarter = self.now - word.time, hypot(*word.velocity), self.quarter
        behind = min((dist(at, word.place) for at in self.fellows()), default=inf)
        if age > self.trail_warm or not speed or behind >= self.distance_to(word.place):
            return None
        there, mine = quarter.place_of(word.place), quarter.walk[self.here]
        his, (x, y), (vx, vy) = quarter.walk[there], word.place, word.velocity
        ahead = quarter.walk[quarter.place_of((x + 2 * vx, y + 2 * vy))]
        exits = self.exit_places
        for exit in sorted(exits, key=lambda exit: 4 * (ahead[exit] - his[exit]) + his[exit]):
            for place in quarter.path(there, exit):
                if mine[place] / max(self.best_speed, 0.1) + age < his[place] / speed:
                    return quarter.point(place) if mine[place] > THERE else None
        return None
