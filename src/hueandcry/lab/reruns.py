"""How to play one game of a sweep again."""

import json
import re
import shlex

from hueandcry.model import Json, is_parameter

from .records import BUILT_IN_AGENT, Definition


def rerun_command(definition: Definition, cell: int, seed: int | str) -> str:
    """The command that records a game and shows it, or else the Python that plays it."""
    settings = _settings(definition, cell)
    policies = definition.choices(cell, "policy")
    agents = {k: it for k, it in definition.choices(cell, "agent").items() if it != BUILT_IN_AGENT}
    if definition.about.source is None:
        players = f"{_python_players(policies)}, {_python_players(agents)}"
        return f"hc.Game(scenario.changed({settings!r}), {seed}, {players}).run()"
    words = ["hueandcry", "run", *definition.about.source]
    words += [word for k, v in settings.items() for word in ("--set", f"{k}={_argument(v)}")]
    for flag, players_by_name in (("--policy", policies), ("--agent", agents)):
        words += [word for key, it in players_by_name.items() for word in (flag, f"{key}={it}")]
    file = f"game-{cell}-{seed}.hue"
    return f"{shlex.join(words)} --seed {seed} --record {file} && hueandcry serve {file}"


def _settings(definition: Definition, cell: int) -> dict[str, Json]:
    """The sweep's fixed changes, then a cell's own. A parameter's default may differ by cell."""
    fixed = definition.about.changes
    return {
        key: value
        for key, value in definition.choices(cell, "set").items()
        if key in fixed or is_parameter(key) or value != definition.usual(key)
    }


def _argument(value: Json) -> str:
    is_word = isinstance(value, str) and re.fullmatch(r"(?!true|false|inf|nan)[a-z][\w-]*", value)
    return value if is_word else _toml(value)


def _toml(value: Json) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_toml, value))}]"
    if isinstance(value, dict):
        items = (f"{json.dumps(k)} = {_toml(v)}" for k, v in value.items() if v is not None)
        return f"{{{', '.join(items)}}}"
    return json.dumps(value, ensure_ascii=False)


def _python_players(players: dict[str, str]) -> str:
    """A mapping in which a class, whose name has a capital first, is not quoted."""
    items = (
        f"{key!r}: {name if name.isidentifier() and name[0].isupper() else repr(name)}"
        for key, name in players.items()
    )
    return f"{{{', '.join(items)}}}"
