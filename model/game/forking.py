"""Copies of a game. A generator cannot be copied, so a turn in progress is played again."""

import zlib
from copy import deepcopy
from typing import TYPE_CHECKING, Any

from ..basics.errors import InputError
from ..figures.columns import Figures
from .decisions import Answer

if TYPE_CHECKING:
    from .game import Game

_MESA_ATTRIBUTES = {"model", "unique_id", "pos", "rng"}
_CARRIED = (
    *("turn", "steps", "time", "clock", "digest", "winner", "running", "measures"),
    *("_hashed", "_is_set_up", "_ending"),
)
"""What a new game has too, and a fork must be given."""
_SHARED = {"terrain", "figures", "space"}
_STREAMS = ("rng", "set_up_rng", "crowd_rng")


def between_turns(game: "Game") -> "Game":
    """A copy of a game that has no turn in progress."""
    twin = type(game).__new__(type(game))
    twin._open(game.spec, game.seed)
    twin.terrain, twin.settings = game.terrain, game.settings
    twin.figures = Figures(twin, game.figures.kinds, game.figures.states, game.figures.classes)
    twin.space = twin.figures.space
    twin.parameters = game.parameters
    game.figures.copy_to(twin.figures)
    twin.random.setstate(game.random.getstate())
    twin.rng.bit_generator.state = game.rng.bit_generator.state
    twin.events = list(game.events)
    twin._known = {side: list(events) for side, events in game._known.items()}
    _copy_attributes(
        game, twin, [*_CARRIED, *sorted(vars(game).keys() - game._opened - _SHARED)], {}
    )
    return twin


def _copy_attributes(game: "Game", twin: "Game", names: list[str], memo: dict[int, Any]) -> None:
    """Deep-copy some of the game's attributes and all of its agents', sharing what they share."""
    pairs = list(zip(game.figures.agents, twin.figures.agents, strict=True))
    memo |= {id(old): new for old, new in pairs} | {id(game): twin}
    for name in ("figures", "space", "settings", "random", "rng", "agents"):
        memo[id(getattr(game, name))] = getattr(twin, name)
    for name in names:
        setattr(twin, name, deepcopy(getattr(game, name), memo))
    twin.figures.hearing = deepcopy(game.figures.hearing, memo)
    for old, new in pairs:
        own = vars(old)
        for name in own.keys() - _MESA_ATTRIBUTES:
            vars(new)[name] = deepcopy(own[name], memo)
        if "rng" in own:
            vars(new).pop("rng", None)
            if hasattr(own["rng"], "bit_generator") and id(own["rng"]) not in memo:
                vars(new)["_rng_state"] = own["rng"].bit_generator.state  # far quicker
            else:
                vars(new)["rng"] = deepcopy(own["rng"], memo)


class Journal:
    """A turn so far: the game as it began, each answer, and what was done from outside between
    them to the dice, the random streams and the figures' columns."""

    def __init__(self, start: "Game") -> None:
        self._start = start
        self._entries: list[tuple[_Meddling, Answer]] = []
        self._paused = 0

    def pause(self, game: "Game") -> None:
        """The game now waits for an answer."""
        self._paused = _checksum(game)

    def answer(self, game: "Game", answer: Answer) -> None:
        """The game is about to be given an answer."""
        self._entries.append((_Meddling(game, self._paused), deepcopy(answer)))

    def replay(self, game: "Game") -> "Game":
        """A copy of `game`, whose journal this is."""
        twin = between_turns(self._start)
        twin._journal, twin.ask_everything = Journal(self._start), set(game.sides)
        try:
            twin.begin_turn()
            for meddling, answer in self._entries:
                meddling.repeat(twin)
                twin.submit(answer)
            told = [[event.text for event in it.events[game._hashed :]] for it in (game, twin)]
            same = _checksum(twin) == self._paused and told[0] == told[1]
        except InputError:
            same = False
        if not same or twin.between_turns:
            raise InputError(
                "this turn cannot be forked: it does not play out the same way twice. An agent's "
                "attribute was changed earlier in it, or its code draws chance from outside the "
                "game. Fork between turns."
            )
        _Meddling(game, self._paused).repeat(twin)
        held = {"dice", "motion", "rulebook", *_STREAMS, *_SHARED}
        memo = {id(getattr(game, name)): getattr(twin, name) for name in held}
        _copy_attributes(
            game, twin, ["measures", *sorted(vars(game).keys() - game._opened - held)], memo
        )
        return twin


class _Meddling:
    """What a script may have changed while a game waited."""

    def __init__(self, game: "Game", paused: int) -> None:
        self._dice, self._random = game.dice.state(), game.random.getstate()
        self._streams = [getattr(game, name).bit_generator.state for name in _STREAMS]
        self._columns = None if _checksum(game) == paused else game.figures.snapshot()

    def repeat(self, game: "Game") -> None:
        game.dice.restore(self._dice)
        game.random.setstate(self._random)
        for name, state in zip(_STREAMS, self._streams, strict=True):
            getattr(game, name).bit_generator.state = state
        if self._columns:
            game.figures.restore(self._columns)


def _checksum(game: "Game") -> int:
    figures, crc = game.figures, 0
    for column in (figures.xy, *figures.variables.columns.values()):
        crc = zlib.crc32(column.data, crc)
    for name in figures.COLUMNS:
        crc = zlib.crc32(getattr(figures, name).data, crc)
    return crc
