"""SM-1 to SM-14: hunting, capture, hauling and Panic."""

from math import dist

import pytest
from pytest import approx
from shapely import LineString, box
from slave_mob.roman_table import HIT, MARKET, MISS, TOUCH, Table, building
from support import Frames

from hueandcry.model import Feature

FAR = (55, 55)
BEYOND = (55, 5)


def test_sm_1_without_prey_the_slavers_wander_like_any_mob():
    table = Table([FAR], [BEYOND], [(20, 30), (20, 10)], wander_dice=1)
    table.finish(3, 4, 3, 4)
    assert [mob.xy for mob in table.mobs] == [approx((24, 30)), approx((24, 10))]
    assert table.said("SM-1") == ["The slavers wander 4 G towards 3 o'clock."]


@pytest.mark.parametrize(
    ("dice", "state"), [((2, 1, 1), "panicking"), ((3,), "wandering"), ((6, *[MISS] * 7), "raging")]
)
def test_sm_1_they_react_like_any_mob(dice, state):
    table = Table([(25, 30)], [(26, 30)])
    table.begin(table.red[0])
    table.act("attack", table.blue[0], (*[MISS] * 4, *dice))
    assert table.slavers.state == state
    assert f"roll {dice[0]}" in table.said("SM-1")[0]


@pytest.mark.parametrize(
    ("threshold", "start", "highest"),
    [
        ("below-rounded", 7, 2),
        ("below-rounded", 8, 3),
        ("below-exact", 7, 3),
        ("below-exact", 8, 3),
        ("at-most-rounded", 7, 3),
        ("at-most-rounded", 8, 4),
    ],
)
def test_sm_2_the_threshold_for_odd_and_even_flesh(threshold, start, highest):
    table = Table([{"at": (32, 30), "flesh": start}], [FAR], threshold=threshold)
    fighter = table.red[0]
    fighter.wound(start - highest - 1)
    table.finish()
    assert (table.slavers.state, table.said("SM-2")) == ("wandering", [])
    fighter.wound(1)
    table.finish()
    assert table.slavers.quarry is fighter
    assert table.said("SM-2") == [f"Red 1 has {highest} of {start} Flesh left and is prey."]


@pytest.mark.parametrize("state", ["down", "blended", "caged", "carried"])
def test_sm_2_only_a_fighter_who_stands_on_the_table_is_prey(state):
    table = Table([(25, 30)], [FAR])
    table.red[0].flesh, table.red[0].state = 1, state
    assert not table.red[0].is_prey
    assert table.slavers.look_for_prey() is None


@pytest.mark.parametrize(("gap", "hunted"), [(14, True), (14.001, False)])
def test_sm_3_the_range_is_exactly_14_between_base_edges_and_needs_no_sight(gap, hunted):
    table = Table([(20 + TOUCH + gap, 30)], [FAR], features=[building(27, 28, 29, 32)])
    table.red[0].flesh = 3
    table.finish()
    assert (table.slavers.state == "hunting") == hunted == bool(table.said("SM-3"))


def test_sm_3_prey_that_they_wander_near_is_hunted_from_the_next_turn():
    table = Table([(38, 30)], [FAR], wander_dice=1)
    table.red[0].flesh = 3
    table.finish(3, 3)
    assert (table.slavers.quarry, table.slavers.xy) == (table.red[0], approx((23, 30)))


@pytest.mark.parametrize(("blue_y", "dice", "chosen"), [(19, (), 1), (18, (1,), 0), (18, (2,), 1)])
def test_sm_3_the_nearest_is_chosen_and_a_die_breaks_a_tie(blue_y, dice, chosen):
    table = Table([(20, 42)], [(20, blue_y)])
    table.red[0].flesh = table.blue[0].flesh = 1
    table.finish(*dice)
    assert table.slavers.quarry is table.fighters[chosen]


def test_sm_4_they_move_7_and_ignore_nearer_prey_even_beyond_14():
    table = Table([(34, 30)], [(27, 33)])
    table.red[0].flesh = 3
    table.finish()
    assert table.slavers.xy == approx((27, 30))
    table.blue[0].flesh = 1
    table.put(table.blue[0], 27, 30 + TOUCH + 0.01)
    table.put(table.red[0], 27, 2)
    table.finish()
    assert table.slavers.xy == approx((27, 23))
    assert (table.slavers.quarry, table.blue[0].state) == (table.red[0], "free")
    assert len(table.said("SM-4")) == 2


def test_sm_4_they_go_round_a_building():
    block = building(23, 26, 27, 36)
    table = Table([(32, 30)], [FAR], features=[block])
    table.red[0].flesh = 3
    frames = Frames(table.game)
    table.finish()
    (path,) = [LineString(move.path) for frame in frames for move in frame.moves]
    assert path.length == approx(7)
    assert path.distance(block.shape) == approx(1.25, abs=0.01)
    assert table.slavers.xy[1] < 26


def test_sm_4_the_hunt_ends_when_the_quarry_is_gone():
    table = Table([(34, 30), BEYOND], [FAR])
    table.red[0].flesh = 3
    table.finish()
    table.red[0].wound(3)
    table.finish()
    assert (table.slavers.state, table.slavers.quarry) == ("wandering", None)
    assert table.said("SM-4")[-1] == "The slavers give up on Red 1."


@pytest.mark.parametrize(("gap", "state"), [(7, "carried"), (7.2, "free")])
def test_sm_5_contact_captures(gap, state):
    table = Table([(20 + TOUCH + gap, 30)], [FAR])
    table.red[0].flesh = 3
    table.finish()
    assert table.red[0].state == state
    assert table.metrics["captures_by_contact"] == len(table.said("SM-5")) == (state == "carried")


def test_sm_5_they_go_round_a_bystander_to_make_contact():
    table = Table([(26, 30)], [(24.5, 30)])
    table.seize(table.red[0])
    assert table.slavers.gap_to(table.blue[0]) >= 0


def test_sm_5_walking_into_the_slavers_is_no_capture_until_they_move():
    table = Table([(25, 30)], [FAR])
    table.red[0].flesh = 3
    table.begin(table.red[0])
    table.act("approach", table.slavers)
    assert table.red[0].touches(table.slavers)
    assert table.red[0].state == "free"
    table.finish()
    assert table.red[0].state == "carried"


def test_sm_5_a_mob_holds_one_captive():
    table = Table([(24, 30)], [(26, 32)])
    table.seize(table.red[0])
    table.blue[0].flesh = 1
    table.finish(1)
    assert (table.slavers.quarry, table.blue[0].state) == (None, "free")


@pytest.mark.parametrize(
    ("flesh", "hits", "state"),
    [(5, 1, "free"), (5, 2, "carried"), (5, 5, "down"), (3, 1, "carried"), (3, 0, "free")],
)
def test_sm_6_rage_captures_one_whom_it_reduces_to_prey(flesh, hits, state):
    table = Table([(26, 30), BEYOND], [(25, 30), FAR])
    victim = table.blue[0]
    victim.flesh = flesh
    table.begin(table.red[0])
    rage = (6, *[HIT] * hits, *[MISS] * (5 - hits), MISS, MISS)
    table.act("attack", victim, (*[MISS] * 4, *rage))
    assert victim.state == state
    assert table.metrics["captures_by_rage"] == len(table.said("SM-6")) == (state == "carried")


def test_sm_5_a_charge_that_reaches_the_quarry_needs_no_blow():
    table = Table([(35, 30)], [(34, 30)])
    table.blue[0].flesh = 3
    table.finish()
    table.begin(table.red[0])
    table.act("attack", table.blue[0], (*[MISS] * 4, 6))
    assert (table.blue[0].state, table.blue[0].flesh) == ("carried", 3)
    assert (len(table.said("SM-5")), table.said("SM-6")) == (1, [])


def test_sm_7_the_captive_travels_with_the_mob_and_his_denarii_are_lost():
    table = Table([(24, 30), BEYOND], [FAR])
    captive = table.red[0]
    table.seize(captive)
    assert [f.denarii for f in table.red] == [0, 2]
    assert "loses 2 denarii" in table.said("SM-7")[0]
    table.finish(5)
    assert captive.xy == table.slavers.xy == approx((27.25, 30), abs=0.01)
    assert (table.metrics["denarii_lost"], table.metrics["turns_held"]) == (2, 2)


def test_sm_7_capture_in_mid_activation_ends_it():
    table = Table([(25, 30)], [(26, 30)])
    table.red[0].flesh = 4
    table.begin(table.red[0])
    table.act("attack", table.blue[0], (*[MISS] * 4, 6, HIT, *[MISS] * 6))
    assert table.red[0].state == "carried"
    assert table.game.pending.side == "blue"


def test_sm_8_an_unspent_pebble_leaves_the_bag():
    table = Table([(26, 30)], [(25, 30), FAR])
    table.blue[0].flesh = 4
    table.begin(table.red[0])
    assert table.bag == table.blue
    table.act("attack", table.blue[0], (*[MISS] * 4, 6, HIT, *[MISS] * 6))
    assert table.bag == [table.blue[1]]
    assert table.said("SM-8") == ["Blue 1's pebble leaves the bag."]


def test_sm_8_a_spent_pebble_is_not_put_back():
    table = Table([(24, 30), BEYOND], [FAR])
    table.seize(table.red[0])
    assert "will not go back" in table.said("SM-8")[0]
    table.begin(table.blue[0])
    assert table.bag == [table.red[1]]


def test_sm_9_they_make_for_the_nearest_market_at_d6():
    other = Feature("market", box(20, 44, 26, 48), solid=True)
    table = Table([(20 + TOUCH, 30)], [FAR], features=[MARKET, other])
    table.seize(table.red[0])
    table.finish(4)
    assert table.slavers.xy == approx((20, 34), abs=1e-3)
    assert "4 G towards the market" in table.said("SM-9")[0]


def test_sm_9_they_neither_react_nor_move_again_in_the_turn_of_the_capture():
    table = Table([(26, 30)], [(25, 30), (27, 30)], actions=3)
    table.blue[0].flesh = 4
    table.begin(table.red[0])
    table.act("attack", table.blue[0], (*[MISS] * 4, 6, HIT, *[MISS] * 6))
    spot = table.slavers.xy
    table.act("attack", table.blue[1], [MISS] * 4)
    assert table.said("SM-9") == ["The slavers have a captive and do not roll to react."]
    table.finish()
    assert table.slavers.xy == spot


def test_sm_10_they_cage_any_number_and_hunt_again():
    table = Table([(36, 30), (33, 30), BEYOND], [FAR], [(34, 32)])
    for count, captive in enumerate(table.red[:2], 1):
        table.seize(captive)
        table.finish(6)
        assert (captive.state, table.slavers.state) == ("caged", "wandering")
        assert len(table.said("SM-10")) == table.metrics["caged"] == count
    assert table.slavers.gap_to_shape(MARKET.shape) == approx(0, abs=0.02)
    assert MARKET.shape.contains(LineString([f.xy for f in table.red[:2]]))
    assert table.red[0].gap_to(table.red[1]) > 0


def test_sm_10_a_fighter_in_the_way_cannot_bar_the_market():
    table = Table([(35 + TOUCH, 30), (39.4, 30)], [FAR], [(35, 30)])
    table.seize(table.red[0])
    table.finish(6)
    assert table.red[0].state == "caged"


def test_sm_11_and_12_with_no_market_he_is_sold_at_the_nearest_edge():
    table = Table([(20 + TOUCH, 9), BEYOND], [FAR], [(20, 9)], market=False)
    table.seize(table.red[0])
    table.finish(6)
    assert (table.red[0].state, table.slavers.xy) == ("carried", approx((20, 3), abs=1e-3))
    assert "6 G towards the table's edge" in table.said("SM-11")[0]
    table.finish(2)
    assert (table.red[0].state, table.slavers.state) == ("sold", "wandering")
    assert table.slavers.xy == approx((20, 1.25), abs=1e-3)
    assert len(table.said("SM-12")) == table.metrics["sold"] == table.metrics["red_sold"] == 1
    assert table.metrics["red_lost"] == "Red 1"


def brawl_beside_a_captive(reaction, x=20, **settings):
    """Red 1 is being carried, with no market, when Red 2 attacks 4 G east of the slavers."""
    red, blue = [(x, 30 + TOUCH), (x + 4, 30)], [(x + 5, 30)]
    table = Table(red, blue, [(x, 30)], market=False, **settings)
    table.seize(table.red[0])
    table.begin(table.red[1])
    table.act("attack", table.blue[0], (*[MISS] * 4, *reaction))
    return table


@pytest.mark.parametrize(("reading", "reaction"), [("panic-only", [6]), ("none", [])])
def test_sm_11_on_the_way_to_the_edge_they_do_not_rage(reading, reaction):
    table = brawl_beside_a_captive(reaction, edge_reactions=reading)
    (event,) = [event for event in table.game.events if event.rule == "SM-11"]
    assert (list(event.dice), table.slavers.state) == (reaction, "carrying")


def test_sm_13_panic_leaves_the_captive_where_they_stood_and_stops_the_turns_hunt():
    table = brawl_beside_a_captive((1, 3, 2))
    captive = table.red[0]
    assert (captive.state, captive.xy) == ("free", (20, 30))
    assert table.slavers.xy == approx((15, 30))
    assert len(table.said("SM-13")) == table.metrics["rescues_by_panic"] == 1
    table.finish()
    assert (captive.state, table.slavers.quarry) == ("free", None)
    table.finish()
    assert (captive.state, table.metrics["recaptures"]) == ("carried", 1)


def test_sm_13_a_mob_that_cannot_get_clear_sets_him_down_beside_it():
    table = brawl_beside_a_captive((1, 1), flee_dice=1)
    assert table.red[0].gap_to(table.slavers) >= 0
    assert dist(table.red[0].xy, (20, 30)) < 1


@pytest.mark.parametrize(("x", "state"), [(20, "carried"), (3, "sold")])
def test_sm_13_under_the_other_reading_they_flee_with_him(x, state):
    table = brawl_beside_a_captive((1, 1, 1), x, dropped_on="forced-panic")
    assert (table.red[0].state, table.said("SM-13")) == (state, [])
    assert table.red[0].xy == table.slavers.xy != (x, 30)


def brawl_beside_a_hunt(*reaction, **settings):
    """The slavers are at (27, 30), after Blue 1 at (34, 30), when Red 1 attacks him."""
    table = Table([(35, 30)], [(34, 30)], **settings)
    table.blue[0].flesh = 3
    table.finish()
    table.begin(table.red[0])
    table.act("attack", table.blue[0], (*[MISS] * 4, *reaction))
    return table


def test_sm_4_plain_panic_does_not_end_a_hunt():
    table = brawl_beside_a_hunt(1, 2, 2)
    assert (table.slavers.xy, table.slavers.quarry) == (approx((23, 30)), table.blue[0])
    table.finish()
    assert table.slavers.xy == approx((30, 30))


def test_sm_4_under_the_other_reading_it_does_and_the_log_says_so():
    table = brawl_beside_a_hunt(1, 2, 2, hunt_ended_by="any-panic")
    table.finish()
    assert (table.slavers.xy, table.slavers.quarry) == (approx((23, 30)), None)
    assert table.said("SM-4")[-1] == "The slavers give up on Blue 1 in their Panic."
    assert table.said("SM-13") == ["The slavers are too shaken to hunt in this turn."]


def test_sm_4_slavers_who_have_panicked_still_begin_a_hunt():
    table = Table([(26, 30)], [(25, 30)])
    table.begin(table.red[0])
    table.act("attack", table.blue[0], (*[MISS] * 4, 1, 1, 1))
    table.blue[0].flesh = 3
    table.finish()
    assert table.blue[0].state == "carried"


def test_sm_4_forced_panic_ends_a_hunt():
    table = Table([(27, 30 + TOUCH + 0.01)], [(34, 30)])
    table.blue[0].flesh = 3
    table.finish()
    table.begin(table.red[0])
    table.act("attack", table.slavers, (HIT, MISS, MISS, MISS, 1, 1))
    table.finish()
    assert (table.slavers.quarry, table.blue[0].state) == (None, "free")
    assert table.said("SM-4")[-1] == "The slavers give up on Blue 1 in their Panic."


def test_sm_4_hunters_charge_only_their_quarry_and_go_7_in_all():
    table = Table([(27, 34)], [(34, 30), (28, 34)], rage_move=4)
    table.blue[0].flesh = 3
    table.finish()
    table.put(table.blue[0], 38, 30)
    table.begin(table.red[0])
    table.act("attack", table.blue[1], (*[MISS] * 4, 6))
    assert table.said("SM-1")[-1] == "The slavers charge 4 G at Blue 1, and fall short."
    table.finish()
    assert table.slavers.xy == approx((34, 30))
    assert table.said("SM-4")[-1] == "The slavers move 3 G after Blue 1."


def test_sm_6_can_be_turned_off():
    table = Table([(26, 30)], [(25, 30)], rage_capture=False)
    table.blue[0].flesh = 4
    table.begin(table.red[0])
    table.act("attack", table.blue[0], (*[MISS] * 4, 6, HIT, *[MISS] * 6))
    assert (table.blue[0].state, table.blue[0].flesh) == ("free", 3)


@pytest.mark.parametrize("reading", ["any-panic", "forced-panic"])
def test_sm_14_forced_panic_leaves_him_touching_his_rescuer(reading):
    table = Table([(20, 30 + TOUCH), (20 + TOUCH, 30)], [FAR], dropped_on=reading)
    captive, rescuer = table.red
    table.seize(captive)
    table.begin(rescuer)
    table.act("attack", table.slavers, (HIT, MISS, MISS, MISS, 3, 3))
    assert captive.state == "free"
    assert 0 < captive.gap_to(rescuer) < 0.01
    assert len(table.said("SM-14")) == table.metrics["rescues_by_forced_panic"] == 1
    assert table.said("SM-13") == []
