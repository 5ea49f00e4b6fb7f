"""What a side may do, and the refusal of all else."""

from collections.abc import Iterator
from functools import lru_cache
from math import dist
from typing import NamedTuple

import numpy as np

from hueandcry.agents import Group, Piece, Sentry
from hueandcry.model import (
    Answer,
    Decision,
    IllegalAnswer,
    Ints,
    Rulebook,
    on_table,
)

from .approach import Tape, Way
from .cards import DECK, HAND
from .cattle import bunches
from .forces import fault_of_column
from .set_up import fault_of_post, fault_of_start, faults_of_change
from .settings import RUSTLERS
from .state import ENEMY, Column, Raid

SORTS = {
    **dict.fromkeys(("move", "charge", "catch", "dismantle", "break-in"), "move"),
    **dict.fromkeys(("plunder", "wake", "leave"), "move"),
    **dict.fromkeys(("shoot", "reload"), "shoot"),
    **dict.fromkeys(("rally", "frighten"), "influence"),
}
"""Which of a card's actions each deed uses up."""

_BARRED = {
    "move": ("CR-B4", "the actor must be the leader of one of your groups"),
    "charge": ("CR-B4", "that group cannot reach such an enemy now"),
    "catch": ("CR-19", "that group cannot reach that cow now, or another in its bunch is nearer"),
    "dismantle": ("CR-17", "that takes Rustlers within reach of the pen, and the Totem cards"),
    "break-in": ("CR-18", "that takes Rustlers within reach of a closed pen"),
    "plunder": ("CR-22", "that takes Rustlers within reach of a hut not yet plundered"),
    "wake": ("CR-26a", "that takes a released sentry within reach of an occupied hut"),
    "leave": ("CR-8", "only Rustlers within reach of their own edge may leave"),
    "shoot": ("CR-B5", "that group has no such enemy in range and in sight, or cannot shoot now"),
    "reload": ("CR-B5", "that group has no empty muskets, or cannot act now"),
    "rally": ("CR-B7", "the target must be a friend on the table who has stress"),
    "frighten": ("CR-B7", "the target must be an enemy on the table"),
    "totem": ("CR-B2", "no such Totem card can be played now"),
}


class Deed(NamedTuple):
    """Something that may be done now, named as in an Answer.

    `value` is the inches that a "move" may cover, the most cows that a "catch" may name, the hut
    to "plunder" or "wake", or the "totem" card to play.
    """

    action: str
    actor: int | None = None
    target: int | None = None
    value: float | str | None = None


_Errand = tuple[str, str | None, Piece]
"""What a group could do at a piece of terrain, as a deed's action and value, and the piece."""

_deed = lru_cache(maxsize=1024)(Deed)
"""The same few are listed again and again, and are quicker to look up than to make."""


class Survey:
    """What has been measured for a side. It holds until a group acts or the figures change."""

    def __init__(self, raid: Raid, side: str) -> None:
        self.raid, self.side, self._figures = raid, side, _places_and_states(raid)
        self._known = known_enemies(raid, side)
        self._measures: tuple[Tape, list[Ints]] | None = None
        self._prizes: list[_Errand] = []
        self._gaps: dict[int, list[tuple[float, Group]]] = {}
        self._shots: dict[int, list[Deed]] = {}
        self._moves: dict[tuple[int, float, bool], tuple[list[Deed], list[Deed]]] = {}

    def is_stale(self) -> bool:
        """Whether any figure has moved, come or gone."""
        return self._figures != _places_and_states(self.raid)

    def gaps(self, group: Group) -> list[tuple[float, Group]]:
        """The gap to each known enemy."""
        if (gaps := self._gaps.get(group.unique_id)) is None:
            gaps = self._gaps[group.unique_id] = gaps_to(group, self._known)
        return gaps

    def shots(self, group: Group) -> list[Deed]:
        """What an armed group could do with a shoot action."""
        if group.unique_id not in self._shots:
            self._shots[group.unique_id] = list(_shots(self.raid, group, self.gaps(group)))
        return self._shots[group.unique_id]

    def moves(self, group: Group, dismantle: bool) -> tuple[list[Deed], list[Deed]]:
        """A plain move, and a move up to anything that there is a way to; and each of those again
        for every dangerous area on its way."""
        row, gaps = group.unique_id, self.gaps(group)
        reach = reach_of(self.raid, group, gaps)
        if found := self._moves.get((row, reach, dismantle)):
            return found
        deeds = [Deed("move", row, None, reach)] if reach else []
        dangers: list[Deed] = []
        if group.place != "off table" and (reach or not group.hut):
            for deed, way in self._ways(group, gaps, reach, dismantle):
                deeds.append(deed)
                if way.areas:
                    dangers += [deed] * len(way.areas)
        self._moves[row, reach, dismantle] = deeds, dangers
        return deeds, dangers

    def _ways(
        self, group: Group, gaps: list[tuple[float, Group]], reach: float, dismantle: bool
    ) -> Iterator[tuple[Deed, Way]]:
        """Only what is within reach as the crow flies, or else in contact, is measured."""
        self._measures = self._measures or (Tape(self.raid, self.side), bunches(self.raid))
        tape, herds = self._measures
        row, near = group.unique_id, reach or tape.touch
        for gap, enemy in gaps:
            if gap <= near and (way := tape.to_figures(group, enemy.men, gap, reach)):
                yield _deed("charge", row, enemy.unique_id), way
        for bunch in herds:
            gap, cow = group.nearest(bunch)
            if gap <= near and (way := tape.to_figures(group, bunch, gap, reach)):
                yield _deed("catch", row, cow, len(bunch)), way
        if group.side == RUSTLERS:
            pieces = self._prizes = self._prizes or _prizes(self.raid)
        else:
            pieces = _huts_to_wake(self.raid) if isinstance(group, Sentry) else []
        if pieces:
            leader, spread = tape.extent(group)
            within = near + tape.radius + spread
        for action, name, piece in pieces:
            if (
                dist(leader, piece.centre) <= within + piece.radius  # far quicker to tell
                and group.gap_to_piece(piece) <= near
                and (way := tape.to_piece(group, piece, reach))
            ):
                yield _deed(action, row, None, name), way
                if dismantle and action == "break-in":
                    yield _deed("dismantle", row), way


def _places_and_states(raid: Raid) -> bytes:
    figures = raid.game.figures
    return figures.xy.tobytes() + figures.state.tobytes()


# What is allowed. None of it depends on anything that the side does not know.


def known_enemies(raid: Raid, side: str) -> list[Group]:
    enemies = raid.columns[ENEMY[side]].groups
    return [foe for foe in enemies if foe.place == "on table" and not foe.is_hidden(raid.night)]


def gaps_to(group: Group, enemies: list[Group]) -> list[tuple[float, Group]]:
    if not enemies or group.place == "off table":
        return []
    return [(group.nearest(enemy.men)[0], enemy) for enemy in enemies]


def reach_of(raid: Raid, group: Group, gaps: list[tuple[float, Group]]) -> float:
    """CR-B4: the inches of this move. Groups in huts do not slow anyone (CR-25)."""
    settings, reach = raid.settings, group.stride()
    if not group.cows:
        medium = settings.medium
        for gap, _ in gaps:
            if gap <= medium:
                break
        else:
            reach *= settings.pace
    if boosts := raid.columns[group.side].boosts:
        reach += boosts.count("distance") * settings.totems.inches
    return reach * group.group_pace()


def open_to(
    raid: Raid, column: Column, survey: Survey
) -> tuple[tuple[Deed, ...], tuple[Deed, ...]]:
    """Every deed that the side may do next, and each again for every dangerous area on its way."""
    deeds: list[Deed] = []
    dangers: list[Deed] = []
    may_move, may_shoot = column.can("move"), column.can("shoot")
    dismantle = may_move and not raid.opened and _can_dismantle(raid)
    ready = False
    for group in column.groups:
        if group.acted or not raid.is_awake(group):
            continue
        ready = True
        if may_move:
            moves, risks = survey.moves(group, dismantle)
            deeds += moves
            dangers += risks
        if may_shoot and group.place == "on table" and group.profile.weapon != "none":
            deeds += survey.shots(group)
    if column.can("influence"):
        deeds += _influence(raid, column)
    if column.totems:
        playable = {"dice": deeds and ready, "distance": may_move and ready, "action": deeds}
        for totem in dict.fromkeys(column.totems):
            if playable.get(totem, raid.initiative != column.side):
                deeds.append(_deed("totem", None, None, totem))
    return tuple(deeds), tuple(dangers)


def _can_dismantle(raid: Raid) -> bool:
    return len(raid.columns[RUSTLERS].totems) >= raid.settings.pen.totems


def _prizes(raid: Raid) -> list[_Errand]:
    land = raid.land
    pieces: list[_Errand] = [] if raid.opened else [("break-in", None, land.pen)]
    pieces += [("plunder", it, hut) for it, hut in land.huts.items() if it not in raid.plundered]
    return [*pieces, ("leave", None, land.edges[raid.exit])] if raid.exit else pieces


def _huts_to_wake(raid: Raid) -> list[_Errand]:
    if raid.alarm:
        return []
    return [("wake", it.hut, raid.land.huts[it.hut]) for it in raid.herdsmen if it.hut]


def _shots(raid: Raid, group: Group, gaps: list[tuple[float, Group]]) -> Iterator[Deed]:
    """CR-B5. Nobody in a hut shoots or is a target (CR-25)."""
    if not group.loaded:
        yield _deed("reload", group.unique_id)
        return
    furthest = raid.settings.medium if raid.night else raid.settings.long
    for gap, enemy in gaps:
        if gap <= furthest and group.sees(enemy):
            yield _deed("shoot", group.unique_id, enemy.unique_id)


def _influence(raid: Raid, column: Column) -> Iterator[Deed]:
    """CR-10: open to a side whether or not any of its groups is awake, while it has any left."""
    if all(group.place in ("escaped", "eliminated") for group in column.groups):
        return
    for friend in column.groups:
        if friend.stress and friend.place == "on table":
            yield _deed("rally", None, friend.unique_id)
    for enemy in raid.columns[ENEMY[column.side]].groups:
        if enemy.side == RUSTLERS if enemy.is_hidden(raid.night) else enemy.place == "on table":
            yield _deed("frighten", None, enemy.unique_id)


# Refusing and listing


def check_answer(raid: Raid, decision: Decision, answer: Answer) -> None:
    """Raise IllegalAnswer unless the answer may be played."""
    kind, value = decision.kind, answer.value
    if not isinstance(answer.action, str):
        raise IllegalAnswer(decision.rule, "an action is a word")
    if kind == "hand":
        cards = value if isinstance(value, list | tuple) and all(map(_is_whole, value)) else ()
        if answer[:4] != ("hand", None, None, None) or not (
            len(cards) == len(set(cards).intersection(DECK)) == HAND
        ):
            raise IllegalAnswer("CR-B1", 'a "hand" is three different cards from 1 to 7')
    elif kind == "column":
        if answer.action != kind:
            raise IllegalAnswer("CR-5", 'answer "column" with a list of troops')
        if fault := fault_of_column(decision, value, raid.settings):
            raise IllegalAnswer("CR-5", fault)
    elif kind == "discard":
        cards = sorted(map(str, value)) if isinstance(value, list | tuple) else ()
        Rulebook.check(raid, decision, answer._replace(value=tuple(cards)))
    elif not (value is None or isinstance(value, str) or _is_whole(value)):
        raise IllegalAnswer(decision.rule, "the value must be a word or a whole number")
    elif kind == "act":
        _check_deed(raid, decision, answer)
    elif decision.offers:
        Rulebook.check(raid, decision, answer)
    elif fault := _fault(raid, decision, answer):
        raise IllegalAnswer(decision.rule, fault)


def _is_whole(value: object) -> bool:
    return isinstance(value, int | np.integer) and not isinstance(value, bool)


def _fault(raid: Raid, decision: Decision, answer: Answer) -> str | None:
    kind, land = decision.kind, raid.land
    if kind in ("terrain", "lay-out"):
        if answer[:5] == ("keep", None, None, None, None):
            return None
        pieces = [piece for piece in land.terrain.features if piece.name == answer.value]
        if not pieces or answer.action != ("shift" if answer.point else "remove"):
            return (
                'answer "keep", "remove" with a piece\'s name, or "shift" with a name and a point'
            )
        faults = faults_of_change(land, pieces[0], answer.point, raid.settings, decision.side)
        return next(faults, None)
    if answer.action != kind or answer.actor not in (None, decision.actor) or not answer.point:
        return f'answer "{kind}" with a point, for the group that is asked about'
    if kind == "post":
        return fault_of_post(land, answer.point)
    return fault_of_start(land, answer.point, raid.settings)


def _check_deed(raid: Raid, decision: Decision, answer: Answer) -> None:
    action, value = answer.action, answer.value
    if action == "done":
        return
    if action not in _BARRED:
        raise IllegalAnswer("CR-B1", f"an action is one of: {', '.join(_BARRED)}, done")
    rule, why = _BARRED[action]
    left = decision.limits["actions"]
    if action in SORTS and not (left[SORTS[action]] or left["any"]):
        raise IllegalAnswer("CR-B1", f"the card has no {SORTS[action]} action left")
    if (action == "move") != (answer.point is not None):
        raise IllegalAnswer(rule, 'a "move" needs a point, and no other action takes one')
    if answer.point and not on_table(raid.land.terrain, answer.point):
        raise IllegalAnswer("CR-8", "that point is off the table")
    who = answer[:3]
    for deed in decision.limits["deeds"]:
        if deed[0] != action or deed[:3] != who:
            continue
        if action == "catch" and not (_is_whole(value) and 1 <= value <= deed.value):
            raise IllegalAnswer(rule, f"name a number of cows from 1 to {deed.value}")
        if action in ("move", "catch") or value == deed.value:
            return
    for group in raid.columns[decision.side].groups:
        if group.unique_id == answer.actor:
            rule, why = _hindrance(raid, group, action) or (rule, why)
    raise IllegalAnswer(rule, why)


def _hindrance(raid: Raid, group: Group, action: str) -> tuple[str, str] | None:
    """The rule that stops one of the side's own groups from acting, and how."""
    if group.place in ("escaped", "eliminated"):
        return "CR-B1", f"{group.does('take')} no further part"
    if not raid.is_awake(group):
        if isinstance(group, Sentry):
            return "CR-9", f"{group.name} keeps his post until he detects someone"
        return "CR-6", f"{group.does('sleep')} until the village wakes"
    if action == "move" and not group.group_pace():
        return "CR-B4", f"{group.does('stand')} still, at a speed of 0"
    if group.acted:
        return "CR-B1", f"{group.does('get')} only one action in a phase"
    if group.hut and action == "shoot":
        return "CR-25", "nobody shoots from a hut"
    return None
