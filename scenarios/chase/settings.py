"""The settings of a chase. How people behave is in their own parameters."""

from typing import Self

from pydantic import model_validator

from hueandcry.model import MOST_FIGURES, Point, setting

from .. import map_settings
from ..live import LiveSettings

FUGITIVE, CHASER = SIDES = ("fugitive", "chaser")


class ChaseSettings(LiveSettings):
    """Places are [x, y] in metres."""

    civilians: int = setting(
        1500, "People in the streets.", "C-6", ge=0, le=MOST_FIGURES - 60_000, set_up=True
    )
    groups: float = setting(0.5, "The share who walk in company.", "C-6", ge=0, le=1, set_up=True)
    cars: int = setting(15, "Cars, where there are roads.", "C-6", ge=0, le=50_000, set_up=True)
    fugitives: int = setting(1, "Those on the run.", "C-2", ge=1, le=50, set_up=True)
    chasers: int = setting(3, "Those after them.", "C-2", ge=1, le=200, set_up=True)
    fugitives_at: tuple[Point, ...] = setting(
        (), "Where the first start, as [[x, y], ...].", "C-2", set_up=True
    )
    chasers_at: tuple[Point, ...] = setting(
        (), "Where the first start, as [[x, y], ...].", "C-2", set_up=True
    )
    alarm_at: Point | None = setting(
        None, "Where the chasers are told that he was; by default his start.", "C-2", set_up=True
    )
    exits: int = setting(
        2, "Exits to choose, where there are roads.", "C-2", ge=0, le=20, set_up=True
    )
    exits_at: tuple[Point, ...] | None = setting(
        None, "Your own exits; an empty list for none.", "C-2", set_up=True
    )
    exit_radius: float = setting(2.5, "How near an exit is through it.", "C-8", ge=0.5, le=50)
    lookalikes: float = setting(
        0.01, "The share of civilians who look like him.", "C-3", ge=0, le=1, set_up=True
    )
    cry: bool = setting(True, "Whether bystanders raise and pass the cry.", "C-7")
    quarter: float | None = setting(
        None,
        "Metres across a generated town, or the part cut from a map. By default 200, or more for "
        "a crowd that would not fit.",
        "C-2",
        ge=120,
        le=3000,
        set_up=True,
    )
    town_seed: int = map_settings.town_seed("C-2")
    latitude: float | None = map_settings.latitude("C-2")
    longitude: float | None = map_settings.longitude("C-2")
    driving_side: map_settings.DrivingSide = map_settings.driving_side("C-2")

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        map_settings.check_middle(self)
        return self
