"""Finds the line of a user's own code that is behind an error."""

import dis
import inspect
import re
import sys
import sysconfig
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from types import FunctionType
from weakref import WeakKeyDictionary

from .errors import IllegalAnswer, InputError
from .user_files import PACKAGE_PREFIX

_given: WeakKeyDictionary[type, None] = WeakKeyDictionary()
"""Each class of a user's that a game has been given, the latest last."""

_WRONG_ARGUMENTS = re.compile(r"(\S+)\(\) (?:takes|missing|got) ")


class Mistake(InputError):
    """Something that a user's code did wrong. The message begins with its file and line."""


@cache
def is_users_file(file: str) -> bool:
    """Whether code is in neither this package, an installed library nor a launcher."""
    layers = (find_spec(f"hueandcry{it}") for it in ("", ".model", ".agents", ".scenarios", ".viz"))
    ours = [folder for it in layers if it for folder in it.submodule_search_locations or ()]
    python = [sysconfig.get_path("stdlib"), sysconfig.get_path("scripts")]
    return not (
        file.startswith(("<frozen", "<string>"))
        or file.endswith((".pyx", ".pxd", ".pxi"))  # Cython's paths do not say where it is
        or {"site-packages", "dist-packages"}.intersection(Path(file).parts)
        or any(map(Path(file).is_relative_to, ours + python))
    )


def note_class(cls: type) -> None:
    """Remember a class that a game is given: it may fail outside any line of its own."""
    if not cls.__module__.startswith("hueandcry."):
        _given.pop(cls, None)
        _given[cls] = None


def blame(error: BaseException, *, scripts_too: bool = False) -> str | None:
    """The user's file, line and error, if their code is behind `error`.

    Their code is what was named as FILE.py, and with `scripts_too` whatever else they wrote.
    """
    if isinstance(error, Mistake) or (isinstance(error, IllegalAnswer) and error.place):
        return str(error)
    what = f"{type(error).__name__}: {error}"
    if isinstance(error, SystemExit):
        what = "sys.exit() would end the run with no result. Return, or raise an error."
    if isinstance(error, KeyboardInterrupt):
        what = "stopped here."
    if wrong := _wrong_signature(error):
        return wrong
    frames = list(traceback.walk_tb(error.__traceback__))[::-1]
    for frame, line in frames:
        code, module = frame.f_code, frame.f_globals.get("__name__", "")
        if module.startswith(PACKAGE_PREFIX) or (scripts_too and is_users_file(code.co_filename)):
            return f"{code.co_filename}, line {line}, in {code.co_name}: {what}"
    is_fault = isinstance(error, Exception) and not isinstance(error, InputError)
    for frame, _ in frames if is_fault else ():
        if (cls := type(frame.f_locals.get("self"))) in _given:
            advice = " Does its __init__ call super().__init__?" * _skips_init(cls)
            inherited = f"{cls.__name__} inherits {frame.f_code.co_name}, which raised {what}."
            return f"{place_of(cls, '__init__')}: {inherited}{advice}"
    return None


def instead_of_exit(stop: SystemExit) -> Mistake:
    """The error to raise when a policy or an agent calls `sys.exit`."""
    return Mistake(blame(stop, scripts_too=True) or "sys.exit() was called in a game.")


def place_of(cls: type, method: str, word: object = None) -> str:
    """Where a user's class defines `method`, or else the class itself; empty for a built-in one.

    Given a `word`, it is the one line of the method that spells that word, or else the one line
    that returns; where there is no such line, the method's first.
    """
    own = list(_own_methods(cls))
    if function := next((it for name, it in own if name == method), None):
        code = function.__code__
        line = code.co_firstlineno if word is None else _line_of(function, word)
        return f"{code.co_filename}, line {line}, in {method}"
    file = getattr(sys.modules.get(cls.__module__), "__file__", None) or ""
    if file and is_users_file(file):
        with suppress(OSError, TypeError, SyntaxError):
            return f"{file}, line {inspect.getsourcelines(cls)[1]}, in {cls.__name__}"
    return next((place_of(cls, name) for name, _ in own), "")


def _own_methods(cls: type) -> Iterator[tuple[str, FunctionType]]:
    for base in cls.__mro__:
        for name, member in vars(base).items():
            function = getattr(member, "__func__", member)
            if isinstance(function, FunctionType) and is_users_file(function.__code__.co_filename):
                yield name, function


def _line_of(function: FunctionType, word: object) -> int:
    steps = [(it, it.positions.lineno) for it in dis.get_instructions(function) if it.positions]
    tests: tuple[Callable[[dis.Instruction], bool], ...] = (
        lambda step: step.opname == "LOAD_CONST" and step.argval is word,
        lambda step: step.opname.startswith("RETURN"),
    )
    for test in tests:
        if len(lines := {line for step, line in steps if line and test(step)}) == 1:
            return lines.pop()
    return function.__code__.co_firstlineno


def _skips_init(cls: type) -> bool:
    own = (it.__code__.co_names for name, it in _own_methods(cls) if name == "__init__")
    return any("__init__" not in names for names in own)


def _wrong_signature(error: BaseException) -> str | None:
    """A method that cannot take its arguments fails before it has a line in the traceback."""
    if not (isinstance(error, TypeError) and (found := _WRONG_ARGUMENTS.match(str(error)))):
        return None
    if any(is_users_file(it.filename) for it in traceback.extract_tb(error.__traceback__, -1)):
        return None
    for cls in list(_given)[::-1]:
        for name, function in _own_methods(cls):
            if function.__qualname__ == found[1]:
                return f"{place_of(cls, name)}: TypeError: {error}.{_right_signature(cls, name)}"
    return None


def _right_signature(cls: type, method: str) -> str:
    for base in cls.__mro__:
        function = getattr(member := vars(base).get(method), "__func__", member)
        if isinstance(function, FunctionType) and not is_users_file(function.__code__.co_filename):
            arguments = ", ".join(inspect.signature(function).parameters)
            return f" Write it as `def {method}({arguments})`."
    return ""
