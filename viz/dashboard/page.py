"""The Solara page: the bar, the player with a form beside it, and the Lab."""

from pathlib import Path
from typing import Any

import reacton.ipyvuetify as v
import solara

from hueandcry.model import Scenario

from ..reports.tab import LabTab
from .bar import Bar
from .forms import Form
from .setup import Setup
from .tab import Tab

launches: list[Setup | Path] = []
"""The last is what every tab opens on. The server adds it; tabs share nothing else."""


@solara.component  # type: ignore[untyped-decorator]
def Layout(children: list[Any]) -> Any:
    """In the place of Solara's own frame."""
    return v.Html(tag="div", children=children)


@solara.component  # type: ignore[untyped-decorator]
def Page() -> Any:
    """One tab's dashboard."""
    shown, set_shown = solara.use_state(0)
    page, set_page = solara.use_state("Table")
    lab_opened, set_lab_opened = solara.use_state(False)
    tab: Tab = solara.use_memo(lambda: Tab(launches[-1], lambda: set_shown(lambda n: n + 1)), [])
    solara.use_effect(lambda: tab.close, [])

    def turn_to(name: str) -> None:
        set_page(name)
        if name != "Table":
            tab.player.tell("pause")
        if name == "Lab":
            set_lab_opened(True)

    def replay(scenario: Scenario, seed: int, policies: dict[str, str]) -> None:
        set_page("Table")
        with tab.reporting():
            tab.replay_from_lab(scenario, seed, policies)

    table = [v.Html(tag="div", class_="hue-holder", children=[tab.player])]
    if page in ("Set up", "What if") and tab.setup and not tab.seated:
        form = Form(tab, page == "What if", lambda: set_page("Table"))
        table.append(form.key(f"{page} {shown}"))
    parts = [
        Bar(tab, shown, page, turn_to),
        v.Html(tag="main", class_="hue-hidden" if page == "Lab" else "", children=table),
    ]
    if lab_opened and tab.setup:
        lab = LabTab(tab.setup.scenario, replay, tab.setup.policies, tab.setup.agents)
        kind = "hue-lab" if page == "Lab" else "hue-hidden"
        parts.append(v.Html(tag="div", class_=kind, children=[lab]))
    return v.Html(tag="div", class_="hue-dashboard", children=parts)
