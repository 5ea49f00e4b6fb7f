"""What the rules did, and who may know of it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..basics.arrays import Json, Point
from .scenes import EVERYONE, Mark


class Event(NamedTuple):
    """One thing that a rule did.

    `time` is in seconds. `seen_by` lists the sides that know of it; None means all. `moment` is
    a word or two for the timeline when the event is a turning point. `marks` flash on the table.
    It concerns its `actor`, its `target` and the figures whose ids `data` lists under `inside`.
    """

    turn: int
    time: float
    rule: str
    text: str
    actor: int | None
    target: int | None
    dice: tuple[int, ...]
    data: Mapping[str, Json]
    seen_by: tuple[str, ...] | None
    at: Point | None
    moment: str
    marks: Sequence[Mark]

    def known_to(self, viewer: str) -> bool:
        """Whether a side, or EVERYONE, may be shown this event."""
        return viewer == EVERYONE or self.seen_by is None or viewer in self.seen_by
