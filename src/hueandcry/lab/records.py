"""What a sweep folder stores. docs/lab.md describes the format, which changes only with FORMAT."""

import json
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from typing import Literal

from pydantic import BaseModel, Field

from hueandcry.model import Json

FORMAT = 1
BUILT_IN_AGENT = "default"
MOMENTS_KEY = "moments"
"""The key in `counts` and `places` for the turning points of a game, whatever their rule."""


class Axis(BaseModel):
    """A varied key, and the flag and name by which `hueandcry run` sets the same thing."""

    key: str
    flag: Literal["set", "policy", "agent"]
    name: str


class RuleNote(BaseModel):
    """A rule as its rulebook states it."""

    id: str
    origin: str
    statement: str


class About(BaseModel):
    """What a report needs to know, so that it can be written without the rulebook.

    `source` is the arguments that name the scenario and its map, and `changes` the settings that
    were changed for every cell. There is no source where no command can name what was played.
    """

    scenario: str
    title: str
    sides: list[str]
    rules: list[RuleNote]
    source: list[str] | None
    changes: dict[str, Json]


class Definition(BaseModel):
    """sweep.json: which games a sweep is made of. A cell lists one value for each axis."""

    format: int = FORMAT
    version: str
    rulebook: str
    settings: dict[str, Json]
    terrain: str
    policies: dict[str, str]
    agents: dict[str, str]
    code: str
    axes: list[Axis]
    cells: list[list[Json]]
    seed: int
    runs: int = Field(ge=1)
    about: About

    @property
    def seeds(self) -> range:
        """The seeds that every cell is played with."""
        return range(self.seed, self.seed + self.runs)

    def varied(self, cell: int) -> dict[str, Json]:
        """A cell's value for each varied key."""
        return {axis.key: value for axis, value in zip(self.axes, self.cells[cell], strict=True)}

    def choices(self, cell: int, flag: str) -> dict[str, Json]:
        """What a cell gives to `--set`, `--policy` or `--agent`, fixed and varied together."""
        fixed = {"set": self.about.changes, "policy": self.policies, "agent": self.agents}[flag]
        pairs = zip(self.axes, self.cells[cell], strict=True)
        varied = {axis.name: value for axis, value in pairs if axis.flag == flag}
        return {key: value for key, value in fixed.items() if key not in varied} | varied


class Outcome(BaseModel):
    """A line of games.jsonl: one game, or its `error`.

    `counts` says how many events each rule made. `places` holds an even sample of where they
    were, on a table that spans `bounds` (left, bottom, right, top).
    """

    cell: int
    seed: int
    winner: str | None = None
    digest: str | None = None
    turns: int | None = None
    scores: dict[str, int | float | None] = {}
    metrics: dict[str, Json] = {}
    counts: dict[str, int] = {}
    bounds: tuple[float, float, float, float] | None = None
    places: dict[str, list[tuple[float, float]]] = {}
    error: str | None = None

    def row(self, definition: Definition) -> dict[str, Json]:
        """The game's row of runs.csv."""
        row = {"seed": self.seed, **definition.varied(self.cell)}
        row |= {"winner": self.winner, "digest": self.digest, "turns_played": self.turns}
        row |= {f"score_{side}": score for side, score in self.scores.items()}
        for name, value in self.metrics.items():
            row[f"metric_{name}" if name in row or name == "error" else name] = value
        return row | {"error": self.error}


def format_value(value: Json) -> str:
    """A value as `--set` takes it."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def format_cell(values: Mapping[str, Json]) -> str:
    """Keys and their values, as the name of a cell."""
    return ", ".join(f"{key}={format_value(value)}" for key, value in values.items())


def value_at(settings: Json, key: str) -> Json:
    """The value of a dotted key in nested tables and lists."""
    for part in key.split("."):
        settings = settings[int(part) if isinstance(settings, list) else part]
    return settings


def parse_values(text: str) -> list[Json]:
    """The values in `A,B,C`, each read as in a TOML file or else as a word."""
    with suppress(ValueError, RecursionError):
        return list(tomllib.loads(f"values = [{text}]")["values"])
    words = [word.strip() for word in text.split(",") if word.strip()]
    return words if len(words) == 1 else [value for word in words for value in parse_values(word)]
