"""The page as a stranger meets it: why things happened, what is secret, and what can be reached."""

import re
import shutil
import subprocess

import pytest
from dashboard.driving import eventually
from support import ROOT

import hueandcry as hc
from hueandcry.scenarios import scenario_titles

pytestmark = [pytest.mark.browser, pytest.mark.one_python]

LAPTOP, SMALL, PHONE = (1280, 800), (1024, 640), (390, 700)
EVENTS = "p.reels[0].events"
# The controls that are on show, but cut off or covered even when their list is scrolled to them.
UNREACHABLE = """[...document.querySelectorAll(':is(.hue-bar, .hue-player) :is(button, input)')]
  .filter((it) => it.checkVisibility() && !it.disabled && !it.matches('.hue-moment'))
  .filter((it) => {
    it.closest('.hue-scroll, .hue-layers') && it.scrollIntoView({ block: 'nearest' });
    const { x, y, width, height } = it.getBoundingClientRect();
    return !it.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  }).map((it) => it.outerHTML)"""


def record(folder, name, settings, wanted=lambda game: True):
    """The first game that is `wanted`."""
    scenario = hc.load(name, settings)
    for seed in range(40):
        game = hc.Game(scenario, seed)
        with hc.Recorder(game, path := folder / f"{name}-{seed}.hue"):
            game.run()
        if wanted(game):
            return path
    raise AssertionError(f"no game of {name} will do")


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    def scanned_and_stopped(game):
        found = {row for event in game.events for row in event.data.get("found", ())}
        return any(game.figures[row].state in ("captured", "down") for row in found)

    def turns_end_in_turning_points(game):
        return any(it.moment and it.time == 4 * it.turn < game.clock for it in game.events)

    folder = tmp_path_factory.mktemp("games")
    town = {"civilians": 300, "town_size": 200, "cordon": 40, "cars": 0, "turns": 6}
    return {
        "hunt": record(folder, "mob-rules", {}, scanned_and_stopped),
        "town": record(folder, "city", town, turns_end_in_turning_points),
        "brawl": record(folder, "slave-mob", {}),
        "plaza": record(folder, "plaza", {"people": 80, "seconds": 90}),
    }


@pytest.fixture
def watch(shared_tab, games):
    """Shows one of the `games`, paused at its start."""

    def watching(name, size=LAPTOP):
        tab = shared_tab
        resize(tab, size)
        tab.read("(p.viewer = 'everyone', p.touched = true)")
        tab.open(games[name])
        tab.until("p.reels[0].result")
        tab.read("(p.playing = false, p.layout.size === 'wide' && p.pages.turnTo('Log'))")
        tab.seek(0)
        return tab

    yield watching
    assert not shared_tab.faults


def resize(visitor, size):
    visitor.page.set_viewport_size({"width": size[0], "height": size[1]})
    visitor.until(f"p.camera.width === p.focus.element.clientWidth && innerWidth === {size[0]}")


def turn_to(visitor, tab):
    visitor.page.get_by_role("tab", name=tab).click()


def exposed(visitor):
    """The number of an event in which a scan unmasks a hider who ends off the table, and his id."""
    visitor.seek("p.end")
    sought = "e.rule === 'MR-B4' && e.moment && p.focus.view.fallen.has(e.actor)"
    number = visitor.read(f"{EVENTS}.findIndex((e) => {sought})")
    return number, visitor.read(f"{EVENTS}[{number}].actor")


# Why


def test_lines_diamonds_figures_and_the_inspector_select_each_other(watch):
    visitor = watch("hunt")
    page, (number, hider) = visitor.page, exposed(visitor)
    scan = visitor.read(f"{EVENTS}.slice(0, {number}).findLast((e) => e.rule === 'MR-11')")
    text = visitor.read(f"{EVENTS}[{number}].text")
    page.get_by_role("log").get_by_text(text).click()
    visitor.until(f"p.selected === {hider} && p.focus.pose.cast.side[{hider}] === 0")
    visitor.shows(".hue-events [aria-current]", text)
    visitor.shows(".hue-events .hue-related", scan["text"])
    assert text in page.locator(".hue-moment[aria-current]").get_attribute("aria-label")

    visitor.seek("p.time")
    turn_to(visitor, "Inspector")
    rule = visitor.read("p.reels[0].legend.rules.find(({ id }) => id === 'MR-B4').statement")
    visitor.shows(".hue-inspector .hue-statement", rule)
    line = page.locator(".hue-inspector .hue-event").filter(has_text=scan["text"]).first
    assert line.get_by_role("img").get_attribute("aria-label") == str(scan["dice"][0])
    line.click()
    visitor.until(f"p.selection.event?.rule === 'MR-11' && p.selected === {scan['actor']}")
    visitor.shows(".hue-inspector", "Pursuer’s policy")

    visitor.seek("p.end")
    page.locator(".hue-outcome").wait_for()
    for _ in range(2):
        page.keyboard.press("Escape")
    visitor.shows(".hue-inspector", "Off the table")
    x, y = visitor.read(f"p.camera.toScreen(...p.focus.view.fallen.get({hider}))")
    label = f"p.focus.view.labels.placed.find(({{ mark }}) => String(mark.at) === '{x},{y}').box"
    left, top, right, bottom = visitor.read(label)
    page.locator(".hue-table").click(position={"x": (left + right) / 2, "y": (top + bottom) / 2})
    visitor.shows(".hue-inspector h3", f"Hider {hider}")


def test_a_diamond_counts_its_events_and_each_stays_in_its_own_turn(watch):
    visitor = watch("town")
    moments, met = visitor.read(f"{EVENTS}.filter((e) => e.moment)"), []
    for diamond in visitor.page.locator(".hue-moment").all():
        many = re.match(r"(\d+) turning points", diamond.get_attribute("aria-label"))
        for _ in range(int(many[1]) if many else 1):
            diamond.click()
            visitor.until("true")
            met.append(event := visitor.read("p.selection.event"))
            assert visitor.read("p.focus.pose.frame.turn") == event["turn"]
            assert event["text"] in diamond.get_attribute("aria-label")
            assert event["text"] in visitor.page.locator(".hue-caption").text_content()
    assert met == moments and len(met) > visitor.page.locator(".hue-moment").count()

    visitor.read("p.select(p.focus.pose.cast.side.indexOf(1))")
    visitor.shows(".hue-inspector h4", "Why")
    turns = [int(it) for it in re.findall(r"TURN (\d+)", visitor.text(".hue-inspector"))]
    assert len(turns) > 1 and turns == sorted(set(turns), reverse=True)


def test_the_end_card_adds_the_score_up_and_a_panel_s_line_selects(watch):
    visitor = watch("brawl")
    visitor.seek("p.end")
    visitor.shows(".hue-outcome", "The game is over")
    parts = re.findall(r"for \w+, \w+\s+([\d.]+)", visitor.text(".hue-reasons section"))
    assert sum(map(float, parts)) == sum(visitor.read("p.reels[0].result.scores").values()) > 0
    visitor.page.locator(".hue-led button").first.click()
    visitor.until("p.selection.event?.moment && p.outcome.element.hidden")
    visitor.page.locator("button.hue-line").filter(has_text=re.compile("^Felix")).click()
    visitor.shows(".hue-inspector h3", "Felix")


def test_each_crowd_has_a_colour_and_each_measure_its_unit(watch):
    visitor = watch("plaza")
    assert visitor.read("new Set(p.focus.view.crowd.map(p.focus.view.colouring.codeOf)).size") == 8
    visitor.seek("p.end")
    visitor.page.get_by_text("Measures").click()
    assert re.search(r"Flow\s+[\d.]+ people/s", visitor.text(".hue-outcome"))


def test_the_gallery_leads_with_the_chase_and_pictures_every_scenario(watch):
    visitor = watch("hunt", SMALL)
    visitor.page.locator(".hue-scenario").press("Enter")
    visitor.until("document.activeElement.dataset.name === 'chase'")
    cards = "[...document.querySelectorAll('.hue-choice')]"
    visitor.until(f"{cards}.every((it) => it.firstChild.complete)")
    wide = f"{cards}.filter((it) => it.firstChild.naturalWidth >= 480)"
    shown = visitor.read(f"{wide}.map((it) => [it.dataset.name, it.lastChild.textContent])")
    assert shown[0][0] == "chase" and len(shown) == 13
    in_sight = f"{cards}.filter((it) => it.getBoundingClientRect().bottom < innerHeight).length"
    assert visitor.read(in_sight) >= 5
    assert dict(shown).items() <= scenario_titles().items()
    assert not any(re.search(r"\d|\b(two|three|eight|thirty)\b", it.lower()) for _, it in shown)
    visitor.page.keyboard.press("Escape")
    visitor.until("document.activeElement.matches('.hue-scenario')")


# Secrets


def test_a_side_is_shown_nothing_ahead_of_the_playhead(watch):
    visitor = watch("hunt")
    page, (number, hider) = visitor.page, exposed(visitor)
    text, before = visitor.read(f"[{EVENTS}[{number}].text, {EVENTS}[{number}].time - 0.5]")
    visitor.press("Pursuer")
    visitor.until("p.viewer === 'pursuer' && p.reels[0].result")
    visitor.shows(".hue-events", text)
    visitor.seek(before)
    eventually(lambda: text not in page.locator(".hue-player").evaluate("(it) => it.innerHTML"))
    assert f"Hider {hider}" not in page.locator(".hue-player").evaluate("(it) => it.innerHTML")
    visitor.seek("p.reels[0].turns[1].time - 1")
    assert page.locator(".hue-turn").count() == 1 < visitor.read("p.reels[0].result.turns")

    visitor.read("(p.reels[0].between = (from, to) => (to > p.time && (p.lookedAhead = true), []))")
    for row in (hider, "p.focus.pose.cast.side.indexOf(1)"):
        visitor.read(f"(p.select({row}), p.focus.draw())")
    assert not visitor.read("p.lookedAhead"), "a route is drawn from the frames to come"
    with page.expect_download() as saved:
        visitor.press("Save this picture")
    assert re.fullmatch(r"mob-rules-pursuer-view-turn-\d+\.png", saved.value.suggested_filename)


def test_a_side_learns_how_long_the_run_is_only_at_its_end(watch):
    visitor = watch("hunt")
    clock, slider = visitor.page.locator(".hue-clock"), visitor.page.locator(".hue-slider")
    visitor.seek(1)
    visitor.press("Pursuer")
    visitor.until("p.viewer === 'pursuer' && p.reels[0].result && p.ready")
    assert "/" not in clock.inner_text()
    assert slider.get_attribute("aria-valuemax") == "60.00"
    visitor.seek("p.end")
    eventually(lambda: "/" in clock.inner_text())


# Seeing and reaching


def test_the_camera_follows_a_hunt_in_a_town_and_keeps_the_zoom_that_it_is_given(watch):
    visitor = watch("town")
    visitor.seek(6)
    whole = visitor.read("p.camera.height / p.focus.view.terrain.box[3]")
    visitor.until(f"p.directed && p.camera.scale > {1.3 * whole}")
    switch = visitor.page.locator(".hue-toolbar").get_by_role("button", name="Follow")
    switch.click()
    visitor.seek(14)
    still = visitor.read("p.camera.version")
    visitor.seek(6)
    assert switch.get_attribute("aria-pressed") == "false"
    assert visitor.read("p.camera.version") == still
    visitor.page.keyboard.press("c")
    visitor.seek(14)
    visitor.until(f"p.directed && p.camera.version > {still}")
    visitor.seek(6)
    visitor.read("(p.showWholeTable(), p.camera.fly(99), p.camera.fly(0), p.focus.draw())")
    labels = visitor.read("p.focus.view.labels.placed.map(({ box, mark }) => [mark.text, box])")
    rings = "p.focus.pose.scene.marks.filter(({ meaning }) => meaning)"
    hiders = visitor.read(
        f"{rings}.map(({{ at }}) => p.camera.toScreen(...p.focus.pose.place(at)))"
    )
    assert hiders and "Cordon" in dict(labels)
    assert not [1 for _, (a, b, c, d) in labels for x, y in hiders if a < x < c and b < y < d]

    visitor.read("p.select(p.focus.pose.cast.side.indexOf(1))")
    visitor.page.locator(".hue-inspector").get_by_text("Follow").click()
    visitor.read("(p.camera.fly(99), p.camera.fly(0))")
    visitor.press("Zoom out")
    scale = visitor.read("p.camera.scale")
    visitor.seek(10)
    visitor.until("Math.abs(p.camera.x - p.focus.pose.place(p.selected)[0]) < 0.2")
    assert visitor.read("p.camera.scale") == scale < 11


@pytest.mark.parametrize(
    ("size", "table", "page"), [(LAPTOP, 640, 600), (SMALL, 480, 480), (PHONE, 300, 170)]
)
def test_everything_has_room_and_can_be_reached(watch, size, table, page):
    visitor = watch("town", size)
    visitor.seek(10)
    box = visitor.page.locator(".hue-table").bounding_box()
    assert min(box["width"], box["height"]) >= table
    assert visitor.page.locator(".hue-clock").is_visible()
    assert visitor.page.get_by_label("Speed", exact=True).is_visible()
    visitor.read("p.selection.choose(p.reels[0].events[0])")
    for tab in visitor.page.get_by_role("tab").all():
        tab.click()
        visitor.until("true")
        assert visitor.read("p.pages.page.element.clientHeight") >= page
        assert visitor.read(UNREACHABLE) == []


def test_the_keyboard_keeps_its_place_while_the_game_plays(watch):
    visitor = watch("hunt")
    page, keys = visitor.page, visitor.page.keyboard
    visitor.seek("p.end / 2")
    page.get_by_role("checkbox", name="Turning points").focus()
    for key in ("Tab", "ArrowUp", "ArrowUp", "Enter"):
        keys.press(key)
    visitor.until("document.activeElement.matches('.hue-event[aria-current]')")
    keys.press("Tab")
    assert visitor.read("!document.activeElement.closest('.hue-events')"), "the log is one stop"

    visitor.read("p.select(p.focus.pose.cast.side.indexOf(1))")
    for control in (".hue-inspector .hue-heading .hue-button", ".hue-layers button"):
        page.locator(control).first.focus()
        keys.press("Enter")
        visitor.seek("p.time + 12")
        assert visitor.read(f"document.activeElement.matches('{control}')")
        keys.press("Enter")

    keys.press("?")
    page.locator(".hue-help").wait_for()
    keys.press("Escape")
    assert visitor.read("p.help.hidden && p.selected !== null")
    turn_to(visitor, "Log")
    page.get_by_label("Find in the log").fill("elephant")
    empty = "getComputedStyle(document.querySelector('.hue-events'), '::before').content"
    visitor.until(f"{empty}.includes('Nothing so far matches')")
    page.get_by_label("Find in the log").fill("")


def test_the_keyboard_pans_picks_a_civilian_and_comes_back_from_a_form(watch):
    visitor = watch("hunt")
    page, keys = visitor.page, visitor.page.keyboard
    visitor.seek(5)
    page.get_by_label("Keyboard shortcuts").focus()
    for key in ("Tab", "n", "Enter"):
        keys.press(key)
    visitor.until("p.focus.view.crowd.includes(p.selected)")
    before = visitor.read("p.camera.x")
    for _ in range(16):
        keys.press("Shift+ArrowRight")
    assert visitor.read("p.camera.x") > before
    keys.press("z")

    page.get_by_role("button", name="Set up").press("Enter")
    visitor.until("document.activeElement.closest('.hue-form')")
    keys.press("Escape")
    visitor.until("document.activeElement.innerText === 'Set up'")


def test_axe_finds_nothing_serious(watch):
    words = ["node", "-p", "require.resolve('axe-core/axe.min.js')"]
    found = shutil.which("node") and subprocess.run(words, cwd=ROOT, capture_output=True, text=True)
    if not found or found.returncode:
        pytest.skip("needs axe-core: run `npm install`")
    visitor, faults = watch("hunt"), {}
    page = visitor.page
    page.add_script_tag(path=found.stdout.strip())

    def check(state, shown):
        page.locator(shown).first.wait_for()
        page.evaluate("document.querySelector('.hue-outcome').getAnimations()[0]?.finish()")
        for it in page.evaluate("axe.run({ resultTypes: ['violations'] })")["violations"]:
            if it["impact"] in ("serious", "critical"):
                faults[state, it["id"]] = [node["html"][:200] for node in it["nodes"][:3]]

    visitor.seek("p.end")
    check("the end", ".hue-outcome")
    page.locator(".hue-moment").first.click()
    page.keyboard.press("?")
    check("the log and the keys", ".hue-ahead")
    page.keyboard.press("?")
    turn_to(visitor, "Inspector")
    visitor.press("Set up")
    check("Set up", ".hue-form")
    visitor.press("Lab")
    check("the Lab", ".lab form, .lab button")
    visitor.press("Table")
    page.locator(".hue-scenario").click()
    check("the gallery", ".hue-choice")
    page.keyboard.press("Escape")
    with visitor.another_run():
        visitor.choose("Take a seat", "Play pursuer")
    visitor.until("p.reels[0].question")
    visitor.seek("p.end")
    resize(visitor, PHONE)
    check("a seat on a phone", ".hue-prompt")
    assert not faults, "\n".join(map(str, faults.items()))
