"""What a person has made, and would lose if other runs took the place of those on show."""

from collections.abc import Sequence

from hueandcry.scenarios import Description

from .runs import Run


def at_stake(old: Sequence[Run], new: Sequence[Run] = ()) -> list[str]:
    """In words, whatever is in `old` and neither in `new` nor in a file that has been saved."""
    lost = []
    # Keep this, and a fork in the place of the one beside, are themselves his say about a fork.
    chosen = bool(set(old) & set(new))
    for run in old:
        if run in new or not (was := run.description):
            continue
        same = [now for it in new if (now := it.description) and _same_start(was, now)]
        if run.seat and not (same and new[0].seat):
            lost.append(f"the game of {was.scenario.name} that you are playing")
        if run.saved or run.seat:
            continue
        if was.answers.keys() - {asked for now in same for asked in now.answers}:
            lost.append(f"the game of {was.scenario.name} that you played")
        forked = run is not old[0] or (was.changes and not any(now.changes for now in same))
        if forked and not chosen:
            lost.append(f"your fork of {was.scenario.name}")
        if run.set_up and not any(it.set_up for it in new):
            lost.append(f"your settings for {was.scenario.name}")
    return list(dict.fromkeys(lost))


def _same_start(one: Description, other: Description) -> bool:
    return (one.seed, one.scenario.settings) == (other.seed, other.scenario.settings)
