"""Someone in a live scenario, who sees, remembers and tires."""

from collections.abc import Mapping
from functools import cached_property
from math import exp, hypot, inf, pi, radians
from typing import Any, NamedTuple

import numpy as np

from hueandcry.model import Bools, Figure, Point, parameter, stream, variable

from .eyes import RUNNING, Eyes, Outlook, survey, times_to_pick_out


class Sighting(NamedTuple):
    """Someone seen at a `place` and `time`, and the kind that he was `taken_for`, rightly or not.

    `who` is his id, by which he is told from others while he is remembered.
    """

    place: Point
    time: float
    taken_for: str
    velocity: Point
    who: int

    @property
    def running(self) -> bool:
        """Whether he was running."""
        return hypot(*self.velocity) > RUNNING

    def after(self, seconds: float) -> Point:
        """Where he would be so much later, had he kept on."""
        (x, y), (vx, vy) = self.place, self.velocity
        return x + vx * seconds, y + vy * seconds


class Word(NamedTuple):
    """A shout that says where someone was at a `time`, to within `error` metres.

    A voice may also give away where it was `spoken_at`.
    """

    text: str
    place: Point
    time: float
    velocity: Point = (0.0, 0.0)
    error: float = 0.0
    spoken_at: Point | None = None

    @property
    def walking(self) -> bool:
        """Whether it says that he was moving, and not at a run."""
        return 0 < hypot(*self.velocity) <= RUNNING

    def __str__(self) -> str:
        return self.text


class Person(Figure):
    """The rulebook has him `look` after every move, and then `step` chooses where to `go`.

    A `goal` set in any other way is made for at `speed`, as far as his breath allows.
    """

    top_speed = parameter(6.0, "Metres a second in a sprint.", ge=0, le=12)
    stamina = parameter(15.0, "Seconds of sprint that he has in him.", ge=0, le=1e9)
    recovery = parameter(60.0, "Seconds of rest that bring it all back.", ge=0.1, le=1e9)
    jog = parameter(0.55, "The share of his top speed that he can keep up.", ge=0.05, le=1)
    walking_speed = parameter(1.4, "Metres a second at a walk.", ge=0.1, le=2.3)
    max_acceleration = parameter(4.5, "Metres a second gained in a second.", ge=0.5, le=1000)
    max_turn_rate = parameter(4.0, "Radians turned in a second.", ge=0.2, le=1000)
    sight = parameter(60.0, "How far he sees, in metres.", ge=0, le=1e6)
    field_of_view = parameter(190.0, "The degrees that he takes in at once.", ge=10, le=360)
    look_round = parameter(4.0, "Seconds between looks over the shoulder.", ge=0, le=1e6)
    nearby = parameter(3.0, "Metres within which he senses people behind him.", ge=0, le=50)
    glance = parameter(0.5, "Seconds to pick out a man behind one other.", ge=0, le=60)
    blur = parameter(15.0, "Metres at which a man's neighbour doubles that.", ge=0.1, le=1000)
    haste = parameter(1000.0, "Metres a second of his own that halve `blur`.", ge=0.1, le=1e6)
    attention = parameter(
        6.0, "Seconds that he keeps his eye on a man who takes one to pick out.", ge=0.1, le=1e6
    )
    memory = parameter(30.0, "Seconds that he remembers a sighting.", ge=0, le=1e6)

    breath = variable(1.0, "The share of his stamina that is left.", secret=True)

    distinct = False
    """Whether his dress sets him apart, so that those round him do not hide him."""
    reason = ""
    """Why he is doing what he does, in a sentence."""
    outlook: Outlook | None = None
    """All that was in view at his last look."""

    _seen: Mapping[int, Sighting] = {}
    _looked = _looked_round = -inf
    _plan: tuple[Any, float] = (None, inf)
    _last_goal: Any = None

    @property
    def rules(self) -> Any:
        """The game's live rulebook."""
        return self.model.rulebook

    @property
    def now(self) -> float:
        """The seconds since the start."""
        return self.model.clock

    @property
    def velocity(self) -> Point:
        """His own, in metres a second over the last turn."""
        return self._velocity_of(self.unique_id)

    def _velocity_of(self, row: int) -> Point:
        vx, vy = self.rules.velocity[row].tolist()
        return vx, vy

    # Seeing and remembering

    @property
    def seeing_distance(self) -> float:
        """His `sight`, in the light that there is."""
        reach: float = self.sight * self.rules.daylight
        return reach

    @property
    def sightings(self) -> list[Sighting]:
        """The last sighting of each person whom he has picked out and remembers, newest first."""
        return sorted(self._seen.values(), key=lambda sighting: -sighting.time)

    def in_sight(self, kind: str) -> list[Sighting]:
        """Those whom he has his eye on now and takes for that kind, nearest first."""
        seen = [s for s in self._seen.values() if s.time == self._looked and s.taken_for == kind]
        return sorted(seen, key=lambda sighting: self.distance_to(sighting.place))

    def forget(self, who: int) -> None:
        """Drop his sighting of someone."""
        self._seen = {row: sighting for row, sighting in self._seen.items() if row != who}

    def sees(self, other: Any) -> bool:
        """Whether a figure was in view at his last look, picked out or not."""
        return other is self or bool(self.outlook and other.unique_id in self.outlook.rows)

    def looks_for(self, view: Outlook) -> Bools:
        """Which of those in view could catch his eye: by default, the figures of any side."""
        return self.model.figures.side[view.rows] >= 0

    def takes_for(self, who: int, place: Point, running: bool) -> str | None:
        """The kind that he takes someone for on picking him out; None to take no interest."""
        kind: str = self.model.figures[who].kind
        return kind

    def look(self, seconds: float) -> None:
        """Take in what is in view, having had `seconds` since the last look to pick people out."""
        now, last = self.now, self._looked
        watched = [row for row, it in self._seen.items() if it.time == last]
        self.outlook = view = self._survey(watched)
        found = np.flatnonzero(self.looks_for(view))
        rows, oldest = view.rows[found].tolist(), now - self.memory
        seen = {row: it for row, it in self._seen.items() if it.time >= oldest}
        times = times_to_pick_out(view, found).tolist()
        for k, row, needed in zip(found.tolist(), rows, times, strict=True):
            if needed and row in watched:
                if self._eye_luck.random() > exp(-seconds * needed / self.attention):
                    continue
            elif needed and self._eye_luck.random() < exp(-seconds / needed):
                continue
            x, y = view.xy[k].tolist()
            if taken_for := self.takes_for(row, (x, y), view.running.item(k)):
                seen[row] = Sighting((x, y), now, taken_for, self._velocity_of(row), row)
        self._seen, self._looked = seen, now

    def _survey(self, watched: list[int]) -> Outlook:
        figures, half_angle = self.model.figures, radians(self.field_of_view / 2)
        if self.now - self._looked_round >= self.look_round - 1e-6:
            half_angle, self._looked_round = pi, self.now
        reach = self.seeing_distance
        blur = self.blur / (1 + hypot(*self.velocity) / self.haste)
        eyes = Eyes(*self.xy, self.heading, half_angle, reach, self.nearby, blur, self.glance)
        bodies = (
            figures.xy,
            figures.radius,
            figures.present,
            self.rules.velocity,
            self.rules.distinct,
        )
        walls, following = self.model.terrain.sight.walls, np.array(watched, np.int64)
        return Outlook(eyes, *survey(eyes, walls, *bodies, self.unique_id, following))

    @cached_property
    def _eye_luck(self) -> np.random.Generator:
        """Apart from `rng`, so that what he fails to notice changes nothing that he does."""
        return stream(self.model.seed, f"eyes {self.unique_id}")

    # Moving and tiring

    @property
    def jogging_speed(self) -> float:
        """The most metres a second that cost him no breath."""
        return self.jog * self.top_speed

    @property
    def best_speed(self) -> float:
        """The most that he can do now."""
        speed: float = self.speed
        return speed if self.breath > 0 and self.stamina else min(speed, self.jogging_speed)

    def go(self, place: Point | Figure | None, reason: str, speed: float = inf) -> None:
        """Make for a place, by default at his best speed, or with None stand. A `goal` that he was
        given from outside his `step` comes first."""
        if self.goal in (None, self._plan[0], self._last_goal):
            self.goal, self.reason = place, reason
            self._plan = self.goal, speed

    def run_through(self, point: Point, reason: str, speed: float = inf) -> None:
        """Like `go`, but without slowing down to stop there."""
        (x, y), far = self.xy, self.distance_to(point)
        if 0 < far < (ahead := 1.5 * min(speed, self.best_speed)) and self.line_of_sight(point):
            beyond = (x + (point[0] - x) * ahead / far, y + (point[1] - y) * ahead / far)
            end = self.model.terrain.ground(self.radius).straight(self.xy, beyond).ends()[0]
            point = (end[0], end[1]) if self.distance_to(end) > far else point
        self.go(point, reason, speed)

    def steer(self, point: Point) -> None:
        """Obey the seat for this turn."""
        self.goal = None
        self.go(point, "Steered by the player.")

    def wanted_speed(self) -> float:
        """The speed at which he makes for his `goal` in this turn."""
        return min(self.best_speed, self._plan[1] if self.goal == self._plan[0] else inf)

    def before_step(self) -> bool:
        """Take up a changed `top_speed`. Returns whether his goal was given from outside."""
        figures, row = self.model.figures, self.unique_id
        if figures.speed[row] == figures.dealt_speed[row] and self.top_speed > 0:
            figures.speed[row] = figures.dealt_speed[row] = self.top_speed
        if given := self.goal not in (None, self._plan[0], self._last_goal):
            self.reason = "Making for the goal that he was given."
        return given

    def after_step(self, given: bool) -> None:
        """A goal that his own step chose is his to change in the next."""
        self._last_goal = None if given else self.goal

    def tire(self, seconds: float) -> None:
        """Anything over a jog costs breath, which comes back as he slows below one."""
        speed, easy = hypot(*self.velocity), self.jogging_speed
        if speed > 1.02 * easy:
            effort = (speed - easy) / max(self.top_speed - easy, 1e-9)
            self.breath = max(self.breath - effort * seconds / max(self.stamina, 1e-9), 0.0)
        elif self.breath < 1 and speed < 0.9 * easy:
            self.breath = min(self.breath + (1 - speed / easy) * seconds / self.recovery, 1.0)
