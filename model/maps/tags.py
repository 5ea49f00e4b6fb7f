"""What OpenStreetMap's tags mean here."""

import re

from .plan import LANE, least_width

Tags = dict[str, str]

NODE_SUBJECTS = ("highway", "natural", "amenity", "barrier", "entrance")
SUBJECTS = (
    *("highway", "building", "amenity", "leisure", "landuse", "natural", "place", "waterway"),
    *("barrier", "railway"),
)
_PARKING = tuple(
    f"parking:{lane}{side}" for lane in ("", "lane:") for side in ("both", "left", "right")
)
_CAR = ("motorcar", "motor_vehicle", "vehicle", "access")
"""The access keys that apply to a car, from the most specific to the most general."""
_ONE_WAY = (*(f"oneway:{key}" for key in _CAR[:3]), "oneway")
KEYS = {
    *(*SUBJECTS, *NODE_SUBJECTS, *_PARKING, *_ONE_WAY),
    *(key + way for key in _CAR for way in ("", ":forward", ":backward")),
    *("name", "area", "width", "lanes", "junction", "driving_side", "parking", "crossing"),
    *("tunnel", "bridge", "layer", "level", "covered", "indoor", "location", "intermittent"),
    *("building:min_level", "min_height", "foot", "motorroad", "locked", "maxwidth"),
}
"""The only tags that are read."""

_QUIET = {"residential", "unclassified", "tertiary", "living_street", "road"}
_MAIN = {"trunk", "primary", "secondary"}
_PATH_WIDTHS = {
    **dict.fromkeys(("footway", "path", "steps", "cycleway", "bridleway", "platform"), 2.5),
    **dict.fromkeys(_QUIET | _MAIN, 5.0),
    "track": 3.0,
    "service": 3.5,
    "pedestrian": 8.0,
}
_RIVER_WIDTHS = {"river": 12.0, "canal": 8.0, "stream": 2.0, "drain": 1.0, "ditch": 1.0}
_GREEN = {
    "leisure": {"park", "garden", "playground", "pitch", "common", "dog_park"},
    "landuse": {"grass", "forest", "meadow", "cemetery", "village_green", "recreation_ground"},
    "natural": {"wood", "scrub", "grassland", "heath"},
}
_WATER = {
    "natural": {"water"},
    "waterway": {"riverbank", "dock"},
    "landuse": {"reservoir"},
    "leisure": {"swimming_pool"},
}
_METRES = {"m": 1.0, "cm": 0.01, "mm": 0.001, "km": 1000.0, "mi": 1609.344, "yd": 0.9144}
_METRES |= dict.fromkeys(("'", "’", "ft", "feet", "foot"), 0.3048)
_METRES |= dict.fromkeys(('"', "''", "”", "in", "inch", "inches"), 0.0254)
_NUMBER = r"\d{0,4}[.,]?\d{1,3}"
_HEADROOM, _CAR_WIDTH = 2.0, 1.8

_OPEN = {"yes", "designated", "permissive", "destination", "customers", "official", "discouraged"}
_SHUT = {
    *("no", "private", "permit", "military", "emergency", "use_sidepath"),
    *("delivery", "agricultural", "forestry", "psv", "bus"),
}
_LET_CARS_BY = {
    *("no", "entrance", "arch", "sally_port", "kerb", "cattle_grid", "bump_gate"),
    *("toll_booth", "border_control", "checkpoint", "height_restrictor"),
}
_STOP_ONLY_VEHICLES = {
    *("bollard", "block", "planter", "cycle_barrier", "motorcycle_barrier"),
    *("bus_trap", "sump_buster"),
}
_STOP_PEOPLE = {"fence", "wall", "city_wall", "hedge"}


def number(tags: Tags, key: str) -> float:
    """The number that a tag's value starts with, or 0."""
    found = re.match(f"-?{_NUMBER}", tags.get(key, ""))
    return float(found[0].replace(",", ".")) if found else 0.0


def metres(tags: Tags, key: str) -> float:
    """A length such as 3.5, 3.5 m, 12 ft or 11'6", or 0 if there is none."""
    found = re.match(rf"({_NUMBER}) *([a-z]+|['\"’”]*) *({_NUMBER})?", tags.get(key, ""))
    if not found:
        return 0.0
    unit = _METRES.get(found[2], 1.0)
    inches = float(found[3].replace(",", ".")) if found[3] and unit == _METRES["ft"] else 0.0
    return float(found[1].replace(",", ".")) * unit + inches * _METRES["in"]


def is_set(tags: Tags, key: str) -> bool:
    """Whether the tag is there with any value but "no"."""
    return tags.get(key, "no") != "no"


def _allowed(tags: Tags, *keys: str, otherwise: bool = True) -> bool:
    """What the first of the access keys that says anything says of the general public."""
    for key in keys:
        if key in tags:
            values = set(tags[key].replace(" ", "").split(";"))
            if values & (_OPEN | _SHUT):
                return bool(values & _OPEN)
    return otherwise


def car_directions(tags: Tags) -> tuple[bool, bool]:
    """Whether cars may go with the order of a way's nodes, and whether against it."""
    implied = "yes" if tags.get("junction") in ("roundabout", "circular") else "no"
    one_way = next((tags[key] for key in _ONE_WAY if key in tags), implied)
    fits = not 0 < metres(tags, "maxwidth") < _CAR_WIDTH
    forward, backward = (
        fits and _allowed(tags, *(key + end for key in _CAR for end in (way, "")))
        for way in (":forward", ":backward")
    )
    return (
        forward and one_way not in ("-1", "reverse"),
        backward and one_way not in ("yes", "true", "1"),
    )


def lets_people_by(tags: Tags) -> bool:
    """Whether the public may walk along a way, or through a barrier."""
    barrier = tags.get("barrier")
    if barrier in _STOP_ONLY_VEHICLES:
        return _allowed(tags, "foot")
    if is_set(tags, "locked") or is_set(tags, "motorroad"):
        return _allowed(tags, "foot", otherwise=False)
    return _allowed(tags, "foot", "access", otherwise=barrier not in _STOP_PEOPLE)


def lets_cars_by(barrier: Tags) -> bool:
    """Whether cars pass a barrier. Most kinds stop them, unless its access tags say otherwise."""
    if is_set(barrier, "locked") or 0 < metres(barrier, "maxwidth") < _CAR_WIDTH:
        return False
    return _allowed(barrier, *_CAR, otherwise=barrier.get("barrier", "no") in _LET_CARS_BY)


def is_road(tags: Tags) -> bool:
    """Whether it is built for everyday traffic. Driveways and service roads count as paths."""
    return tags.get("highway", "").removesuffix("_link") in _QUIET | _MAIN


def street_width(tags: Tags, one_way: bool) -> float:
    """The metres that its lanes take up: by their number, or failing that by its width."""
    least = 1 if one_way else 2
    usual = LANE * max(round(number(tags, "lanes")), least) + 0.4
    width = usual if "lanes" in tags else metres(tags, "width") or usual
    return min(max(width, least_width(one_way)), 2 * least * LANE + 0.4)


def has_parking(tags: Tags) -> bool:
    """Whether cars may park along it: as it is tagged, or else if it is a quiet street."""
    given = [tags[key] for key in _PARKING if key in tags]
    if given:
        return any(not value.startswith(("no", "fire")) for value in given)
    return tags["highway"] in _QUIET and "junction" not in tags


def path_width(tags: Tags) -> float:
    """The metres of a way of a kind that people walk along, and 0 for any other."""
    usual = _PATH_WIDTHS.get(tags.get("highway", "").removesuffix("_link"), 0.0)
    return usual and min(max(metres(tags, "width") or usual, 2.5), 20.0)


def river_width(tags: Tags) -> float:
    """The metres across a watercourse that is drawn as a line, and 0 for anything else."""
    usual = _RIVER_WIDTHS.get(tags.get("waterway", ""), 0.0)
    return usual and min(metres(tags, "width") or usual, 500.0)


def is_hidden(tags: Tags) -> bool:
    """Whether it is under or over the ground floor, or inside a building rather than through it.

    `layer` alone only says which of two things is on top where they overlap.
    """
    # Floors are listed with semicolons, and a dash between two numbers makes a range.
    levels = [float(n) for n in re.findall(r"(?<![\d.])-?\d+(?:\.\d+)?", tags.get("level", ""))]
    if max(levels, default=0) < 0 or tags.get("location") == "underground":
        return True
    if "building" in tags:
        return tags.get("parking") == "underground" and number(tags, "layer") < 0
    sunk = number(tags, "layer") < 0 or "highway" not in tags
    return (
        (is_set(tags, "tunnel") and sunk and tags["tunnel"] != "building_passage")
        or (min(levels, default=0) > 0 and not is_set(tags, "bridge"))
        or tags.get("location") in ("indoor", "roof", "rooftop", "overhead")
        or is_set(tags, "indoor")
    )


def height_rank(tags: Tags) -> tuple[bool, float]:
    """How surely a way is off the ground. Of two that cross unjoined, the lesser is on it."""
    return is_set(tags, "bridge") or tags.get("tunnel") == "yes", abs(number(tags, "layer"))


def is_open_below(tags: Tags) -> bool:
    """Whether people can walk under a building."""
    return (
        tags.get("building") in ("roof", "bridge", "carport")
        or number(tags, "building:min_level") > 0
        or metres(tags, "min_height") >= _HEADROOM
    )


def area_kind(tags: Tags) -> str:
    """The kind of feature that a closed way or multipolygon is, or "" if it is of no interest."""
    if is_set(tags, "building"):
        return "building"
    if tags.get("area") == "no":
        return ""
    paved = tags.get("highway") in ("pedestrian", "footway", "path", "platform", "living_street")
    paved &= tags.get("area") == "yes"
    if paved or tags.get("place") == "square" or tags.get("amenity") == "marketplace":
        return "public"
    if tags.get("amenity") == "fountain":
        return "fountain"
    if tags.get("amenity") == "parking" and tags.get("parking", "surface") == "surface":
        return "lot"
    for kind, subjects in (("water", _WATER), ("park", _GREEN)):
        if any(tags.get(key) in values for key, values in subjects.items()):
            return kind
    return ""
