"""What can be heard in the night (N-4).

Loudness falls with the square of distance and grows with the square of speed, so the distance at
which a sound is just heard is in proportion to the speed.
"""

from collections.abc import Iterator
from math import hypot
from typing import Any

from hueandcry.agents import live
from hueandcry.model import stream

from .settings import HERDSMEN, RUSTLERS
from .state import RaidState

_ANEW = 2.0  # seconds after which a sound that goes on counts as another


def made(raid: RaidState) -> Iterator[tuple[Any, str, float]]:
    """Who has made what sound in this turn, and how far it carries. The most uneasy cow speaks
    for the herd."""
    for rustler in raid.people(RUSTLERS):
        yield rustler, "footsteps", rustler.footfall * hypot(*rustler.velocity)
        if rustler.at_gate and not raid.gate_open and rustler.goal is None:
            yield rustler, "the gate", rustler.creak
    if len(cows := raid.cows()):
        figures = raid.game.figures
        cow = figures[cows[figures.variables.columns["fear"][cows].argmax()]]
        yield cow, "the cattle", cow.lowing * cow.fear


def carry(raid: RaidState) -> None:
    """Tell each man who is awake and listening of the sounds within his earshot, misplaced."""
    game = raid.game
    listening = [it for it in raid.people(HERDSMEN) if it.state != "asleep" and not it.quarry()]
    listening = [it for it in listening if not it.noise or game.clock >= it.noise.time + _ANEW]
    for maker, what, reach in made(raid):
        if reach > 1:
            raid.sounds.append((maker.xy, reach, RUSTLERS if maker.kind == "rustler" else None))
        for man in listening:
            if (far := man.distance_to(maker)) < reach * man.earshot:
                luck = stream(game.seed, f"ears {game.turn} {man.unique_id} {maker.unique_id}")
                error = far * raid.settings.bearing_error
                x, y = luck.normal(maker.xy, error).tolist()
                maker.tell([man], live.Word(what, (x, y), game.clock, error=error))
                if raid.first("heard_time"):
                    text = f"{man.kind.title()} {man.unique_id} is the first to hear {what}."
                    game.log("N-4", text, man.unique_id, seen_by=(HERDSMEN,), moment="A sound")
