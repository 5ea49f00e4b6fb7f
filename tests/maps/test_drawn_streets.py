"""Streets for terrain that a user drew."""

from dataclasses import replace

import numpy as np
import pytest
from maps.soundness import check, union
from shapely import LineString, Polygon, box

from hueandcry.model import CentreLine, Feature, InputError, Terrain, drawn_streets, street_table


def house(*bounds):
    return Feature("building", box(*bounds), solid=True, opaque=True)


def test_lines_that_nearly_meet_make_a_junction_inside_any_outline():
    outline = Polygon([(100, 100), (148, 95), (150, 140), (125, 148), (100, 136)])
    drawing = Terrain(outline, (house(103, 103, 115, 112), house(130, 126, 140, 136)))
    lines = [
        CentreLine("road", LineString([(100, 118), (149, 120)])),
        CentreLine("road", LineString([(124, 119.6), (122, 147)]), oneway=True),
        CentreLine("crossing", LineString([(110, 110), (110, 125)])),
    ]
    table = drawn_streets(drawing, lines)
    check(table)
    cars = table.streets.by_car
    assert (len(cars.with_role("entry")), len(cars.with_role("exit"))) == (2, 3)
    assert union(table, "crossing").intersects(LineString([(110, 118), (110, 119)]))
    assert table.outline == outline
    assert union(table, "building").equals(union(drawing, "building"))


def test_road_polygons_get_lanes_down_their_middle():
    table = drawn_streets(replace(street_table(), streets=None))
    check(table)
    cars = table.streets.by_car
    x, y = cars.xy[cars.with_role("entry")].T
    assert y[x < 1] == pytest.approx([9.45], abs=0.2)
    assert y[x > 35] == pytest.approx([11.55], abs=0.2)


def test_with_no_roads_people_walk_all_the_open_ground():
    table = drawn_streets(Terrain(box(0, 0, 24, 24), (house(8, 8, 16, 16),)))
    check(table)
    feet = table.streets.on_foot
    assert not table.streets.roads
    assert np.ptp(feet.xy[feet.role == "edge"], axis=0) == pytest.approx([23, 23], abs=0.1)


def test_a_drawing_with_nowhere_to_stand_is_refused():
    with pytest.raises(InputError, match="terrain: there is no ground"):
        drawn_streets(Terrain(box(0, 0, 24, 24), (house(0, 0, 24, 23.5),)))


def test_the_lattice_over_empty_ground_does_not_grow_with_its_area():
    terrain = Terrain(box(0, 0, 5000, 5000), unit="metre")
    assert len(drawn_streets(terrain).streets.sidewalks) < 12_000
