"""Sets a file's faulty settings aside, so that the problems behind them can be found too."""

import re
from collections.abc import Mapping
from typing import Any

from hueandcry.model import InputError, Problem, Settings

from .documents import MOST_LISTED, Problems, fold_key

_PROVISO = " (With the keys above left out.)"

_Path = tuple[str | int, ...]


class PartialValidation:
    """The settings `given` in a file, less each key or list entry that an error has named.

    Each problem of an error joins `problems`, unless it only follows from something that was set
    aside, as when a table lacks that key.
    """

    def __init__(self, kind: type[Settings], given: Mapping[str, Any], problems: Problems) -> None:
        self._kind, self._given, self._problems = kind, given, problems
        self._aside: set[_Path] = set()
        self._listed: set[Problem] = set()

    def settings(self) -> Any:
        """The settings that are left, or None if they cannot do without a faulty one."""
        while True:
            try:
                return self._kind.parse(self._left(self._given, ()))
            except InputError as error:
                if not self.set_aside(error):
                    return None

    def set_aside(self, error: InputError) -> bool:
        """List what is wrong with the settings that were left. Says whether to try again."""
        more = set[_Path]()
        if len(error.problems) > MOST_LISTED and not self._aside:
            self._problems += error.problems
            return False
        touched = {path[:end] for path in self._aside for end in range(1, len(path) + 1)}
        for why, named in error.problems:
            paths = dict(map(self._as_given, named))
            problem = Problem(why, tuple(paths))
            if not touched.intersection(paths.values()) and problem not in self._listed:
                self._listed.add(problem)
                self._problems.append(problem._replace(why=why + _PROVISO * bool(self._aside)))
            more.update(path[:-1] if path in self._aside else path for path in paths.values())
        more -= {(), *self._aside}
        self._aside |= more
        return bool(more) and len(self._listed) <= MOST_LISTED

    def _as_given(self, key: str) -> tuple[str, _Path]:
        """A key with the file's own list positions, and the path to as much of it as is given."""
        parts, inside = key.split("."), self._given
        path: _Path = ()
        for depth, part in enumerate(parts):
            step: Any = None
            if isinstance(inside, Mapping):
                step = next((typed for typed in inside if fold_key(typed) == fold_key(part)), None)
            elif isinstance(inside, list) and re.fullmatch("[0-9]+", part):
                step = int(part)
                for gone in sorted(it[-1] for it in self._aside if it[:-1] == path):
                    step += gone <= step
                parts[depth], step = str(step), step if step < len(inside) else None
            if step is None:
                break
            path, inside = (*path, step), inside[step]
        return ".".join(parts), path

    def _left(self, value: Any, path: _Path) -> Any:
        below = [it[len(path) :] for it in self._aside if it[: len(path)] == path]
        if not below:
            return value
        reached, gone = {it[0] for it in below}, {it[0] for it in below if len(it) == 1}
        kept = {
            step: self._left(inner, (*path, step)) if step in reached else inner
            for step, inner in (enumerate(value) if isinstance(value, list) else value.items())
            if step not in gone
        }
        return list(kept.values()) if isinstance(value, list) else kept
