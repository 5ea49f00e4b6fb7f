"""Compiles kernels ahead of a game, in a second process.

Numba compiles on one core, and only when it meets a call. `kernels.toml` lists the calls that each
built-in scenario makes. The second process works through them from the last, while the game meets
them from the first, and each finds the other's work in the cache. A list that is out of date only
costs time.
"""

import gc
import json
import os
import sys
import tomllib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from pathlib import Path
from subprocess import DEVNULL, Popen
from typing import Any

from hueandcry.model import before_compiling

LIST = Path(__file__).with_name("kernels.toml")
_IN_EVERY_GAME = "model.space.walls._fill"


@contextmanager
def compiling_ahead(names: list[str], the_rest: bool = False) -> Iterator[None]:
    """Within this block, have another core help if a game needs compiling.

    It is taken for the first of `names` that is a built-in scenario, and the block may add to them.
    With `the_rest`, the helper goes on to all the other scenarios whenever the machine has time.
    """
    from numba import config

    with ExitStack() as ending:

        def start() -> None:
            words = [sys.executable, "-P", "-m", __name__, json.dumps([names, the_rest])]
            with suppress(OSError):
                helper = Popen(words, stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL)
                ending.callback(ending.enter_context(helper).kill)

        if config.NUMBA_NUM_THREADS > 1 and not config.DISABLE_JIT:
            is_first_run = not named(_IN_EVERY_GAME).has_been_compiled()
            if the_rest or (is_first_run and names[0] in _listed()["scenarios"]):
                start()
            else:
                before_compiling.append(start)
        try:
            yield
        finally:
            if start in before_compiling:
                before_compiling.remove(start)


def _listed() -> dict[str, Any]:
    return tomllib.loads(LIST.read_text("utf-8"))


def named(name: str) -> Any:
    """What a dotted name stands for in the package."""
    module, _, member = name.rpartition(".")
    return getattr(import_module(f"hueandcry.{module}"), member)


def types_of(words: str, tuples: dict[str, str]) -> tuple[Any, ...]:
    """The numba types of words such as `float64`, `int64[2]` for an array of two dimensions,
    `float64*2` for a pair, the dotted name of a record, and the name of one of the `tuples`,
    which is dotted for a named tuple."""
    from numba import from_dtype, types

    def type_of(word: str) -> Any:
        if "*" in word:
            return types.UniTuple(type_of(word[:-2]), int(word[-1]))
        name, _, dimensions = word.removesuffix("]").partition("[")
        if name in tuples:
            its_class = named(name) if "." in name else None
            return types.BaseTuple.from_types(types_of(tuples[name], tuples), its_class)
        item = from_dtype(named(name)) if "." in name else getattr(types, name)
        return types.Array(item, int(dimensions), "C") if dimensions else item

    return tuple(map(type_of, words.split()))


def _work_through(names: list[str], the_rest: bool) -> None:
    listed, parent = _listed(), os.getppid()

    def compile_each(kernels: list[str]) -> None:
        for name in kernels:
            if os.getppid() != parent:
                return
            with suppress(Exception):  # the game will meet any real fault, and report it
                for words in listed["kernels"][name]:
                    named(name).dispatcher.compile(types_of(words, listed["tuples"]))

    lists = (listed["scenarios"][name] for name in names if name in listed["scenarios"])
    compile_each(next(lists, [])[::-1])
    if the_rest:
        if sys.platform != "win32":
            os.nice(19)
        compile_each([*listed["kernels"]])


if __name__ == "__main__":
    gc.set_threshold(100_000)
    _work_through(*json.loads(sys.argv[1]))
