"""Tracks, events and terrain as files for other programs."""

import csv
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
import shapely
from shapely.geometry import mapping

from hueandcry.model import Feature, Terrain

from .playhead import Playhead

_TRACKS = {"frame": "int64", "time": "float64", "turn": "int64", "id": "int64", "kind": "string"}
_TRACKS |= {"x": "float64", "y": "float64", "state": "string"}
_TYPES = {"flag": "bool", "number": "float64", "choice": "string"}
_EVENT_FIELDS = ("turn", "time", "rule", "actor", "target", "dice", "text", "data")
_ROWS_AT_ONCE = 200_000
_RESAMPLED_RATE = 10.0
"""Frames a second for PedPy, where the recording's own frames are not evenly spaced."""


def write_csv(playhead: Playhead, out: Path) -> None:
    """A row for each figure present in each frame."""
    with out.open("w", encoding="utf-8", newline="") as heading:
        csv.writer(heading, lineterminator="\n").writerow(map(_as_text, _schema(playhead).names))
    with out.open("ab") as file:
        for table in _tracks(playhead, _as_text):
            for quoting in ("none", "needed"):  # the first refuses a word that needs quotes
                with suppress(pa.ArrowInvalid), pa.BufferOutputStream() as rows:
                    style = pa.csv.WriteOptions(include_header=False, quoting_style=quoting)
                    pa.csv.write_csv(table, rows, style)
                    file.write(rows.getvalue())
                    break


def write_parquet(playhead: Playhead, out: Path) -> None:
    """The same rows as in the CSV, with the unit and the terrain's credit as metadata."""
    terrain = playhead.frame(0).terrain
    schema = _schema(playhead).with_metadata({"unit": terrain.unit, "credit": terrain.credit})
    with out.open("wb") as file, pa.parquet.ParquetWriter(file, schema) as writer:
        for table in _tracks(playhead, str):
            writer.write_table(table)


def write_pedpy(playhead: Playhead, out: Path) -> None:
    """Everyone on foot, in metres at one frame rate."""
    terrain, rate = playhead.frame(0).terrain, _RESAMPLED_RATE
    gaps = np.diff(np.unique(playhead.recording.times()))
    if playhead.header["motion"] == "flowing" and len(gaps):
        rate = float(f"{1 / np.median(gaps):.4g}")

    def frames() -> Iterator[dict[str, Any]]:
        before, last_seen = np.empty(0, np.int64), np.empty((0, 2))
        for number in range(int(playhead.end * rate + 1e-3) + 1):
            moment = playhead.at(number / rate)
            rows = np.flatnonzero(moment.shown & (moment.frame.half_length == 0))
            # PedPy misses a crossing in a track's last step, so who leaves stays one frame more.
            gone = np.setdiff1d(before, rows, assume_unique=True)
            ids, xy = np.append(rows, gone), np.vstack([moment.xy[rows], last_seen[gone]])
            x, y = (xy * terrain.metres).round(4).T
            yield {"id": ids, "frame": np.full(len(ids), number), "x": x, "y": y, "z": 0 * ids}
            before, last_seen = rows, moment.xy

    # PedPy takes the first frame rate that it finds in the comments, and the last unit.
    comments = (
        f"framerate: {rate:g} fps",
        " ".join(terrain.credit.split()),
        "id frame x/m y/m z/m",
    )
    with out.open("wb") as file:
        file.write("".join(f"# {line}\n" for line in comments if line).encode())
        for columns in _batched(frames()):
            style = pa.csv.WriteOptions(include_header=False, delimiter="\t")
            pa.csv.write_csv(pa.table(columns), file, style)


def write_events(playhead: Playhead, out: Path) -> None:
    """One JSON object a line. A number that is not finite becomes null."""
    with out.open("w", encoding="utf-8", newline="\n") as file:
        for event in playhead.events():
            line = json.dumps({field: getattr(event, field) for field in _EVENT_FIELDS})
            file.write(json.dumps(json.loads(line, parse_constant=lambda _: None)) + "\n")


def write_geojson(terrain: Terrain, out: Path) -> None:
    """The outline and the features, in the tracks' coordinates. A scenario file can name it."""
    features = [
        {
            "type": "Feature",
            "properties": {key: getattr(it, key) for key in ("kind", "name", "solid", "opaque")},
            "geometry": mapping(shapely.orient_polygons(it.shape)),
        }
        for it in (Feature("outline", terrain.outline), *terrain.features)
    ]
    members = {"type": "FeatureCollection", "unit": terrain.unit, "credit": terrain.credit}
    out.write_text(json.dumps(members | {"features": features}) + "\n", "utf-8")


def _schema(playhead: Playhead) -> Any:
    """The columns of the tracks, with a further one for each of the agents' variables."""
    return pa.schema(_TRACKS | {v["name"]: _TYPES[v["type"]] for v in playhead.legend["variables"]})


def _as_text(name: str) -> str:
    """`name` such that a spreadsheet does not take it for a formula."""
    return f"'{name}" if name.lstrip().startswith(tuple("=+-@")) else name


def _tracks(playhead: Playhead, spelt: Callable[[str], str]) -> Iterator[Any]:
    words = {key: [it["name"] for it in playhead.legend[f"{key}s"]] for key in ("kind", "state")}
    schema = _schema(playhead)
    decimals = 4 if playhead.header["motion"] == "flowing" else 9

    def frames() -> Iterator[dict[str, Any]]:
        for index in range(playhead.count):
            moment = playhead.still(index)
            rows, frame = np.flatnonzero(moment.shown), moment.frame
            x, y = frame.xy[rows].round(decimals).T
            when = (np.full(len(rows), value) for value in (index, frame.time, frame.turn))
            values = (*when, rows, frame.kind[rows], x, y, frame.state[rows])
            words.update({name: list(choices) for name, choices in frame.choices.items()})
            variables = {name: column[rows] for name, column in frame.variables.items()}
            yield dict(zip(_TRACKS, values, strict=True)) | variables

    for columns in _batched(frames()):
        arrays = {name: pa.array(column, from_pandas=True) for name, column in columns.items()}
        for name, listed in words.items():
            names = pa.array(list(map(spelt, listed)), "string")
            arrays[name] = names.take(arrays[name].cast("int64"))
        yield pa.table(arrays).cast(schema)


def _batched(frames: Iterable[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """The columns of consecutive frames, joined into batches of bounded size."""
    held: list[dict[str, Any]] = []
    rows = 0
    for columns in frames:
        if rows >= _ROWS_AT_ONCE or len(held) >= 5000:
            yield _joined(held)
            held, rows = [], 0
        held.append(columns)
        rows += len(columns["id"])
    yield _joined(held)


def _joined(frames: Sequence[dict[str, Any]]) -> dict[str, Any]:
    return {key: np.concatenate([columns[key] for columns in frames]) for key in frames[0]}
