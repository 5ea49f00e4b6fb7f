"""Users' own policies and agents, named as FILE.py:Class."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from types import ModuleType
from typing import TypeVar

from ..basics.blaming import Mistake, blame, note_class
from ..basics.errors import InputError, match_name
from ..basics.user_files import UserFile

T = TypeVar("T")


class PinnedClass(str):
    """FILE.py:Class, meaning the class as it was when `file` was read, whatever the edits since."""

    file: UserFile

    @property
    def fingerprint(self) -> str:
        """A hash of the code, wherever it is kept and whatever its line ends."""
        texts = [it.text.replace(b"\r\n", b"\n") for it in self.file.sources.values()]
        return hashlib.sha256(b"\0".join(texts)).hexdigest()

    def __deepcopy__(self, memo: object) -> "PinnedClass":
        return self


def pin(named: str) -> PinnedClass:
    """FILE.py:Class as its files now are, unless it is pinned already."""
    if isinstance(named, PinnedClass):
        return named
    pinned = PinnedClass(named)
    pinned.file = UserFile.read(Path(named.rpartition(":")[0]).expanduser())
    return pinned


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
        module = run_file(pin(named).file)
        classes = {key: value for key, value in vars(module).items() if isinstance(value, type)}
        found = classes.get(name) or classes[match_name(name, classes, f"class in {file}")]
    if not (isinstance(found, type) and issubclass(found, base)):
        raise InputError(f"the {what} {named!r} must be a subclass of {base.__name__}.")
    note_class(found)
    return found


def run_file(file: UserFile) -> ModuleType:
    """A user's file as a module. Whatever is wrong with it is told by file and line."""
    try:
        return file.run()
    except (Exception, SystemExit) as error:
        path, message = file.sources[file.name].file, blame(error)
        if isinstance(error, SyntaxError):
            message = f"{error.filename or path}, line {error.lineno or 1}: {error.msg}"
        raise Mistake(message or f"{path}: {error}") from error
