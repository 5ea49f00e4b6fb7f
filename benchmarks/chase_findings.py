"""The findings of docs/chase.md: `python -m benchmarks.chase_findings [--runs N] [--map FILE]`.

Each change is played on the same seeds as the default game, and compared seed by seed. With
`--map`, the default game is played on each map instead.
"""

import argparse
from pathlib import Path
from typing import Any

import pandas as pd
from scipy.stats import binomtest

import hueandcry as hc

CHANGES: dict[str, dict[str, Any]] = {
    "None": {},
    "No crowd": {"civilians": 0},
    "No cry": {"cry": False},
    "No blending in": {"agent.fugitive.blend": False},
    "No search by belief": {"agent.chaser.search": "last-seen"},
    "No cutting off": {"agent.chaser.tactic": "pursue"},
    "Half the turn, and half the step": {"turn_seconds": 0.2, "steps_per_second": 10},
}


def row(name: str, games: pd.DataFrame, default: pd.DataFrame) -> str:
    """The p value is McNemar's exact one, from the seeds whose winner changed."""
    won, usually = (it.winner.to_numpy() == "fugitive" for it in (games, default))
    gained, lost = int((won & ~usually).sum()), int((~won & usually).sum())
    p = f"{binomtest(gained, gained + lost).pvalue:.3f}" if gained + lost else ""
    shares = (won, games.escaped > 0, games.times_found > 0)
    cells = [name, *(f"{it.mean():.0%}" for it in shares), f"{games.seconds.median():.0f}", p]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=150)
    parser.add_argument("--map", type=Path, action="append")
    parser.add_argument("--workers", type=int)
    parser.add_argument("--quick", action="store_true", help="tiny sizes, only to see it work")
    arguments = parser.parse_args()
    runs, short = (1, {"seconds": 1}) if arguments.quick else (arguments.runs, {})
    print("| Change | Fugitive wins | By an exit | Found again | Median seconds | p |")
    print("|---" * 6 + "|")
    options = {"workers": 0 if arguments.quick else arguments.workers, "progress": False}

    def play(settings: dict[str, Any], street_map: Path | None = None) -> pd.DataFrame:
        games = hc.sweep("chase", runs, settings=short | settings, map=street_map, **options)
        return games.sort_values("seed")

    for street_map in arguments.map or ():
        games = play({}, street_map)
        print(row(street_map.name, games, games), flush=True)
    default = None
    for name, settings in () if arguments.map else CHANGES.items():
        games = play(settings)
        default = games if default is None else default
        print(row(name, games, default), flush=True)


if __name__ == "__main__":
    main()
