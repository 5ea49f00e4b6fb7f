"""Scenario files: written, read as people save them, checked, and refused by key."""

import json
import tomllib
from dataclasses import replace

import pytest
import shapely
from support import shared
from typer.testing import CliRunner

import hueandcry as hc
from hueandcry.cli.commands import app
from hueandcry.model import Feature, Terrain
from hueandcry.scenarios import check, load_text, scenario_text, scenario_titles

STREETS = """
rules = "mob-rules"
civilians = 30
cars = 2
[terrain]
road = [
    "LINESTRING (0 14, 36 14)",
    { shape = "LINESTRING (22 14, 22 36)", width = 3, oneway = true },
]
building = ["POLYGON ((2 22, 14 22, 14 32, 2 32, 2 22))", "POLYGON ((4 1, 30 1, 30 6, 4 6, 4 1))"]
"""
ROME = """
rules = "slave-mob"
market = false
[terrain]
building = ["POLYGON ((2 22, 8 22, 8 32, 2 32, 2 22))", "POLYGON ((4 1, 30 1, 30 6, 4 6, 4 1))"]
"""
KRAAL = """
rules = "cattle-raid"
[terrain]
pen = "POLYGON ((22 16, 27 16, 27 21, 22 21, 22 16))"
hut = [
    { shape = "POINT (17 18)", width = 3, name = "Grand-mère's" },
    { shape = "MULTIPOINT (32 18, 24 26, 24 11)", width = 3 },
]
"""
HALL = """
rules = "walk"
title = "Café"
seconds = 20
[[crowd]]
count = 12
area = "POLYGON ((0 0, 4 0, 4 8, 0 8, 0 0))"
goal = "door"
[terrain]
outline = "POLYGON ((0 0, 12 0, 12 8, 0 8, 0 0))"
goal = { shape = "POLYGON ((11 0, 12 0, 12 8, 11 8, 11 0))", name = "door" }
building = ["POLYGON ((5 0, 6 0, 6 3, 5 3, 5 0))", "POLYGON ((5 5, 6 5, 6 8, 5 8, 5 5))"]
"""
OWN = {"mob-rules": STREETS, "slave-mob": ROME, "cattle-raid": KRAAL, "walk": HALL}


def digest(scenario, turns=2):
    game = hc.Game(scenario, 4)
    for _ in range(turns):
        game.step()
    return game.digest


def run(*words):
    return CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)


@pytest.mark.parametrize("name", scenario_titles())
def test_a_new_file_is_the_same_scenario_with_every_setting_explained(name, tmp_path):
    run("new", name, path := tmp_path / "my table.toml")
    original, text = hc.load(name), path.read_text("utf-8")
    assert hc.load(path) == replace(original, name="my table")
    comments = " ".join(line[2:] for line in text.splitlines() if line.startswith("# "))
    for info in original.settings.describe():
        assert "".join(info.doc.split()) in comments.replace(" ", "")


def test_new_takes_changes_and_keeps_an_existing_file(tmp_path):
    run("new", "mob-rules", path := tmp_path / "a.toml", "--set", "civilians=33")
    with pytest.raises(hc.InputError, match="--force"):
        run("new", "ambush", path)
    assert hc.load(path).settings.civilians == 33
    run("new", "ambush", path, "--force")
    assert hc.load(path).settings == hc.load("ambush").settings


@pytest.mark.parametrize("rules", OWN)
def test_own_terrain_plays_and_is_saved_as_shapes_that_give_the_same_run(rules):
    scenario = load_text(OWN[rules], "own.toml")
    text = scenario_text(scenario)
    assert "packed" not in tomllib.loads(text)["terrain"]
    assert digest(load_text(text, "again.toml")) == digest(scenario)
    solid = [feature.shape for feature in scenario.terrain.features if feature.solid]
    assert not hc.Game(scenario).terrain.walkable.contains(solid[0].centroid)


@pytest.mark.parametrize("rules", ["mob-rules", "slave-mob", "cattle-raid"])
def test_an_exported_terrain_reads_back(rules, tmp_path):
    game = hc.Game(hc.load(rules), 1)
    with hc.Recorder(game, tmp_path / "run.hue"):
        game.set_up()
    run("export", tmp_path / "run.hue", tmp_path / "table.geojson")
    (tmp_path / "again.toml").write_text(f'rules = "{rules}"\nterrain = "table.geojson"')
    again = hc.Game(hc.load(tmp_path / "again.toml"), 1)
    again.set_up()
    assert again.terrain.walkable.symmetric_difference(game.terrain.walkable).area < 0.5
    if game.terrain.streets:
        assert len(again.terrain.streets.roads) > len(game.terrain.streets.roads) / 2


def test_drawn_roads_become_streets_with_their_width_and_direction():
    terrain = load_text(STREETS, "own.toml").terrain
    road = shapely.union_all([feature.shape for feature in terrain.of_kind("road")])
    assert (road & shapely.LineString([(0, 33), (36, 33)])).length == pytest.approx(3, abs=0.1)
    roads = terrain.streets.roads
    steps = [(roads.nodes[a], roads.nodes[b]) for a, b in roads.edges]
    north = [b["y"] - a["y"] for a, b in steps if a["y"] > 22 and a["kind"] == b["kind"] == "lane"]
    assert north and min(north) > 0


def test_a_map_is_named_beside_the_file_and_saved_within_it(tmp_path):
    (tmp_path / "my maps").mkdir()
    source = shared("maps/west_oakland.osm.bz2")
    (tmp_path / "my maps" / source.name).write_bytes(source.read_bytes())
    (tmp_path / "a.toml").write_text(f"rules = 'mob-rules'\nMap = 'my maps\\{source.name}'")
    scenario = hc.load(tmp_path / "a.toml")
    saved = load_text(scenario_text(scenario), "saved.toml")
    assert "OpenStreetMap" in saved.terrain.credit
    assert digest(saved) == digest(scenario)


def test_any_terrain_and_title_are_saved_exactly():
    odd = Feature("statue", shapely.Point(8, 8).buffer(1 / 3), solid=True, name='"""\n[x]')
    terrain = Terrain(shapely.box(0, 0, 16, 16), (odd,), style="rome", credit="© me\n#")
    scenario = replace(hc.load("tag"), terrain=terrain, title='"\\\nturns = 1\x7f')
    again = load_text(scenario_text(scenario), "tag.toml")
    assert (again.title, again.settings) == (scenario.title, scenario.settings)
    assert json.dumps(again.terrain.to_json()) == json.dumps(terrain.to_json())


def _clockwise(text):
    return text.replace("5 0, 6 0, 6 3, 5 3, 5 0", "6 3, 6 0, 5 0, 5 3, 6 3").replace(
        "0 0, 12 0, 12 8, 0 8, 0 0", "0 0, 0 8, 12 8, 12 0, 0 0"
    )


def _multipolygon(text):
    walls = "((5 5, 6 5, 6 8, 5 8, 5 5)), ((5 0, 6 0, 6 3, 5 3, 5 0))"
    return text[: text.index("building")] + f'building = """MULTIPOLYGON (\n{walls})"""'


def _with_heights(text):
    return text.replace(
        "POLYGON ((5 0, 6 0, 6 3, 5 3, 5 0", "POLYGON Z ((5 0 9, 6 0 9, 6 3 9, 5 3 9, 5 0 9"
    )


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        str.upper,
        str.lower,
        str.title,
        _clockwise,
        _multipolygon,
        _with_heights,
    ],
)
def test_a_file_as_people_save_it_gives_the_same_run(saved, tmp_path):
    assert saved(HALL) != HALL
    (path := tmp_path / "salle à manger.TOML").write_bytes(saved(HALL).encode())
    assert digest(hc.load(path)) == digest(load_text(HALL, "clean.toml"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("civilians = 3", "^rules: missing"),
        ('rules = "mob rule"', "^rules: .*'mob-rules'"),
        ('rules = "evil.py:Rules"', "^rules: unknown rulebook"),
        ('rules = "dead-drop"', "^rules: .* a scenario, not a rulebook.* new dead-drop"),
        ("rules = mob-rules", "line 1.*straight quotes"),
        ('rules = "tag"\nRules = "tag"', "given twice"),
        ('rules = "tag"\nterrain = "C:\\Users\\t.geojson"', "line 2.* / in place"),
        ('rules = "tag"\nterain = "a.geojson"', "^terain: .*'terrain'"),
        ('rules = "walk"\n[gait]\nterrain = "a.geojson"', "^gait.terrain: .*at the top"),
        ('rules = "tag"\n[terrain]\nturns = 3', "^terrain.turns: .*belongs above"),
        ('rules = "tag"\nturn = 3', "^turn: .*'turns'"),
        ('rules = "tag"\nturns = nan', "^turns: "),
        ('rules = "tag"\nturns = -1', "^turns: "),
        ('rules = "tag"\ntitle = 3', "^title: "),
        ('rules = "tag"\nterrain = "/etc/a.geojson"', "^terrain.file: an uploaded"),
        ('rules = "tag"\nterrain.hut = "a.geojson"', "^terrain.hut: "),
        ('rules = "mob-rules"\nmap = "a.osm"', "^map: an uploaded"),
        ('rules = "mob-rules"\nmap = "a.osm"\nterrain = "b"', "not both"),
        ('rules = "tag"\n[terrain]', "^terrain: nothing is drawn"),
        ('rules = "tag"\nterrain.packed = "AAAA"', "^terrain: .*damaged"),
        ('rules = "tag"\nterrain.unti = "m"', "^terrain.unti: .*'unit'"),
        ('rules = "tag"\nterrain.bulding = "POINT (1 1)"', "^terrain.bulding: .*'building'"),
        ('rules = "tag"\nterrain.building = "POINT (1 1)"', "is a point.*width"),
        ('rules = "tag"\nterrain.wall = [3, "LINESTRING (0 0, 1 nan)"]', r"(?s)wall.0: .*wall.1: "),
        ('rules = "tag"\nterrain.wall = "POLYGON ((0 0, 9 0, 9 9))"', "^terrain.wall: .*closed"),
        ('rules = "tag"\nterrain.wall = "POLYGON EMPTY"', "^terrain.wall: .*empty"),
        ('rules = "tag"\nterrain.wall = {shape = "POINT (1 1)", widht = 2}', "widht.*'width'"),
        ('rules = "tag"\nterrain.wall = "LINESTRING (0 0, 9e5 0)"', "km across"),
        ('rules = "tag"\nterrain.wall = "POLYGON ((0 0, 9 0, 9 9, 0 9, 0 0))"', "cover all"),
    ],
)
def test_a_fault_is_named_by_its_key(text, message):
    with pytest.raises(hc.InputError, match=message):
        load_text(text, "upload.toml")


def test_another_encoding_or_kind_of_file_is_named(tmp_path):
    (tmp_path / "a.toml").write_bytes(HALL.encode("cp1252"))
    for name, message in (("a.toml", "UTF-8"), ("b.toml", "cannot read"), ("c.hue", "export")):
        with pytest.raises(hc.InputError, match=message):
            hc.load(tmp_path / name)


def test_check_lists_every_problem_at_once(tmp_path):
    faults = HALL.replace("seconds = 20", "seconds = -1\nsped = 2").replace("12\n", "nan\n", 1)
    (path := tmp_path / "a.toml").write_text(
        faults + 'wal = "POINT (1 1)"\nwater = "POLYGON"', "utf-8"
    )
    keys = {", ".join(problem.keys) for problem in check(path).problems}
    assert keys == {"seconds", "sped", "crowd.0.count", "terrain.wal", "terrain.water"}
    with pytest.raises(hc.InputError, match="has 5 problems"):
        run("check", path)


def test_check_goes_on_to_the_set_up_and_draws_what_it_can(tmp_path):
    crowded = HALL.replace("count = 12", "count = 9000").replace("seconds = 20", "seconds = -1")
    (path := tmp_path / "a.toml").write_text(crowded, "utf-8")
    with pytest.raises(hc.InputError, match=r"(?s)2 problems.*seconds: .*crowd\.0\.count: "):
        run("check", path, "--draw", tmp_path / "table.png")
    assert (tmp_path / "table.png").read_bytes().startswith(b"\x89PNG")


def test_check_passes_a_sound_file_and_draws_names_as_text(tmp_path):
    (path := tmp_path / "$\\oops{$.toml").write_text(KRAAL.replace("Grand", "$^^$ 牛"), "utf-8")
    said = run("check", path, "--draw", tmp_path / "table.png")
    assert "is ready: cattle-raid, 48 by 36 inches" in said.stdout
    assert (tmp_path / "table.png").stat().st_size > 10_000


def square(x, y, side=2):
    return f'"{shapely.box(x, y, x + side, y + side)}"'


def crowd(count, area, goal):
    return f"[[crowd]]\ncount = {count}\narea = {area}\ngoal = {goal}\n"


MANY_FAULTS = {
    "mob rules": (
        'rules = "mob-rules"\nmission = "dead-drop"\nturns = 0\ncivilians = 5000\n'
        "cars = 400\nlatitude = 5\n"
        "exits_at = [[99, 1]]\ndrop_sites_at = [[1, 99]]\npursuers_at = [[-4, 1]]",
        "turns;latitude, longitude;civilians;cars;exits_at;drop_sites_at;pursuers_at",
    ),
    "slave mob": (
        'rules = "slave-mob"\nSlave-Mobs = 9\nmobs_at = [[1, 1], [18, 12], [18, 12], [2, 2]]\n'
        '[red]\narea = "Forun"\nfighters = [{flesh = 0}, {at = [99, 1]}, {at = [1, 1]}]\n'
        '[blue]\narea = "POINT (1 1)"',
        "red.fighters.0.flesh;slave_mobs;red.fighters.1.at;red.fighters.2.at;"
        "mobs_at.0;mobs_at.2;mobs_at.3;red.area;blue.area",
    ),
    "cattle raid": (
        'rules = "cattle-raid"\npoints = 40\nmedium = 2\n'
        "troops.scouts = {figures = 0, Points = 1}\n"
        '[herdsmen]\nposts = [[nan, 3], [99, 3]]\nhuts = ["Hut 9"]\n'
        "[rustlers]\nstarts = [[1, 1], [2, 2], [3, 3], [4, 4]]",
        "herdsmen.posts.0.0;troops.scouts.figures;troops.scouts.points;medium;rustlers.starts;"
        "herdsmen.posts.1;herdsmen.huts.0",
    ),
    "walk": (
        f'rules = "walk"\nwalkable = {square(0, 0, 20)}\n'
        + crowd(1, square(1, 1), '"POLYGON (("')
        + crowd(900, square(1, 1), square(9, 9))
        + crowd(1, square(1, 1), square(9, 9))
        + crowd(1, square(50, 50), square(9, 9)),
        "crowd.0.goal;crowd.1.count;crowd.3.area",
    ),
    "a raid's table": (
        f'rules = "cattle-raid"\n[terrain]\npen = [{square(9, 9, 6)}, {square(30, 9, 6)}]\n'
        f"hut = {square(10, 10)}",
        "terrain;terrain",
    ),
    "a Roman table": (
        f'rules = "slave-mob"\n[terrain]\npond = {{shape = {square(20, 20)}, solid = true}}\n'
        f"market = {{shape = {square(9, 9)}, solid = false}}",
        "terrain;terrain",
    ),
}


@pytest.mark.parametrize("name", MANY_FAULTS)
def test_check_finds_the_problems_that_others_hide_and_invents_none(tmp_path, name):
    text, keys = MANY_FAULTS[name]
    (path := tmp_path / "a.toml").write_text(text, "utf-8")
    found = [", ".join(problem.keys) for problem in check(path).problems]
    assert sorted(found) == sorted(keys.split(";"))
