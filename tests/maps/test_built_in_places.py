"""The built-in table and generated districts."""

import numpy as np
import pytest
import shapely
from maps.soundness import assert_same, check, check_round_trip, union

from hueandcry.model import InputError, district, street_table
from hueandcry.model.maps.districts import _generate

pytestmark = pytest.mark.one_python


def test_the_table_is_sound():
    table = street_table()
    check(table)
    check_round_trip(table)
    assert (table.unit, table.outline) == ("inch", shapely.box(0, 0, 36, 36))


def test_the_table_has_ways_off_every_edge_bays_and_halls_to_walk_into():
    table = street_table()
    feet, cars = table.streets.on_foot, table.streets.by_car
    x, y = feet.xy[feet.role == "edge"].T
    assert min(side.sum() for side in (x < 1, x > 35, y < 1, y > 35)) >= 3
    assert len(cars.with_role("bay")) >= 4
    for name in ("Town Hall", "Library", "Market Square"):
        (place,) = (each for each in table.of_kind("public") if each.name == name)
        assert shapely.contains_xy(
            place.shape.buffer(-0.5), *feet.xy[feet.role == "errand"].T
        ).any()


def test_cars_keep_right_on_high_street_and_go_only_north_on_bell_lane():
    cars = street_table().streets.by_car
    edges = np.array(street_table().streets.roads.edges)
    edges = edges[(cars.kind[edges] == "lane").all(axis=1)]
    (_, y), (dx, dy) = cars.xy[edges[:, 0]].T, np.diff(cars.xy[edges], axis=1)[:, 0].T
    on_high_street = np.abs(y - 10.5) < 2
    assert ((dx > 0) == (y < 10.5))[on_high_street].all()
    assert (dy[~on_high_street] > 0).all()


@pytest.mark.parametrize(("size", "seed"), [(100, 0), (160, -3), (240, 2)])
def test_a_district_is_sound_and_has_all_its_parts(size, seed):
    town = district(size, seed)
    check(town)
    assert (town.unit, town.bounds) == ("metre", (0, 0, size, size))
    assert {"building", "public", "stall", "park", "parking", "crossing"} <= {
        feature.kind for feature in town.features
    }
    nodes = shapely.multipoints(town.streets.on_foot.xy)
    paved = union(town, "sidewalk", "public")
    assert (paved & nodes.buffer(6, quad_segs=1)).area > 0.9 * paved.area


def test_a_district_follows_from_its_seed():
    assert_same(district(100, 0), _generate(100, 0))
    assert district(100, 1).features != district(100, 0).features


@pytest.mark.parametrize("size", [0, 99, 1e9, float("nan")])
def test_an_impossible_size_is_refused(size):
    with pytest.raises(InputError, match="100 to 3,000 m across"):
        district(size, 0)
