"""A sweep's folder. games.jsonl is the record, and the tables can always be made again from it."""

import csv
import io
import json
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import chain
from pathlib import Path

import numpy as np
from filelock import FileLock, Timeout
from pydantic import ValidationError

from hueandcry.model import InputError, Json, Terrain, atomic_write

from .records import FORMAT, Definition, Outcome, format_value

DEFINITION, GAMES, ROWS, TERRAIN = "sweep.json", "games.jsonl", "runs.csv", "terrain.geojson"
SERIES, INDICES = "series.csv", "sensitivity.csv"
SAVED = "The games so far are saved; run the same sweep again to go on."

Row = dict[str, Json]

_ADVICE = "Nothing was changed; choose another folder."
_MUST_MATCH = {
    "version": "another version of hueandcry",
    "rulebook": "another rulebook",
    "axes": "other varied keys",
    "study": "another method or other ranges",
    "cells": "other varied values",
    "settings": "other settings",
    "terrain": "another map or table",
    "policies": "other policies",
    "agents": "other agents",
    "code": "another version of your own code",
    "parameters": "other parameters",
    "seed": "another first seed",
    "series": "another choice of --series",
}


def read_definition(folder: Path) -> Definition:
    """The definition of the sweep in `folder`."""
    file = folder / DEFINITION
    if not file.is_file():
        raise InputError(f"{folder} is not a sweep's folder: it has no {DEFINITION}.")
    try:
        stored = json.loads(file.read_bytes())
        if (number := stored["format"]) in range(1, FORMAT + 1):
            return Definition.model_validate(stored)
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{file} is damaged, or was not written by a sweep.") from None
    raise InputError(f"{file} is in format {number}, which needs a newer hueandcry.")


def read_outcomes(folder: Path, definition: Definition) -> Iterator[tuple[int, Outcome]]:
    """Each stored game once, with where its line starts. A torn or damaged line is no game."""
    met = np.zeros((len(definition.cells), definition.runs), bool)
    offset = 0
    with (folder / GAMES).open("rb") as lines:
        for line in lines:
            start, offset = offset, offset + len(line)
            try:
                outcome = Outcome.model_validate_json(line)
            except ValidationError:
                continue
            cell, seeds = outcome.cell, definition.seeds(outcome.cell)
            run = outcome.seed - seeds.start
            if 0 <= cell < len(met) and outcome.seed in seeds and not met[cell, run]:
                met[cell, run] = True
                yield start, outcome


def read_at(folder: Path, offsets: Iterable[int]) -> Iterator[Outcome]:
    """The games whose lines start there."""
    with (folder / GAMES).open("rb") as games:
        for offset in offsets:
            games.seek(offset)
            yield Outcome.model_validate_json(games.readline())


def columns_of(rows: Iterable[Iterable[str]]) -> list[str]:
    """Every column that any of the rows has, `error` last."""
    return sorted(dict.fromkeys(chain.from_iterable(rows)), key=lambda name: name == "error")


def _replace(file: Path, pieces: Iterable[bytes]) -> None:
    with atomic_write(file, overwrite=True) as draft, draft.open("wb") as out:
        out.writelines(pieces)


def write_csv(file: Path, rows: Iterable[Iterable[Json]]) -> None:
    """Write or replace a table whose first row is its header."""
    _replace(file, (csv_lines([row]) for row in rows))


class _Table:
    """A CSV file that grows with each game. `rows_of` gives a game's rows."""

    def __init__(
        self, file: Path, first: Sequence[str], rows_of: Callable[[Outcome], Iterable[Row]]
    ) -> None:
        self._file, self._first, self._rows_of = file, first, rows_of
        self._columns: list[str] = []

    def add(self, outcome: Outcome) -> bool:
        """Append a game's rows, unless they need a new column."""
        rows = list(self._rows_of(outcome))
        if fits := all(row.keys() <= set(self._columns) for row in rows[:1]):
            _append(self._file, self._lines(rows))
        return fits

    def write(self, outcomes: Callable[[], Iterable[Outcome]]) -> None:
        """Make the file afresh."""
        first_rows = (next(iter(self._rows_of(outcome)), ()) for outcome in outcomes())
        self._columns = columns_of(chain([self._first], first_rows))
        lines = (self._lines(self._rows_of(outcome)) for outcome in outcomes())
        _replace(self._file, chain([csv_lines([self._columns])], lines))

    @contextmanager
    def unless_locked(self) -> Iterator[None]:
        """Excel locks a file that it shows. The sweep goes on, and makes it again at its end."""
        try:
            yield
        except (PermissionError, InputError) as error:
            if not isinstance(error.__context__ or error, PermissionError):
                raise
            warnings.warn(
                f"{self._file} is locked and falls behind. If it still is when the sweep ends, "
                "close it and run the sweep again; no game is lost.",
                stacklevel=1,
            )

    def _lines(self, rows: Iterable[Row]) -> bytes:
        return csv_lines(map(row.get, self._columns) for row in rows)


class Journal:
    """Saves games as they arrive, in a new folder or after those that an old one holds.

    Games that a shorter time limit than `time_limit` had stopped are forgotten, to be played again.
    """

    def __init__(
        self, folder: Path, definition: Definition, terrain: Terrain | None, time_limit: float
    ) -> None:
        self.folder, self.definition = folder, definition
        # Where each game's line starts in games.jsonl, counted from 1; 0 for one not yet played.
        self._lines = np.zeros((len(definition.cells), definition.runs), np.int64)
        blank = list(Outcome(cell=0, seed=0).row(definition))
        self._tables = [_Table(folder / ROWS, blank, lambda game: [game.row(definition)])]
        if definition.series:
            first = ["seed", *definition.varied(0), "turn"]
            self._tables += [_Table(folder / SERIES, first, lambda it: it.series_rows(definition))]
        with self._saving(), ExitStack() as held:
            folder.mkdir(parents=True, exist_ok=True)
            try:
                held.enter_context(FileLock(folder / ".lock", timeout=0))
            except Timeout:
                raise InputError(f"another sweep is writing to {folder} now.") from None
            self._take_over()
            _replace(folder / DEFINITION, [definition.model_dump_json(indent=1).encode()])
            if terrain:
                _replace(folder / TERRAIN, [json.dumps(terrain.to_json()).encode()])
            self._end_last_line()
            for offset, outcome in read_outcomes(folder, definition):
                if outcome.stopped_after and outcome.stopped_after < (time_limit or np.inf):
                    self._blank_out(offset)
                else:
                    self._note(outcome, offset)
            self.write_tables()
            self._held = held.pop_all()

    def close(self) -> None:
        """Let another sweep have the folder."""
        self._held.close()

    def has(self, cell: int, run: int) -> bool:
        """Whether the game with a cell's first, second or later seed is saved."""
        return bool(self._lines[cell, run])

    def count(self, cells: Iterable[int]) -> int:
        """How many games of those cells are saved."""
        return sum(int(np.count_nonzero(self._lines[cell])) for cell in cells)

    def add(self, outcome: Outcome) -> None:
        """Save a game, and add its rows to the tables."""
        with self._saving():
            line = outcome.model_dump_json(exclude_defaults=True).encode() + b"\n"
            self._note(outcome, _append(self.folder / GAMES, line))
            for table in self._tables:
                with table.unless_locked():
                    if not table.add(outcome):
                        table.write(self._in_order)

    def write_tables(self) -> None:
        """Make runs.csv and series.csv afresh, in the order of cells and seeds."""
        with self._saving():
            for table in self._tables:
                with table.unless_locked():
                    table.write(self._in_order)

    def _note(self, outcome: Outcome, offset: int) -> None:
        run = outcome.seed - self.definition.seeds(outcome.cell).start
        self._lines[outcome.cell, run] = offset + 1

    def _in_order(self) -> Iterator[Outcome]:
        return read_at(self.folder, (int(start) - 1 for start in self._lines.flat if start))

    def _blank_out(self, offset: int) -> None:
        with (self.folder / GAMES).open("r+b") as games:
            games.seek(offset)
            length = len(games.readline()) - 1
            games.seek(offset)
            games.write(b" " * length)

    def _end_last_line(self) -> None:
        with (self.folder / GAMES).open("a+b") as games:
            if size := games.tell():
                games.seek(size - 1)
                if games.read(1) != b"\n":
                    games.write(b"\n")

    def _take_over(self) -> None:
        """Refuse a folder that holds anything else, and keep the versions that played in it."""
        folder, new = self.folder, self.definition
        if not (folder / DEFINITION).exists():
            ours = [GAMES, ROWS, TERRAIN, *[SERIES] * new.series, *[INDICES] * bool(new.study)]
            for name in ours:
                if (folder / name).exists():
                    raise InputError(f"{folder} has a {name} but no {DEFINITION}. {_ADVICE}")
            return
        old = read_definition(folder)
        _refuse_another_sweep(folder, old, new)
        for name, now in new.provenance.versions.items():
            earlier = old.provenance.versions.get(name, now).split(", ")
            new.provenance.versions[name] = ", ".join(dict.fromkeys([*earlier, now]))

    @contextmanager
    def _saving(self) -> Iterator[None]:
        try:
            yield
        except (OSError, InputError) as error:
            message = str(error)
            if isinstance(error, OSError):
                message = f"cannot write to {self.folder}: {error.strerror}."
            if self._lines.any() and not message.endswith(SAVED):
                message += f" {SAVED}"
            raise InputError(message) from None


def _refuse_another_sweep(folder: Path, old: Definition, new: Definition) -> None:
    if old.study and new.study:  # a study may take more samples, or another measure
        if len(new.cells) < len(old.cells) and old.study.block == new.study.block:
            samples = len(old.cells) // old.study.block
            raise InputError(f"{folder} holds {samples} samples; ask for that many or more.")
        if new.runs != old.runs:
            raise InputError(f"{folder} holds a study of {old.runs} runs a cell. {_ADVICE}")
        study = new.study.model_copy(update={"measure": old.study.measure})
        new = new.model_copy(update={"study": study, "cells": new.cells[: len(old.cells)]})
    for field, what in _MUST_MATCH.items():
        was, now = getattr(old, field), getattr(new, field)
        if was != now:
            if field == "code":
                was, now = old.provenance.code, new.provenance.code
            if isinstance(was, dict) and was != now:
                what += f" ({', '.join(k for k in was | now if was.get(k) != now.get(k))})"
            raise InputError(f"{folder} holds a different sweep, with {what}. {_ADVICE}")
    if new.runs < old.runs:
        raise InputError(
            f"{folder} holds a sweep of {old.runs} runs a cell; ask for that many or more."
        )


def _append(file: Path, line: bytes) -> int:
    """Add a whole line or nothing, and return where it starts."""
    with file.open("ab", buffering=0) as out:
        start = out.tell()
        try:
            while line:
                line = line[out.write(line) :]
        except OSError:
            out.truncate(start)
            raise
    return start


def csv_lines(rows: Iterable[Iterable[Json]]) -> bytes:
    """Rows as UTF-8. Text that a spreadsheet would take for a formula gets an apostrophe."""
    lines = io.StringIO()
    csv.writer(lines).writerows(map(_csv_field, row) for row in rows)
    return lines.getvalue().encode()


def _csv_field(value: Json) -> object:
    if value is None or type(value) in (int, float):
        return value if value == value else None
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{value}"
    return format_value(value)
