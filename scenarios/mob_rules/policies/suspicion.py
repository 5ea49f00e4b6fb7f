"""The Pursuer's probability that each civilian is a hider."""

from typing import NamedTuple

import numpy as np

from hueandcry.model import Bools, Event, Floats, Ints, at_most, kernel

from ..facts import Table
from ..state import CIVILIAN
from .getaway import course_to, getaway, is_race
from .steps import by_an_edge

_HABITS = np.array([[0.92, 0.04, 0.04], [0.55, 0.2, 0.25], [0.1, 0.05, 0.85]])
"""How often the Hider leaves a figure alone, moves it aimlessly and moves it to some purpose,
if it lies low, is an extra, or is on its way."""

_IN_A_HIDER, _IN_ANYONE = np.array([0.29, 0.27, 0.44]), np.array([0.55, 0.25, 0.2])
"""How likely each of those habits is taken to be."""

_IN_A_COURIER = np.array([0.05, 0.43, 0.52])
"""The same for a hider with a drop to fetch, who can ill afford to lie low."""

_CHANGE = 0.1
"""The chance that a figure takes up another habit in a turn."""

_DUCKING = 2.0
"""How much likelier one is to be a hider once the Hider has him duck towards an edge."""

_TELLING = 1000.0
"""How many times likelier than all the rest together one is who has headed for gunfire."""

_NOT_SCREENING, _MOST_SCREENED = 4.0, 8.0
"""The odds against a Hider who screens his own, and the most that screens can say of a figure,
since they may be a feint."""

_LINGERING = 0.15
"""How much less likely a hider is to stand in an exit and not take it."""

_SHORTLIST = 60


class Shortlist(NamedTuple):
    """The likeliest suspects: where each stands, and the `threat` that he is there, up to 1."""

    rows: Ints
    spots: Floats
    nodes: Ints
    threat: Floats


class Suspicion:
    """Bayes' rule over the events that the Pursuer has seen, one weight a civilian.

    The Hider's moves show each figure's habit, and a habit is suspect as far as it is rarer in the
    crowd than among hiders. So decoys who keep to one make it tell less, and never more.
    One who keeps being screened is suspect too, if a hider is `screened` that often.
    The probabilities add up to the number of hiders in disguise. `may_carry` marks those who have
    been to a drop site.
    """

    def __init__(self, table: Table, screened: float) -> None:
        count, self._screened = table.layout.eligible, screened
        self._weight, self._by_habit, self._by_screens = np.ones((3, count))
        self._habits = np.tile(_IN_ANYONE, (count, 1))
        self._has_ducked, self.may_carry = np.zeros((2, count), np.bool_)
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
                weigh(self, event, table)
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
            nodes = table.nodes(spots)
            self._listed = when, Shortlist(rows, spots, nodes, self._threat(table, rows, nodes))
        return self._listed[1]

    def _threat(self, table: Table, rows: Ints, nodes: Ints) -> Floats:
        layout = table.layout
        if not is_race(table):
            to_go: Floats = table.walk_to(table.objectives(), table.xy[rows]).min(axis=0)
            return 8 / (to_go + 8)
        men = table.xy.take(table.free_pursuers(), 0)
        threat = getaway(course_to(table, layout.exits), nodes, men)
        if layout.drop_sites:
            fetching = getaway(course_to(table, layout.drop_sites), nodes, men)
            threat = np.where(self.may_carry[rows], np.maximum(threat / 2, fetching), fetching)
        return threat

    def _watch(self, event: Event, table: Table) -> None:
        """MR-6: what the Hider's move says of each figure's habit."""
        settings, layout, count = table.settings, table.layout, len(self._weight)
        rows = np.array(event.data["rows"], np.int64)
        paths = np.array(event.data["moves"]).reshape(-1, 2, 2)[rows < count]
        rows, did = rows[rows < count], np.zeros(count, np.int64)
        if len(rows):
            walk = table.walk_to(table.objectives(), paths.reshape(-1, 2))
            before, after = walk[:, 0::2], walk[:, 1::2]
            onwards = ((before - after > 1) | (after < 2 * settings.site_radius)).any(axis=0)
            ducks = ~table.view.seen[rows] | (by_an_edge(table, paths[:, 1]) & ~onwards)
            did[rows] = 1 + (onwards | ducks)
            self._weight[rows[ducks & ~self._has_ducked[rows]]] *= _DUCKING
            self._has_ducked[rows] |= ducks
            if settings.motion == "measured":  # one who strides on is no screen
                gain = before.min(axis=0) - after.min(axis=0)
                self._weigh_screens(table, paths[gain < 0.6 * settings.crowd_move, 1])
        in_a_hider = _IN_A_COURIER if layout.drop_sites else _IN_A_HIDER
        _weigh_habits(self._habits, did, table.view.seen, in_a_hider, self._by_habit)
        radius = settings.site_radius * table.inch
        for site in layout.drop_sites:
            self.may_carry |= np.hypot(*(table.xy[:count] - site.at).T) <= radius
        if settings.mission == "escape" and event.turn >= settings.exits_open:
            ends = paths[:, 0 if settings.motion == "flowing" else 1]
            for site in layout.exits:
                self._weight[rows[np.hypot(*(ends - site.at).T) <= radius]] *= _LINGERING

    def _weigh_screens(self, table: Table, moved: Floats) -> None:
        """MR-1: who keeps turning up behind those whom the Hider has `moved`, as few others do."""
        people, base, sight = table.civilians(), table.layout.base, table.view.terrain.sight
        people = people[people < len(self._weight)]
        spots = table.xy.take(people, 0)
        for man in table.free_pursuers():
            between = sight.between(table.at(man), spots, moved, base, 2 * base)
            _weigh_cover(between, people, self._screened, self._by_screens)

    def _scan(self, event: Event, table: Table) -> None:
        """MR-11: the die that finds one hider clears all whom it would have found too."""
        each = {row: int(event.data["needs"]) for row in event.data["inside"]}
        for row, needs in (each | dict(event.data["swept"])).items():
            if row < len(self._weight):
                self._weight[row] *= event.dice[0] > needs if event.dice else 1 - at_most(needs)

    def _tell(self, event: Event, table: Table) -> None:
        """MR-15: only a hider heads for gunfire."""
        if event.data.get("tell") and event.actor is not None and event.actor < len(self._weight):
            self._weight[event.actor] = _TELLING * len(self._weight)

    def _deed(self, event: Event, table: Table) -> None:
        """MR-17: one who is seen to empty the drop."""
        if event.data.get("collected") and (row := event.actor or 0) < len(self.may_carry):
            self.may_carry[row] = True

    def _scale(self, table: Table) -> None:
        weight, hidden = self._weight, table.facts.hidden
        weight[table.view.kind[: len(weight)] != CIVILIAN] = 0.0
        weight[[row for row in table.facts.cleared if row < len(weight)]] = 0.0
        by_screens = _NOT_SCREENING + np.minimum(self._by_screens, _MOST_SCREENED)
        _share_out(weight * self._by_habit * by_screens, hidden, self.of)


@kernel
def _share_out(weight: Floats, hidden: int, chance: Floats) -> None:
    """Scale the weights, as odds, until their probabilities add up to `hidden`."""
    total = weight.sum()
    for _ in range(24):
        scale, total = hidden / total if total > 0.0 else 0.0, 0.0
        for row in range(len(weight)):
            weight[row] *= scale
            chance[row] = weight[row] / (1.0 + weight[row])
            total += chance[row]


@kernel
def _weigh_habits(
    habits: Floats, did: Ints, seen: Bools, in_a_hider: Floats, weight: Floats
) -> None:
    """Update each figure's `habits` by what it `did`, and set the `weight` that they give it."""
    crowd = np.full(len(_HABITS), 0.5)
    for row in range(len(habits)):
        total = 0.0
        for k in range(len(crowd) if seen[row] or did[row] else 0):
            habits[row, k] = (habits[row, k] + _CHANGE / len(crowd)) * _HABITS[k, did[row]]
            total += habits[row, k]
        for k in range(len(crowd)):
            habits[row, k] /= total or 1.0
            crowd[k] += habits[row, k]
    for row in range(len(habits)):
        weight[row] = 0.0
        for k in range(len(crowd)):
            weight[row] += habits[row, k] * in_a_hider[k] / crowd[k]


@kernel
def _weigh_cover(between: Ints, people: Ints, screened: float, weight: Floats) -> None:
    """Update each one's `weight` by who is `between`, if a hider is `screened` that often."""
    covered, seen = 0.5, 1.0
    for count in between:
        covered, seen = covered + (count > 0), seen + (count >= 0)
    for k in range(len(people)):
        if between[k] >= 0:
            weight[people[k]] *= 1 - screened + screened * (between[k] > 0) * seen / covered


_EVIDENCE = {
    "MR-6": Suspicion._watch,
    "MR-11": Suspicion._scan,
    "MR-15": Suspicion._tell,
    "MR-17": Suspicion._deed,
}
