"""Compiles numeric functions with numba, and says so when that keeps the user waiting."""

import sys
from collections.abc import Callable
from functools import cache
from hashlib import sha256
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.extending import register_jitable

from .interrupts import guard_ctrl_c

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F) -> F:
    """Compile `function` on first use, and keep the result on disk until its sources change."""
    if numba.config.DISABLE_JIT:
        return function
    compiled = numba.njit(cache=True, nogil=True, error_model="numpy")(function)
    # Numba checks only the date of the function's own file, but bakes in whatever that imports.
    compiled._cache._cache_file._source_stamp = _stamp(function.__module__)
    return cast(F, compiled)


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


def inner(function: F) -> F:
    """A part of a kernel's innermost loop: merged into its callers, and unable to make arrays.

    Numba otherwise counts references to every array at every call, which can halve the speed.
    """
    return cast(F, register_jitable(forceinline=True, _nrt=False, error_model="numpy")(function))


class _CompileNotice(event.Listener):
    said = False

    def on_start(self, compiling: Any) -> None:
        module = compiling.data["dispatcher"].py_func.__module__ or ""
        if not self.said and module.startswith("hueandcry"):
            self.said = True
            print("Compiling simulation kernels; later runs reuse them...", file=sys.stderr)

    def on_end(self, compiling: Any) -> None:
        """Nothing to add: the run simply goes on."""


event.register("numba:compile", _CompileNotice())
guard_ctrl_c()
