"""Reads a design: a table with a column for each key and a row for each cell."""

import csv
import io
import re
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from hueandcry.model import MOST_CELLS, MOST_DESIGN_BYTES, InputError
from hueandcry.scenarios import read_text

from .values import parse_value

_DECIMAL_COMMA = re.compile(r"[-+−]?\d*,\d+([eE][-+]?\d+)?")
_THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")
_TOO_MANY = f"has too many rows; the limit is {MOST_CELLS:,} cells."


class Design(NamedTuple):
    """`cells` has None for an empty field. `places` says where each cell is, for messages."""

    keys: list[str]
    cells: list[list[Any]]
    places: list[str]


def read_design(design: object, full_key: Callable[[str], str]) -> Design:
    """The design in a DataFrame or a CSV file. `full_key` checks a key and spells it properly."""
    if isinstance(design, str | Path):
        return _read_file(Path(design).expanduser(), full_key)
    if not isinstance(design, pd.DataFrame):
        raise InputError(
            f"give a DataFrame or the name of a CSV file, not {design!r:.60}.", key="design"
        )
    if len(design) > MOST_CELLS:
        raise InputError(f"the design {_TOO_MANY}")
    frame = design.dropna(how="all")
    if frame.empty:
        raise InputError("the design has no cells: give it a column a key and a row a cell.")
    cells = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
    keys = [full_key(str(key)) for key in frame.columns]
    return Design(keys, cells, [f"the design's row {label}" for label in frame.index])


def _read_file(path: Path, full_key: Callable[[str], str]) -> Design:
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
        raise InputError(f"{path} is a workbook. Save its sheet as CSV, in UTF-8.")
    rows, delimiter = _rows(read_text(path, MOST_DESIGN_BYTES), path)
    if len(rows) < 2:
        raise InputError(f"{path} has no cells: write a line of keys, then a line for each cell.")
    (head, header), *body = rows.items()
    keys: dict[int, str] = {}
    for column, typed in enumerate(header):
        try:
            keys |= {column: full_key(typed)} if typed else {}
        except InputError as error:
            raise InputError(f"{head}: {error} The first line must list the keys.") from None
    for place, fields in body:
        if len(fields) <= max(keys):
            missing = next(key for column, key in keys.items() if column >= len(fields))
            raise InputError(f"{place}: there is no value for {missing}.")
        if stray := [it for column, it in enumerate(fields) if it and column not in keys]:
            advice = " Write decimals with a point." * (delimiter == "," and stray[0].isdigit())
            if not header[0]:
                advice = " If it numbers the rows, leave it out (in pandas, index=False)."
            raise InputError(f"{place}: {stray[0]!r:.40} is in a column that has no key.{advice}")
    marks = _decimal_marks([field for _, fields in body for field in fields])
    marks = marks or ({"."} if delimiter == "," else set())
    cells = [[_value(fields[k], marks, place) for k in keys] for place, fields in body]
    return Design(list(keys.values()), cells, [place for place, _ in body])


def _rows(text: str, path: Path) -> tuple[dict[str, list[str]], str]:
    """The fields of each line that has any, by its place, and what they are separated by."""
    if "\0" in text:
        raise InputError(f"{path} has zero bytes, as UTF-16 does. Save it as UTF-8.")
    # Excel may begin with a line `sep=;`. No key holds a separator, so the header shows which.
    text = re.sub(r"\Asep=.", "", text, flags=re.IGNORECASE)
    header = re.search(r"^[ \t,;|\"]*[^\s,;|\"#].*", text.replace("\r", "\n"), re.MULTILINE)
    delimiter = max(",;\t|", key=(header[0] if header else "").count)
    if header and delimiter not in header[0]:  # one column
        delimiter = ";"
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    lines = ((reader.line_num, [field.strip() for field in fields]) for fields in reader)
    filled = (line for line in lines if any(line[1]) and not line[1][0].startswith("# "))
    try:
        rows = {f"{path}, line {n}": fields for n, fields in islice(filled, MOST_CELLS + 2)}
    except csv.Error as error:
        raise InputError(f"{path}, line {reader.line_num}: {error}.") from None
    if len(rows) > MOST_CELLS + 1:
        raise InputError(f"{path} {_TOO_MANY}")
    return rows, delimiter


def _decimal_marks(fields: list[str]) -> set[str]:
    """The marks that the file is seen to use, in numbers where they cannot separate thousands."""
    plain = [it for it in fields if not _THOUSANDS.fullmatch(it)]
    numbers = [it for it in plain if _DECIMAL_COMMA.fullmatch(it.replace(".", ","))]
    return {mark for mark in ".," if any(mark in number for number in numbers)}


def _value(field: str, decimal_marks: set[str], place: str) -> Any:
    if _THOUSANDS.fullmatch(field) and field[-4] not in decimal_marks:
        whole, decimal = field.replace(field[-4], ""), f"{field.replace(',', '.')}0"
        raise InputError(f"{place}: {field} could mean two numbers. Write {whole} or {decimal}.")
    if _DECIMAL_COMMA.fullmatch(field):
        field = field.replace(",", ".")
    return parse_value(field) if field else None
