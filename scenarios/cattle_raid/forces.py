"""The two columns (CR-5) and the sentries (CR-9): what a scenario fixes, or the players choose."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice

import numpy as np

from hueandcry.agents import Group, Sentry
from hueandcry.model import (
    MOST_OPTIONS,
    Answer,
    Decision,
    Game,
    InputError,
    Option,
    Pick,
    Play,
    counted,
)

from .settings import HERDSMEN, OFF_TABLE, RUSTLERS, SIDES, RaidSettings, Troops
from .state import Raid

_CALLED_UP = {
    HERDSMEN: ("scouts", "warriors", "archers", "young_warriors", "married_warriors", "musketeers"),
    RUSTLERS: ("warriors", "musketeers", "married_warriors", "young_warriors", "archers", "scouts"),
}
_RESERVES = ("warriors", "young_warriors", "scouts")
_POINTS = [Option(Answer("points", value=n), f"{n} points") for n in range(35, 51)]


def troops_of(side: str, settings: RaidSettings, budget: int) -> tuple[str, ...]:
    """CR-5: the scenario's list, or one of each kind that the points allow, then reserves."""
    if chosen := list(getattr(settings, side).groups):
        return tuple(chosen)
    for called_up in _CALLED_UP[side]:
        if (cost := getattr(settings.troops, called_up).points) <= budget:
            chosen.append(called_up)
            budget -= cost
    for reserve in _RESERVES:
        more, budget = divmod(budget, getattr(settings.troops, reserve).points)
        chosen += [reserve] * more
    return tuple(chosen)


def muster(
    game: Game, side: str, troops: Sequence[str], sentries: int, mustered: Sequence[Group] = ()
) -> list[Group]:
    """A side's groups, off the table. Their rows depend on the public lists alone.

    Groups already `mustered` are used again where they fit, and otherwise removed.
    """
    settings, figures = game.settings, game.figures
    sizes = [getattr(settings.troops, troop).figures for troop in troops]
    wanted = []
    if side == HERDSMEN:
        wanted = [("sentry", f"Sentry {n + 1}", "scouts", 1) for n in range(sentries)]
        sizes[troops.index("scouts")] -= sentries
    listed = [(troop, size) for troop, size in zip(troops, sizes, strict=True) if size]
    key = "huts" if side == HERDSMEN else "starts"
    if len(getattr(getattr(settings, side), key)) > len(listed):
        names = ", ".join(troop for troop, _ in listed)
        raise InputError(f"there are more entries than groups ({names}).", key=f"{side}.{key}")
    seen: Counter[str] = Counter()
    for troop, size in listed:
        seen[troop] += 1
        wanted.append((side, group_name(side, troop, seen[troop]), troop, size))
    spare = {(group.name, len(group.rows)): group for group in mustered}
    enlisted = _enlist(game, side, [it for it in wanted if (it[1], it[3]) not in spare])
    groups = [enlisted.get(name) or spare.pop((name, size)) for _, name, _, size in wanted]
    for group in spare.values():
        group.put("eliminated", "removed")
        figures.side[group.rows] = -1
    return groups


def group_name(side: str, troop: str, number: int) -> str:
    """What a side's first, second or later group of some troops is called."""
    name = f"{'Village' if side == HERDSMEN else 'Rustler'} {troop.replace('_', ' ')}"
    return f"{name} {number}" if number > 1 else name


def _enlist(game: Game, side: str, wanted: list[tuple[str, str, str, int]]) -> dict[str, Group]:
    """New groups by name, each from its leader's kind, its name, its troop and its size."""
    figures, first, groups = game.figures, len(game.figures), {}
    if kinds := [it for kind, _, _, size in wanted for it in (kind, *["warrior"] * (size - 1))]:
        figures.add(
            kinds, np.zeros((len(kinds), 2)), OFF_TABLE, game.settings.base_radius, side=side
        )
    for _, name, troop, size in wanted:
        groups[name] = figures[first]
        groups[name].muster(name, troop, np.arange(first, first + size))
        first += size
    return groups


def choose_forces(raid: Raid) -> Play[None]:
    """CR-5, CR-9. Nobody is asked about a column that the scenario lists or deploys."""
    settings, village, party = raid.settings, raid.settings.herdsmen, raid.settings.rustlers
    fixed = {RUSTLERS: party.groups or party.starts, HERDSMEN: village.groups or village.huts}
    points, sentries, troops = settings.points, settings.sentries, {}
    if settings.choose_points and not any(fixed.values()):
        prompt = "How many points? The Herdsmen get more in proportion."
        usual = Answer("points", value=points)
        asked = Decision(RUSTLERS, "points", "CR-5", prompt, offers=_POINTS, default=usual)
        points = int((yield asked).value)
    for side in (RUSTLERS, HERDSMEN):
        budget = settings.budget(side, points)
        troops[side] = troops_of(side, settings, budget)
        if not fixed[side]:
            prompt, limits = f"Which groups, for up to {budget} points?", {"points": budget}
            usual = Answer("column", value=troops[side])
            asked = Decision(side, "column", "CR-5", prompt, limits=limits, default=usual)
            troops[side] = tuple((yield asked).value)
        spent = f"{settings.cost(troops[side])} of their {budget} points"
        names = ", ".join(troop.replace("_", " ") for troop in troops[side])
        raid.game.log("CR-5", f"The {side.title()} spend {spent}: {names}.")
    if settings.choose_sentries and not (village.posts or village.huts):
        counts = range(1, min(settings.troops.scouts.figures, 3) + 1)
        offers = [Option(Answer("sentries", value=n), counted(n, "scout")) for n in counts]
        prompt, usual = "How many scouts stand sentry?", Answer("sentries", value=sentries)
        asked = Decision(HERDSMEN, "sentries", "CR-9", prompt, offers=offers, default=usual)
        sentries = int((yield asked).value)
    for side in SIDES:
        groups = raid.columns[side].groups
        groups[:] = muster(raid.game, side, troops[side], sentries, groups)
    raid.sentries = [group for group in raid.herdsmen if isinstance(group, Sentry)]


def fault_of_column(decision: Decision, troops: object, settings: RaidSettings) -> str | None:
    """CR-5: why a side may not field these troops."""
    kinds = list(Troops.model_fields)
    if not (isinstance(troops, list | tuple) and troops and all(it in kinds for it in troops)):
        return f"a column is a list of one or more of: {', '.join(kinds)}"
    if (cost := settings.cost(troops)) > decision.limits["points"]:
        return f"they cost {cost} points, and {decision.limits['points']} are allowed"
    if decision.side == HERDSMEN and "scouts" not in troops:
        return "the Herdsmen need at least one group of scouts"
    return None


def list_columns(decision: Decision, settings: RaidSettings) -> list[Option]:
    """The usual column, and a spread of those that have no points left for another group."""
    assert decision.default
    full = _full_columns_of(decision, settings)
    spread = full[:: len(full) // (MOST_OPTIONS - 1) + 1]
    return _as_options([decision.default.value, *spread], settings)


def every_column(decision: Decision, settings: RaidSettings) -> list[Option]:
    """All the columns that have no points left for another group."""
    return _as_options(_full_columns_of(decision, settings), settings)


def _full_columns_of(decision: Decision, settings: RaidSettings) -> list[tuple[str, ...]]:
    must = ("scouts",) if decision.side == HERDSMEN else ()
    full = full_columns(settings.troops, decision.limits["points"] - settings.cost(must))
    return [(*must, *it) for it in full]


def _as_options(columns: Sequence[tuple[str, ...]], settings: RaidSettings) -> list[Option]:
    cards = {}
    for name, troop in settings.troops:
        armed = "" if troop.weapon == "none" else f", {troop.weapon}"
        note = f"{troop.points} points, {counted(troop.figures, 'man')}, d{troop.die}{armed}"
        cards[name] = Pick(name.replace("_", " ").capitalize(), note=note)
    return [
        Option(
            Answer("column", value=troops),
            ", ".join(troops).replace("_", " ").capitalize(),
            picks=[cards[name] for name in troops],
        )
        for troops in dict.fromkeys(columns)
    ]


@lru_cache(maxsize=64)
def full_columns(troops: Troops, points: int) -> tuple[tuple[str, ...], ...]:
    """Up to 2,000 ways to spend points so that no further group can be afforded."""
    costs = [(name, troop.points) for name, troop in troops]

    def ways(first: int, left: int) -> Iterator[tuple[str, ...]]:
        if all(cost > left for _, cost in costs):
            yield ()
        for index, (name, cost) in enumerate(costs[first:], first):
            if cost <= left:
                yield from ((name, *rest) for rest in ways(index, left - cost))

    return tuple(islice(ways(0, points), 2000))
