"""What one side knows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from ..basics.arrays import Bools, Codes, Floats
from ..figures.kinds import Kind, State
from ..space.terrain import Terrain
from .decisions import Decision, Option
from .events import Event


class OpenRules(Protocol):
    """What a view needs of its Rulebook's class."""

    @property
    def sides(self) -> Sequence[str]: ...

    @property
    def kinds(self) -> Sequence[Kind]: ...

    @property
    def states(self) -> Sequence[State]: ...

    def options(self, view: "View", decision: Decision) -> Sequence[Option]: ...

    def more_options(self, view: "View", decision: Decision) -> Sequence[Option]: ...


@dataclass(slots=True)
class View:
    """A side's copy of the game, and all that its policy is given.

    The columns are indexed by figure id. A figure that is not `seen`, because it is hidden or off
    the table, has NaN for a position; a hidden one also has -1 for its state. `owner` indexes
    the sides, -1 for nobody's. `facts` is whatever else the rulebook lets this side know.
    """

    side: str
    turn: int
    rules: OpenRules
    settings: Any
    terrain: Terrain
    seen: Bools
    xy: Floats
    kind: Codes
    state: Codes
    owner: Codes
    events: Sequence[Event]
    facts: Any

    def options(self, decision: Decision) -> Sequence[Option]:
        """Legal answers: all of them, or a spread of them where any point would do."""
        return decision.offers or self.rules.options(self, decision)
