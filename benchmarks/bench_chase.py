"""The chase: what a game costs, and what a simulated second costs beside one of `city`."""

import time
from pathlib import Path
from typing import Any

import hueandcry as hc

from .table import Row

HELSINKI = Path(__file__).parents[2] / "shared" / "maps" / "helsinki.osm.pbf"


def game_cost(settings: dict[str, Any], games: int) -> Row:
    """The two take turns, after a game of each that loads the kernels."""
    chase, table = hc.load("chase", settings), hc.load("mob-rules")
    spent = [0.0, 0.0]
    for seed in range(games + 1):
        for k, (scenario, count) in enumerate(((chase, 1), (table, 10))):
            began = time.process_time()
            for repeat in range(count):
                hc.Game(scenario, seed * count + repeat).run()
            spent[k] += bool(seed) * (time.process_time() - began) / count / games
    ours, theirs = spent
    what, peer = (
        f"`chase`: CPU for a default game, over {games}",
        f"`mob-rules`: {theirs * 1e3:.0f} ms",
    )
    return Row(what, f"{ours:.2f} s", peer, f"{ours / theirs:.0f}", "150", ours <= 150 * theirs)


def second_cost(people: int, seconds: float, games: int, street_map: Path | None = None) -> Row:
    """Both games go on together, a turn of `city` at a time, from their second such turn."""
    scenarios = [hc.load(name, {"civilians": people}, map=street_map) for name in ("chase", "city")]
    spent, played = [0.0, 0.0], [0.0, 0.0]
    for seed in range(games):
        pair = [hc.Game(scenario, seed) for scenario in scenarios]
        for until in range(4, int(seconds) + 5, 4):
            for k, game in enumerate(pair):
                began, clock = time.process_time(), game.clock
                while game.running and game.clock < until - 1e-6:
                    game.step()
                spent[k] += (until > 4) * (time.process_time() - began)
                played[k] += (until > 4) * (game.clock - clock)
    ours, theirs = (1e3 * cpu / clock for cpu, clock in zip(spent, played, strict=True))
    what = (
        f"`chase`: CPU for a simulated second, {people:,} people{' in Helsinki' * bool(street_map)}"
    )
    ratio = f"{ours / theirs:.2f}"
    return Row(
        what, f"{ours:.0f} ms", f"`city`: {theirs:.0f} ms", ratio, "1.5", ours <= 1.5 * theirs
    )


def measure(quick: bool) -> list[Row]:
    if quick:
        return [game_cost({"seconds": 1}, 1), second_cost(300, 4, 1)]
    rows = [game_cost({}, 10), second_cost(5000, 40, 4)]
    return rows + ([second_cost(100_000, 12, 1, HELSINKI)] if HELSINKI.exists() else [])
