"""Settings that do not fit, text that is not tame, and what other platforms do differently."""

import errno
import json
import os
import re
import sqlite3
import subprocess
import sys
from pathlib import Path, PureWindowsPath

import pedpy
import pytest
import shapely
from maps.towns import Town, crossroads
from support import hueandcry

import hueandcry as hc
from hueandcry.model import InputError, atomic_write
from hueandcry.model.recording.store import sqlite_uri


@pytest.fixture
def lane(tmp_path, monkeypatch):
    """A map of one narrow one-way street."""
    monkeypatch.setattr("hueandcry.model.maps.cache.user_cache_path", lambda name: tmp_path / name)
    town = Town()
    town.way((-30, 0), (30, 0), highway="primary", oneway="yes")
    return town.save(tmp_path / "lane.osm")


@pytest.mark.parametrize("name", ["mob-rules", "city", "chase"])
def test_default_settings_play_on_a_tiny_map(lane, name):
    game = hc.Game(hc.load(name, map=lane))
    game.step()
    assert game.turn == 1
    assert game.settings.cars < hc.load(name).settings.cars
    assert game.terrain.notes[-1].endswith(f" cars, so {game.settings.cars} play.")


def test_a_map_with_no_street_is_played_without_cars(lane):
    lane.write_text(crossroads().xml().replace("residential", "pedestrian"), "utf-8")
    game = hc.Game(hc.load("mob-rules", map=lane))
    assert "There is too little room for 2 cars, so 0 play." in game.terrain.notes
    assert game.run().turns


def test_a_number_that_the_user_set_is_not_lowered(lane):
    with pytest.raises(InputError, match="cars: 60 do not fit"):
        hc.Game(hc.load("city", {"cars": 60}, map=lane))


@pytest.mark.parametrize("key", ["civilians", "cars"])
def test_the_number_that_is_said_to_fit_does_for_any_seed(key):
    with pytest.raises(InputError, match="1000 do not fit") as refusal:
        hc.Game(hc.load("mob-rules", {key: 1000}))
    most = int(re.search(r"(\d+) do\.", str(refusal.value))[1])
    for seed in range(3):
        hc.Game(hc.load("mob-rules", {key: most}), seed).step()


def test_too_many_figures_in_all_are_refused_at_once():
    with pytest.raises(InputError, match=r"civilians, cars: .*limit of 2,000,000"):
        hc.load("city", {"civilians": 2_000_000, "cars": 100})


@pytest.mark.parametrize(
    ("settings", "key"), [({"cows": 1000}, "cows"), ({"cows": 100, "table.huts": 30}, "table.huts")]
)
def test_a_crowded_savannah_blames_the_right_setting(settings, key):
    with pytest.raises(InputError, match=f"^{key}: "):
        hc.Game(hc.load("cattle-raid", settings))


def test_degrees_labelled_as_a_projection_are_recognised(tmp_path):
    shape = shapely.geometry.mapping(shapely.box(77, 31.7, 77.001, 31.701))
    feature = {"type": "Feature", "properties": {"kind": "outline"}, "geometry": shape}
    drawing = {"type": "FeatureCollection", "crs": "EPSG:3857", "features": [feature]}
    (tmp_path / "a.geojson").write_text(json.dumps(drawing))
    (tmp_path / "a.toml").write_text('rules = "mob-rules"\n[terrain]\nfile = "a.geojson"')
    with pytest.raises(InputError, match="look like degrees"):
        hc.load(tmp_path / "a.toml")


def test_control_characters_in_a_name_are_shown_as_text(tmp_path):
    nasty = '"A\\u001b[2JB\\nforged"'
    text = f'rules = "slave-mob"\ntitle = {nasty}\n[[red.fighters]]\nname = {nasty}\nflesh = 1'
    (tmp_path / "a.toml").write_text(text)
    (tmp_path / "b.toml").write_text(f'rules = "slave-mob"\n{nasty} = 1')
    for command, file in (("run", "a.toml"), ("rules", "a.toml"), ("check", "b.toml")):
        done = hueandcry(command, tmp_path / file)
        said = done.stdout + done.stderr
        assert r"A\x1b[2JB\nforged" in said
        assert "\x1b" not in said and "\nforged" not in said


def test_pedpy_counts_whoever_crosses_a_line_as_they_arrive(tmp_path):
    floor, goal = shapely.box(0, 0, 6, 2).wkt, shapely.box(5, 0, 6, 2).wkt
    crowd = f'[[crowd]]\nstarts = [[1, 1]]\nspeed = 1.0\ngoal = "{goal}"'
    (tmp_path / "a.toml").write_text(f'rules = "walk"\nwalkable = "{floor}"\n{crowd}')
    hueandcry("run", tmp_path / "a.toml", "--record", tmp_path / "a.hue")
    hueandcry("export", tmp_path / "a.hue", tmp_path / "a.txt")
    tracks = pedpy.load_trajectory(trajectory_file=tmp_path / "a.txt")
    line = pedpy.MeasurementLine([(5, 0), (5, 2)])
    assert len(pedpy.compute_n_t(traj_data=tracks, measurement_line=line)[1]) == 1


@pytest.mark.parametrize("table", ["events", "answers"])
def test_a_row_that_has_dropped_out_of_its_page_is_damage(tmp_path, table):
    path = tmp_path / "a.hue"
    hueandcry("run", "tag", "--set", "turns=2", "--record", path)
    db = sqlite3.connect(path)
    ((page,),) = db.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", [table])
    db.close()
    content = bytearray(path.read_bytes())
    content[(page - 1) * 4096 + 4] -= 1  # the page's count of rows
    path.write_bytes(content)
    done = hueandcry("export", path, tmp_path / "a.jsonl")
    assert done.returncode == 2 and "damaged" in done.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="the first folder stands in for a server")
def test_sqlite_takes_the_address_of_a_network_drive(tmp_path):
    uri = sqlite_uri(PureWindowsPath(f"/{tmp_path}/a b.hue"))
    sqlite3.connect(uri, uri=True).execute("CREATE TABLE t (a)").connection.close()
    assert (tmp_path / "a b.hue").exists()


def test_a_draft_is_made_in_a_folder_with_ordinary_rights(tmp_path):
    (tmp_path / "ordinary").mkdir()
    with atomic_write(tmp_path / "a.txt") as draft:
        draft.touch()
        assert draft.parent.stat().st_mode == (tmp_path / "ordinary").stat().st_mode


@pytest.mark.one_python
def test_without_the_compiler_a_table_plays_the_same_and_a_crowd_says_why_not():
    script = (
        "import hueandcry as hc\n"
        "print(hc.Game(hc.load('mob-rules', {'turns': 1})).run().digest)\n"
        "hc.Game(hc.load('bottleneck'))"
    )
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, env=environment
    )
    assert done.stdout.strip() == hc.Game(hc.load("mob-rules", {"turns": 1})).run().digest
    assert done.stderr.strip().endswith("unset NUMBA_DISABLE_JIT.")


def test_a_sweep_goes_on_while_a_spreadsheet_locks_its_table(tmp_path, monkeypatch):
    def locked(draft, target):
        if target.name == "runs.csv":
            raise PermissionError(errno.EACCES, "in use")
        os.replace(draft, target)

    monkeypatch.setattr(Path, "replace", locked)
    with pytest.warns(UserWarning, match="csv is locked"):
        hc.sweep(hc.load("tag"), 3, out=tmp_path, workers=0, progress=False)
    assert len((tmp_path / "games.jsonl").read_text().splitlines()) == 3
