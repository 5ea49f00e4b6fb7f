"""A sweep's report: one HTML page that needs no other file."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jinja2

from hueandcry.lab import MOMENTS_KEY, Measure, Results, format_cell, format_number, rerun_command
from hueandcry.model import Json, atomic_write

from .activity import Activity, table_picture
from .charts import Scale, curves, heat_maps
from .comparisons import against_first, comparisons, summary

MOST_ROWS = 250
"""The longest table. runs.csv has the rest."""
MOST_POINTS = 10_000
"""Measures are left out, from the last, once there would be more cells times measures."""
MOST_GAMES_LISTED = 50_000

HERE = Path(__file__).parent
_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(HERE),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters |= {"number": format_number, "commas": "{:,}".format, "percent": "{:.0%}".format}


def write_report(folder: str | Path) -> Path:
    """Write report.html in a sweep's folder, finished or not, and return its path."""
    results = Results(folder)
    page = report_page(results)
    with atomic_write(file := results.folder / "report.html", overwrite=True) as draft:
        draft.write_text(page, "utf-8")
    return file


def report_page(results: Results) -> str:
    """The whole page."""
    title = results.definition.about.title
    return _TEMPLATES.get_template("page.html").render(title=title, body=report_body(results))


def report_body(results: Results) -> str:
    """The report as a piece of HTML, which report.css styles and report.js brings to life."""
    results.require_games()
    definition, measures = results.definition, list(results.measures.values())
    sides, cells = definition.about.sides, results.cells
    shown = measures[: max(2, MOST_POINTS // len(cells))]
    activity = Activity(results)
    counts = {rule.id: activity.count(rule.id) for rule in definition.about.rules}
    heat = {rule: picture for rule in (MOMENTS_KEY, *counts) if (picture := activity.heat(rule))}
    varied = {(axis.flag, axis.name) for axis in definition.axes}
    fixed = {
        f"{flag}.{key}".removeprefix("set."): value
        for flag in ("policy", "agent", "set")
        for key, value in definition.choices(0, flag).items()
        if (flag, key) not in varied
    }
    return _TEMPLATES.get_template("report.html").render(
        results=results,
        definition=definition,
        about=definition.about,
        fixed=format_cell(fixed),
        unplayed=len(cells) * definition.runs - len(results.frame),
        outcomes=measures[: len(sides) + ("draws" in results.measures)],
        sections=[_section(results, measure) for measure in shown],
        left_out=[measure.name for measure in measures[len(shown) :]],
        most_rows=MOST_ROWS,
        counts=counts,
        busiest=Scale.spanning([0.0, *(count.mean for count in counts.values())]),
        heat=heat,
        table=activity.table,
        picture=table_picture(activity.table) if activity.table and heat else None,
        games=json.dumps(_games(results)),
        percent=Scale(0.0, 1.0),
    )


def _section(results: Results, measure: Measure) -> dict[str, Any]:
    found = comparisons(results, measure)
    reach = Scale.spanning(abs(end) for each in found for end in each.gap[:3]).high
    maps = list(heat_maps(results, measure))
    return {
        "measure": measure,
        "comparisons": found,
        "summary": summary(found, measure),
        "scale": Scale(-1.05 * reach, 1.05 * reach),
        "curves": list(curves(results, measure)),
        "heat_maps": maps,
        "against_first": against_first(results, measure) if maps else [],
    }


def _games(results: Results) -> dict[str, Json]:
    """What report.js lists. Seeds are text, because JavaScript's numbers cannot hold them all."""
    definition, frame = results.definition, results.frame
    listed = frame["seed"] < definition.seed + max(1, MOST_GAMES_LISTED // len(results.cells))
    columns: Sequence[Any] = (
        results.cell_of[listed].tolist(),
        frame["seed"][listed].map(str),
        frame["winner"][listed].fillna(""),
        frame["turns_played"][listed].fillna(0).map(int),
        frame["error"][listed].fillna(""),
    )
    return {
        "sides": definition.about.sides,
        "labels": {cell: results.label(cell) for cell in results.cells},
        "reruns": {cell: rerun_command(definition, cell, "\0") for cell in results.cells},
        "rows": list(zip(*columns, strict=True)),
        "unlisted": int((~listed).sum()),
    }
