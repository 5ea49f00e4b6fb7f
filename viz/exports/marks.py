"""The marks of scenes and events; see Mark for what each shape means."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.path import Path

from hueandcry.model import Floats, Mark

from .glyphs import sizes_of
from .playhead import Moment
from .sheet import (
    Sheet,
    faded,
    mix,
    oval,
    placed,
    polygon,
    slab,
    star,
    text_width,
    tone_colour,
    wrapped,
)

_FLASH = 2.4
"""The seconds for which an event's marks are seen."""
_PIPS = {"1": [4], "2": [0, 8], "3": [0, 4, 8], "4": [0, 2, 6, 8], "5": [0, 2, 4, 6, 8]}
_PIPS["6"] = [0, 2, 3, 5, 6, 8]
_UNDER = ("zone", "disc", "ring", "ripple", "line", "arrow")
_JOINING = ("line", "arrow", "clash")


class _Placed(NamedTuple):
    """A mark in the picture. `base` and `to_base` are the sizes of the figures at its ends."""

    mark: Mark
    at: Any
    to: Any
    base: float
    to_base: float
    radius: float
    colour: str
    age: float


class Marks:
    """Draws one moment's marks: most on the sheet `under` the figures, and labels `over` them."""

    def __init__(
        self,
        moment: Moment,
        sides: Sequence[str],
        place: Callable[[Any], Floats],
        scale: float,
        room: tuple[float, float],
    ) -> None:
        self.under, self.over = Sheet(), Sheet()
        self._moment, self._sides, self._sizes = moment, sides, sizes_of(moment, scale)
        self._place, self._scale, self._room = place, scale, room
        self._night = moment.scene.darkness > 0.4
        self._labels: list[tuple[float, float, float, float]] = []

    def draw(self, marks: Iterable[Mark], age: float | None = None) -> None:
        """A scene's marks, or those of an event `age` seconds ago."""
        opacity = 1.0 if age is None else min(3 * (1 - age / _FLASH), 1.0)
        self.under.opacity = self.over.opacity = opacity
        painters = {"zone": self._area, "disc": self._area, "ring": self._area}
        painters |= {"line": self._line, "arrow": self._line, "ripple": self._ripple}
        painters |= {"bar": self._bar, "dice": self._dice, "clash": self._clash}
        for mark in marks if opacity > 0 else ():
            if found := self._placed(mark, self._moment.time if age is None else age):
                painters.get(mark.shape, self._badge)(found)

    def _end(self, where: Any) -> tuple[Floats | None, float]:
        if isinstance(where, int | np.integer):
            if 0 <= where < len(self._sizes) and self._moment.shown[where]:
                return self._place(self._moment.xy[where]), self._sizes[where]
            return None, 0.0
        return None if where is None else self._place(where), 0.0

    def _placed(self, mark: Mark, age: float) -> _Placed | None:
        (at, base), (to, to_base) = self._end(mark.at), self._end(mark.to)
        if mark.shape == "zone":
            at = self._place(mark.points).mean(axis=0) if len(mark.points) else None
        if at is None or (to is None and mark.shape in _JOINING):
            return None
        colour = tone_colour(mark.tone, self._sides)
        if self._night and mark.shape in _UNDER:
            colour = mix(colour, "#ffffff", 0.7 if mark.tone == "neutral" else 0.3)
        radius = min(max(mark.radius * self._scale, base + 4), 10 * max(self._room))
        return _Placed(mark, at, to, base, to_base, radius, colour, age)

    def _cased(self, path: Path, colour: str, width: float, dashes: Sequence[float]) -> None:
        """A stroke over a pale or dark casing, so that it shows on any ground."""
        self.under.add(path, None, "#0b143650" if self._night else "#ffffff70", width + 2, dashes)
        self.under.add(path, None, colour, width, dashes)

    def _room_for(self, x: float, y: float, width: float, height: float) -> tuple[float, float]:
        """The lower left corner of a box above x, y that covers no earlier one."""
        left = min(max(x - width / 2, 2), self._room[0] - width - 2)
        bottom = min(y, self._room[1] - height - 2)
        step = (height + 2) * (-1 if y > self._room[1] - 3 * height else 1)
        for _ in range(4):
            box = (left, bottom, left + width, bottom + height)
            if any(
                box[0] < other[2] and other[0] < box[2] and box[1] < other[3] and other[1] < box[3]
                for other in self._labels
            ):
                bottom += step
        self._labels.append((left, bottom, left + width, bottom + height))
        return left, bottom

    def _label(self, x: float, y: float, it: _Placed) -> None:
        if it.mark.text:
            (text,) = wrapped(it.mark.text, 220, 10, bold=True)
            width = text_width(text, 10, True) + 12
            left, bottom = self._room_for(x, y, width, 17)
            pill = slab(left + width / 2, bottom + 8.5, max(width, 17), 17, 8.5)
            self.over.add(pill, mix(it.colour, "#10141c", 0.3))
            self.over.text(left + 5.5, bottom + 5, text, "#ffffff", 10, True)

    def _badge(self, it: _Placed) -> None:
        self._label(it.at[0], it.at[1] + it.base + 4, it)

    def _area(self, it: _Placed) -> None:
        zone = it.mark.shape == "zone"
        path = polygon(self._place(it.mark.points)) if zone else oval(it.at, it.radius)
        if it.mark.shape != "ring":
            self.under.add(path, faded(it.colour, 0.16))
        small = not zone and it.radius < it.base + 14
        dashes = () if small or it.mark.shape == "disc" else (6, 5)
        self._cased(path, it.colour, 2 if small else 1.3, dashes)
        self._label(it.at[0], it.at[1] + (-8 if zone else max(it.radius - 8, it.base + 4)), it)

    def _ripple(self, it: _Placed) -> None:
        for wave in range(3):
            share = (it.age * 0.55 + 0.12 + wave / 3) % 1
            fill, edge = faded(it.colour, 0.13 * (1 - share)), faded(it.colour, 1 - share**2)
            self.under.add(oval(it.at, it.radius * share), fill, edge, 2)

    def _line(self, it: _Placed) -> None:
        length = np.hypot(*(it.to - it.at))
        if length <= it.base + it.to_base + 4:
            return
        way = (it.to - it.at) / length
        tip, left = it.to - way * (it.to_base + 2), way[::-1] * (-5, 5)
        points = [it.at + way * (it.base + 2), tip]
        if it.mark.shape == "arrow":
            points += [tip - 9 * way + left, tip, tip - 9 * way - left]
        self._cased(Path(np.array(points)), it.colour, 2, (7, 6) if len(points) == 2 else ())
        x, y = (it.at + it.to) / 2
        self._label(x, y - 8, it)

    def _bar(self, it: _Placed) -> None:
        width, (x, y) = min(max(2.2 * it.base, 16), 44), it.at - (0, it.base + 6.5)
        self.over.add(slab(x, y, width + 2.4, 5.4, 2.7), "#151a22d0")
        if it.mark.value > 0:
            full = max(width * min(it.mark.value, 1), 3)
            self.over.add(
                slab(x - (width - full) / 2, y, full, 3, 1.5), mix(it.colour, "#fff", 0.25)
            )

    def _dice(self, it: _Placed) -> None:
        faces = it.mark.text.split()[:24]
        size = (18 * min(len(faces), 8), 18 * -(-len(faces) // 8))
        left, bottom = self._room_for(it.at[0], it.at[1] + it.base + 5, *size)
        for number, face in enumerate(faces):
            x, y = left + 9 + number % 8 * 18, bottom + size[1] - 9 - number // 8 * 18
            self.over.add(slab(x, y, 16, 16, 3.5), "#ffffff", it.colour, 1.3)
            for pip in _PIPS.get(face, ()):
                self.over.add(oval((x + (pip % 3 - 1) * 4, y + (pip // 3 - 1) * 4), 1.5), "#1b212b")
            if face not in _PIPS:
                self.over.text(x - text_width(face, 9, True) / 2, y - 3.3, face, "#1b212b", 9, True)

    def _clash(self, it: _Placed) -> None:
        size = min(max(it.base * 1.1, 8), 22) * (1 + 0.15 * np.sin(11 * it.age))
        burst = placed(star(16, [1.1, 0.45, 0.8, 0.45], 0.3), (it.at + it.to) / 2, size)
        self.over.add(burst, "#ffe9a6", it.colour, 1.6)
