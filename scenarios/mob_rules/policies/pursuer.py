"""The Pursuer's policies."""

from math import dist

import numpy as np

from hueandcry.model import Answer, Decision, Floats, Ints, Moves, Point, Policy, View, as_rows

from ..facts import CIVILIAN
from ..odds import at_most, beats, scan_needs
from ..reading import Table
from .suspicion import Suspicion

_RING = np.array([(np.cos(turn), np.sin(turn)) for turn in np.arange(8) * np.pi / 4])


class Watchful(Policy):
    """Lets the crowd go about its errands, and works out who in it is a hider.

    Each pursuer shadows a suspect from a spot with a clear line, scans where a find is likeliest,
    and grabs only when the chance of a capture is worth the panic.
    """

    panic_cost = 0.3
    """The chance of a capture that makes a fresh panic worth it."""

    def __init__(self, side: str, rng: np.random.Generator) -> None:
        super().__init__(side, rng)
        self.suspicion: Suspicion | None = None
        self._shadowed: dict[int, int] = {}

    def beliefs(self) -> Floats | None:
        return self.suspicion.of if self.suspicion else None

    def decide(self, view: View, decision: Decision) -> Answer:
        table = Table(view)
        self.suspicion = self.suspicion or Suspicion(table)
        self.suspicion.update(table)
        answer: Answer = getattr(self, f"_{decision.kind}")(table, decision, self.suspicion.of)
        return answer

    def _place(self, table: Table, decision: Decision, chance: Floats) -> Answer:
        return Answer("place", reason="Nobody is more suspect than anyone else yet.")

    def _deploy(self, table: Table, decision: Decision, chance: Floats) -> Answer:
        layout, row = table.layout, decision.actor or 0
        walks, sites = table.streets.on_foot, layout.drop_sites + layout.exits
        if not sites:
            first = layout.pursuers[0]
            at = table.at(int(self.rng.integers(layout.eligible)) if row == first else first)
            return Answer("deploy", point=at, reason="The escort stays with the target.")
        site = sites[layout.pursuers.index(row) % len(sites)]
        walk = walks.signposts([[site.node]]).cost[0] / table.inch
        outposts = np.argsort(np.abs(walk - self.rng.uniform(1, 2.5) * table.settings.move))[:12]
        x, y = walks.xy[self.rng.choice(outposts)].tolist()
        return Answer("deploy", point=(x, y), reason="Covers a way to where the hiders must go.")

    def _crowd(self, table: Table, decision: Decision, chance: Floats) -> Answer:
        return Answer("errands", reason="The crowd goes about its errands.")

    def _scan(self, table: Table, decision: Decision, chance: Floats) -> Answer:
        row, settings = decision.actor or 0, table.settings
        suspects = _likeliest(table, chance, 16)
        if len(suspects):
            spots, radius = table.xy[suspects], settings.scan_circle / 2 * table.inch
            between = table.between(table.at(row), spots, radius).tolist()
            odds = [at_most(scan_needs(settings, count)) * (count >= 0) for count in between]
            covered = np.hypot(*(spots[:, None] - spots).T) <= radius
            finds = covered @ chance[suspects] * odds
            best = int(finds.argmax())
            if finds[best] > (0.1 if self._out_of_reach(table, row) else 0.01):
                name, find = table.name(suspects.item(best)), min(finds[best], odds[best])
                why = f"About a {find:.0%} chance of a find round {name}."
                return Answer("scan", point=table.at(suspects.item(best)), reason=why)
        return Answer("pass", reason="Nothing in sight is worth giving up a sprint for.")

    def _out_of_reach(self, table: Table, row: int) -> bool:
        """Whether there are unmasked hiders, and all so far off that it takes a sprint."""
        gaps = [table.inches(row, table.at(hider)) for hider in table.facts.revealed]
        return min(gaps, default=0) > 3 * table.settings.move

    def _advance(self, table: Table, decision: Decision, chance: Floats) -> Answer:
        row, settings = decision.actor or 0, table.settings
        if row == table.layout.target:
            return self._shelter(table, row, chance)
        quarry = self._quarry(table, row, chance)
        if quarry is None:
            return Answer("pass", reason="Nobody to follow.")
        at, name, known = table.at(quarry), table.name(quarry), quarry in table.facts.revealed
        gap, worth = table.inches(row, at), self._worth_a_grab(table, quarry, chance)
        who = name if known else f"{name} ({chance[quarry]:.0%})"
        if worth and gap <= settings.move + 2 * table.layout.base / table.inch:
            return Answer("move", target=quarry, reason=f"Closes in to grab {who}.")
        if gap > 3 * settings.move:
            start, site = table.xy[[row]], [table.site_at(quarry)]
            x, y = table.towards(site, as_rows(0), start, 2.5 * settings.move, np.zeros(1))[0]
            in_sight = table.view.terrain.sight.clear(start, at).item()
            action = "sprint" if decision.limits["sprint"] and not (known and in_sight) else "move"
            return Answer(action, point=(x, y), reason=f"Runs after {who}.")
        spot = _vantage(table, row, at, decision.limits["move"])
        return Answer("move", point=spot, reason=f"Looks for a clear line on {who}.")

    def _quarry(self, table: Table, row: int, chance: Floats) -> int | None:
        """An unmasked hider, or else the suspect who is likeliest, nearest and least watched."""
        suspects = _likeliest(table, chance, 16)
        rows = [*table.facts.revealed, *suspects.tolist()]
        if not rows:
            return None
        spots = np.array([table.at(other) for other in rows])
        to_go = table.walk_to(table.objectives(), spots).min(axis=0)
        value = np.append(np.full(len(table.facts.revealed), 3.0), chance[suspects])
        value /= (np.hypot(*(spots - table.at(row)).T) / table.inch + 8) * (to_go + 8)
        for watcher, watched in self._shadowed.items():
            if watcher != row and watched in rows and table.view.seen[watcher]:
                value[rows.index(watched)] *= 0.35
        self._shadowed[row] = rows[int(value.argmax())]
        return self._shadowed[row]

    def _worth_a_grab(self, table: Table, row: int, chance: Floats) -> bool:
        if row in table.facts.revealed:
            return row not in table.facts.aboard
        settings = table.settings
        edge = settings.profile(settings.pursuer_grade).melee - settings.profile("civilian").melee
        cost = self.panic_cost / 3 if table.facts.uproar else self.panic_cost
        return bool(chance[row] * beats(edge) >= cost)

    def _shelter(self, table: Table, row: int, chance: Floats) -> Answer:
        """Walk the target to where the fewest suspects can see it."""
        suspects = _likeliest(table, chance, 10)
        rows = [*table.facts.revealed, *suspects.tolist()]
        if not rows:
            return Answer("pass", reason="No threat in sight.")
        threats = np.array([table.at(other) for other in rows])
        weight = np.append(np.ones(len(table.facts.revealed)), chance[suspects])
        steps = np.vstack([(0, 0), _RING]) * table.settings.crowd_move * table.inch
        spots = table.streets.on_foot.xy[table.nodes(table.xy[row] + steps)]
        eyes, ends = np.tile(threats, (len(spots), 1)), np.repeat(spots, len(threats), axis=0)
        seen = 0.3 + table.view.terrain.sight.clear(eyes, ends)
        danger = (seen / (np.hypot(*(eyes - ends).T) / table.inch + 6)).reshape(len(spots), -1)
        x, y = spots[(danger @ weight).argmin()].tolist()
        return Answer("move", point=(x, y), reason="Keeps out of the suspects' sight.")

    def _attack(self, table: Table, decision: Decision, chance: Floats) -> Answer:
        best, most = Answer("pass", reason="Not sure enough to start a panic."), 0.0
        for option in decision.offers:
            row, odds = option.answer.target, option.odds or 0.0
            if row is None or not (
                row in table.facts.revealed or self._worth_a_grab(table, row, chance)
            ):
                continue
            stops = odds * (1.0 if row in table.facts.revealed else chance[row])
            stops *= 0.6 if option.answer.action == "shoot" else 1.0
            if stops > most:
                sure = "a hider" if row in table.facts.revealed else f"{chance[row]:.0%} suspect"
                why = f"{table.name(row)} is {sure}, and the odds are {odds:.0%}."
                best, most = option.answer._replace(reason=why), stops
        return best


class Hostile(Watchful):
    """Watchful, but turns MR-5 on the Hider: drags suspects back and clears the pursuers' lines."""

    def _crowd(self, table: Table, decision: Decision, chance: Floats) -> Answer:
        assert decision.batch
        movable, reach = decision.batch.rows, decision.batch.reach
        people = movable[table.view.kind[movable] == CIVILIAN]
        suspects = people[np.argsort(-chance[people])[: 5 * table.settings.hiders]]
        suspects = suspects[chance[suspects] > 0]
        if not len(suspects):
            return super()._crowd(table, decision, chance)
        steps = (table.xy[suspects, None] + _RING * reach).reshape(-1, 2)
        to_go = table.walk_to(table.objectives(), steps).min(axis=0).reshape(-1, len(_RING))
        to_go[
            table.view.terrain.sight.clear(np.repeat(table.xy[suspects], 8, 0), steps).reshape(
                -1, 8
            )
            == 0
        ] = 0
        back = table.streets.on_foot.xy[table.nodes(steps)].reshape(-1, len(_RING), 2)
        goals = dict(
            zip(suspects.tolist(), back[np.arange(len(back)), to_go.argmax(1)], strict=True)
        )
        why = dict.fromkeys(goals, "A suspect, dragged back from the objective.")
        for pursuer in table.pursuers():
            end = min(list(goals.values())[:5], key=lambda goal: dist(goal, table.at(pursuer)))
            for row, aside in _in_the_way(table, people, table.xy[pursuer], end, reach):
                if row not in goals:
                    goals[row], why[row] = aside, "Moved out of a pursuer's line of sight."
        moves = Moves(as_rows(list(goals)), np.array(list(goals.values())))
        return Answer("errands", moves=moves, reason="Works the crowd.", reasons=why)


def _likeliest(table: Table, chance: Floats, count: int) -> Ints:
    """The most suspect civilians on the table."""
    eligible = table.layout.eligible
    standing = chance[:eligible] * table.view.seen[:eligible]
    rows = np.argsort(-standing, kind="stable")[:count]
    return rows[standing[rows] > 0]


def _vantage(table: Table, row: int, quarry: Point, reach: float) -> Point:
    """A spot within a move with few civilians between it and the quarry, and not far from it."""
    here, inch = table.xy[row], table.inch
    spots = np.vstack([here, here + _RING * 0.9 * reach, np.add(quarry, _RING * 2.5 * inch)])
    spots = table.view.terrain.ground(table.layout.base).snap(spots)
    between = table.between(spots, quarry)
    too_far = np.maximum(np.hypot(*(spots - here).T) - reach, 0) / inch
    cost = np.where(between < 0, 4, between) + np.hypot(*(spots - quarry).T) / inch / 6 + too_far
    x, y = spots[cost.argmin()].tolist()
    return x, y


def _in_the_way(
    table: Table, people: Ints, eye: Floats, end: Floats, reach: float
) -> list[tuple[int, Floats]]:
    """The people on a line, each with a spot off to the side of it."""
    length = dist(eye, end) + 1e-9
    along = (end - eye) / length
    across = np.array([-along[1], along[0]])
    ahead, aside = (table.xy[people] - eye) @ along, (table.xy[people] - eye) @ across
    blocking = (ahead > 0) & (ahead < length) & (np.abs(aside) < 3 * table.layout.base)
    goals = table.xy[people[blocking]] + np.outer(
        np.where(aside[blocking] < 0, -reach, reach), across
    )
    return list(zip(people[blocking].tolist(), goals, strict=True))
