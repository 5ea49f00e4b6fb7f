"""Your own agent, with a parameter to sweep and a variable to watch: word spreads through a crowd.

    hueandcry serve city --agent civilian=examples/witness.py:Witness
    hueandcry sweep city --runs 20 --out word --agent civilian=examples/witness.py:Witness \\
        --vary agent.civilian.alertness=0.02,0.1,0.3
"""

import hueandcry as hc


class Witness(hc.Civilian):
    alertness = hc.parameter(0.3, "Chance a turn of passing the word on.", ge=0, le=1)
    informed = hc.variable(False, "Has heard the cry.")

    def set_up(self):
        self.informed = self.rng.random() < 0.1

    def step(self):
        if self.heard:
            self.informed = True
        if self.informed and self.rng.random() < self.alertness:
            self.shout("Stop, thief!", 8)
