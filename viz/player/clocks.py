"""Which of a recording's frames a player is given, and at what times."""

from bisect import bisect_right

import numpy as np

from hueandcry.model import Frame, Recording

from ..viewer_filter import FilteredRecording

_PACE = 2.0
"""Metres a second at which a side's own clock shows a move."""


class Clock:
    """Every frame, at its own time."""

    def __init__(self, recording: Recording) -> None:
        self.recording = recording

    def __len__(self) -> int:
        return len(self.recording)

    def catch_up(self) -> None:
        """Take in the frames that have been recorded since."""

    def times(self, first: int) -> list[float]:
        """The times of the frames that are shown, from the `first` on."""
        return self.recording.times(first)

    def stored_index(self, index: int) -> int:
        """The place in the recording of a frame that is shown."""
        return index

    def shown_time(self, stored: float) -> float:
        """When a moment of the recording is shown."""
        return stored

    def stored_time(self, shown: float) -> float:
        """The inverse of `shown_time`."""
        return shown


class _Choice(Clock):
    """Some of the frames."""

    def __init__(self, recording: Recording) -> None:
        super().__init__(recording)
        self._kept: list[int] = []
        self._times: list[float] = []

    def __len__(self) -> int:
        return len(self._kept)

    def times(self, first: int) -> list[float]:
        return self._times[first:]

    def stored_index(self, index: int) -> int:
        return self._kept[index]


class Thinned(_Choice):
    """Every `stride`th frame of a finished recording, and its last."""

    def __init__(self, recording: Recording, stride: int) -> None:
        super().__init__(recording)
        times = recording.times()
        self._kept = [*range(0, len(times) - 1, stride), len(times) - 1]
        self._times = [times[index] for index in self._kept]


class OwnClock(_Choice):
    """Only the frames in which `side` sees something happen, each as long as what it sees takes.

    The true times would tell how many hidden moves were made, and how far each went.
    """

    def __init__(self, recording: Recording, side: str) -> None:
        super().__init__(recording)
        self._seen, self._read = FilteredRecording(recording, side), 0
        self._stored: list[float] = []
        self._flowing = recording.header["motion"] == "flowing"

    def catch_up(self) -> None:
        # The last frame is judged again, since another of the same moment may have replaced it.
        first = max(self._read - 1, 0)
        if self._kept and self._kept[-1] == first:
            del self._kept[-1], self._times[-1], self._stored[-1]
        self._read = len(self.recording)
        for index in range(first, self._read):
            frame = self._seen.frame(index)
            if not self._kept:
                self._times.append(0.0)
            elif seconds := self._seconds(self._seen.frame(self._kept[-1]), frame):
                self._times.append(round(self._times[-1] + seconds, 3))
            else:
                continue
            self._kept.append(index)
            self._stored.append(frame.time)

    def shown_time(self, stored: float) -> float:
        return self._times[max(bisect_right(self._stored, stored) - 1, 0)] if self._times else 0.0

    def stored_time(self, shown: float) -> float:
        if not self._times or shown >= self._times[-1]:
            last = self.recording.times(self._read - 1)[:1] or [0.0]
            return last[0] + shown - self.shown_time(last[0])
        return float(np.interp(shown, self._times, self._stored))

    def _seconds(self, before: Frame, frame: Frame) -> float:
        if frame.moves:
            legs = (np.linalg.norm(np.diff(path, axis=0), axis=1) for _, path, _ in frame.moves)
            return 0.5 + float(max(map(np.sum, legs))) * frame.terrain.metres / _PACE
        moved = not np.array_equal(before.xy, frame.xy, equal_nan=True)
        if moved and self._flowing:
            return 0.2
        if moved or self._seen.events(before.events, frame.events):
            return 1.0
        old, new = before.scenes[self._seen.viewer], frame.scenes[self._seen.viewer]
        told = ("phase", "marks", "panels", "details", "darkness")
        same = all(getattr(old, part) == getattr(new, part) for part in told)
        same &= before.turn == frame.turn and np.array_equal(before.state, frame.state)
        return 0.0 if same else 0.3
