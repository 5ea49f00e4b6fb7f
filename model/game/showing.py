"""What a game shows of itself: a view to a side, and frames to its watchers."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ..basics.arrays import Bools, Codes, Floats
from ..basics.kernels import lean_kernel
from ..motion.orders import Move
from .events import Event
from .frames import Frame
from .policies import beliefs_of
from .results import with_measured
from .scenes import EVERYONE, Scene, side_of_kind
from .views import View

if TYPE_CHECKING:
    from .game import Game

_ALL = np.empty(0, np.bool_)


def view_of(game: "Game", side: str, known: Sequence[Event]) -> View:
    """A side's copy of the game, with the events that are `known` to it."""
    figures, rulebook = game.figures, game.rulebook
    seen, kind = figures.present, figures.kind.copy()
    state, owner = figures.state.copy(), figures.side.copy()
    for row, guise in rulebook.guises(side).items():
        kind[row], owner[row] = guise[0], side_of_kind(figures.kind, figures.side, guise[0])
        state[row] = guise[1] if seen[row] else state[row]
    if (visible := rulebook.visible(side)) is not None:
        seen &= visible
    _conceal(xy := figures.xy.copy(), state, owner, seen, _ALL if visible is None else visible)
    settings, terrain = rulebook.known_settings(side), rulebook.known_terrain(side)
    rules, events, facts = type(rulebook), tuple(known), rulebook.facts(side)
    return View(
        side, game.turn, rules, settings, terrain, seen, xy, kind, state, owner, events, facts
    )


@lean_kernel
def _conceal(xy: Floats, state: Codes, owner: Codes, seen: Bools, visible: Bools) -> None:
    for row in range(len(seen)):
        if not seen[row]:
            xy[row, 0] = xy[row, 1] = np.nan
        if row < len(visible) and not visible[row]:
            state[row] = owner[row] = -1


def frame_of(game: "Game", moves: Sequence[Move], scenes: Mapping[str, Scene] | None) -> Frame:
    """The game as it stands. Without `scenes` the rulebook is asked for new ones."""
    if scenes is None:
        scenes = {viewer: _scene(game, viewer) for viewer in (*game.sides, EVERYONE)}
    f = game.figures
    columns = (f.xy, f.kind, f.state, f.side, f.heading, f.radius, f.half_length)
    copies: list[Any] = [column.copy() for column in columns]
    when = (game.clock, game.turn, len(game.events))
    copies.append({name: column.copy() for name, column in f.variables.columns.items()})
    copies.append({name: tuple(words) for name, words in f.variables.choices.items()})
    return Frame(*when, game.terrain, scenes, moves, *copies)


def _scene(game: "Game", viewer: str) -> Scene:
    scene = game.rulebook.scene(viewer)
    if viewer == EVERYONE:  # a mean or a measure may give a secret away
        scene.gauges = with_measured(game, scene.gauges)
    else:
        visible = game.rulebook.visible(viewer)
        scene.visible = None if visible is None else visible.copy()
        scene.guises = dict(game.rulebook.guises(viewer))
        scene.old_terrain = game.rulebook.known_terrain(viewer) is not game.terrain
    for side, policy in game.policies.items():
        if viewer in (side, EVERYONE):
            beliefs = beliefs_of(policy, len(game.figures))
            scene.beliefs = scene.beliefs if beliefs is None else beliefs
    return scene
