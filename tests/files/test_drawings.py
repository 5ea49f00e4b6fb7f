"""GeoJSON as QGIS and geojson.io write it, and what its coordinates are taken to mean."""

import json

import numpy as np
import pytest
import shapely
from pyproj import Geod, Transformer
from shapely.geometry import mapping

import hueandcry as hc
from hueandcry.model import INCH

BERLIN = (13.43, 52.48)
OUTLINE, HOUSE = shapely.box(0, 0, 60, 40), shapely.box(10, 10, 30, 20)


def on_globe(shape, crs="OGC:CRS84", corner=BERLIN):
    """A shape in metres east and north of `corner`, placed by geodesics."""

    def place(xy):
        bearing, far = np.degrees(np.arctan2(*xy.T)), np.hypot(*xy.T)
        lon, lat, _ = Geod(ellps="WGS84").fwd(*np.tile(corner, (len(xy), 1)).T, bearing, far)
        to_crs = Transformer.from_crs("OGC:CRS84", crs, always_xy=True)
        return np.column_stack(to_crs.transform(lon, lat))

    return shapely.transform(shape, place)


def feature(shape, **properties):
    return {"type": "Feature", "properties": properties, "geometry": shape and mapping(shape)}


def table(change=lambda shape: shape):
    return [feature(change(OUTLINE), kind="outline"), feature(change(HOUSE), kind="building")]


@pytest.fixture
def read(tmp_path):
    def read(features, keys="", rules="walk", **members):
        document = {"type": "FeatureCollection", **members, "features": features}
        (tmp_path / "mon dessin é.geojson").write_text(json.dumps(document), "utf-8-sig")
        text = f'rules = "{rules}"\n[terrain]\nfile = "mon dessin é.geojson"\n{keys}'
        (tmp_path / "a.toml").write_text(text, "utf-8")
        return hc.load(tmp_path / "a.toml").terrain

    return read


def named(crs):
    return {"type": "name", "properties": {"name": crs}}


@pytest.mark.parametrize(
    "corner", [BERLIN, (-122.3, 37.8), (151.2, -33.9), (0.0, 0.0), (18.9, 69.6)]
)
def test_longitude_and_latitude_are_projected(read, corner):
    terrain = read(table(lambda shape: on_globe(shape, corner=corner)))
    assert terrain.bounds == pytest.approx((0, 0, 60, 40), abs=0.005)
    assert terrain.features[0].shape.bounds == pytest.approx(HOUSE.bounds, abs=0.005)


@pytest.mark.parametrize(
    ("crs", "name"),
    [
        ("OGC:CRS84", "urn:ogc:def:crs:OGC:1.3:CRS84"),
        ("EPSG:4326", "EPSG:4326"),
        ("EPSG:25833", "urn:ogc:def:crs:EPSG::25833"),
        ("EPSG:3857", "http://www.opengis.net/def/crs/EPSG/0/3857"),
    ],
)
def test_a_coordinate_system_gives_true_metres(read, crs, name):
    features = table(lambda shape: on_globe(shape, crs))
    for terrain in (read(features, crs=named(name)), read(features, f'crs = "{name}"')):
        assert terrain.features[0].shape.bounds == pytest.approx(HOUSE.bounds, abs=0.005)


@pytest.mark.parametrize(
    ("features", "keys", "width"),
    [
        (table(), "", 60),
        (table(), 'unit = "Meters"', 60 / INCH),
        (table(), 'unit = "cm"', 60 / 2.54),
        (table(on_globe), "", 60 / INCH),
    ],
)
def test_a_table_is_in_inches(read, features, keys, width):
    terrain = read(features, keys, "tag")
    assert (terrain.unit, terrain.bounds[2]) == ("inch", pytest.approx(width, abs=0.005))


def test_a_width_on_the_globe_is_in_metres(read):
    wall = feature(on_globe(shapely.LineString([(40, 5), (40, 35)])), kind="wall", width="2")
    (built,) = read([*table(on_globe), wall], rules="tag").of_kind("wall")
    assert built.shape.area == pytest.approx(2 * 30 / INCH**2, rel=0.002)


def scaled(factor, x=0, y=0):
    return table(lambda shape: shapely.transform(shape, lambda xy: xy * factor + (x, y)))


@pytest.mark.parametrize(
    ("features", "keys", "members", "message"),
    [
        (table(on_globe), 'unit = "metre"', {}, "these are longitude and latitude"),
        (scaled(0.02), "", {}, 'degrees or plain units.*unit = "degree"'),
        (scaled(1, 390_000, 5_815_000), "", {}, "name no coordinate system.*crs ="),
        (table(), "", {"crs": named("urn:ogc:def:crs:OGC:1.3:CRS84")}, 'unit = "metre"'),
        (scaled(1e-5, 37.8, -122.3), "", {}, "Longitude .* comes first"),
        (table(), "", {"crs": named("+proj=utm +init=/etc/x +datum=WGS84")}, "unknown coordinate"),
        (table(), 'crs = "EPSG:999999"', {}, "^terrain.crs: unknown"),
        (table(), 'unit = "metr"', {}, "^terrain.unit: .*'metre'"),
        (table(on_globe), 'wall = "LINESTRING (0 0, 9 9)"', {}, "cannot be lined up"),
        ([*table(on_globe), *scaled(1e-5)], "", {}, "km across"),
        ([*table(), feature(HOUSE)], "", {}, "feature 3: it needs the property `kind`"),
        ([feature(HOUSE, kind="hose"), 7], "", {}, "(?s)feature 1: unknown kind.*feature 2: "),
        ([feature(HOUSE, kind="wall", solid="maybe")], "", {}, "feature 1: solid: "),
        ([], "", {}, "holds no features"),
    ],
)
def test_what_is_ambiguous_or_wrong_gets_its_cause_and_cure(read, features, keys, members, message):
    with pytest.raises(hc.InputError, match=message):
        read(features, keys, **members)


def test_a_stated_unit_overrules_the_default_system_of_qgis(read):
    terrain = read(table(), 'unit = "m"', crs=named("urn:ogc:def:crs:OGC:1.3:CRS84"))
    assert terrain.bounds == (0, 0, 60, 40)


@pytest.mark.parametrize("place", [lambda shape: shape, on_globe])
def test_the_way_it_was_drawn_makes_no_difference(read, place):
    shed = shapely.box(40, 5, 50, 15) - shapely.box(43, 8, 47, 12)
    clean = read([*table(place), feature(place(shed), kind="building")])
    both = shapely.force_3d(shapely.reverse(place(shapely.MultiPolygon([shed, HOUSE]))), 35.0)
    messy = read(
        [
            feature(both, KIND=" Building", fid=1, Name=None, solid=None, width="", fill="#555"),
            feature(None, kind="wall"),
            feature(shapely.reverse(place(OUTLINE)), Kind="OUTLINE"),
        ]
    )
    assert (messy.outline, messy.features) == (clean.outline, clean.features)
    assert any("feature 2 has no shape" in note for note in messy.notes)


def test_solid_and_opaque_follow_from_the_kind_unless_given(read):
    said = [
        {"kind": "building"},
        {"kind": "building", "opaque": "false"},
        {"kind": "water"},
        {"kind": "water", "solid": 0, "opaqe": True},
        {"kind": "Statue", "solid": True, "name": 7},
    ]
    shapes = [shapely.box(9 * i, 1, 9 * i + 3, 4) for i in range(5)]
    terrain = read([table()[0], *(feature(s, **p) for s, p in zip(shapes, said, strict=True))])
    found = sorted(terrain.features, key=lambda it: it.shape.bounds)
    assert [(it.solid, it.opaque) for it in found] == [(1, 1), (1, 0), (1, 0), (0, 0), (1, 0)]
    assert (found[4].kind, found[4].name) == ("statue", "7")
    assert any("'opaqe' is ignored" in note for note in terrain.notes)


def test_shapes_are_mended_and_cut_to_the_outline_with_a_note(read):
    bow_tie = shapely.Polygon([(0, 0), (4, 4), (4, 0), (0, 4)])
    shapes = (bow_tie, shapely.box(55, 0, 70, 2), shapely.box(80, 0, 90, 2))
    terrain = read([table()[0], *(feature(shape, kind="wall") for shape in shapes)])
    assert [it.shape.area for it in terrain.features] == [4, 4, 10]
    assert (
        "feature 2 is repaired" in terrain.notes[1] and "feature 4 lies outside" in terrain.notes[2]
    )


def test_a_layer_without_kinds_takes_the_kind_of_its_key(read, tmp_path):
    (tmp_path / "ponds.json").write_text(json.dumps(feature(shapely.box(40, 5, 50, 15))))
    terrain = read(table(), 'water = { shape = "ponds.json", name = "Pond" }')
    assert [(it.kind, it.name) for it in terrain.features] == [("water", "Pond"), ("building", "")]
