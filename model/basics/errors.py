"""Errors whose message is meant for the user."""

import re
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from typing import NamedTuple

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """A user's text on one line, with whatever would command a terminal written as an escape."""
    return _CONTROLS.sub(lambda found: repr(found[0])[1:-1], text)


class Problem(NamedTuple):
    """One thing that is wrong, and the dotted keys of whatever settings are at fault."""

    why: str
    keys: tuple[str, ...] = ()

    @classmethod
    def at(cls, key: str, why: object) -> "Problem":
        """A problem with one key."""
        return cls(str(why), (key,))

    def __str__(self) -> str:
        return f"{printable(', '.join(self.keys))}: {self.why}" if self.keys else self.why


class InputError(ValueError):
    """A name, setting or file is wrong. The command line prints the message and exits with 2.

    `problems` has the message as data, an entry a line. `key` names the settings at fault.
    """

    def __init__(self, why: object = "", *more: object, key: str | tuple[str, ...] = ()) -> None:
        self.problems = [Problem(str(why), (key,) if isinstance(key, str) else key)]
        super().__init__(str(self.problems[0]), *more)

    @classmethod
    def listing(cls, problems: Sequence[Problem]) -> "InputError":
        """One error for several problems."""
        error = cls("\n".join(map(str, problems)))
        error.problems = list(problems)
        return error


class IllegalAnswer(InputError):
    """An answer breaks a rule. The game is unchanged and the same decision is still pending.

    `place` is the file and line of the user's policy that gave it.
    """

    def __init__(self, rule: str, why: str, place: str = "") -> None:
        super().__init__(rule, why)
        self.rule, self.why, self.place = rule, why, place
        self.problems = [Problem(str(self))]

    def __str__(self) -> str:
        return f"{self.place}{': ' * bool(self.place)}{self.rule}: {self.why}"


def _fold(name: str) -> str:
    return name.strip().casefold().replace("_", "-").replace(" ", "-")


def match_name(name: object, valid: Iterable[str], what: str) -> str:
    """The valid name that `name` spells, in any letter case and with - or _ between words."""
    folded = {_fold(each): each for each in valid}
    typed = _fold(str(name))
    if typed in folded:
        return folded[typed]
    message = f"unknown {what} {str(name)[:80]!r}."
    if not folded:
        raise InputError(f"{message} There is none to choose from here.")
    message += f" Did you mean {folded[get_close_matches(typed[:80], folded, 1, 0)[0]]!r}?"
    if 1 < len(folded) <= 12:
        message += f" Choose from: {', '.join(folded.values())}."
    raise InputError(message)
