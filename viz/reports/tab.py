"""The dashboard's Lab tab: sweep the scenario on show, read the report, and replay any game."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import anywidget
import solara
import traitlets

from hueandcry.lab import BEYOND_KEYS, Players
from hueandcry.model import InputError, Json, Scenario

from .experiments import Experiment, offered
from .page import HERE

OnReplay = Callable[[Scenario, int, Mapping[str, str]], object]


def _text(*names: str) -> str:
    return "\n".join((HERE / name).read_text("utf-8") for name in names)


def _keys(scenario: Scenario, policies: Players, agents: Players) -> list[dict[str, Json]]:
    try:
        return offered(scenario, policies, agents)
    except InputError:  # a user's file has been broken since; starting a sweep will say how
        return offered(replace(scenario, parameters={}), {}, {})


class LabWidget(anywidget.AnyWidget):
    """The tab's page (tab.js). The browser asks and this answers, so no thread writes to it."""

    _esm = _text("report.js", "tab.js")
    sheet = traitlets.Unicode(_text("report.css", "tab.css")).tag(sync=True)
    form = traitlets.Dict().tag(sync=True)
    reply = traitlets.Callable()

    def __init__(self, **traits: Any) -> None:
        super().__init__(**traits)
        self.on_msg(self._on_request)

    def _on_request(self, _: object, request: dict[str, Json], buffers: object) -> None:
        try:
            answer = self.reply(request)
        except InputError as error:
            answer = {"error": str(error)}
        self.send({"ticket": request.get("ticket"), **answer})


@solara.component  # type: ignore[untyped-decorator]
def LabTab(
    scenario: Scenario,
    on_replay: OnReplay,
    policies: Players | None = None,
    agents: Players | None = None,
) -> Any:
    """`on_replay(scenario, seed, policies)` shows a game. The players come from the server only."""
    latest = solara.use_ref(None)

    def stop() -> None:
        if latest.current:
            latest.current.stop()

    def reply(request: Mapping[str, Json]) -> dict[str, Json]:
        wanted = request.get("do")
        if wanted == "start":
            started = Experiment(scenario, request, *players)
            stop()
            latest.current = started
        experiment: Experiment | None = latest.current
        if experiment is None:
            return {}
        if wanted == "replay":
            on_replay(*experiment.game(request.get("cell"), request.get("seed")))
            return {}
        if wanted == "download":
            return {"text": experiment.file(request.get("name"))}
        if wanted == "stop":
            stop()
        return experiment.status

    solara.use_effect(lambda: stop, [])
    players = policies or {}, agents or {}
    keys = solara.use_memo(lambda: _keys(scenario, *players), [id(scenario), *players])
    form = {"name": scenario.name, "keys": keys, "sides": list(scenario.rules.sides)}
    form["beyondKeys"] = BEYOND_KEYS
    return LabWidget.element(form=form, reply=reply)
