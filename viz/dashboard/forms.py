"""The Set up and What if forms, whose controls come from the settings' own definitions."""

import json
from collections.abc import Callable, Mapping
from itertools import groupby
from typing import Any

import reacton.ipyvuetify as v
import solara

from hueandcry.model import InputError, Json, SettingInfo

from .runs import explain
from .tab import Tab

FIELD = {"dense": True, "solo": True, "flat": True, "hide_details": True, "dark": True}
CHOICE = FIELD | {"menu_props": {"offsetY": True, "dark": True, "maxHeight": 560}}


def text(tag: str, words: str, kind: str = "") -> Any:
    """An element whose words are never taken for markup."""
    return v.Html(tag=tag, children=[words], class_=kind)


def whole_number(typed: object, what: str) -> int:
    """The number in a text field."""
    try:
        return int(str(typed))
    except ValueError:
        raise InputError(f"{what}: must be a whole number, not {str(typed)[:40]!r}.") from None


def _spelt(value: Json) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def _read(typed: object, info: SettingInfo) -> Json:
    """What was typed, as JSON where it is that. The settings themselves judge it."""
    if isinstance(info.value, str) and not info.choices:
        return str(typed or "")
    try:
        return json.loads(str(typed or "").strip() or "null")
    except (ValueError, RecursionError):
        return typed


def _row(edits: dict[str, str], key: str, label: str, value: str, doc: str, choices: Any) -> Any:
    """A labelled control. What differs from `value` is noted in `edits`, with no new render."""

    def note(typed: str) -> None:
        edits[key] = typed
        if typed == value:
            del edits[key]

    state = {"v_model": edits.get(key, value), "on_v_model": note}
    named = {"attributes": {"aria-label": label}}
    if choices:
        control = v.Select(items=list(choices), **state, **named, **CHOICE)
    else:
        control = v.TextField(**state, **named, **FIELD)
    children = [text("span", label), control, text("small", doc)]
    kind = "hue-setting hue-long" if len(value) > 18 else "hue-setting"
    return v.Html(tag="div", class_=kind, children=children).key(key)


def _setting_rows(edits: dict[str, str], infos: list[SettingInfo]) -> list[Any]:
    rows = []
    for rule, group in groupby(infos, lambda info: info.rule):
        rows.append(text("h4", rule or "Scenario").key(f"heading {len(rows)}"))
        for info in group:
            bounds = (
                f" ({info.low:g} to {info.high:,.10g})" if None not in (info.low, info.high) else ""
            )
            choices = [_spelt(choice) for choice in info.choices]
            value, doc = _spelt(info.value), info.doc + bounds
            rows.append(_row(edits, f"setting {info.key}", info.key, value, doc, choices))
    return rows


@solara.component  # type: ignore[untyped-decorator]
def Form(tab: Tab, forking: bool, on_close: Callable[[], None]) -> Any:
    """Starts a new game with the changes made, or when `forking` a fork of the one on show."""
    edits: dict[str, str] = solara.use_memo(dict, [])
    turn = solara.use_memo(lambda: str(max(tab.turn, 1)), [])
    sought, set_sought = solara.use_state("")
    refusal, set_refusal = solara.use_state("")
    setup = tab.staged
    infos = [info for info in setup.scenario.settings.describe() if not (forking and info.set_up)]

    def changes(kind: str) -> Mapping[str, str]:
        return {k.partition(" ")[2]: typed for k, typed in edits.items() if k.startswith(kind)}

    def submit() -> None:
        typed = changes("setting ")
        settings = {info.key: _read(typed[info.key], info) for info in infos if info.key in typed}
        try:
            if forking:
                dice = whole_number(edits["dice"], "dice seed") if edits.get("dice") else None
                start = whole_number(edits.get("turn", turn), "turn")
                tab.what_if(start, settings, changes("policy "), dice)
            else:
                tab.restart(settings, changes("policy "), setup.seed)
        except Exception as error:
            set_refusal(explain(error))
        else:
            on_close()

    rows = []
    if forking:
        rows += [
            _row(edits, "turn", "From turn", turn, "Everything before it stays as it was.", ()),
            _row(edits, "dice", "Dice seed", "", "Any number rolls other dice from then on.", ()),
        ]
    for side in setup.scenario.rules.sides:
        policy = (setup.policy(side), "", tab.policy_names(side))
        rows.append(_row(edits, f"policy {side}", f"{side.capitalize()} policy", *policy))
    search = {"placeholder": "Find a setting", "prepend_inner_icon": "mdi-magnify"}
    rows.append(v.TextField(v_model="", on_v_model=set_sought, **search, **FIELD).key("search"))
    wanted = (sought or "").strip().lower()
    found = [info for info in infos if wanted in f"{info.key} {info.doc} {info.rule}".lower()]
    rows += _setting_rows(edits, sorted(found, key=lambda info: bool(info.rule)))
    buttons = [
        solara.Button("Cancel", on_close, text=True, dark=True),
        solara.Button("Fork" if forking else "Start", submit, text=True, classes=["hue-go"]),
    ]
    parts = [
        text("h3", "What if…" if forking else f"Set up {setup.scenario.name}"),
        v.Html(tag="div", class_="hue-settings", children=rows),
        v.Html(tag="p", class_="hue-wrong", children=[refusal] if refusal else []),
        v.Html(tag="footer", children=buttons),
    ]
    return v.Html(tag="aside", class_="hue-form", children=parts)
