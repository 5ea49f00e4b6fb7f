"""Writes a recording while its game is played."""

import sqlite3
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Self

from ..arrays import Json
from ..decisions import Answer, Decision
from ..errors import InputError
from ..frames import Change, Frame, Watcher
from ..game import Game
from ..scenes import Scene
from ..terrain import Terrain
from . import codec


class Recorder(Watcher):
    """Records `game`, which must not have begun, in a new file. Each turn is one transaction."""

    def __init__(self, game: Game, path: str | Path, overwrite: bool = False) -> None:
        if game.digest or not game.between_turns:
            raise InputError("a recording must start before the game does.")
        self.game, self.path = game, Path(path)
        if overwrite:
            self.path.unlink(missing_ok=True)
        self.path.touch(exist_ok=False)
        self.connection = sqlite3.connect(self.path, check_same_thread=False)
        self.connection.executescript(codec.SCHEMA)
        self._terrains: list[Terrain] = []
        self._scenes: Mapping[str, Scene] = {}
        self._scenes_id = self._frame = -1
        self._when: tuple[float, int] | None = None
        self._events = 0
        spec = game.spec
        self._set_header(
            scenario={
                "name": spec.name,
                "title": spec.title,
                "rules": spec.rules.name,
                "settings": spec.settings.model_dump(mode="json"),
                "terrain": self._terrain_id(spec.terrain) if spec.terrain else None,
            },
            seed=game.seed,
            policies=game.policy_names,
            agents=game.agent_names,
            legend=codec.legend_of(spec.rules),
        )
        self.connection.commit()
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
            self._scenes, self._scenes_id = frame.scenes, self._scenes_id + 1
            scenes = {viewer: codec.scene_to_json(scene) for viewer, scene in frame.scenes.items()}
            self._put("scenes", self._scenes_id, codec.squeeze(scenes))
        for event in self.game.events[self._events : frame.events]:
            self._put("events", self._events, codec.to_text(codec.event_to_json(event)))
            self._events += 1
        self._frame += self._when != (frame.time, frame.turn)
        self._when = (frame.time, frame.turn)
        links = (frame.events, self._terrain_id(frame.terrain), self._scenes_id)
        figures = (len(frame.xy), codec.to_text(frame.moves), *codec.pack_figures(frame))
        self._put("frames", self._frame, *self._when, *links, *figures)

    def on_answer(self, decision: Decision, answer: Answer, by_policy: bool) -> None:
        actor = None if decision.actor is None else int(decision.actor)
        asked = (self.game.turn, self.game.clock, *decision[:3], actor)
        self._put("answers", None, *asked, by_policy, codec.to_text(answer.to_json()))

    def on_change(self, change: Change) -> None:
        self._put("changes", None, codec.to_text(change._asdict()))

    def on_turn_end(self) -> None:
        game = self.game
        gauges = codec.to_text({viewer: scene.gauges for viewer, scene in self._scenes.items()})
        self._put("turns", game.turn, game.clock, self._frame, game.digest, gauges)
        if not game.running:
            self._set_header(result=asdict(game.result))
        self.connection.commit()

    def _terrain_id(self, terrain: Terrain) -> int:
        if terrain not in self._terrains:
            self._put("terrains", len(self._terrains), codec.squeeze(terrain.to_json()))
            self._terrains.append(terrain)
        return self._terrains.index(terrain)

    def _set_header(self, **values: Json) -> None:
        for key, value in values.items():
            self._put("header", key, codec.to_text(value))

    def _put(self, table: str, *row: object) -> None:
        self.connection.execute(f"REPLACE INTO {table} VALUES ({','.join('?' * len(row))})", row)
