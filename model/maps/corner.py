"""The built-in table: a crossroads beside a market square."""

from functools import cache
from typing import Any

import shapely
from shapely import LineString, Point, Polygon, box

from ..space.terrain import INCH, Feature, Terrain
from .build import build
from .cache import cached
from .plan import TABLE, Path, Plan, Street, building, hall, tree


@cache
def street_table() -> Terrain:
    """The built-in table, 36 inches square."""
    return cached("street table", _build_table)


def _build_table() -> Terrain:
    junction = (25, 10.5)
    plan = Plan(
        _metres(box(0, 0, 36, 36)),
        streets=[
            Street(_line((-30, 10.5), junction, (66, 10.5)), parking=True, name="High Street"),
            Street(
                _line((25, -30), junction, (25, 66)),
                width=3.4,
                one_way=True,
                parking=True,
                name="Bell Lane",
            ),
        ],
        paths=[
            Path(_line((8, 8), (8, -5)), 3.6),
            Path(_line((14.4, 28), (14.4, 40)), 3.6),
            Path(_line((25, 29.7), (40, 29.7)), 3.8),
        ],
        places=[*_square(), *_houses(), *_halls()],
    )
    return build(plan, TABLE)[0]


def _square() -> list[Feature]:
    stalls = [(3.0, 18.6), (7.8, 18.6), (3.0, 22.8), (7.8, 22.8)]
    return [
        Feature("public", _metres(box(0, 16.6, 21.2, 27.5)), name="Market Square"),
        Feature("fountain", _metres(Point(15.2, 21.8).buffer(1.5, quad_segs=5)), solid=True),
        *(Feature("stall", _metres(box(x, y, x + 2.1, y + 1.3)), solid=True) for x, y in stalls),
        *(tree(x * INCH, y * INCH, 1.6) for x, y in ((19.6, 18.2), (19.6, 25.6), (11.8, 25.6))),
    ]


def _houses() -> list[Feature]:
    shapes = {
        "Bakery": box(-2, -2, 6.7, 4.1),
        "Chemist": box(9.3, -2, 16.5, 4.1),
        "The Bell": Polygon([(16.5, -2), (21, -2), (21, 3.6), (19.8, 4.8), (16.5, 4.8)]),
        "Bank": Polygon([(29, -2), (38, -2), (38, 5.2), (30.6, 5.2), (29, 3.6)]),
        "Bookshop": box(15.7, 27.5, 21.2, 38),
        "Post Office": box(29, 31, 38, 38),
    }
    return [building(_metres(shape), name) for name, shape in shapes.items()]


def _halls() -> list[Feature]:
    rooms = {
        "Town Hall": (box(1.5, 27.5, 13.1, 36), [(6, 27.5), (13.1, 32)]),
        "Library": (box(30.3, 15.6, 36, 28.4), [(33.1, 15.6), (33.1, 28.4)]),
    }
    features = [building(_metres(box(-2, 27.5, 1.5, 38)))]
    for name, (floor, doors) in rooms.items():
        features += hall(_metres(floor), [(x * INCH, y * INCH) for x, y in doors], 2.6 * INCH, name)
    return features


def _line(*inches: tuple[float, float]) -> Any:
    return _metres(LineString(inches))


def _metres(inches: Any) -> Any:
    return shapely.transform(inches, lambda xy: xy * INCH)
