"""Small pieces of sentences."""

_PLURALS = {"man": "men", "success": "successes"}


def counted(count: int, noun: str) -> str:
    """A number of things: "1 man", "2 men"."""
    return f"{count} {noun if count == 1 else _PLURALS.get(noun, noun + 's')}"
