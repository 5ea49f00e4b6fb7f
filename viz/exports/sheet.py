"""A list of filled and stroked paths that Matplotlib paints in order, and the colours to use."""

import warnings
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np
import shapely
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_hex, to_rgba
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import TextToPath
from numpy.typing import ArrayLike

from hueandcry.model import Floats

from ..drawing import PALETTE

_RINGS_AT_ONCE = 2000
"""Agg gives up on a path that covers too many pixels."""
_CIRCLE = Path.unit_circle()
_rgba = cache(to_rgba)


class Layer(NamedTuple):
    """A path and how it is painted."""

    path: Path
    fill: str | None
    edge: str | None
    width: float
    dashes: Sequence[float]


class Sheet(Artist):
    """Widths and dashes are in points; everything else is in the sheet's own coordinates."""

    def __init__(self) -> None:
        super().__init__()
        self._shapes: list[Layer] = []
        self.opacity = 1.0

    def add(
        self,
        path: Path,
        fill: str | None = None,
        edge: str | None = None,
        width: float = 1.0,
        dashes: Sequence[float] = (),
    ) -> None:
        """Paint `path` over what is there, at the sheet's present `opacity`."""
        if self.opacity < 1:
            fill, edge = (c and faded(c, _rgba(c)[3] * self.opacity) for c in (fill, edge))
        self._shapes.append(Layer(path, fill, edge, width, dashes))

    def stamp(self, layers: Iterable[Layer], at: Any, size: float = 1, heading: float = 0) -> None:
        """Paint layers that were made round the origin, `placed` so."""
        for path, fill, edge, width, dashes in layers:
            self.add(placed(path, at, size, heading), fill, edge, width, dashes)

    def text(
        self, x: float, y: float, text: str, colour: str, size: float, bold: bool = False
    ) -> None:
        """One line from `x` on the baseline `y`. It is never read as markup."""
        self.add(placed(_lettering(text, bold)[0], (x, y), size), colour)

    def draw(self, renderer: RendererBase) -> None:
        transform, pen = self.get_transform(), renderer.new_gc()
        pen.set_clip_rectangle(self.get_clip_box())
        pen.set_clip_path(self.get_clip_path())  # type: ignore[arg-type]
        pen.set_snap(False)
        pen.set_joinstyle("round")
        for path, fill, edge, width, dashes in self._shapes:
            pen.set_foreground(_rgba(edge or "#00000000"))
            pen.set_linewidth(width if edge else 0)
            pen.set_dashes(0, dashes or None)
            renderer.draw_path(pen, path, transform, _rgba(fill) if fill else None)
        pen.restore()


def mix(first: str, second: str, share: float) -> str:
    """The colour `share` of the way from one to the other."""
    a, b = np.array(_rgba(first)), np.array(_rgba(second))
    return to_hex(tuple(a + (b - a) * share))


def shade(colours: Sequence[str], share: float) -> str:
    """The colour `share` of the way along a list of them."""
    first, rest = divmod(min(share, 0.9999) * (len(colours) - 1), 1)
    return mix(colours[int(first)], colours[int(first) + 1], rest)


def faded(colour: str, opacity: float) -> str:
    """The colour with that opacity."""
    return f"{colour[:7]}{round(255 * min(max(opacity, 0), 1)):02x}"


def tone_colour(tone: str, sides: Sequence[str]) -> str:
    """The colour of a tone or of a side's name."""
    if tone in sides:
        return str(PALETTE["sides"][sides.index(tone) % len(PALETTE["sides"])])
    return str(PALETTE["tones"].get(tone, PALETTE["tones"]["neutral"]))


def scatter(seed: int, salt: int = 0) -> float:
    """A fixed number from 0 up to 1 that looks random: the one that the page picks."""
    bits = ((seed + 1) * 0x9E3779B1 ^ (salt + 1) * 0x85EBCA6B) % 2**32
    bits = (bits ^ bits >> 15) * 0x2C1B3C6D % 2**32
    bits = (bits ^ bits >> 12) * 0x297A2D39 % 2**32
    return (bits ^ bits >> 15) / 2**32


def one_of(colours: Sequence[str], seed: int, salt: int) -> str:
    """The colour that falls to `seed`."""
    return colours[int(scatter(seed, salt) * len(colours))]


def placed(path: Path, at: ArrayLike, size: float = 1.0, heading: float = 0.0) -> Path:
    """`path` enlarged, turned about its origin and moved."""
    cos, sin = size * np.cos(heading), size * np.sin(heading)
    return Path(np.asarray(path.vertices) @ ((cos, sin), (-sin, cos)) + np.asarray(at), path.codes)


def oval(x: float, y: float, along: float, across: float | None = None) -> Path:
    """A circle, or an ellipse with those radii."""
    return Path(np.asarray(_CIRCLE.vertices) * (along, across or along) + (x, y), _CIRCLE.codes)


def polygon(corners: ArrayLike) -> Path:
    """A closed path."""
    points = np.asarray(corners, float)
    return Path(np.vstack([points, points[:1]]), closed=True)


def fan(points: Floats, reach: float) -> Path:
    """From the origin out to each of `points`, but no further than `reach`."""
    share = reach / np.maximum(np.hypot(*points.T), reach)
    return polygon(np.vstack([(0, 0), points * share[:, None]]))


def star(corners: int, radii: Sequence[float], turn: float = 0.0, size: float = 1.0) -> Path:
    """An upright polygon round the origin whose corners take the `radii` in turn."""
    angles = turn + np.arange(corners) * 2 * np.pi / corners
    return polygon(np.c_[np.sin(angles), np.cos(angles)] * np.resize(radii, (corners, 1)) * size)


def slab(x: float, y: float, length: float, width: float, corner: float) -> Path:
    """A rectangle with round corners, by its centre."""
    angles = (np.arange(4)[:, None] + np.linspace(0, 1, 6)).ravel() * np.pi / 2
    corner = min(corner, length / 2, width / 2)
    signs = np.repeat([(1, 1), (-1, 1), (-1, -1), (1, -1)], 6, axis=0)
    centres = signs * (length / 2 - corner, width / 2 - corner) + (x, y)
    return polygon(centres + corner * np.c_[np.cos(angles), np.sin(angles)])


def strokes(lines: Floats) -> list[Path]:
    """Many lines or rings of equally many points, (n, points, 2), as a few paths."""
    codes = np.full(lines.shape[:2], Path.LINETO)
    codes[:, 0] = Path.MOVETO
    parts = [slice(first, first + _RINGS_AT_ONCE) for first in range(0, len(lines), _RINGS_AT_ONCE)]
    return [Path(lines[part].reshape(-1, 2), codes[part].ravel()) for part in parts]


def outlines(polygons: Any) -> list[Path]:
    """Shapely polygons, holes and all, as a few paths."""
    parts, paths = shapely.orient_polygons(shapely.get_parts(polygons)), []
    for first in range(0, len(parts), _RINGS_AT_ONCE):
        rings = shapely.get_rings(parts[first : first + _RINGS_AT_ONCE])
        ends = shapely.get_num_coordinates(rings).cumsum()
        if len(ends):
            codes = np.full(ends[-1], Path.LINETO)
            codes[ends - 1], codes[np.r_[0, ends[:-1]]] = Path.CLOSEPOLY, Path.MOVETO
            paths.append(Path(shapely.get_coordinates(rings), codes))
    return paths


def text_width(text: str, size: float, bold: bool = False) -> float:
    """How far a line of text reaches."""
    return _lettering(text, bold)[1] * size


def wrapped(text: str, room: float, size: float, most: int = 1, bold: bool = False) -> list[str]:
    """`text` as at most `most` lines that fit in `room`, cut short with an ellipsis if need be."""
    lines, reach = [""], 0.0
    for word in text[:1000].split():
        width = text_width(word, size, bold)
        if lines[-1] and reach + width > room and len(lines) < most:
            lines, reach = [*lines, ""], 0.0
        lines[-1] = f"{lines[-1]} {word}".lstrip()
        reach += width + 0.42 * size
    for number, line in enumerate(lines):
        while len(line) > 1 and (width := text_width(line, size, bold)) > room + 6:
            line = lines[number] = line[: min(int(len(line) * room / width), len(line) - 2)] + "…"
    return lines


@lru_cache(2048)
def _lettering(text: str, bold: bool) -> tuple[Path, float]:
    """The outline of a line of text of size 1, and its width."""
    font = FontProperties(family=["DejaVu Sans"], weight="bold" if bold else "normal")
    printable = "".join(sign if sign.isprintable() else " " for sign in text[:300])
    with warnings.catch_warnings(action="ignore"):  # a letter that the font lacks becomes a box
        points, codes = TextToPath().get_text_path(font, printable, ismath=False)
    vertices = np.array(points, float).reshape(-1, 2) / TextToPath.FONT_SCALE
    return Path(vertices, codes if len(codes) else None), float(vertices[:, 0].max(initial=0))
