"""The rulebooks and built-in scenarios there are. Listing them imports none."""

import tomllib
from importlib import import_module
from importlib.metadata import entry_points
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hueandcry.model import InputError, match_name

if TYPE_CHECKING:
    from hueandcry.model import Rulebook

_BUILT_IN = {
    "chase": ("chase", "Chase", ("chase",)),
    "drive": ("drive", "Drive", ("drive",)),
    "night-raid": ("night_raid", "NightRaid", ("night-raid",)),
    "forum": ("forum", "Forum", ("forum",)),
    "mob-rules": ("mob_rules", "MobRules", ("mob-rules", "dead-drop", "ambush", "city")),
    "slave-mob": ("slave_mob", "SlaveMobRules", ("slave-mob", "slave-mob-no-market")),
    "cattle-raid": ("cattle_raid", "CattleRaid", ("cattle-raid",)),
    "walk": ("walk", "Walk", ("bottleneck", "plaza")),
}
_ENTRY_POINTS = "hueandcry.rulebooks"
_registered: dict[str, "type[Rulebook[Any]]"] = {}


def register(rules: "type[Rulebook[Any]]") -> "type[Rulebook[Any]]":
    """Make a rulebook known by its name, which then also names a scenario with its defaults.

    An installed package does the same with an entry point in the group `hueandcry.rulebooks`.
    """
    _registered[rules.name] = rules
    return rules


def outside_rulebooks() -> list[str]:
    """The names of the rulebooks that were registered from outside."""
    return list(dict.fromkeys([*_registered, *entry_points(group=_ENTRY_POINTS).names]))


def rulebook(name: str) -> "type[Rulebook[Any]]":
    """The rulebook of that name."""
    if name not in _BUILT_IN and name not in _registered:
        if name in built_in_files():
            start = f"hueandcry new {name} FILE"
            raise InputError(f"{name!r} is a scenario, not a rulebook. Start from `{start}`.")
        name = match_name(name, [*_BUILT_IN, *outside_rulebooks()], "rulebook")
    found: type[Rulebook[Any]]
    if name in _registered:
        found = _registered[name]
    elif name in _BUILT_IN:
        package, cls, _ = _BUILT_IN[name]
        found = getattr(import_module(f".{package}", __package__), cls)
    else:
        found = entry_points(group=_ENTRY_POINTS)[name].load()
    return found


def built_in_files() -> dict[str, Path]:
    """The TOML file of each built-in scenario."""
    here = Path(__file__).parent
    files = {
        name: here / package / f"{name}.toml"
        for package, _, names in _BUILT_IN.values()
        for name in names
    }
    return {name: file for name, file in files.items() if file.exists()}


def scenario_titles() -> dict[str, str]:
    """A line about each scenario that can be loaded by name."""
    titles = {
        name: tomllib.loads(file.read_text("utf-8"))["title"]
        for name, file in built_in_files().items()
    }
    return titles | dict.fromkeys(outside_rulebooks(), "A rulebook registered from outside")
