"""What the Lab tab may ask for, and the thread that plays it. Nothing here trusts the browser."""

import threading
from collections.abc import Callable, Mapping
from dataclasses import replace
from math import prod
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hueandcry import lab
from hueandcry.lab import Players
from hueandcry.model import InputError, Json, Scenario, blame, is_parameter, match_name, policies_of

from .page import Report

MOST_RUNS = 5_000
MOST_GAMES = 50_000
"""In one sweep from the tab. Larger ones belong on the command line, where they can resume."""

_KINDS = ("sweep", "balance", "readings", "sensitivity")


def offered(scenario: Scenario, policies: Players, agents: Players) -> list[dict[str, Json]]:
    """The keys that the tab can vary, each with some values to start from."""
    keys = []
    for info in lab.SweepBaseline(scenario, None, policies, agents).describe():
        if values := lab.values_to_try(info):
            group = "Parameters" if is_parameter(info.key) else "Settings"
            keys.append((info.key, group, info.doc, values))
    for side in scenario.rules.sides:
        names = list(policies_of(scenario.rules, side))
        keys.append((f"policy.{side}", "Policies", f"Who plays the {side} side.", names))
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
    `samples`.
    """

    def __init__(
        self, scenario: Scenario, request: Mapping[str, Json], policies: Players, agents: Players
    ) -> None:
        self.scenario = scenario
        self._players = {"policies": policies, "agents": agents}
        self._report: Report | None = None
        self._stopping = False
        self._status: dict[str, Json] = {"running": True, "done": 0, "total": 0}
        question = self._question(request)
        # Removed with the last reference to this experiment, which its thread holds while it runs.
        self._folder = TemporaryDirectory(prefix="hueandcry-lab-", ignore_cleanup_errors=True)
        threading.Thread(target=self._play, args=(question,), daemon=True).start()

    @property
    def status(self) -> dict[str, Json]:
        """`done` of `total` games while `running`; then an `answer`, `report` or `error`."""
        return self._status

    def stop(self) -> None:
        """End soon, and report on the games so far."""
        self._stopping = True

    def game(self, cell: Json, seed: Json) -> tuple[Scenario, int, dict[str, str]]:
        """The scenario, seed and built-in policies of one of the games."""
        results = self._finished().results
        definition, rules = results.definition, self.scenario.rules
        cell = int(match_name(cell, map(str, results.cells), "cell"))
        seed = int(match_name(seed, map(str, definition.seeds(cell)), "seed"))
        seated = definition.choices(cell, "policy")
        built_in = {side: name for side, name in seated.items() if name in policies_of(rules, side)}
        scenario = self.scenario.changed(definition.choices(cell, "set"))
        kept = {k: it for k, it in scenario.parameters.items() if not definition.lacks(cell, k)}
        return replace(scenario, parameters=kept), seed, built_in

    def file(self, name: Json) -> str:
        """The text of one of the `files` in the status."""
        report = self._finished()
        if (name := match_name(name, self._files(), "file")) == "report.html":
            return report.page()
        return Path(self._folder.name, name).read_text("utf-8")

    def _files(self) -> list[str]:
        return [*sorted(it.name for it in Path(self._folder.name).glob("*.csv")), "report.html"]

    def _finished(self) -> Report:
        if self._report is None:
            raise InputError("there are no results yet.")
        return self._report

    def _question(self, request: Mapping[str, Json]) -> Callable[..., object]:
        kind = match_name(request.get("kind"), _KINDS, "question")
        if kind == "sensitivity":
            return self._study(request)
        runs, scenario = request.get("runs"), self.scenario
        if type(runs) is not int or not 1 <= runs <= MOST_RUNS:
            raise InputError(f"give a whole number from 1 to {MOST_RUNS:,}.", key="runs")
        vary = self._vetted(request.get("vary"))
        if kind == "readings":
            return lambda **how: lab.readings(scenario, runs=runs, **how)
        if kind == "balance":
            if not vary:
                raise InputError("choose the setting to balance.")
            return lambda **how: lab.balance(scenario, next(iter(vary)), runs=runs, **how)
        if runs * prod(map(len, vary.values())) > MOST_GAMES:
            raise InputError(f"for more than {MOST_GAMES:,} games, use `hueandcry sweep`.")
        series = request.get("series") is True
        return lambda **how: lab.sweep(scenario, runs, vary, series=series, **how)

    def _study(self, request: Mapping[str, Json]) -> Callable[..., object]:
        """Each key ranges over its values. The report then has the indices of every measure."""
        method = match_name(request.get("method"), lab.BEYOND_KEYS, "method")
        samples, vary = request.get("samples"), self._vetted(request.get("vary"), ends_too=True)
        if type(samples) is int and samples * (len(vary) + lab.BEYOND_KEYS[method]) > MOST_GAMES:
            raise InputError(f"for more than {MOST_GAMES:,} games, use `hueandcry sensitivity`.")
        ranges: dict[str, Any] = {}
        for key, values in vary.items():
            numbers = values and all(isinstance(value, int | float) for value in values)
            ranges[key] = (min(values), max(values)) if numbers else values
        sides = self.scenario.rules.sides
        study = (self.scenario, ranges, f"{sides[0]} wins" if sides else "turns_played")
        return lambda **how: lab.sensitivity(*study, method=method, samples=samples, **how)

    def _vetted(self, pairs: Json, ends_too: bool = False) -> dict[str, list[Any]]:
        """Only keys that were offered, and only built-in names for policies: never a file."""
        if not isinstance(pairs, list) or any(type(p) is not list or len(p) != 2 for p in pairs):
            raise InputError("expected keys, each with its values.", key="vary")
        keys, vary = [each["key"] for each in offered(self.scenario, **self._players)], {}
        for typed, text in pairs:
            key, text = match_name(typed, keys, "setting"), str(text)[:2000]
            is_range = ends_too and text.count(":") == 1
            values = list(lab.parse_ends(text)) if is_range else lab.parse_values(text)
            if key in vary:
                raise InputError(f"{key} is varied twice; list all its values once.")
            if key.startswith("policy.") and not is_parameter(key):
                names = policies_of(self.scenario.rules, key.removeprefix("policy."))
                values = [match_name(value, names, "policy") for value in values]
            vary[key] = values
        return vary

    def _play(self, question: Callable[..., Any]) -> None:
        folder, status = Path(self._folder.name), dict[str, Json]()
        try:
            try:
                found = question(out=folder, progress=self._note, **self._players)
                # A study's report leads with its own answer.
                answers = isinstance(found, lab.Finding) and "chance" not in found.table
                status["answer"] = found.text if answers else ""
            except _Stopped:
                status["answer"] = "Stopped."
                if not lab.SweepTally(folder).played:
                    return
            self._report = Report(lab.Results(folder))
            status |= {"report": self._report.body, "files": self._files()}
        except InputError as error:
            status["error"] = str(error)
        except Exception as error:
            status["error"] = blame(error) or f"{type(error).__name__}: {error}"
            raise
        finally:
            self._status = status

    def _note(self, done: int, total: int) -> None:
        if self._stopping:
            raise _Stopped
        self._status = {"running": True, "done": done, "total": total}
