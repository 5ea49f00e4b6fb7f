"""Users' own policies and agents, named as FILE.py:Class."""

import hashlib
import sys
import traceback
from collections.abc import Mapping
from pathlib import Path
from types import ModuleType
from typing import TypeVar

from ..basics.errors import InputError, match_name

T = TypeVar("T")
_PREFIX = "hueandcry_user_"


def find_class(
    named: str | type[T], base: type[T], built_in: Mapping[str, type[T]], what: str
) -> type[T]:
    """The class that is given, or built in under that name, or defined in FILE.py:Class."""
    found: object = named
    if isinstance(named, str):
        file, _, name = named.rpartition(":")
        if named.lower().endswith(".py"):
            raise InputError(f"name the class in the file as well: {named}:YourClass")
        if not file:
            return built_in[match_name(named, built_in, what)]
        module = _load(Path(file).expanduser())
        classes = {key: value for key, value in vars(module).items() if isinstance(value, type)}
        found = classes.get(name) or classes[match_name(name, classes, f"class in {file}")]
    if not (isinstance(found, type) and issubclass(found, base)):
        raise InputError(f"the {what} {named!r} must be a subclass of {base.__name__}.")
    return found


def blame(error: BaseException) -> str | None:
    """The user's file, line and error, if `error` arose in or passed through their code."""
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        if frame.f_globals.get("__name__", "").startswith(_PREFIX):
            place = f"{frame.f_code.co_filename}, line {line}, in {frame.f_code.co_name}"
            return f"{place}: {type(error).__name__}: {error}"
    return None


def _load(path: Path) -> ModuleType:
    try:
        source = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}.") from None
    return run_source(path, source)


def run_source(path: Path, source: bytes) -> ModuleType:
    """Run a user's file once for each version of its text, so that an edit takes effect."""
    name = _PREFIX + hashlib.sha256(bytes(path.resolve()) + source).hexdigest()[:16]
    if name not in sys.modules:
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = str(path)
        try:
            exec(compile(source, str(path), "exec", dont_inherit=True), vars(module))
        except Exception as error:
            del sys.modules[name]
            where = f"{path}, line {getattr(error, 'lineno', 1)}: {getattr(error, 'msg', error)}"
            raise InputError(blame(error) or where) from error
    return sys.modules[name]
