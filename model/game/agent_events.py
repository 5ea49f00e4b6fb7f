"""What agents do to any game, whatever its rulebook (A-1): come, go, and be heard."""

from typing import TYPE_CHECKING, Any

import numpy as np

from ..basics.arrays import Point
from ..basics.errors import InputError, match_name
from ..basics.limits import MOST_FIGURES
from ..figures.figure import Figure
from ..figures.hearing import in_words
from ..figures.kinds import REMOVED
from .rulebook import AGENTS_RULE

if TYPE_CHECKING:
    from .game import Game


def spawn(game: "Game", kind: str, at: Point, side: str | None) -> Figure:
    """Add a figure like the first of its kind, at the nearest spot with room."""
    figures = game.figures
    kind = match_name(kind, figures.kind_code, "kind of figure")
    if not game.space.in_bounds(at):
        raise InputError(f"cannot spawn at ({at[0]:g}, {at[1]:g}), which is off the terrain.")
    if len(figures) >= MOST_FIGURES:
        raise InputError(f"cannot spawn beyond the limit of {MOST_FIGURES:,} figures.")
    on_foot = (
        it | {"side": None} for it in figures.usual.values() if not np.any(it["half_length"])
    )
    usual: Any = figures.usual.get(kind) or next(on_foot, None)
    if usual is None:
        raise InputError(f"cannot spawn a {kind}: the rulebook has not said how large one is.")
    side = usual["side"] if side is None else match_name(side, game.sides, "side")
    size: Any = {
        key: float(np.median(usual[key])) if np.size(usual[key]) else 1.34
        for key in ("radius", "half_length", "speed")
    }
    figure: Figure = figures[figures.add(kind, at, REMOVED.name, side=side, **size).item()]
    if (spot := figures.free_spot(figure.unique_id, at)) is None:
        raise InputError(f"there is no room to spawn a {kind} near ({at[0]:g}, {at[1]:g}).")
    game.motion.place(figure.unique_id, spot)
    present = [state.name for state in figures.states if state.present]
    figure.state = usual["state"] if usual["state"] in present else present[0]
    game.rulebook.on_spawn(figure)
    _tell(game, figure, "is brought onto the table")
    figures.set_up(figure.unique_id)
    return figure


def remove(game: "Game", figure: Figure) -> None:
    """Take a figure off the table for good."""
    if figure.state != REMOVED.name:
        _tell(game, figure, "is removed from the table")
        game.rulebook.on_remove(figure)
        figure.state = REMOVED.name


def _tell(game: "Game", figure: Figure, what: str) -> None:
    row, rulebook = figure.unique_id, game.rulebook
    knowing = tuple(
        side
        for side in game.sides
        if ((visible := rulebook.visible(side)) is None or visible[row])
        and row not in rulebook.guises(side)
    )
    text = f"{figure.kind.capitalize()} {row} {what}."
    game.log(AGENTS_RULE.id, text, row, seen_by=None if knowing == game.sides else knowing)


def deliver_shouts(game: "Game") -> None:
    """Begin a turn's hearing. A side is told what its figures hear, but not by whom it was said."""
    hearing = game.figures.hearing
    hearing.next_turn()
    if not len(hearing.listeners):
        return
    owners = game.rulebook.owners()[hearing.listeners]
    heard: dict[tuple[int, str], dict[int, None]] = {}
    for k in np.flatnonzero(owners >= 0).tolist():
        words = in_words(hearing.messages[hearing.said[k]])
        heard.setdefault((owners.item(k), words), {})[hearing.listeners.item(k)] = None
    for (owner, words), listeners in heard.items():
        if game.clock < hearing.told.get((owner, words), -np.inf) + game.rulebook.repeats_after:
            continue
        hearing.told[owner, words] = game.clock
        first, *others = listeners
        kind, kinds = game.figures[first].kind, game.figures.kind
        is_alone = np.count_nonzero(kinds == kinds[first]) == 1
        who = f"The {kind}" if is_alone else f"{kind.capitalize()} {first}"
        text = f'{who} {f"and {len(others)} more hear" if others else "hears"} "{words}"'
        seen_by = (game.sides[owner],)
        game.log(AGENTS_RULE.id, text, first, seen_by=seen_by, message=words, heard_by=[*listeners])
