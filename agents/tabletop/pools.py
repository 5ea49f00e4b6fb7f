"""Pools of dice (SM-B3), and how they are told."""

from typing import TYPE_CHECKING, NamedTuple

from hueandcry.model import spell_dice

if TYPE_CHECKING:
    from hueandcry.model import Game


class Roll(NamedTuple):
    """The faces of one pool, highest first, and how many of them succeed."""

    faces: tuple[int, ...]
    successes: int

    def __str__(self) -> str:
        count = "1 success" if self.successes == 1 else f"{self.successes} successes"
        return f"{spell_dice(self.faces)} ({count})"

    def hits_against(self, other: "Roll") -> int:
        """The successes that `other` leaves uncancelled."""
        return max(self.successes - other.successes, 0)


def roll_pool(game: "Game", dice: int) -> Roll:
    """Roll that many D6."""
    faces, least = sorted(game.dice.roll(dice), reverse=True), game.settings.success_on
    return Roll(tuple(faces), len([face for face in faces if face >= least]))
