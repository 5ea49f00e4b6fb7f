"""Whether Mob Rules is a contest, and whether its policies play it well."""

import numpy as np

import hueandcry as hc

from .table import Row
from .usage import actions_used

MISSIONS = ("mob-rules", "dead-drop", "ambush")
ACTIONS = (
    *("link", "name", "hide", "place", "spread", "deploy", "errands", "move", "run", "reveal"),
    *("scan", "sprint", "grab", "shoot", "escape", "collect", "board"),
)


def _hider_wins(name: str, seeds: int, **policies: str) -> float:
    scenario = hc.load(name)
    return sum(hc.Game(scenario, s, policies).run().winner == "hider" for s in range(seeds)) / seeds


def _brier(name: str, seeds: int) -> tuple[float, float]:
    """The mean squared error of the Pursuer's probabilities after each turn, and of even odds."""
    errors = []
    for seed in range(seeds):
        game = hc.Game(hc.load(name), seed)
        while game.running:
            game.step()
            civilians = np.flatnonzero(game.figures.kind == game.figures.kind_code["civilian"])
            truth = np.isin(civilians, game.view("hider").facts.secrets.disguised)
            guesses = (game.policies["pursuer"].beliefs()[civilians], truth.mean())
            errors.append([np.mean((guess - truth) ** 2) for guess in guesses])
    ours, uniform = np.mean(errors, axis=0)
    return ours, uniform


def measure(quick: bool) -> list[Row]:
    seeds, city_seeds, rows = *((3, 0) if quick else (500, 40)), []
    for name in MISSIONS:
        won = _hider_wins(name, seeds)
        what = f"`{name}`, {seeds} seeds"
        rows.append(
            Row(f"{what}: Hider wins", f"{won:.1%}", "", "", "25 to 75%", 0.25 <= won <= 0.75)
        )
        for side, ours, random in (
            ("hider", won, _hider_wins(name, seeds, hider="random")),
            ("pursuer", 1 - won, 1 - _hider_wins(name, seeds, pursuer="random")),
        ):
            lead, peer = 100 * (ours - random), f"`random`: {random:.1%}"
            label = f"{what}: default {side} wins"
            rows.append(Row(label, f"{ours:.1%}", peer, f"{lead:+.1f} points", "+20", lead >= 20))
        ours, uniform = _brier(name, seeds)
        scores = (f"{ours:.4f}", f"uniform guess: {uniform:.4f}", f"{ours / uniform:.2f}")
        rows.append(Row(f"{what}: Pursuer's Brier score", *scores, "under 1", ours < uniform))
    if city_seeds:
        won = _hider_wins("city", city_seeds)
        label = f"`city`, {city_seeds} seeds: Hider wins"
        rows.append(Row(label, f"{won:.1%}", "", "", "25 to 75%", 0.25 <= won <= 0.75))
    return [*rows, actions_used("Mob Rules", MISSIONS, ACTIONS, 3 if quick else 300)]
