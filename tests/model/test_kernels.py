"""Compiled kernels follow their sources."""

import subprocess
import sys

import pytest

CALLER = """
import hueandcry
hueandcry.__path__.append(".")
from hueandcry.callee import number
from hueandcry.constants import FACTOR
from hueandcry.model import kernel

@kernel
def twice():
    return FACTOR * number()

print(twice(), sum(twice.stats.cache_hits.values()))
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
