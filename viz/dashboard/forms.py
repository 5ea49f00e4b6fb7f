"""Set up, What if and About this game: three views of the description of the run on show."""

import json
import math
import time
import tomllib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import solara

from hueandcry.model import InputError, Json, SettingInfo
from hueandcry.scenarios import Description, short_name, toml_value

from .tab import Tab
from .trouble import explain
from .working import Stopped

SET_UP, WHAT_IF, ABOUT = FORMS = ("Set up", "What if", "About this game")
_OWN_ANSWERS = "your own answers"
_LINE = 44
"""A list that is longer than this is written an entry a line."""


class _Field(NamedTuple):
    """A labelled control. One with no `choices` is typed in, or slid along its `range`."""

    key: str
    group: str
    label: str
    value: str
    doc: str = ""
    choices: Sequence[str] = ()
    range: Mapping[str, float] | None = None
    lines: bool = False


@solara.component_vue("form.html", vuetify=False)  # type: ignore[untyped-decorator]
def _Fields(
    title: str,
    action: str,
    fields: list[Json],
    saved: Mapping[str, str],
    notes: list[str],
    command: str,
    refusal: Json,
    event_draft: Callable[[Mapping[str, str]], None],
    event_submit: Callable[[Mapping[str, str]], None],
    event_leave: Callable[[bool], None],
) -> None:
    """A draft has, by key, the text of each field that was changed. `refusal` has each problem's
    `text`, and its field's `key` if it has one. `event_leave` is told whether to drop the draft."""


def whole_number(typed: object, what: str) -> int:
    """The number in a text field."""
    try:
        return int(str(typed))
    except ValueError:
        raise InputError(f"must be a whole number, not {str(typed)[:40]!r}.", key=what) from None


def _is_long(value: Json) -> bool:
    if not (isinstance(value, list) and value):
        return False
    return isinstance(value[0], dict) or len(toml_value(value)) > _LINE


def spelt(value: Json) -> str:
    """A value as in a scenario file."""
    if _is_long(value):
        return "\n".join(toml_value(it).removeprefix("{").removesuffix("}") for it in value)
    if isinstance(value, list | dict):
        return toml_value(value)
    return value if isinstance(value, str) else json.dumps(value)


def read(typed: str, info: SettingInfo) -> Json:
    """What was typed, as JSON or TOML where it is that. The settings themselves judge it."""
    if isinstance(info.value, str) and not info.choices:
        return typed
    whole = typed.strip() or "null"
    entries = [line.strip().removesuffix(",") for line in typed.splitlines() if line.strip()]
    tables = [it if it.startswith("{") else f"{{{it}}}" for it in entries]
    readings = [whole, f"[{', '.join(tables)}]"]
    if _is_long(info.value):  # one line that is left of several is still an entry
        nested = isinstance(info.value[0], list) and not whole.replace(" ", "").startswith("[[")
        readings.insert(0 if nested else 1, f"[{', '.join(entries)}]")
    for text in readings:
        with suppress(ValueError, RecursionError):
            return json.loads(text)
        with suppress(ValueError, RecursionError):
            return tomllib.loads(f"value = {text}")["value"]
    if isinstance(info.value, list) and "=" in typed:
        why = 'write an entry a line, as name = value with commas between, and words in "quotes".'
        raise InputError(why, key=info.key)
    return typed


def _fork_fields(turn: str) -> Iterator[_Field]:
    yield _Field("turn", "The fork", "From turn", turn, "Everything before it stays as it was.")
    yield _Field("dice", "The fork", "Dice seed", "", "Any number rolls other dice from then on.")


def _policy_fields(tab: Tab, then: Description, turn: float) -> Iterator[_Field]:
    for side, name in then.policies.items():
        value, names, doc = short_name(name), list(tab.policy_names(side)), ""
        if any(it.side == side and it.turn >= turn for it in tab.staged.answers):
            value, names = _OWN_ANSWERS, [_OWN_ANSWERS, *names]
            doc = f"They are given again while they fit. Then {short_name(name)} plays."
        yield _Field(f"policy {side}", "Policies", side.capitalize(), value, doc, names)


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
    doc, choices = info.doc, [spelt(choice) for choice in info.choices]
    if info.low is not None and info.high is not None:
        doc += f" ({info.low:g} to {info.high:,.10g})"
    if lines := _is_long(info.value):
        doc += " An entry a line."
    return _Field(f"setting {info.key}", group, label, spelt(info.value), doc, choices, None, lines)


def about(told: Description) -> tuple[list[str], str]:
    """The description in words, and the command that plays it if there is one."""
    notes = [told.start_in_words(), f"Seed {told.seed}", *told.course_in_words(), *told.caveats]
    notes += [f"{name} has been edited since it was read." for name in told.edited_files()]
    if not (command := told.command()):
        notes.append("No command plays this game from its start. To keep it, save the recording.")
    elif not told.built_in:
        notes.append(f"For the command, save the scenario as {told.scenario.name}.toml.")
    return notes, command or ""


def _refusal(error: BaseException, fields: Sequence[_Field]) -> list[Json]:
    """Each problem with the field that it is about, which may be a list that it lies within."""
    if not isinstance(error, InputError) or not any(it.keys for it in error.problems):
        return [{"text": explain(error)}]

    def field_of(keys: Sequence[str]) -> str | None:
        wanted = [f"{key}." for key in keys]
        names = ((it.key, f"{it.key.removeprefix('setting ')}.") for it in fields)
        found = (key for key, name in names if any(it.startswith(name) for it in wanted))
        return "dice" if "dice seed" in keys else next(found, None)

    return [{"text": str(it), "key": field_of(it.keys)} for it in error.problems]


@solara.component  # type: ignore[untyped-decorator]
def Form(tab: Tab, name: str, on_close: Callable[[], None]) -> Any:
    """Set up starts a new game with the changes made, and What if a fork of the one on show.

    What is typed is kept in the tab until it is used or cancelled.
    """
    told, forking = tab.staged, name == WHAT_IF
    mine = name, told.scenario.name
    usual_turn = solara.use_memo(lambda: str(max(tab.turn, 1)), [])
    saved = solara.use_memo(lambda: dict(tab.drafts.get(mine, {})), [])
    typed_turn, set_typed_turn = solara.use_state(saved.get("turn", usual_turn))
    refusal, set_refusal = solara.use_state([])
    turn = math.inf
    if forking:
        turn = int(typed_turn if typed_turn.strip().isdecimal() else usual_turn)
    then = told.at(turn)
    infos = [it for it in then.scenario.settings.describe() if not (forking and it.set_up)]
    parameters = solara.use_memo(lambda: _parameters(then), [turn])
    # Those of the user's own policies and agents come before the settings.
    own = (f"policy.{side}." for side, policy in then.policies.items() if ":" in policy)
    early = (*own, *(f"agent.{kind}." for kind in then.agents))
    first = [info for info in parameters if info.key.startswith(early)]
    last = [info for info in parameters if info not in first]
    fields = [*(_fork_fields(usual_turn) if forking else ()), *_policy_fields(tab, then, turn)]
    fields += [*_parameter_fields(first), *_setting_fields(infos), *_parameter_fields(last)]

    def draft(edits: Mapping[str, str]) -> None:
        tab.drafts[mine] = {str(key): str(text) for key, text in edits.items()}
        set_typed_turn(tab.drafts[mine].get("turn", usual_turn)[:9])

    def submit(edits: Mapping[str, str]) -> None:
        draft({"turn": usual_turn, **edits} if forking else edits)
        typed, values = tab.drafts[mine], {field.key: field.value for field in fields}

        def changes(kind: str) -> dict[str, str]:
            changed = (key for key in typed if values.get(key, typed[key]) != typed[key])
            return {key.removeprefix(kind): typed[key] for key in changed if key.startswith(kind)}

        try:
            with tab.busy():
                texts, policies = changes("setting "), changes("policy ")
                edited = [info for info in (*infos, *parameters) if info.key in texts]
                settings = {info.key: read(texts[info.key], info) for info in edited}
                if forking:
                    dice = whole_number(typed["dice"], "dice seed") if typed.get("dice") else None
                    tab.what_if(whole_number(typed["turn"], "turn"), settings, policies, dice)
                else:
                    tab.restart(settings, policies, told.seed)
                on_close()
        except (Exception, Stopped) as error:
            # The time makes the same refusal, given twice, news to the form.
            set_refusal([it | {"time": time.time()} for it in _refusal(error, fields)])

    def leave(cancelled: bool) -> None:
        if cancelled:
            tab.drafts.pop(mine, None)
        on_close()

    notes, command = told.course_in_words(), ""
    if name == ABOUT:
        fields, (notes, command) = [], about(told)
    elif notes and not forking:
        notes = ["The new game starts with the latest settings, and without your answers."]
    again = "Replace the fork" if len(tab.runs) > 1 else "Fork"
    return _Fields(
        title={SET_UP: f"Set up {told.scenario.name}", WHAT_IF: "What if…"}.get(name, name),
        action={SET_UP: "Start", WHAT_IF: again}.get(name, ""),
        fields=[field._asdict() for field in fields],
        saved=saved,
        notes=notes,
        command=command,
        refusal=refusal,
        event_draft=draft,
        event_submit=submit,
        event_leave=leave,
    )


def _parameters(description: Description) -> list[SettingInfo]:
    try:
        return description.parameters().describe()
    except InputError:  # no game has begun, since a user's file is broken
        return []
