"""`city`: how cost and memory grow with the crowd, and whether street life keeps moving."""

from pathlib import Path

import numpy as np
from scipy.spatial import KDTree

import hueandcry as hc
from hueandcry.model import Answer, Decision, Frame, RandomPolicy, View, Watcher, spine_gap

from .growth import growth
from .table import Row

MAPS = Path(__file__).parents[2] / "shared" / "maps"
HELSINKI = MAPS / "helsinki.osm.pbf"
TOWNS = (
    ("the generated district", None, 5000, 60),
    ("Neukölln", MAPS / "neukolln.osm", 2000, 40),
    ("West Oakland", MAPS / "west_oakland.osm.bz2", 3000, 80),
    ("Helsinki", HELSINKI, 10_000, 400),
)
STUCK = 180
"""The seconds within two metres of one spot that count as being stuck."""


class Bystander(RandomPolicy):
    """Leaves the crowd alone and passes where it may, so that the game runs to its last turn."""

    def decide(self, view: View, decision: Decision) -> Answer:
        if decision.batch:
            return Answer(decision.batch.action)
        answers = (option.answer for option in decision.offers or view.options(decision))
        return next((a for a in answers if a.action in ("pass", "hold")), None) or super().decide(
            view, decision
        )


class StreetWatch(Watcher):
    """Counts overlaps and reversing cars in every frame, and times how long anyone stays put."""

    def __init__(self, game: hc.Game) -> None:
        self.figures = figures = game.figures
        self.is_car, self.last = figures.half_length > 0, figures.xy.copy()
        self.spot, self.since = figures.xy.copy(), np.zeros(len(figures))
        self.longest, self.was_solid = np.zeros(len(figures)), figures.solid
        self.overlaps = self.reversals = 0
        self.time, self.gone, self.seconds = 0.0, np.zeros(len(figures)), np.zeros(len(figures))
        game.watch(self)

    def on_frame(self, frame: Frame) -> None:
        f, solid = self.figures, self.figures.solid
        about = solid & self.was_solid & (f.side < 0) & (f.state != f.state_code["parked"])
        dx, dy = (f.xy - self.last).T
        forward = dx * np.cos(f.heading) + dy * np.sin(f.heading)
        self.reversals += int((about & self.is_car & (forward < 0)).sum())
        self.gone += np.hypot(dx, dy) * about
        self.seconds += (frame.time - self.time) * about
        left = ~about | (np.hypot(*(f.xy - self.spot).T) > 2)
        self.spot[left], self.since[left] = f.xy[left], frame.time
        np.maximum(self.longest, frame.time - self.since, out=self.longest)
        self.last, self.was_solid, self.time = f.xy.copy(), solid, frame.time
        cars, rows = np.flatnonzero(solid & self.is_car), np.flatnonzero(solid)
        trees = (KDTree(f.xy[some], balanced_tree=False) for some in (cars, rows))
        near = KDTree.sparse_distance_matrix(*trees, 4.4, output_type="ndarray")
        a, b = cars[near["i"]], rows[near["j"]]
        reach = (f.radius + f.half_length)[a] + (f.radius + f.half_length)[b]
        for car, other in np.column_stack([a, b])[(a != b) & (near["v"] < reach)].tolist():
            shapes = f.heading[car], f.half_length[car], f.heading[other], f.half_length[other]
            gap = spine_gap(*(f.xy[other] - f.xy[car]), *shapes)
            self.overlaps += gap < f.radius[car] + f.radius[other] - 1e-6

    def speed(self, rows: np.ndarray) -> float:
        """The mean speed of those figures while they were about, in metres a second."""
        return float(self.gone[rows].sum() / self.seconds[rows].sum())


def street_life(name: str, path: Path | None, people: int, cars: int, turns: int) -> list[Row]:
    """Watch a town for `turns` in which neither side does anything."""
    scenario = hc.load("city", {"civilians": people, "cars": cars, "turns": turns}, map=path)
    game = hc.Game(scenario, policies=dict.fromkeys(("hider", "pursuer"), Bystander))
    game.set_up()
    watch = StreetWatch(game)
    game.run()
    faults = watch.overlaps + watch.reversals + int((watch.longest >= STUCK).sum())
    on_foot, in_cars = watch.longest[~watch.is_car].max(), watch.longest[watch.is_car].max()
    return [
        Row(
            f"{people:,} people and {cars} cars in {name} for {game.clock / 60:.0f} minutes: "
            f"overlaps with cars, cars reversing, figures stuck for {STUCK} s",
            f"{faults} (longest halt {on_foot:.0f} s on foot, {in_cars:.0f} s by car; mean speeds "
            f"{watch.speed(~watch.is_car):.2f} and {watch.speed(watch.is_car):.1f} m/s)",
            target="0",
            met=faults == 0,
        )
    ]


def measure(quick: bool) -> list[Row]:
    if quick:
        return street_life(TOWNS[0][0], None, 300, 20, 3)
    settings = {n: {"civilians": n, "cars": n // 200, "turns": 30} for n in (10_000, 100_000)}
    rows = growth("Helsinki", "city", settings, HELSINKI, 6) if HELSINKI.exists() else []
    for name, path, people, cars in TOWNS:
        if path is None or path.exists():
            rows += street_life(name, path, people, cars, 150)
        else:
            rows.append(Row(f"Street life in {name}", f"skipped: needs ../shared/maps/{path.name}"))
    return rows
