"""The figures, in the shapes that drawing/shapes.toml gives them."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from hueandcry.model import Bools, Floats, Json

from ..drawing import CONSTANTS, PALETTE, SHAPES
from .colouring import Colouring
from .painter import layers
from .playhead import Moment
from .sheet import Layer, Sheet, star, strokes, tone_colour

_TOKENS, _DYED = CONSTANTS["tokens"], CONSTANTS["dyed"]


class Look(NamedTuple):
    """The values that a figure's drawing is given. `name` is the drawing's or the token's."""

    name: str
    size: float
    colour: str | None = None
    ring: str | None = None
    second: bool = False
    row: int = 0
    stretch: float = 0.0
    far: bool = False
    tint: str | None = None


def look_of(legend: Mapping[str, Json], kind: int, side: int, tone: str, size: float) -> Look:
    """The look of a kind of figure on a side (-1 for none), in a state of that tone."""
    kinds, sides = legend["kinds"], legend["sides"]
    shape = (side == 1 and kinds[kind]["rival_shape"]) or kinds[kind]["shape"]
    ring = tone_colour(tone, sides) if tone else None
    colour = tone_colour(sides[side], sides) if side >= 0 else ring
    second = any(earlier["shape"] == shape for earlier in kinds[:kind])
    return Look("person" if shape == "disc" and side < 0 else shape, size, colour, ring, second)


def sizes_of(moment: Moment, scale: float) -> Floats:
    """Each figure's radius in the picture. A side's figures stay large enough to find."""
    frame, bounds = moment.frame, CONSTANTS["least_size"]
    sided, crowd = (np.clip(bounds[it][0] * scale, *bounds[it][1:]) for it in ("sided", "crowd"))
    sided = sided if frame.terrain.unit == "metre" else bounds["sided"][1]
    least: Floats = np.where(frame.side >= 0, sided, crowd)
    return np.maximum(frame.radius * scale, least)


def draw_figures(
    sheet: Sheet,
    moment: Moment,
    xy: Floats,
    scale: float,
    legend: Mapping[str, Json],
    colouring: Colouring | None = None,
) -> None:
    """Every figure that is shown, at its place `xy` in the picture."""
    frame, states, sizes = moment.frame, legend["states"], sizes_of(moment, scale)
    plain = np.array([kind["shape"] == "disc" for kind in legend["kinds"]])
    crowd = moment.shown & (frame.side < 0) & plain[frame.kind]
    if crowd.sum() <= CONSTANTS["most_glyphs"]:
        crowd &= sizes < 4
    dot = np.asarray(star(10, [1.0]).vertices)
    usual = "#dfe4ec" if moment.scene.darkness > 0.5 else PALETTE["figures"]["crowd"]
    colours = [tone_colour(it["tone"], legend["sides"]) if it["tone"] else usual for it in states]
    codes = moment.state.astype(np.int64)
    if colouring:
        dyed = colouring.codes(frame)
        codes, colours = np.where(dyed < 0, codes, len(states) + dyed), colours + colouring.colours
    stirred = crowd & np.array([bool(it["tone"]) for it in states])[moment.state]
    larger, rim = CONSTANTS["stirred"]

    def dots(rows: Bools, radii: Floats, colour: str) -> None:
        for path in strokes(xy[rows, None] + dot * radii[rows, None, None]) if rows.any() else ():
            sheet.add(path, colour)

    for code in sorted(np.unique(codes[crowd]), key=lambda code: colours[code] != usual):
        dots(crowd & ~stirred & (codes == code), sizes, colours[code])
    dots(stirred, larger * sizes + rim, PALETTE["figures"]["crowd"])
    for code in np.unique(codes[stirred]):
        dots(stirred & (codes == code), larger * sizes, colours[code])
    solid = np.array([state["solid"] for state in states])[moment.state]
    others = np.flatnonzero(moment.shown & ~crowd).tolist()
    for row in sorted(others, key=lambda row: (frame.side[row] >= 0, solid[row])):
        tone, radius = states[moment.state[row]]["tone"], frame.radius[row]
        look = look_of(legend, frame.kind[row], frame.side[row], tone, sizes[row])._replace(
            row=row,
            stretch=frame.half_length[row] / radius if radius else 0.0,
            far=frame.side[row] >= 0 and radius * scale < CONSTANTS["halo_below"],
        )
        if codes[row] >= len(states):
            tint, takes_it = colours[codes[row]], frame.side[row] < 0 and look.name in _DYED
            look = look._replace(colour=tint) if takes_it else look._replace(tint=tint)
        sheet.opacity = 1.0 if solid[row] else 0.7
        draw_glyph(sheet, xy[row], moment.heading[row], look)
    sheet.opacity = 1.0


def draw_glyph(sheet: Sheet, at: ArrayLike, heading: float, look: Look) -> None:
    """One figure. A side's token stays upright; people, cars and cows face their way."""
    sheet.stamp(_layers(look), at, look.size, heading if look.name in SHAPES["figures"] else 0.0)


@lru_cache(4096)
def _layers(look: Look) -> tuple[Layer, ...]:
    drawings, token = SHAPES["figures"], _TOKENS.get(look.name, _TOKENS["disc"])
    parts = drawings["base"] + drawings.get(look.name, drawings["token"])
    return tuple(layers(parts, look._asdict() | {"token": token}))
