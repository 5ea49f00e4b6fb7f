"""The people of a cattle raid, and the country that they move in."""

from .groups import Group, Herdsmen, Rustlers
from .pieces import Country, Piece
from .sentry import Sentry

__all__ = ["Country", "Group", "Herdsmen", "Piece", "Rustlers", "Sentry"]
