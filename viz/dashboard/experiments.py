"""What the Lab tab may ask for, and the thread that plays it. Nothing here trusts the browser."""

import csv
import io
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from math import prod
from pathlib import Path
from typing import Any

from hueandcry import lab
from hueandcry.model import InputError, Json, is_parameter, match_name, policies_of
from hueandcry.scenarios import Description, load, short_name

from ..reports.page import Report
from .trouble import explain, temporary_folder
from .working import in_background

MOST_RUNS = 5_000
MOST_GAMES = 50_000
"""In one sweep from the tab. Larger ones belong on the command line, where they can resume."""

_KINDS = {
    "sweep": "Sweep",
    "balance": "Even game",
    "readings": "Readings",
    "sensitivity": "Sensitivity",
}
_CLOSING_SECONDS = 10


def _players(game: Description, launch: Description | None) -> dict[str, dict[str, str]]:
    """For each `policy.SIDE` and replaced `agent.KIND`, who may play it, by short name."""
    rules = game.scenario.rules
    own = [it for it in (launch, game) if it and it.scenario.rules is rules]
    names = {
        f"policy.{side}": [*policies_of(rules, side), *(it.policies[side] for it in own)]
        for side in rules.sides
    }
    names |= {f"agent.{kind}": [lab.BUILT_IN_AGENT, name] for kind, name in game.agents.items()}
    return {key: {short_name(name): name for name in them} for key, them in names.items()}


def offered(game: Description, launch: Description | None) -> list[dict[str, Json]]:
    """The keys that the tab can vary, each with some values to start from."""
    keys = []
    for info in (*game.scenario.settings.describe(), *game.parameters().describe()):
        if values := lab.values_to_try(info):
            group = "Parameters" if is_parameter(info.key) else "Settings"
            keys.append((info.key, group, info.doc, values))
    for key, names in _players(game, launch).items():
        keys.append((key, "Players", f"Who plays the {key.partition('.')[2]}.", list(names)))
    return [
        {"key": key, "group": group, "doc": doc, "values": ", ".join(map(lab.format_value, values))}
        for key, group, doc, values in keys
    ]


class _Stopped(Exception):
    """Raised in the sweep to end it."""


class Experiment:
    """One sweep or question, played in the background into a temporary folder.

    `request` has the `kind` (sweep, balance, readings or sensitivity), `runs`, and `vary`: pairs of
    a key and its values as typed. A sweep may ask for `series`; sensitivity has a `method` and
    `samples`. It varies `game` as it is at its end, with the user's files as they are now.
    """

    def __init__(
        self, game: Description, request: Mapping[str, Json], launch: Description | None = None
    ) -> None:
        self._game = game = game.at().afresh().pruned()
        self._launch = launch and launch.afresh()
        self._report: Report | None = None
        self._stopping = False
        self._status: dict[str, Json] = {"running": True, "done": 0, "total": 0}
        # The sweep is given the scenario as a command would name it, so that its report can too.
        self._bare = replace(game.scenario, parameters={}, policies={})
        self._source = [f"{game.scenario.name}.toml"]
        self._how: dict[str, Any] = {"scenario": self._bare, "settings": game.scenario.parameters}
        if game.built_in:
            name, settings = game.built_in
            self._source = [name, *(["--map", str(game.street_map)] if game.street_map else [])]
            self._how = {"scenario": name, "settings": settings, "map": game.street_map}
        kind = match_name(request.get("kind"), _KINDS, "question")
        ranges = kind in ("balance", "sensitivity")
        vary = {} if kind == "readings" else self._vetted(request.get("vary"), ranges)
        question = self._question(kind, vary, request)
        self.title = f"{_KINDS[kind]} of {game.scenario.name}{': ' * bool(vary)}{', '.join(vary)}"
        self.asked = {key: request.get(key) for key in ("vary", "runs", "series")}
        self._folder = temporary_folder()
        self._thread = in_background(lambda: self._play(question))

    @property
    def status(self) -> dict[str, Json]:
        """`done` of `total` games while `running`; then an `answer`, `report` or `error`."""
        return self._status

    def stop(self) -> None:
        """End soon, and report on the games so far."""
        self._stopping = True

    def close(self) -> None:
        """Stop, and remove the results."""
        self.stop()
        self._thread.join(_CLOSING_SECONDS)
        self._folder.cleanup()

    @property
    def size(self) -> int:
        """About how many bytes its files, and the report in memory, take."""
        files = (it for name in ("*.csv", "*.jsonl") for it in Path(self._folder.name).glob(name))
        return 2 * sum(it.stat().st_size for it in files) + len(self._status.get("report", ""))

    def game(self, cell: Json, seed: Json) -> Description:
        """One of the games, with the user's code as it was swept."""
        results = self._finished().results
        definition, game = results.definition, self._game
        cell = int(match_name(cell, map(str, results.cells), "cell"))
        seed = int(match_name(seed, map(str, definition.seeds(cell)), "seed"))
        settings = definition.choices(cell, "set")
        if game.built_in:
            loaded = load(game.built_in[0], settings, map=game.street_map)
            scenario = replace(loaded, name=self._bare.name, title=self._bare.title)
        else:
            scenario = self._bare.changed(settings)
        players = _players(game, self._launch)
        policies, agents = (
            {
                key: players[f"{flag}.{key}"][short_name(name)]
                for key, name in definition.choices(cell, flag).items()
                if (flag, name) != ("agent", lab.BUILT_IN_AGENT)
            }
            for flag in ("policy", "agent")
        )
        return Description(scenario, seed, policies, agents, game.street_map)

    def file(self, name: Json) -> str:
        """The text of one of the `files` in the status."""
        report = self._finished()
        if (name := match_name(name, self._files(), "file")) == "report.html":
            return report.page()
        if name.endswith(".toml"):
            return Description(self._bare).scenario_text()
        text = Path(self._folder.name, name).read_bytes().decode()
        fixed = report.results.definition.provenance.differences
        return _with_columns(text, fixed) if name == "runs.csv" else text

    def _files(self) -> list[str]:
        tables = sorted(it.name for it in Path(self._folder.name).glob("*.csv"))
        return [*tables, "report.html", *([] if self._game.built_in else self._source)]

    def _finished(self) -> Report:
        if self._report is None:
            raise InputError("there are no results yet.")
        return self._report

    def _question(
        self, kind: str, vary: dict[str, list[Any]], request: Mapping[str, Json]
    ) -> Callable[..., object]:
        if kind == "sensitivity":
            return self._study(vary, request)
        runs = request.get("runs")
        if type(runs) is not int or not 1 <= runs <= MOST_RUNS:
            raise InputError(f"give a whole number from 1 to {MOST_RUNS:,}.", key="runs")
        if kind == "readings":
            return partial(lab.readings, runs=runs)
        if kind == "balance":
            return partial(lab.balance, runs=runs, **self._to_balance(vary))
        if runs * prod(map(len, vary.values())) > MOST_GAMES:
            raise InputError(f"for more than {MOST_GAMES:,} games, use `hueandcry sweep`.")
        return partial(lab.sweep, runs=runs, vary=vary, series=request.get("series") is True)

    def _to_balance(self, vary: dict[str, list[Any]]) -> dict[str, Any]:
        """A number is sought from the lowest of its values to the highest."""
        if len(vary) != 1:
            raise InputError("choose one setting to balance, and set any other to “nothing”.")
        ((key, values),) = vary.items()
        infos = (*self._bare.settings.describe(), *self._game.parameters().describe())
        if (choices := next((info.choices for info in infos if info.key == key), None)) is None:
            raise InputError("is not a number or a choice; sweep over it instead.", key=key)
        if choices:
            if values and set(map(lab.format_value, values)) != set(map(lab.format_value, choices)):
                raise InputError("every choice is tried. To try only some, sweep them.", key=key)
            return {"key": key}
        if values and not (_all_numbers(values) and min(values) < max(values)):
            raise InputError("give the lowest and the highest number to try, or none.", key=key)
        return {"key": key, "between": (min(values), max(values)) if values else None}

    def _study(
        self, vary: dict[str, list[Any]], request: Mapping[str, Json]
    ) -> Callable[..., object]:
        """Each key ranges over its values. The report then has the indices of every measure."""
        method = match_name(request.get("method"), lab.BEYOND_KEYS, "method")
        samples, sides = request.get("samples"), self._bare.rules.sides
        if type(samples) is int and samples * (len(vary) + lab.BEYOND_KEYS[method]) > MOST_GAMES:
            raise InputError(f"for more than {MOST_GAMES:,} games, use `hueandcry sensitivity`.")
        ranges: dict[str, Any] = {
            key: (min(it), max(it)) if _all_numbers(it) else it for key, it in vary.items()
        }
        measure = f"{sides[0]} wins" if sides else "turns_played"
        return partial(
            lab.sensitivity, ranges=ranges, measure=measure, method=method, samples=samples
        )

    def _vetted(self, pairs: Json, ends_too: bool) -> dict[str, list[Any]]:
        """Only keys and players that were offered: never a file of the browser's choosing."""
        if not isinstance(pairs, list) or any(type(p) is not list or len(p) != 2 for p in pairs):
            raise InputError("expected keys, each with its values.", key="vary")
        keys, vary = [each["key"] for each in offered(self._game, self._launch)], {}
        for typed, text in pairs:
            key, text = match_name(typed, keys, "setting"), str(text)[:2000]
            is_range = ends_too and text.count(":") == 1
            values = list(lab.parse_ends(text)) if is_range else lab.parse_values(text)
            if key in vary:
                raise InputError(f"{key} is varied twice; list all its values once.")
            if names := _players(self._game, self._launch).get(key):
                what = key.partition(".")[0]
                values = [names[match_name(value, names, what)] for value in values]
            vary[key] = values
        return vary

    def _play(self, question: Callable[..., Any]) -> None:
        folder, status, stopped = Path(self._folder.name), dict[str, Json](), False
        players = {"policies": self._game.policies, "agents": self._game.agents}
        try:
            try:
                found = question(out=folder, progress=self._note, **self._how, **players)
                # A study's report leads with its own answer.
                answers = isinstance(found, lab.Finding) and "chance" not in found.table
                status["answer"] = found.text if answers else ""
            except _Stopped:
                stopped, status["answer"] = True, "Stopped before the end."
                if not lab.SweepTally(folder).played:
                    return
            results = lab.Results(folder)
            results.definition.about.source = self._source
            self._report = Report(results, stopped)
            status |= {"report": self._report.body, "files": self._files()}
        except Exception as error:
            status["error"] = explain(error)
        finally:
            self._status = status

    def _note(self, done: int, total: int) -> None:
        if self._stopping:
            raise _Stopped
        self._status = {"running": True, "done": done, "total": total}


def _all_numbers(values: list[Json]) -> bool:
    return bool(values) and all(isinstance(value, int | float) for value in values)


def _with_columns(table: str, fixed: Mapping[str, tuple[Json, Json]]) -> str:
    """A CSV with what was not at its default in every game, since no sweep.json goes with it."""
    if not fixed:
        return table
    head, *rows = csv.reader(io.StringIO(table, newline=""))
    names = [f"set_{key}" if key in head else key for key in fixed]
    more = lab.csv_lines([names, [value for _, value in fixed.values()]]).decode()
    names, values = csv.reader(io.StringIO(more, newline=""))
    whole = io.StringIO()
    csv.writer(whole).writerows([head + names, *(row + values for row in rows)])
    return whole.getvalue()
