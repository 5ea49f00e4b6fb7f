"""What a user's own rule costs, and what the built-in games cost beside another install's.

The second part runs if `HUEANDCRY_OTHER_PYTHON` names an interpreter that has that other version.
"""

import os
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import hueandcry as hc

from .bench_city import HELSINKI
from .table import Row

GAMES = {
    **dict.fromkeys(("mob-rules", "dead-drop", "ambush", "slave-mob", "cattle-raid"), 200),
    "bottleneck": 20,
    "city": 3,
}
"""The seeds of each that both installs play."""
_PLAYER = """
import sys, time
import hueandcry as hc
from importlib.metadata import version

print(version("hueandcry"), flush=True)
scenarios = {}
for name, seed in map(str.split, sys.stdin):
    scenario = scenarios.get(name) or scenarios.setdefault(name, hc.load(name))
    began = time.process_time()
    turns = hc.Game(scenario, int(seed)).run().turns
    print(time.process_time() - began, turns, flush=True)
"""


class Counter(hc.Civilian):
    """Counts those round him, and leaves the game as it would have been."""

    company = hc.variable(0, "Others within 3 m.")

    def step(self) -> None:
        self.company = len(self.neighbours(3))


class ColumnCounter(hc.Civilian):
    """The same rule over columns."""

    company = hc.variable(0, "Others within 3 m.")

    @classmethod
    def step_all(cls, crowd: Any) -> None:
        crowd.company = crowd.neighbours(3).count


def rule_cost(
    what: str, rule: type[hc.Civilian], people: int, path: Path | None, turns: int, most: float
) -> Row:
    """Two games of `city` on one seed take turns, one with the rule and one without."""
    cars = {"cars": people // 200} if path else {}
    scenario = hc.load("city", {"civilians": people, **cars}, map=path)
    games = hc.Game(scenario, agents={"civilian": rule}), hc.Game(scenario)
    for game in games:
        game.step()
    spent, played = [0.0, 0.0], 0
    while played < turns and games[0].running:
        played += 1
        for k in (played % 2, 1 - played % 2):
            began = time.process_time()
            games[k].step()
            spent[k] += time.process_time() - began
    assert (games[0].figures.xy == games[1].figures.xy).all(), "the two games must be the same"
    ours, default = (1000 * it / played for it in spent)
    found = games[0].result.metrics["civilian_company"]
    return Row(
        f"A turn of `city` with `neighbours(3)` {what} {people:,} people, finding {found:.1f}",
        f"{ours:.0f} ms",
        f"the default turn: {default:.0f} ms",
        f"{ours / default:.2f}",
        f"at most {most}",
        ours <= most * default,
    )


def against(python: str, games: dict[str, int]) -> list[Row]:
    """Whole games, seed by seed, in a process of each install. The two take turns."""
    with ExitStack() as stack:
        pipes: Any = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        players: list[Any] = [
            stack.enter_context(subprocess.Popen([it, "-P", "-c", _PLAYER], **pipes))
            for it in (sys.executable, python)
        ]
        _, version = (_said(player)[0] for player in players)
        return [_games(players, version, name, seeds) for name, seeds in games.items()]


def _games(players: list[Any], version: str, name: str, seeds: int) -> Row:
    spent, turns = [0.0, 0.0], [0, 0]
    for seed in range(seeds + 1):
        for k in (seed % 2, 1 - seed % 2):
            print(name, seed, file=players[k].stdin, flush=True)
            seconds, played = _said(players[k])
            if seed:  # the first loads the kernels
                spent[k], turns[k] = spent[k] + float(seconds), turns[k] + int(played)
    ours, theirs = (
        f"{1000 * spent[k] / seeds:,.1f} ms for {turns[k] / seeds:.1f} turns" for k in (0, 1)
    )
    ratio = spent[0] / spent[1]
    what = f"A whole default game of `{name}`, CPU time, mean of {seeds} seeds"
    return Row(what, ours, f"{version}: {theirs}", f"{ratio:.2f}", "at most 1.1", ratio <= 1.1)


def _said(player: Any) -> list[str]:
    if not (line := player.stdout.readline()):
        sys.exit(f"{player.args[0]} stopped; it needs a hueandcry that has these scenarios.")
    return str(line).split()


def measure(quick: bool) -> list[Row]:
    people, turns = (200, 1) if quick else (5000, 10)
    rows = [rule_cost("called for each of", Counter, people, None, turns, 1.5)]
    rows += [rule_cost("over columns for", ColumnCounter, people, None, turns, 1.25)]
    if HELSINKI.exists() and not quick:
        rows += [rule_cost("over columns for", ColumnCounter, 100_000, HELSINKI, 3, 1.25)]
    if other := os.environ.get("HUEANDCRY_OTHER_PYTHON"):
        rows += against(other, {"mob-rules": 1} if quick else GAMES)
    return rows
