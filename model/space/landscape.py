"""What a rulebook expects of terrain that a user has drawn."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Landscape:
    """The unit and style of a rulebook's terrain, and the kinds of feature that it knows.

    `kinds` are in drawing order, lowest first. Those also named in `solid` cannot be entered and
    those in `opaque` not seen through, unless a feature says otherwise. `size` is the width and
    depth of the table when a drawing has no outline. With `streets`, the sidewalk and road graphs
    are built from the drawing.
    """

    unit: Literal["inch", "metre"] = "inch"
    style: Literal["town", "rome", "savannah", "floor"] = "town"
    kinds: tuple[str, ...] = (
        *("park", "water", "sidewalk", "public", "road", "parking", "crossing"),
        *("tree", "fence", "wall", "stall", "fountain", "building"),
    )
    solid: tuple[str, ...] = ("water", "fence", "wall", "stall", "fountain", "building")
    opaque: tuple[str, ...] = ("wall", "building")
    size: tuple[float, float] | None = None
    streets: bool = False
