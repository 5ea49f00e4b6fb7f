"""A Scan that sweeps everyone in sight (MR-B4), each past his own cover (MR-11)."""

import pytest
from mob_table import Table

import hueandcry as hc
from hueandcry.scenarios.mob_rules import policies

PURSUER, ELSEWHERE = (5, 5), (5, 15)


def swept(people, hiders=(0,), **settings):
    return Table(people, [PURSUER], hiders, **{"scan_sweeps": True, "scan_circle": 1} | settings)


@pytest.mark.parametrize(
    ("others", "settings", "die", "found"),
    [
        ([], {}, 3, True),
        ([], {}, 4, False),
        ([], {"scan_sweeps": False}, 1, False),
        ([(10, 5)], {}, 3, False),
        ([(10, 5)], {}, 2, True),
        ([(10, 5), (13, 5)], {}, 2, False),
        ([(10, 5), (13, 5)], {"scan_penalty": 0}, 3, True),
        ([(23, 5)], {}, 3, True),
    ],
)
def test_mrb4_a_hider_outside_the_circle_is_tested_past_those_before_him(
    others, settings, die, found
):
    t = swept([(20, 5), *others], **settings)
    t.answer("scan", "scan", die, point=ELSEWHERE)
    assert (t[0].kind == "hider") == found


def test_mrb4_a_sweep_does_not_see_through_a_building():
    t = Table([(28, 21)], [(20, 21)], scan_sweeps=True)
    t.answer("scan", "scan", 1, point=(20, 15))
    assert t[0].kind == "civilian"


def test_mrb4_a_pursuer_sweeps_only_those_whom_he_sees():
    class ShortSighted(hc.Pursuer):
        def sees(self, other):
            return self.distance_to(other) < 10

    t = swept([(20, 5), (9, 12)], (0, 1), agents={"pursuer": ShortSighted})
    t.answer("scan", "scan", 1, point=ELSEWHERE)
    assert [t[0].kind, t[1].kind] == ["civilian", "hider"]
    assert "The sweep, which needed 3 or less for him, shows" in t.said("MR-B4")[-1].text


def test_mrb4_the_picked_circle_can_see_round_a_screen():
    t = swept([(20, 5), (18.8, 5)], scan_circle=2)
    t.answer("scan", "scan", 3, point=(19.4, 5))
    assert t[0].kind == "hider"


def test_mr11_a_sweep_that_misses_tells_the_pursuer_nothing_of_who_was_there():
    def told(hider):
        t = swept([(20, 5), (10, 5), (9, 12)], hiders=(hider,))
        t.answer("scan", "scan", 6, point=ELSEWHERE)
        return [it for it in t.game.view("pursuer").events if it.turn]

    assert told(0) == told(2)
    assert "sweeps 3 more" in told(0)[-1].text


def test_the_default_pursuer_clears_only_those_whom_the_die_would_have_found():
    t = swept([(9, 12), (20, 5), (10, 5), (28, 23.4)], hiders=(0, 3))
    t.answer("scan", "scan", 3, point=ELSEWHERE)
    pursuer = t.game.policies["pursuer"]
    pursuer.observe(policies.Table(t.game.view("pursuer")))
    covered, in_the_open = pursuer.beliefs()[[1, 2]]
    assert in_the_open == 0 < covered


def test_the_default_hider_gets_behind_someone_from_a_sweep():
    t = swept([(15, 10), (13, 7), (30, 12)], exits_open=9, **{"profiles.professional.command": 1})
    t.game.policies["hider"].feints = 0
    t.until("move")
    t.game.submit()
    t.answer("scan", "scan", 1, point=ELSEWHERE)
    assert t[0].kind == "civilian"


@pytest.mark.parametrize(("start", "state"), [((33, 5), "away"), ((3, 5), "walking")])
def test_the_default_hider_waits_off_the_table_only_at_an_exit(start, state):
    t = Table([start], [(18, 20)], exits_open=9)
    t.until("move")
    t.game.submit()
    assert t[0].state == state


def test_a_pursuer_who_passes_sweeps_nobody():
    t = swept([(20, 5)])
    t.until("scan")
    t.game.submit(hc.Answer("pass"))
    assert not t.said("MR-11")
