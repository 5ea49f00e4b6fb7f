"""The built-in players."""

from .herdsmen import CloseGuard, Outposts
from .rustlers import Rush, Stealth

__all__ = ["CloseGuard", "Outposts", "Rush", "Stealth"]
