"""The Pursuer's policies."""

from math import cos, dist, hypot, pi, sin

import numpy as np

from hueandcry.model import (
    COMPASS,
    Answer,
    Decision,
    Floats,
    Ints,
    Moves,
    Point,
    Policy,
    View,
    Walls,
    as_rows,
    at_most,
    clear,
    count_between,
    die_beats,
    kernel,
    nearest_inside,
)

from ..facts import Table
from ..state import CIVILIAN, TARGET
from .suspicion import Suspicion

_STEPS = np.vstack([(0, 0), COMPASS])


class Watchful(Policy):
    """Lets the crowd go about its errands, and works out who in it is a hider.

    Each pursuer shadows a suspect from a spot with a clear line, scans where a find is likeliest,
    and grabs only when the chance of a capture is worth the panic.
    """

    panic_cost = 0.2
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
        answer: Answer = getattr(self, f"_{decision.kind}")(table, decision, self.suspicion)
        return answer

    def _place(self, table: Table, decision: Decision, suspicion: Suspicion) -> Answer:
        return Answer("place", reason="Nobody is more suspect than anyone else yet.")

    def _deploy(self, table: Table, decision: Decision, suspicion: Suspicion) -> Answer:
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

    def _crowd(self, table: Table, decision: Decision, suspicion: Suspicion) -> Answer:
        return Answer("errands", reason="The crowd goes about its errands.")

    def _scan(self, table: Table, decision: Decision, suspicion: Suspicion) -> Answer:
        row, settings = decision.actor or 0, table.settings
        suspects, spots, _, covered = suspicion.shortlist(table)
        if len(suspects):
            radius = settings.scan_circle / 2 * table.inch
            between = table.between(table.at(row), spots, radius).tolist()
            odds_past = {n: at_most(settings.scan_needs(n)) * (n >= 0) for n in set(between)}
            odds = [odds_past[count] for count in between]
            finds = covered @ suspicion.of[suspects] * odds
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

    def _advance(self, table: Table, decision: Decision, suspicion: Suspicion) -> Answer:
        row, settings, chance = decision.actor or 0, table.settings, suspicion.of
        if table.view.kind[row] == TARGET:
            return self._shelter(table, row, suspicion)
        quarry = self._quarry(table, row, suspicion)
        if quarry is None:
            return Answer("pass", reason="Nobody to follow.")
        at, name, known = table.at(quarry), table.name(quarry), quarry in table.facts.revealed
        gap, worth = table.inches(row, at), self._worth_a_grab(table, quarry, chance)
        who = name if known else f"{name} ({chance[quarry]:.0%})"
        if worth and gap <= (decision.limits["move"] + 2 * table.layout.base) / table.inch:
            return Answer("move", target=quarry, reason=f"Closes in to grab {who}.")
        if gap > 3 * settings.move:
            start, site = table.xy[[row]], [table.site_at(quarry)]
            x, y = table.towards(site, as_rows(0), start, 2.5 * settings.move, np.zeros(1))[0]
            in_sight = table.view.terrain.sight.clear(start, at).item()
            action = "sprint" if decision.limits["sprint"] and not (known and in_sight) else "move"
            return Answer(action, point=(x, y), reason=f"Runs after {who}.")
        spot = _vantage(table, row, at, decision.limits["move"])
        return Answer("move", point=spot, reason=f"Looks for a clear line on {who}.")

    def _quarry(self, table: Table, row: int, suspicion: Suspicion) -> int | None:
        """An unmasked hider, or else the suspect who is likeliest, nearest and least watched."""
        (x, y), (suspects, spots, to_go, _) = table.at(row), suspicion.shortlist(table)
        gaps = np.hypot(spots[:, 0] - x, spots[:, 1] - y) / table.inch
        values = suspicion.of[suspects] / ((gaps + 8) * (to_go + 8))
        value = dict(zip(suspects.tolist(), values.tolist(), strict=True))
        for hider in table.facts.revealed:
            value[hider] = 0.15 / (table.inches(hider, (x, y)) + 8)
        for watcher, watched in self._shadowed.items():
            if watcher != row and watched in value and table.view.seen[watcher]:
                value[watched] *= 0.35
        if not value:
            return None
        self._shadowed[row] = max(value, key=value.__getitem__)
        return self._shadowed[row]

    def _worth_a_grab(self, table: Table, row: int, chance: Floats) -> bool:
        if row in table.facts.revealed:
            return row not in table.facts.aboard
        settings = table.settings
        edge = settings.profile(settings.pursuer_grade).melee - settings.profile("civilian").melee
        cost = self.panic_cost / 3 if table.facts.uproar else self.panic_cost
        return bool(chance[row] * die_beats(edge) >= cost)

    def _shelter(self, table: Table, row: int, suspicion: Suspicion) -> Answer:
        """Walk the target to where the fewest suspects can see it."""
        suspects, chance = suspicion.shortlist(table).rows[:10], suspicion.of
        rows = [*table.facts.revealed, *suspects.tolist()]
        if not rows:
            return Answer("pass", reason="No threat in sight.")
        threats = np.array([table.at(other) for other in rows])
        weight = np.array([1.0] * len(table.facts.revealed) + chance[suspects].tolist())
        steps = _STEPS * (table.settings.crowd_move * table.inch)
        spots = table.streets.on_foot.xy.take(table.nodes(table.xy[row] + steps), 0)
        x, y = _safest(table.view.terrain.sight.walls, spots, threats, weight, table.inch)
        return Answer("move", point=(x, y), reason="Keeps out of the suspects' sight.")

    def _attack(self, table: Table, decision: Decision, suspicion: Suspicion) -> Answer:
        best, most = Answer("pass", reason="Not sure enough to start a panic."), 0.0
        chance = suspicion.of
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

    def _crowd(self, table: Table, decision: Decision, suspicion: Suspicion) -> Answer:
        assert decision.batch
        movable, reach, chance = decision.batch.rows, decision.batch.reach, suspicion.of
        people = movable[table.view.kind[movable] == CIVILIAN]
        suspects = people[np.argsort(-chance[people])[: 5 * table.settings.hiders]]
        suspects = suspects[chance[suspects] > 0]
        if not len(suspects):
            return super()._crowd(table, decision, suspicion)
        steps = (table.xy[suspects, None] + COMPASS * reach).reshape(-1, 2)
        to_go = table.walk_to(table.objectives(), steps).min(axis=0).reshape(-1, len(COMPASS))
        in_sight = table.view.terrain.sight.clear(np.repeat(table.xy[suspects], 8, 0), steps)
        to_go[~in_sight.reshape(to_go.shape)] = 0
        back = table.streets.on_foot.xy[table.nodes(steps)].reshape(-1, len(COMPASS), 2)
        furthest = back[np.arange(len(back)), to_go.argmax(1)]
        goals = dict(zip(suspects.tolist(), furthest, strict=True))
        why = dict.fromkeys(goals, "A suspect, dragged back from the objective.")
        for pursuer in table.pursuers():
            end = min(list(goals.values())[:5], key=lambda goal: dist(goal, table.at(pursuer)))
            for row, aside in _in_the_way(table, people, table.xy[pursuer], end, reach):
                if row not in goals:
                    goals[row], why[row] = aside, "Moved out of a pursuer's line of sight."
        moves = Moves(as_rows(list(goals)), np.array(list(goals.values())))
        return Answer("errands", moves=moves, reason="Works the crowd.", reasons=why)


def _vantage(table: Table, row: int, quarry: Point, reach: float) -> Point:
    """A spot within a move with few civilians between it and the quarry, and not far from it."""
    terrain, base = table.view.terrain, table.layout.base
    walls = terrain.ground(base).walls, terrain.sight.walls
    crowd = table.xy.take(table.civilians(), 0)
    return _best_spot(*walls, crowd, base, table.at(row), quarry, reach, table.inch)


@kernel
def _best_spot(
    ground: Walls,
    opaque: Walls,
    crowd: Floats,
    base: float,
    here: Point,
    quarry: Point,
    reach: float,
    inch: float,
) -> Point:
    """The best of staying put, eight ways to go, and eight places round the quarry."""
    best, least, (qx, qy) = here, np.inf, quarry
    for k in range(17):
        (x, y), away = (quarry, 2.5 * inch) if k > 8 else (here, 0.9 * reach * min(k, 1))
        x, y = nearest_inside(ground, x + away * cos(k * pi / 4), y + away * sin(k * pi / 4))
        cost = hypot(x - qx, y - qy) / inch / 6
        cost += max(hypot(x - here[0], y - here[1]) - reach, 0.0) / inch
        if cost < least:
            in_sight = clear(opaque, x, y, qx, qy)
            cost += count_between(x, y, qx, qy, crowd, base, 0.0) if in_sight else 4
            if cost < least:
                best, least = (x, y), cost
    return best


@kernel
def _safest(opaque: Walls, spots: Floats, threats: Floats, weight: Floats, inch: float) -> Point:
    """The spot that is furthest from the threats, and least in their sight."""
    best, least = (spots[0, 0], spots[0, 1]), np.inf
    for i in range(len(spots)):
        x, y, danger = spots[i, 0], spots[i, 1], 0.0
        for k in range(len(threats)):
            seen = 0.3 + clear(opaque, threats[k, 0], threats[k, 1], x, y)
            danger += weight[k] * seen / (hypot(threats[k, 0] - x, threats[k, 1] - y) / inch + 6)
        if danger < least:
            best, least = (x, y), danger
    return best


def _in_the_way(
    table: Table, people: Ints, eye: Floats, end: Floats, reach: float
) -> list[tuple[int, Floats]]:
    """The people on a line, each with a spot off to the side of it."""
    length = dist(eye, end) + 1e-9
    along = (end - eye) / length
    across = np.array([-along[1], along[0]])
    ahead, aside = (table.xy[people] - eye) @ along, (table.xy[people] - eye) @ across
    blocking = (ahead > 0) & (ahead < length) & (np.abs(aside) < 3 * table.layout.base)
    steps = np.outer(np.where(aside[blocking] < 0, -reach, reach), across)
    return list(zip(people[blocking].tolist(), table.xy[people[blocking]] + steps, strict=True))
