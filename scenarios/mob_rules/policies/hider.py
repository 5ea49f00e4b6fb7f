"""The Hider's policy."""

import numpy as np

from hueandcry.model import Answer, Batch, Decision, Floats, Ints, Moves, as_rows, parameter

from ..facts import Table
from ..state import CAR, CIVILIAN
from .player import Player
from .running import best_run, car_is_quicker, drive, firing_spot, shots_at_target
from .screens import exposure, screens
from .troupe import Troupe, tells


class Crafty(Player):
    """Walks his figures to the objective among decoys, behind civilians put in the pursuers' way.

    He stays in disguise until unmasking finishes the job, a pursuer has him at arm's length, or
    the Pursuer's herding of the crowd leaves him no other way forward.
    """

    dawdle = parameter(0.05, "How often a hider or decoy is left alone for a turn.", ge=0, le=1)
    screening = parameter(0.4, "The share of his moves that may go on screens.", ge=0, le=1)
    wariness = parameter(1.0, "How much he slows to keep out of the pursuers' sight.", ge=0, le=100)
    patience = parameter(2, "The turns held back after which a hider runs for it.", ge=0, le=1000)
    caution = parameter(1.0, "The turns that a runner gives up to dodge a pursuer.", ge=0, le=10)
    volley = parameter(0.9, "The hits that he expects before he opens an ambush.", ge=0, le=50)

    def __init__(self, side: str, rng: np.random.Generator) -> None:
        super().__init__(side, rng)
        self.troupe = Troupe(rng)

    def link(self, table: Table, decision: Decision) -> Answer:
        """MR-2: which civilian is to be a hider."""
        while (row := int(self.rng.integers(table.layout.eligible))) in table.secrets.disguised:
            pass
        reason = "Any face will do, so long as it cannot be guessed."
        return Answer("link", target=row, reason=reason)

    def flight_car(self, table: Table, decision: Decision) -> Answer:
        """MR-3: which car is his."""
        offer = decision.offers[int(self.rng.integers(len(decision.offers) - 1))]
        return offer.answer._replace(reason="A car may come in useful.")

    def drop(self, table: Table, decision: Decision) -> Answer:
        """MR-17: where the dead drop is."""
        offer = decision.offers[int(self.rng.integers(len(decision.offers)))]
        return offer.answer._replace(reason="Chosen by lot, so that it cannot be guessed.")

    def panic(self, table: Table, decision: Decision) -> Answer:
        """MR-14: the same plan as for `move`, with longer legs."""
        return self.move(table, decision)

    def move(self, table: Table, decision: Decision) -> Answer:
        """MR-6: the troupe walks on, and screens cover the hiders where they will stand."""
        batch, least, disguised = (
            decision.batch,
            decision.limits.get("least", 0),
            table.secrets.disguised,
        )
        assert batch
        self.troupe.take_stock(table)
        rows = self.troupe.members(table, batch, least)
        if not least:
            rows = rows[self.rng.random(len(rows)) >= self.dawdle]
        goals = self.walk(table, rows, batch.reach) if len(rows) else table.xy[rows]
        if not least:
            going = (goals != table.xy[rows]).any(axis=1)
            if table.facts.gunfire:
                going &= ~tells(table, rows, goals)
            rows, goals = rows[going], goals[going]
        goals += (goals == table.xy[rows]) * 1e-3  # a compulsory move must go somewhere
        plan = dict(zip(rows.tolist(), goals, strict=True))
        why = {
            row: "A hider, making for the objective."
            if row in disguised
            else "A decoy, moved just as a hider would be."
            for row in plan
        }
        cover = self.screen(table, batch, plan)
        plan |= cover
        decoys = [row for row in plan if row not in disguised and row not in cover]
        for row in decoys[: max(len(plan) - batch.most, 0)]:
            del plan[row], why[row]
        why |= dict.fromkeys(cover, "A screen, in a pursuer's line of sight.")
        if not plan:
            return Answer(batch.action, reason="Nobody is worth moving.")
        moves = Moves(as_rows(sorted(plan)), np.array([plan[row] for row in sorted(plan)]))
        return Answer(
            batch.action, moves=moves, reason="Hiders and decoys move alike.", reasons=why
        )

    def screen(self, table: Table, batch: Batch, plan: dict[int, Floats]) -> dict[int, Floats]:
        """Who is to stand where, to cover the hiders once the `plan` has been carried out."""
        if table.settings.motion == "flowing":  # the scans come before anyone has moved
            return {}
        own = [row for row in table.secrets.disguised if table.view.seen[row]]
        free = table.view.kind == CIVILIAN
        free[own] = False
        wards = np.array([plan.get(row, table.xy[row]) for row in own])
        most = min(int(self.screening * batch.most), max(batch.most - len(own), 0))
        return screens(table, wards, batch.rows[free[batch.rows]], batch.reach, most)

    def walk(self, table: Table, rows: Ints, reach: float) -> Floats:
        """Where each of the troupe goes: on, half as far or nowhere, as time and danger advise."""
        sites, starts, settings = table.objectives(), table.xy[rows], table.settings
        which, each = self.troupe.destinations(table, sites, rows), np.arange(len(rows))
        keep = self.rng.uniform(-0.9, 0.9, len(rows))
        legs = [reach / table.inch * share for share in (1.0, 0.5)]
        steps = [*(table.towards(sites, which, starts, leg, keep) for leg in legs), starts]
        to_go = table.walk_to(sites, starts)[which, each]
        gain = np.minimum(np.array([*legs, 0.0])[:, None], to_go)
        leaving = which >= len(table.layout.drop_sites)
        if table.layout.exits and table.view.turn < settings.exits_open:  # not into a closed exit
            gain = np.where(leaving & (to_go - gain < settings.move / 2), -gain, gain)
        time_left = max(settings.turns - table.view.turn, 1) * (settings.crowd_move + 1e-9)
        haste = (to_go + 4 * settings.crowd_move * ~leaving + settings.move) / time_left
        risk = exposure(table, np.vstack(steps)).reshape(3, -1)
        risk *= settings.motion == "measured"  # a flowing turn's scans come before its moves
        risk[2] *= 0.4  # one who is left alone draws no eye
        risk[:, [row not in table.secrets.disguised for row in rows.tolist()]] *= 0.3
        best = (haste * gain / (legs[0] + 1e-9) - self.wariness * risk).argmax(axis=0)
        goals: Floats = np.array(steps)[best, each]
        return goals

    def reveal(self, table: Table, decision: Decision) -> Answer:
        """MR-9: unmask the first hider who has a reason to."""
        phase, moment = decision.limits["phase"], decision.limits["moment"]
        for offer in decision.offers:
            row = offer.answer.target
            if row is not None and (why := self.why_unmask(table, row, phase, moment)):
                return offer.answer._replace(reason=why)
        return Answer("hold", value="phase", reason="The crowd is still the best cover.")

    def why_unmask(self, table: Table, row: int, phase: str, moment: str) -> str | None:
        """The reason for one hider to drop his disguise now, if he has one."""
        if table.pinned(row):
            return "Already seized, he fights better as himself."
        if moment != "first" or phase == "Command":
            return None
        if phase == "Crowd":
            away = self.troupe.held.get(row, 0) >= self.patience and row in self.troupe.away
            late = table.view.turn >= table.settings.exits_open - 1
            return "He is only being sent off the table again." if away and late else None
        if phase == "Combat":
            arm = 2 * table.layout.base / table.inch + table.settings.arms_reach + 0.05
            if any(table.inches(row, table.at(it)) <= arm for it in table.pursuers()):
                return "A pursuer is about to seize him, and he strikes first."
        if table.layout.target is not None:
            return self._why_strike(table, row, phase)
        return self._why_run(table, row) if phase == "Movement" else None

    def _why_run(self, table: Table, row: int) -> str | None:
        settings, secrets, sites = table.settings, table.secrets, table.next_objectives()
        fetching = bool(table.layout.drop_sites) and secrets.carrier is None
        if table.layout.drop_sites and not fetching and secrets.carrier != row:
            return "The carrier needs cover." if secrets.carrier in table.facts.revealed else None
        nearest = min(table.inches(row, site.at) for site in sites)
        wait = 0 if fetching else settings.exits_open - table.view.turn
        stuck = self.troupe.held.get(row, 0) >= self.patience
        last_leg = settings.move + settings.site_radius
        turns_left = settings.turns - table.view.turn - 3 * fetching
        late = nearest > last_leg + settings.crowd_move * (turns_left - 2)
        if fetching and table.facts.revealed:
            return "The alarm is up, and together they stand a better chance."
        if wait > 1 or not (stuck or late or (nearest < last_leg and not fetching)):
            return None
        run = best_run(table, row, sites, self.caution)
        if run.turns == 0:
            return "It is time to make a dash for it." if wait <= 0 else None
        if late:
            return "Only running will get him there in time."
        long_stuck = self.troupe.held.get(row, 0) >= 3 * self.patience
        if stuck and (not run.hands or long_stuck):
            return "The crowd is being herded back, so he runs for it."
        return None

    def _why_strike(self, table: Table, row: int, phase: str) -> str | None:
        """He grows less choosy about his shots as time runs out."""
        hiders = [
            h for h in (*table.secrets.disguised, *table.facts.revealed) if table.view.seen[h]
        ]
        time_left = 1 - table.view.turn / table.settings.turns
        if phase == "Combat":
            odds = shots_at_target(table, table.xy[hiders])
        elif time_left <= 0.3 or table.facts.revealed:
            blind = shots_at_target(table, table.xy[[row]])[0] < 0.2
            return "Walking will not get him a shot." if blind else None
        else:
            return None
        own, wanted = (
            odds[hiders.index(row)],
            min(self.volley, 0.5 * len(hiders)) * time_left * (not table.facts.revealed),
        )
        good = own > 0.3 * time_left and sum(odds) >= wanted
        return "There will be no better shot at the target." if good else None

    def deed(self, table: Table, decision: Decision) -> Answer:
        """MR-17, MR-3: escape, empty the drop or board a car."""
        row, carrier = decision.actor or 0, table.secrets.carrier
        carries = carrier is not None and row in (carrier, table.facts.aboard.get(carrier))
        may_leave = carries or not table.layout.drop_sites
        for offer in decision.offers:
            action, car = offer.answer.action, offer.answer.target
            if action == "collect" or (action == "escape" and may_leave):
                return offer.answer._replace(reason="This is what he came for.")
            if car is not None and may_leave and car_is_quicker(table, row, car):
                return offer.answer._replace(reason="The car is the quicker way out.")
        return Answer("pass", reason="Not yet.")

    def advance(self, table: Table, decision: Decision) -> Answer:
        """MR-B3: the move of an unmasked hider or a flight car."""
        row, settings, layout, secrets = (
            decision.actor or 0,
            table.settings,
            table.layout,
            table.secrets,
        )
        if table.view.kind[row] == CAR:
            site = min(layout.car_exits, key=lambda site: drive(table, row, site))
            return Answer("move", point=site.at, reason="Drives for the exit.")
        if layout.target is not None:
            spot, odds = firing_spot(table, row, self.caution)
            if odds and spot == table.at(row):
                return Answer("pass", reason=f"Stands to shoot, at {odds:.0%}.")
            if odds > 0.1:
                return Answer("move", point=spot, reason=f"From there a shot has {odds:.0%}.")
            action = "sprint" if decision.limits["sprint"] else "move"
            return Answer(action, target=layout.target, reason="Closes on the target.")
        if layout.drop_sites and secrets.carrier not in (None, row):
            if not (pursuers := table.pursuers()):
                return Answer("pass", reason="Nothing is left to do.")
            carrier = table.at(secrets.carrier or 0)
            nearest = min(pursuers, key=lambda pursuer: table.inches(pursuer, carrier))
            return Answer("move", target=nearest, reason="Covers the carrier.")
        sites = table.next_objectives()
        run = best_run(table, row, sites, self.caution)
        for car in secrets.flight_cars if run.turns and sites == layout.exits else ():
            near = table.view.seen[car] and table.inches(row, table.at(car)) <= settings.move + 1
            if near and car_is_quicker(table, row, car):
                return Answer("move", target=car, reason="Makes for the flight car.")
        if run.action == "sprint" and decision.limits["sprint"]:
            return Answer("sprint", point=run.to, reason="Runs for it, clear of whom he can.")
        return Answer(
            "move", point=run.to, reason="Nearly there." if not run.turns else "Edges on."
        )

    def attack(self, table: Table, decision: Decision) -> Answer:
        """MR-B5, MR-B6: the likeliest attack, and above all one on the target."""

        def worth(action: str, row: int | None, odds: float | None) -> float:
            ties_him_down = action == "grab" and not table.pinned(decision.actor or 0)
            weight = 5 if row is not None and row == table.layout.target else 1
            return (odds or 0.01) * weight / (1 + ties_him_down)

        best = max(
            decision.offers, key=lambda it: worth(it.answer.action, it.answer.target, it.odds)
        )
        if best.odds is None:
            return best.answer._replace(reason="No attack stands a chance.")
        return best.answer._replace(reason=f"The best attack on offer, at {best.odds:.0%}.")
