"""Readable records of how the built-in scenarios play, which show any change in behaviour.

`python tests/play/playthroughs.py [SCENARIO ...]` rewrites the stored ones. Read the diff.

A tabletop game is kept whole. A flowing crowd magnifies the last bit of a sum, which differs
between processors, so of those only the opening is kept, and some means with their tolerance.
"""

import json
import re
import sys
from pathlib import Path
from statistics import fmean, stdev

import numpy as np

import hueandcry as hc
from hueandcry.model import Measured, Watcher, plain
from hueandcry.scenarios.registry import built_in_files

FOLDER = Path(__file__).parent / "stored"
SEEDS = range(3)
SMALLER = {
    "chase": {"civilians": 300, "seconds": 10},
    "city": {"civilians": 400, "turns": 5},
    "drive": {"cows": 14, "seconds": 40},
    "forum": {"civilians": 100, "seconds": 20},
    "night-raid": {"cows": 8, "seconds": 40},
    "plaza": {"people": 200, "seconds": 30},
}
OPENING_SECONDS = 1.0
MOST_LISTED = 60
DECIMAL = re.compile(r"(-?\d+\.\d+)")
MEAN = re.compile(r"(.*) = (\S+) ± (\S+)")


def rounded(data):
    text = json.dumps(data, default=plain, ensure_ascii=False)
    return re.sub(r"-?\d+\.\d+(e-?\d+)?|-?\de-\d+", lambda m: f"{float(m[0]):.2f}", text)


class Scribe(Watcher):
    """Writes down a game's answers and events in order, and the figures that have changed."""

    def __init__(self, game):
        self.game, self.lines, self.told, self.figures = game, [], 0, {}
        game.watch(self)

    def on_answer(self, decision, answer, by_policy):
        self.tell_events()
        fields = {key: it for key, it in answer.to_json().items() if "reason" not in key}
        action = fields.pop("action")
        said = "".join(f" {key}={rounded(value)}" for key, value in fields.items())
        self.lines.append(f"  > {decision.side}, asked {decision.kind}: {action}{said}")

    def on_turn_end(self):
        self.tell_events()
        figures = self.game.figures
        self.tell_figures(figures, range(len(figures)))
        self.lines.append(f"End of turn {self.game.turn}")

    def tell_events(self):
        for event in self.game.events[self.told :]:
            secret = f" (known to {', '.join(event.seen_by)})" if event.seen_by else ""
            self.lines.append(f"  {event.rule} {event.text}{secret}")
        self.told = len(self.game.events)

    def tell_figures(self, columns, rows):
        rules, changed = self.game.spec.rules, []
        for row in rows:
            kind, state = rules.kinds[columns.kind[row]].name, rules.states[columns.state[row]].name
            now = (kind, state, *columns.xy[row])
            last = self.figures.get(row)
            if not (last and last[:2] == now[:2] and np.allclose(last[2:], now[2:], atol=1e-5)):
                changed.append(f"{kind} {row} {state} {now[2]:.2f} {now[3]:.2f}")
            self.figures[row] = now
        self.lines += ["    " + "; ".join(changed[k : k + 3]) for k in range(0, len(changed), 3)]


class OpeningScribe(Scribe):
    """Writes down only where some of the figures are at the start and after the opening."""

    def on_answer(self, decision, answer, by_policy):
        pass

    def on_turn_end(self):
        pass

    def on_frame(self, frame):
        if frame.time in (0.0, OPENING_SECONDS) and f"At {frame.time:g} s" not in self.lines:
            self.lines.append(f"At {frame.time:g} s")
            self.tell_figures(frame, range(0, len(frame.xy), len(frame.xy) // MOST_LISTED + 1))


def means(results):
    """Each numeric metric's mean, give or take its spread between seeds and a tenth of itself."""
    for key in results[0].metrics:
        values = [result.metrics[key] for result in results]
        if all(isinstance(value, int | float) for value in values):
            whole = all(isinstance(value, int) for value in values)
            tolerance = 0.1 * abs(fmean(values)) + 2 * stdev(values) + whole
            yield f"{key} = {fmean(values):.2f} ± {tolerance:.2f}"


def playthrough(name):
    """The lines for one scenario."""
    scenario, lines, results = hc.load(name, SMALLER.get(name)), [], []
    for seed in SEEDS:
        game = hc.Game(scenario, seed)
        whole = isinstance(game.motion, Measured)
        scribe = (Scribe if whole else OpeningScribe)(game)
        results.append(result := game.run())
        lines += [f"# {name}, seed {seed}", *scribe.lines]
        if whole:
            lines += [f"Winner: {result.winner}", rounded(result.scores), rounded(result.metrics)]
    return lines if whole else [*lines, "# Means over those seeds", *means(results)]


def agrees(stored, played):
    """Whether two lines say the same, but for the rounding of a last digit or within a ±."""
    if (old := MEAN.fullmatch(stored)) and (new := MEAN.fullmatch(played)):
        return old[1] == new[1] and abs(float(old[2]) - float(new[2])) <= float(old[3])
    old, new = DECIMAL.split(stored), DECIMAL.split(played)
    return old[::2] == new[::2] and all(
        abs(float(a) - float(b)) <= 1.01 * 10 ** -len(a.partition(".")[2])
        for a, b in zip(old[1::2], new[1::2], strict=True)
    )


if __name__ == "__main__":
    for name in sys.argv[1:] or built_in_files():
        (FOLDER / f"{name}.txt").write_text("\n".join(playthrough(name)) + "\n", "utf-8")
