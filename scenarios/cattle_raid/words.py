"""Small pieces of sentences."""

from collections.abc import Iterable

_PLURALS = {"man": "men", "success": "successes"}


def faces(dice: Iterable[int]) -> str:
    """A roll: "6 5 2"."""
    return " ".join(map(str, dice)) or "no dice"


def counted(count: int, noun: str) -> str:
    """A number of things: "1 man", "2 men"."""
    return f"{count} {noun if count == 1 else _PLURALS.get(noun, noun + 's')}"
