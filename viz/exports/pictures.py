"""A moment of a recording as a picture."""

from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.path import Path as Outline
from matplotlib.transforms import Affine2D, Bbox, TransformedPath
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from hueandcry.model import EVERYONE, Floats, Terrain, match_name

from ..drawing import PALETTE
from ..drawing.heat import heat_grid
from . import sidebar
from .colouring import Colouring
from .figures import draw_figures
from .marks import Marks
from .overlays import Trails, heat_pixels
from .playhead import Moment, Playhead
from .scenery import terrain_sheet
from .sheet import Sheet, faded, mix, outlines, polygon, text_width, tone_colour, wrapped

_MARGIN, _STRIP = 18, 30
"""In points: round the table, and above and below it for the turn and the credit."""


class Style(NamedTuple):
    """A picture's `width` in pixels, the variable that colours its figures, and hidden layers."""

    width: int | None
    colour_by: str | None
    hide: Collection[str]


def write_png(playhead: Playhead, out: Path, time: float, style: Style) -> None:
    """The table at `time`."""
    Image.fromarray(Picture(playhead, style, 1600).at(time)).convert("RGB").save(out, "PNG")


class Picture:
    """Paints moments of one recording. The terrain and sidebar are kept until they change."""

    def __init__(self, playhead: Playhead, style: Style, usual_width: int) -> None:
        self._playhead, self._legend = playhead, playhead.legend
        width, variables = style.width or usual_width, self._legend["variables"]
        self._colouring = Colouring(variables, style.colour_by) if style.colour_by else None
        self._hidden, self._trails = _layers_named(style.hide, playhead), Trails(playhead)
        x0, y0, x1, y1 = playhead.frame(0).terrain.bounds
        self._scale = min(940 / (x1 - x0), 660 / (y1 - y0))
        table = np.array([x1 - x0, y1 - y0]) * self._scale
        self._room = np.maximum(table, (480, 460)) + 2 * np.array([_MARGIN, _STRIP])
        self._offset = (self._room - table) / 2 - np.array([x0, y0]) * self._scale
        zoom = width // 2 * 2 / (self._room[0] + sidebar.WIDTH)
        self.size = (width // 2 * 2, round(self._room[1] * zoom / 2) * 2)
        self._canvas: Any = RendererAgg(*self.size, 72 * zoom)  # type: ignore[no-untyped-call]
        self._to_pixels = Affine2D().scale(zoom)
        edge = round(self._room[0] * zoom)
        self._table = Bbox.from_extents(0, 0, edge, self.size[1])
        self._beside = Bbox.from_extents(edge, 0, *self.size)
        self._kept: dict[Bbox, tuple[Any, Any]] = {}
        self._open: tuple[Terrain | None, Any] = (None, None)
        self._fielded: set[tuple[int, int]] = set()
        self._rings: dict[str, str] = {}
        for moment in playhead.sample():
            self._notice(moment)

    def at(self, time: float) -> NDArray[np.uint8]:
        """The picture as RGBA rows, valid until the next call."""
        moment = self._playhead.at(time)
        frame, scene, events = moment.frame, moment.scene, self._playhead.recent(moment)
        if not self._restore(self._table, setting := (frame.terrain, scene.darkness)):
            self._paint_terrain(*setting)
            self._keep(self._table, setting)
        self._notice(moment)
        key = self._colouring.key() if self._colouring else {}
        contents = (len(self._fielded) + len(self._rings), key, scene.panels, events[-12:])
        if not self._restore(self._beside, contents):
            self._paint_sidebar(*contents[1:])
            self._keep(self._beside, contents)
        figures = Sheet()
        draw_figures(
            figures, moment, self._place(moment.xy), self._scale, self._legend, self._colouring
        )
        room = (self._room[0], self._room[1] - _STRIP + 4)
        marks = Marks(moment, self._legend["sides"], self._place, self._scale, room)
        if self._playhead.viewer != EVERYONE:
            marks.draw_suspects()
        if "belief" not in self._hidden:
            self._paint_heat(moment)
        if self._playhead.recording.live and "trails" not in self._hidden:
            self._draw_trails(marks.under, moment)
        flashes = [(event.marks, moment.time - event.time) for event in events]
        for some, age in [(scene.marks, None), *flashes]:
            marks.draw([mark for mark in some if mark.layer.lower() not in self._hidden], age)
        ground = self._placed(frame.terrain.outline).get_extents(self._to_pixels).padded(2)
        self._paint(marks.under, Bbox.intersection(ground, self._table) or self._table)
        for sheet in (figures, marks.over, self._turn_strip(moment)):
            self._paint(sheet, self._table)
        return np.asarray(self._canvas.buffer_rgba())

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

    def _restore(self, box: Bbox, contents: object) -> bool:
        if box in self._kept and self._kept[box][0] == contents:
            self._canvas.restore_region(self._kept[box][1])
            return True
        x0, y0, x1, y1 = self._to_pixels.inverted().transform(box.padded(2)).ravel()
        backdrop = Sheet()
        backdrop.add(polygon([(x0, y0), (x1, y0), (x1, y1), (x0, y1)]), PALETTE["backdrop"])
        self._paint(backdrop, box)
        return False

    def _keep(self, box: Bbox, contents: object) -> None:
        self._kept[box] = (contents, self._canvas.copy_from_bbox(box))

    def _paint(self, sheet: Sheet, box: Bbox) -> None:
        sheet.set_transform(self._to_pixels)
        sheet.set_clip_box(box)
        sheet.draw(self._canvas)

    def _placed(self, polygons: Any) -> Outline:
        path = Outline.make_compound_path(*outlines(polygons))
        return Outline(self._place(path.vertices), path.codes)

    def _paint_terrain(self, terrain: Terrain, darkness: float) -> None:
        sheet = terrain_sheet(terrain, self._scale)
        sheet.set_transform(
            Affine2D().scale(self._scale).translate(*self._offset) + self._to_pixels
        )
        sheet.set_clip_path(TransformedPath(self._placed(terrain.outline), self._to_pixels))
        sheet.draw(self._canvas)
        night, depth = Sheet(), min(max(2.6 * darkness - 0.8, 0), 1)
        sky = faded(mix(PALETTE["dawn"], PALETTE["night"], depth), min(1.1 * darkness, 0.75))
        night.add(self._placed(terrain.outline), sky)
        for sheet in (night, self._names(terrain, "#dfe4ecb0" if darkness > 0.5 else "#3c362cc0")):
            self._paint(sheet, self._table)
        strip, y = Sheet(), _STRIP / 2 - 4
        power = 10 ** np.floor(np.log10(110 / self._scale))
        length = next(n * power for n in (5, 2, 1) if n * power * self._scale <= 110.1)
        right = _MARGIN + length * self._scale
        ruler = [(_MARGIN, y + 7), (_MARGIN, y + 1), (right, y + 1), (right, y + 7)]
        strip.add(Outline(ruler), None, sidebar.DIM, 1.2)
        unit = "in" if terrain.unit == "inch" else "m"
        strip.text(right + 7, y, f"{length:g} {unit}", sidebar.DIM, 11)
        (credit,) = wrapped(terrain.credit, self._room[0] - right - 90, 11)
        strip.text(self._room[0] - _MARGIN - text_width(credit, 11), y, credit, sidebar.BRIGHT, 11)
        self._paint(strip, self._table)

    def _paint_heat(self, moment: Moment) -> None:
        if not (grid := heat_grid(moment.scene.heat)):
            return
        box = Bbox(self._to_pixels.transform(self._place(grid.box.reshape(2, 2))))
        if not (seen := Bbox.intersection(box, self._table)) or min(seen.size) < 1:
            return
        cell = box.width / grid.levels.shape[1]
        part = np.array([seen.x0 - box.x0, box.y1 - seen.y1] * 2) + np.r_[0, 0, seen.size]
        levels = Image.fromarray(grid.levels.astype(np.uint8)).transform(
            (round(seen.width), round(seen.height)),
            Image.Transform.EXTENT,
            (part / cell).tolist(),
            Image.Resampling.BILINEAR,
        )
        terrain, pen = moment.frame.terrain, self._canvas.new_gc()
        if self._open[0] is not terrain:
            self._open = (terrain, TransformedPath(self._placed(terrain.walkable), self._to_pixels))
        pen.set_clip_path(self._open[1])
        self._canvas.draw_image(pen, seen.x0, seen.y0, heat_pixels(np.asarray(levels))[::-1])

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
            width, (x, y) = text_width(feature.name, 9.5, True), box.get_points().mean(axis=0)
            label = Bbox.from_bounds(x - width / 2, y - 8, width, 16)
            if width < box.width and not label.count_overlaps([*taken.values()]):
                taken[feature.name] = label
                sheet.text(label.x0, y - 3.5, feature.name, ink, 9.5, True)
        return sheet

    def _paint_sidebar(self, key: dict[str, str], panels: Any, events: Any) -> None:
        header, viewer = self._playhead.header, self._playhead.viewer
        scenario = header["scenario"]
        view = f"seed {header['seed']}" if viewer == EVERYONE else f"{viewer}’s view"
        column = sidebar.Sidebar(self._room[0] + 4, self._room[1] - 2, self._legend)
        column.title(scenario["title"], f"{scenario['name']} · {view}")
        column.legend(self._fielded, self._rings)
        if self._colouring:
            column.colours(self._colouring.name, key)
        column.panels(panels)
        column.events(events)
        self._paint(column.sheet, self._beside)

    def _turn_strip(self, moment: Moment) -> Sheet:
        sheet, y, playhead = Sheet(), self._room[1] - _STRIP / 2 - 5, self._playhead
        turn = f"Turn {moment.frame.turn}" if moment.frame.turn else "Set-up"
        turn = "" if playhead.recording.live else turn
        phase, result = moment.scene.phase, playhead.header.get("result")
        if result and moment.time >= playhead.end and self._legend["sides"]:
            phase = f"Won by {result['winner']}" if result["winner"] else "A draw"
        clock = f"{int(moment.time) // 60}:{int(moment.time) % 60:02}"
        left = _MARGIN + text_width(turn, 13, True) + 12 * bool(turn)
        sheet.text(_MARGIN, y, turn, sidebar.BRIGHT, 13, True)
        (phase,) = wrapped(phase, self._room[0] - left - 80, 12)
        sheet.text(left, y, sidebar.capital(phase), sidebar.DIM, 12)
        sheet.text(self._room[0] - _MARGIN - 7.2 * len(clock), y, clock, sidebar.DIM, 12)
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
