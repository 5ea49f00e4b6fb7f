"""A recording as one viewer sees it at any moment, in between frames too."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from hueandcry.model import Bools, Codes, Event, Floats, Frame, Scene

from ..viewer_filter import FilteredRecording

FASTEST = 50.0
"""Metres a second. A figure that went faster between two frames was put there."""
_EVENTS_AT_ONCE = 5000
_LATEST = 300
_INSTANT = 1e-6


class Moment(NamedTuple):
    """The figures at `time`, in `frame` or on their way to it."""

    time: float
    frame: Frame
    scene: Scene
    shown: Bools
    xy: Floats
    heading: Floats
    state: Codes


class Playhead:
    """Reads a filtered recording by time."""

    def __init__(self, recording: FilteredRecording) -> None:
        self.recording, self.viewer = recording, recording.viewer
        self.header, self.legend = recording.header, recording.legend
        self.frame = lru_cache(3)(recording.frame)
        self._latest = lru_cache(1)(lambda stop: recording.events(stop - _LATEST, stop).values())
        self.count = len(recording)
        self.end = self.frame(self.count - 1).time

    def events(self) -> Iterator[Event]:
        """The events that the viewer knows of."""
        stop = self.frame(self.count - 1).events
        for start in range(0, stop, _EVENTS_AT_ONCE):
            yield from self.recording.events(start, min(start + _EVENTS_AT_ONCE, stop)).values()

    def recent(self, moment: Moment) -> list[Event]:
        """The latest events that the viewer knows of at `moment`, oldest first."""
        return [e for e in self._latest(moment.frame.events) if e.time <= moment.time + _INSTANT]

    def still(self, index: int) -> Moment:
        """One stored frame."""
        frame = self.frame(index)
        shown, scene = ~np.isnan(frame.xy[:, 0]), frame.scenes[self.viewer]
        return Moment(frame.time, frame, scene, shown, frame.xy, frame.heading, frame.state)

    def sample(self) -> Iterator[Moment]:
        """Some stored frames, from the first to the last."""
        return map(self.still, np.unique(np.linspace(0, self.count - 1, 9, dtype=int)).tolist())

    def at(self, time: float) -> Moment:
        """The figures on their way to the next frame, or in the frame that was taken at `time`."""
        index = self.recording.index_at(time + _INSTANT)
        before = self.still(index)
        if index + 1 >= self.count or time < before.time + _INSTANT:
            return before._replace(time=max(time, before.time))
        after, count = self.still(index + 1), len(before.xy)
        seconds = after.time - before.time
        share = (time - before.time) / seconds
        shown, state = after.shown, after.state.copy()
        xy, heading = after.xy.copy(), after.heading.copy()
        if self.header["motion"] == "flowing":
            step = xy[:count] - before.xy
            walked = np.hypot(*step.T) * after.frame.terrain.metres <= FASTEST * seconds
            rows = np.flatnonzero(before.shown & shown[:count] & walked)
            turned = (heading[:count] - before.heading + np.pi) % (2 * np.pi) - np.pi
            xy[rows] -= (1 - share) * step[rows]
            heading[rows] -= (1 - share) * turned[rows]
        for row, path in paths_to(after.frame).items():
            if len(path) > 1:
                xy[row], heading[row] = _along(path, share)
                if row < count and before.shown[row] and not shown[row]:
                    shown[row], state[row] = True, before.state[row]
        return Moment(time, after.frame, after.scene, shown, xy, heading, state)


def paths_to(frame: Frame) -> dict[int, Floats]:
    """Each mover's path to a frame, several moves joined into one."""
    paths: dict[int, Floats] = {}
    for row, path, _ in frame.moves:
        paths[row] = np.vstack([paths[row], path[1:]]) if row in paths and len(path) > 1 else path
    return paths


def _along(path: Floats, share: float) -> tuple[Floats, float]:
    """The point `share` of the way along a path, and the direction there."""
    legs = np.diff(path, axis=0)
    gone = np.r_[0, np.hypot(*legs.T).cumsum()]
    far = share * gone[-1]
    dx, dy = legs[min(int(np.searchsorted(gone, far, "right")), len(legs)) - 1]
    return np.array([np.interp(far, gone, column) for column in path.T]), float(np.arctan2(dy, dx))
