"""What a rulebook asks of a side, and what the side answers."""

import json
from collections.abc import Generator, Mapping, Sequence
from itertools import repeat
from math import isfinite
from types import MappingProxyType
from typing import NamedTuple, TypeVar

import numpy as np
from shapely import Geometry

from ..basics.arrays import Floats, Ints, Json, Point, as_points, as_rows, plain
from ..basics.errors import IllegalAnswer

_WORDS = (str, int, float, type(None))
_MAPPINGS = (dict, Mapping)  # the first is far quicker to tell
_WHOLE = (int, np.integer)
_encode = json.JSONEncoder(default=plain).encode


class Moves(NamedTuple):
    """Where each of several figures is to head: ids, and an (n, 2) array of goals."""

    rows: Ints
    goals: Floats


class Answer(NamedTuple):
    """A side's reply. `action` says what; the rulebook's page says which other fields it needs.

    `value` is plain JSON data. `reason` is shown to the user and has no effect on the game;
    `reasons` gives one for single figures.
    """

    action: str
    actor: int | None = None
    target: int | None = None
    point: Point | None = None
    value: Json = None
    moves: Moves | None = None
    reason: str = ""
    reasons: Mapping[int, str] | None = None

    def to_json(self) -> dict[str, Json]:
        """The fields that are set, ready for `json.dumps(..., default=plain)`."""
        return {key: value for key, value in self._asdict().items() if value is not None}

    @classmethod
    def from_json(cls, data: Mapping[str, Json]) -> "Answer":
        """The inverse of `to_json`."""
        fields = dict(data)
        if point := fields.get("point"):
            fields["point"] = tuple(point)
        if moves := fields.get("moves"):
            fields["moves"] = Moves(as_rows(moves[0]), as_points(moves[1]))
        if reasons := fields.get("reasons"):
            fields["reasons"] = {int(row): why for row, why in reasons.items()}
        return cls(**fields)


class Pick(NamedTuple):
    """Something that an option names, and that a person points at to choose it.

    It is some `figures`, or a `place`: a point, a line or an area. With neither, or with figures
    that the side cannot see, it is a card, with `note` on its face. `radius` is drawn round a
    figure or a point.
    """

    name: str
    figures: Sequence[int] = ()
    place: Point | Geometry | None = None
    radius: float = 0.0
    note: str = ""


class Option(NamedTuple):
    """A legal answer, labelled for a person. `odds` is its chance of success, where it has one.

    With `reach`, the answer's point is only an example: a person may put any other in its place,
    up to that far from the acting figure (infinite for anywhere).

    A person picks it by its answer's actor, target and fixed point, and by the piece of terrain
    that its value names. `picks` adds whatever else it names, or stands in for one of those.
    """

    answer: Answer
    label: str
    odds: float | None = None
    reach: float | None = None
    picks: Sequence[Pick] = ()


class Batch(NamedTuple):
    """Leave to answer `action` with Moves: at most `most` of `rows`, each going up to `reach`.

    Where the figures differ, `reaches` tells a person how far each of `rows` goes.
    """

    action: str
    rows: Ints
    most: int
    reach: float
    reaches: Floats | None = None


class Decision(NamedTuple):
    """A question to one side. It holds nothing that the side may not know.

    `offers` lists every legal answer when there are few; otherwise `View.options` works them out.
    One with a `default` is optional: that answer stands unless the side's policy lists the kind in
    `optional_decisions`, or the side is in `Game.ask_everything`. Give one to every kind that is
    added to a released rulebook.
    """

    side: str
    kind: str
    rule: str
    prompt: str
    actor: int | None = None
    limits: Mapping[str, Json] = MappingProxyType({})
    offers: Sequence[Option] = ()
    batch: Batch | None = None
    default: Answer | None = None


T = TypeVar("T")
Play = Generator[Decision, Answer, T]
"""A stretch of the rules that may stop to ask: it yields decisions and is sent the answers."""


def well_formed(answer: object, decision: Decision, figures: int) -> Answer:
    """`answer` with its ids, point and moves checked and in their proper types."""
    if not isinstance(answer, Answer):
        raise IllegalAnswer(decision.rule, f"expected an Answer, not {type(answer).__name__}")
    if fault := _unrecordable(answer):
        raise IllegalAnswer(decision.rule, fault)
    for row in (answer.actor, answer.target):
        if row is not None and not (isinstance(row, _WHOLE) and 0 <= row < figures):
            raise IllegalAnswer(decision.rule, f"there is no figure {row!r}")
    reasons = answer.reasons  # JSON takes no NumPy number for a key
    reasons = {int(row): why for row, why in reasons.items()} if reasons else reasons
    if answer.point is None and answer.moves is None and not reasons:
        return answer
    point = moves = None
    try:
        if answer.point is not None:
            x, y = answer.point
            point = (float(x), float(y))
        if answer.moves is not None:
            moves = Moves(as_rows(answer.moves[0]), as_points(answer.moves[1]))
    except (TypeError, ValueError, IndexError):
        raise IllegalAnswer(decision.rule, "a point is two numbers, x and y") from None
    if point is not None and not (isfinite(point[0]) and isfinite(point[1])):
        raise IllegalAnswer(decision.rule, "a point must be finite")
    if moves is not None:
        _check_moves(moves, decision)
    return Answer(*answer[:3], point, answer.value, moves, answer.reason, reasons)


def _unrecordable(answer: Answer) -> str | None:
    """What is wrong with the fields that a recording stores as they are."""
    if not isinstance(answer.action, str):
        return f"the `action` must be text, not {answer.action!r:.60}"
    if not isinstance(answer.reason, _WORDS):
        return f"the `reason` must be text, not {answer.reason!r:.60}"
    if (reasons := answer.reasons) is not None and not (
        isinstance(reasons, _MAPPINGS)
        and all(map(isinstance, reasons, repeat(_WHOLE)))
        and all(map(isinstance, reasons.values(), repeat(_WORDS)))
    ):
        return f"`reasons` must map ids to text, not {reasons!r:.60}"
    value = answer.value
    is_flat = type(value) is tuple and all(map(isinstance, value, repeat(_WORDS)))
    if not (is_flat or isinstance(value, _WORDS)):
        try:
            _encode(value)
        except (TypeError, ValueError):
            return f"the `value` must be plain data, not {value!r:.60}"
    return None


def _check_moves(moves: Moves, decision: Decision) -> None:
    batch, rows = decision.batch, set(moves.rows.tolist())
    if batch is None:
        raise IllegalAnswer(decision.rule, "this decision does not move a batch of figures")
    if (
        len(moves.goals) != len(moves.rows)
        or np.count_nonzero(np.isfinite(moves.goals)) < moves.goals.size
    ):
        raise IllegalAnswer(decision.rule, "each moved figure needs one finite goal")
    if len(rows) < len(moves.rows):
        raise IllegalAnswer(decision.rule, "a figure may be moved only once")
    if len(rows) > batch.most:
        raise IllegalAnswer(decision.rule, f"at most {batch.most} figures may be moved")
    if barred := rows.difference(batch.rows.tolist()):
        raise IllegalAnswer(decision.rule, f"figure {min(barred)} cannot be moved now")
