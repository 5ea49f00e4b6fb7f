"""Compiles numeric functions with numba, and says so when that keeps the user waiting."""

import sys
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F) -> F:
    """Compile `function` on first use and keep the result on disk.

    Numba checks only the date of the function's own file. After editing a kernel that kernels
    in other files call, delete the `*.nbi` files under `__pycache__`.
    """
    return cast(F, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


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
