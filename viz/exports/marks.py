"""The marks of scenes and events; see Mark for what each shape means."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from hueandcry.model import Floats, Mark

from ..drawing import CONSTANTS, SHAPES, suspects
from .figures import sizes_of
from .overlays import field_of_view
from .painter import layers, work_out
from .playhead import Moment
from .sheet import Sheet, mix, slab, text_width, tone_colour, wrapped

_FACES = {str(face): face for face in range(1, 7)}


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
        telling = moment.frame.side >= 0
        ringed = (it.at for it in moment.scene.marks if it.meaning)
        telling[[at for at in ringed if isinstance(at, int) and 0 <= at < len(telling)]] = True
        rows = np.flatnonzero(telling & moment.shown)
        xy, size = place(moment.xy[rows]), self._sizes[rows, None] + 2
        self._taken = list(np.hstack([xy - size, xy + size]))

    def draw(self, marks: Iterable[Mark], age: float | None = None) -> None:
        """A scene's marks, or those of an event `age` seconds ago."""
        opacity = 1.0 if age is None else min(3 * (1 - age / CONSTANTS["flash"]), 1.0)
        self.under.opacity = self.over.opacity = opacity
        for mark in marks if opacity > 0 else ():
            self._draw(mark.shape, mark, self._moment.time if age is None else age)

    def draw_suspects(self) -> None:
        """A glow round each figure of no side that stands out in the scene's beliefs."""
        for row, heat in suspects(self._moment.scene.beliefs):
            if self._moment.frame.side[row] < 0:
                self._draw("suspect", Mark("disc", row, value=heat), 0)

    def _end(self, where: Any) -> tuple[Floats | None, float]:
        if isinstance(where, int | np.integer):
            if 0 <= where < len(self._sizes) and self._moment.shown[where]:
                return self._place(self._moment.xy[where]), self._sizes[where]
            return None, 0.0
        return None if where is None else self._place(where), 0.0

    def _draw(self, name: str, mark: Mark, age: float) -> None:
        drawing = SHAPES["marks"].get(name, SHAPES["marks"]["badge"])
        (at, base), (to, to_base) = self._end(mark.at), self._end(mark.to)
        points, reach, heading = self._place(np.reshape(mark.points, (-1, 2))), 0.0, 0.0
        if name == "zone":
            at = points.mean(axis=0) if len(points) else None
        elif name in ("path", "border"):
            at = points[-(name == "path")] if len(points) else None
        elif name == "cone" and at is not None:
            points = self._place(self._rays(mark, at, to))
        if at is None or (to is None and "joins" in drawing):
            return
        if to is not None and "joins" in drawing:
            at, reach, heading = (at + to) / 2, np.hypot(*to - at) / 2, np.arctan2(*(to - at)[::-1])
        colour = tone_colour(mark.tone, self._sides)
        if self._night and "over" not in drawing:
            colour = mix(colour, "#ffffff", 0.7 if mark.tone == "neutral" else 0.3)
        radius = min(max(mark.radius * self._scale, base + 4, 6), 10 * max(self._room))
        values = {"base": base, "to_base": to_base, "radius": radius, "tight": radius < base + 14}
        values |= {"reach": reach, "age": age, "value": mark.value}
        given = values | {"colour": colour, "casing": "#0b143650" if self._night else "#ffffff70"}
        if name == "dice":
            self._dice(mark.text.split()[:24], at[0], at[1] + base + 5, colour)
            return
        sheet = self.over if "over" in drawing else self.under
        sheet.stamp(layers(drawing["parts"], given | {"points": points - at}), at, 1, heading)
        if mark.text and "label" in drawing:
            self._label(at, work_out(drawing, "label", given), mark.text, colour)

    def _rays(self, mark: Mark, at: Floats, to: Floats | None) -> Floats:
        """Where a cone's rays end. It faces as its figure does, or from a point towards `to`."""
        eye, moment = (at - self._place((0, 0))) / self._scale, self._moment
        facing = moment.heading[mark.at] if isinstance(mark.at, int | np.integer) else 0.0
        if to is not None:
            facing = np.arctan2(*(to - at)[::-1])
        return field_of_view(moment.frame.terrain, eye, facing, mark.value, mark.radius)

    def _room_for(
        self, x: float, y: float, width: float, height: float, drop: float
    ) -> tuple[float, float]:
        """The lower left corner of a box that covers least, near x, y or `drop` below it."""
        steps = np.array(CONSTANTS["label_spots"], float)
        corners = (x - width / 2, y) + steps * (width / 2 + 10, height + 2)
        corners[:, 1] -= drop * (steps[:, 1] < 0)
        corners = corners.clip(2, np.subtract(self._room, (width + 2, height + 2)))
        boxes = np.hstack([corners, np.add(corners, (width, height))])
        taken = np.reshape(self._taken, (-1, 1, 4))
        covered = (boxes[:, :2] < taken[..., 2:]) & (taken[..., :2] < boxes[:, 2:])
        self._taken.append(best := boxes[covered.all(axis=2).sum(axis=0).argmin()])
        return best[0], best[1]

    def _label(self, at: Floats, rise: float, words: str, colour: str) -> None:
        (text,) = wrapped(words, 220, 10, bold=True)
        width = text_width(text, 10, True) + 12
        left, bottom = self._room_for(at[0], at[1] + rise, width, 17, 2 * max(rise, 0))
        pill = slab(left + width / 2, bottom + 8.5, max(width, 17), 17, 8.5)
        self.over.add(pill, mix(colour, "#10141c", 0.3))
        self.over.text(left + 5.5, bottom + 5, text, "#ffffff", 10, True)

    def _dice(self, faces: Sequence[str], x: float, y: float, colour: str) -> None:
        size = (18 * min(len(faces), 8), 18 * -(-len(faces) // 8))
        left, bottom = self._room_for(x, y, *size, 0)
        for number, face in enumerate(faces):
            x, y = left + 9 + number % 8 * 18, bottom + size[1] - 9 - number // 8 * 18
            values = {"face": _FACES.get(face, 0), "colour": colour}
            self.over.stamp(layers(SHAPES["marks"]["dice"]["parts"], values), (x, y))
            if face not in _FACES:
                self.over.text(x - text_width(face, 9, True) / 2, y - 3.3, face, "#1b212b", 9, True)
