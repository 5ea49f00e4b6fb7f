"""The runs that a player shows: stored ones, and games recorded a little ahead of the playhead."""

import sqlite3
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from hueandcry.model import Game, InputError, Recorder, Recording, Watcher
from hueandcry.scenarios import Description, Script, replay, scenario_of

from ..player.clocks import OwnClock
from ..player.reel import Reel
from .seat import Seat
from .trouble import explain, temporary_folder
from .working import Stopped, progress

_STINT = 0.08
"""The seconds of work after which the browser gets its answer, so that it is never kept long."""
_FEW_FIGURES = 500
_FAR_AHEAD = 1800.0
"""A game of few figures is played this many seconds ahead, so its timeline is whole at once."""
_BYTES_A_RUN, _BYTES_A_FIGURE, _BYTES_AN_EVENT = 8 * 2**20, 3000, 2000
"""Rounded up from what the built-in scenarios add to the process's resident memory."""


class Run:
    """A finished recording on show. Closing the run removes `folder`, if there is one.

    It is `saved` if the user has it as a file, and `set_up` if they have changed its settings.
    """

    game: Game | None = None
    seat: Seat | None = None
    label = trouble = ""
    saved, set_up = True, False
    _description: Description | None = None

    def __init__(self, path: Path, folder: TemporaryDirectory[str] | None = None) -> None:
        self.path, self._folder = path, folder
        self.recording = self._open()
        self._reels: dict[tuple[str, bool], Reel] = {}

    def _open(self) -> Recording:
        recording = Recording(self.path)
        if not len(recording):
            recording.close()
            raise InputError(f"{self.path.name} ends before its first whole turn.")
        return recording

    @property
    def description(self) -> Description | None:
        """What it is a game of. There is none for a rulebook that is not installed."""
        return self._description

    def describe(self, trusted: Description | None) -> None:
        """Read the description from the recording, with no code but that of `trusted`."""
        try:
            scenario_of(self.recording)
        except InputError:
            return
        self._description = Description.of(self.recording, trusted)

    @property
    def going(self) -> bool:
        """Whether more frames may come."""
        return False

    @property
    def misfits(self) -> list[str]:
        """Where a person's earlier answers could not be given again."""
        return []

    @property
    def size(self) -> int:
        """About how many bytes of memory and temporary files it holds."""
        size = _BYTES_A_RUN + (self.path.stat().st_size if self._folder else 0)
        if game := self.game:
            size += _BYTES_A_FIGURE * len(game.figures) + _BYTES_AN_EVENT * len(game.events)
        return size

    @property
    def last_turn(self) -> int:
        """The latest turn at whose start the run can be forked."""
        whole = max((end.turn for end in self.recording.turns()), default=0)
        return whole if self.recording.header.get("result") else whole + 1

    def reel(self, viewer: str, own_clock: bool = False) -> Reel:
        """The run as `viewer` may see it, perhaps with the time of hidden moves cut out."""
        if (viewer, own_clock) not in self._reels:
            clock = OwnClock(self.recording, viewer) if own_clock else None
            self._reels[viewer, own_clock] = Reel(self.recording, viewer, clock)
        return self._reels[viewer, own_clock]

    def advance(self, until: float) -> bool:
        """Work towards `until` seconds for a moment. Returns whether there is more to do."""
        return False

    def fork(self, turn: int, description: Description) -> "LiveRun":
        """A game that is this one up to the start of `turn`, and goes on as described."""
        lineups = (description.policies, *(it.policies for it in description.changes))
        own = {side: name for it in lineups for side, name in it.items() if ":" in name}

        def begin(record: Callable[[Game], None]) -> None:
            def prepare(game: Game) -> None:
                record(game)
                game.watch(_Progress(game, turn))

            game = replay(
                self.recording, turn - 1, prepare, policies=own, agents=description.agents
            )
            game.watched.pop()

        return LiveRun(begin, description)

    def copy_to(self, path: Path) -> None:
        """Write the recording as it stands to a file that the run will not touch again."""
        source = sqlite3.connect(f"{self.path.resolve().as_uri()}?mode=ro", uri=True)
        with closing(source), closing(sqlite3.connect(path)) as copy:
            # This raises at a lock, where a backup would wait for ever.
            source.execute("PRAGMA schema_version")
            source.backup(copy)

    def close(self) -> None:
        """Release the recording."""
        self.recording.close()
        if self._folder:
            self._folder.cleanup()


class _Progress(Watcher):
    def __init__(self, game: Game, turns: int) -> None:
        self._game, self._turns = game, turns

    def on_turn_end(self) -> None:
        progress((self._game.turn + 1) / self._turns)


class LiveRun(Run):
    """A game being recorded. `begin` makes the game and passes it to the function it is given."""

    game: Game
    saved = False

    def __init__(
        self,
        begin: Callable[[Callable[[Game], None]], object],
        description: Description | None = None,
    ) -> None:
        self._begin, self._description = begin, description
        self._error: BaseException | None = None
        folder = temporary_folder()
        super().__init__(Path(folder.name) / "live.hue", folder)

    @property
    def description(self) -> Description | None:
        return self._description and replace(self._description, answers=self.script.answers)

    def _open(self) -> Recording:
        self._begin(self._record)
        self._begin = lambda _: None  # or a fork would hold on to its parent
        return Recording(self._recorder.connection)

    def _record(self, game: Game) -> None:
        self.game, self._recorder = game, Recorder(game, self.path, midway=True)
        told = self._description
        self.script = Script(game, told.changes, told.answers) if told else Script(game, (), {})
        if game.digest or not game.between_turns:
            game.show(0.0)

    @property
    def going(self) -> bool:
        return self.game.running and not self.trouble

    @property
    def misfits(self) -> list[str]:
        return [
            f"From turn {turn} your earlier answers for {side} no longer fit, and are not given."
            for side, turn in self.script.misfits.items()
        ]

    def lay_table(self) -> None:
        """Play the set-up, as far as it needs no person, and raise whatever stops that."""
        self._play_while(lambda: not self.game.digest)
        if self._error:
            raise self._error

    def advance(self, until: float) -> bool:
        def behind() -> bool:
            steered = self.seat is not None and self.seat.steerable is not None
            quick = len(self.game.figures) <= _FEW_FIGURES and not steered
            return self.game.clock <= until + _FAR_AHEAD * quick

        stop = time.monotonic() + _STINT
        self._play_while(lambda: behind() and time.monotonic() < stop)
        return self._can_play and behind()

    def copy_to(self, path: Path) -> None:
        self._play_while(lambda: not self.game.between_turns)
        super().copy_to(path)

    @property
    def _waiting(self) -> Seat | None:
        """The seat, if the game cannot go on without the person in it."""
        seat = self.seat
        return seat if seat and seat.waiting and not self.script.owes(seat.side) else None

    @property
    def _can_play(self) -> bool:
        return self.going and not self._waiting

    def _play_while(self, wanted: Callable[[], bool]) -> None:
        try:
            while self._can_play and wanted():
                seat = None if self.game.between_turns else self.seat
                self.script.move_on(seat.standing_answer() if seat else None)
            if self.going and self._waiting:
                self._waiting.lay_out()
        except (Exception, Stopped) as error:
            self._error = error
            self.trouble = f"The game stopped in turn {self.game.turn}: {explain(error)}"
        if not self.going:
            self.seat = None

    def close(self) -> None:
        self._recorder.close()
        super().close()
