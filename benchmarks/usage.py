"""Which of a text's actions its default policies take."""

from collections import Counter
from collections.abc import Sequence

import hueandcry as hc
from hueandcry.model import Answer, Decision, Watcher

from .table import Row


class _Actions(Watcher):
    def __init__(self) -> None:
        self.taken: Counter[str] = Counter()

    def on_answer(self, decision: Decision, answer: Answer, by_policy: bool) -> None:
        self.taken[answer.action] += 1


def actions_used(text: str, names: Sequence[str], wanted: Sequence[str], most: int) -> Row:
    """Play the scenarios in turn until each `wanted` action has been taken, or for `most` games."""
    scenarios, actions, games = [hc.load(name) for name in names], _Actions(), 0
    while (unused := [it for it in wanted if not actions.taken[it]]) and games < most:
        game = hc.Game(scenarios[games % len(names)], games // len(names))
        game.watch(actions)
        game.run()
        games += 1
    found = f"never {', '.join(unused)} in {games} games" if unused else f"all by game {games}"
    title = f"{text}: the default policies take each of {len(wanted)} actions"
    return Row(title, found, target="all in 300 games", met=not unused)
