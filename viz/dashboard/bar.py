"""The bar along the top of the page."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import reacton.ipyvuetify as v
import solara

from .forms import ABOUT, whole_number
from .saving import DOWNLOADS
from .tab import Tab

Action = Callable[[], object]

_FIELD = {"dense": True, "solo": True, "flat": True, "hide_details": True, "dark": True}


def _text(tag: str, words: str) -> Any:
    """An element whose words are never taken for markup."""
    return v.Html(tag=tag, children=[words])


def _button(label: str, icon: str, on_click: Action | None = None, **more: Any) -> Any:
    return solara.Button(label, on_click, icon_name=f"mdi-{icon}", text=True, dark=True, **more)


@solara.component  # type: ignore[untyped-decorator]
def _Item(label: str, note: str, on_click: Action) -> Any:
    item = v.ListItem(children=[_text("span", label), _text("small", note)], link=True)
    v.use_event(item, "click", lambda *_: on_click())
    return item


def _menu(label: str, icon: str, items: Sequence[tuple[str, str, Action]], disabled: bool) -> Any:
    listed = v.List(
        children=[_Item(*item) for item in items], dense=True, dark=True, class_="hue-menu"
    )
    button = _button(label, icon, disabled=disabled or not items, v_on="menu.on")
    activator = {"name": "activator", "variable": "menu", "children": button}
    return v.Menu(v_slots=[activator], children=[listed], offset_y=True)


@solara.component  # type: ignore[untyped-decorator]
def _Seed(seed: int | None, on_seed: Callable[[object], None]) -> Any:
    """The seed on show, or None while it is a secret. Another takes effect on Enter."""
    shown = "secret" if seed is None else str(seed)
    state = {"v_model": shown, "disabled": seed is None, "attributes": {"aria-label": "Seed"}}
    width = f"width: calc(4.4em + {max(len(shown), 4)}ch)"
    field = v.TextField(prefix="Seed", class_="hue-seed", style_=width, **state, **_FIELD)
    v.use_event(field, "change", lambda _widget, _event, typed: on_seed(typed))
    return field


@solara.component  # type: ignore[untyped-decorator]
def Bar(tab: Tab, shown: int, seated: bool, page: str, on_page: Callable[[str], None]) -> Any:
    """`shown` changes whenever the tab's runs do. `page` is Table, Lab or the name of a form."""
    setup = tab.description
    sides = setup.scenario.rules.sides if setup else ()

    def doing(action: Callable[..., object], *arguments: object) -> Action:
        def act() -> None:
            on_page("Table")
            with tab.reporting():
                action(*arguments)

        return act

    def reseed(typed: object) -> None:
        doing(lambda: tab.restart({}, {}, whole_number(typed, "seed")))()

    name, tip = setup.scenario.name if setup else "Scenarios", {"title": "Choose a scenario"}
    scenario = _button(name, "view-grid-outline", attributes=tip, classes=["hue-scenario"])
    seats = [(f"Play {side}", "in a new game", doing(tab.sit, side)) for side in sides]
    if not seated:
        seats += [(f"Take over {s}", "from this turn", doing(tab.take_over, s)) for s in sides]
    saves = [(label, suffix, doing(tab.download, suffix)) for suffix, label in DOWNLOADS.items()]
    saves.insert(0, ("Scenario with these settings", ".toml", doing(tab.save_scenario)))
    saves.insert(3, ("This picture", ".png", doing(tab.tell, "picture")))
    barred = seated or not setup
    about = {"attributes": {"aria-label": ABOUT, "title": ABOUT}, "classes": ["hue-about"]}
    rereads = {"title": f"Read {', '.join(tab.own_files)} afresh, and play this game again"}
    reload = ["hue-reload"] if tab.own_files else ["hue-hidden"]
    pages = [
        solara.Button(
            name, partial(on_page, name), text=True, dark=True, disabled=off, classes=[kind]
        )
        for name, kind, off in (
            ("Table", "hue-tab-off" if page == "Lab" else "hue-tab-on", False),
            ("Lab", "hue-tab-on" if page == "Lab" else "hue-tab-off", barred),
        )
    ]
    controls = [
        v.Html(tag="img", attributes={"src": "/static/assets/favicon.svg", "alt": ""}),
        _text("h1", "Hue and Cry"),
        scenario,
        _Seed(setup.seed if setup and not seated else None, reseed).key(f"seed {shown}"),
        _button("", "information-outline", partial(on_page, ABOUT), disabled=barred, **about),
        _button("New game", "dice-5-outline", doing(tab.start_next), disabled=not setup),
        _button("Set up", "tune", partial(on_page, "Set up"), disabled=barred),
        _button("What if", "source-branch", partial(on_page, "What if"), disabled=barred),
        _menu("Take a seat", "account", seats, False),
        v.Spacer(),
        _button("Reload", "reload", doing(tab.reload), attributes=rereads, classes=reload),
        _button("Open", "folder-open-outline", partial(on_page, "Table"), classes=["hue-open"]),
        _menu("Save", "download", saves, seated),
        v.Html(tag="nav", children=pages),
    ]
    return v.Html(tag="header", class_="hue-bar", children=controls)
