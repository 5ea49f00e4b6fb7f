"""The runs that a player shows: stored ones, and games recorded a little ahead of the playhead."""

import logging
import sqlite3
import time
from collections.abc import Callable, Mapping
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from hueandcry.model import Game, InputError, Recorder, Recording, blame
from hueandcry.scenarios import replay

from ..player.clocks import OwnClock
from ..player.reel import Reel
from .seat import Seat

_STINT = 0.08
"""The seconds of work after which the browser gets its answer, so that it is never kept long."""
_FEW_FIGURES = 500
_FAR_AHEAD = 1800.0
"""A game of few figures is played this many seconds ahead, so its timeline is whole at once."""


def explain(error: Exception) -> str:
    """What to tell the user of an error. One that is not theirs is also logged in full."""
    if message := blame(error):
        return message
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, OSError | sqlite3.OperationalError):
        return f"cannot write the page's temporary files: {getattr(error, 'strerror', error)}."
    logging.getLogger(__name__).error("The dashboard met an error.", exc_info=error)
    return f"{type(error).__name__}: {error}"


class Run:
    """A finished recording on show. Closing the run removes `folder`, if there is one."""

    game: Game | None = None
    seat: Seat | None = None
    label = trouble = ""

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
    def going(self) -> bool:
        """Whether more frames may come."""
        return False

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

    def fork(self, turns: int, **classes: Mapping[str, str]) -> "LiveRun":
        """A new game that stands where this run stood after `turns` turns.

        Only a game that the page itself began may load the code that its recording names. Any
        other gets the `policies` and `agents` that are given.
        """
        own = self.game is not None
        given = {} if own else classes
        return LiveRun(lambda record: replay(self.recording, turns, record, own_code=own, **given))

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


class LiveRun(Run):
    """A game being recorded. `begin` makes the game and passes it to the function it is given."""

    game: Game

    def __init__(self, begin: Callable[[Callable[[Game], None]], object]) -> None:
        self._begin = begin
        folder = TemporaryDirectory(prefix="hueandcry-", ignore_cleanup_errors=True)
        super().__init__(Path(folder.name) / "live.hue", folder)

    def _open(self) -> Recording:
        self._begin(self._record)
        return Recording(self._recorder.connection)

    def _record(self, game: Game) -> None:
        self.game, self._recorder = game, Recorder(game, self.path, midway=True)
        if game.digest or not game.between_turns:
            game.show(0.0)

    @property
    def going(self) -> bool:
        return self.game.running and not self.trouble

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
    def _can_play(self) -> bool:
        return self.going and not (self.seat and self.seat.waiting)

    def _play_while(self, wanted: Callable[[], bool]) -> None:
        try:
            while self._can_play and wanted():
                if self.game.between_turns:
                    self.game.begin_turn()
                else:
                    self.game.submit(self.seat.standing_answer() if self.seat else None)
            if self.going and self.seat and self.seat.waiting:
                self.seat.lay_out()
        except Exception as error:
            self.trouble = f"The game stopped in turn {self.game.turn}: {explain(error)}"
        if not self.going:
            self.seat = None

    def close(self) -> None:
        self._recorder.close()
        super().close()
