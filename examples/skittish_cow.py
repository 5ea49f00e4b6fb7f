"""Your own agent: a cow that also shies from people she cannot see, and runs twice as far.

    hueandcry run cattle-raid --agent cow=examples/skittish_cow.py:SkittishCow
    hueandcry sweep cattle-raid --runs 200 --out cows \\
        --vary agent.cow=default,examples/skittish_cow.py:SkittishCow
"""

import hueandcry as hc


class SkittishCow(hc.Cow):
    def fears(self, group):
        return super().fears(group) or self.gap_to(group) < 12

    def stride(self):
        return 2 * super().stride()
