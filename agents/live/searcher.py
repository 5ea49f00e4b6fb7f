"""How someone searches the streets for a man who is out of sight."""

from functools import cached_property
from math import dist, inf

import numpy as np

from hueandcry.model import Point, parameter

from .belief import Belief
from .person import Word
from .townsman import Townsman

THERE = 3.0
"""The metres within which he has reached a place."""


class Searcher(Townsman):
    """`clue` is the latest word of the man that he believes, his own or another's."""

    search = parameter(
        "belief",
        "Cast about where he was last seen, or follow a belief over the streets.",
        choices=("last-seen", "belief"),
    )
    trail_warm = parameter(8.0, "Seconds for which a clue is worth a sprint.", ge=0, le=600)
    reserve = parameter(0.5, "The breath that he saves for when he has him in sight.", ge=0, le=1)
    least_chance = parameter(
        0.04, "The chance that the fugitive is near, below which he ignores a likeness.", ge=0, le=1
    )
    expected_run = parameter(15.0, "Metres that he expects a man to run on unseen.", ge=0.1, le=1e4)
    sweep = parameter(15.0, "Metres round him that he expects to search.", ge=1, le=200)
    scan = parameter(6.0, "Metres within which he expects to know a walker.", ge=1, le=200)
    scan_speed = parameter(2.0, "Metres a second at which he looks over a crowd.", ge=0.1, le=12)
    scan_above = parameter(0.15, "The chance that the man is near, at which he slows.", ge=0, le=1)
    rethink = parameter(2.0, "The most seconds between choices of where to search.", ge=0, le=60)
    head_start = parameter(14.0, "Seconds by which he gets ahead of a lost man.", ge=0, le=600)
    linger = parameter(4.0, "Seconds past the man's time that he searches there.", ge=0, le=600)

    _chose = _due = -inf
    _bound_for: Point | None = None
    _visited = False

    # What he knows

    @cached_property
    def clue(self) -> Word:
        """At first it is the alarm."""
        return Word("The alarm", self.rules.alarm, 0.0)

    @cached_property
    def belief(self) -> Belief:
        """Where he thinks that the man may be, taking him for as fast as himself."""
        speeds, exits = (max(self.top_speed, 1.0), self.walking_speed), self.rules.exits
        belief = Belief(self.quarter, exits, speeds, self.expected_run, self.rng)
        belief.learn(self.clue, self.now, 1.0)
        return belief

    def believe(self, word: Word, trust: float) -> None:
        """Take a word as the clue."""
        if self.search == "belief":
            self.belief.learn(word, self.now, trust)
        self.clue, self._bound_for, self._visited, self._due = word, None, False, -inf

    def strike_out(self) -> None:
        """Let the belief spread, and fade where his last look would have shown the man."""
        if self.search == "belief" and self.outlook:
            walls, seconds = self.model.terrain.sight.walls, self.rules.elapsed
            self.belief.update(self.outlook, walls, seconds, self.now)

    def could_be_there(self, place: Point) -> bool:
        """Whether the man may have got to a place by now."""
        if self.search == "last-seen":
            return dist(place, self.clue.place) <= self._could_have_gone
        return self.belief.near(self.quarter.place_of(place), self.sweep) >= self.least_chance

    @property
    def _could_have_gone(self) -> float:
        return self.expected_run + self.walking_speed * (self.now - self.clue.time)

    def team(self) -> list[Point]:
        """Where those are with whom he shares the search."""
        return []

    # What he does

    def hunt(self) -> None:
        """Go to where he was, and search from there. Only a warm trail is worth a sprint."""
        warm, ahead = self.now - self.clue.time < self.trail_warm, self.look_ahead()
        self._visited |= self.distance_to(self.clue.place) < THERE + self.clue.error
        arrived = not self._bound_for or self.distance_to(self._bound_for) < THERE
        if not (self._visited or ahead) and (warm or self.search == "last-seen"):
            self._bound_for, reason = None, "Making for where he was last known to be."
        elif self.search == "last-seen":
            self._bound_for = self.cast_about() if arrived else self._bound_for
            reason = "Casting about where he was lost."
        else:
            if arrived or self.now - self._chose >= self.rethink - 1e-6:
                self._bound_for, self._chose = self.likeliest_place(ahead), self.now
            reason = "Searching where he is likeliest to be."
        goal = self._bound_for or self.clue.place
        hurry = warm and self.breath > self.reserve and self.distance_to(goal) < self.sight
        speed = inf if hurry else self.jogging_speed
        if ahead and self.distance_to(goal) < self.sweep:
            speed, reason = self.scan_speed / 2, "Watching the way that he should come."
        elif ahead:
            reason = "Getting ahead of him, to cut him off."
        elif self._bound_for and self.may_be_near(goal):
            speed, reason = self.scan_speed, "Looking over the people here."
        self.run_through(self.quarter.towards(self.xy, goal), reason, speed)

    def look_ahead(self) -> float:
        """The seconds to the moment that he searches for. In a team, whoever is nearest the man's
        likeliest place searches for now, and each of the others for a little later."""
        if (
            self.search == "belief"
            and self.now >= self._due + self.linger
            and (team := self.team())
        ):
            places, chances = self.belief.places()
            his = self.quarter.walk[places[chances.argmax()] if len(places) else self.here]
            nearer = sum(his[self.quarter.place_of(at)] < his[self.here] for at in team)
            self._due = self.now + self.head_start * nearer if nearer else -inf
        return max(self._due - self.now, 0.0)

    def may_be_near(self, goal: Point) -> bool:
        """Whether to slow down, and look at each face."""
        if self.search == "last-seen":
            return self.distance_to(goal) < self.sweep
        return self.belief.near(self.here, 1.5 * self.scan) >= self.scan_above

    def cast_about(self) -> Point:
        """Any place within a walk of the clue, further off as time goes by."""
        quarter = self.quarter
        reach = max(self._could_have_gone, 2 * quarter.gap)
        within = np.flatnonzero(quarter.walk[quarter.place_of(self.clue.place)] <= reach)
        return quarter.point(self.rng.choice(within))

    def likeliest_place(self, ahead: float = 0.0) -> Point:
        """The place that will have the most belief round it in so many seconds, for the time that
        it takes to get there. He leaves to the rest of his team what they are nearer to."""
        quarter, (places, chances) = self.quarter, self.belief.places(ahead)
        mine = quarter.walk[self.here][places]
        for fellow in self.team():
            nearer = quarter.walk[quarter.place_of(fellow)][places] < mine
            chances = chances * np.where(nearer, 0.3, 1.0)
        late = np.maximum(mine - ahead * self.jogging_speed / 2, 0)
        worth = (quarter.walk[places][:, places] <= self.scan) @ chances / (late + 2 * self.sweep)
        way = quarter.xy[places] - self.xy  # a slightly better place is not worth turning round for
        worth *= 3 + np.cos(np.arctan2(way[:, 1], way[:, 0]) - self.heading)
        worth[mine < self.scan] *= 0.02  # he has that in view already
        return quarter.point(places[worth.argmax()]) if len(places) else self.cast_about()
