"""Turns a built-in name or a TOML file into a Scenario."""

from collections.abc import Mapping
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple

from hueandcry.model import (
    MOST_SCENARIO_BYTES,
    InputError,
    Problem,
    Rulebook,
    Scenario,
    is_parameter,
    match_name,
)

from ..registry import built_in_files, outside_rulebooks, rulebook
from . import players
from .documents import Problems, as_text, fold_key, named_file, parse_toml, read_text, split_keys
from .partial_validation import PartialValidation

_OWN_KEYS = ("rules", "title", "terrain", "map")
_MISTAKEN = {
    ".hue": "Open a recording with `hueandcry serve` or `hueandcry export`.",
    ".geojson": 'Name it in one, as terrain = "FILE.geojson".',
    **dict.fromkeys((".osm", ".pbf", ".bz2"), "Play on a street map with --map FILE."),
}


class Reading(NamedTuple):
    """Every problem with a file, and its scenario with the faulty settings at their defaults.

    There is no scenario if its terrain is faulty or a faulty setting has no default.
    """

    scenario: Scenario | None
    problems: Problems
    partial: PartialValidation


def load(
    scenario: str | Path,
    settings: Mapping[str, Any] | None = None,
    *,
    map: str | Path | None = None,
) -> Scenario:
    """A built-in scenario or a TOML file, with some `settings` changed and on a street `map`.

    A `map` takes the place of the file's own terrain. The error lists every problem by key.
    """
    return load_for(scenario, settings, map)


def load_for(
    scenario: str | Path,
    settings: Mapping[str, Any] | None,
    street_map: str | Path | None,
    policies: Mapping[str, Any] | None = None,
    agents: Mapping[str, Any] | None = None,
) -> Scenario:
    """`load` for the user's own players, so that an error can suggest one of their parameters."""
    name, data, folder = find(scenario)
    rules = _rulebook_of(split_keys(data, *_OWN_KEYS)[0])
    players.refuse_bare_parameters(
        settings or (),
        rules.settings_type.model_fields,
        lambda: players.keys(rules, policies, agents),
    )
    return _whole(read_scenario(name, data, folder, settings, street_map))


def load_text(text: str | bytes, name: str) -> Scenario:
    """The scenario in the contents of a TOML file called `name`. It may name no other file."""
    data = parse_toml(as_text(text, name, MOST_SCENARIO_BYTES), name)
    return _whole(read_scenario(Path(name).stem, data, None))


def find(scenario: str | Path) -> tuple[str, dict[str, Any], Path | None]:
    """A scenario's name, its tables, and the folder that its paths start from."""
    path, files = Path(scenario), built_in_files()
    if not (path.suffix or len(path.parts) > 1):
        try:
            name = match_name(scenario, [*files, *outside_rulebooks()], "scenario")
        except InputError:
            if len(path.name) > 200 or not path.is_file():
                raise
        else:
            if name not in files:
                return name, {"rules": name}, None
            path = files[name]
    if path.suffix.lower() in _MISTAKEN:
        raise InputError(f"{path} is not a scenario file. {_MISTAKEN[path.suffix.lower()]}")
    return path.stem, parse_toml(read_text(path, MOST_SCENARIO_BYTES), str(path)), path.parent


def read_scenario(
    name: str,
    data: Mapping[str, Any],
    folder: Path | None,
    changes: Mapping[str, Any] | None = None,
    street_map: str | Path | None = None,
) -> Reading:
    """Read the tables of a scenario file, with `changes` to its settings."""
    own, given = split_keys(data, *_OWN_KEYS)
    parameters = {key: value for key, value in (changes or {}).items() if is_parameter(key)}
    changes = {key: value for key, value in (changes or {}).items() if key not in parameters}
    rules, problems = _rulebook_of(own), Problems()
    if not isinstance(title := own.get("title", rules.title), str):
        problems.append(Problem.at("title", f"must be text in quotes, not {title!r:.60}."))
    seed = _take_seed(given, rules, problems)
    policies, in_file = _take_players(given, rules, problems)
    overruled = set(map(fold_key, parameters))
    parameters = {k: it for k, it in in_file.items() if fold_key(k) not in overruled} | parameters
    fields = rules.settings_type.model_fields
    for key in list(given):
        if meant := _own_key_meant(key, rules):
            problems.append(Problem.at(key, f"unknown key {key!r}. Did you mean {meant!r}?"))
            del given[key]
        elif why := players.as_parameter(key, fields, lambda: players.keys(rules)):
            problems.append(Problem.at(key, why))
            del given[key]
    partial = PartialValidation(rules.settings_type, given, problems)
    settings = partial.settings()
    problems[:] = map(_with_advice, problems)
    if changes and settings is not None:
        with problems.under():
            settings = settings.changed(changes)
    before, terrain = len(problems), None
    so_far = rules.settings_type.model_construct() if settings is None else settings
    if street_map:
        with problems.under():
            terrain = rules.terrain_from_map(Path(street_map), so_far)
    elif "map" in own and "terrain" in own:
        problems.append(Problem.at("map", "a scenario has a `map` or a `terrain`, not both."))
    elif "map" in own:
        with problems.under("map"):
            terrain = rules.terrain_from_map(named_file(own["map"], folder), so_far)
    elif "terrain" in own:
        from .own_terrain import read_terrain  # slow to import, and no built-in needs it

        with problems.under():
            terrain = read_terrain(own["terrain"], rules.landscape(so_far), folder)
    if settings is None or len(problems) > before:
        return Reading(None, problems, partial)
    scenario = Scenario(name, rules, settings, terrain, str(title), parameters, policies, seed)
    if street_map or "map" in own:
        built_in = folder in {file.parent for file in built_in_files().values()}
        with problems.under():
            scenario = _fitted(scenario, {*changes, *(() if built_in else given)})
    return Reading(scenario, problems, partial)


def _fitted(scenario: Scenario, chosen: set[str]) -> Scenario:
    """The scenario with the counts that the user has not `chosen` lowered to suit its map."""
    settings, terrain = scenario.settings, scenario.terrain
    assert terrain
    fewer = {
        key: count
        for key, count in scenario.rules.counts_for_map(terrain, settings).items()
        if count < getattr(settings, key) and fold_key(key) not in map(fold_key, chosen)
    }
    if not fewer:
        return scenario
    notes = [
        f"There is too little room for {getattr(settings, key):,} {key}, so {count:,} play."
        for key, count in fewer.items()
    ]
    terrain = replace(terrain, notes=(*terrain.notes, *notes))
    return replace(scenario.changed(fewer), terrain=terrain)


def _take_seed(given: dict[str, Any], rules: type[Rulebook[Any]], problems: Problems) -> int:
    """Take the seed out of `given`, unless a setting has that key."""
    keys = [key for key in given if fold_key(key) == "seed"]
    if not keys or "seed" in rules.settings_type.model_fields:
        return 0
    seed = given.pop(keys[0])
    if type(seed) is int and 0 <= seed < 2**63:
        return seed
    why = f"must be a whole number from 0 to 2**63 - 1, not {seed!r:.60}."
    problems.append(Problem.at("seed", why))
    return 0


def _take_players(
    given: dict[str, Any], rules: type[Rulebook[Any]], problems: Problems
) -> tuple[dict[str, str], dict[str, Any]]:
    """Take the policies and the parameters out of `given`, unless settings have their keys."""
    keys = set(players.KEYS) - set(rules.settings_type.model_fields)
    taken = {k: given.pop(k) for k in list(given) if fold_key(k.partition(".")[0]) in keys}
    named = [taken.pop(key) for key in list(taken) if fold_key(key) == "policies"]
    for key in [key for key in taken if fold_key(key).startswith("policies.")]:
        named.append({key.partition(".")[2]: taken.pop(key)})
    policies: dict[str, str] = {}
    for table in named:
        policies |= players.read_policies(table, rules, problems)
    return policies, players.read_parameters(taken, rules, problems)


def _whole(reading: Reading) -> Scenario:
    reading.problems.refuse()
    assert reading.scenario
    return reading.scenario


def _rulebook_of(own: Mapping[str, Any]) -> type[Rulebook[Any]]:
    if "rules" not in own:
        raise InputError(
            'missing. The file must begin with its rulebook, such as rules = "mob-rules".',
            key="rules",
        )
    try:
        return rulebook(str(own["rules"]))
    except InputError as error:
        raise InputError(error, key="rules") from None


def _own_key_meant(key: str, rules: type[Rulebook[Any]]) -> str | None:
    """The loader's own key that `key` misspells, if it is nearer to that than to any setting."""
    keys = [*_OWN_KEYS, "seed", *players.KEYS, *rules.settings_type.model_fields]
    nearest = get_close_matches(fold_key(key[:80]), keys, 1, 0.7)
    return next((key for key in nearest if key not in rules.settings_type.model_fields), None)


def _with_advice(problem: Problem) -> Problem:
    """A key of the loader's own is an unknown setting when a [table] comes before it."""
    table, _, key = "".join(problem.keys[:1]).rpartition(".")
    misplaced = fold_key(key) in (*_OWN_KEYS, "seed")
    if table and misplaced and problem.why.startswith("unknown setting"):
        return problem._replace(why=f"`{key}` belongs at the top of the file, above every [table].")
    return problem
