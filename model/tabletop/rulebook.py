"""What every tabletop rulebook provides in the same way."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

from ..basics.errors import InputError, Problem
from ..basics.settings import Settings
from ..game.game import Game
from ..game.rulebook import Rulebook
from ..motion.flowing import Flowing
from ..motion.measured import Measured
from ..motion.orders import Motion

S = TypeVar("S", bound=Settings)

MOST_OPTIONS = 64
"""How many answers to one decision are listed for a person or a learner."""


class Tabletop(Rulebook[S]):
    """A rulebook whose `motion` setting is "measured" or "flowing", and whose agents step."""

    steps_agents = True

    @classmethod
    def motion(cls, game: Game) -> Motion:
        return Flowing(game) if game.settings.motion == "flowing" else Measured(game)


def leader(points: Mapping[str, float]) -> str | None:
    """Which of two sides has more points, or None if they are level."""
    (first, ours), (second, theirs) = points.items()
    return None if not round(ours - theirs, 6) else first if ours > theirs else second


def refuse(faults: Iterable[tuple[str, str | InputError]]) -> None:
    """If there are any faults, each a key and a reason, raise them all as one InputError."""
    if problems := [Problem.at(key, why) for key, why in faults]:
        raise InputError.listing(problems)
