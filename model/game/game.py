"""The Game: one loop of decisions and answers for every rulebook."""

import secrets
from collections.abc import Mapping, Sequence
from types import EllipsisType
from typing import Any

import mesa
import numpy as np

from ..basics.arrays import Json, Point
from ..basics.blaming import instead_of_exit, place_of
from ..basics.errors import IllegalAnswer, InputError, match_name
from ..basics.interrupts import guard_ctrl_c
from ..basics.settings import SettingInfo
from ..figures.columns import Figures
from ..figures.figure import Figure, as_point
from ..figures.parameters import Parameters
from ..motion.orders import Move
from . import agent_events, casting, changing, forking, notebook, results, showing
from .decisions import Answer, Decision, Play, well_formed
from .dice import Dice, stream, valid_seed
from .events import Event
from .frames import Change, Frame, Watcher
from .policies import Policy, answer_of
from .results import Result
from .rulebook import Scenario
from .scenes import Mark
from .views import View


class Game(mesa.Model):
    """One run of a scenario.

    `policies` maps a side, and `agents` a kind of figure, to a class or to "FILE.py:Class"; a
    policy may also be a built-in name. `parameters` sets what those classes declare. The seed is by
    default the scenario's, and None picks one. Play with `step` and `run`, or take a seat through
    `pending`, `view` and `submit`. The scenario is `spec` and the seconds gone are `clock`,
    because Mesa keeps `scenario` and `time` for itself. An optional decision is `pending` only for
    the sides in the set `ask_everything`.
    """

    def __init__(
        self,
        scenario: Scenario,
        seed: int | EllipsisType | None = ...,
        policies: Mapping[str, str | type[Policy]] | None = None,
        agents: Mapping[str, str | type[Figure]] | None = None,
        parameters: Mapping[str, Json] | None = None,
    ) -> None:
        seed = scenario.seed if seed is ... else seed
        self._open(scenario, secrets.randbits(31) if seed is None else valid_seed(seed))
        rules = scenario.rules
        self.dice = Dice(stream(self.seed, "dice"))
        self.set_up_rng = stream(self.seed, "set-up")
        self.crowd_rng = stream(self.seed, "crowd")
        self.ask_everything: set[str] = set()

        seated = casting.with_defaults(rules, scenario.policies) | casting.by_side(rules, policies)
        classes, players = (
            casting.agent_classes(rules, agents),
            casting.policy_classes(rules, seated),
        )
        given = {**scenario.parameters, **(parameters or {})}
        self.parameters: Parameters = casting.parameters_of(rules, players, classes, given)
        self.policies: dict[str, Policy] = {}
        self.policy_names: dict[str, str] = {}
        casting.seat(self, players, seated)
        own = casting.by_kind(rules, agents)
        self.agent_names = {kind: casting.name_of(named) for kind, named in own.items()}

        self.terrain = rules.terrain(self.settings, scenario.terrain, self.set_up_rng)
        self.figures = Figures(self, rules.kinds, rules.states, classes)
        self.figures.use_parameters(self.parameters)
        self.space = self.figures.space
        self.motion = rules.motion(self)
        self.rulebook = rules(self)

    def _open(self, scenario: Scenario, seed: int) -> None:
        guard_ctrl_c()
        before = set(vars(self))  # a subclass may have set attributes already
        mesa.Model.__init__(self, rng=seed)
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
        self._journal: forking.Journal | None = None
        self._playing = False
        self.measures: dict[str, float] = {}
        self.watched: list[Watcher] = []
        self._moves: list[Move] = []
        self._frame: Frame | None = None
        self._opened = {*vars(self), "_opened"} - before

    # Playing

    @property
    def between_turns(self) -> bool:
        """Whether no turn has been begun and left unfinished."""
        return self._play is None

    @property
    def pending(self) -> Decision | None:
        """The decision that the game waits for, beginning the next turn if need be."""
        while self.running and self.sides and self._play is None:
            self._journal = forking.Journal(self.fork())
            self.begin_turn()
        return self._pending

    def submit(self, answer: Answer | None = None, *, by_policy: bool = False) -> None:
        """Answer the pending decision, or with None leave it to the seated policy.

        `by_policy` tells the watchers that a given answer is a policy's.
        """
        guard_ctrl_c()
        decision = self.pending
        if decision is None:
            raise InputError("no decision is pending.")
        self._answer(decision, answer, by_policy)
        self._settle_optional()

    def _settle_optional(self) -> None:
        while (asked := self._pending) and asked.default and asked.side not in self.ask_everything:
            self._answer(asked, None, True)

    def _answer(self, decision: Decision, answer: Answer | None, by_policy: bool) -> None:
        policy = self.policies[decision.side]
        if answer is None:
            try:
                answer, by_policy = answer_of(policy, self, decision), True
            except SystemExit as stop:
                raise instead_of_exit(stop) from stop
        try:
            answer = well_formed(answer, decision, len(self.figures.agents))
            self.rulebook.check(decision, answer)
        except IllegalAnswer as refusal:
            if not by_policy:
                raise
            whose = f"the {decision.side} policy {type(policy).__name__}"
            why = f"{refusal.why} ({whose}, asked {decision.kind!r} in turn {self.turn})"
            place = place_of(type(policy), "decide", getattr(answer, "action", ""))
            raise IllegalAnswer(refusal.rule, why, place) from None
        for watcher in self.watched:
            watcher.on_answer(decision, answer, by_policy)
        if self._journal:
            self._journal.answer(self, answer)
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
        scores, metrics = self.rulebook.scores(), results.metrics_of(self)
        return Result(
            self.spec.name, self.seed, self.turn, self.winner, scores, metrics, self.digest
        )

    def view(self, side: str) -> View:
        """What `side` knows now."""
        if side not in self._known:
            side = match_name(side, self.sides, "side")
        return showing.view_of(self, side, self._known[side])

    def begin_turn(self) -> None:
        """Play the set-up or the next turn up to its first decision. It cannot be forked midway."""
        guard_ctrl_c()
        if self._play is None and self.running:
            self.turn += self._is_set_up
            self._play = self._turn() if self._is_set_up else self._set_up()
            self._resume(None)
            self._settle_optional()

    def _set_up(self) -> Play[None]:
        yield from self.rulebook.set_up()
        self.figures.set_up(np.arange(len(self.figures)))
        self.rulebook.on_ready()

    def _turn(self) -> Play[None]:
        agent_events.deliver_shouts(self)
        if self.rulebook.steps_agents:
            self.figures.step(leave_out=self.rulebook.own_moment)
        yield from self.rulebook.turn()

    def _finish_turn(self) -> None:
        self.begin_turn()
        while self._pending:
            self._answer(self._pending, None, True)

    def _resume(self, answer: Any) -> None:
        assert self._play is not None
        try:
            self._playing = True
            self._pending = self._play.send(answer)
            if self._journal:
                self._journal.pause(self)
            return
        except StopIteration:
            pass
        except BaseException as error:
            self.running, self._play, self._pending = False, None, None  # the turn cannot resume
            if isinstance(error, SystemExit):
                raise instead_of_exit(error) from error
            raise
        finally:
            self._playing = False
        self._play = self._pending = self._journal = None
        self._is_set_up, self.running = True, not self._ending
        self.steps, self.time = self.turn, float(self.turn)  # what Mesa's DataCollector reads
        self.digest, self._hashed = results.next_digest(self, self._hashed), len(self.events)
        self.motion.end_turn()
        for watcher in self.watched:
            watcher.on_turn_end()

    # For agents

    def spawn(self, kind: str, at: Point | Figure, side: str | None = None) -> Any:
        """Bring on a new figure, with its kind's usual size and state, as near `at` as fits."""
        point, outside = as_point(at, "`at`"), self._from_outside("spawned")
        count, self._playing = len(self.figures), True
        try:
            return agent_events.spawn(self, kind, point, side)
        finally:
            self._playing = not outside
            if outside and len(self.figures) > count:
                self._tell_change(spawned=(kind, point, side))

    def remove_figure(self, figure: Figure) -> None:
        """What `Figure.remove` does."""
        outside = self._from_outside("removed")
        agent_events.remove(self, figure)
        if outside:
            self._tell_change(removed=figure.unique_id)

    def _from_outside(self, done: str) -> bool:
        """Whether a script is acting, and not the game's own rules or agents."""
        if self._playing:
            return False
        self.set_up()
        if not self.between_turns:
            raise InputError(f"a figure can be {done} between turns, or by an agent in its step.")
        return True

    def measure(self, name: str, value: float) -> None:
        """Set a number for the whole game. It is charted, and its last value is a metric."""
        results.check_measure(self, name, value)
        self.measures[name] = float(value)

    def gauges(self) -> dict[str, float]:
        """Every charted number as it stands."""
        return results.with_measured(self, self.rulebook.scene_gauges())

    def describe_parameters(self) -> list[SettingInfo]:
        """Every parameter of the agents and the seated policies, with its present value."""
        return self.parameters.describe()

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
            at = self.figures.agents[row].xy
        what = (rule, text, actor, target, tuple(dice), data, seen_by, at, moment, marks)
        self.events.append(event := tuple.__new__(Event, (self.turn, self.clock, *what)))
        if self.spec.rules.secret_clock:
            event = tuple.__new__(Event, (self.turn, 0.0, *what))  # quicker than Event(...)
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
        self._frame = showing.frame_of(self, moves, last.scenes if last and same_scenes else None)
        for watcher in self.watched:
            watcher.on_frame(self._frame)

    def _repr_mimebundle_(self, **options: Any) -> Any:
        return notebook.show(self)._repr_mimebundle_(**options)

    # What if

    def fork(self) -> "Game":
        """An independent copy that goes on exactly as this game would. It has no watchers."""
        if self.between_turns:
            return forking.between_turns(self)
        if self._journal is None or self._playing:
            raise InputError("fork between turns, or in a turn that was begun through `pending`.")
        return self._journal.replay(self)

    def change(
        self,
        settings: Mapping[str, Json] | None = None,
        policies: Mapping[str, str | type[Policy]] | None = None,
        dice_seed: int | None = None,
        parameters: Mapping[str, Json] | None = None,
    ) -> None:
        """From the next turn on, play with other settings, policies, dice or parameters."""
        if not self.between_turns:
            raise InputError("a game can be changed only between turns.")
        self._tell_change(**changing.change(self, settings, policies, dice_seed, parameters))

    def _tell_change(self, **what: Any) -> None:
        change = Change(self.turn if self._is_set_up else -1, {}, {}, None)._replace(**what)
        for watcher in self.watched:
            watcher.on_change(change)
