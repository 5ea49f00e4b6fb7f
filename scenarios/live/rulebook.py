"""The turn of a live scenario: everybody thinks, then moves at once, and then looks round."""

from collections.abc import Sequence
from math import cos, sin, tau
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from hueandcry.agents import live
from hueandcry.model import (
    MOST_TURNS,
    Answer,
    Batch,
    Bools,
    Decision,
    Figure,
    Floats,
    Flowing,
    Game,
    IllegalAnswer,
    Ints,
    Moves,
    Option,
    Orders,
    Play,
    Policy,
    Rulebook,
    Settings,
    View,
    as_points,
    as_rows,
    each,
    setting,
)

_COMPASS = (
    "east",
    "north-east",
    "north",
    "north-west",
    "west",
    "south-west",
    "south",
    "south-east",
)


class LiveSettings(Settings):
    """What every live scenario takes. Lengths are in metres."""

    seconds: float = setting(180.0, "The longest that a game lasts.", ge=0.2, le=MOST_TURNS / 10)
    turn_seconds: float = setting(0.4, "How often everybody looks and thinks.", ge=0.1, le=1)
    steps_per_second: int = setting(
        5, "The fewest steps of the pedestrian model.", ge=5, le=100, set_up=True
    )


S = TypeVar("S", bound=LiveSettings)


class OwnWay(Policy):
    """Steers nobody, so that each figure follows its own `step`."""

    def decide(self, view: View, decision: Decision) -> Answer:
        return _HANDS_OFF


_HANDS_OFF = Answer("steer")


class Live(Rulebook[S]):
    """A subclass adds its figures, and overrides whichever parts of `turn` it needs.

    `velocity` is every figure's over the last turn, which took `elapsed` seconds. The first of
    its `rules` is the one that a seat's decisions cite.
    """

    steps_agents, repeats_after = True, 10.0
    opening_look = 0.0
    """The seconds that everybody has had to see who is there; by default a turn."""
    daylight = 1.0
    """The share of his `sight` that anyone has now."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.own_moment = tuple(kind.name for kind in getattr(cls, "kinds", ()))
        cls.policies = cls.policies or {side: {"own-way": OwnWay} for side in cls.sides}

    @classmethod
    def motion(cls, game: Game) -> Flowing:
        frames = 5 if game.settings.turn_seconds >= 0.2 else 10
        return Flowing(game, game.settings.steps_per_second, frames)

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.velocity: Floats = np.zeros((0, 2))
        self.elapsed = self.settings.turn_seconds
        self.cast: list[Any] = []
        """Every Person, on the table or not."""

    def add_people(
        self, kind: str, points: ArrayLike, state: str, radius: float, side: str | None
    ) -> list[Any]:
        """Add figures whose class is a Person, each able to go at his `top_speed`."""
        figures = self.game.figures
        speed = figures.parameters[figures.kind_code[kind]].get("top_speed", 1.34)
        rows = figures.add(kind, points, state, radius, side=side, speed=speed)
        people = [figures[row] for row in rows.tolist()]
        self.cast += people
        return people

    def people(self, side: str | None = None) -> list[Any]:
        """Every Person on the table, or those of one side."""
        code, sides = side and self.sides.index(side), self.game.figures.side
        return [p for p in self.cast if p.on_table and (not side or sides[p.unique_id] == code)]

    def on_ready(self) -> None:
        self.velocity = np.zeros((len(self.game.figures), 2))
        self.sense(self.opening_look or self.elapsed)

    def on_spawn(self, figure: Figure) -> None:
        self.velocity = np.pad(
            self.velocity, ((0, len(self.game.figures) - len(self.velocity)), (0, 0))
        )
        if isinstance(figure, live.Person):
            self.cast.append(figure)

    # A turn

    def turn(self) -> Play[None]:
        game, motion = self.game, self.game.motion
        assert isinstance(motion, Flowing)
        people = self.people()
        given = [person.before_step() for person in people]
        game.figures.step(self.stepping())
        for person, from_outside in zip(people, given, strict=True):
            person.after_step(from_outside)
        for side in self.sides:
            yield from self._steer(side)
        self.give_orders()
        start, before = game.clock, game.figures.xy.copy()
        last, then = before, start
        for now in motion.ticks(min(self.settings.turn_seconds, self.settings.seconds - start)):
            if now > then:
                self.moved(last, then, now)
                last, then = game.figures.xy.copy(), now
        if (seconds := round(game.clock - start, 6)) > 0:
            self.moved(last, then, game.clock)
            self.elapsed = seconds
            self.velocity[: len(before)] = (game.figures.xy[: len(before)] - before) / seconds
            for person in self.people():
                person.tire(seconds)
            self.sense(seconds)
        self.judge(
            time_is_up=game.clock > self.settings.seconds - 0.5 / motion.frames_per_second - 1e-6
        )

    def stepping(self) -> Ints | None:
        """The rows to step in this turn, or None for all."""
        return None

    def give_orders(self) -> None:
        """Send each Person to his goal. A subclass adds the orders for its other figures."""
        people = self.people()
        self.send([person.unique_id for person in people], [p.wanted_speed() for p in people])

    def send(self, rows: ArrayLike, speeds: ArrayLike, points: ArrayLike | None = None) -> None:
        """Order figures over open ground to `points`, or else those that have one to their goal."""
        figures, movers = self.game.figures, as_rows(rows)
        goals = figures.goal_points(movers) if points is None else as_points(points)
        quarry = figures.followed[movers] if points is None else np.full(len(movers), -1)
        radii, pace = figures.radius[movers], each(speeds, len(movers))
        for radius in set(radii.tolist()):
            if (which := (radii == radius) & ~np.isnan(goals[:, 0])).any():
                some = movers[which]
                routes = self.game.terrain.ground(radius).routes(figures.xy[some], goals[which])
                orders = Orders(some, routes, each(np.inf, len(some)), pace[which], quarry[which])
                self.game.motion.order(orders)

    def moved(self, before: Floats, start: float, end: float) -> None:
        """The figures have gone from `before` to where they are, between those two times."""

    def sense(self, seconds: float) -> None:
        """Have everybody look round."""
        self.distinct = self.game.figures.half_length > 0
        self.distinct[[person.unique_id for person in self.cast if person.distinct]] = True
        for person in self.people():
            person.look(seconds)

    def judge(self, time_is_up: bool) -> None:
        """Call `game.end` if the game is decided, as it must be when time is up."""
        raise NotImplementedError

    # Seats

    def _steer(self, side: str) -> Play[None]:
        rows = as_rows([person.unique_id for person in self.people(side)])
        batch = Batch("steer", rows, len(rows), np.inf)
        answer = yield Decision(side, "steer", self.rules[0].id, "Steer anyone?", batch=batch)
        for row, (x, y) in zip(*answer.moves or ((), ()), strict=True):
            self.game.figures[row].steer((x, y))

    def check(self, decision: Decision, answer: Answer) -> None:
        if answer.action != "steer":
            raise IllegalAnswer(decision.rule, "answer 'steer', with moves or none")

    @classmethod
    def options(cls, view: View, decision: Decision) -> Sequence[Option]:
        assert decision.batch
        options = [Option(_HANDS_OFF, "Leave everyone to himself")]
        for row in decision.batch.rows[:7].tolist():
            name, (x, y) = f"{view.rules.kinds[view.kind[row]].label} {row}", view.xy[row]
            for k, way in enumerate(_COMPASS):
                goal = as_points((x + 10 * cos(k * tau / 8), y + 10 * sin(k * tau / 8)))
                options.append(
                    Option(Answer("steer", moves=Moves(as_rows(row), goal)), f"{name} {way}")
                )
        return options

    # What a side knows

    def onlookers(self, side: str) -> list[Any]:
        """Those through whose eyes a side sees. If the game ends with none of them on the table, it
        is left with what they saw last."""
        figures, people = self.game.figures, self.people(side)
        if people or self.game.running:
            return people
        own = np.flatnonzero(figures.side == self.sides.index(side)).tolist()
        return [figures[row] for row in own if isinstance(figures[row], live.Person)]

    def visible(self, side: str) -> Bools:
        """Its own figures, and whoever is in view of one of them."""
        visible: Bools = self.game.figures.side == self.sides.index(side)
        for person in self.onlookers(side):
            if person.outlook:
                visible[person.outlook.rows] = True
        return visible
