"""Numba's compiler, spared the work that kernels do not need.

Left alone, it optimises every function, turns it into machine code and wraps it for Python and for
C, and then does the first two again inside each caller.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import numba
from numba.core import compiler, types
from numba.core.codegen import JITCodeLibrary
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate

from .interrupts import guard_ctrl_c
from .kernel_cache import KernelCache

# The rewrites only fuse array expressions, which kernels do without.
_OPTIONS = {"nopython": True, "error_model": "numpy", "no_cfunc_wrapper": True, "no_rewrites": True}


def dispatcher_of(function: Callable[..., Any], allocates: bool) -> Any:
    """`function` as Python calls it."""
    options = {"_nrt": allocates, "nogil": True, "pipeline_class": _Pipeline, **_OPTIONS}
    dispatcher = numba.jit(**options)(function)
    with suppress(RuntimeError):  # there is no folder that may be written to
        dispatcher._cache = KernelCache(function)
    return dispatcher


def part_type(function: Callable[..., Any], allocates: bool, inline: bool) -> Any:
    """`function` as other kernels call it: compiled once for each list of types, whatever
    constants it is given, and only as far as is needed to link it into them."""
    options = {"_nrt": allocates, "forceinline": inline, "no_cpython_wrapper": True, **_OPTIONS}
    signatures: dict[tuple[Any, ...], Any] = {}

    class Part(AbstractTemplate):
        key = staticmethod(function)

        def generic(self, given: tuple[Any, ...], by_name: Any) -> Any:
            given = tuple(map(types.unliteral, given))
            if given not in signatures:
                flags, target = compiler.Flags(), cpu_target.target_context
                cpu_target.options.parse_as_flags(flags, options)
                flags.no_compile = True
                library = (_Part if allocates else _LeanPart)(target.codegen(), function.__name__)
                part = compiler.compile_extra(
                    self.context, target, function, given, None, flags, {}, library
                )
                target.insert_user_function((function, given), part.fndesc, [library])
                signatures[given] = part.signature
            return signatures[given]

        def get_impl_key(self, signature: Any) -> Any:
            return function, signature.args

    return types.Function(Part)


class _Pipeline(compiler.Compiler):
    """While it runs, numba's own `min`, `np.zeros`, `heappop` and so on are compiled as parts.

    It runs under numba's lock, so no other thread's compiling is affected.
    """

    def compile_extra(self, function: Callable[..., Any]) -> Any:
        if not self.state.flags.nrt:
            self.state.library = _Lean(self.state.targetctx.codegen(), function.__name__)
            self.state.library.enable_object_caching()
        usual = compiler.compile_extra
        compiler.compile_extra = partial(_as_part, usual)
        try:
            return super().compile_extra(function)
        finally:
            compiler.compile_extra = usual


def _as_part(usual: Any, typing: Any, target: Any, function: Any, *given: Any, **named: Any) -> Any:
    flags = named.get("flags")
    if not (flags and flags.no_cpython_wrapper and function.__module__.startswith("numba.")):
        return usual(typing, target, function, *given, **named)
    flags.no_compile = flags.no_cfunc_wrapper = True
    library = _LeanPart(target.codegen(), function.__name__)
    part = usual(typing, target, function, library=library, **named)
    handle = [None].append  # never called: numba files code under a built-in, by its identity
    target.insert_user_function(handle, part.fndesc, [library])
    return part._replace(entry_point=handle)


class _Part(JITCodeLibrary):
    """Code that is only ever linked into other code."""

    def _optimize_final_module(self) -> None:
        """Its caller's optimisation includes it."""

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _Lean(JITCodeLibrary):
    def _optimize_functions(self, module: Any) -> None:
        """This first round serves to prune the counting of references, and there is none."""
        module.data_layout = self._codegen._data_layout


class _LeanPart(_Lean, _Part):
    pass


guard_ctrl_c()
