"""Plays one game of a sweep and sums it up."""

import json
import traceback
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from math import isfinite
from typing import Any, BinaryIO, NamedTuple

from hueandcry.model import Game, Json, Point, Scenario, plain

from .records import MOMENTS_KEY, Outcome
from .time_limits import OutOfTime, complaint, limited
from .usercode import FileClass, explain

PLACES_KEPT = 12
"""The most places that are stored for one rule in one game."""

Player = str | type | FileClass


class Setup(NamedTuple):
    """All that a cell's games have in common."""

    scenario: Scenario
    policies: Mapping[str, Player]
    agents: Mapping[str, Player]


class Task(NamedTuple):
    """One game to play: `changes` are made to the Setup that is number `setup` in the parcel."""

    cell: int
    seed: int
    setup: int
    changes: Mapping[str, Json]
    series: bool
    time_limit: float

    def failed(self, error: str, out_of_time: bool = False) -> Outcome:
        """The outcome of a game that did not end."""
        stopped_after = self.time_limit if out_of_time else None
        return Outcome(cell=self.cell, seed=self.seed, error=error, stopped_after=stopped_after)


def play(
    setups: Sequence[Setup], task: Task, stack_to: BinaryIO | None = None, extra_seconds: float = 0
) -> Outcome:
    """The outcome of a game. Whatever the game raises becomes its `error`."""
    try:
        scenario, policies, agents = setups[task.setup]
        players = _loaded(policies), _loaded(agents)
        with limited(task.time_limit and task.time_limit + extra_seconds, stack_to):
            scenario = scenario.changed(task.changes) if task.changes else scenario
            game = Game(scenario, task.seed, *players)
            series = _run_for_series(game) if task.series else {}
            result = game.run()
        measures = {"scores": result.scores, "metrics": result.metrics}
        measures = json.loads(json.dumps(measures, default=plain), parse_constant=lambda _: None)
        counts, places = _tally(game)
        return Outcome(
            cell=task.cell,
            seed=task.seed,
            winner=result.winner,
            digest=result.digest,
            turns=result.turns,
            counts=counts,
            bounds=game.terrain.bounds,
            places=places,
            series=series,
            **measures,
        )
    except OutOfTime as stop:
        calls = traceback.extract_tb(stop.__traceback__)
        places_passed = [(call.filename, call.lineno or 0, call.name) for call in calls]
        return task.failed(complaint(task.time_limit, places_passed), out_of_time=True)
    except (Exception, SystemExit) as error:
        return task.failed(explain(error))


def _loaded(players: Mapping[str, Player]) -> dict[str, Any]:
    return {key: it.load() if isinstance(it, FileClass) else it for key, it in players.items()}


def _run_for_series(game: Game) -> dict[str, list[int | float | None]]:
    """Play to the end, noting each charted number after the set-up and after every turn."""
    game.set_up()
    turns = [game.gauges()]
    while game.running:
        game.step()
        turns.append(game.gauges())
    names = dict.fromkeys(name for gauges in turns for name in gauges)
    return {name: [_number(gauges.get(name)) for gauges in turns] for name in names}


def _number(value: Any) -> int | float | None:
    if value is None or not isfinite(value):
        return None
    return value if type(value) is int else float(value)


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
