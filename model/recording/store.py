"""Checked, read-only access to the rows of a recording."""

import shutil
import sqlite3
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory
from threading import Lock
from typing import Any

from shapely.errors import ShapelyError

from ..basics.errors import InputError
from . import codec

_SIGNS_OF_DAMAGE = (
    *(ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError),
    *(zlib.error, struct.error, ShapelyError),
)
_MOST_CHECKED_WHOLE = 64 * 2**20
WAIT_SECONDS = 30
"""How long a reader and a writer wait for each other."""


def journal_of(path: Path) -> Path:
    """Where SQLite keeps what it needs to undo an unfinished turn."""
    return Path(f"{path.resolve()}-journal")


class Store:
    """A recording's file, or the open connection of the Recorder that is writing it."""

    def __init__(self, source: str | Path | sqlite3.Connection) -> None:
        self._copy: TemporaryDirectory[str] | None = None
        self._lock = Lock()
        self.version = codec.FORMAT
        if isinstance(source, sqlite3.Connection):
            self.name, self._path, self._db = "the recording", None, source
            return
        self.name, self._path = str(source), Path(source)
        if not self._path.is_file():
            raise InputError(f"there is no recording {source}.")
        with self.reading("its tables"):
            self._db = _connect(self._path, "ro")
            try:
                self._check_format(self._path.stat().st_size)
            except BaseException:
                self.close()
                raise

    def close(self) -> None:
        """Release the file. A Recorder's connection stays open."""
        if self._path:
            self._db.close()
        if self._copy:
            self._copy.cleanup()

    @contextmanager
    def reading(self, what: str) -> Iterator[None]:
        """Turn whatever goes wrong while `what` is read into an InputError."""
        try:
            yield
        except (InputError, sqlite3.ProgrammingError):
            raise
        except (sqlite3.Error, *_SIGNS_OF_DAMAGE) as error:
            code = getattr(error, "sqlite_errorname", "")
            if code == "SQLITE_NOTADB":
                raise InputError(f"{self.name} is not a Hue and Cry recording.") from None
            if code.startswith(("SQLITE_BUSY", "SQLITE_CANTOPEN", "SQLITE_IOERR")):
                raise InputError(f"cannot read {self.name}: {error}.") from None
            raise InputError(f"{self.name} is damaged or cut short: cannot read {what}.") from error

    def query(self, sql: str, *values: object) -> list[Any]:
        """Every row of a query, fetched at once so that a writer is never kept waiting."""
        with self._lock:
            try:
                return self._db.execute(sql, values).fetchall()
            except sqlite3.OperationalError as error:
                if getattr(error, "sqlite_errorname", "") != "SQLITE_READONLY_ROLLBACK":
                    raise
            self._undo_in_a_copy()
            return self._db.execute(sql, values).fetchall()

    def rows(self, where: str, *values: object) -> list[Any]:
        """The rows `FROM {where}`, verified and without their checksums."""
        rows = self.query(f"SELECT * FROM {where}", *values)
        if any(codec.checksum(row[:-1]) != row[-1] for row in rows):
            raise ValueError("a checksum is wrong")
        return [row[:-1] for row in rows]

    def row(self, table: str, number: int) -> Any:
        """The values of one row, after its id."""
        ((found, *values),) = self.rows(f"{table} WHERE id = ?", int(number))
        if found != number:
            raise ValueError("a row is out of place")
        return values

    def _check_format(self, size: int) -> None:
        if self.query("PRAGMA application_id") != [(codec.APPLICATION_ID,)]:
            raise InputError(f"{self.name} is not a Hue and Cry recording.")
        ((version,),) = self.query("PRAGMA user_version")
        if version > codec.FORMAT:
            raise InputError(
                f"{self.name} is a recording of format {version}, and this version of Hue and Cry "
                f"reads up to format {codec.FORMAT}. Upgrade to open it."
            )
        # A view or a computed column in place of a table could make a query run for ever.
        schema = {sql for (sql,) in self.query("SELECT sql FROM sqlite_master")}
        self.version = version
        if version < 1 or not schema.issuperset(
            [*codec.SCHEMA, *[codec.ADDED_IN_2] * (version > 1)]
        ):
            raise ValueError("the tables are not a recording's")
        if size % self.query("PRAGMA page_size")[0][0] and not self._copy:
            raise ValueError("the last page is incomplete")
        # A row's checksum cannot show that the row itself has dropped out of its page.
        if size <= _MOST_CHECKED_WHOLE and self.query("PRAGMA quick_check(1)") != [("ok",)]:
            raise ValueError("a page is malformed")

    def _undo_in_a_copy(self) -> None:
        """The writer died while saving a turn. Undoing that writes, so it is done in a copy."""
        assert self._path
        self._copy = TemporaryDirectory(prefix="hueandcry-")
        copy = Path(self._copy.name, "recording.hue")
        try:
            shutil.copyfile(journal_of(self._path), journal_of(copy))
            shutil.copyfile(self._path, copy)
        except OSError as error:
            raise InputError(
                f"{self.name} was interrupted, and the temporary copy that it takes to read it "
                f"cannot be made: {error.strerror}."
            ) from None
        self._db.close()
        self._db = _connect(copy, "rw")


def sqlite_uri(path: PurePath) -> str:
    """SQLite refuses a URI with a host, so a network drive's server becomes part of the path."""
    uri = path.as_uri()
    return uri if uri.startswith("file:///") else uri.replace("file://", "file:////", 1)


def _connect(path: Path, mode: str) -> sqlite3.Connection:
    address = f"{sqlite_uri(path.resolve())}?mode={mode}"
    db = sqlite3.connect(address, timeout=WAIT_SECONDS, uri=True, check_same_thread=False)
    db.executescript("PRAGMA trusted_schema = OFF; PRAGMA cell_size_check = ON")
    return db
