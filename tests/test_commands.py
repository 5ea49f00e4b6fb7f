"""`list`, `rules` and `run`, and what a mistake gets."""

import json
from itertools import combinations
from math import dist

import pytest
from support import command, hueandcry, shared

import hueandcry as hc

BUILT_IN = (
    "chase drive night-raid forum mob-rules dead-drop ambush city slave-mob slave-mob-no-market "
    "cattle-raid bottleneck plaza"
)


def test_list_names_every_built_in_scenario():
    assert [line.split()[0] for line in command("list").stdout.splitlines()] == BUILT_IN.split()


def test_the_version_is_the_packages():
    assert hueandcry("--version").stdout == f"hueandcry {hc.__version__}\n"


@pytest.mark.parametrize("name", BUILT_IN.split())
def test_rules_shows_every_rule_and_setting(name):
    scenario, printed = hc.load(name), hueandcry("rules", name).stdout
    assert all(f"{rule.id} [{rule.origin}]" in printed for rule in scenario.rules.rules)
    assert all(f"{info.key} = " in printed for info in scenario.settings.describe())


def test_run_log_prints_every_event_in_order():
    lines = command("run", "mob-rules", "--seed", 7, "--log").stdout.split("\n\n")[0].splitlines()
    game = hc.Game(hc.load("mob-rules"), 7)
    game.run()
    assert [line.split(maxsplit=3)[3] for line in lines] == [event.text for event in game.events]


def test_run_refuses_a_log_that_json_would_drop():
    done = hueandcry("run", "mob-rules", "--log", "--json")
    assert done.returncode == 2 and "--log and --json" in done.stderr


def test_run_json_is_one_object_that_matches_python():
    flags = ("--seed", 7, "--set", "civilians=60", "--policy", "pursuer=random", "--json")
    printed = json.loads(command("run", "mob-rules", *flags).stdout)
    result = hc.Game(hc.load("mob-rules", {"civilians": 60}), 7, {"pursuer": "random"}).run()
    assert list(printed) == ["scenario", "seed", "turns", "winner", "scores", "metrics", "digest"]
    assert printed == vars(result)


@pytest.mark.parametrize("town", ["neukolln.osm", "west_oakland.osm.bz2", "helsinki.osm.pbf"])
def test_a_table_cut_from_a_real_town_plays(town):
    done = hueandcry("run", "mob-rules", "--map", shared(f"maps/{town}"), "--json")
    assert json.loads(done.stdout)["winner"] in ("hider", "pursuer")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run mob-rule", "Did you mean 'mob-rules'"),
        ("rules catle", "Did you mean 'cattle-raid'"),
        ("run nowhere.toml", "nowhere.toml"),
        ("run ambush --set civilans=3", "Did you mean 'civilians'"),
        ("run ambush --set civilians", "name, then =, then its value"),
        ("run ambush --set civilians=many", "civilians: "),
        ("run ambush --set civilians=1000000", "civilians: 1000000 do not fit"),
        ("run ambush --set cars=500", "cars: 500 do not fit"),
        ("run ambush --policy persuer=random", "Did you mean 'pursuer'"),
        ("run ambush --policy pursuer=hostil", "Did you mean 'hostile'"),
        ("run ambush --policy pursuer=mine.py", "mine.py:YourClass"),
        ("run ambush --agent civilan=mine.py:Mine", "Did you mean 'civilian'"),
        ("run ambush --map nowhere.osm", "nowhere.osm"),
        ("run ambush --seed -1", "seed: "),
        ("run ambush --record no/such/folder.hue", "folder.hue"),
    ],
)
def test_a_mistake_gets_exit_2_and_its_cause(arguments, message):
    done = hueandcry(*arguments.split())
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("        return 1 / 0", "mine.py, line 4, in decide: ZeroDivisionError"),
        ("        return (", "mine.py, line 4"),
        ("        return hc.Answer('fly')", "pursuer policy Mine"),
    ],
)
def test_an_error_in_a_users_file_points_at_it(tmp_path, body, message):
    source = (
        "import hueandcry as hc\nclass Mine(hc.Policy):\n    def decide(self, view, decision):\n"
    )
    (tmp_path / "mine.py").write_text(source + body)
    done = hueandcry("run", "mob-rules", "--policy", f"pursuer={tmp_path}/mine.py:Mine")
    assert done.returncode == 2
    assert message in done.stderr


def test_a_hunt_through_a_real_town_is_not_shut_in_a_backyard():
    town = hc.load("city", {"civilians": 500, "cars": 5}, map=shared("maps/neukolln.osm"))
    layout = hc.Game(town).view("hider").facts.layout
    assert layout.eligible > 500 / 4
    assert min(dist(a.at, b.at) for a, b in combinations(layout.exits, 2)) > 80


def test_every_misspelt_setting_is_named():
    done = hueandcry("run", "chase", "--set", "civilans=3", "--set", "crys=false")
    assert done.returncode == 2
    assert "'civilians'" in done.stderr and "'cry'" in done.stderr
