"""The Pursuer's policies."""

from math import dist

import numpy as np

from hueandcry.model import (
    COMPASS,
    Answer,
    Decision,
    Floats,
    Ints,
    Moves,
    as_rows,
    at_most,
    die_beats,
    parameter,
)

from ..facts import Table
from ..state import CIVILIAN, TARGET
from .player import Player
from .posts import herded, in_the_way, safest, vantage
from .suspicion import Suspicion

_STEPS = np.vstack([(0, 0), COMPASS])


class Watchful(Player):
    """Works out who in the crowd is a hider, holds the likeliest back and takes them alive.

    Each pursuer shadows a suspect from a spot with a clear line, scans where a find is likeliest,
    and grabs when the chance of a capture is worth the panic. He shoots only whom he cannot reach.
    """

    herding = parameter(20, "The suspects whom he drags back in the crowd's move.", ge=0, le=10_000)
    panic_cost = parameter(0.07, "The chance of a capture that is worth a fresh panic.", ge=0, le=1)
    least_shot = parameter(0.1, "The chance of a hit for which he opens fire.", ge=0, le=1)
    outpost = parameter(8.0, "The inches from a site at which a pursuer starts.", ge=0, le=1000)

    suspicion: Suspicion
    """Made at his first decision."""

    def __init__(self, side: str, rng: np.random.Generator) -> None:
        super().__init__(side, rng)
        self._shadowed: dict[int, int] = {}

    def beliefs(self) -> Floats | None:
        return self.suspicion.of if hasattr(self, "suspicion") else None

    def observe(self, table: Table) -> None:
        if not hasattr(self, "suspicion"):
            self.suspicion = Suspicion(table)
        self.suspicion.update(table)

    def place(self, table: Table, decision: Decision) -> Answer:
        """MR-4: who stands where."""
        return Answer("place", reason="Nobody is more suspect than anyone else yet.")

    def deploy(self, table: Table, decision: Decision) -> Answer:
        """MR-B8: on the ways to the sites, or round the target where few can see him."""
        layout, row = table.layout, decision.actor or 0
        walks, sites = table.streets.on_foot, layout.drop_sites + layout.exits
        if not sites:
            if row != layout.pursuers[0]:
                at = table.at(layout.pursuers[0])
                return Answer("deploy", point=at, reason="The escort stays with the target.")
            people = table.xy[: layout.eligible]
            spots = people[self.rng.permutation(len(people))[:40]]
            at = safest(
                table.view.terrain.sight.walls, spots, people, np.ones(len(people)), table.inch
            )
            return Answer("deploy", point=at, reason="Few of the crowd can see this spot.")
        site = sites[layout.pursuers.index(row) % len(sites)]
        walk = walks.signposts([[site.node]]).cost[0] / table.inch
        outposts = np.argsort(np.abs(walk - self.rng.uniform(0.7, 1.3) * self.outpost))[:12]
        x, y = walks.xy[self.rng.choice(outposts)].tolist()
        return Answer("deploy", point=(x, y), reason="Covers a way to where the hiders must go.")

    def crowd(self, table: Table, decision: Decision) -> Answer:
        """MR-5: drag the suspects back, and move others out of the pursuers' lines."""
        assert decision.batch
        movable, reach = decision.batch.rows, decision.batch.reach
        people = movable[table.view.kind[movable] == CIVILIAN]
        suspects = self.suspects(table, people)
        if not len(suspects):
            return Answer("errands", reason="The crowd goes about its errands.")
        goals = dict(zip(suspects.tolist(), herded(table, suspects, reach), strict=True))
        why = dict.fromkeys(goals, "A suspect, dragged back from the objective.")
        for pursuer in table.pursuers():
            end = min(list(goals.values())[:5], key=lambda goal: dist(goal, table.at(pursuer)))
            for row, aside in in_the_way(table, people, table.xy[pursuer], end, reach):
                if row not in goals:
                    goals[row], why[row] = aside, "Moved out of a pursuer's line of sight."
        rows = list(goals)[: decision.batch.most]
        moves = Moves(as_rows(rows), np.array([goals[row] for row in rows]).reshape(-1, 2))
        why = {row: why[row] for row in rows}
        return Answer("errands", moves=moves, reason="Works the crowd.", reasons=why)

    def suspects(self, table: Table, people: Ints) -> Ints:
        """Whom to hold back, the most pressing first: the likely, and those near an objective."""
        people = people[self.suspicion.of[people] > 0]
        if not len(people) or table.settings.motion == "flowing":  # the Hider's order would win
            return people[:0]
        to_go = table.walk_to(table.objectives(), table.xy[people]).min(axis=0)
        pressing = np.argsort(-self.suspicion.of[people] / (to_go + 8), kind="stable")
        return people[pressing[: self.herding]]

    def scan(self, table: Table, decision: Decision) -> Answer:
        """MR-11: the circle in which a find is likeliest."""
        row, settings = decision.actor or 0, table.settings
        suspects, _, _, centres, covered = self.suspicion.shortlist(table)
        if len(suspects):
            between = table.between(table.at(row), centres, settings.scan_circle / 2 * table.inch)
            past = [at_most(settings.scan_needs(count)) for count in range(between.max() + 1)]
            odds = np.array([*past, 0.0])[between]
            finds = odds * (covered @ self.suspicion.of[suspects])
            best = int(finds.argmax())
            if finds[best] > (0.1 if self._out_of_reach(table, row) else 0.01):
                name, find = (
                    table.name(suspects.item(best % len(suspects))),
                    min(finds[best], odds[best]),
                )
                why = f"About a {find:.0%} chance of a find round {name}."
                return Answer(
                    "scan", point=(centres.item(best, 0), centres.item(best, 1)), reason=why
                )
        return Answer("pass", reason="Nothing in sight is worth giving up a sprint for.")

    def _out_of_reach(self, table: Table, row: int) -> bool:
        """Whether there are unmasked hiders, and all so far off that it takes a sprint."""
        gaps = [table.inches(row, table.at(hider)) for hider in table.facts.revealed]
        return min(gaps, default=0) > 2 * table.settings.move

    def advance(self, table: Table, decision: Decision) -> Answer:
        """MR-B3: close in to grab, head a runner off, or find a clear line on a suspect."""
        row, settings, chance = decision.actor or 0, table.settings, self.suspicion.of
        if table.view.kind[row] == TARGET:
            return self.shelter(table, row)
        if (quarry := self.quarry(table, row)) is None:
            return Answer("pass", reason="Nobody to follow.")
        at, name, known = table.at(quarry), table.name(quarry), quarry in table.facts.revealed
        gap, arm = table.inches(row, at), 2 * table.layout.base / table.inch
        who = name if known else f"{name} ({chance[quarry]:.0%})"
        if gap <= decision.limits["move"] / table.inch + arm and self.worth_a_grab(table, quarry):
            return Answer("move", target=quarry, reason=f"Closes in to grab {who}.")
        sprint = "sprint" if decision.limits["sprint"] else "move"
        if gap > 3 * settings.move:
            start, site = table.xy[[row]], [table.site_at(quarry)]
            x, y = table.towards(site, as_rows(0), start, 2.5 * settings.move, np.zeros(1))[0]
            return Answer(sprint, point=(x, y), reason=f"Runs after {who}.")
        if known and table.pinned(quarry):
            return Answer(sprint, target=quarry, reason=f"Goes to help with {who}.")
        if known:
            sites, start = table.objectives(), np.array([at])
            which = table.walk_to(sites, start).argmin(axis=0)
            x, y = table.towards(sites, which, start, gap / 2, np.zeros(1))[0]
            in_sight = table.view.terrain.sight.clear(table.at(row), at).item()
            return Answer("move" if in_sight else sprint, point=(x, y), reason=f"Heads {who} off.")
        spot = vantage(table, row, at, decision.limits["move"])
        return Answer("move", point=spot, reason=f"Looks for a clear line on {who}.")

    def quarry(self, table: Table, row: int) -> int | None:
        """An unmasked hider, or else the suspect who is likeliest, nearest and least watched."""
        (x, y), (suspects, spots, to_go, *_) = table.at(row), self.suspicion.shortlist(table)
        gaps = np.hypot(spots[:, 0] - x, spots[:, 1] - y) / table.inch
        values = self.suspicion.of[suspects] / ((gaps + 8) * (to_go + 8))
        value = dict(zip(suspects.tolist(), values.tolist(), strict=True))
        for hider in table.facts.revealed:
            gap = table.inches(hider, (x, y))
            value[hider] = (1.0 if gap <= table.settings.move + 1 else 0.15) / (gap + 8)
        for watcher, watched in self._shadowed.items():
            if watcher != row and watched in value and table.view.seen[watcher]:
                value[watched] *= 0.35
        if not value:
            return None
        self._shadowed[row] = max(value, key=value.__getitem__)
        return self._shadowed[row]

    def worth_a_grab(self, table: Table, row: int) -> bool:
        """Whether the chance of a capture makes up for the panic."""
        if row in table.facts.revealed:
            return row not in table.facts.aboard
        settings = table.settings
        edge = settings.profile(settings.pursuer_grade).melee - settings.profile("civilian").melee
        cost = self.panic_cost / 3 if table.facts.uproar else self.panic_cost
        return bool(self.suspicion.of[row] * die_beats(edge) >= cost)

    def shelter(self, table: Table, row: int) -> Answer:
        """Walk the target to where the fewest suspects can see it."""
        suspects, chance = self.suspicion.shortlist(table).rows[:10], self.suspicion.of
        rows = [*table.facts.revealed, *suspects.tolist()]
        if not rows:
            return Answer("pass", reason="No threat in sight.")
        threats = np.array([table.at(other) for other in rows])
        weight = np.array([1.0] * len(table.facts.revealed) + chance[suspects].tolist())
        steps = _STEPS * (table.settings.crowd_move * table.inch)
        spots = table.streets.on_foot.xy.take(table.nodes(table.xy[row] + steps), 0)
        x, y = safest(table.view.terrain.sight.walls, spots, threats, weight, table.inch)
        return Answer("move", point=(x, y), reason="Keeps out of the suspects' sight.")

    def attack(self, table: Table, decision: Decision) -> Answer:
        """MR-12, MR-B5: a grab comes first, since even one that fails holds a runner."""
        best, most = Answer("pass", reason="Not sure enough to start a panic."), 0.0
        chance = self.suspicion.of
        for option in decision.offers:
            row, odds = option.answer.target, option.odds or 0.0
            if row is None:
                continue
            known = row in table.facts.revealed
            if option.answer.action == "shoot":
                stops = 0.5 * odds * (odds >= self.least_shot)
            else:
                stops = 1 + odds if known else odds * chance[row] * self.worth_a_grab(table, row)
            if stops > most:
                sure = "a hider" if known else f"{chance[row]:.0%} suspect"
                why = f"{table.name(row)} is {sure}, and the odds are {odds:.0%}."
                best, most = option.answer._replace(reason=why), stops
        return best


class Hostile(Watchful):
    """Watchful, but drags back everyone who might be a hider, as MR-5 allows."""

    def suspects(self, table: Table, people: Ints) -> Ints:
        people = people[self.suspicion.of[people] > 0]
        return people[np.argsort(-self.suspicion.of[people], kind="stable")]
