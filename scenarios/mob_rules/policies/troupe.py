"""The Hider's figures in disguise, and the decoys that are moved just as they are."""

import numpy as np
from scipy.spatial.distance import cdist

from hueandcry.model import Batch, Bools, Floats, Ints, as_rows, at_most

from ..facts import Table
from ..state import among


class Troupe:
    """Who is in it, and where each is bound.

    `held` counts the turns that each hider has been herded back. `away` has those who were off the
    table at the Hider's last move.
    """

    def __init__(self, rng: np.random.Generator) -> None:
        self.rng = rng
        self.held: dict[int, int] = {}
        self.away: set[int] = set()
        self._decoys: list[int] = []
        self._way: dict[int, int] = {}
        self._scanned: set[int] = set()
        self._lots: dict[int, float] = {}
        self._turn = self._read = 0
        self._to_go: dict[int, float] = {}

    def take_stock(self, table: Table) -> None:
        """Once a turn, after the Pursuer's move: has it undone the last of the Hider's?"""
        if self._turn == table.view.turn:
            return
        self._turn, before, self._to_go = table.view.turn, self._to_go, {}
        for event in table.view.events[self._read :]:
            if event.rule == "MR-11" and at_most(event.data["needs"]) >= 0.5:
                self._scanned.update(event.data["inside"])
        self._read = len(table.view.events)
        rows = [row for row in table.secrets.disguised if table.view.seen[row]]
        self.away = set(table.secrets.disguised).difference(rows)
        if rows:
            walks = table.walk_to(table.next_objectives(), table.xy[rows]).min(axis=0)
            self._to_go = dict(zip(rows, walks.tolist(), strict=True))
        # In a flowing turn the Hider's order replaces the Pursuer's, which so holds nobody back.
        steered = table.steered() if table.settings.motion == "measured" else set()
        herding = 2 * len(steered) > len(table.crowd)  # then one who is left has nowhere to go
        for row in table.secrets.disguised:
            gain = before.get(row, 0.0) - self._to_go.get(row, np.inf)
            undone = (herding or row in steered) and gain < table.settings.crowd_move / 3
            stuck = table.settings.returning == "steered" if row in self.away else undone
            self.held[row] = self.held.get(row, 0) + 1 if stuck else 0

    def members(self, table: Table, batch: Batch, least: int) -> Ints:
        """The hiders and their decoys, in no telling order. Spent decoys are replaced."""
        movable = np.zeros(len(table.xy), np.bool_)
        movable[batch.rows] = True
        own = [row for row in table.secrets.disguised if movable[row]]
        wanted = batch.most if table.secrets.disguised else least
        spent = set(table.facts.cleared) | self._scanned
        if exits := [site.at for site in table.layout.exits]:  # there, a decoy blocks the way
            gaps = cdist(exits, table.xy[: table.layout.eligible]).min(axis=0) / table.inch
            spent.update((gaps < table.settings.site_radius + 1).nonzero()[0].tolist())
        self._decoys = [row for row in self._decoys if row not in spent]
        rows = own + [row for row in self._decoys if movable[row]]
        if len(rows) < wanted:
            movable[[*rows, *spent]] = False
            fresh = np.flatnonzero(movable[: table.layout.eligible])
            hired = self.rng.permutation(fresh)[: wanted - len(rows)].tolist()
            self._decoys += hired
            rows += hired
        rows = rows[:wanted]
        spare = [row for row in batch.rows[: 2 * least].tolist() if row not in rows]
        return np.sort(as_rows(rows + spare[: max(least - len(rows), 0)]))

    def wards(self, table: Table, feints: float) -> list[int]:
        """Whom to screen. Screens point to whom they cover, so a share of the hiders, the
        `feints`, are drawn by lot to have a decoy screened in their place, or as well."""
        own, decoys = table.secrets.disguised, iter(self._decoys)
        self._lots = self._lots or dict(zip(own, self.rng.random(len(own)).tolist(), strict=True))
        rows = [next(decoys, row) if self._lots.get(row, 1) < feints else row for row in own]
        if table.settings.scan_sweeps:  # whoever is left open is tested, suspected or not
            rows = list(dict.fromkeys([*own, *rows]))
        return [row for row in rows if table.view.seen[row]]

    def destinations(self, table: Table, walk: Floats, detours: Floats, rows: Ints) -> Ints:
        """Each takes the nearest exit; with a dead drop, after calling at a site.

        `walk` has the inches to each objective from each of the `rows`.
        """
        drops = len(table.layout.drop_sites)
        which: Ints = (walk + detours[:, None])[drops:].argmin(axis=0) + drops
        secrets = table.secrets
        for i, row in enumerate(rows.tolist() if drops else ()):
            if row in secrets.disguised:
                self._way[row] = secrets.drop if secrets.carrier is None else -1
            elif row not in self._way:
                self._way[row] = int(self.rng.integers(drops))
            elif self._way[row] >= 0 and walk[self._way[row], i] <= table.settings.site_radius:
                self._way[row] = -1
            if self._way[row] >= 0:
                which[i] = self._way[row]
        return which


def tells(table: Table, rows: Ints, goals: Floats) -> Bools:
    """MR-15: the moves that would give a hider away, and that there is time to put off."""
    shots, settings = np.array(table.facts.gunfire)[:, None], table.settings
    before, after = (np.linalg.norm(shots - at, axis=2).min(0) for at in (table.xy[rows], goals))
    nearer = (after < before + table.inch) & (before <= settings.earshot * table.inch)
    telling: Bools = nearer & among(rows, as_rows(table.secrets.disguised))
    return telling & (settings.turns - table.view.turn > 2)
