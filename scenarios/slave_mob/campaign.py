"""The reckoning: the end of each game (SM-B8), the series (SM-18), and the metrics."""

from collections import Counter

from hueandcry.agents import Fighter
from hueandcry.model import Game, Json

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


class Campaign:
    """A series of games, by default of one. The Game's turns run on from each into the next."""

    def __init__(self, game: Game, fighters: list[Fighter]) -> None:
        self.game = game
        self.number, self.between_games = 1, False
        self._rosters = fighters
        self._playing = fighters
        self._turns_before = self._turns_held = 0
        self._points = dict.fromkeys(_RIVAL, 0.0)
        self._record: Counter[tuple[str, str]] = Counter()

    @property
    def turns_left(self) -> int:
        """The turns of this game that follow the present one."""
        turns: int = self.game.settings.turns
        return max(self._turns_before + turns - self.game.turn, 0)

    def begin_game(self) -> None:
        """SM-18: go on to the next game, without those who were sold."""
        self.number, self.between_games = self.number + 1, False
        self._turns_before = self.game.turn - 1
        self._playing = [fighter for fighter in self._rosters if fighter.state != "sold"]
        gone = ", ".join(fighter.name for fighter in self._rosters if fighter.state == "sold")
        text = f"Game {self.number} of the campaign begins{f', without {gone}' if gone else ''}."
        self.game.log("SM-18", text, moment=f"Game {self.number}")

    def end_turn(self) -> None:
        """SM-B8: stop after the last turn, or when a gang has nobody who could yet act."""
        self._turns_held += sum(f.state in ("carried", "caged") for f in self._playing)
        standing = {f.gang for f in self._playing if f.in_play or f.state == "carried"}
        if self.turns_left == 0 or len(standing) < 2:
            self._end_game()

    def _end_game(self) -> None:
        game, points = self.game, self._points_in_this_game()
        game.log("SM-B8", f"The game is over: {_verdict(points)}.", moment="Game over")
        if winner := _leader(points):
            self._record[winner, "games_won"] += 1
        self._points, self._record = self.scores(), self._record + self._fates()
        self._playing, self.between_games = [], True
        gangs_left = {fighter.gang for fighter in self._rosters if fighter.state != "sold"}
        if self.number >= game.settings.games or len(gangs_left) < 2:
            if game.settings.games > 1:
                text = f"The campaign is over: {_verdict(self._points)}."
                game.log("SM-18", text, moment="Campaign over")
            game.end(_leader(self._points))

    def _points_in_this_game(self) -> dict[str, float]:
        each = self.game.settings.points
        value = {"down": each.down, "carried": each.held, "caged": each.held, "sold": each.sold}
        points = dict.fromkeys(_RIVAL, 0.0)
        for fighter in self._playing:
            points[_RIVAL[fighter.gang]] += value.get(fighter.state, 0.0) * fighter.worth
        return points

    def _fates(self) -> Counter[tuple[str, str]]:
        return Counter((fighter.gang, fighter.state) for fighter in self._playing)

    def scores(self) -> dict[str, float]:
        """The points of the finished games, and of this one as it stands."""
        points = self._points_in_this_game()
        return {side: round(self._points[side] + points[side], 6) for side in points}

    def metrics(self) -> dict[str, Json]:
        """Totals over all games. A gang's fates are those that its fighters ended a game in."""
        events, record = self.game.events, self._record + self._fates()
        moments = Counter(event.rule for event in events if event.moment)
        captures = [event.data for event in events if event.rule == "SM-7"]
        metrics: dict[str, Json] = {name: moments[rule] for name, rule in _COUNTED.items()}
        metrics["recaptures"] = sum(capture.get("again", 0) for capture in captures)
        metrics["denarii_lost"] = sum(capture.get("denarii", 0) for capture in captures)
        metrics["turns_held"], metrics["games"] = self._turns_held, self.number
        for side in _RIVAL:
            metrics |= {f"{side}_{key}": record[side, key] for key in ("games_won", *_FATES)}
            sold = [f.name for f in self._rosters if f.gang == side and f.state == "sold"]
            metrics[f"{side}_lost"] = ", ".join(sold) or "nobody"
        return metrics


def _leader(points: dict[str, float]) -> str | None:
    lead = round(points["red"] - points["blue"], 6)
    return "red" if lead > 0 else "blue" if lead < 0 else None


def _verdict(points: dict[str, float]) -> str:
    outcome = f"{winner} wins" if (winner := _leader(points)) else "a draw"
    return f"red {points['red']:g}, blue {points['blue']:g}, {outcome}"
