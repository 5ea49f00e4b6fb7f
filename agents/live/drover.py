"""How anyone herds cattle: collect the strays, and drive the rest (Strömbom and others, 2014)."""

from math import inf, pi, sqrt

import numpy as np

from hueandcry.model import Floats, Point, parameter, variable

from .person import Person
from .trail import Trail, length, unit


class Drover(Person):
    """He knows the country, and remembers where he last saw each cow."""

    top_speed, sight, distinct = 6.0, 150.0, True

    stand_off = parameter(5.0, "Metres that he keeps behind the cow he works.", ge=0.5, le=100)
    bunch = parameter(
        1.5, "A cow strays beyond this many metres times the root of the herd.", ge=0.1, le=100
    )
    gather = parameter(0.7, "How much more he minds a stray than a laggard.", ge=0, le=10)
    handiness = parameter(0.3, "How much he prefers a cow that is near him.", ge=0, le=10)
    beat = parameter(12.0, "Metres round a fellow's cow that he leaves to him.", ge=0, le=1000)
    berth = parameter(4.0, "Metres by which he skirts cattle to get behind them.", ge=0, le=100)
    driving_speed = parameter(1.6, "Metres a second among the cattle.", ge=0.1, le=12)
    square_on = parameter(
        0.2, "He urges cattle on if the cosine from the way wanted is above this.", ge=-1, le=1
    )
    cattle_memory = parameter(60.0, "Seconds that he remembers where a cow was.", ge=0, le=1e6)
    detail = parameter(
        0.5, "The share of his range at which he sees that a gate is open.", ge=0, le=1
    )
    hearing = parameter(1.0, "How far off he hears a sound, against the usual.", ge=0, le=100)

    urging = variable(True, "Whether he is urging the cattle on, and not just passing by.")

    working: Point | None = None
    """Where the cow is that he is working in this turn."""

    _cattle: Floats = np.empty((0, 3))
    _searching: Point | None = None

    @property
    def earshot(self) -> float:
        """How far off he hears now, against the usual."""
        return self.hearing

    def look(self, seconds: float) -> None:
        """Note the cows in view. On looking all round, forget those that have gone."""
        super().look(seconds)
        figures, view = self.model.figures, self.outlook
        assert view
        if missing := len(figures) - len(self._cattle):
            self._cattle = np.vstack([self._cattle, np.full((missing, 3), -inf)])
        cattle, cows = self._cattle, figures.kind[view.rows] == figures.kind_code["cow"]
        cattle[view.rows[cows], :2], cattle[view.rows[cows], 2] = view.xy[cows], self.now
        if view.eyes.half_angle >= pi:
            gone = np.flatnonzero((cattle[:, 2] < self.now) & (cattle[:, 2] > -inf))
            gone = gone[length(cattle[gone, :2] - self.xy) <= view.eyes.reach]
            cattle[gone[self.model.terrain.sight.clear(self.xy, cattle[gone, :2])], 2] = -inf

    def cattle(self) -> Floats:
        """Where he last saw each cow that he remembers."""
        return self._cattle[self._cattle[:, 2] >= self.now - self.cattle_memory, :2]

    def takes_for(self, who: int, place: Point, running: bool) -> str | None:
        """A man asleep is neither help nor danger."""
        other = self.model.figures[who]
        return None if other.state == "asleep" else str(other.kind)

    def sees_gate_open(self) -> bool:
        """Whether the gate of the pen is open, and near enough for him to tell."""
        gate = self.rules.pen.gate
        near = self.distance_to(gate) <= max(self.detail * self.seeing_distance, self.nearby)
        return near and self.line_of_sight(gate) and bool(self.rules.gate_open)

    def before_step(self) -> bool:
        self.working = None
        self.urging = True
        return super().before_step()

    def steer(self, point: Point) -> None:
        super().steer(point)
        self.urging, self.working = True, None

    def herd(self, cows: Floats, trail: Trail, gently: bool = False) -> bool:
        """Take cows along a trail, `gently` never breaking into a jog. Returns whether any of them
        has a way there."""
        costs, ways = trail.at(cows)
        if not (movable := np.isfinite(costs)).any():
            return False
        cows, costs, ways = cows[movable], costs[movable], ways[movable]
        middle = np.sort(cows, axis=0)[len(cows) // 2]
        out, mine = length(middle - cows), length(cows - self.xy)
        if (k := self.choose(cows, costs + self.gather * out)) is None:
            self.stand_by(cows[mine.argmin()], ways[mine.argmin()])
            return True
        astray = out / (self.bunch * sqrt(len(cows)))
        pull = self.gather * np.minimum(astray, 1) * trail.barriers.clear(cows, middle)
        ways = unit(ways + unit(middle - cows) * pull[:, None])

        near = mine <= max(2 * self.stand_off, mine.min())
        square = (unit(cows - self.xy) * ways)[near].sum() > self.square_on * near.sum()
        self.urging = square and not self.sees_bolting()
        self.working = cows.item(k, 0), cows.item(k, 1)
        ground = self.model.terrain.ground(self.radius)
        post = ground.straight(cows[k], cows[k] - ways[k] * self.stand_off).ends()[0]
        reason = "Collecting a stray." if astray[k] > 1 else "Driving the herd on."
        if (round_by := self.way_round(cows, post, trail)) is not None:
            post, reason = round_by, "Going round to get behind them."
        among = gently or (self.urging and mine.min() < self.stand_off)
        self.go((post[0], post[1]), reason, self.driving_speed if among else self.jogging_speed)
        return True

    def choose(self, cows: Floats, need: Floats) -> int | None:
        """The cow most in need falls to the nearest man, with those round her; the next to the
        nearest of the rest, and so on. He reckons with the fellows whom he has lately seen."""
        lately = self.now - 2 * self.look_round - self.rules.elapsed
        fellows = [s.place for s in self.sightings if s.time >= lately and self.helps(s.taken_for)]
        far = [length(cows - place) for place in (self.xy, *fellows)]
        need = np.where(need < np.sort(need)[len(need) // 2], -inf, need)  # the leaders need nobody
        while True:
            worth = need - self.handiness * np.array(far)
            man, k = divmod(int(worth.argmax()), len(cows))
            if man == 0 or need[k] == -inf:
                return None if need[k] == -inf else k
            need = np.where(length(cows - cows[k]) < self.beat, -inf, need)
            del far[man]

    def stand_by(self, cow: Floats, way: Floats) -> None:
        """The others have them in hand, so he follows at a distance."""
        x, y = (cow - way * 2 * self.stand_off).tolist()
        self.urging = False
        self.go((x, y), "Leaving these to the others.", self.driving_speed)

    def sees_bolting(self) -> bool:
        """Whether a cow near him is running, which makes him ease off."""
        view, figures = self.outlook, self.model.figures
        if not (view and view.running.any()):
            return False
        bolting = view.running & (figures.kind[view.rows] == figures.kind_code["cow"])
        return bool((length(view.xy[bolting] - self.xy) < 2 * self.stand_off).any())

    def helps(self, kind: str) -> bool:
        """Whether one of that kind shares the herding with him."""
        return kind == self.kind

    def way_round(self, cows: Floats, post: Floats, trail: Trail) -> Floats | None:
        """A point wide of the cattle that stand between him and his post, if any do."""
        here, far = np.array(self.xy), self.distance_to((post[0], post[1]))
        ahead = (post - here) / (far + 1e-9)
        left = np.array([-ahead[1], ahead[0]])
        along, across = (cows - here) @ ahead, (cows - here) @ left
        between = (along > 0) & (along < far - self.berth / 2) & (abs(across) < 3 * self.berth)
        if not (abs(across[between]) < self.berth / 2).any():
            return None
        side = -1.0 if across[between].mean() > 0 else 1.0
        k = np.flatnonzero(between)[((side * across + self.berth) / (along + 1))[between].argmax()]
        wide: Floats = cows[k] + side * self.berth * left + self.berth / 2 * ahead
        return wide if trail.barriers.clear([here, post], wide).all() else None

    def search(self, trail: Trail) -> None:
        """Try one open place after another."""
        if not self._searching or self.distance_to(self._searching) < 2 * self.berth:
            open_ground = np.flatnonzero(np.isfinite(trail.cost))
            self._searching = tuple(trail.xy[self.rng.choice(open_ground)].tolist())
        self.go(self._searching, "Looking for cattle.", self.jogging_speed)
