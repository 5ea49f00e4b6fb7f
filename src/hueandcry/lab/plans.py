"""Turns what a user asks for into checked cells, before any game is played."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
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
    Scenario,
    SettingInfo,
    Terrain,
    is_parameter,
    match_name,
    plain,
)
from hueandcry.scenarios import load_for, refuse_bare_parameters

from .designs import Design, read_design
from .players import Players, Roster, as_mapping
from .playing import Setup, Task
from .provenance import default_settings, differences, versions
from .records import (
    About,
    Axis,
    Definition,
    Outcome,
    Provenance,
    RuleNote,
    Study,
    format_cell,
    match_measure,
    value_at,
)
from .usercode import pack


@dataclass(frozen=True)
class Plan:
    """A sweep ready to play. `table` is for pictures.

    `parcel` is each cell's Setup, pickled. A study has one Setup, which each game changes.
    """

    definition: Definition
    parcel: bytes
    table: Terrain | None

    def task(self, cell: int, run: int, time_limit: float) -> Task:
        """The game with a cell's first, second or later seed."""
        definition = self.definition
        setup, changes = (0, definition.varied(cell)) if definition.study else (cell, {})
        seed = definition.seeds(cell)[run]
        return Task(cell, seed, setup, changes, definition.series, time_limit)


class SweepBaseline:
    """The game that a sweep varies: a scenario with the user's fixed changes and players.

    Parameters are kept apart from `scenario`, since each holds only where its class is playing.
    """

    def __init__(
        self,
        scenario: str | Path | Scenario,
        settings: Mapping[str, Any] | None = None,
        policies: Players | None = None,
        agents: Players | None = None,
        map: str | Path | None = None,
        parameters: Mapping[str, Any] | None = None,
    ) -> None:
        if map and isinstance(scenario, Scenario):
            raise InputError("give the map to `load`, or give the scenario by name.")
        self._source, self._map = scenario, map
        self._players = as_mapping(policies, "policies"), as_mapping(agents, "agents")
        self._changes = _as_json(as_mapping(settings, "settings"))
        for key, value in _as_json(as_mapping(parameters, "parameters")).items():
            if not is_parameter(key):
                why = f"a key is agent.KIND.NAME or policy.SIDE.NAME, not {key!r:.60}."
                raise InputError(why, key="parameters")
            self._changes[key] = value
        self._terrains: dict[str, Terrain] = {}
        self._scenarios: dict[str, Scenario] = {}
        self._playable: set[int] = set()
        self._scores: set[str] = set()
        self._metrics: set[str] = set()
        loaded, self._terrain_hash = self._load({})
        self._given = dict(loaded.parameters)
        self.scenario = self._scenarios["{}"] = replace(loaded, parameters={})
        self._roster = Roster(self.scenario, policies, agents)
        self._built_in_rules = self.scenario.rules.__module__.startswith("hueandcry.")

    def describe(self) -> list[SettingInfo]:
        """Every setting and parameter, as it stands before anything is varied."""
        parameters = self._roster.parameters(self._roster.fixed, self._full_keys(self._given))
        return [*self.scenario.settings.describe(), *parameters.describe()]

    def usual(self, key: str) -> Json:
        """The value of a setting or parameter, by its full key, before anything is varied."""
        if is_parameter(key):
            return next(info.value for info in self.describe() if info.key == key)
        return value_at(self.scenario.settings.model_dump(mode="json"), key)

    def axis(self, key: str) -> Axis:
        """What a key stands for: a setting, a parameter, `policy.SIDE`, a side or `agent.KIND`."""
        if is_parameter(key):
            key = self._roster.full_key(key)
            return Axis(key=key, flag="set", name=key)
        settings, sides = self.scenario.settings.model_dump(mode="json"), self.scenario.rules.sides
        first, *rest = str(key).split(".")
        known = [*settings, *sides, "policy", "agent"]
        refuse_bare_parameters([key], known, lambda: self._roster.defaults)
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
            kind = match_name(".".join(rest), self._roster.kinds, "kind of agent")
            return Axis(key=f"agent.{kind}", flag="agent", name=kind)
        side = match_name(".".join(rest) if first == "policy" else key, sides, "side")
        return Axis(key=f"policy.{side}" if first == "policy" else side, flag="policy", name=side)

    def allows(self, changes: Mapping[str, Json], seed: int) -> bool:
        """Whether a game can be set up with those settings and parameters."""
        try:
            self._try(self._cell([self.axis(key) for key in changes], [*changes.values()])[2], seed)
        except InputError:
            return False
        return True

    def check_measure(self, definition: Definition, typed: str) -> bool:
        """Whether the games that have been set up for a plan have that measure.

        If not it is refused, unless the user's own agents or rulebook may yet bring it.
        """
        found = {"scores": dict.fromkeys(self._scores), "metrics": dict.fromkeys(self._metrics)}
        blank = Outcome.model_validate({"cell": 0, "seed": 0, **found})
        try:
            match_measure(typed, set(blank.measure_names(definition)))
        except InputError:
            if definition.agents or not self._built_in_rules or not self._playable:
                return False
            raise
        return True

    def grid(
        self,
        vary: Mapping[str, Iterable[Any]] | None,
        runs: int,
        seed: int,
        design: object = None,
        series: bool = False,
    ) -> Plan:
        """The plan that plays each row of `design` with every combination of `vary`'s values."""
        vary, columns = as_mapping(vary, "vary"), []
        for key, values in vary.items():
            if isinstance(values, str | Mapping) or not isinstance(values, Iterable):
                raise InputError(f"give a list of values to try, not {values!r:.60}.", key=key)
            columns.append(values if isinstance(values, Sequence) else list(values))
            if not len(columns[-1]):
                raise InputError("give at least one value to try.", key=key)
        rows = Design([], [[]], []) if design is None else self._design(design)
        check_size(len(rows.cells) * (each := prod(map(len, columns))), runs, seed)
        cells = [[*row, *values] for row in rows.cells for values in product(*columns)]
        places = [place for place in rows.places for _ in range(each)]
        return self.plan([*rows.keys, *vary], cells, runs, seed, places, series)

    def plan(
        self,
        keys: Sequence[str],
        cells: Sequence[Sequence[Any]],
        runs: int,
        seed: int,
        places: Sequence[str] = (),
        series: bool = False,
    ) -> Plan:
        """The plan that plays those cells, each of which lists a value for every key.

        `places` says where in a design each cell is.
        """
        check_size(len(cells), runs, seed)
        axes = self._axes(keys, cells)
        named, setups, scenarios, met = [], [], [], dict[str, str]()
        for cell, place in zip(cells, places or [""] * len(cells), strict=True):
            try:
                values, setup, scenario = self._cell(axes, cell)
                if (label := _label(axes, values)) in met:
                    raise InputError(f"{label} is listed twice.{met[label]}")
            except InputError as error:
                raise InputError(f"{place}: {error}") if place else error from None
            met[label] = f" It is also at {place}." if place else ""
            named.append(values)
            setups.append(setup)
            scenarios.append(scenario)
        table = None
        for values, scenario in zip(named, scenarios, strict=True):
            try:
                table = self._try(scenario, seed, again=values is named[0]) or table
            except InputError as error:
                label = _label(axes, values)
                raise InputError(f"{label}: {error}" if axes else str(error)) from None
        return self._plan(
            setups, table, axes=axes, cells=named, seed=seed, runs=runs, series=series
        )

    def sample(self, study: Study, cells: list[list[Json]], runs: int, seed: int) -> Plan:
        """The plan of a study. Only the ends of its ranges are tried beforehand."""
        axes = self._axes(list(study.ranges), [])
        table = self._try(self.scenario, seed, again=True)
        for axis in axes:
            for end in study.ranges[axis.key]:
                scenario = self._cell([axis], [end])[2]
                if scenario.terrain is not self.scenario.terrain:
                    raise InputError("changes the terrain; sweep over it instead.", key=axis.key)
                try:
                    self._try(scenario, seed)
                except InputError as error:
                    raise InputError(f"{_label([axis], [end])}: {error}") from None
        setups = [self._cell([], [])[1]]
        return self._plan(setups, table, axes=axes, cells=cells, seed=seed, runs=runs, study=study)

    def _design(self, design: object) -> Design:
        found = read_design(design, lambda key: key if is_parameter(key) else self.axis(key).key)
        unset = {info.key for info in self.scenario.settings.describe() if info.value is None}
        for cell, place in zip(found.cells, found.places, strict=True):
            for key, value in zip(found.keys, cell, strict=True):
                if value is None and key not in unset:
                    raise InputError(f"{place}: there is no value for {key}.")
        return found

    def _axes(self, keys: Sequence[str], cells: Sequence[Sequence[Any]]) -> list[Axis]:
        """The varied players are met first, because a parameter may be one of theirs."""
        for index, key in enumerate(keys):
            if not is_parameter(key) and (axis := self.axis(key)).flag != "set":
                for cell in cells:
                    self._roster.meet(axis.flag, axis.name, cell[index])
        axes, self._given = [self.axis(key) for key in keys], self._full_keys(self._given)
        sets = [(axis.flag, axis.name) for axis in axes]
        if twice := next((it for it in sets if sets.count(it) > 1), None):
            raise InputError(f"{twice[1]} is varied twice; list all its values once.")
        return axes

    def _full_keys(self, given: Mapping[str, Json]) -> dict[str, Json]:
        return {self._roster.full_key(k) if is_parameter(k) else k: v for k, v in given.items()}

    def _cell(
        self, axes: Sequence[Axis], values: Sequence[Any]
    ) -> tuple[list[Json], Setup, Scenario]:
        """A cell's values as they are stored, its set-up, and its scenario without parameters."""
        roster = self._roster
        asked: dict[str, dict[str, Any]] = {k: dict(v) for k, v in roster.fixed.items()}
        asked["set"] = {}
        for axis, value in zip(axes, values, strict=True):
            asked[axis.flag][axis.name] = value
        changes = _as_json(asked.pop("set"))
        varied = {key: value for key, value in changes.items() if is_parameter(key)}
        scenario = self._scenario({k: v for k, v in changes.items() if k not in varied})
        given = self._full_keys(self._given) | varied
        parameters, settings = (
            roster.parameters(asked, given),
            scenario.settings.model_dump(mode="json"),
        )
        names = {flag: roster.names(flag, players) for flag, players in asked.items()}
        names["set"] = {}
        for key, typed in changes.items():
            value = parameters.get(key, typed) if key in varied else value_at(settings, key)
            names["set"][key] = typed if isinstance(value, float) and typed == value else value
        played = replace(scenario, parameters={k: parameters[k] for k in given if k in parameters})
        setup = Setup(played, *(roster.sent(flag, players) for flag, players in asked.items()))
        return [names[axis.flag][axis.name] for axis in axes], setup, scenario

    def _try(self, scenario: Scenario, seed: int, again: bool = False) -> Terrain | None:
        """Set a game up, so that settings which cannot be played are refused now.

        With `again` it is set up even if it has been before, and its terrain is returned.
        """
        if id(scenario) in self._playable and not again:
            return None
        try:
            game = Game(scenario, seed)
            game.set_up()
            result = game.result
        except InputError:
            raise
        except Exception:  # a fault in the rules, which the sweep will record with its seed
            return None
        self._playable.add(id(scenario))
        self._scores.update(result.scores)
        self._metrics.update(result.metrics)
        return replace(game.terrain, streets=None) if again else None

    def _plan(self, setups: Sequence[Setup], table: Terrain | None, **games: Any) -> Plan:
        scenario, rules, roster = self.scenario, self.scenario.rules, self._roster
        parcel, used = pack(setups), versions(["SALib"] if games.get("study") else [])
        policies, agents = (roster.names(flag, it) for flag, it in roster.fixed.items())
        parameters = (
            roster.defaults | self._given | {**roster.parameters(roster.fixed, self._given)}
        )
        values = {info.key: info.value for info in scenario.settings.describe()} | parameters
        values |= {f"policy.{side}": name for side, name in policies.items()}
        values |= {f"agent.{kind}": name for kind, name in agents.items()}
        for axis in games["axes"]:
            values.pop(axis.name if axis.flag == "set" else f"{axis.flag}.{axis.name}", None)
        defaults = default_settings(rules.settings_type) | roster.defaults | roster.built_in
        definition = Definition(
            version=used["hueandcry"],
            rulebook=rules.name,
            settings=scenario.settings.model_dump(mode="json"),
            terrain=self._terrain_hash,
            policies=policies,
            agents=agents,
            parameters=parameters,
            code=parcel.code,
            provenance=Provenance(
                versions=used, differences=differences(defaults, values), code=parcel.parts
            ),
            about=About(
                scenario=scenario.name,
                title=scenario.title or rules.title,
                sides=list(rules.sides),
                rules=[RuleNote.model_validate(rule, from_attributes=True) for rule in rules.rules],
                source=self._arguments(),
                changes=self._full_keys(self._changes),
                lacking=roster.lacking(),
                every_cell=True,
            ),
            **games,
        )
        return Plan(definition, parcel.pickled, table)

    def _scenario(self, changes: Mapping[str, Json]) -> Scenario:
        if (key := json.dumps(changes)) not in self._scenarios:
            self._scenarios[key] = replace(self._load(changes)[0], parameters={})
        return self._scenarios[key]

    def _load(self, changes: Mapping[str, Json]) -> tuple[Scenario, str]:
        """The scenario as `hueandcry run` would load it, and a hash of its own terrain."""
        changes = {k: v for k, v in self._changes.items() if k not in changes} | dict(changes)
        if isinstance(self._source, Scenario):
            if self._scenarios:
                return self.scenario.changed(changes), self._terrain_hash
            scenario = self._source.changed(changes)
        else:
            scenario = load_for(self._source, changes, self._map, *self._players)
        if (terrain := scenario.terrain) is None:
            return scenario, ""
        digest = hashlib.sha256(json.dumps(terrain.to_json(), default=plain).encode()).hexdigest()
        return replace(scenario, terrain=self._terrains.setdefault(digest, terrain)), digest

    def _arguments(self) -> list[str] | None:
        """How a command names this scenario, if a command can play this sweep's games."""
        if (
            isinstance(self._source, Scenario)
            or not self._built_in_rules
            or not self._roster.all_named
        ):
            return None
        return [str(self._source), *(["--map", str(self._map)] if self._map else [])]


def check_size(cells: int, runs: int, seed: int, most_cells: int = MOST_CELLS) -> None:
    """Refuse a sweep that is empty or past the limits."""
    check_count(runs, "runs", 1)
    if cells > most_cells:
        raise InputError(f"{cells:,} combinations are too many; the limit is {most_cells:,}.")
    if cells * runs > MOST_GAMES:
        raise InputError(
            f"{cells * runs:,} games are too many; the limit is {MOST_GAMES:,}.", key="runs"
        )
    if not isinstance(seed, Integral) or not 0 <= seed <= 2**63 - runs:
        raise InputError(
            f"must be a whole number from 0 to 2**63 - runs, not {seed!r:.40}.", key="seed"
        )


def check_count(count: object, key: str, least: int) -> None:
    """Refuse anything but a whole number from `least` up."""
    if isinstance(count, bool) or not isinstance(count, Integral) or int(count) < least:
        raise InputError(f"must be a whole number, {least} or more, not {count!r:.40}.", key=key)


def is_number(value: Json) -> bool:
    """Whether a setting's value can be stepped up and down."""
    return isinstance(value, int | float) and not isinstance(value, bool)


def within_bounds(value: float, info: SettingInfo) -> float:
    """The nearest value that a setting's bounds allow."""
    value = value if info.low is None else max(value, info.low)
    return value if info.high is None else min(value, info.high)


def _as_json(settings: dict[str, Any]) -> dict[str, Json]:
    try:
        tidy: dict[str, Json] = json.loads(json.dumps(settings, default=plain))
    except TypeError as error:
        raise InputError(f"a setting is a number, text, a list or a table: {error}.") from None
    return tidy


def _label(axes: Sequence[Axis], cell: Sequence[Json]) -> str:
    return format_cell({axis.key: value for axis, value in zip(axes, cell, strict=True)})
