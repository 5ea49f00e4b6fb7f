"""A person in a side's seat: the question put to them, and their reply. See js/seat.js
and js/steering.js."""

from collections.abc import Mapping, Sequence

import numpy as np

from hueandcry.model import (
    Answer,
    Floats,
    Game,
    InputError,
    Json,
    Moves,
    Option,
    as_points,
    as_rows,
)

from ..player.reel import Reel
from .question import Question, options_for

_REASON = "Chosen by the person in this seat."
_STEER = "steer"


class Seat:
    """Holds `game` at each decision of `side`, except those that are left to its policy.

    It never waits for a `steer` decision, which gets the goal that the person has last given.
    """

    def __init__(self, game: Game, side: str) -> None:
        self.game, self.side = game, side
        game.ask_everything.add(side)
        self._kinds_left: set[str] = set()
        self._turn_left = -1
        self._answered = 0
        self.steerable: list[int] | None = None
        """The figures that the last `steer` decision offered, once there has been one."""
        self._goal: Moves | None = None
        self._options: Sequence[Option] | None = None
        self._asked: dict[str, Json] | None = None

    @property
    def waiting(self) -> bool:
        """Whether the game cannot go on without the person."""
        if self.game.between_turns or self.game.turn == self._turn_left:
            return False
        decision = self.game.pending
        assert decision is not None
        return decision.side == self.side and decision.kind not in {_STEER, *self._kinds_left}

    def steer(self, row: int, goal: Floats | None) -> None:
        """Send one figure to `goal` from the next turn on, or with None back to its own rule."""
        if row not in (self.steerable or ()):
            raise InputError(f"figure {row} cannot be steered now.")
        if goal is not None and not np.isfinite(goal).all():
            raise InputError("a goal must be a finite point.")
        bounds = np.reshape(self.game.terrain.bounds, (2, 2))
        self._goal = None if goal is None else Moves(as_rows([row]), as_points(goal.clip(*bounds)))

    def let_go(self) -> None:
        """Hand whoever is steered back to his own rule."""
        self._goal = None

    def standing_answer(self) -> Answer | None:
        """The person's answer to a pending decision that does not wait; None for the policy's."""
        decision = self.game.pending
        if not (
            decision and decision.batch and (decision.side, decision.kind) == (self.side, _STEER)
        ):
            return None
        self.steerable = decision.batch.rows.tolist()
        if self._goal is None or self._goal.rows[0] not in decision.batch.rows:
            return None
        return Answer(decision.batch.action, moves=self._goal, reason=_REASON)

    def lay_out(self) -> None:
        """Record the table as it now stands and list the options, once for each decision."""
        if self._options is None and (decision := self.game.pending):
            self.game.show(0.0)
            self._options = options_for(self.game.view(self.side), decision)

    def question(self, reel: Reel) -> Json:
        """The decision that has been laid out, for the browser, or None."""
        if self._options is None or (decision := self.game.pending) is None:
            return None
        if self._asked is None:
            view = self.game.view(self.side)
            self._asked = Question(view, decision, self._options, reel.origin).to_json()
        return self._asked | {"number": self._answered}

    def reply(self, given: Mapping[str, Json], reel: Reel) -> None:
        """Play an `option`, perhaps with a `point` of the person's own, or a batch of `moves`.

        With neither the policy decides, and `leave` may give it this "kind" or this "turn" too.
        """
        decision, options = self.game.pending, self._options
        if decision is None or options is None or given["number"] != self._answered:
            raise InputError("that decision has already been made.")
        answer = None
        if "option" in given:
            option = options[given["option"]]
            answer = option.answer._replace(reason=_REASON)
            if "point" in given and option.reach is not None:
                answer = answer._replace(point=tuple(reel.origin + given["point"]))
        elif "moves" in given and decision.batch:
            rows = as_rows([row for row, _ in given["moves"]])
            goals = as_points([goal for _, goal in given["moves"]]) + reel.origin
            answer = Answer(decision.batch.action, moves=Moves(rows, goals), reason=_REASON)
        turn = self.game.turn
        self.game.submit(answer)
        self._options, self._asked, self._answered = None, None, self._answered + 1
        if given.get("leave") == "kind":
            self._kinds_left.add(decision.kind)
        elif given.get("leave") == "turn":
            self._turn_left = turn
