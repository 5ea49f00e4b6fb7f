"""Seizing a man, the struggle to free him, and his sale (F-4 to F-6)."""

from typing import Any

import shapely

from hueandcry.model import Figure, Floats, Mark

from ..live import nothing_between, touch
from .settings import GANG, SLAVERS
from .square import AT_THE_MARKET
from .state import ForumState

_CATCH_UP = 1.5  # times his captor's pace at which a captive is dragged after him


def lay_hands(forum: ForumState, before: Floats, start: float, end: float) -> None:
    """Play the grabs made while the figures went from `before` to where they are, in order."""
    figures, due = forum.game.figures, []
    for slaver in _standing(forum.slavers):
        sent_for = [slaver.goal.unique_id] if isinstance(slaver.goal, Figure) else []
        for row in {*slaver.prey(), *sent_for}:
            if (share := touch(slaver, figures[row], slaver.reach, before)) is not None:
                due.append((share, slaver.unique_id, row))
    for _, row, who in sorted(due):
        slaver, man = figures[row], figures[who]
        if not slaver.captive and man.kind == "fighter" and man.wounded and man.state == "active":
            _seize(forum, slaver, man)
    for slaver in forum.haulers():
        if (man := slaver.captive).unique_id not in forum.struggles:
            reaching = (
                it for it in _friends(forum) if touch(it, man, it.reach, before) is not None
            )
            if friend := next((it for it in reaching if _means_to_free(forum, it, man)), None):
                text = f"Fighter {friend.unique_id} tries to pull fighter {man.unique_id} free."
                forum.game.log("F-5", text, friend.unique_id, man.unique_id)
                forum.struggles[man.unique_id] = end + forum.settings.struggle_seconds


def drag(forum: ForumState, slaver: Any) -> None:
    """For this turn a captive's goal and speed are not his own."""
    man = slaver.captive
    forum.dragged.append((man, man.goal, man.speed))
    man.goal, man.speed = slaver, _CATCH_UP * slaver.haul
    forum.send([man.unique_id], man.speed)


def settle(forum: ForumState) -> None:
    """As a turn ends, the fallen get up, struggles are decided and captives are sold."""
    game, now = forum.game, forum.game.clock + 1e-6
    while forum.dragged:
        man, goal, speed = forum.dragged.pop()
        man.goal, man.speed = goal, speed
    for row in [row for row, until in forum.down.items() if until <= now]:
        del forum.down[row]
        if game.figures[row].state == "down":
            game.figures[row].state = "active"
    for slaver in forum.haulers():
        man = slaver.captive
        if man.unique_id in forum.struggles:
            if forum.struggles[man.unique_id] <= now:
                _decide(forum, slaver)
        elif shapely.dwithin(forum.market, shapely.Point(man.xy), AT_THE_MARKET):
            marks = [Mark("ripple", man.xy, radius=6, tone=SLAVERS)]
            text = f"Slaver {slaver.unique_id} sells fighter {man.unique_id} at the market."
            game.log("F-6", text, slaver.unique_id, man.unique_id, moment="Sold", marks=marks)
            forum.tally["sold"] += 1
            forum.let_go(slaver, "sold")


def _at_grips(forum: ForumState, slaver: Any) -> tuple[list[Any], list[Any]]:
    """The slavers and the friends who are at grips over one slaver's captive."""
    man, reach = slaver.captive, forum.settings.struggle_range

    def near(people: list[Any]) -> list[Any]:
        close = (it for it in people if it.distance_to(man) <= reach)
        return [it for it in close if nothing_between(forum.game, it.xy, man.xy)]

    guards = [it for it in _standing(forum.slavers) if not it.captive]
    return [slaver, *near(guards)], near(_friends(forum))


def _standing(people: list[Any]) -> list[Any]:
    return [it for it in people if it.state == "active"]


def _friends(forum: ForumState) -> list[Any]:
    return [it for it in _standing(forum.fighters) if not it.wounded]


def _seize(forum: ForumState, slaver: Any, man: Any) -> None:
    marks = [Mark("ripple", man.xy, radius=6, tone=SLAVERS)]
    text = f"Slaver {slaver.unique_id} seizes fighter {man.unique_id}, who is wounded."
    forum.game.log("F-4", text, slaver.unique_id, man.unique_id, moment="Captured", marks=marks)
    forum.tally["captured"] += 1
    forum.taken.add(man.unique_id)
    slaver.captive, man.state = man, "captive"
    forum.send([slaver.unique_id, man.unique_id], 0.0, [slaver.xy, man.xy])


def _means_to_free(forum: ForumState, friend: Any, man: Any) -> bool:
    """Whether he has seen the captive or been sent to him, and is not at grips over another."""
    if friend.goal is not man and all(it.who != man.unique_id for it in friend.in_sight("captive")):
        return False
    beset = (it for it in forum.haulers() if it.captive.unique_id in forum.struggles)
    return all(friend not in _at_grips(forum, slaver)[1] for slaver in beset)


def _decide(forum: ForumState, slaver: Any) -> None:
    """Each side's chance is its share of the strength, and the losers go down."""
    game, man, (slavers, friends) = forum.game, slaver.captive, _at_grips(forum, slaver)
    theirs, ours = (sum(it.strength for it in side) for side in (slavers, friends))
    chance, row = ours / (ours + theirs), man.unique_id
    odds = f"{len(friends)} against {len(slavers)}, with a chance of {chance:.0%}"
    del forum.struggles[row]
    if freed := man.rng.random() < chance:
        marks = [Mark("ripple", man.xy, radius=6, tone=GANG)]
        text = f"His friends free fighter {row}: {odds}."
        game.log("F-5", text, friends[0].unique_id, row, moment="Rescued", marks=marks)
        forum.tally["rescued"] += 1
        forum.let_go(slaver)
    else:
        game.log("F-5", f"His friends fail to free fighter {row}: {odds}.", slaver.unique_id, row)
    for loser in slavers if freed else friends:
        loser.state, forum.down[loser.unique_id] = "down", game.clock + loser.daze
