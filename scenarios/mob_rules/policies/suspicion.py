"""The Pursuer's probability that each civilian is a hider."""

from typing import NamedTuple

import numpy as np

from hueandcry.model import Event, Floats, Ints, at_most, kernel

from ..facts import Table
from ..state import CIVILIAN
from .screens import by_an_edge

_HIDER_DOES = np.array([0.6, 0.12, 0.28])
"""How often a hider is taken to be left alone, moved aimlessly, and moved towards an objective."""

_TRUST = 0.7
"""Under 1 because a Hider who keeps the same decoys makes one turn's evidence repeat the last."""

_DUCKING = 3.0
"""How much likelier one is to be a hider if the Hider takes him to the table's edge, or off it."""

_LINGERING = 0.15
"""How much less likely a hider is to stand in an exit and not take it."""

_SHORTLIST = 60


class Shortlist(NamedTuple):
    """The likeliest suspects: where each stands and its walk in inches to the nearest objective."""

    rows: Ints
    spots: Floats
    to_go: Floats


class Suspicion:
    """Bayes' rule over the events that the Pursuer has seen, one weight a civilian.

    The weights are scaled so that the probabilities add up to the number of hiders in disguise.
    """

    def __init__(self, table: Table) -> None:
        self._weight = np.ones(table.layout.eligible)
        self._read = 0
        self._known: tuple[int, int] | None = None
        self._listed: tuple[tuple[int, int], Shortlist] | None = None
        self.of: Floats = np.zeros(len(table.xy))

    def update(self, table: Table) -> None:
        """Take in whatever has happened since the last call."""
        if spawned := len(table.xy) - len(self.of):
            self.of = np.pad(self.of, (0, spawned))
        events, changed = table.view.events, False
        for event in events[self._read :]:
            if weigh := _EVIDENCE.get(event.rule):
                weigh(self._weight, event, table)
                changed = True
        self._read = len(events)
        known = (table.facts.hidden, len(table.facts.cleared))
        if changed or known != self._known:
            self._known = known
            self._scale(table)

    def shortlist(self, table: Table) -> Shortlist:
        """Drawn up once the crowd has moved for the turn, and again when someone is unmasked."""
        when = (table.view.turn, table.facts.hidden)
        if not self._listed or self._listed[0] != when:
            standing = (self.of * table.view.seen)[: table.layout.eligible]
            rows = np.argsort(-standing, kind="stable")[:_SHORTLIST]
            rows = rows[standing[rows] > 0]
            spots = table.xy[rows]
            to_go = table.walk_to(table.objectives(), spots).min(axis=0)
            self._listed = when, Shortlist(rows, spots, to_go)
        return self._listed[1]

    def _scale(self, table: Table) -> None:
        weight, hidden = self._weight, table.facts.hidden
        weight[table.view.kind[: len(weight)] != CIVILIAN] = 0.0
        weight[[row for row in table.facts.cleared if row < len(weight)]] = 0.0
        _share_out(weight, hidden, self.of)


@kernel
def _share_out(weight: Floats, hidden: int, chance: Floats) -> None:
    """Scale the weights, as odds, until their probabilities add up to `hidden`."""
    total = weight.sum()
    for _ in range(8):
        scale, total = hidden / total if total > 0.0 else 0.0, 0.0
        for row in range(len(weight)):
            weight[row] *= scale
            chance[row] = weight[row] / (1.0 + weight[row])
            total += chance[row]


def _moves(weight: Floats, event: Event, table: Table) -> None:
    """MR-6: hiders are moved more often than others, and to more purpose."""
    rows = np.array(event.data["rows"], np.int64)
    paths = np.array(event.data["moves"]).reshape(-1, 2, 2)[rows < len(weight)]
    rows = rows[rows < len(weight)]
    if not len(rows):
        return
    walk = table.walk_to(table.objectives(), paths.reshape(-1, 2))
    before, after = walk[:, 0::2], walk[:, 1::2]
    purposeful = ((before - after > 1) | (after < 2 * table.settings.site_radius)).any(axis=0)
    did = np.zeros(len(weight), np.int64)
    did[rows] = 1 + purposeful
    others_do = (np.bincount(did, minlength=3) + 0.5) / (len(did) + 1.5)
    ratio = ((_HIDER_DOES / others_do) ** _TRUST)[did]
    ratio[rows[by_an_edge(table, paths[:, 1]) | ~table.view.seen[rows]]] = _DUCKING
    weight *= ratio
    if table.settings.mission == "escape" and event.turn >= table.settings.exits_open:
        ends = paths[:, 0 if table.settings.motion == "flowing" else 1]
        for site in table.layout.exits:
            there = np.hypot(*(ends - site.at).T) <= table.settings.site_radius * table.inch
            weight[rows[there]] *= _LINGERING


def _scan(weight: Floats, event: Event, table: Table) -> None:
    """MR-11: a scan that finds one hider would have found them all."""
    inside = [row for row in event.data["inside"] if row < len(weight)]
    weight[inside] *= 0.0 if event.data["found"] else 1 - at_most(event.data["needs"])


def _tell(weight: Floats, event: Event, table: Table) -> None:
    """MR-15: only a hider heads for gunfire."""
    if event.data.get("tell") and event.actor is not None and event.actor < len(weight):
        weight[event.actor] = 1000 * weight.max()


_EVIDENCE = {"MR-6": _moves, "MR-11": _scan, "MR-15": _tell}
