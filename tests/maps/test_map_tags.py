"""OpenStreetMap's tags are taken as its wiki defines them."""

import numpy as np
import pytest
import shapely
from maps.towns import Town, crossroads

from hueandcry.model.maps import large_areas
from hueandcry.model.maps.driving_side import driving_side_at
from hueandcry.model.maps.osm import read_osm
from hueandcry.model.maps.survey import Survey
from hueandcry.model.maps.tags import metres


@pytest.fixture
def planned(tmp_path):
    """A town's plan, with the origin where the town has it, and the tally as one text."""

    def planned(town):
        survey = Survey(read_osm(town.save(tmp_path / "town.osm"), town.origin))
        plan, tally = survey.plan(shapely.box(-200, -200, 200, 200), keep_left=False)
        return plan, " ".join(tally)

    return planned


def parsed(tags):
    return dict(pair.split("=") for pair in tags.split())


def users(plan):
    """Who gets along the whole of a way from (-50, 0) to (50, 0)."""
    streets = [each.line for each in plan.streets]
    walks = [each.line for each in (*plan.paths, *plan.streets) if getattr(each, "sidewalks", 1)]
    lengths = {"cars": sum(shapely.length(streets)), "people": sum(shapely.length(walks))}
    return " ".join(who for who, length in lengths.items() if length > 99)


def area(plan, kind):
    return plan.union(kind).area


@pytest.mark.parametrize(
    ("tags", "who"),
    [
        ("motorcar=no", "people"),
        ("vehicle=no", "people"),
        ("motor_vehicle=agricultural;forestry", "people"),
        ("maxwidth=5'", "people"),
        ("motor_vehicle=no motorcar=yes", "cars people"),
        ("access=destination", "cars people"),
        ("foot=use_sidepath", "cars people"),
        ("access=private", ""),
        ("access=no foot=yes", "people"),
        ("access=no vehicle=permissive", "cars"),
        ("motorroad=yes", "cars"),
        ("oneway=yes motor_vehicle:forward=no", "people"),
        ("highway=footway access=private", ""),
        ("highway=cycleway foot=no", ""),
        ("layer=-1", "cars people"),
        ("highway=footway level=-1", ""),
        ("highway=footway level=2;3", ""),
        ("highway=footway level=-2--1", ""),
        ("highway=steps level=-1;0", "people"),
        ("highway=footway level=1 bridge=yes", "people"),
        ("highway=construction", ""),
    ],
)
def test_who_may_use_a_way(planned, tags, who):
    town = Town()
    town.way((-50, 0), (50, 0), **{"highway": "residential", **parsed(tags)})
    plan, notes = planned(town)
    assert users(plan) == who
    assert who or "left out" in notes


@pytest.mark.parametrize(
    ("highway", "tags", "who"),
    [
        ("residential", "barrier=bollard", "people"),
        ("residential", "barrier=lift_gate", "people"),
        ("residential", "barrier=bollard motorcar=yes", "cars people"),
        ("residential", "barrier=gate access=yes", "cars people"),
        ("residential", "barrier=cattle_grid", "cars people"),
        ("residential", "barrier=gate access=private", ""),
        ("footway", "barrier=bollard access=no", "people"),
        ("footway", "barrier=gate", "people"),
        ("footway", "barrier=gate foot=no", ""),
        ("footway", "barrier=fence", ""),
    ],
)
def test_who_passes_a_barrier(planned, highway, tags, who):
    town = Town()
    town.way((-50, 0), (0, 0), (50, 0), highway=highway)
    town.node((0, 0), **parsed(tags))
    assert users(planned(town)[0]) == who


def test_a_fence_stops_a_path_unless_there_is_a_gate(planned):
    town = Town()
    town.way((-50, 0), (0, 0), (50, 0), highway="footway")
    town.way((0, -9), (0, 0), (0, 9), barrier="fence")
    assert users(planned(town)[0]) == ""
    town.node((0, 0), barrier="gate")
    assert users(planned(town)[0]) == "people"


def test_a_street_on_a_lower_layer_stays_and_the_bridge_over_it_goes(planned):
    town = Town()
    town.way((-50, 0), (50, 0), highway="residential", layer="-1", name="Low")
    town.way((0, -50), (0, 50), highway="residential", bridge="yes")
    assert [street.name for street in planned(town)[0].streets] == ["Low"]


@pytest.mark.parametrize(
    ("tags", "solid"),
    [
        ("layer=-1", True),
        ("min_height=0.5", True),
        ("min_height=5'", True),
        ("min_height=4", False),
        ("building:min_level=1", False),
        ("level=-1", False),
        ("location=underground", False),
    ],
)
def test_which_buildings_stand_on_the_ground(planned, tags, solid):
    town = Town()
    town.box(0, 0, 10, 10, building="yes", **parsed(tags))
    plan, notes = planned(town)
    assert (bool(plan.places), bool(notes)) == (solid, not solid)


@pytest.mark.parametrize(
    ("text", "length"),
    [
        *(("3.5", 3.5), ("3,5 m", 3.5), (".5", 0.5), ("350 cm", 3.5), ("wide", 0), ("2;3", 2)),
        *(("12 ft", 3.6576), ("12'", 3.6576), ("11'6\"", 3.5052), ("11 ft 6 in", 3.5052)),
    ],
)
def test_lengths_are_in_their_units(text, length):
    assert metres({"width": text}, "width") == pytest.approx(length)


def test_a_width_in_feet_sets_the_width_of_a_path_or_street(planned):
    town = Town()
    town.way((0, 0), (50, 0), highway="footway", width="10 ft")
    town.way((0, 30), (50, 30), highway="primary", width="30'")
    plan = planned(town)[0]
    assert (plan.paths[0].width, plan.streets[0].width) == pytest.approx((3.048, 9.1))


def test_a_building_tagged_on_its_relation_and_its_ring_is_one_with_a_courtyard(planned):
    town = Town()
    ring = town.box(0, 0, 30, 30, building="yes")
    town.multipolygon(ring, holes=[town.box(10, 10, 20, 20)], building="yes")
    (building,) = planned(town)[0].places
    assert building.shape.area == pytest.approx(800, rel=0.01)


def test_a_lake_is_mended_without_a_node_an_island_or_part_of_its_shore(planned):
    lakes = [Town(), Town(), Town()]
    lakes[0].way((0, 0), (20, 0), (40, 0), (40, 40), (0, 40), (0, 0), natural="water")
    lakes[0].lose((20, 0))
    lakes[1].multipolygon(lakes[1].box(0, 0, 40, 40), holes=[999], natural="water")
    banks = lakes[2].way((0, 0), (40, 0)), lakes[2].way((0, 40), (40, 40))
    lakes[2].multipolygon(*banks, 998, 999, natural="water")
    for plan, notes in map(planned, lakes):
        assert area(plan, "water") == pytest.approx(1600, rel=0.01)
        assert "mended" in notes


def test_water_that_would_flood_houses_or_is_only_an_island_is_left_out_and_counted(planned):
    flooded, island = crossroads(), Town()
    flooded.way((-80, -80), (0, -999), (80, -80), (80, 80), (-80, 80), natural="water")
    flooded.lose((0, -999))
    island.multipolygon(999, holes=[island.box(0, 0, 9, 9)], natural="water")
    for plan, notes in map(planned, (flooded, island)):
        assert not area(plan, "water")
        assert "lakes and rivers too small or incomplete" in notes


def test_a_river_drawn_as_a_line_is_water_except_in_a_culvert(planned):
    town = Town()
    town.way((-100, 0), (100, 0), waterway="river", width="10")
    town.way((0, 50), (100, 50), waterway="stream", tunnel="culvert")
    plan, notes = planned(town)
    assert area(plan, "water") == pytest.approx(2070, rel=0.01)
    assert "rivers drawn as lines" in notes and "culverts" in notes


LEFT = {"Tokyo": (35.68, 139.76), "Hong Kong": (22.28, 114.16), "Valletta": (35.9, 14.51)}
LEFT |= {"Sydney": (-33.86, 151.21), "Dover": (51.13, 1.31), "Nairobi": (-1.29, 36.82)}
RIGHT = {"Calais": (50.96, 1.85), "Gibraltar": (36.14, -5.35), "Shenzhen": (22.55, 114.06)}


@pytest.mark.parametrize("town", LEFT | RIGHT)
def test_the_driving_side_is_the_countrys(town):
    side, _ = driving_side_at((LEFT | RIGHT)[town], [True, False], None)
    assert side == ("left" if town in LEFT else "right")


def test_the_shortcuts_for_large_areas_agree_with_shapely():
    rng = np.random.default_rng(0)
    lines = shapely.linestrings(rng.uniform(-700, 700, (30, 2, 2)))
    network = shapely.union_all(shapely.buffer(lines, 15))
    ends = rng.uniform(-700, 700, (5000, 1, 2)) + rng.uniform(-9, 9, (5000, 2, 2))
    inside = large_areas.Inside(network)
    assert np.array_equal(inside(ends[:, 0]), shapely.contains_xy(network, *ends[:, 0].T))
    assert np.array_equal(inside.steps(ends), shapely.contains(network, shapely.linestrings(ends)))
    whole, by_block = (large_areas.closed(network, 5, by_block) for by_block in (False, True))
    assert (whole ^ by_block).area < 0.05 * (whole.area - network.area)
