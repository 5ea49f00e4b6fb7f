"""A sweep's report: one HTML page that needs no other file, and its charts as files to print."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from hueandcry.lab import (
    MOMENTS_KEY,
    Measure,
    Results,
    format_cell,
    format_number,
    format_value,
    indices,
    rerun_command,
)
from hueandcry.model import InputError, Json, atomic_write

from . import charts
from .activity import Activity, table_picture
from .comparisons import against_first, comparisons, summary
from .drawing import Chart, Scale, Whiskers, shortened

MOST_ROWS = 250
"""The longest table. runs.csv has the rest."""
MOST_POINTS = 10_000
"""Measures are left out, from the last, once there would be more cells times measures."""
MOST_GAMES_LISTED = 50_000
MOST_STUDY_CELLS_LISTED = 600
FIGURES = "figures"

HERE = Path(__file__).parent
_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(HERE),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters |= {"number": format_number, "commas": "{:,}".format, "percent": "{:.0%}".format}
_TEMPLATES.filters |= {"shortened": shortened, "value": format_value}


def write_report(folder: str | Path) -> Path:
    """Write report.html in a sweep's folder, finished or not, and return its path.

    Each chart also goes into the folder `figures` there, as .svg with its data as .csv.
    """
    report = Report(Results(folder))
    (figures := report.results.folder / FIGURES).mkdir(exist_ok=True)
    files = {figures / name: text for name, text in report.files.items()}
    files[page := report.results.folder / "report.html"] = report.page()
    for file, text in files.items():
        with atomic_write(file, overwrite=True) as draft:
            draft.write_bytes(text.encode())
    return page


class Report:
    """`body` is a piece of HTML, which report.css styles and report.js brings to life.

    `files` has the text of each of its charts' .svg and .csv, by name. Results are unfinished if
    they lack games, and also if they were `stopped` in the course of a search.
    """

    def __init__(self, results: Results, stopped: bool = False) -> None:
        results.require_games()
        self.results = results
        self.files: dict[str, str] = {}
        parts = _study(results) if results.definition.study else _sweep(results)
        self.body = _TEMPLATES.get_template("report.html").render(
            _facts(results) | parts | _activity(results), publish=self._publish, stopped=stopped
        )

    def page(self) -> str:
        """The whole page."""
        title = self.results.definition.about.title
        return _TEMPLATES.get_template("page.html").render(title=title, body=self.body)

    def _publish(self, chart: Chart) -> tuple[str, Markup, str]:
        """A chart's file name, picture and data, which join `files`."""
        name = stem = "-".join(re.findall(r"[^\W]+", chart.title.casefold()))[:80] or "chart"
        while f"{name}.svg" in self.files:
            name = f"{stem}-{len(self.files) // 2}"
            stem = name
        svg = getattr(_TEMPLATES.get_template("charts.svg").module, chart.kind)(chart)
        self.files |= {f"{name}.svg": str(svg), f"{name}.csv": chart.csv}
        return name, svg, self.files[f"{name}.csv"]


def _facts(results: Results) -> dict[str, Any]:
    definition = results.definition
    varied = {(axis.flag, axis.name) for axis in definition.axes}
    fixed = {
        f"{flag}.{key}".removeprefix("set."): value
        for flag in ("policy", "agent", "set")
        for key, value in definition.choices(0, flag).items()
        if (flag, key) not in varied
    }
    cells = definition.cells if definition.study or definition.about.every_cell else results.cells
    return {
        "results": results,
        "definition": definition,
        "about": definition.about,
        "fixed": format_cell(fixed),
        "unplayed": len(cells) * definition.runs - len(results.frame),
        "most_rows": MOST_ROWS,
        "games": json.dumps(_games(results)),
        "percent": Scale(0.0, 1.0),
    }


def _sweep(results: Results) -> dict[str, Any]:
    measures, sides = list(results.measures.values()), results.definition.about.sides
    shown = measures[: max(2, MOST_POINTS // len(results.cells))]
    outcomes = measures[: len(sides) + ("draws" in results.measures)]
    return {
        "outcomes": outcomes,
        "wins": outcomes and charts.cell_means(results, "Who wins", outcomes),
        "sections": [_section(results, measure) for measure in shown],
        "left_out": [measure.name for measure in measures[len(shown) :]],
        "events": charts.event_charts(results),
        "series": charts.series_charts(results),
    }


def _section(results: Results, measure: Measure) -> dict[str, Any]:
    found = comparisons(results, measure)
    reach = Scale.spanning(abs(end) for each in found for end in each.gap[:3]).high
    maps = list(charts.heat_maps(results, measure))
    drawn: list[Chart] = list(charts.curves(results, measure))
    return {
        "measure": measure,
        "comparisons": found,
        "differences": charts.differences(found, measure),
        "summary": summary(found, measure),
        "scale": Scale(-1.05 * reach, 1.05 * reach),
        "curves": drawn or [charts.cell_means(results, f"{measure.name} by cell", [measure])],
        "heat_maps": maps,
        "against_first": against_first(results, measure) if maps else [],
    }


def _study(results: Results) -> dict[str, Any]:
    """The indices of every measure that has them, the one that was asked for first."""
    assert results.definition.study
    measures, sections = dict(results.measures), []
    with suppress(InputError):
        asked = results.measure(results.definition.study.measure)
        measures = {asked.name: asked} | measures
    for measure in measures.values():
        with suppress(InputError):  # too few samples have it
            found = indices(results, measure)
            sections.append((measure, found, charts.index_chart(found, measure)))
    return {"sections": sections}


def _activity(results: Results) -> dict[str, Any]:
    activity = Activity(results)
    counts = {rule.id: activity.count(rule.id) for rule in results.definition.about.rules}
    heat = {rule: picture for rule in (MOMENTS_KEY, *counts) if (picture := activity.heat(rule))}
    fired = {rule: {"": count[:3]} for rule, count in counts.items() if count.mean}
    return {
        "counts": counts,
        "rule_chart": Whiskers("Rules fired", "times a game, and range over cells", fired),
        "busiest": Scale.spanning([0.0, *(count.mean for count in counts.values())]),
        "heat": heat,
        "table": activity.table,
        "picture": table_picture(activity.table) if activity.table and heat else None,
    }


def _games(results: Results) -> dict[str, Json]:
    """What report.js lists. Seeds are text, because JavaScript's numbers cannot hold them all."""
    definition, frame = results.definition, results.frame
    cells = results.cells[: MOST_STUDY_CELLS_LISTED if definition.study else None]
    early = results.run_of < max(1, MOST_GAMES_LISTED // len(cells))
    listed = early & (results.cell_of <= cells[-1])
    columns: Sequence[Any] = (
        results.cell_of[listed].tolist(),
        frame["seed"][listed].map(str),
        frame["winner"][listed].fillna(""),
        frame["turns_played"][listed].fillna(0).map(int),
        frame["error"][listed].fillna(""),
    )
    return {
        "sides": definition.about.sides,
        "labels": {cell: results.label(cell) for cell in cells},
        "reruns": {cell: rerun_command(definition, cell, "\0") for cell in cells},
        "rows": list(zip(*columns, strict=True)),
        "unlisted": int((~listed).sum()),
    }
