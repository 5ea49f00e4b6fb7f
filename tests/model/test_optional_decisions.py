"""Decisions that a rulebook gains after release, and recordings made before a correction."""

import pytest

import hueandcry as hc
from hueandcry.model import Decision, Option, RandomPolicy
from hueandcry.scenarios import replaying, rulebook

CALLS = [Option(hc.Answer("call", value=word), word) for word in ("quiet", "loud")]


def later(default):
    class Later(rulebook("tag")):
        corrections = ("T-1: a call opens the turn",)

        def turn(self):
            asked = Decision("chaser", "call", "T-1", "How?", offers=CALLS, default=default.answer)
            if (yield asked).value == "loud":
                self.game.log("T-1", "Coming!")
            yield from super().turn()

    return Later


class Old(RandomPolicy):
    def decide(self, view, decision):
        assert decision.kind != "call"
        return super().decide(view, decision)


class New(RandomPolicy):
    optional_decisions = ("call",)


def game_of(policy):
    return hc.Game(
        hc.Scenario("tag", later(CALLS[0]), hc.load("tag").settings), 1, {"chaser": policy}
    )


def calls(game):
    return sum(event.text == "Coming!" for event in game.events)


def test_only_a_policy_that_asks_is_asked():
    old, new = game_of(Old), game_of(New)
    old.run(), new.run()
    assert calls(old) == 0 < calls(new)


@pytest.mark.parametrize("asks", [False, True])
def test_only_a_seat_that_asks_is_asked_and_it_forks_in_mid_turn(asks):
    game, kinds = game_of(New), set()
    if asks:
        game.ask_everything.add("chaser")
    expected = game_of(New).run()
    while decision := game.pending:
        kinds.add(decision.kind)
        assert game.fork().run() == expected
        game.submit()
    assert ("call" in kinds) == asks


def test_an_older_recording_gets_the_default_or_is_told_what_was_corrected(tmp_path, monkeypatch):
    game = hc.Game(hc.load("tag"))
    with hc.Recorder(game, tmp_path / "old.hue"):
        game.run()
    with hc.Recording(tmp_path / "old.hue") as recording:
        monkeypatch.setattr(replaying, "rulebook", lambda name: later(CALLS[0]))
        assert hc.replay(recording).result == game.result
        monkeypatch.setattr(replaying, "rulebook", lambda name: later(CALLS[1]))
        with pytest.raises(hc.InputError, match=r"turn 1 .*corrected.*a call opens.*played back"):
            hc.replay(recording)
