"""Which figures and moves of a frame a viewer may be shown."""

import numpy as np

from hueandcry.model import Bools, Frame, Move, Recording


def known_figures(frame: Frame, viewer: str) -> Bools:
    """The figures whose place and state `viewer` may know."""
    known = np.ones(len(frame.xy), bool)
    if (visible := frame.scenes[viewer].visible) is not None:
        known[: len(visible)], known[len(visible) :] = visible, False
    return known


def known_moves(recording: Recording, index: int, frame: Frame, viewer: str) -> list[Move]:
    """The moves to `frame` of figures known at both ends; any other would show a hiding place."""
    known = known_figures(frame, viewer)
    if index and frame.moves and frame.scenes[viewer].visible is not None:
        before = known_figures(recording.frame(index - 1), viewer)
        known[: len(before)] &= before
    return [move for move in frame.moves if known[move.row]]
