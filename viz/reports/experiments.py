"""What the Lab tab may ask for, and the thread that plays it. Nothing here trusts the browser."""

import threading
from collections.abc import Callable, Mapping
from math import prod
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hueandcry import lab
from hueandcry.lab import Players
from hueandcry.model import InputError, Json, Scenario, blame, match_name, policies_of

from .page import report_body, report_page

MOST_RUNS = 5_000
MOST_GAMES = 50_000
"""In one sweep from the tab. Larger ones belong on the command line, where they can resume."""


def offered(scenario: Scenario) -> list[dict[str, Json]]:
    """The keys that the tab can vary, each with some values to start from."""
    keys = []
    for info in scenario.settings.describe():
        if values := lab.values_to_try(info):
            keys.append((info.key, "Settings", info.doc, values))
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

    `request` has the `kind` (sweep, balance or readings), `runs`, and `vary`: pairs of a key and
    its values as typed.
    """

    def __init__(
        self, scenario: Scenario, request: Mapping[str, Json], policies: Players, agents: Players
    ) -> None:
        self.scenario = scenario
        self._players = {"policies": policies, "agents": agents}
        self._results: lab.Results | None = None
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
        results = self._finished()
        definition, rules = results.definition, self.scenario.rules
        cell = int(match_name(cell, map(str, results.cells), "cell"))
        seed = int(match_name(seed, map(str, definition.seeds), "seed"))
        seated = definition.choices(cell, "policy")
        built_in = {side: name for side, name in seated.items() if name in policies_of(rules, side)}
        return self.scenario.changed(definition.choices(cell, "set")), seed, built_in

    def file(self, name: Json) -> str:
        """The text of runs.csv or report.html."""
        results = self._finished()
        if match_name(name, ("runs.csv", "report.html"), "file") == "runs.csv":
            return (results.folder / "runs.csv").read_text("utf-8")
        return report_page(results)

    def _finished(self) -> lab.Results:
        if self._results is None:
            raise InputError("there are no results yet.")
        return self._results

    def _question(self, request: Mapping[str, Json]) -> Callable[..., object]:
        kind = match_name(request.get("kind"), ("sweep", "balance", "readings"), "question")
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
        return lambda **how: lab.sweep(scenario, runs, vary, **how)

    def _vetted(self, pairs: Json) -> dict[str, list[Any]]:
        """Only keys that were offered, and only built-in names for policies: never a file."""
        if not isinstance(pairs, list) or any(type(p) is not list or len(p) != 2 for p in pairs):
            raise InputError("expected keys, each with its values.", key="vary")
        keys, vary = [each["key"] for each in offered(self.scenario)], {}
        for typed, text in pairs:
            key, values = match_name(typed, keys, "setting"), lab.parse_values(str(text)[:2000])
            if key in vary:
                raise InputError(f"{key} is varied twice; list all its values once.")
            if key.startswith("policy."):
                names = policies_of(self.scenario.rules, key.removeprefix("policy."))
                values = [match_name(value, names, "policy") for value in values]
            vary[key] = values
        return vary

    def _play(self, question: Callable[..., object]) -> None:
        folder, status = Path(self._folder.name), {}
        try:
            try:
                found = question(out=folder, progress=self._note, **self._players)
                status["answer"] = found.text if isinstance(found, lab.Finding) else ""
            except _Stopped:
                status["answer"] = "Stopped."
                if not lab.SweepTally(folder).played:
                    return
            self._results = lab.Results(folder)
            status["report"] = report_body(self._results)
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
