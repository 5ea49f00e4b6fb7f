"""Eight-wide SIMD floats for numba kernels.

Numba's own vectoriser gains nothing on short loops over neighbours. `Lanes` are eight single floats
that take `+ - * /`, `abs` and the functions below, with each other or with a plain number.
Comparing them gives `Flags`, which take `& | ~`. Both exist only inside kernels.
"""

import operator
from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.cgutils import get_item_pointer, get_or_insert_function
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

LANES = 8

Lanes = Any
Flags = Any


class _Vector(types.Type):
    """The numba type of Lanes and of Flags."""


_LANES, _FLAGS = _Vector("Lanes"), _Vector("Flags")
_FLOATS, _INDICES = ir.VectorType(ir.FloatType(), LANES), ir.VectorType(ir.IntType(32), LANES)
_WORD = ir.IntType(64)
_EITHER = (_LANES, types.Number)
_intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = intrinsic


@register_model(_Vector)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Vector) -> None:
        element = ir.FloatType() if kind == _LANES else ir.IntType(1)
        super().__init__(manager, kind, ir.VectorType(element, LANES))


def _spread(code: Any, number: Any) -> Any:
    empty = ir.VectorType(number.type, LANES)(ir.Undefined)
    first = code.insert_element(empty, number, ir.IntType(32)(0))
    return code.shuffle_vector(first, empty, _INDICES([0] * LANES))


def _declare(function: Any, result: Any, kinds: tuple[Any, ...], lower: Callable[..., Any]) -> None:
    """Teach numba one signature of `function`. A kind is a type or a class of types."""

    def fits(*given: Any) -> Any:
        pairs = zip(given, kinds, strict=True)
        same = all(isinstance(a, b) if isinstance(b, type) else a == b for a, b in pairs)
        return result if same else None

    typers = (lambda a: fits(a), lambda a, b: fits(a, b), lambda a, b, c: fits(a, b, c))
    type_callable(function)(lambda context: typers[len(kinds) - 1])
    lower_builtin(function, *kinds)(lower)


def _lanewise(emit: Callable[..., Any], result: Any, *takes: Any, function: Any = None) -> Any:
    """Compile `function`, or a new one, as `emit`. A plain number is spread over the lanes."""

    def lower(context: Any, code: Any, signature: Any, values: Any) -> Any:
        vectors = [
            _spread(code, context.cast(code, value, kind, types.float32))
            if isinstance(kind, types.Number)
            else value
            for value, kind in zip(values, signature.args, strict=True)
        ]
        return emit(code, *vectors)

    new = function or (lambda *arguments: NotImplemented)
    for kinds in product(*(kind if kind is _EITHER else [kind] for kind in takes)):
        if not function or set(kinds) != {types.Number}:
            _declare(new, result, kinds, lower)
    return new


def _llvm(name: str) -> Callable[..., Any]:
    kind = ir.FunctionType(_FLOATS, [_FLOATS])
    return lambda code, a: code.call(get_or_insert_function(code.module, kind, name), [a])


def _compared(sign: str) -> Callable[..., Any]:
    return lambda code, a, b: code.fcmp_ordered(sign, a, b)


def _chosen(sign: str) -> Callable[..., Any]:
    return lambda code, a, b: code.select(code.fcmp_ordered(sign, a, b), a, b)


def _folded(join: Callable[..., Any]) -> Callable[..., Any]:
    """Joins the lanes pair by pair, in the same order on any processor."""

    def emit(code: Any, a: Any) -> Any:
        for bit in (4, 2, 1):
            a = join(code, a, code.shuffle_vector(a, a, _INDICES([k ^ bit for k in range(LANES)])))
        return code.extract_element(a, ir.IntType(32)(0))

    return emit


def _address(context: Any, code: Any, kind: Any, array: Any, *index: Any) -> Any:
    array = context.make_array(kind)(context, code, array)
    return get_item_pointer(context, code, kind, array, list(index))


def _pointer(context: Any, code: Any, kind: Any, array: Any, *index: Any) -> Any:
    eight = ir.VectorType(context.get_data_type(kind.dtype), LANES)
    return code.bitcast(_address(context, code, kind, array, *index), eight.as_pointer())


@_intrinsic
def store(typing: Any, table: Any, line: Any, lanes: Any) -> Any:
    """`table[line, :8] = lanes`, unchecked."""

    def lower(context: Any, code: Any, signature: Any, values: Any) -> None:
        code.store(values[2], _pointer(context, code, table, *values[:2], _WORD(0)), align=4)

    return types.void(table, types.intp, _LANES), lower


@_intrinsic
def load(typing: Any, table: Any, line: Any, k: Any) -> Any:
    """`table[line, k : k + 8]` of single floats, unchecked."""

    def lower(context: Any, code: Any, signature: Any, values: Any) -> Any:
        return code.load(_pointer(context, code, table, *values), align=4)

    return _LANES(table, types.intp, types.intp), lower


@_intrinsic
def offsets(typing: Any, table: Any, line: Any, k: Any, origin: Any) -> Any:
    """`table[line, k : k + 8] - origin` of double floats, unchecked, and rounded only then."""

    def lower(context: Any, code: Any, signature: Any, values: Any) -> Any:
        loaded = code.load(_pointer(context, code, table, *values[:3]), align=8)
        return code.fptrunc(code.fsub(loaded, _spread(code, values[3])), _FLOATS)

    return _LANES(table, types.intp, types.intp, types.float64), lower


for _function, _emit in (
    (operator.add, ir.IRBuilder.fadd),
    (operator.sub, ir.IRBuilder.fsub),
    (operator.mul, ir.IRBuilder.fmul),
    (operator.truediv, ir.IRBuilder.fdiv),
):
    _lanewise(_emit, _LANES, _EITHER, _EITHER, function=_function)
for _function, _sign in ((operator.lt, "<"), (operator.gt, ">"), (operator.eq, "==")):
    _lanewise(_compared(_sign), _FLAGS, _EITHER, _EITHER, function=_function)
_lanewise(ir.IRBuilder.and_, _FLAGS, _FLAGS, _FLAGS, function=operator.and_)
_lanewise(ir.IRBuilder.or_, _FLAGS, _FLAGS, _FLAGS, function=operator.or_)
_lanewise(ir.IRBuilder.not_, _FLAGS, _FLAGS, function=operator.invert)
_lanewise(_llvm("llvm.fabs.v8f32"), _LANES, _LANES, function=abs)

every = _lanewise(lambda code, a: a, _LANES, types.Number)
"""That number in every lane."""
where = _lanewise(ir.IRBuilder.select, _LANES, _FLAGS, _EITHER, _EITHER)
root = _lanewise(_llvm("llvm.sqrt.v8f32"), _LANES, _LANES)
lesser = _lanewise(_chosen("<"), _LANES, _EITHER, _EITHER)
greater = _lanewise(_chosen(">"), _LANES, _EITHER, _EITHER)
least = _lanewise(_folded(_chosen("<")), types.float32, _LANES)
bits = _lanewise(lambda code, a: code.bitcast(a, ir.IntType(LANES)), types.uint8, _FLAGS)
"""The flags as a number, the first lane in the lowest bit."""


_SET_BITS = np.argsort(np.arange(256)[:, None] >> np.arange(LANES) & 1 == 0, 1, kind="stable")


@_intrinsic
def list_bits(typing: Any, out: Any, at: Any, start: Any, number: Any) -> Any:
    """Write `start` plus the place of each set bit of a byte from `out[at]` on, and return their
    count. It has no branch, and so writes eight items, unchecked."""

    def lower(context: Any, code: Any, signature: Any, values: Any) -> Any:
        kind = types.Array(types.int32, 2, "C")
        table = context.make_constant_array(code, kind, _SET_BITS.astype(np.int32))
        places = code.load(_pointer(context, code, kind, table, values[3], _WORD(0)), align=4)
        places = code.add(places, _spread(code, code.trunc(values[2], ir.IntType(32))))
        code.store(places, _pointer(context, code, out, *values[:2]), align=4)
        return code.ctpop(values[3])

    return types.intp(out, types.intp, types.intp, types.intp), lower


@_intrinsic
def gather(typing: Any, table: Any, lists: Any, first: Any, slot: Any) -> Any:
    """The eight columns of `table`, in which lane i has the line `lists[first[i] + slot]`."""

    def lower(context: Any, code: Any, signature: Any, values: Any) -> Any:
        def item(kind: Any, array: Any, index: Any) -> Any:
            return code.sext(code.load(_address(context, code, kind, array, index)), _WORD)

        lines = []
        for lane in range(LANES):
            at = code.add(item(first, values[2], _WORD(lane)), values[3])
            line = item(lists, values[1], at)
            lines.append(
                code.load(_pointer(context, code, table, values[0], line, _WORD(0)), align=4)
            )
        for bit in (1, 2, 4):  # a transposition: swap each bit of the line with that of the column
            low = [k - bit + LANES if k & bit else k for k in range(LANES)]
            masks = _INDICES(low), _INDICES([k + bit for k in low])
            lines = [
                code.shuffle_vector(lines[k & ~bit], lines[k | bit], masks[bool(k & bit)])
                for k in range(LANES)
            ]
        return context.make_tuple(code, signature.return_type, lines)

    return types.UniTuple(_LANES, LANES)(table, lists, first, types.intp), lower


@_intrinsic
def prefetch(typing: Any, records: Any, k: Any) -> Any:
    """Have `records[k]` fetched into the cache, without waiting for it."""

    def lower(context: Any, code: Any, signature: Any, values: Any) -> None:
        byte, flag = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [byte, flag, flag, flag])
        fetch = get_or_insert_function(code.module, kind, "llvm.prefetch.p0")
        start = code.bitcast(_address(context, code, records, *values), byte)
        for offset in range(0, records.dtype.size + 63, 64):
            code.call(fetch, [code.gep(start, [_WORD(offset)]), flag(0), flag(3), flag(1)])

    return types.void(records, types.intp), lower
