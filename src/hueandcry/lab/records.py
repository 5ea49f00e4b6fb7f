"""What a sweep folder stores. docs/lab.md describes the format, which changes only with FORMAT."""

import json
from collections.abc import Iterator, Mapping, Set
from itertools import zip_longest
from typing import Literal

from pydantic import BaseModel, Field

from hueandcry.model import Json, match_name

FORMAT = 2
"""Format 1 is this one without the fields that have defaults."""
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
    `lacking` lists, for a parameter, the agents or policies in the sweep that do not have it.
    Unless `every_cell` is to be played, it may be a search, which is finished without some.
    """

    scenario: str
    title: str
    sides: list[str]
    rules: list[RuleNote]
    source: list[str] | None
    changes: dict[str, Json]
    lacking: dict[str, list[str]] = {}
    every_cell: bool = False


class Provenance(BaseModel):
    """What it takes to play the sweep again.

    `differences` has the default and the value of whatever is not at its default in any cell, and
    `code` a hash of each of the user's files and classes.
    """

    versions: dict[str, str] = {}
    differences: dict[str, tuple[Json, Json]] = {}
    code: dict[str, str] = {}


Method = Literal["morris", "sobol"]
BEYOND_KEYS = {"morris": 2, "sobol": 3}
"""A sample has one cell for each key, and this many more."""


class Study(BaseModel):
    """A sensitivity analysis. Its cells come in blocks, one for each sample.

    A block is SALib's points for that sample, and then its first point again. The points share
    their seeds, so that a key's effect is not lost in chance. Only the repeated point, and the
    independent one that ends SALib's block for Sobol, have others. No two blocks share a seed.
    """

    method: Method
    ranges: dict[str, tuple[Json, Json]]
    measure: str

    @property
    def block(self) -> int:
        """The cells in a block."""
        return len(self.ranges) + BEYOND_KEYS[self.method]

    def stream(self, cell: int) -> int:
        """Which run of seeds a cell is played with."""
        sample, place = divmod(cell, self.block)
        return 2 * sample + (place > len(self.ranges))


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
    parameters: dict[str, Json] = {}
    series: bool = False
    study: Study | None = None
    provenance: Provenance = Provenance()

    def seeds(self, cell: int = 0) -> range:
        """The seeds that a cell is played with: but for a study, the same in every cell."""
        first = self.seed + (self.study.stream(cell) * self.runs if self.study else 0)
        return range(first, first + self.runs)

    def usual(self, key: str) -> Json:
        """The value of a setting or parameter before anything is varied."""
        return self.parameters[key] if key in self.parameters else value_at(self.settings, key)

    def varied(self, cell: int) -> dict[str, Json]:
        """A cell's value for each varied key."""
        return {axis.key: value for axis, value in zip(self.axes, self.cells[cell], strict=True)}

    def choices(self, cell: int, flag: str) -> dict[str, Json]:
        """What a cell gives to `--set`, `--policy` or `--agent`, fixed and varied together."""
        fixed = {"set": self.about.changes, "policy": self.policies, "agent": self.agents}[flag]
        pairs = zip(self.axes, self.cells[cell], strict=True)
        varied = {axis.name: value for axis, value in pairs if axis.flag == flag}
        chosen = {key: value for key, value in fixed.items() if key not in varied} | varied
        if flag != "set":
            return chosen
        return {key: value for key, value in chosen.items() if not self.lacks(cell, key)}

    def lacks(self, cell: int, key: str) -> bool:
        """Whether `key` is a parameter that the players of a cell do not have."""
        if key not in self.about.lacking:
            return False
        flag, _, owner = key.rpartition(".")[0].partition(".")
        return self.choices(cell, flag).get(owner, BUILT_IN_AGENT) in self.about.lacking[key]


class Outcome(BaseModel):
    """A line of games.jsonl: one game, or its `error`.

    `counts` says how many events each rule made. `places` holds an even sample of where they
    were, on a table that spans `bounds` (left, bottom, right, top). `series` has each charted
    number at turn 0, 1 and so on. `stopped_after` is the time limit, if that ended the game.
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
    series: dict[str, list[int | float | None]] = {}
    error: str | None = None
    stopped_after: float | None = None

    def row(self, definition: Definition) -> dict[str, Json]:
        """The game's row of runs.csv."""
        row = {"seed": self.seed, **definition.varied(self.cell)}
        row |= {"winner": self.winner, "digest": self.digest, "turns_played": self.turns}
        row |= {f"score_{side}": score for side, score in self.scores.items()}
        for name, value in self.metrics.items():
            row[f"metric_{name}" if name in row or name == "error" else name] = value
        return row | {"error": self.error}

    def measure_names(self, definition: Definition) -> list[str]:
        """The outcomes of a game like this one, and the columns of its row that measure it."""
        outcomes = [*(f"{side} wins" for side in definition.about.sides), "draws"]
        return outcomes + list(self.row(definition))[len(definition.axes) + 3 : -1]

    def series_rows(self, definition: Definition) -> Iterator[dict[str, Json]]:
        """The game's rows of series.csv."""
        start = {"seed": self.seed, **definition.varied(self.cell)}
        names = [f"metric_{it}" if it in start or it == "turn" else it for it in self.series]
        turns = range(0 if self.turns is None else self.turns + 1)
        for values in zip_longest(turns, *self.series.values()):
            yield start | dict(zip(("turn", *names), values, strict=True))


def match_measure(typed: str, names: Set[str]) -> None:
    """Refuse a measure that is none of `names`, nor one of them with a word after a colon."""
    if typed not in names:
        match_name(typed.partition(":")[0], sorted(names), "measure")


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
