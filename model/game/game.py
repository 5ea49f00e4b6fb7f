"""The Game: one loop of decisions and answers for every rulebook."""

import hashlib
from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import mesa
import numpy as np

from ..basics.arrays import Json, Point
from ..basics.errors import IllegalAnswer, InputError, match_name
from ..figures.columns import Figure, Figures
from ..motion.orders import Move
from . import notebook
from .decisions import Answer, Decision, Play, well_formed
from .dice import Dice, stream
from .events import Event
from .frames import Change, Frame, Watcher
from .plugins import find_class
from .policies import Policy, RandomPolicy
from .rulebook import Rulebook, Scenario
from .scenes import EVERYONE, Mark, Scene
from .views import View

_MESA_ATTRIBUTES = {"model", "unique_id", "pos"}


@dataclass(frozen=True)
class Result:
    """How a game ended. `winner` is a side or None, and `digest` a hash of the whole run."""

    scenario: str
    seed: int
    turns: int
    winner: str | None
    scores: dict[str, float]
    metrics: dict[str, Json]
    digest: str


def policies_of(rules: type[Rulebook[Any]], side: str) -> dict[str, type[Policy]]:
    """A side's built-in policies by name, the default first."""
    built_in = dict(rules.policies.get(side, {}))
    built_in.setdefault("random", RandomPolicy)
    return built_in


class Game(mesa.Model):
    """One run of a scenario.

    `policies` maps a side, and `agents` a kind of figure, to a class or to "FILE.py:Class"; a
    policy may also be a built-in name. Play with `step` and `run`, or take a seat through
    `pending`, `view` and `submit`. The scenario is `spec` and the seconds gone are `clock`,
    because Mesa keeps `scenario` and `time` for itself.
    """

    def __init__(
        self,
        scenario: Scenario,
        seed: int = 0,
        policies: Mapping[str, str | type[Policy]] | None = None,
        agents: Mapping[str, str | type[Figure]] | None = None,
    ) -> None:
        self._open(scenario, _valid_seed(seed))
        rules = scenario.rules
        self.dice = Dice(stream(self.seed, "dice"))
        self.set_up_rng = stream(self.seed, "set-up")
        self.crowd_rng = stream(self.seed, "crowd")
        self.policies: dict[str, Policy] = {}
        self.policy_names: dict[str, str] = {}
        defaults = {side: next(iter(policies_of(rules, side))) for side in self.sides}
        self._seat(defaults | self._by_side(policies))
        classes = {kind.name: kind.agent for kind in rules.kinds}
        self.agent_names: dict[str, str] = {}
        for typed, named in (agents or {}).items():
            kind = match_name(typed, classes, "kind of agent")
            classes[kind] = find_class(named, classes[kind], {}, f"{kind} agent")
            self.agent_names[kind] = _name_of(named)
        self.terrain = rules.terrain(self.settings, scenario.terrain, self.set_up_rng)
        self.figures = Figures(self, rules.kinds, rules.states, classes)
        self.space = self.figures.space
        self.motion = rules.motion(self)
        self.rulebook = rules(self)

    def _open(self, scenario: Scenario, seed: int) -> None:
        super().__init__(rng=seed)
        # Mesa wraps `step` to count calls, but a turn can also end through `submit`.
        self.__dict__.pop("step", None)
        self.spec, self.seed, self.sides = scenario, seed, scenario.rules.sides
        self.settings = scenario.settings
        self.turn, self.clock, self.digest = 0, 0.0, ""
        self.steps, self.time = 0, 0.0
        self.winner: str | None = None
        self.running = True
        self.events: list[Event] = []
        self._known: dict[str, list[Event]] = {side: [] for side in self.sides}
        self._hashed = 0
        self._is_set_up = self._ending = False
        self._play: Play[None] | None = None
        self._pending: Decision | None = None
        self._turn_start: Game | None = None
        self._answers: list[Answer] = []
        self.watched: list[Watcher] = []
        self._moves: list[Move] = []
        self._frame: Frame | None = None

    # Playing

    @property
    def between_turns(self) -> bool:
        """Whether no turn has been begun and left unfinished."""
        return self._play is None

    @property
    def pending(self) -> Decision | None:
        """The decision that the game waits for, beginning the next turn if need be."""
        while self.running and self.sides and self._play is None:
            self._turn_start = self.fork()
            self.begin_turn()
        return self._pending

    def submit(self, answer: Answer | None = None, *, by_policy: bool = False) -> None:
        """Answer the pending decision, or with None leave it to the seated policy.

        `by_policy` tells the watchers that a given answer is a policy's.
        """
        decision = self.pending
        if decision is None:
            raise InputError("no decision is pending.")
        policy = self.policies[decision.side]
        if answer is None:
            answer, by_policy = policy.decide(self.view(decision.side), decision), True
        try:
            answer = well_formed(answer, decision, len(self.figures))
            self.rulebook.check(decision, answer)
        except IllegalAnswer as refusal:
            if not by_policy:
                raise
            whose = f"the {decision.side} policy {type(policy).__name__}"
            why = f"{refusal.why} ({whose}, asked {decision.kind!r} in turn {self.turn})"
            raise IllegalAnswer(refusal.rule, why) from None
        if self._turn_start:
            self._answers.append(deepcopy(answer))
        for watcher in self.watched:
            watcher.on_answer(decision, answer, by_policy)
        self._resume(answer)

    def set_up(self) -> None:
        """Have the seated policies make the decisions that come before the first turn."""
        if not self._is_set_up:
            self._finish_turn()

    def step(self) -> None:
        """Play one turn, or the rest of one, with the seated policies."""
        self.set_up()
        if self.running:
            self._finish_turn()

    def run(self) -> Result:
        """Play to the end."""
        while self.running:
            self.step()
        return self.result

    @property
    def result(self) -> Result:
        """How things stand; final once `running` is false."""
        scores, metrics = self.rulebook.scores(), self.rulebook.metrics()
        return Result(
            self.spec.name, self.seed, self.turn, self.winner, scores, metrics, self.digest
        )

    def view(self, side: str) -> View:
        """What `side` knows now."""
        if side not in self._known:
            side = match_name(side, self.sides, "side")
        figures, rulebook = self.figures, self.rulebook
        seen, xy = figures.present, figures.xy.copy()
        kind, state, owner = figures.kind.copy(), figures.state.copy(), figures.side.copy()
        if (visible := rulebook.visible(side)) is not None:
            seen &= visible
            state[~visible] = owner[~visible] = -1
        xy[~seen] = np.nan
        return View(
            side,
            self.turn,
            type(rulebook),
            rulebook.known_settings(side),
            self.terrain,
            *(seen, xy, kind, state, owner),
            tuple(self._known[side]),
            rulebook.facts(side),
        )

    def begin_turn(self) -> None:
        """Play the set-up or the next turn up to its first decision. It cannot be forked midway."""
        if self._play is None and self.running:
            self.turn += self._is_set_up
            self._play = self.rulebook.turn() if self._is_set_up else self.rulebook.set_up()
            self._resume(None)

    def _finish_turn(self) -> None:
        self.begin_turn()
        while self._play is not None:
            self.submit()

    def _resume(self, answer: Any) -> None:
        assert self._play is not None
        try:
            self._pending = self._play.send(answer)
            return
        except StopIteration:
            pass
        except BaseException:
            self.running, self._play, self._pending = False, None, None  # the turn cannot resume
            raise
        self._play = self._pending = self._turn_start = None
        self._answers, self._is_set_up, self.running = [], True, not self._ending
        self.steps, self.time = self.turn, float(self.turn)  # what Mesa's DataCollector reads
        run = hashlib.blake2b(self.digest.encode(), digest_size=16)
        run.update(self.figures.xy.tobytes() + self.figures.state.tobytes())
        run.update("".join([f"{e.rule}{e.text}" for e in self.events[self._hashed :]]).encode())
        self.digest, self._hashed = run.hexdigest(), len(self.events)
        self.motion.end_turn()
        for watcher in self.watched:
            watcher.on_turn_end()

    # For rulebooks and motions

    def log(
        self,
        rule: str,
        text: str,
        actor: int | None = None,
        target: int | None = None,
        dice: Sequence[int] = (),
        *,
        seen_by: tuple[str, ...] | None = None,
        at: Point | None = None,
        moment: str = "",
        marks: Sequence[Mark] = (),
        **data: Json,
    ) -> None:
        """Record an Event. It happens `at` the target's or actor's place unless told otherwise."""
        row = actor if target is None else target
        if at is None and row is not None:
            at = self.figures[row].xy
        when, what = (self.turn, self.clock), (rule, text, actor, target, tuple(dice), data)
        event = Event._make((*when, *what, seen_by, at, moment, marks))
        self.events.append(event)
        if self.spec.rules.secret_clock:
            event = event._replace(time=0.0)
        for side in self.sides if seen_by is None else seen_by:
            self._known[side].append(event)

    def end(self, winner: str | None) -> None:
        """Make this turn the last."""
        self.winner, self._ending = winner, True

    def watch(self, watcher: Watcher) -> None:
        """Tell `watcher` what happens from now on. Watching never changes a run."""
        self.watched.append(watcher)

    def note_move(self, move: Move) -> None:
        """List a move in the next frame."""
        self._moves.append(move)

    def show(self, seconds: float, same_scenes: bool = False) -> None:
        """Advance the clock and give the watchers a frame.

        With `same_scenes` only the figures have changed since the last. A frame with the same time
        and turn as the last supersedes it.
        """
        self.clock = round(self.clock + seconds, 6)
        if not self.watched:
            return
        last, moves, self._moves = self._frame, self._moves, []
        if last and (last.time, last.turn) == (self.clock, self.turn):
            moves = [*last.moves, *moves]
        viewers = (*self.sides, EVERYONE)
        scenes = last.scenes if last and same_scenes else {v: self._scene(v) for v in viewers}
        f = self.figures
        columns = (f.xy, f.kind, f.state, f.side, f.heading, f.radius, f.half_length)
        copies: list[Any] = [column.copy() for column in columns]
        when = (self.clock, self.turn, len(self.events))
        self._frame = Frame(*when, self.terrain, scenes, moves, *copies)
        for watcher in self.watched:
            watcher.on_frame(self._frame)

    def _scene(self, viewer: str) -> Scene:
        scene = self.rulebook.scene(viewer)
        if viewer != EVERYONE and (visible := self.rulebook.visible(viewer)) is not None:
            scene.visible = visible.copy()
        for side, policy in self.policies.items():
            if viewer in (side, EVERYONE) and (beliefs := policy.beliefs()) is not None:
                scene.beliefs = beliefs.copy()
        return scene

    def _repr_mimebundle_(self, **options: Any) -> Any:
        return notebook.show(self)._repr_mimebundle_(**options)

    # What if

    def fork(self) -> "Game":
        """An independent copy that goes on exactly as this game would. It has no watchers."""
        if self._play is not None:
            if self._turn_start is None:
                raise InputError(
                    "fork between turns, or in a turn that was begun through `pending`."
                )
            twin = self._turn_start.fork()
            twin._turn_start = self._turn_start
            twin.begin_turn()
            for answer in self._answers:
                twin.submit(answer)
            twin.policies = deepcopy(self.policies)
            return twin
        twin = type(self).__new__(type(self))
        twin._open(self.spec, self.seed)
        twin.terrain, twin.settings = self.terrain, self.settings
        twin.figures = Figures(twin, self.figures.kinds, self.figures.states, self.figures.classes)
        twin.space = twin.figures.space
        self.figures.copy_to(twin.figures)
        twin.random.setstate(self.random.getstate())
        twin.rng.bit_generator.state = self.rng.bit_generator.state
        twin.events = list(self.events)
        twin._known = {side: list(events) for side, events in self._known.items()}
        pairs = list(zip(self.figures.agents, twin.figures.agents, strict=True))
        memo: dict[int, Any] = {id(old): new for old, new in pairs}
        for name in ("figures", "space", "settings", "random", "rng"):
            memo[id(getattr(self, name))] = getattr(twin, name)
        memo[id(self)] = twin
        for name in _FORKED:
            setattr(twin, name, deepcopy(getattr(self, name), memo))
        for old, new in pairs:
            for name in vars(old).keys() - _MESA_ATTRIBUTES:
                setattr(new, name, deepcopy(getattr(old, name), memo))
        return twin

    def change(
        self,
        settings: Mapping[str, Json] | None = None,
        policies: Mapping[str, str | type[Policy]] | None = None,
        dice_seed: int | None = None,
    ) -> None:
        """From the next turn on, play with other settings, policies or dice."""
        if not self.between_turns:
            raise InputError("a game can be changed only between turns.")
        changed = self.settings.changed(settings or {})
        for old, new in zip(self.settings.describe(), changed.describe(), strict=True):
            if old.set_up and old.value != new.value:
                raise InputError("the table is already set; start a new game instead.", key=old.key)
        dice = self.dice if dice_seed is None else Dice(stream(_valid_seed(dice_seed), "dice"))
        seated = self._by_side(policies)
        self._seat(seated)
        self.settings, self.dice = changed, dice
        names = {side: self.policy_names[side] for side in seated}
        for watcher in self.watched:
            watcher.on_change(Change(self.turn, dict(settings or {}), names, dice_seed))

    def _by_side(self, named: Mapping[str, str | type[Policy]] | None) -> dict[str, Any]:
        return {match_name(side, self.sides, "side"): it for side, it in (named or {}).items()}

    def _seat(self, named: Mapping[str, str | type[Policy]]) -> None:
        classes = {
            side: find_class(policy, Policy, policies_of(self.spec.rules, side), f"{side} policy")
            for side, policy in named.items()
        }
        for side, cls in classes.items():
            self.policies[side] = cls(side, stream(self.seed, f"policy {side}"))
            self.policy_names[side] = _name_of(named[side])


_FORKED = (
    *("turn", "steps", "time", "clock", "digest", "winner", "running"),
    *("_hashed", "_is_set_up", "_ending", "dice", "set_up_rng", "crowd_rng"),
    *("policies", "policy_names", "agent_names", "motion", "rulebook"),
)


def _name_of(named: str | type) -> str:
    return named if isinstance(named, str) else f"{named.__module__}:{named.__name__}"


def _valid_seed(seed: object) -> int:
    if not isinstance(seed, int | np.integer) or not 0 <= seed < 2**63:
        raise InputError(f"must be a whole number from 0 to 2**63 - 1, not {seed!r}.", key="seed")
    return int(seed)
