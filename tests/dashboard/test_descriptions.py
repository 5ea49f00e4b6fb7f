"""What the page says is what is played, and what a person has made is not lost. No browser."""

import json
import random
import re
import shlex
from dataclasses import replace
from html import unescape

import pytest
from dashboard.driving import PATIENCE, Asker, eventually
from typer.testing import CliRunner

import hueandcry as hc
from hueandcry.cli.commands import app
from hueandcry.lab import sweeping
from hueandcry.scenarios import Description
from hueandcry.viz.dashboard import forms, tabs

pytestmark = pytest.mark.filterwarnings("ignore:MR-1 asks for 30")

SMALL = {"turns": 4, "civilians": 16, "cars": 0}
DRAWN = """\
rules = "mob-rules"
seed = 7
turns = 4
civilians = 12
cars = 0
[policies]
pursuer = "hostile"
[terrain]
outline = "POLYGON ((0 0, 36 0, 36 36, 0 36, 0 0))"
building = ["POLYGON ((4 4, 14 4, 14 14, 4 14, 4 4))"]
"""


@pytest.fixture(autouse=True)
def in_this_process(monkeypatch, tmp_path):
    monkeypatch.setattr(sweeping, "_crew", lambda parcel, *_: sweeping.OwnProcess(parcel))
    monkeypatch.chdir(tmp_path)


def digest_of(command):
    program, *words = shlex.split(command.partition(" --record")[0])
    assert program == "hueandcry"
    return json.loads(CliRunner().invoke(app, [*words, "--json"]).stdout)["digest"]


class User:
    """Does one thing at a time to a tab, and lets each game on the table play to its end."""

    def __init__(self, tab, asker, policy, seed=0):
        self.tab, self.asker, self.policy, self.rng = tab, asker, policy, random.Random(seed)
        self.files = {}
        self.watch()

    def watch(self):
        self.tab.settle(True)
        self.opening = self.asker.open()
        for number in range(len(self.tab.runs)):
            while question := (news := self.asker.news(number))["question"]:
                self.answer(question)
            assert not news["trouble"]

    def answer(self, question):
        option = {"option": self.rng.randrange(len(question["options"]))}
        chosen = self.rng.choice([option, option, option, {}, {"leave": "turn"}])
        assert self.asker.about("answer", number=question["number"], **chosen) == {}

    @property
    def digests(self):
        return [run.recording.turns()[-1].digest for run in self.tab.runs.values()]

    def some(self, **choices):
        return {k: self.rng.choice(it) for k, it in choices.items() if self.rng.random() < 0.4}

    def some_policies(self):
        return self.some(**{s: list(self.tab.policy_names(s)) for s in ("hider", "pursuer")})

    def save(self):
        self.tab.save_scenario()
        self.tab.download(".hue")
        told = self.tab.description
        for _ in range(2):
            name, body = self.asker.downloads.get(timeout=PATIENCE)
            whole = name.endswith(".hue") or told.command()
            self.files[name] = body, self.policy.read_text(), whole and self.digests[0]

    def sweep(self, kind="sweep", runs=1, **vary):
        request = {"ask": "start", "kind": kind, "runs": runs, "vary": [*map(list, vary.items())]}
        if "error" in (status := self.tab.lab.reply(request)):
            return status
        eventually(lambda: not self.tab.lab.reply({}).get("running"))
        return self.tab.lab.reply({})

    def lab_file(self, name):
        return self.tab.lab.reply({"ask": "download", "name": name})["text"]

    # The steps of a random session

    def set_up(self):
        settings = self.some(civilians=[12, 20], crowd_move=[3, 8.5])
        self.tab.restart(settings, self.some_policies(), self.rng.randrange(99))

    def fork(self):
        turn = self.rng.randint(1, self.tab.run.last_turn)
        dice = self.rng.choice([None, None, 5])
        self.tab.what_if(turn, self.some(crowd_move=[2, 8]), self.some_policies(), dice)

    def fork_with_no_change(self):
        self.tab.what_if(self.rng.randint(1, self.tab.run.last_turn), {}, {}, None)
        self.watch()
        if self.opening["runs"][1]["label"].endswith("no change"):
            assert self.digests[0] == self.digests[1]
        else:
            assert self.tab.description.caveats

    def keep(self):
        self.fork()
        self.watch()
        self.asker.about("keep", 1, at=0)

    def take_over(self):
        self.tab.turn = self.rng.randint(1, self.tab.run.last_turn)
        self.tab.take_over(self.rng.choice(["hider", "pursuer"]))

    def save_and_open(self):
        self.save()
        self.tab.start_next()
        self.watch()
        name = self.rng.choice(sorted(self.files))
        body, code, digest = self.files[name]
        assert self.asker.upload(name, body) == {}
        self.watch()
        assert not digest or code != self.policy.read_text() or self.digests == [digest]

    def open_a_drawn_table(self):
        assert self.asker.upload("my table.toml", DRAWN.encode()) == {}

    def edit(self):
        step = f"len(options)) * {self.rng.randrange(2, 99)} % len(options)]"
        self.policy.write_text(re.sub(r"len\(options\)\).*\]", step, self.policy.read_text()))

    def reload(self):
        self.tab.reload()

    def replay(self):
        status = self.sweep(crowd_move="4, 5")
        row = self.lab_file("runs.csv").splitlines()[2]
        for name in status["files"][2:]:
            (self.policy.parent / name).write_text(self.lab_file(name))
        games = re.search(r'data-games="([^"]*)"', self.lab_file("report.html"))[1]
        assert digest_of(json.loads(unescape(games))["reruns"]["1"].replace("\0", "0")) in row
        if self.rng.random() < 0.5:
            self.edit()
        assert self.tab.lab.reply({"ask": "replay", "cell": 1, "seed": "0"}) == {}
        self.watch()
        assert self.digests[0] in row


STEPS = ["set_up", "fork", "fork_with_no_change", "keep", "take_over", "save_and_open"]
STEPS += ["open_a_drawn_table", "edit", "reload", "replay"]


@pytest.fixture
def user(open_tab, own_policy):
    tab, asker = open_tab("mob-rules", settings=SMALL, policies={"hider": f"{own_policy}:Mine"})
    return User(tab, asker, own_policy)


@pytest.mark.one_python
@pytest.mark.parametrize("seed", range(3))
def test_after_anything_the_game_on_the_table_is_the_one_described(user, seed):
    user.rng.seed(seed)
    steps = STEPS + user.rng.choices(STEPS, k=4)
    user.rng.shuffle(steps)
    for done, step in enumerate(steps, 1):
        getattr(user, step)()
        user.watch()
        for run, digest in zip(user.tab.runs.values(), user.digests, strict=True):
            told = run.description
            assert told.caveats or told.play().digest == digest, steps[:done]
        if command := forms.about(told := user.tab.description)[1]:
            (user.policy.parent / f"{told.scenario.name}.toml").write_text(told.scenario_text())
            assert digest_of(command) == user.digests[0], (command, steps[:done])


def test_a_kept_fork_s_settings_last_through_forks_and_files(user):
    tab = user.tab
    tab.what_if(2, {"crowd_move": 8}, {}, None)
    user.watch()
    user.asker.about("keep", 1, at=0)
    user.save()
    assert user.asker.upload("a.hue", user.files["mob-rules-0.hue"][0]) == {}
    assert tab.question is None, "it has been saved"
    assert [tab.description.at(turn).scenario.settings.crowd_move for turn in (1, 2)] == [4, 8]
    for turn in (1, 2):
        tab.what_if(turn, {}, {}, None)
        user.watch()
        assert user.digests[0] == user.digests[1]


def test_a_person_s_answers_are_given_again_while_they_fit(user):
    tab = user.tab
    tab.start(tab.description, "pursuer")
    user.watch()
    labels = []
    for settings, policies in (({}, {}), ({}, {"pursuer": "random"}), ({"crowd_move": 1}, {})):
        tab.what_if(1, settings, policies, None)
        user.watch()
        labels.append((user.opening["runs"][1]["label"][13:], len(set(user.digests))))
    changed = "crowd_move = 1, your answers while they fit"
    assert labels == [("no change", 1), ("pursuer plays random", 2), (changed, 2)]


def test_whatever_would_drop_something_that_was_made_asks_first(user):
    tab = user.tab

    def asks(action, *arguments):
        runs = list(tab.runs.values())
        action(*arguments)
        question = tab.question
        tab.settle(False)
        assert list(tab.runs.values()) == runs
        return question

    tab.restart({"civilians": 20}, {}, 0)
    tab.start_next()
    assert tab.description.seed == 1, "the settings go with it"
    assert asks(tab.choose, "ambush") == "Drop your settings for mob-rules?"
    user.watch()
    tab.what_if(2, {}, {}, 3)
    assert asks(tab.take_over, "hider") == asks(tab.start_next) == "Drop your fork of mob-rules?"
    tab.sit("pursuer")
    tab.settle(True)
    assert "that you are playing" in asks(tab.start_next)
    user.watch()
    assert "that you played" in asks(tab.start_next)
    user.save()
    tab.choose("ambush")
    assert tab.description.scenario.name == "ambush"


def test_a_damaged_recording_is_refused_before_the_game_goes(user):
    user.save()
    whole, run = user.files["mob-rules-0.hue"][0], user.tab.run
    for start in range(8192, len(whole) - 8192, 16384):
        error = user.asker.upload("a b.hue", whole[:start] + bytes(8192) + whole[start + 8192 :])
        assert error["error"].startswith("a b.hue is damaged") and user.tab.run is run


def test_a_file_names_its_seed_and_policies(user, tmp_path):
    user.open_a_drawn_table()
    user.save()
    (tmp_path / "a.toml").write_bytes(user.files["my table.toml"][0])
    game = hc.Game(hc.load("a.toml"))
    assert (game.seed, game.policy_names["pursuer"]) == (7, "hostile")
    assert hc.Game(game.spec, 0).seed == 0
    assert digest_of("hueandcry run a.toml") == game.run().digest
    assert (
        "seed: must be a whole"
        in user.asker.upload("b.toml", DRAWN.replace("7", "-7").encode())["error"]
    )


def test_the_lab_says_what_it_plays_and_plays_what_is_typed(user):
    tab = user.tab
    status = user.sweep(civilians="20", **{"policy.hider": "mine.py:Mine, random"})
    assert "In every game" in status["report"] and "turns=4" in status["report"]
    head, row, _ = user.lab_file("runs.csv").splitlines()
    assert dict(zip(head.split(","), row.split(","), strict=True))["turns"] == "4"
    user.edit()
    tab.lab.reply({"ask": "replay", "cell": 0, "seed": "0"})
    assert "mine.py:Mine has been edited since" in user.asker.open()["notice"]
    assert "civilians = 16" in tab.lab.form()["start"], "a replay is not where the Lab goes on from"

    assert "one setting" in user.sweep("balance", turns="1:2", cars="1:2")["error"]
    assert "lowest and the highest" in user.sweep("balance", turns="2")["error"]
    user.sweep("balance", turns="1:2")
    assert [line.split(",")[1] for line in user.lab_file("runs.csv").splitlines()[1:]] == ["1", "2"]
    assert "mine.py" in tab.lab.reply({"ask": "show", "number": 0})["report"]
    for request in ({"ask": "download", "name": "../sweep.json"}, {"ask": "replay", "cell": 2}):
        assert "unknown" in tab.lab.reply(request)["error"]


@pytest.mark.parametrize(("name", "key"), [("slave-mob", "red.fighters"), ("bottleneck", "crowd")])
def test_a_list_of_tables_is_typed_an_entry_a_line(name, key):
    settings = hc.load(name).settings
    (info,) = (it for it in settings.describe() if it.key == key)
    lines = forms.spelt(info.value).splitlines()
    assert len(lines) == len(info.value) and "{" not in lines[0]
    for typed in ("\r\n\r\n".join(lines), json.dumps(info.value, indent=2)):
        assert settings.changed({key: forms.read(typed, info)}) == settings
    assert len(forms.read(lines[0], info)) == 1


def test_tabs_that_are_left_are_kept_for_their_visitor_within_a_bound(monkeypatch):
    monkeypatch.setattr(tabs, "MOST_LEFT", 3)
    served = tabs.Tabs(Description(hc.load("mob-rules", SMALL)))

    def visit(seat=None):
        name, tab = served.enter("ann", "")
        Asker(tab.connect())
        if seat:
            tab.start(replace(tab.description, seed=1), seat)
        tab.player = None
        served.leave(name)
        return name, tab

    (name, seated), *idle = visit("pursuer"), *(visit() for _ in range(3))
    assert [bool(tab.runs) for _, tab in idle] == [False, True, True] and seated.runs
    assert list(served.left_by("ann")) == [name] and not served.left_by("bob")
    assert served.enter("bob", name)[1] is not seated
    assert served.enter("ann", name)[1] is seated
    monkeypatch.setattr(tabs, "MOST_BYTES_LEFT", seated.size)
    _, last = visit()
    assert seated.runs and last.runs and not any(tab.runs for _, tab in idle)
    served.close()
