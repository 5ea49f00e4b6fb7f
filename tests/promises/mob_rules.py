"""What the labels of Mob Rules' options promise."""

from math import dist

import numpy as np


def kept(game, option, xy, events):
    """Assert that the label came true, and return whether what it gave odds for succeeded."""
    answer, hunt = option.answer, game.rulebook
    told = {event.rule: event for event in reversed(events)}
    if answer.action == "shoot":
        assert events[0].target == answer.target
        return events[0].text.endswith("a hit.")
    if answer.action == "grab":
        assert events[0].target == answer.target
        return events[0].text.endswith("wins.")
    if answer.action == "scan":  # the die is secret, so hold the odds to the number needed
        assert option.odds == np.clip(told["MR-11"].data["needs"], 0, 6) / 6
    elif answer.action == "reveal":
        assert game.figures[answer.target].kind == "hider"
    elif answer.action == "escape":
        assert events[0].moment == "Escape"
    elif answer.action == "collect":
        assert hunt.secrets.carrier is not None
    elif answer.action == "board":
        assert answer.target in hunt.aboard.values()
    elif answer.action in ("move", "sprint") and "MR-B3" in told and not answer.moves:
        row = told["MR-B3"].actor
        went = dist(xy[row], hunt.at(row))
        if hunt.settings.motion == "measured":
            assert ("no further" in told["MR-B3"].text) == (went < 0.05 * hunt.inch)
    return None
