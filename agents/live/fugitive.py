"""How the fugitive thinks: run while he is hunted, and pass for anybody when he is not."""

from functools import cached_property
from math import dist, hypot, inf, tau

import numpy as np

from hueandcry.model import Floats, Point, count_within, parameter

from .person import Sighting
from .townsman import Townsman

_WAYS = np.array([(np.cos(angle), np.sin(angle)) for angle in np.arange(24) * tau / 24])
_BESIDE = 0.7  # metres from a companion


class Fugitive(Townsman):
    """He knows the streets and the exits, and of the chasers only those whom he has seen."""

    top_speed, stamina, recovery, jog, look_round, memory = 7.4, 15.0, 60.0, 0.42, 1.2, 20.0
    max_acceleration, glance, walking_speed = 6.0, 0.8, 1.8

    blend = parameter(True, "Whether he slows down to pass for one of the crowd.")
    nerve = parameter(1.0, "He bolts if a chaser is about to come that near.", ge=0, le=200)
    berth = parameter(4.5, "Metres within which he walks away from a chaser.", ge=0, le=200)
    safe_lead = parameter(34.0, "Metres of lead at which he dares to slow down.", ge=0, le=1000)
    least_run = parameter(7.0, "The fewest seconds that he runs, once he has bolted.", ge=0, le=600)
    slip = parameter(12.0, "Metres that he walks off his line on slowing down.", ge=0, le=100)
    horizon = parameter(65.0, "How far off he looks for a place to run to.", ge=5, le=1000)
    calm_after = parameter(1.6, "Seconds out of sight before he dares to.", ge=0, le=600)
    cover = parameter(4, "People near him who make it worth blending in.", ge=0, le=100)
    cover_within = parameter(10.0, "How near they must be, in metres.", ge=1, le=100)
    throng = parameter(4, "People within 3 m among whom he will wait.", ge=1, le=100)
    patience = parameter(6.0, "The most seconds that he waits at a time.", ge=0, le=600)
    resolve = parameter(60.0, "Metres by which another exit must be better.", ge=0, le=1e4)
    wariness = parameter(8.0, "Seconds that he shuns where he saw a chaser.", ge=0, le=600)
    dodge_ahead = parameter(1.5, "Seconds that he looks ahead to dodge.", ge=0.2, le=10)
    hide_worth = parameter(25.0, "Metres of lead that being out of sight is worth.", ge=0, le=200)
    exit_worth = parameter(
        0.25, "Metres of lead that a metre towards an exit is worth.", ge=0, le=9
    )
    room_worth = parameter(20.0, "Metres of lead that open ways are worth.", ge=0, le=200)
    rethink = parameter(1.2, "Seconds between choices of where to run.", ge=0, le=60)

    fleeing = True
    _refuge: int | None = None
    _exit: int | None = None
    _aside: Point | None = None
    _chose, _since, _waited, _known = -inf, 0.0, 0.0, 0

    def step(self) -> None:
        """Run from those who are after him; otherwise blend in, or make for an exit."""
        threats = self.threats()
        if (hunted := self.is_hunted(threats)) != self.fleeing:
            self.fleeing, self._since, self._aside = hunted, self.now, None
        if self.fleeing:
            self.flee(threats)
        elif self.has_cover():
            self.blend_in(threats)
        elif exit := self.best_exit(threats):
            self.run_through(self.way_to(exit, threats), "Making for an exit.", self.jogging_speed)
        else:
            self.go(self.way_to(self.refuge(threats), []), "Keeping clear.", self.walking_speed)

    # What he knows

    @cached_property
    def _to_exits(self) -> Floats:
        """The metres to each exit (rows) from each place."""
        return self.quarter.walk[self.exit_places].astype(float)

    def threats(self) -> list[Sighting]:
        """The chasers whom he has seen lately."""
        lately = self.now - self.wariness
        return [it for it in self.sightings if it.taken_for == "chaser" and it.time >= lately]

    def people_within(self, metres: float) -> list[int]:
        """The ids of the passers-by whom he sees that near, nearest first."""
        if not (view := self.outlook):
            return []
        figures, far = self.model.figures, np.hypot(*(view.xy - self.xy).T)
        near = np.flatnonzero(far <= metres)
        rows = view.rows[near[far[near].argsort(kind="stable")]]
        return list(rows[(figures.side[rows] < 0) & (figures.half_length[rows] == 0)].tolist())

    def is_hunted(self, threats: list[Sighting]) -> bool:
        """Whether a chaser is coming for him. Once he runs, it takes more to make him stop."""
        fresh = [it for it in threats if self.now - it.time <= self.calm_after]
        if self.fleeing and (self.now - self._since < self.least_run or self.open_exit(threats)):
            return True
        if not self.has_cover():
            return bool(fresh)
        if self.fleeing:
            lead = self.safe_lead * (0.5 + self.breath / 2)  # the more winded, the sooner he tries
            return any(self.distance_to(it.place) < lead for it in fresh)
        return any(self.closest(it, 0.8) < self.nerve for it in fresh)

    def has_cover(self) -> bool:
        """Whether he would pass for one of the crowd here. Once he walks, less will do."""
        within = self.cover_within * (1 if self.fleeing else 3)
        return self.blend and len(self.people_within(within)) >= self.cover

    def closest(self, threat: Sighting, seconds: float) -> float:
        """How near a chaser's course brings him in so many seconds."""
        offset, velocity = np.subtract(self.xy, threat.place), np.array(threat.velocity)
        when = np.clip(offset @ velocity / (velocity @ velocity + 1e-9), 0, seconds)
        return self.distance_to(threat.after(when))

    def leads(self, threats: list[Sighting]) -> Floats:
        """By how many metres he would beat the nearest threat to each place."""
        quarter = self.quarter
        theirs = np.full(len(quarter.xy), np.inf)
        for threat in threats:
            likely = threat.after(min(self.now - threat.time, 1.0))
            theirs = np.minimum(theirs, quarter.walk[quarter.place_of(likely)])
        theirs -= quarter.walk[self.here]
        return theirs

    def best_exit(self, threats: list[Sighting]) -> Point | None:
        """The nearest exit, counting against each any chaser who would be there first."""
        if not len(self._to_exits):
            return None
        cost = self._to_exits[:, self.here].copy()
        if threats:
            cost -= np.minimum(self.leads(threats)[self.exit_places], 0)
        if self._exit is not None:  # a slightly better one is not worth turning round for
            cost[self._exit] -= self.resolve
        self._exit = int(cost.argmin())
        exit: Point = self.rules.exits[self._exit]
        return exit

    def open_exit(self, threats: list[Sighting]) -> Point | None:
        """An exit that he has the breath to run to, and would reach before any chaser."""
        mine, dash = self.quarter.walk[self.here], self.horizon / 1.5
        dash = min(dash, self.top_speed * (self.stamina * self.breath + self.dodge_ahead))
        for exit, place in zip(self.rules.exits, self.exit_places, strict=True):
            if mine[place] < dash and self.leads(threats)[place] > 0:
                return tuple(exit)
        return None

    # Running

    def flee(self, threats: list[Sighting]) -> None:
        """Run for the best place, dodging whoever is close."""
        nearest = min((self.distance_to(threat.place) for threat in threats), default=0.0)
        speed = inf if nearest < self.horizon / 1.5 else self.jogging_speed
        refuge = self.refuge(threats)
        at_exit = refuge in self.rules.exits
        reason = "Running for the exit." if at_exit else "Running to get out of their sight."
        self.run_through(self.way_to(refuge, threats), reason, speed)

    def refuge(self, threats: list[Sighting]) -> Point:
        """A place that he can reach first, is out of sight, is no trap, and is nearer an exit."""
        if exit := self.open_exit(threats):
            return exit
        quarter = self.quarter
        mine, leads = quarter.walk[self.here], self.leads(threats)
        stale = self.now - self._chose >= self.rethink - 1e-6 or len(threats) > self._known
        if self._refuge is None or stale or mine[self._refuge] < 2 * quarter.gap:
            far = max(self.horizon, 4 * quarter.gap)
            places = np.flatnonzero((mine <= far) & (mine >= min(far / 3, mine.max() / 2)))
            lead = np.minimum(leads[places], self.horizon / 2)
            worth = lead + 3 * np.minimum(lead, 0) + self.room_worth * quarter.room[places]
            seen = np.zeros(len(places), np.bool_)
            for threat in threats:
                seen |= self.model.terrain.sight.clear(threat.place, quarter.xy[places])
            worth -= self.hide_worth * seen
            if len(self._to_exits):
                worth -= self.exit_worth * self._to_exits[:, places].min(axis=0)
            if self._refuge is not None:  # a slightly better place is not worth turning for
                worth += 5.0 * (quarter.walk[self._refuge][places] < self.horizon / 3)
            self._refuge, self._chose = places[worth.argmax()], self.now
        self._known = len(threats)
        return quarter.point(self._refuge)

    def way_to(self, goal: Point, threats: list[Sighting]) -> Point:
        """The next point on the way to a goal, or a swerve if a chaser could meet him on it."""
        ahead, stride = self.quarter.towards(self.xy, goal), self.dodge_ahead * self.best_speed
        close = [
            it for it in threats if it.time == self.now and dist(it.place, self.xy) < 3 * stride
        ]
        if not close or not stride or self.distance_to(goal) < stride / 2:
            return ahead
        here, ground = np.array(self.xy), self.model.terrain.ground(self.radius)
        wanted = ground.routes(here, ahead).after(np.array([stride / 2]))[0] - here
        ways = np.vstack([wanted / (np.hypot(*wanted) + 1e-9), _WAYS])
        ends = ground.straight(np.tile(here, (len(ways), 1)), here + ways * stride).ends()
        ends[0] = here + ways[0] * stride
        margin = np.full(len(ways), np.inf)  # the metres by which a chaser would miss him
        for threat in close:
            reach = max(hypot(*threat.velocity), self.jogging_speed) * self.dodge_ahead
            for share in (0.25, 0.5, 1.0):
                gap = np.hypot(*(here + (ends - here) * share - threat.place).T)
                margin = np.minimum(margin, gap - reach * share)
        blocked = 1 - np.hypot(*(ends - here).T) / stride
        turning = ways @ self.velocity / self.best_speed
        worth = np.minimum(margin, 3.0) + 1.5 * ways @ ways[0] + turning - 6 * blocked
        x, y = ends[best := worth.argmax()].tolist()
        return ahead if best == 0 else (x, y)

    # Passing for anybody

    def blend_in(self, threats: list[Sighting]) -> None:
        """Slip aside from the way that he ran. Then wait in a throng while a chaser is about, or
        else walk on, in company if he can."""
        if close := [it for it in self.in_sight("chaser") if self.closest(it, 3.0) < self.berth]:
            self.go(self.out_of_the_way(close), "Edging away from a chaser.", self.walking_speed)
            return
        if self.now - self._since < self.slip / self.walking_speed:
            self._aside = self._aside or self.off_the_line(threats)
            self.go(self._aside, "Slipping aside at a walk.", self.walking_speed)
            return
        goal = self.best_exit(threats) or self.refuge(threats)
        ahead = self.quarter.towards(self.xy, goal, 2 * self.quarter.gap, strolling=True)
        about = [
            it for it in self.in_sight("chaser") if self.distance_to(it.place) < self.horizon / 4
        ]
        barred = any(dist(it.place, ahead) < self.berth for it in about)
        waits = barred and (self._waited or len(self.people_within(3)) >= self.throng)
        self._waited = self._waited + self.rules.elapsed if waits else 0.0
        if waits and self._waited < self.patience:
            self.go(None, "Waiting in a throng until the chaser has gone by.")
        elif beside := about and self.company_towards(ahead):
            self.go(beside, "Falling in with people who are going his way.", self.walking_speed)
        else:
            self.go(ahead, "Walking on like anybody else.", self.walking_speed)

    def out_of_the_way(self, chasers: list[Sighting]) -> Point:
        """A few steps off, as far as can be from where they are going."""
        here, ground = np.array(self.xy), self.model.terrain.ground(self.radius)
        ends = ground.straight(np.tile(here, (len(_WAYS), 1)), here + 3 * _WAYS).ends()
        courses = [it.after(ahead / 2) for it in chasers for ahead in range(7)]
        gaps = [np.hypot(*(ends - point).T) for point in courses]
        x, y = ends[(np.min(gaps, axis=0) + _WAYS @ self.velocity / 3).argmax()].tolist()
        return x, y

    def off_the_line(self, threats: list[Sighting]) -> Point:
        """A place a short walk off, well to one side of the way that he came, and among people."""
        quarter, here = self.quarter, np.array(self.xy)
        mine = quarter.walk[self.here]
        places = quarter.xy[mine <= self.slip + quarter.gap]
        vx, vy = np.divide(self.velocity, hypot(*self.velocity) + 1e-9)
        worth = np.abs((places - here) @ (-vy, vx))
        people = self.model.figures.xy[self.people_within(2 * self.slip)]
        worth += np.minimum(count_within(places, people, self.cover_within / 2), 2 * self.cover) / 2
        if len(self._to_exits):
            worth -= self._to_exits[:, mine <= self.slip + quarter.gap].min(axis=0) / 2
        for threat in threats:
            worth += np.minimum(np.hypot(*(places - threat.after(1.0)).T), self.safe_lead) / 2
        x, y = places[worth.argmax()].tolist()
        return x, y

    def company_towards(self, ahead: Point) -> Point | None:
        """A place beside the nearest of those who walk his way."""
        rows, figures = self.people_within(self.cover_within / 2), self.model.figures
        way = np.subtract(ahead, self.xy) / (self.distance_to(ahead) + 1e-9)
        velocity, offset = self.rules.velocity[rows], figures.xy[rows] - self.xy
        speed = np.hypot(*velocity.T)
        fit = (velocity @ way > 0.85 * speed) & (speed > 0.6 * self.walking_speed)
        for k in np.flatnonzero(fit & (offset @ way > -1))[:1]:
            x, y = self.xy + offset[k] + velocity[k] * (1 - _BESIDE / speed[k])
            return x, y
        return None
