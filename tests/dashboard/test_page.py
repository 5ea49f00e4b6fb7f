"""The served page, in a real browser."""

import json
from http.client import HTTPConnection
from urllib.parse import urlsplit

import psutil
import pytest
from dashboard.driving import Visitor, eventually, serving
from PIL import Image

import hueandcry as hc

MARKUP = "<img src=x onerror=alert(1)></script>{{ 6 * 7 }}"
ENDED = "p.ready && p.reels.every((reel) => reel.result)"


@pytest.fixture(scope="module")
def shared_tab(chromium, server):
    visitor = Visitor(chromium, server.url)
    yield visitor
    visitor.leave()


@pytest.fixture
def visitor(shared_tab):
    """The tab, paused on a game that has been played through for it."""
    shared_tab.read("p.playing = false")
    shown = shared_tab.read("p.reels[0].run")
    shared_tab.page.get_by_label("Seed", exact=True).fill(str(100 + shown))
    shared_tab.page.keyboard.press("Enter")
    shared_tab.until(f"p.reels[0].run > {shown} && {ENDED}")
    shared_tab.press("Pause")
    return shared_tab


def status(server, path, **headers):
    connection = HTTPConnection(urlsplit(server.url).netloc, timeout=120)
    connection.request("GET", path, headers=headers)
    code = connection.getresponse().status
    connection.close()
    return code


def test_only_the_page_is_served_and_only_to_itself(server):
    assert server.url.startswith("http://127.0.0.1:")
    assert status(server, "/") == status(server, "/static/assets/custom.css") == 200
    for path in ("/static/../settings.py", "/static/%2e%2e/settings.py", "/resourcez", "/page.py"):
        assert status(server, path) == 404
    assert status(server, "/_solara/cdn/not-shipped@1.0.0/index.js") == 404
    assert status(server, "/", Host="other.example") == 403

    socket = "/jupyter/api/kernels/one/channels?session_id=one"
    upgrade = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
    upgrade["Sec-WebSocket-Key"] = "MDEyMzQ1Njc4OWFiY2RlZg=="
    for origin in ("http://other.example", "http://127.0.0.1:1", "null"):
        assert status(server, socket, Origin=origin, **upgrade) == 403


@pytest.mark.browser
def test_it_opens_playing_and_moves_on_to_the_next_game(shared_tab):
    picture = "p.focus.element.querySelector('.hue-table').toDataURL()"
    first = shared_tab.read(picture)
    shared_tab.until(f"p.playing && p.time > 0.5 && {ENDED}")
    assert shared_tab.read(picture) != first
    shared_tab.read("p.seek(p.end)")
    shared_tab.until("p.outcome.next.textContent.startsWith('Next game in')")
    shared_tab.read("p.outcome.rest = 0.1")
    shared_tab.until("p.reels[0].seed === '1' && p.playing")


@pytest.mark.browser
def test_scrubbing_keys_layers_and_viewers(visitor):
    page, end = visitor.page, visitor.read("p.end")
    track = page.get_by_role("slider", name="Timeline")
    track.click(position={"x": track.bounding_box()["width"] / 2, "y": 25})
    middle = visitor.read("p.time")
    assert middle == pytest.approx(end / 2, rel=0.02)
    page.keyboard.press(",")
    assert middle - 4.1 < visitor.read("p.time") < middle
    page.keyboard.press("Home")
    page.keyboard.press("l")
    visitor.until("p.ready && p.focus.pose.frame.turn === 1 && p.time === p.reels[0].turns[1].time")
    page.keyboard.press("]")
    assert visitor.read("p.visited.moment")
    speed = visitor.read("p.speed")
    page.keyboard.press(">")
    assert visitor.read("p.speed") == 2 * speed

    picture = "p.focus.element.querySelector('.hue-table').toDataURL()"
    page.keyboard.press("4")
    visitor.until("p.ready && p.focus.pose.time === p.time")
    for layer in ("Suspicion", "Trails", "Sight", "Density", "Street graph"):
        before = visitor.read(picture)
        visitor.press(layer)
        visitor.until(f"{picture} !== {json.dumps(before)}")
    visitor.read("p.layers.clear()")

    assert "secretly" in visitor.text(".hue-events")
    visitor.press("Pursuer")
    visitor.until("p.viewer === 'pursuer' && p.ready && p.focus.view")
    assert "secretly" not in visitor.text(".hue-events")
    assert visitor.read("p.time") == pytest.approx(0.4 * end)
    visitor.press("Everyone")


@pytest.mark.browser
def test_the_inspector_says_why_and_an_event_leads_to_its_moment(visitor):
    visitor.read("p.seek(p.reels[0].turns[1].time)")
    visitor.until("p.ready && p.focus.pose.time === p.time")
    row = visitor.read("p.focus.pose.cast.side.indexOf(1)")
    visitor.click_figure(row)
    visitor.until("document.querySelector('.hue-inspector .hue-order')")
    told = visitor.text(".hue-inspector")
    assert "Pursuer 1" in told and "Pursuer’s policy" in told and "MR-" in told
    visitor.page.get_by_role("tab", name="Log").click()
    event = visitor.read("p.reels[0].events.find((event) => event.turn === 1)")
    visitor.page.get_by_role("log").get_by_text(event["text"]).first.click()
    assert visitor.read("p.time") == pytest.approx(event["time"], abs=0.2)


@pytest.mark.browser
def test_a_fork_plays_beside_the_original(visitor):
    page = visitor.page
    visitor.press("What if")
    page.get_by_label("From turn").fill("1")
    page.get_by_label("crowd_move").fill("-1")
    visitor.press("Fork")
    assert "crowd_move" in visitor.text(".hue-wrong:not(:empty)")
    page.get_by_label("crowd_move").fill("1.5")
    visitor.press("Fork")
    visitor.until(f"p.stages.length === 2 && {ENDED}")
    assert "From turn 1: crowd_move = 1.5" in visitor.text(".hue-focus .hue-branch")
    original, fork = visitor.read("p.reels.map((reel) => reel.turns.map((turn) => turn.time))")
    assert original[0] == fork[0] and original[1] != fork[1]
    page.get_by_role("button", name="Keep this").first.click()
    visitor.until("p.stages.length === 1")


@pytest.mark.browser
def test_a_person_plays_a_side_to_the_end(visitor):
    page, received = visitor.page, []
    visitor.choose("Take a seat", "Take over pursuer")
    visitor.until("p.reels[0].seat === 'pursuer'")
    assert page.get_by_role("button", name="Everyone").is_disabled()
    assert page.get_by_label("Seed", exact=True).input_value() == "secret"
    number, kinds = -1, set()
    while True:
        visitor.until(f"p.reels[0].result || p.reels[0].question?.number > {number}")
        visitor.read("p.seek(p.end)")
        if not (question := visitor.read("p.reels[0].question && { ...p.reels[0].question }")):
            break
        visitor.until("p.ready && p.focus.pose.time === p.time")
        received += visitor.read("p.reels[0].events.map((event) => event.text)")
        number, kind = question["number"], question["kind"]
        if kind in kinds:
            visitor.press(f"Every “{kind}”")
        elif question["batch"]:
            row = question["batch"]["rows"][0]
            visitor.click_figure(row)
            visitor.click_figure(row, right=1)
            visitor.press(f"Move 1 of {question['batch']['most']}")
        else:
            assert (
                kind != "scan" or len(question["options"]) < 2 or "%" in visitor.text(".hue-seat")
            )
            page.locator(".hue-option").last.click()
            if question["options"][-1]["movable"]:
                visitor.press("Use the suggested spot")
        kinds.add(kind)
    assert {"crowd", "scan"} <= kinds and not any("secretly" in text for text in received)
    assert "Won by" in visitor.text(".hue-outcome:not([hidden])")
    visitor.press("Everyone")
    visitor.until("p.reels[0].events.some((event) => event.text.includes('secretly'))")


@pytest.mark.browser
def test_two_tabs_share_no_run_and_leave_nothing_behind(chromium, server, visitor):
    def folders():
        return len(list(server.temporary.glob("hueandcry-*")))

    def visit():
        other = Visitor(chromium, server.url)
        assert other.read("p.reels[0].seed") == "0" != visitor.read("p.reels[0].seed")
        assert other.read("p.playing") and not visitor.read("p.playing")
        assert folders() == 2
        other.leave()
        eventually(lambda: folders() == 1)

    visit()
    process = psutil.Process(server.pid)
    threads = process.num_threads()
    visitor.read("Array.from({ length: 100 }, () => p.timeline.play.click())")
    assert not visitor.read("p.playing")
    visit()
    eventually(lambda: process.num_threads() <= threads)


@pytest.mark.browser
def test_files_are_opened_and_saved_and_their_words_stay_words(chromium, visitor, tmp_path):
    page, own = visitor.page, tmp_path / "Place d’Été.toml"
    own.write_text(
        f'rules = "walk"\ntitle = "{MARKUP}"\nseconds = 3\n'
        'walkable = "POLYGON ((0 0, 20 0, 20 9, 0 9, 0 0))"\n'
        '[[crowd]]\nstarts = [[1, 5]]\ngoal = "POLYGON ((19 0, 20 0, 20 9, 19 9, 19 0))"\n',
        "utf-8",
    )
    with page.expect_file_chooser() as chooser:
        visitor.press("Open")
    chooser.value.set_files(own)
    visitor.until(f"p.reels[0].name.startsWith('Place') && {ENDED}")
    with page.expect_download() as picture:
        visitor.choose("Save", ".png")
    assert len(Image.open(picture.value.path()).getcolors(10**6)) > 20
    with page.expect_download() as replay:
        visitor.choose("Save", ".html")
    replay.value.save_as(tmp_path / "replay.html")

    offline = Visitor(chromium, (tmp_path / "replay.html").as_uri())
    offline.until("p.focus.pose.place(0)[0] > 2")
    for tab in (visitor, offline):
        tab.page.get_by_role("tab", name="Rules").click()
        assert tab.text(".hue-rules h3") == MARKUP
        assert not tab.page.locator("img[src=x]").count()
    offline.leave()


@pytest.mark.browser
@pytest.mark.parametrize("name", ["slave-mob", "cattle-raid"])
def test_every_moment_of_the_other_rulebooks_is_drawn(shared_tab, name):
    shared_tab.page.locator(".hue-scenario").click()
    shared_tab.page.get_by_role("option", name=name, exact=True).click()
    shared_tab.until(f"p.reels[0].name === '{name}' && {ENDED}")
    shared_tab.read("p.setSpeed(64)")
    shared_tab.until("p.time === p.end && p.ready")
    assert shared_tab.page.locator(".hue-panels section").count() >= 3


def test_a_recording_is_served_and_a_wider_address_is_warned_of(tmp_path):
    game = hc.Game(hc.load("mob-rules", {"turns": 1}))
    with hc.Recorder(game, tmp_path / "run.hue"):
        game.run()
    with serving(tmp_path / "run.hue", "--host", "0.0.0.0", temporary=tmp_path / "t") as server:
        assert status(server, "/", Host="machine.example") == 200
    assert "warning: anyone who can reach" in server.errors
