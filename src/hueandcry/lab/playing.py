"""Plays one game of a sweep and sums it up."""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

from hueandcry.model import Game, Point, Scenario, plain

from .records import MOMENTS_KEY, Outcome
from .usercode import FileClass, explain

PLACES_KEPT = 12
"""The most places that are stored for one rule in one game."""

Player = str | type | FileClass


class Setup(NamedTuple):
    """All that a cell's games have in common."""

    scenario: Scenario
    policies: Mapping[str, Player]
    agents: Mapping[str, Player]


def play(setup: Setup, cell: int, seed: int) -> Outcome:
    """The outcome of a game. Whatever the game raises becomes its `error`."""
    try:
        game = Game(setup.scenario, seed, _loaded(setup.policies), _loaded(setup.agents))
        result = game.run()
        measures = {"scores": result.scores, "metrics": result.metrics}
        measures = json.loads(json.dumps(measures, default=plain), parse_constant=lambda _: None)
        counts, places = _tally(game)
        return Outcome(
            cell=cell,
            seed=seed,
            winner=result.winner,
            digest=result.digest,
            turns=result.turns,
            counts=counts,
            bounds=game.terrain.bounds,
            places=places,
            **measures,
        )
    except (Exception, SystemExit) as error:
        return Outcome(cell=cell, seed=seed, error=explain(error))


def _loaded(players: Mapping[str, Player]) -> dict[str, Any]:
    return {key: it.load() if isinstance(it, FileClass) else it for key, it in players.items()}


def _tally(game: Game) -> tuple[dict[str, int], dict[str, list[Point]]]:
    counts: Counter[str] = Counter()
    places = defaultdict(list)
    for event in game.events:
        for key in (event.rule, MOMENTS_KEY) if event.moment else (event.rule,):
            counts[key] += 1
            if event.at is not None:
                places[key].append(event.at)
    return dict(counts), {key: _sample(points) for key, points in places.items()}


def _sample(points: list[Point]) -> list[Point]:
    kept = min(len(points), PLACES_KEPT)
    picked = (points[(2 * k + 1) * len(points) // (2 * kept)] for k in range(kept))
    return [(round(float(x), 1), round(float(y), 1)) for x, y in picked]
