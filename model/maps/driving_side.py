"""Which side of the road cars keep to."""

import tomllib
from pathlib import Path
from typing import Literal

import shapely

from ..basics.arrays import Point

Side = Literal["left", "right"]


def driving_side_at(place: Point, clockwise: list[bool], chosen: Side | None) -> tuple[Side, str]:
    """The side at a latitude and longitude, and a note that says why.

    The borders are coarse, so a map's roundabouts overrule them if they all agree.
    """
    if chosen:
        return chosen, f"Cars keep {chosen}, as driving_side is set."
    data = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    left = bool(shapely.intersects_xy(shapely.from_wkt(data["left"]), place[1], place[0]).any())
    why = "as in this country"
    if set(clockwise) == {not left}:
        left, why = not left, "as on every roundabout of the map, though not in this country"
    side: Side = "left" if left else "right"
    return side, f"Cars keep {side}, {why}. The setting driving_side overrules it."
