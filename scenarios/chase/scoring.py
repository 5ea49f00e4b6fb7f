"""Who has won, and the measures of a chase (C-8)."""

from hueandcry.model import Json

from .settings import CHASER, FUGITIVE
from .state import ChaseState

_LOST_AFTER = 3.0  # seconds out of every chaser's sight


def note_sight(chase: ChaseState) -> None:
    """Keep count of when the chasers have a real fugitive in sight. Neither side is told."""
    game, suspects = chase.game, chase.suspects()
    at_large = [fugitive for fugitive in chase.fugitives if fugitive.on_table]
    if seen := next((it for it in at_large if it.unique_id in suspects), None):
        if chase.lost:
            chase.tally["times_found"] += 1
            text = (
                f"The fugitive is found again, after {game.clock - (chase.last_seen or 0):.0f} s."
            )
            game.log("C-3", text, seen.unique_id, seen_by=(), moment="Found")
        chase.last_seen, chase.lost = game.clock, False
    elif at_large and not chase.lost and chase.last_seen is not None:
        chase.lost = game.clock - chase.last_seen >= _LOST_AFTER
        if chase.lost:
            chase.tally["times_lost"] += 1
            text = "The chasers have lost sight of the fugitive."
            game.log("C-3", text, at_large[0].unique_id, seen_by=(), moment="Lost")


def note_moods(chase: ChaseState) -> None:
    """Tell the fugitives' own side when one bolts, slows down or runs out of breath."""
    for fugitive in chase.people(FUGITIVE):
        row, name = fugitive.unique_id, chase.name_of(fugitive)
        ran, was_winded = chase.told.get(row, (True, False))
        runs, winded = chase.told[row] = fugitive.fleeing, fugitive.breath < 0.01 + 0.2 * was_winded
        if runs != ran:
            text = f"{name} {'bolts' if runs else 'thinks that he has shaken them off'}."
            chase.game.log("C-3", text, row, seen_by=(FUGITIVE,))
        if winded and not was_winded:
            chase.game.log("C-4", f"{name} is out of breath.", row, seen_by=(FUGITIVE,))


def count(chase: ChaseState, state: str) -> int:
    """How many fugitives are in a state."""
    return sum(fugitive.state == state for fugitive in chase.fugitives)


def judge(chase: ChaseState, time_is_up: bool) -> None:
    """The chasers win by taking more than half of the fugitives in time."""
    at_large = any(fugitive.on_table for fugitive in chase.fugitives)
    if at_large and not time_is_up:
        return
    taken, all_told = count(chase, "captured"), len(chase.fugitives)
    winner = CHASER if 2 * taken > all_told else FUGITIVE
    why = f"{'Time is up' if at_large else 'The chase is over'}, with {taken} of {all_told} taken."
    if all_told == 1:
        how = "been taken" if taken else "got away"
        why = "Time is up, and he is at large." if at_large else f"He has {how}."
    plural = winner == CHASER or all_told > 1
    outcome = f"The {winner}s win." if plural else "The fugitive wins."
    chase.game.log("C-8", f"{why} {outcome}", moment="The end")
    chase.game.end(winner)


def metrics(chase: ChaseState) -> dict[str, Json]:
    """The same keys in every game."""
    seconds = chase.game.clock
    return {
        "seconds": seconds,
        "captured": count(chase, "captured"),
        "escaped": count(chase, "escaped"),
        "capture_time": chase.capture_time,
        "seen_share": round(chase.seconds_seen / seconds, 4) if seconds else 0.0,
        **{key: chase.tally[key] for key in ("times_lost", "times_found", "false_stops")},
    }
