"""Reads values as people type them: `1,2,3`, `0:1:0.25`, `true`, `pursue`."""

import re
import tomllib
from contextlib import suppress
from decimal import Decimal

from hueandcry.model import MOST_CELLS, InputError, Json

_NUMBER = r"\s*[-+]?(?:\d{1,30}\.?\d{0,30}|\.\d{1,30})(?:[eE][-+]?\d{1,2})?\s*"
_RANGE = re.compile(rf"{_NUMBER}(?::{_NUMBER})+")


def parse_values(text: str) -> list[Json]:
    """The values in `A,B,C`. Each is a range LOW:HIGH:STEP, or is read as by `parse_value`."""
    words = [word.strip() for word in text.split(",") if word.strip()]
    if not any(map(_RANGE.fullmatch, words)):
        with suppress(ValueError, RecursionError):
            return list(tomllib.loads(f"values = [{text}]")["values"])
    values = []
    for word in words:
        values += _steps(word) if _RANGE.fullmatch(word) else [parse_value(word)]
    return values


def parse_value(text: str) -> Json:
    """A value as in a TOML file or a spreadsheet, or else the text itself."""
    text = text.strip()
    if text.casefold() in ("true", "false"):
        return text.casefold() == "true"
    if re.fullmatch(_NUMBER, number := text.replace("−", "-")):
        return int(number) if re.fullmatch(r"[-+]?\d+", number) else float(number)
    if text.startswith(("[", "{", '"', "'")) or "_" in text:
        with suppress(ValueError, RecursionError):
            return tomllib.loads(f"value = {text}")["value"]
    return text


def parse_ends(text: str) -> tuple[Json, Json]:
    """The two ends in `LOW:HIGH`."""
    if len(ends := text.split(":")) != 2:
        raise InputError(f"write a range as LOW:HIGH, not {text!r:.60}.")
    return parse_value(ends[0]), parse_value(ends[1])


def _steps(word: str) -> list[Json]:
    """Both ends are included, so the last step may be a shorter one."""
    parts = [part.strip() for part in word.split(":")]
    if len(parts) != 3:
        raise InputError(f"write a range as LOW:HIGH:STEP, not {word!r:.60}.")
    low, high, step = map(Decimal, parts)
    if not step or (high - low) / step < 0:
        raise InputError(f"steps of {parts[2]} never lead from {parts[0]} to {parts[1]}.")
    if (high - low) / step >= MOST_CELLS:
        raise InputError(f"{word} has too many values; the limit is {MOST_CELLS:,}.")
    values = [low + k * step for k in range(int((high - low) / step) + 1)]
    values += [high] * (values[-1] != high)
    whole = all(isinstance(parse_value(part), int) for part in parts)
    return [int(value) if whole else float(value) for value in values]
