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
    Point,
    as_rows,
    die_beats,
    parameter,
)

from ..facts import Table
from ..state import CIVILIAN, TARGET, among
from .getaway import best_post, course_to, is_race
from .player import Player
from .posts import herded, in_the_way, safest, set_back, vantage
from .scanning import best_circle
from .suspicion import Suspicion

_STEPS = np.vstack([(0, 0), COMPASS])


class Watchful(Player):
    """Works out who in the crowd is a hider, herds them from their goal and takes them alive.

    Each pursuer scans where a find is likeliest, and grabs when the chance of a capture is worth
    the panic. The nearest run an unmasked hider down, and the rest cover the suspects' ways out.
    """

    herding = parameter(
        100, "The suspects whom he drags back in the crowd's move.", ge=0, le=10_000
    )
    reading = parameter(0.5, "How often he takes a hider to be screened from him.", ge=0, le=0.9)
    urgency = parameter(0.5, "How much his scans favour those who could get away.", ge=0, le=10)
    leash = parameter(7.0, "The inches from his post at which he will grab.", ge=0, le=10_000)
    panic_cost = parameter(0.13, "The chance of a capture that is worth a new panic.", ge=0, le=1)
    chasers = parameter(1, "The men sent after a runner while others hide.", ge=1, le=200)
    beat = parameter(10.0, "The inches from a drop or target that he guards.", ge=0, le=10_000)
    least_find = parameter(0.4, "The chance of a find for which he gives up a sprint.", ge=0, le=1)
    least_shot = parameter(0.1, "The chance of a hit for which he opens fire.", ge=0, le=1)
    driving = parameter(True, "He fires whatever the odds while others hide, to drive them back.")
    sure_shot = parameter(0.8, "The chance of a hit for which he stands still.", ge=0, le=1)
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
            self.suspicion = Suspicion(table, self.reading)
        self.suspicion.update(table)

    def place(self, table: Table, decision: Decision) -> Answer:
        """MR-4: the crowd stands as far from the sites as an even spread allows."""
        if moves := set_back(table):
            return Answer("spread", moves=moves, reason="Nobody starts nearer a site than he must.")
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
        off = np.abs(walk - self.rng.uniform(0.7, 1.3) * self.outpost)
        outposts = off.argsort(kind="stable")[:12]
        x, y = walks.xy[self.rng.choice(outposts)].tolist()
        return Answer("deploy", point=(x, y), reason="Covers a way to where the hiders must go.")

    def crowd(self, table: Table, decision: Decision) -> Answer:
        """MR-5: drag the suspects back."""
        assert decision.batch
        movable, reach = decision.batch.rows, decision.batch.reach
        people = movable[table.view.kind[movable] == CIVILIAN]
        suspects = self.suspects(table, people)[: decision.batch.most]
        if not len(suspects):
            return Answer("errands", reason="The crowd goes about its errands.")
        layout = table.layout
        leaving = self.suspicion.may_carry[suspects] & (table.wait(fetching=False) <= 2)
        bound = (
            (suspects[~leaving], layout.drop_sites or layout.exits),
            (suspects[leaving], layout.exits),
        )
        herds = [herded(table, rows, reach, sites) for rows, sites in bound if len(rows)]
        herd = Moves(*map(np.concatenate, zip(*herds, strict=True)))
        why = dict.fromkeys(herd.rows.tolist(), "A suspect, dragged back from the objective.")
        return Answer("errands", moves=herd, reason="Works the crowd.", reasons=why)

    def suspects(self, table: Table, people: Ints) -> Ints:
        """Whom to hold back, the most pressing first: the likely, and those near an objective."""
        people = people[self.suspicion.of[people] > 0]
        if not len(people) or table.settings.motion == "flowing":  # the Hider's order would win
            return people[:0]
        to_go = table.walk_to(table.objectives(), table.xy[people]).min(axis=0)
        pressing = np.argsort(-self.suspicion.of[people] / (to_go + 8), kind="stable")
        return people[pressing[: self.herding]]

    def scan(self, table: Table, decision: Decision) -> Answer:
        """MR-11: the circle with the best chance of a find, above all of a likely getaway."""
        row, (suspects, spots, _, threat) = decision.actor or 0, self.suspicion.shortlist(table)
        chances, weights = self.suspicion.of[suspects], (threat + 0.05) ** self.urgency
        middle, whom, worth = best_circle(table, table.at(row), spots, chances * weights)
        find = worth and worth / weights[whom]
        runner = self.runner(table, row)
        must_run = runner is not None and table.inches(row, table.at(runner)) > table.settings.move
        if find <= (self.least_find if must_run else 0.0):
            return Answer("pass", reason="Nothing in sight is worth giving up a sprint for.")
        why = f"About a {find:.0%} chance of a find round {table.name(suspects.item(whom))}."
        return Answer("scan", point=middle, reason=why)

    def advance(self, table: Table, decision: Decision) -> Answer:
        """MR-B3: close in to grab, head a runner off, or find a clear line on a suspect."""
        row, settings, chance = decision.actor or 0, table.settings, self.suspicion.of
        if table.view.kind[row] == TARGET:
            return self.shelter(table, row)
        post = self.post(table, row)
        quarry = self.quarry(table, row) if post is None else self._shadow(table, row, post)
        if post and (quarry is None or not self.worth_a_grab(table, quarry)):
            return self._stand_at(table, decision, post)
        if quarry is None:
            return Answer("pass", reason="Nobody to follow.")
        at, name, known = table.at(quarry), table.name(quarry), quarry in table.facts.revealed
        gap, arm = table.inches(row, at), 2 * table.layout.base / table.inch
        who = name if known else f"{name} ({chance[quarry]:.0%})"
        sprint = "sprint" if decision.limits["sprint"] else "move"
        if known and gap > settings.move + arm and self._stands_to_fire(table, row, quarry):
            return Answer("pass", reason=f"Cannot get to {who} at a walk, and stands to fire.")
        if gap <= (decision.limits[sprint if known else "move"]) / table.inch + arm:
            way = table.ground.routes(table.at(row), at).lengths().item() - arm * table.inch
            if way <= decision.limits["move"] and self.worth_a_grab(table, quarry):
                return Answer("move", target=quarry, reason=f"Closes in to grab {who}.")
            holds = sprint == "sprint" and way <= decision.limits[sprint]
            holds = holds and table.between(table.at(row), at).item() == 0
            if known and holds and self.worth_a_grab(table, quarry):
                return Answer(sprint, target=quarry, reason=f"Runs {who} down.")
        if gap > 5 * settings.move or (gap > 3 * settings.move and not known):
            start, site = table.xy[[row]], [table.site_at(quarry)]
            x, y = table.towards(site, as_rows(0), start, 2.5 * settings.move, np.zeros(1))[0]
            return Answer(sprint, point=(x, y), reason=f"Runs after {who}.")
        if known and (table.pinned(quarry) or quarry in table.facts.moved | table.facts.reached):
            return Answer(sprint, target=quarry, reason=f"Runs after {who}.")
        if known:
            sites, start = table.objectives(), np.array([at])
            which = table.walk_to(sites, start).argmin(axis=0)
            x, y = table.towards(sites, which, start, settings.move / 2, np.zeros(1))[0]
            return Answer(sprint, point=(x, y), reason=f"Heads {who} off.")
        spot = vantage(table, row, at, decision.limits["move"])
        if table.inches(row, spot) < 0.05:
            return Answer("pass", reason=f"Has a clear line on {who}.")
        return Answer("move", point=spot, reason=f"Looks for a clear line on {who}.")

    def _stands_to_fire(self, table: Table, row: int, runner: int) -> bool:
        """MR-B5: whether he has a shot that is too good to spoil by moving."""
        settings, at = table.settings, table.at(runner)
        if not settings.moving_fire or table.pinned(runner) or runner in table.facts.aboard:
            return False
        if (between := table.between(table.at(row), at).item()) < 0:
            return False
        edge = settings.profile(settings.pursuer_grade).shooting
        edge -= settings.profile(settings.hider_grade).defence
        edge -= sum(settings.shot_modifiers(table.inches(row, at), between))
        return die_beats(edge) > self.sure_shot

    def post(self, table: Table, row: int) -> Point | None:
        """Where he would cut off the most suspects, if they ran for it.

        An escort stands on the way from the target to one of those who threaten it most.
        """
        rows, _, nodes, threat = self.suspicion.shortlist(table)
        if not len(rows) or self.runner(table, row) is not None:
            return None
        if (target := table.layout.target) is not None:
            pressing = np.argsort(-self.suspicion.of[rows] * threat**2, kind="stable")
            dangers = [*table.facts.revealed, *rows[pressing].tolist()]
            danger = dangers[table.layout.pursuers.index(row) % len(dangers)]
            way = table.ground.routes(table.at(target), table.at(danger))
            x, y = way.after(np.array([self.beat * table.inch]))[0].tolist()
            return x, y
        if not is_race(table):
            return None
        men = table.xy.take([row, *(it for it in table.free_pursuers() if it != row)], 0)
        course = course_to(table, table.layout.drop_sites or table.layout.exits)
        reach = 2 * table.settings.move * table.inch
        return best_post(table.ground.walls, course, nodes, self.suspicion.of[rows], men, reach)

    def _stand_at(self, table: Table, decision: Decision, post: Point) -> Answer:
        gap = table.inches(decision.actor or 0, post)
        if gap < 0.5:
            return Answer("pass", reason="Has the suspects' ways covered.")
        hurries = decision.limits["sprint"] and gap > table.settings.move
        action = "sprint" if hurries else "move"
        return Answer(action, point=post, reason="Goes where he can cut off the most suspects.")

    def runner(self, table: Table, row: int) -> int | None:
        """The unmasked hider whom he is to chase. Each gets the nearest man, and then a second."""
        if not table.facts.revealed:
            return None
        facts, men = table.facts, table.free_pursuers()
        loose = [it for it in facts.revealed if not (table.pinned(it) or it in facts.reached)]
        loose = [it for it in loose if not self._is_bait(table, it)]
        men = [it for it in men if it == row or it not in facts.moved]
        pairs = sorted((table.inches(man, table.at(it)), man, it) for man in men for it in loose)
        chases: dict[int, int] = {}
        for chasers in range(self.chasers if facts.hidden else len(men)):
            for _, man, hider in pairs:
                if man not in chases and list(chases.values()).count(hider) == chasers:
                    chases[man] = hider
        return chases.get(row)

    def _is_bait(self, table: Table, hider: int) -> bool:
        """Whether chasing him would only leave the drop or the target open to those in disguise."""
        if table.settings.mission == "escape" or not table.facts.hidden:
            return False
        if self.suspicion.may_carry[hider : hider + 1].any():
            return False
        sites = table.layout.drop_sites or table.objectives()
        return bool(table.walk_to(sites, np.array([table.at(hider)])).min() > self.beat)

    def quarry(self, table: Table, row: int) -> int | None:
        """An unmasked hider, or else the suspect who is likeliest, nearest and least watched."""
        runner = self.runner(table, row)
        return self._shadow(table, row) if runner is None else runner

    def _shadow(self, table: Table, row: int, post: Point | None = None) -> int | None:
        """One who has a `post` heeds only those near it whom he can walk up to."""
        (x, y), (suspects, spots, _, threat) = table.at(row), self.suspicion.shortlist(table)
        gaps = np.hypot(spots[:, 0] - x, spots[:, 1] - y) / table.inch
        values = self.suspicion.of[suspects] * (threat + 0.05) / (8 * (gaps + 8))
        if post:
            near = np.hypot(*(spots - post).T) <= self.leash * table.inch
            near &= gaps <= table.settings.move + 0.5
            suspects, values = suspects[near], values[near]
        value = dict(zip(suspects.tolist(), values.tolist(), strict=True))
        for hider in table.facts.revealed:  # held already, but he may fight free
            if (gap := table.inches(hider, (x, y))) <= table.settings.move + 1 or not post:
                value[hider] = (gap <= table.settings.move + 1) / (gap + 8)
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
        if settings.motion == "flowing":
            cost *= 3  # there the hiders have far to walk, and a panic speeds them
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
        if table.inches(row, (x, y)) < 0.05:
            return Answer("pass", reason="Nowhere near is safer.")
        return Answer("move", point=(x, y), reason="Keeps out of the suspects' sight.")

    def attack(self, table: Table, decision: Decision) -> Answer:
        """MR-12, MR-B5: a grab comes first, since even one that fails holds a runner."""
        best, most = Answer("pass", reason="Not sure enough to start a panic."), 0.0
        chance = self.suspicion.of
        drives = self.driving and table.facts.hidden and table.settings.motion == "measured"
        for option in decision.offers:
            row, odds = option.answer.target, option.odds or 0.0
            if row is None:
                continue
            known = row in table.facts.revealed
            sure = "a hider" if known else f"{chance[row]:.0%} suspect"
            why = f"{table.name(row)} is {sure}, and the odds are {odds:.0%}."
            if option.answer.action != "shoot":
                stops = 1 + odds if known else odds * chance[row] * self.worth_a_grab(table, row)
            elif odds >= self.least_shot:
                stops = 0.5 * odds
            else:
                stops, why = drives * (odds + 0.01) / 2, "Even a miss drives the crowd back."
            if stops > most:
                best, most = option.answer._replace(reason=why), stops
        return best


class Hostile(Watchful):
    """Watchful, but drags back everyone who might be a hider, however many, and in a town too.

    He moves the rest out of his men's lines of sight.
    """

    def suspects(self, table: Table, people: Ints) -> Ints:
        people = people[self.suspicion.of[people] > 0]
        return people[np.argsort(-self.suspicion.of[people], kind="stable")]

    def crowd(self, table: Table, decision: Decision) -> Answer:
        answer, batch = super().crowd(table, decision), decision.batch
        if not (batch and answer.moves and answer.reasons):
            return answer
        goals = dict(zip(answer.moves.rows.tolist(), answer.moves.goals, strict=True))
        others = batch.rows[(table.view.kind[batch.rows] == CIVILIAN)]
        others = others[~among(others, answer.moves.rows)]
        likeliest = [goals[row] for row in self.suspects(table, answer.moves.rows)[:5].tolist()]
        for pursuer in table.pursuers():
            end = min(likeliest, key=lambda goal: dist(goal, table.at(pursuer)))
            goals.update(in_the_way(table, others, table.xy[pursuer], end, batch.reach))
        rows = list(goals)[: batch.most]
        why = {row: answer.reasons.get(row, "Moved out of a pursuer's line.") for row in rows}
        moves = Moves(as_rows(rows), np.array([goals[row] for row in rows]))
        return answer._replace(moves=moves, reasons=why)
