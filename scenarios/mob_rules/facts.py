"""What each side knows, and how to read the table from its view."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import takewhile
from math import dist
from typing import NamedTuple

import numpy as np

from hueandcry.model import Event, Floats, Ground, Ints, Point, Streets, Terrain, View, as_points

from .settings import MobSettings
from .state import CIVILIAN, HIDER, Hunt, Layout, Secrets, Site, name_of

FETCH = 3
"""About the turns that it takes to bring a dead drop to an exit."""


class Facts(NamedTuple):
    """`View.facts`. `secrets` is None for the Pursuer.

    `hidden` counts the hiders still in disguise, and `revealed` lists the others still in play.
    `aboard` maps a hider to his car, and `scuffles` an attacker to the one he holds. `gunfire` is
    where shots were fired last turn. `uproar` says that next turn already has a panic coming.
    `waiting` has the pursuers who have yet to act in this phase. In this turn, `initiative` is the
    side that has won the roll, if any; `moved` has those who have made a move of their own, and
    `reached` those whom an enemy has moved up to.
    """

    layout: Layout
    hidden: int
    revealed: tuple[int, ...]
    escaped: int
    cleared: frozenset[int]
    aboard: Mapping[int, int]
    scuffles: Mapping[int, int]
    gunfire: tuple[Point, ...]
    uproar: bool
    secrets: Secrets | None
    waiting: tuple[int, ...] = ()
    initiative: str | None = None
    moved: frozenset[int] = frozenset()
    reached: frozenset[int] = frozenset()


def known_to(hunt: Hunt, side: str) -> Facts:
    """The allow-list of what a side knows."""
    return Facts(
        layout=hunt.layout,
        hidden=len(hunt.secrets.disguised),
        revealed=tuple(hunt.revealed),
        escaped=hunt.tally["escaped"],
        cleared=hunt.cleared,
        aboard=hunt.aboard.copy(),
        scuffles=hunt.scuffles.copy(),
        gunfire=hunt.gunfire,
        uproar=bool(hunt.scares),
        secrets=hunt.secrets if side == HIDER else None,
        waiting=hunt.waiting,
        initiative=hunt.initiative,
        moved=frozenset(hunt.advanced),
        reached=hunt.reached,
    )


@lru_cache(64)
def _site(terrain: Terrain, at: Point) -> Site:
    assert terrain.streets
    return Site(at, terrain.streets.on_foot.nearest(as_points(at), terrain.sight.walls).item())


class Table:
    """A View with Mob Rules' names on it, for policies and for listing options."""

    def __init__(self, view: View) -> None:
        assert view.terrain.streets
        self.view: View = view
        self.xy: Floats = view.xy
        self.streets: Streets = view.terrain.streets
        self.facts: Facts = view.facts
        self.settings: MobSettings = view.settings
        self.layout: Layout = self.facts.layout
        self.inch: float = self.layout.inch

    @property
    def secrets(self) -> Secrets:
        """The Hider's, in his own view."""
        assert self.facts.secrets
        return self.facts.secrets

    @property
    def ground(self) -> Ground:
        """Where a person may stand."""
        return self.view.terrain.ground(self.layout.base)

    def pinned(self, row: int) -> bool:
        """Whether a figure is in a scuffle."""
        return row in self.facts.scuffles or row in self.facts.scuffles.values()

    def steered(self) -> set[int]:
        """Those of the crowd whom the Pursuer has moved himself in this turn."""
        moves = (event for event in self._this_turn() if event.rule == "MR-5")
        return {row for event in moves for row in event.data.get("rows", ())}

    def _this_turn(self) -> Iterator[Event]:
        return takewhile(lambda event: event.turn == self.view.turn, reversed(self.view.events))

    def at(self, row: int) -> Point:
        """Where a figure is; a passenger is where his car is."""
        x, y = self.xy[self.facts.aboard.get(row, row)].tolist()
        return x, y

    def name(self, row: int) -> str:
        """What a figure is called."""
        return name_of(row, self.view.kind.item(row), self.layout)

    def inches(self, row: int, point: Point) -> float:
        """How far a figure is from a point, as the crow flies."""
        return dist(self.at(row), point) / self.inch

    def civilians(self) -> Ints:
        """Everyone on the table who looks like a civilian."""
        return np.nonzero((self.view.kind == CIVILIAN) & self.view.seen)[0]

    @cached_property
    def crowd(self) -> Floats:
        """Where the `civilians` stand."""
        return self.xy.take(self.civilians(), 0)

    def pursuers(self) -> list[int]:
        """The pursuers who are still standing."""
        return [row for row in self.layout.pursuers if self.view.seen[row]]

    def free_pursuers(self) -> list[int]:
        """Those of them who are not in a scuffle."""
        return [row for row in self.pursuers() if not self.pinned(row)]

    def between(self, eyes: Point | Floats, points: Point | Floats, beyond: float = 0.0) -> Ints:
        """The civilians on each line, or -1 where a building is.

        With `beyond`, those in the way of a Scan of a circle of that radius.
        """
        shape = self.layout.base, beyond, self.settings.scan_spread(beyond)
        return self.view.terrain.sight.between(eyes, points, self.crowd, *shape)

    def nodes(self, points: Point | Floats) -> Ints:
        """The sidewalk node nearest each point."""
        return self.streets.on_foot.nearest(as_points(points), self.view.terrain.sight.walls)

    def site_at(self, row: int) -> Site:
        """A figure's place as a site."""
        return _site(self.view.terrain, self.at(row))

    def walk_to(self, sites: Sequence[Site], points: Floats) -> Floats:
        """The inches on foot to each site (rows) from each point (columns)."""
        posts = self.streets.on_foot.signposts([[site.node] for site in sites])
        inches: Floats = posts.cost[:, self.nodes(points)].astype(float) / self.inch
        return inches

    def towards(
        self, sites: Sequence[Site], which: Ints, starts: Floats, inches: float, keep: Floats
    ) -> Floats:
        """Where each start gets to in so many inches on foot to its site, keeping `keep` right."""
        network = self.streets.on_foot
        posts, reach = network.signposts([[site.node] for site in sites]), inches * self.inch
        routes = network.follow(starts, self.nodes(starts), posts, which, reach, keep)
        return routes.after(np.full(len(starts), reach))

    def wait(self, fetching: bool) -> int:
        """The turns until it is any use being at the objective, or at the drop if `fetching`."""
        settings = self.settings
        opens = settings.exits_open if self.layout.target is None else settings.target_exposed
        return opens - self.view.turn - FETCH * fetching

    def objectives(self) -> tuple[Site, ...]:
        """Every place that a hider might be making for, as far as both sides know."""
        if self.layout.target is not None:
            return (self.site_at(self.layout.target),)
        return self.layout.drop_sites + self.layout.exits

    def next_objectives(self) -> tuple[Site, ...]:
        """The places that the Hider knows he must reach next."""
        secrets = self.facts.secrets
        if secrets and self.layout.drop_sites and secrets.carrier is None:
            return (self.layout.drop_sites[secrets.drop],)
        return self.layout.exits or self.objectives()
