"""The reckoning: the end of each game (SM-B8), the series (SM-18), and the metrics."""

from collections import Counter
from collections.abc import Iterable, Iterator

from hueandcry.agents import Fighter
from hueandcry.model import Json, leader

from .state import GONE, Brawl

_RIVAL = {"red": "blue", "blue": "red"}
_FATES = ("down", "caged", "carried", "sold")
_COUNTED = {
    "hunts": "SM-3",
    "captures_by_contact": "SM-5",
    "captures_by_rage": "SM-6",
    "caged": "SM-10",
    "sold": "SM-12",
    "rescues_by_panic": "SM-13",
    "rescues_by_forced_panic": "SM-14",
    "rescues_from_cage": "SM-15",
}
"""The metrics that count a rule's turning points."""


def end_turn(brawl: Brawl) -> None:
    """SM-B8: stop after the last turn, or when a gang has nobody who could yet act."""
    brawl.turns_held += sum(f.state in ("carried", "caged") for f in brawl.playing)
    standing = {f.gang for f in brawl.playing if f.in_play or f.state == "carried"}
    if brawl.turns_left == 0 or len(standing) < 2:
        _end_game(brawl)


def _end_game(brawl: Brawl) -> None:
    game, points = brawl.game, _points_in_this_game(brawl)
    game.log("SM-B8", f"The game is over: {_verdict(points)}.", moment="Game over")
    if winner := leader(points):
        brawl.record[winner, "games_won"] += 1
    brawl.points, brawl.record = count_scores(brawl), brawl.record + _fates(brawl)
    brawl.playing, brawl.between_games = [], True
    gangs_left = {fighter.gang for fighter in brawl.fighters if fighter.state not in GONE}
    if brawl.number >= game.settings.games or len(gangs_left) < 2:
        if game.settings.games > 1:
            text = f"The campaign is over: {_verdict(brawl.points)}."
            game.log("SM-18", text, moment="Campaign over")
        game.end(leader(brawl.points))


def _points_in_this_game(brawl: Brawl) -> dict[str, float]:
    points = dict.fromkeys(_RIVAL, 0.0)
    for side, _, worth in awards(brawl, brawl.playing):
        points[side] += worth
    return points


def awards(brawl: Brawl, fighters: Iterable[Fighter]) -> Iterator[tuple[str, Fighter, float]]:
    """Each gang that scores for one of these fighters as he now is, with him and the points."""
    each = brawl.game.settings.points
    value = {"down": each.down, "carried": each.held, "caged": each.held, "sold": each.sold}
    for fighter in fighters:
        if worth := value.get(fighter.state, 0.0) * fighter.worth:
            yield _RIVAL[fighter.gang], fighter, worth


def _fates(brawl: Brawl) -> Counter[tuple[str, str]]:
    return Counter((fighter.gang, fighter.state) for fighter in brawl.playing)


def count_scores(brawl: Brawl) -> dict[str, float]:
    """The points of the finished games, and of this one as it stands."""
    points = _points_in_this_game(brawl)
    return {side: round(brawl.points[side] + points[side], 6) for side in points}


def count_metrics(brawl: Brawl) -> dict[str, Json]:
    """Totals over all games. A gang's fates are those that its fighters ended a game in."""
    events, record = brawl.game.events, brawl.record + _fates(brawl)
    moments = Counter(event.rule for event in events if event.moment)
    captures = [event.data for event in events if event.rule == "SM-7"]
    metrics: dict[str, Json] = {name: moments[rule] for name, rule in _COUNTED.items()}
    metrics["recaptures"] = sum(capture.get("again", 0) for capture in captures)
    metrics["denarii_lost"] = sum(capture.get("denarii", 0) for capture in captures)
    metrics["turns_held"], metrics["games"] = brawl.turns_held, brawl.number
    for side in _RIVAL:
        metrics |= {f"{side}_{key}": record[side, key] for key in ("games_won", *_FATES)}
        sold = [f.name for f in brawl.fighters if f.gang == side and f.state == "sold"]
        metrics[f"{side}_lost"] = ", ".join(sold) or "nobody"
    return metrics


def _verdict(points: dict[str, float]) -> str:
    outcome = f"{winner} wins" if (winner := leader(points)) else "a draw"
    return f"red {points['red']:g}, blue {points['blue']:g}, {outcome}"
