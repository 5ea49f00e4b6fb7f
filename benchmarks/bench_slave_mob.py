"""Slave Mob: whether every part of the rules comes into play, and how well the policy plays."""

from collections import Counter

import hueandcry as hc

from .table import Row
from .usage import actions_used

SET_UPS = ("slave-mob", "slave-mob-no-market")
ACTIONS = ("move", "approach", "attack", "throw", "climb", "blend", "step-out", "market", "wait")
MUST_OCCUR = (
    *("hunts", "captures_by_contact", "captures_by_rage", "caged", "sold"),
    *("rescues_by_forced_panic", "rescues_from_cage"),
)


def measure(quick: bool) -> list[Row]:
    seeds = range(3 if quick else 75)
    scenarios = [hc.load(name) for name in SET_UPS]
    games = [(scenario, seed) for scenario in scenarios for seed in seeds]
    totals: Counter[str] = Counter()
    wins: Counter[str] = Counter()
    for scenario, seed in games:
        result = hc.Game(scenario, seed).run()
        totals.update({key: result.metrics[key] for key in MUST_OCCUR})
        seat = scenario.rules.sides[seed % 2]
        wins["default"] += result.winner == seat
        wins["random"] += hc.Game(scenario, seed, {seat: "random"}).run().winner == seat
    rows = [
        Row(
            f"Slave Mob: {key.replace('_', ' ')} in {len(games)} games",
            str(totals[key]),
            target="at least 1",
            met=None if quick else totals[key] > 0,
        )
        for key in MUST_OCCUR
    ]
    default, random = (100 * wins[policy] / len(games) for policy in ("default", "random"))
    lead = Row(
        f"Slave Mob: wins against the default policy, {len(games)} games, seats alternating",
        f"default {default:.0f}%",
        f"random {random:.0f}%",
        f"{default - random:+.0f} points",
        "at least +15 points",
        None if quick else default - random >= 15,
    )
    return [*rows, lead, actions_used("Slave Mob", SET_UPS, ACTIONS, 2 if quick else 300)]
