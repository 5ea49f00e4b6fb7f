"""Cattle Raid over many seeds: legal tables, and what happens in games."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import combinations, product
from typing import Any

import numpy as np
import shapely

import hueandcry as hc
from hueandcry.model import Terrain

from .table import Row

LARGEST_ROLL = {
    "table.huts": 4,
    "table.areas": 5,
    "table.blocking": 11,
    "table.huts_die": 1,
    "table.areas_die": 1,
    "table.blocking_die": 1,
}
_COUNTS = {"pen": (1, 1), "hut": (3, 5), "dangerous": (4, 6), "blocking": (7, 12)}
_RAIDERS = ("stealth", "rush", "pillage")
_USES = {
    "altering the table": "CR-4",
    "dismantling": "CR-17",
    "breaking in": "CR-18",
    "catching": "CR-19",
    "plunder": "CR-22",
    "sleepers surprised": "CR-23",
    "ambush at a hut": "CR-24",
    "seen by day": "CR-11",
    "lions": "CR-21",
}


def layouts(count: int, settings: Mapping[str, Any] | None = None) -> Iterator[Terrain]:
    """Tables laid out from the seeds 0 and up."""
    scenario = hc.load("cattle-raid", settings)
    for seed in range(count):
        yield scenario.rules.terrain(scenario.settings, None, np.random.default_rng(seed))


def faults_of_layout(terrain: Terrain) -> Iterator[str]:
    """CR-1 to CR-3 with the text's numbers, measured by shapely and not by the rulebook."""
    counts, middle = Counter(piece.kind for piece in terrain.features), shapely.Point(24, 18)
    for kind, (least, most) in _COUNTS.items():
        if not least <= counts[kind] <= most:
            yield f"{counts[kind]} of kind {kind}"
    for piece in terrain.features:
        furthest = {"pen": 6, "hut": 12}.get(piece.kind, 48)
        if piece.shape.centroid.distance(middle) > furthest or not terrain.outline.covers(
            piece.shape
        ):
            yield f"{piece.name} is too far out"
    for a, b in combinations(terrain.features, 2):
        kinds = {a.kind, b.kind}
        gap = 6 if kinds == {"dangerous"} else 4 if kinds == {"hut"} or "blocking" in kinds else 0
        if a.shape.distance(b.shape) <= gap:
            yield f"{a.name} is too near {b.name}"


def _layout_rows(count: int) -> Iterator[Row]:
    for what, settings in (("random rolls", {}), ("the largest roll", LARGEST_ROLL)):
        legal = sum(not any(faults_of_layout(terrain)) for terrain in layouts(count, settings))
        title = f"Cattle Raid tables that meet CR-1 to CR-3, {what}"
        yield Row(title, f"{legal} of {count}", target="all", met=legal == count)


def measure(quick: bool) -> list[Row]:
    rows, count = list(_layout_rows(10 if quick else 2000)), 1 if quick else 100
    scenario, used, causes = hc.load("cattle-raid"), Counter[str](), Counter[str]()
    for raiders, seed in product(_RAIDERS, range(count)):
        game = hc.Game(scenario, seed, {"rustlers": raiders})
        if cause := game.run().metrics["alarm_cause"]:
            causes[cause] += 1
        cited = {event.rule for event in game.events}
        used.update({what: rule in cited for what, rule in _USES.items()})
    games = f"in {count} games each of {', '.join(f'`{name}`' for name in _RAIDERS)}"
    for what, counts, wanted in (("alarms", causes, 6), ("rules used", used, len(_USES))):
        listed = ", ".join(f"{it} {times}" for it, times in counts.most_common())
        met = len(+counts) == wanted
        rows.append(Row(f"Cattle Raid, {what} {games}", listed, target=f"all {wanted}", met=met))
    return rows
