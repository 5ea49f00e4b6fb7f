"""People and cars on their errands in `city`."""

import numpy as np
import pytest

import hueandcry as hc
from hueandcry.model import standing_places

pytestmark = pytest.mark.one_python


def city(**settings):
    game = hc.Game(hc.load("city", settings), seed=3)
    game.set_up()
    return game


@pytest.fixture(scope="module")
def quiet():
    return city(civilians=400, cars=40)


def test_cars_start_clear_of_junctions_and_crossings(quiet):
    roads, figures = quiet.terrain.streets.by_car, quiet.figures
    standing = standing_places(quiet.terrain, 0.9, 1.3)
    assert standing[figures.node[figures.half_length > 0]].all()
    assert standing[roads.with_role("bay")].all()
    assert standing[roads.kind == "junction"].mean() < 0.2


def test_people_turn_back_from_a_crush(quiet):
    game = quiet.fork()
    errands, walks, xy = game.rulebook.errands, game.terrain.streets.on_foot, game.figures.xy
    walkers, crush = np.arange(10), np.arange(10, 400)
    xy[walkers] = walks.xy[np.flatnonzero(walks.kind == "sidewalk")[200]]
    errands.errand[walkers] = 20
    _, routes = errands.walks(walkers, 12.0)
    ahead = routes.nodes[2]
    assert (routes.nodes == ahead).sum() == 10
    xy[crush] = walks.xy[ahead]
    rows, routes = errands.walks(np.append(walkers, crush), 12.0)
    assert ahead not in routes.take(np.flatnonzero(rows < 10)).nodes


def test_someone_who_makes_no_headway_thinks_of_somewhere_else(quiet):
    errands, people = quiet.fork().rulebook.errands, np.arange(400)
    errands.walks(people, 8.0)
    first = errands.errand[people]
    for _ in range(5):
        errands.walks(people, 8.0)
    assert (errands.errand[people] == first).all()
    for _ in range(5):
        errands.walks(people, 8.0)
    assert (errands.errand[people] != first).mean() > 0.8
