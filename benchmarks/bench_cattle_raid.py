"""Cattle Raid over many seeds: legal tables, what happens in games, and who wins."""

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
_POLICIES = {
    "herdsmen": ("outposts", "close-guard", "random"),
    "rustlers": ("stealth", "rush", "random"),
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


def _games(count: int, herdsmen: str, rustlers: str) -> list[hc.Result]:
    scenario, seats = hc.load("cattle-raid"), {"herdsmen": herdsmen, "rustlers": rustlers}
    return [hc.Game(scenario, seed, seats).run() for seed in range(count)]


def _wins(results: list[hc.Result], side: str) -> float:
    return 100 * sum(result.winner == side for result in results) / len(results)


def _layout_rows(count: int) -> Iterator[Row]:
    for what, settings in (("random rolls", {}), ("the largest roll", LARGEST_ROLL)):
        legal = sum(not any(faults_of_layout(terrain)) for terrain in layouts(count, settings))
        title = f"Cattle Raid tables that meet CR-1 to CR-3, {what}"
        yield Row(title, f"{legal} of {count}", target="all", met=legal == count)


def measure(quick: bool) -> list[Row]:
    rows, count = list(_layout_rows(10 if quick else 2000)), 2 if quick else 150
    played = {pair: _games(count, *pair) for pair in product(*_POLICIES.values())}
    default = played["outposts", "stealth"]
    for side, random in (("herdsmen", ("random", "stealth")), ("rustlers", ("outposts", "random"))):
        wins, baseline = _wins(default, side), _wins(played[random], side)
        rows.append(
            Row(
                f"Cattle Raid, {side} wins in {count} default games",
                f"{wins:.0f}%",
                f"{baseline:.0f}% when `random` plays them",
                f"{wins - baseline:+.0f} points",
                "10% or more, and +15 points",
                wins >= 10 and wins - baseline >= 15,
            )
        )
    seen = Counter[str]()
    for metrics in (result.metrics for result in default):
        seen["pen dismantled"] += metrics["pen_opened"] == "dismantled"
        seen["pen broken"] += metrics["pen_opened"] == "broken"
        seen["huts plundered"] += metrics["huts_plundered"] > 0
        seen["cows driven off"] += metrics["cows_stolen"] > 0
    listed = ", ".join(f"{what} {games}" for what, games in seen.items())
    rows.append(
        Row("Cattle Raid, default games with", listed, target="each", met=all(seen.values()))
    )
    everything = [result.metrics for results in played.values() for result in results]
    causes = Counter(metrics["alarm_cause"] for metrics in everything if metrics["alarm_cause"])
    lions = sum(metrics["cows_lost_to_lions"] > 0 for metrics in everything)
    rows.append(
        Row(
            f"Cattle Raid, alarms and lions in {len(everything)} games of all policies",
            ", ".join(
                f"{what} {games}" for what, games in [*causes.most_common(), ("lions", lions)]
            ),
            target="all six causes, and lions",
            met=len(causes) == 6 and lions > 0,
        )
    )
    return rows
