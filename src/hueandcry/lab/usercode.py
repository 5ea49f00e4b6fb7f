"""Carries users' own classes to workers, and tells one version of them from another."""

import hashlib
import io
import json
import marshal
import pickle
import site
import sys
import sysconfig
import traceback
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import cloudpickle
import numpy as np

from hueandcry.model import InputError, Streets, Terrain, run_source

_LIBRARIES = (sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages())


class FileClass(NamedTuple):
    """FILE.py:Class with the file's text, so that neither an edit nor another machine matters."""

    file: str
    source: bytes
    name: str

    @classmethod
    def read(cls, named: str, found: type) -> "FileClass":
        """The class that `named` was `found` to mean."""
        path = Path(named.rpartition(":")[0]).expanduser()
        source = path.read_bytes()
        names = vars(run_source(path, source))
        return cls(str(path), source, next(name for name in names if names[name] is found))

    def load(self) -> Any:
        """The class itself."""
        return getattr(run_source(Path(self.file), self.source), self.name)


def pack(things: object) -> tuple[bytes, str]:
    """A pickle that needs none of the user's modules, and a hash of the user's code in it."""
    packed = io.BytesIO()
    packer = _Packer(packed)
    try:
        packer.dump(things)
    except (pickle.PicklingError, TypeError) as error:
        raise InputError(f"your classes cannot be sent to the workers: {error}") from error
    finally:
        for module in packer.modules:
            cloudpickle.unregister_pickle_by_value(module)
    code = "\n".join(sorted(packer.code))
    return packed.getvalue(), code and hashlib.sha256(code.encode()).hexdigest()


def explain(error: BaseException) -> str:
    """An error on one line, led by the last line of the user's own code that it passed through."""
    message = " ".join(f"{type(error).__name__}: {error}".split())[:1000]
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        if _is_users(frame.f_globals.get("__name__", "")):
            return f"{frame.f_code.co_filename}, line {line}, in {frame.f_code.co_name}: {message}"
    return message


def _is_users(module: str) -> bool:
    if module.partition(".")[0] in ("hueandcry", "mesa", *sys.stdlib_module_names):
        return False
    file = getattr(sys.modules.get(module), "__file__", None)
    return module == "__main__" or not (file and file.startswith(_LIBRARIES))


class _Packer(cloudpickle.Pickler):
    """Pickles the user's classes, functions and modules by value, and notes what they say."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.modules: list[ModuleType] = []
        self.code: set[str] = set()

    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, CodeType):  # cloudpickle would leave out the file's name
            return marshal.loads, (marshal.dumps(thing),)
        if isinstance(thing, Terrain | Streets):  # without what games have cached on it
            return type(thing), tuple(getattr(thing, f.name) for f in fields(thing) if f.init)
        if isinstance(thing, FileClass):
            self.code.add(hashlib.sha256(thing.source.replace(b"\r\n", b"\n")).hexdigest())
        elif isinstance(thing, type | FunctionType | ModuleType):
            name = thing.__name__ if isinstance(thing, ModuleType) else thing.__module__
            if name and _is_users(name):
                self.code.add(" ".join(_describe(thing)))
                if name in sys.modules and name not in cloudpickle.list_registry_pickle_by_value():
                    cloudpickle.register_pickle_by_value(sys.modules[name])
                    self.modules.append(sys.modules[name])
        return super().reducer_override(thing)


def _describe(thing: type | FunctionType | ModuleType) -> Iterator[str]:
    """The instructions and plain values of a piece of code. A notebook keeps no source to hash."""
    yield thing.__name__
    if not isinstance(thing, FunctionType):
        yield from (f"{k}={_plainly(v)}" for k, v in vars(thing).items() if not k.startswith("__"))
        return
    enclosed = [cell.cell_contents for cell in thing.__closure__ or ()]
    yield _plainly([thing.__defaults__, thing.__kwdefaults__, enclosed])
    codes = [thing.__code__]
    for code in codes:
        codes += [constant for constant in code.co_consts if isinstance(constant, CodeType)]
        yield code.co_code.hex() + _plainly([code.co_consts, code.co_names])
        yield from (_plainly(thing.__globals__.get(name)) for name in code.co_names)


def _plainly(value: object) -> str:
    """The numbers and text in a value, spelt the same in every process."""

    def simplify(part: object) -> object:
        if isinstance(part, set | frozenset):
            return sorted(map(_plainly, part))
        return part.tolist() if isinstance(part, np.ndarray | np.generic) else None

    with suppress(ValueError):  # a value that contains itself
        return json.dumps(value, default=simplify, skipkeys=True)
    return ""
