"""Keeps compiled kernels on disk, for as long as what they were made from is unchanged."""

import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from types import ModuleType
from typing import Any

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

from .atomic import atomic_write
from .errors import InputError
from .waiting import before_compiling

_PATIENCE = 20  # seconds
_COMPILER = b"".join(
    Path(__file__).with_name(name).read_bytes() for name in ("compiler.py", "lowering.py")
)


class KernelCache(FunctionCache):
    """Numba's cache, in the folder that numba chooses, with a file for each signature.

    Numba's own has an index beside the files, and two processes that compile at once can leave
    it pointing at the wrong one. It also checks only the date of the function's own file, though
    it bakes in whatever that imports.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._name_on_disk = f"{function.__module__.rpartition('.')[2]}.{function.__name__}"
        self._stamp = _stamp(function.__module__) + _COMPILER

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Numba would first load the whole of its compiler, which takes a third of a second."""
        if compiled := self._kept(signature, context.codegen()):
            rtsys.initialize(context)
            return self._impl.rebuild(context, pickle.loads(compiled))
        return None

    @contextmanager
    def claim(self, signature: Any, codegen: Any) -> Iterator[None]:
        """Wait a while for any other process that is compiling this, and then have others wait."""
        with ExitStack() as held:
            if not self._kept(signature, codegen):
                from filelock import FileLock

                while before_compiling:
                    before_compiling.pop(0)()
                lock = self._file(signature, codegen).with_suffix(".lock")
                with suppress(OSError, NotImplementedError):  # out of patience, or no locks here
                    held.enter_context(FileLock(lock, timeout=_PATIENCE))
            yield

    def _kept(self, signature: Any, codegen: Any) -> bytes | None:
        with suppress(OSError):
            kept = self._file(signature, codegen).read_bytes()
            if kept[:32] == sha256(self._stamp + kept[32:]).digest():
                return kept[32:]
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        if self._impl.check_cachable(result):
            compiled = dumps(self._impl.reduce(result))
            file = self._file(signature, result.codegen)
            with suppress(InputError), atomic_write(file, overwrite=True) as draft:
                draft.write_bytes(sha256(self._stamp + compiled).digest() + compiled)

    def _file(self, signature: Any, codegen: Any) -> Path:
        made_for = (tuple(signature), codegen.magic_tuple(), sys.version, numba.__version__)
        key = sha256(repr(made_for).encode()).hexdigest()[:16]
        return Path(self.cache_path, f"{self._name_on_disk}.{key}.nbc")


@cache
def _stamp(module: str) -> bytes:
    """A hash of a module's text, its constants, and the modules that it takes functions from."""
    names = vars(sys.modules[module])
    stamp, homes = sha256(Path(names["__file__"]).read_bytes()), set()
    for name, it in names.items():
        if isinstance(it, ModuleType):
            homes.add(it.__name__)
        elif isinstance(it, type):
            stamp.update(repr(getattr(it, "_fields", "")).encode())
        elif callable(it):
            homes.add(getattr(it, "__module__", None) or "")
        elif _is_constant(it) and not name.startswith("__"):
            stamp.update(it.tobytes() if isinstance(it, np.ndarray) else repr(it).encode())
    for home in sorted(homes - {module}):
        if home.startswith("hueandcry.") and not hasattr(sys.modules[home], "__path__"):
            stamp.update(_stamp(home))
    return stamp.digest()


def _is_constant(value: object) -> bool:
    if isinstance(value, tuple):
        return all(map(_is_constant, value))
    return isinstance(value, int | float | str | np.generic | np.ndarray | np.dtype)
