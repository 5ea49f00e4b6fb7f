"""What an import mended, guessed or left out, and where."""

from collections import Counter, defaultdict
from typing import Any

import shapely


class Remarks:
    """Each remark has a place, so that the notes of a table count only what is on it."""

    def __init__(self) -> None:
        self._places: dict[str, list[Any]] = defaultdict(list)

    def add(self, what: str, shape: Any) -> None:
        """Count one more of `what`."""
        self._places[what].append(shape)

    def within(self, outline: Any) -> Counter[str]:
        """The tally of those that touch the outline."""
        counts = {what: shapely.intersects(outline, at).sum() for what, at in self._places.items()}
        return +Counter({what: int(count) for what, count in counts.items()})
