"""The nearest source to each point, against a search of every pair."""

import numpy as np
import pytest

from hueandcry.model import nearest_within


@pytest.mark.parametrize(("side", "reach"), [(30, 2.0), (30, 0.0), (3000, 90.0), (5, 100.0)])
@pytest.mark.parametrize("count", [0, 1, 200])
def test_the_grid_finds_what_a_search_of_every_pair_does(side, reach, count):
    rng = np.random.default_rng(0)
    points, sources = rng.random((400, 2)) * side, rng.random((count, 2)) * side
    gaps = np.linalg.norm(points[:, None] - sources, axis=2)
    expected = np.flatnonzero((gaps <= reach).any(axis=1))
    caught, nearest = nearest_within(points, sources, reach)
    assert caught.tolist() == expected.tolist()
    assert nearest.tolist() == [gaps[point].argmin() for point in expected]
