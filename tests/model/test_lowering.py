"""The shorter code that kernels are compiled from means what Python means."""

import sys
from typing import NamedTuple

import numpy as np

from hueandcry.model import kernel


class Table(NamedTuple):
    cells: np.ndarray
    flags: np.ndarray


@kernel
def _stir(table, row, column):
    cells = table.cells
    cells[row, column] = cells[-1, 0] + cells[0, -2]
    table.flags[column] = cells[row, column] > 5
    return cells if row else cells.copy()


def test_indices_count_from_either_end_as_in_numpy():
    for row, column in [(0, 0), (1, -1), (-2, 2), (-3, -4)]:
        ours, theirs = (Table(np.arange(12.0).reshape(3, 4), np.zeros(4, bool)) for _ in "ab")
        assert (_stir(ours, row, column) == _stir.function(theirs, row, column)).all()
        assert ours.flags.tolist() == theirs.flags.tolist()


def test_an_argument_that_is_returned_is_neither_freed_nor_leaked():
    table = Table(np.ones((3, 4)), np.zeros(4, bool))
    _stir(table, 1, 1)
    before = sys.getrefcount(table.cells)
    for row in [0, 1] * 50:
        _stir(table, row, 1)
    after = sys.getrefcount(table.cells)
    assert after == before
