"""The one filter that decides what a viewer may see, for the page and the exports alike."""

from dataclasses import replace
from pathlib import PurePath

import numpy as np

from hueandcry.model import EVERYONE, Answered, Bools, Event, Frame, Recording, TurnEnd, match_name


class FilteredRecording:
    """Reads like `recording`, which may still be growing, without what `viewer` may not know."""

    def __init__(self, recording: Recording, viewer: str) -> None:
        self._recording, self.header = recording, recording.header
        self.legend, self.times = self.header["legend"], recording.times
        self.viewer = match_name(viewer, [*self.legend["sides"], EVERYONE], "view")
        self.index_at = recording.index_at
        self._present = np.array([state["present"] for state in self.legend["states"]], bool)
        self.header["policies"] = {s: PurePath(n).name for s, n in self.header["policies"].items()}
        if self.viewer != EVERYONE:
            self.header["seed"] = None  # it holds every secret

    def __len__(self) -> int:
        return len(self._recording)

    def frame(self, index: int) -> Frame:
        """A frame with the viewer's scene alone.

        An unknown figure's codes are -1. Its place is NaN, as is that of one off the table.
        """
        frame = self._recording.frame(index)
        scene, known = frame.scenes[self.viewer], self._known(frame)
        shown, followed = known & self._present[frame.state], known.copy()
        # The move of a figure that is hidden at either end would show its hiding place.
        if index and frame.moves and scene.visible is not None:
            before = self._known(self._recording.frame(index - 1))
            followed[: len(before)] &= before
        return replace(
            frame,
            scenes={self.viewer: scene},
            moves=[move for move in frame.moves if followed[move.row]],
            xy=np.where(shown[:, None], frame.xy, np.nan),
            kind=np.where(known, frame.kind, -1),
            state=np.where(known, frame.state, -1),
            side=np.where(known, frame.side, -1),
            heading=np.where(shown, frame.heading, 0),
            radius=np.where(known, frame.radius, 0),
            half_length=np.where(known, frame.half_length, 0),
        )

    def events(self, start: int, stop: int | None = None) -> dict[int, Event]:
        """The known events among those numbered from `start` up to `stop`, by number."""
        numbered = enumerate(self._recording.events(start, stop), max(start, 0))
        return {number: event for number, event in numbered if event.known_to(self.viewer)}

    def answers(self, turn: int) -> list[Answered]:
        """The viewer's own answers in one turn."""
        return [it for it in self._recording.answers(turn) if self.viewer in (EVERYONE, it.side)]

    def turns(self, start: int = 0) -> list[TurnEnd]:
        """The whole turns from `start` on, with the viewer's gauges alone."""
        return [
            end._replace(digest="", gauges={self.viewer: end.gauges.get(self.viewer, {})})
            for end in self._recording.turns(start)
        ]

    def _known(self, frame: Frame) -> Bools:
        """The figures whose place and state the viewer may know."""
        known = np.ones(len(frame.xy), bool)
        if (visible := frame.scenes[self.viewer].visible) is not None:
            known[: len(visible)], known[len(visible) :] = visible, False
        return known
