"""The recording format: its tables, and how frames, scenes and events are stored in them."""

import json
import zlib
from base64 import b64decode, b64encode
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np

from ..arrays import Json, plain
from ..events import Event
from ..frames import Frame
from ..rulebook import Rulebook
from ..scenes import Line, Mark, Panel, Scene

FORMAT = 1
APPLICATION_ID = int.from_bytes(b"HUE!")

SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT};
CREATE TABLE header (key TEXT PRIMARY KEY, value TEXT);
CREATE TABLE terrains (id INTEGER PRIMARY KEY, body BLOB);
CREATE TABLE scenes (id INTEGER PRIMARY KEY, body BLOB);
CREATE TABLE frames (
    id INTEGER PRIMARY KEY, time REAL, turn INTEGER, events INTEGER, terrain INTEGER,
    scenes INTEGER, figures INTEGER, moves TEXT, columns BLOB, xy BLOB
);
CREATE INDEX frames_by_time ON frames (time, turn);
CREATE TABLE events (id INTEGER PRIMARY KEY, body TEXT);
CREATE TABLE answers (
    id INTEGER PRIMARY KEY, turn INTEGER, time REAL, side TEXT, kind TEXT, rule TEXT,
    actor INTEGER, by_policy INTEGER, body TEXT
);
CREATE TABLE changes (id INTEGER PRIMARY KEY, body TEXT);
CREATE TABLE turns (
    turn INTEGER PRIMARY KEY, time REAL, last_frame INTEGER, digest TEXT, gauges TEXT
);
"""

_COLUMNS = (
    *(("kind", "i1"), ("state", "i1"), ("side", "i1")),
    *(("heading", "i1"), ("radius", "<f4"), ("half_length", "<f4")),
)
_HEADING_STEP = np.pi / 128
_MOST_EXACT = 1000
"""Up to this many figures keep exact positions; a larger crowd's are stored in 32 bits."""


def to_text(data: Json) -> str:
    """Compact JSON."""
    return json.dumps(data, default=plain, separators=(",", ":"))


def squeeze(data: Json) -> bytes:
    """Compressed JSON."""
    return zlib.compress(to_text(data).encode(), 1)


def unsqueeze(body: bytes) -> Json:
    """The inverse of `squeeze`."""
    return json.loads(zlib.decompress(body))


def legend_of(rules: type[Rulebook[Any]]) -> dict[str, Json]:
    """All that it takes to draw and explain a run without its rulebook."""
    return {
        "title": rules.title,
        "sides": list(rules.sides),
        "kinds": [{k: v for k, v in vars(kind).items() if k != "agent"} for kind in rules.kinds],
        "states": [asdict(state) for state in rules.states],
        "rules": [asdict(rule) for rule in rules.rules],
    }


def pack_figures(frame: Frame) -> tuple[bytes, bytes]:
    """A frame's other columns, compressed, and its positions."""
    values = vars(frame) | {"heading": np.rint(frame.heading / _HEADING_STEP).astype(np.int64)}
    columns = b"".join(values[name].astype(dtype).tobytes() for name, dtype in _COLUMNS)
    if len(frame.xy) <= _MOST_EXACT:
        xy = frame.xy.astype("<f8").tobytes()
    else:
        xy = (frame.xy - frame.terrain.bounds[:2]).astype("<f4").tobytes()
    return zlib.compress(columns, 1), xy


def unpack_figures(count: int, columns: bytes, xy: bytes, origin: Json) -> dict[str, Any]:
    """The inverse of `pack_figures`, by field of Frame."""
    fields: dict[str, Any] = {}
    raw, offset = zlib.decompress(columns), 0
    for name, dtype in _COLUMNS:
        fields[name] = np.frombuffer(raw, dtype, count, offset)
        offset += fields[name].nbytes
    fields["heading"] = fields["heading"] * _HEADING_STEP
    if len(xy) == 16 * count:
        return fields | {"xy": np.frombuffer(xy, "<f8").reshape(count, 2)}
    return fields | {"xy": np.frombuffer(xy, "<f4").reshape(count, 2) + np.array(origin)}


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
    )


def event_to_json(event: Event) -> dict[str, Json]:
    """An event as plain data."""
    return event._asdict() | {"marks": [mark._asdict() for mark in event.marks]}


def event_from_json(data: Mapping[str, Json]) -> Event:
    """The inverse of `event_to_json`."""
    tuples = {k: tuple(data[k]) for k in ("dice", "seen_by", "at") if data[k] is not None}
    fields: Json = {**data, **tuples, "marks": [_mark_from(mark) for mark in data["marks"]]}
    return Event(**fields)
