"""The state of a game of Mob Rules, which the rules in the other modules read and change."""

from collections import Counter
from math import dist
from typing import NamedTuple

import numpy as np

from hueandcry.agents import Car, Civilian, Errands, Fright, Pursuer
from hueandcry.model import (
    Bools,
    Codes,
    Figure,
    Floats,
    Game,
    Ground,
    Ints,
    Json,
    Kind,
    Point,
    State,
    Tabletop,
    spine_gap,
)

from .settings import MobSettings, Profile

HIDER, PURSUER = "hider", "pursuer"

KINDS = (
    Kind("civilian", Civilian, "Civilian"),
    Kind("car", Car, "Car", "car"),
    Kind("pursuer", Pursuer, "Pursuer", "triangle"),
    Kind("hider", Civilian, "Hider, unmasked", "diamond"),
    Kind("target", Figure, "Target", "star"),
)
CIVILIAN, CAR, TARGET = 0, 1, 4
_TITLES = [kind.name.capitalize() for kind in KINDS]

STATES = (
    State("unplaced", present=False),
    State("walking"),
    State("cleared", tone="good"),
    State("panicking", tone="warning"),
    State("driving"),
    State("parked"),
    State("active"),
    State("wounded", tone="danger"),
    State("scuffling", tone="danger"),
    *(State(name, present=False) for name in ("away", "aboard", "escaped", "captured", "down")),
    State("held", present=False),
)
STATE = {state.name: code for code, state in enumerate(STATES)} | {"removed": len(STATES)}


class Site(NamedTuple):
    """A place that matters to the mission, and its node in the sidewalk or road graph."""

    at: Point
    node: int


class Layout(NamedTuple):
    """What is laid out at set-up and known to both sides. `pursuers` takes in any who are spawned.

    `inch` is a tabletop inch in the terrain's unit, and `base` a person's radius. Only civilians
    with an id under `eligible` can be hiders. `car_exits` are on the road beside the `exits`,
    and `entries` are the road nodes at which cars come back. `cordon` goes round the sidewalks
    of the hunt, if that leaves any out.
    """

    inch: float
    base: float
    eligible: int
    pursuers: tuple[int, ...]
    target: int | None
    exits: tuple[Site, ...]
    car_exits: tuple[Site, ...]
    drop_sites: tuple[Site, ...]
    entries: tuple[int, ...]
    cordon: tuple[Point, ...] = ()


class Secrets(NamedTuple):
    """What only the Hider knows. `drop` indexes the drop sites; `carrier` has emptied it."""

    disguised: tuple[int, ...] = ()
    flight_cars: tuple[int, ...] = ()
    drop: int = 0
    carrier: int | None = None


def name_of(row: int, kind: int, layout: Layout) -> str:
    """What a figure of that kind code is called."""
    if row in layout.pursuers:
        return f"Pursuer {layout.pursuers.index(row) + 1}"
    return "The target" if row == layout.target else f"{_TITLES[kind]} {row}"


def among(rows: Ints, others: Ints) -> Bools:
    """Which `rows` are in `others`. It is `np.isin`, which is slow to start on so few."""
    if not (len(rows) and len(others)):
        return np.zeros(len(rows), np.bool_)
    listed = np.zeros(max(rows.item(rows.argmax()), others.item(others.argmax())) + 1, np.bool_)
    listed[others] = True
    return listed[rows]


class Hunt(Tabletop[MobSettings]):
    """Everything that outlives a turn. Only `secrets` is hidden from the Pursuer."""

    def __init__(self, game: Game, layout: Layout) -> None:
        super().__init__(game)
        self.layout, self.inch = layout, layout.inch
        self.errands = Errands(game, 2 * self.inch, self.settings.linger)
        self.fright = Fright(game)
        self.secrets = Secrets()
        self.hiders = self.settings.hiders
        self.targets = [] if layout.target is None else [layout.target]
        self.revealed: list[int] = []
        self.aboard: dict[int, int] = {}
        self.scuffles: dict[int, int] = {}
        self.cleared: frozenset[int] = frozenset()
        self.wounds: Counter[int] = Counter()
        self.tally: Counter[str] = Counter()
        self.first_reveal: int | None = None
        self.alert = self.settings.alert
        self.over = False
        self.phase = "Set-up"
        # Causes of next turn's panic, and what last turn's left behind.
        self.scares: list[Point] = []
        self.shots: list[Point] = []
        self.panic: list[Point] = []
        self.gunfire: tuple[Point, ...] = ()
        # For this turn only.
        self.initiative: str | None = None
        self.scanned: set[int] = set()
        self.advanced: set[int] = set()
        self.waiting: tuple[int, ...] = ()
        self.reached: frozenset[int] = frozenset()
        self.sprinted: set[int] = set()
        self.holding = ""
        self.leaving: list[tuple[Ints, Floats]] = []
        self.heading_in: Ints = np.empty(0, np.int64)
        self.daring: dict[int, Point] = {}
        self.hider_moved: list[tuple[Point, Point]] = []

    @property
    def in_play(self) -> int:
        """How many hiders are neither out of the game nor away for good."""
        return len(self.secrets.disguised) + len(self.revealed)

    def owners(self) -> Codes:
        """A disguised hider is the Hider's, whatever he seems."""
        owners = self.game.figures.side.copy()
        owners[list(self.secrets.disguised)] = 0
        return owners

    def mentioned(self, row: int) -> str:
        """What a figure is called in the middle of a sentence."""
        return self.called(row).replace("The", "the")

    def called(self, row: int) -> str:
        """What everyone calls a figure."""
        return name_of(row, self.game.figures.kind.item(row), self.layout)

    def at(self, row: int) -> Point:
        """Where a figure is."""
        point: Point = self.game.figures.agents[row].xy
        return point

    def place_of(self, row: int) -> Point:
        """Where a figure is, or his car if he is aboard one."""
        return self.at(self.aboard.get(row, row))

    def on_table(self, row: int) -> bool:
        """Whether a figure stands on the table."""
        figures = self.game.figures
        return figures.states[figures.state.item(row)].present

    def pinned(self, row: int) -> bool:
        """MR-13: whether a figure is held in a scuffle."""
        return row in self.scuffles or row in self.scuffles.values()

    def side_of(self, row: int) -> str:
        """Whose figure a pursuer, the target, an unmasked hider or a revealed car is."""
        return PURSUER if row in self.layout.pursuers or row in self.targets else HIDER

    def profile(self, row: int) -> Profile:
        """MR-B2 and MR-12: a figure's profile. One in disguise has a civilian's."""
        settings = self.settings
        if row in self.layout.pursuers:
            return settings.profile(settings.pursuer_grade)
        if row in self.targets:
            return settings.profile(settings.target_grade)
        return settings.profile(settings.hider_grade if row in self.revealed else "civilian")

    def touching(self, row: int, other: int) -> bool:
        """Whether a person is within arm's reach of another, or of a car."""
        f, (x, y), (ox, oy) = self.game.figures, self.at(row), self.at(other)
        shape = f.heading.item(other), f.half_length.item(other)
        spines = spine_gap(ox - x, oy - y, 0.0, 0.0, *shape)
        return spines - f.radius.item(row) - f.radius.item(other) <= self.reach

    @property
    def ground(self) -> Ground:
        """Where a person may stand."""
        return self.game.terrain.ground(self.layout.base)

    @property
    def reach(self) -> float:
        """The widest gap that counts as contact."""
        return max(self.settings.arms_reach * self.inch, self.game.motion.contact)

    def within(self, row: int, point: Point, inches: float) -> bool:
        """Whether the middle of a figure is within so many inches of a point."""
        return dist(self.at(row), point) <= inches * self.inch

    def gaps_from(self, point: Point) -> Floats:
        """How far the middle of each figure is from a point."""
        xy = self.game.figures.xy
        gaps: Floats = np.hypot(xy[:, 0] - point[0], xy[:, 1] - point[1])
        return gaps

    def sure_of(self, rows: Ints) -> Json:
        """The data of an event that says who moved. Under flowing motion they have yet to."""
        return {} if self.settings.motion == "flowing" else {"moved": tuple(rows.tolist())}

    def restate(self, row: int) -> None:
        """Give a person on the table the state that the game's facts call for."""
        if self.pinned(row):
            state = "scuffling"
        elif self.game.figures.kind.item(row) == CIVILIAN:
            state = "cleared" if row in self.cleared else "walking"
        else:
            state = "wounded" if self.wounds[row] else "active"
        self.game.figures.state[row] = STATE[state]

    def unmask(self, row: int) -> None:
        """Turn a disguised figure into a hider for all to see. His goal goes with the disguise."""
        figures = self.game.figures
        still = tuple(other for other in self.secrets.disguised if other != row)
        self.secrets = self.secrets._replace(disguised=still)
        self.revealed.append(row)
        figures.goal_at[row], figures.followed[row], figures.side[row] = np.nan, -1, 0
        if self.settings.motion == "flowing":  # he runs now, unless he has set his own speed
            own = figures.speed[row] != figures.dealt_speed[row]
            figures.dealt_speed[row] = self.settings.running_speed
            figures.speed[row] = figures.speed[row] if own else figures.dealt_speed[row]
        figures.become(row, "hider")
        self.first_reveal = self.first_reveal or self.game.turn
        self.alert = True
        self.restate(row)

    def part(self, row: int) -> None:
        """End every scuffle that a figure is in."""
        for attacker, defender in list(self.scuffles.items()):
            if row in (attacker, defender):
                del self.scuffles[attacker]
                self.restate(attacker)
                self.restate(defender)

    def remove(self, row: int, state: str) -> None:
        """Take an unmasked figure out of the game."""
        self.part(row)
        self.game.figures.state[row] = STATE[state]
        self.aboard.pop(row, None)
        if row in self.revealed:
            self.revealed.remove(row)
            self.tally[state] += 1
