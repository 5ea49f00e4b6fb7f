"""The chances of the rolls, for labels and for policies."""

from hueandcry.model import at_least, pool_beats

from .facts import Report
from .settings import RaidSettings


def die_of(group: Report, settings: RaidSettings) -> int:
    """CR-B3: the sides of a group's dice."""
    sides: int = getattr(settings.troops, group.troop).die
    return sides


def melee_odds(
    ours: Report, theirs: Report, settings: RaidSettings, extra: int = 0
) -> tuple[float, float]:
    """CR-B6: the chances of winning and of losing, with `extra` dice."""
    us, them = (ours.dice + extra, die_of(ours, settings)), (theirs.dice, die_of(theirs, settings))
    return pool_beats(*us, *them, settings.success), pool_beats(*them, *us, settings.success)


def catch_odds(group: Report, cows: int, settings: RaidSettings, extra: int = 0) -> float:
    """CR-19."""
    herd = (cows * settings.cattle.dice, settings.cattle.die)
    return pool_beats(group.dice + extra, die_of(group, settings), *herd, settings.success)


def break_in_odds(group: Report, settings: RaidSettings, extra: int = 0) -> float:
    """CR-18."""
    dice, sides = group.dice + extra, die_of(group, settings)
    return at_least(settings.pen.successes, dice, sides, settings.success)


def odds_of_being_heard(men: int, gap: float, settings: RaidSettings) -> float:
    """CR-12: the chance that a sentry hears a move that ends `gap` inches from him."""
    if gap > settings.long:
        return 0.0
    needs = settings.listening
    needed = needs.within_long if gap > settings.medium else needs.within_medium
    needed = needs.within_short if gap <= settings.short else needed
    return at_least(needed, men, needs.die, settings.success)


def expected_kills(group: Report, night: bool, settings: RaidSettings) -> float:
    """CR-B5: the men that a volley can be expected to kill in the open."""
    saved = at_least(1, 1, settings.night_cover_die, settings.success) if night else 0.0
    return group.men * hit_odds(group, settings) * (1 - saved)


def hit_odds(group: Report, settings: RaidSettings) -> float:
    """CR-B3: the chance that one of a group's dice succeeds."""
    return at_least(1, 1, die_of(group, settings), settings.success)
