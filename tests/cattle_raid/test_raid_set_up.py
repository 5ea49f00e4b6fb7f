"""The table and the deployment: CR-1 to CR-9, and a scenario's own."""

from collections import Counter

import numpy as np
import pytest
import shapely
from cattle_raid.raids import NEIGHBOURS, PIECES, SLEEPERS, WARRIORS, Raid, scenario
from shapely import box

import hueandcry as hc

LARGEST_ROLL = {"table": {"huts": 4, "areas": 5, "blocking": 11}}
LARGEST_ROLL["table"] |= {f"{pieces}_die": 1 for pieces in LARGEST_ROLL["table"]}


def layouts(count, settings=None):
    loaded = hc.load("cattle-raid", settings)
    return [
        loaded.rules.terrain(loaded.settings, None, np.random.default_rng(n)) for n in range(count)
    ]


def test_cr_1_every_roll_comes_up_and_no_other():
    counts = [Counter(f.kind for f in terrain.features) for terrain in layouts(80)]
    assert {c["hut"] for c in counts} == {3, 4, 5}
    assert {c["dangerous"] for c in counts} == {4, 5, 6}
    assert {c["blocking"] for c in counts} == {7, 8, 9, 10, 11, 12}


@pytest.mark.parametrize("settings", [{}, LARGEST_ROLL, LARGEST_ROLL | {"cows": 200}])
def test_cr_2_and_cr_3_hold_for_seeded_layouts(settings):
    for terrain in layouts(60, settings):
        kinds = np.array([piece.kind for piece in terrain.features])
        shapes = np.array([piece.shape for piece in terrain.features])
        hut, area = kinds == "hut", kinds == "dangerous"
        out = shapely.distance(shapely.centroid(shapes), shapely.Point(24, 18))
        gaps = shapely.distance(shapes[:, None], shapes[None]) + 99 * np.eye(len(shapes))
        assert out[kinds == "pen"].item() <= 6 and out[hut].max() <= 12
        assert gaps[hut][:, hut].min() > 4 and gaps[area][:, area].min() > 6
        assert gaps[kinds == "blocking"].min() > 4 and gaps.min() > 0
        assert terrain.outline.covers(shapes).all()


@pytest.mark.parametrize("cows", [1, 4, 200])
def test_cr_2_the_pen_holds_the_whole_herd(cows):
    game = hc.Game(hc.load("cattle-raid", {"cows": cows}))
    (pen,) = game.terrain.of_kind("pen")
    assert [cow.state for cow in game.rulebook.cows] == ["penned"] * cows
    assert pen.shape.contains(shapely.multipoints(game.figures.xy[:cows]).buffer(0.39))


@pytest.mark.parametrize(
    ("settings", "key"),
    [
        ({"table.blocking": 100}, "table.blocking"),
        ({"table.areas": 60}, "table.areas"),
        ({"table.huts": 30}, "table.huts"),
        ({"cows": 2000}, "cows"),
        ({"long": 48}, "long"),
        ({"points": 51}, "points"),
        ({"sentries": 4}, "sentries"),
        ({"medium": 20}, "medium"),
        ({"rustlers.groups": ["warriors"] * 3}, "rustlers.groups"),
        ({"rustlers.groups": ["wariors"]}, "rustlers.groups"),
        ({"herdsmen.groups": ["warriors"]}, "herdsmen.groups"),
        ({"herdsmen.posts": [[1, 1]] * 3}, "herdsmen.posts"),
        ({"herdsmen.posts": [[-1, 1]]}, "herdsmen.posts.0"),
        ({"herdsmen.huts": ["Hut 9"]}, "herdsmen.huts.0"),
        ({"herdsmen.huts": ["Hut 1", "hut-1"]}, "herdsmen.huts.1"),
        ({"herdsmen.huts": ["off table"] * 9}, "herdsmen.huts"),
        ({"rustlers.starts": [[24, 18]]}, "rustlers.starts.0"),
        ({"troops.scouts.figures": 1}, "sentries"),
    ],
)
def test_what_cannot_be_set_up_is_refused_by_its_key(settings, key):
    with pytest.raises(hc.InputError, match=f"^{key}: "):
        hc.Game(hc.load("cattle-raid", settings))


def test_cr_4_costs_the_card_and_keeps_the_table_legal():
    game = hc.Game(hc.load("cattle-raid", {"table.huts_die": 1, "table.blocking": 2}), seed=1)
    assert game.pending.rule == "CR-4"
    pen = game.rulebook.land.pen.centre
    for answer, why in [
        (hc.Answer("remove", value="the pen"), "pen stays"),
        (hc.Answer("remove", value="Hut 1"), "at least 3"),
        (hc.Answer("shift", point=(3, 3), value="Hut 1"), "from the middle"),
        (hc.Answer("shift", point=pen, value="Rocks 1"), "within 4 inches"),
        (hc.Answer("shift", point=(0, 0), value="Rocks 1"), "on the table"),
    ]:
        with pytest.raises(hc.IllegalAnswer, match=f"CR-4: .*{why}"):
            game.submit(answer)
    options = game.view("rustlers").options(game.pending)
    for action in ("shift", "remove"):
        twin, answer = game.fork(), next(o.answer for o in options if o.answer.action == action)
        twin.submit(answer)
        piece = twin.rulebook.land.pieces.get(answer.value)
        assert (piece.centre if piece else None) == pytest.approx(answer.point)
        assert twin.view("rustlers").facts.totems == ()


@pytest.mark.parametrize("points", range(35, 51, 3))
def test_cr_5_the_herdsmen_have_twice_the_budget_and_scouts(points):
    rules = hc.Game(hc.load("cattle-raid", {"points": points, "sentries": 1})).rulebook
    for groups, budget in ((rules.rustlers, points), (rules.herdsmen[1:], 2 * points)):
        assert budget - 8 < sum(group.profile.points for group in groups) <= budget
    assert rules.herdsmen[1].troop == "scouts"
    assert rules.initiative == "rustlers"


def test_cr_b3_a_file_may_change_one_number_of_one_troop():
    text = 'rules = "cattle-raid"\n[troops.Married-Warriors]\nfigures = 7'
    troops = hc.scenarios.load_text(text, "mine").settings.troops
    assert [(t.figures, t.points, t.die) for _, t in troops] == [
        *[(3, 8, 6), (5, 12, 6), (5, 16, 8), (7, 16, 10), (6, 14, 6), (5, 16, 6)]
    ]


def test_cr_6_a_hut_takes_one_group():
    game = hc.Game(scenario({"herdsmen.huts": []}))
    game.submit(hc.Answer("keep"))
    game.submit(hc.Answer("hide", game.pending.actor, value="Hut 2"))
    with pytest.raises(hc.IllegalAnswer, match="CR-6"):
        game.submit(hc.Answer("hide", game.pending.actor, value="Hut 2"))


@pytest.mark.parametrize(("wakes", "by_day"), [("alarm", False), ("dawn", True)])
def test_cr_6_hidden_groups_wait_for_the_alarm_or_for_dawn(wakes, by_day):
    raid = Raid({"village_wakes": wakes})
    with pytest.raises(hc.IllegalAnswer, match="CR-6"):
        raid.do(SLEEPERS, "move", point=(30, 30))
    raid.finish_turn()
    raid.pass_turns(2)
    assert bool(raid.may(SLEEPERS, "move")) == by_day


@pytest.mark.parametrize(("face", "corner"), [*enumerate([(0, 0), (48, 0), (48, 36), (0, 36)], 1)])
def test_cr_7_a_group_comes_on_at_the_corner_rolled(face, corner):
    raid = Raid()
    raid.wake()
    raid.do(NEIGHBOURS, "move", point=(24, 13), dice=[face, 6])
    men = raid.game.figures.xy[raid[NEIGHBOURS].men]
    assert 4 < np.hypot(*(men - corner).T).max() <= 8 + 1e-6
    assert raid.cited("CR-7")[0].dice == (face,)


@pytest.mark.parametrize(("face", "men", "stress"), [(1, 5, 0), (2, 6, 1), (3, 6, 1), (4, 6, 0)])
def test_cr_b9_exhaustion(face, men, stress):
    raid = Raid()
    raid.wake()
    raid.do(NEIGHBOURS, "move", point=(24, 13), dice=[2, face])
    assert (len(raid[NEIGHBOURS].men), len(raid[NEIGHBOURS].stress)) == (men, stress)


def test_cr_8_every_rustler_starts_beyond_long():
    game = hc.Game(scenario({"rustlers.starts": []}))
    while game.pending.kind != "start":
        game.submit()
    with pytest.raises(hc.IllegalAnswer, match="CR-8"):
        game.submit(hc.Answer("start", point=(10, 18)))
    game.submit(hc.Answer("start", point=(9.9, 18)))
    men = shapely.multipoints(game.figures.xy[game.rulebook.rustlers[0].men])
    assert 12 < PIECES["the pen"][1].distance(men) - 0.4 < 13


@pytest.mark.parametrize(("edge", "open_"), [("A", True), ("B", False)])
def test_cr_8_only_the_chosen_edge_is_a_way_out(edge, open_):
    assert bool(Raid({"rustlers.exit": edge}).may(WARRIORS, "leave")) == open_


@pytest.mark.parametrize(("sentries", "left"), [(1, [2]), (2, [1]), (3, [])])
def test_cr_9_sentries_come_out_of_one_group_of_scouts(sentries, left):
    rules = Raid({"sentries": sentries, "herdsmen.posts": [], "herdsmen.huts": []}).rules
    assert [len(g.men) for g in rules.herdsmen if g.troop == "scouts"] == [1] * sentries + left
    assert [sentry.state for sentry in rules.sentries] == ["at post"] * sentries


def test_cr_9_a_sentry_stands_outside_the_pen_and_stays_there():
    game = hc.Game(scenario({"herdsmen.posts": []}))
    game.submit()
    with pytest.raises(hc.IllegalAnswer, match="CR-9"):
        game.submit(hc.Answer("post", point=(24, 18)))
    with pytest.raises(hc.IllegalAnswer, match="CR-9"):
        Raid().do("Sentry 1", "move", point=(40, 30))


@pytest.mark.parametrize(
    ("pieces", "settings", "message"),
    [
        ({"Hut 1": PIECES["Hut 1"]}, {}, 'terrain: needs exactly one feature of kind "pen", not 0'),
        (PIECES | {"Kraal": ("pen", box(1, 1, 4, 4))}, {}, "not 2"),
        (PIECES | {"Far": ("hut", box(47, 1, 50, 4))}, {}, "terrain: Far reaches beyond"),
        (PIECES | {"Shed": ("building", box(25, 17, 28, 19))}, {}, "Shed overlaps the pen"),
        (PIECES, {"cows": 60}, "cows: the pen holds"),
    ],
)
def test_an_own_table_that_cannot_be_played_is_refused(pieces, settings, message):
    with pytest.raises(hc.InputError, match=message):
        hc.Game(scenario(settings, pieces))


def test_an_own_table_is_played_as_drawn_with_notes():
    bare = {"Kraal": ("pen", box(2, 2, 6, 6)), "": ("building", box(8, 2, 10, 6))}
    game = hc.Game(scenario({"herdsmen.huts": [], "rustlers.starts": []}, bare))
    assert {f.name: f.kind for f in game.terrain.features} == {
        "the pen": "pen",
        "Rocks 1": "blocking",
    }
    assert any("Rocks 1 is within 4 inches of the pen" in note for note in game.terrain.notes)
    assert game.run().turns == 7
