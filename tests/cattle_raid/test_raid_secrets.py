"""Two games that differ only in a secret look the same to the opponent. Bad answers are refused."""

import numpy as np
import pytest
from cattle_raid.raids import ARCHERS, MUSKETEERS, SLEEPERS, WARRIORS, Raid

import hueandcry as hc

pytestmark = pytest.mark.one_python


def all_shown(raid, side):
    """Everything that reaches a side, comparable with ==."""
    game = raid.game
    decision = game.pending if game.pending.side == side else None
    view = game.view(side)
    columns = [view.seen, np.nan_to_num(view.xy, nan=-1), view.kind, view.state, view.owner]
    return (
        [column.tolist() for column in columns],
        view.settings,
        view.events,
        view.facts._replace(land=None),
        game.rulebook.scene(side),
        decision and (decision, view.options(decision), refusals(game, decision)),
    )


def refusals(game, decision):
    """The reply to every deed by the side's first group, and to influence, on every figure."""
    replies = []
    actor = game.rulebook.columns[decision.side].groups[0].unique_id
    for action in ("charge", "shoot", "frighten", "plunder", "wake"):
        for target in range(len(game.figures)):
            try:
                who = None if action == "frighten" else actor
                replies.append(game.rulebook.check(decision, hc.Answer(action, who, target)))
            except hc.IllegalAnswer as refusal:
                replies.append(str(refusal))
    return replies


def assert_alike(one, other, side, decisions=14):
    for _ in range(decisions):
        assert all_shown(one, side) == all_shown(other, side)
        one.idle()
        other.idle()


def test_the_rustlers_cannot_tell_what_is_in_the_huts_until_they_try_one():
    huts = (["Hut 3", "Hut 1", "Hut 2"], ["off table"] * 3)
    full, empty = (Raid({"herdsmen.huts": h}, {WARRIORS: (25, 27)}) for h in huts)
    assert_alike(full, empty, "rustlers", 60)
    for raid in (full, empty):
        raid.do(WARRIORS, "plunder", value="Hut 1")
    assert full[SLEEPERS].unique_id in full.game.view("rustlers").facts.groups
    assert empty[SLEEPERS].unique_id in empty.game.view("rustlers").facts.hidden


def test_the_herdsmen_cannot_tell_the_way_home():
    assert_alike(*(Raid({"rustlers.exit": edge}) for edge in "AB"), "herdsmen", 60)


def test_a_side_cannot_tell_the_others_cards():
    one, other = Raid(), Raid()
    one.totems("rustlers").extend(["dice", "action"])
    for raid, hand in ((one, (1, 2, 3)), (other, (1, 6, 7))):
        raid.until("rustlers", "hand")
        raid.submit(hc.Answer("hand", value=hand))
    assert_alike(one, other, "herdsmen", 5)


def test_the_second_to_pick_a_card_cannot_tell_the_first():
    one, other = Raid(), Raid()
    for raid, card in ((one, 1), (other, 3)):
        raid.until("herdsmen", "card")
        raid.submit(hc.Answer("card", value=card))
    assert all_shown(one, "rustlers") == all_shown(other, "rustlers")


def test_at_night_the_herdsmen_see_nothing_of_undetected_rustlers():
    busy = Raid({"rustlers.starts": [[13, 3], [3, 3], [40, 34]]})
    quiet = Raid()
    busy.do(WARRIORS, "plunder", value="Hut 3", dice=[6])
    busy.do(ARCHERS, "move", point=(41, 33), dice=[1] * 6)
    busy.do(MUSKETEERS, "leave")
    for raid in (busy, quiet):
        raid.until("herdsmen")
    assert_alike(busy, quiet, "herdsmen")
    busy.do(ARCHERS, "move", point=(42, 33), dice=[6] * 6)
    seen = busy.game.view("herdsmen").seen
    assert seen[busy[ARCHERS].men].all() and not seen[busy[WARRIORS].men].any()


def test_a_sentry_who_dies_unaware_tells_nothing_of_his_killers():
    one, other = Raid(at={"Sentry 1": (7, 14)}), Raid(at={"Sentry 1": (7, 14)})
    one.do(WARRIORS, "charge", "Sentry 1", dice=[1] * 5 + [8] * 5 + [1])
    other.do(ARCHERS, "charge", "Sentry 1", dice=[1] * 6 + [6] * 6 + [1])
    assert all_shown(one, "herdsmen") == all_shown(other, "herdsmen")


def test_dawn_shows_the_rustlers():
    raid = Raid()
    raid.pass_turns(4)
    assert raid.game.view("herdsmen").seen[raid[WARRIORS].men].all()


VALUES = [None, 1, 0, -1, 99, 1.5, True, "Hut 1", "dice", "", [1, 2], [1, 1, 2], [[1], 2, 3], {}]


@pytest.mark.parametrize("seed", range(3))
def test_a_garbled_answer_is_refused_or_played_and_never_crashes(seed):
    game, rng = hc.Game(hc.load("cattle-raid", {"points": 50}), seed), np.random.default_rng(seed)
    actions = [
        "move",
        "catch",
        "hand",
        "card",
        "totem",
        "shift",
        "remove",
        "hide",
        "post",
        None,
        [],
    ]
    fields = {
        "action": actions,
        "actor": [None, *range(0, len(game.figures), 3)],
        "target": [None, *range(0, len(game.figures), 3)],
        "point": [None, (0, 0), (24, 18), (48, 36), (1e300, -5)],
        "value": [*VALUES, np.arange(3)],
    }
    refused = 0
    while decision := game.pending:
        options = game.view(decision.side).options(decision)
        assert 0 < len(options) <= 64
        name = list(fields)[rng.integers(len(fields))]
        garbled = {name: fields[name][rng.integers(len(fields[name]))]}
        try:
            game.submit(options[rng.integers(len(options))].answer._replace(**garbled))
        except hc.IllegalAnswer:
            refused += 1
            game.submit()
    assert refused > 20


@pytest.mark.parametrize("policy", [None, "random"])
def test_a_seated_person_can_be_shown_the_table_at_every_decision(policy):
    scenario = hc.load("cattle-raid")
    game = hc.Game(scenario, 1, policy and dict.fromkeys(scenario.rules.sides, policy))
    while decision := game.pending:
        marks = game.rulebook.scene(decision.side).marks
        knows = decision.side == "rustlers" and decision.kind not in ("terrain", "exit")
        assert any(mark.text == "Way home" for mark in marks) == knows
        game.submit()
