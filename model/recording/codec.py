"""The recording format: its tables, and how frames, scenes and events are stored in them."""

import json
import struct
import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import numpy as np

from ..basics.arrays import Json, plain
from ..game.events import Event
from ..game.frames import Frame
from ..game.scenes import Line, Mark, Panel, Scene

if TYPE_CHECKING:  # reading a recording needs no Mesa
    from ..game.rulebook import Rulebook

FORMAT = 2
APPLICATION_ID = int.from_bytes(b"HUE!")

_TABLES = {
    "header": "key TEXT PRIMARY KEY, value TEXT",
    "terrains": "id INTEGER PRIMARY KEY, body BLOB",
    "casts": "id INTEGER PRIMARY KEY, figures INTEGER, body BLOB",
    "scenes": "id INTEGER PRIMARY KEY, body BLOB",
    "frames": "id INTEGER PRIMARY KEY, time REAL, turn INTEGER, events INTEGER, terrain INTEGER, "
    "cast_id INTEGER, scenes INTEGER, moves TEXT, poses BLOB, xy BLOB",
    "events": "id INTEGER PRIMARY KEY, body TEXT",
    "answers": "id INTEGER PRIMARY KEY, turn INTEGER, time REAL, side TEXT, kind TEXT, rule TEXT, "
    "actor INTEGER, by_policy INTEGER, body TEXT",
    "changes": "id INTEGER PRIMARY KEY, body TEXT",
    "turns": "turn INTEGER PRIMARY KEY, time REAL, last_frame INTEGER, digest TEXT, gauges TEXT",
}
SCHEMA = (
    *(f"CREATE TABLE {name} ({columns}, crc INTEGER)" for name, columns in _TABLES.items()),
    "CREATE INDEX frames_by_time ON frames (time, turn)",
    "CREATE INDEX answers_by_turn ON answers (turn)",
)
"""That of format 1."""
ADDED_IN_2 = "CREATE TABLE variables (id INTEGER PRIMARY KEY, choices TEXT, body BLOB, crc INTEGER)"

_CAST = (("kind", "i1"), ("side", "i1"), ("radius", "<f8"), ("half_length", "<f8"))
_POSE = (("state", "i1"), ("heading", "i1"))
_HEADING_STEP = np.pi / 128
_MOST_EXACT = 1000
"""Up to this many figures keep exact positions; a larger crowd's are stored in 32 bits."""


def checksum(row: Iterable[Any]) -> int:
    """The CRC-32 of a row's values: text as UTF-8, numbers as doubles, NULL as nothing."""
    crc = 0
    for value in row:
        if isinstance(value, str):
            crc = zlib.crc32(value.encode(), crc)
        elif value is not None:
            crc = zlib.crc32(value if isinstance(value, bytes) else struct.pack("<d", value), crc)
    return crc


def to_text(data: Json) -> str:
    """Compact JSON."""
    return json.dumps(data, default=plain, separators=(",", ":"))


def squeeze(data: Json) -> bytes:
    """Compressed JSON."""
    text = to_text(data).encode()
    body = zlib.compress(text, 1)
    return body if len(text) <= _most_unpacked(body) else zlib.compress(text, 0)


def unsqueeze(body: bytes) -> Json:
    """The inverse of `squeeze`."""
    return json.loads(_inflate(body, _most_unpacked(body)))


def _most_unpacked(body: bytes) -> int:
    """A small file must not be able to ask for a great deal of memory."""
    return max(16 * 2**20, 50 * len(body))


def _inflate(body: bytes, most: int) -> bytes:
    stream = zlib.decompressobj()
    raw = stream.decompress(body, most + 1)
    if len(raw) > most or not stream.eof:
        raise ValueError("compressed data of the wrong size")
    return raw


def legend_of(rules: "type[Rulebook[Any]]") -> dict[str, Json]:
    """All that it takes to draw and explain a run without its rulebook."""
    return {
        "title": rules.title,
        "sides": list(rules.sides),
        "kinds": [
            {k: v for k, v in vars(kind).items() if k not in ("agent", "accepts")}
            for kind in rules.kinds
        ],
        "states": [asdict(state) for state in rules.states],
        "rules": [asdict(rule) for rule in rules.rules],
        "units": dict(rules.units),
    }


def cast_of(frame: Frame) -> bytes:
    """The columns that seldom change, not yet compressed."""
    return b"".join(getattr(frame, name).astype(dtype).tobytes() for name, dtype in _CAST)


def unpack_cast(count: int, body: bytes) -> dict[str, Any]:
    """The columns of a compressed cast, by field of Frame."""
    return _columns(_CAST, count, body)


def pack_poses(frame: Frame) -> tuple[bytes, bytes]:
    """A frame's states and headings, compressed, and its positions."""
    heading = np.rint(frame.heading / _HEADING_STEP).astype(np.int64).astype("i1")
    if len(frame.xy) <= _MOST_EXACT:
        xy = frame.xy.astype("<f8")
    else:
        xy = (frame.xy - frame.terrain.bounds[:2]).astype("<f4")
    return zlib.compress(frame.state.tobytes() + heading.tobytes(), 1), xy.tobytes()


def unpack_poses(count: int, poses: bytes, xy: bytes, origin: Json) -> dict[str, Any]:
    """The inverse of `pack_poses`, by field of Frame."""
    fields = _columns(_POSE, count, poses)
    fields["heading"] = fields["heading"] * _HEADING_STEP
    if len(xy) == 16 * count:
        return fields | {"xy": np.frombuffer(xy, "<f8").reshape(count, 2)}
    return fields | {"xy": np.frombuffer(xy, "<f4").reshape(count, 2) + np.array(origin)}


def variables_of(frame: Frame) -> tuple[str, bytes]:
    """A frame's choices as JSON, and its variables' columns, not yet compressed."""
    return to_text(frame.choices), b"".join(
        it.astype("<f8").tobytes() for it in frame.variables.values()
    )


def unpack_variables(names: Iterable[str], count: int, choices: str, body: bytes) -> dict[str, Any]:
    """The inverse of `variables_of`, by field of Frame."""
    columns, words = (
        _columns(tuple((name, "<f8") for name in names), count, body),
        json.loads(choices),
    )
    for name, options in words.items():
        if not np.isin(columns[name][~np.isnan(columns[name])], range(len(options))).all():
            raise ValueError("a choice is not listed")
    return {"variables": columns, "choices": words}


def _columns(layout: tuple[tuple[str, str], ...], count: int, body: bytes) -> dict[str, Any]:
    raw = _inflate(body, count * sum(np.dtype(dtype).itemsize for _, dtype in layout))
    fields, offset = {}, 0
    for name, dtype in layout:
        fields[name] = np.frombuffer(raw, dtype, count, offset)
        offset += fields[name].nbytes
    return fields


def _mark_from(data: Mapping[str, Json]) -> Mark:
    at, to = (tuple(v) if isinstance(v := data[key], list) else v for key in ("at", "to"))
    return Mark(**{**data, "at": at, "to": to, "points": tuple(map(tuple, data["points"]))})


def scene_to_json(scene: Scene) -> dict[str, Json]:
    """A scene as plain data."""
    visible, beliefs = scene.visible, scene.beliefs
    return vars(scene) | {
        "marks": [mark._asdict() for mark in scene.marks],
        "panels": [[p.title, [line._asdict() for line in p.lines]] for p in scene.panels],
        "details": {int(row): details for row, details in scene.details.items()},
        "visible": None if visible is None else b64encode(visible.tobytes()).decode(),
        "beliefs": None if beliefs is None else b64encode(beliefs.astype("<f2").tobytes()).decode(),
        "guises": {int(row): guise for row, guise in scene.guises.items()},
        "heat": None if scene.heat is None else np.round(scene.heat, 2),
        "crowds": scene.crowds,
        "old_terrain": scene.old_terrain,
    }


def scene_from_json(data: Mapping[str, Json]) -> Scene:
    """The inverse of `scene_to_json`."""
    visible, beliefs = data["visible"], data["beliefs"]
    return Scene(
        data["phase"],
        [_mark_from(mark) for mark in data["marks"]],
        [Panel(title, [Line(**line) for line in lines]) for title, lines in data["panels"]],
        data["gauges"],
        {int(row): details for row, details in data["details"].items()},
        data["darkness"],
        None if visible is None else np.frombuffer(b64decode(visible), np.bool_),
        None if beliefs is None else np.frombuffer(b64decode(beliefs), "<f2").astype(float),
        {
            int(row): (int(kind), int(state))
            for row, (kind, state) in data.get("guises", {}).items()
        },
        None if data.get("heat") is None else np.array(data["heat"], float).reshape(-1, 4),
        [(str(name), int(first), int(stop)) for name, first, stop in data.get("crowds", ())],
        bool(data.get("old_terrain")),
    )


def event_to_json(event: Event) -> dict[str, Json]:
    """An event as plain data."""
    return event._asdict() | {"marks": [mark._asdict() for mark in event.marks]}


def event_from_json(data: Mapping[str, Json]) -> Event:
    """The inverse of `event_to_json`."""
    tuples = {k: tuple(data[k]) for k in ("dice", "seen_by", "at") if data[k] is not None}
    fields: Json = {**data, **tuples, "marks": [_mark_from(mark) for mark in data["marks"]]}
    return Event(**fields)
