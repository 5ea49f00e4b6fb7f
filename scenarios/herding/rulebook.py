"""A live scenario with a herd: where the cows start, and how their inclinations become moves."""

from math import tau
from typing import TypeVar

import numpy as np

from hueandcry.agents import live
from hueandcry.model import (
    PERSON_RADIUS,
    Bools,
    Figure,
    Floats,
    Game,
    InputError,
    Ints,
    Landscape,
    Orders,
    Point,
    Problem,
    as_points,
    as_rows,
    each,
    setting,
    stream,
)

from ..live import Live, LiveSettings, own_points, stand_apart
from .country import LANDSCAPE
from .pen import Pen

_LOOK_AHEAD = 1.5  # metres beyond this turn's move
_SWERVES = np.radians([0, 25, -25, 50, -50, 75, -75, 95, -95])
_ROOM = 1.9  # body radii from a cow to the edge of her share of the ground at the start


class HerdingSettings(LiveSettings):
    """Places are [x, y] in metres."""

    cows_at: tuple[Point, ...] = setting(
        (), "Where the first cows start; the rest stand round the last.", set_up=True
    )
    herdsmen_at: tuple[Point, ...] = setting((), "Where the first herdsmen start.", set_up=True)
    gate_at: Point | None = setting(
        None, "Where the gate goes, if the pen is drawn without its fence.", set_up=True
    )
    gate_width: float = setting(10.0, "How wide that gate is.", ge=3, le=100, set_up=True)


S = TypeVar("S", bound=HerdingSettings)


class Herding(Live[S]):
    """`trail_home` leads into the `pen`. `barriers` are all that is solid now.

    For each figure, `inclination` is the velocity that a cow would take in this turn and `why` her
    reason. Those who are `willing` take it.
    """

    fodder = False
    """Whether there is any at the back of the pen."""

    @classmethod
    def landscape(cls, settings: S) -> Landscape:
        return LANDSCAPE

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.pen = Pen(game.terrain)
        self.trail_home = live.Trail(game.terrain, self.pen.back, self.pen.gate)
        self.barriers = self.trail_home.barriers
        self.inclination: Floats = np.zeros((0, 2))
        self.why: Ints = np.zeros(0, np.int64)
        self.willing: list[int] = []
        self.stampedes, self._stampeding = 0, False

    # Setting up

    def places(self, key: str, count: int | None, radius: float = PERSON_RADIUS) -> list[Point]:
        """The places that a setting lists, each with a way to the pen."""
        points = own_points(self.game, key, radius, count)
        why, listed = "there is no way between there and the pen.", count is not None
        cut_off = np.flatnonzero(np.isinf(self.trail_home.at(points)[0])).tolist() if points else ()
        if cut_off:
            raise InputError.listing(
                [Problem.at(f"{key}.{k}" if listed else key, why) for k in cut_off]
            )
        return points

    def open_ground(self) -> Ints:
        """The nodes of the trail that are outside the pen, with a way to it, and roomiest."""
        trail = self.trail_home
        nodes = np.flatnonzero(np.isfinite(trail.cost) & ~self.pen.holds(trail.xy))
        if not len(nodes):
            raise InputError("no open ground can be reached from the pen's gate.", key="terrain")
        return nodes[trail.room[nodes] >= min(np.median(trail.room[nodes]), 8.0)]

    def add_cows(self, count: int, around: Point, in_pen: bool) -> None:
        """Put cows at the user's places, and the rest round the last of those or `around`."""
        game, figures = self.game, self.game.figures
        numbers = figures.parameters[figures.kind_code["cow"]]
        radius = float(numbers.get("body_radius", live.Cow.body_radius))
        given, rng = self.places("cows_at", count, radius), stream(game.seed, "cows")
        if given:
            around, in_pen = given[-1], self.pen.holds(as_points(given[-1])).item()
        k = np.arange(len(given[:1]), 8 * count + 400, dtype=np.float64)
        wanted, spiral = count - len(given), live.towards(0.382 * tau * k) * np.sqrt(k)[:, None]
        for room in (_ROOM, 1.5, 1.25):
            spots = around + radius * (room * spiral + rng.uniform(-0.1, 0.1, spiral.shape))
            spots = spots[game.terrain.ground(radius).contains(spots)]
            spots = spots[self.pen.holds(spots) == in_pen]
            if len(spots := spots[np.isfinite(self.trail_home.at(spots)[0])]) >= wanted:
                break
        else:
            where = "in the pen" if in_pen else "on the open ground"
            raise InputError(f"there is room for {len(spots) + len(given)} {where}.", key="cows")
        points = np.vstack([as_points(given), spots[:wanted]])
        heading = rng.uniform(0, tau, count)
        rows = figures.add("cow", points, "grazing", radius, heading=heading, speed=live.Cow.speed)
        stand_apart(game, [*range(rows[0]), *rows[: len(given)].tolist()])
        self._make_room()

    def on_spawn(self, figure: Figure) -> None:
        super().on_spawn(figure)
        self._make_room()

    def _make_room(self) -> None:
        more = len(self.game.figures) - len(self.why)
        self.inclination = np.pad(self.inclination, ((0, more), (0, 0)))
        self.why = np.pad(self.why, (0, more))

    # What a cow senses and does

    def cows(self) -> Ints:
        """Those on the table."""
        figures = self.game.figures
        return np.flatnonzero(figures.present & (figures.kind == figures.kind_code["cow"]))

    def strangers(self) -> Bools:
        """The figures that the cows are not used to: those of any side but the first."""
        return self.game.figures.side > 0

    def pull_of_fodder(self, points: Floats) -> Floats:
        """Towards the back of the pen from inside it: 1 at the gate, and less further in."""
        pull = np.zeros_like(points)
        if self.fodder and (inside := self.pen.holds(points)).any():
            deep = np.hypot(*np.subtract(self.pen.gate, self.pen.back))
            pull[inside] = (self.pen.back - points[inside]) / deep
        return pull

    def way_out(self, points: Floats) -> Floats:
        """From inside the pen, the unit vector towards its gate, if that is seen to be open."""
        ways = live.unit(self.pen.outside - points)
        in_view = self.pen.holds(points) & self.barriers.clear(points, self.pen.outside)
        return ways * in_view[:, None]

    def incline(self, rows: Ints, velocities: Floats, bolting: Bools) -> None:
        """Note how cows would move in this turn."""
        figures, code = self.game.figures, self.game.figures.state_code
        self.inclination[rows] = velocities
        figures.state[rows] = np.where(bolting, code["stampeding"], code["grazing"])

    def give_orders(self) -> None:
        """A cow with a goal is sent there. The others go straight on, or swerve from a wall."""
        super().give_orders()
        figures, cows, rows = self.game.figures, self.cows(), as_rows(self.willing)
        self.willing = []
        if len(bound := figures.goals(cows)[0]):
            self.send(bound, figures.speed[bound])
            rows = np.setdiff1d(rows, bound)
        speeds = np.hypot(*self.inclination[rows].T)
        moving = (speeds > 0) & (figures.speed[rows] > 0) & figures.present[rows]
        if not len(rows := rows[moving]):
            return
        ground, speeds = self.game.terrain.ground(figures.radius.item(rows[0])), speeds[moving]
        here, ways = figures.xy[rows], self.inclination[rows] / speeds[:, None]
        far = (speeds * self.settings.turn_seconds + _LOOK_AHEAD)[:, None]
        routes = ground.straight(here, here + ways * far)
        if len(k := np.flatnonzero(routes.lengths() < 0.99 * far[:, 0])):
            bearings = np.add.outer(np.arctan2(ways[k, 1], ways[k, 0]), _SWERVES).ravel()
            starts, steps = (it[k].repeat(len(_SWERVES), axis=0) for it in (here, far))
            tries = ground.straight(starts, starts + live.towards(bearings) * steps)
            best = (tries.lengths().reshape(len(k), -1) * np.cos(_SWERVES / 1.2)).argmax(axis=1)
            routes.points[2 * k + 1] = tries.ends()[best + len(_SWERVES) * np.arange(len(k))]
            speeds[k] *= np.cos(_SWERVES[best] / 1.2)
        self.game.motion.order(Orders(rows, routes, each(np.inf, len(rows)), speeds))

    def note_stampede(self, rule: str) -> None:
        """Count and log a stampede as it begins. No side is told."""
        figures = self.game.figures
        bolting = np.flatnonzero(figures.state == figures.state_code["stampeding"]).tolist()
        if bolting and not self._stampeding:
            self.stampedes += 1
            self.game.log(rule, "A stampede begins.", bolting[0], seen_by=(), moment="Stampede")
        self._stampeding = bool(bolting)
