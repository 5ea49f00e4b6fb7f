"""The chances of the rolls, for labels and for policies."""

from functools import cache

from .facts import Report
from .settings import RaidSettings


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
def beats(dice: int, sides: int, other_dice: int, other_sides: int, least: int) -> float:
    """The chance that one pool has more successes than another."""
    theirs = _spread(other_dice, other_sides, least)[:dice]
    return sum(p * at_least(n + 1, dice, sides, least) for n, p in enumerate(theirs))


def die(group: Report, settings: RaidSettings) -> int:
    """CR-B3: the sides of a group's dice."""
    sides: int = getattr(settings.troops, group.troop).die
    return sides


def melee(
    ours: Report, theirs: Report, settings: RaidSettings, extra: int = 0
) -> tuple[float, float]:
    """CR-B6: the chances of winning and of losing, with `extra` dice."""
    us, them = (ours.dice + extra, die(ours, settings)), (theirs.dice, die(theirs, settings))
    return beats(*us, *them, settings.success), beats(*them, *us, settings.success)


def catch(group: Report, cows: int, settings: RaidSettings, extra: int = 0) -> float:
    """CR-19."""
    herd = (cows * settings.cattle.dice, settings.cattle.die)
    return beats(group.dice + extra, die(group, settings), *herd, settings.success)


def break_in(group: Report, settings: RaidSettings, extra: int = 0) -> float:
    """CR-18."""
    return at_least(
        settings.pen.successes, group.dice + extra, die(group, settings), settings.success
    )


def heard(men: int, gap: float, settings: RaidSettings) -> float:
    """CR-12: the chance that a sentry hears a move that ends `gap` inches from him."""
    if gap > settings.long:
        return 0.0
    needs = settings.listening
    needed = needs.within_long if gap > settings.medium else needs.within_medium
    needed = needs.within_short if gap <= settings.short else needed
    return at_least(needed, men, needs.die, settings.success)


def kills(group: Report, night: bool, settings: RaidSettings) -> float:
    """CR-B5: the men that a volley can be expected to kill in the open."""
    saved = at_least(1, 1, settings.night_cover_die, settings.success) if night else 0.0
    return group.men * at_least(1, 1, die(group, settings), settings.success) * (1 - saved)
