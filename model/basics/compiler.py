"""Numba's compiler, spared the work that kernels do not need.

Left alone, it optimises every function three times, turns it into machine code and wraps it for
Python and for C, and then optimises it and turns it into machine code again inside each caller.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import partial, partialmethod
from typing import Any

import numba
from numba.core import compiler, types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_machinery import register_pass
from numba.core.pythonapi import PythonAPI
from numba.core.registry import cpu_target
from numba.core.targetconfig import ConfigStack
from numba.core.typed_passes import NativeLowering
from numba.core.typing.templates import AbstractTemplate

from .interrupts import guard_ctrl_c
from .kernel_cache import KernelCache
from .lowering import Lowering, unpickle_once

# The rewrites only fuse array expressions, which kernels do without.
_OPTIONS = {"nopython": True, "error_model": "numpy", "no_cfunc_wrapper": True, "no_rewrites": True}
_RESOLVED: dict[tuple[Any, ...], tuple[Any, Any]] = {}


def dispatcher_of(function: Callable[..., Any], allocates: bool) -> Any:
    """`function` as Python calls it."""
    options = {"_nrt": allocates, "nogil": True, "pipeline_class": _Pipeline, **_OPTIONS}
    dispatcher = numba.jit(**options)(function)
    with suppress(RuntimeError):  # there is no folder that may be written to
        dispatcher._cache = KernelCache(function)
        dispatcher.compile = partial(_compile_unless_another_is, dispatcher)
    return dispatcher


def _compile_unless_another_is(dispatcher: Any, signature: Any) -> Any:
    with dispatcher._cache.claim(signature, dispatcher.targetctx.codegen()):
        return type(dispatcher).compile(dispatcher, signature)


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
                library = _Part(target.codegen(), function.__name__)
                part = _Passes(self.context, target, library, given, None, flags, {})
                compiled = part.compile_extra(function)
                target.insert_user_function((function, given), compiled.fndesc, [library])
                signatures[given] = compiled.signature
            return signatures[given]

        def get_impl_key(self, signature: Any) -> Any:
            return function, signature.args

    return types.Function(Part)


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lower(NativeLowering):
    _name = "hueandcry_lowering"
    lowering_class = Lowering


class _Passes(compiler.Compiler):
    def define_pipelines(self) -> Any:
        (manager,) = super().define_pipelines()
        manager.passes = [(_Lower if it is NativeLowering else it, to) for it, to in manager.passes]
        manager.finalize()
        return [manager]


class _Pipeline(_Passes):
    """While it runs, numba's own `min`, `np.zeros`, `heappop` and so on are compiled as parts.

    It runs under numba's lock, so no other thread's compiling is affected.
    """

    def compile_extra(self, function: Callable[..., Any]) -> Any:
        self.state.library = _Whole(self.state.targetctx.codegen(), function.__name__)
        self.state.library.enable_object_caching()
        usual, resolve = compiler.compile_extra, types.Function.get_call_type
        compiler.compile_extra = partial(_as_part, usual)
        types.Function.get_call_type = partialmethod(_remembered, resolve)
        unpickle = PythonAPI.unserialize
        PythonAPI.unserialize = partialmethod(unpickle_once, unpickle)
        try:
            return super().compile_extra(function)
        finally:
            PythonAPI.unserialize = unpickle
            compiler.compile_extra, types.Function.get_call_type = usual, resolve


def _remembered(function: Any, resolve: Any, typing: Any, given: Any, by_name: Any) -> Any:
    """Numba would try every meaning of `+` or `[]` afresh, several times for each use."""
    key = (function, tuple(given), tuple(dict(by_name).items()), ConfigStack().top().nrt)
    if key not in _RESOLVED:
        signature = resolve(function, typing, given, by_name)
        _RESOLVED[key] = signature, function._impl_keys[signature.args]
    signature, function._impl_keys[signature.args] = _RESOLVED[key]
    return signature


def _as_part(usual: Any, typing: Any, target: Any, function: Any, *given: Any, **named: Any) -> Any:
    flags = named.get("flags")
    if not (flags and flags.no_cpython_wrapper and function.__module__.startswith("numba.")):
        return usual(typing, target, function, *given, **named)
    flags.no_compile = flags.no_cfunc_wrapper = True
    library = _Part(target.codegen(), function.__name__)
    part = usual(typing, target, function, library=library, **named | {"pipeline_class": _Passes})
    handle = [None].append  # never called: numba files code under a built-in, by its identity
    target.insert_user_function(handle, part.fndesc, [library])
    return part._replace(entry_point=handle)


class _Whole(JITCodeLibrary):
    """Code that is optimised once. Numba's two earlier rounds serve to prune the counting of
    references, of which `Lowering` leaves little."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        made = self._codegen._module_pass_manager()
        passes, *builder = made if isinstance(made, tuple) else [made]  # no builder before 0.62
        passes.run(self._final_module, *builder)


class _Part(_Whole):
    """Code that is only ever linked into other code."""

    def _optimize_final_module(self) -> None:
        """Its caller's optimisation includes it."""

    def _finalize_final_module(self) -> None:
        self._finalized = True


guard_ctrl_c()
