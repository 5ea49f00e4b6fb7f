"""The walk rulebook: people enter, make for their goal and leave."""

from dataclasses import dataclass
from math import floor
from typing import Any

import numpy as np

from hueandcry.agents import Civilian
from hueandcry.model import (
    PERSON_RADIUS,
    Floats,
    Flowing,
    Game,
    Ints,
    Json,
    Kind,
    Landscape,
    Line,
    Orders,
    Panel,
    Play,
    Rule,
    Rulebook,
    Scene,
    State,
    Terrain,
    Ways,
    as_points,
    each,
    spaced,
)

from .floor import LANDSCAPE, area_of, terrain_of
from .plaza import drawn
from .settings import Crowd, WalkSettings
from .starts import WIDTH, Area, checked

_WAITING, _WALKING, _ARRIVED = range(3)
_MOST_CROWDS_LISTED = 8


@dataclass
class _Party:
    """A crowd in play. The first `entered` of its rows have come in; `area` None means `starts`."""

    rows: Ints
    area: Area | None
    per_second: float | None
    entered: int


class Walk(Rulebook[WalkSettings]):
    """A turn is one second. `arrival` holds each person's time of arrival, or NaN."""

    name, title = "walk", "A crowd with no opponent"
    settings_type, steps_agents = WalkSettings, True
    kinds = (Kind("civilian", Civilian, "Pedestrian"),)
    states = (State("waiting", present=False), State("walking"), State("arrived", present=False))
    rules = (
        Rule(
            "W-1",
            "stand-in",
            "People start at their own points or at random in an area, all at once or at a steady "
            "rate as room allows. Each has a free speed of their own.",
        ),
        Rule("W-2", "stand-in", "Each heads for the goal by the shortest way that a body fits."),
        Rule("W-3", "stand-in", "Neighbours, walls and foreseen collisions bend that direction."),
        Rule(
            "W-4",
            "stand-in",
            "Speed falls to keep a time gap ahead, in a throng, and for a sideways step.",
        ),
        Rule("W-5", "stand-in", "Whoever has been held up longest is given way to."),
        Rule(
            "W-6",
            "stand-in",
            "A person leaves on reaching the goal. The run ends when all have, or time is up.",
        ),
    )

    @classmethod
    def landscape(cls, settings: WalkSettings) -> Landscape:
        return LANDSCAPE

    @classmethod
    def terrain(
        cls, settings: WalkSettings, given: Terrain | None, rng: np.random.Generator
    ) -> Terrain:
        return terrain_of(settings, given)

    @classmethod
    def motion(cls, game: Game) -> Flowing:
        return Flowing(game, game.settings.steps_per_second, game.settings.frames_per_second)

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        crowds = drawn(self.settings)[1]
        goals = [area_of(c.goal, game.terrain, f"crowd.{k}.goal") for k, c in enumerate(crowds)]
        index = {goal: k for k, goal in enumerate(dict.fromkeys(goals))}
        self.ways = Ways(game.terrain, PERSON_RADIUS, list(index))
        self.parties: list[_Party] = []
        self._add(crowds, [index[goal] for goal in goals])
        figures = game.figures
        self.crowd = np.repeat(np.arange(len(crowds)), [len(party.rows) for party in self.parties])
        self.goal: Ints = np.array([index[goal] for goal in goals])[self.crowd]
        self.entry = np.where(figures.present, 0.0, np.nan)
        self.arrival = np.full(len(figures), np.nan)
        self._own_way = np.zeros(len(figures), bool)
        self.speed_now = 0.0
        self._enter(0.0)
        self._find_bends(self._walking())

    def _add(self, crowds: tuple[Crowd, ...], goals: list[int]) -> None:
        """Add everybody. Those with `starts` have first call on the floor."""
        game, rng = self.game, self.game.set_up_rng
        listed = [as_points([start[:2] for start in crowd.starts or ()]) for crowd in crowds]
        taken = np.vstack(
            [np.empty((0, 2))]
            + [xy for crowd, xy in zip(crowds, listed, strict=True) if not crowd.per_second]
        )
        for k, (crowd, goal, xy) in enumerate(zip(crowds, goals, listed, strict=True)):
            key, area = f"crowd.{k}", None
            if crowd.area is None:
                checked(xy, game.terrain, self.ways, goal, key)
            else:
                area = Area(area_of(crowd.area, game.terrain, f"{key}.area"), self.ways, goal, key)
                if crowd.per_second:
                    xy = area.spots(crowd.count or 0, rng)
                else:
                    xy = area.fill(crowd.count or 0, taken, rng)
                    taken = np.vstack([taken, xy])
            state, entered = ("waiting", 0) if crowd.per_second else ("walking", len(xy))
            speed = crowd.speed or self._free_speeds(len(xy))
            rows = game.figures.add("civilian", xy, state, PERSON_RADIUS, speed=speed)
            self.parties.append(_Party(rows, area, crowd.per_second, entered))

    def _free_speeds(self, count: int) -> Floats:
        """A normal spread, cut off at two and a half deviations and at a third of the mean."""
        mean, spread = self.settings.mean_speed, self.settings.speed_spread
        luck = self.game.set_up_rng.standard_normal(count).clip(-2.5, 2.5)
        return np.asarray(mean + spread * luck).clip(mean / 3)

    def turn(self) -> Play[None]:
        game, motion = self.game, self.game.motion
        assert isinstance(motion, Flowing)
        motion.gait = self.settings.gait
        self._let_agents_step()
        start, walking, before = game.clock, self._walking(), game.figures.xy.copy()
        self._send(walking[~self._own_way[walking]])
        for now in motion.ticks(min(self.settings.seconds - start, 1.0)):
            self._leave(now)
            self._send(self._enter(now))
        walking = walking[game.figures.state[walking] == _WALKING]
        if len(walking) and game.clock > start:
            gone = (game.figures.xy - before)[walking]
            self.speed_now = float(np.hypot(*gone.T).mean()) / (game.clock - start)
        left = int(np.isnan(self.arrival).sum())
        if not left:
            game.log("W-6", "Everyone has arrived.", moment="Everyone has arrived")
            game.end(None)
        elif game.clock - start < 1 - 1e-6 or game.clock >= self.settings.seconds:
            game.log("W-6", f"Time is up, with {left:,} yet to arrive.", moment="Time is up")
            game.end(None)
        yield from ()

    def _walking(self) -> Ints:
        return np.flatnonzero(self.game.figures.state == _WALKING)

    def _let_agents_step(self) -> None:
        """Send off those who have a goal of their own."""
        game, figures = self.game, self.game.figures
        rows, goals, followed = figures.goals(self._walking())
        self._own_way[:], self._own_way[rows] = False, True
        routes = game.terrain.ground(PERSON_RADIUS).routes(figures.xy[rows], goals)
        game.motion.order(Orders(rows, routes, each(np.inf, len(rows)), None, followed))

    def _find_bends(self, rows: Ints) -> tuple[Floats, Ints, Ints]:
        """Update the bend that each of `rows` heads for. Returns their places, goals and bends."""
        figures = self.game.figures
        xy, goal = figures.xy.take(rows, axis=0), self.goal[rows]
        figures.node[rows] = bends = self.ways.bends(
            xy, goal, np.where(figures.node[rows] < -1, -2 - figures.node[rows], figures.node[rows])
        )
        return xy, goal, bends

    def _send(self, rows: Ints) -> None:
        """W-2: give `rows` routes that reach well beyond what they can walk in this turn."""
        if len(rows):
            reach = 2.0 + self.game.figures.speed[rows].max()
            routes = self.ways.routes(*self._find_bends(rows), reach)
            self.game.motion.order(Orders(rows, routes, each(np.inf, len(rows))))

    def _enter(self, now: float) -> Ints:
        """W-1: bring in those who are due and have room, and return them."""
        figures, entering = self.game.figures, [np.empty(0, np.int64)]
        for party in self.parties:
            due = party.rows[party.entered : floor(now * (party.per_second or 0) + 1e-9) + 1]
            if not len(due):
                continue
            taken = figures.xy[figures.present]
            if party.area:
                tries = party.area.spots(min(8 * len(due), 10_000), self.game.crowd_rng)
                spots = tries[spaced(tries, taken, each(1.5 * WIDTH, 1), len(due))]
                due = due[: len(spots)]
                figures.xy[due] = spots
            else:
                picked = spaced(figures.xy[due], taken, each(WIDTH, 1), len(due))
                due = due[: np.count_nonzero(picked == np.arange(len(picked)))]
            figures.state[due], self.entry[due] = _WALKING, now
            party.entered += len(due)
            entering.append(due)
        return np.concatenate(entering)

    def _leave(self, now: float) -> None:
        """W-6: take off those who are at their goal."""
        figures, walking = self.game.figures, self._walking()
        leaving = walking[self.ways.reached(figures.xy, walking, self.goal)]
        if not len(leaving):
            return
        figures.state[leaving], self.arrival[leaving] = _ARRIVED, now
        for crowd in np.unique(self.crowd[leaving]).tolist():
            rows = self.parties[crowd].rows
            if (figures.state[rows] == _ARRIVED).all():
                text = f"The last of crowd {crowd} arrives after {now:.1f} s."
                self.game.log("W-6", text, crowd=crowd, people=len(rows), seconds=round(now, 3))

    def scene(self, viewer: str) -> Scene:
        state = self.game.figures.state
        waiting, walking, arrived = np.bincount(state, minlength=3).tolist()
        speed = self.speed_now if walking else 0.0
        totals = [
            Line("Walking", f"{walking:,}"),
            Line("Arrived", f"{arrived:,} of {len(state):,}", "good"),
            Line("Mean speed", f"{speed:.2f} m/s"),
        ]
        if waiting:
            totals.insert(0, Line("Yet to enter", f"{waiting:,}"))
        panels = [Panel("People", totals)]
        if 1 < len(self.parties) <= _MOST_CROWDS_LISTED:
            done = np.bincount(self.crowd[state == _ARRIVED], minlength=len(self.parties))
            lines = [
                Line(f"Crowd {k}", f"{done[k]:,} of {len(party.rows):,}")
                for k, party in enumerate(self.parties)
            ]
            panels.append(Panel("Arrived", lines))
        gauges = {"walking": walking, "arrived": arrived, "mean speed (m/s)": round(speed, 3)}
        return Scene("Walking" if walking or waiting else "All arrived", (), panels, gauges)

    def metrics(self) -> dict[str, Json]:
        done = ~np.isnan(self.arrival)
        times, count = self.arrival[done], int(done.sum())
        spell = float(np.ptp(times)) if count else 0.0
        measures: dict[str, Any] = {
            "seconds": self.game.clock,
            "last_arrival": times.max() if count else None,
            "mean_travel_time": (times - self.entry[done]).mean() if count else None,
            "flow": (count - 1) / spell if spell else None,
        }
        rounded = {key: it if it is None else round(float(it), 3) for key, it in measures.items()}
        return {"people": len(done), "arrived": count} | rounded
