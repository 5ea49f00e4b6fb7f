"""Writes a recording while its game is played."""

import sqlite3
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Self

from ..basics.arrays import Json
from ..basics.atomic import atomic_write
from ..basics.errors import InputError
from ..game.decisions import Answer, Decision
from ..game.frames import Change, Frame, Watcher
from ..game.game import Game
from ..game.plugins import pin
from ..game.scenes import Scene
from ..motion.measured import Measured
from ..space.terrain import Terrain
from . import codec
from .store import WAIT_SECONDS, journal_of

_CAUSES = {
    "SQLITE_FULL": "the disk is full",
    "SQLITE_IOERR_WRITE": "the disk takes no more; it or your quota may be full",
}
_PAGES_HELD_BACK = 8192
"""A turn of up to 32 MB touches the file only at its end, so others can read meanwhile."""


def _fingerprints(names: Iterable[str]) -> dict[str, str]:
    found = {}
    for name in names:
        if ".py:" in name.lower():
            with suppress(InputError):  # the file has gone since the game read it
                found[name] = pin(name).fingerprint
    return found


class Recorder(Watcher):
    """Records `game` in a new file. Each turn is one transaction.

    With `midway` the game may have begun; that recording plays back but cannot be replayed.
    If the file cannot be written, the game stops with an InputError and the whole turns are kept.
    """

    def __init__(
        self, game: Game, path: str | Path, overwrite: bool = False, *, midway: bool = False
    ) -> None:
        if not midway and (game.digest or not game.between_turns):
            raise InputError("a recording must start before the game does.")
        self.game, self.path = game, Path(path)
        self._rows: Counter[str] = Counter()
        self._saved_turn: int | None = None
        self._terrain: Terrain | None = None
        self._scenes: Mapping[str, Scene] = {}
        self._cast: bytes | None = None
        self._variables = ("{}", b"")
        self._when: tuple[float, int] | None = None
        with atomic_write(path, overwrite) as draft, self._writing():
            self.connection = sqlite3.connect(draft)
            with closing(self.connection):
                self._write_header()
            journal_of(self.path).unlink(missing_ok=True)  # an earlier file's would spoil this one
        self.connection = sqlite3.connect(
            self.path.resolve(), timeout=WAIT_SECONDS, check_same_thread=False
        )
        self.connection.execute(f"PRAGMA cache_spill = {_PAGES_HELD_BACK}")
        game.watch(self)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        """Stop recording. An unfinished turn is left out."""
        if self in self.game.watched:
            self.game.watched.remove(self)
        self.connection.close()

    def on_frame(self, frame: Frame) -> None:
        if frame.scenes is not self._scenes:
            self._scenes = frame.scenes
            scenes = {viewer: codec.scene_to_json(scene) for viewer, scene in frame.scenes.items()}
            self._append("scenes", codec.squeeze(scenes))
        if (cast := codec.cast_of(frame)) != self._cast:
            self._cast = cast
            self._append("casts", len(frame.xy), zlib.compress(cast, 1))
        self._keep_terrain(frame.terrain)
        for event in self.game.events[self._rows["events"] : frame.events]:
            self._append("events", codec.to_text(codec.event_to_json(event)))
        if self._when == (frame.time, frame.turn):
            self._rows["frames"] -= 1
        self._when = (frame.time, frame.turn)
        if (variables := codec.variables_of(frame)) != self._variables:
            self._variables = variables
            self._put(
                "variables", self._rows["frames"], variables[0], zlib.compress(variables[1], 1)
            )
        links = [self._rows[table] - 1 for table in ("terrains", "casts", "scenes")]
        figures = (codec.to_text(frame.moves), *codec.pack_poses(frame))
        self._append("frames", frame.time, frame.turn, frame.events, *links, *figures)

    def on_answer(self, decision: Decision, answer: Answer, by_policy: bool) -> None:
        actor = None if decision.actor is None else int(decision.actor)
        asked = (self.game.turn, self.game.clock, *decision[:3], actor)
        self._append("answers", *asked, by_policy, codec.to_text(answer.to_json()))

    def on_change(self, change: Change) -> None:
        self._append("changes", codec.to_text(change._asdict()))

    def on_turn_end(self) -> None:
        game = self.game
        gauges = codec.to_text({viewer: scene.gauges for viewer, scene in self._scenes.items()})
        self._put("turns", game.turn, game.clock, self._rows["frames"] - 1, game.digest, gauges)
        if not game.running:
            self._set_header(result=asdict(game.result))
        with self._writing():
            self.connection.commit()
        self._saved_turn = game.turn

    def _write_header(self) -> None:
        game, spec = self.game, self.game.spec
        marks = (f"application_id = {codec.APPLICATION_ID}", f"user_version = {codec.FORMAT}")
        for statement in (
            "BEGIN",
            *(f"PRAGMA {mark}" for mark in marks),
            *codec.SCHEMA,
            codec.ADDED_IN_2,
        ):
            self.connection.execute(statement)
        if spec.terrain:
            self._keep_terrain(spec.terrain)
        self._set_header(
            version=version("hueandcry"),
            scenario={
                "name": spec.name,
                "title": spec.title,
                "rules": spec.rules.name,
                "settings": spec.settings.model_dump(mode="json"),
                "terrain": 0 if spec.terrain else None,
            },
            corrections=len(spec.rules.corrections),
            seed=game.seed,
            policies=game.policy_names,
            agents=game.agent_names,
            code=_fingerprints([*game.policy_names.values(), *game.agent_names.values()]),
            motion="measured" if isinstance(game.motion, Measured) else "flowing",
            parameters=game.parameters,
            legend=codec.legend_of(spec.rules) | {"variables": game.figures.variables.legend()},
        )
        self.connection.commit()

    def _keep_terrain(self, terrain: Terrain) -> None:
        if terrain is not self._terrain:
            self._terrain = terrain
            self._append("terrains", codec.squeeze(terrain.to_json()))

    def _set_header(self, **values: Json) -> None:
        for key, value in values.items():
            self._put("header", key, codec.to_text(value))

    def _append(self, table: str, *values: object) -> None:
        self._put(table, self._rows[table], *values)
        self._rows[table] += 1

    def _put(self, table: str, *row: object) -> None:
        with self._writing():
            statement = f"REPLACE INTO {table} VALUES ({'?, ' * len(row)}?)"
            self.connection.execute(statement, (*row, codec.checksum(row)))

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            if self in self.game.watched:
                self.game.watched.remove(self)
                self.connection.rollback()
            turn = self._saved_turn
            kept = "" if turn is None else f" The recording is whole up to turn {turn}."
            cause = _CAUSES.get(error.sqlite_errorname, error)
            raise InputError(f"cannot write {self.path}: {cause}.{kept}") from None
