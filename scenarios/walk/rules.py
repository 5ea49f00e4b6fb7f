"""The walk rulebook: people enter, make for their goal and leave."""

from itertools import pairwise
from typing import Any

import numpy as np

from hueandcry.agents import Civilian
from hueandcry.model import (
    Figure,
    Floats,
    Flowing,
    Game,
    Ints,
    Json,
    Kind,
    Landscape,
    Line,
    Panel,
    Play,
    Rule,
    Rulebook,
    Scene,
    State,
    Terrain,
    as_points,
)

from .floor import LANDSCAPE, area_of, terrain_of
from .journeys import Journeys
from .plaza import drawn
from .settings import Crowd, WalkSettings
from .starts import Area, Entrance, Taken, check_starts, cut_off_from

_WAITING, _WALKING, _ARRIVED = range(3)
_MOST_CROWDS_LISTED = 8


class Walk(Rulebook[WalkSettings]):
    """A turn is one second. `arrival` holds each person's time of arrival, or NaN."""

    name, title = "walk", "A crowd with no opponent"
    settings_type, steps_agents = WalkSettings, True
    kinds = (Kind("civilian", Civilian, "Pedestrian"),)
    states = (State("waiting", present=False), State("walking"), State("arrived", present=False))
    units = dict.fromkeys(("last_arrival", "mean_travel_time"), "s") | {"flow": "people/s"}
    rules = (
        Rule(
            "W-1",
            "stand-in",
            "People start at their own points or at random in an area, all at once or at a steady "
            "rate as room allows. Each has a free speed of their own.",
        ),
        Rule(
            "W-2",
            "stand-in",
            "Each takes the way that is quickest as far as he can tell: the shortest that his "
            "body fits, unless he sees a queue in it. A crowd fans out round a corner.",
        ),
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
        Rule("W-7", "stand-in", "Each first enters the places of `via` in order, and waits there."),
        Rule("W-8", "stand-in", "People in company follow one of them, and wait for each other."),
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
        crowds, figures = drawn(self.settings)[1], game.figures
        self.journeys = Journeys(game, crowds)
        self._entrances: list[Entrance] = []
        sizes = self._add(crowds)
        self.crowd: Ints = np.repeat(np.arange(len(crowds)), sizes)
        self.entry: Floats = np.where(figures.present, 0.0, np.nan)
        self.arrival: Floats = np.full(len(figures), np.nan)
        self.speed_now = 0.0
        self.journeys.set_out(self._walking())
        self._enter(0.0)
        self.journeys.choose_ways(self._walking())

    def _add(self, crowds: tuple[Crowd, ...]) -> list[int]:
        """Add everybody, and return each crowd's size. `starts` have first call on the floor."""
        game, rng, sizes = self.game, self.game.set_up_rng, []
        listed = [as_points([start[:2] for start in crowd.starts or ()]) for crowd in crowds]
        taken = nobody = Taken(np.empty((0, 2)), np.empty(0))
        for crowd, xy in zip(crowds, listed, strict=True):
            taken = taken if crowd.per_second or crowd.start else taken.plus(xy, crowd.radius)
        for k, (crowd, xy) in enumerate(zip(crowds, listed, strict=True)):
            key, needs, area = f"crowd.{k}", self.journeys.needs[k], None
            later, count = crowd.per_second or crowd.start, crowd.count or 0
            if crowd.area is None:
                check_starts(xy, game.terrain, needs, key)
            else:
                shape = Area(area_of(crowd.area, game.terrain, f"{key}.area"), needs, key)
                if crowd.per_second:
                    area, xy = shape, shape.spots(count, rng)
                else:
                    xy = shape.fill(count, nobody if later else taken, rng)
                    taken = taken if later else taken.plus(xy, crowd.radius)
            state, speed = (
                "waiting" if later else "walking",
                crowd.speed or self._free_speeds(len(xy)),
            )
            rows = game.figures.add("civilian", xy, state, crowd.radius, speed=speed)
            share = self.settings.groups if crowd.groups is None else crowd.groups
            self.journeys.company.form(rows, share, rng, by_place=not crowd.per_second)
            self.journeys.add(len(rows), k)
            sizes.append(len(rows))
            if later:
                self._entrances.append(
                    Entrance(rows, crowd.radius, crowd.start, crowd.per_second, area)
                )
        return sizes

    def _free_speeds(self, count: int) -> Floats:
        """A normal spread, cut off at two and a half deviations and at a third of the mean."""
        mean, spread = self.settings.mean_speed, self.settings.speed_spread
        luck = self.game.set_up_rng.standard_normal(count).clip(-2.5, 2.5)
        return np.asarray(mean + spread * luck).clip(mean / 3)

    def turn(self) -> Play[None]:
        game, motion = self.game, self.game.motion
        assert isinstance(motion, Flowing)
        motion.gait = self.settings.gait
        figures, journeys = game.figures, self.journeys
        start, walking, before = game.clock, self._walking(), figures.xy.copy()
        journeys.send(walking)
        for now in motion.ticks(min(self.settings.seconds - start, 1.0)):
            arrived, going_on = journeys.advance(now)
            self._leave(arrived, now)
            if len(rows := np.concatenate([going_on, self._enter(now)])):
                journeys.send_on(rows)
        walking = walking[figures.state[walking] == _WALKING]
        if len(walking) and game.clock > start:
            self.speed_now = journeys.take_stock(walking, before, game.clock - start)
        left = np.count_nonzero(figures.state <= _WALKING)
        if not left:
            game.log("W-6", "Everyone has arrived.", moment="Everyone has arrived")
            game.end(None)
        elif game.clock - start < 1 - 1e-6 or game.clock >= self.settings.seconds:
            game.log("W-6", f"Time is up, with {left:,} yet to arrive.", moment="Time is up")
            game.end(None)
        yield from ()

    def _walking(self) -> Ints:
        return np.flatnonzero(self.game.figures.state == _WALKING)

    def _enter(self, now: float) -> Ints:
        """W-1: bring in those who are due and have room, and return them."""
        entering = [np.empty(0, np.int64)]
        for entrance in self._entrances:
            rows = entrance.admit(self.game, self.journeys.company, now)
            self.game.figures.state[rows], self.entry[rows] = _WALKING, now
            self.journeys.set_out(rows)
            entering.append(rows)
        self._entrances = [it for it in self._entrances if len(it.rows)]
        return np.concatenate(entering)

    def _leave(self, rows: Ints, now: float) -> None:
        """W-6: take off those who are at their goal."""
        state = self.game.figures.state
        state[rows], self.arrival[rows] = _ARRIVED, now
        for crowd in sorted(set(self.crowd[rows].tolist())):
            members = self.crowd == crowd
            if not (members & (state <= _WALKING)).any():
                text, people = (
                    f"The last of crowd {crowd} arrives after {now:.1f} s.",
                    members.sum(),
                )
                self.game.log("W-6", text, crowd=crowd, people=int(people), seconds=round(now, 3))

    def on_spawn(self, figure: Figure) -> None:
        """He makes for the goal of the nearest person of his size, if he can get there."""
        figures, needs, at = self.game.figures, self.journeys.needs, as_points(figure.xy)
        nearest = np.hypot(*(figures.xy[:-1] - at).T).argsort(kind="stable")
        nearest = nearest[(~figures.present[nearest]).argsort(kind="stable")]
        crowds = dict.fromkeys([*self.crowd[nearest].tolist(), *range(len(needs))])
        alike = [k for k in crowds if needs[k].ways.radius == figure.radius]
        goals = ((k, needs[k].ways, [*needs[k].goals.values()][-1]) for k in alike)
        able = (k for k, ways, goal in goals if not cut_off_from(at, self.game.terrain, ways, goal))
        crowd = next(able, alike[0])
        self.crowd, self.entry = (
            np.append(self.crowd, crowd),
            np.append(self.entry, self.game.clock),
        )
        self.arrival = np.append(self.arrival, np.nan)
        self.journeys.add(1, crowd, straight_to_goal=True)
        self.journeys.set_out(np.array([figure.unique_id]))

    def on_remove(self, figure: Figure) -> None:
        self.journeys.give_up(figure.unique_id)
        for entrance in self._entrances:
            entrance.rows = entrance.rows[entrance.rows != figure.unique_id]

    def scene(self, viewer: str) -> Scene:
        state = self.game.figures.state
        waiting, walking, arrived = np.bincount(state, minlength=3)[:3].tolist()
        speed = self.speed_now if walking else 0.0
        totals = [
            Line("Walking", f"{walking:,}"),
            Line("Arrived", f"{arrived:,} of {len(state):,}", "good"),
            Line("Mean speed", f"{speed:.2f} m/s"),
        ]
        if waiting:
            totals.insert(0, Line("Yet to enter", f"{waiting:,}"))
        panels, named = [Panel("People", totals)], []
        if 1 < (crowds := len(self.journeys.needs)) <= _MOST_CROWDS_LISTED:
            sizes = np.bincount(self.crowd, minlength=crowds)
            done = np.bincount(self.crowd[state == _ARRIVED], minlength=crowds)
            lines = [Line(f"Crowd {k}", f"{done[k]:,} of {sizes[k]:,}") for k in range(crowds)]
            panels.append(Panel("Arrived", lines))
            firsts = np.flatnonzero(np.diff(self.crowd, prepend=-1)).tolist()
            spans = pairwise([*firsts, len(state)])
            named = [(f"Crowd {self.crowd[first]}", first, stop) for first, stop in spans]
        gauges = {"walking": walking, "arrived": arrived, "mean speed (m/s)": round(speed, 3)}
        phase = "Walking" if walking or waiting else "All arrived"
        return Scene(phase, (), panels, gauges, crowds=named)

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
