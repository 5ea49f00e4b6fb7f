"""Civilians stood in the pursuers' way, and what the Pursuer makes of them."""

import numpy as np
import pytest
from mob_table import Table

from hueandcry.agents import civilians_between
from hueandcry.scenarios.mob_rules import policies
from hueandcry.scenarios.mob_rules.policies.suspicion import Suspicion


def standing_still(t, feints):
    hider = t.game.policies["hider"]
    hider.feints, hider.walk = feints, lambda table, rows, reach: table.xy[rows]
    t.until("move")
    t.game.submit()


def test_the_default_hider_stands_a_screen_between_a_pursuer_and_his_figure():
    t = Table([(15, 10), (8, 12)], pursuers=[(5, 10)], exits_open=9)
    standing_still(t, feints=0)
    t.answer("scan", "scan", 6, point=(15, 10))
    assert t.said("MR-11")[-1].data["needs"] == 2


def test_a_feint_screens_a_decoy_instead():
    t = Table([(15, 4), (17, 14), (8, 15), (8, 8)], pursuers=[(5, 10)], exits_open=9)
    t.game.policies["hider"].troupe._decoys = [1]
    standing_still(t, feints=1)
    assert [civilians_between(t[t.pursuers[0]], t[row].xy) > 0 for row in (0, 1)] == [False, True]


@pytest.mark.parametrize("penalty", [0, 1])
def test_a_runner_is_screened_whatever_a_scan_loses(penalty):
    people = [(15, 10), (8, 12), (30, 20)]
    t = Table(people, [(5, 10)], (0, 2), exits_open=9, scan_penalty=penalty)
    t.answer("reveal", "reveal", phase="Crowd", target=0)
    standing_still(t, feints=0)
    assert civilians_between(t[t.pursuers[0]], t[0].xy) == 1


def suspicion_after_screening(reading):
    others = [(5 + 10 * np.cos(k), 14 + 10 * np.sin(k)) for k in (-1.2, -0.8, 0.7, 1.1, 1.5)]
    t = Table([(17, 14), (8, 14), *others], pursuers=[(5, 14)], exits_open=9)
    pursuer = t.game.policies["pursuer"]
    pursuer.suspicion = Suspicion(policies.Table(t.game.view("pursuer")), reading)
    for x in (7, 8, 7):
        t.answer("move", "move", moves={1: (x, 14)})
        t.until("scan")
        pursuer.observe(policies.Table(t.game.view("pursuer")))
        t.finish_turn()
    screened, other = pursuer.beliefs()[[0, 4]]
    return screened / other


def test_the_default_pursuer_suspects_whoever_keeps_being_screened():
    assert suspicion_after_screening(0.5) == pytest.approx(2.82, abs=0.01)  # it may be a feint
    assert suspicion_after_screening(0) == pytest.approx(1)
