"""A filtered recording as data for the browser, which learns of a run only through here."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping
from functools import cached_property

import numpy as np

from hueandcry.model import Answered, Event, Floats, Json, Mark, Recording, Scene, Terrain

from ..drawing import suspects
from ..drawing.heat import heat_grid
from ..viewer_filter import FilteredRecording
from .clocks import Clock
from .scenery import scenery

_MOST_GOALS = 500
"""An answer that moves more figures than this is shown without their goals."""


class Reel:
    """The parts of `recording` that `viewer` may see, as data for `wire.pack`. See js/reel.js.

    Places are measured from `origin`, because a canvas has only 32 bits of precision. Events are
    numbered afresh, so that gaps do not give secret ones away. The recording may still be growing.
    """

    def __init__(self, recording: Recording, viewer: str, clock: Clock | None = None) -> None:
        self.recording, self.seen = recording, FilteredRecording(recording, viewer)
        self.viewer, self.clock = self.seen.viewer, Clock(recording) if clock is None else clock
        self._terrains: list[Terrain] = []
        self._events: list[Json] = []
        self._event_numbers: list[int] = []
        self._reasons: list[Json] = []
        self._turns: list[Json] = []
        self._events_read = self._answers_read = 0

    @cached_property
    def origin(self) -> Floats:
        """The bottom left corner of the table."""
        return np.array(self.recording.terrain(0).bounds[:2])

    def opening(self) -> dict[str, Json]:
        """What stays the same throughout."""
        header = self.seen.header
        return {
            "name": header["scenario"]["name"],
            "title": header["scenario"]["title"],
            "seed": None if header["seed"] is None else str(header["seed"]),
            "live": self.seen.live,
            **{key: header[key] for key in ("motion", "legend", "policies")},
        }

    def news(self, have: Mapping[str, int]) -> dict[str, Json]:
        """What follows the `frames`, `events`, `reasons` and `turns` that a player has counted.

        The last frame is listed again, as a later one of the same moment may have replaced it.
        """
        self._catch_up()
        first = max(min(have.get("frames", 0), len(self.clock)) - 1, 0)
        result = self.recording.header.get("result")
        return {
            "first": first,
            "times": self.clock.times(first),
            "events": self._events[have.get("events", 0) :],
            "reasons": self._reasons[have.get("reasons", 0) :],
            "turns": self._turns[have.get("turns", 0) :],
            "result": result and {k: result[k] for k in ("winner", "turns", "scores", "metrics")},
        }

    def frames(self, indices: Iterable[int]) -> dict[str, Json]:
        """Some frames, with the scenes, casts and variables that they share listed once."""
        frames: list[Json] = []
        scenes: list[Json] = []
        casts: list[dict[str, Json]] = []
        variables: list[dict[str, Json]] = []
        last_scene = None
        self._catch_up()
        for index in indices:
            frame = self.seen.frame(self.clock.stored_index(index))
            if (scene := frame.scenes[self.viewer]) is not last_scene:
                scenes.append(self._scene(scene))
                last_scene = scene
            cast: dict[str, Json] = {
                "kind": frame.kind.astype(np.int8),
                "side": frame.side.astype(np.int8),
                "radius": frame.radius.astype(np.float32),
                "half": frame.half_length.astype(np.float32),
            }
            if not (casts and _same(cast, casts[-1])):
                casts.append(cast)
            columns = {name: it.astype(np.float32) for name, it in frame.variables.items()}
            if not (variables and _same(columns, variables[-1]["columns"])):
                variables.append({"columns": columns, "choices": frame.choices})
            if frame.terrain not in self._terrains:
                self._terrains.append(frame.terrain)
            heading = np.rint(frame.heading * (128 / np.pi)).astype(np.int64)
            frames.append(
                {
                    "index": index,
                    "turn": frame.turn,
                    "events": bisect_left(self._event_numbers, frame.events),
                    "terrain": self._terrains.index(frame.terrain),
                    "scene": len(scenes) - 1,
                    "cast": len(casts) - 1,
                    "variables": len(variables) - 1,
                    "xy": (frame.xy - self.origin).astype("f4"),
                    "state": frame.state.astype(np.int8),
                    "heading": heading.astype(np.int8),
                    "moves": [
                        [row, np.round(path - self.origin, 3).ravel().tolist()]
                        for row, path, _ in frame.moves
                    ],
                }
            )
        return {"frames": frames, "scenes": scenes, "casts": casts, "variables": variables}

    def terrain(self, number: int) -> dict[str, Json]:
        """The terrain that a frame refers to by that number."""
        return scenery(self._terrains[number], self.origin)

    def place(self, where: Json) -> Json:
        """A point measured from the origin. A figure id or None is returned as it is."""
        return where if np.ndim(where) == 0 else (np.asarray(where) - self.origin).tolist()

    def _scene(self, scene: Scene) -> dict[str, Json]:
        heat = None
        if grid := heat_grid(scene.heat):
            box = (grid.box - np.tile(self.origin, 2)).tolist()
            heat = {"box": box, "across": grid.levels.shape[1], "levels": grid.levels}
        return {
            "heat": heat,
            "phase": scene.phase,
            "crowds": scene.crowds,
            "marks": [self._mark(mark) for mark in scene.marks],
            "panels": [[p.title, [line._asdict() for line in p.lines]] for p in scene.panels],
            "gauges": scene.gauges,
            "details": scene.details,
            "darkness": scene.darkness,
            "beliefs": None if scene.beliefs is None else scene.beliefs.astype(np.float32),
            "suspects": suspects(scene.beliefs),
        }

    def _mark(self, mark: Mark) -> dict[str, Json]:
        points = [self.place(point) for point in mark.points]
        ends = {"at": self.place(mark.at), "to": self.place(mark.to)}
        return mark._asdict() | ends | {"points": points, "layer": mark.layer.lower()}

    def _catch_up(self) -> None:
        self.clock.catch_up()
        if not len(self.clock):
            return
        for number, event in self.seen.events(self._events_read).items():
            self._events.append(self._event(event))
            self._event_numbers.append(number)
            self._events_read = number + 1
        for end in self.seen.turns(len(self._turns)):
            # A recording that began in mid-game lacks the earlier turns.
            self._turns += [{"time": 0.0, "gauges": {}}] * (end.turn - len(self._turns))
            self._read_answers()
            gauges = end.gauges[self.viewer]
            self._turns.append({"time": self.clock.shown_time(end.time), "gauges": gauges})
            self._answers_read = 0
        self._read_answers()

    def _read_answers(self) -> None:
        for stored in self.seen.answers(len(self._turns))[self._answers_read :]:
            self._reasons.append(self._reason(stored))
            self._answers_read += 1

    def _event(self, event: Event) -> dict[str, Json]:
        told = ("turn", "rule", "text", "actor", "target", "dice", "moment")
        lists = (event.data.get(key) for key in ("inside", "found"))
        return {key: getattr(event, key) for key in told} | {
            "time": self.clock.shown_time(event.time),
            "at": self.place(event.at),
            "secret": event.seen_by,
            "inside": [row for rows in lists if isinstance(rows, list | tuple) for row in rows],
            "marks": [self._mark(mark) for mark in event.marks],
        }

    def _reason(self, stored: Answered) -> dict[str, Json]:
        answer = stored.answer
        goals = {}
        if answer.moves is not None and len(answer.moves.rows) <= _MOST_GOALS:
            rows, points = answer.moves
            goals = dict(zip(rows.tolist(), self.place(points), strict=True))
        actor = stored.actor if answer.actor is None else answer.actor
        if actor is not None and answer.point is not None:
            goals[actor] = self.place(answer.point)
        told = ("turn", "side", "rule", "by_policy")
        return {key: getattr(stored, key) for key in told} | {
            "time": self.clock.shown_time(stored.time),
            "action": answer.action,
            "actor": actor,
            "reason": answer.reason,
            "reasons": answer.reasons or {},
            "goals": goals,
        }


def _same(columns: Mapping[str, Json], others: Mapping[str, Json]) -> bool:
    return all(np.array_equal(columns[name], others[name], equal_nan=True) for name in columns)
