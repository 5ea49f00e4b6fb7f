"""What the importer makes of what is on a map."""

import networkx as nx
import numpy as np
import pytest
import shapely
from maps.soundness import check, check_round_trip, union
from maps.towns import Town, crossroads, untidy
from pyproj import Geod
from support import shared

from hueandcry.model import INCH, read_map

pytestmark = pytest.mark.one_python

SIDE = 84


@pytest.fixture
def imported(tmp_path):
    """A checked table 120 m across round the town's origin, whose points are given by `at`."""

    def imported(town, **how):
        table = read_map(town.save(tmp_path / "town.osm"), SIDE, town.origin, **how)
        check(table)
        return table

    return imported


def at(x, y):
    return np.array([x, y]) / INCH + SIDE / 2


def covered(table, kind, x, y):
    return shapely.contains_xy(union(table, kind), *at(x, y))


def walked(table, x, y):
    return np.hypot(*(table.streets.on_foot.xy - at(x, y)).T).min() < 1.5


def headings_across(table, y):
    """For each lane that crosses the north-south street at `y`, west to east: 1 if northbound."""
    steps = table.streets.by_car.xy[np.array(table.streets.roads.edges)] - at(0, y)
    steps = steps[(steps[:, 0, 1] * steps[:, 1, 1] < 0) & (np.abs(steps[:, 0, 0]) < 1.4)]
    return np.sign(steps[steps[:, 0, 0].argsort(), 1, 1]).tolist()


def test_sidewalks_crossings_and_bays_are_derived_from_bare_roads(imported):
    table = imported(crossroads())
    assert table.credit == "© OpenStreetMap contributors"
    assert table.outline == shapely.box(0, 0, SIDE, SIDE)
    assert "Crossings added: 4." in table.notes
    assert "Töölö & Co" in {each.name for each in table.of_kind("road")}
    assert len(table.streets.by_car.with_role("bay")) >= 8
    assert headings_across(table, 15) == [-1, 1]


@pytest.mark.parametrize(
    ("tags", "lanes"),
    [({"oneway": "yes"}, [1]), ({"oneway": "-1"}, [-1]), ({"driving_side": "left"}, [1, -1])],
)
def test_cars_go_the_way_that_the_tags_say(imported, tags, lanes):
    town = crossroads()
    town.ways[1][1].update(tags, highway="primary")
    assert headings_across(imported(town), 15) == lanes


def test_cars_keep_to_the_side_of_the_country_or_of_the_setting(imported):
    london = crossroads(latitude=51.5, longitude=-0.12)
    table = imported(london)
    assert headings_across(table, 15) == [1, -1]
    assert table.notes[-1].startswith("Cars keep left, as in this country")
    table = imported(london, driving_side="right")
    assert headings_across(table, 15) == [-1, 1]
    assert table.notes[-1] == "Cars keep right, as driving_side is set."


def test_a_driving_side_on_one_street_leaves_the_others_alone(imported):
    town = crossroads()
    town.ways[0][1].update(driving_side="left")
    assert headings_across(imported(town), 15) == [-1, 1]


def test_cars_stop_short_of_a_bollard_and_people_walk_on(tmp_path):
    town = crossroads()
    town.node((40, 0), barrier="bollard")
    town.ways[1][0].pop()
    town.way((0, 40), (0, 70), highway="residential", motorcar="no")
    terrain = read_map(town.save(tmp_path / "town.osm"))
    check(terrain)
    for closed in ((40, 0), (0, 55)):
        assert np.hypot(*(terrain.streets.by_car.xy - 70 - closed).T).min() > 4
        assert np.hypot(*(terrain.streets.on_foot.xy - 70 - closed).T).min() < 3
    assert "Barriers that stop cars: 1." in terrain.notes


def test_nobody_walks_through_a_locked_gate_or_along_a_street_closed_to_people(imported):
    town = crossroads()
    town.way((40, 0), (40, -20), (40, -50), highway="footway")
    town.node((40, -20), barrier="gate", locked="yes")
    town.ways[1][1].update(foot="no")
    table = imported(town)
    assert walked(table, 40, -10) and not walked(table, 40, -35)
    assert walked(table, -40, 7) and not walked(table, 5, 40)


def test_sidewalks_carry_on_over_a_river(tmp_path):
    town = crossroads()
    town.way((-50, -70), (-40, 0), (-50, 70), waterway="river", width="6")
    terrain = read_map(town.save(tmp_path / "town.osm"))
    assert terrain.of_kind("water")
    assert not any("nobody can walk" in note for note in terrain.notes)


def test_a_clockwise_roundabout_means_driving_on_the_left(imported):
    town = Town()
    ring = [
        (round(14 * np.sin(a), 1), round(14 * np.cos(a), 1)) for a in np.radians(range(0, 361, 30))
    ]
    town.way(*ring, highway="primary", junction="roundabout")
    for x, y in ring[:-1:3]:
        town.way((x, y), (6 * x, 6 * y), highway="primary")
    table = imported(town)
    assert headings_across(table, 45) == [1, -1]
    assert not covered(table, "road", 0, 0)
    roads, cars = table.streets.roads, table.streets.by_car
    for entry in cars.with_role("entry").tolist():
        assert len(nx.descendants(roads, entry) & set(cars.with_role("exit").tolist())) >= 3


def test_a_courtyard_is_open_and_a_passage_leads_into_it(imported):
    town = crossroads()
    town.multipolygon(town.box(-58, 10, -32, 40), town.box(-52, 18, -38, 32), building="yes")
    town.way((-45, 0), (-45, 10), highway="footway")
    town.way((-45, 10), (-45, 25), highway="footway", tunnel="building_passage")
    table = imported(town)
    assert covered(table, "building", -50, 14)
    assert not covered(table, "building", -50, 28)
    assert walked(table, -45, 14)
    assert "Passages cut through buildings: 1." in table.notes


def test_tunnels_and_flyovers_are_left_out_and_bridges_are_kept(imported):
    town = crossroads()
    town.way((-70, -20), (70, -20), highway="primary", tunnel="yes", layer="-1")
    town.way((-70, -45), (70, -45), highway="primary", bridge="yes", layer="1")
    town.box(40, -15, 50, 15, natural="water")
    town.ways[0][1].update(bridge="yes", layer="1")
    table = imported(town)
    assert covered(table, "building", 20, -20)
    assert not covered(table, "road", 20, -45)
    assert covered(table, "water", 45, 12)
    assert covered(table, "road", 45, 0)
    assert "Tunnels and indoor ways left out: 1." in table.notes
    assert "Flyovers and underpasses left out: 1." in table.notes


def test_clipped_ways_and_crossed_outlines_are_mended(imported):
    town = crossroads()
    town.lose((0, 70))
    town.way((35, -50), (55, -30), (55, -50), (35, -30), (35, -50), building="yes")
    table = imported(town)
    assert covered(table, "building", 37, -40)
    assert covered(table, "building", 53, -40)
    assert headings_across(table, 15) == [-1, 1]
    assert not covered(table, "road", 0, 50)
    assert "Clipped ways kept as far as they go: 1." in table.notes
    assert "Broken or clipped outlines mended: 1." in table.notes


def test_a_one_way_street_with_no_way_out_is_closed_to_cars(imported):
    town = crossroads()
    town.way((40, 0), (40, 40), highway="residential", oneway="yes")
    table = imported(town)
    assert np.hypot(*(table.streets.by_car.xy - at(40, 30)).T).min() > 15
    assert any("closed to cars" in note for note in table.notes)


def test_a_near_path_is_joined_and_a_far_one_is_left(imported):
    town = crossroads()
    town.way((40, -16), (40, -40), highway="footway")
    town.way((-55, 45), (-35, 45), highway="footway")
    table = imported(town)
    assert walked(table, 40, -35)
    assert not walked(table, -45, 45)
    assert "Paths added to join separate parts: 1." in table.notes


def test_an_alley_too_narrow_for_cars_becomes_a_path_and_its_houses_stay(imported):
    town = crossroads()
    town.box(34, 9, 50, 38, building="yes")
    town.way((32, 0), (32, 38), highway="residential")
    table = imported(town)
    assert walked(table, 32, 20)
    assert covered(table, "building", 34.5, 20)


def test_the_sea_lies_to_the_right_of_a_coastline(imported):
    town = crossroads()
    town.way((20, -200), (45, -40), (200, -35), natural="coastline")
    table = imported(town)
    assert covered(table, "water", 55, -55)
    assert not covered(table, "water", 20, -55)


@pytest.mark.parametrize("where", [(0.0, 0.0), (-54.8, -68.3), (69.6, 179.9999)])
def test_a_town_is_true_to_size_anywhere_and_ignores_strays(tmp_path, where):
    town = crossroads(latitude=where[0], longitude=where[1])
    town.box(2000, 2000, 2010, 2010, building="yes")
    terrain = read_map(town.save(tmp_path / "town.osm"))
    assert terrain.bounds == pytest.approx((0, 0, 140, 140), abs=2)
    latitudes, longitudes = zip(
        *(town.degrees(x, y) for x, y in shapely.box(10, 10, 30, 30).exterior.coords), strict=True
    )
    true_area = Geod(ellps="WGS84").polygon_area_perimeter(longitudes, latitudes)[0]
    assert max(each.shape.area for each in terrain.of_kind("building")) == pytest.approx(
        true_area, rel=0.003
    )


@pytest.mark.parametrize("seed", [1, 4, 5, 7, 8, 30, 70, 86])
def test_an_untidy_town_is_sound(tmp_path, seed):
    check(read_map(untidy(seed).save(tmp_path / "town.osm"), 36 if seed % 3 == 0 else None))


def test_a_map_of_paths_alone_is_a_town_or_a_table_without_cars(tmp_path):
    town = Town()
    town.way((0, 0), (90, 5), highway="footway")
    path = town.save(tmp_path / "town.osm")
    check(read_map(path))
    check(table := read_map(path, 36))
    assert not table.streets.roads


@pytest.mark.parametrize(
    ("name", "size"), [("neukolln.osm", (284, 379)), ("west_oakland.osm.bz2", (398, 518))]
)
def test_a_real_town_is_sound_and_covers_its_built_area(name, size):
    town = read_map(shared(f"maps/{name}"))
    check(town)
    check_round_trip(town)
    assert 0.9 < town.outline.area / np.prod(size) < 1.6


@pytest.mark.parametrize("name", ["neukolln.osm", "west_oakland.osm.bz2", "helsinki.osm.pbf"])
def test_a_real_table_is_a_sound_junction(name):
    table = read_map(shared(f"maps/{name}"), 36)
    check(table)
    assert table.outline == shapely.box(0, 0, 36, 36)
    assert len(table.of_kind("crossing")) >= 3
    assert len(table.streets.by_car.with_role("entry", "exit")) >= 5


def test_a_quarter_is_cut_round_the_centre_or_where_streets_and_houses_are(tmp_path):
    town = crossroads()
    town.way((70, 0), (900, 0), highway="residential")
    for x in range(150, 900, 120):
        town.box(x, 10, x + 8, 18, building="yes")
    path = town.save(tmp_path / "town.osm")
    lively = read_map(path, quarter=100)
    check(lively)
    assert (lively.unit, lively.bounds) == ("metre", (0, 0, 100, 100))
    assert sum(each.shape.area > 390 for each in lively.of_kind("building")) == 4
    lonely = read_map(path, centre=town.degrees(510, 0), quarter=100)
    assert lonely.bounds[2] == 100
    assert [round(each.shape.bounds[0]) for each in lonely.of_kind("building")] == [50]
