"""The settings of a drive. How cows and men behave is in their own parameters."""

from hueandcry.model import MOST_TURNS, setting

from ..herding import HerdingSettings

HERDSMEN = "herdsmen"


class DriveSettings(HerdingSettings):
    """Places are [x, y] in metres."""

    seconds: float = setting(900.0, "The longest that a game lasts.", ge=0.2, le=MOST_TURNS / 10)
    turn_seconds: float = setting(1.0, "How often everybody looks and thinks.", ge=0.1, le=1)
    cows: int = setting(30, "Head of cattle.", "D-2", ge=1, le=20_000, set_up=True)
    herdsmen: int = setting(2, "Those who drive them.", "D-5", ge=0, le=100, set_up=True)
