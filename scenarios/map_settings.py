"""The settings that choose a town, or a part of a map, for any rulebook that is played in streets.

Each is made for the `rule` that it comes under, so that it keeps its place among the others.
"""

from pathlib import Path
from typing import Any, Literal, Protocol

from hueandcry import model
from hueandcry.model import InputError, Terrain, setting

DrivingSide = Literal["local", "left", "right"]
_MIDDLE = "The middle of the part cut from a map."


class OnAMap(Protocol):
    """Settings that include these."""

    @property
    def latitude(self) -> float | None: ...

    @property
    def longitude(self) -> float | None: ...

    @property
    def driving_side(self) -> DrivingSide: ...


def town_seed(rule: str) -> Any:
    return setting(0, "Which town is generated.", rule, ge=0, le=2**31, set_up=True)


def latitude(rule: str) -> Any:
    return setting(None, _MIDDLE, rule, ge=-90, le=90, set_up=True)


def longitude(rule: str) -> Any:
    return setting(None, _MIDDLE, rule, ge=-180, le=180, set_up=True)


def driving_side(rule: str) -> Any:
    return setting("local", "The side that cars keep to on a map.", rule, set_up=True)


def check_middle(settings: OnAMap) -> None:
    """Raise InputError if only half of the middle is given."""
    if (settings.latitude is None) != (settings.longitude is None):
        raise InputError("give both or neither", key=("latitude", "longitude"))


def read_map(
    path: Path, settings: OnAMap, *, table: float | None = None, quarter: float | None = None
) -> Terrain:
    """The part of a map that the settings choose: a `table` in inches, or a `quarter` in metres."""
    north, east = settings.latitude, settings.longitude
    centre = None if north is None or east is None else (north, east)
    side = None if settings.driving_side == "local" else settings.driving_side
    return model.read_map(path, table, centre, quarter=quarter, driving_side=side)
