"""What one browser tab, or one notebook cell, has on show, and its replies to the player."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import RLock

import numpy as np

from hueandcry.model import EVERYONE, InputError, Json

from ..player.reel import Reel
from ..player.widget import Player
from .runs import Run
from .trouble import explain, temporary_folder
from .working import Stopped, working

_MOST_FRAMES = 200
_MOST_UPLOAD = 4 * 2**30

Request = Mapping[str, Json]


class Session:
    """A run, and perhaps a fork beside it. It lasts while one player after another shows it.

    It has no thread: games move on only when the player asks for news. While a person is seated,
    every reply is made for their side, whichever viewer the browser names. `shown` counts the
    times that other runs have gone on show, and it is `touched` once a person has done anything.
    """

    next_game: Callable[[], None] | None = None
    """Shows another game once this one has ended, where that makes sense."""

    def __init__(self) -> None:
        self.runs: dict[int, Run] = {}
        self.player: Player | None = None
        self.viewer, self.turn, self.shown, self.touched = EVERYONE, 0, 0, False
        self.colour_by: str | None = None
        self._numbers = count()
        self._at, self._play, self._notice = 0.0, True, ""
        self._asked = False
        self._opened_as: str | None = None
        self._upload: TemporaryDirectory[str] | None = None
        self._lock = RLock()
        self._redraw: Callable[[], object] = lambda: None

    def connect(self, redraw: Callable[[], object] = lambda: None, **traits: Json) -> Player:
        """A new player, which takes the place of any other. `redraw` follows whatever it asks."""

        def reply(request: Request) -> Json:
            if self.player is player:
                return self._reply(request)
            redraw()
            return {"stale": True, "error": "This game has moved to another tab."}

        self.player = player = Player(reply, **traits)
        self._redraw, self._asked = redraw, False
        for run in self.runs.values():
            if run.seat:  # a new player holds no key and knows of no goal
                run.seat.let_go()
        return player

    @property
    def run(self) -> Run:
        """The original, as against its fork."""
        if not self.runs:
            raise InputError("there is no game on show.")
        return next(iter(self.runs.values()))

    @property
    def seated(self) -> str | None:
        """The side that a person is playing."""
        return next((run.seat.side for run in self.runs.values() if run.seat), None)

    def tell(self, what: str, body: bytes = b"", **more: Json) -> None:
        """Send the player, if there is one, something that it did not ask for."""
        if player := self.player:
            player.tell(what, body, **more)

    @contextmanager
    def busy(self) -> Iterator[None]:
        """Have the session to oneself, for work that can be watched and stopped."""
        redraw = self._redraw  # the page that asked, which may have gone by the end
        try:
            with self._lock, working(self.tell):
                yield
        finally:
            redraw()

    def show(self, *runs: Run, at: float = 0, play: bool = True, notice: str = "") -> None:
        """Put a run, and perhaps its fork, in the place of what is on show, from `at` seconds."""
        numbers = {run: number for number, run in self.runs.items()}
        self.runs = {numbers.pop(it) if it in numbers else next(self._numbers): it for it in runs}
        for run in numbers:
            run.close()
        self._at, self._play, self._notice, self._opened_as = at, play, notice, None
        self.shown += 1
        if self._asked:
            self.tell("reopen", shown=self.shown)

    def close(self) -> None:
        """Release every run and temporary file."""
        with self._lock:
            for run in self.runs.values():
                run.close()
            self.runs = {}
            if self._upload:
                self._upload.cleanup()

    def begin(self) -> None:
        """Called when the player opens and finds nothing on show."""

    def open_file(self, path: Path, folder: TemporaryDirectory[str]) -> None:
        """Show a file from the browser. Its `folder` goes once nothing refers to it."""
        self.show(Run(path, folder))

    def _reply(self, request: Request) -> Json:
        try:
            with self.busy():
                if "run" in request and request["run"] not in self.runs:
                    return {"stale": True}
                return getattr(self, f"_on_{request['ask']}")(request) or {}
        except (Exception, Stopped) as error:
            return {"error": explain(error)}
        finally:
            self._asked = True

    def _reel(self, request: Request) -> Reel:
        """A player that was opened from a seat keeps that side's view and clock until reopened."""
        run, side = self.runs[request["run"]], self.seated or self._opened_as
        if side and run.game:
            return run.reel(side, run.game.spec.rules.secret_clock)
        return run.reel(request["viewer"])

    def _on_open(self, request: Request) -> Json:
        """With a `time`, the player keeps its place and only wants another viewer."""
        if not self.runs:
            self.begin()
        viewers = [EVERYONE, *self.run.recording.header["legend"]["sides"]]
        # A page that comes back keeps its viewer, so that a reload gives no secret away.
        wanted = request["viewer"] if self._asked or self.viewer == EVERYONE else self.viewer
        self.viewer = self.seated or (wanted if wanted in viewers else EVERYONE)
        asked = [{"run": number, "viewer": self.viewer} for number in self.runs]
        at = self._at
        if "time" in request:
            at = self._reel(asked[0]).clock.stored_time(request["time"])
        self._opened_as = self.seated
        reels = [self._reel(each) for each in asked]
        reels[0].clock.catch_up()
        notice, self._notice = self._notice, ""
        return {
            "viewer": self.viewer,
            "viewers": viewers,
            "runs": [
                reel.opening() | {"run": number, "label": run.label}
                for reel, (number, run) in zip(reels, self.runs.items(), strict=True)
            ],
            "seat": self.seated,
            "hasNext": bool(self.next_game and self.run.game),
            "at": reels[0].clock.shown_time(at),
            "play": self._play,
            "shown": self.shown,
            "touched": self.touched,
            "notice": notice,
        }

    def _on_place(self, request: Request) -> Json:
        """Where the playhead is, for the next player. The reply makes up for a lost "reopen"."""
        self.touched |= bool(request["touched"])
        if request["shown"] == self.shown and self.runs:
            reel = self._reel({"run": next(iter(self.runs)), "viewer": self.viewer})
            self._at = reel.clock.stored_time(float(request["time"]))
            self._play = bool(request["playing"])
        return {"shown": self.shown}

    def _on_news(self, request: Request) -> Json:
        run, reel = self.runs[request["run"]], self._reel(request)
        misfits = run.misfits
        busy = run.advance(reel.clock.stored_time(float(request["until"])))
        if run.misfits != misfits:
            self.tell("news", text=" ".join(run.misfits))
        return reel.news(request["have"]) | {
            "going": run.going,
            "busy": busy,
            "trouble": run.trouble,
            "seat": self.seated,
            "question": run.seat and run.seat.question(reel),
            "steering": run.seat and run.seat.steerable,
        }

    def _on_frames(self, request: Request) -> Json:
        return self._reel(request).frames(map(int, request["indices"][:_MOST_FRAMES]))

    def _on_terrain(self, request: Request) -> Json:
        return self._reel(request).terrain(request["number"])

    def _on_turn(self, request: Request) -> None:
        self.turn, self.colour_by = int(request["turn"]), request.get("colourBy")

    def _on_answer(self, request: Request) -> None:
        run = self.runs[request["run"]]
        if run.seat is None:
            raise InputError("nobody is seated.")
        if request.get("leave") == "game":
            run.seat = None
        else:
            run.seat.reply(request, self._reel(request))

    def _on_steer(self, request: Request) -> None:
        goal, origin = request["goal"], self._reel(request).origin
        if seat := self.runs[request["run"]].seat:
            seat.steer(request["row"], None if goal is None else origin + np.array(goal, float))

    def _on_next(self, request: Request) -> None:
        if self.next_game:
            self.next_game()

    def _on_upload(self, request: Request) -> None:
        """A piece of a file. Its name loses whatever could make it a path."""
        if request["first"] or self._upload is None:
            self._upload = temporary_folder()
        folder = self._upload
        name = re.sub(r'[\x00-\x1f/\\:*?"<>|]', "_", request["name"])[-60:].strip(". ") or "file"
        path = Path(folder.name) / name
        with path.open("ab") as file:
            if file.tell() + len(request["body"]) > _MOST_UPLOAD:
                raise InputError(f"{name} is too large to send; open it with `hueandcry serve`.")
            file.write(request["body"])
        if request["last"]:
            self._upload = None
            self.open_file(path, folder)
