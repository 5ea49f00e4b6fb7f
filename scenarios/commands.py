"""Spells a game as the command line that plays it."""

import json
import re
import shlex
from collections.abc import Mapping, Sequence

from hueandcry.model import Json


def run_command(
    source: Sequence[str],
    settings: Mapping[str, Json],
    policies: Mapping[str, str],
    agents: Mapping[str, str],
    seed: int | str,
) -> str:
    """`hueandcry run`, where `source` is the arguments that name the scenario and its map."""
    words = ["hueandcry", "run", *source]
    typed = {key: _argument(value) for key, value in settings.items()}
    for flag, pairs in (("--set", typed), ("--policy", policies), ("--agent", agents)):
        words += [word for key, value in pairs.items() for word in (flag, f"{key}={value}")]
    return f"{shlex.join(words)} --seed {seed}"


def _argument(value: Json) -> str:
    is_word = isinstance(value, str) and re.fullmatch(r"(?!true|false|inf|nan)[a-z][\w-]*", value)
    return value if is_word else toml_value(value)


def toml_value(value: Json) -> str:
    """A value on one line, as `--set` takes it. A table leaves out what is unset."""
    if isinstance(value, list):
        return f"[{', '.join(map(toml_value, value))}]"
    if isinstance(value, dict):
        items = (f"{_key(k)} = {toml_value(v)}" for k, v in value.items() if v is not None)
        return f"{{{', '.join(items)}}}"
    return json.dumps(value, ensure_ascii=False)


def _key(key: str) -> str:
    return key if re.fullmatch(r"[\w-]+", key, re.ASCII) else json.dumps(key)
