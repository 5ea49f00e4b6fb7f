"""Reads a recording a frame at a time."""

import json
import sqlite3
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple, Self

from ..basics.arrays import Json, as_points
from ..basics.limits import MOST_FIGURES
from ..game.decisions import Answer
from ..game.events import Event
from ..game.frames import Change, Frame
from ..game.scenes import Scene
from ..motion.orders import Move
from ..space.terrain import Terrain
from . import codec
from .store import Store

_HEADER_KEYS = {"version", "scenario", "seed", "policies", "agents", "motion", "legend"}
_ROWS_AT_ONCE = 50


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
    """A stored run. Given a Recorder's connection, it sees the turn in progress too.

    The file is never altered. Any method raises InputError where it meets damage.
    """

    def __init__(self, source: str | Path | sqlite3.Connection) -> None:
        self._store = store = Store(source)
        self._terrain = lru_cache(4)(self._read_terrain)
        self._cast = lru_cache(2)(self._read_cast)
        self._scenes = lru_cache(2)(self._read_scenes)
        try:
            with store.reading("its header"):
                legend = self.header["legend"]
                self._codes = {name: len(legend[f"{name}s"]) for name in ("kind", "state", "side")}
                self._variable_names = [it["name"] for it in legend["variables"]]
            with store.reading("its last turn"):
                for end in store.rows("turns ORDER BY turn DESC LIMIT 1"):
                    if end[2] >= len(self):
                        raise ValueError("frames are missing")
        except BaseException:
            store.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        """Release the file."""
        self._store.close()

    def __len__(self) -> int:
        """The number of frames."""
        return self._count("frames")

    @property
    def header(self) -> dict[str, Json]:
        """`version`, `scenario`, `seed`, `policies`, `agents`, `parameters`, `motion`, `legend`,
        `corrections`, `code` and, once the game is over, `result`."""
        with self._store.reading("its header"):
            header = {key: json.loads(value) for key, value in self._store.rows("header")}
            if not header.keys() >= _HEADER_KEYS:
                raise ValueError("keys are missing")
            if not isinstance(header.get("corrections", 0), int):
                raise ValueError("`corrections` is not a number")
            header["legend"].setdefault("variables", [])
            return {"parameters": {}, "corrections": 0, "code": {}} | header

    def verify(self, progress: Callable[[float], object]) -> None:
        """Test every row's checksum now. `progress` is told the share that is done."""
        self.times(), self.events(), self.changes(), self.turns()
        later = ["variables"] * (self._store.version > 1)
        for table in ("terrains", "casts", "scenes", "answers", *later, "frames"):
            count = self._count(table)
            for start in range(0, count, _ROWS_AT_ONCE):
                progress(start / count if table == "frames" else 0)
                with self._store.reading(f"its {table}"):
                    where = f"{table} WHERE id >= ? AND id < ?"
                    self._store.rows(where, start, start + _ROWS_AT_ONCE)

    def terrain(self, number: int) -> Terrain:
        """One of the stored terrains."""
        with self._store.reading("the terrain"):
            return self._terrain(number)

    def frame(self, index: int) -> Frame:
        """One frame. Neighbouring frames share `terrain` and `scenes` while they are unchanged."""
        if not 0 <= index < len(self):
            raise IndexError(f"the recording has no frame {index}")
        with self._store.reading(f"frame {index}"):
            row = self._store.row("frames", index)
            time, turn, events, terrain_id, cast_id, scenes_id, moves, poses, xy = row
            terrain, cast = self.terrain(terrain_id), self._cast(cast_id)
            columns = cast | codec.unpack_poses(len(cast["kind"]), poses, xy, terrain.bounds[:2])
            if any(columns[name].max(initial=-1) >= end for name, end in self._codes.items()):
                raise ValueError("a code is not in the legend")
            if self._variable_names and self._store.version > 1:
                where = "variables WHERE id <= ? ORDER BY id DESC LIMIT 1"
                ((_, *stored),) = self._store.rows(where, index)
                columns |= codec.unpack_variables(self._variable_names, len(cast["kind"]), *stored)
            paths = [Move(mover, as_points(path), most) for mover, path, most in json.loads(moves)]
            return Frame(time, turn, events, terrain, self._scenes(scenes_id), paths, **columns)

    def frames(self) -> Iterator[Frame]:
        """Every frame in order."""
        return map(self.frame, range(len(self)))

    def times(self, start: int = 0) -> list[float]:
        """The seconds at which each frame from number `start` on was taken."""
        wanted = range(len(self))[max(start, 0) :]
        query = "SELECT time FROM frames WHERE id >= ? AND id < ? ORDER BY id"
        with self._store.reading("the times of its frames"):
            times = [float(time) for (time,) in self._store.query(query, wanted.start, wanted.stop)]
            if len(times) != len(wanted) or not all(a <= b for a, b in pairwise([0.0, *times])):
                raise ValueError("frames are missing or out of order")
            return times

    def index_at(self, time: float) -> int:
        """The last frame at or before `time` seconds, or else the first."""
        query = "SELECT id FROM frames WHERE time <= ? ORDER BY time DESC, turn DESC LIMIT 1"
        with self._store.reading("the times of its frames"):
            found = self._store.query(query, float(time))
            index = int(found[0][0]) if found else 0
            if found and not 0 <= index < len(self):
                raise ValueError("the index is wrong")
            return index

    def events(self, start: int = 0, stop: int | None = None) -> list[Event]:
        """The events from number `start` on, up to but not including `stop`."""
        with self._store.reading("its events"):
            known = self._store.query("SELECT events FROM frames ORDER BY id DESC LIMIT 1")
            if known and known[0][0] > self._count("events"):
                raise ValueError("the last events are missing")
            rows = self._run("events", "id", start, stop)
            return [codec.event_from_json(json.loads(body)) for _, body in rows]

    def answers(self, turn: int) -> list[Answered]:
        """The answers given in one turn."""
        with self._store.reading(f"the answers of turn {turn}"):
            return [
                Answered._make([*row[1:7], bool(row[7]), Answer.from_json(json.loads(row[8]))])
                for row in self._store.rows("answers WHERE turn = ? ORDER BY id", int(turn))
            ]

    def changes(self) -> list[Change]:
        """What was changed along the way."""
        with self._store.reading("its changes"):
            return [Change(**json.loads(body)) for _, body in self._run("changes", "id")]

    def turns(self, start: int = 0) -> list[TurnEnd]:
        """The whole turns from `start` on."""
        with self._store.reading("its turns"):
            ((first,),) = self._store.query("SELECT coalesce(min(turn), 0) FROM turns")
            rows = self._run("turns", "turn", max(start, first))
            return [TurnEnd._make([*row[:4], json.loads(row[4])]) for row in rows]

    def _count(self, table: str, key: str = "id") -> int:
        with self._store.reading(f"its {table}"):
            ((count,),) = self._store.query(f"SELECT coalesce(max({key}) + 1, 0) FROM {table}")
            return len(range(count))

    def _run(self, table: str, key: str, start: int = 0, stop: int | None = None) -> list[Any]:
        """Consecutively numbered rows, none missing."""
        wanted = range(self._count(table, key))[max(start, 0) : stop]
        where = f"{table} WHERE {key} >= ? AND {key} < ? ORDER BY {key}"
        rows = self._store.rows(where, wanted.start, wanted.stop)
        if any(row[0] != number for row, number in zip(rows, wanted, strict=True)):
            raise ValueError("a row is out of place")
        return rows

    def _read_terrain(self, number: int) -> Terrain:
        return Terrain.from_json(codec.unsqueeze(*self._store.row("terrains", number)))

    def _read_cast(self, number: int) -> dict[str, Any]:
        count, body = self._store.row("casts", number)
        if not 0 <= count <= MOST_FIGURES:
            raise ValueError("too many figures")
        return codec.unpack_cast(count, body)

    def _read_scenes(self, number: int) -> dict[str, Scene]:
        stored = codec.unsqueeze(*self._store.row("scenes", number))
        return {viewer: codec.scene_from_json(scene) for viewer, scene in stored.items()}
