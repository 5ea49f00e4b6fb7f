"""Seeded random streams and dice."""

import zlib
from collections import deque
from collections.abc import Iterable
from typing import Any

import numpy as np

from ..basics.errors import InputError


def valid_seed(seed: object) -> int:
    """A seed that a user gave, as a plain int."""
    if not isinstance(seed, int | np.integer) or not 0 <= seed < 2**63:
        raise InputError(f"must be a whole number from 0 to 2**63 - 1, not {seed!r}.", key="seed")
    return int(seed)


def stream(seed: int, purpose: str) -> np.random.Generator:
    """The random stream for one purpose. Drawing from it leaves every other stream as it was."""
    return np.random.default_rng([seed, zlib.crc32(purpose.encode())])


def spell_dice(faces: Iterable[int]) -> str:
    """A roll as it goes into a sentence or a dice mark: "6 5 2"."""
    return " ".join(map(str, faces)) or "no dice"


class Dice:
    """Every roll that a rule makes. Faces given to `script` come up first, in order."""

    def __init__(self, rng: np.random.Generator) -> None:
        self._rng = rng
        self._drawn: list[float] = []
        self.scripted: deque[int] = deque()

    def script(self, *faces: int) -> None:
        """Fix the next rolls."""
        self.scripted.extend(faces)

    def state(self) -> Any:
        """All that decides the rolls to come, for `restore`."""
        return self._rng.bit_generator.state, tuple(self._drawn), tuple(self.scripted)

    def restore(self, state: Any) -> None:
        """Roll from now on as the dice that gave that `state` would."""
        self._rng.bit_generator.state = state[0]
        self._drawn, self.scripted = list(state[1]), deque(state[2])

    def d(self, sides: int = 6) -> int:
        """One die, from 1 to `sides`."""
        if self.scripted:
            face = self.scripted.popleft()
            if not 1 <= face <= sides:
                raise ValueError(f"a scripted {face} cannot come up on a d{sides}")
            return face
        if not self._drawn:
            self._drawn = self._rng.random(64).tolist()
        return int(self._drawn.pop() * sides) + 1

    def roll(self, count: int, sides: int = 6) -> tuple[int, ...]:
        """A pool of dice."""
        return tuple([self.d(sides) for _ in range(count)])
