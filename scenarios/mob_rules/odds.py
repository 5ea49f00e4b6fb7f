"""The arithmetic of the rolls, shared by the rules and by those who weigh them."""

from .settings import MobSettings


def beats(edge: int) -> float:
    """The chance that D6 + `edge` is more than another D6."""
    return sum(min(max(die + edge - 1, 0), 6) for die in range(1, 7)) / 36


def scan_needs(settings: MobSettings, between: int) -> int:
    """MR-11: the most that a pursuer may roll with that many civilians in the way."""
    counted = between if settings.scan_penalty_applies == "each" else min(between, 1)
    return settings.profile(settings.pursuer_grade).command - settings.scan_penalty * counted


def at_most(needs: int) -> float:
    """The chance that a D6 is `needs` or less."""
    return min(max(needs, 0), 6) / 6


def shot_modifiers(settings: MobSettings, inches: float, between: int) -> tuple[int, int]:
    """MR-B5 and MR-1: what range takes from a shot, and the cover that the crowd gives."""
    return int(inches // settings.range_step), settings.crowd_cover * between
