"""Makes the recordings in format_1/, and notes what was in each game as it was played.

Once format 1 is released these files never change: later versions must go on opening them.
"""

import json
import sys
from pathlib import Path

import hueandcry as hc
from hueandcry.model import Watcher

KEPT = {
    "mob-rules": {"turns": 2},
    "slave-mob": {"turns": 1},
    "cattle-raid": {"turns": 1},
    "bottleneck": {"seconds": 2, "crowd.0.count": 10},
}


class Frames(Watcher, dict):
    """The frames that no later one superseded."""

    def on_frame(self, frame):
        self[frame.time, frame.turn] = frame


def keep(name, folder):
    game = hc.Game(hc.load(name, KEPT[name]), seed=1)
    game.watch(frames := Frames())
    with hc.Recorder(game, folder / f"{name}.hue", overwrite=True):
        game.run()
    states = game.spec.rules.states
    last = [figure for figure in game.figures.agents if game.figures.present[figure.unique_id]][-1]
    return {
        "rules": game.spec.rules.name,
        "digest": game.digest,
        "turns": game.turn,
        "frames": len(frames),
        "rows": sum(states[code].present for frame in frames.values() for code in frame.state),
        "last_row": [game.clock, game.turn, last.unique_id, last.kind, *last.xy, last.state],
        "events": len(game.events),
        "last_event": game.events[-1].text,
        "features": len(game.terrain.features),
        "walkable": game.terrain.walkable.area,
    }


if __name__ == "__main__":
    folder = Path(__file__).parent / "format_1"
    if folder.exists() and sys.argv[1:] != ["--force"]:
        sys.exit(f"{folder} holds a released format's recordings; --force replaces them.")
    folder.mkdir(exist_ok=True)
    known = {name: keep(name, folder) for name in KEPT}
    (folder / "known.json").write_text(json.dumps(known, indent=1) + "\n")
