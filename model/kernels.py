"""Compiles numeric functions with numba, and says so when that keeps the user waiting."""

import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.extending import register_jitable

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F) -> F:
    """Compile `function` on first use, and keep the result on disk until its sources change."""
    compiled = numba.njit(cache=True, nogil=True, error_model="numpy")(function)
    # Numba checks only the function's own file, and would miss an edit to a kernel that it calls.
    index = compiled._cache._cache_file
    index._source_stamp = (index._source_stamp, *sorted(_stamps(function.__module__)))
    return cast(F, compiled)


@cache
def _stamps(module: str) -> frozenset[tuple[float, int]]:
    """The date and size of each file that a module takes functions from, however indirectly."""
    taken = [it for it in vars(sys.modules[module]).values() if callable(it)]
    homes = {it.__module__ for it in taken if not isinstance(it, type) and hasattr(it, "__name__")}
    others = [it for it in homes - {module} if it and it.startswith("hueandcry.")]
    file = Path(sys.modules[module].__file__ or "").stat()
    return frozenset({(file.st_mtime, file.st_size)}).union(*map(_stamps, others))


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
