"""The one description of a run, which whatever starts, forks, saves or sweeps a game goes by."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib.metadata import version
from math import inf
from pathlib import Path, PurePath
from typing import Self

from hueandcry.model import (
    Answer,
    Change,
    Game,
    InputError,
    Json,
    Parameters,
    PinnedClass,
    Recording,
    Scenario,
    by_kind,
    match_name,
    parameters_of,
    pin,
    policies_of,
    with_defaults,
)

from .commands import run_command
from .files.documents import fold_key
from .files.loading import load
from .files.writing import scenario_text
from .registry import scenario_titles
from .replaying import scenario_of
from .script import Asked, Script, own_answers


def short_name(named: str) -> str:
    """A policy or a class without the folder of its file."""
    return PurePath(named).name


@dataclass(frozen=True)
class Description:
    """All that fixes a game.

    The scenario, seed and players are those of its start; `policies` gets an entry for every side.
    `changes` are made along the way, and `answers` are a person's. `street_map` is the file that
    the terrain came from. `caveats` say why a recording's description may give another game.
    """

    scenario: Scenario
    seed: int = 0
    policies: Mapping[str, str] = field(default_factory=dict)
    agents: Mapping[str, str] = field(default_factory=dict)
    street_map: Path | None = None
    changes: tuple[Change, ...] = ()
    answers: Mapping[Asked, Answer] = field(default_factory=dict)
    caveats: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        rules = self.scenario.rules
        seated = with_defaults(rules, {**self.scenario.policies, **self.policies})
        for side, name in seated.items():
            if ":" not in name and not name.lower().endswith(".py"):
                seated[side] = match_name(name, policies_of(rules, side), f"{side} policy")
        object.__setattr__(self, "policies", seated)
        object.__setattr__(self, "agents", by_kind(rules, self.agents))

    @classmethod
    def of(cls, recording: Recording, trusted: "Description | None" = None) -> "Description":
        """A recording's. Of the classes that it names, only those that `trusted` has are used."""
        header, scenario = recording.header, scenario_of(recording)
        if not (trusted and trusted.scenario.rules is scenario.rules):
            trusted = Description(scenario)
        trusted, caveats = trusted.afresh(), []
        if header["version"] != version("hueandcry"):
            caveats.append(f"It was recorded with version {header['version']}, and may differ now.")

        def vouched(stored: Mapping[str, str], own: Mapping[str, str]) -> Iterator[tuple[str, str]]:
            for key, name in stored.items():
                short, mine = short_name(name), own.get(key, "")
                if isinstance(mine, PinnedClass) and short_name(mine) == short:
                    if header["code"].get(name, mine.fingerprint) != mine.fingerprint:
                        caveats.append(f"{short} has been edited since it was recorded.")
                    yield key, mine
                elif own is trusted.policies and name in policies_of(scenario.rules, key):
                    yield key, name
                else:
                    caveats.append(
                        f"The server was not started with {short}, so in a new game or a fork the "
                        f"built-in {key} plays in its place."
                    )

        usual = with_defaults(scenario.rules, None)
        changes = tuple(
            it._replace(
                policies={side: usual[side] for side in it.policies}
                | dict(vouched(it.policies, trusted.policies))
            )
            for it in recording.changes()
        )
        policies = dict(vouched(header["policies"], trusted.policies))
        agents = dict(vouched(header["agents"], trusted.agents))
        usual = dict(parameters_of(scenario.rules, policies, agents))
        given = {key: it for key, it in header["parameters"].items() if it != usual.get(key)}
        return cls(
            *(scenario.changed(given), header["seed"], policies, agents, None, changes),
            *(own_answers(recording), tuple(dict.fromkeys(caveats))),
        ).pruned()

    # Playing

    def game(self) -> Game:
        """A new game, to which a `Script` has yet to give the changes and answers."""
        return Game(self.scenario, self.seed, self.policies, self.agents)

    def play(self) -> Game:
        """The game, played to its end."""
        script = Script(self.game(), self.changes, self.answers)
        while script.game.running:
            script.move_on()
        return script.game

    def parameters(self) -> Parameters:
        """Those that the players declare, with their values at the start."""
        scenario = self.scenario
        return parameters_of(scenario.rules, self.policies, self.agents, scenario.parameters)

    @property
    def code(self) -> set[str]:
        """Every FILE.py:Class that plays at some time."""
        lineups = (self.policies, self.agents, *(it.policies for it in self.changes))
        return {name for lineup in lineups for name in lineup.values() if ":" in name}

    def edited_files(self) -> list[str]:
        """The user's classes whose files are no longer as they were read."""

        def is_edited(name: str) -> bool:
            try:
                return pin(name).fingerprint != pin(str(name)).fingerprint
            except InputError:
                return True

        return sorted(map(short_name, filter(is_edited, self.code)))

    # Other descriptions

    def afresh(self) -> Self:
        """The same with the user's files as they now are, and pinned to that."""
        read = {name: pin(str(name)) for name in self.code}

        def fresh(lineup: Mapping[str, str]) -> dict[str, str]:
            return {key: read.get(name, name) for key, name in lineup.items()}

        changes = tuple(it._replace(policies=fresh(it.policies)) for it in self.changes)
        return replace(
            self, policies=fresh(self.policies), agents=fresh(self.agents), changes=changes
        )

    def pruned(self) -> Self:
        """The same without values for parameters that its classes do not declare, or no longer."""

        def declared(values: Mapping[str, Json], turn: int) -> dict[str, Json]:
            known = parameters_of(self.scenario.rules, self.at(turn).policies, self.agents)
            keys = {fold_key(key): key for key in known}
            return {keys[fold_key(k)]: it for k, it in values.items() if fold_key(k) in keys}

        return replace(
            self,
            scenario=replace(self.scenario, parameters=declared(self.scenario.parameters, -1)),
            changes=tuple(
                it._replace(parameters=declared(it.parameters, it.turn + 1)) for it in self.changes
            ),
        )

    def at(self, turn: float = inf) -> Self:
        """A game that starts with what is in force in `turn`, by default the last, and no more."""
        scenario, policies = self.scenario, dict(self.policies)
        for change in (it for it in self.changes if it.turn < turn):
            new = {side: name for side, name in change.policies.items() if name != policies[side]}
            scenario = replace(scenario, parameters=_not_of(new, scenario.parameters))
            scenario = scenario.changed({**change.settings, **change.parameters})
            policies |= new
        return replace(self, scenario=scenario, policies=policies, changes=(), answers={})

    def with_settings(self, settings: Mapping[str, Json]) -> Self:
        """The same with other settings or parameters, which may cut another table from the map."""
        scenario = self.scenario.changed(settings)
        if self.street_map and settings:
            terrain = scenario.rules.terrain_from_map(self.street_map, scenario.settings)
            scenario = replace(scenario, terrain=terrain)
        return replace(self, scenario=scenario)

    def with_change(self, change: Change) -> Self:
        """The same with one more change, which overrules any later one of the same thing."""
        new = {**change.settings, **change.parameters}

        def overruled(later: Change) -> Change:
            parameters = _not_of(change.policies, later.parameters)
            return later._replace(
                settings={key: it for key, it in later.settings.items() if key not in new},
                parameters={key: it for key, it in parameters.items() if key not in new},
                policies={k: it for k, it in later.policies.items() if k not in change.policies},
                dice_seed=later.dice_seed if change.dice_seed is None else None,
            )

        before = [it for it in self.changes if it.turn <= change.turn]
        after = map(overruled, self.changes[len(before) :])
        return replace(self, changes=(*before, *filter(in_words, (change, *after))))

    def without_answers(self, side: str, turn: int) -> Self:
        """The same with nobody's own answers for `side` from `turn` on."""
        kept = {k: it for k, it in self.answers.items() if k.side != side or k.turn < turn}
        return replace(self, answers=kept)

    # Saying it

    def scenario_text(self) -> str:
        """A scenario file for the game's start. It names no code."""
        built_in = {side: name for side, name in self.policies.items() if ":" not in name}
        scenario = replace(self.scenario, policies=built_in, seed=self.seed)
        return scenario_text(scenario, self.policies, self.agents)

    @cached_property
    def built_in(self) -> tuple[str, dict[str, Json]] | None:
        """A built-in scenario, and what to set in it to get this one, if that is all it takes."""
        scenario, names = self.scenario, scenario_titles()
        for name in (it for it in (scenario.name, scenario.rules.name) if it in names):
            try:
                settings = _differences(load(name), scenario)
                again = load(name, settings, map=self.street_map)
            except InputError:
                continue
            same = (again.rules, again.settings) == (scenario.rules, scenario.settings)
            if same and None not in settings.values() and _table(again) == _table(scenario):
                return name, settings
        return None

    def command(self) -> str | None:
        """The command that plays this very game, if one can.

        Where the scenario is no built-in one it names NAME.toml, which is `scenario_text`.
        """
        if self.changes or self.answers or self.caveats or self.edited_files():
            return None
        name, settings = self.built_in or (f"{self.scenario.name}.toml", {})
        street_map = ["--map", str(self.street_map)] if self.built_in and self.street_map else []
        usual = with_defaults(self.scenario.rules, load(name).policies if self.built_in else None)
        policies = {side: it for side, it in self.policies.items() if it != usual[side]}
        return run_command([name, *street_map], settings, policies, self.agents, self.seed)

    def start_in_words(self) -> str:
        """The scenario, what has been set in it, and the players."""
        name, settings = self.built_in or (self.scenario.name, self.scenario.parameters)
        words = in_words(Change(0, settings, self.policies, None))
        words += [f"each {kind} is {short_name(it)}" for kind, it in self.agents.items()]
        where = f" on {self.street_map.name}" if self.street_map else ""
        return f"{name}{where}{': ' * bool(words)}{', '.join(words)}"

    def course_in_words(self) -> list[str]:
        """What happens along the way that the start does not fix, a line each."""
        lines = [f"From turn {it.turn + 1}: {', '.join(in_words(it))}" for it in self.changes]
        for side in self.policies:
            if turns := [asked.turn for asked in self.answers if asked.side == side]:
                count = f"{len(turns):,} answer{'s' * (len(turns) > 1)}"
                lines.append(f"Your own {count} for {side}, up to turn {max(turns)}")
        return lines


def in_words(change: Change) -> list[str]:
    """Each thing that a change does."""
    values = {key: json.dumps(it) for key, it in {**change.settings, **change.parameters}.items()}
    words = [f"{key} = {it[:60]}{'…' * (len(it) > 60)}" for key, it in values.items()]
    words += [f"{side} plays {short_name(name)}" for side, name in change.policies.items()]
    words += [f"dice seed {change.dice_seed}"] * (change.dice_seed is not None)
    words += [f"a {kind} comes on" for kind in change.spawned[:1]]
    return words + [f"figure {change.removed} is taken off"] * (change.removed is not None)


def _not_of(sides: Mapping[str, str], parameters: Mapping[str, Json]) -> dict[str, Json]:
    """The parameters that are left when the policies of `sides` are replaced."""
    theirs = tuple(f"policy.{side}." for side in sides)
    return {key: value for key, value in parameters.items() if not key.startswith(theirs)}


def _differences(usual: Scenario, scenario: Scenario) -> dict[str, Json]:
    before = {info.key: info.value for info in usual.settings.describe()}
    now = {info.key: info.value for info in scenario.settings.describe()}
    return {k: it for k, it in now.items() if it != before.get(k)} | dict(scenario.parameters)


def _table(scenario: Scenario) -> Json:
    return scenario.terrain and scenario.terrain.to_json() | {"notes": None}
