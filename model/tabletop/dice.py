"""Pools of dice, their odds, and how a roll is told."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from ..game.dice import spell_dice
from ..game.game import Game
from ..game.scenes import Mark

_PLURALS = {"man": "men", "success": "successes"}


class Roll(NamedTuple):
    """The faces of one pool, highest first, and how many of them succeed."""

    faces: tuple[int, ...]
    successes: int

    def __str__(self) -> str:
        return f"{spell_dice(self.faces)} ({counted(self.successes, 'success')})"

    def hits_against(self, other: "Roll") -> int:
        """The successes that `other` leaves uncancelled."""
        return max(self.successes - other.successes, 0)


def roll_pool(game: Game, dice: int) -> Roll:
    """Roll that many D6, of which those that show the setting `success_on` or more succeed."""
    faces = sorted(game.dice.roll(dice), reverse=True)
    return Roll(tuple(faces), successes(faces, game.settings.success_on))


def successes(faces: Iterable[int], least: int) -> int:
    """How many of the dice show `least` or more."""
    return len([face for face in faces if face >= least])


def spell_contest(ours: Sequence[int], theirs: Sequence[int], least: int) -> str:
    """Two rolls as they go into a sentence: "6 5 against 6 1, 2 successes to 1"."""
    score = f"{counted(successes(ours, least), 'success')} to {successes(theirs, least)}"
    return f"{spell_dice(ours)} against {spell_dice(theirs)}, {score}"


def dice_mark(row: int, faces: Iterable[int], tone: str = "neutral") -> Mark:
    """A roll, shown beside a figure."""
    return Mark("dice", row, tone=tone, text=spell_dice(faces))


def counted(count: int, noun: str) -> str:
    """A number of things: "1 man", "2 men"."""
    return f"{count} {noun if count == 1 else _PLURALS.get(noun, noun + 's')}"


@cache
def _spread(dice: int, sides: int, least: int) -> tuple[float, ...]:
    """The chance of each number of successes, built up a die at a time."""
    p, spread = min(max(sides - least + 1, 0) / sides, 1.0), [1.0]
    for _ in range(dice):
        spread = [a * (1 - p) + b * p for a, b in zip([*spread, 0.0], [0.0, *spread], strict=True)]
    return tuple(spread)


@cache
def at_least(needed: int, dice: int, sides: int, least: int) -> float:
    """The chance of `needed` successes or more, where `least` is the lowest face that succeeds."""
    return min(sum(_spread(dice, sides, least)[needed:]), 1.0)


@cache
def pool_beats(dice: int, sides: int, other_dice: int, other_sides: int, least: int) -> float:
    """The chance that one pool has more successes than another."""
    theirs = _spread(other_dice, other_sides, least)
    return min(sum(p * at_least(n + 1, dice, sides, least) for n, p in enumerate(theirs)), 1.0)


@cache
def net_hits(dice: int, other_dice: int, least: int) -> tuple[float, ...]:
    """The chance of each number of successes, from none up, that another D6 pool leaves."""
    chances = [0.0] * (dice + 1)
    for ours, p in enumerate(_spread(dice, 6, least)):
        for theirs, q in enumerate(_spread(other_dice, 6, least)):
            chances[max(ours - theirs, 0)] += p * q
    return tuple(chances)


@lru_cache(maxsize=64)
def die_beats(edge: int) -> float:
    """The chance that D6 + `edge` is more than another D6."""
    return sum(min(max(die + edge - 1, 0), 6) for die in range(1, 7)) / 36


def at_most(needs: int) -> float:
    """The chance that a D6 is `needs` or less."""
    return min(max(needs, 0), 6) / 6
