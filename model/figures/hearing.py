"""Shouts, which are heard in the turn after they are made."""

from typing import Any

import numpy as np

from ..basics.arrays import Ints


class Hearing:
    """What is being heard in this turn, and what will be in the next.

    Entry k says that `listeners[k]` hears `speakers[k]` say `messages[said[k]]`. They are sorted
    by listener, and then in the order of the shouts.
    """

    def __init__(self) -> None:
        self._coming: list[tuple[Ints, Ints, Any]] = []
        self.listeners = self.speakers = self.said = np.empty(0, np.int64)
        self.messages: list[Any] = []
        self._first: list[int] = []
        self.told: dict[tuple[int, str], float] = {}
        """When each side was last told of each text."""

    def shout(self, speakers: Ints, listeners: Ints, message: Any) -> None:
        """Note for the next turn that each listener heard the speaker beside him."""
        self._coming.append((speakers, listeners, message))

    def next_turn(self) -> None:
        """Drop what was heard, and deliver what has been shouted since."""
        coming, self._coming, self._first = self._coming, [], []
        self.messages = [message for _, _, message in coming]
        self.listeners = self.speakers = self.said = self.said[:0]
        if coming:
            speakers, listeners = (np.concatenate([it[k] for it in coming]) for k in (0, 1))
            said = np.repeat(np.arange(len(coming)), [len(it[1]) for it in coming])
            order = np.argsort(listeners, kind="stable")
            self.listeners, self.speakers, self.said = (
                listeners[order],
                speakers[order],
                said[order],
            )
            self._first = [0, *np.bincount(listeners).cumsum().tolist()]

    def heard_by(self, row: int, agents: list[Any]) -> list[tuple[Any, Any]]:
        """The speaker and message of each shout that one figure hears."""
        if row + 1 >= len(self._first) or (start := self._first[row]) == self._first[row + 1]:
            return []
        mine, messages = slice(start, self._first[row + 1]), self.messages
        pairs = zip(self.speakers[mine].tolist(), self.said[mine].tolist(), strict=True)
        return [(agents[speaker], messages[said]) for speaker, said in pairs]


def in_words(message: object) -> str:
    """A message for the log. An object with no text of its own would show its address."""
    cls: Any = type(message)
    mute = cls.__repr__ is object.__repr__ and cls.__str__ is object.__str__
    return str(cls.__name__ if mute else message)[:200]
