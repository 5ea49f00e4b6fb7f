"""The column beside a picture's table: title, legend, panels and the latest events."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from hueandcry.model import Event, Json, Panel

from ..drawing import PALETTE
from .figures import Look, draw_glyph, look_of
from .sheet import Sheet, mix, oval, slab, text_width, tone_colour, wrapped

WIDTH = 310
BRIGHT, DIM = "#eef1f6", "#98a2b3"
_PAPER = PALETTE["terrain"]["any"]["ground"]
_DARK_SHAPES = ("person", "cow", "mob", "car")
"""These need a pale ground to be seen."""
_LINE = 18
_MOST_PIPS = 12
_KEPT_FOR_EVENTS = 125


class Sidebar:
    """Fills a column from the top down. What does not fit is left out.

    `on_paper` letters the legend and the colours in dark ink.
    """

    def __init__(
        self,
        left: float,
        top: float,
        legend: Mapping[str, Json],
        room: float = WIDTH - 22,
        on_paper: bool = False,
    ) -> None:
        self.sheet, self._left, self._y, self._legend = Sheet(), left, top, legend
        self._room, self._on_paper = room, on_paper

    @property
    def bottom(self) -> float:
        """The baseline of the last line so far."""
        return self._y

    def title(self, title: str, subtitle: str) -> None:
        """What is being played."""
        self._paragraph(title, BRIGHT, 16, 3, bold=True)
        self._paragraph(subtitle, DIM, 11.5, 2)

    def legend(self, fielded: Iterable[tuple[int, int]], rings: Mapping[str, str]) -> None:
        """Each kind and side that is `fielded`, the `rings` with their tones, and toned states."""
        legend, entries = self._legend, {}
        pairs = sorted(fielded, key=lambda pair: (pair[1] < 0, pair[1], pair[0]))
        for kind, side in pairs:
            label = legend["kinds"][kind]["label"]
            if side >= 0 and legend["kinds"][kind]["rival_shape"]:
                label = f"{label} ({legend['sides'][side]})"
            look = look_of(legend, kind, side, "", 5.5)
            if look.name in _DARK_SHAPES:
                is_car = look.name == "car"
                look = look._replace(size=4 if is_car else 8, stretch=1.1 * is_car)
            entries[label] = look
        by_tone: dict[str, list[str]] = {}
        for state in legend["states"]:
            if state["tone"] and state["present"]:
                by_tone.setdefault(state["tone"], []).append(state["name"])
        states = {", ".join(names): tone for tone, names in by_tone.items()}
        for label, tone in {**rings, **states}.items():
            entries[label] = Look("none", 5, ring=self._ink(tone))
        self._entries(entries)

    def colours(self, name: str, key: Mapping[str, str]) -> None:
        """What the colours of a variable stand for."""
        if self._on_paper:
            key = {f"{name.replace('_', ' ')}: {label}": colour for label, colour in key.items()}
        else:
            self._heading(name.replace("_", " "))
        self._y += 8
        self._entries({label: Look("disc", 5, colour) for label, colour in key.items()})

    def _entries(self, entries: Mapping[str, Look]) -> None:
        self._y -= 8
        x = np.inf
        for label, look in entries.items():
            (text,) = wrapped(capital(label), self._room - 26, 11.5)
            width = 26 + text_width(text, 11.5)
            if x + width > self._room:
                x, self._y = 0, self._y - 22
            if look.name in _DARK_SHAPES:
                self.sheet.add(slab(self._left + x + 9, self._y + 4, 21, 19, 5), _PAPER)
            draw_glyph(
                self.sheet, (self._left + x + 9, self._y + 4), 0 if look.stretch else 1.57, look
            )
            ink = PALETTE["ink"] if self._on_paper else BRIGHT
            self.sheet.text(self._left + x + 24, self._y, text, ink, 11.5)
            x += width + 12

    def panels(self, panels: Sequence[Panel]) -> None:
        """The rulebook's panels, as far as they leave room for the events."""
        for title, lines in panels:
            if self._y - 34 - _LINE * min(len(lines), 2) < _KEPT_FOR_EVENTS:
                return
            self._heading(title)
            for number, (label, text, tone, pips) in enumerate(lines):
                self._y -= _LINE
                if self._y - _LINE < _KEPT_FOR_EVENTS and number + 1 < len(lines):
                    self.sheet.text(self._left, self._y, f"and {len(lines) - number} more", DIM, 11)
                    return
                (label,) = wrapped(label, self._room * (0.6 if text or pips else 1), 11.5)
                self.sheet.text(self._left, self._y, label, DIM, 11.5)
                right = self._left + self._room
                if pips > _MOST_PIPS:
                    text, pips = f"{text} {pips:,} ×", 1
                for _ in range(pips):
                    self.sheet.add(oval(right - 3, self._y + 4, 3), self._ink(tone))
                    right -= 8
                right -= 3 * bool(pips)
                (text,) = wrapped(text, right - self._left - text_width(label, 11.5) - 10, 11.5)
                self.sheet.text(
                    right - text_width(text, 11.5), self._y, text, self._ink(tone), 11.5
                )

    def events(self, events: Sequence[Event]) -> None:
        """The latest event, then those before it."""
        if events:
            self._heading("Latest")
        for age, event in enumerate(reversed(events)):
            if age and self._y - 24 - 16 * len(wrapped(event.text, self._room, 11.5, 5)) < 14:
                return
            self._y -= 5
            label = " · ".join(filter(None, (event.rule, capital(event.moment))))
            self._paragraph(label, self._ink("warning") if event.moment else DIM, 9.5, 1, True)
            self._paragraph(event.text, DIM if age else BRIGHT, 11.5, 5)

    def _heading(self, text: str) -> None:
        self._y -= 16
        self.sheet.add(slab(self._left + self._room / 2, self._y, self._room, 1, 0), "#2c3442")
        self._y -= 4
        self._paragraph(text.upper(), DIM, 9.5, 1, True)

    def _paragraph(
        self, text: str, colour: str, size: float, most: int, bold: bool = False
    ) -> None:
        for line in wrapped(text, self._room, size, most, bold):
            self._y -= size * 1.4
            self.sheet.text(self._left, self._y, line, colour, size, bold)

    def _ink(self, tone: str) -> str:
        if self._on_paper:
            return tone_colour(tone, self._legend["sides"])
        if tone == "neutral":
            return BRIGHT
        return mix(tone_colour(tone, self._legend["sides"]), "#ffffff", 0.3)


def capital(text: str) -> str:
    """`text` with its first letter in upper case."""
    return text[:1].upper() + text[1:]
