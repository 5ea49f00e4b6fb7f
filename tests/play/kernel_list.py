"""Rewrites scenarios/kernels.toml, after a change to which kernels are called, or with what."""

import sys
import zlib
from collections import defaultdict
from unittest.mock import patch

import numba
import numpy as np
import tomli_w
from numba import types

import hueandcry as hc
from hueandcry.model.basics.kernels import Kernel
from hueandcry.scenarios.compiling import LIST
from hueandcry.scenarios.registry import built_in_files

HEADING = """\
# The kernels that each built-in scenario calls, in order, and the types that they are given.
# compiling.py reads this, and `python tests/play/kernel_list.py` writes it.

"""


def dotted(it):
    return f"{it.__module__.removeprefix('hueandcry.')}.{it.__name__}"


def calls(name, seed, turns=400):
    """Each kernel that a game calls, with the types of its arguments, in the order first met."""
    found = {}

    def noting(kernel, *arguments):
        found[dotted(kernel), tuple(map(numba.typeof, arguments))] = None
        return kernel.dispatcher(*arguments)

    with patch.object(Kernel, "__call__", noting):
        game = hc.Game(hc.load(name, {"people": 300} if name == "plaza" else {}), seed)
        while game.running and game.turn < turns:
            game.step()
    return list(found)


def word(kind, tuples):
    if isinstance(kind, types.BaseNamedTuple):
        tuples[dotted(kind.instance_class)] = " ".join(word(it, tuples) for it in kind)
        return dotted(kind.instance_class)
    if isinstance(kind, types.UniTuple):
        return f"{word(kind.dtype, tuples)}*{len(kind)}"
    if isinstance(kind, types.Tuple):
        fields = " ".join(word(it, tuples) for it in kind)
        tuples[name := f"tuple_{zlib.crc32(fields.encode()):08x}"] = fields
        return name
    if isinstance(kind, types.Array):
        assert kind.layout == "C" and kind.mutable, f"{kind} would be compiled for separately"
        return f"{word(kind.dtype, tuples)}[{kind.ndim}]"
    if isinstance(kind, types.Record):
        return min(
            f"{home.removeprefix('hueandcry.')}.{name}"
            for home, module in sys.modules.items()
            for name, it in (vars(module).items() if home.startswith("hueandcry.") else ())
            if isinstance(it, np.dtype) and it == kind.dtype
        )
    return "boolean" if kind == types.boolean else str(kind)


def first_calls(name):
    """The calls of a game in a process that has kept no town, graph or ground from another."""
    kernels, tuples, order = defaultdict(dict), {}, {}
    for seed in range(3):
        for kernel, kinds in calls(name, seed, 400 if seed == 0 else 40):
            kernels[kernel][" ".join(word(kind, tuples) for kind in kinds)] = None
            if seed == 0:
                order[kernel] = None
    return list(order), kernels, tuples


def main():
    from multiprocessing import get_context

    listed = {"scenarios": {}, "kernels": {}, "tuples": {}}
    with get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for name in built_in_files():
            listed["scenarios"][name], kernels, tuples = pool.apply(first_calls, [name])
            listed["tuples"] |= tuples
            for kernel, signatures in kernels.items():
                listed["kernels"][kernel] = sorted(
                    {*listed["kernels"].get(kernel, ()), *signatures}
                )
    listed["scenarios"]["walk"] = listed["scenarios"]["bottleneck"]
    LIST.write_text(HEADING + tomli_w.dumps(listed), "utf-8")


if __name__ == "__main__":
    main()
