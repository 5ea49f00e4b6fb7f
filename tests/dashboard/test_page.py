"""The served page, in a real browser."""

import json

import psutil
import pytest
from dashboard.driving import ENDED, PICTURE, Visitor, eventually
from PIL import Image
from support import hueandcry, shared

pytestmark = pytest.mark.browser
one_python = pytest.mark.one_python

MARKUP = "<img src=x onerror=alert(1)></script>{{ 6 * 7 }}"
SHORT = 'rules = "mob-rules"\nturns = 3\n'


@pytest.fixture
def visitor(shared_tab, tmp_path):
    """The tab, paused at the start of the same short game whatever the last test left on show."""
    tab, short = shared_tab, tmp_path / "short.toml"
    short.write_text(SHORT)
    tab.page.set_viewport_size({"width": 1280, "height": 720})
    tab.press("Table")
    tab.read("(p.viewer = 'everyone', p.layers.clear(), p.pages.turnTo('Log'), p.setSpeed(1))")
    tab.open(short)
    tab.read("(p.playing = false, p.touched = true)")
    tab.read("(p.camera.fit(), p.camera.fly(99), p.camera.fly(0))")
    tab.until(ENDED)
    tab.seek(0)
    yield tab
    faults, tab.faults[:] = list(tab.faults), []
    assert not faults


def test_it_opens_playing_and_moves_on_to_the_next_game(shared_tab):
    first = shared_tab.read(PICTURE)
    shared_tab.until(f"p.playing && {PICTURE} !== {json.dumps(first)} && {ENDED}")
    assert shared_tab.read("p.reels[0].seed") == "0"
    shared_tab.read("p.seek(p.end)")
    hurry = "(p.outcome.rest = Math.min(p.outcome.rest, 0.1))"
    shared_tab.until(f"({hurry}, p.reels[0].seed === '1' && p.playing)")


@one_python
def test_scrubbing_keys_layers_and_viewers(visitor):
    page, end = visitor.page, visitor.read("p.end")
    track = page.get_by_role("slider", name="Timeline")
    track.click(position={"x": track.bounding_box()["width"] / 2, "y": 25})
    middle = visitor.read("p.time")
    assert middle == pytest.approx(end / 2, rel=0.02)
    page.keyboard.press(",")
    assert visitor.read("p.time") == max(t for t in visitor.read("p.reels[0].times") if t < middle)
    page.keyboard.press("Home")
    page.keyboard.press("l")
    visitor.until("p.focus.pose.frame.turn === 1 && p.time === p.reels[0].turns[1].time")
    page.keyboard.press("Home")
    page.keyboard.press("]")
    assert visitor.read("p.selection.event === p.reels[0].events.find((event) => event.moment)")
    page.keyboard.press(">")
    assert visitor.read("p.speed") == 2

    page.keyboard.press("4")
    visitor.until("true")
    for layer in ("Suspicion", "Trails", "Sight", "Density", "Street graph"):
        before = visitor.read(PICTURE)
        visitor.press(layer)
        visitor.until(f"{PICTURE} !== {json.dumps(before)}")

    assert "secretly" in visitor.text(".hue-events")
    assert "in disguise" in visitor.text(".hue-legend")
    visitor.press("Pursuer")
    visitor.until("p.viewer === 'pursuer'")
    assert "secretly" not in visitor.text(".hue-events")
    assert "in disguise" not in visitor.text(".hue-legend")
    assert visitor.read("p.time") == pytest.approx(0.4 * end)


@one_python
def test_the_wheel_zooms_about_the_pointer_and_a_drag_pans(visitor):
    mouse, box = visitor.page.mouse, visitor.page.locator(".hue-table").bounding_box()
    scale, place = visitor.read("[p.camera.scale, p.camera.toTable(300, 200)]")
    mouse.move(box["x"] + 300, box["y"] + 200)
    mouse.wheel(0, -500)
    visitor.until(f"p.camera.scale > {2 * scale}")
    mouse.down()
    mouse.move(box["x"] + 340, box["y"] + 230)
    mouse.up()
    assert visitor.read(f"p.camera.toScreen(...{place})") == pytest.approx([340, 230], abs=2)
    visitor.press("The whole table")
    visitor.until(f"p.camera.scale === {scale}")


@one_python
def test_the_seed_settings_and_policies_are_controls(visitor):
    page = visitor.page
    with visitor.another_run():
        page.get_by_label("Seed", exact=True).fill("12")
        page.keyboard.press("Enter")
    figures = visitor.read("p.focus.pose.count")
    visitor.press("Set up")
    page.get_by_label("Pursuer", exact=True).select_option("random")
    page.get_by_label("Find a setting").fill("hiders included")
    page.get_by_label("civilians", exact=True).fill("32")
    assert page.locator(".hue-setting").count() == 1
    with visitor.another_run():
        visitor.press("Start")
    shown = visitor.read("[p.reels[0].seed, p.reels[0].policies, p.focus.pose.count]")
    assert shown == ["12", {"hider": "mine.py:Mine", "pursuer": "random"}, figures - 8]


@one_python
def test_a_fork_plays_beside_the_original(visitor):
    page = visitor.page
    visitor.press("What if")
    page.get_by_label("From turn", exact=True).fill("1")
    page.get_by_label("crowd_move").fill("-1")
    visitor.press("Fork")
    visitor.shows(".hue-wrong", "crowd_move")
    page.get_by_label("crowd_move").fill("1.5")
    visitor.press("Fork")
    visitor.until(f"p.stages.length === 2 && {ENDED}")
    assert "From turn 1: crowd_move = 1.5" in visitor.text(".hue-focus .hue-branch")
    original, fork = visitor.read("p.reels.map((reel) => reel.turns.map((turn) => turn.time))")
    assert original[0] == fork[0] and original[1] != fork[1]
    page.get_by_role("button", name="Keep this").last.click()
    visitor.until("p.stages.length === 1 && p.reels[0].label")


@one_python
def test_the_reload_button_reads_the_user_s_file_again(visitor, server):
    good = server.policy.read_text()
    try:
        server.policy.write_text(good.replace("hc.Policy):", "hc.Policy)"))
        visitor.press("Reload")
        visitor.shows(".hue-notice", "mine.py, line 4")
        server.policy.write_text(good.replace(".answer", '.answer._replace(reason="Edited.")'))
        with visitor.another_run():
            visitor.press("Reload")
    finally:
        server.policy.write_text(good)
    visitor.until("p.reels[0].reasons.some(({ reason }) => reason === 'Edited.')")


@one_python
def test_the_lab_sweeps_the_table_and_any_game_leads_back_to_it(visitor):
    page, figures = visitor.page, visitor.read("p.focus.pose.count")
    visitor.press("Lab")
    page.get_by_label("Values").first.fill("35, 30")
    page.get_by_label("Games for each").fill("2")
    visitor.press("Play the sweep")
    visitor.shows(".lab section", "Wilson")
    backdrop = "(element) => getComputedStyle(element).backgroundColor"
    panels = [page.locator(part).first for part in (".lab section", ".hue-bar")]
    assert len({panel.evaluate(backdrop) for panel in panels}) == 1
    with visitor.another_run():
        page.get_by_role("button", name="Replay").last.click()
    assert visitor.read("[p.reels[0].seed, p.focus.pose.count]") == ["1", figures - 10]


@one_python
def test_two_tabs_share_no_run_and_leave_no_thread_behind(chromium, server, visitor):
    process = psutil.Process(server.pid)
    visitor.read("Array.from({ length: 100 }, () => p.timeline.play.click())")
    threads = process.num_threads()
    other = Visitor(chromium, server.url)
    assert other.read("[p.reels[0].name, p.playing]") == ["mob-rules", True]
    assert visitor.read("[p.reels[0].name, p.playing]") == ["short", False]
    other.read("Array.from({ length: 100 }, () => p.timeline.play.click())")
    other.leave()
    eventually(lambda: process.num_threads() <= threads)


@one_python
def test_files_are_opened_and_saved_and_their_words_stay_words(chromium, visitor, tmp_path):
    page, own = visitor.page, tmp_path / "Place d’Été.toml"
    own.write_text(f'{SHORT}title = "{MARKUP}"\n', "utf-8")
    with page.expect_file_chooser() as chooser:
        visitor.press("Open")
    chooser.value.set_files(own)
    visitor.until(f"p.reels[0].name.startsWith('Place') && {ENDED}")
    events = visitor.read("p.reels[0].events")
    for suffix in (".png", ".html", ".hue"):
        with page.expect_download() as saved:
            visitor.choose("Save", suffix)
        saved.value.save_as(tmp_path / f"saved{suffix}")
    assert len(Image.open(tmp_path / "saved.png").getcolors(10**6)) > 20
    visitor.open(tmp_path / "saved.hue")

    offline = Visitor(chromium, (tmp_path / "saved.html").as_uri())
    offline.until(f"{PICTURE} !== {json.dumps(offline.read(PICTURE))}")
    for tab in (visitor, offline):
        assert tab.read("p.reels[0].events") == events
        tab.page.get_by_role("tab", name="Rules").click()
        assert tab.text(".hue-rules h3") == MARKUP
        assert not tab.page.locator("img[src=x]").count()
    offline.leave()

    (tmp_path / "saved.hue").write_text("words " * 200)
    page.locator("input[type=file]").set_input_files(tmp_path / "saved.hue")
    visitor.shows(".hue-notice", "not a Hue and Cry")


@one_python
def test_a_real_town_is_credited(visitor, tmp_path):
    town = shared("maps/neukolln.osm")
    assert hueandcry("new", "mob-rules", tmp_path / "town.toml", "--map", town).returncode == 0
    visitor.open(tmp_path / "town.toml")
    assert "OpenStreetMap" in visitor.text(".hue-credit")


@one_python
def test_a_crowd_is_drawn_moving_until_it_is_paused(visitor):
    visitor.pick("plaza")
    visitor.until(f"p.time > 0.5 && {PICTURE} !== {json.dumps(visitor.read(PICTURE))}")
    visitor.press("Pause")
    paused = visitor.read("p.time")
    visitor.press("Density")
    visitor.shows(".hue-key", "people a m²")
    visitor.until("p.end >= p.time + 5")
    assert visitor.read("[p.time, p.focus.view.crowd.length]") == [paused, 1000]


@one_python
@pytest.mark.parametrize("name", ["mob-rules", "slave-mob", "cattle-raid"])
def test_each_rulebook_is_drawn_throughout(visitor, name):
    page = visitor.page
    visitor.pick(name)
    visitor.until(ENDED)
    visitor.read("(p.touched = true, p.setSpeed(64))")
    visitor.until("p.time === p.end")
    assert page.locator(".hue-panels section").count() >= 2

    kinds, fielded = visitor.read("[p.reels[0].legend.kinds, [...p.reels[0].seen.figures]]")
    shapes = [set(), set(), set()]
    for kind, side in ((kinds[code >> 8], (code & 255) - 1) for code in fielded):
        shapes[side].add((side == 1 and kind["rival_shape"]) or kind["shape"])
    assert shapes[1] and shapes[0] & shapes[1] <= {"cow"}


@one_python
@pytest.mark.parametrize("name", ["drive", "night-raid", "forum"])
def test_each_live_scenario_is_followed_and_explained_in_every_view(visitor, name, tmp_path):
    (short := tmp_path / "live.toml").write_text(f'rules = "{name}"\nseconds = 3\n')
    visitor.open(short)
    visitor.until(f"p.directed && {ENDED}")
    visitor.read("p.playing = false")
    visitor.seek(2)
    pictures = set()
    for viewer in visitor.read("p.show.viewers"):
        visitor.press(viewer.capitalize())
        visitor.until(f"p.viewer === '{viewer}' && p.focus.view")
        pictures.add(visitor.read(PICTURE))
        visitor.page.locator("button.hue-line").first.click()
        visitor.shows(".hue-inspector", "Stamina")
        visitor.page.keyboard.press("Escape")
    assert len(pictures) >= len(visitor.read("p.reels[0].sides"))
    visitor.until(ENDED)
    visitor.seek("p.end")
    visitor.shows(".hue-outcome", "after 0:03")
