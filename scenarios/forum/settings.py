"""The settings of the forum. How people behave is in their own parameters."""

from hueandcry.model import MOST_FIGURES, MOST_TURNS, Point, setting

from ..live import LiveSettings

SLAVERS, GANG = SIDES = ("slavers", "gang")


class ForumSettings(LiveSettings):
    """Places are [x, y] in metres."""

    seconds: float = setting(120.0, "The longest that a game lasts.", ge=0.2, le=MOST_TURNS / 10)
    turn_seconds: float = setting(0.8, "How often everybody looks and thinks.", ge=0.1, le=1)
    civilians: int = setting(
        400, "People in the forum.", "F-7", ge=0, le=MOST_FIGURES - 1000, set_up=True
    )
    groups: float = setting(0.5, "The share who walk in company.", "F-7", ge=0, le=1, set_up=True)
    slavers: int = setting(6, "Slavers, in all.", "F-2", ge=1, le=200, set_up=True)
    band_size: int = setting(3, "Slavers in a band.", "F-2", ge=1, le=200, set_up=True)
    fighters: int = setting(8, "The gang, wounded or not.", "F-2", ge=1, le=200, set_up=True)
    wounded_share: float = setting(
        0.5, "The share who are wounded: the first, rounded up.", "F-2", ge=0, le=1, set_up=True
    )
    slavers_at: tuple[Point, ...] = setting((), "Where the first start.", "F-2", set_up=True)
    fighters_at: tuple[Point, ...] = setting((), "Where the first start.", "F-2", set_up=True)
    struggle_seconds: float = setting(3.0, "How long a struggle lasts.", "F-5", ge=0, le=600)
    struggle_range: float = setting(
        3.0, "Metres from the captive within which men take part.", "F-5", ge=0, le=50
    )
