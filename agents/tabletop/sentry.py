"""A scout on watch."""

from typing import NamedTuple

from .group import Group
from .herdsmen import Herdsmen


class Listening(NamedTuple):
    """A sentry's roll: the band ("S", "M" or "L"), its inches, the dice and how they came out."""

    band: str
    inches: float
    dice: tuple[int, ...]
    successes: int
    needed: int


class Sentry(Herdsmen):
    """CR-9: a group of one, who stays at his post until he is `released`."""

    released = False

    @property
    def called(self) -> str:
        return self.name

    def does(self, verb: str) -> str:
        first, space, rest = verb.partition(" ")
        return f"{self.name} {first}{'es' if first.endswith(('ch', 'sh')) else 's'}{space}{rest}"

    def is_awake(self, alarm: bool, night: bool) -> bool:
        """CR-9, CR-14: once he is released."""
        return self.released

    def makes_out(self, enemy: Group) -> bool:
        """CR-12: in the dark he goes by ear alone."""
        return False

    def release(self) -> None:
        """CR-14: from now on he acts like any other group."""
        self.released = True
        self.state = "alerted"

    def listen(self, group: Group) -> Listening | None:
        """CR-12: roll to hear a group that has just moved, unless it is too far away."""
        settings, gap = self.model.settings, self.nearest(group.men)[0]
        needs = settings.listening
        for band, inches, needed in (
            ("S", settings.short, needs.within_short),
            ("M", settings.medium, needs.within_medium),
            ("L", settings.long, needs.within_long),
        ):
            if gap <= inches:
                dice = self.model.dice.roll(len(group.men), needs.die)
                return Listening(band, inches, dice, settings.successes(dice), needed)
        return None
