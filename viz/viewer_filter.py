"""The one filter that decides what a viewer may see, for the page and the exports alike."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import PurePath

import numpy as np

from hueandcry.model import (
    EVERYONE,
    Answered,
    Bools,
    Event,
    Floats,
    Frame,
    Recording,
    Scene,
    Terrain,
    TurnEnd,
    match_name,
    side_of_kind,
)


class FilteredRecording:
    """Reads like `recording`, which may still be growing, without what `viewer` may not know."""

    def __init__(self, recording: Recording, viewer: str) -> None:
        self._recording, self.header = recording, recording.header
        self.legend, self.times = self.header["legend"], recording.times
        self.viewer = match_name(viewer, [*self.legend["sides"], EVERYONE], "view")
        self.index_at = recording.index_at
        self._scene = (Scene(), Scene())  # the last one read, and what is shown of it
        self._words: dict[str, list[str]] = {}
        self._present = np.array([state["present"] for state in self.legend["states"]], bool)
        self.header["policies"] = {s: PurePath(n).name for s, n in self.header["policies"].items()}
        settings = self.header["scenario"]["settings"]
        self.live = bool(self.legend["sides"]) and {"seconds", "turn_seconds"} <= settings.keys()
        """Whether the sides' figures move all at once, in turns too short to count by."""
        if self.viewer != EVERYONE:
            self.header |= {"seed": None, "parameters": {}}  # the seed holds every secret

    def __len__(self) -> int:
        return len(self._recording)

    def frame(self, index: int) -> Frame:
        """A frame with the viewer's scene alone.

        An unknown figure's codes are -1. Its place is NaN, as is that of one off the table, and so
        is a variable that the viewer may not know.
        """
        frame = self._recording.frame(index)
        scene, known = frame.scenes[self.viewer], self._known(frame)
        frame = self._without_secret_variables(frame, known)
        if scene.guises:
            frame = _disguised(frame, scene.guises, known)
        if scene is not self._scene[0]:
            self._scene = (scene, replace(scene, guises={}))
        shown, followed = known & self._present[frame.state], known.copy()
        # The move of a figure that is hidden at either end would show its hiding place.
        if index and frame.moves and scene.visible is not None:
            before = self._known(self._recording.frame(index - 1))
            followed[: len(before)] &= before
        return replace(
            frame,
            terrain=self._first_terrain if scene.old_terrain else frame.terrain,
            scenes={self.viewer: self._scene[1]},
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

    @cached_property
    def _first_terrain(self) -> Terrain:
        return self._recording.frame(0).terrain

    def _without_secret_variables(self, frame: Frame, known: Bools) -> Frame:
        """A side knows those of its own figures, and any but the secret ones of nobody's."""
        if self.viewer == EVERYONE or not frame.variables:
            return frame
        own = frame.side == self.legend["sides"].index(self.viewer)
        public = own | (known & (frame.side < 0) & self._present[frame.state])
        variables, choices = {}, {}
        for variable in self.legend["variables"]:
            name, shown = variable["name"], own if variable["secret"] else public
            variables[name] = np.where(shown, frame.variables[name], np.nan)
            if name in frame.choices:
                # The words that others have used would tell of them, and so would their numbers.
                met = self._words.setdefault(name, list(variable.get("choices", ())))
                codes, places = np.unique(variables[name], return_inverse=True)
                words = [frame.choices[name][int(code)] for code in codes[~np.isnan(codes)]]
                met += sorted(set(words).difference(met))
                variables[name] = np.array([*map(met.index, words), np.nan])[places]
                choices[name] = list(met)
        return replace(frame, variables=variables, choices=choices)

    def _known(self, frame: Frame) -> Bools:
        """The figures whose place and state the viewer may know."""
        known = np.ones(len(frame.xy), bool)
        if (visible := frame.scenes[self.viewer].visible) is not None:
            known[: len(visible)], known[len(visible) :] = visible, False
        return known


def _disguised(frame: Frame, guises: Mapping[int, tuple[int, int]], known: Bools) -> Frame:
    """Each figure as what it is taken for.

    It gets the size and the variables that are usual in that kind: a gap would single it out.
    """
    rows = np.array([row for row in guises if 0 <= row < len(known)], int)
    kind, state, side = frame.kind.copy(), frame.state.copy(), frame.side.copy()
    kind[rows], state[rows] = np.reshape([guises[row] for row in rows], (-1, 2)).T
    side[rows] = [side_of_kind(frame.kind, frame.side, code) for code in kind[rows]]
    genuine = known.copy()
    genuine[rows] = False

    def usual(column: Floats, otherwise: Floats) -> Floats:
        column = column.copy()
        for code in np.unique(kind[rows]):
            peers = np.sort(column[genuine & (kind == code) & ~np.isnan(column)])
            alike = rows[kind[rows] == code]
            column[alike] = peers[(len(peers) - 1) // 2] if len(peers) else otherwise[alike]
        return column

    unknown = np.full(len(known), np.nan)
    variables = {name: usual(column, unknown) for name, column in frame.variables.items()}
    radius = usual(frame.radius, frame.radius)
    return replace(frame, kind=kind, state=state, side=side, radius=radius, variables=variables)
