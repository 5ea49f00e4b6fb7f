"""The Set up and What if forms, whose controls come from the settings and parameters."""

import json
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import solara

from hueandcry.model import InputError, Json, SettingInfo

from .runs import explain
from .tab import Tab


class _Field(NamedTuple):
    """A labelled control. One with no `choices` is typed in, or slid along its `range`."""

    key: str
    group: str
    label: str
    value: str
    doc: str = ""
    choices: Sequence[str] = ()
    range: Mapping[str, float] | None = None


@solara.component_vue("form.html", vuetify=False)  # type: ignore[untyped-decorator]
def _Fields(
    title: str,
    action: str,
    fields: list[Json],
    refusal: str,
    event_submit: Callable[[Mapping[str, str]], None],
    event_cancel: Callable[[object], None],
) -> None:
    """`event_submit` is given, by key, the text of each field that was changed."""


def whole_number(typed: object, what: str) -> int:
    """The number in a text field."""
    try:
        return int(str(typed))
    except ValueError:
        raise InputError(f"must be a whole number, not {str(typed)[:40]!r}.", key=what) from None


def _spelt(value: Json) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def _read(typed: str, info: SettingInfo) -> Json:
    """What was typed, as JSON where it is that. The settings themselves judge it."""
    if isinstance(info.value, str) and not info.choices:
        return typed
    try:
        return json.loads(typed.strip() or "null")
    except (ValueError, RecursionError):
        return typed


def _fork_fields(turn: str) -> Iterator[_Field]:
    yield _Field("turn", "The fork", "From turn", turn, "Everything before it stays as it was.")
    yield _Field("dice", "The fork", "Dice seed", "", "Any number rolls other dice from then on.")


def _policy_fields(tab: Tab) -> Iterator[_Field]:
    for side in tab.staged.scenario.rules.sides:
        seated, names = tab.staged.policy(side), tab.policy_names(side)
        yield _Field(f"policy {side}", "Policies", side.capitalize(), seated, choices=names)


def _setting_fields(infos: Sequence[SettingInfo]) -> Iterator[_Field]:
    """The scenario's own settings, then each rule's together."""
    rules = ["", *(info.rule for info in infos)]
    for info in sorted(infos, key=lambda info: rules.index(info.rule or "")):
        yield _control(info, info.rule or "Scenario", info.key)


def _parameter_fields(infos: Sequence[SettingInfo]) -> Iterator[_Field]:
    """Each agent's and policy's together, with a slider for a number that is bounded."""
    for info in infos:
        sort, whose, name = info.key.split(".", 2)
        field = _control(info, f"{whose} {sort}", name)
        if info.low is not None and info.high is not None and 0 < info.high - info.low < math.inf:
            step = 10.0 ** math.floor(math.log10((info.high - info.low) / 50))
            step = max(step, 1) if isinstance(info.value, int) else step
            field = field._replace(range={"min": info.low, "max": info.high, "step": step})
        yield field


def _control(info: SettingInfo, group: str, label: str) -> _Field:
    doc, choices = info.doc, [_spelt(choice) for choice in info.choices]
    if info.low is not None and info.high is not None:
        doc += f" ({info.low:g} to {info.high:,.10g})"
    return _Field(f"setting {info.key}", group, label, _spelt(info.value), doc, choices)


@solara.component  # type: ignore[untyped-decorator]
def Form(tab: Tab, forking: bool, on_close: Callable[[], None]) -> Any:
    """Starts a new game with the changes made, or when `forking` a fork of the one on show."""
    turn = solara.use_memo(lambda: str(max(tab.turn, 1)), [])
    refusal, set_refusal = solara.use_state("")
    scenario = tab.staged.scenario
    infos = [info for info in scenario.settings.describe() if not (forking and info.set_up)]
    parameters, own = tab.parameters(), tab.staged.agents
    # Those of the policies and the user's own agents come before the settings.
    early = ("policy.", *(f"agent.{kind}." for kind in own))
    first = [info for info in parameters if info.key.startswith(early)]
    last = [info for info in parameters if info not in first]

    def submit(edits: Mapping[str, str]) -> None:
        def changes(kind: str) -> dict[str, str]:
            return {k.removeprefix(kind): str(edits[k]) for k in edits if k.startswith(kind)}

        typed = changes("setting ")
        edited = [info for info in (*infos, *parameters) if info.key in typed]
        settings = {info.key: _read(typed[info.key], info) for info in edited}
        try:
            if forking:
                dice = whole_number(edits["dice"], "dice seed") if edits.get("dice") else None
                start = whole_number(edits.get("turn", turn), "turn")
                tab.what_if(start, settings, changes("policy "), dice)
            else:
                tab.restart(settings, changes("policy "), tab.staged.seed)
        except Exception as error:
            set_refusal(explain(error))
        else:
            on_close()

    fields = [*(_fork_fields(turn) if forking else ()), *_policy_fields(tab)]
    fields += [*_parameter_fields(first), *_setting_fields(infos), *_parameter_fields(last)]
    return _Fields(
        title="What if…" if forking else f"Set up {scenario.name}",
        action="Fork" if forking else "Start",
        fields=[field._asdict() for field in fields],
        refusal=refusal,
        event_submit=submit,
        event_cancel=lambda _: on_close(),
    )
