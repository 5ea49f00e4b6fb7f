"""The Solara page: the bar, the player with a form beside it, and the Lab.

It holds nothing of its own. All that it shows is its tab's, which outlives it.
"""

from collections.abc import Callable
from functools import partial
from typing import Any
from urllib.parse import parse_qs

import reacton.ipyvuetify as v
import solara

from .bar import Bar
from .forms import FORMS, Form
from .lab_tab import LabWidget
from .tab import Tab
from .tabs import Tabs

served: list[Tabs] = []
"""The server adds its tabs here."""

_GONE = "The server no longer has this tab’s game, so this is a new one."


def _html(tag: str, kind: str, *children: Any, **attributes: str) -> Any:
    return v.Html(tag=tag, class_=kind, children=list(children), attributes=attributes)


@solara.component  # type: ignore[untyped-decorator]
def Layout(children: list[Any]) -> Any:
    """In the place of Solara's own frame."""
    return v.Html(tag="div", children=children)


@solara.component  # type: ignore[untyped-decorator]
def _Question(text: str, on_answer: Callable[[bool], None]) -> Any:
    choices = [
        solara.Button("Keep it", partial(on_answer, False), text=True, classes=["hue-safe"]),
        solara.Button("Drop it", partial(on_answer, True), text=True),
    ]
    parts = _html("p", "", text), _html("footer", "", *choices)
    card = _html("div", "hue-question", *parts, role="alertdialog", **{"aria-label": text})
    dismiss = lambda _: on_answer(False)  # noqa: E731
    return v.Dialog(v_model=True, on_v_model=dismiss, children=[card], max_width=420)


@solara.component  # type: ignore[untyped-decorator]
def _Welcome(gone: bool, left: dict[str, str]) -> Any:
    """For a new tab: word that the one asked for has gone, and the way to any that were left."""
    wanted, set_wanted = solara.use_state(gone or bool(left))
    links = [_html("a", "", f"Go back to {it}", href=f"?tab={name}") for name, it in left.items()]
    close = solara.Button("Close", partial(set_wanted, False), text=True, dark=True)
    words = _html("span", "", _GONE if gone else "You left something here.")
    return _html("aside", "hue-welcome" if wanted else "hue-hidden", words, *links[:3], close)


@solara.component  # type: ignore[untyped-decorator]
def _Lab(tab: Tab, base: int) -> Any:
    """`base` changes with the game that the Lab varies."""
    widget = solara.use_memo(lambda: LabWidget(tab.lab.reply, form=tab.lab.form()), [])
    solara.use_effect(lambda: widget.set_trait("form", tab.lab.form()), [base])
    return _html("div", "", widget)


@solara.component  # type: ignore[untyped-decorator]
def Page() -> Any:
    """One tab's dashboard."""
    tabs, visitor = served[-1], solara.get_session_id()
    search = solara.use_router().search
    asked = solara.use_memo(lambda: parse_qs(search or "").get("tab", [""])[0], [])
    name, tab = solara.use_memo(lambda: tabs.enter(visitor, asked), [])
    left = solara.use_memo(lambda: {} if name == asked else tabs.left_by(visitor), [])
    _, set_state = solara.use_state(None)
    lab_opened = solara.use_ref(False)

    def redraw() -> None:
        set_state((tab.shown, tab.seated, tab.page, tab.question, id(tab.player)))

    def leave() -> None:
        if tab.player is player:
            tab.player = None
        tabs.leave(name)

    player = solara.use_memo(lambda: tab.connect(redraw, tab=name), [])
    solara.use_effect(lambda: leave, [])

    def turn_to(page: str) -> None:
        tab.page, tab.touched = page, True
        if page != "Table":
            tab.tell("pause")
        redraw()

    def settle(agreed: bool) -> None:
        with tab.reporting():
            tab.settle(agreed)

    if tab.player is not player:
        link = _html("a", "", "Bring it back here", href=f"?tab={name}")
        return _html("div", "hue-dashboard hue-moved", "This game has moved to another tab.", link)
    page = tab.page if tab.description and not tab.seated else "Table"
    table = [_html("div", "hue-holder", player)]
    if page in FORMS:
        table.append(Form(tab, page, partial(turn_to, "Table")).key(f"{page} {tab.shown}"))
    parts = [
        Bar(tab, tab.shown, bool(tab.seated), page, turn_to),
        _Welcome(bool(asked) and name != asked, left),
        _html("main", "hue-hidden" if page == "Lab" else "", *table),
    ]
    lab_opened.current |= page == "Lab"
    if lab_opened.current and tab.lab.base:
        lab = _Lab(tab, id(tab.lab.base))
        parts.append(_html("div", "hue-lab" if page == "Lab" else "hue-hidden", lab).key("lab"))
    if tab.question:
        parts.append(_Question(tab.question, settle).key(f"question {tab.question}"))
    return _html("div", "hue-dashboard", *parts)
