"""What the options of Cattle Raid promise."""

import numpy as np

_SHOWN_BY = {
    "dismantle": {"CR-17"},
    "break-in": {"CR-18"},
    "catch": {"CR-19"},
    "plunder": {"CR-22", "CR-23", "CR-24"},
    "wake": {"CR-26a"},
    "leave": {"CR-8"},
    "charge": {"CR-B6"},
    "shoot": {"CR-B5"},
    "reload": {"CR-B5"},
    "rally": {"CR-B7"},
    "frighten": {"CR-10"},
    "totem": {"CR-B2"},
    "shift": {"CR-4"},
    "remove": {"CR-4"},
}


def kept(game, option, xy, events):
    answer = option.answer
    assert not any("short" in event.text for event in events)
    if answer.action not in _SHOWN_BY:
        return None
    first = next((event for event in events if event.rule in _SHOWN_BY[answer.action]), None)
    if first is None:
        lost = "dangerous" in option.label and game.figures[answer.actor].place == "eliminated"
        alarm = any(event.moment == "Alarm" for event in events)
        ambushed = any(event.rule == "CR-B6" and event.turn <= 3 for event in events)
        assert lost or alarm or ambushed, option.label
        return False if lost else None
    if answer.action == "charge" and first.target == answer.target:
        return np.greater(*first.data["successes"])
    if answer.action == "shoot":
        saves = events[1].dice if events[1:] and "cover" in events[1].text else ()
        return first.data["hits"] > game.settings.successes(saves)
    if answer.action in ("rally", "frighten"):
        return game.settings.successes(first.dice) > 0
    return first.data.get("caught", first.data.get("through"))
