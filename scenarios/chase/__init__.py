"""A fugitive runs through a crowded quarter, and his chasers have their eyes and the cry."""

from .rules import Chase

__all__ = ["Chase"]
