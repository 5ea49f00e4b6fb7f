"""Walking experiments, measured with PedPy on the trajectories that a game shows."""

from collections.abc import Callable, Mapping
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pedpy

import hueandcry as hc
from hueandcry.model import Frame, Watcher

WALKS = Path(__file__).parents[2] / "shared" / "walks"
SEEDS = (0, 1, 2)
_DIAGONAL = (0, 0), (-50, -50)


class Tracks(Watcher):
    """Plays a walk to its end and keeps everybody's trajectory."""

    def __init__(self, scenario: hc.Scenario, seed: int) -> None:
        self.game = game = hc.Game(scenario, seed)
        self._frames: dict[int, np.ndarray] = {}
        game.watch(self)
        self.metrics = game.run().metrics
        table = pd.DataFrame(np.vstack([*self._frames.values()]), columns=["id", "frame", "x", "y"])
        table = table.astype({"id": int, "frame": int})
        self.data = pedpy.TrajectoryData(table, game.settings.frames_per_second)

    def on_frame(self, frame: Frame) -> None:
        rows = np.flatnonzero(self.game.figures.present)
        number = round(frame.time * self.game.settings.frames_per_second)
        self._frames[number] = np.column_stack([rows, np.full(len(rows), number), frame.xy[rows]])

    def crossings(self, *line: tuple[float, float]) -> np.ndarray:
        """The seconds at which people first cross a line."""
        return np.sort(self.crossed(*line).frame.to_numpy()) / self.data.frame_rate

    def crossed(self, *line: tuple[float, float]) -> pd.DataFrame:
        """Each person's `frame`, `x` and `y` on first crossing a line, by id."""
        at = pedpy.MeasurementLine(line)
        frames = pedpy.compute_n_t(traj_data=self.data, measurement_line=at)[1]
        return frames.merge(self.data.data[["id", "frame", "x", "y"]]).set_index("id")

    def speeds_along_x(self, x: tuple[float, float], seconds: tuple[float, float]) -> pd.DataFrame:
        """Each person's `v_x` in each frame spent in that stretch at that time."""
        speeds = pedpy.compute_individual_speed(
            traj_data=self.data,
            frame_step=1,
            compute_velocity=True,
            speed_calculation=pedpy.SpeedCalculation.BORDER_EXCLUDE,
        ).merge(self.data.data[["id", "frame", "x"]])
        time = speeds.frame / self.data.frame_rate
        return speeds[speeds.x.between(*x) & time.between(*seconds)]


def last_arrival(tracks: Tracks) -> float:
    return tracks.metrics["last_arrival"]


def _flow(tracks: Tracks, *line: tuple[float, float]) -> float:
    """Persons a second over a line. It is zero unless everybody gets through."""
    times = tracks.crossings(*line)
    through = tracks.metrics["arrived"] == tracks.metrics["people"]
    return (len(times) - 1) / float(np.ptp(times)) if through else 0.0


def gate_flow(tracks: Tracks) -> float:
    return _flow(tracks, (-50, 0), (50, 0))


def corner_flow(tracks: Tracks) -> float:
    return _flow(tracks, *_DIAGONAL)


def corner_berth(tracks: Tracks) -> float:
    """The median distance from the inner corner at which people cross the diagonal."""
    crossed = tracks.crossed(*_DIAGONAL)
    return float(np.hypot(crossed.x, crossed.y).median())


def corner_seconds(tracks: Tracks) -> float:
    """The median time from 3 m before the corner to 3 m after it."""
    before, after = tracks.crossed((3, 0), (3, -50)), tracks.crossed((0, 3), (-50, 3))
    return float((after.frame - before.frame).median()) / tracks.data.frame_rate


def corridor_speed(tracks: Tracks) -> float:
    return float(tracks.speeds_along_x((28, 38), (5, 15)).v_x.mean())


def two_way_speed(tracks: Tracks) -> float:
    """The first crowd walks up the x axis, and the second down it."""
    speeds = tracks.speeds_along_x((10, 20), (30, 120))
    return float((speeds.v_x * np.where(tracks.game.rulebook.crowd[speeds.id], -1, 1)).mean())


class Experiment(NamedTuple):
    """A file in ../shared/walks, and the band that the median of three seeds must fall in."""

    name: str
    measure: Callable[[Tracks], float]
    unit: str
    observed: tuple[float, ...]
    band: tuple[float, float]

    def values(self, settings: Mapping[str, Any] | None = None) -> list[float]:
        scenario = hc.load(WALKS / f"{self.name}.toml", settings)
        return [self.measure(Tracks(scenario, seed)) for seed in SEEDS]

    def holds(self, values: list[float]) -> bool:
        return min(values) > 0 and self.band[0] <= median(values) <= self.band[1]


EXPERIMENTS = (
    Experiment("lone-walker", last_arrival, "s", (), (26, 34)),
    Experiment("gate-0.5", gate_flow, "persons/s", (1.15,), (0.92, 1.38)),
    Experiment("gate-1.0", gate_flow, "persons/s", (1.85, 1.90), (1.62, 2.19)),
    Experiment("gate-2.0", gate_flow, "persons/s", (3.55, 3.91), (3.02, 4.50)),
    Experiment("gate-3.0", gate_flow, "persons/s", (6.69,), (5.69, 7.69)),
    Experiment("corner-3.0", corner_flow, "persons/s", (3.03,), (2.6, 3.3)),
    Experiment("corner-3.0", corner_berth, "m from the corner", (0.97,), (0.7, 1.3)),
    Experiment("corner-3.0", corner_seconds, "s round it", (6.9,), (5.5, 8.5)),
    Experiment("corridor-0.5", corridor_speed, "m/s", (1.34,), (1.20, 1.44)),
    Experiment("corridor-1.68", corridor_speed, "m/s", (0.96,), (0.63, 1.06)),
    Experiment("corridor-3.06", corridor_speed, "m/s", (0.34,), (0.22, 0.44)),
    Experiment("two-way", two_way_speed, "m/s", (1.03,), (0.82, 1.24)),
)
