"""The figures, in the shapes that the page gives them."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from matplotlib.path import Path
from numpy.typing import ArrayLike

from hueandcry.model import Floats, Json

from .playhead import Moment
from .sheet import (
    PALETTE,
    Sheet,
    faded,
    mix,
    one_of,
    oval,
    placed,
    scatter,
    slab,
    star,
    strokes,
    tone_colour,
)

_COLOURS = PALETTE["figures"]
_TOKENS = {
    "disc": oval((0, 0), 1),
    "diamond": star(4, [1.25]),
    "triangle": star(3, [1.35]),
    "square": star(4, [1.22], np.pi / 4),
    "hexagon": star(6, [1.12]),
    "star": star(10, [1.4, 0.68]),
}
_MOST_GLYPHS = 700
_LEAST_TOKEN, _LEAST_DOT = 4.5, 0.9
_Layer = tuple[Path, str | None, str | None, float]


class Look(NamedTuple):
    """How a figure is drawn. `size` is its radius, and `stretch` its half length over that."""

    shape: str
    size: float
    colour: str | None = None
    ring: str | None = None
    row: int = 0
    stretch: float = 0.0


def look_of(legend: Mapping[str, Json], kind: int, side: int, tone: str, size: float) -> Look:
    """The look of a kind of figure on a side (-1 for none), in a state of that tone."""
    entry = legend["kinds"][kind]
    shape = (side == 1 and entry["rival_shape"]) or entry["shape"]
    ring = tone_colour(tone, legend["sides"]) if tone else None
    if side >= 0:
        return Look(shape, size, tone_colour(legend["sides"][side], legend["sides"]), ring)
    return Look(
        "person" if shape == "disc" else shape, size, None if shape == "cow" else ring, ring
    )


def sizes_of(moment: Moment, scale: float) -> Floats:
    """Each figure's radius in the picture. A side's figures stay large enough to find."""
    least = np.where(moment.frame.side >= 0, _LEAST_TOKEN, _LEAST_DOT)
    return np.maximum(moment.frame.radius * scale, least)


def draw_figures(
    sheet: Sheet, moment: Moment, xy: Floats, scale: float, legend: Mapping[str, Json]
) -> None:
    """Every figure that is shown, at its place `xy` in the picture."""
    frame, states, sizes = moment.frame, legend["states"], sizes_of(moment, scale)
    plain = np.array([kind["shape"] == "disc" for kind in legend["kinds"]])
    crowd = moment.shown & (frame.side < 0) & plain[frame.kind]
    if crowd.sum() <= _MOST_GLYPHS:
        crowd &= sizes < _LEAST_TOKEN
    dot = np.asarray(star(10, [1.0]).vertices)
    for code in sorted(set(moment.state[crowd].tolist()), key=lambda c: bool(states[c]["tone"])):
        rows, tone = crowd & (moment.state == code), states[code]["tone"]
        usual = "#dfe4ec" if moment.scene.darkness > 0.5 else _COLOURS["crowd"]
        for path in strokes(xy[rows, None] + dot * sizes[rows, None, None]):
            sheet.add(path, tone_colour(tone, legend["sides"]) if tone else usual)
    solid = np.array([state["solid"] for state in states])[moment.state]
    others = np.flatnonzero(moment.shown & ~crowd).tolist()
    for row in sorted(others, key=lambda row: (solid[row], frame.side[row] >= 0)):
        tone, radius = states[moment.state[row]]["tone"], frame.radius[row]
        look = look_of(legend, frame.kind[row], frame.side[row], tone, sizes[row])
        if look.colour and frame.side[row] >= 0 and radius * scale < _LEAST_TOKEN / 2:
            sheet.add(oval(xy[row], 11), faded(look.colour, 0.22))
        look = look._replace(row=row, stretch=frame.half_length[row] / radius if radius else 0.0)
        sheet.opacity = 1.0 if solid[row] else 0.6
        draw_glyph(sheet, xy[row], moment.heading[row], look)
    sheet.opacity = 1.0


def draw_glyph(sheet: Sheet, at: ArrayLike, heading: float, look: Look) -> None:
    """One figure. A side's token stays upright; people, cars and cows face their way."""
    if look.ring:
        ring = oval(at, look.size * (1.3 + look.stretch) + 2)
        sheet.add(ring, faded(look.ring, 0.25), look.ring, 1.6)
    for path, fill, edge, width in _layers(look):
        turn = 0.0 if look.shape in _TOKENS else heading
        sheet.add(placed(path, at, look.size, turn), fill, edge, width)


@lru_cache(4096)
def _layers(look: Look) -> tuple[_Layer, ...]:
    """A glyph round the origin, facing right, for a base of radius 1."""
    return tuple(
        {"person": _person, "car": _car, "cow": _cow, "mob": _mob}.get(look.shape, _token)(look)
    )


def _token(look: Look) -> Iterator[_Layer]:
    path = _TOKENS.get(look.shape, _TOKENS["disc"])
    yield path, None, "#141a2655", 0.14 * look.size + 4
    yield path, None, "#ffffff", 0.14 * look.size + 1.8
    yield path, look.colour or PALETTE["tones"]["neutral"], None, 0


def _person(look: Look) -> Iterator[_Layer]:
    yield oval((0, 0), 1), "#ffffff80", "#232a3540", 0.8
    yield (
        oval((-0.05, 0), 0.5, 0.88),
        look.colour or one_of(_COLOURS["coats"], look.row, 1),
        None,
        0,
    )
    yield oval((0, 0), 0.46), "#00000030", None, 0
    yield oval((0.12, 0), 0.38), one_of(_COLOURS["heads"], look.row, 2), None, 0


def _car(look: Look) -> Iterator[_Layer]:
    body, length = look.colour or one_of(_COLOURS["cars"], look.row, 1), 2 + 2 * look.stretch
    if look.size < 2:
        yield slab(0, 0, length, 1.9, 0.3), look.colour or "#fbfbf8", None, 0
        return
    yield slab(0, 0, length, 1.9, 0.55), body, "#141a2660", 1.2
    yield slab(-0.06 * length, 0, 0.6 * length, 1.56, 0.45), "#26303e", None, 0
    yield slab(-0.085 * length, 0, 0.35 * length, 1.4, 0.2), mix(body, "#ffffff", 0.12), None, 0
    for side in (-0.58, 0.58):
        yield slab(length / 2 - 0.18, side, 0.16, 0.36, 0.08), "#fff6cf", None, 0
        yield slab(0.08 - length / 2, side, 0.12, 0.36, 0.05), "#a5392f", None, 0


def _cow(look: Look) -> Iterator[_Layer]:
    hides = _COLOURS["hides"]
    hide, parts = (
        one_of(hides, look.row, 1),
        (slab(-0.2, 0, 1.55, 0.92, 0.42), oval((0.72, 0), 0.36, 0.25)),
    )
    if look.colour:
        yield oval((0, 0), 1.15), faded(look.colour, 0.44), None, 0
    yield from ((part, None, "#2a1d14b0", 2.0) for part in parts)
    yield from ((part, hide, None, 0.0) for part in parts)
    for spot in (2, 3):
        patch = oval((0.45 * spot - 1.4, 0.4 * scatter(look.row, spot) - 0.2), 0.22, 0.18)
        yield patch, hides[2] if hide == hides[0] else hides[0], None, 0
    yield placed(Path.arc(91, 269), (1.05, 0), 0.44), None, "#fffaf0", 0.1 * look.size


def _mob(look: Look) -> Iterator[_Layer]:
    colour = look.colour or PALETTE["tones"]["neutral"]
    yield oval((0, 0), 1), "#ffffffa0", None, 0
    yield oval((0, 0), 1), faded(colour, 0.22), colour, 1.5
    for member in range(7):
        angle, out = member * np.pi / 3 + 0.5 * scatter(look.row, member), 0.6 if member else 0
        x, y = out * np.cos(angle), out * np.sin(angle)
        yield oval((x, y), 0.16, 0.27), colour, None, 0
        yield oval((x + 0.04, y), 0.125), one_of(_COLOURS["heads"], look.row, member), None, 0
