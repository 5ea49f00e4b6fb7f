"""Plain ways to play Cattle Raid, and some tricks."""

from hueandcry.model import Answer, Decision, RandomPolicy, View
from hueandcry.scenarios.cattle_raid.choices import Deed
from hueandcry.scenarios.cattle_raid.facts import Report
from hueandcry.scenarios.cattle_raid.policies import Outlook, Outposts, Plan, Stealth


class BestOdds(RandomPolicy):
    """Takes the option with the best odds, and with none makes for the pen or for home."""

    def decide(self, view: View, decision: Decision) -> Answer:
        options = view.options(decision)
        if rolled := [option for option in options if option.odds is not None]:
            return max(rolled, key=lambda option: option.odds or 0.0).answer
        for option in options if decision.kind == "act" else ():
            group = view.facts.groups.get(option.answer.actor)
            wanted = ("leave", "towards home") if group and group.cows else ("wake", "the pen")
            if any(words in option.label for words in wanted):
                return option.answer
        return super().decide(view, decision)


class StandStill(RandomPolicy):
    def decide(self, view: View, decision: Decision) -> Answer:
        return Answer("done") if decision.kind == "act" else super().decide(view, decision)


class LastTurnDash(Stealth):
    """Waits for the last turn, when an alarm ends the game before anyone can answer."""

    def strike_turn(self, look: Outlook) -> int:
        return look.settings.turns

    def stalks(self, look: Outlook) -> bool:
        return False


class AllOut(Outposts):
    """Takes the table and column as they come, and charges whatever the odds."""

    optional_decisions = ()

    def weigh_charge(self, look: Outlook, group: Report, deed: Deed) -> Plan:
        return Plan(25, "Charge.")


LEAGUE = {
    "cattle-raid": {
        "herdsmen": {
            "random": "random",
            "best odds": BestOdds,
            "stand still": StandStill,
            "rush": AllOut,
        },
        "rustlers": {
            "random": "random",
            "best odds": BestOdds,
            "stand still": StandStill,
            "rush": "rush",
            "pillage": "pillage",
            "stalk the sentries": "stalker",
            "last-turn dash": LastTurnDash,
        },
    }
}
