"""The table and all that is on it, laid out in points for a picture, a film or a print."""

from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np
from matplotlib.path import Path as Outline
from matplotlib.transforms import Bbox
from numpy.typing import ArrayLike

from hueandcry.model import EVERYONE, Floats, Terrain, match_name

from ..drawing import PALETTE
from .colouring import ByCrowd, Colouring
from .figures import draw_figures
from .marks import Marks
from .overlays import Trails
from .playhead import Moment, Playhead
from .sheet import Sheet, faded, mix, outlines, text_width, tone_colour, wrapped

MARGIN, STRIP = 18, 30
"""In points: round the table, and above and below it for the turn and the credit."""


class Style(NamedTuple):
    """A picture's `width` in pixels, the variable that colours its figures, and hidden layers."""

    width: int | None
    colour_by: str | None
    hide: Collection[str]


class Stage:
    """Fits a recording's table into `most` points, with at least `least` of room for it."""

    def __init__(
        self, playhead: Playhead, style: Style, most: tuple[int, int], least: tuple[int, int]
    ) -> None:
        self._playhead, self._legend = playhead, playhead.legend
        variables = self._legend["variables"]
        self._colouring = Colouring(variables, style.colour_by) if style.colour_by else None
        if not style.colour_by and playhead.still(0).scene.crowds:
            self._colouring = ByCrowd()
        self._hidden, self._trails = _layers_named(style.hide, playhead), Trails(playhead)
        x0, y0, x1, y1 = playhead.frame(0).terrain.bounds
        self._scale = min(most[0] / (x1 - x0), most[1] / (y1 - y0))
        table = np.array([x1 - x0, y1 - y0]) * self._scale
        self._room = np.maximum(table, least) + 2 * np.array([MARGIN, STRIP])
        self._offset = (self._room - table) / 2 - np.array([x0, y0]) * self._scale
        self._fielded: set[tuple[int, int]] = set()
        self._rings: dict[str, str] = {}
        for moment in playhead.sample():
            self._notice(moment)

    def _cast(self, moment: Moment) -> tuple[Sheet, Sheet, Sheet]:
        """The marks under the figures, the figures, and the marks over them."""
        figures = Sheet()
        draw_figures(
            figures, moment, self._place(moment.xy), self._scale, self._legend, self._colouring
        )
        room = (self._room[0], self._room[1] - STRIP + 4)
        marks = Marks(moment, self._legend["sides"], self._place, self._scale, room)
        if self._playhead.viewer != EVERYONE:
            marks.draw_suspects()
        if self._playhead.recording.live and "trails" not in self._hidden:
            self._draw_trails(marks.under, moment)
        flashes = [
            (event.marks, moment.time - event.time) for event in self._playhead.recent(moment)
        ]
        for some, age in [(moment.scene.marks, None), *flashes]:
            marks.draw([mark for mark in some if mark.layer.lower() not in self._hidden], age)
        return marks.under, figures, marks.over

    def _place(self, points: ArrayLike) -> Floats:
        placed: Floats = np.asarray(points, float) * self._scale + self._offset
        return placed

    def _notice(self, moment: Moment) -> None:
        """Add to the legend whoever has come into view, and the rings that mean something."""
        frame = moment.frame
        codes = frame.kind[moment.shown].astype(int) * 256 + frame.side[moment.shown] + 1
        self._fielded |= {(code // 256, code % 256 - 1) for code in np.unique(codes).tolist()}
        if self._colouring:
            self._colouring.notice(frame)
        self._rings |= {mark.meaning: mark.tone for mark in moment.scene.marks if mark.meaning}

    def _placed(self, polygons: Any) -> Outline:
        path = Outline.make_compound_path(*outlines(polygons))
        return Outline(self._place(path.vertices), path.codes)

    def _light_and_names(self, terrain: Terrain, darkness: float) -> tuple[Sheet, Sheet]:
        night, depth = Sheet(), min(max(4 * darkness - 1.3, 0), 1)
        sky = faded(mix(PALETTE["dawn"], PALETTE["night"], depth), min(1.1 * darkness, 0.75))
        night.add(self._placed(terrain.outline), sky)
        return night, self._names(terrain, "#dfe4ecb0" if darkness > 0.5 else "#3c362cc0")

    def _scale_bar(self, terrain: Terrain, dim: str, bright: str) -> Sheet:
        """The strip under the table, which also has the map's credit."""
        strip, y = Sheet(), STRIP / 2 - 4
        power = 10 ** np.floor(np.log10(110 / self._scale))
        length = next(n * power for n in (5, 2, 1) if n * power * self._scale <= 110.1)
        right = MARGIN + length * self._scale
        ruler = [(MARGIN, y + 7), (MARGIN, y + 1), (right, y + 1), (right, y + 7)]
        strip.add(Outline(ruler), None, dim, 1.2)
        unit = "in" if terrain.unit == "inch" else "m"
        strip.text(right + 7, y, f"{length:g} {unit}", dim, 11)
        (credit,) = wrapped(terrain.credit, self._room[0] - right - 90, 11)
        strip.text(self._room[0] - MARGIN - text_width(credit, 11), y, credit, bright, 11)
        return strip

    def _draw_trails(self, sheet: Sheet, moment: Moment) -> None:
        sides = self._legend["sides"]
        for side, fresh, ends in self._trails.at(moment):
            colour = faded(tone_colour(sides[side], sides), 0.85 * fresh)
            sheet.add(Outline(self._place(ends)), None, colour, 1 + 2 * fresh)

    def _names(self, terrain: Terrain, ink: str) -> Sheet:
        """Each name once, on a feature that has room for it."""
        sheet, taken = Sheet(), dict[str, Bbox]()
        for feature in terrain.features:
            box = Bbox(self._place(np.reshape(feature.shape.bounds, (2, 2))))
            unwanted = not feature.name or feature.name in taken or feature.kind == "zone"
            if unwanted or min(box.width, box.height) < 30:
                continue
            middle = feature.shape.envelope.centroid
            if not feature.shape.contains(middle):  # as of a street that bends
                middle = feature.shape.point_on_surface()
            width, (x, y) = text_width(feature.name, 9.5, True), self._place(middle.coords[0])
            label = Bbox.from_bounds(x - width / 2, y - 8, width, 16)
            if width < box.width and not label.count_overlaps([*taken.values()]):
                taken[feature.name] = label
                sheet.text(label.x0, y - 3.5, feature.name, ink, 9.5, True)
        return sheet


def _layers_named(names: Collection[str], playhead: Playhead) -> set[str]:
    """The layers that `names` stand for: heat, trails, or those that some marks are in."""
    layers = {"belief", "trails"}
    for index in range(playhead.count) if names else ():
        layers |= {mark.layer for mark in playhead.still(index).scene.marks}
    layers |= (
        {mark.layer for event in playhead.events() for mark in event.marks} if names else set()
    )
    return {
        match_name(name, sorted({it.lower() for it in layers if it}), "layer") for name in names
    }
