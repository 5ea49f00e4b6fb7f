"""Each export holds what the recording does, as far as its viewer may know."""

import csv
import json
from dataclasses import replace

import imageio_ffmpeg
import numpy as np
import pandas as pd
import pedpy
import pytest
import shapely
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from PIL import Image
from support import Frames

import hueandcry as hc
from hueandcry.model import EVERYONE, INCH, Mark, Scene, State
from hueandcry.viz import export
from hueandcry.viz.drawing import PALETTE
from hueandcry.viz.exports import draw_terrain, tables
from hueandcry.viz.exports.playhead import Playhead
from hueandcry.viz.viewer_filter import FilteredRecording

TAG = hc.load("tag")


class Hiding(TAG.rules):
    """Tag in which the chaser sees nothing of the runner, with awkward names and every mark."""

    title = r"$\oops{$ 牛"
    kinds = (replace(TAG.rules.kinds[0], label="$^^$"), replace(TAG.rules.kinds[0], name="=1+1"))
    states = (State("playing"), State('@cmd,"x"', tone="danger"))

    def __init__(self, game):
        super().__init__(game)
        game.figures.add("=1+1", (14, 14), '@cmd,"x"', 0.5)
        game.log("T-1", "$_$ A secret.", 0, seen_by=("runner",), odds=float("inf"))

    def visible(self, side):
        return np.array([side == "runner", True, True])

    def scene(self, viewer):
        shapes = (
            "ring",
            "disc",
            "ripple",
            "line",
            "arrow",
            "zone",
            "badge",
            "bar",
            "dice",
            "clash",
        )
        corner = ((13.0, 13.0), (15.0, 13.0), (15.0, 15.0))
        return Scene(marks=[Mark(s, 2, (15, 15), 1, "good", "6 $}$", 0.5, corner) for s in shapes])


def recorded(folder, scenario, seed=2):
    game = hc.Game(scenario, seed)
    frames = Frames(game)
    with hc.Recorder(game, folder / "run.hue"):
        game.run()
    return folder / "run.hue", game, frames


@pytest.fixture(scope="module")
def tag(tmp_path_factory):
    return recorded(tmp_path_factory.mktemp("tag"), TAG)


@pytest.fixture(scope="module")
def hiding(tmp_path_factory):
    scenario = replace(TAG.changed({"turns": 2}), rules=Hiding, title=Hiding.title)
    return recorded(tmp_path_factory.mktemp("hiding"), scenario)[0]


@pytest.fixture
def out(tmp_path):
    def out(recording, name, **options):
        export(recording, tmp_path / name, **options)
        return tmp_path / name

    return out


def pixels_of(colour, picture):
    rgb = np.asarray(picture.convert("RGB"), float)
    return np.argwhere(np.abs(rgb - np.array(to_rgb(colour)) * 255).max(axis=2) < 12)


def test_tracks_have_a_row_for_each_figure_in_each_frame(tag, out, monkeypatch):
    monkeypatch.setattr(tables, "_ROWS_AT_ONCE", 5)
    path, _, frames = tag
    rows = pd.read_csv(out(path, "tracks.CSV"))
    assert ",".join(rows.columns) == "frame,time,turn,id,kind,x,y,state"
    assert np.allclose(rows[["x", "y"]], np.vstack([frame.xy for frame in frames]), atol=1e-9)
    assert rows.time[::2].tolist() == [frame.time for frame in frames]
    assert rows.iloc[-1].tolist()[:5] == [
        len(frames) - 1,
        frames[-1].time,
        frames[-1].turn,
        1,
        "child",
    ]
    pd.testing.assert_frame_equal(pd.read_parquet(out(path, "tracks.parquet")), rows)


def test_names_stay_text_in_a_spreadsheet(hiding, out):
    with out(hiding, "tracks.csv").open(newline="") as file:
        row = list(csv.DictReader(file))[2]
    assert (row["kind"], row["state"]) == ("'=1+1", '\'@cmd,"x"')
    assert pd.read_parquet(out(hiding, "tracks.parquet")).kind[2] == "=1+1"


def test_events_are_strict_json_lines(tag, hiding, out):
    lines = [json.loads(line) for line in out(tag[0], "a.jsonl").read_text().splitlines()]
    assert list(lines[0]) == ["turn", "time", "rule", "actor", "target", "dice", "text", "data"]
    assert [(e["text"], tuple(e["dice"])) for e in lines] == [
        (e.text, e.dice) for e in tag[1].events
    ]
    assert '"data": {"odds": null}' in out(hiding, "b.jsonl").read_text()


def test_a_side_gets_only_what_it_knows(hiding, out):
    for viewer, knows in (("Chaser", False), ("runner", True), (EVERYONE, True)):
        made = {s: out(hiding, viewer + s, viewer=viewer) for s in (".csv", ".jsonl", ".txt")}
        assert (0 in set(pd.read_csv(made[".csv"]).id)) == knows
        assert ("secret" in made[".jsonl"].read_text()) == knows
        assert ("\n0\t" in made[".txt"].read_text()) == knows
        picture = Image.open(out(hiding, viewer + ".png", viewer=viewer, time=1.0, width=500))
        assert bool(len(pixels_of(PALETTE["sides"][0], picture))) == knows


def test_terrain_has_a_kind_on_each_feature(tag, out):
    document = json.loads(out(tag[0], "table.geojson").read_text())
    shapes = {
        f["properties"]["kind"]: shapely.geometry.shape(f["geometry"]) for f in document["features"]
    }
    assert {kind: shape.bounds for kind, shape in shapes.items()} == {
        "outline": (0, 0, 16, 16),
        "building": (7, 4, 9, 12),
    }


def test_pedpy_gets_a_tabletop_game_in_metres_along_the_paths_taken(tag, out):
    path, game, frames = tag
    loaded = pedpy.load_trajectory(trajectory_file=out(path, "tracks.txt"))
    assert loaded.frame_rate == 10
    chaser = loaded.data[loaded.data.id == 1]
    assert chaser.frame.tolist() == list(range(int(game.clock * 10) + 1))
    xy = chaser[["x", "y"]].to_numpy() / INCH
    assert np.allclose(xy[[0, -1]], [frames[0].xy[1], frames[-1].xy[1]], atol=1e-3)
    paths = shapely.MultiLineString([m.path for f in frames for m in f.moves if m.row == 1])
    assert shapely.dwithin(paths, shapely.points(xy), 1e-3).all()
    assert np.hypot(*np.diff(xy, axis=0).T).max() < 0.2


def test_pedpy_gets_a_crowd_frame_for_frame(tmp_path, out):
    path, _, frames = recorded(tmp_path, hc.load("bottleneck", {"seconds": 3}))
    loaded = pedpy.load_trajectory(trajectory_file=out(path, "tracks.txt"))
    assert loaded.frame_rate == 5
    columns = ["id", "frame", "x", "y"]
    assert np.allclose(loaded.data[columns], pd.read_csv(out(path, "tracks.csv"))[columns])
    with hc.Recording(path) as recording:
        halfway = Playhead(FilteredRecording(recording, EVERYONE)).at(0.1).xy
    assert np.allclose(halfway, (frames[0].xy + frames[1].xy) / 2)


def test_a_picture_shows_each_figure_where_it_stood(tag, out):
    path, _, frames = tag
    picture = Image.open(out(path, "a.png", turn=1, width=1006))
    assert picture.size == (1006, 720)
    table = picture.crop((18, 30, 678, 690))
    stood = [frame for frame in frames if frame.turn == 1][-1].xy
    for colour, (x, y) in zip(PALETTE["sides"], stood, strict=False):
        down, across = pixels_of(colour, table).mean(axis=0) * 16 / 660
        assert (across, 16 - down) == pytest.approx((x, y), abs=0.05)


def test_a_picture_of_the_night_is_blue(tmp_path, out):
    class Night(TAG.rules):
        def scene(self, viewer):
            return Scene(darkness=0.6 if self.game.turn < 2 else 0)

    path = recorded(tmp_path, replace(TAG.changed({"turns": 2}), rules=Night))[0]
    pictures = [Image.open(out(path, f"{turn}.png", turn=turn, width=503)) for turn in (1, 2)]
    night, day = (np.median(np.asarray(it)[30:330, 30:330], axis=(0, 1)) for it in pictures)
    assert night[2] > night[0] and day[2] < day[0] and night.sum() < 0.7 * day.sum()


def test_a_picture_shows_the_credit(tmp_path, out):
    credited = replace(hc.Game(TAG).terrain, credit="© OpenStreetMap contributors")
    path = recorded(tmp_path, replace(TAG, terrain=credited))[0]
    corner = Image.open(out(path, "a.png", width=1006)).crop((400, 695, 690, 720))
    assert np.asarray(corner.convert("L")).max() > 200
    assert "OpenStreetMap" in out(path, "a.geojson").read_text() and (
        "OpenStreetMap" in out(path, "a.txt").read_text("utf-8")
    )


def test_films_move_and_last_as_long_as_asked(tag, out):
    gif = Image.open(out(tag[0], "a.gif", seconds=2, speed=4, width=400))
    first = pixels_of(PALETTE["sides"][0], gif).mean(axis=0)
    gif.seek(gif.n_frames - 1)
    assert np.hypot(*pixels_of(PALETTE["sides"][0], gif).mean(axis=0) - first) > 3
    film = imageio_ffmpeg.read_frames(out(tag[0], "a.mp4", turn=1, seconds=1, speed=2, width=401))
    about = next(film)
    film.close()
    assert (about["size"][0], about["duration"]) == (400, pytest.approx(2, abs=0.1))


def test_the_replay_page_is_one_file(hiding, out):
    assert out(hiding, "replay.html", viewer="chaser").read_text("utf-8").startswith("<!doctype")


def test_terrain_is_drawn_on_any_axes():
    canvas = FigureCanvasAgg(figure := Figure((2, 2)))
    draw_terrain(axes := figure.add_axes((0, 0, 1, 1)), hc.Game(TAG).terrain)
    canvas.draw()
    assert axes.axis() == (0, 16, 0, 16)
    ground = np.array(to_rgb(PALETTE["terrain"]["town"]["ground"])) * 255
    picture = np.asarray(canvas.buffer_rgba())[..., :3]
    assert np.allclose(picture[100, 30], ground) and not np.allclose(picture[100, 100], ground)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.cvs", {}, r"Did you mean '\.csv'"),
        ("a", {}, "Choose from"),
        ("a.csv", {"viewer": "chasre"}, "'chaser'"),
        ("a.csv", {"turn": 1}, "--turn is for"),
        ("a.png", {"turn": 99}, "turns 0 to"),
        ("a.png", {"time": float("nan")}, "runs from 0 to"),
        ("a.png", {"time": 1, "turn": 1}, "not both"),
        ("a.gif", {"speed": 0}, "--speed must be"),
        ("a.png", {"width": 10**6}, "--width must be"),
        ("no/a.csv", {}, "no folder"),
    ],
)
def test_a_wrong_request_writes_nothing(tag, out, tmp_path, name, options, message):
    with pytest.raises(hc.InputError, match=message):
        out(tag[0], name, **options)
    assert not list(tmp_path.iterdir())


def test_an_existing_file_survives_a_refusal_and_a_failure(tag, out, tmp_path, monkeypatch):
    (tmp_path / "a.csv").write_text("mine")
    with pytest.raises(hc.InputError, match="--force"):
        out(tag[0], "a.csv")

    def fill_the_disk(*arguments):
        raise OSError(28, "full")

    monkeypatch.setattr(tables.pa.csv, "write_csv", fill_the_disk)
    with pytest.raises(hc.InputError, match=r"cannot write .*a\.csv: No space left"):
        out(tag[0], "a.csv", overwrite=True)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("a.csv", "mine")]


def test_a_recording_is_never_exported_over_itself_nor_when_empty(tmp_path):
    hc.Recorder(hc.Game(TAG), path := tmp_path / "run.txt").close()
    with pytest.raises(hc.InputError, match="the recording itself"):
        export(path, path, overwrite=True)
    with pytest.raises(hc.InputError, match="stopped during the set-up"):
        export(path, tmp_path / "a.csv")
