"""Turns what a user asks for into checked cells, before any game is played."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from importlib.metadata import version
from itertools import product
from math import prod
from numbers import Integral
from pathlib import Path
from typing import Any

from hueandcry.model import (
    MOST_CELLS,
    MOST_GAMES,
    Game,
    InputError,
    Json,
    Policy,
    Scenario,
    SettingInfo,
    Terrain,
    find_class,
    match_name,
    plain,
    policies_of,
)
from hueandcry.scenarios import load

from .playing import Player, Setup
from .records import BUILT_IN_AGENT, About, Axis, Definition, RuleNote, format_cell, value_at
from .usercode import FileClass, pack

Players = Mapping[str, str | type]


@dataclass(frozen=True)
class Plan:
    """A sweep ready to play. `parcel` is each cell's Setup, pickled; `table` is for pictures."""

    definition: Definition
    parcel: bytes
    table: Terrain | None


class SweepBaseline:
    """The game that a sweep varies: a scenario with the user's fixed changes and players."""

    def __init__(
        self,
        scenario: str | Path | Scenario,
        settings: Mapping[str, Any] | None = None,
        policies: Players | None = None,
        agents: Players | None = None,
        map: str | Path | None = None,
    ) -> None:
        if map and isinstance(scenario, Scenario):
            raise InputError("give the map to `load`, or give the scenario by name.")
        self._source, self._map = scenario, map
        self._changes = _as_json(dict(settings or {}))
        self._terrains: dict[str, Terrain] = {}
        self._scenarios: dict[str, Scenario] = {}
        self._playable: set[int] = set()
        self._players: dict[tuple[str, str, str | type], tuple[str, Player | None]] = {}
        self.scenario, self._terrain_hash = self._load({})
        self._scenarios["{}"] = self.scenario
        rules = self.scenario.rules
        self._kinds = {kind.name: kind.agent for kind in rules.kinds}
        given = {match_name(side, rules.sides, "side"): it for side, it in (policies or {}).items()}
        self._policies = {s: next(iter(policies_of(rules, s))) for s in rules.sides} | given
        self._agents = {
            match_name(kind, self._kinds, "kind of agent"): it
            for kind, it in (agents or {}).items()
        }

    def axis(self, key: str) -> Axis:
        """What a varied key stands for: a setting, `policy.SIDE`, a bare side or `agent.KIND`."""
        settings, sides = self.scenario.settings.model_dump(mode="json"), self.scenario.rules.sides
        first, *rest = str(key).split(".")
        known = [*settings, *sides, "policy", "agent"]
        first = match_name(first, known, "setting or side to vary")
        names_side = first in sides and not rest and isinstance(settings.get(first, {}), dict)
        if first in settings and not names_side:
            path = [first]
            for part in rest:
                table = value_at(settings, ".".join(path))
                keys = range(len(table)) if isinstance(table, list) else table
                inside = map(str, keys) if isinstance(table, list | dict) else ()
                path.append(match_name(part, inside, f"setting in {'.'.join(path)}"))
            return Axis(key=".".join(path), flag="set", name=".".join(path))
        if first == "agent":
            kind = match_name(".".join(rest), self._kinds, "kind of agent")
            return Axis(key=f"agent.{kind}", flag="agent", name=kind)
        side = match_name(".".join(rest) if first == "policy" else key, sides, "side")
        return Axis(key=f"policy.{side}" if first == "policy" else side, flag="policy", name=side)

    def allows(self, changes: Mapping[str, Json], seed: int) -> bool:
        """Whether a game can be set up with those settings."""
        try:
            _set_table(scenario := self._scenario(changes), seed)
        except InputError:
            return False
        self._playable.add(id(scenario))
        return True

    def grid(self, vary: Mapping[str, Iterable[Any]], runs: int, seed: int) -> Plan:
        """The plan that plays every combination of the values in `vary`."""
        columns = []
        for key, values in vary.items():
            if isinstance(values, str | Mapping) or not isinstance(values, Iterable):
                raise InputError(f"give a list of values to try, not {values!r:.60}.", key=key)
            columns.append(values if isinstance(values, Sequence) else list(values))
            if not len(columns[-1]):
                raise InputError("give at least one value to try.", key=key)
        check_size(prod(map(len, columns)), runs, seed)
        return self.plan([self.axis(key) for key in vary], list(product(*columns)), runs, seed)

    def plan(
        self, axes: Sequence[Axis], cells: Sequence[Sequence[Any]], runs: int, seed: int
    ) -> Plan:
        """The plan that plays those cells, each of which lists a value for every axis."""
        check_size(len(cells), runs, seed)
        if twice := _repeated((axis.flag, axis.name) for axis in axes):
            raise InputError(f"{twice[1]} is varied twice; list all its values once.")
        policies, agents = self._names("policy", self._policies), self._names("agent", self._agents)
        named, setups = zip(*(self._cell(axes, cell) for cell in cells), strict=True)
        if twice := _repeated(_label(axes, cell) for cell in named):
            raise InputError(f"{twice} is listed twice.")
        table = None
        for cell, (scenario, _, _) in zip(named, setups, strict=True):
            try:
                if cell is named[0]:
                    table = _set_table(scenario, seed)
                elif id(scenario) not in self._playable:
                    _set_table(scenario, seed)
            except InputError as error:
                raise InputError(f"{_label(axes, cell)}: {error}" if axes else str(error)) from None
            self._playable.add(id(scenario))
        parcel, code = pack(setups)
        scenario, rules = self.scenario, self.scenario.rules
        definition = Definition(
            version=version("hueandcry"),
            rulebook=rules.name,
            settings=scenario.settings.model_dump(mode="json"),
            terrain=self._terrain_hash,
            policies=policies,
            agents=agents,
            code=code,
            axes=list(axes),
            cells=list(named),
            seed=seed,
            runs=runs,
            about=About(
                scenario=scenario.name,
                title=scenario.title or rules.title,
                sides=list(rules.sides),
                rules=[RuleNote.model_validate(rule, from_attributes=True) for rule in rules.rules],
                source=self._arguments(),
                changes=self._changes,
            ),
        )
        return Plan(definition, parcel, table)

    def _cell(self, axes: Sequence[Axis], values: Sequence[Any]) -> tuple[list[Json], Setup]:
        """A cell's values as they are stored, and its set-up."""
        asked: dict[str, dict[str, Any]] = {
            "set": {},
            "policy": dict(self._policies),
            "agent": dict(self._agents),
        }
        for axis, value in zip(axes, values, strict=True):
            asked[axis.flag][axis.name] = value
        changes = _as_json(asked.pop("set"))
        scenario = self._scenario(changes)
        settings = scenario.settings.model_dump(mode="json")
        names = {flag: self._names(flag, players) for flag, players in asked.items()}
        names["set"] = {}
        for key, typed in changes.items():
            value = value_at(settings, key)
            names["set"][key] = typed if isinstance(value, float) and typed == value else value
        policies, agents = (
            {key: it for key, named in players.items() if (it := self._player(flag, key, named)[1])}
            for flag, players in asked.items()
        )
        return [names[axis.flag][axis.name] for axis in axes], Setup(scenario, policies, agents)

    def _scenario(self, changes: Mapping[str, Json]) -> Scenario:
        if (key := json.dumps(changes)) not in self._scenarios:
            self._scenarios[key] = self._load(changes)[0]
        return self._scenarios[key]

    def _load(self, changes: Mapping[str, Json]) -> tuple[Scenario, str]:
        """The scenario as `hueandcry run` would load it, and a hash of its own terrain."""
        changes = {k: v for k, v in self._changes.items() if k not in changes} | dict(changes)
        if isinstance(self._source, Scenario):
            if self._scenarios:
                return self.scenario.changed(changes), self._terrain_hash
            scenario = self._source.changed(changes)
        else:
            scenario = load(self._source, changes, map=self._map)
        if (terrain := scenario.terrain) is None:
            return scenario, ""
        digest = hashlib.sha256(json.dumps(terrain.to_json(), default=plain).encode()).hexdigest()
        return replace(scenario, terrain=self._terrains.setdefault(digest, terrain)), digest

    def _names(self, flag: str, players: Players) -> dict[str, Json]:
        return {key: self._player(flag, key, named)[0] for key, named in players.items()}

    def _player(self, flag: str, key: str, named: str | type) -> tuple[str, Player | None]:
        """A policy's or agent's name, and what a worker needs of it: None for a built-in agent."""
        named = named if isinstance(named, type) else str(named)
        if (flag, key, named) not in self._players:
            base = self._kinds[key] if flag == "agent" else Policy
            built_in: Mapping[str, type] = {BUILT_IN_AGENT: base}
            if flag == "policy":
                built_in = policies_of(self.scenario.rules, key)
            found = find_class(named, base, built_in, f"{key} {flag}")
            player: tuple[str, Player | None]
            if isinstance(named, type):
                player = named.__name__, named
            elif ":" in named:
                player = named, FileClass.read(named, found)
            else:
                name = match_name(named, built_in, flag)
                player = name, name if flag == "policy" else None
            self._players[flag, key, named] = player
        return self._players[flag, key, named]

    def _arguments(self) -> list[str] | None:
        """How a command names this scenario, if a command can play this sweep's games."""
        if (
            isinstance(self._source, Scenario)
            or not self.scenario.rules.__module__.startswith("hueandcry.")
            or any(isinstance(named, type) for _, _, named in self._players)
        ):
            return None
        return [str(self._source), *(["--map", str(self._map)] if self._map else [])]


def check_size(cells: int, runs: int, seed: int) -> None:
    """Refuse a sweep that is empty or past the limits."""
    if isinstance(runs, bool) or not isinstance(runs, Integral) or runs < 1:
        raise InputError(f"must be a whole number, 1 or more, not {runs!r:.40}.", key="runs")
    if cells > MOST_CELLS:
        raise InputError(f"{cells:,} combinations are too many; the limit is {MOST_CELLS:,}.")
    if cells * runs > MOST_GAMES:
        raise InputError(
            f"{cells * runs:,} games are too many; the limit is {MOST_GAMES:,}.", key="runs"
        )
    if not isinstance(seed, Integral) or not 0 <= seed <= 2**63 - runs:
        raise InputError(
            f"must be a whole number from 0 to 2**63 - runs, not {seed!r:.40}.", key="seed"
        )


def is_number(value: Json) -> bool:
    """Whether a setting's value can be stepped up and down."""
    return isinstance(value, int | float) and not isinstance(value, bool)


def within_bounds(value: float, info: SettingInfo) -> float:
    """The nearest value that a setting's bounds allow."""
    value = value if info.low is None else max(value, info.low)
    return value if info.high is None else min(value, info.high)


def _set_table(scenario: Scenario, seed: int) -> Terrain | None:
    """Set a game up, so that settings which cannot be played are refused now."""
    try:
        game = Game(scenario, seed)
        game.set_up()
    except InputError:
        raise
    except Exception:  # a fault in the rules, which the sweep will record with its seed
        return None
    return replace(game.terrain, streets=None)


def _as_json(settings: dict[str, Any]) -> dict[str, Json]:
    try:
        tidy: dict[str, Json] = json.loads(json.dumps(settings, default=plain))
    except TypeError as error:
        raise InputError(f"a setting is a number, text, a list or a table: {error}.") from None
    return tidy


def _label(axes: Sequence[Axis], cell: Sequence[Json]) -> str:
    return format_cell({axis.key: value for axis, value in zip(axes, cell, strict=True)})


def _repeated(things: Iterable[Any]) -> Any:
    met = set()
    for thing in things:
        if thing in met:
            return thing
        met.add(thing)
    return None
