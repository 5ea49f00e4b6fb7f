"""The settings of a night raid. How cows and men behave is in their own parameters."""

from hueandcry.model import MOST_TURNS, Point, setting

from ..herding import HerdingSettings

HERDSMEN, RUSTLERS = SIDES = ("herdsmen", "rustlers")


class NightRaidSettings(HerdingSettings):
    """Places are [x, y] in metres."""

    seconds: float = setting(300.0, "The longest that a game lasts.", ge=0.2, le=MOST_TURNS / 10)
    turn_seconds: float = setting(0.8, "How often everybody looks and thinks.", ge=0.1, le=1)
    cows: int = setting(20, "Cattle in the pen.", "N-2", ge=1, le=20_000, set_up=True)
    herdsmen: int = setting(4, "Those asleep at the huts.", "N-6", ge=1, le=200, set_up=True)
    sentries: int = setting(2, "Those on watch.", "N-5", ge=1, le=200, set_up=True)
    rustlers: int = setting(3, "The raiders.", "N-7", ge=1, le=100, set_up=True)
    sentries_at: tuple[Point, ...] = setting((), "Where the first start.", "N-5", set_up=True)
    rustlers_at: tuple[Point, ...] = setting((), "Where the first start.", "N-7", set_up=True)
    home_at: Point | None = setting(
        None, "Where the rustlers take cattle; by default, far from the huts.", "N-8", set_up=True
    )
    home_radius: float = setting(14.0, "How near there is safe.", "N-8", ge=3, le=200)
    quota: float = setting(0.5, "The share of the herd that wins.", "N-8", ge=0.01, le=1)
    moonlight: float = setting(
        0.12, "The share of his sight that the night leaves anyone.", "N-3", ge=0, le=1
    )
    dawn: float = setting(900.0, "Seconds until full day.", "N-3", ge=0.1, le=1e9)
    bearing_error: float = setting(
        0.15, "How far a sound is misplaced, as a share of its distance.", "N-4", ge=0, le=2
    )
