"""Reads TOML and JSON within the limits, and collects what is wrong with them by key."""

import json
import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from hueandcry.model import MOST_NESTING, MOST_VERTICES, InputError, Problem

MOST_KEYS = 1000
MOST_LISTED = 100
_TOO_DEEP = f"is nested deeper than the limit of {MOST_NESTING} levels."
_TOO_MANY = f"holds more than the limit of {MOST_VERTICES:,} vertices and other values."
# tomllib takes time and memory in the square of a dotted key's length.
_LONG_KEY = re.compile(
    rf"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){{{MOST_NESTING}}}"""
)


class Problems(list[Problem]):
    """Everything that is wrong with a scenario."""

    @contextmanager
    def under(self, key: str = "") -> Iterator[None]:
        """List an InputError, under `key` unless it names that key already, and carry on."""
        try:
            yield
        except InputError as error:
            self += [
                it if not key or key in it.keys else Problem.at(key, it) for it in error.problems
            ]

    def listed(self) -> list[Problem]:
        """As many as anyone would read."""
        if len(self) <= MOST_LISTED:
            return self
        return [*self[:MOST_LISTED], Problem(f"... and {len(self) - MOST_LISTED:,} more.")]

    def refuse(self) -> None:
        """Raise them as one InputError, if there are any."""
        if self:
            raise InputError.listing(self.listed())


def read_text(path: Path, most: int) -> str:
    """The text of a file of at most `most` bytes."""
    try:
        with path.open("rb") as file:
            _check_size(path.stat().st_size, str(path), most)
            return as_text(file.read(most + 1), str(path), most)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}.") from None


def as_text(content: str | bytes, name: str, most: int) -> str:
    """`content` as text without a byte-order mark."""
    _check_size(len(content), name, most)
    try:
        return (content.encode() if isinstance(content, str) else content).decode("utf-8-sig")
    except UnicodeError:
        raise InputError(f"{name} is not UTF-8 text. Save it with the encoding UTF-8.") from None


def _check_size(size: int, name: str, most: int) -> None:
    if size > most:
        raise InputError(f"{name} is larger than the limit of {most >> 20} MB.")


def parse_toml(text: str, name: str) -> dict[str, Any]:
    """The tables of a TOML file."""
    if text.count(",") + text.count("=") > MOST_VERTICES:
        raise InputError(f"{name} {_TOO_MANY}")
    try:
        if _LONG_KEY.search(text):
            raise RecursionError
        data = tomllib.loads(text)
    except RecursionError:
        raise InputError(f"{name} {_TOO_DEEP}") from None
    except ValueError as error:
        raise InputError(
            f"{name} is not valid TOML: {error!s:.200}{_line_of(error, text)}"
        ) from None
    level: list[Any] = [data]
    for _ in range(MOST_NESTING):
        if any(isinstance(inner, dict) and len(inner) > MOST_KEYS for inner in level):
            raise InputError(f"{name} has a table of more than {MOST_KEYS:,} keys.")
        values = [v for it in level for v in (it.values() if isinstance(it, dict) else it)]
        if any(isinstance(value, int) and value.bit_length() > 256 for value in values):
            raise InputError(f"{name} has a number that is far too large.")
        level = [value for value in values if isinstance(value, dict | list)]
    if level:
        raise InputError(f"{name} {_TOO_DEEP}")
    return data


def _line_of(error: ValueError, text: str) -> str:
    """The line that tomllib complains of, with the usual cure."""
    if not (found := re.search(r"at line (\d+)", str(error))):
        return "."
    line = text.split("\n", int(found[1]))[int(found[1]) - 1].strip()
    cure = ""
    if "\\" in line:
        cure = " Write a path with / in place of \\."
    elif re.search(r"=\s*[^\W\d]|[“”]", line):
        cure = ' Text goes in "straight quotes"; true and false are in lower case.'
    return f", in {line[:80]!r}.{cure}"


def parse_json(text: str, name: str) -> Any:
    """The value in a JSON file."""
    if text.count("[") + text.count("{") > MOST_VERTICES or text.count(",") > 4 * MOST_VERTICES:
        raise InputError(f"{name} {_TOO_MANY}")
    try:
        return json.loads(text)
    except RecursionError:
        raise InputError(f"{name} {_TOO_DEEP}") from None
    except ValueError as error:
        raise InputError(f"{name} is not valid GeoJSON: {error!s:.200}.") from None


def fold_key(key: str) -> str:
    """A key as a setting spells it, however it was typed."""
    return re.sub("[- ]", "_", key.strip().casefold())


def split_keys(table: Mapping[str, Any], *keys: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """The entries of `table` that are among `keys` in any letter case, and the rest."""
    found: dict[str, Any] = {}
    rest: dict[str, Any] = {}
    for typed, value in table.items():
        if (key := typed.strip().casefold()) in found:
            raise InputError(f"{key!r} is given twice, in different spellings.")
        if key in keys:
            found[key] = value
        else:
            rest[typed] = value
    return found, rest


def named_file(name: object, folder: Path | None) -> Path:
    """The file that a scenario in `folder` names. One with no folder may name none."""
    if not isinstance(name, str) or not name.strip() or "\0" in name:
        raise InputError(f"must be the name of a file, in quotes, not {name!r:.60}.")
    if folder is None:
        raise InputError(
            f"an uploaded scenario cannot name another file ({name!r:.60}). "
            "`hueandcry new FILE COPY.toml` writes a copy that holds its own terrain."
        )
    path = folder / name.strip().replace("\\", "/")
    try:
        if path.is_file():
            return path
    except OSError:
        pass
    raise InputError(f"there is no file {path!s:.200}. The path starts at the scenario's folder.")
