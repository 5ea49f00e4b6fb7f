"""How a gang's fighter thinks: if wounded, hide in the throng; if not, answer a call for help."""

from math import inf

import numpy as np

from hueandcry.model import Point, count_within, parameter, variable

from .brawler import Brawler
from .person import Sighting, Word

HELP, TAKEN = "Help!", "Help, they have me!"


class Fighter(Brawler):
    """In a crowd he looks like anybody else, until he is picked out or dragged off."""

    top_speed, daze, reach = 5.0, 30.0, 1.0

    limp = parameter(0.9, "Metres a second that he makes when wounded.", ge=0, le=12)
    hide = parameter(True, "Whether the wounded seek the throng, or stay where they are.")
    hide_range = parameter(10.0, "Metres within which he looks for a place.", ge=0.5, le=100)
    throng = parameter(3.0, "Metres round a place in which he counts people.", ge=0.5, le=30)
    effort = parameter(0.3, "The people that a metre's limp must gain him.", ge=0, le=100)
    dread = parameter(15.0, "The people that a slaver or the market outweighs.", ge=0, le=1000)
    danger_range = parameter(8.0, "Metres at which that has fallen to 37%.", ge=0.1, le=100)
    keep_apart = parameter(8.0, "As `dread`, for another wounded man.", ge=0, le=1000)
    rethink = parameter(2.0, "Seconds between choices of where to hide.", ge=0, le=600)
    panic_range = parameter(6.0, "Metres at which a running slaver makes him call.", ge=0, le=100)

    wounded = variable(False, "Limps, and is prey to slavers.")

    refuge: Point | None = None
    """Where he means to hide."""

    _chose = -inf

    def step(self) -> None:
        """The wounded look to themselves, and the others to the wounded."""
        if self.state == "captive":
            self.go(None, "Being hauled to the market.")
            self.call(TAKEN, self.xy)
        elif self.state == "down":
            self.go(None, "Knocked down.")
        elif self.wounded:
            self.lie_low()
        else:
            self.help_friends()

    @property
    def distinct(self) -> bool:  # type: ignore[override]
        """Nobody mistakes a captive for one of the crowd."""
        return self.state == "captive"

    @property
    def best_speed(self) -> float:
        """The wounded limp."""
        return min(super().best_speed, self.limp if self.wounded else inf)

    @property
    def seems(self) -> str:
        """What someone who has picked him out takes him for."""
        return "captive" if self.state == "captive" else "wounded" if self.wounded else self.kind

    # Wounded

    def threats(self) -> list[Sighting]:
        """The slavers whom he has lately seen."""
        fresh = self.now - self.news
        return [it for it in self.sightings if it.taken_for == "slaver" and it.time >= fresh]

    def lie_low(self) -> None:
        """Keep to the thick of the crowd. A call gives him away, so he saves it for a rush."""
        slavers = self.in_sight("slaver")
        if any(it.running and self.distance_to(it.place) < self.panic_range for it in slavers):
            self.call(HELP, self.xy)
        if not self.hide:
            self.refuge = None
        elif self.now - self._chose >= self.rethink - 1e-6:
            self.refuge, self._chose = self.best_refuge(), self.now
        if not self.refuge:
            self.go(None, "Keeping still.")
        elif self.threats():
            self.go(self.refuge, "Limping for cover, away from the slavers.")
        else:
            self.go(self.refuge, "Limping into the throng.")

    def best_refuge(self) -> Point | None:
        """The place near by with the most strangers seen round it, clear of the slavers, their
        market and other wounded, or None if that is where he stands."""
        here, places = np.array(self.xy), self.rules.places
        near = places[np.hypot(*(places - here).T) <= self.hide_range]
        places = np.vstack([here, near[self.model.terrain.sight.clear(self.xy, near)]])
        worth = -self.effort * np.hypot(*(places - here).T)
        if self.outlook:
            known = np.isin(self.outlook.rows, [it.who for it in self.sightings])
            worth += count_within(places, self.outlook.xy[~known], self.throng)
        dangers = [(it.place, self.dread) for it in self.threats()]
        dangers += [(it.place, self.keep_apart) for it in self.in_sight("wounded")]
        for danger, weight in ((self.rules.way_to_market(self.xy), self.dread), *dangers):
            worth -= weight * np.exp(-np.hypot(*(places - danger).T) / self.danger_range)
        x, y = places[best := worth.argmax()].tolist()
        return (x, y) if best else None

    # Hale

    def help_friends(self) -> None:
        """Go for a captive in sight, or to the last call for help, or else look about."""
        words = [word for _, word in self.heard if isinstance(word, Word)]
        self.heed([word for word in words if word.text in (HELP, TAKEN)])
        if captives := self.in_sight("captive"):
            self.clue = Word(TAKEN, captives[0].place, self.now)
            self.go_for(captives[0], "Going in to free a friend.")
        elif self.clue:
            self.go_near(self.clue.place, "Running to a call for help.")
        else:
            self.roam(f"fighter {self.unique_id}", "Looking out for friends in trouble.")
