"""A hider who gives up his disguise to start a panic, so that the others get on (MR-15)."""

from collections.abc import Mapping

from ..facts import Table


def gunman(table: Table, held: Mapping[int, int], patience: int) -> int | None:
    """Who opens fire: the hindmost, once the foremost has been `held` beyond his `patience`.

    A mission that one hider can finish has men to spare for it, until he has the drop.
    """
    own = [row for row in table.secrets.disguised if table.view.seen[row]]
    if table.settings.mission == "escape" or table.secrets.carrier is not None:
        return None
    if len(own) < 2 or table.facts.revealed or not (men := table.free_pursuers()):
        return None
    to_go = table.walk_to(table.next_objectives(), table.xy[own])[0]
    if held.get(own[to_go.argmin()], 0) <= patience:
        return None
    row: int = own[to_go.argmax()]
    return row if (table.between(table.at(row), table.xy[men]) >= 0).any() else None
