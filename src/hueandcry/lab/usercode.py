"""Carries users' own classes to workers, and tells one version of them from another."""

import hashlib
import io
import json
import marshal
import pickle
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import fields
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import cloudpickle
import numpy as np

from hueandcry.model import (
    Declared,
    InputError,
    Streets,
    Terrain,
    UserFile,
    blame,
    is_users_file,
    pin,
    run_file,
)


class FileClass(NamedTuple):
    """FILE.py:Class with the files' text, so that neither an edit nor another machine matters."""

    file: UserFile
    name: str

    @classmethod
    def read(cls, named: str, found: type) -> "FileClass":
        """The class that `named` was `found` to mean."""
        file = pin(named).file
        names = vars(run_file(file))
        return cls(file, next(name for name in names if names[name] is found))

    def load(self) -> Any:
        """The class itself."""
        return getattr(run_file(self.file), self.name)


class Parcel(NamedTuple):
    """A pickle that needs none of the user's modules.

    `code` is a hash of all the user's code in it, and `parts` one of each file and class.
    """

    pickled: bytes
    code: str
    parts: dict[str, str]


def pack(things: object) -> Parcel:
    """`things`, ready to be sent to a worker."""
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
    return Parcel(packed.getvalue(), code and _hash(code.encode()), packer.parts)


def explain(error: BaseException) -> str:
    """An error on one line, led by the line of the user's own code that is behind it."""
    message = blame(error, scripts_too=True) or f"{type(error).__name__}: {error}"
    return " ".join(message.split())[:1000]


def _hash(text: bytes) -> str:
    return hashlib.sha256(text.replace(b"\r\n", b"\n")).hexdigest()


def _is_users(module: str) -> bool:
    if module.partition(".")[0] in ("hueandcry", "mesa", *sys.stdlib_module_names):
        return False
    file = getattr(sys.modules.get(module), "__file__", None)
    return module == "__main__" or not file or is_users_file(file)


class _Packer(cloudpickle.Pickler):
    """Pickles the user's classes, functions and modules by value, and notes what they say."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.modules: list[ModuleType] = []
        self.code: set[str] = set()
        self.parts: dict[str, str] = {}

    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, CodeType):  # cloudpickle would leave out the file's name
            return marshal.loads, (marshal.dumps(thing),)
        if isinstance(thing, Terrain | Streets):  # without what games have cached on it
            return type(thing), tuple(getattr(thing, f.name) for f in fields(thing) if f.init)
        if isinstance(thing, FileClass):
            files = {it.file: _hash(it.text) for it in thing.file.sources.values() if it.text}
            self.code.update(files.values())
            self.parts |= files
        elif isinstance(thing, type | FunctionType | ModuleType):
            name = thing.__name__ if isinstance(thing, ModuleType) else thing.__module__
            if name and _is_users(name):
                self.code.add(" ".join(_describe(thing)))
                if isinstance(thing, type):
                    self.parts[f"{name}.{thing.__qualname__}"] = _hash_class(thing)
                if name in sys.modules and name not in cloudpickle.list_registry_pickle_by_value():
                    cloudpickle.register_pickle_by_value(sys.modules[name])
                    self.modules.append(sys.modules[name])
        return super().reducer_override(thing)


def _hash_class(cls: type) -> str:
    parts: list[Any] = [cls, *(it for it in vars(cls).values() if isinstance(it, FunctionType))]
    return _hash(" ".join(word for it in parts for word in _describe(it)).encode())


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
        if isinstance(part, Declared):  # its default is part of the code
            return vars(part)
        if isinstance(part, set | frozenset):
            return sorted(map(_plainly, part))
        return part.tolist() if isinstance(part, np.ndarray | np.generic) else None

    with suppress(ValueError):  # a value that contains itself
        return json.dumps(value, default=simplify, skipkeys=True)
    return ""
