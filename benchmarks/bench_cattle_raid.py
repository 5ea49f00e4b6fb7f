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
_RAIDERS = ("stealth", "rush", "pillage", "stalker")
_USES = {
    "a piece moved": ("CR-4", "to move"),
    "a piece removed": ("CR-4", "to remove"),
    "arriving": ("CR-7", ""),
    "leaving": ("CR-8", "away"),
    "frightening": ("CR-10", ""),
    "seen by day": ("CR-11", ""),
    "heard by night": ("CR-12", " hears "),
    "a sentry felled": ("CR-16", ""),
    "dismantling": ("CR-17", ""),
    "breaking in": ("CR-18", ""),
    "catching": ("CR-19", "catch"),
    "lions": ("CR-21", ""),
    "plunder": ("CR-22", ""),
    "sleepers surprised": ("CR-23", ""),
    "ambush at a hut": ("CR-24", ""),
    "ending early": ("CR-28", "end the game"),
    "playing on": ("CR-28", "play on"),
    "shooting": ("CR-B5", "shoot"),
    "reloading": ("CR-B5", "reload"),
    "melee": ("CR-B6", "attack"),
    "rallying": ("CR-B7", "shake"),
}
"""The rule that each cites in the log, and some words of its line."""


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
    rows, count = list(_layout_rows(10 if quick else 2000)), 1 if quick else 75
    scenario = hc.load("cattle-raid")
    used, causes, cards = Counter[str](), Counter[str](), Counter[str]()
    for raiders, seed in product(_RAIDERS, range(count)):
        game = hc.Game(scenario, seed, {"rustlers": raiders})
        if cause := game.run().metrics["alarm_cause"]:
            causes[cause] += 1
        for what, (rule, words) in _USES.items():
            used[what] += any(it.rule == rule and words in it.text for it in game.events)
        told = [event.data for event in game.events]
        cards.update({f"card {card}" for it in told for card in it.get("cards", {}).values()})
        cards.update({f"{it['totem']} Totem" for it in told if "totem" in it})
    games = f"in {count} games each of {', '.join(f'`{name}`' for name in _RAIDERS)}"
    lists = (("alarms", causes, 6), ("cards played", cards, 11), ("rules used", used, len(_USES)))
    for what, counts, wanted in lists:
        listed = ", ".join(f"{it} {times}" for it, times in counts.most_common())
        met = len(+counts) == wanted
        rows.append(Row(f"Cattle Raid, {what} {games}", listed, target=f"all {wanted}", met=met))
    return [*rows, _unheard(3 if quick else 300)]


def _unheard(games: int) -> Row:
    scenario, unheard = hc.load("cattle-raid"), 0
    for seed in range(games):
        game = hc.Game(scenario, seed)
        for _ in range(scenario.settings.night_turns):
            game.step()
        unheard += not any(event.moment in ("Heard", "Alarm") for event in game.events)
    title = "Cattle Raid: `stealth` has not once been heard by dawn"
    return Row(title, f"{unheard} of {games}", target="a fifth", met=5 * unheard >= games)
