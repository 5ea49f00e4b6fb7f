"""What slavers and fighters have in common: they walk their rounds, call out and come to blows."""

from math import inf

from hueandcry.model import Point, parameter, stream

from .person import Person, Sighting, Word


class Brawler(Person):
    """He knows the forum and where its market is. Where anybody is he must see or hear."""

    sight = 40.0

    reach = parameter(0.5, "The gap across which he can lay hands on someone.", ge=0, le=3)
    strength = parameter(1.0, "His weight in a struggle over a captive.", ge=0.01, le=100)
    daze = parameter(12.0, "Seconds that he is down after losing one.", ge=0, le=600)
    voice = parameter(25.0, "How far his call carries, in metres.", ge=0, le=1000)
    call_every = parameter(2.0, "Seconds between his calls.", ge=0, le=1000)
    news = parameter(8.0, "Seconds for which he acts on a call or a sighting.", ge=0, le=600)
    leg = parameter(25.0, "Seconds before he makes for another part of the forum.", ge=1, le=1e6)
    arrival = parameter(1.8, "Metres from a place at which he is there.", ge=0.1, le=20)
    lunge = parameter(4.0, "Metres from which he goes for a man, and not a place.", ge=0, le=50)

    clue: Word | None = None
    """The latest word, his own or another's, of the man whom he is after."""

    _called = -inf
    _round: tuple[str, Point] = ("", (0.0, 0.0))

    def takes_for(self, who: int, place: Point, running: bool) -> str | None:
        """Once he has picked a fighter out, he can tell whether he is wounded or taken."""
        other = self.model.figures[who]
        return str(getattr(other, "seems", other.kind))

    def roam(self, party: str, reason: str) -> None:
        """Walk from place to place. Those of one `party` have agreed on the same places."""
        if (name := f"{party}, leg {int(self.now / self.leg)}") != self._round[0]:
            x, y = stream(self.model.seed, name).choice(self.rules.haunts).tolist()
            self._round = name, (x, y)
        self.go_near(self._round[1], reason, self.walking_speed)

    def go_near(self, place: Point, reason: str, speed: float = inf) -> None:
        """Make for a place, and stand once he is about there."""
        self.go(place if self.distance_to(place) > self.arrival else None, reason, speed)

    def go_for(self, man: Sighting, reason: str, speed: float = inf) -> None:
        """Make for someone in sight, to lay hands on him."""
        near = self.distance_to(man.place) < self.lunge
        self.go(self.model.figures[man.who] if near else man.place, reason, speed)

    def call(self, text: str, place: Point) -> None:
        """Shout about a place, unless he has only just done so."""
        if self.now - self._called >= self.call_every - 1e-6:
            self._called = self.now
            self.shout(Word(text, place, self.now), self.voice)

    def heed(self, words: list[Word]) -> None:
        """Take the nearest of some words as his clue, or else drop one that has gone stale."""
        if words:
            self.clue = min(words, key=lambda word: self.distance_to(word.place))
        elif self.clue and self.now - self.clue.time > self.news:
            self.clue = None
