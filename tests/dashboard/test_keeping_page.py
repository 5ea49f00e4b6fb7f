"""In a real browser, nothing is lost to a reload, a cut, a slip or an endless loop."""

import pytest
from dashboard.driving import ENDED, Visitor, eventually
from dashboard.pointing import ASKED

pytestmark = [pytest.mark.browser, pytest.mark.one_python]

QUESTION = "p.reels[0].question"
# The socket dies as an answer goes out, just before it or just after. It swallows whatever is
# sent until the page hears of that, as a dead line does; a closing socket would log an error.
CUT = """(sent) => {
  const send = WebSocket.prototype.send;
  WebSocket.prototype.send = function (data) {
    if (!String(data).includes('"ask":"answer"')) return send.call(this, data);
    WebSocket.prototype.send = send;
    if (sent) send.call(this, data);
    this.send = () => {};
    this.close();
  };
}"""


@pytest.fixture
def visitor(shared_tab, tmp_path):
    (short := tmp_path / "my study v1.2.TOML").write_text('rules = "mob-rules"\nturns = 3\n')
    shared_tab.press("Table")
    shared_tab.open(short)
    shared_tab.until(f"p.reels[0].name === 'my study v1.2' && {ENDED}")
    shared_tab.read("p.playing = false")
    return shared_tab


def reload(visitor):
    visitor.page.reload()
    visitor.until("true")


def test_a_seat_outlives_a_cut_a_slip_and_a_reload(visitor, chromium):
    page = visitor.page
    with visitor.another_run():
        visitor.choose("Take a seat", "Play pursuer")
    visitor.until(QUESTION)
    for number, sent in enumerate((False, True)):
        page.evaluate(CUT, sent)
        visitor.until(f"(p.time < p.end && p.seek(p.end), {ASKED})")
        page.keyboard.press("p")
        visitor.until(f"{QUESTION}?.number > {number}")
        assert visitor.read(f"{QUESTION}.number") == number + 1, "it is answered once"
    game = f"[p.reels[0].run, p.reels[0].seat, p.reels[0].times, {QUESTION}]"
    before = visitor.read(game)

    visitor.press("New game")
    visitor.shows(".hue-question", "that you are playing")
    visitor.press("Keep it")
    reload(visitor)
    visitor.until(QUESTION)
    assert visitor.read(game) == before

    with chromium.browser.new_context() as elsewhere:
        stranger = Visitor(elsewhere, page.url.partition("?")[0], page.url.partition("?")[2])
        assert stranger.read("[p.reels[0].name, p.reels[0].seat]") == ["mob-rules", None]
        stranger.shows(".hue-welcome", "this is a new one")


def test_a_fork_a_form_and_the_lab_outlive_a_reload(visitor):
    page = visitor.page
    visitor.press("What if")
    page.get_by_label("From turn", exact=True).fill("2")
    page.get_by_label("crowd_move").fill("8")
    page.get_by_label("turns", exact=True).fill("1")
    page.get_by_label("Find a setting").fill("nothing like it")
    page.keyboard.press("Escape")
    page.get_by_label("Find a setting").fill("crowd")
    visitor.press("Fork")
    visitor.shows(".hue-wrong", "turns: must be more than the 1")
    eventually(lambda: page.evaluate("document.activeElement.ariaLabel") == "turns")
    assert 0 < page.get_by_label("turns", exact=True).bounding_box()["y"] < 600
    page.keyboard.press("Backspace")
    page.keyboard.type("3")
    page.keyboard.press("Escape")
    visitor.press("What if")
    with visitor.another_run():
        visitor.press("Fork")

    visitor.press("Lab")
    page.get_by_label("Values").first.fill("31")
    page.get_by_label("Games for each").fill("1")
    visitor.press("Play the sweep")
    page.locator(".lab .working").wait_for()
    page.reload()
    visitor.shows(".lab section", "Wilson")
    assert page.get_by_label("Values").first.input_value() == "31"
    visitor.press("Table")
    visitor.until("p.reels[1].label === 'From turn 2: crowd_move = 8'")
    visitor.press("About this game")
    visitor.shows(".hue-command", "--set turns=3 ")


def test_an_endless_loop_is_shown_by_its_line_and_reload_ends_it(visitor, server):
    good = server.policy.read_text()
    try:
        server.policy.write_text(good.replace("options =", "while True: pass\n        options ="))
        visitor.press("Reload")
        visitor.shows(".hue-work", "mine.py, line 6, in decide has been running")
        visitor.press("Stop")
        visitor.shows(".hue-notice", "mine.py, line 6, in decide: stopped here")
        visitor.press("Reload")
        visitor.shows(".hue-work", "has been running")
    finally:
        server.policy.write_text(good)
    with visitor.another_run():
        visitor.press("Reload")
    visitor.until(ENDED)
    visitor.seek("p.end")
    visitor.until("p.touched && !p.element.textContent.includes('Next game in')")


def test_a_film_shows_its_progress_and_can_be_stopped(visitor, server):
    downloads = []
    visitor.page.on("download", lambda it: downloads.append(it))
    visitor.choose("Save", ".mp4")
    visitor.shows(".hue-work", "Making my study v1.2-0.mp4")
    eventually(lambda: visitor.page.locator(".hue-work progress").evaluate("(it) => it.value") > 0)
    visitor.press("Stop")
    visitor.page.locator(".hue-work").wait_for(state="detached")
    assert not downloads and not list(server.temporary.glob("*/run.hue"))


def test_the_lab_shows_its_progress_and_a_stopped_ranking_says_so(visitor):
    page = visitor.page
    visitor.press("Lab")
    page.get_by_label("Games for each").fill("500")
    visitor.press("Rank the readings")
    eventually(lambda: page.locator(".lab progress").evaluate("(it) => it.value") > 0)
    visitor.press("Stop")
    visitor.shows(".lab .warning", "unfinished")
