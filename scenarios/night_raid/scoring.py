"""Captures, thefts and the end of a raid (N-6, N-8)."""

from math import ceil

import numpy as np

from hueandcry.agents import live
from hueandcry.model import Floats, Json, Mark

from ..live import touch
from .settings import HERDSMEN, RUSTLERS
from .state import RaidState


def seize(raid: RaidState, before: Floats) -> None:
    """A herdsman or sentry takes the rustler whom he is after, on coming within reach."""
    for man, rustler in raid.pursuits:
        if man.on_table and rustler.on_table and touch(man, rustler, man.reach, before) is not None:
            text = f"{man.kind.title()} {man.unique_id} seizes rustler {rustler.unique_id}."
            marks = [Mark("ripple", rustler.xy, radius=6, tone=HERDSMEN)]
            raid.game.log(
                "N-6", text, man.unique_id, rustler.unique_id, moment="Captured", marks=marks
            )
            rustler.state = "captured"
            for other in raid.people():
                if other is man or other.sees(rustler):
                    other.forget(rustler.unique_id)


def reach_home(raid: RaidState) -> None:
    """A cow is stolen on getting there with a rustler in sight of her, and a rustler who has done
    is safe."""
    game, figures, radius = raid.game, raid.game.figures, raid.settings.home_radius
    cows = raid.cows()
    there = cows[live.length(figures.xy[cows] - raid.home) < radius]
    there = there[~raid.pen.holds(figures.xy[there])]
    if len(there := there[raid.visible(RUSTLERS)[there]] if len(there) else there):
        moment = "" if count(raid, "stolen") else "Stolen"
        figures.state[there] = figures.state_code["stolen"]
        text = f"The rustlers bring {len(there)} of the herd home, making {count(raid, 'stolen')}."
        game.log("N-8", text, at=raid.home, seen_by=(RUSTLERS,), moment=moment)
    for rustler in raid.people(RUSTLERS):
        if rustler.homeward and rustler.distance_to(raid.home) < radius:
            text = f"Rustler {rustler.unique_id} is away."
            game.log("N-8", text, rustler.unique_id, seen_by=(RUSTLERS,))
            rustler.state = "escaped"


def count(raid: RaidState, state: str) -> int:
    """How many figures are in a state."""
    figures = raid.game.figures
    return int(np.count_nonzero(figures.state == figures.state_code[state]))


def quota(raid: RaidState) -> int:
    """The cows that the rustlers need."""
    return max(ceil(raid.settings.quota * (len(raid.cows()) + count(raid, "stolen")) - 1e-9), 1)


def judge(raid: RaidState, time_is_up: bool) -> None:
    """It ends when no rustler or no cow is left."""
    if raid.people(RUSTLERS) and len(raid.cows()) and not time_is_up:
        return
    stolen = count(raid, "stolen")
    winner = RUSTLERS if stolen >= quota(raid) else HERDSMEN
    why = "Time is up" if time_is_up else "The raid is over"
    text = f"{why}, with {stolen} of {stolen + len(raid.cows())} cows stolen. The {winner} win."
    raid.game.log("N-8", text, moment="The end")
    raid.game.end(winner)


def metrics(raid: RaidState) -> dict[str, Json]:
    """The same keys in every game."""
    counts = {"cows_stolen": count(raid, "stolen"), "captured": count(raid, "captured")}
    return {"seconds": raid.game.clock, **counts, **raid.times, "stampedes": raid.stampedes}
