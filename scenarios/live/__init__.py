"""What every live scenario shares: its turn, its seats, and what a side is shown."""

from .contact import first_within, nothing_between, touch
from .crowd import Crowded
from .rulebook import Live, LiveSettings, OwnWay
from .scene import person_details, person_marks
from .starts import own_points, stand_apart

__all__ = [
    "Crowded",
    "Live",
    "LiveSettings",
    "OwnWay",
    "first_within",
    "nothing_between",
    "own_points",
    "person_details",
    "person_marks",
    "stand_apart",
    "touch",
]
