"""Parameters of agents and policies in every command, and variables in the rows."""

import json
import re
import shlex
from pathlib import Path

import pandas as pd
import pytest
from support import ROOT

import hueandcry as hc
from hueandcry import lab
from hueandcry.scenarios import Description, load_text, scenario_text
from hueandcry.viz.dashboard.experiments import offered

pytestmark = pytest.mark.usefixtures("no_processes")

MINE = """\
import hueandcry as hc
from hueandcry.model import Figure

class Child(Figure):
    zest = hc.parameter(0.5, "How eager.", ge=0, le=1)
    mood = hc.parameter("calm", "How it feels.", choices=("calm", "wild"))
    eager = hc.variable(0.0, "Eagerness.")

    def set_up(self):
        self.eager = self.zest
        if self.model.seed % 2:
            self.model.measure("odd", 1)

class Picker(hc.Policy):
    pick = hc.parameter(4, "Which option.", ge=0, le=4)

    def decide(self, view, decision):
        return view.options(decision)[self.pick].answer
"""
OWN = "--agent child=mine.py:Child --policy chaser=mine.py:Picker"
CLASSES = {"agents": {"child": "mine.py:Child"}, "policies": {"chaser": "mine.py:Picker"}}


@pytest.fixture(autouse=True)
def mine(hueandcry):
    Path("mine.py").write_text(MINE)


def test_they_are_set_and_varied_and_means_and_measures_are_columns(hueandcry):
    flags = "--vary Agent.Child.ZEST=0.25,1 --set policy.chaser.pick=0"
    assert hueandcry(f"sweep tag --runs 2 --out s {OWN} {flags}")[0] == 0
    rows = pd.read_csv("s/runs.csv")
    assert rows["agent.child.zest"].tolist() == rows.child_eager.tolist() == [0.25, 0.25, 1, 1]
    assert rows.odd.fillna(0).tolist() == [0, 1, 0, 1]
    given = {"agent.child.zest": 1, "policy.chaser.pick": 0}
    assert hc.Game(hc.load("tag", given), 1, **CLASSES).run().digest == rows.digest[3]
    assert (
        hc.sweep("tag", 2, parameters=given, progress=False, **CLASSES).digest[1] == rows.digest[3]
    )
    again = hueandcry(f"sweep tag --runs 2 --out s {OWN} {flags.replace('pick=0', 'pick=1')}")
    assert "other parameters (policy.chaser.pick)" in again[2]


def test_one_holds_only_where_its_class_plays_and_every_row_reruns(hueandcry):
    Path("w.py").write_text(
        "import hueandcry as hc\n"
        "class W(hc.Civilian):\n"
        "    zest = hc.parameter(0.5, 'How eager.')\n"
        "    eager = hc.variable(0.0, 'Eagerness.')\n"
        "    def set_up(self): self.eager = self.zest\n"
    )
    flags = "--set turns=1 --vary agent.civilian.zest=0.5,2 --vary agent.civilian=default,w.py:W"
    assert hueandcry(f"sweep mob-rules --runs 1 --out s {flags}")[0] == 0
    results = lab.Results("s")
    assert results.frame.civilian_eager.fillna(-1).tolist() == [-1, 0.5, -1, 2]
    for cell, digest in enumerate(results.frame.digest):
        words = shlex.split(lab.rerun_command(results.definition, cell, 0))
        command = shlex.join([*words[1 : words.index("--record")], "--json"])
        assert json.loads(hueandcry(command)[1])["digest"] == digest
    assert hueandcry("report s")[0] == 0


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("run tag --set agent.child.zets=1", "Did you mean 'agent.child.zest'"),
        ("sweep tag --runs 1 --out s --set agent.child.zets=1", "Did you mean 'agent.child.zest'"),
        ("sweep tag --runs 1 --out s --vary policy.chasr.pick=1", "mean 'policy.chaser.pick'"),
        ("sweep tag --runs 1 --out s --vary agent.child.zest=0,3", "The nearest is 1"),
        ("sweep tag --runs 1 --out s --vary agent.child.mood=calm,wilt", "Did you mean 'wild'"),
        ("balance tag policy.chaser.pic --out s", "Did you mean 'policy.chaser.pick'"),
        ("readings tag --out s --set policy.chaser.pick=0.5", "a whole number"),
        ("new tag s --set agent.child.zest=2", "The nearest is 1"),
    ],
)
def test_a_wrong_name_or_value_is_refused_before_any_game(hueandcry, command, cause):
    status, _, said = hueandcry(f"{command} {OWN}")
    assert status == 2 and cause in said and not Path("s").exists()


def test_the_questions_the_tab_and_the_rules_know_them(hueandcry):
    how = {"runs": 2, "progress": False, **CLASSES}
    assert len(lab.balance("tag", "policy.chaser.pick", **how).table) == 5
    assert lab.readings("tag", **how).table.setting.unique().tolist() == ["turns"]
    ranked = lab.readings("tag", "policy.chaser", parameters={"policy.chaser.pick": 2}, **how)
    assert sorted(ranked.table.tried) == ["1", "3"]
    keys = {it["key"]: it["values"] for it in offered(Description(hc.load("tag"), **CLASSES), None)}
    assert keys["agent.child.mood"] == "calm, wild" and keys["policy.chaser.pick"] == "3, 4"
    assert "agent.child.zest = 0.5 (0 to 1)  How eager." in hueandcry(f"rules tag {OWN}")[1]


@pytest.mark.parametrize(
    "text",
    [
        "agent.child.zest = 0.25",
        '"agent.child.zest" = 0.25',
        "[agent.child]\nzest = 0.25",
        "[Agent]\nCHILD = { Zest = 0.25 }",
    ],
)
def test_a_file_sets_them_in_any_form(hueandcry, text):
    Path("f.toml").write_text(f'rules = "tag"\n{text}\n')
    result = json.loads(hueandcry(f"run f.toml --json {OWN}")[1])
    assert result["metrics"]["child_eager"] == 0.25
    overruled = json.loads(hueandcry(f"run f.toml --json {OWN} --set agent.child.zest=1")[1])
    assert overruled["metrics"]["child_eager"] == 1
    assert hueandcry(f"check f.toml {OWN}")[0] == 0
    assert "unknown parameter" in hueandcry("check f.toml")[2]


def test_new_writes_them_and_the_built_in_policies(hueandcry):
    assert (
        hueandcry(f"new tag f.toml {OWN} --policy runner=random --set agent.child.zest=1")[0] == 0
    )
    text, scenario = Path("f.toml").read_text(), hc.load("f.toml")
    assert "# policy.chaser.pick = 4\n" in text and "mine.py" not in text
    assert (scenario.parameters, scenario.policies) == (
        {"agent.child.zest": 1},
        {"runner": "random"},
    )
    again = load_text(scenario_text(scenario), "f.toml")
    assert (again.parameters, again.policies) == (scenario.parameters, scenario.policies)


def test_a_files_policies_play_unless_overruled():
    Path("f.toml").write_text('rules = "mob-rules"\nturns = 1\n[policies]\nPursuer = "HOSTILE"')
    assert hc.Game(hc.load("f.toml")).policy_names["pursuer"] == "hostile"
    for given, name in ((None, "hostile"), ({"pursuer": "random"}, "random")):
        hc.sweep("f.toml", 1, policies=given, out=name, progress=False)
        assert lab.Results(name).definition.policies["pursuer"] == name


def test_check_lists_every_fault_and_a_file_names_no_code(hueandcry):
    Path("f.toml").write_text(
        'rules = "tag"\npolices = 1\nagent.chid.zest = 1\nagent.child.zest = 7\n'
        'policy.runner = "random"\n[policies]\nchaser = "mine.py:Picker"\nrunner = "randm"\n'
    )
    status, _, said = hueandcry(f"check f.toml {OWN}")
    causes = (
        "mean 'policies'",
        "mean 'child'",
        "nearest is 1",
        "under .policies",
        "no code",
        "'random'",
    )
    assert status == 2 and [cause for cause in causes if not re.search(cause, said)] == []


@pytest.mark.parametrize(
    ("command", "meant"),
    [
        ("run chase --set tactic=pursue", "'agent.chaser.tactic'"),
        ("sweep chase --runs 1 --out s --vary top-speed=5", "' or 'agent.chaser.top_speed'"),
        (
            f"run mob-rules --agent civilian={ROOT}/examples/witness.py:Witness --set Alertness=1",
            "'agent.civilian.alertness'",
        ),
    ],
)
def test_a_bare_parameter_is_told_its_full_key(hueandcry, command, meant):
    status, _, said = hueandcry(command)
    assert status == 2 and meant in said
