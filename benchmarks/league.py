"""Each side's default policy against plain strategies, on the same seeds and the same opponent.

A file of benchmarks/leagues/ holds one text's `LEAGUE`: for each scenario, for each side, the
strategies by name. A strategy is a Policy class or the name of a built-in policy.
"""

import argparse
import pkgutil
from collections.abc import Iterator, Mapping
from importlib import import_module

import numpy as np

import hueandcry as hc
from hueandcry.lab.intervals import difference, mean
from hueandcry.model import Floats

from . import leagues

Strategy = str | type[hc.Policy]
Entrants = Mapping[str, Mapping[str, Strategy]]

LEAD = 0.1
"""The share of games by which a default should beat each plain strategy."""

_HEADER = "| Scenario | Side | Strategy | Wins | Default's lead, points | 10 or more |"


def winners(name: str, seeds: int, policies: Mapping[str, Strategy]) -> list[str | None]:
    """Who wins each seed, where the sides not in `policies` play their defaults."""
    scenario = hc.load(name)
    return [hc.Game(scenario, seed, policies).run().winner for seed in range(seeds)]


def rows(name: str, entrants: Entrants, seeds: int) -> Iterator[str]:
    """One scenario's lines of the table, each as soon as it has been played."""
    usual = winners(name, seeds, {})
    for side, strategies in entrants.items():
        default = _won(usual, side)
        yield f"| `{name}` | {side} | **default** | {_share(default)} | | |"
        for label, strategy in strategies.items():
            plain = _won(winners(name, seeds, {side: strategy}), side)
            gap = difference(default - plain, share=True)
            lead = f"{100 * gap.value:+.0f} ({100 * gap.low:+.0f} to {100 * gap.high:+.0f})"
            met = "yes" if gap.value >= LEAD - 1e-9 else "**no**"
            yield f"| `{name}` | {side} | {label} | {_share(plain)} | {lead} | {met} |"


def _won(games: list[str | None], side: str) -> Floats:
    return np.array([winner == side for winner in games], float)


def _share(won: Floats) -> str:
    share = mean(won, share=True)
    return f"{share.value:.0%} ({share.low:.0%} to {share.high:.0%})"


def main() -> None:
    league: dict[str, Entrants] = {}
    for module in pkgutil.iter_modules(leagues.__path__):
        league |= import_module(f".{module.name}", leagues.__name__).LEAGUE
    parser = argparse.ArgumentParser(prog="python -m benchmarks.league", description=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(league)}; all by default")
    parser.add_argument("--seeds", type=int, default=300, help="games for each row (300)")
    parser.add_argument("--only", action="append", help="just this strategy or side; repeatable")
    parser.add_argument("--quick", action="store_true", help="one seed, only to see it work")
    arguments = parser.parse_args()
    names, only = arguments.names or list(league), set(arguments.only or ())
    if unknown := set(names) - set(league):
        parser.error(f"no league is played on {unknown.pop()}")
    known = {it for name in names for side, plain in league[name].items() for it in (side, *plain)}
    if unknown := only - known:
        parser.error(f"no strategy or side is called {unknown.pop()}")
    if arguments.seeds < 1:
        parser.error("--seeds must be 1 or more")
    print(_HEADER, "|---" * 6 + "|", sep="\n")
    for name in names:
        entrants = {
            side: {label: it for label, it in plain.items() if not only or only & {side, label}}
            for side, plain in league[name].items()
        }
        for row in rows(name, entrants, 1 if arguments.quick else arguments.seeds):
            print(row, flush=True)


if __name__ == "__main__":
    main()
