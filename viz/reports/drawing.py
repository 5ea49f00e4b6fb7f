"""The geometry of a chart. charts.svg draws it, for the page and for print alike."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import isfinite
from typing import ClassVar, NamedTuple

from matplotlib.ticker import MaxNLocator

from hueandcry.lab import Estimate, csv_lines, format_value
from hueandcry.model import Json

LETTER = 6.6
"""A generous width for a letter of a chart's text."""
MOST_LABELS = 10

Ticks = list[tuple[float, str]]


class Scale(NamedTuple):
    """Turns a value from `low` to `high` into a place from `start` to `end`: a percentage."""

    low: float
    high: float
    start: float = 0.0
    end: float = 100.0

    def __call__(self, value: float) -> float:
        part = (value - self.low) / (self.high - self.low) if self.high > self.low else 0.5
        return round(self.start + (self.end - self.start) * min(1.0, max(0.0, part)), 1)

    @classmethod
    def spanning(cls, values: Iterable[float]) -> "Scale":
        """The scale from the least to the greatest finite value."""
        finite = [value for value in values if isfinite(value)] or [0.0]
        return cls(min(finite), max(finite))


@dataclass
class Chart:
    """`kind` names its macro in charts.svg, and `table` is its data under a header."""

    kind: ClassVar[str]
    title: str
    table: Sequence[Sequence[Json]]
    width: float
    height: float

    @property
    def csv(self) -> str:
        """The data as a CSV file."""
        return csv_lines(self.table).decode()


class Lines(Chart):
    """Estimates against a number, or against values in a row. A line is a list of (x, estimate).

    `style` is "points", or for numbers "joined" (points on a line), "band" or "steps".
    """

    kind = "lines"

    def __init__(
        self,
        title: str,
        labels: tuple[str, str],
        lines: Mapping[str, Sequence[tuple[Json, Estimate]]],
        style: str,
        share: bool,
    ) -> None:
        self.labels, self.style = labels, style
        self.lines = {name: line for name, line in lines.items() if line}
        points = [(name, *point) for name, line in self.lines.items() for point in line]
        self.legend, rows = _legend([name for name in self.lines if name], 56, 470)
        self.top, self.bottom = 12 + 17 * rows, 232 + 17 * rows
        table: list[list[Json]] = [["line", labels[0], "mean", "low", "high", "seeds"]]
        table += [[name, x, *estimate] for name, x, estimate in points]
        super().__init__(title, table, 480, self.bottom + 44)
        estimates = [estimate for *_, estimate in points]
        ends = _ends(estimates)
        if style == "band" and all(estimate.value >= 0 for estimate in estimates):
            ends = [max(end, 0.0) for end in ends]  # a count's band is cut off at zero
        self.y, self.y_ticks = axis(ends, self.bottom, self.top, share)
        self.left, self.right = 30 + LETTER * max(len(text) for _, text in self.y_ticks), 466
        self.x, self.x_ticks = self._across([x for _, x, _ in points])

    def _across(self, values: list[Json]) -> tuple[Callable[[Json], float], Ticks]:
        if self.style in ("band", "steps"):
            scale = Scale(min([0, *values]), max([0, *values]), self.left, self.right)
            ticks = [it for it in round_numbers(*scale[:2], 6) if scale.low <= it <= scale.high]
            if all(float(it).is_integer() for it in values):
                ticks = [it for it in ticks if it.is_integer()]
            return scale.__call__, [(scale(it), f"{it:,g}") for it in ticks]
        texts = list(dict.fromkeys(map(format_value, values)))
        places = {format_value(it): it for it in values}
        if self.style == "points":
            places = {text: index for index, text in enumerate(texts)}
        low, high = Scale.spanning(places.values())[:2]
        margin = (high - low) * max(0.04, 0.5 / max(1, len(places)))
        scale = Scale(low - margin, high + margin, self.left, self.right)
        room = (self.right - self.left) / min(max(len(texts), 1), MOST_LABELS)
        letters = max(7, int(room / LETTER))
        labelled = sorted((scale(at), shortened(text, letters)) for text, at in places.items())
        return lambda value: scale(places[format_value(value)]), _uncrowded(labelled)

    def path(self, line: Sequence[tuple[Json, Estimate]], field: str) -> list[str]:
        """The corners of a line through each estimate's `value`, `low` or `high`."""
        corners: list[tuple[float, float]] = []
        for x, estimate in line:
            if self.style == "steps" and corners:
                corners.append((self.x(x), corners[-1][1]))
            corners.append((self.x(x), self.y(getattr(estimate, field))))
        return [f"{x:g},{y:g}" for x, y in corners]


class Whiskers(Chart):
    """A row for each label, with an estimate of each series and a line across them at `mark`."""

    kind = "whiskers"

    def __init__(
        self,
        title: str,
        label: str,
        rows: Mapping[str, Mapping[str, Sequence[float]]],
        share: bool = False,
        mark: float = 0.0,
    ) -> None:
        self.label, self.rows = label, rows
        self.series = list(dict.fromkeys(name for row in rows.values() for name in row))
        self.left = 16 + LETTER * max((len(shortened(name, 64)) for name in rows), default=0)
        self.right, self.step = self.left + 320, 14 + 7 * len(self.series)
        self.legend, lines = _legend([it for it in self.series if it], self.left, self.right)
        self.top = 8 + 17 * lines
        self.bottom = self.top + self.step * len(rows)
        table: list[list[Json]] = [["row", "series", "value", "low", "high"]]
        table += [[key, name, *it[:3]] for key, row in rows.items() for name, it in row.items()]
        super().__init__(title, table, self.right + 24, self.bottom + 44)
        ends = _ends(it for row in rows.values() for it in row.values())
        self.x, self.x_ticks = axis([mark, *ends], self.left, self.right, share)
        self.mark = self.x(mark)


class HeatMap(Chart):
    """A measure against two keys. `show` spells a mean."""

    kind = "heat_map"

    def __init__(
        self,
        title: str,
        keys: tuple[str, str],
        columns: Sequence[str],
        rows: Mapping[str, Sequence[Estimate]],
        show: Callable[[float], str],
        share: bool,
    ) -> None:
        (self.down, self.across), self.columns, self.rows, self.show = keys, columns, rows, show
        values = (estimate.value for row in rows.values() for estimate in row)
        self.shade = Scale(0.0, 1.0) if share else Scale.spanning(values)
        self.left = 34 + LETTER * max(len(shortened(value, 24)) for value in rows)
        self.step = max(48, 8 + LETTER * max(len(shortened(value, 24)) for value in columns))
        table: list[list[Json]] = [[*keys, "mean", "low", "high", "seeds"]]
        for down, row in rows.items():
            table += [[down, across, *it] for across, it in zip(columns, row, strict=True)]
        size = max(self.step * len(columns), 200), max(34 * len(rows), LETTER * len(self.down))
        super().__init__(title, table, self.left + size[0] + 8, size[1] + 52)


def axis(
    values: Iterable[float], start: float, end: float, share: bool = False
) -> tuple[Scale, Ticks]:
    """A scale between round numbers that take `values` in, and its ticks."""
    low, high = Scale.spanning(values)[:2]
    ends = (low, high) if high > low else (low - 1, high + 1)
    ticks = [0.0, 0.25, 0.5, 0.75, 1.0] if share else round_numbers(*ends, 5)
    scale = Scale(ticks[0], ticks[-1], start, end)
    spelt = (f"{tick:.0%}" if share else f"{tick:z,.8g}".replace("-", "−") for tick in ticks)
    return scale, [(scale(tick), text) for tick, text in zip(ticks, spelt, strict=True)]


def round_numbers(low: float, high: float, most: int) -> list[float]:
    """Evenly spaced round numbers from at or below `low` to at or above `high`."""
    return [float(it) for it in MaxNLocator(most, steps=[1, 2, 5, 10]).tick_values(low, high)]


def shortened(text: str, letters: int) -> str:
    """Text that XML can hold, with its middle left out if it is too long."""
    text = "".join(sign if sign.isprintable() else " " for sign in text)
    head = (letters - 1) // 2
    return text if len(text) <= letters else f"{text[:head]}…{text[head + 1 - letters :]}"


def _ends(estimates: Iterable[Sequence[float]]) -> list[float]:
    return [end for estimate in estimates for end in estimate[:3]]


def _legend(names: Sequence[str], left: float, right: float) -> tuple[list[Json], int]:
    """The x, y and text of each entry, in as many rows as it takes, and the number of rows."""
    entries, x, row = [], left, 0
    for name in names:
        text = shortened(name, int((right - left - 28) / LETTER))
        if x > left and x + 28 + LETTER * len(text) > right:
            x, row = left, row + 1
        entries.append((round(x, 1), 12 + 17 * row, text))
        x += 38 + LETTER * len(text)
    return entries, row + bool(names)


def _uncrowded(ticks: Ticks) -> Ticks:
    kept = ticks[:1]
    for at, text in ticks[1:]:
        if at - kept[-1][0] >= LETTER * (len(text) + len(kept[-1][1]) + 1) / 2:
            kept.append((at, text))
    return kept
