"""A user's mistakes get a message with the file and line, and lose nothing."""

import json
import re
from pathlib import Path

import pytest

import hueandcry as hc
from hueandcry import lab, viz

POLICY = "import sys, hueandcry as hc\nclass Mine(hc.Policy):\n"
DECIDE = "    def decide(self, view, decision):\n"
ANSWER = "view.options(decision)[0].answer"
SOUND = f"{DECIDE}        return {ANSWER}\n"
AGENT = "import sys, hueandcry as hc\nclass Mine(hc.Civilian):\n"


@pytest.mark.parametrize(
    ("source", "line", "cause"),
    [
        (f"{POLICY}{DECIDE}        sys.exit()", 4, "sys.exit() would end the run"),
        (f"{POLICY}{SOUND}sys.exit(0)", 5, "sys.exit() would end the run"),
        (f"{POLICY}{DECIDE}        return {ANSWER}._replace(reason=['a'])", 4, "must be text"),
        (f"{POLICY}{DECIDE}        return {ANSWER}._replace(reasons=['a'])", 4, "`reasons` must"),
        (f"{POLICY}{DECIDE}        return {ANSWER}._replace(value={{1}})", 4, "plain data"),
        (f"{POLICY}{SOUND}    def beliefs(self):\n        return ['him']", 6, "a number for each"),
        (f"{POLICY}    def __init__(self): pass\n{SOUND}", 3, "`def __init__(self, side, rng)`"),
        (f"{POLICY}    def decide(self, view): pass", 3, "`def decide(self, view, decision)`"),
        (f"{POLICY}{SOUND}    def beliefs(self, view): pass", 5, "`def beliefs(self)`"),
        (f"{POLICY}    def Decide(self, view, decision): pass", 2, "must define decide"),
        (
            f"{POLICY}{DECIDE}        if view.turn < 2: return {ANSWER}\n"
            "        return hc.Answer('fly')",
            5,
            "pursuer policy Mine",
        ),
        (f"{AGENT}    def set_up(self): sys.exit()", 3, "sys.exit() would end the run"),
        (f"{AGENT}    def set_up(self, game): pass", 3, "`def set_up(self)`"),
        (f"{AGENT}    def __init__(self, model): pass", 3, "`def __init__(self, space, model)`"),
        (f"{AGENT}    def __init__(self, *given): pass", 3, "call super().__init__"),
    ],
    ids=range(15),
)
def test_a_run_names_the_line_and_keeps_a_sound_recording(hueandcry, source, line, cause):
    Path("mine.py").write_text(source)
    flag = "--policy pursuer" if source.startswith(POLICY) else "--agent civilian"
    status, printed, said = hueandcry(f"run mob-rules --record r.hue {flag}=mine.py:Mine")
    assert (status, printed) == (2, "")
    assert f"hueandcry: mine.py, line {line}, in " in said and cause in said
    if Path("r.hue").exists():
        with hc.Recording("r.hue") as recording:
            assert len(list(recording.frames())) == len(recording)


def test_a_list_of_beliefs_and_an_init_that_skips_its_parent_just_work(hueandcry):
    Path("mine.py").write_text(
        f"{POLICY}    def __init__(self, side, rng): self.count = 0\n"
        f"{DECIDE}        self.count = len(view.xy) + 0 * self.rng.integers(2)\n"
        f"        return {ANSWER}\n"
        "    def beliefs(self): return [0.5] * self.count"
    )
    assert (
        hueandcry("run mob-rules --set turns=1 --record r.hue --policy pursuer=mine.py:Mine")[0]
        == 0
    )
    with hc.Recording("r.hue") as recording:
        beliefs = recording.frame(len(recording) - 1).scenes["pursuer"].beliefs
    assert beliefs == pytest.approx(0.5, abs=0.01)


def test_sys_exit_in_a_script_is_an_error():
    class Quitter(hc.Policy):
        def decide(self, view, decision):
            raise SystemExit

    with pytest.raises(hc.InputError, match=r"test_mistakes.py, line \d+, in decide: sys.exit"):
        hc.Game(hc.load("tag"), policies={"runner": Quitter}).run()


def beside(folder, pick):
    """A policy that takes its choice from a package beside it, through a module beside it."""
    files = {
        "mine.py": f"{POLICY}{DECIDE}        import helpers\n"
        "        return view.options(decision)[helpers.pick()].answer",
        "helpers.py": "import tools.numbers\nfrom random import random\n"
        "def pick(): return tools.numbers.PICK",
        "tools/__init__.py": "",
        "tools/numbers.py": "from .inner import PICK",
        "tools/inner.py": f"PICK = {pick}",
        "random.py": "raise RuntimeError('not the standard one')",
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return {"chaser": f"{folder}/mine.py:Mine"}


def test_a_file_imports_what_is_beside_it_and_each_folder_has_its_own(tmp_path):
    def digest(policies):
        return hc.Game(hc.load("tag"), policies=policies).run().digest

    one, two = beside(tmp_path / "one", 0), beside(tmp_path / "two", 1)
    assert digest(one) != digest(two) == digest(beside(tmp_path / "one", 1))
    for fault, line in (("PICK = 1 / 0", "line 1, in <module>: Zero"), ("\nPICK = (", "line 2")):
        (tmp_path / "one/tools/inner.py").write_text(fault)
        with pytest.warns(UserWarning, match=f"inner.py, {line}"):
            hc.sweep("tag", 1, policies=one, workers=0, progress=False)


def test_those_modules_are_named_with_all_else_and_a_change_in_one_is_refused(tmp_path):
    how = {"out": tmp_path / "s", "workers": 0, "progress": False, "settings": {"turns": 3}}
    hc.sweep("tag", 1, policies=(policies := beside(tmp_path, 0)), **how)
    stored = json.loads((tmp_path / "s/sweep.json").read_text())["provenance"]
    files = {Path(name).stem for name in stored["code"] if name.endswith(".py")}
    assert files == {"mine", "helpers", "numbers", "inner"}
    assert stored["differences"] == {
        "turns": [10, 3],
        "policy.chaser": ["random", policies["chaser"]],
    }
    page = viz.write_report(tmp_path / "s").read_text("utf-8")
    assert all(f"{name} {it}" in page for name, it in stored["versions"].items())
    assert stored["versions"]["hueandcry"] == hc.__version__ and "helpers.py" in page
    with pytest.raises(hc.InputError, match=r"your own code \(.*inner.py\)"):
        hc.sweep("tag", 1, policies=beside(tmp_path, 1), **how)


LOOPS = f"""{POLICY}{DECIDE}\
        while view.settings.turns == 1 and not __import__("os").environ.get("MENDED"): pass
        while view.settings.turns == 2: sum(range(10**15))
        return {ANSWER}
"""


@pytest.mark.usefixtures("no_processes")
def test_an_endless_loop_is_stopped_and_played_again_under_a_longer_limit(hueandcry, monkeypatch):
    Path("mine.py").write_text(LOOPS)
    command = (
        "sweep tag --runs 1 --out s --policy chaser=mine.py:Mine --vary turns=3,1 --time-limit"
    )
    status, _, said = hueandcry(f"{command} 1")
    assert status == 0 and re.search("mine.py, line 4, in decide: .* time limit of 1 s", said)
    monkeypatch.setenv("MENDED", "yes")
    assert "1 of 2 games failed" in hueandcry(f"{command} 1")[2]
    assert "failed" not in hueandcry(f"{command} 60")[2]
    assert lab.Results("s").frame.digest.notna().tolist() == [True, True]


@pytest.mark.one_python
def test_a_worker_stuck_in_compiled_code_is_ended_and_the_rest_go_on(tmp_path):
    (file := tmp_path / "é.py").write_text(LOOPS)
    how = {"policies": {"chaser": f"{file}:Mine"}, "workers": 1, "progress": False}
    with pytest.warns(UserWarning, match="2 of 3 games failed"):
        rows = hc.sweep("tag", 1, {"turns": [1, 2, 3]}, time_limit=1, **how)
    places = [str(error).partition(":")[0] for error in rows.error[:2]]
    assert places == [f"{file}, line {line}, in decide" for line in (4, 5)] and rows.digest[2]
