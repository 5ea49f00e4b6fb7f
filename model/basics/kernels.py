"""Marks numeric functions for numba to compile. It is imported only when one is first called."""

import os
from collections.abc import Callable
from functools import cached_property, update_wrapper
from operator import attrgetter
from pathlib import Path
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])

INTERPRETED = os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0")
"""Whether kernels run as plain Python, as they must for a debugger."""


class Kernel:
    """A function that is compiled on first use, and kept on disk until its sources change.

    One that another kernel calls is compiled as a part of its caller.
    """

    def __init__(self, function: Callable[..., Any], allocates: bool, inline: bool = False) -> None:
        update_wrapper(self, function)
        self.function, self.allocates, self.inline = function, allocates, inline

    __call__: Any = property(attrgetter("dispatcher"))  # no Python frame between caller and code

    @cached_property
    def dispatcher(self) -> Any:
        """What numba makes of the function, for calls from Python."""
        from .compiler import dispatcher_of

        return dispatcher_of(self.function, self.allocates)

    @cached_property
    def _numba_type_(self) -> Any:
        from .compiler import part_type

        return part_type(self.function, self.allocates, self.inline)

    def has_been_compiled(self) -> bool:
        """Whether some form of it is on disk, if perhaps an outdated one."""
        folder = self.dispatcher._cache.cache_path
        return bool(folder) and any(Path(folder).glob(f"*.{self.function.__name__}.*.nbc"))

    def __reduce__(self) -> str:
        return self.function.__qualname__


class _Inner(Kernel):
    def __call__(self, *arguments: Any) -> Any:
        return self.function(*arguments)


def kernel(function: F) -> F:
    """Compile `function` on first use. Its arguments are given by position."""
    return function if INTERPRETED else cast(F, Kernel(function, allocates=True))


def lean_kernel(function: F) -> F:
    """A kernel that makes and returns no array or list, and calls no kernel that does.

    Numba otherwise counts references to every array at every call, which can halve the speed and
    double the time to compile.
    """
    return function if INTERPRETED else cast(F, Kernel(function, allocates=False))


def inner(function: F) -> F:
    """A part of a kernel's innermost loop: lean, and merged into its callers.

    Called from Python, it runs as Python.
    """
    return function if INTERPRETED else cast(F, _Inner(function, allocates=False, inline=True))
