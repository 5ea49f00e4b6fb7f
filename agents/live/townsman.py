"""Someone who knows the streets and the exits."""

from functools import cached_property

from .person import Person
from .quarter import Quarter


class Townsman(Person):
    """He finds his way by the places of the `quarter`."""

    @property
    def quarter(self) -> Quarter:
        """The streets."""
        quarter: Quarter = self.rules.quarter
        return quarter

    @property
    def here(self) -> int:
        """The place that he is at."""
        return self.quarter.place_of(self.xy)

    @cached_property
    def exit_places(self) -> list[int]:
        """The place of each exit."""
        return [self.quarter.place_of(exit) for exit in self.rules.exits]
