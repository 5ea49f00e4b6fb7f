"""The chances of the rolls, for labels and for policies."""

from hueandcry.model import at_least, at_most, pool_beats

from .facts import Facts, Report
from .settings import RaidSettings


def die_of(group: Report, settings: RaidSettings) -> int:
    """CR-B3: the sides of a group's dice."""
    sides: int = getattr(settings.troops, group.troop).die
    return sides


def melee_odds(
    ours: Report, theirs: Report, settings: RaidSettings, extra: int = 0
) -> tuple[float, float]:
    """CR-B6: the chances of winning and of losing, with `extra` dice."""
    troops, success, dice = settings.troops, settings.success, ours.dice + extra
    die, their_die = getattr(troops, ours.troop).die, getattr(troops, theirs.troop).die
    win = pool_beats(dice, die, theirs.dice, their_die, success)
    return win, pool_beats(theirs.dice, their_die, dice, die, success)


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


def kill_odds(group: Report, target: Report, facts: Facts, settings: RaidSettings) -> float:
    """CR-B5: the chance that one shooting die hits and is not saved (CR-1, CR-15)."""
    if not (facts.night or (target.at and facts.land.area_at(target.at))):
        return hit_odds(group, settings)
    cover = settings.night_cover_die if facts.night else settings.cover_die
    return hit_odds(group, settings) * (1 - at_least(1, 1, cover, settings.success))


def shot_odds(
    group: Report, target: Report, facts: Facts, settings: RaidSettings, extra: int = 0
) -> float:
    """CR-B5: the chance that a volley kills anyone."""
    return 1 - (1 - kill_odds(group, target, facts, settings)) ** (group.shots + extra)


def past_dangers(group: Report, areas: int, settings: RaidSettings) -> list[tuple[float, Report]]:
    """CR-B8: what a group may be like after some dangerous areas, if it is left, and how likely."""
    if not areas:
        return [(1.0, group)]
    beast = at_most(settings.rolls.beast)
    scare = max(at_most(settings.rolls.scare) - beast, 0.0)
    fates = [(1 - beast - scare, group)]
    if group.men > 1:
        fates.append((beast, group._replace(men=group.men - 1, dice=max(group.dice - 1, 1))))
    if len(group.stress) < settings.stress.most:
        for token, lost in (("move", 0), ("shoot", 0), ("fight", settings.stress.dice)):
            shaken = group._replace(stress=(*group.stress, token), dice=max(group.dice - lost, 1))
            fates.append((scare / 3, shaken))
    return [(p * q, it) for p, now in fates for q, it in past_dangers(now, areas - 1, settings)]


def hit_odds(group: Report, settings: RaidSettings) -> float:
    """CR-B3: the chance that one of a group's dice succeeds."""
    return at_least(1, 1, die_of(group, settings), settings.success)
