"""Your own policy, for any side of any rulebook: take the best odds on offer.

    hueandcry run mob-rules --policy pursuer=examples/gambler.py:Gambler
    hueandcry sweep mob-rules --runs 200 --out odds \\
        --vary policy.pursuer=random,examples/gambler.py:Gambler
"""

import hueandcry as hc


class Gambler(hc.Policy):
    def decide(self, view, decision):
        options = view.options(decision)
        if bets := [option for option in options if option.odds]:
            best = max(bets, key=lambda option: option.odds)
            return best.answer._replace(reason=f"The best odds: {best.odds:.0%}.")
        any_one = options[self.rng.integers(len(options))]
        return any_one.answer._replace(reason="Nothing to bet on.")
