"""What OpenStreetMap's tags mean here."""

import re

from .plan import LANE

Tags = dict[str, str]

SUBJECTS = ("highway", "building", "amenity", "leisure", "landuse", "natural", "place", "waterway")
_PARKING = tuple(
    f"parking:{lane}{side}" for lane in ("", "lane:") for side in ("both", "left", "right")
)
KEYS = {
    *SUBJECTS,
    *_PARKING,
    *("name", "area", "width", "lanes", "oneway", "junction", "driving_side", "footway"),
    *("tunnel", "bridge", "layer", "covered", "indoor", "location", "building:min_level"),
    *("access", "foot", "motor_vehicle", "parking", "crossing"),
}
"""The only tags that are read."""

_QUIET = {"residential", "unclassified", "tertiary", "living_street", "road"}
_MAIN = {"trunk", "primary", "secondary"}
_PATH_WIDTHS = {
    **dict.fromkeys(("footway", "path", "steps", "cycleway", "bridleway", "platform"), 2.5),
    "track": 3.0,
    "service": 3.5,
    "pedestrian": 8.0,
}
_GREEN = {
    "leisure": {"park", "garden", "playground", "pitch", "common", "dog_park"},
    "landuse": {"grass", "forest", "meadow", "cemetery", "village_green", "recreation_ground"},
    "natural": {"wood", "scrub", "grassland", "heath"},
}


def number(tags: Tags, key: str, default: float = 0.0) -> float:
    """The number that a tag's value starts with."""
    found = re.match(r"-?\d{1,3}([.,]\d{1,3})?", tags.get(key, ""))
    return float(found[0].replace(",", ".")) if found else default


def is_set(tags: Tags, key: str) -> bool:
    """Whether the tag is there with any value but "no"."""
    return tags.get(key, "no") != "no"


def is_street(tags: Tags) -> bool:
    """Whether it is a road for everyday traffic. Driveways and service roads count as paths."""
    kind = tags.get("highway", "").removesuffix("_link")
    shut = tags.get("motor_vehicle", tags.get("access")) in ("no", "private")
    return kind in _QUIET | _MAIN and not shut


def street_width(tags: Tags) -> float:
    """The metres that its lanes take up."""
    least = 1 if direction(tags) else 2
    return LANE * min(max(round(number(tags, "lanes")), least), 2 * least) + 0.4


def direction(tags: Tags) -> int:
    """1 or -1 if traffic goes only with or against the order of the way's nodes, else 0."""
    value = tags.get("oneway", "yes" if tags.get("junction") in ("roundabout", "circular") else "")
    return 1 if value in ("yes", "true", "1") else -1 if value in ("-1", "reverse") else 0


def has_parking(tags: Tags) -> bool:
    """Whether cars may park along it: as it is tagged, or else if it is a quiet street."""
    given = [tags[key] for key in _PARKING if key in tags]
    if given:
        return any(not value.startswith(("no", "fire")) for value in given)
    return tags["highway"] in _QUIET and "junction" not in tags


def path_width(tags: Tags) -> float:
    """The metres of a way that people may walk along, and 0 for any other."""
    kind = tags.get("highway", "").removesuffix("_link")
    usual = 5.0 if kind in _QUIET | _MAIN else _PATH_WIDTHS.get(kind, 0.0)
    if not usual or tags.get("foot") == "no":
        return 0.0
    return min(max(number(tags, "width"), usual), 2 * usual)


def is_hidden(tags: Tags) -> bool:
    """Whether it is underground, or inside a building rather than through it."""
    below = number(tags, "layer") < 0 and (is_set(tags, "tunnel") or "highway" not in tags)
    return (
        (below and tags.get("tunnel") != "building_passage" and "natural" not in tags)
        or tags.get("location") == "underground"
        or (is_set(tags, "indoor") and "building" not in tags)
    )


def area_kind(tags: Tags) -> str:
    """The kind of feature that a closed way or multipolygon is, or "" if it is of no interest."""
    if is_set(tags, "building"):
        open_below = (
            tags["building"] in ("roof", "bridge") or number(tags, "building:min_level") > 0
        )
        return "" if open_below else "building"
    paved = tags.get("highway") in ("pedestrian", "footway") and tags.get("area") == "yes"
    if paved or tags.get("place") == "square" or tags.get("amenity") == "marketplace":
        return "public"
    if tags.get("amenity") == "fountain":
        return "fountain"
    if tags.get("amenity") == "parking" and tags.get("parking", "surface") == "surface":
        return "lot"
    if tags.get("natural") == "water" or tags.get("waterway") == "riverbank":
        return "water"
    return "park" if any(tags.get(key) in values for key, values in _GREEN.items()) else ""
