"""The Hider's policy."""

import numpy as np

from hueandcry.model import (
    Answer,
    Batch,
    Bools,
    Decision,
    Floats,
    Ints,
    Moves,
    Point,
    Policy,
    View,
    as_rows,
    die_beats,
)

from ..facts import Table
from ..state import CAR, CIVILIAN, Secrets, Site

_IN_A_CIRCLE = np.array([(np.cos(k * 2.4), np.sin(k * 2.4)) * np.sqrt([k / 23]) for k in range(24)])


class Crafty(Policy):
    """Walks his figures to the objective among a troupe of decoys that behave just as they do.

    He stays in disguise until unmasking finishes the job, or a scuffle leaves nothing to lose.
    """

    dawdle = 0.08
    """How often anyone in the troupe, hider or decoy, is left alone for a turn."""

    def __init__(self, side: str, rng: np.random.Generator) -> None:
        super().__init__(side, rng)
        self._decoys: list[int] = []
        self._way: dict[int, int] = {}

    def decide(self, view: View, decision: Decision) -> Answer:
        table = Table(view)
        assert table.facts.secrets
        choose = getattr(self, f"_{decision.kind.replace(' ', '_')}")
        answer: Answer = choose(table, decision, table.facts.secrets)
        return answer

    def _link(self, table: Table, decision: Decision, secrets: Secrets) -> Answer:
        while (row := int(self.rng.integers(table.layout.eligible))) in secrets.disguised:
            pass
        reason = "Any face will do, so long as it cannot be guessed."
        return Answer("link", target=row, reason=reason)

    def _flight_car(self, table: Table, decision: Decision, secrets: Secrets) -> Answer:
        offer = decision.offers[int(self.rng.integers(len(decision.offers) - 1))]
        return offer.answer._replace(reason="A car may come in useful.")

    def _drop(self, table: Table, decision: Decision, secrets: Secrets) -> Answer:
        offer = decision.offers[int(self.rng.integers(len(decision.offers)))]
        return offer.answer._replace(reason="Chosen by lot, so that it cannot be guessed.")

    def _panic(self, table: Table, decision: Decision, secrets: Secrets) -> Answer:
        return self._move(table, decision, secrets)

    def _move(self, table: Table, decision: Decision, secrets: Secrets) -> Answer:
        batch = decision.batch
        assert batch
        rows = self._troupe(table, batch, secrets, decision.limits.get("least", 0))
        if not len(rows):
            return Answer(batch.action, reason="Nobody is worth moving.")
        sites, starts = table.objectives(), table.xy[rows]
        which = self._destinations(table, sites, rows, secrets)
        keep = self.rng.uniform(-0.9, 0.9, len(rows))
        goals = table.towards(sites, which, starts, batch.reach / table.inch, keep)
        if not decision.limits.get("least"):
            going = ~self._too_early(table, starts, which)
            if table.facts.gunfire:
                going &= ~self._tells(table, rows, goals, secrets)
            rows, starts, goals = rows[going], starts[going], goals[going]
        goals += (goals == starts) * 1e-3  # a compulsory move must go somewhere
        why = {
            row: "A hider, making for the objective."
            if row in secrets.disguised
            else "A decoy, moved just as a hider would be."
            for row in rows.tolist()
        }
        reason = "Hiders and decoys move alike."
        return Answer(batch.action, moves=Moves(rows, goals), reason=reason, reasons=why)

    def _troupe(self, table: Table, batch: Batch, secrets: Secrets, least: int) -> Ints:
        """The hiders and their decoys, in no telling order. Spent decoys are replaced."""
        movable = np.zeros(len(table.xy), np.bool_)
        movable[batch.rows] = True
        own = [row for row in secrets.disguised if movable[row]]
        wanted = batch.most if secrets.disguised else least
        spent = set(table.facts.cleared)
        for site in table.layout.exits:  # there, a decoy fools nobody and blocks the way
            gaps = np.hypot(*(table.xy[: table.layout.eligible] - site.at).T) / table.inch
            spent.update((gaps < table.settings.site_radius + 1).nonzero()[0].tolist())
        self._decoys = [row for row in self._decoys if row not in spent]
        rows = own + [row for row in self._decoys if movable[row]]
        if len(rows) < wanted:
            movable[[*rows, *spent]] = False
            fresh = np.flatnonzero(movable[: table.layout.eligible])
            hired = self.rng.permutation(fresh)[: wanted - len(rows)].tolist()
            self._decoys += hired
            rows += hired
        spare = (row for row in batch.rows[: 2 * least].tolist() if row not in rows)
        rows = rows[:wanted] + [next(spare) for _ in range(least - len(rows))]
        troupe = np.sort(as_rows(rows))
        return troupe if least else troupe[self.rng.random(len(troupe)) >= self.dawdle]

    def _destinations(
        self, table: Table, sites: tuple[Site, ...], rows: Ints, secrets: Secrets
    ) -> Ints:
        """Each takes the nearest exit; with a dead drop, after calling at a site."""
        walk, drops = table.walk_to(sites, table.xy[rows]), len(table.layout.drop_sites)
        which: Ints = walk[drops:].argmin(axis=0) + drops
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

    def _too_early(self, table: Table, starts: Floats, which: Ints) -> Bools:
        """Who would reach an exit before it opens, and be left standing there."""
        wait = table.settings.exits_open - table.view.turn
        if wait <= 0 or not table.layout.exits:
            return np.zeros(len(starts), np.bool_)
        to_go = table.walk_to(table.objectives(), starts)[which, np.arange(len(which))]
        early: Bools = to_go < table.settings.move + table.settings.crowd_move * wait / 2
        return early & (which >= len(table.layout.drop_sites))

    def _tells(self, table: Table, rows: Ints, goals: Floats, secrets: Secrets) -> Bools:
        """MR-15: the moves that would give a hider away, and that there is time to put off."""
        shots, settings = np.array(table.facts.gunfire)[:, None], table.settings
        before, after = (np.linalg.norm(shots - at, axis=2) for at in (table.xy[rows], goals))
        nearer = (after < before + table.inch) & (before <= settings.earshot * table.inch)
        tells: Bools = nearer.any(axis=0) & np.isin(rows, secrets.disguised)
        return tells & (settings.turns - table.view.turn > 2)

    def _reveal(self, table: Table, decision: Decision, secrets: Secrets) -> Answer:
        phase, first = decision.limits["phase"], decision.limits["moment"] == "first"
        if phase == "Crowd":
            return Answer("hold", value="phase", reason="A civilian has the crowd's moves.")
        for offer in decision.offers:
            row, why = offer.answer.target, ""
            if row is None:
                continue
            if row in table.facts.scuffles.values():
                why = "Already seized, he fights better as himself."
            elif first and phase == "Movement" and self._can_dash(table, row, secrets):
                why = "It is time to make a dash for the exit."
            elif first and phase == "Combat" and self._can_strike(table, row, secrets):
                why = "There will be no better shot at the target."
            if why:
                return offer.answer._replace(reason=why)
        soon = table.layout.target is not None or (
            phase == "Command"
            and any(self._can_dash(table, row, secrets) for row in secrets.disguised)
        )
        until = "phase" if soon else "turn"
        return Answer("hold", value=until, reason="The crowd is still the best cover.")

    def _can_dash(self, table: Table, row: int, secrets: Secrets) -> bool:
        """Whether an exit is one move away, or time is so short that only running will do."""
        settings, exits = table.settings, table.layout.exits
        unladen = table.layout.drop_sites and secrets.carrier != row
        closed = not exits or table.view.turn < settings.exits_open
        if closed or unladen or not table.view.seen[row]:
            return False
        reach, turns_left = settings.move + settings.site_radius, settings.turns - table.view.turn
        nearest = min(table.inches(row, site.at) for site in exits)
        if nearest < reach:
            return turns_left < 3 or any(_run(table, row, site) < reach - 0.3 for site in exits)
        return nearest > reach + settings.crowd_move * (turns_left - 2)

    def _can_strike(self, table: Table, row: int, secrets: Secrets) -> bool:
        """Whether the shots on offer are good enough; he grows less choosy as time runs out."""
        if table.layout.target is None or not _shot(table, row):
            return False
        hiders = [h for h in (*secrets.disguised, *table.facts.revealed) if table.view.seen[h]]
        time_left = 1 - table.view.turn / table.settings.turns
        wanted = min(1.3, 0.6 * len(hiders)) * time_left
        return (
            _shot(table, row) >= 0.3 * time_left and sum(_shot(table, h) for h in hiders) >= wanted
        )

    def _deed(self, table: Table, decision: Decision, secrets: Secrets) -> Answer:
        row = decision.actor or 0
        carrier = secrets.carrier
        carries = carrier is not None and row in (carrier, table.facts.aboard.get(carrier))
        may_leave = carries or not table.layout.drop_sites
        for offer in decision.offers:
            action, car = offer.answer.action, offer.answer.target
            if action == "collect" or (action == "escape" and may_leave):
                return offer.answer._replace(reason="This is what he came for.")
            if car is not None and may_leave and _car_is_quicker(table, row, car):
                return offer.answer._replace(reason="The car is the quicker way out.")
        return Answer("pass", reason="Not yet.")

    def _advance(self, table: Table, decision: Decision, secrets: Secrets) -> Answer:
        row, settings, layout = decision.actor or 0, table.settings, table.layout
        if table.view.kind[row] == CAR:
            site = min(layout.car_exits, key=lambda site: _drive(table, row, site))
            return Answer("move", point=site.at, reason="Drives for the exit.")
        if layout.target is not None:
            return Answer("move", target=layout.target, reason="Closes on the target.")
        if layout.drop_sites and secrets.carrier not in (None, row):
            if not (pursuers := table.pursuers()):
                return Answer("pass", reason="Nothing is left to do.")
            nearest = min(pursuers, key=lambda pursuer: table.inches(row, table.at(pursuer)))
            return Answer("move", target=nearest, reason="Covers the carrier.")
        sites = table.next_objectives()
        for car in secrets.flight_cars if sites == layout.exits else ():
            near = table.view.seen[car] and table.inches(row, table.at(car)) <= settings.move + 1
            if near and _car_is_quicker(table, row, car):
                return Answer("move", target=car, reason="Makes for the flight car.")
        site = sites[table.walk_to(sites, table.xy[[row]]).argmin()]
        goal, left = site.at, table.inches(row, site.at)
        if left > 5 * settings.move:
            start, ahead = table.xy[[row]], 3 * settings.move
            x, y = table.towards([site], as_rows(0), start, ahead, np.zeros(1))[0]
            goal = (x, y)
        elif left < 2 * settings.move:
            goal = _free_spot(table, row, site)
        if left > settings.move + settings.site_radius - 0.3 and decision.limits["sprint"]:
            return Answer("sprint", point=goal, reason="Runs for it.")
        return Answer("move", point=goal, reason="Nearly there.")

    def _attack(self, table: Table, decision: Decision, secrets: Secrets) -> Answer:
        def worth(row: int | None, odds: float | None) -> float:
            return (odds or 0.01) * (5 if row is not None and row == table.layout.target else 1)

        best = max(decision.offers, key=lambda offer: worth(offer.answer.target, offer.odds))
        if best.odds is None:
            return best.answer._replace(reason="No attack stands a chance.")
        return best.answer._replace(reason=f"The best attack on offer, at {best.odds:.0%}.")


def _run(table: Table, row: int, site: Site) -> float:
    """The inches to a site over open ground."""
    ground = table.view.terrain.ground(table.layout.base)
    return ground.routes(table.xy[row], site.at).lengths().item() / table.inch


def _free_spot(table: Table, row: int, site: Site) -> Point:
    """The nearest place within a site where nobody else is standing."""
    radius, base = table.settings.site_radius * table.inch, table.layout.base
    spots = table.view.terrain.ground(base).snap(site.at + 0.95 * radius * _IN_A_CIRCLE)
    others = np.hypot(*(table.xy - site.at).T) < radius + 2 * base
    others[row] = False
    taken = (np.hypot(*(spots[:, None] - table.xy[others]).T) < 2.01 * base).any(axis=0)
    taken |= np.hypot(*(spots - site.at).T) > radius
    x, y = spots[(np.hypot(*(spots - table.xy[row]).T) + 1000 * taken).argmin()].tolist()
    return x, y


def _drive(table: Table, car: int, site: Site) -> float:
    """The inches that a car must drive to a site."""
    roads = table.streets.by_car
    node = roads.nearest(table.xy[[car]], table.view.terrain.sight.walls).item()
    return float(roads.signposts([[site.node]]).cost[0, node]) / table.inch


def _car_is_quicker(table: Table, row: int, car: int) -> bool:
    settings, layout = table.settings, table.layout
    if not (layout.car_exits and settings.flight_move):
        return False
    pace = settings.move + settings.profile(settings.hider_grade).agility
    pace = settings.crowd_move if table.view.kind[row] == CIVILIAN else pace
    on_foot = table.walk_to(layout.exits, table.xy[[row]]).min() / (pace + 1e-9)
    by_car = min(_drive(table, car, site) for site in layout.car_exits) / settings.flight_move
    return bool(by_car < on_foot)


def _shot(table: Table, row: int) -> float:
    """The chance that a hider would hit the target from where he stands."""
    settings, target = table.settings, table.at(table.layout.target or 0)
    if (between := table.between(table.at(row), target).item()) < 0:
        return 0.0
    edge = settings.profile(settings.hider_grade).shooting
    edge -= settings.profile(settings.target_grade).defence
    return die_beats(edge - sum(settings.shot_modifiers(table.inches(row, target), between)))
