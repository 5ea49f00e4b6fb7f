"""How a passer-by takes a chase: he stops, looks, steps aside, shouts, points, or joins in."""

from math import hypot
from typing import Any

from hueandcry.model import Point, parameter, variable

from ..civilian import Civilian
from .person import Word

CRY, POINTING = "Stop, thief!", "He went that way!"


class Bystander(Civilian):
    """Before his `step` he is told what has caught his attention, if anything has.

    That may be a `runner`, who is about to run into him or by whom he is `struck`; a number of
    `onlookers`; a passing `chaser`; a shout that he is `heeding`; or a `menace` too near him.
    """

    notice_range = parameter(12.0, "Metres within which he notices a runner.", ge=0.1, le=100)
    notice = parameter(0.3, "The rate a second at which he does.", ge=0, le=100)
    onlooker_range = parameter(5.0, "Metres within which onlookers draw him.", ge=0.1, le=50)
    curiosity = parameter(0.02, "The rate a second that each of them adds.", ge=0, le=100)
    gawk = parameter(3.0, "Seconds that he stands and looks.", ge=0, le=600)
    bored = parameter(15.0, "Seconds before he will stop again.", ge=0, le=600)
    berth = parameter(0.7, "Metres that he steps out of a runner's way.", ge=0, le=5)
    shy = parameter(3.0, "Metres that he keeps from a menace, such as a slaver.", ge=0, le=30)
    raise_cry = parameter(0.2, "The chance that he shouts at a runner.", ge=0, le=1)
    voice = parameter(25.0, "How far his shout carries, in metres.", ge=0, le=200)
    heed = parameter(0.03, "The chance that a shout makes him stop.", ge=0, le=1)
    pass_on = parameter(0.25, "The chance that he then repeats it.", ge=0, le=1)
    delay = parameter(1.2, "Seconds that he takes to do so.", ge=0, le=60)
    garble = parameter(3.0, "Metres by which each retelling strays.", ge=0, le=100)
    news = parameter(4.0, "Seconds for which a word is worth repeating.", ge=0, le=600)
    recall = parameter(25.0, "Seconds for which he will point the way.", ge=0, le=600)
    point_range = parameter(8.0, "Metres within which he points it to a chaser.", ge=0.1, le=100)
    keep_eye = parameter(0.82, "The chance that he still has him in sight by then.", ge=0, le=1)
    join = parameter(0.01, "The chance that he runs after a thief.", ge=0, le=1)
    run_for = parameter(7.0, "Seconds before he gives that up.", ge=0, le=600)
    run_factor = parameter(3.2, "His running speed over his walking speed.", ge=1, le=4)

    alerted = variable(False, "Has heard a shout.", secret=True)

    runner: Any = None
    chaser: Any = None
    menace: Any = None
    struck = heeding = False
    onlookers = 0
    thief: Any = None
    """The man at whom he has raised the cry, for as long as he has him in sight."""
    word: Word | None = None
    """The latest that he has seen or heard of the thief."""
    dash: Point | None = None
    """Where he hurries in this turn, off his errand."""
    reason = ""
    """Why he last left his errand."""

    def step(self) -> None:
        """React to whatever has caught his attention."""
        if self.runner:
            self.step_aside(self.runner)
        if self.menace:
            self.shrink_from(self.menace)
        elif self.state == "running":
            self.keep_up()
        elif self.struck:
            self.watch(self.runner)
        elif self.heeding:
            self.listen()
        elif self.onlookers:
            self.stop("looking", "Looking at whatever the others are looking at.")
        elif self.chaser and self.word:
            self.point(self.chaser, self.word)
        wake_at = self._attention.wake_at
        if self.word and wake_at.get(self.unique_id, 1e18) <= self.model.clock + 1e-6:
            del wake_at[self.unique_id]
            if not self.thief or self.keep_watch(self.thief):
                self.cry_out(self.word)

    @property
    def _attention(self) -> Any:
        rules: Any = self.model.rulebook
        return rules.attention

    @property
    def _may_cry(self) -> bool:
        return getattr(self.model.settings, "cry", False)

    def chance(self, chance: float) -> bool:
        """True with that chance."""
        return self.model.crowd_rng.random() < chance

    def stop(self, state: str, reason: str) -> None:
        """Leave his errand for a while."""
        attention, now, row = self._attention, self.model.clock, self.unique_id
        if self.state != "held":
            self.state, self.reason = state, reason
        attention.busy_until[row] = now + (self.run_for if state == "running" else self.gawk)
        attention.bored_until[row] = now + self.bored

    def remember(self, word: Word) -> None:
        """Keep a word of the thief, to tell a chaser."""
        self.word, self._attention.knows_until[self.unique_id] = word, word.time + self.recall

    def word_of(self, runner: Any) -> Word:
        """Where a runner is, and which way he goes."""
        rules: Any = self.model.rulebook
        vx, vy = rules.velocity[runner.unique_id].tolist()
        return Word(CRY, runner.xy, self.model.clock, (vx, vy))

    def step_aside(self, runner: Any) -> None:
        """Step out of the path of a runner who will be here within a second and a half."""
        (x, y), (_, (rx, ry), _, (vx, vy), *_) = self.xy, self.word_of(runner)
        speed = hypot(vx, vy)
        ahead = ((x - rx) * vx + (y - ry) * vy) / speed
        left = ((y - ry) * vx - (x - rx) * vy) / speed
        if 0 < ahead < 1.5 * speed and abs(left) < self.berth:
            aside = (self.berth if left > 0 else -self.berth) / speed
            self.dash = x - vy * aside, y + vx * aside

    def shrink_from(self, menace: Any) -> None:
        """Back away from someone."""
        (x, y), (from_x, from_y) = self.xy, menace.xy
        scale = self.shy / max(self.distance_to(menace), 1e-9)
        self.dash = x + (x - from_x) * scale, y + (y - from_y) * scale
        self.reason = f"Shrinking from a {menace.kind}."

    def watch(self, runner: Any) -> None:
        """Stop and look. Any runner but a chaser is taken for the thief."""
        self.stop("looking", "Watching someone run.")
        self.face(runner)
        if runner.kind == "chaser" or not self._may_cry:
            return
        self.remember(word := self.word_of(runner))
        if self.alerted and self.chance(self.join):
            self.stop("running", "Running after the thief.")
        elif self.chance(self.raise_cry):
            self.thief = runner
            self.cry_out(word)

    def keep_watch(self, thief: Any) -> bool:
        """Follow the thief with his eyes, running or not. Each body in the way may lose him."""
        seen = thief.on_table and self.distance_to(thief) < self.voice and self.line_of_sight(thief)
        if seen and self.chance(self.keep_eye ** (1 + self.bodies_between(thief))):
            self.remember(self.word_of(thief))
        else:
            self.thief = None
        return bool(self.thief)

    def keep_up(self) -> None:
        """Run after the thief, towards where he was last seen to be going."""
        if self.struck and self.runner.kind != "chaser" and self.runner.state != "running":
            self.remember(self.word_of(self.runner))
        if self.word:
            (x, y), (vx, vy) = self.word.place, self.word.velocity
            seconds = min(self.model.clock - self.word.time, self.gawk)
            self.dash = x + vx * seconds, y + vy * seconds

    def listen(self) -> None:
        """Look round at a shout. Take in the freshest word, and perhaps pass it on, garbled."""
        self.stop("looking", "Looking round at a shout.")
        words = [word for _, word in self.heard if isinstance(word, Word)]
        if not (words and self._may_cry):
            return
        word, now = max(words, key=lambda word: word.time), self.model.clock
        (x, y), (dx, dy) = word.place, self.model.crowd_rng.normal(0, self.garble, 2).tolist()
        self.remember(Word(CRY, (x + dx, y + dy), word.time, error=word.error + self.garble))
        self.face(word.place)
        if now - word.time < self.news and self.chance(self.pass_on):
            self._attention.wake_at[self.unique_id] = now + self.delay

    def cry_out(self, word: Word) -> None:
        """Raise the cry."""
        self.stop("shouting", "Crying thief.")
        self.alerted = True
        self.shout(word, self.voice)
        if self.thief:
            self._attention.wake_at[self.unique_id] = self.model.clock + self.delay

    def point(self, chaser: Any, word: Word) -> None:
        """Tell a passing chaser which way the thief went, once."""
        self.stop("shouting", "Pointing the way that the thief went.")
        self.face(word.place)
        self.tell([chaser], word._replace(text=POINTING))
        self._attention.knows_until[self.unique_id] = 0.0
