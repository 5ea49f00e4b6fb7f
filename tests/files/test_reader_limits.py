"""Past the limits a scenario is refused quickly, and no input at all ends in a traceback."""

import contextlib
import json
import subprocess
import sys

import pytest
import shapely
import tomli_w
from hypothesis import HealthCheck, given, settings, strategies as st

import hueandcry as hc
from hueandcry.model.basics import limits
from hueandcry.scenarios import load_text, scenario_text

pytestmark = pytest.mark.one_python

_CAPPED = """
import json, pathlib, resource, sys, time
import hueandcry as hc
hc.load("mob-rules"), hc.load("plaza")
pages = int(open("/proc/self/statm").read().split()[0])
resource.setrlimit(resource.RLIMIT_AS, (pages * resource.getpagesize() + 2**29,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (int(time.process_time()) + 20,) * 2)
said = {}
for path in pathlib.Path(sys.argv[1]).glob("*.toml"):
    try:
        hc.load(path)
    except hc.InputError as error:
        said[path.stem] = str(error)
print(json.dumps(said))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
def test_past_each_limit_the_refusal_is_quick_and_small(tmp_path):
    rules, deep = 'rules = "mob-rules"\n', 100_000
    point = {"type": "Point", "coordinates": json.loads("[" * 99 + "0,0" + "]" * 99)}
    drawings = {
        "drawn vertices": '{"features": [' + "[0,0]," * limits.MOST_VERTICES + "[]]}",
        "drawn nesting": "[" * deep,
        "geometry nesting": json.dumps(
            {"features": [{"properties": {"kind": "wall"}, "geometry": point}]}
        ),
        "drawn size": "",
    }
    scenarios = {
        "figures": f"{rules}civilians = {limits.MOST_FIGURES + 1}",
        "turns": f"{rules}turns = {limits.MOST_TURNS + 1}",
        "number": f"{rules}turns = 0x{'f' * deep}",
        "vertices": f'{rules}terrain.wall = "LINESTRING ({"0 0," * limits.MOST_VERTICES}1 1)"',
        "lists": f"{rules}turns = {'[' * deep}",
        "few lists": f"{rules}turns = {'[' * 40}{']' * 40}",
        "dotted key": f"{rules}{'a.' * deep}a = 1",
        "collections": f'{rules}terrain.wall = "{"GEOMETRYCOLLECTION (" * deep}"',
        "keys": rules + "".join(f"k{number} = 1\n" for number in range(5000)),
        "span": f'{rules}terrain.road = "LINESTRING (0 0, 1e8 0)"',
        "size": "",
    } | {name: f'{rules}terrain = "{name}.geojson"' for name in drawings}
    for suffix, texts in ((".toml", scenarios), (".geojson", drawings)):
        for name, text in texts.items():
            (tmp_path / f"{name}{suffix}").write_text(text)
    for name in ("size.toml", "drawn size.geojson"):
        with (tmp_path / name).open("wb") as sparse:
            sparse.truncate(2**33)
    child = subprocess.run(
        [sys.executable, "-c", _CAPPED, tmp_path], capture_output=True, text=True
    )
    assert child.returncode == 0, child.stderr
    said = json.loads(child.stdout)
    assert said.keys() == scenarios.keys()
    assert said.pop("figures").startswith("civilians: ") and said.pop("turns").startswith("turns: ")
    assert "too large" in said.pop("number") and "1,000 keys" in said.pop("keys")
    assert all("limit" in message and len(message) < 400 for message in said.values()), said


def test_a_million_people_are_within_the_limits():
    assert hc.load("plaza", {"people": 1_000_000}).settings.people == 1_000_000
    assert hc.load("city", {"civilians": 1_000_000}).settings.civilians == 1_000_000


seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow],
)
coordinate = st.one_of(st.integers(0, 40), st.floats())
points = st.lists(st.tuples(coordinate, coordinate), min_size=1, max_size=5)
wkt = st.builds(
    lambda form, xy: form.format(", ".join(f"{x} {y}" for x, y in [*xy, xy[0]])),
    st.sampled_from(
        ["POLYGON (({}))", "LINESTRING ({})", "MULTIPOINT ({})", "CIRCULARSTRING ({})"]
    ),
    points,
)
WORDS = """file unit crs packed credit outline wall building shape width solid name kind type turns
title map crowd count goal walkable degree EPSG:4326 Polygon coordinates"""
words = st.sampled_from(WORDS.split())
scalars = st.one_of(words, wkt, st.text(max_size=5), st.integers(), st.floats(), st.booleans())
values = st.recursive(
    scalars,
    lambda it: st.lists(it, max_size=3) | st.dictionaries(words, it, max_size=3),
    max_leaves=6,
)
tables = st.dictionaries(words, values, max_size=3)


@seeded
@given(st.sampled_from(["tag", "walk", "cattle-raid", "slave-mob"]), tables, tables)
def test_any_tables_load_or_are_refused(rules, keys, terrain):
    with contextlib.suppress(hc.InputError):
        text = tomli_w.dumps({**keys, "rules": rules, "terrain": terrain})
        assert load_text(text, "any.toml").terrain.outline.is_valid


@seeded
@given(st.integers(0, 10_000), st.binary(max_size=4), st.integers(0, 4))
def test_a_file_with_any_slip_loads_or_is_refused(place, typed, deleted):
    text = b'rules = "tag"\nturns = 5\n[terrain]\noutline = "POLYGON ((0 0, 9 0, 9 9, 0 0))"\n'
    place %= len(text)
    with contextlib.suppress(hc.InputError):
        assert load_text(text[:place] + typed + text[place + deleted :], "a").rules.name == "tag"


@seeded
@given(
    st.sampled_from(["Polygon", "MultiPolygon", "LineString", "Point", "GeometryCollection", 7]),
    st.one_of(values, points, st.lists(points, max_size=2)),
    st.one_of(st.none(), values),
)
def test_any_geojson_loads_or_is_refused(tmp_path_factory, form, coordinates, crs):
    geometry = {"type": form, "coordinates": coordinates, "geometries": coordinates}
    drawn = {"type": "Feature", "properties": {"kind": "park", "width": 1}, "geometry": geometry}
    folder = tmp_path_factory.getbasetemp()
    (folder / "any.geojson").write_text(json.dumps({"crs": crs, "features": [drawn]}))
    (folder / "any.toml").write_text('rules = "tag"\nterrain = "any.geojson"')
    with contextlib.suppress(hc.InputError):
        assert hc.load(folder / "any.toml").terrain.outline.is_valid


corners = st.tuples(st.integers(1, 390), st.integers(1, 390))
rings = st.lists(corners, min_size=3, max_size=6, unique=True).filter(
    lambda ring: shapely.MultiPoint(ring).convex_hull.area > 0
)


@seeded
@given(st.lists(rings, min_size=1, max_size=3), st.integers(0, 5), st.sampled_from(["m", "in"]))
def test_any_drawing_is_the_same_backwards_and_once_saved(drawn, start, unit):
    def scenario(rings):
        walls = [shapely.Polygon([(x / 10, y / 10) for x, y in ring]).wkt for ring in rings]
        terrain = {"unit": unit, "outline": shapely.box(0, 0, 40, 40).wkt, "wall": walls}
        return load_text(tomli_w.dumps({"rules": "tag", "terrain": terrain}), "a.toml")

    first = scenario(drawn)
    backwards = scenario([(ring[start:] + ring[:start])[::-1] for ring in reversed(drawn)])
    saved = load_text(scenario_text(first), "b.toml")
    assert first.terrain.features == backwards.terrain.features == saved.terrain.features
    assert all(feature.shape.is_valid for feature in first.terrain.features)
