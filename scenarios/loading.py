"""Turns a built-in name or a TOML file into a Scenario."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from hueandcry.model import InputError, Scenario, match_name

from .registry import built_in_files, outside_rulebooks, rulebook


def load(
    scenario: str | Path,
    settings: Mapping[str, Any] | None = None,
    *,
    map: str | Path | None = None,
) -> Scenario:
    """A built-in scenario or a TOML file, with some `settings` changed and on a street `map`."""
    name, data = _find(scenario)
    rules = rulebook(data.pop("rules"))
    title = data.pop("title", rules.title)
    chosen = rules.settings_type.parse(data)
    if settings:
        chosen = chosen.changed(settings)
    terrain = rules.terrain_from_map(Path(map), chosen) if map else None
    return Scenario(name, rules, chosen, terrain, title)


def _find(scenario: str | Path) -> tuple[str, dict[str, Any]]:
    path, files = Path(scenario), built_in_files()
    if not (path.suffix or len(path.parts) > 1):
        name = match_name(scenario, [*files, *outside_rulebooks()], "scenario")
        if name not in files:
            return name, {"rules": name}
        path = files[name]
    try:
        return path.stem, tomllib.loads(path.read_text("utf-8-sig"))
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {path}: {error}") from None
