"""What one browser tab, or one notebook cell, has on show, and its replies to the player."""

import re
from collections.abc import Callable, Mapping
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from hueandcry.model import EVERYONE, InputError, Json, match_name

from ..player.reel import Reel
from ..player.widget import Player
from .runs import Run, explain
from .seat import Seat

_MOST_FRAMES = 200
_MOST_UPLOAD = 4 * 2**30

Request = Mapping[str, Json]


class Session:
    """A run, and perhaps a fork beside it.

    It has no thread: games move on only when the player asks for news. While a person is seated,
    every reply is made for their side, whichever viewer the browser names.
    """

    next_game: Callable[[], None] | None = None
    """Shows another game once this one has ended, where that makes sense."""

    def __init__(self, embedded: bool = False) -> None:
        self.runs: dict[int, Run] = {}
        self.player = Player(self._reply, embedded)
        self.viewer, self.turn = EVERYONE, 0
        self.colour_by: str | None = None
        self._numbers = count()
        self._cue: dict[str, Json] = {}
        self._asked = False
        self._opened_as: str | None = None
        self._upload: TemporaryDirectory[str] | None = None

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

    def show(self, run: Run, seat: str | None = None, *, at: float = 0, play: bool = True) -> None:
        """Put `run` in the place of whatever is on show, from `at` seconds."""
        if seat and run.game:
            run.seat = Seat(run.game, match_name(seat, run.game.sides, "side"))
        self._replace({next(self._numbers): run}, at=at, play=play)

    def compare(self, fork: Run, at: float) -> None:
        """Show `fork` beside the original, from `at` seconds."""
        original = next(iter(self.runs))
        self._replace({original: self.run, next(self._numbers): fork}, at=at, play=True)

    def close(self) -> None:
        """Release every run and temporary file."""
        for run in self.runs.values():
            run.close()
        self.runs = {}
        if self._upload:
            self._upload.cleanup()
        self.player.close()

    def changed(self) -> None:
        """Called when other runs go on show, or a seat is given up."""

    def begin(self) -> None:
        """Called when the player opens and finds nothing on show."""

    def open_file(self, path: Path, folder: TemporaryDirectory[str]) -> None:
        """Show a file from the browser. Its `folder` goes once nothing refers to it."""
        self.show(Run(path, folder))

    def _replace(self, runs: dict[int, Run], **cue: Json) -> None:
        for number, run in self.runs.items():
            if number not in runs:
                run.close()
        self.runs, self._cue, self._opened_as = runs, cue, None
        if self._asked:
            self.player.tell("reopen")
        self.changed()

    def _reply(self, request: Request) -> Json:
        seated = self.seated
        try:
            if "run" in request and request["run"] not in self.runs:
                return {"stale": True}
            return getattr(self, f"_on_{request['ask']}")(request) or {}
        except Exception as error:
            return {"error": explain(error)}
        finally:
            self._asked = True
            if self.seated != seated:
                self.changed()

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
        wanted = request["viewer"] if request["viewer"] in viewers else EVERYONE
        self.viewer = self.seated or wanted
        asked = [{"run": number, "viewer": self.viewer} for number in self.runs]
        at = self._cue["at"]
        if "time" in request:
            at = self._reel(asked[0]).clock.stored_time(request["time"])
        self._opened_as = self.seated
        reels = [self._reel(each) for each in asked]
        reels[0].clock.catch_up()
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
            "play": self._cue["play"],
        }

    def _on_news(self, request: Request) -> Json:
        run, reel = self.runs[request["run"]], self._reel(request)
        busy = run.advance(reel.clock.stored_time(float(request["until"])))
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

    def _on_keep(self, request: Request) -> None:
        kept = {request["run"]: self.runs[request["run"]]}
        self._replace(kept, at=request["at"], play=False)

    def _on_next(self, request: Request) -> None:
        if self.next_game:
            self.next_game()

    def _on_upload(self, request: Request) -> None:
        """A piece of a file. Of its name only the letters are kept, so it cannot be a path."""
        if request["first"] or self._upload is None:
            self._upload = TemporaryDirectory(prefix="hueandcry-", ignore_cleanup_errors=True)
        folder = self._upload
        name = re.sub(r"[^\w .-]", "_", request["name"])[-60:].strip(". ") or "file"
        path = Path(folder.name) / name
        with path.open("ab") as file:
            if file.tell() + len(request["body"]) > _MOST_UPLOAD:
                raise InputError(f"{name} is too large to send; open it with `hueandcry serve`.")
            file.write(request["body"])
        if request["last"]:
            self._upload = None
            self.open_file(path, folder)
