"""Writes a kernel's LLVM code in fewer instructions than numba would, with the same meaning.

Most of the time to compile goes on writing these instructions and on optimising them away again.
"""

from collections import Counter
from typing import Any

from llvmlite.ir import GlobalVariable
from numba.core import cgutils, ir, types
from numba.core.lowering import Lower
from numba.np.arrayobj import load_item, store_item


class Lowering(Lower):
    """Numba keeps each variable in memory, counts the references of each array in it at every use,
    and copies an array's whole description to memory to reach one element."""

    def pre_lower(self) -> None:
        super().pre_lower()
        self._values: dict[str, Any] = {}
        self._borrowed: set[str] = set()
        self._direct: set[str] = set()
        steps = [step for _, block in sorted(self.blocks.items()) for step in block.body]
        times_set = Counter(step.target.name for step in steps if isinstance(step, ir.Assign))
        met: set[str] = set()
        for step in steps:
            if isinstance(step, ir.Assign) and times_set[name := step.target.name] == 1:
                if name not in met and self._lends(step.value, self.typeof(name)):
                    self._borrowed.add(name)
                if name not in met and not self._is_counted(name):
                    self._direct.add(name)
            met.update(it.name for it in step.list_vars())

    def _lends(self, value: Any, kind: Any) -> bool:
        """Whether `value` is an argument or a field of one, which the caller keeps alive."""
        if isinstance(value, ir.Arg):
            return bool(self.typeof(f"arg.{value.name}") == kind)
        if isinstance(value, ir.Var):
            return value.name in self._borrowed and self.typeof(value.name) == kind
        return self._field(value, kind) is not None and value.value.name in self._borrowed

    def _field(self, value: Any, kind: Any) -> int | None:
        """The place in a named tuple that `value` reads, if it reads one."""
        if isinstance(value, ir.Expr) and value.op == "getattr":
            owner = self.typeof(value.value.name)
            if isinstance(owner, types.BaseNamedTuple) and value.attr in owner.fields:
                place: int = owner.fields.index(value.attr)
                return place if owner[place] == kind else None
        return None

    def _is_counted(self, name: str) -> bool:
        if not self.context.enable_nrt or name in self._borrowed:
            return False
        return bool(self.context.data_model_manager[self.typeof(name)].contains_nrt_meminfo())

    def lower_assign(self, kind: Any, step: Any) -> Any:
        value = step.value
        if step.target.name not in self._borrowed:
            return super().lower_assign(kind, step)
        if isinstance(value, ir.Arg):
            return self.fnargs[value.index]
        if isinstance(value, ir.Var):
            return self.loadvar(value.name)
        return self.builder.extract_value(self.loadvar(value.value.name), self._field(value, kind))

    def _alloca_var(self, name: str, kind: Any) -> None:
        if name not in self._direct:
            super()._alloca_var(name, kind)

    def storevar(self, value: Any, name: str, argidx: int | None = None) -> None:
        if name in self._direct:
            self._values[name] = value
        else:
            super().storevar(value, name, argidx)

    def loadvar(self, name: str) -> Any:
        return self._values[name] if name in self._direct else super().loadvar(name)

    def delvar(self, name: str) -> None:
        if self._is_counted(name):
            super().delvar(name)

    def lower_getitem(self, kind: Any, step: Any, array: Any, index: Any, signature: Any) -> Any:
        if (element := self._element(array, index)) is None:
            return super().lower_getitem(kind, step, array, index, signature)
        item = load_item(self.context, self.builder, self.typeof(array.name), element)
        return self.context.cast(self.builder, item, signature.return_type, kind)

    def lower_setitem(self, array: Any, index: Any, value: Any, signature: Any) -> Any:
        given = self.typeof(value.name)
        is_number = isinstance(given, types.Number | types.Boolean)
        if not is_number or (element := self._element(array, index)) is None:
            return super().lower_setitem(array, index, value, signature)
        whole = self.typeof(array.name)
        item = self.context.cast(self.builder, self.loadvar(value.name), given, signature.args[2])
        item = self.context.cast(self.builder, item, signature.args[2], whole.dtype)
        return store_item(self.context, self.builder, whole, item, element)

    def _element(self, array: Any, index: Any) -> Any:
        """The address of one element of a contiguous array, or None for any other indexing."""
        whole, given, build = self.typeof(array.name), self.typeof(index.name), self.builder
        kinds = given if isinstance(given, types.BaseTuple) else [given]
        if not (
            isinstance(whole, types.Array)
            and (whole.layout, whole.ndim) == ("C", len(kinds))
            and all(isinstance(it, types.Integer) for it in kinds)
            and not self.context.enable_boundscheck
        ):
            return None
        place = self.context.data_model_manager[whole].get_field_position
        fields, indices, offset = self.loadvar(array.name), self.loadvar(index.name), None
        for axis, kind in enumerate(kinds):
            at = build.extract_value(indices, axis) if kinds is given else indices
            at = self.context.cast(build, at, kind, types.intp)
            size = build.extract_value(fields, [place("shape"), axis])
            at = build.select(build.icmp_signed("<", at, at.type(0)), build.add(at, size), at)
            offset = at if offset is None else build.add(build.mul(offset, size), at)
        return build.gep(build.extract_value(fields, place("data")), [offset])


def unpickle_once(api: Any, unpickle: Any, pickled: Any) -> Any:
    """Numba would call back into Python for the class of every array that a kernel returns."""
    if not isinstance(pickled, GlobalVariable):
        return unpickle(api, pickled)
    build = api.builder
    kept = cgutils.add_global_variable(build.module, api.pyobj, ".unpickled")
    kept.linkage, kept.initializer = "internal", api.pyobj(None)
    with cgutils.if_unlikely(build, cgutils.is_null(build, build.load(kept))):
        build.store(unpickle(api, pickled), kept)
    api.incref(found := build.load(kept))
    return found
