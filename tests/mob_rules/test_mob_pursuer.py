"""What the default Pursuer makes of the Hider's moves, and where he puts his men and the crowd."""

from math import dist

import pytest
from mob_table import EXIT, Table

from hueandcry.model import as_points
from hueandcry.scenarios.mob_rules import policies
from hueandcry.scenarios.mob_rules.policies.getaway import course_to, getaway

PEOPLE = [(4, y) for y in range(8, 27, 2)]


def beliefs_after_walking(walkers):
    t = Table(PEOPLE, pursuers=[(1, 35)], exits_open=9)
    for _ in range(4):
        t.answer("move", "move", moves={row: (t[row].xy[0] + 3, t[row].xy[1]) for row in walkers})
        t.finish_turn()
    t.until("scan")
    t.game.submit()
    return t.game.policies["pursuer"].beliefs()[: len(PEOPLE)]


def test_a_lone_walker_is_suspect_and_decoys_share_that_out():
    lone, among_decoys = beliefs_after_walking([0]), beliefs_after_walking(range(9))
    assert lone[0] > 3 * lone[9]
    assert among_decoys[0] < 2 * among_decoys[9]


def test_a_run_is_safer_from_nearer_the_exit_and_with_no_man_by_the_way():
    table = policies.Table(Table([(5, 5)]).game.view("pursuer"))
    course, nodes = course_to(table, table.layout.exits), table.nodes(as_points([(33, 5), (15, 5)]))
    near, far = getaway(course, nodes, as_points((24, 5)))
    assert near == 1 and far < 0.3
    assert getaway(course, nodes, as_points((1, 35)))[1] > 0.9
    assert getaway(course, nodes, as_points([])).tolist() == [1, 1]


def test_a_free_pursuer_goes_between_the_suspects_and_the_exit():
    t = Table([(12, 4), (12, 6), (14, 5)], pursuers=[(20, 22)], exits_open=9)
    for _ in range(3):
        t.until("advance")
        t.game.submit()
    x, y = t[t.pursuers[0]].xy
    assert 12 < x < EXIT[0] and y < 12


@pytest.mark.parametrize("name", ["watchful", "hostile"])
def test_the_crowd_is_herded_from_the_exit(name):
    t = Table([(26, 5), (26, 9)], pursuers=[(10, 7)], exits_open=9)
    t.game.policies["pursuer"] = getattr(policies, name.title())("pursuer", t.game.crowd_rng)
    t.until("crowd")
    t.game.submit()
    assert dist(t[0].xy, EXIT) > 12 and dist(t[1].xy, EXIT) > 12


@pytest.mark.parametrize(("bystander", "holds"), [((20, 20), True), ((12, 5), False)])
def test_he_heads_off_a_runner_whom_a_sprint_would_not_hold(bystander, holds):
    t = Table([(15, 5), bystander], pursuers=[(6, 5)], moving_fire=0)
    t.answer("reveal", "reveal", 1, 6, target=0)
    answer = t.game.policies["pursuer"].decide(t.game.view("pursuer"), t.until("advance"))
    assert answer.action == "sprint"
    assert answer.target == 0 if holds else answer.point[0] > 17
