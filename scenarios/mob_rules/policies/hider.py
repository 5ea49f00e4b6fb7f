"""The Hider's policy."""

import numpy as np
from scipy.spatial.distance import cdist

from hueandcry.model import Answer, Batch, Decision, Floats, Ints, Moves, as_rows, parameter

from ..facts import FETCH, Table
from ..state import CAR, CIVILIAN, HIDER, Site
from .danger import threats
from .diversion import gunman
from .getaway import course_to, getaway
from .player import Player
from .running import best_run, car_is_quicker, drive, firing_spot, shots_at_target, stalking_spot
from .scanning import A_SWEEP
from .screens import exposure, screens
from .steps import asides, ducking, make_way
from .troupe import Troupe, tells

_STOPPING_SHORT = 0.4
"""The risk in making for a spot where someone stands: there is no telling where he would end."""


class Crafty(Player):
    """Lies low in the cover of the crowd, and goes when the objective is open.

    He stays in disguise until unmasking finishes the job, a pursuer has him at arm's length, or
    running is safer than walking on among his decoys. If he is herded back and can spare a hider,
    that one opens fire, and the others get on in the panic.
    """

    dawdle = parameter(0.0, "How often a hider or decoy is left alone for a turn.", ge=0, le=1)
    screening = parameter(0.6, "The share of his moves that may go on screens.", ge=0, le=1)
    feints = parameter(0.7, "How often a decoy is screened in place of a hider.", ge=0, le=1)
    wariness = parameter(2.0, "How much he puts cover before progress.", ge=0, le=100)
    pace = parameter(4.0, "How much he puts progress before cover.", ge=0, le=100)
    distance = parameter(1.5, "The risk that he sees in being near a pursuer.", ge=0, le=100)
    nerve = parameter(0.15, "The danger that he accepts, for each turn lost.", ge=0, le=100)
    shyness = parameter(0.3, "The risk that he sees in moving a hider at all.", ge=0, le=100)
    patience = parameter(1, "The turns held back after which he gives up walking.", ge=0, le=1000)
    caution = parameter(1.0, "The turns that a runner gives up to dodge a pursuer.", ge=0, le=10)
    detour = parameter(7.0, "The inches that he goes to avoid a guarded exit.", ge=0, le=1000)
    pressing = parameter(0.8, "The share of his pace at which he nears a drop.", ge=0, le=1)
    edging = parameter(0.25, "The share at which he edges towards an exit or a target.", ge=0, le=1)
    volley = parameter(0.6, "Twice the odds for which he opens an ambush.", ge=0, le=50)
    diversion = parameter(
        6,
        "He may start a panic once fewer turns than this are left to wait; 0 for never.",
        ge=0,
        le=1000,
    )

    def __init__(self, side: str, rng: np.random.Generator) -> None:
        super().__init__(side, rng)
        self.troupe = Troupe(rng)
        self._ran = 0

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
        answer, self._ran = self.move(table, decision), table.view.turn
        return answer

    def move(self, table: Table, decision: Decision) -> Answer:
        """MR-6: the troupe walks on, and screens are put in the pursuers' way."""
        batch, least, disguised = (
            decision.batch,
            decision.limits.get("least", 0),
            table.secrets.disguised,
        )
        assert batch
        self.troupe.take_stock(table)
        if not batch.most:
            return Answer(batch.action, reason="He has no moves left.")
        if self._ran == table.view.turn and not least and batch.most < table.settings.least_moves:
            return Answer(batch.action, reason="The panic has put everyone where he wants them.")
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
            row: "A hider, making for the objective or keeping out of harm's way."
            if row in disguised
            else "A decoy, moved just as a hider would be."
            for row in plan
        }
        cover = self.screen(table, batch, plan)
        aside = make_way(table, batch, plan)
        plan |= cover | aside
        why |= dict.fromkeys(cover, "A screen, in a pursuer's line of sight.")
        why |= dict.fromkeys(aside, "Makes way at the table's edge.")
        for row in cover:
            if row not in aside and (plan[row] == table.xy[row]).all():
                del plan[row], why[row]
        extras = [row for row in plan if row not in disguised]
        extras.sort(key=lambda row: (row in aside, row in cover))
        for row in extras[: max(len(plan) - batch.most, 0)]:
            del plan[row], why[row]
        if not plan:
            return Answer(batch.action, reason="Nobody is worth moving.")
        order = sorted(plan, key=lambda row: (row not in aside, row))
        moves = Moves(as_rows(order), np.array([plan[row] for row in order]))
        return Answer(
            batch.action, moves=moves, reason="Hiders and decoys move alike.", reasons=why
        )

    def screen(self, table: Table, batch: Batch, plan: dict[int, Floats]) -> dict[int, Floats]:
        """Who is to stand where, to cover runners and wards once the `plan` is carried out."""
        if table.settings.motion == "flowing":  # the scans come before anyone has moved
            return {}
        own = [row for row in table.secrets.disguised if table.view.seen[row]]
        free = table.view.kind == CIVILIAN
        wards = self.troupe.wards(table, self.feints)
        free[own + wards] = False
        most = min(int(self.screening * batch.most), batch.most - sum(it in plan for it in own))
        return screens(table, plan, wards, batch.rows[free[batch.rows]], batch.reach, most)

    def walk(self, table: Table, rows: Ints, reach: float) -> Floats:
        """Where each of the troupe goes: on, aside or nowhere, as time and danger advise."""
        sites, starts, settings = table.objectives(), table.xy[rows], table.settings
        walk, inches = table.walk_to(sites, starts), reach / table.inch
        which = self.troupe.destinations(table, walk, self.detour * _guards(table, sites), rows)
        keep = self.rng.uniform(-0.9, 0.9, len(rows))
        if inches > settings.crowd_move + 0.5 and settings.motion == "measured":
            ends = np.array([site.at for site in sites])[which]  # a panic's runners cut across
            goals = table.ground.routes(starts, ends).after(np.full(len(rows), reach))
        else:
            goals = table.towards(sites, which, starts, inches, keep)
        to_go = walk[which, np.arange(len(rows))]
        if table.layout.exits and table.view.turn < settings.exits_open:  # not into a closed exit
            early = (which >= len(table.layout.drop_sites)) & (to_go < inches + settings.move / 2)
            goals[early] = starts[early]
        if settings.motion == "flowing":  # its scans come before its moves
            return goals
        if own := [k for k, row in enumerate(rows.tolist()) if row in table.secrets.disguised]:
            haste = [self.haste(table, rows.item(k), to_go.item(k), inches) for k in own]
            around = asides(table, starts[own], reach, self.rng.random())
            steps = np.concatenate([[starts[own], goals[own]], around])
            worth = self._worth(table, steps, which[own], np.array(haste) / (inches + 1e-9))
            goals[own] = steps[worth.argmax(axis=0), range(len(own))]
        if _is_escape(table) and _wait(table) > 1:
            goals = ducking(table, starts, goals, reach)
        return goals

    def _worth(self, table: Table, steps: Floats, which: Ints, haste: Floats) -> Floats:
        """Of each of the `steps` (rows, the first to stay put) to each hider (columns), who is
        bound for `which` objective and gives `haste` for an inch."""
        sites, spots, shape = table.objectives(), steps.reshape(-1, 2), steps.shape[:2]
        wait = _wait(table)
        left = table.walk_to(sites, spots).reshape(-1, *shape)[which, :, range(len(which))].T
        others = [row for row in table.civilians().tolist() if row not in table.secrets.disguised]
        crowd = table.xy.take(others, 0)
        risk = np.array(self.risk(table, spots, crowd), float).reshape(shape)
        taken = cdist(spots, crowd).min(axis=1, initial=np.inf) < 2 * table.layout.base
        shyness = self.shyness / (1 + A_SWEEP * table.settings.scan_sweeps)  # it draws the circle
        risk[1:] += shyness + _STOPPING_SHORT * taken.reshape(shape)[1:]
        worth: Floats = haste * (left[0] - left) - self.wariness * risk
        if _is_escape(table) and wait <= 1:
            men = table.xy.take(table.free_pursuers(), 0)
            away = getaway(course_to(table, sites), table.nodes(spots), men).reshape(shape)
            worth += 3 * self.pace * away
        if table.layout.target is not None and wait <= 0:
            worth += 2 * self.pace * np.reshape(shots_at_target(table, spots), shape)
        return worth

    def risk(self, table: Table, spots: Floats, crowd: Floats) -> Floats:
        """Of being scanned or seized at each spot, among the others who stand at `crowd`."""
        men = table.xy.take(table.free_pursuers(), 0)
        moves = cdist(men, spots) / (table.settings.move * table.inch + 2 * table.layout.base)
        nearness: Floats = (1 - moves / 3.5).clip(0).sum(axis=0) + (moves < 1).any(axis=0) / 2
        return exposure(table, spots, crowd) + self.distance * nearness

    def haste(self, table: Table, row: int, to_go: float, inches: float) -> float:
        """What a move of so many inches onwards is worth to a hider who has `to_go`."""
        wait, short = _wait(table), to_go - _last_leg(table)
        if _is_escape(table) and wait <= 0 and short <= inches:  # it makes a dash possible
            return self.pace * (short > 0 or to_go <= inches + table.settings.site_radius)
        if not self._walks(table, row, to_go):
            return self.pace * self.edging * (wait <= 2 or table.settings.scan_sweeps)
        late = wait <= 0 or short > wait * (table.settings.crowd_move + 1)
        early = self.pressing if table.layout.drop_sites else self.edging * (not _is_escape(table))
        return self.pace * max(late, early * (short > 0))

    def _walks(self, table: Table, row: int, to_go: float) -> bool:
        """Whether he is to walk there. That marks him out, and a Pursuer who herds undoes it.

        Only an escape is over when he gets there. Otherwise he keeps the disguise while he can.
        """
        one_sprint = table.settings.motion == "measured" and to_go < 3 * _last_leg(table)
        free = self.troupe.held.get(row, 0) < self.patience
        return not _is_escape(table) or (free and not one_sprint)

    def reveal(self, table: Table, decision: Decision) -> Answer:
        """MR-9: unmask the first hider who has a reason to."""
        phase, moment = decision.limits["phase"], decision.limits["moment"]
        for offer in decision.offers:
            row = offer.answer.target
            if row is not None and (why := self.why_unmask(table, row, phase, moment)):
                return offer.answer._replace(reason=why)
        if phase == "Movement" and self._may_go_last(table):
            return Answer("pass", reason="Lets the pursuers move first.")
        if phase == "Combat" and table.facts.waiting and self._gunman(table) is not None:
            return Answer("pass", reason="Waits until no pursuer is left to fire back.")
        return Answer("hold", value="phase", reason="The crowd is still the best cover.")

    def _may_go_last(self, table: Table) -> bool:
        """Whether a dash is due, and can be put off until no pursuer is left to answer it."""
        due = _wait(table) <= 1
        return due and bool(table.facts.waiting) and table.facts.initiative != HIDER

    def why_unmask(self, table: Table, row: int, phase: str, moment: str) -> str | None:
        """The reason for one hider to drop his disguise now, if he has one."""
        if table.pinned(row):
            return "Already seized, he fights better as himself."
        if phase == "Movement":
            return self._why_run(table, row, moment)
        if phase == "Combat" and not table.facts.waiting and row == self._gunman(table):
            return "A shot will start a panic, in which the others can get on."
        if moment != "first" or phase == "Command":
            return None
        if phase == "Crowd":
            return self._why_stay_on(table, row)
        if row in table.facts.reached:
            return "A pursuer is about to seize him, and he strikes first."
        exposed = table.layout.target is not None and _wait(table) <= 0
        if exposed and self._good(table, shots_at_target(table, table.xy[[row]])[0]):
            return "There will be no better shot at the target."
        return None

    def _gunman(self, table: Table) -> int | None:
        due = max(_wait(table), 0) < self.diversion
        return gunman(table, self.troupe.held, self.patience) if due else None

    def _good(self, table: Table, odds: float) -> bool:
        """Whether a shot is worth the disguise. He grows less choosy as time runs out."""
        return odds > self.volley / 2 * (1 - table.view.turn / table.settings.turns)

    def _why_stay_on(self, table: Table, row: int) -> str | None:
        """One who is sent off the table every turn is safe there, until it is time to go."""
        held = self.troupe.held.get(row, 0) >= self.patience and row in self.troupe.away
        if not held or _wait(table) > 0:
            return None
        there = _at_an_exit(table, row) and not _fetching(table)
        if there or _spare(table) <= 2 or threats(table, table.xy[[row]]).item() <= self.nerve:
            return "He is only being sent off the table again."
        return None

    def _why_run(self, table: Table, row: int, moment: str) -> str | None:
        """He goes first if that gets him there, and otherwise last if he can."""
        settings, secrets, wait = table.settings, table.secrets, _wait(table)
        if wait > 1 or (moment != "first" and table.facts.waiting) or row in table.facts.reached:
            return None
        if secrets.carrier not in (None, row):
            carrier = secrets.carrier or 0
            hunted = carrier in table.facts.revealed and not _at_an_exit(table, carrier)
            return "The carrier needs cover." if hunted else None
        sites, later = table.next_objectives(), self._may_go_last(table)
        nearest = min(table.inches(row, site.at) for site in sites)
        last_leg, spare = _last_leg(table), _spare(table)
        if later and (nearest >= last_leg or wait > 0 or _fetching(table)):
            return None
        if _is_escape(table) and wait > 0 and nearest < last_leg:
            return None  # one move will do when the exit opens
        if table.layout.target is not None and wait <= 0:
            if self._good(table, shots_at_target(table, table.xy[[row]])[0]):
                return None  # he fires first from where he stands
            if self._good(table, firing_spot(table, row, self.caution)[1]):
                return "A move will give him a shot."
        in_time = nearest < last_leg + settings.crowd_move * (spare - 1)
        walking = in_time and self._walks(table, row, nearest)
        if walking and (nearest >= last_leg or _fetching(table) or not table.layout.exits):
            return None
        run = best_run(table, row, sites, self.caution, wait)
        if run.turns == 0:
            return "It is time to make a dash for it."
        if later:
            return None
        if run.turns >= spare - 1:
            return "Only running will get him there in time."
        if not walking and run.danger <= self.nerve * (2 - wait):
            return "The way is open, and he runs for it."
        return None

    def deed(self, table: Table, decision: Decision) -> Answer:
        """MR-17, MR-3: escape, empty the drop or board a car."""
        row, carrier = decision.actor or 0, table.secrets.carrier
        carries = carrier is not None and row in (carrier, table.facts.aboard.get(carrier))
        may_leave = carries or not table.layout.drop_sites
        for offer in decision.offers:
            action, car = offer.answer.action, offer.answer.target
            if action == "collect" and _would_lose_it(table, row):
                return Answer(
                    "pass", reason="Leaves the drop for one who is not about to be seized."
                )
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
        if layout.target is not None and _wait(table) <= 0:
            spot, odds = firing_spot(table, row, self.caution)
            if odds > 0.2 and spot == table.at(row):
                return Answer("pass", reason=f"Stands to shoot, at {odds:.0%}.")
            if odds > 0.2:
                return Answer("move", point=spot, reason=f"From there a shot has {odds:.0%}.")
        if layout.target is not None and settings.motion == "measured":
            spot, odds = stalking_spot(table, row, 2 * self.caution, max(_wait(table), 1))
            if odds > 0.1 and spot == table.at(row):
                return Answer("pass", reason="Waits where he is for a shot at the target.")
            if odds > 0.1:
                return Answer("move", point=spot, reason="Stays clear, and within reach of a shot.")
        if layout.drop_sites and secrets.carrier not in (None, row):
            if not (pursuers := table.pursuers()):
                return Answer("pass", reason="Nothing is left to do.")
            carrier = table.at(secrets.carrier or 0)
            nearest = min(pursuers, key=lambda pursuer: table.inches(pursuer, carrier))
            return Answer("move", target=nearest, reason="Covers the carrier.")
        sites = table.next_objectives()
        run = best_run(table, row, sites, self.caution, _wait(table))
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
            return (odds or 0.0) * weight / (1 + ties_him_down)

        best = max(
            decision.offers, key=lambda it: worth(it.answer.action, it.answer.target, it.odds)
        )
        if best.odds:
            return best.answer._replace(reason=f"The best attack on offer, at {best.odds:.0%}.")
        for offer in decision.offers if table.facts.hidden else ():
            if offer.answer.action == "shoot":
                return offer.answer._replace(reason="Even a miss starts a panic for the others.")
        return Answer("pass", reason="No attack stands a chance.")


def _guards(table: Table, sites: tuple[Site, ...]) -> Floats:
    """The pursuers by each site. One counts for less the further off he is, up to two moves."""
    men, reach = table.xy.take(table.free_pursuers(), 0), 2 * table.settings.move * table.inch
    guards: Floats = (1 - cdist([site.at for site in sites], men) / (reach + 1e-9)).clip(0).sum(1)
    return guards


def _would_lose_it(table: Table, row: int) -> bool:
    """Whether a pursuer has him at arm's length, while another hider could still fetch the drop."""
    facts, arm = table.facts, 2 * table.layout.base / table.inch + table.settings.arms_reach
    if row not in facts.revealed or facts.hidden + len(facts.revealed) < 2 or _spare(table) < -1:
        return False
    return any(table.inches(row, table.at(man)) <= arm for man in table.free_pursuers())


def _fetching(table: Table) -> bool:
    return bool(table.layout.drop_sites) and table.secrets.carrier is None


def _is_escape(table: Table) -> bool:
    return table.settings.mission == "escape"


def _last_leg(table: Table) -> float:
    """The inches from the middle of a site from which one move will do."""
    return table.settings.move + table.settings.site_radius


def _at_an_exit(table: Table, row: int) -> bool:
    return any(table.inches(row, it.at) <= table.settings.site_radius for it in table.layout.exits)


def _wait(table: Table) -> int:
    return table.wait(_fetching(table))


def _spare(table: Table) -> int:
    """The turns after this one in which to reach the next objective."""
    return table.settings.turns - table.view.turn - FETCH * _fetching(table)
