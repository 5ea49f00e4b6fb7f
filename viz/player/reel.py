"""A recording as one viewer may see it. Whatever a browser learns of a run passes through here."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import PurePath

import numpy as np

from hueandcry.model import (
    EVERYONE,
    Answered,
    Bools,
    Event,
    Floats,
    Json,
    Mark,
    Recording,
    Scene,
    Terrain,
    match_name,
)

from .clocks import Clock
from .hiding import known_figures, known_moves
from .scenery import scenery

_MOST_GOALS = 500
"""An answer that moves more figures than this is shown without their goals."""


class Reel:
    """The parts of `recording` that `viewer` may see, as data for `wire.pack`. See js/reel.js.

    Places are measured from `origin`, because a canvas has only 32 bits of precision. Events are
    numbered afresh, so that gaps do not give secret ones away. The recording may still be growing.
    """

    def __init__(self, recording: Recording, viewer: str, clock: Clock | None = None) -> None:
        self.recording = recording
        self.clock = Clock(recording) if clock is None else clock
        sides = recording.header["legend"]["sides"]
        self.viewer = match_name(viewer, [EVERYONE, *sides], "viewer")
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
        """What stays the same throughout. A side is not told the seed, which holds every secret."""
        header = self.recording.header
        return {
            "name": header["scenario"]["name"],
            "title": header["scenario"]["title"],
            "motion": header["motion"],
            "legend": header["legend"],
            "policies": {side: PurePath(name).name for side, name in header["policies"].items()},
            "seed": str(header["seed"]) if self.viewer == EVERYONE else None,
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
        """Some frames, with the scenes and casts that they share listed once."""
        frames: list[Json] = []
        scenes: list[Json] = []
        casts: list[dict[str, Json]] = []
        last_scene = None
        self._catch_up()
        for index in indices:
            stored = self.clock.stored_index(index)
            frame = self.recording.frame(stored)
            if (scene := frame.scenes[self.viewer]) is not last_scene:
                scenes.append(self._scene(scene))
                last_scene = scene
            known = known_figures(frame, self.viewer)
            shown = known & self._present[frame.state]
            moves = known_moves(self.recording, stored, frame, self.viewer)
            cast: dict[str, Json] = {
                "kind": np.where(known, frame.kind, -1).astype(np.int8),
                "side": np.where(known, frame.side, -1).astype(np.int8),
                "radius": np.where(known, frame.radius, 0).astype(np.float32),
                "half": np.where(known, frame.half_length, 0).astype(np.float32),
            }
            if not (casts and all(np.array_equal(cast[k], casts[-1][k]) for k in cast)):
                casts.append(cast)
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
                    "xy": np.where(shown[:, None], frame.xy - self.origin, np.nan).astype("f4"),
                    "state": np.where(known, frame.state, -1).astype(np.int8),
                    "heading": np.where(shown, heading, 0).astype(np.int8),
                    "moves": [
                        [row, np.round(path - self.origin, 3).ravel().tolist()]
                        for row, path, _ in moves
                    ],
                }
            )
        return {"frames": frames, "scenes": scenes, "casts": casts}

    def terrain(self, number: int) -> dict[str, Json]:
        """The terrain that a frame refers to by that number."""
        return scenery(self._terrains[number], self.origin)

    def place(self, where: Json) -> Json:
        """A point measured from the origin. A figure id or None is returned as it is."""
        return where if np.ndim(where) == 0 else (np.asarray(where) - self.origin).tolist()

    @cached_property
    def _present(self) -> Bools:
        return np.array([state["present"] for state in self.recording.header["legend"]["states"]])

    def _scene(self, scene: Scene) -> dict[str, Json]:
        return {
            "phase": scene.phase,
            "marks": [self._mark(mark) for mark in scene.marks],
            "panels": [[p.title, [line._asdict() for line in p.lines]] for p in scene.panels],
            "gauges": scene.gauges,
            "details": scene.details,
            "darkness": scene.darkness,
            "beliefs": None if scene.beliefs is None else scene.beliefs.astype(np.float32),
        }

    def _mark(self, mark: Mark) -> dict[str, Json]:
        points = [self.place(point) for point in mark.points]
        ends = {"at": self.place(mark.at), "to": self.place(mark.to)}
        return mark._asdict() | ends | {"points": points}

    def _catch_up(self) -> None:
        self.clock.catch_up()
        if not len(self.clock):
            return
        for event in self.recording.events(self._events_read):
            if event.known_to(self.viewer):
                self._events.append(self._event(event))
                self._event_numbers.append(self._events_read)
            self._events_read += 1
        for end in self.recording.turns(len(self._turns)):
            # A recording that began in mid-game lacks the earlier turns.
            self._turns += [{"time": 0.0, "gauges": {}}] * (end.turn - len(self._turns))
            self._read_answers()
            gauges = end.gauges.get(self.viewer, {})
            self._turns.append({"time": self.clock.shown_time(end.time), "gauges": gauges})
            self._answers_read = 0
        self._read_answers()

    def _read_answers(self) -> None:
        for stored in self.recording.answers(len(self._turns))[self._answers_read :]:
            if self.viewer in (EVERYONE, stored.side):
                self._reasons.append(self._reason(stored))
            self._answers_read += 1

    def _event(self, event: Event) -> dict[str, Json]:
        told = ("turn", "rule", "text", "actor", "target", "dice", "moment")
        return {key: getattr(event, key) for key in told} | {
            "time": self.clock.shown_time(event.time),
            "at": self.place(event.at),
            "secret": event.seen_by,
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
