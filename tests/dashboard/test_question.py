"""What a seated person is given to point at."""

import re
from math import inf

import numpy as np
import pytest
from shapely import box

import hueandcry as hc
from hueandcry.model import (
    Feature,
    Figure,
    Kind,
    Option,
    Pick,
    Rule,
    Rulebook,
    Scenario,
    Settings,
    State,
    Terrain,
)
from hueandcry.viz.dashboard.question import Question, options_for

NAMED = re.compile(
    r"(?:exit|site|hut|rocks|thicket|civilian|car|hider|pursuer|sentry) \d+|edge [ab]\b"
    r"|the (?:pen|target)|market|home"
)
GAMES = {
    "mob-rules": {"turns": 6, "exits_open": 1},
    "dead-drop": {"turns": 4},
    "ambush": {"turns": 3},
    "slave-mob": {"turns": 3},
    "cattle-raid": {"turns": 5},
}


def asked(game):
    decision = game.pending
    view = game.view(decision.side)
    return view, Question(view, decision, options_for(view, decision), np.zeros(2)).to_json()


@pytest.mark.parametrize("name", GAMES)
def test_whatever_an_option_names_is_a_thing_and_no_thing_is_unseen(name):
    game = hc.Game(hc.load(name, GAMES[name]), seed=1)
    game.ask_everything.update(game.sides)
    checked = set()
    while decision := game.pending:
        view, question = asked(game)
        details = game.rulebook.scene(view.side).details
        names = []
        for thing in question["things"]:
            assert view.seen[thing["rows"]].all()
            row = thing["figure"]
            usual = row is not None and f"{view.rules.kinds[view.kind[row]].label} {row}"
            names.append((thing["name"] or details.get(row, {}).get("Name") or usual).lower())
        for option in question["options"]:
            if "of the pen" in option["label"]:  # "North of the pen" is only a bearing
                continue
            picked = [names[number] for number in option["picks"]]
            picked.append(details.get(decision.actor, {}).get("Name", "").lower())
            for words in NAMED.findall(option["label"].lower()):
                assert any(words in it for it in picked), (option["label"], picked)
                checked.add(words)
        game.submit()
    assert checked


def test_hiders_are_linked_before_anything_tells_where_the_crowd_will_stand():
    game = hc.Game(hc.load("mob-rules"))
    things = asked(game)[1]["things"]
    assert [thing["figure"] for thing in things] == list(range(45))
    assert not any(thing["rows"] or "point" in thing for thing in things)


def test_a_person_may_field_any_full_column():
    game = hc.Game(hc.load("cattle-raid", {"choose_points": False, "points": 50}))
    game.ask_everything.add("herdsmen")
    view, question = asked(game)
    assert len(question["things"]) == 6 and len(question["options"]) > 100
    assert [option["usual"] for option in question["options"]].count(True) == 1
    for option in options_for(view, game.pending):
        game.rulebook.check(game.pending, option.answer)


def test_each_side_s_mission_is_its_own():
    rules = hc.Game(hc.load("mob-rules")).rulebook
    goals = [rules.scene(side).panels[0].lines[0].label for side in ("hider", "pursuer")]
    assert goals == ["Get most hiders to an exit", "Keep the hiders from the exits"]


class Errand(Rulebook):
    """A user's rulebook, which says nothing of pointing but for one card."""

    name, title, sides, settings_type = "errand", "An errand", ("boy",), Settings
    kinds, states = (Kind("child", Figure, "Child"),), (State("out"),)
    rules = (Rule("E-1", "stand-in", "He does one thing."),)

    @classmethod
    def terrain(cls, settings, given, rng):
        return Terrain(box(0, 0, 20, 10), (Feature("building", box(14, 2, 16, 4), name="Shop"),))

    def __init__(self, game):
        super().__init__(game)
        game.figures.add("child", [(2, 5), (9, 9)], "out", 0.5, side="boy")

    def turn(self):
        offers = [
            Option(hc.Answer("greet", target=1), "Greet her"),
            Option(hc.Answer("enter", value="Shop"), "Go shopping"),
            Option(hc.Answer("jump", point=(3, 3)), "Jump"),
            Option(hc.Answer("whistle"), "Whistle", picks=[Pick("Tune", note="a loud one")]),
            Option(hc.Answer("walk", point=(6, 5)), "Walk east", reach=4),
            Option(hc.Answer("walk", point=(2, 9)), "Walk north", reach=4),
            Option(hc.Answer("throw", point=(9, 1)), "Throw far", reach=inf),
        ]
        yield hc.Decision("boy", "do", "E-1", "What now?", 0, offers=offers)
        self.game.end(None)


def test_a_user_s_options_point_at_what_their_answers_name():
    game = hc.Game(Scenario("errand", Errand, Settings()))
    question = asked(game)[1]
    girl, shop, spot, card = question["things"]
    assert [option["picks"] for option in question["options"]] == [[0], [1], [2], [3], [], [], []]
    assert (girl["rows"], shop["point"], spot["point"]) == ([1], [15, 3], [3, 3])
    assert (card["note"], card["rows"], "point" in card) == ("a loud one", [], False)
    spots = [(it["label"], it["reach"], it["members"]) for it in question["spots"]]
    assert spots == [("Walk", 4, [4, 5]), ("Throw", inf, [6])]

    for action, point, why in [
        ("walk", (7, 5), "more than 4 away"),
        ("throw", (30, 5), "off the table"),
        ("jump", (3, 4), "not among"),
    ]:
        with pytest.raises(hc.IllegalAnswer, match=why):
            game.submit(hc.Answer(action, point=point))
    game.submit(hc.Answer("walk", point=(4, 3)))
    assert not game.running
