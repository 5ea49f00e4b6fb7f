"""Typed, documented, bounded settings: one definition for files, flags, controls and docs."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal, Self, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator
from pydantic.fields import FieldInfo

from .arrays import Json
from .errors import InputError, Problem, match_name

_PLAIN_WORDS = {
    **dict.fromkeys(("int_type", "int_parsing", "int_from_float"), "must be a whole number"),
    **dict.fromkeys(("float_type", "float_parsing"), "must be a number"),
    **dict.fromkeys(("bool_type", "bool_parsing"), "must be true or false"),
    **dict.fromkeys(("model_type", "dict_type"), "must be a table of name = value"),
    "finite_number": "must be a finite number",
    "string_type": "must be text in quotes",
    "tuple_type": "must be a list in [brackets], as a place is [x, y]",
    "list_type": "must be a list in [brackets]",
    "literal_error": "must be {expected}",
    "greater_than": "must be more than {gt}",
    "greater_than_equal": "must be at least {ge}",
    "less_than": "must be less than {lt}",
    "less_than_equal": "must be at most {le}",
    "too_short": "must have at least {min_length} in its list",
    "too_long": "must have at most {max_length} in its list",
    "string_too_short": "must have at least {min_length} letters",
    "string_too_long": "must have at most {max_length} letters",
    "missing": "missing; it must be given",
}
"""By the type of pydantic's error."""


def _bounds_in_words(bounds: Mapping[str, Any]) -> dict[str, Any]:
    return {key: f"{it:.12g}" if isinstance(it, float) else it for key, it in bounds.items()}


def setting(
    default: Any,
    doc: str,
    rule: str = "",
    *,
    ge: float | None = None,
    le: float | None = None,
    set_up: bool = False,
    reading: bool = False,
) -> Any:
    """Declare a setting. Pass `...` as the default of one that must be given.

    `set_up` marks one that only set-up reads, which a fork cannot change in mid-game.
    `reading` marks a switch between readings of an ambiguous rule.
    """
    extra: Json = {"rule": rule, "set_up": set_up, "reading": reading}
    return Field(default, description=doc, ge=ge, le=le, json_schema_extra=extra)


@dataclass(frozen=True)
class SettingInfo:
    """One setting described for a control or a table. Nested keys are joined with dots."""

    key: str
    value: Json
    doc: str
    choices: tuple[Json, ...]
    low: float | None
    high: float | None
    rule: str = ""
    set_up: bool = False
    reading: bool = False


def _choices(field: FieldInfo) -> tuple[Json, ...]:
    if field.annotation is bool:
        return (False, True)
    return get_args(field.annotation) if get_origin(field.annotation) is Literal else ()


def _bound(field: FieldInfo, name: str) -> float | None:
    return next((getattr(each, name) for each in field.metadata if hasattr(each, name)), None)


class Settings(BaseModel):
    """The base of every rulebook's settings and of the tables nested in them."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _as_people_type(cls, data: Any) -> Any:
        """Accept any letter case. Whatever stays unmatched is reported by `parse`."""
        if not isinstance(data, Mapping):
            return data
        tidy: dict[str, Any] = {}
        for typed, value in data.items():
            key = typed
            try:
                key = match_name(typed, cls.model_fields, "setting")
                field = cls.model_fields[key]
                if isinstance(value, bool) and field.annotation in (int, float):
                    value = str(value).lower()
                if isinstance(value, str) and field.annotation is not bool and _choices(field):
                    value = match_name(value, map(str, _choices(field)), "value")
                if isinstance(value, Mapping) and isinstance(field.default, Settings):
                    value = field.default._filling_in(value)
            except InputError:
                pass
            if key in tidy:
                raise ValueError(f"{key!r} is given twice, in different spellings")
            tidy[key] = value
        return tidy

    def _filling_in(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """A table that gives only some values, with this one's for those that must be given."""
        fields, named = type(self).model_fields, set()
        for key in given:
            with suppress(InputError):
                named.add(match_name(key, fields, "setting"))
        return {k: it for k, it in self if fields[k].is_required() and k not in named} | {**given}

    @classmethod
    def parse(cls, data: Mapping[str, Any]) -> Self:
        """Validate `data`. The error lists every problem on a line of its own, by key."""
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            problems = [it for fault in error.errors() for it in cls._explain(fault)]
            raise InputError.listing(problems) from None

    @classmethod
    def _explain(cls, fault: Any) -> list[Problem]:
        """One of pydantic's errors in plain words, under its full keys."""
        where, cause = fault["loc"], fault.get("ctx", {}).get("error")
        path = tuple(map(str, where))
        problems = [Problem(fault["msg"].removeprefix("Value error, "))]
        try:
            if isinstance(cause, InputError):
                raise cause
            if fault["type"] == "extra_forbidden":
                match_name(where[-1], cls._table_at(where[:-1]).model_fields, "setting")
            if fault["type"] == "literal_error" and isinstance(where[-1], str):
                field = cls._table_at(where[:-1]).model_fields[where[-1]]
                match_name(fault["input"], map(str, _choices(field)), "value")
            if words := _PLAIN_WORDS.get(fault["type"]):
                problems = [Problem(words.format_map(_bounds_in_words(fault.get("ctx", {}))))]
            if fault["type"] not in ("missing", "value_error"):
                problems = [Problem(f"{problems[0].why}, not {fault['input']!r:.60}")]
        except InputError as error:
            problems = error.problems
        own = (".".join(path),) if path else ()
        return [
            Problem(why, tuple(".".join((*path, key)) for key in keys) or own)
            for why, keys in problems
        ]

    @classmethod
    def _table_at(cls, where: tuple[str | int, ...]) -> type["Settings"]:
        table: type[Settings] = cls
        for key in where:
            if isinstance(key, str) and key in table.model_fields:
                inside: list[Any] = [table.model_fields[key].annotation]
                for annotation in inside:
                    inside += get_args(annotation)
                    if isinstance(annotation, type) and issubclass(annotation, Settings):
                        table = annotation
        return table

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """A copy with `changes`, whose keys may reach into tables and lists: `crowd.0.count`."""
        data, problems = self.model_dump(mode="json"), list[Problem]()
        for key, value in changes.items():
            try:
                _assign(data, str(key).split("."), value)
            except InputError as error:
                problems += error.problems
        if problems:
            raise InputError.listing(problems)
        return self.parse(data)

    def describe(self, prefix: str = "") -> Iterator[SettingInfo]:
        """Every setting with its present value, nested tables flattened."""
        values = self.model_dump(mode="json")
        for key, field in type(self).model_fields.items():
            if isinstance(value := getattr(self, key), Settings):
                yield from value.describe(f"{prefix}{key}.")
                continue
            extra: Json = field.json_schema_extra or {}
            low, high = _bound(field, "ge"), _bound(field, "le")
            doc = field.description or ""
            yield SettingInfo(prefix + key, values[key], doc, _choices(field), low, high, **extra)


def _assign(data: Json, path: list[str], value: Any) -> None:
    key: str | int
    if isinstance(data, dict):
        key = match_name(path[0], data, "setting")
    elif isinstance(data, list):
        key = int(match_name(path[0], map(str, range(len(data))), "list position"))
    else:
        raise InputError(f"unknown setting {path[0]!r}: the key before it is not a table.")
    if len(path) > 1:
        _assign(data[key], path[1:], value)
    elif isinstance(data[key], dict) and data[key] and isinstance(value, Mapping):
        for inner, inner_value in value.items():
            _assign(data[key], [inner], inner_value)
    else:
        data[key] = value
