"""A sweep's games as a table, and the measures that can be taken of them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import isfinite
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from hueandcry.model import Floats, InputError, match_name

from .folders import TERRAIN, columns_of, read_at, read_definition, read_outcomes
from .intervals import Difference, Estimate, by_seed, difference, mean
from .records import Outcome, format_cell, format_value

MOST_WORDS = 8
"""A metric that is a word becomes one share for each word, if it has no more than these."""

_NUMBERS = ("integer", "floating", "mixed-integer-float")
_EVENT_TIME = re.compile(r"(?!mean_).+_(time|turn)")


@dataclass(frozen=True)
class Measure:
    """A number for every game, by cell and seed; NaN where there is none. A `share` is 0 or 1.

    `note` is what a reader of its means must know.
    """

    name: str
    values: Floats
    share: bool
    note: str = ""

    def estimate(self, cells: Sequence[int]) -> Estimate:
        """The mean over those cells."""
        return mean(by_seed(self.values[list(cells)]), self.share)

    def difference(self, cells: Sequence[int], others: Sequence[int]) -> Difference:
        """Those cells less the matching `others`, seed by seed."""
        return difference(by_seed(self.values[list(cells)] - self.values[list(others)]), self.share)

    def show(self, value: float) -> str:
        """A mean, for reading."""
        return f"{value:.0%}" if self.share and isfinite(value) else format_number(value)

    def show_gap(self, value: float) -> str:
        """A difference, for reading; between shares it is in percentage points."""
        text = format_number(value)
        if self.share and isfinite(value):
            text = f"{100 * value:z.1f}".replace("-", "−")
        return f"+{text}" if 0 < value < np.inf else text

    def show_estimate(self, estimate: Estimate) -> str:
        """A mean with its interval."""
        return "{} ({} to {})".format(*map(self.show, estimate[:3]))

    def show_difference(self, gap: Difference) -> str:
        """A difference with its interval."""
        return "{} ({} to {})".format(*map(self.show_gap, gap[:3]))


class EventTimes(NamedTuple):
    """When an event came, by cell and seed; infinite if never. `end` is the longest game's."""

    times: Floats
    end: float
    unit: str


@dataclass(frozen=True)
class Finding:
    """The answer to a question in plain `text`, and the `table` that it rests on."""

    text: str
    table: pd.DataFrame


def format_number(value: float) -> str:
    """Two or three significant digits."""
    if not isfinite(value):
        return "?"
    form = ",.0f" if abs(value) >= 100 else "z.3g" if abs(value) >= 1 else "z.2g"
    return f"{value:{form}}".replace("-", "−")


class SweepTally:
    """Who won in each cell, and what went wrong, counted without holding the games in memory."""

    def __init__(self, folder: Path) -> None:
        self.definition = definition = read_definition(folder)
        self.winners: dict[int, Counter[str | None]] = defaultdict(Counter)
        failed, first = 0, None
        for _, game in read_outcomes(folder, definition):
            if game.error is None:
                self.winners[game.cell][game.winner] += 1
            else:
                failed += 1
                first = min(filter(None, (first, (game.cell, game.seed, game.error))))
        self.played = sum(winners.total() for winners in self.winners.values())
        self.trouble = ""
        if first:
            cell, seed, error = first
            which = format_cell(definition.varied(cell) | {"seed": seed})
            self.trouble = (
                f"{failed:,} of {failed + self.played:,} games failed; see the column `error`. "
                f"The first, {which}: {error}"
            )


class Results:
    """The games saved in a sweep's folder, finished or not.

    `frame` has the rows of runs.csv. `cells` lists the cells that have any game, and `cell_of`
    gives each row's. `run_of` counts a row's seed from its cell's first.
    """

    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder).expanduser()
        self.terrain_file = self.folder / TERRAIN
        self.definition = definition = read_definition(self.folder)
        rows, self._offsets = {}, np.full((len(definition.cells), definition.runs), -1)
        self._reported: dict[str, set[int]] = defaultdict(set)
        for offset, game in read_outcomes(self.folder, definition):
            where = game.cell, game.seed - definition.seeds(game.cell).start
            rows[where], self._offsets[where] = game.row(definition), offset
            for name in filter(_EVENT_TIME.fullmatch, game.metrics):
                self._reported[name].add(game.cell)
        games = sorted(rows)
        ordered = [rows[game] for game in games]
        blank = Outcome(cell=0, seed=0).row(definition)
        self.frame = pd.DataFrame(ordered, columns=columns_of([blank, *ordered]))
        self.cell_of = np.array([cell for cell, _ in games], np.int64)
        self.cells: list[int] = np.unique(self.cell_of).tolist()
        self.run_of = np.array([run for _, run in games], np.int64)
        self._played = self.frame["error"].isna().to_numpy()
        self.trouble = SweepTally(self.folder).trouble

    def outcomes(self) -> Iterator[Outcome]:
        """Each stored game in full, read afresh."""
        return (outcome for _, outcome in read_outcomes(self.folder, self.definition))

    def by_seed(self, cells: Sequence[int]) -> Iterator[Iterator[Outcome]]:
        """For each seed in turn, the stored games of those cells."""
        for offsets in self._offsets[list(cells)].T:
            yield read_at(self.folder, offsets[offsets >= 0].tolist())

    def finding(self, text: str, table: pd.DataFrame) -> Finding:
        """An answer drawn from these games, which owns up to any that failed."""
        return Finding(f"{text} {self.trouble}".strip(), table)

    def require_games(self) -> None:
        """Refuse to draw conclusions from nothing."""
        if not self._played.any():
            raise InputError(self.trouble or f"{self.folder} holds no finished game yet.")

    @cached_property
    def events(self) -> dict[str, EventTimes]:
        """The metrics named `*_time` or `*_turn`, which are empty if their event never came."""
        found = {}
        for name, cells in self._reported.items():
            name = f"metric_{name}" if f"metric_{name}" in self.frame else name
            if _kind_of(self.frame[name]) not in (*_NUMBERS, "empty"):
                continue
            column, in_turns = self.frame[name].astype(float), name.endswith("_turn")
            clock = self.frame.get("turns_played" if in_turns else "seconds", column)
            end = np.nan_to_num(pd.concat([pd.to_numeric(clock, "coerce"), column]).max())
            column = column.fillna(np.inf)
            if not self.definition.study:  # a cell whose classes never report it has no such event
                column = column.where(np.isin(self.cell_of, list(cells)))
            times = self.measure_of(name, column, False).values
            found[name] = EventTimes(times, float(end), "turn" if in_turns else "seconds")
        return {name: found[name] for name in self.frame if name in found}

    @cached_property
    def measures(self) -> dict[str, Measure]:
        """Each side's wins, draws if there are any, the game's length, scores and metrics."""
        frame, sides = self.frame, self.definition.about.sides
        found = [self.measure_of(f"{side} wins", frame["winner"] == side, True) for side in sides]
        if sides and frame["winner"][self._played].isna().any():
            found.append(self.measure_of("draws", frame["winner"].isna(), True))
        names = list(frame.columns[frame.columns.get_loc("turns_played") : -1])
        for name in names if sides else [*names[1:], names[0]]:
            column, kind = frame[name], _kind_of(frame[name])
            if name in self.events:
                found += _event_measures(name, self.events[name])
            elif kind in ("boolean", *_NUMBERS):
                found.append(self.measure_of(name, column, kind == "boolean"))
            elif kind == "string" and column.nunique() <= MOST_WORDS:
                words = sorted(column.dropna().unique())
                found += [
                    self.measure_of(f"{name}: {word}", column == word, True) for word in words
                ]
        return {measure.name: measure for measure in found if np.isfinite(measure.values).any()}

    def measure(self, name: str | None = None) -> Measure:
        """The measure of that name, by default the first."""
        self.require_games()
        chosen = match_name(name, self.measures, "measure") if name else next(iter(self.measures))
        return self.measures[chosen]

    def differing(self, column: str, cell: int, other: int) -> float:
        """The share of seeds on which two cells differ in a column."""
        codes = pd.Series(pd.factorize(self.frame[column])[0])
        values = self.measure_of(column, codes, False).values
        return mean(np.sign(np.abs(values[cell] - values[other])), True).value

    @cached_property
    def is_grid(self) -> bool:
        """Whether the cells are every combination of the varied values."""
        if self.definition.study:
            return False
        sizes = [len(self.levels(axis)) for axis in range(len(self.definition.axes))]
        return bool(np.prod(sizes, dtype=float) == len(self.cells))

    @cached_property
    def is_one_at_a_time(self) -> bool:
        """Whether the first cell changes nothing and each other one value, as in `readings`."""
        definition, (first, *later) = self.definition, self.definition.cells
        usual = [it.flag == "set" and definition.usual(it.name) for it in definition.axes]
        changes = (sum(a != b for a, b in zip(first, cell, strict=True)) for cell in later)
        return not self.is_grid and first == usual and all(count == 1 for count in changes)

    def levels(self, axis: int) -> dict[str, list[int]]:
        """The played cells that have each value of an axis, in matching order on a grid."""
        values = {cell: [*map(format_value, self.definition.cells[cell])] for cell in self.cells}
        levels: dict[str, list[int]] = {}
        for cell in self.cells:
            levels.setdefault(values[cell][axis], []).append(cell)
        return {value: sorted(cells, key=values.__getitem__) for value, cells in levels.items()}

    def label(self, cell: int) -> str:
        """A cell in words: its values, or the one in which it differs from the first cell."""
        varied, first = self.definition.varied(cell), self.definition.varied(0)
        if self.is_one_at_a_time:
            varied = {key: value for key, value in varied.items() if value != first[key]}
        return format_cell(varied) or "as it stands"

    def measure_of(self, name: str, column: pd.Series, share: bool) -> Measure:
        """A number for each row of `frame` as a measure. Failed games are left out."""
        values = np.full((len(self.definition.cells), self.definition.runs), np.nan)
        numbers = column.astype(float).to_numpy()
        values[self.cell_of, self.run_of] = np.where(self._played, numbers, np.nan)
        return Measure(name, values, share)


def _kind_of(column: pd.Series) -> str:
    return str(pd.api.types.infer_dtype(column.dropna())) if column.notna().any() else "empty"


def _event_measures(name: str, event: EventTimes) -> list[Measure]:
    """A time's restricted mean, and the share of games that had the event.

    A mean over only the games that had it would favour a cell in which the slow ones fail.
    """
    times, end, unit = event
    mean_time = Measure(name, np.minimum(times, end), False)
    if not np.isinf(times).any():
        return [mean_time]
    when = f"turn {end:g}" if unit == "turn" else f"{end:g} s"
    note = f"Where its event never came, {name} counts as {when}, the end of the longest game."
    came = np.where(np.isnan(times), np.nan, np.isfinite(times))
    return [replace(mean_time, note=note), Measure(f"{name}: came", came, True)]
