"""A recording as one viewer sees it at any moment, in between frames too."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from hueandcry.model import Bools, Codes, Event, Floats, Frame, Recording, Scene

_FASTEST = 50.0
"""Metres a second. A figure that went faster between two frames was put there."""
_EVENTS_AT_ONCE = 5000


class Moment(NamedTuple):
    """The figures at `time`, which is at or after `frame`'s and before the next frame's."""

    time: float
    frame: Frame
    scene: Scene
    shown: Bools
    xy: Floats
    heading: Floats
    state: Codes


class Playhead:
    """Reads what `viewer` may know from a recording."""

    def __init__(self, recording: Recording, viewer: str) -> None:
        self.recording, self.viewer, self.header = recording, viewer, recording.header
        self.legend = self.header["legend"]
        self.frame = lru_cache(3)(recording.frame)
        self.count = len(recording)
        self.end = self.frame(self.count - 1).time
        self._present = np.array([state["present"] for state in self.legend["states"]], bool)

    def events(self) -> Iterator[Event]:
        """The events that the viewer knows of."""
        stop = self.frame(self.count - 1).events
        for start in range(0, stop, _EVENTS_AT_ONCE):
            batch = self.recording.events(start, min(start + _EVENTS_AT_ONCE, stop))
            yield from (event for event in batch if event.known_to(self.viewer))

    def still(self, index: int) -> Moment:
        """One stored frame."""
        frame = self.frame(index)
        scene, shown = frame.scenes[self.viewer], self._present[frame.state]
        if scene.visible is not None:
            known = scene.visible[: len(shown)]
            shown &= np.pad(known, (0, len(shown) - len(known)))
        return Moment(frame.time, frame, scene, shown, frame.xy, frame.heading, frame.state)

    def at(self, time: float) -> Moment:
        """The figures on their way from one frame to the next."""
        index = self.recording.index_at(time + 1e-6)
        before = self.still(index)
        if index + 1 >= self.count or time < before.time + 1e-6:
            return before._replace(time=max(time, before.time))
        after, count = self.still(index + 1), len(before.xy)
        seconds = after.time - before.time
        share = (time - before.time) / seconds
        xy, heading = before.xy.copy(), before.heading.copy()
        both = before.shown & after.shown[:count]
        if self.header["motion"] == "flowing":
            step = after.xy[:count] - xy
            both &= np.hypot(*step.T) * before.frame.terrain.metres <= _FASTEST * seconds
            turned = (after.heading[:count] - heading + np.pi) % (2 * np.pi) - np.pi
            xy[both] += share * step[both]
            heading[both] += share * turned[both]
        for row, path, _ in after.frame.moves:
            if row < count and both[row] and len(path) > 1:
                xy[row], heading[row] = _along(path, share)
        return before._replace(time=time, xy=xy, heading=heading)


def _along(path: Floats, share: float) -> tuple[Floats, float]:
    """The point `share` of the way along a path, and the direction there."""
    legs = np.diff(path, axis=0)
    gone = np.r_[0, np.hypot(*legs.T).cumsum()]
    far = share * gone[-1]
    dx, dy = legs[min(int(np.searchsorted(gone, far, "right")), len(legs)) - 1]
    return np.array([np.interp(far, gone, column) for column in path.T]), float(np.arctan2(dy, dx))
