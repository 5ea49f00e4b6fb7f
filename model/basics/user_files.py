"""Runs a user's file, with the modules beside it that it imports, from their text alone.

Each version of those texts is a package of its own. So an edit takes effect, two folders may each
have a `helpers.py`, and a worker on another machine needs no file.
"""

import ast
import builtins
import hashlib
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from .errors import InputError

PACKAGE_PREFIX = "hueandcry_user_"


class Source(NamedTuple):
    """A module's file and text. A folder with no `__init__.py` is its own `file`, with no text."""

    file: str
    text: bytes
    is_package: bool = False


class UserFile(NamedTuple):
    """A file as it was read: `sources` has the module `name`, and all that it imports beside it."""

    name: str
    sources: Mapping[str, Source]

    @classmethod
    def read(cls, path: Path) -> "UserFile":
        """The file at `path` as it is now."""
        name = path.stem.replace(".", "_")
        sources = {name: Source(str(path), _read(path))}
        waiting = [name]
        for importer in waiting:
            source = sources[importer]
            package = importer if source.is_package else importer.rpartition(".")[0]
            for wanted in _imported(source.text, package):
                parent = wanted.rpartition(".")[0]
                reachable = not parent or (parent in sources and sources[parent].is_package)
                if wanted not in sources and reachable and (found := _beside(path, wanted)):
                    sources[wanted] = found
                    waiting.append(wanted)
        return cls(name, sources)

    def run(self) -> ModuleType:
        """The file as a module. It is run once for each version of the texts."""
        texts = [(str(Path(it.file).resolve()), it.text) for it in self.sources.values()]
        package = PACKAGE_PREFIX + hashlib.sha256(repr(texts).encode()).hexdigest()[:16]
        if _IMPORTER not in sys.meta_path:
            sys.meta_path.insert(0, _IMPORTER)
        _IMPORTER.packages.setdefault(package, self.sources)
        return import_module(f"{package}.{self.name}")


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}.") from None


@lru_cache(64)
def _imported(text: bytes, package: str) -> tuple[str, ...]:
    """Every module that the import statements of a text could mean, each after its parents."""
    names: list[str] = []
    with suppress(SyntaxError, ValueError):  # running the text will say what is wrong with it
        for parts in _import_statements(ast.parse(text), package.split(".") if package else []):
            names += (".".join(parts[: end + 1]) for end in range(len(parts)))
    return tuple(dict.fromkeys(names))


def _import_statements(tree: ast.AST, package: list[str]) -> Iterator[list[str]]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            start = package[: len(package) + 1 - node.level] if node.level else []
            module = start + (node.module.split(".") if node.module else [])
            yield from ([*module, alias.name] for alias in node.names)


def _beside(path: Path, module: str) -> Source | None:
    """A module in the folder of `path`. None can hide the standard library or this package."""
    if module == "hueandcry" or module in sys.stdlib_module_names:
        return None
    place = path.parent.joinpath(*module.split("."))
    for file in (place / "__init__.py", place.with_name(f"{place.name}.py")):
        if file.is_file():
            return Source(str(file), _read(file), file.parent == place)
    installed = "." not in module and (found := PathFinder.find_spec(module)) and found.origin
    return Source(str(place), b"", True) if place.is_dir() and not installed else None


class _Importer(MetaPathFinder, Loader):
    """Imports `PACKAGE.module` from the sources that are listed for PACKAGE."""

    def __init__(self) -> None:
        self.packages: dict[str, Mapping[str, Source]] = {}

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        package, _, inner = name.partition(".")
        if (sources := self.packages.get(package)) is None or (inner and inner not in sources):
            return None
        return ModuleSpec(name, self, is_package=not inner or sources[inner].is_package)

    def exec_module(self, module: ModuleType) -> None:
        package, _, inner = module.__name__.partition(".")
        if not inner:
            return
        sources = self.packages[package]

        def import_(
            name: str,
            globals: Any = None,
            locals: Any = None,
            fromlist: Sequence[str] = (),
            level: int = 0,
        ) -> ModuleType:
            top = name.partition(".")[0]
            if level or top not in sources or _imported_plainly(top, sources[top]):
                return builtins.__import__(name, globals, locals, fromlist, level)
            found = builtins.__import__(f"{package}.{name}", fromlist=fromlist)
            return found if fromlist else sys.modules[f"{package}.{top}"]

        file, text, _ = sources[inner]
        vars(module).update(__file__=file, __builtins__=vars(builtins) | {"__import__": import_})
        exec(compile(text, file, "exec", dont_inherit=True), vars(module))


def _imported_plainly(name: str, source: Source) -> bool:
    """Whether the running script has imported that very module, and so expects to share it."""
    file = getattr(sys.modules.get(name), "__file__", None)
    return file is not None and Path(file).resolve() == Path(source.file).resolve()


_IMPORTER = _Importer()
