"""Who has won (MR-17, MR-B7, MR-B8), and the measures of a run."""

from hueandcry.model import Json

from .state import HIDER, PURSUER, STATE, Hunt

_TALLIES = (
    *("escaped", "captured", "down", "scans", "grabs", "false arrests", "shots", "panics", "tells"),
    *("revealed by scan", "revealed by grab", "revealed by choice", "revealed in the act"),
)


def judge(hunt: Hunt, time_is_up: bool = False) -> None:
    """End the game if the mission is done, or can no longer be."""
    verdict = None if hunt.over else _verdict(hunt)
    if verdict is None and time_is_up and not hunt.over:
        verdict = PURSUER, "MR-B7", _too_late(hunt)
    if verdict:
        winner, rule, why = verdict
        hunt.over = True
        hunt.game.log(rule, f"{why}. The {winner.capitalize()} wins.", moment="The end")
        hunt.game.end(winner)


def _too_late(hunt: Hunt) -> str:
    turn, settings = hunt.game.turn, hunt.settings
    if hunt.layout.exits and turn < settings.exits_open:
        return f"Time is up before the exits open, in turn {settings.exits_open}"
    if hunt.layout.target is not None and turn < settings.target_exposed:
        return f"Time is up before the target may be attacked, in turn {settings.target_exposed}"
    return "Time is up with the mission undone"


def _verdict(hunt: Hunt) -> tuple[str, str, str] | None:
    settings, carrier, escaped = hunt.settings, hunt.secrets.carrier, hunt.tally["escaped"]
    if settings.mission == "escape":
        if 2 * escaped > hunt.hiders:
            return HIDER, "MR-17", f"{escaped} of {hunt.hiders} hiders are away"
        if 2 * (escaped + hunt.in_play) <= hunt.hiders:
            return PURSUER, "MR-17", "Too few hiders are left to get most of them out"
    elif hunt.layout.target is not None and not hunt.on_table(hunt.layout.target):
        return HIDER, "MR-17", "The target is down"
    elif carrier is not None and carrier not in (*hunt.secrets.disguised, *hunt.revealed):
        if hunt.game.figures.state[carrier] == STATE["escaped"]:
            return HIDER, "MR-17", "The drop has been carried off"
        return PURSUER, "MR-17", "The drop is found on its carrier"
    return None if hunt.in_play else (PURSUER, "MR-17", "No hider is left")


def count_metrics(hunt: Hunt) -> dict[str, Json]:
    """The same keys in every game."""
    return {key.replace(" ", "_"): hunt.tally[key] for key in _TALLIES} | {
        "first_reveal_turn": hunt.first_reveal,
        "pursuers_down": sum(
            hunt.game.figures[row].state == "down" for row in hunt.layout.pursuers
        ),
    }
