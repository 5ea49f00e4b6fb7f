"""Parameters, variables, disguises, layers and steering, on the page and in the exports."""

import csv

import numpy as np
import pandas as pd
import pytest
from dashboard.driving import PATIENCE, PICTURE, Visitor
from dashboard.yard import GUARD, THIEF, UNSEEN, Yard
from matplotlib.colors import to_rgb
from PIL import Image
from support import ROOT

import hueandcry as hc
from hueandcry.scenarios import registry
from hueandcry.viz import export
from hueandcry.viz.drawing import PALETTE
from hueandcry.viz.viewer_filter import FilteredRecording

ALERTNESS = "agent.civilian.alertness"
YES = PALETTE["variables"]["flag"][1]


@pytest.fixture(scope="module", autouse=True)
def registered():
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(registry._registered, Yard.name, Yard)
        yield


@pytest.fixture(scope="module")
def yard(tmp_path_factory):
    game, path = hc.Game(hc.load("yard")), tmp_path_factory.mktemp("yard") / "run.hue"
    with hc.Recorder(game, path):
        game.run()
    return path


@pytest.fixture
def picture(yard, tmp_path):
    """Gives a function from a point of the yard to its colour in an exported picture."""

    def picture(**options):
        export(yard, tmp_path / "a.png", overwrite=True, width=1006, **options)
        rgb = np.asarray(Image.open(tmp_path / "a.png"), float) / 255
        return lambda x, y: rgb[round(690 - 16.5 * y), round(18 + 16.5 * x)]

    return picture


def differ(one, other):
    return np.abs(np.subtract(one, other)).max() > 0.05


def test_variables_are_further_columns_of_the_tracks(yard, tmp_path):
    for name in ("a.csv", "a.parquet"):
        export(yard, tmp_path / name)
    tracks = pd.read_parquet(tmp_path / "a.parquet")
    assert list(tracks.columns[8:]) == ["told", "mood", "purse", "breath"]
    last = tracks[tracks.frame == tracks.frame.max()].set_index("id")
    assert last.index.tolist() == [1, 2, 3, 4, 5, 6, 7, 8], "one has left and one has come"
    assert last.loc[1, "told":"purse"].tolist() == [True, '=1+1,"x"', 1.5]
    assert last.loc[THIEF, "told":"breath"].isna().tolist() == [True, True, True, False]
    with (tmp_path / "a.csv").open(newline="") as file:
        rows = list(csv.reader(file))
    assert len(rows) == len(tracks) + 1
    assert rows[-8][8:] == ["true", '\'=1+1,"x"', "1.5", ""]


def test_a_side_knows_its_own_variables_and_the_open_ones_of_bystanders(yard):
    with hc.Recording(yard) as recording:
        frame = FilteredRecording(recording, "guard").frame(len(recording) - 1)
    known = {name: np.flatnonzero(~np.isnan(it)).tolist() for name, it in frame.variables.items()}
    bystanders = [1, 2, 3, 4, 8]
    assert known == {"told": bystanders, "mood": bystanders, "purse": [], "breath": [GUARD]}
    words = [frame.choices["mood"][int(code)] for code in frame.variables["mood"][1:3]]
    assert words == ['=1+1,"x"', "calm"] and "lurking" not in frame.choices["mood"]
    assert np.isnan(frame.xy[UNSEEN]).all()


def test_nothing_singles_out_a_figure_who_is_taken_for_another(yard):
    with hc.Recording(yard) as recording:
        seen = FilteredRecording(recording, "guard")
        early, late = (seen.frame(seen.index_at(time)) for time in (0.8, 3))
    for column in (early.kind, early.state, early.side, early.radius, *early.variables.values()):
        assert np.array_equal(column[THIEF], column[2], equal_nan=True)
    assert not early.scenes["guard"].guises
    assert (late.kind[THIEF], late.side[THIEF], late.radius[THIEF]) == (1, 0, 0.4)


def test_a_picture_is_coloured_by_a_variable(picture, yard, tmp_path):
    plain, coloured = picture(), picture(colour_by="Told")
    assert differ(plain(8.75, 36), to_rgb(YES)) and differ(coloured(13.75, 36), to_rgb(YES))
    assert not differ(coloured(8.75, 36), to_rgb(YES))
    by_purse = picture(colour_by="purse")
    assert differ(by_purse(8.75, 36), by_purse(28.75, 36))
    assert not differ(picture(colour_by="purse", viewer="guard")(8.75, 36), plain(8.75, 36))
    for options, message in (({"colour_by": "tolld"}, "'told'"), ({"hide": ["site"]}, "'sight'")):
        with pytest.raises(hc.InputError, match=message):
            export(yard, tmp_path / "b.png", **options)


def test_heat_cones_and_trails_keep_to_open_ground_and_can_be_hidden(picture):
    shown, bare = picture(), picture(hide=["belief", "Sight", "trails"])
    assert differ(shown(23, 12), bare(23, 12)) and not differ(shown(21, 12), bare(21, 12))
    assert not differ(shown(23, 28), bare(23, 28))
    assert differ(shown(15, 20), bare(15, 20)) and not differ(shown(25, 20), bare(25, 20))
    assert differ(shown(30, 28), bare(30, 28)) and differ(shown(30, 22), bare(30, 22))
    guard = picture(viewer="guard")
    assert differ(guard(30, 22), bare(30, 22)), "where he was recognised"
    assert not differ(guard(30, 28), bare(30, 28)), "where he was not"


def test_a_steered_game_runs_on_and_replays_and_forks(open_tab):
    tab, asker = open_tab("yard")
    tab.sit("thief")
    asker.open()
    game = tab.run.game

    def play_until(seconds):
        while (news := asker.about("news", have={}, until=seconds))["busy"]:
            pass
        return news

    news = play_until(0)
    assert (news["steering"], news["question"], game.clock) == ([THIEF], None, 0.4)
    assert "cannot be steered" in asker.about("steer", row=GUARD, goal=[1, 1])["error"]
    assert asker.about("steer", row=THIEF, goal=[33, 30]) == {}
    play_until(2.5)
    assert game.figures[THIEF].xy == pytest.approx((33, 30), abs=0.3), "he keeps his goal"
    asker.about("steer", row=THIEF, goal=None)
    assert play_until(9)["result"] and game.figures[THIEF].xy[1] < 28.5, "his own rule again"
    assert hc.replay(tab.run.recording).digest == game.digest
    tab.what_if(8, {}, {}, None)
    asker.open()
    assert asker.news(1)["result"] and list(tab.runs.values())[1].game.digest == game.digest


def test_a_parameter_survives_save_open_fork_and_reload(open_tab, tmp_path):
    own = tmp_path / "witness.py"
    own.write_text((ROOT / "examples" / "witness.py").read_text())
    agents = {"civilian": f"{own}:Witness"}
    tab, asker = open_tab("mob-rules", settings={"turns": 3}, agents=agents)

    def playing():
        tab.settle(True)
        return tab.description.at().parameters().get(ALERTNESS)

    with pytest.raises(hc.InputError, match="The nearest is 1"):
        tab.restart({ALERTNESS: 2}, {}, 0)
    tab.restart({ALERTNESS: 0.9}, {}, 0)
    for _ in range(2):
        asker.open()
        asker.news()
        tab.what_if(2, {ALERTNESS: 0.6} if playing() == 0.9 else {}, {}, None)
        asker.open()
        asker.news(1)
        asker.about("keep", 1, at=0)
        assert playing() == 0.6
    tab.save_scenario()
    tab.download(".hue")
    saved = [asker.downloads.get(timeout=PATIENCE) for _ in range(2)]
    for name, body in saved:
        tab.restart({ALERTNESS: 0.1}, {}, 0)
        assert playing() == 0.1
        assert asker.upload(name, body) == {} and playing() == 0.6
    tab.reload()
    assert playing() == 0.6
    own.write_text(own.read_text().replace("alertness", "keenness"))
    tab.reload()
    assert playing() is None and ALERTNESS in asker.open()["notice"]


@pytest.mark.browser
@pytest.mark.one_python
def test_the_replay_page_colours_inspects_and_switches_layers(yard, chromium, tmp_path):
    export(yard, tmp_path / "a.html", colour_by="mood")
    visitor = Visitor(chromium, (tmp_path / "a.html").as_uri())
    visitor.read("p.playing = false")
    visitor.press("Follow")
    visitor.seek(3)
    assert '=1+1,"x"' in visitor.text(".hue-colours")
    changes = [lambda: visitor.page.get_by_label("Colour by").select_option("purse")]
    changes += [lambda it=it: visitor.press(it) for it in ("Belief", "Sight", "Plans", "Trails")]
    for change in changes:
        before = visitor.read(PICTURE)
        change()
        visitor.until(f"{PICTURE} !== '{before}'")
    assert visitor.read("[p.focus.pose.place(0), p.focus.pose.place(8)]") == [None, [36, 4]]
    visitor.read("p.select(3)")
    visitor.shows(".hue-inspector", "Purse")
    visitor.press("Guard")
    visitor.until("p.viewer === 'guard'")
    assert "Told" in (told := visitor.text(".hue-inspector")) and "Purse" not in told
    visitor.leave()
