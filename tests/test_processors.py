"""What differs between processors does not change a town or the order of a tie."""

import ast

import numpy as np
from support import ROOT

from hueandcry.model.maps.districts import _generate


def test_every_sort_of_indices_is_stable():
    """NumPy's default breaks ties one way with AVX2, and another with AVX-512."""
    unstable = [
        f"{file.relative_to(ROOT)}:{call.lineno}"
        for folder in ("model", "agents", "scenarios", "viz", "src")
        for file in (ROOT / folder).rglob("*.py")
        if "argsort" in (text := file.read_text("utf-8"))
        for call in ast.walk(ast.parse(text))
        if isinstance(call, ast.Call) and getattr(call.func, "attr", "") == "argsort"
        if not {"'stable'", "'mergesort'"} & {ast.unparse(word.value) for word in call.keywords}
    ]
    assert unstable == []


def test_a_town_does_not_hang_on_the_last_bit_of_numpys_functions(monkeypatch):
    usual = _generate(150, 0).to_json()
    for name in ("arctan2", "exp", "log", "tan"):
        exact = getattr(np, name)
        monkeypatch.setattr(np, name, lambda *given, f=exact: np.nextafter(f(*given), np.inf))
    assert _generate(150, 0).to_json() == usual
