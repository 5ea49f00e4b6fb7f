"""Who is in a night raid, and what they can do to it: cry out, and open the gate."""

from typing import Any

from hueandcry.agents import live
from hueandcry.model import (
    PERSON_RADIUS,
    Game,
    InputError,
    Kind,
    Mark,
    Point,
    State,
    Terrain,
    as_points,
    stream,
)

from ..herding import Herding
from . import village
from .settings import HERDSMEN, RUSTLERS, SIDES, NightRaidSettings


class RaidState(Herding[NightRaidSettings]):
    """`trail_away` leads to the rustlers' `home`. `sounds` are those of the last turn: a place,
    how far it carried, and the side that made it, if any did."""

    sides = SIDES
    kinds = (
        Kind("cow", live.Cow, "Cow", "cow"),
        Kind("herdsman", live.Herdsman, "Herdsman", "triangle"),
        Kind("sentry", live.Sentry, "Sentry", "square"),
        Kind("rustler", live.Rustler, "Rustler", "diamond"),
    )
    states = (
        State("grazing"),
        State("stampeding", tone="danger"),
        State("active"),
        State("asleep", tone="neutral"),
        *(State(name, present=False) for name in ("stolen", "captured", "escaped")),
    )

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        settings, terrain, pen, figures = self.settings, game.terrain, self.pen, game.figures
        rng, raiders = stream(game.seed, "places"), self.places("rustlers_at", settings.rustlers)
        chosen = village.far_from_huts(terrain, pen, self.trail_home, self.open_ground(), rng)
        self.home: Point = [*self.places("home_at", None), chosen][0]
        if settings.home_at and pen.holds(as_points(self.home)).item():
            raise InputError("that is inside the pen.", key="home_at")
        self.trail_away = live.Trail(terrain, self.home, pen.gate)

        gap = figures.parameters[figures.kind_code["sentry"]]["round_gap"]
        usual = {
            "herdsman": village.beds(terrain, pen, self.home, settings.herdsmen),
            "sentry": village.posts(terrain, pen, gap, settings.sentries, rng),
            "rustler": self.home + rng.uniform(-3, 3, (settings.rustlers, 2)),
        }
        given = (
            self.places("herdsmen_at", settings.herdsmen),
            self.places("sentries_at", settings.sentries),
            raiders,
        )
        for (kind, points), own in zip(usual.items(), given, strict=True):
            state, side = "asleep" if kind == "herdsman" else "active", SIDES[kind == "rustler"]
            self.add_people(kind, [*own, *points[len(own) :]], state, PERSON_RADIUS, side)
        game.terrain = terrain.with_features([*terrain.features, *pen.gates()])
        self.unaware: Terrain | None = game.terrain
        """The terrain with the gate shut, until a herdsman or a sentry has seen it open."""
        self.barriers, self._open = live.barriers(game.terrain), terrain
        self.add_cows(settings.cows, pen.middle, in_pen=True)
        for rustler in self.people(RUSTLERS):
            rustler.face(pen.gate)
        self.sounds: list[tuple[Point, float, str | None]] = []
        self.pursuits: list[tuple[Any, Any]] = []
        self.times: dict[str, float | None] = dict.fromkeys(
            ("heard_time", "alarm_time", "gate_time")
        )

    @property
    def daylight(self) -> float:  # type: ignore[override]
        """N-3: it grows slowly at first."""
        moon, late = self.settings.moonlight, min(self.game.clock / self.settings.dawn, 1.0)
        return moon + (1 - moon) * late**2

    @property
    def gate_open(self) -> bool:
        """The truth of it, which a Drover learns through `sees_gate_open`."""
        return self.times["gate_time"] is not None

    def first(self, name: str) -> bool:
        """Note the time of an event. Returns whether it is the first of its sort."""
        if new := self.times[name] is None:
            self.times[name] = self.game.clock
        return new

    def open_gate(self, rustler: Any) -> None:
        """N-7: it stays open."""
        if self.first("gate_time"):
            self.game.terrain, self.barriers = self._open, self.trail_home.barriers
            text = f"Rustler {rustler.unique_id} opens the gate."
            self.game.log("N-7", text, rustler.unique_id, seen_by=(RUSTLERS,), moment="Gate open")

    def cry(self, crier: Any, word: live.Word, voice: float) -> None:
        """N-6: whoever is within earshot hears it, of either side."""
        near = [it for it in self.people() if it.distance_to(crier) <= voice * it.earshot]
        crier.tell(near, word)
        self.sounds.append((crier.xy, voice, HERDSMEN))
        if self.first("alarm_time"):
            text = f"{crier.kind.title()} {crier.unique_id} raises the alarm."
            marks = [Mark("ripple", crier.xy, radius=voice, tone=HERDSMEN)]
            self.game.log(
                "N-5", text, crier.unique_id, seen_by=(HERDSMEN,), moment="Alarm", marks=marks
            )
