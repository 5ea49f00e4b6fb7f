"""Playing from a seat in a real browser: by pointer, by keyboard, and steering."""

from math import dist

import pytest
from dashboard.driving import eventually
from dashboard.pointing import Pointer

pytestmark = [pytest.mark.browser, pytest.mark.one_python]

DESK, LAPTOP, PHONE = (1280, 720), (1024, 640), (390, 700)
MOB = 'rules = "mob-rules"\nturns = 1\nhiders = 1\npursuers = 1\ncivilians = 30\ncars = 2\n'
DROP = MOB + 'mission = "dead-drop"\n'
FIGHTERS = '[{name = "%s", flesh = 8}, {name = "%s", flesh = 8}]'
BRAWL = (
    'rules = "slave-mob"\nturns = 1\nactions = 1\n'
    f"red.fighters = {FIGHTERS % ('Cato', 'Rufus')}\nblue.fighters = {FIGHTERS % ('Milo', 'Otho')}"
)
RAID = 'rules = "cattle-raid"\nturns = 1\nchoose_sentries = false\nsentries = 1\n'
RUSTLERS = RAID + "choose_points = false\n"
HERDSMEN = RAID + 'herdsmen.groups = ["scouts", "warriors"]\n'
CHASE = 'rules = "chase"\ncivilians = 60\ncars = 0\nexits_at = []\nagent.chaser.top_speed = 3\n'


@pytest.fixture
def sit(shared_tab, tmp_path):
    """Seats a person in a new game of a scenario."""

    def seated(scenario, side, size=DESK, speed=64):
        visitor, file = shared_tab, tmp_path / "game.toml"
        file.write_text(scenario)
        visitor.page.set_viewport_size({"width": DESK[0], "height": DESK[1]})
        visitor.open(file)
        with visitor.another_run():
            visitor.choose("Take a seat", f"Play {side}")
        visitor.page.set_viewport_size({"width": size[0], "height": size[1]})
        visitor.read(f"(p.setSpeed({speed}), p.camera.fit())")
        return Pointer(visitor)

    return seated


@pytest.mark.parametrize(
    ("scenario", "side", "size", "ways"),
    [
        (DROP, "hider", DESK, "link:cards drop:table reveal:table move:moves"),
        (MOB, "pursuer", PHONE, "place:moves deploy:spot crowd:moves scan:spot"),
        (BRAWL, "red", LAPTOP, "activate:table act:table"),
        (BRAWL, "blue", PHONE, "activate:table act:table"),
        (RUSTLERS, "rustlers", PHONE, "column:cards exit:table start:spot hand:cards act:spot"),
        (HERDSMEN, "herdsmen", LAPTOP, "post:spot hut:table hand:cards card:cards"),
    ],
    ids=["hider", "pursuer", "red", "blue", "rustlers", "herdsmen"],
)
def test_a_whole_game_is_played_by_pointer_alone(sit, scenario, side, size, ways):
    person = sit(scenario, side, size)
    person.play()
    assert {tuple(way.split(":")) for way in ways.split()} <= person.ways
    answers = person.visitor.read(f"p.reels[0].reasons.filter((it) => it.side === '{side}')")
    assert [answer["by_policy"] for answer in answers] == [False] * (person.number + 1)
    person.page.locator(".hue-outcome").wait_for()


def skip_to(person, kind):
    while (question := person.next_question())["kind"] != kind:
        person.page.keyboard.press("p")
    return question


def test_an_option_lights_what_it_names_and_drawn_moves_are_never_dropped(sit):
    person = sit(MOB, "hider")
    visitor, page = person.visitor, person.page
    crowd = skip_to(person, "move")["movers"]
    lit = "p.marksFor(p.focus).filter((it) => it.tone === 'warning')"
    page.mouse.move(0, 0)
    assert visitor.read(lit) == []
    send = page.locator(".hue-option", has_text="Send the hiders towards exit 2")
    send.hover()
    exit_2 = visitor.read("p.focus.pose.scene.marks.find((it) => it.text.startsWith('Exit 2')).at")
    assert ["disc", exit_2] in visitor.read(f"{lit}.map((it) => [it.shape, it.at])")

    send.click()
    (hider,) = visitor.read("[...p.seat.picking.goals.keys()]")
    decoy = next(row for row, at in enumerate(crowd) if row != hider and person.pixel(at))
    person.click(crowd[decoy])
    person.click((18, 18))
    page.reload()
    visitor.until("p.seat.picking")
    page.keyboard.press("p")
    visitor.shows(".hue-refusal", "You have drawn moves")
    offered = visitor.text(".hue-seat")
    assert "Move as few as possible" not in offered and "computer" not in offered
    visitor.press("Move these 2")
    visitor.until("p.reels[0].reasons.some((it) => it.rule === 'MR-6')")
    goals = visitor.read("p.reels[0].reasons.find((it) => it.rule === 'MR-6').goals")
    assert set(goals) == {str(hider), str(decoy)}
    assert goals[str(decoy)] == pytest.approx([18, 18], abs=0.1)


def test_a_label_picks_its_figure_and_a_second_click_plays(sit):
    person = sit(BRAWL, "red")
    visitor, mouse = person.visitor, person.page.mouse
    person.next_question()
    mouse.move(0, 0)
    label = "p.focus.view.labels.placed.find((it) => it.mark.text === 'Rufus')"
    visitor.until(label)
    left, top, right, bottom = visitor.read(f"{label}.box")
    middle = visitor.read(f"p.camera.toTable({(left + right) / 2}, {(top + bottom) / 2})")
    person.click(middle)
    visitor.shows(".hue-main", "Activate Rufus")
    person.click(middle)
    visitor.shows(".hue-prompt", "Rufus: action 1")


def test_a_seat_is_played_by_keyboard_alone(sit):
    person = sit(BRAWL, "red", LAPTOP)
    visitor, keys = person.visitor, person.page.keyboard

    def tab_to(selector):
        for _ in range(80):
            if visitor.read(f"document.activeElement.matches('{selector}')"):
                return
            keys.press("Tab")
        pytest.fail(f"Tab never reaches {selector}")

    assert person.next_question()["kind"] == "activate"
    tab_to(".hue-table")
    for key in ("n", "Enter"):
        keys.press(key)
    visitor.shows(".hue-main", "Activate Cato")
    keys.press("Enter")
    person.next_question()
    x, y = visitor.read("p.focus.pose.place(0)")
    for key in ("Shift+ArrowUp", "Enter"):
        keys.press(key)
    visitor.shows(".hue-main", "Move here")
    tab_to(".hue-option.hue-main")
    keys.press("Enter")
    person.next_question()
    assert visitor.read("p.reels[0].reasons.findLast((it) => it.actor === 0).goals[0]") == (
        pytest.approx([x, y + 48 / visitor.read("p.camera.scale")], abs=0.1)
    )
    assert visitor.read("document.activeElement.matches('.hue-option')"), "the focus stays"
    keys.press("Shift+Tab")
    tab_to(".hue-pass")
    keys.press("Enter")
    assert person.next_question() is None


@pytest.mark.parametrize(("side", "size"), [("fugitive", LAPTOP), ("chaser", PHONE)])
def test_the_chase_is_steered_while_it_runs(sit, side, size):
    person = sit(CHASE, side, size, speed=1)
    visitor, page = person.visitor, person.page
    visitor.until("p.steering.row != null && p.time > 0")
    if side == "chaser":
        first = visitor.read("p.steering.row")
        visitor.press("Steer another")
        assert visitor.read("p.steering.row") != first
    place = "p.focus.pose.place(p.steering.row)"

    # The way that he came is sure to be open, and his own rule would not take it.
    start = visitor.read(place)
    far = f"Math.hypot({place}[0] - {start[0]}, {place}[1] - {start[1]})"
    visitor.until(f"{far} > 3")
    page.mouse.click(*eventually(lambda: person.pixel(start)))
    goal = visitor.read("p.steering.goal")
    assert dist(goal, start) < 3
    visitor.until(f"Math.hypot({place}[0] - {goal[0]}, {place}[1] - {goal[1]}) < 1.5")
    assert visitor.read("p.end - p.time") < 1.5, "it is not played far ahead"

    page.keyboard.press("ArrowLeft")
    assert visitor.read(f"p.steering.goal[0] <= {place}[0] + 1") and visitor.read(
        f"String(p.steering.goal) !== String({goal})"
    )
    if side == "chaser":
        page.keyboard.press("h")
    else:
        page.reload()
        visitor.until("p.steering.row != null")
        eventually(lambda: "Steered by the player" not in visitor.text(".hue-player"))
    visitor.shows(".hue-steering", "his own rule")
    visitor.press("Leave the seat")
    visitor.until("!p.reels[0].seat && p.steering.row == null")
    eventually(lambda: page.locator(".hue-bar button", has_text="Save").is_enabled())


def test_nothing_covers_the_button_that_keeps_a_live_game_s_fork(shared_tab, tmp_path):
    visitor, file = shared_tab, tmp_path / "game.toml"
    file.write_text(CHASE + "seconds = 2\n")
    visitor.page.set_viewport_size({"width": LAPTOP[0], "height": LAPTOP[1]})
    visitor.open(file)
    visitor.until("p.reels[0].result")
    visitor.press("What if")
    visitor.page.get_by_label("From turn", exact=True).fill("1")
    visitor.page.get_by_label("exit_radius").fill("3.25")
    visitor.press("Fork")
    visitor.until("p.stages.length === 2")
    visitor.page.get_by_role("button", name="Keep this").last.click()
    visitor.until("p.stages.length === 1 && p.reels[0].label")
