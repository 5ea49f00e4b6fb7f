"""A sweep's folder. games.jsonl is the record, and runs.csv can always be made again from it."""

import csv
import io
import json
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from pathlib import Path

import numpy as np
from filelock import FileLock, Timeout
from pydantic import ValidationError

from hueandcry.model import InputError, Json, Terrain, atomic_write

from .records import FORMAT, Definition, Outcome, format_value

DEFINITION, GAMES, ROWS, TERRAIN = "sweep.json", "games.jsonl", "runs.csv", "terrain.geojson"
SAVED = "The games so far are saved; run the same sweep again to go on."

_MUST_MATCH = {
    "version": "another version of hueandcry",
    "rulebook": "another rulebook",
    "axes": "other varied keys",
    "cells": "other varied values",
    "settings": "other settings",
    "terrain": "another map or table",
    "policies": "other policies",
    "agents": "other agents",
    "code": "another version of your own code",
    "seed": "another first seed",
}


def read_definition(folder: Path) -> Definition:
    """The definition of the sweep in `folder`."""
    file = folder / DEFINITION
    if not file.is_file():
        raise InputError(f"{folder} is not a sweep's folder: it has no {DEFINITION}.")
    try:
        stored = json.loads(file.read_bytes())
        if (number := stored["format"]) == FORMAT:
            return Definition.model_validate(stored)
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{file} is damaged, or was not written by a sweep.") from None
    raise InputError(f"{file} is in format {number}, which needs a newer hueandcry.")


def read_outcomes(folder: Path, definition: Definition) -> Iterator[tuple[int, Outcome]]:
    """Each stored game once, with where its line starts. A torn or damaged line is no game."""
    met = np.zeros((len(definition.cells), definition.runs), bool)
    offset, seeds = 0, definition.seeds
    with (folder / GAMES).open("rb") as lines:
        for line in lines:
            start, offset = offset, offset + len(line)
            try:
                outcome = Outcome.model_validate_json(line)
            except ValidationError:
                continue
            cell, run = outcome.cell, outcome.seed - definition.seed
            if 0 <= cell < len(met) and outcome.seed in seeds and not met[cell, run]:
                met[cell, run] = True
                yield start, outcome


def columns_of(rows: Iterable[Iterable[str]]) -> list[str]:
    """Every column that any of the rows has, `error` last."""
    return sorted(dict.fromkeys(chain.from_iterable(rows)), key=lambda name: name == "error")


def _replace(file: Path, pieces: Iterable[bytes]) -> None:
    with atomic_write(file, overwrite=True) as draft, draft.open("wb") as out:
        out.writelines(pieces)


class Journal:
    """Saves games as they arrive, in a new folder or after those that an old one holds."""

    def __init__(self, folder: Path, definition: Definition, terrain: Terrain | None) -> None:
        self.folder, self.definition = folder, definition
        # Where each game's line starts in games.jsonl, counted from 1; 0 for one not yet played.
        self._lines = np.zeros((len(definition.cells), definition.runs), np.int64)
        with self._saving(), ExitStack() as held:
            folder.mkdir(parents=True, exist_ok=True)
            try:
                held.enter_context(FileLock(folder / ".lock", timeout=0))
            except Timeout:
                raise InputError(f"another sweep is writing to {folder} now.") from None
            self._refuse_another_sweep()
            _replace(folder / DEFINITION, [definition.model_dump_json(indent=1).encode()])
            if terrain:
                _replace(folder / TERRAIN, [json.dumps(terrain.to_json()).encode()])
            self._end_last_line()
            for offset, outcome in read_outcomes(folder, definition):
                self._note(outcome, offset)
            self.write_rows()
            self._held = held.pop_all()

    def close(self) -> None:
        """Let another sweep have the folder."""
        self._held.close()

    def has(self, cell: int, seed: int) -> bool:
        """Whether a game is saved."""
        return bool(self._lines[cell, seed - self.definition.seed])

    def count(self, cells: Iterable[int]) -> int:
        """How many games of those cells are saved."""
        return sum(int(np.count_nonzero(self._lines[cell])) for cell in cells)

    def add(self, outcome: Outcome) -> None:
        """Save a game, and add its row to runs.csv."""
        with self._saving():
            line = outcome.model_dump_json(exclude_defaults=True).encode() + b"\n"
            self._note(outcome, _append(self.folder / GAMES, line))
            row = outcome.row(self.definition)
            if row.keys() <= set(self._columns):
                _append(self.folder / ROWS, _csv_line(map(row.get, self._columns)))
            else:
                self.write_rows()

    def write_rows(self) -> None:
        """Make runs.csv afresh, in the order of cells and seeds."""
        with self._saving():
            blank = Outcome(cell=0, seed=0).row(self.definition)
            self._columns = columns_of(chain([blank], self._rows()))
            lines = (_csv_line(map(row.get, self._columns)) for row in self._rows())
            _replace(self.folder / ROWS, chain([_csv_line(self._columns)], lines))

    def _note(self, outcome: Outcome, offset: int) -> None:
        self._lines[outcome.cell, outcome.seed - self.definition.seed] = offset + 1

    def _rows(self) -> Iterator[dict[str, Json]]:
        with (self.folder / GAMES).open("rb") as games:
            for start in filter(None, self._lines.flat):
                games.seek(int(start) - 1)
                yield Outcome.model_validate_json(games.readline()).row(self.definition)

    def _end_last_line(self) -> None:
        with (self.folder / GAMES).open("a+b") as games:
            if size := games.tell():
                games.seek(size - 1)
                if games.read(1) != b"\n":
                    games.write(b"\n")

    def _refuse_another_sweep(self) -> None:
        folder, advice = self.folder, "Nothing was changed; choose another folder."
        if not (folder / DEFINITION).exists():
            for name in (GAMES, ROWS, TERRAIN):
                if (folder / name).exists():
                    raise InputError(f"{folder} has a {name} but no {DEFINITION}. {advice}")
            return
        old, new = read_definition(folder), self.definition
        for field, what in _MUST_MATCH.items():
            was, now = getattr(old, field), getattr(new, field)
            if was != now:
                if isinstance(was, dict):
                    what += f" ({', '.join(k for k in was | now if was.get(k) != now.get(k))})"
                raise InputError(f"{folder} holds a different sweep, with {what}. {advice}")
        if new.runs < old.runs:
            raise InputError(
                f"{folder} holds a sweep of {old.runs} runs a cell; ask for that many or more."
            )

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


def _csv_line(values: Iterable[Json]) -> bytes:
    line = io.StringIO()
    csv.writer(line).writerow(map(_csv_field, values))
    return line.getvalue().encode()


def _csv_field(value: Json) -> str:
    """Text that a spreadsheet would take for a formula gets an apostrophe in front."""
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{value}"
    return "" if value is None else format_value(value)
