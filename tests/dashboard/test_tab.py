"""What a tab does and what it tells the browser, without a browser."""

import base64
import gzip
import math
import re
import tempfile

import numpy as np
import pytest
from dashboard.driving import PATIENCE, Asker, unpack

import hueandcry as hc
from hueandcry.model import Recording
from hueandcry.viz import notebook_view
from hueandcry.viz.exports import films
from hueandcry.viz.exports.sidebar import Sidebar
from hueandcry.viz.player import write_html
from hueandcry.viz.player.reel import Reel
from hueandcry.viz.player.wire import pack

SHORT = {"turns": 3}


def sentences(news):
    return [event["text"] for event in news["events"]]


def recorded(path, name, seed=0, settings=None, **players):
    game = hc.Game(hc.load(name, settings), seed, **players)
    with hc.Recorder(game, path):
        game.run()
    return game


def test_a_live_game_is_the_game_of_its_seed(open_tab):
    tab, asker = open_tab("mob-rules", 4)
    game = hc.Game(hc.load("mob-rules"), 4)
    result, news = game.run(), asker.news()
    assert tab.run.game.result == result
    assert sentences(news) == [event.text for event in game.events]
    last = asker.about("frames", indices=[len(news["times"]) - 1])["frames"][0]
    present = game.figures.present
    assert np.allclose(last["xy"].reshape(-1, 2)[present], game.figures.xy[present], atol=1e-4)


def test_a_large_game_is_played_only_a_little_ahead(open_tab):
    tab, asker = open_tab("plaza", settings={"people": 600, "seconds": 60})
    while asker.about("news", have={}, until=3)["busy"]:
        pass
    assert 3 <= tab.run.game.clock <= 5


@pytest.mark.parametrize("name", ["mob-rules", "slave-mob", "cattle-raid"])
def test_a_fork_with_no_change_matches_its_parent(open_tab, name):
    tab, asker = open_tab(name, 1)
    original = asker.news()
    tab.what_if(2, {}, {}, None)
    assert asker.open()["runs"][1]["label"] == "From turn 2: no change"
    assert asker.news(1) == original


def test_a_fork_differs_only_from_its_turn_on(open_tab):
    tab, asker = open_tab("mob-rules", 1)
    original = asker.news()["events"]
    tab.what_if(2, {"crowd_move": 2}, {"pursuer": "random"}, 9)
    asker.open()
    fork = asker.news(1)["events"]
    early = [event for event in original if event["turn"] < 2]
    assert fork[: len(early)] == early and fork != original
    with pytest.raises(hc.InputError, match="civilians: the table is already set"):
        tab.what_if(2, {"civilians": 50}, {}, None)
    last = tab.run.game.turn
    for turn in (0, last + 1):
        with pytest.raises(hc.InputError, match=f"turns 1 to {last}, not {turn}"):
            tab.what_if(turn, {}, {}, None)
    asker.about("keep", 1, at=0)
    assert len(tab.runs) == 1 and tab.description.at().scenario.settings.crowd_move == 2


@pytest.mark.one_python
@pytest.mark.parametrize("name", ["mob-rules", "slave-mob", "cattle-raid"])
@pytest.mark.parametrize("side", [0, 1])
def test_a_seated_person_is_sent_only_what_their_side_knows(open_tab, name, side):
    tab, asker = open_tab(name, 2)
    side = tab.description.scenario.rules.sides[side]
    tab.start(tab.description, side)
    opening, game = asker.open("everyone"), tab.run.game
    assert (opening["viewer"], opening["runs"][0]["seed"]) == (side, None)
    for refused in (lambda: tab.download(".hue"), tab.save_scenario, lambda: tab.take_over(side)):
        with pytest.raises(hc.InputError, match="once it is over"):
            refused()
    while question := (news := asker.news())["question"]:
        view = game.view(side)
        assert sentences(news) == [event.text for event in view.events]
        assert {reason["side"] for reason in news["reasons"]} <= {side}
        shown = asker.about("frames", indices=[len(news["times"]) - 1])
        (frame,), (scene,) = shown["frames"], shown["scenes"]
        assert np.allclose(frame["xy"], view.xy.ravel(), atol=1e-4, equal_nan=True)
        assert (frame["state"] == view.state).all()
        assert all(view.state[row] >= 0 for row, _ in frame["moves"])
        assert len(scene["marks"]) == len(game.rulebook.scene(side).marks)
        assert asker.about("answer", number=question["number"]) == {}
    assert not tab.seated and not news["trouble"]
    assert game.result == hc.Game(game.spec, 2).run()


def test_hidden_moves_take_no_time_for_a_seated_person(open_tab):
    """Far from the sentries, the Rustlers' moves must not show even as pauses."""
    clocks = set()
    for policy in ("stealth", "rush"):
        tab, asker = open_tab("cattle-raid", 2, policies={"rustlers": policy})
        tab.start(tab.description, "herdsmen")
        asker.open()
        while question := (news := asker.news())["question"]:
            asker.about("answer", number=question["number"])
        shown = asker.about("frames", indices=list(range(len(news["times"]))))["frames"]
        for seconds, frame in zip(np.diff(news["times"]).round(3), shown[1:], strict=True):
            if not frame["moves"]:
                clocks.add(seconds)
        assert len(news["times"]) < len(tab.run.recording)
    assert clocks <= {0.3, 1.0}


def test_a_person_answers_with_options_points_and_batches(open_tab):
    tab, asker = open_tab("mob-rules", settings=SHORT)
    tab.start(tab.description, "pursuer")
    asker.open()
    game = tab.run.game

    def skip_to(kind):
        while (question := asker.news()["question"])["kind"] != kind:
            asker.about("answer", number=question["number"])
        return question

    question = skip_to("deploy")
    option, number = question["options"][0], question["number"]
    spot = option["point"]
    assert asker.about("answer", number=number, option=3, point=spot) == {}
    assert tab.run.recording.answers(0)[-1].answer.point == pytest.approx(spot)
    assert math.dist(game.figures[option["actor"]].xy, spot) < 2, "the nearest place with room"
    assert "already been made" in asker.about("answer", number=number, option=0)["error"]

    question = skip_to("crowd")
    row = int(question["batch"]["rows"][0])
    twice = asker.about("answer", number=question["number"], moves=[[row, [18, 18]]] * 2)
    assert twice["error"] == "MR-5: a figure may be moved only once"
    assert asker.about("answer", number=question["number"], moves=[[row, [18, 18]]]) == {}
    (played,) = (it.answer for it in tab.run.recording.answers(1) if it.kind == "crowd")
    assert (played.moves.rows.tolist(), played.moves.goals.tolist()) == ([row], [[18, 18]])
    assert "steers 1 of the crowd" in " ".join(sentences(asker.news()))

    asker.about("answer", number=skip_to("scan")["number"], leave="kind")
    question = asker.news()["question"]
    assert question["kind"] != "scan"
    asker.about("answer", number=question["number"], leave="turn")
    assert asker.news()["question"] and game.turn == 2
    asker.about("answer", leave="game")
    assert asker.news()["result"] and not tab.seated
    assert hc.replay(tab.run.recording).result == game.result


def test_own_code_forks_reloads_and_is_blamed_by_line(open_tab, own_policy):
    tab, asker = open_tab("mob-rules", settings=SHORT, policies={"hider": f"{own_policy}:Mine"})
    original = asker.news()
    assert asker.opening["runs"][0]["policies"]["hider"] == "mine.py:Mine"
    assert tab.own_files == ["mine.py"]
    tab.what_if(2, {}, {}, None)
    asker.open()
    assert asker.news(1) == original

    good = own_policy.read_text()
    own_policy.write_text(good.replace("view.options(decision)", "view.options(decision) / 0"))
    asker.about("keep", 1, at=0)
    with tab.reporting():
        tab.reload()
    assert "mine.py, line 6, in decide: TypeError" in asker.told[-1]["text"]
    own_policy.write_text(good.replace("hc.Policy):", "hc.Policy)"))
    with tab.reporting():
        tab.reload()
    assert "mine.py, line 4" in asker.told[-1]["text"]
    own_policy.write_text(good)
    tab.reload()
    asker.open()
    assert asker.news() == original


def test_no_path_or_code_is_taken_from_the_browser(open_tab, tmp_path):
    code, ran, scenario = tmp_path / "code.py", tmp_path / "ran", tmp_path / "own.toml"
    code.write_text(f"import hueandcry as hc\nopen({str(ran)!r}, 'w')\nclass P(hc.Policy): ...")
    scenario.write_text('rules = "mob-rules"')
    tab, asker = open_tab("mob-rules", settings=SHORT)
    asker.news()
    for attempt in (
        lambda: tab.choose(str(scenario)),
        lambda: tab.restart({}, {"hider": f"{code}:P"}, 0),
        lambda: tab.what_if(1, {}, {"hider": f"{code}:P"}, None),
    ):
        with pytest.raises(hc.InputError, match="unknown"):
            attempt()
    drawn = f'rules = "mob-rules"\nterrain = "{tmp_path}/drawn.geojson"'
    assert "terrain" in asker.upload("own.toml", drawn.encode())["error"]
    assert "not a Hue and Cry" in asker.upload(f"{tmp_path}/../ran", b"words " * 200)["error"]
    assert not ran.exists()


def test_an_opened_recording_never_runs_the_code_that_it_names(open_tab, tmp_path):
    code, ran = tmp_path / "code.py", tmp_path / "ran"
    code.write_text("from hueandcry.model import RandomPolicy as P")
    game = recorded(tmp_path / "run.hue", "mob-rules", 0, SHORT, policies={"hider": f"{code}:P"})
    code.write_text(f"open({str(ran)!r}, 'w')")
    tab, asker = open_tab("mob-rules", settings=SHORT)
    assert asker.upload("run.hue", (tmp_path / "run.hue").read_bytes()) == {}
    asker.open()
    assert sentences(asker.news()) == [event.text for event in game.events]
    tab.what_if(2, {}, {}, None)
    tab.start_next()
    tab.settle(True)
    assert "The server was not started with code.py:P" in asker.open()["notice"]
    assert not ran.exists()


def test_what_is_saved_opens_as_the_same_game(open_tab):
    tab, asker = open_tab("dead-drop", settings={"civilians": 33, "turns": 2})
    original = asker.news()
    tab.save_scenario()
    tab.download(".hue")
    for expected in ("dead-drop.toml", "dead-drop-0.hue"):
        name, body = asker.downloads.get(timeout=PATIENCE)
        assert name == expected and asker.upload(name, body) == {}
        asker.open()
        assert asker.news() == original
    tab.download(".csv")
    assert asker.downloads.get(timeout=PATIENCE)[1].startswith(b"frame,time,turn,id,kind,x,y,state")


def test_a_bad_set_up_leaves_the_game_on_show(open_tab):
    tab, _ = open_tab("mob-rules", settings=SHORT)
    run = tab.run
    for settings in ({"civilians": 100_000}, {"civilians": 120, "pursuers": 200}):
        with pytest.raises(hc.InputError, match=r"civilians|pursuers"):
            tab.restart(settings, {}, 0)
    assert tab.run is run


def test_a_full_disk_stops_the_game_and_keeps_its_turns(open_tab):
    tab, asker = open_tab("mob-rules")
    tab.run.game.step()
    kept = len(tab.run.recording)
    tab.run._recorder.connection.execute("PRAGMA max_page_count = 1")
    news = asker.news()
    assert "the disk is full" in news["trouble"] and not news["going"]
    assert len(news["times"]) >= kept
    assert asker.about("frames", indices=[len(news["times"]) - 1])["frames"]


def test_an_unwritable_temporary_folder_is_explained(open_tab, monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "gone"))
    assert "cannot write the page's temporary files" in open_tab("tag")[1].opening["error"]


def test_a_notebook_shows_a_game_without_changing_it():
    game = hc.Game(hc.load("mob-rules", SHORT), 3)
    whole = Asker(notebook_view(game)).news()
    assert game.turn == 0 and whole["result"]
    game.step()
    stepped = Asker(notebook_view(game))
    assert (stepped.opening["at"], stepped.opening["play"]) == (game.clock, False)
    assert stepped.news() == whole and game.turn == 1

    game.change(dice_seed=8)
    game.step()
    changed = Asker(notebook_view(game)).news()
    game.run()
    assert sentences(changed) == [event.text for event in game.events]
    assert len(changed["turns"]) == game.turn + 1
    assert "application/vnd.jupyter.widget-view+json" in game._repr_mimebundle_()[0]


def test_a_side_s_replay_file_holds_none_of_the_other_s_secrets(tmp_path):
    game = recorded(tmp_path / "run.hue", "mob-rules", 0, SHORT)
    secret = next(event.text for event in game.events if event.seen_by == ("hider",))
    with Recording(tmp_path / "run.hue") as recording:
        for viewer, holds in (("everyone", True), ("Pursuer", False)):
            write_html(recording, tmp_path / "run.html", viewer)
            page = (tmp_path / "run.html").read_text("utf-8")
            parts = re.findall(r'type="text/plain" id="[\w-]+">([^<]*)', page)
            data = b"".join(gzip.decompress(base64.b64decode(part)) for part in parts)
            assert (secret.encode() in data) == (b"Secretly" in data) == holds


def test_a_side_s_downloads_say_whose_view_they_are_and_not_the_seed(open_tab, monkeypatch):
    subtitles = []
    monkeypatch.setattr(Sidebar, "title", lambda self, title, subtitle: subtitles.append(subtitle))
    # One picture of the film is enough.
    monkeypatch.setattr(films, "_ffmpeg", lambda frames, at, *words: one(frames, at / words[-1]))

    def one(frames, path):
        path.write_bytes(next(frames))

    tab, asker = open_tab("mob-rules", 4242, SHORT)
    asker.news()
    asker.open("pursuer")
    for suffix in (".mp4", ".jsonl"):
        tab.download(suffix)
        name, body = asker.downloads.get(timeout=PATIENCE)
        assert name == f"mob-rules-pursuer-view{suffix}"
    assert subtitles == ["mob-rules · pursuer’s view"] and b"secretly" not in body


def test_seeking_reads_no_other_frames(tmp_path, monkeypatch):
    recorded(tmp_path / "run.hue", "plaza", 0, {"people": 200, "seconds": 5})
    with Recording(tmp_path / "run.hue") as recording:
        read, frame = [], recording.frame
        monkeypatch.setattr(recording, "frame", lambda index: read.append(index) or frame(index))
        reel = Reel(recording, "everyone")
        reel.news({})
        reel.frames([20, 21])
    assert read == [20, 21]


def test_the_wire_keeps_arrays_and_turns_infinity_into_null():
    codes, places = np.array([1, -1, 3], np.int8), np.array([np.nan, 2.5], np.float32)
    sent = unpack(pack({"codes": codes, "places": places, "reach": np.inf, "text": "NaN é"}))
    assert (sent["reach"], sent["text"], sent["codes"].tolist()) == (None, "NaN é", [1, -1, 3])
    assert np.array_equal(sent["places"], places, equal_nan=True)
