"""Compiled kernels follow their sources, and can be compiled ahead."""

import subprocess
import sys
import time
import tomllib

import numba
import psutil
import pytest
from play.kernel_list import calls

from hueandcry.model import before_compiling, spine_gap
from hueandcry.model.basics.kernel_cache import KernelCache
from hueandcry.model.basics.kernels import Kernel
from hueandcry.scenarios import compiling

CALLER = """
import hueandcry
hueandcry.__path__.append(".")
from hueandcry.callee import number
from hueandcry.constants import FACTOR
from hueandcry.model import kernel

@kernel
def twice():
    return FACTOR * number()

print(twice(), sum(twice.dispatcher.stats.cache_hits.values()))
"""


@pytest.mark.one_python
def test_a_kernel_is_kept_until_a_kernel_or_constant_that_it_imports_is_edited(tmp_path):
    def run():
        words = [sys.executable, "caller.py"]
        return subprocess.run(words, cwd=tmp_path, capture_output=True, check=True).stdout.split()

    callee = "from hueandcry.model import kernel\n@kernel\ndef number():\n    return {}\n"
    (tmp_path / "caller.py").write_text(CALLER)
    (tmp_path / "callee.py").write_text(callee.format(1))
    (tmp_path / "constants.py").write_text("FACTOR = 2")
    assert [run(), run()] == [[b"2", b"0"], [b"2", b"1"]]
    (tmp_path / "callee.py").write_text(callee.format(21))
    assert run() == [b"42", b"0"]
    (tmp_path / "constants.py").write_text("FACTOR = 10")
    assert run() == [b"210", b"0"]


def test_a_damaged_kernel_file_is_compiled_again(tmp_path):
    def load():
        cache = KernelCache(spine_gap.function)
        cache._cache_path = tmp_path
        return cache.load_overload(signature, spine_gap.dispatcher.targetctx)

    assert spine_gap(3.0, 4.0, 0.0, 0.0, 0.0, 0.0) == 5.0
    signature = (numba.float64,) * 6
    missing = load()
    kept = spine_gap.dispatcher._cache._file(signature, spine_gap.dispatcher.targetctx.codegen())
    (tmp_path / kept.name).write_bytes(kept.read_bytes()[:-1])
    assert missing is None and load() is None
    (tmp_path / kept.name).write_bytes(kept.read_bytes())
    assert load().entry_point(3.0, 4.0, 0.0, 0.0, 0.0, 0.0) == 5.0


@pytest.mark.parametrize("name", ["mob-rules", "city", "bottleneck"])
def test_the_list_of_kernels_gives_the_types_that_games_use(name):
    """If not, run `python tests/play/kernel_list.py`."""
    listed = tomllib.loads(compiling.LIST.read_text("utf-8"))
    assert all(isinstance(compiling.named(kernel), Kernel) for kernel in listed["kernels"])
    used = [call for call in calls(name, 0, turns=2) if call[0] in listed["kernels"]]
    assert len(used) > 10
    for kernel, types in used:
        known = [compiling.types_of(it, listed["tuples"]) for it in listed["kernels"][kernel]]
        assert types in known, kernel


@pytest.mark.one_python
def test_a_second_process_compiles_from_the_end_of_the_list(tmp_path, monkeypatch):
    last = tomllib.loads(compiling.LIST.read_text("utf-8"))["scenarios"]["mob-rules"][-1]
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", 2)
    with compiling.compiling_ahead(["mob-rules"]):
        before_compiling.pop()()
        deadline = time.monotonic() + 200
        while not (made := list(tmp_path.glob("*/*.nbc"))) and time.monotonic() < deadline:
            time.sleep(0.1)
    assert any(it.name.startswith(".".join(last.split(".")[-2:])) for it in made)
    assert not [it for it in psutil.Process().children() if compiling.__name__ in it.cmdline()]
