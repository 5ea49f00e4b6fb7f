"""What each side knows, and the kinds and states of figures."""

from collections.abc import Mapping
from typing import NamedTuple

from hueandcry.agents import Car, Civilian, Pursuer
from hueandcry.model import Figure, Kind, Point, State

HIDER, PURSUER = "hider", "pursuer"

KINDS = (
    Kind("civilian", Civilian, "Civilian"),
    Kind("car", Car, "Car", "car"),
    Kind("pursuer", Pursuer, "Pursuer", "triangle"),
    Kind("hider", Civilian, "Hider, unmasked", "diamond"),
    Kind("target", Figure, "Target", "star"),
)
CIVILIAN, CAR = 0, 1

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
)
STATE = {state.name: code for code, state in enumerate(STATES)}


class Site(NamedTuple):
    """A place that matters to the mission, and its node in the sidewalk or road graph."""

    at: Point
    node: int


class Layout(NamedTuple):
    """What is fixed at set-up and known to both sides.

    `inch` is a tabletop inch in the terrain's unit, and `base` a person's radius. Only civilians
    with an id under `eligible` can be hiders. `car_exits` are on the road beside the `exits`,
    and `entries` are the road nodes at which cars come back.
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


class Secrets(NamedTuple):
    """What only the Hider knows. `drop` indexes the drop sites; `carrier` has emptied it."""

    disguised: tuple[int, ...] = ()
    flight_cars: tuple[int, ...] = ()
    drop: int = 0
    carrier: int | None = None


class Facts(NamedTuple):
    """`View.facts`. `secrets` is None for the Pursuer.

    `hidden` counts the hiders still in disguise, and `revealed` lists the others still in play.
    `aboard` maps a hider to his car, and `scuffles` an attacker to the one he holds. `gunfire` is
    where shots were fired last turn. `uproar` says that next turn already has a panic coming.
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


def name_of(row: int, kind: int, layout: Layout) -> str:
    """What a figure of that kind code is called."""
    if row in layout.pursuers:
        return f"Pursuer {layout.pursuers.index(row) + 1}"
    return "The target" if row == layout.target else f"{KINDS[kind].name.capitalize()} {row}"
