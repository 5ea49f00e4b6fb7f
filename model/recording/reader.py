"""Reads a recording a frame at a time."""

import json
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, Self

from ..arrays import Json, as_points
from ..decisions import Answer
from ..errors import InputError
from ..events import Event
from ..frames import Change, Frame, Move
from ..scenes import Scene
from ..terrain import Terrain
from . import codec


class Answered(NamedTuple):
    """A stored answer, with when it was given and what was asked."""

    turn: int
    time: float
    side: str
    kind: str
    rule: str
    actor: int | None
    by_policy: bool
    answer: Answer


class TurnEnd(NamedTuple):
    """How a turn ended; turn 0 is the set-up. `gauges` are those of each viewer's scene."""

    turn: int
    time: float
    last_frame: int
    digest: str
    gauges: dict[str, dict[str, float]]


class Recording:
    """A stored run. Given a Recorder's connection, it sees the turn in progress too."""

    def __init__(self, source: str | Path | sqlite3.Connection) -> None:
        if isinstance(source, sqlite3.Connection):
            self._db = source
        else:
            if not Path(source).is_file():
                raise InputError(f"there is no recording {source}.")
            self._db = sqlite3.connect(source, check_same_thread=False)
        self._terrains: dict[int, Terrain] = {}
        self._scenes: tuple[int, dict[str, Scene]] = (-1, {})

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        """Release the file."""
        self._db.close()

    def __len__(self) -> int:
        """The number of frames."""
        return int(self._db.execute("SELECT coalesce(max(id) + 1, 0) FROM frames").fetchone()[0])

    @property
    def header(self) -> dict[str, Json]:
        """`scenario`, `seed`, `policies`, `agents`, `legend` and, at the end, `result`."""
        rows = self._db.execute("SELECT key, value FROM header")
        return {key: json.loads(value) for key, value in rows}

    def terrain(self, number: int) -> Terrain:
        """One of the stored terrains."""
        if number not in self._terrains:
            body = self._db.execute("SELECT body FROM terrains WHERE id = ?", (number,)).fetchone()
            self._terrains[number] = Terrain.from_json(codec.unsqueeze(body[0]))
        return self._terrains[number]

    def frame(self, index: int) -> Frame:
        """One frame. Neighbouring frames share `terrain` and `scenes` while they are unchanged."""
        row = self._db.execute("SELECT * FROM frames WHERE id = ?", (index,)).fetchone()
        if row is None:
            raise IndexError(f"the recording has no frame {index}")
        _, time, turn, events, terrain_id, scenes_id, count, moves, columns, xy = row
        if self._scenes[0] != scenes_id:
            body = self._db.execute("SELECT body FROM scenes WHERE id = ?", (scenes_id,)).fetchone()
            stored = codec.unsqueeze(body[0]).items()
            self._scenes = (scenes_id, {viewer: codec.scene_from_json(s) for viewer, s in stored})
        terrain = self.terrain(terrain_id)
        paths = [Move(mover, as_points(path), most) for mover, path, most in json.loads(moves)]
        figures = codec.unpack_figures(count, columns, xy, terrain.bounds[:2])
        return Frame(time, turn, events, terrain, self._scenes[1], paths, **figures)

    def frames(self) -> Iterator[Frame]:
        """Every frame in order."""
        return map(self.frame, range(len(self)))

    def index_at(self, time: float) -> int:
        """The last frame at or before `time` seconds, or else the first."""
        query = "SELECT id FROM frames WHERE time <= ? ORDER BY time DESC, turn DESC LIMIT 1"
        row = self._db.execute(query, (time,)).fetchone()
        return int(row[0]) if row else 0

    def events(self, start: int = 0) -> list[Event]:
        """The events from number `start` on."""
        rows = self._db.execute("SELECT body FROM events WHERE id >= ? ORDER BY id", (start,))
        return [codec.event_from_json(json.loads(body)) for (body,) in rows]

    def answers(self, turn: int) -> list[Answered]:
        """The answers given in one turn."""
        rows = self._db.execute("SELECT * FROM answers WHERE turn = ? ORDER BY id", (turn,))
        return [
            Answered._make([*row[1:7], bool(row[7]), Answer.from_json(json.loads(row[8]))])
            for row in rows
        ]

    def changes(self) -> list[Change]:
        """What was changed along the way."""
        rows = self._db.execute("SELECT body FROM changes ORDER BY id")
        return [Change(**json.loads(body)) for (body,) in rows]

    def turns(self, start: int = 0) -> list[TurnEnd]:
        """The whole turns from `start` on."""
        rows = self._db.execute("SELECT * FROM turns WHERE turn >= ? ORDER BY turn", (start,))
        return [TurnEnd._make([*row[:4], json.loads(row[4])]) for row in rows]
