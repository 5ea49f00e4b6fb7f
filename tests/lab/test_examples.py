"""Each example does what it says."""

import runpy

from support import ROOT

import hueandcry as hc
from hueandcry.model import Watcher

EXAMPLES = ROOT / "examples"


def test_tag_is_played_to_its_end(capsys):
    runpy.run_path(str(EXAMPLES / "tag.py"), run_name="__main__")
    assert capsys.readouterr().out.startswith("Result(scenario='tag', seed=1, turns=")


def test_the_gambler_bets():
    reasons = []

    class Listener(Watcher):
        def on_answer(self, decision, answer, by_policy):
            reasons.append(answer.reason)

    game = hc.Game(hc.load("mob-rules"), 0, {"pursuer": f"{EXAMPLES / 'gambler.py'}:Gambler"})
    game.watch(Listener())
    game.step()
    assert any(reason.startswith("The best odds") for reason in reasons)


def test_the_skittish_cow_changes_the_raid():
    cows = {"agent.cow": ["default", f"{EXAMPLES / 'skittish_cow.py'}:SkittishCow"]}
    frame = hc.sweep("cattle-raid", 4, cows, workers=0, progress=False)
    assert frame.error.isna().all() and frame.digest.nunique() > 4


def test_the_collector_has_a_row_a_turn(capsys):
    left = runpy.run_path(str(EXAMPLES / "collecting.py"))
    turns = left["collector"].get_model_vars_dataframe()
    assert len(turns) == left["game"].turn + 1 and turns.flesh.iloc[-1] < turns.flesh.iloc[0]
    assert "The worst hurt" in capsys.readouterr().out
