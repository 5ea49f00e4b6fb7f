"""Plays the changes and a person's answers of a description into its game."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from hueandcry.model import Answer, Change, Decision, Game, IllegalAnswer, Recording, Watcher


class Asked(NamedTuple):
    """Which decision an answer is for: in that turn, the side has had `nth` of its kind before."""

    turn: int
    side: str
    kind: str
    actor: int | None
    nth: int


def own_answers(recording: Recording) -> dict[Asked, Answer]:
    """The stored answers that no policy gave."""
    answers = {}
    for end in recording.turns():
        met = Counter[tuple[str, str]]()
        for it in recording.answers(end.turn):
            if not it.by_policy:
                answers[Asked(it.turn, it.side, it.kind, it.actor, met[it.side, it.kind])] = (
                    it.answer
                )
            met[it.side, it.kind] += 1
    return answers


class Script(Watcher):
    """Leads `game` through `changes` and `answers`. It must be made before the game begins.

    A side's answers are given for as long as they fit. From the first whose question does not
    come, or that is illegal, its policy plays instead, and `misfits` has that turn.
    """

    def __init__(
        self, game: Game, changes: Iterable[Change], answers: Mapping[Asked, Answer]
    ) -> None:
        self.game, self._owed = game, dict(answers)
        self._changes: dict[int, list[Change]] = {}
        for change in changes:
            self._changes.setdefault(change.turn, []).append(change)
        self._given: dict[Asked, Answer] = {}
        self._met = Counter[tuple[str, str]]()
        self.misfits: dict[str, int] = {}
        game.ask_everything |= {asked.side for asked in answers}
        game.watch(self)

    @property
    def answers(self) -> dict[Asked, Answer]:
        """A person's answers so far, however they came, and those that are still to be given."""
        return self._given | self._owed

    def owes(self, side: str) -> bool:
        """Whether it has answers left for a side."""
        return any(asked.side == side for asked in self._owed)

    def make_changes(self) -> None:
        """Make those that are due before the next turn."""
        game = self.game
        for change in self._changes.pop(game.turn if game.digest else -1, ()):
            if change.spawned:
                game.spawn(*change.spawned)
            elif change.removed is not None:
                game.figures[change.removed].remove()
            else:
                game.change(change.settings, change.policies, change.dice_seed, change.parameters)

    def move_on(self, otherwise: Answer | None = None) -> None:
        """Begin a turn, or answer one decision: from the script, `otherwise`, or by the policy."""
        game = self.game
        if game.between_turns:
            self.make_changes()
            game.begin_turn()
            return
        assert game.pending
        if (asked := self._asked(game.pending)) not in self._owed:
            game.submit(otherwise)
            return
        given = len(self._given)
        try:
            game.submit(self._owed[asked])
        except IllegalAnswer:
            if len(self._given) > given:  # it was taken, and a policy's next answer was not
                raise
            self._give_up(asked.side)

    def on_answer(self, decision: Decision, answer: Answer, by_policy: bool) -> None:
        asked = self._asked(decision)
        self._met[asked.side, asked.kind] += 1
        if not by_policy:
            self._given[asked] = answer
            self._owed.pop(asked, None)

    def on_turn_end(self) -> None:
        self._met.clear()
        game = self.game
        for side in {it.side for it in self._owed if it.turn <= game.turn or not game.running}:
            self._give_up(side)

    def _asked(self, decision: Decision) -> Asked:
        side, kind = decision.side, decision.kind
        actor = None if decision.actor is None else int(decision.actor)
        return Asked(self.game.turn, side, kind, actor, self._met[side, kind])

    def _give_up(self, side: str) -> None:
        self.misfits[side] = self.game.turn
        self._owed = {asked: it for asked, it in self._owed.items() if asked.side != side}
