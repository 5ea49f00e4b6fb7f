"""Users' own agents under Mob Rules."""

import pytest
from mob_table import Table
from pytest import approx

import hueandcry as hc

ROW = [(3 + k, 5) for k in range(0, 20, 2)]


def test_a_hider_changes_class_when_unmasked_and_keeps_his_variables_but_not_his_goal():
    class Passer(hc.Civilian):
        steps = hc.variable(0, "Turns lived.")

        def step(self):
            self.steps, self.goal = self.steps + 1, (3, 20)

    class Runner(hc.Civilian):
        pass

    t = Table(ROW, agents={"civilian": Passer, "hider": Runner})
    assert type(t[0]) is Passer
    t.answer("reveal", "reveal", target=0)
    assert (type(t[0]), t[0].steps, t[0].goal) == (Runner, 1, None)


def test_what_a_disguised_hider_hears_reaches_the_hider_alone():
    t = Table(ROW)
    t[1].shout("Psst", 2.5)
    t.game.step()
    told = {side: [e.text for e in t.game.view(side).events] for side in t.game.sides}
    assert any("Psst" in text for text in told["hider"])
    assert not any("Psst" in text for text in told["pursuer"])


@pytest.mark.parametrize("pace", [0, 0.5, 2])
def test_speed_scales_a_move_its_limits_and_its_options(pace):
    t = Table(ROW, pursuers=[(2, 15)])
    pursuer = t[t.pursuers[0]]
    pursuer.speed *= pace
    decision = t.until("advance")
    assert decision.limits == {
        "move": approx(6 * pace),
        "sprint": approx(10 * pace) if pace else None,
    }
    assert (len(t.game.view("pursuer").options(decision)) > 1) == bool(pace)
    t.answer("advance", "move", point=(30, 15))
    assert pursuer.xy == approx((2 + 6 * pace, 15))


def test_a_goal_replaces_a_pursuers_order_and_an_order_beats_a_civilians_goal():
    t = Table(ROW, pursuers=[(2, 15)])
    t[t.pursuers[0]].goal, t[1].goal, t[2].goal = (5, 15), (5, 9), (7, 9)
    t.answer("crowd", "errands", moves={1: (5, 2)})
    t.answer("advance", "move", point=(2, 25))
    assert [t[t.pursuers[0]].xy, t[1].xy, t[2].xy] == [
        approx(at) for at in ((5, 15), (5, 2), (7, 9))
    ]


def test_a_pursuers_own_eye_decides_his_scan():
    class Blind(hc.Pursuer):
        def needs(self, between):
            return 0

    t = Table(ROW, pursuers=[(3, 15)], agents={"pursuer": Blind})
    t.answer("scan", "scan", 1, point=ROW[0])
    assert t[0].kind == "civilian" and t.said("MR-11")[0].data["needs"] == 0


def test_removing_the_last_hider_or_the_target_decides_the_game():
    t = Table(ROW)
    t[0].remove()
    assert t.game.run().winner == "pursuer" and t.game.turn == 1
    game = hc.Game(hc.load("ambush"))
    game.spawn("target", (18, 18)).remove()
    game.step()
    assert game.running
    game.figures[game.rulebook.layout.target].remove()
    assert game.run().winner == "hider"


def test_a_spawned_civilian_can_be_frightened():
    t = Table(ROW, fright_turns=2)
    newcomer = t.game.spawn("civilian", (10, 10))
    t.hunt.scares.append((10, 9))
    t.answer("crowd", "errands")
    assert newcomer.state == "panicking"
